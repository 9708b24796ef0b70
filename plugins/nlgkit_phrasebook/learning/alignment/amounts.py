"""Where a number stands in a text: in digits or words, rounded, or in another unit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product

from nlgkit.records import Number
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.learning.alignment.numerals import DURATION, EXACT_SCALES, SCALES, Numeral
from nlgkit_phrasebook.learning.alignment.searching import (
    Found,
    Write,
    fold,
    occurrences,
    splits_word,
)

MINUS = "-−–"
# The seconds in a unit that a column may count, and the family that writes it as a duration.
DURATIONS = {60: DURATION, 1: ("seconds", *DURATION), 3600: ("times 60", *DURATION)}

_Read = Callable[[str], list[Numeral]]


class AmountFinder:
    def __init__(self, numerals: _Read, durations: _Read, write: Write) -> None:
        self._numerals, self._durations, self._write = numerals, durations, write
        # The columns of a wide row often have the same number.
        self.find = lru_cache(maxsize=1 << 10)(self._find)

    def _find(self, number: Number, text: str, folded: str) -> list[Found]:
        return [*self._in_numerals(number, text, folded), *self._otherwise(number, text, folded)]

    def _in_numerals(self, number: Number, text: str, folded: str) -> Iterator[Found]:
        for numeral in self._numerals(text):
            if not (scale := _scale(number.value, *numeral[2:])):
                continue
            start, end = numeral[:2]
            signed = text[start - 1 : start] in tuple(MINUS) and number.value < 0
            size = ("size",) if number.value < 0 and not signed else ()
            if numeral.format:
                yield start, end, (*size, *numeral.format), 1 + (numeral.decimals > 0)
            elif float(scale) < 1e-4 and (compact := self._compact(numeral, number, folded)):
                yield start - signed, compact[0], (*size, compact[1]), 9
            else:
                times = (f"times {scale}",) * (scale != "1")
                yield start - signed, end, (*size, *times), _figures(numeral, number, scale)

    def _otherwise(self, number: Number, text: str, folded: str) -> Iterator[Found]:
        """As a month, inside a word, or as a length of time."""
        if 1 <= number.value <= 12:
            month = self._write(("month",), number) or ""
            yield from (
                (a, b, ("month",), 1) for a, b in occurrences(folded, month) if text[a:b] == month
            )
        if number.value in range(2, 13):
            # A compound: "Dreizimmerwohnung".
            for start, end in occurrences(folded, self._write(("words",), number), False):
                if not splits_word(folded, start) and re.match(
                    r"[^\W\d]{4}", folded[end : end + 4]
                ):
                    yield start, end, ("words",), 0
        for each in self._durations(text):
            for unit, family in DURATIONS.items():
                # A pace or a mean is rounded to the second.
                if abs(abs(number.value) * unit - each.value) <= 0.5 and each.value:
                    yield *each[:2], ("size",) * (number.value < 0) + family, 9

    def _compact(self, numeral: Numeral, number: Number, folded: str) -> tuple[int, str] | None:
        """Where CLDR's word for millions ends, if it follows a numeral."""
        for style, rounding in product(("compact", "compact short"), ("round 0.1", "round 1")):
            name = re.sub(r"^[-\d.,]+", "", self._write((style, rounding), number) or "")
            end = numeral.end + len(name)
            # A letter such as "M" is a unit like any other, beside "k".
            if (
                name
                and not re.fullmatch("[A-Z]", name)
                and folded.startswith(fold(name), numeral.end)
                and not splits_word(folded, end)
            ):
                return end, style
        return None


@lru_cache(maxsize=1 << 14)
def _scale(value: float, shown: float, decimals: int, format: Format) -> str | None:
    """The first scale in which a numeral shows a value. Only digits have any but "1"."""
    numeral = Numeral(0, 0, shown, decimals, format)
    if numeral.shows(value):
        return "1"
    for scale in SCALES[1:] if shown and not format else ():
        amount = abs(value * float(scale))
        is_close = abs(amount - shown) < 1e-9 if scale in EXACT_SCALES else True
        if amount >= 0.1 and is_close and numeral.shows(amount):
            return scale
    return None


def _figures(numeral: Numeral, number: Number, scale: str) -> int:
    """The figures that match, and one more if nothing is rounded off."""
    if not numeral.is_precise(amount := number.value * float(scale)):
        return 0
    figures = numeral.figures + (abs(abs(amount) - numeral.value) < 1e-9)
    is_padded = bool(numeral.decimals) and scale == "1" and "." not in number.text
    return max(1, figures - (is_padded and figures < 3))
