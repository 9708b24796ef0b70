"""Reading a value back from its text: a few guesses, of which the format confirms one."""

import html
import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache
from itertools import combinations, product
from operator import mul

from nlgkit.records import Number, String, Value, plain_value
from nlgkit.text import LETTER
from nlgkit_phrasebook.book import Column, Format
from nlgkit_phrasebook.formats.durations import FRACTIONS, QUARTERS, UNITS
from nlgkit_phrasebook.formats.filters import by_size, number_format, pairs_in, read_filters, writer
from nlgkit_phrasebook.formats.numbers import SIDES
from nlgkit_phrasebook.lexicon import Lexicon

TOKEN = re.compile(rf"\d+|(?:(?![\d_]){LETTER})+|\S")

_NUMERIC = frozenset(
    [
        "digits",
        "fraction",
        "size",
        "times",
        "round",
        "compact",
        "words",
        "ordinal",
        "duration",
        "month",
    ]
)
_CELL = re.compile(r"[^\w\s]{0,2}\d(?:[\d.,]*\d)?[^\w\s.,;:!?)]?")
_NUMERAL = re.compile(r"\d+(?:[^\w-]\d+)*")
# Among them, every weekday meets every month and every ending of an ordinal.
_DAYS = [date(y, m, d) for y in range(2001, 2012) for m in range(1, 13) for d in (1, 2, 3, 4, 21)]


