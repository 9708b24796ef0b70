"""Searching for the expressions that explain what no column does."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from nlgkit.records import Number, Record, spell
from nlgkit_phrasebook.expressions import compile_expression, numerals_in, quote
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.candidates import Candidate, Finder, fold
from nlgkit_phrasebook.learning.mentions import contexts
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import STRONG, SUPPORT

Floats = NDArray[np.float64]
# The stem of a name, an expression, and its value in each row.
Guess = tuple[str, str, Floats]

_ROWS_SEARCHED, _MOST_OPERANDS, _MOST_FOUND = 200, 30, 12
_TIME = re.compile(r"\b([01]?\d|2[0-3])[:.h]([0-5]\d)\b")


def new_name(stem: str, taken: Sequence[str] | set[str]) -> str:
    names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def add_computed(rows: Sequence[Row], name: str, source: str) -> list[Row]:
    evaluate = compile_expression(source).evaluate
    return [row if (value := evaluate(row)) is None else row | {name: value} for row in rows]


def cell_parts(
    rows: Sequence[Row], texts: Sequence[str], finder: Finder
) -> Iterator[tuple[str, str, str]]:
    """The numbers in cells such as `3-1` or `35 kg` that the texts do not copy whole.

    Each is the stem of a name, an expression, and the column that it is part of. The time of a
    date counts too.
    """
    cells: dict[tuple[str, str], list[tuple[str, bool]]] = defaultdict(list)
    timed = set()
    months = {str(n): finder.write(("month",), Number.of(n)) or "" for n in range(1, 13)}
    for row, text in zip(rows, texts, strict=True):
        for name, value in row.items():
            if isinstance(value, Number | tuple):
                continue
            if as_minutes(value) is not None and as_date(value):
                timed.add(name)
            elif as_minutes(value) is None and not as_date(value):
                pattern, numerals = numerals_in(cell := spell(value))
                if 0 < len(numerals) < 5:
                    shown = all(
                        each in text or months.get(each.lstrip("0"), "\0") in text
                        for each in numerals
                    )
                    cells[name, pattern].append((cell, shown and fold(cell) not in fold(text)))
    for name in sorted(timed):
        yield f"{name}_time", f"clock({quote(name)})", ""
    for (name, pattern), seen in cells.items():
        parted = [cell for cell, is_parted in seen if is_parted]
        if len(set(parted)) >= SUPPORT and (
            2 * len(parted) > len(seen) or len(set(seen)) > 4 * SUPPORT
        ):
            for place in range(1, pattern.count("#") + 1):
                yield f"{name}_{place}", f"part({quote(name)}, {quoted(pattern)}, {place})", name


def search(
    rows: Sequence[Row], texts: Sequence[str], found: Sequence[list[Candidate]], finder: Finder
) -> Iterator[tuple[str, str]]:
    """Names and expressions. A later one may use an earlier."""
    rows, texts, found = rows[:_ROWS_SEARCHED], texts[:_ROWS_SEARCHED], found[:_ROWS_SEARCHED]
    explained = [{at for each in own for at in range(each.start, each.end)} for own in found]
    taken = {name for row in rows for name in row}
    for stem, source in _calendar_guesses(rows, texts):
        name = new_name(stem, taken)
        longer = add_computed(rows, name, source)
        news = [
            [
                each
                for each in finder.find(name, row[name], text, fold(text))
                if each.figures > 3 and not {each.start, each.end - 1} <= own
            ]
            if name in row
            else []
            for row, text, own in zip(longer, texts, explained, strict=True)
        ]
        if len({row[name] for row, own in zip(longer, news, strict=True) if own}) >= 2:
            for own, new in zip(explained, news, strict=True):
                own.update(at for each in new for at in range(each.start, each.end))
            rows, taken = longer, taken | {name}
            yield name, source
    yield from _Numerals(texts, explained, finder).explain(rows, taken)


def _calendar_guesses(rows: Sequence[Row], texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    kinds = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            kind = "date" if as_date(value) else "" if as_minutes(value) is None else "time"
            kinds["number" if isinstance(value, Number) else kind].add(name)
    times, dates, numbers = (sorted(kinds[k])[:_MOST_OPERANDS] for k in ("time", "date", "number"))
    for a, b in [*permutations(times[:4], 2), *permutations(dates[:4], 2)]:
        yield "minutes", f"minutes({quote(a)}, {quote(b)})"
    for time in times[:4]:
        offsets = Counter(
            (int(hour) * 60 + int(minute) - own + 360) % 720 - 360
            for row, text in zip(rows, texts, strict=True)
            if (own := as_minutes(row.get(time))) is not None
            for hour, minute in _TIME.findall(text)
        )
        steps = [sign + quote(each) for each in numbers for sign in ("", "-")]
        for step in [*steps, *(n for n, count in offsets.items() if n and count >= SUPPORT)]:
            yield "time", f"clock({quote(time)}, {step})"
    for date in dates[:4]:
        for step in [*map(quote, numbers[:8]), 7, 14, 30, -1]:
            yield "date", f"day({quote(date)}, {step})"


class _Numerals:
    """The numbers of the texts that no mention explains."""

    def __init__(self, texts: Sequence[str], explained: Sequence[set[int]], finder: Finder) -> None:
        found = [
            (number, each, contexts(fold(text), each.start, each.end))
            for number, text in enumerate(texts)
            for each in finder.numerals(text)
            # "One" is also an article or a pronoun.
            if each.start not in explained[number]
            and not (each.format and each.value == 1 and text[each.end : each.end + 1] != "-")
        ]
        self._rows = np.array([number for number, _, _ in found], int)
        self._starts = [(number, each.start) for number, each, _ in found]
        self._values = np.array([each.value for _, each, _ in found])
        self._errors = np.array([0.5000001 * 10**-each.decimals for _, each, _ in found])
        self._figures = np.array([each.figures for _, each, _ in found])
        places = defaultdict(list)
        for at, (_, _, around) in enumerate(found):
            for context in around:
                places[context].append(at)
        self._places = [np.array(own) for own in places.values() if len(own) >= SUPPORT]
        self._open = np.ones(len(found), bool)

    def explain(self, rows: Sequence[Row], taken: set[str]) -> Iterator[tuple[str, str]]:
        operands = dict(list(_operands(rows))[:_MOST_OPERANDS])
        for _ in range(_MOST_FOUND if operands else 0):
            if self._open.sum() < 2:
                return
            with np.errstate(all="ignore"):
                guesses = [*_guesses(operands), *self._fitted(operands)]
                scored = [self._score(values) for _, _, values in guesses]
            # The first is the simplest, so a later one must be clearly better.
            top = max(score for score, _ in scored)
            best = next(at for at, (score, _) in enumerate(scored) if score >= 0.97 * top)
            if top < STRONG + math.log(len(guesses)):
                return
            stem, source, values = guesses[best]
            done = {self._starts[at] for at in np.flatnonzero(scored[best][1])}
            self._open &= np.array([each not in done for each in self._starts])
            taken = taken | {name := new_name(stem, taken)}
            operands[quote(name)] = values
            yield name, source

    def _score(self, values: Floats) -> tuple[float, NDArray[np.bool_]]:
        """How surprising it is that the values stand in the texts, and where they do."""
        sizes = np.abs(values[self._rows])
        hits = np.abs(sizes - self._values) <= self._errors
        for scale in (1e3, 1e6, 1e9) if np.nanmax(sizes, initial=0) > 1e4 else ():
            hits |= np.abs(sizes / scale - self._values) <= self._errors
        hits &= self._open & (self._values > 0)
        if hits.sum() < 2 or len(set(self._values[hits])) < 2:
            return 0, hits
        # A small number counts only where the values fit most of what stands in its place.
        placed = np.zeros(len(hits), bool)
        for own in self._places:
            count = hits[own].sum()
            if count >= SUPPORT and count > 0.6 * self._open[own].sum():
                placed[own] |= len(set(self._values[own][hits[own]])) > 1
        gains = math.log(10) * (self._figures - np.where(placed, 0, 1))
        return float(gains[hits].sum()), hits

    def _fitted(self, operands: dict[str, Floats]) -> Iterator[Guess]:
        """A constant less a value, as an age is, or times it, as another unit is."""
        for own in self._places:
            own = own[self._open[own]]
            for name, values in operands.items() if len(set(self._values[own])) > SUPPORT else ():
                given, shown = values[self._rows[own]], self._values[own]
                if np.isnan(given).any() or not given.all():
                    continue
                if np.ptp(shown + given) == 0:
                    total = shown[0] + given[0]
                    yield "rest", f"{total:g} - {name}", total - values
                elif np.ptp(ratios := shown / given) < 0.1 * abs(ratios[0]):
                    for figures in (2, 3, 4):
                        factor = float(f"{shown.sum() / given.sum():.{figures}g}")
                        if factor != 1:
                            yield "converted", f"{name} * {factor:g}", values * factor


def _operands(rows: Sequence[Row]) -> Iterator[tuple[str, Floats]]:
    sources: dict[str, None] = {}
    dates: dict[str, None] = {}
    for row in rows:
        for name, value in row.items():
            if isinstance(value, Number):
                sources[quote(name)] = None
            elif isinstance(value, tuple):
                sources[f"count({quote(name)})"] = None
                for each in value[0].fields if isinstance(value[0], Record) else ():
                    sources[f"total({quote(name)}, {quoted(each.name)})"] = None
            elif as_date(value) or as_minutes(value) is not None:
                dates[quote(name)] = None
    for a, b in combinations(list(dates)[:4], 2):
        sources |= {f"days({a}, {b})": None, f"minutes({a}, {b})": None}
    for source in sources:
        values = map(compile_expression(source).evaluate, rows)
        column = np.array([v.value if isinstance(v, Number) else np.nan for v in values])
        if not np.isnan(column).all():
            yield source, column


def _guesses(operands: dict[str, Floats]) -> Iterator[Guess]:
    for a, x in operands.items():
        if a.endswith(")"):
            yield a.partition("(")[0], a, x
        if a.startswith("days("):
            yield "days", f"{a} + 1", x + 1
        for divisor in (12, 60, 7):
            yield "converted", f"floor({a} / {divisor})", np.floor(x / divisor)
            yield "converted", f"{a} / {divisor}", x / divisor
    pairs = list(combinations(operands.items(), 2))
    for (a, x), (b, y) in pairs:
        yield "difference", f"{a} - {b}", x - y
        yield "sum", f"{a} + {b}", x + y
        yield "product", f"{a} * {b}", x * y
    for (a, x), (b, y) in [*pairs, *(pair[::-1] for pair in pairs)]:
        yield "change", f"({a} - {b}) / {b} * 100", (x - y) / y * 100
        yield "share", f"{a} / {b} * 100", x / y * 100
        yield "ratio", f"{a} / {b}", x / y
        yield "share", f"{a} / ({a} + {b}) * 100", x / (x + y) * 100
        yield "reduced", f"{a} * (1 - {b} / 100)", x * (1 - y / 100)
    for (a, x), (b, y) in pairs:
        yield "product", f"{a} * {b} / 100", x * y / 100
        yield "mean", f"({a} + {b}) / 2", (x + y) / 2
    names, columns = list(operands), list(operands.values())
    for size in (3, 4):
        for at in range(len(names) - size + 1):
            yield "sum", " + ".join(names[at : at + size]), np.sum(columns[at : at + size], axis=0)
