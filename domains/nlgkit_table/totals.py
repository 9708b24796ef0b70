"""A spreadsheet's row of totals, which describes no one thing."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, product
from math import isclose
from typing import Any, TypeAlias

from nlgkit_table.files import FileRow
from nlgkit_table.numbers import read_number

_Cells: TypeAlias = Mapping[str, Any]
_WORDS = "total totals subtotal sum summe zwischensumme gesamt gesamtergebnis sous-total totaal"
_LABELS = {
    *_WORDS.split(),
    "grand total",
    "total général",
    "totale",
    "suma",
    "итого",
    "合計",
    "合计",
}
_MOST_ROWS = 200


def mark_totals(rows: Iterable[FileRow]) -> Iterator[FileRow]:
    """A firm may be called Total, so a cell must add up too."""
    above: deque[_Cells] = deque(maxlen=_MOST_ROWS)
    for row in rows:
        label = next(filter(None, row.cells.values()), "")
        is_labelled = isinstance(label, str) and label.strip(" :").casefold() in _LABELS
        if is_labelled and _adds_up(row.cells, above):
            yield row._replace(problem="The row holds the totals of those above it. Delete it.")
        else:
            above.append(row.cells)
            yield row


def _adds_up(cells: _Cells, above: Sequence[_Cells]) -> bool:
    """Whether a cell is the sum of two or more that stand right above it."""
    for name, point in product(cells, ".,"):
        if total := _amount(cells[name], point):
            amounts = filter(None, (_amount(each.get(name), point) for each in reversed(above)))
            sums = list(accumulate(amounts))[1:]
            # Of a long table, only part of the sum is known.
            is_over = len(above) == _MOST_ROWS and sums and 0 < sums[-1] < total
            if is_over or any(isclose(each, total) for each in sums):
                return True
    return False


def _amount(cell: object, point: str) -> float:
    number = read_number(str(cell).strip(), point)
    return number.value if number else 0
