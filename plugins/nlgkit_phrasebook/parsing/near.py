"""Each sentence of a text as its nearest template, with words passed over on either side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest, nsmallest
from itertools import accumulate, pairwise

from nlgkit_phrasebook import settings
from nlgkit_phrasebook.meaning import Copied, Finding
from nlgkit_phrasebook.parsing.chart import Aligner, Chart, Reading, cost_of, keep, plus
from nlgkit_phrasebook.parsing.grammar import BookGrammar, Node, Word, stem


class Near(Aligner):
    is_exact = False

    def __init__(self, grammar: BookGrammar, text: str) -> None:
        super().__init__(grammar, text)
        self._sums = [0, *accumulate(self._weights)]
        self._tokens: dict[str, list[int]] = defaultdict(list)
        for at, key in enumerate(self._keys):
            self._tokens[self._likeness(key)].append(at)

    def by_sentence(self) -> Reading | None:
        """Each sentence as its nearest template, and the known values that those leave over."""
        cost, known, found = 0.0, 0.0, tuple[Finding, ...]()
        for start, end in pairwise(self._stops):
            first, self._last = self._index[start], self._index[end]
            self._values.clear()
            stems = self._mask(self._keys[first : self._last])
            nearest = nlargest(
                settings.NEAREST_TEMPLATES,
                self._grammar.templates,
                key=lambda t: (t[0].has & stems).bit_count() - (t[0].needs & ~stems).bit_count(),
            )
            readings = [
                reading
                for node, tie, _ in nearest
                for at, own in self._align(node, {start: [(0, 0, found)]}).items()
                for reading in plus(own, self._passed(at, self._last) + tie, 0)
                if reading[1] >= 1
            ]
            weight, is_whole = self._passed(start, self._last), len(self._stops) == 2
            likely = nsmallest(settings.NEAREST_TEMPLATES, readings, key=cost_of)
            best = min(
                (self._checked(each, is_whole) for each in likely), key=cost_of, default=None
            )
            if best and best[0] <= settings.NEAR_ENOUGH * weight:
                weight, known, found = best[0], known + best[1], best[2]
            cost += weight
        taken = {each.value for each in found if isinstance(each, Copied)}
        spare = [
            each._replace(is_weak=True)
            for each in self._mentions.values()
            if each.value not in taken
        ]
        return (cost, known, (*found, *spare)) if known else None

    def _may_fit(self, node: Node) -> bool:
        return not (node.phrase.says and node.weight) or bool(node.has & self._stems)

    def _starts(self, place: int) -> Iterable[tuple[int, float]]:
        first, sums = self._index[place], self._sums
        return [(self._bounds[at], sums[at] - sums[first]) for at in range(first, self._last)]

    def _word(self, word: Word, chart: Chart) -> Chart:
        after: Chart = {}
        matches = self._tokens.get(self._likeness(word.key), ())
        for place, own in chart.items():
            keep(after, place, plus(own, word.weight, 0))
            for at in matches:
                if self._index[place] <= at < self._last:
                    keep(
                        after, self._bounds[at + 1], plus(own, self._passed(place, at), word.weight)
                    )
        return after

    def _likeness(self, key: str) -> str:
        """Words are alike if they start alike, and all articles are."""
        return "" if key in self._grammar.lexicon.language.articles else stem(key)

    def _pruned(self, chart: Chart) -> Chart:
        if len(chart) <= settings.MOST_PLACES:
            return chart
        return dict(nsmallest(settings.MOST_PLACES, chart.items(), key=self._outlook))

    def _outlook(self, entry: tuple[int, list[Reading]]) -> float:
        """The best cost at a place, if the rest of the sentence is passed over."""
        return min(map(cost_of, entry[1])) + self._passed(entry[0], self._last)

    def _passed(self, place: int, token: int) -> float:
        return self._sums[token] - self._sums[self._index[place]]
