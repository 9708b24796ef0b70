"""Words that take turns in one place, and the column that chooses among them.

No column holds the 4 of "plus £4 postage", but a column of formats tells it from 2. Neither
"hosts" nor "visitors" has enough texts to show its venue, but together they do.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from math import log

from nlgkit_phrasebook.conditions import EMPTY, Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, padded
from nlgkit_phrasebook.settings import MANY_TEXTS, MOST_FLAGS, STRONG, WEAK


class Lookups:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence = corpus, corpus.evidence
        self._features = [
            each
            for each in corpus.ties.features
            if each.test == "value" and len(corpus.profile.labels[each.name]) <= MOST_FLAGS
        ]
        places: dict[Gram, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        # Many texts show each word's conditions without its rivals.
        for sentence, used in corpus.uses.items() if len(corpus.texts) < MANY_TEXTS else ():
            for at, place in self._places(sentence):
                places[place][sentence[at].key] |= used
        self._figures: dict[Gram, dict[str, Condition]] = {}
        self._nouns: dict[str, set[Condition]] = defaultdict(set)
        for place, rivals in places.items():
            if len(rivals) > 1 and min(rivals)[0].isdecimal():
                self._figures[place] = self._table(rivals)
            elif len(rivals) > 1:
                self._add_contrasts(rivals)

    def conditions(self, sentence: Sentence) -> Iterator[tuple[int, Condition]]:
        for at, place in self._places(sentence):
            if own := self._figures.get(place, {}).get(sentence[at].key):
                yield at, own
        for at, token in enumerate(sentence):
            yield from ((at, each) for each in self._nouns.get(token.key, ()))

    def figures(self, sentence: Sentence) -> dict[int, bool]:
        """The places of the figures that have rivals, and whether a column accounts for each."""
        found = {
            at: bool(self._figures[place])
            for at, place in self._places(sentence)
            if place in self._figures
        }
        keys = padded(sentence)
        for at, token in enumerate(sentence[: len(keys) - 2]):
            # One text's fee may happen to equal its balance.
            is_lone = (
                token.slot and self._corpus.used(*keys[max(0, at - 1) : at + 2]).bit_count() == 1
            )
            if is_lone and self._figures.get(_place_of_figure(keys, at)):
                found[at] = False
        return found

    def _places(self, sentence: Sentence) -> Iterator[tuple[int, Gram]]:
        keys, corpus = padded(sentence), self._corpus
        for at, token in enumerate(sentence[: len(keys) - 2]):
            if token.key[0].isdecimal():
                yield at, _place_of_figure(keys, at)
            elif token.tag == "noun" and not token.facts and keys[at] in corpus.language.articles:
                yield at, ("noun", keys[at + 2])

    def _table(self, rivals: Mapping[str, int]) -> dict[str, Condition]:
        """For each figure, the values of the column that best predicts it, if one does."""
        best, found = WEAK, {}
        total = sum(used.bit_count() for used in rivals.values())
        for feature in self._features:
            outcomes = self._evidence.outcomes(feature)
            seen = {
                key: {o for o in outcomes if outcomes[o] & used} for key, used in rivals.items()
            }
            # A value's first text shows nothing. Each later one could have had another figure.
            surprise = sum(
                (used.bit_count() - len(seen[key])) * log(total / used.bit_count())
                for key, used in rivals.items()
            )
            if surprise > best and all(a.isdisjoint(b) for a, b in combinations(seen.values(), 2)):
                best = surprise
                found = {key: Condition(feature, frozenset(own)) for key, own in seen.items()}
        return found

    def _add_contrasts(self, rivals: Mapping[str, int]) -> None:
        used, evidence = self._corpus.used, self._evidence
        for a, b in combinations(sorted(rivals), 2):
            for feature in self._features if not used(a) & used(b) else ():
                outcomes = evidence.outcomes(feature)
                tie = evidence.tie(feature, used(a), used(a) | used(b))
                is_pair = len(outcomes.keys() - {EMPTY}) == 2
                if is_pair and tie.surprise > STRONG - 1 and not tie.holds & used(b):
                    own = tie.conditions[0].outcomes
                    self._nouns[a].add(Condition(feature, own))
                    self._nouns[b].add(Condition(feature, frozenset(outcomes.keys() - own)))


def _place_of_figure(keys: Gram, at: int) -> Gram:
    return "figure", *keys[max(0, at - 1) : at + 1], keys[at + 2]
