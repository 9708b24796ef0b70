"""Cells and headers, less the differences that do not change their meaning.

A float32 33.2 is 33.2. A `Decimal` of more than two places loses its trailing zeros.
"""

import math
import re
import struct
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, Self, TypeAlias

from nlgkit.errors import InputError
from nlgkit.limits import MAX_NESTING, MAX_TEXT_CHARACTERS, check_limit
from nlgkit.text import one_line

# None is an empty cell.
Cell: TypeAlias = "str | tuple[Cell, ...] | None"

# What spreadsheets, databases and people write where there is no value.
_EMPTY = frozenset(
    ["", "-", "--", "–", "—", "N/A", "n/a", "NaN", "nan", "NULL", "null", "\\N", "<NA>", "NaT"]
) | {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
# Terminal colours, control characters other than spaces, and marks that take up no room.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f"
    "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_NUMBERED = re.compile(r"(.*\D)[._ #]\d+")
# People seldom type a longer number than this.
_TYPED_LENGTH = 12
_SCALARS = frozenset([str, int, float, bool, type(None)])


class NumberCell(str):
    """A number that came as a number, so its decimal mark is a point in any country."""


class ClockTime(str):
    """A time that came as a time, so it is known what the 12 in 12:30 counts."""

    seconds: float

    @classmethod
    def of(cls, spelling: str, seconds: float) -> Self:
        time = cls(spelling)
        time.seconds = seconds
        return time


class SpeltFloat(float):
    """A JSON number that keeps its trailing zeros."""

    spelling: str

    @classmethod
    def read(cls, spelling: str) -> Self:
        number = cls(spelling)
        number.spelling = spelling
        return number


def clean(value: Any, depth: int = 0) -> Cell:
    """A value from any kind of file, or from Python, as text or as a list of texts."""
    if isinstance(value, str):
        return value if isinstance(value, (NumberCell, ClockTime)) else _clean_text(value)
    if value is None:
        return None
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _numeral(value)
    if isinstance(value, list | tuple | set | frozenset):
        check_limit(depth, MAX_NESTING, "levels of nesting")
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return tuple(filter(None, (clean(each, depth + 1) for each in items))) or None
    if getattr(value, "ndim", 0):  # a numpy array
        return clean(list(value), depth)
    if isinstance(value, Decimal):
        return _decimal(value)
    if (kind := getattr(getattr(value, "dtype", None), "kind", None)) in ("i", "u", "f"):
        # Only numpy's own spelling of a float32 has no spurious digits.
        return _numeral(float(str(value)) if kind == "f" else int(value))
    return _clean_text(str(value))


def as_minus(value: Any) -> str | None:
    """A lone dash, as the sign that it is in a column where other cells hold `+`."""
    dash = value.strip() if isinstance(value, str) else ""
    return dash.replace("–", "-") if dash in ("-", "--", "–") else None


def _clean_text(text: str) -> str | None:
    check_limit(len(text), MAX_TEXT_CHARACTERS, "characters in a cell")
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = text.strip()
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        text = text[2:-1]  # how exports protect leading zeros from a spreadsheet
    return None if text in _EMPTY else text


def _numeral(number: float) -> NumberCell | None:
    # Longer spellings are a computer's, as 0.30000000000000004 is.
    if isinstance(number, SpeltFloat) and len(number.spelling.strip("-0.")) <= 16:
        return NumberCell(number.spelling)
    if abs(number) > 1e300:
        raise InputError("A number must be finite.")
    if isinstance(number, int):
        return NumberCell(number)
    if math.isnan(number):
        return None
    text = f"{number:.15g}"
    if len(text.strip("-0.")) > _TYPED_LENGTH and "." in text:
        text = _single_precision(number) or text
    return _decimal(Decimal(text)) if "e-" in text else NumberCell(text)


def _single_precision(number: float) -> str | None:
    """33.2 for 33.20000076293945, which is what a float32 becomes when it is widened."""

    def narrowed(value: float) -> float:
        return float(struct.unpack("f", struct.pack("f", value))[0])

    if abs(number) > 1e7 or narrowed(number) != number:
        return None
    spellings = (f"{number:.{digits}g}" for digits in range(6, 10))
    return next(each for each in spellings if narrowed(float(each)) == number)


def _decimal(number: Decimal) -> NumberCell | None:
    """With no power of ten. Past two places, trailing zeros are only a database's padding."""
    if number.is_nan():
        return None
    if number.is_infinite():
        raise InputError("A number must be finite.")
    if number and not -15 <= number.adjusted() < 15:
        return NumberCell(number)
    whole, _, places = format(number if number.adjusted() in range(-15, 15) else 0, "zf").partition(
        "."
    )
    return NumberCell(f"{whole}.{places.rstrip('0') if len(places) > 2 else places}".rstrip("."))


def fold(category: str) -> str:
    """A category less its letter case, width, style of apostrophe and final full stop."""
    if not category.isascii():
        category = unicodedata.normalize("NFKC", category).replace("’", "'")
    return one_line(category).casefold().removesuffix(".")


def flatten(row: Mapping[Any, Any]) -> Mapping[str, Any]:
    """Nested objects as dotted columns: `address.city`, or `stops.time.2` from a list of them."""
    for name, cell in row.items():
        if type(name) is not str or type(cell) not in _SCALARS:
            return dict(_leaves(row, "", "", 0))
    return row


def _leaves(
    row: Mapping[Any, Any], prefix: str, suffix: str, depth: int
) -> Iterator[tuple[str, Any]]:
    check_limit(depth, MAX_NESTING, "levels of nesting")
    for name, cell in row.items():
        if isinstance(cell, dict):
            yield from _leaves(cell, f"{prefix}{name}.", suffix, depth + 1)
        elif isinstance(cell, list) and cell and all(isinstance(each, dict) for each in cell):
            for number, each in enumerate(cell, 1):
                yield from _leaves(each, f"{prefix}{name}.", f"{suffix}.{number}", depth + 1)
        else:
            yield f"{prefix}{name}{suffix}", cell


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """A header less its case and spacing: `Price Range`, `price_range` and `priceRange` agree."""
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", header)).casefold()
    return re.sub(r"[\s_.-]+", "", folded) or folded


def family(header: str) -> str:
    """What numbered columns, such as `stop.1` and `stop.2`, share. Any other has its own key."""
    numbered = _NUMBERED.fullmatch(header.strip())
    return key(numbered[1]) + "#" if numbered else key(header)
