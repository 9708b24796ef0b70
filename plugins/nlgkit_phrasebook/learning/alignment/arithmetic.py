"""Searching for the expressions that explain the numbers that no column does.

An expression is kept when its matches are more surprising than the choice of it among its like.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit.records import Number, Record
from nlgkit_phrasebook.expressions import compile_expression, quote
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.formats.durations import as_seconds
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.alignment.candidates import Finder
from nlgkit_phrasebook.learning.alignment.mentions import Context, contexts
from nlgkit_phrasebook.learning.alignment.numerals import (
    DURATION,
    EXACT_SCALES,
    PRIOR_ROWS,
    SCALES,
    Numeral,
)
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import STRONG, SUPPORT

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MOST_FOUND, _MOST_NUMERALS, _SHORTLIST = 12, 300, 25
# For expressions of one, two, three and four operands.
_MOST_OPERANDS = (30, 30, 12, 12)
_SCALE_COST = 1.5
_LONGEST_SUM, _MOST_PAIRED = 12, 8
# Within the limit of an expression, with room for `or_zero`.
_LONGEST_SOURCE = 190
# Of its place, for a fitted constant. One that fits less is standing in for something else.
_FITTED_SHARE = 0.8


class _Form(NamedTuple):
    stem: str
    source: str
    compute: Callable[..., Floats]
    # Minus the log of how usual it is.
    cost: float
    # Its first operands, whose order makes no difference to its size.
    unordered: int = 0


def _conversions(unit: int) -> Iterator[_Form]:
    yield _Form("converted", f"floor({{0}} / {unit})", lambda a: np.floor(a / unit), 1)
    yield _Form("converted", f"{{0}} / {unit}", lambda a: a / unit, 1.1)
    yield _Form("converted", f"{{0}} * {unit}", lambda a: a * unit, 1.5)
    yield _Form("remainder", f"{{0}} - floor({{0}} / {unit}) * {unit}", lambda a: a % unit, 1.5)


_FORMS = [
    _Form("", "{0}", lambda a: a, -1),
    _Form("next", "{0} + 1", lambda a: a + 1, 0.5),
    _Form("previous", "{0} - 1", lambda a: a - 1, 0.5),
    *(form for unit in (12, 60, 7) for form in _conversions(unit)),
    _Form("converted", "{0} * 1.8 + 32", lambda a: a * 1.8 + 32, 2),
    _Form("converted", "({0} - 32) / 1.8", lambda a: (a - 32) / 1.8, 2),
    _Form("difference", "{0} - {1}", lambda a, b: a - b, 0, 2),
    _Form("sum", "{0} + {1}", lambda a, b: a + b, 0.1, 2),
    _Form("product", "{0} * {1}", lambda a, b: a * b, 0.2, 2),
    _Form("change", "({0} - {1}) / {1} * 100", lambda a, b: (a - b) / b * 100, 0),
    _Form("share", "{0} / {1} * 100", lambda a, b: a / b * 100, 0.1),
    _Form("ratio", "{0} / {1}", lambda a, b: a / b, 0.2),
    _Form("share", "{0} / ({0} + {1}) * 100", lambda a, b: a / (a + b) * 100, 1),
    _Form("reduced", "{0} * (1 - {1} / 100)", lambda a, b: a * (1 - b / 100), 0.5),
    _Form("raised", "{0} * (1 + {1} / 100)", lambda a, b: a * (1 + b / 100), 0.5),
    _Form("product", "{0} * {1} / 100", lambda a, b: a * b / 100, 1, 2),
    _Form("mean", "({0} + {1}) / 2", lambda a, b: (a + b) / 2, 1.5, 2),
    _Form("span", "abs({0} - {1}) + 1", lambda a, b: abs(a - b) + 1, 1.5, 2),
    _Form("rate", "{0} / {1} * 60", lambda a, b: a / b * 60, 1.5),
    _Form("product", "{0} * {1} / 60", lambda a, b: a * b / 60, 2, 2),
    _Form("ratio", "{0} / {1} / {1}", lambda a, b: a / b / b, 2.5),
    _Form("sum", "{0} + {1} + {2}", lambda a, b, c: a + b + c, 0.5, 3),
    _Form("balance", "{0} + {1} - {2}", lambda a, b, c: a + b - c, 1, 2),
    _Form("product", "{0} * {1} * {2}", lambda a, b, c: a * b * c, 1, 3),
    _Form("sum", "{0} * {1} + {2}", lambda a, b, c: a * b + c, 1, 2),
    _Form("balance", "{0} * {1} - {2}", lambda a, b, c: a * b - c, 1.5, 2),
    _Form("product", "({0} + {1}) * {2}", lambda a, b, c: (a + b) * c, 1.5, 2),
    _Form("product", "({0} - {1}) * {2}", lambda a, b, c: (a - b) * c, 1.5, 2),
    _Form("ratio", "({0} + {1}) / {2}", lambda a, b, c: (a + b) / c, 1.5, 2),
    _Form("ratio", "({0} - {1}) / {2}", lambda a, b, c: (a - b) / c, 1.5, 2),
    _Form("ratio", "{0} * {1} / {2}", lambda a, b, c: a * b / c, 2, 2),
    _Form("mean", "({0} + {1} + {2}) / 3", lambda a, b, c: (a + b + c) / 3, 2, 3),
    _Form("reduced", "{0} * {1} * (1 - {2} / 100)", lambda a, b, c: a * b * (1 - c / 100), 2, 2),
    _Form("raised", "{0} * {1} * (1 + {2} / 100)", lambda a, b, c: a * b * (1 + c / 100), 2, 2),
    _Form("raised", "({0} + {1}) * (1 + {2} / 100)", lambda a, b, c: (a + b) * (1 + c / 100), 2, 2),
    _Form("sum", "{0} + {1} + {2} + {3}", lambda a, b, c, d: a + b + c + d, 1, 4),
]


class _Guesses(NamedTuple):
    """One form, with each choice of operands."""

    form: _Form
    operands: list[tuple[str, ...]]
    values: Floats  # choices x rows


def new_name(stem: str, taken: Collection[str]) -> str:
    names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def explain_numerals(
    rows: Sequence[Row], texts: Sequence[str], explained: Sequence[set[int]], finder: Finder
) -> Iterator[tuple[str, str]]:
    """Names and expressions, the best supported first. A later one may use an earlier."""
    rows, columns = [dict(row) for row in rows], ((s, _column(s, rows)) for s in _operands(rows))
    operands = {source: values for source, values in columns if not np.isnan(values).all()}
    if not operands:
        return
    numerals = _Numerals(texts, explained, finder)
    for _ in range(_MOST_FOUND):
        with np.errstate(all="ignore"):
            if not (best := numerals.best(operands)):
                return
            form, own, hits = best
            source, hits = numerals.with_zeros(form.source, own, hits, rows)
        numerals.close(hits)
        stem = form.stem or own[0].partition("(")[0]
        name = new_name(stem, {key for row in rows for key in row})
        operands.pop(source, None)
        # It goes first, so that a wide table does not crowd it out.
        operands = {quote(name): _column(source, rows)} | operands
        for row, value in zip(rows, operands[quote(name)], strict=True):
            row |= {} if np.isnan(value) else {name: Number.of(value)}
        yield name, source


def _column(source: str, rows: Sequence[Row]) -> Floats:
    values = map(compile_expression(source).evaluate, rows)
    return np.array([v.value if isinstance(v, Number) else np.nan for v in values])


def _operands(rows: Sequence[Row]) -> list[str]:
    sources: dict[str, None] = {}
    dates: dict[str, None] = {}
    times: dict[str, None] = {}
    for row in rows:
        for key, value in row.items():
            name = quote(key)
            if isinstance(value, Number):
                sources[name] = None
            elif isinstance(value, tuple):
                sources |= {f"count({name})": None, f"total({name})": None}
                for each in value[0].fields if isinstance(value[0], Record) else ():
                    sources[f"total({name}, {quoted(each.name)})"] = None
            elif as_date(value):
                dates[name] = None
            elif as_minutes(value) is not None:
                times[name] = None
            elif as_seconds(value):
                sources[f"seconds({name})"] = None
    pairs = list(combinations(list(dates)[:4], 2))
    spans = [
        f"{unit}({a}, {b})" for unit in ("days", "minutes", "months", "years") for a, b in pairs
    ]
    spans += [f"minutes({a}, {b})" for a, b in permutations(list(times)[:4], 2)]
    return [*sources, *spans, *(f"year({name})" for name in list(dates)[:4])]


def _guesses(operands: dict[str, Floats]) -> Iterator[_Guesses]:
    names, columns = list(operands), np.array(list(operands.values()))
    for form in _FORMS:
        arity = sum(f"{{{n}}}" in form.source for n in range(4))
        places = range(min(len(names), _MOST_OPERANDS[arity - 1]))
        choices = [
            (*first, *rest)
            for first in combinations(places, form.unordered)
            for rest in permutations((n for n in places if n not in first), arity - form.unordered)
            # A column as it is has been looked for already.
            if form.stem or names[rest[0]].endswith(")")
        ]
        if choices:
            values = form.compute(*columns[np.array(choices).T])
            yield _Guesses(form, [tuple(names[n] for n in each) for each in choices], values)
    # Many operands are neighbouring columns.
    for size in range(3, min(len(names), _LONGEST_SUM) + 1):
        starts = range(len(names) - size + 1)
        runs = [tuple(names[at : at + size]) for at in starts]
        stacked = np.array([columns[at : at + size] for at in starts])  # runs x size x rows
        added, listed = (mark.join(f"{{{n}}}" for n in range(size)) for mark in (" + ", ", "))
        for form in [
            _Form("sum", added, np.sum, 2),
            _Form("mean", f"({added}) / {size}", np.mean, 3),
            _Form("highest", f"max({listed})", np.max, 3),
            _Form("lowest", f"min({listed})", np.min, 3),
        ]:
            yield _Guesses(form, runs, form.compute(stacked, axis=1))


def _figures(numeral: Numeral) -> int:
    """Whole minutes have no more figures for being counted in seconds."""
    is_whole = numeral.format == DURATION and not numeral.value % 60
    return min(numeral.figures, 2) if is_whole else numeral.figures


class _Numerals:
    """The numbers of the texts, as arrays. Those that nothing explains are open."""

    def __init__(self, texts: Sequence[str], explained: Sequence[set[int]], finder: Finder) -> None:
        found: dict[tuple[int, int, float], Numeral] = {}
        for number, text in enumerate(texts):
            # "One" is also an article or a pronoun.
            own = [
                each
                for each in finder.numerals(text)
                if not (each.format and each.value == 1 and text[each.end : each.end + 1] != "-")
            ]
            for each in finder.durations(text):
                own += [each, *[each._replace(value=each.value / 60)] * (not each.value % 60)]
            for each in own:
                found.setdefault((number, each.start, each.value), each)
        numerals = [(key[0], each) for key, each in found.items() if 0 < each.value < 1e15]
        around = [contexts(fold(texts[number]), *each[:2]) for number, each in numerals]
        self._rows = np.array([number for number, _ in numerals], int)
        self._starts, self._ends = (np.array([each[n] for _, each in numerals]) for n in (0, 1))
        self._values = np.array([each.value for _, each in numerals])
        self._errors = np.array([0.5000001 * 10**-each.decimals for _, each in numerals])
        self._chances = np.array([2 * 10.0 ** -_figures(each) for _, each in numerals])
        self._in_digits = np.array([not each.format for _, each in numerals], bool)
        self._open = np.array([each.start not in explained[n] for n, each in numerals], bool)
        places: dict[Context, list[int]] = defaultdict(list)
        for at, own_contexts in enumerate(around):
            for context in own_contexts:
                places[context].append(at)
        self._places = {context: np.array(own) for context, own in places.items() if own[1:]}
        # "In 24 hours" is fixed wording.
        for context, members in self._places.items():
            if len(context) == 3 and len(members) >= SUPPORT and not np.ptp(self._values[members]):
                self._open[members] = False
        self._open[np.flatnonzero(self._open)[_MOST_NUMERALS:]] = False

    def close(self, hits: Mask) -> None:
        for at in np.flatnonzero(hits):
            overlaps = (self._starts < self._ends[at]) & (self._ends > self._starts[at])
            self._open &= ~(overlaps & (self._rows == self._rows[at]))

    def best(self, operands: dict[str, Floats]) -> tuple[_Form, tuple[str, ...], Mask] | None:
        """The form and operands with the most evidence, if it is enough, and what they explain."""
        at = np.flatnonzero(self._open)
        if len(at) < 2:
            return None
        places = [own[self._open[own]] for own in self._places.values()]
        places = [np.array(own) for own in sorted({tuple(own) for own in places if len(own) > 1})]
        shortlist = []
        for form, choices, values in [*_guesses(operands), *self._fitted(operands, places)]:
            sizes = np.abs(values[:, self._rows[at]])
            plain = self._match(sizes, at, "1")
            for scale in SCALES:
                hits = plain | self._match(sizes, at, scale) if scale != "1" else plain
                cost = form.cost + math.log(len(choices)) + _SCALE_COST * (scale != "1")
                new = (hits.sum(1) > 1) & ((hits != plain).any(1) | (scale == "1"))
                for n in np.flatnonzero(new):
                    # Each value counts once, so that no constant leads the list.
                    firsts = np.unique(self._values[at[hits[n]]], return_index=True)[1]
                    rough = -np.log(self._chances[at[hits[n]]][firsts] / 4).sum() - cost
                    source = form.source.format(*choices[n])
                    if len(firsts) > 1 and rough > 0 and len(source) < _LONGEST_SOURCE:
                        shortlist.append((rough, cost, form, choices[n], values[n], scale))
        # The best of many places is one more choice.
        best, most = None, STRONG + math.log(1 + len(places))
        for _, cost, form, own, values, scale in sorted(shortlist, key=lambda s: -s[0])[
            :_SHORTLIST
        ]:
            surprise, hits = self._surprise(values, scale, [at, *places])
            # 45 is the remainder of 45 / 60, which explains nothing.
            rows = self._rows[hits]
            is_copy = any(
                np.array_equal(values[rows], operands[n][rows]) for n in own if n in operands
            )
            if surprise - cost > most + 1e-6 and not (form.stem and is_copy):
                best, most = (form, own, hits), surprise - cost
        return best

    def _match(self, sizes: Floats, at: NDArray[np.intp], scale: str) -> Mask:
        """Whether each size, in some unit, is the numeral of its column."""
        errors = 1e-9 if scale in EXACT_SCALES else self._errors[at]
        hits: Mask = np.abs(sizes * float(scale) - self._values[at]) <= errors
        return hits if scale == "1" else hits & self._in_digits[at]

    def _surprise(
        self, values: Floats, scale: str, places: Sequence[NDArray[np.intp]]
    ) -> tuple[float, Mask]:
        """How unlikely the matches are, given how often another row's value would match."""
        at, given = places[0], np.isfinite(values)
        sizes = np.abs(values)[:, None]
        matches = self._match(sizes, at, "1") | self._match(sizes, at, scale)  # rows x numerals
        hits, gains = np.zeros(len(self._open), bool), np.zeros(len(self._open))
        hits[at] = matches[self._rows[at], np.arange(len(at))]
        others = matches.sum(0) - hits[at] + PRIOR_ROWS * self._chances[at]
        gains[at] = -np.log(others / (given.sum() - 1 + PRIOR_ROWS)) * hits[at]
        # Outside its best place, a match is one of many tries.
        stray = np.maximum(0, gains - math.log(len(at)))

        def tries(own: NDArray[np.intp]) -> int:
            """The readings of one number are one try."""
            own = own[given[self._rows[own]]]
            return max(
                len(set(zip(self._rows[own], self._starts[own], strict=True))), hits[own].sum()
            )

        surprises = (
            (gains - stray)[own].sum() - math.log(math.comb(tries(own), count))
            for own in places
            if (count := hits[own].sum()) > 1
        )
        return float(max(surprises, default=0) + stray.sum()), hits

    def with_zeros(
        self, form: str, operands: Sequence[str], hits: Mask, rows: Sequence[Row]
    ) -> tuple[str, Mask]:
        """The expression, with an empty cell as zero where the texts show that it is."""
        own, every = list(operands), np.arange(len(hits))
        # A total of one part is a copy of that part, and shows by standing in the total's place.
        is_total = not form.strip("{0123456789} +")
        # "That leaves £9" may follow a charge or none, though few of its words are the same.
        is_extra = is_total and len(operands) == 2
        places = [p for c, p in self._places.items() if is_total and len(c) == 3 and hits[p].any()]
        for n, name in [*enumerate(operands)] * 2 if len(operands) > 1 else ():
            trial = [*own[:n], f"or_zero({name})", *own[n + 1 :]]
            if own[n].endswith(")"):
                continue
            was_empty = np.isnan(_column(form.format(*own), rows))[self._rows]
            fits = self._match(np.abs(_column(form.format(*trial), rows))[self._rows], every, "1")
            counted = self._open | (is_total and own != list(operands))
            for place in places:
                counted[place] |= (fits | hits)[place].all()
            for context, place in self._places.items() if is_extra else ():
                is_worded = any(map(str.isalpha, context)) and len(context) == 3
                counted[place] |= is_worded and hits[place].sum() > 1
            if len(set(self._values[new := fits & was_empty & counted])) > 1:
                own, hits = trial, hits | new
        return form.format(*own), hits

    def _fitted(
        self, operands: dict[str, Floats], places: Sequence[NDArray[np.intp]]
    ) -> Iterator[_Guesses]:
        """A value and a constant: an age from a year, a fee added, a tax, another unit."""
        pairs = list(combinations(list(operands.items())[:_MOST_PAIRED], 2))
        bases = operands | {f"{a} * {b}": x * y for (a, x), (b, y) in pairs}
        bases |= {f"({a} + {b})": x + y for (a, x), (b, y) in pairs}
        found: dict[tuple[str, str, str, str], Floats] = {}
        for own in places:
            for name, values in bases.items() if len(set(self._values[own])) >= SUPPORT else ():
                given = own[values[self._rows[own]] > 0]
                shown, known = self._values[given], values[self._rows[given]]
                for stem, source, constant, compute in _fits(shown, known, name not in operands):
                    hits = self._match(np.abs(compute(known, float(constant))), given, "1")
                    if hits.sum() >= max(SUPPORT, _FITTED_SHARE * len(given)):
                        found[stem, source, constant, name] = compute(values, float(constant))
        for (stem, source, constant, name), values in found.items():
            digits = re.sub(r"\D", "", constant).strip("0")
            # A constant is fitted to the texts, so each of its figures must be paid for.
            cost = math.log(len(operands if name in operands else bases)) + 2
            source = source.replace("#", constant).replace("+ -", "- ")
            if digits != "1" or stem != "converted":
                form = _Form(stem, source, np.asarray, cost + math.log(10) * len(digits))
                yield _Guesses(form, [(name,)], values[None])


def _fits(
    shown: Floats, known: Floats, is_pair: bool
) -> Iterator[tuple[str, str, str, Callable[[Floats, float], Floats]]]:
    """Stems, sources, the constants for their "#", and their arithmetic."""
    if len(shown) < SUPPORT:
        return
    for stem, source, constants, compute in [
        ("rest", "# - {0}", shown + known, lambda a, n: n - a),
        ("moved", "{0} + #", shown - known, lambda a, n: a + n),
        ("converted", "{0} * #", shown / known, lambda a, n: a * n),
        ("converted", "{0} / #", known / shown, lambda a, n: a / n),
        ("inverse", "# / {0}", shown * known, lambda a, n: n / a),
    ][: -1 if is_pair else None]:
        middle = sorted(constants.tolist())[len(constants) // 2]
        near = constants[abs(constants - middle) <= 0.05 * abs(middle)]
        if len(near) >= _FITTED_SHARE * len(shown) and middle and (middle > 1 or source[4] != "/"):
            for constant in dict.fromkeys(
                _plain(n, f) for f in range(1, 6) for n in (middle, near.mean())
            ):
                yield stem, source, constant, compute


def _plain(number: float, figures: int) -> str:
    return np.format_float_positional(number, figures, fractional=False, trim="-")
