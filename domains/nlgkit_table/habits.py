"""What differs by country: the decimal mark, and whether the day or the month comes first."""

from collections.abc import Callable, Collection, Iterable, Mapping

from nlgkit_table.cells import Cell
from nlgkit_table.columns import TableColumn, items
from nlgkit_table.dates import date_readings
from nlgkit_table.numbers import decimal_marks

MARKS = {"point": ".", "comma": ","}


def settle(
    columns: Mapping[str, TableColumn],
    cells: Mapping[str, Collection[Cell]],
    decimal: str,
    dates: str,
    *,
    doubtful: bool,
) -> dict[str, TableColumn]:
    """Set each column's habits: as the options say, or as its cells or else the table's show.

    A habit that nothing shows stays as it is, except the decimal mark of a `doubtful` file.
    """
    settled = {name: column.copy() for name, column in columns.items()}
    texts: dict[str, dict[str, list[str]]] = {"number": {}, "date": {}}
    for name, column in columns.items():
        if column["type"] in texts:
            own = (item for c in cells.get(name, ()) for item in items(c, column["separator"]))
            texts[column["type"]][name] = list(own)
    for name, mark in _habits(texts["number"], decimal_marks).items():
        if mark is None:
            unclear = doubtful and any(map(decimal_marks, texts["number"][name]))
            mark = "" if unclear else columns[name]["decimal"]
        settled[name]["decimal"] = MARKS.get(decimal, mark)
    for name, order in _habits(texts["date"], date_readings).items():
        order = columns[name]["dates"] if order is None else order
        settled[name]["dates"] = order if dates == "auto" else dates
    return settled


def _habits(
    columns: Mapping[str, Iterable[str]], readings: Callable[[str], Iterable[str]]
) -> dict[str, str | None]:
    """Each column's habit. It is empty where cells mix both, and None where they show neither."""
    shown = {name: shown_habits(cells, readings) for name, cells in columns.items()}
    table: set[str] = set().union(*shown.values())
    found = {name: own or table for name, own in shown.items()}
    return {name: "" if len(own) > 1 else min(own, default=None) for name, own in found.items()}


def shown_habits(cells: Iterable[str], readings: Callable[[str], Iterable[str]]) -> set[str]:
    """The habits shown by the cells that can be read in only one way."""
    ways = {tuple(readings(cell)) for cell in cells}
    return {each[0] for each in ways if len(each) == 1 and each[0]}
