"""Adding a phrase to other sentences with the slot that it hangs on: "{title} by {author}"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.costs import Costs
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts
from nlgkit_phrasebook.learning.grammar import VERBAL, Parse, is_glued
from nlgkit_phrasebook.learning.logic import conditions_of
from nlgkit_phrasebook.learning.sentences import Sentence, facts_of
from nlgkit_phrasebook.settings import SUPPORT

# What may stand before a noun phrase and be no part of it.
_OUTSIDE = frozenset(
    ["mark", "verb", "infinitive", "gerund", "preposition", "conjunction", "subordinator"]
)


class _Host(NamedTuple):
    """Where a phrase can go: beside a fact, and before or after some token."""

    name: str
    is_before: bool
    neighbour: str


class Adjuncts:
    def __init__(
        self, donors: Iterable[Sentence], corpus: Corpus, cuts: Cuts, costs: Costs
    ) -> None:
        self._corpus = corpus
        found: dict[_Host, Counter[Sentence]] = defaultdict(Counter)
        # The verbs that each phrase with a preposition was seen to follow.
        self._verbs: dict[tuple[str, frozenset[str]], set[str]] = defaultdict(set)
        for sentence in filter(facts_of, donors):
            parse = corpus.parse(sentence)
            for start, end, rest in cuts.of(sentence):
                span = (corpus.lowered(sentence[start]), *sentence[start + 1 : end])
                is_phrase = not any(
                    t.claim or t.is_guess or t.tag in ("verb", "gerund", "conjunction")
                    for t in span
                )
                self._verbs[span[0].key, facts_of(span)].add(self._verb_before(sentence, start))
                if is_phrase and not rest and len(facts_of(span)) == 1 and span[-1].key != ",":
                    leads = span[0].tag not in ("preposition", "mark")
                    for host in self._hosts(parse, start, end):
                        found[host][span] += host.is_before == leads
        self._spans = {
            host: sorted(+own, key=lambda span: costs.of_span(span) - min(own[span], 3))
            for host, own in found.items()
        }

    def added(self, sentence: Sentence, wanted: Collection[str]) -> Sentence:
        """A sentence with a phrase for each wanted column that it lacks and has a place for."""
        parse = self._corpus.parse(sentence)
        for at in reversed(range(parse.size + 1)):
            hosts = self._hosts(parse, at, at) if not is_glued(parse.sentence, at) else []
            for host, span in ((h, each) for h in hosts for each in self._spans.get(h, ())):
                (name,) = facts_of(span)
                is_wanted = name in wanted and name not in facts_of(sentence)
                is_wanted &= self._follows(parse.sentence, at, span)
                if is_wanted and conditions_of(sentence + span) is not None:
                    sentence = _inserted(sentence, at, span, host.is_before)
                    break
        return sentence

    def _follows(self, sentence: Sentence, at: int, span: Sentence) -> bool:
        """A phrase that may hang on its verb needs that verb: "ringed … in {year}"."""
        verbs, verb = self._verbs[span[0].key, facts_of(span)], self._verb_before(sentence, at)
        is_free = bool(verb) and ("" in verbs or len(verbs) >= SUPPORT)
        return span[0].tag != "preposition" or verb in verbs or is_free

    def _verb_before(self, sentence: Sentence, at: int) -> str:
        verbs = (token.key for token in reversed(sentence[:at]) if token.tag in VERBAL)
        return self._corpus.vocabulary.stem(next(verbs, ""))

    def _hosts(self, parse: Parse, start: int, end: int) -> list[_Host]:
        """What a phrase between two places would hang on."""
        sentence, hosts = parse.sentence, []
        after = sentence[end] if end < parse.size else None
        if after and after.slot and after.tag == "name" and not after.slot.again:
            is_open = parse.tag(start - 1) in _OUTSIDE and (sentence[start].space or not start)
            hosts += [_Host(after.slot.name, True, "")] * bool(is_open)
        # A unit may stand between a number and the phrase.
        heads = [t for t in sentence[max(0, start - 2) : start] if t.facts]
        if heads and (sentence[start - 1].facts or heads[0].tag == "number"):
            name, closes = heads[-1].facts[0], parse.segment_at(end - 1).end == end
            hosts.append(_Host(name, False, after.key if after and not closes else ""))
            if after and after.tag in ("preposition", "verb") and sentence[start].key == "(":
                hosts.append(_Host(name, False, ""))
        return hosts


def _inserted(sentence: Sentence, at: int, span: Sentence, is_before: bool) -> Sentence:
    if not is_before:
        return sentence[:at] + span + sentence[at:]
    first = span[0]._replace(space=sentence[at].space)
    return *sentence[:at], first, *span[1:], sentence[at]._replace(space=" "), *sentence[at + 1 :]
