"""Numbers as people write them: `1,000,000`, `-3`, `36,5 %`, `£20`."""

import math
import re

from nlgkit.errors import InputError
from nlgkit.numerals import Amount, amounts
from nlgkit.records import Number
from nlgkit_table.cells import NumberCell

CURRENCY = (
    r"(?:[A-Z]{0,2}[$£¥¢\u20a0-\u20c0]|[元円]|Kč|zł|kr\.?|Ft|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR)"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+]?(?:{CURRENCY} ?-?)?)(?P<digits>[0-9.,][0-9.,' ]{{0,40}}?)"
    rf"(?P<power>[eE][-+]?[0-9]{{1,3}})?(?P<after> ?(?:[%‰]|{CURRENCY}))?"
)
# Most cells are such numbers, which read alike in every country.
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,2})?")
# Leading zeros, or more digits than a float holds, make a code.
_CODE = re.compile("0[0-9]|[0-9]{16}")
_TYPOGRAPHY = str.maketrans(
    "−–’\u00a0\u202f\u2009０１２３４５６７８９．，－％￥", "--'   0123456789.,-%¥"
)
_GROUPS = str.maketrans(".' ", ",,,")


def read_number(cell: str, decimal: str = ".") -> Number | None:
    """The number in a cell, spelt with a decimal point. `decimal` settles only `1,234`."""
    if _PLAIN.fullmatch(cell):
        return Number(float(cell), str(cell))
    if isinstance(cell, NumberCell):
        decimal = "."
    if (parts := _parts(cell)) is None:
        return None
    if not (readings := _amounts(parts["digits"])):
        return None
    if not decimal and len(readings) > 1:
        raise InputError(
            f"The mark in {cell} could be a decimal mark or part the thousands. "
            "Train with the domain option decimal=point or decimal=comma."
        )
    whole, _, fraction = parts["digits"].partition(readings[-(decimal == ",")].point)
    text = whole.translate(_GROUPS) + (fraction and f".{fraction}") + (parts["power"] or "")
    value = float(text.replace(",", "")) * (-1 if "-" in parts["before"] else 1)
    spelling = parts["before"] + text + (parts["after"] or "")
    return Number(value, spelling) if math.isfinite(value) else None


def decimal_marks(cell: str) -> str:
    """The decimal marks with which a cell is a number: both for `1,234`, and none for `12`."""
    if isinstance(cell, NumberCell) or ("." not in cell and "," not in cell):
        return ""
    parts = _parts(cell)
    return "".join(each.point for each in _amounts(parts["digits"])) if parts else ""


def _amounts(digits: str) -> tuple[Amount, ...]:
    return () if _CODE.match(digits) else amounts(digits)


def _parts(cell: str) -> re.Match[str] | None:
    if not cell.isascii():
        cell = cell.translate(_TYPOGRAPHY)
    # Accountants write a negative number as (3.50) or 3.50-.
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    return _NUMBER.fullmatch(cell)
