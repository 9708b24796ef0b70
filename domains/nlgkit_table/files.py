"""The rows of a CSV, TSV, workbook, JSON or JSON Lines file."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from nlgkit.errors import InputError
from nlgkit.files import located, open_text, parse_json
from nlgkit.limits import MAX_FIELDS, check_limit
from nlgkit.text import one_line
from nlgkit_table.cells import SpeltFloat, clean, key
from nlgkit_table.notation import is_notation
from nlgkit_table.numbers import read_number

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# The column of a file that holds one input a line, with no header.
INPUT = "input"
_DELIMITERS = "\t;,|"
# A file of one column is split at a character that no text holds.
_NO_DELIMITER = "\x1f"
# The header is looked for in this many lines.
_HEAD = 60
# What ends a table that was copied from a chat or from Markdown.
_FENCE = ["```"]
_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([\[{"\]]|$))')
_DECODER = json.JSONDecoder(parse_float=SpeltFloat.read)


class FileRow(NamedTuple):
    where: str
    cells: Mapping[str, Any]
    problem: str | None = None
    # Spreadsheets part cells with semicolons in countries that write decimal commas.
    semicolons: bool = False


def read_rows(
    path: Path, encoding: str, known: Collection[str] = (), sheet: str = ""
) -> Iterator[FileRow]:
    """The rows, lazily. The keys of `known` columns find the header with no reading ahead."""
    if path.suffix.lower() in WORKBOOKS:
        with located(path):
            yield from _workbook_rows(path, known, sheet)
        return
    with open_text(path, encoding, newline="") as file, located(path):
        head = []
        for line in file:
            head.append(line.lstrip("\ufeff"))
            if head[-1].strip():
                break
        else:
            return
        lines = chain(head, file)
        if "\0" in head[-1]:
            raise InputError("This is not plain text. If it is UTF-16, pass --encoding utf-16.")
        if _JSON_START.match(head[-1]) or ".json" in path.suffix.lower():
            yield from _json_rows(head, file, known, ".jsonl" in path.suffixes)
        elif known and _is_input(head[-1].strip(), known):
            numbered = enumerate(map(str.strip, lines), 1)
            yield from (FileRow(f"line {n}", {INPUT: line}) for n, line in numbered if line)
        else:
            yield from _delimited_rows(lines, known)


def _is_input(line: str, known: Collection[str]) -> bool:
    """Whether a first line is an input in a notation, and no header such as `weight[kg],name`."""
    if not is_notation(line) or key(line) in known or line.startswith("sep="):
        return False
    return line.endswith(")") or not any(_named(line.split(each), known) for each in _DELIMITERS)


def given_rows(rows: Iterable[Any]) -> Iterator[FileRow]:
    """Rows that Python code or a JSON document holds."""
    return (_object_row(f"row {number}", row) for number, row in enumerate(rows, 1))


def _object_row(where: str, row: object) -> FileRow:
    if isinstance(row, Mapping):
        return FileRow(where, row)
    if isinstance(row, str):
        return FileRow(where, {INPUT: row})
    return FileRow(where, {}, 'A row must map columns to cells, as in {"name": "Aromi"}.')


def _json_rows(
    head: list[str], rest: Iterator[str], known: Collection[str], jsonl: bool
) -> Iterator[FileRow]:
    first = _json_line("", head[-1])
    scalars = [name for name, cell in first.cells.items() if not isinstance(cell, list | dict)]
    is_row = not first.problem and (_named(scalars, known) or not _wrapped(first.cells))
    if is_row or (jsonl and not head[-1].lstrip().startswith("[")):
        for number, line in enumerate(chain(head, rest), 1):
            if line := line.lstrip("\ufeff").strip():
                yield _json_line(f"line {number}", line)
        return
    document = _decode("".join(chain(head, rest)))
    if isinstance(document, dict):
        document = _wrapped(document) or [document]
    if not isinstance(document, list):
        raise InputError('A JSON table is a list of rows, as in [{"name": "Aromi"}].')
    if document and all(isinstance(row, list) for row in document):
        yield from _grid_rows(document, ())
    else:
        yield from given_rows(document)


def _wrapped(document: Mapping[str, Any]) -> list[Any] | None:
    """The rows of a document such as `{"count": 2, "rows": [...]}`, or of one by column."""
    values = list(document.values())
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    for name, rows in lists.items():
        usual = len(document) == 1 or name in ("data", "rows", "items", "records", "results")
        if usual and rows and isinstance(rows[0], dict):
            return rows
    if len(lists) == len(values) > 1 and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) and "0" in value for value in values):
        return [{name: cells.get(i) for name, cells in document.items()} for i in values[0]]
    return None


def _json_line(where: str, line: str) -> FileRow:
    try:
        return _object_row(where, _decode(line))
    except InputError as error:
        return FileRow(where, {}, str(error))


def _decode(text: str) -> Any:
    return parse_json(text, _DECODER.decode)


def _delimited_rows(lines: Iterator[str], known: Collection[str]) -> Iterator[FileRow]:
    head: list[str] = []
    for line in islice(lines, _HEAD):
        head.append(line)
        named = {each: _named(_split(head, each)[-1], known) for each in _DELIMITERS if known}
        if any(named.values()):
            delimiter = max(named, key=named.__getitem__)
            *above, header = _split(head, delimiter)
            start, delimiter = len(above), delimiter if len(header) > 1 else _NO_DELIMITER
            break
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(_split(head, each)))
        start = _find_header(_split(head, delimiter), len(head))
    return _table(islice(_records(chain(head, lines), delimiter), start, None), delimiter)


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [[]]


def _records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Sequence[Any]]]:
    """Records with their numbers, as a spreadsheet would show them."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            yield number, record
    except csv.Error as error:
        raise InputError(
            f"Cannot read row {number + 1} ({error}). A cell that opens with a quotation mark "
            'must close with one, and any inside it must be doubled: "a ""big"" room".'
        ) from None


