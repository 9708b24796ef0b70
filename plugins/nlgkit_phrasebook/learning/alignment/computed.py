"""The values that a row implies: the parts of its cells, and dates and times worked out from it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import product

from nlgkit.records import Number, Value, spell
from nlgkit_phrasebook.expressions import compile_expression, numerals_in, quote
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.formats.durations import as_seconds
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.alignment.arithmetic import explain_numerals, new_name
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.searching import fold, occurrences
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import ALWAYS, SUPPORT

__all__ = ["add_computed", "cell_parts", "new_name", "search", "shared_dates"]

_ROWS_SEARCHED, _MOST_MOMENTS, _MOST_STEPS = 200, 4, 12
_LENT_MONTH = re.compile(r"(?<=\d)\.? \0+")
_TIME = re.compile(r"\b([01]?\d|2[0-3])(?:[:.h]| h )([0-5]\d)(?!\d)")


def add_computed(rows: Sequence[Row], name: str, source: str) -> list[Row]:
    evaluate = compile_expression(source).evaluate
    return [row if (value := evaluate(row)) is None else row | {name: value} for row in rows]


def cell_parts(
    rows: Sequence[Row], texts: Sequence[str], found: Sequence[list[Candidate]], finder: Finder
) -> Iterator[tuple[str, str, str]]:
    """The parts of cells such as `3-1`, `35 kg` or `20:00-05:00` that the texts do not copy whole.

    Each is the stem of a name, an expression, and the column that it is part of. The time of a
    date counts too.
    """
    cells: dict[tuple[str, tuple[str, ...]], list[tuple[str, bool]]] = defaultdict(list)
    timed = set()
    for row, text, own in zip(rows[:_ROWS_SEARCHED], texts, found, strict=False):
        whole = {each.name for each in own if each.figures > 2 or "words" in each.family}
        for name, value in row.items():
            if isinstance(value, Number | tuple):
                continue
            if as_minutes(value) is not None and as_date(value):
                timed.add(name)
            elif as_minutes(value) is None and not as_date(value) and not _has_tenths(value):
                sources = _parts(name, row)
                parts = (compile_expression(source).evaluate(row) for source in sources)
                shown = name not in whole and all(
                    finder.find("", v, text, fold(text)) for v in parts
                )
                cells[name, sources].append((spell(value), shown))
    for name in sorted(timed):
        yield f"{name}_time", f"clock({quote(name)})", ""
    for (name, sources), seen in cells.items():
        parted = [cell for cell, is_parted in seen if is_parted]
        if len(set(parted)) >= SUPPORT and (
            2 * len(parted) > len(seen) or len(set(seen)) > 4 * SUPPORT
        ):
            yield from ((f"{name}_{n}", source, name) for n, source in enumerate(sources, 1))


def _has_tenths(value: Value) -> bool:
    return as_seconds(value) is not None and not spell(value).replace(":", "").isdecimal()


def _parts(name: str, row: Row) -> tuple[str, ...]:
    """An expression for each end of a range, each piece of an address, or each number."""
    if re.search("[-–—/ ]", cell := spell(row[name])):
        side = compile_expression("side(cell, 1)").evaluate({"cell": cell})
        if side and (not spell(side).isalpha() or not re.search(r"\s\w+\s", cell)):
            return tuple(f"side({quote(name)}, {n})" for n in (1, 2))
    pattern, numerals = numerals_in(cell)
    if 0 < (commas := cell.count(", ")) < 4 and re.search(r"[^\W\d]{2}", cell):
        return tuple(f"piece({quote(name)}, {n + 1}, {commas + 1})" for n in range(commas + 1))
    places = range(1, len(numerals) + 1) if len(numerals) < 5 else ()
    return tuple(f"part({quote(name)}, {quoted(pattern)}, {n})" for n in places)


def shared_dates(
    rows: Sequence[Row], resolved: Sequence[list[Candidate]]
) -> Iterator[tuple[str, str, set[tuple[int, int]]]]:
    """Dates that stand for two: "your May bill" holds only if it starts and ends in May.

    Each is a stem, an expression, and the text and the start of each of its mentions.
    """
    alone: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for number, (row, own) in enumerate(zip(rows, resolved, strict=True)):
        dates = [each for each in own if "date " in str(each.family) and "M" in each.family[0]]
        said = {each.name for each in own if "date " in str(each.family)}
        for each, other in product(dates, (n for n in row if n not in said) if dates else ()):
            if as_date(row[other]):
                unit = "day" if "d" in re.sub("'.*?'", "", each.family[0][5:]) else "month"
                alone[unit, *sorted([each.name, other])].append((number, each.start))
    for (unit, a, b), places in alone.items():
        evaluate = compile_expression(source := f"same_{unit}({quote(a)}, {quote(b)})").evaluate
        # Equal cells are told by their order, with no help.
        unequal = sum(rows[number][a] != rows[number][b] for number, _ in places)
        differ = any(a in row and b in row and not evaluate(row) for row in rows)
        if differ and unequal >= SUPPORT and all(evaluate(rows[number]) for number, _ in places):
            yield f"same_{unit}", source, set(places)


def search(
    rows: Sequence[Row], texts: Sequence[str], found: Sequence[list[Candidate]], finder: Finder
) -> Iterator[tuple[str, str]]:
    """Names and expressions. A later one may use an earlier."""
    rows, texts, found = rows[:_ROWS_SEARCHED], texts[:_ROWS_SEARCHED], found[:_ROWS_SEARCHED]
    explained = [{at for each in own for at in range(each.start, each.end)} for own in found]
    taken = {name for row in rows for name in row}
    rests = [
        "".join("\0" if at in own else c for at, c in enumerate(fold(text)))
        for text, own in zip(texts, explained, strict=True)
    ]
    for stem, source in _calendar_guesses(rows, texts, rests, finder):
        name = new_name(stem, taken)
        longer = add_computed(rows, name, source)
        news = [
            [
                each
                for each in finder.find(name, row[name], text, fold(text))
                if each.figures > 3
                and not {each.start, each.end - 1} <= own
                # A month's name alone fits too many dates.
                and re.search(r"\d", text[each.start : each.end])
                and "duration" not in each.family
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
    for source in _named_months(rows, rests, finder) or _next_years(rows, rests, explained):
        rows = add_computed(rows, name := new_name("month", taken), source)
        yield name, source
    yield from explain_numerals(rows, texts, explained, finder)


def _calendar_guesses(
    rows: Sequence[Row], texts: Sequence[str], rests: Sequence[str], finder: Finder
) -> Iterator[tuple[str, str]]:
    """A time or a date, moved by a column or by a constant. `rests` is what nothing explains."""
    kinds = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            kind = "date" if as_date(value) else "" if as_minutes(value) is None else "time"
            kinds["number" if isinstance(value, Number) else kind].add(name)
    columns = [quote(each) for each in sorted(kinds["number"])[:_MOST_STEPS]]
    steps = [sign + each for each in columns for sign in ("", "-")]
    for time in sorted(kinds["time"])[:_MOST_MOMENTS]:
        offsets = Counter(
            (int(hour) * 60 + int(minute) - own + 360) % 720 - 360
            for row, rest in zip(rows, rests, strict=True)
            if (own := as_minutes(row.get(time))) is not None
            for hour, minute in _TIME.findall(rest)
        )
        sums = [f"{a} + {b}" for at, a in enumerate(columns[:6]) for b in columns[:at]]
        moves = [*steps, *sums, *(f"{each} * 60" for each in columns)] if offsets else steps
        for step in [*moves, *_recurring(offsets)]:
            yield "time", f"clock({quote(time)}, {step})"
    lent = map(_with_months, rests, texts)
    shown = [list(_days_in(rest, finder)) for rest in lent] if kinds["date"] else []
    for date in sorted(kinds["date"])[:_MOST_MOMENTS] if sum(map(bool, shown)) > 1 else ():
        offsets = Counter(
            (datetime(year, month, 1) - start).days + day - 1
            for row, days in zip(rows, shown, strict=True)
            if (start := as_date(row.get(date))) and 1 < start.year < 9999
            for month, day in days
            for year in range(start.year - 1, start.year + 2)
        )
        near = [step for step in _recurring(offsets) if abs(step) < 100]
        # A course of five days ends four days after it starts.
        others = (f"{each} {change}" for change in ("* 7", "- 1") for each in columns)
        moves = [*steps, *others, *map(str, near)]
        # A month later and thirty days later often meet, so the closer fit goes first.
        months = [f"month({quote(date)}, {step})" for step in [*columns, 1, 3, 6, 12, 24]]
        guesses = [*(f"day({quote(date)}, {step})" for step in moves), *months]
        yield from (
            ("date", each) for each in sorted(guesses, key=lambda g: -_fits(g, rows, shown))
        )


def _with_months(rest: str, text: str) -> str:
    """In "from 7 to 11 July" the first date seems to explain the month, which is put back."""
    return _LENT_MONTH.sub(lambda match: fold(text)[match.start() : match.end()], rest)


def _named_months(rows: Sequence[Row], rests: Sequence[str], finder: Finder) -> list[str]:
    """The date, moved by some months, that best fits the months that texts name with no day."""
    names = finder.language.locale.months["format"]["wide"]
    shown = [{n for n in names if any(occurrences(rest, names[n]))} for rest in rests]
    if len(set().union(*shown)) < SUPPORT:
        return []
    cells = {(quote(name), value) for row in rows for name, value in row.items()}
    dates = sorted({name for name, value in cells if as_date(value)})[:_MOST_MOMENTS]
    steps = sorted({name for name, value in cells if isinstance(value, Number)})[:_MOST_STEPS]

    def fits(source: str) -> int:
        days = (as_date(value) for value in map(compile_expression(source).evaluate, rows))
        return sum(bool(day and day.month in own) for day, own in zip(days, shown, strict=True))

    guesses = (f"month({date}, {step})" for date in dates for step in [*steps, -1, 1, 3, 6])
    best = max(guesses, key=fits, default="")
    return [best] * bool(best and fits(best) >= max(2 * SUPPORT, ALWAYS * sum(map(bool, shown))))


def _next_years(rows: Sequence[Row], rests: Sequence[str], explained: list[set[int]]) -> list[str]:
    """The dates whose month the texts give with the next year: "due again in May 2028"."""
    counts = Counter(
        name
        for row, rest, own in zip(rows, rests, explained, strict=True)
        for name, value in row.items()
        if (date := as_date(value)) and (at := rest.find(f"\0 {date.year + 1}")) >= 0
        if at + 2 not in own
    )
    return [
        f"month({quote(name)}, 12)" for name, count in counts.most_common(1) if count >= SUPPORT
    ]


def _recurring(offsets: Counter[int]) -> list[int]:
    return [n for n, count in offsets.most_common(3) if n and count >= SUPPORT]


def _fits(source: str, rows: Sequence[Row], shown: Sequence[list[tuple[int, int]]]) -> int:
    dates = (as_date(value) for value in map(compile_expression(source).evaluate, rows))
    return sum(bool(d and (d.month, d.day) in own) for d, own in zip(dates, shown, strict=True))


def _days_in(rest: str, finder: Finder) -> Iterator[tuple[int, int]]:
    """The month and the day of what looks like a date."""
    for day, month in re.findall(r"\b(\d\d?)[./](\d\d?)[./]", rest):
        yield from ((int(m), int(d)) for m, d in [(month, day), (day, month)] if 0 < int(m) < 13)
    for number, name in finder.language.locale.months["format"]["abbreviated"].items():
        stem = re.escape(fold(name).rstrip("."))
        for pair in re.findall(rf"\b(\d\d?)\D{{1,6}}\b{stem}|\b{stem}\S* (\d\d?)(?!\d)", rest):
            yield number, int("".join(pair))
