"""Cuts within a segment: prepositional phrases, adverbs, and the modifiers of a noun."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from nlgkit_phrasebook.learning.generalisation.cut import Cut, SentenceCuts
from nlgkit_phrasebook.learning.grammar import MODIFYING, NOMINAL, VERBAL, is_glued
from nlgkit_phrasebook.learning.sentences import facts_of, padded

_LONGEST_MODIFIER = 5


class PhraseCuts(SentenceCuts):
    def __iter__(self) -> Iterator[Cut]:
        parse = self._parse
        for start, end in parse.prepositional:
            if self._is_adjunct(start, end) and self._joins.is_free(parse, start, end):
                yield Cut(start, end)
        yield from (Cut(at, at + 1) for at in range(parse.size) if self._is_loose_adverb(at))
        yield from (Cut(at, at + 1) for at in range(1, parse.size) if self._goes_with_scale(at))
        for low, high in parse.noun_phrases:
            edges = (at for at in range(low, high + 1) if not is_glued(self._sentence, at))
            for start, end in combinations(edges, 2):
                is_part = end - start <= min(_LONGEST_MODIFIER, high - low - 1)
                if is_part and self._may_go(start, end) and self._modifies(low, start, end, high):
                    yield Cut(start, end)

    def _is_shown(self, start: int, end: int) -> bool:
        return self._joins.is_shown(self._sentence, Cut(start, end))

    def _goes_with_scale(self, at: int) -> bool:
        """Whether a word follows a number only when that is large: "millions [de] francs"."""
        slot, token = self._sentence[at - 1].slot, self._sentence[at]
        bounds = {c.feature.name for c in token.conditions if isinstance(c.feature.other, float)}
        is_bound = token.tag == "preposition" and slot is not None and slot.name in bounds
        return is_bound and self._is_shown(at, at + 1)

    def _is_adjunct(self, start: int, end: int) -> bool:
        """Whether the words before a prepositional phrase are whole without it."""
        parse, sentence, used = self._parse, self._sentence, self._corpus.used
        segment, facts = parse.segment_at(start), facts_of(sentence[start:end])
        if start == segment.body:
            return False
        if any(self._is_next_phrase(at) for at in range(start + 1, end)):
            return False
        last = sentence[start - 1]
        is_time = any(self._corpus.profile.kinds[name] == "date" for name in facts)
        low = next((low for low, high in parse.noun_phrases if high == start), None)
        if low is None and last.key != ")":
            # Where a verb comes second, its adjuncts stand between it and its object.
            is_inner = end < segment.end and sentence[end].key != sentence[start].key
            return is_inner and (is_time or self._is_shown(start, end))
        # "Thanks [to]": a word that is never without its preposition needs it.
        is_word = last.tag not in ("number", "mark") and parse.tag(start - 2) != "number"
        if is_word and not last.facts and used(last.key) == used(last.key, sentence[start].key):
            return False
        # In "2 [of 5 lifts]", the unit is in the phrase.
        has_unit = (parse.tag(end - 2), parse.tag(end - 1)) == ("number", "noun")
        if has_unit and low == start - 1 and last.tag == "number":
            return False
        # "A majority [of 200]" needs its figure.
        return low is None or bool(facts_of(sentence[low:start])) or not facts or is_time

    def _is_next_phrase(self, at: int) -> bool:
        """Where compounds are one word, a noun after a name is another phrase, or its unit."""
        corpus, (before, token) = self._corpus, self._sentence[at - 1 : at + 1]
        is_noun = corpus.language.has_genders and token.tag == "noun" and not token.facts
        is_name = bool(before.slot) and not corpus.proper.isdisjoint(before.facts)
        return is_noun and is_name and not corpus.is_about(token.key, before.facts)

    def _is_loose_adverb(self, at: int) -> bool:
        parse, sentence, following = self._parse, self._sentence, self._parse.tag(at + 1)
        if parse.tag(at) != "adverb" or is_glued(sentence, at) or is_glued(sentence, at + 1):
            return False
        if parse.segment_at(at).body == at:
            # "Plus £6" needs its first word, and so does a verb that must come second.
            is_needed = following in ("number", "mark") if at else self._corpus.language.has_genders
            if is_needed:
                return False
        modifies = following in {*MODIFYING, "verb", "number", "determiner"}
        modifies |= following == "mark" and is_glued(sentence, at + 2)
        return modifies or (self._is_shown(at, at + 1) and parse.tag(at - 1) != "noun")

    def _may_go(self, start: int, end: int) -> bool:
        """Whether the words of a stretch are of kinds that a noun phrase can lose."""
        corpus, span = self._corpus, self._sentence[start:end]
        tags = {token.tag for token in span}
        if tags & {"determiner", "negation", "particle", "preposition"} or len(facts_of(span)) > 1:
            return False
        comparing = {token.tag for token in span if corpus.compares(token)}
        # "[Defeat] on Saturday" is the news, and "the [new] film" is one of several.
        if comparing - {"adjective", "adverb"}:
            return False
        if comparing and span[-1].tag == "adjective" and not self._is_shown(start, end):
            return False
        # "It will be [ready] the next day"
        if self._parse.tag(end) == "determiner":
            return False
        if "participle" in tags and self._parse.tag(start - 1) in ("verb", "pronoun", "negation"):
            return False
        return not any(corpus.numerals.is_number_word(token.key) for token in span)

    def _modifies(self, low: int, start: int, end: int, high: int) -> bool:
        """Whether a stretch of the noun phrase from `low` to `high` is no part of its head."""
        parse, tags = self._parse, {token.tag for token in self._sentence[start:end]}
        if not self._corpus.language.adjectives_first:
            has_head = any(
                parse.tag(at) in NOMINAL for at in [*range(low, start), *range(end, high)]
            )
            # "Es [imprescindible] {requisito}"
            is_predicate = start == low and parse.tag(start - 1) == "verb"
            return has_head and tags <= {*MODIFYING, "mark"} and not is_predicate
        if parse.tag(start - 1) == "determiner" and parse.tag(end) in ("number", "mark"):
            return False
        if end == high:
            return end - start == 1 and tags == {"noun"} and self._is_kind(start)
        if parse.tag(start - 1) == "number":
            return tags <= MODIFYING
        return self._precedes_head(low, start, end)

    def _is_kind(self, at: int) -> bool:
        """Whether a noun only adds to the slot before it: "a {breed} [puppy]"."""
        sentence, corpus, keys = self._sentence, self._corpus, padded(self._sentence)
        slot = sentence[at - 1].slot
        if not slot or sentence[at].says or corpus.profile.kinds[slot.name] == "number":
            return False
        without = corpus.used(*keys[max(0, at - 2) : at + 1]) & ~corpus.used(*keys[at : at + 2])
        return bool(
            (without and slot.name in corpus.heads)
            or (sentence[at].claim and sentence[at - 2].slot)
        )

    def _precedes_head(self, low: int, start: int, end: int) -> bool:
        """Whether a stretch modifies what follows it: "in [soft] wool", "[top seed] {name}"."""
        parse, sentence = self._parse, self._sentence
        last, has_facts = sentence[end - 1], bool(facts_of(sentence[start:end]))
        # A word that the tagger does not know may be a verb: "to [outlast] {name}".
        if start == low > 0 and not (has_facts or self._is_shown(start, end)):
            return False
        if last.tag in MODIFYING:
            is_verb = parse.tag(start) in VERBAL and start == low and not has_facts
            return parse.tag(end) != "mark" and not is_verb
        if {last.tag, parse.tag(end)} & {"mark", "number"}:
            return False
        is_opened = parse.tag(low) == "determiner" and start > low
        if last.slot:
            return (is_opened and parse.tag(end) != "name") or self._is_shown(start, end)
        # A noun before a name is its title. One before a noun tells its kind.
        return bool(sentence[end].slot) or is_opened or not has_facts
