"""Where a number stands in a text: in digits or words, rounded, or in another unit."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import product

from nlgkit.records import Number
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

    def find(self, number: Number, text: str, folded: str) -> Iterator[Found]:
        for numeral in self._numerals(text):
            start, end = numeral[:2]
            signed = text[start - 1 : start] in tuple(MINUS) and number.value < 0
            size = ("size",) if number.value < 0 and not signed else ()
            if numeral.format:
                if numeral.shows(number.value):
                    yield start, end, (*size, *numeral.format), 1 + (numeral.decimals > 0)
                continue
            for scale in SCALES:
                if not numeral.shows(amount := number.value * float(scale)):
                    continue
                exact = abs(abs(amount) - numeral.value) < 1e-9
                if scale != "1" and (
                    not numeral.value or abs(amount) < 0.1 or (scale in EXACT_SCALES and not exact)
                ):
                    continue
                if float(scale) < 1e-4 and (compact := self._compact(numeral, number, folded)):
                    yield start - signed, compact[0], (*size, compact[1]), 9
                else:
                    times = (f"times {scale}",) * (scale != "1")
                    figures = numeral.figures + exact
                    figures -= (
                        bool(numeral.decimals)
                        and scale == "1"
                        and "." not in number.text
                        and figures < 3
                    )
                    is_rough = not numeral.is_precise(amount)
                    yield start - signed, end, (*size, *times), 0 if is_rough else max(1, figures)
                break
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
