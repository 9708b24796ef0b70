"""Spans that can stand in for each other, since they fill the same place in some sentences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.costs import Costs
from nlgkit_phrasebook.learning.generalisation.fitting import fits, is_detachable
from nlgkit_phrasebook.learning.generalisation.nouns import keeps_article, singulars
from nlgkit_phrasebook.learning.generalisation.places import ANYWHERE, Place, Places, is_worded
from nlgkit_phrasebook.learning.grammar import (
    VERBAL,
    has_verb,
)
from nlgkit_phrasebook.learning.logic import Conditions, conditions_of, conjoin, implies
from nlgkit_phrasebook.learning.sentences import START, Gram, Sentence, Token, facts_of, slots_of

# A span needs one more use for each so many spans, as a large corpus has many slips.
_SPANS_FOR_A_USE = 5000


def _keys(span: Sentence) -> Gram:
    return tuple(token.key for token in span)


class Swaps:
    def __init__(self, donors: Iterable[Sentence], corpus: Corpus, costs: Costs) -> None:
        """`donors` lend their spans, even those with a claim elsewhere."""
        self._corpus, self._language, self._cost = corpus, corpus.language, costs.of_span
        self._spans: dict[Place, Counter[Sentence]] = defaultdict(Counter)
        self._counts: Counter[tuple[Gram, frozenset[str]]] = Counter()
        self._places, self._siblings = Places(corpus), cache(corpus.profile.siblings)
        for sentence in donors:
            for (start, end), places in self._places.of(sentence).items():
                if not self._is_complete(sentence, start, end):
                    continue
                for span in [sentence[start:end], *self._renamed(sentence[start:end])]:
                    self._counts[_keys(span), facts := facts_of(span)] += 1
                    for place in places:
                        self._spans[place._replace(facts=facts)][span] += 1
        self._support = 1 + self._counts.total() // _SPANS_FOR_A_USE
        self._ranked: dict[Place, list[Sentence]] = {}

    def of(self, sentence: Sentence) -> Iterator[tuple[int, int, tuple[Sentence, ...]]]:
        """Stretches of a sentence, each with spans that are true where it is not."""
        for (start, end), places in self._places.of(sentence).items():
            if found := tuple(self._alternatives(sentence, start, end, places)):
                yield start, end, found
        yield from singulars(sentence, self._corpus)
        for at, token in enumerate(sentence):
            if digits := self._in_digits(token):
                yield at, at + 1, ((digits,),)
        for at, short in self._corpus.periods.shortened(sentence):
            yield at, at + 1, ((short,),)

    def _is_complete(self, sentence: Sentence, start: int, end: int) -> bool:
        """Whether no word beside a span helps to tell its value, as "sun or" does for "shade"."""
        names = {name for token in sentence[start:end] if not token.slot for name in token.says}
        beside = sentence[max(0, start - 2) : start] + sentence[end : end + 2]
        return is_detachable(self._corpus.parse(sentence), start, end) and not any(
            c.feature.test == "value" and c.feature.name in names
            for token in beside
            if not token.facts and self._corpus.vocabulary.is_content(token.key)
            for c in token.conditions
        )

    def _renamed(self, span: Sentence) -> Iterator[Sentence]:
        """A code's words, as they would say it for each other column that holds such codes."""
        if len(facts := facts_of(span)) != 1 or any(token.slot for token in span):
            return
        (name,) = facts

        def renamed(token: Token, other: str) -> Token:
            own = (c for c in token.conditions if c.feature[:2] == ("value", name))
            conditions = (Condition(c.feature._replace(name=other), c.outcomes) for c in own)
            return token._replace(
                says=(other,) * bool(token.says), conditions=frozenset(conditions)
            )

        if all(token.says or token.tag == "determiner" for token in span):
            for other in self._siblings(name):
                yield tuple(renamed(token, other) for token in span)

    def _count(self, span: Sentence) -> int:
        return self._counts[_keys(span), facts_of(span)]

    def _rank(self, place: Place) -> list[Sentence]:
        """The spans of a place, the best first. Only a value's usual words go anywhere."""
        if place not in self._ranked:
            counts = self._spans.get(place, Counter())
            ranked = [each for each in counts if self._count(each) >= self._support]
            ranked.sort(key=lambda each: self._cost(each) - min(counts[each], 3))
            if place.before == ANYWHERE:
                most: dict[object, int] = defaultdict(int)
                for each in ranked:
                    most[_values(each)] = max(most[_values(each)], self._count(each))
                ranked = [each for each in ranked if 2 * self._count(each) > most[_values(each)]]
            self._ranked[place] = ranked
        return self._ranked[place]

    def _alternatives(
        self, sentence: Sentence, start: int, end: int, places: list[Place]
    ) -> Iterator[Sentence]:
        span, rest = sentence[start:end], sentence[:start] + sentence[end:]
        if not (own := conditions_of(span)):
            return
        # Words that agree may have their own sites, so only the others must be true with it.
        others = (t for t in rest if t.key not in self._language.agreeing and not t.says)
        fixed, covered = conditions_of(others) or frozenset(), [own]
        # "The fee is [£9]" cannot take "no fee".
        parse = self._corpus.parse(sentence)
        low, _, high, _ = parse.segment_at(start)
        beside = self._stems(sentence[low:start] + sentence[end:high]) - self._stems(span)
        for place in places:
            ranked = self._rank(place)
            if place.before == ANYWHERE and _keys(span) not in map(_keys, ranked):
                continue
            for other in ranked:
                conditions = conditions_of(other)
                if conditions is None or not self._differs(other, conditions, span, own):
                    continue
                seams = zip(
                    (*sentence[start - 1 : start], other[-1]),
                    (other[0], *sentence[end : end + 1]),
                    strict=False,
                )
                if start and any(a.key == b.key for a, b in seams):
                    continue
                if conjoin(fixed | conditions) is None or any(
                    implies(conditions, c) for c in covered
                ):
                    continue
                if not (
                    self._takes(sentence[low:start] + sentence[end:high], span, other)
                    and self._is_like(other, span, place)
                    and fits(parse, start, end, other, self._corpus)
                    and keeps_article(sentence, start, end, other, self._language)
                    and beside.isdisjoint(self._stems(other))
                ):
                    continue
                covered.append(conditions)
                first = self._corpus.lowered(other[0]) if start else other[0]
                yield (first._replace(space=span[0].space), *other[1:])

    def _takes(self, rest: Sentence, span: Sentence, other: Sentence) -> bool:
        """Whether a figure can replace a number's words: not in "[all] the pots came through"."""
        corpus = self._corpus
        names = {t.slot.name for t in other if t.slot and t.tag == "number"} - slots_of(span)
        verbs = [t.key for t in rest if t.tag in VERBAL and corpus.vocabulary.is_content(t.key)]
        return all(
            corpus.used(verb) & corpus.slotted[name]
            for name in names & facts_of(span)
            for verb in verbs
        )

    def _differs(self, other: Sentence, its: Conditions, span: Sentence, own: Conditions) -> bool:
        """Whether another span is for other rows, or is a value's words for more of them."""
        if _keys(other) == _keys(span):
            return False
        if is_worded(span):
            return conjoin(own | its) is None or implies(own, its)
        # Two words that say no column may differ in an empty cell by chance.
        telling: tuple[str, ...] = ("order", "sign", "count", "class", "value")
        # "Hosts" and "visitors" go with their slots, whoever happened to win.
        if any(t.tag == "noun" and not self._corpus.compares(t) for t in span):
            telling = telling[2:]
        both = frozenset(c for c in own | its if facts_of(span) or c.feature.test in telling)
        return conjoin(both) is None

    def _stems(self, tokens: Sentence) -> set[str]:
        vocabulary = self._corpus.vocabulary
        return {vocabulary.stem(t.key) for t in tokens if vocabulary.is_content(t.key)}

    def _is_like(self, other: Sentence, span: Sentence, place: Place) -> bool:
        # A preposition at the end belongs to what follows: "rose [from] £9".
        ends = {other[-1].key, span[-1].key}
        if len({each[-1].tag in ("preposition", "particle") for each in (other, span)}) > 1:
            return False
        if len(ends) > 1 and ends & self._language.prepositions and place.facts:
            return False
        if _is_dependent(other) != _is_dependent(span) and place.category != "ending":
            return False
        is_clause = place.category == "ending" and has_verb(other)
        if is_clause or place.category in ("clause", "predicate") or not place.facts:
            return True
        # Other words may be about something else, such as the next slot.
        return self._loose(other) <= self._loose(span) or place.before == START

    def _loose(self, span: Sentence) -> set[str]:
        """The words of a span that go with neither its column nor its slot."""
        facts, vocabulary = facts_of(span), self._corpus.vocabulary
        return {
            token.key
            for before, token in pairwise([span[0], *span])
            if vocabulary.is_content(token.key) and not token.says and not before.slot
            if not self._corpus.is_about(token.key, facts)
            if not any(
                c.feature.name in facts and c.feature.test != "given" for c in token.conditions
            )
        }

    def _in_digits(self, token: Token) -> Token | None:
        """A number that is too large for words."""
        if not token.slot:
            return None
        name, format = token.slot.name, token.slot.format or self._corpus.formats[token.slot.name]
        bounds = [
            c
            for c in token.conditions
            if c.feature[:2] == ("order", name) and c.outcomes == set("<=")
        ]
        if len(bounds) != 1 or not any(each.startswith("words") for each in format):
            return None
        kept = tuple(each for each in format if not each.startswith(("words", "spaced")))
        above = bounds[0]._replace(outcomes=frozenset(">"))
        slot = token.slot._replace(format=kept if "ordinal" in kept else (*kept, "0.*"))
        return token._replace(slot=slot, conditions=token.conditions - {bounds[0]} | {above})


def _is_dependent(span: Sentence) -> bool:
    """Whether a span has a clause that cannot stand alone: "before we decide"."""
    tags = [token.tag for token in span]
    return "subordinator" in tags or ("preposition", "pronoun") in pairwise(tags)


def _values(span: Sentence) -> frozenset[Condition]:
    """What a span needs of the columns that it says."""
    facts = facts_of(span)
    return frozenset(c for token in span for c in token.conditions if c.feature.name in facts)
