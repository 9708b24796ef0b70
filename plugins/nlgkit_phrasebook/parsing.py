"""Parsing: a text is aligned with the book's templates, exactly or else at the least cost."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from heapq import nlargest, nsmallest
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from nlgkit.records import Record, Value
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook import settings
from nlgkit_phrasebook.book import Book, Choice, Column, Part, Phrase, Slot
from nlgkit_phrasebook.formats.filters import arguments, read_filters
from nlgkit_phrasebook.formats.reading import TOKEN, ValueReader, flat
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.meaning import Copied, Finding, Meanings
from nlgkit_phrasebook.rows import TYPE

# A reading so far: its cost, the weight of the text that the book knew, and what it has found.
_Reading: TypeAlias = tuple[float, float, tuple[Finding, ...]]
# The readings that end at each letter of the text.
_Chart: TypeAlias = dict[int, list[_Reading]]

_EDIT_TIE = settings.TIE_COST * settings.EDIT_COST
_MARKUP = re.compile(r"<[^<>]*>|[\s*_]")
_STOP = re.compile(rf"[{''.join(sorted(SENTENCE_ENDS))}](?=\s+[^\Wa-z]|\s*$)|[。！？]")


class _Word(NamedTuple):
    key: str
    weight: float
    # Whether a value can follow it with no space, and whether that value can change its form.
    is_prefix: bool
    is_fluid: bool
    # "Acme Inc." brings its own full stop, and "Rovers'" takes no "s".
    can_vanish: bool


class _Slot(NamedTuple):
    slot: Slot
    reader: ValueReader
    # Whether letters can follow it with no space.
    has_suffix: bool


class _List(NamedTuple):
    name: str
    member: _Node
    joint: tuple[_Node, ...]


class _Node(NamedTuple):
    """A phrase, with the stems that every form of it has and that any has, as bits."""

    phrase: Phrase
    items: tuple[_Word | _Slot | _List | list[_Node], ...]
    needs: int = 0
    has: int = 0
    # Of its heaviest word.
    weight: float = 0
    rarity: float = 0


class BookParser:
    def __init__(self, book: Book, lexicon: Lexicon) -> None:
        self.book, self.lexicon, self.meanings = book, lexicon, Meanings(book, lexicon)
        language = lexicon.language
        self.fluid = language.articles | language.prepositions | language.conjunctions
        # For the stem of each word, and for each column as `(name,)`.
        self.bits: dict[object, int] = {}
        self.words: set[str] = set()
        self._reader = cache(lambda column, format: ValueReader(column, format, lexicon))
        self._compile = cache(self._compile_phrase)
        self.templates = [
            (self._compile(each.phrase), settings.TIE_COST * min(each.cost or 0, 10), each.place)
            for each in sorted(book.templates, key=lambda each: each.cost or 0)
        ]
        self.covering = lru_cache(maxsize=4096)(
            lambda wanted: [each for each in self.templates if not wanted & ~each[0].has]
        )
        # The values that show their column wherever they stand.
        owners = defaultdict(set)
        for slot in {slot for each in book.templates for slot in each.phrase.slots()}:
            if (column := book.columns[slot.name]).kind != "list":
                for text, value in self._reader(column, book.format_of(slot)).known.items():
                    owners[text].add((column.name, value))
        values = " ".join(value for each in book.columns.values() for value in each.values)
        self.own_words = self.words - set(map(flat, TOKEN.findall(values)))
        self.owners = {text: own for text, own in owners.items() if text not in self.words}

    def parse(self, text: str) -> tuple[Record, ...]:
        best = _Text(self, text, exact=True).whole(settings.CLEAN_COST)
        if best is None and text.rstrip()[-1:].isalnum():
            best = _Text(self, text + ".", exact=True).whole(settings.CLEAN_COST)
        if best is None:
            text = self._unjoined(text)
            best = _Text(self, text, exact=True).whole(settings.MOST_EXACT_COST)
        if best is None or best[0] > settings.CLEAN_COST:
            near = _Text(self, text, exact=False).by_sentence()
            if near and (best is None or near[0] < best[0] * settings.EXACT_SHARE):
                best = near
        return self.meanings.records(best[2]) if best else ()

    def _unjoined(self, text: str) -> str:
        """The text with "au Mans" as "à Le Mans", for any name that may be a value."""
        language = self.lexicon.language
        names = [w for w in TOKEN.findall(text) if w[0].isupper() and flat(w) not in self.words]
        articles = [each.title() + " " for each in sorted(language.articles)]
        return language.unjoin(text, [a + name for name in names[:50] for a in ["", *articles]])

    def bit(self, key: object) -> int:
        return self.bits.setdefault(key, 1 << len(self.bits))

    def weight(self, key: str) -> float:
        language = self.lexicon.language
        if key in language.negations:
            return settings.TELLING_WORD_WEIGHT
        if key in language.function_words:
            return settings.FUNCTION_WORD_WEIGHT
        return 1.0 if key[0].isalnum() else settings.MARK_WEIGHT

    def _compile_phrase(self, phrase: Phrase, in_group: bool = False) -> _Node:
        items: list[_Word | _Slot | _List | list[_Node]] = []
        needs, has = 0, sum({self.bit((name,)) for name in phrase.says})
        for at, part in enumerate(phrase.parts):
            if isinstance(part, Choice):
                items.append(branches := [self._compile(b, in_group) for b in part.branches])
                for branch in branches:
                    has |= branch.has
            elif isinstance(part, Slot):
                items.append(self._slot(part, _is_suffix(phrase.parts[at + 1 :]), in_group))
                has |= self.bit((part.name,))
            else:
                for match in TOKEN.finditer(part):
                    key, rest = flat(match[0]), part[match.end() :]
                    is_fluid = key in self.fluid and not _MARKUP.sub("", rest)
                    can_vanish = at > 0 and flat(part[: match.end()]) in (".", "'" + key)
                    items.append(_Word(key, self.weight(key), not rest, is_fluid, can_vanish))
                    self.words.add(key)
                    has |= (bit := self.bit(_stem(key)))
                    needs |= bit * bool(
                        match.start() and rest and key.isalpha() and not (is_fluid or can_vanish)
                    )
        weight = max((each.weight for each in items if isinstance(each, _Word)), default=0)
        return _Node(phrase, tuple(items), needs, has, weight, self._rarity(phrase))

    def _rarity(self, phrase: Phrase) -> float:
        """Where two types have the same wording, the one listed first is the commoner."""
        types = [each.casefold() for each in self.book.columns.get(TYPE, Column(TYPE)).values]
        own = [c for c in phrase.conditions if c.feature == ("value", TYPE, "") and not c.negated]
        ranks = (at for at, label in enumerate(types) if all(c.allows(label) for c in own))
        return settings.TIE_COST * next(ranks, 0)

    def _slot(self, slot: Slot, has_suffix: bool, in_group: bool) -> _Slot | _List:
        column = self.book.columns.get(slot.name) or Column(slot.name)
        format = slot.format if in_group else self.book.format_of(slot)
        filters = read_filters(format)
        item = _Slot(slot, self._reader(column, format), has_suffix)
        group = next((g for g in self.book.groups if g.name == slot.name and not in_group), None)
        if not (group or "list" in filters or column.kind == "list"):
            return item
        before = "".join(arguments(filters.get("each", "")))
        # What stands before each item can merge into it.
        joints = {
            j + b: 0 for j in arguments(filters.get("list", "")) or [", "] for b in (before, "")
        }
        member = self._compile(group.member, True) if group else _Node(Phrase(), (item,))
        return _List(slot.name, member, tuple(self._compile(Phrase((j,))) for j in joints))


def _stem(key: str) -> str:
    return key[: settings.STEM_LETTERS]


def _is_suffix(following: Sequence[Part]) -> bool:
    first = following[0] if following else ""
    if isinstance(first, Choice):
        return any(_is_suffix(each.parts) for each in first.branches)
    return isinstance(first, str) and first[:1].isalpha()


def _keep(chart: _Chart, end: int, readings: Iterable[_Reading]) -> None:
    own = chart.setdefault(end, [])
    own += readings
    if len(own) > settings.MOST_READINGS:
        own.sort(key=_cost)
        del own[settings.MOST_READINGS :]


def _cost(reading: _Reading) -> float:
    return reading[0]


def _copied(reading: _Reading) -> frozenset[Copied]:
    return frozenset(each for each in reading[2] if isinstance(each, Copied))


def _plus(readings: list[_Reading], cost: float, known: float, *found: Finding) -> list[_Reading]:
    return [(a + cost, b + known, own + found) for a, b, own in readings]


class _Text:
    """One text as it is read. A place in it is a count of letters, with no spaces."""

    def __init__(self, parser: BookParser, text: str, exact: bool) -> None:
        self._parser, self._text, self._exact = parser, text, exact
        self._flat = flat(text)
        self._offsets = [at for at, letter in enumerate(text) if not letter.isspace()]
        self._bounds = [0, *accumulate(map(len, TOKEN.findall(text)))]
        self._index = {place: at for at, place in enumerate(self._bounds)}
        self._keys = [self._flat[a:b] for a, b in pairwise(self._bounds)]
        self._weights = list(map(parser.weight, self._keys))
        self._mentions = dict(self._known_values())
        ends = (bisect(self._offsets, each.start()) for each in _STOP.finditer(text))
        self._stops = sorted({0, *ends, len(self._flat)})
        self._stems = self._mask(self._keys)
        self._sums = [0, *accumulate(self._weights)]
        # The end of the sentence that is being read, and the most that a new value can cost.
        self._last, self._limit = len(self._keys), settings.MOST_EXACT_COST
        self._values: dict[
            tuple[int, ValueReader, bool], list[tuple[int, Value, float, float]]
        ] = {}

    def whole(self, limit: float) -> _Reading | None:
        """The best reading as a run of templates, if it costs no more than the limit."""
        self._limit, is_quick = limit, limit <= settings.CLEAN_COST
        chart: _Chart = {0: [(0, 0, ())]}
        passed: set[int] = set()
        while chart:
            start = min(chart, key=lambda place: min(map(_cost, chart[place])))
            before = {start: chart.pop(start)}
            if start == len(self._flat):
                best = min(before[start], key=_cost)
                return best if best[1] >= settings.FUNCTION_WORD_WEIGHT else None
            if start in passed:
                continue
            passed.add(start)
            stop = self._stops[bisect(self._stops, start)]
            wanted = self._wanted(start, stop) if is_quick else 0
            spent = min(map(_cost, before[start]))
            for node, tie, place in self._parser.covering(wanted):
                # Templates come cheapest first, so no later one can do better.
                if is_quick and stop in chart and min(map(_cost, chart[stop])) <= spent + tie:
                    break
                if node.needs & ~self._stems:
                    continue
                # A heading can come before the first sentence, so a place only breaks ties.
                cost = tie + settings.NEW_WORD_COST * (place == ("first" if start else "later"))
                for end, own in self._align(node, before).items():
                    checked = (
                        self._checked(r, end == len(self._flat)) for r in _plus(own, cost, 0)
                    )
                    if kept := [each for each in checked if each[0] <= limit]:
                        rivals = sorted([*chart.pop(end, ()), *kept], key=_cost)[::-1]
                        _keep(chart, end, {_copied(each): each for each in rivals}.values())
        return None

    def _wanted(self, start: int, stop: int) -> int:
        """The words and columns that a template must have to read a sentence cleanly."""
        tokens = range(bisect(self._bounds, start) - 1, self._index[stop])
        words = (self._keys[at] for at in tokens if self._weights[at] == 1)
        columns = (self._mentions[at].name for at in tokens if at in self._mentions)
        own = self._mask(each for each in words if each in self._parser.own_words)
        return own | sum({self._parser.bit((name,)) for name in columns})

    def by_sentence(self) -> _Reading | None:
        """Each sentence as its nearest template, and the known values that those leave over."""
        cost, known, found = 0.0, 0.0, tuple[Finding, ...]()
        for start, end in pairwise(self._stops):
            first, self._last = self._index[start], self._index[end]
            self._values.clear()
            stems = self._mask(self._keys[first : self._last])
            nearest = nlargest(
                settings.NEAREST_TEMPLATES,
                self._parser.templates,
                key=lambda t: (t[0].has & stems).bit_count() - (t[0].needs & ~stems).bit_count(),
            )
            readings = [
                reading
                for node, tie, _ in nearest
                for at, own in self._align(node, {start: [(0, 0, found)]}).items()
                for reading in _plus(own, self._passed(at, self._last) + tie, 0)
                if reading[1] >= 1
            ]
            weight, is_whole = self._passed(start, self._last), len(self._stops) == 2
            likely = nsmallest(settings.NEAREST_TEMPLATES, readings, key=_cost)
            best = min((self._checked(each, is_whole) for each in likely), key=_cost, default=None)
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

    def _known_values(self) -> Iterator[tuple[int, Copied]]:
        """Those that only one column has. Each known value's words get more weight."""
        owners, at, bounds = self._parser.owners, 0, self._bounds
        while at < len(self._keys):
            ends = range(min(at + 6, len(self._keys)), at, -1)
            end = next((e for e in ends if self._flat[bounds[at] : bounds[e]] in owners), 0)
            if end:
                self._weights[at:end] = [settings.TELLING_WORD_WEIGHT] * (end - at)
                if len(own := owners[self._flat[bounds[at] : bounds[end]]]) == 1:
                    yield at, Copied(*next(iter(own)))
            at = end or at + 1

    def _mask(self, keys: Iterable[str]) -> int:
        return sum({self._parser.bits.get(_stem(key), 0) for key in keys})

    def _checked(self, reading: _Reading, is_whole: bool = False) -> _Reading:
        faults = self._parser.meanings.faults(reading[2], is_whole)
        return reading[0] + settings.FALSE_COST * faults, reading[1], reading[2]

    def _outlook(self, entry: tuple[int, list[_Reading]]) -> float:
        """The best cost at a place, if the rest of the sentence is passed over."""
        return min(map(_cost, entry[1])) + self._passed(entry[0], self._last)

    def _passed(self, place: int, token: int) -> float:
        return self._sums[token] - self._sums[self._index[place]]

    def _align(self, node: _Node, chart: _Chart) -> _Chart:
        """The readings that go on through a phrase."""
        if self._exact and node.needs & ~self._stems:
            return {}
        if node.phrase.says and not self._exact and node.weight and not node.has & self._stems:
            return {}
        text, index = self._flat, self._index
        for item in node.items:
            after: _Chart = {}
            if isinstance(item, _Word):
                for place, own in chart.items():
                    if not self._exact or item.is_fluid or item.can_vanish:
                        for end, cost, known in self._word(item, place):
                            _keep(after, end, _plus(own, cost, known))
                    elif text.startswith(item.key, place) and (
                        item.is_prefix or place + len(item.key) in index
                    ):
                        after[place + len(item.key)] = own
            elif isinstance(item, _Slot):
                for place, own in chart.items():
                    self._slot(item, place, own, after)
            elif isinstance(item, _List):
                after = self._list(item, chart)
            else:
                for rank, branch in enumerate(item):
                    for end, own in self._align(branch, chart).items():
                        _keep(after, end, _plus(own, _EDIT_TIE, 0) if rank else own)
            if not (chart := after):
                return {}
            if not self._exact and len(chart) > settings.MOST_PLACES:
                chart = dict(nsmallest(settings.MOST_PLACES, chart.items(), key=self._outlook))
        found = [node.phrase] * bool(node.phrase.conditions or node.phrase.says)
        known = self._exact * (node.weight >= settings.FUNCTION_WORD_WEIGHT)
        return {end: _plus(own, node.rarity, known, *found) for end, own in chart.items()}

    def _word(self, word: _Word, place: int) -> Iterator[tuple[int, float, float]]:
        key, weight, at = word.key, word.weight, self._index.get(place, -1)
        if not self._exact:
            yield place, weight, 0
            articles = self._parser.lexicon.language.articles
            for token in range(at, self._last):
                if _stem(other := self._keys[token]) == _stem(key) or {key, other} <= articles:
                    yield self._bounds[token + 1], self._passed(place, token), weight
            return
        end = place + len(key)
        if self._flat.startswith(key, place) and (word.is_prefix or end in self._index):
            yield end, 0, 0
        # "The Mill" brings its own article.
        if (word.can_vanish and self._flat[place - 1 : place] in SENTENCE_ENDS | {"'"}) or (
            word.is_fluid and self._keys[at : at + 1] == [key]
        ):
            yield place, settings.MARK_WEIGHT, 0
        # "a" is "an" before "egg", and "de" is "d'".
        for end in self._bounds[at + 1 : at + 3] if word.is_fluid and at >= 0 else ():
            form = self._flat[place:end]
            if form != key and form in self._parser.fluid and end < len(self._flat):
                following = self._text[self._offsets[end] :][:40]
                if (
                    flat(self._parser.lexicon.language.join(f". {key} ", following)[0])
                    == f".{form}"
                ):
                    yield end, 0, 0

    def _slot(self, item: _Slot, place: int, readings: list[_Reading], after: _Chart) -> None:
        slot, reader, has_suffix = item
        is_weak = slot.again or not {"first", "last"}.isdisjoint(slot.format)
        for start in [place] if self._exact else self._bounds[self._index[place] : self._last]:
            key = start, reader, has_suffix and self._exact
            if (values := self._values.get(key)) is None:
                values = self._values[key] = list(self._read(*key))
            passed = 0 if self._exact else self._passed(place, self._index[start])
            for end, value, cost, known in values:
                if known or start == place:
                    found = Copied(slot.name, value, is_weak, reader.is_size)
                    _keep(after, end, _plus(readings, passed + cost, known, found))

    def _read(
        self, start: int, reader: ValueReader, has_suffix: bool
    ) -> Iterator[tuple[int, Value, float, float]]:
        """Each value that can start here: its end, its cost and the weight that it explains."""
        first = self._index.get(start, 0) or bisect(self._bounds, start) - 1
        plain, extra, is_usual = -settings.NEW_WORD_COST / 2, 0.0, True
        most = settings.LONGEST_VALUE
        for token in range(first, min(first + (most if reader.is_free else most // 2), self._last)):
            key, weight, bound = self._keys[token], self._weights[token], self._bounds[token + 1]
            plain += settings.NEW_WORD_COST if self._exact else weight
            extra += settings.BOOK_WORD_COST * weight * (key in self._parser.words or weight > 1)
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

    def _list(self, item: _List, chart: _Chart) -> _Chart:
        ended: _Chart = {}
        while chart:
            chart = {at: _plus(own, 0, 0, item.name) for at, own in chart.items()}
            aligned, chart = self._align(item.member, chart), {}
            members = {
                at: [min(own, key=lambda r: self._checked(r)[0])] for at, own in aligned.items()
            }
            for end, own in members.items():
                _keep(ended, end, own)
            for joint in item.joint:
                for end, own in self._align(joint, members).items():
                    _keep(chart, end, own)
            chart = {at: own for at, own in chart.items() if at > min(members)}
        return ended
