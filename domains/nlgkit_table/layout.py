"""How a model's table is laid out, and reading a row by that layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from nlgkit.errors import InputError
from nlgkit.limits import MAX_FIELDS, check_limit
from nlgkit.records import Field, Record, Value, plain_value
from nlgkit.text import one_line
from nlgkit_table import notation
from nlgkit_table.cells import Cell, as_minus, clean, family, flatten, fold, key
from nlgkit_table.columns import TableColumn, Type, plain_column, read_value
from nlgkit_table.files import INPUT, FileRow, read_rows
from nlgkit_table.habits import settle
from nlgkit_table.options import TableOptions
from nlgkit_table.times import Timing

# The habits of a new file are looked for in this many rows.
_HEAD = 1000
_Match = tuple[tuple[tuple[str, str, str], ...], str, str]


class TableLayout(TypedDict):
    """It is JSON, saved as `Schema.details`. Columns are named by their keys."""

    # The fields in order, whether columns or slots.
    columns: dict[str, TableColumn]
    # Columns that training saw and did not use, the texts among them.
    unused: list[str]
    # The header of the texts.
    text: NotRequired[str]
    # The column of whole inputs, if there is one.
    inputs: str
    # The type of a row that does not give its own.
    act: str
    # The options of these names, and whether semicolons parted the training cells.
    decimal: str
    dates: str
    semicolons: bool
    # For events: the type column with its spellings, and how to read their times.
    event_type: str
    event_types: dict[str, str]
    timing: Timing | None


def new_layout(
    columns: dict[str, TableColumn], unused: Iterable[str], options: TableOptions, semicolons: bool
) -> TableLayout:
    return TableLayout(
        columns=columns,
        unused=[key(name) for name in unused],
        inputs="",
        act=notation.ROW,
        decimal=options.decimal,
        dates=options.dates,
        semicolons=semicolons,
        event_type="",
        event_types={},
        timing=None,
    )


def with_columns(layout: TableLayout, types: Mapping[str, str]) -> TableLayout:
    """The layout with those of these columns that it lacks."""
    columns = dict(layout["columns"])
    for name, kind in types.items():
        if kind == "list":
            columns.setdefault(key(name), plain_column(name) | {"separator": ","})
        else:
            columns.setdefault(key(name), plain_column(name, cast(Type, kind)))
    return layout | {
        "columns": columns,
        "unused": [k for k in layout["unused"] if k not in columns],
    }


def known_keys(layout: TableLayout) -> set[str]:
    return {*layout["columns"], layout["inputs"], layout["event_type"]} - {""}


def open_table(
    path: Path, encoding: str, layout: TableLayout
) -> tuple[Iterator[FileRow], TableLayout]:
    """A new file's rows, and the layout with that file's own decimal mark and order of dates."""
    rows = read_rows(path, encoding, known_keys(layout))
    # A pipe may be live, so nothing in it is read ahead.
    head = list(islice(rows, _HEAD if path.is_file() else 1))
    cells: dict[str, set[Cell]] = defaultdict(set)
    for row in head:
        with suppress(InputError):  # reported with its row, later
            for name, cell in flatten(row.cells).items():
                cells[key(name)].add(clean(cell))
    foreign = any(row.semicolons != layout["semicolons"] for row in head)
    columns = settle(layout["columns"], cells, layout["decimal"], layout["dates"], doubtful=foreign)
    return chain(head, rows), layout | {"columns": columns}


def read_row(row: Mapping[Any, Any], layout: TableLayout) -> tuple[Record, ...]:
    return RowReader(layout).read(row)


class RowReader:
    """Reads rows of cells as records. It keeps each cell that it has read, so give it a batch."""

    def __init__(self, layout: TableLayout) -> None:
        self.layout = layout
        self._matches: dict[tuple[str, ...], _Match] = {}
        self._known: dict[str, dict[str, Field | None]] = defaultdict(dict)

    def read(self, row: Mapping[Any, Any]) -> tuple[Record, ...]:
        row, layout = flatten(row), self.layout
        if (match := self._matches.get(header := tuple(row))) is None:
            match = self._matches[header] = match_header(header, layout)
        plan, whole, typed = match
        fields = []
        for spelt, column, name in plan:
            # Cells of other types can be equal and still read differently, as 1 and True do.
            if type(cell := row[spelt]) is not str:
                field = _field(cell, layout["columns"][column], name)
            elif cell in (known := self._known[spelt]):
                field = known[cell]
            else:
                field = known[cell] = _field(cell, layout["columns"][column], name)
            if field:
                fields.append(field)
        if whole and (cell := clean(row[whole])):
            first, *rest = read_acts(notation.parse(str(cell)), layout)
            return Record(first.type, first.fields + tuple(fields), id=first.id), *rest
        if whole and not fields:
            raise InputError(f"Column {whole!r} is empty.")
        kind = clean(row[typed]) if typed else layout["act"]
        if not kind:
            raise InputError(f"An event needs its type, in column {layout['event_type']!r}.")
        if typed:
            kind = layout["event_types"].get(fold(str(kind)), one_line(str(kind)))
        return (Record(str(kind), tuple(fields), id="0"),)


def _field(cell: Any, column: TableColumn, name: str) -> Field | None:
    return None if (value := _value(cell, column)) is None else Field(name or column["name"], value)


def read_acts(
    acts: Iterable[tuple[str, Iterable[tuple[str, Any]]]], layout: TableLayout
) -> list[Record]:
    """Records from slots. A slot that training never saw is kept: it is no stray column."""
    records = []
    for number, (act, slots) in enumerate(acts):
        fields = []
        for name, cell in slots:
            column = layout["columns"].get(key(name))
            if cell is None:
                fields.append(Field(column["name"] if column else name, None))
            elif column is None:
                fields.append(Field(name, plain_value(str(cell))))
            elif (value := _value(cell, column)) is not None:
                fields.append(Field(column["name"], value))
        records.append(Record(act, tuple(fields), id=str(number)))
    return records


def _value(cell: Any, column: TableColumn) -> Value:
    try:
        minus = as_minus(cell) if "+" in column["spellings"] else None
        return read_value(minus or clean(cell), column)
    except InputError as error:
        raise InputError(f"Column {column['name']!r}: {error}") from None


def match_header(header: tuple[str, ...], layout: TableLayout) -> _Match:
    """The fields to read, then the headers of the whole input and of the event's type.

    A field is its header, the key of its column and, where training lacked it, its name.
    """
    names = tuple(column["name"] for column in layout["columns"].values())
    return _match(header, names, tuple(layout["unused"]), layout["inputs"], layout["event_type"])


@lru_cache(maxsize=256)
def _match(
    header: tuple[str, ...],
    names: tuple[str, ...],
    unused: tuple[str, ...],
    inputs: str,
    event_type: str,
) -> _Match:
    check_limit(len(header), 2 * MAX_FIELDS, "columns")
    given = {key(each): each for each in header}
    if len(given) < len(header):
        twin = next(each for each in header if given[key(each)] != each)
        raise InputError(f"{twin!r} and {given[key(twin)]!r} are the same column. Keep one.")
    whole, typed = given.pop(inputs, ""), given.pop(event_type, "")
    plan = [(given.pop(key(name)), key(name), "") for name in names if key(name) in given]
    if not (plan or whole or typed):
        whole = given.pop(INPUT, "")
    found = {known for _, known, _ in plan}
    missing = {key(name): name for name in names if key(name) not in found}
    numbered = {family(name): key(name) for name in names if family(name) != key(name)}
    for extra, spelt in given.items():
        if extra in unused:
            continue
        # `stop.5` or `stop5`, where training had four stops.
        if known := numbered.get(family(re.sub(r"(?<=[^\W\d_])(?=\d+$)", ".", spelt))):
            plan.append((spelt, known, spelt))
        elif not whole and (meant := _meant(extra, missing)):
            raise InputError(
                f"Column {spelt!r} looks like a misspelling of {missing[meant]!r}. "
                "Correct it, or remove it if it is something else."
            )
    if header and not (plan or whole or typed) and not set(given) <= set(unused):
        raise InputError(
            f"None of the columns ({', '.join(header)[:200]}) is one that the model knows: "
            f"{', '.join(names)[:400]}."
        )
    return tuple(plan), whole, typed


def _meant(extra: str, missing: Iterable[str]) -> str | None:
    swapped = (each for each in missing if len(each) > 2 and sorted(each) == sorted(extra))
    return next(iter(get_close_matches(extra, missing, 1, 0.75)), None) or next(swapped, None)
