"""Reading a text through a template, a part at a time, from every place that was reached."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

from nlgkit.records import Value
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook import settings
from nlgkit_phrasebook.meaning import Copied, Finding
from nlgkit_phrasebook.parsing.grammar import BookGrammar, Hole, Node, Series, Word, stem
from nlgkit_phrasebook.parsing.value_reading import TOKEN, ValueReader, flat

# A reading so far: its cost, the weight of the text that the book knew, and what it has found.
Reading: TypeAlias = tuple[float, float, tuple[Finding, ...]]
# The readings that end at each letter of the text.
Chart: TypeAlias = dict[int, list[Reading]]

_EDIT_TIE = settings.TIE_COST * settings.EDIT_COST
_STOP = re.compile(rf"[{''.join(sorted(SENTENCE_ENDS))}](?=\s+[^\Wa-z]|\s*$)|[。！？]")


def keep(chart: Chart, end: int, readings: Iterable[Reading]) -> None:
    own = chart.setdefault(end, [])
    own += readings
    if len(own) > settings.MOST_READINGS:
        own.sort(key=cost_of)
        del own[settings.MOST_READINGS :]


def cost_of(reading: Reading) -> float:
    return reading[0]


def plus(readings: list[Reading], cost: float, known: float, *found: Finding) -> list[Reading]:
    return [(a + cost, b + known, own + found) for a, b, own in readings]


class Aligner(ABC):
    """One text as it is read. A place in it is a count of letters, with no spaces."""

    is_exact: bool

    def __init__(self, grammar: BookGrammar, text: str) -> None:
        self._grammar, self._text = grammar, text
        self._flat = flat(text)
        self._offsets = [at for at, letter in enumerate(text) if not letter.isspace()]
        self._bounds = [0, *accumulate(map(len, TOKEN.findall(text)))]
        self._index = {place: at for at, place in enumerate(self._bounds)}
        self._keys = [self._flat[a:b] for a, b in pairwise(self._bounds)]
        self._weights = list(map(grammar.weight, self._keys))
        self._mentions = dict(self._known_values())
        ends = (bisect(self._offsets, each.start()) for each in _STOP.finditer(text))
        self._stops = sorted({0, *ends, len(self._flat)})
        self._stems = self._mask(self._keys)
        # The end of the sentence that is being read, and the most that a new value can cost.
        self._last, self._limit = len(self._keys), settings.MOST_EXACT_COST
        self._values: dict[
            tuple[int, ValueReader, bool], list[tuple[int, Value, float, float]]
        ] = {}

    @abstractmethod
    def _may_fit(self, node: Node) -> bool:
        """A quick test that spares aligning a phrase."""

    @abstractmethod
    def _word(self, word: Word, chart: Chart) -> Chart:
        """The readings that go on through a word of a template."""

    @abstractmethod
    def _starts(self, place: int) -> Iterable[tuple[int, float]]:
        """Where a value can start after a place, each with the cost of getting there."""

    def _pruned(self, chart: Chart) -> Chart:
        return chart

    def _known_values(self) -> Iterator[tuple[int, Copied]]:
        """Those that only one column has. Each known value's words get more weight."""
        owners, at, bounds = self._grammar.owners, 0, self._bounds
        while at < len(self._keys):
            ends = range(min(at + 6, len(self._keys)), at, -1)
            end = next((e for e in ends if self._flat[bounds[at] : bounds[e]] in owners), 0)
            if end:
                self._weights[at:end] = [settings.TELLING_WORD_WEIGHT] * (end - at)
                if len(own := owners[self._flat[bounds[at] : bounds[end]]]) == 1:
                    yield at, Copied(*next(iter(own)))
            at = end or at + 1

    def _mask(self, keys: Iterable[str]) -> int:
        return sum({self._grammar.bits.get(stem(key), 0) for key in keys})

    def _checked(self, reading: Reading, is_whole: bool = False) -> Reading:
        faults = self._grammar.meanings.faults(reading[2], is_whole)
        return reading[0] + settings.FALSE_COST * faults, reading[1], reading[2]

    def _align(self, node: Node, chart: Chart) -> Chart:
        """The readings that go on through a phrase."""
        if not self._may_fit(node):
            return {}
        for item in node.items:
            if isinstance(item, Word):
                chart = self._word(item, chart)
            elif isinstance(item, Hole):
                chart = self._slot(item, chart)
            elif isinstance(item, Series):
                chart = self._list(item, chart)
            else:
                chart = self._choice(item, chart)
            if not (chart := self._pruned(chart)):
                return {}
        found = [node.phrase] * bool(node.phrase.conditions or node.phrase.says)
        known = self.is_exact * (node.weight >= settings.FUNCTION_WORD_WEIGHT)
        return {end: plus(own, node.rarity, known, *found) for end, own in chart.items()}

    def _choice(self, branches: Sequence[Node], chart: Chart) -> Chart:
        after: Chart = {}
        for rank, branch in enumerate(branches):
            for end, own in self._align(branch, chart).items():
                keep(after, end, plus(own, _EDIT_TIE, 0) if rank else own)
        return after

    def _slot(self, item: Hole, chart: Chart) -> Chart:
        slot, reader, has_suffix = item
        is_weak = slot.again or not {"first", "last"}.isdisjoint(slot.format)
        after: Chart = {}
        for place, readings in chart.items():
            for start, passed in self._starts(place):
                key = start, reader, has_suffix and self.is_exact
                if (values := self._values.get(key)) is None:
                    values = self._values[key] = list(self._read(*key))
                for end, value, cost, known in values:
                    if known or start == place:
                        found = Copied(slot.name, value, is_weak, reader.is_size)
                        keep(after, end, plus(readings, passed + cost, known, found))
        return after

    def _read(
        self, start: int, reader: ValueReader, has_suffix: bool
    ) -> Iterator[tuple[int, Value, float, float]]:
        """Each value that can start here: its end, its cost and the weight that it explains."""
        first = self._index.get(start, 0) or bisect(self._bounds, start) - 1
        plain, extra, is_usual = -settings.NEW_WORD_COST / 2, 0.0, True
        most = settings.LONGEST_VALUE
        for token in range(first, min(first + (most if reader.is_free else most // 2), self._last)):
            key, weight, bound = self._keys[token], self._weights[token], self._bounds[token + 1]
            plain += settings.NEW_WORD_COST if self.is_exact else weight
            extra += settings.BOOK_WORD_COST * weight * (key in self._grammar.words or weight > 1)
            # "$8.8 million" is like its column's known values, though the book has "million" too.
            is_usual = is_usual and reader.has_word(key)
            cost = plain if is_usual else plain + extra
            for end in (
                range(max(start, bound - len(key)) + 1, bound + 1) if has_suffix else [bound]
            ):
                if (value := reader.known.get(self._flat[start:end])) is not None:
                    yield end, value, 0, 1
                elif cost <= self._limit or not reader.is_free:
                    text = self._text[self._offsets[start] : self._offsets[end - 1] + 1]
                    if (value := reader.read(text)) is not None:
                        yield (end, value, cost, 0) if reader.is_free else (end, value, 0, 0.5)

    def _list(self, item: Series, chart: Chart) -> Chart:
        ended: Chart = {}
        while chart:
            chart = {at: plus(own, 0, 0, item.name) for at, own in chart.items()}
            aligned, chart = self._align(item.member, chart), {}
            members = {
                at: [min(own, key=lambda r: self._checked(r)[0])] for at, own in aligned.items()
            }
            for end, own in members.items():
                keep(ended, end, own)
            for joint in item.joint:
                for end, own in self._align(joint, members).items():
                    keep(chart, end, own)
            chart = {at: own for at, own in chart.items() if at > min(members)}
        return ended
