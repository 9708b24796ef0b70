"""A column's type, and reading a cell as a value of that type.

Where the training cells were percentages, a bare `0.052` is refused with both its readings. A
number far too large to be a fraction, such as `5.2` among cells up to 9%, is 5.2%.
"""

import ast
from typing import Literal, NotRequired, TypeAlias, TypedDict

from nlgkit.errors import InputError
from nlgkit.records import Number, String, Value
from nlgkit.text import one_line
from nlgkit_table.cells import Cell, clean, fold
from nlgkit_table.dates import in_century, read_date, serial_date, write_date
from nlgkit_table.numbers import read_number

Type: TypeAlias = Literal["number", "date", "boolean", "category", "string"]

_YES = "yes y true t 1 1.0 on ✓ ✔ ja wahr oui vrai sí si sì sim verdadero vero ano tak да 是 はい"
_NO = "no n false f 0 0.0 off ✗ ✘ nein nee nej falsch non faux não falso ne nie нет 否 いいえ"
BOOLEANS = dict.fromkeys(_YES.split(), "yes") | dict.fromkeys(_NO.split(), "no")
# Words that mean "no value" beside numbers, dates or yes and no, but could be names elsewhere.
ABSENT = frozenset(["NA", "N.A.", "n.a.", "None", "?", "."])
# Dialogue acts mark a slot that the speaker is indifferent to. The mark is no name to copy.
INDIFFERENT = frozenset(["dont_care", "dontcare"])
SEPARATORS = (";", "|", "\n", "、", ",")


class TableColumn(TypedDict):
    """It is JSON, as the model file holds it."""

    name: str
    type: Type
    # What parts the items, in a column of lists. `type` is then the items' type.
    separator: str
    decimal: str
    dates: str
    # Each category, folded, with its usual spelling.
    spellings: dict[str, str]
    # The middle year of a column of dates, which settles the century of `25/03/55`.
    year: NotRequired[int]
    # A middling number, date or time, for a form to start with.
    typical: NotRequired[str]
    # The largest size among the training cells, if they were percentages.
    percent: NotRequired[float]


def plain_column(name: str, kind: Type = "category") -> TableColumn:
    return TableColumn(name=name, type=kind, separator="", decimal=".", dates="", spellings={})


def read_value(cell: Cell, column: TableColumn) -> Value:
    """None where the cell holds no value."""
    if isinstance(cell, str) and not column["separator"]:
        return _scalar(cell, column)
    values = (_scalar(item, column) for item in items(cell, column["separator"]))
    return tuple(filter(None, values)) or None


def items(cell: Cell, separator: str) -> list[str]:
    """The items of a list. With no separator, a text is one item."""
    if cell is None:
        return []
    if isinstance(cell, tuple):
        return [item for each in cell for item in items(each, "")]
    if not separator:
        return [cell]
    if (listed := list_literal(cell)) is not None:
        return items(listed, "")
    # Only a comma may also stand inside an item.
    mark = next((each for each in SEPARATORS[:-1] if each in cell), separator)
    return items(clean(cell.split(mark)), "") if mark in cell else [cell]


def list_literal(cell: str) -> tuple[Cell, ...] | None:
    """The list in `["a", "b"]` or `['a', 'b']`, which is how a DataFrame saves one."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        listed = ast.literal_eval(cell.replace("\\/", "/"))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    return tuple(map(clean, listed)) if isinstance(listed, list) else None


def _scalar(cell: str, column: TableColumn) -> Value:
    kind = column["type"]
    if kind == "number" and (number := read_number(cell, column["decimal"])):
        if "percent" in column and not number.text.endswith(("%", "‰")):
            _check_bare(number, column["percent"])
        return number
    text = one_line(cell)
    if kind == "string":
        return text if text in INDIFFERENT else String(text)
    if kind == "category":
        return column["spellings"].get(fold(text), text)
    if kind == "date" and (moment := read_date(text, column["dates"]) or serial_date(text)):
        return write_date(in_century(moment, text, column["year"]) if "year" in column else moment)
    if kind == "boolean" and (answer := BOOLEANS.get(fold(text))):
        return answer
    return None if text in ABSENT else text


def _check_bare(number: Number, largest: float) -> None:
    """A spreadsheet stores 5.2% as 0.052, so a bare number must be far too large to be that."""
    size = abs(number.value)
    if size and 100 * size <= (2 if size > 1 else 10) * largest:
        raise InputError(
            f"The examples were percentages, so {number.text} could be {number.value:g}% or "
            f"{100 * number.value:g}%. Write it with its percent sign."
        )
