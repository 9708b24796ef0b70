"""Spans that can stand in for each other, since they fill the same place in some sentences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.costs import Costs
from nlgkit_phrasebook.learning.logic import conditions_of, conjoin, implies
from nlgkit_phrasebook.learning.sentences import END, START, Gram, Sentence, Token, facts_of, padded
from nlgkit_phrasebook.learning.shapes import Shapes, is_balanced, is_glued
from nlgkit_phrasebook.settings import LONGEST_SPAN
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word

# Wording that is used more often than this has shown what it can stand beside.
_OFTEN_SEEN = 12
# A frame that takes more wordings than this shows nothing that they share.
_MOST_IN_FRAME = 36
# A span needs one more use for each so many spans, as a large corpus has many slips.
_SPANS_FOR_A_USE = 5000

# What stands before a span, what stands after it, and the columns that it says.
_Frame = tuple[str, str, frozenset[str]]
_Wording = tuple[Gram, frozenset[str]]


def _wording(span: Sentence) -> _Wording:
    return tuple(token.key for token in span), facts_of(span)


class Swaps:
    def __init__(
        self, donors: Iterable[Sentence], corpus: Corpus, shapes: Shapes, costs: Costs
    ) -> None:
        """`donors` lend their spans, even those with a claim elsewhere."""
        self._corpus, self._language = corpus, corpus.language
        self._shapes, self._cost = shapes, costs.of_span
        spans: dict[_Frame, Counter[Sentence]] = defaultdict(Counter)
        self._lower: set[str] = set()
        # How often each wording stands after each token.
        self._before: dict[_Wording, Counter[str]] = defaultdict(Counter)
        for sentence in donors:
            self._lower.update(token.key for token in sentence if token.text.islower())
            for start, end, frame in self._swappable(sentence):
                spans[frame][sentence[start:end]] += 1
                self._before[_wording(sentence[start:end])][frame[0]] += 1
        self._support = 1 + sum(own.total() for own in spans.values()) // _SPANS_FOR_A_USE
        self._spans = {frame: own for frame, own in spans.items() if len(own) > 1}
        self._ranked: dict[_Frame, list[Sentence]] = {}
        self._paradigms = self._find_paradigms()

    def of(self, sentence: Sentence) -> Iterator[tuple[int, int, tuple[Sentence, ...]]]:
        """Stretches of a sentence, each with spans that are true where it is not."""
        for start, end, frame in self._swappable(sentence):
            if found := tuple(self._alternatives(sentence, start, end, frame)):
                yield start, end, found
        for at, (number, token) in enumerate(pairwise(sentence), 1):
            if number.slot and (singular := self._singular(token)):
                yield at, at + 1, ((singular,),)

    def _count(self, span: Sentence) -> int:
        return self._before[_wording(span)].total()

    def _swappable(self, sentence: Sentence) -> Iterator[tuple[int, int, _Frame]]:
        """Short spans that say a column or hold a condition, with little else in them."""
        size, conjunctions = len(padded(sentence)) - 2, self._language.conjunctions
        keys = [f"<{t.says[0]}>" if t.says and not t.slot else t.key for t in sentence[:size]]
        keys, articles = [START, *keys, END, END], self._language.articles
        edges = [not is_glued(sentence, at) or "-" in keys[at : at + 2] for at in range(size + 1)]
        for start in (at for at in range(size) if edges[at]):
            for end in range(start + 1, min(size, start + LONGEST_SPAN) + 1):
                last = sentence[end - 1]
                if (
                    last.claim
                    or last.key in CLAUSE_ENDS
                    or (last.key in conjunctions and not last.says)
                ):
                    break
                if edges[end] and self._is_tidy(sentence, start, end):
                    facts, after = facts_of(sentence[start:end]), keys[end + 1]
                    # After an article, a comma may part two adjectives and end nothing.
                    ends = after in CLAUSE_ENDS or after in conjunctions
                    if facts and ends and (after != "," or keys[start] not in articles):
                        after = END
                    elif not is_word(after) and after[0] != "{":
                        after += keys[end + 2]  # "£" alone does not show which amount follows
                    yield start, end, (keys[start], after, facts)

    def _is_tidy(self, sentence: Sentence, start: int, end: int) -> bool:
        span, shapes = sentence[start:end], self._shapes
        if not (facts := facts_of(span)):
            return (
                len(span) <= 2 and not any(t.slot for t in span) and any(t.conditions for t in span)
            )
        if len(facts) > 2 or any(
            n in facts for t in sentence[:start] + sentence[end:] for n in t.says
        ):
            return False
        worded = any(token.says and not token.slot for token in span)
        names = {name for token in span if not token.slot for name in token.says}
        if any(self._corpus.is_two_faced(span, name) for name in names):
            return False
        others = [token for token in span if not token.says]
        loose = sum(map(shapes.is_content, others))
        return (
            loose <= (1 if not worded else 2 if start else 0)
            and not shapes.has_verb(others)
            and is_balanced(span)
        )

    def _find_paradigms(self) -> dict[_Wording, list[Sentence]]:
        """For each wording of a value, those that stood in a place that it stood in, or its like.

        "Manual" and "automatic" share one frame, so either can stand wherever the other does.
        """
        linked: dict[_Wording, dict[_Wording, Sentence]] = defaultdict(dict)
        for spans in self._spans.values():
            ranked = sorted(filter(self._is_pure, spans), key=self._cost, reverse=True)
            for is_clause in (False, True) if len(ranked) < _MOST_IN_FRAME else ():
                alike = {_wording(s): s for s in ranked if self._shapes.has_verb(s) == is_clause}
                for wording in alike:
                    linked[wording] |= alike
        paradigms = {}
        for wording, near in linked.items():
            far = {w: span for each in near for w, span in linked[each].items() if w not in near}
            paradigms[wording] = [
                s
                for own in (near, far)
                for s in sorted(own.values(), key=self._count, reverse=True)
            ]
        return paradigms

    def _is_pure(self, span: Sentence) -> bool:
        """Whether a span says one column and nothing else, and ends with its words or its unit."""
        kinds = self._corpus.profile.kinds
        units = [False, *(bool(t.slot and kinds[t.slot.name] == "number") for t in span)]
        if len(facts_of(span)) != 1 or not (span[-1].facts or units[-2]):
            return False
        return all(
            t.facts or unit or not (t.slot or self._shapes.is_content(t))
            for t, unit in zip(span, units, strict=False)
        )

    def _alternatives(
        self, sentence: Sentence, start: int, end: int, frame: _Frame
    ) -> Iterator[Sentence]:
        span, rest = sentence[start:end], sentence[:start] + sentence[end:]
        if not (own := conditions_of(span)):
            return
        if frame not in self._ranked:
            counts = self._spans.get(frame, Counter())
            self._ranked[frame] = sorted(
                counts, key=lambda each: self._cost(each) - min(counts[each], 3)
            )
        after = padded(sentence)[end + 1]
        kin = (
            s
            for s in self._paradigms.get(_wording(span), ())
            if self._may_move(s, span, frame[0], after)
        )
        # Words that agree may have their own sites, so only the others must be true with it.
        fixed = (
            conditions_of(t for t in rest if t.key not in self._language.agreeing and not t.says)
            or frozenset()
        )
        covered = [own]
        # After "Dear {name}," a main clause cannot give way to an afterthought.
        is_main = frame[:2] == (",", END) and not any(map(self._shapes.is_content, rest))
        for other in [*self._ranked[frame], *kin]:
            conditions = conditions_of(other)
            if (
                conditions is None
                or (is_main and START not in self._before[_wording(other)])
                or conjoin(own | conditions) is not None
                or conjoin(fixed | conditions) is None
            ):
                continue
            if self._is_like(other, span, frame) and not any(
                implies(conditions, each) for each in covered
            ):
                covered.append(conditions)
                # A capital that only opened a sentence cannot move into one.
                text = other[0].key if start and other[0].key in self._lower else other[0].text
                yield (other[0]._replace(text=text, space=span[0].space), *other[1:])

    def _is_like(self, other: Sentence, span: Sentence, frame: _Frame) -> bool:
        shapes = self._shapes
        if _wording(other) == _wording(span) or self._count(other) < self._support:
            return False
        language = self._language
        # A preposition at the end belongs to what follows: "rose [from] £9".
        ends = {other[-1].key, span[-1].key}
        if len(ends) > 1 and ends & language.prepositions and frame[2] and frame[1] != END:
            return False
        if not frame[2]:
            # "Rose" for "fell", and "in der" for "im", but not "climbed from" for "rose".
            kinds = [[*map(shapes.is_content, each)] for each in (other, span)]
            return kinds[0] == kinds[1] or not any(kinds[0] + kinds[1])
        if frame[0] in self._language.prepositions and shapes.has_verb(other) != shapes.has_verb(
            span
        ):
            return shapes.is_content(other[0])
        is_clause = [any(t.key in language.pronouns for t in each) for each in (other, span)]
        if frame[0] in language.articles and is_clause[0] != is_clause[1]:
            return False
        # Other words may be about something else, such as the next slot.
        return self._loose(other) <= self._loose(span)

    def _may_move(self, other: Sentence, span: Sentence, before: str, after: str) -> bool:
        """Whether a wording can stand in a frame that it was not seen in."""
        language, seen = self._language, self._before[_wording(other)]
        kinds = (language.prepositions, language.articles)
        if any((other[0].key in kind) != (span[0].key in kind) for kind in kinds):
            return False
        if seen.total() > _OFTEN_SEEN:
            return bool(
                self._corpus.used(before, other[0].key) and self._corpus.used(other[-1].key, after)
            )
        # "Para comentar" keeps its preposition, unless this wording takes that one too.
        bound = seen.keys() <= language.prepositions | language.articles
        if bound and before not in seen and seen.keys().isdisjoint(self._before[_wording(span)]):
            return False
        if (
            bound
            and seen.total() > 2
            and len(seen) == 1
            and before not in seen
            and before not in language.articles
        ):
            return before in language.prepositions and self._before[_wording(span)][min(seen)] > 1
        return other[0].key == span[0].key or bool(other[0].facts) or seen.total() > 1

    def _loose(self, span: Sentence) -> set[str]:
        """The words of a span that go with neither its column nor its slot."""
        facts = facts_of(span)
        return {
            token.key
            for before, token in pairwise([span[0], *span])
            if self._shapes.is_content(token) and not token.says and not before.slot
            if not any(
                c.feature.name in facts and c.feature.test != "given" for c in token.conditions
            )
        }

    def _singular(self, token: Token) -> Token | None:
        """ "Bedroom" for "bedrooms", where no example counts one."""
        counts = [
            c for c in token.conditions if c.feature.test == "count" and "one" not in c.outcomes
        ]
        if len(counts) != 1:
            return None
        stems = (token.text[:-cut] + ending for cut in (1, 2, 3) for ending in ("", "y"))
        found = [stem for stem in stems if self._language.plural(stem) == token.text]
        if len(found) > 1 or self._language.has_genders:
            found = [stem for stem in found if self._corpus.used(stem.casefold())]
        one = counts[0]._replace(outcomes=frozenset(["one"]))
        conditions = token.conditions - {counts[0]} | {one}
        return (
            token._replace(key=found[0].casefold(), text=found[0], conditions=conditions)
            if found
            else None
        )