def _named(record: Sequence[Any], known: Collection[str]) -> int:
    return sum(isinstance(cell, str) and key(cell) in known for cell in record) if known else 0


def _filled(record: Sequence[Any]) -> int:
    return sum(1 for cell in record if str(cell).strip())


def _find_header(records: Sequence[Sequence[Any]], lines: int) -> int:
    """The header's index, where no known column marks it."""
    index = _header_index(records)
    if lines >= _HEAD and _filled(records[index]) < 2 and not _named(records[index], [INPUT]):
        raise InputError(
            f"The first {_HEAD} lines hold no header of several columns. If it stands lower, "
            f"delete the lines above it: the limit is {_HEAD - 1}."
        )
    return index


def _header_index(records: Sequence[Sequence[Any]]) -> int:
    """The first row that is as full as most. Titles and notes above a table are not."""
    counts = [_filled(record) for record in records]
    usual = mode([count for count in counts if count > 1] or [1])
    for index, count in enumerate(counts):
        # A column of row numbers often has no header.
        unnamed = count > 1 and not str(records[index][0]).strip()
        if count and count + unnamed >= usual:
            # The rows under a header that is too short are fuller than it.
            short = index > 0 and counts[index - 1] > usual / 2 and not _is_data(records[index - 1])
            return index - (short and _is_data(records[index]))
    return 0


def _is_data(record: Sequence[Any]) -> bool:
    return any(read_number(cell) or len(cell.split()) > 4 for cell in map(str, record))


def _fit(records: list[list[str]]) -> tuple[int, int]:
    """How well a delimiter makes a table of these records."""
    body = records[_header_index(records) :]
    width = len(body[0])
    return sum((1 < len(each) <= width) + (1 < len(each) == width) for each in body), width


def _table(records: Iterator[tuple[int, Sequence[Any]]], delimiter: str = "") -> Iterator[FileRow]:
    """The rows under the first record, which is the header."""
    _, first = next(records, (0, []))
    names = _header(first)
    width = len(names)
    for number, record in records:
        if record in (first, _FENCE) or not any(map(str.strip, map(str, record))):
            continue
        padded = record if len(record) >= width else [*record, *[""] * width]
        cells = dict(zip(names, padded, strict=False))
        problem = None
        if len(record) > width and _filled(record[width:]):
            problem = (
                f"The row has {len(record)} cells, and the header has {width}. "
                "Put quotation marks around any cell that holds the delimiter."
            )
        yield FileRow(f"row {number}", cells, problem, delimiter == ";")


def _header(record: Sequence[Any]) -> list[str]:
    names = [one_line(cell if isinstance(cell, str) else str(clean(cell))) for cell in record]
    while names and not names[-1]:
        names.pop()
    check_limit(len(names), MAX_FIELDS, "columns")
    names = [name or f"Unnamed: {index}" for index, name in enumerate(names)]
    seen: set[str] = set()
    for name in names:
        if key(name) in seen:
            raise InputError(
                f"Two columns are called {name!r}. Rename one, or number them: {name}.1, {name}.2."
            )
        seen.add(key(name))
    return names


def _grid_rows(grid: Sequence[Sequence[Any]], known: Collection[str]) -> Iterator[FileRow]:
    head = grid[:_HEAD]
    start = next((i for i, record in enumerate(head) if _named(record, known)), None)
    start = _find_header(head, len(head)) if start is None else start
    return _table(islice(enumerate(grid, 1), start, None))


def _workbook_rows(path: Path, known: Collection[str], sheet: str) -> Iterator[FileRow]:
    from nlgkit_table.workbooks import read_grids

    grids = read_grids(path, sheet)
    tables = [name for name, grid in grids.items() if _is_table(grid[:_HEAD], known)]
    if len(tables) > 1:
        cure = "Save one as a file of its own" if known else "Name one with the domain option sheet"
        raise InputError(f"Several sheets hold a table: {', '.join(tables)}. {cure}.")
    for name in tables or list(grids)[:1]:
        yield from _grid_rows(grids[name], known)


def _is_table(head: Sequence[Sequence[Any]], known: Collection[str]) -> bool:
    if known:
        return any(_named(record, known) for record in head)
    return sum(_filled(record) > 1 for record in head) > 1
