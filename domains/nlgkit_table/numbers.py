"""Numbers as people write them: `1,000,000`, `-3`, `36,5 %`, `£20`."""

import math
import re

from nlgkit.errors import InputError
from nlgkit.records import Number
from nlgkit_table.cells import Numeral

CURRENCY = (
    r"(?:[A-Z]{0,2}[$£¥¢\u20a0-\u20c0]|[元円]|Kč|zł|kr\.?|Ft|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR)"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+]?(?:{CURRENCY} ?-?)?)(?P<digits>[0-9.,][0-9.,' ]{{0,40}}?)"
    rf"(?P<power>[eE][-+]?[0-9]{{1,3}})?(?P<after> ?(?:[%‰]|{CURRENCY}))?"
)
# The whole part, plain or in groups (of two in India), then the fraction.
_WHOLE = r"(0?|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}([GROUP' ])(?:[0-9]{2,3}\2){0,4}[0-9]{3})"
_DIGITS = {
    mark: re.compile(_WHOLE.replace("GROUP", group) + f"(?:[{mark}]([0-9]+))?")
    for mark, group in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans(
    "−–’\u00a0\u202f\u2009０１２３４５６７８９．，－％￥", "--'   0123456789.,-%¥"
)
_GROUPS = str.maketrans(".' ", ",,,")


def read_number(cell: str, decimal: str = ".") -> Number | None:
    """The number in a cell, spelt with a decimal point. `decimal` settles only `1,234`."""
    if isinstance(cell, Numeral):
        decimal = "."
    if (parts := _parts(cell)) is None:
        return None
    readings = {mark: _DIGITS[mark].fullmatch(parts["digits"]) for mark in ".,"}
    if not decimal and len(decimal_marks(cell)) > 1:
        raise InputError(
            f"The mark in {cell} could be a decimal mark or part the thousands. "
            "Train with the domain option decimal=point or decimal=comma."
        )
    if not (digits := readings.get(decimal) or readings["."] or readings[","]):
        return None
    whole = digits[1].translate(_GROUPS)
    text = whole + (f".{digits[3]}" if digits[3] else "") + (parts["power"] or "")
    value = float(text.replace(",", "")) * (-1 if "-" in parts["before"] else 1)
    spelling = parts["before"] + text + (parts["after"] or "")
    return Number(value, spelling) if math.isfinite(value) else None


def decimal_marks(cell: str) -> str:
    """The decimal marks with which a cell is a number: both for `1,234`, and none for `12`."""
    if isinstance(cell, Numeral) or ("." not in cell and "," not in cell):
        return ""
    parts = _parts(cell)
    return "".join(mark for mark in ".," if parts and _DIGITS[mark].fullmatch(parts["digits"]))


def _parts(cell: str) -> re.Match[str] | None:
    if not cell.isascii():
        cell = cell.translate(_TYPOGRAPHY)
    # Accountants write a negative number as (3.50) or 3.50-.
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    return _NUMBER.fullmatch(cell)
