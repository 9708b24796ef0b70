"""From a table of facts and texts to a dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from nlgkit import Dataset, Example, Schema, Scope
from nlgkit.errors import InputError
from nlgkit.files import located
from nlgkit.limits import MAX_FIELDS, check_limit
from nlgkit.records import Record
from nlgkit.text import one_line
from nlgkit_table import notation
from nlgkit_table.cells import Cell, as_minus, clean, flatten, key
from nlgkit_table.columns import TableColumn, items
from nlgkit_table.files import FileRow
from nlgkit_table.inference import find_column, infer_columns
from nlgkit_table.layout import TableLayout, new_layout, read_row
from nlgkit_table.options import TableOptions
from nlgkit_table.roles import Cells, notation_columns, other_texts, text_column


@frozen
class Sheet:
    """A whole table, with its cells cleaned and one spelling of each header."""

    path: Path
    names: list[str]
    places: list[str]
    rows: list[Cells]
    semicolons: bool

    @classmethod
    def of(cls, path: Path, rows: Iterable[FileRow]) -> "Sheet":
        names: dict[str, str] = {}
        places: list[str] = []
        cleaned: list[dict[str, Cell]] = []
        dashes: list[tuple[dict[str, Cell], str, str]] = []
        semicolons = False
        for where, cells, problem, semicolons in rows:  # noqa: B007
            with located(f"{path}, {where}"):
                if problem:
                    raise InputError(problem)
                flat = flatten(cells).items()
                cleaned.append({names.setdefault(key(n), one_line(n)): clean(c) for n, c in flat})
                check_limit(len(names), MAX_FIELDS, "columns")
            dashes += [(cleaned[-1], names[key(n)], dash) for n, c in flat if (dash := as_minus(c))]
            places.append(where)
        if not cleaned:
            raise InputError(f"{path} has no rows. It needs a header, and rows under it.")
        dashed = {name for _, name, _ in dashes}
        signed = {name for name in dashed if any(row.get(name) == "+" for row in cleaned)}
        for row, name, dash in dashes:
            row[name] = dash if name in signed else None
        return cls(path, list(names.values()), places, [*cleaned], semicolons)

    def chosen(self, wanted: Sequence[str]) -> list[str]:
        """The wanted columns or else all that have a header and a value, in the table's order."""
        if wanted:
            found = {find_column(name, self.names) for name in wanted}
            return [name for name in self.names if name in found]
        named = (name for name in self.names if name and not name.startswith("Unnamed: "))
        return [name for name in named if any(row.get(name) for row in self.rows)]

    def __iter__(self) -> Iterator[tuple[str, Cells]]:
        return zip(self.places, self.rows, strict=True)


def read_dataset(sheet: Sheet, options: TableOptions) -> tuple[Dataset, str]:
    """The dataset, and the name of its text column."""
    with located(sheet.path):
        text, inputs, fields = _roles(sheet, options)
    uses, acts = _uses(sheet, text, inputs, fields)
    with located(sheet.path):
        columns = infer_columns(uses, options, sheet.semicolons)
    unused = [name for name in sheet.names if name not in (inputs, *fields)]
    layout = new_layout(columns, unused, options, sheet.semicolons)
    layout["text"] = text
    if inputs and acts:
        layout["inputs"], layout["act"] = key(inputs), acts.most_common(1)[0][0]
    examples, notes = read_examples(sheet, text, layout)
    unused.remove(text)
    found = [f"Texts are in column {text!r}.", *describe_columns(columns, unused)]
    if inputs:
        found.insert(1, f"Inputs are in column {inputs!r}.")
    schema = Schema(Scope.ALL, details=dict(layout))
    return Dataset(schema, examples, notes=(*found, *notes)), text


