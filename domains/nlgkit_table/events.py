"""From a table of timed comments and a table of timed events to an ambiguous dataset."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from nlgkit import Dataset, Example, Schema, Scope
from nlgkit.data import sample_evenly
from nlgkit.errors import InputError, unknown
from nlgkit.files import located
from nlgkit.limits import check_limit
from nlgkit.records import Record
from nlgkit.text import one_line
from nlgkit_table.cells import flatten, fold, key
from nlgkit_table.examples import Sheet, describe_columns, describe_left_out, text_of
from nlgkit_table.files import FileRow
from nlgkit_table.inference import find_column, infer_columns, share
from nlgkit_table.layout import TableLayout, new_layout, read_row
from nlgkit_table.options import TableOptions
from nlgkit_table.roles import text_column
from nlgkit_table.time_columns import infer_timings
from nlgkit_table.times import Clock, Timing, kind_of, read_duration, write_duration

MAX_CANDIDATES = 1_000
# Chen & Mooney's window, in seconds.
_LEAST_WINDOW = 5
_TYPE_HEADER = re.compile(r"(event)?(type|kind)|event(name)?|action")


def read_stream(comments: Sheet, events: Sheet, options: TableOptions) -> Dataset:
    said_timing, timing = infer_timings(comments, events, options)
    with located(comments.path):
        text = _text_column(comments, said_timing, options)
    spoken = [(where, row) for where, row in comments if row.get(text)]
    said = list(_times(comments.path, (FileRow(*each) for each in spoken), said_timing))
    happened = list(_times(events.path, (FileRow(*each) for each in events), timing))
    order = sorted(range(len(happened)), key=happened.__getitem__)
    times = [happened[i] for i in order]
    window = (
        read_duration(options.window, timing["tick"]) if options.window else _window(said, times)
    )

    candidates = []
    nearby: list[list[str]] = [[] for _ in times]
    for (where, row), time in zip(spoken, said, strict=True):
        # The slack absorbs the rounding of fractions of a second.
        own = order[bisect_left(times, time - window - 1e-6) : bisect_right(times, time)]
        check_limit(len(own), MAX_CANDIDATES, f"events in the window of {comments.path}, {where}")
        candidates.append(own)
        for index in own:
            nearby[index].append(text_of(row, text).casefold())
    if not any(candidates):
        raise InputError(
            f"No text in {comments.path} comes within {write_duration(window)} after an event in "
            f"{events.path}. Check that their times agree, or widen --window."
        )

    with located(events.path):
        layout = _layout(events, timing, [" ".join(each[:5]) for each in nearby], options)
    stream = list(read_events(events.path, (FileRow(*each) for each in events), layout))
    examples = tuple(
        Example(where, text_of(row, text), tuple(stream[i] for i in own), time)
        for (where, row), time, own in zip(spoken, said, candidates, strict=True)
        if own
    )
    left_out = {
        "no text": [where for where, row in comments if not row.get(text)],
        "no event in the window": [
            s[0] for s, own in zip(spoken, candidates, strict=True) if not own
        ],
    }
    notes = [f"Texts are in column {text!r}.", *_describe(events, layout, window, examples)]
    schema = Schema(Scope.ONE, always=_always(options.always, layout), details=dict(layout))
    ordered = tuple(stream[i] for i in order)
    return Dataset(schema, examples, ordered, notes=(*notes, *describe_left_out(left_out)))


def read_events(path: Path, rows: Iterable[FileRow], layout: TableLayout) -> Iterator[Record]:
    """The event in each row, as it arrives."""
    assert layout["timing"]
    clock = Clock(layout["timing"])
    for row in rows:
        with located(f"{path}, {row.where}"):
            if row.problem:
                raise InputError(row.problem)
            time = clock.read(flatten(row.cells))
            event = read_row(row.cells, layout)[0]
        yield evolve(event, id=row.where, time=time, end=time)


def _times(path: Path, rows: Iterable[FileRow], timing: Timing) -> Iterator[float]:
    clock = Clock(timing)
    for row in rows:
        with located(f"{path}, {row.where}"):
            time = clock.read(row.cells)
        yield time


def _window(said: Sequence[float], times: Sequence[float]) -> float:
    """Twice the delay after the latest event that four comments in five keep within."""
    delays = sorted(t - times[i - 1] for t in said if (i := bisect_right(times, t)))
    return max(_LEAST_WINDOW, round(2 * delays[len(delays) * 4 // 5]) if delays else 0)


def _text_column(comments: Sheet, timing: Timing, options: TableOptions) -> str:
    if options.text:
        return find_column(options.text, comments.names)
    names = [name for name in comments.chosen(()) if name not in timing["columns"]]
    return names[0] if len(names) == 1 else text_column(names, comments.rows)


def _layout(
    events: Sheet, timing: Timing, texts: Sequence[str], options: TableOptions
) -> TableLayout:
    names = [name for name in events.chosen(options.columns) if name not in timing["columns"]]
    if not options.columns:
        names = [name for name in names if key(name) not in ("id", "eventid")]
    typed = find_column(options.event_type, events.names) if options.event_type else ""
    typed = typed or _type_column(events, names)
    uses = {
        name: [
            (row[name], text) for row, text in zip(events.rows, texts, strict=True) if row.get(name)
        ]
        for name in names
        if name != typed
    }
    columns = infer_columns(uses, options, events.semicolons)
    unused = [name for name in events.names if name != typed and name not in uses]
    layout = new_layout(columns, unused, options, events.semicolons)
    layout["act"], layout["event_type"], layout["timing"] = "", key(typed), timing
    kinds = Counter(one_line(str(row[typed])) for row in events.rows if row.get(typed))
    for kind, _ in kinds.most_common():
        layout["event_types"].setdefault(fold(kind), kind)
    return layout


def _type_column(events: Sheet, names: Sequence[str]) -> str:
    """A full column of words: one with a usual name, or that best tells which cells are filled."""
    rows = sample_evenly(events.rows)
    worded = [n for n in names if share(rows, lambda r: r.get(n) and not kind_of(r[n])) > 0.9]  # noqa: B023
    usual = [name for name in worded if _TYPE_HEADER.fullmatch(key(name))]

    def disorder(name: str) -> tuple[float, int]:
        shapes = {(row.get(name), *(bool(row.get(other)) for other in names)) for row in rows}
        kinds = len({shape[0] for shape in shapes})
        return len(shapes) / kinds + (not 1 < kinds < len(rows) / 2), kinds

    if not worded:
        raise InputError(
            "No column seems to hold each event's type. Name it with the domain option event_type."
        )
    return min(usual or worded, key=disorder)


def _always(given: Iterable[str], layout: TableLayout) -> tuple[str, ...]:
    kinds = layout["event_types"]
    for kind in given:
        if fold(kind) not in kinds:
            raise unknown("event type", kind, kinds.values())
    return tuple(kinds[fold(kind)] for kind in given)


def _describe(
    events: Sheet, layout: TableLayout, window: float, examples: Sequence[Example]
) -> list[str]:
    timing = layout["timing"]
    assert timing
    typed = find_column(layout["event_type"], events.names)
    unused = [n for n in events.names if key(n) in layout["unused"] and n not in timing["columns"]]
    clock = f" The first part of 12:30 counts {timing['clock']}." if timing["clock"] else ""
    mean = sum(len(each.records) for each in examples) / len(examples)
    return [
        f"Event types are in column {typed!r}: {', '.join(layout['event_types'].values())}.",
        f"Times are in column {' and '.join(map(repr, timing['columns']))}.{clock}",
        f"The window is {write_duration(window)}, which holds {mean:.1f} events on average.",
        *describe_columns(layout["columns"], unused),
    ]
