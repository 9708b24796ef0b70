"""Inferring where two tables keep their times, and how they write them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from nlgkit.data import sample_evenly
from nlgkit.errors import InputError
from nlgkit.files import located
from nlgkit_table.cells import ClockTime, key
from nlgkit_table.dates import date_readings
from nlgkit_table.examples import Sheet
from nlgkit_table.habits import MARKS, shown_habits
from nlgkit_table.inference import find_column
from nlgkit_table.numbers import decimal_marks
from nlgkit_table.options import TableOptions
from nlgkit_table.times import CLOCK, Kind, Timing, kind_of

_TIME_HEADER = re.compile(r"time|date|clock|^(t|at|ts|when|start|sec(ond)?s?|min(ute)?s?)$")


def infer_timings(comments: Sheet, events: Sheet, options: TableOptions) -> tuple[Timing, Timing]:
    """How to read the times of the comments, and of the events."""
    named = options.time or ("",)
    said, happened = (
        _time_columns(comments, events, named[0]),
        _time_columns(events, comments, named[-1]),
    )
    kinds = [kind for kind in said if kind in happened]
    if not kinds:
        raise InputError(
            f"The times in {comments.path} are {[*said][-1]}s, but those in {events.path} are "
            f"{[*happened][-1]}s. Write both alike, or set the domain option time."
        )
    columns = [said[kind] for kind in kinds], [happened[kind] for kind in kinds]
    pairs = zip((comments, events), columns, strict=True)
    cells = [c for s, own in pairs for n in own for r in s.rows if isinstance(c := r.get(n), str)]
    orders, marks = shown_habits(cells, date_readings), shown_habits(cells, decimal_marks)
    if not marks and not events.semicolons:
        marks = {"."}
    timing = Timing(
        columns=columns[1],
        tick=options.tick if kinds == ["number"] else 1,
        clock=_clock(cells, kinds) if options.clock == "auto" else options.clock,
        decimal=MARKS.get(options.decimal, min(marks) if len(marks) == 1 else ""),
        dates=options.dates if options.dates != "auto" else min(orders) if len(orders) == 1 else "",
    )
    return timing | {"columns": columns[0]}, timing


def _time_columns(sheet: Sheet, other: Sheet, named: str) -> dict[Kind, str]:
    """The time column by its kind, after the column of dates if a clock time has one."""
    kinds = {}
    for name in sheet.chosen(()):
        rows = sample_evenly(sheet.rows)
        kind, count = Counter(kind_of(row.get(name)) for row in rows).most_common(1)[0]
        if kind and count > len(rows) / 2:
            kinds[name] = kind
    shared = set(map(key, other.names))
    fits = {
        name: (
            bool(_TIME_HEADER.search(key(name))),
            key(name) in shared,
            kind != "number",
            kind == "clock time",
        )
        for name, kind in kinds.items()
    }
    with located(sheet.path):
        best = [name for name in fits if fits[name] == max(fits.values())]
        best = [find_column(named, sheet.names)] if named else best
        if named and best[0] not in kinds:
            raise InputError(f"Column {named!r} holds no numbers, clock times or dates.")
        if len(best) != 1:
            found = f"Columns {' and '.join(best)} could each" if best else "No column seems to"
            raise InputError(f"{found} hold the time. Name one with the domain option time.")
    days = [name for name, kind in kinds.items() if kind == "date"]
    if kinds[best[0]] == "clock time" and len(days) == 1:
        return {"date": days[0], "clock time": best[0]}
    return {kinds[best[0]]: best[0]}


def _clock(cells: Iterable[str], kinds: Sequence[Kind]) -> str:
    """12:30 is a time of day, unless the times pass 24:00 or start near 0:00."""
    if "clock time" not in kinds:
        return ""
    typed = (CLOCK.fullmatch(cell) for cell in cells if not isinstance(cell, ClockTime))
    firsts = [int(m[1]) for m in typed if m and not (m[3] or m[5])]
    stopwatch = firsts and "date" not in kinds and (max(firsts) > 24 or firsts[0] <= 1)
    return "minutes" if stopwatch else "hours"
