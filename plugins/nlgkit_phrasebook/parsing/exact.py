"""A text as a run of templates, word for word."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator

from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook import settings
from nlgkit_phrasebook.meaning import Copied
from nlgkit_phrasebook.parsing.chart import Aligner, Chart, Reading, cost_of, keep, plus
from nlgkit_phrasebook.parsing.grammar import Node, Word
from nlgkit_phrasebook.parsing.value_reading import flat


class Exact(Aligner):
    is_exact = True

    def whole(self, limit: float) -> Reading | None:
        """The best reading as a run of templates, if it costs no more than the limit."""
        self._limit, is_quick = limit, limit <= settings.CLEAN_COST
        chart: Chart = {0: [(0, 0, ())]}
        passed: set[int] = set()
        while chart:
            start = min(chart, key=lambda place: min(map(cost_of, chart[place])))
            before = {start: chart.pop(start)}
            if start == len(self._flat):
                best = min(before[start], key=cost_of)
                return best if best[1] >= settings.FUNCTION_WORD_WEIGHT else None
            if start in passed:
                continue
            passed.add(start)
            stop = self._stops[bisect(self._stops, start)]
            wanted = self._wanted(start, stop) if is_quick else 0
            spent = min(map(cost_of, before[start]))
            for node, tie, place in self._grammar.covering(wanted):
                # Templates come cheapest first, so no later one can do better.
                if is_quick and stop in chart and min(map(cost_of, chart[stop])) <= spent + tie:
                    break
                if node.needs & ~self._stems:
                    continue
                # A heading can come before the first sentence, so a place only breaks ties.
                cost = tie + settings.NEW_WORD_COST * (place == ("first" if start else "later"))
                for end, own in self._align(node, before).items():
                    checked = (self._checked(r, end == len(self._flat)) for r in plus(own, cost, 0))
                    if kept := [each for each in checked if each[0] <= limit]:
                        rivals = sorted([*chart.pop(end, ()), *kept], key=cost_of)[::-1]
                        keep(chart, end, {_copied(each): each for each in rivals}.values())
        return None

    def _wanted(self, start: int, stop: int) -> int:
        """The words and columns that a template must have to read a sentence cleanly."""
        tokens = range(bisect(self._bounds, start) - 1, self._index[stop])
        words = (self._keys[at] for at in tokens if self._weights[at] == 1)
        columns = (self._mentions[at].name for at in tokens if at in self._mentions)
        own = self._mask(each for each in words if each in self._grammar.own_words)
        return own | sum({self._grammar.bit((name,)) for name in columns})

    def _may_fit(self, node: Node) -> bool:
        return not node.needs & ~self._stems

    def _starts(self, place: int) -> Iterable[tuple[int, float]]:
        return ((place, 0),)

    def _word(self, word: Word, chart: Chart) -> Chart:
        after: Chart = {}
        for place, own in chart.items():
            end = place + len(word.key)
            if self._flat.startswith(word.key, place) and (word.is_prefix or end in self._index):
                keep(after, end, own)
            if word.is_fluid or word.can_vanish:
                for end, cost in self._other_forms(word, place):
                    keep(after, end, plus(own, cost, 0))
        return after

    def _other_forms(self, word: Word, place: int) -> Iterator[tuple[int, float]]:
        """Where a word ends if a value beside it has changed it, and at what cost."""
        key, at = word.key, self._index.get(place, -1)
        # "The Mill" brings its own article.
        if (word.can_vanish and self._flat[place - 1 : place] in SENTENCE_ENDS | {"'"}) or (
            word.is_fluid and self._keys[at : at + 1] == [key]
        ):
            yield place, settings.MARK_WEIGHT
        # "a" is "an" before "egg", and "de" is "d'".
        for end in self._bounds[at + 1 : at + 3] if word.is_fluid and at >= 0 else ():
            form = self._flat[place:end]
            if form != key and form in self._grammar.fluid and end < len(self._flat):
                following = self._text[self._offsets[end] :][:40]
                if (
                    flat(self._grammar.lexicon.language.join(f". {key} ", following)[0])
                    == f".{form}"
                ):
                    yield end, 0


def _copied(reading: Reading) -> frozenset[Copied]:
    return frozenset(each for each in reading[2] if isinstance(each, Copied))