def flat(text: str) -> str:
    """A text as it is compared: with no case and no spaces, and a letter for each of its own."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = "".join(each.lower()[0] for each in text)
    return "".join(lower.split()).replace("’", "'")


class ValueReader:
    """For one column in one format. A list is read an item at a time."""

    def __init__(self, column: Column, format: Format, lexicon: Lexicon) -> None:
        self._column, self._filters = column, read_filters(format)
        self._write = writer(format, lexicon)
        sizes = [own for _, own in by_size(format)]
        self._sizes = [ValueReader(column, own, lexicon) for own in sizes] if sizes[1:] else []
        self._is_number = column.kind == "number" or not _NUMERIC.isdisjoint(self._filters)
        # Whether it is any words, and not a number, a date or a time.
        self.is_free = not (self._is_number or {"date", "time"} & self._filters.keys())
        self.is_size = "size" in self._filters
        self._is_lower = bool(column.values) and all(map(str.islower, column.values))
        # Each known value by its flat text.
        self.known: dict[str, Value] = {}
        for value in map(self.typed, column.values if self.is_free else ()):
            if text := self._write(value):
                self.known.setdefault(flat(text), value)
        self._words = {_shape(word) for each in column.values for word in TOKEN.findall(each)}
        self.read = lru_cache(maxsize=4096)(self._read)

    def has_word(self, key: str) -> bool:
        """Whether a known value has this word, or has digits as it does."""
        return ("0" if key.isdecimal() else key) in self._words

    def typed(self, spelling: str) -> Value:
        if self._column.kind == "number":
            return plain_value(spelling)
        return String(spelling) if self._column.kind == "string" else spelling

    def _read(self, text: str) -> Value:
        """The likeliest value that is written so, or None."""
        wanted = flat(text := html.unescape(text))
        for guess in self._guesses(text):
            if flat(self._write(guess) or "") == wanted:
                return guess
        if self.is_free:
            return self.typed(text)
        # "8 February" has no year, and stays as it is.
        return String(text) if "date" in self._filters and self._is_like_date(text) else None

    def _guesses(self, text: str) -> Iterator[Value]:
        numerals = [int(each) for each in re.findall(r"\d{1,15}", text)][:6]
        yield from map(plain_value, pairs_in(self._filters.get("except", "")))
        if self._sizes:
            yield from (guess for each in self._sizes for guess in each._guesses(text))
        elif "duration" in self._filters:
            yield from self._durations(text, numerals[:3])
        elif self.is_free:
            if "turned" in self._filters:
                yield self.typed(", ".join(text.rsplit(" ", 1)[::-1]))
            if "mask" in self._filters:
                yield self.typed(re.sub(r"\W", "", text))
            text = text.lower() if self._is_lower and text.istitle() else text
            if "commas" in self._filters:
                text = text.replace(", ", " ")
            if "spaced" in self._filters:
                text = text.replace(" ", "_")
            if "article" in self._filters:
                yield self.typed(text.partition(" ")[2])
            cuts = (
                (1, 2, 0) if "plural" in self._filters else (len(self._filters.get("form", "")), 0)
            )
            yield from (self.typed(text[: len(text) - cut]) for cut in cuts)
        elif "date" in self._filters:
            if "y" in re.sub("'[^']*'", "", self._filters["date"]) and self._is_like_date(text):
                years = [n + 2000 * (n < 100) for n in numerals]
                days = [n for n in numerals if n <= 31]
                for year, month, day in product(years, range(1, 13), [*days, 0]):
                    yield f"{year}-{month:02}" + f"-{day:02}" * bool(day)
        elif "time" in self._filters:
            for hour in numerals[:1]:
                minute = numerals[-1] if numerals[1:] else 0
                yield from (f"{h:02}:{minute:02}" for h in (hour, (hour + 12) % 24))
        else:
            yield from self._numbers(text)

    def _durations(self, text: str, numerals: list[int]) -> Iterator[Value]:
        unit = float(number_format(self._filters).times) or 1
        unit *= 1 if "seconds" in self._filters else 60
        lengths = [sum(map(mul, numerals, own)) for own in combinations(UNITS, len(numerals))]
        lengths += [3600 * hours + rest for hours in numerals[:1] for rest in QUARTERS]
        for n in lengths if numerals else ():
            if self._column.kind not in ("string", "date"):
                yield Number.of(round(n / unit, 9))
            yield f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}"

    def _numbers(self, text: str) -> Iterator[Value]:
        amounts: list[tuple[float, str]] = []
        if {"words", "month"} & self._filters.keys():
            amounts += [(n, "") for n in self._in_words.get(flat(text), ())]
        elif match := _NUMERAL.search(text[:40]):
            plain = re.sub(r"\D", "", match[0])
            pointed = f"{plain[: -len(last)]}.{last}" if (last := _last_digits(match[0])) else plain
            scales = (1, 1e6, 1e9, 1e12) if "compact" in self._filters else (1,)
            amounts += [(float(s) * n, s * (n == 1)) for s in (plain, pointed) for n in scales]
        if "fraction" in self._filters:
            whole = amounts[0][0] if amounts else 0
            amounts += [(whole + share, "") for share in FRACTIONS]
        digits = number_format(self._filters)
        if digits.side:
            amounts = [
                (amount + SIDES[digits.side] * float(digits.step or 0) / 2, "")
                for amount, _ in amounts
            ]
        times = float(digits.times) or 1
        for (amount, spelling), sign in product(amounts, (1, -1)):
            number = Number.of(round(sign * amount / times, 9) + 0.0)
            # "14.50" keeps its zero.
            if spelling and times == 1 and "." in spelling:
                yield Number(number.value, "-" * (sign < 0) + spelling)
            yield number
        # "2B" can stand where numbers do, and a column with no format copies "£5" as it is.
        if self._filters.keys() - {"cell"}:
            yield from [text] * (text[-1].isalnum() and " " not in text)
        elif amounts and _CELL.fullmatch(text):
            yield Number(amounts[-1][0] * (-1 if "-" in text else 1), text)

    @cached_property
    def _in_words(self) -> dict[str, list[int]]:
        times = float(number_format(self._filters).times) or 1
        return {flat(self._write(Number.of(n / times)) or ""): [n] for n in range(1000)}

    @cached_property
    def _date_shapes(self) -> set[str]:
        return {_shape(self._write(each.isoformat()) or "") for each in _DAYS}

    def _is_like_date(self, text: str) -> bool:
        return _shape(text) in self._date_shapes


def _last_digits(numeral: str) -> str:
    """What follows the last mark of `1,250.75`, if it has any."""
    return "" if numeral.isdecimal() else re.split(r"\D", numeral)[-1]


def _shape(text: str) -> str:
    return flat(re.sub(r"\d+", "0", text))
