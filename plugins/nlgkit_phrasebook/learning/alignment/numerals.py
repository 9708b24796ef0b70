"""The numbers in a text, and the formats that could have written a value as one of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.durations import FRACTIONS, QUARTERS, UNITS, WIDTHS, with_unit

_DIGITS = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+|[ '’\u00a0\u202f]\d{3}(?!\d))*|(?<=[^\d][.,])\d+")
_PLAIN = re.compile(r"\d+(?:[.,]\d+)*")
_WORDS = re.compile(r"[^\W\d_]+")
_READINGS = {
    point: re.compile(rf"(?:\d+|[1-9]\d{{0,2}}(?:([^\d{point}])\d{{3}})+)(?:[{point}](\d+))?")
    for point in ".,"
}
_FRACTION = re.compile(r"(?:(\d{1,6}) ?)?([¼½¾])")
_CLOCK = re.compile(r"(?<![\d:])(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?!:?\d)")
# A value may be written in another unit: a share in percent, grams as kilos, pounds as pence.
SCALES = ("1", "100", "0.001", "0.000001", "0.000000001", "1000", "0.01")
# These are taken only where nothing is rounded off.
EXACT_SCALES = ("1000", "0.01")
DURATION = ("duration",)
# What is assumed of the chance of a match counts for as much as this many rows.
PRIOR_ROWS = 10
_COARSE_STEPS = (5, 10, 50, 100, 500, 1000, 10_000, 100_000)
_MOST_ROUNDED_OFF = 0.12
_LARGEST_IN_WORDS = 100


class Numeral(NamedTuple):
    start: int
    end: int
    value: float
    decimals: int = 0
    # The filters for a number in words, an ordinal or a duration in seconds. Digits have none.
    format: Format = ()

    @property
    def figures(self) -> int:
        """Its significant figures. The more it has, the less likely is a match by chance."""
        return len(f"{self.value:.{self.decimals}f}".replace(".", "").strip("0")) or 1

    def shows(self, amount: float) -> bool:
        """Whether this is the amount, perhaps rounded."""
        error = abs(abs(amount) - self.value)
        if self.format or not self.value:
            return error < (1e-9 if self.format else 0.5 * 10**-self.decimals)
        return self.is_precise(amount) or any(self.steps(amount))

    def is_precise(self, amount: float) -> bool:
        """Whether it is right to its last digit, as 1,200 is not for 1,234."""
        return bool(abs(abs(amount) - self.value) <= 0.5000001 * 10**-self.decimals)

    def steps(self, amount: float) -> Iterator[int]:
        error = abs(abs(amount) - self.value)
        if not self.decimals and error <= _MOST_ROUNDED_OFF * abs(amount):
            yield from (s for s in _COARSE_STEPS if error < s and not self.value % s)


class NumeralReader:
    def __init__(self, language: Language, texts: Iterable[str]) -> None:
        self._language = language
        self._words: dict[str, tuple[int, Format]] = {}
        for ordinal, number in product((False, True), range(_LARGEST_IN_WORDS + 1)):
            forms = language.number_words(number, ordinal) if number < 32 or not ordinal else ()
            for form in forms:
                self._words.setdefault(
                    form.casefold(), (number, ("ordinal", "words")[not ordinal :])
                )
        symbols = language.locale.number_symbols["latn"]
        shown = (_readings(raw) for text in texts for raw in _DIGITS.findall(text))
        sure = [own[0] for own in shown if len(own) == 1]
        points = Counter(point for _, decimals, _, point in sure if decimals)
        self.point = max(points, key=points.__getitem__, default=str(symbols["decimal"]))
        usual = symbols["group"] if symbols["decimal"] == self.point else ".,"[self.point == "."]
        groups = Counter(group for _, _, group, _ in sure if group and group != self.point)
        self.group = max(groups, key=groups.__getitem__, default=str(usual))

    def is_number_word(self, key: str) -> bool:
        return key in self._words

    def numerals(self, text: str) -> list[Numeral]:
        """Every reading of every number, so some overlap."""
        found = []
        for start, end in {m.span() for each in (_DIGITS, _PLAIN) for m in each.finditer(text)}:
            readings = _readings(text[start:end])
            for value, decimals, _, point in readings:
                if len(readings) == 1 or point == self.point:
                    found.append(Numeral(start, end, value, decimals))
            digits = re.sub(r"\D", "", text[start:end])
            whole = len(digits) < 8 and any(not decimals for _, decimals, _, _ in readings)
            suffix = (self._language.ordinal(int(digits)) or "")[len(digits) :] if whole else ""
            # A full stop is left in the text, where it may also end the sentence.
            if suffix.strip(".") and text.startswith(suffix, end):
                end += len(suffix)
                if not text[end : end + 1].isalpha():
                    found.append(Numeral(start, end, int(digits), 0, ("ordinal",)))
        for match in _FRACTION.finditer(text):
            share = next(n for n, sign in FRACTIONS.items() if sign == match[2])
            found.append(Numeral(*match.span(), int(match[1] or 0) + share, 2, ("fraction",)))
        words = list(_WORDS.finditer(text)) if self._words else []
        for word, following in zip(words, [*words[1:], None], strict=False):
            # "Twenty seven" and "twenty-seven"
            for end in {word.end(), (following or word).end()}:
                if (key := text[word.start() : end].casefold().replace(" ", "-")) in self._words:
                    number, filters = self._words[key]
                    found.append(Numeral(word.start(), end, number, 0, filters))
        return sorted(found)

    def durations(self, text: str) -> list[Numeral]:
        """Lengths of time, in seconds: "1 h 30", "two hours and 5 minutes", "1¾ hours", "2:05"."""
        found = []
        for match in _CLOCK.finditer(text):
            a, b, c = map(int, match.groups("0"))
            lengths = [a * 3600 + b * 60 + c, *[a * 60 + b] * (not match[3])]
            found += [Numeral(*match.span(), each, 0, DURATION) for each in lengths]
        last = 0
        for match in self._counted.finditer(text):
            count, quarter, word, rest = match.groups("")
            unit, amount = self._units.get(word.lower()), self._count(count.lower())
            if amount is None or not unit or (quarter and unit != 3600):
                continue
            seconds = amount * unit + sum(n for n, sign in QUARTERS.items() if sign == quarter)
            # "1 h 30" leaves out its second unit.
            seconds += int(rest or 0) * unit / 60
            start, gap = match.start(), text[found[-1].end : match.start()] if last else ""
            if unit < last and gap.strip(" ,").lower() in ("", *self._language.conjunctions):
                start, _, more, *_ = found.pop()
                seconds += more
            # "90 minutes" is a plain number, and "5m" alone is no length of time.
            elif unit < 3600 and (
                amount >= 60 or (word == "m" and not text[match.end() :].lstrip()[:1].isdecimal())
            ):
                last = 0
                continue
            found.append(Numeral(start, match.end(), seconds, 0, DURATION))
            last = unit
        return found

    def _count(self, count: str) -> float | None:
        if count[0].isdecimal():
            return float(count.replace(",", "."))
        return self._words.get(count, (1 if count in self._ones else None,))[0]

    @cached_property
    def _ones(self) -> set[str]:
        """The indefinite articles of "an hour" and "a minute"."""
        nouns = (with_unit(1, unit, "long", self._language)[2:] for unit in UNITS)
        articles = ((self._language.article(noun) or "", noun) for noun in nouns)
        return {
            form.strip() for pair in articles for form in (pair[0], self._language.join(*pair)[0])
        }

    @cached_property
    def _units(self) -> dict[str, int]:
        """The seconds in each word for a unit of time."""
        found = {"h": 3600, "min": 60, "s": 1}
        for count, unit, width in product((1, 2, 5), UNITS, WIDTHS):
            word = with_unit(count, unit, width, self._language).strip("125 .").lower()
            # Texts give "hr" and "min" a plural, which CLDR does not.
            plural = self._language.plural(word) if len(word) > 1 else None
            found |= {word: unit, plural or word: unit}
        return found

    @cached_property
    def _counted(self) -> re.Pattern[str]:
        units = "|".join(map(re.escape, sorted(self._units, key=len, reverse=True)))
        return re.compile(
            rf"(?<![\d.,])(\d{{1,6}}(?:[.,][27]?5)?|\b[^\W\d_]+(?= ))(?: ?([¼½¾]))?\s?({units})"
            rf"(?![^\W\d_])(?: ?([0-5]\d)(?![.,]?\d|\s?(?:{units})(?![^\W\d_])))?",
            re.IGNORECASE,
        )

    def patterns(self, raw: str, amount: float) -> Iterator[tuple[tuple[int, ...], Format]]:
        """The roundings and patterns that might write an amount so, each with its rank."""
        digits = _DIGITS.search(raw)
        for value, decimals, group, point in _readings(digits[0]) if digits else ():
            steps: list[Format] = [(), (f"round {10**-decimals:.{decimals}f}",), ("round 0.1",)]
            # A rough figure may follow "over" or "nearly", unless the texts round it both ways.
            sides: list[Format] = [("over",), ("under",), (), ("down",)]
            coarse = Numeral(0, 0, value, decimals).steps(amount)
            steps += [(f"round {step}", *side) for step in coarse for side in sides]
            wholes = [f"1{group}000"] if group else [f"1{self.group}000", "0"]
            if digits and digits[0][0] == "0" and not decimals:
                wholes.append("0" * len(digits[0]))
            fractions = ["0" * decimals] * bool(decimals) + ["*", "00?", "#"]
            for (a, rounding), (b, whole), fraction in product(
                enumerate(steps), enumerate(wholes), fractions
            ):
                mark = point if decimals or group in tuple(".,") else self.point
                if mark not in whole:
                    rank = 1 + ["*", "00?", "#"].index(fraction) if fraction.strip("0") else 0
                    pattern = whole + mark + fraction
                    yield (a, b, mark != self.point, rank), (*rounding, pattern)


@lru_cache(maxsize=1 << 14)
def _readings(raw: str) -> list[tuple[float, int, str, str]]:
    """Each value that some digits could be, with its decimals, its group mark and its point."""
    found: dict[tuple[float, int], tuple[float, int, str, str]] = {}
    for point, pattern in _READINGS.items():
        if len(raw) < 30 and (match := pattern.fullmatch(raw)):
            group, fraction = match.groups("")
            value = int(re.sub(r"\D", "", raw)) / 10 ** len(fraction)
            found.setdefault((value, len(fraction)), (value, len(fraction), group, point))
    return list(found.values())