def _roles(sheet: Sheet, options: TableOptions) -> tuple[str, str, list[str]]:
    """The text column, the column of whole inputs if there is one, and the other fields."""
    names = sheet.chosen(options.columns)
    text = find_column(options.text, sheet.names) if options.text else ""
    typed = {key(each.rpartition("=")[0]) for each in options.types}
    untyped = [name for name in names if name != text and key(name) not in typed]
    notations = notation_columns(untyped, sheet.rows)
    inputs = notations[0] if notations else ""
    names = [name for name in names if name not in notations]
    text = text or text_column(names, sheet.rows, inputs)
    if len(text.split()) > 3 and any(name != text and name in text for name in sheet.names):
        raise InputError("The first row looks like data. Add a header that names the columns.")
    retold = [] if options.columns else other_texts(text, names, sheet.rows, inputs)
    fields = [n for n in names if n != text and (n not in retold or key(n) in typed)]
    if not (fields or inputs):
        raise InputError(f"There are texts, in column {text!r}, but no column of facts.")
    return text, inputs, fields


def _uses(
    sheet: Sheet, text: str, inputs: str, fields: Sequence[str]
) -> tuple[dict[str, list[tuple[Cell, str]]], Counter[str]]:
    """Each field's cells beside their texts, and the count of each act."""
    uses: dict[str, list[tuple[Cell, str]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    acts: Counter[str] = Counter()
    parsed: dict[Cell, list[tuple[str, Cell]]] = {None: []}
    rows = [(where, row, text_of(row, text).casefold()) for where, row in sheet if row.get(text)]
    for where, row, said in rows:
        if (cell := row.get(inputs)) not in parsed:
            with located(f"{sheet.path}, {where}"):
                found = notation.parse(str(cell))
            acts.update(act for act, _ in found)
            slots = (slot for _, own in found for slot in own)
            parsed[cell] = [(spellings.setdefault(key(n), n), clean(value)) for n, value in slots]
        for name, value in parsed[cell]:
            uses[name] += [(value, said)] if value else []
    for name in fields:
        uses[spellings.get(key(name), name)] += [(r[name], s) for _, r, s in rows if r.get(name)]
    return uses, acts


def text_of(row: Cells, text: str) -> str:
    lines = " ".join(items(row.get(text), "")).splitlines()
    return "\n".join(map(one_line, lines)).strip()


def read_examples(
    sheet: Sheet, text: str, layout: TableLayout
) -> tuple[tuple[Example, ...], list[str]]:
    """The examples, and notes on the rows that gave none."""
    examples = []
    left_out: dict[str, list[str]] = {"no text": [], "no facts": []}
    names = [name for name in sheet.names if key(name) not in layout["unused"]]
    known: dict[tuple[Any, ...], tuple[Record, ...]] = {}
    for where, row in sheet:
        cells = tuple(row.get(name) for name in names)
        if not row.get(text):
            left_out["no text"].append(where)
        elif not any(cells):
            left_out["no facts"].append(where)
        else:
            if cells not in known:
                with located(f"{sheet.path}, {where}"):
                    known[cells] = read_row(dict(zip(names, cells, strict=True)), layout)
            examples.append(Example(where, text_of(row, text), known[cells]))
    return tuple(examples), describe_left_out(left_out)


def describe_columns(columns: dict[str, TableColumn], unused: Sequence[str]) -> list[str]:
    def kind(column: TableColumn) -> str:
        name = f"list of {column['type']}" if column["separator"] else column["type"]
        habit = "decimal comma" if column["decimal"] == "," else column["dates"]
        return f"{name}, {habit}" if habit else name

    listed = ", ".join(f"{column['name']} ({kind(column)})" for column in columns.values())
    notes = [f"Fields: {listed or 'none'}."]
    return [*notes, f"Columns not used: {', '.join(unused)}."] if unused else notes


def describe_left_out(places: dict[str, list[str]]) -> list[str]:
    return [
        f"Left out {len(rows):,} row{'s' * (len(rows) > 1)} with {reason}: "
        f"{', '.join(rows[:5])}{', ...' if len(rows) > 5 else '.'}"
        for reason, rows in places.items()
        if rows
    ]
