"""Where a value might stand in a text, and in which family of formats."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from nlgkit.records import Number, Value, spell
from nlgkit.text import is_unspaced
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.dates import as_date, as_minutes, write_date, write_time
from nlgkit_phrasebook.formats.filters import quoted, writer
from nlgkit_phrasebook.learning.numerals import SCALES, Numeral, NumeralReader
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED, TYPE

# Not formats: a value with another ending, and a value inside a longer word.
INFLECTED, AFFIXED = ("(inflected)",), ("(affixed)",)

_ANSWERS = ("yes", "no", ASKED)
_MINUS = "-−–"
_WORD = re.compile(r"\w+")
_DATE_FIELDS = {
    "E": ("EEEE", "EEE"),
    "d": ("do", "dd", "d"),
    "M": ("MMMM", "MMM", "LLLL", "MM", "M"),
    "y": ("y", "yy"),
}
# What a family of date patterns leaves open, the plainest first.
_DATE_VARIANTS = {
    "d": ("d", "dd", "d1", "do"),
    "MMMM": ("MMMM", "MMM", "LLLL"),
    "M": ("MM", "M"),
    "EEEE": ("EEEE", "EEE"),
    "y": ("y", "yy"),
}
_DATE_FAMILY = {each: family for family, own in _DATE_VARIANTS.items() for each in own}
_DATE_GAP = re.compile(r"[^\w\n]{0,2}(?:([^\W\d_]{1,3}) ?)?")
_TIME_PATTERNS = [
    f"{hours}{mark}mm{lazy}{suffix}"
    for hours, suffix in [("HH", ""), ("H", "")]
    + [("h", space + am) for space in ("", " ") for am in ("am", "AM", "a.m.", "a. m.")]
    for mark in (":", ".", "h", " h ", "u")
    for lazy in ("", "?")
]


class Candidate(NamedTuple):
    start: int
    end: int
    name: str
    # The filters that change what the wording around it must be: a scale, words, a last name.
    family: Format = ()
    # How many figures or letters match. A few may match by chance.
    figures: int = 9


def fold(text: str) -> str:
    """A text in lower case, of the same length."""
    lower = text.lower() if len(text.lower()) == len(text) else "".join(c.lower()[0] for c in text)
    return lower.replace("’", "'").replace("\u00a0", " ").replace("\u202f", " ")


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a stretch is not part of a longer word or number."""
    return not (_glued(text, start) or _glued(text, end))


def _glued(text: str, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    a, b = text[at - 1], text[at]
    if a.isalpha() and b.isalpha():
        return a.isascii() or not is_unspaced(a)
    around = text[max(0, at - 2) : at + 2]
    return (a.isdecimal() and b.isdecimal()) or (
        (a in ".,:" or b in ".,:") and bool(re.search(r"\d[.,:]\d", around))
    )


def occurrences(text: str, form: str | None, whole: bool = True) -> Iterator[tuple[int, int]]:
    """Where a form stands in a folded text."""
    form = fold(form or "")
    start = text.find(form) if form else -1
    while start >= 0:
        if not whole or is_whole(text, start, start + len(form)):
            yield start, start + len(form)
        start = text.find(form, start + 1)


@lru_cache(maxsize=1 << 16)
def _bare(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@lru_cache(maxsize=1 << 16)
def inflects(base: str, word: str) -> bool:
    """Whether a word looks like `base` with another ending."""
    if base == word or not (base.isalpha() and word.isalpha()):
        return base == word
    base, word = _bare(base), _bare(word)
    stem = max(3, len(base) - 2, len(word) - 3)
    return len(base) >= stem and base[:stem] == word[:stem]


class Finder:
    def __init__(self, lexicon: Lexicon, texts: Sequence[str]) -> None:
        self.lexicon, self.language = lexicon, lexicon.language
        self.reader = NumeralReader(self.language, texts)
        self.numerals = lru_cache(maxsize=None)(self.reader.numerals)
        self.writer = lru_cache(maxsize=None)(lambda format: writer(format, lexicon))
        self.write = lru_cache(maxsize=1 << 16)(lambda format, value: self.writer(format)(value))
        joints = [" ", ", ", *(f" {word} " for word in sorted(self.language.conjunctions))]
        whole = " ".join(texts)
        self._durations = (
            ['duration "long" " "']
            + [
                f"duration {quoted(style, joint)}"
                for style in ("long", "short", "narrow")
                for joint in joints
                if re.search(rf"\d ?[^\W\d]+\.?{re.escape(joint)}\d", whole)
            ]
            + [f"duration {quoted(each)}" for each in ("H:mm", "Hhmm?", "H h mm?")]
        )

    def find(self, name: str, value: Value, text: str, folded: str) -> list[Candidate]:
        spelt = spell(value)
        if isinstance(value, tuple) or spelt in _ANSWERS or name.endswith(TYPE):
            return []
        if isinstance(value, Number):
            found = list(self._numbers(value, text, folded))
        elif (minutes := as_minutes(value)) is not None and not as_date(value):
            found = list(self._times(minutes, folded))
        elif moment := as_date(value):
            found = list(self._dates(moment, folded))
        else:
            found = list(self._words(spelt, text, folded))
            if not found and spelt.isdecimal() and len(spelt) < 3:
                found = [
                    each
                    for each in self._numbers(Number.of(int(spelt)), text, folded)
                    if "words" in each[2]
                ]
        return [Candidate(start, end, name, family, n) for start, end, family, n in found]

    def formats(self, family: Format, value: Value, raw: str) -> list[tuple[object, Format]]:
        """The formats of a family that might write a value so, each with its rank."""
        if family[:1] == ("time",):
            return [(rank, (f"time {each}",)) for rank, each in enumerate(_TIME_PATTERNS)]
        if family[:1] == ("duration",):
            return [(rank, (each,)) for rank, each in enumerate(self._durations)]
        if family and family[0].startswith("date "):
            pieces = re.findall(r"'[^']*'|[a-zA-Z]+|[^a-zA-Z']+", family[0][5:])
            patterns = product(*(_DATE_VARIANTS.get(piece, (piece,)) for piece in pieces))
            return [(rank, (f"date {''.join(each)}",)) for rank, each in enumerate(patterns)]
        if "words" in family:
            forms = range(2, len(self.language.number_words(1, "ordinal" in family)) + 1)
            spaced = (len(forms) + 2, (*family, "spaced"))
            return [(0, family), *((n, (*family[:-1], f"words {n}")) for n in forms), spaced]
        if "ordinal" in family or "month" in family:
            return [(0, family)]
        if isinstance(value, Number):
            scale = next((float(each[6:]) for each in family if each.startswith("times ")), 1)
            minus = (f"minus {raw[0]}",) if raw[0] in _MINUS[1:] else ()
            found = self.reader.patterns(raw, value.value * scale)
            return [(rank, (*family, *minus, *filters)) for rank, filters in found]
        ways = product([(), ("spaced",), ("commas",)], [(), ("lower",), ("title",), ("upper",)])
        base = () if family == AFFIXED else family
        return [(rank, (*base, *spaced, *case)) for rank, (spaced, case) in enumerate(ways)]

    def _numbers(self, number: Number, text: str, folded: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        for numeral in self.numerals(text):
            start, end = numeral[:2]
            signed = text[start - 1 : start] in tuple(_MINUS) and number.value < 0
            size = ("size",) if number.value < 0 and not signed else ()
            if numeral.format:
                if numeral.shows(number.value):
                    yield start, end, (*size, *numeral.format), 1
                continue
            for scale in SCALES:
                if not numeral.shows(amount := number.value * float(scale)):
                    continue
                exact = abs(abs(amount) - numeral.value) < 1e-9
                if scale != "1" and (
                    not numeral.value or abs(amount) < 0.1 or (scale in SCALES[-2:] and not exact)
                ):
                    continue
                if float(scale) < 1e-4 and (compact := self._compact(numeral, number, folded)):
                    yield start - signed, compact[0], (*size, compact[1]), 9
                else:
                    times = (f"times {scale}",) * (scale != "1")
                    figures = numeral.figures + (exact and scale == "1")
                    figures -= (
                        bool(numeral.decimals)
                        and scale == "1"
                        and "." not in number.text
                        and figures < 3
                    )
                    yield start - signed, end, (*size, *times), figures
                break
        if 1 <= number.value <= 12:
            month = self.write(("month",), number) or ""
            yield from (
                (a, b, ("month",), 1) for a, b in occurrences(folded, month) if text[a:b] == month
            )
        if number.value.is_integer() and 0 < number.value < 6000:
            hours, minutes = divmod(int(number.value), 60)
            unit = (self.write(("duration",), Number.of(120)) or "").partition(" ")[2]
            for part in (
                {15: ["¼"], 30: ["½", " ½", ",5", ".5"], 45: ["¾"]}.get(minutes, ())
                if hours
                else ()
            ):
                yield from (
                    (*span, ("duration",), 9)
                    for span in occurrences(folded, f"{hours}{part} {unit}")
                )
            for each in self._durations:
                for form in self._spelt(self.write((each,), number) or ""):
                    yield from ((*span, ("duration",), 9) for span in occurrences(folded, form))

    def _spelt(self, duration: str) -> list[str]:
        """A duration as it is, and with its hours in words: "an hour"."""
        count, _, rest = duration.partition(" ")
        if not count.isdecimal() or int(count) > 12 or not rest[:3].isalpha():
            return [duration]
        words = [*self.language.number_words(int(count))]
        words += [self.language.join(self.language.article(rest) or "", rest)[0].strip()] * (
            count == "1"
        )
        return [duration, *(f"{word} {rest}" for word in words if word)]

    def _compact(self, numeral: Numeral, number: Number, folded: str) -> tuple[int, str] | None:
        """Where CLDR's word for millions ends, if it follows a numeral."""
        for style, rounding in product(("compact", "compact short"), ("round 0.1", "round 1")):
            name = re.sub(r"^[-\d.,]+", "", self.write((style, rounding), number) or "")
            end = numeral.end + len(name)
            if name and folded.startswith(fold(name), numeral.end) and not _glued(folded, end):
                return end, style
        return None

    def _times(self, minutes: int, folded: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        for form in _time_forms(minutes):
            for start, end in occurrences(folded, form):
                yield start, end, ("time",), 2 if form.isdecimal() else 9

    def _dates(self, moment: datetime, folded: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        # Where each part of the date stands: its field, its pattern and its end.
        parts: dict[int, list[tuple[str, str, int]]] = {}
        for field, patterns in _DATE_FIELDS.items():
            for pattern in patterns:
                form = fold(write_date(moment, pattern, self.language) or "")
                if pattern == "do" and form.endswith("."):
                    continue
                for start, end in occurrences(folded, form, whole=False):
                    edges = folded[start - 1 : start] + folded[end : end + 1]
                    digits = form[0].isdecimal()
                    if not re.search(r"\d", edges) if digits else is_whole(folded, start, end):
                        parts.setdefault(start, []).append((field, _DATE_FAMILY[pattern], end))

        def extend(at: int, fields: str, pattern: str) -> Iterator[tuple[int, str, str]]:
            for field, letters, end in parts.get(at, ()):
                if field in fields:
                    continue
                yield end, fields + field, pattern + letters
                for gap in {folded[end : end + n] for n in range(1, 7)}:
                    match = _DATE_GAP.fullmatch(gap)
                    word = match and match[1]
                    if match and (not word or self._links_date(word)):
                        literal = re.sub(r"[a-z]+", r"'\g<0>'", gap.replace("'", "''"))
                        yield from extend(
                            end + len(gap), fields + field, pattern + letters + literal
                        )

        for start in parts:
            for end, fields, pattern in extend(start, "", ""):
                named = "MMMM" in pattern
                whole = {"d", "M"} <= set(fields) or (named and "d" not in fields)
                alone = fields in ("E", "Ed") or (fields == "y" and end - start == 4)
                if (whole or alone) and is_whole(folded, start, end):
                    yield start, end, (f"date {pattern}",), 9 if named or len(fields) > 2 else 3

    def _links_date(self, word: str) -> bool:
        words = self.language.prepositions | self.language.articles
        return word in words if words else True

    def _words(self, value: str, text: str, folded: str) -> Iterator[tuple]:  # type: ignore[type-arg]
        plain = fold(value)
        # "A" as a grade is not the article.
        exact = len(value) < 3 or plain in self.language.function_words
        found = False
        forms = [plain, plain.replace("_", " "), plain.replace("_", ". ", 1)]
        forms += [plain.replace(" ", "-"), plain.replace(" ", ", ")]
        for form in dict.fromkeys(forms):
            for start, end in occurrences(folded, form):
                if not exact or text[start:end] == value:
                    found = True
                    yield start, end, (), 1 if exact else 9
        if exact:
            if not found and not value.isascii():
                yield from ((*span, AFFIXED, 2) for span in occurrences(folded, plain, False))
            return
        shorter = [("first",), ("last",)] if " " in value and not value.islower() else []
        for family in [*shorter, ("plural",)]:
            form = self.write(family, value) or ""
            if len(form) > 2 and fold(form) not in (plain, *self.language.function_words):
                for start, end in occurrences(folded, form):
                    if family == ("plural",) or text[start:end] == form:
                        found = found or family == ("plural",)
                        yield start, end, family, 2
        if not found:
            bases, words = _WORD.findall(plain), _word_spans(folded)
            if value.lower() == value.upper():
                yield from ((*span, AFFIXED, 2) for span in occurrences(folded, plain, False))
            elif plain in folded:
                # A compound, or the word that a code is short for: "Jazzkonzert", "PREM".
                for word, start, end in words:
                    if word.startswith(plain) or (len(plain) > 3 and word.endswith(plain)):
                        yield start, end, INFLECTED, 2
            for at in range(len(words) - len(bases) + 1) if bases and plain[:2] in folded else ():
                run = words[at : at + len(bases)]
                if all(inflects(base, word) for base, (word, _, _) in zip(bases, run, strict=True)):
                    yield run[0][1], run[-1][2], INFLECTED, 2


@lru_cache(maxsize=16)
def _word_spans(folded: str) -> list[tuple[str, int, int]]:
    return [(match[0], *match.span()) for match in _WORD.finditer(folded)]


@lru_cache(maxsize=2048)
def _time_forms(minutes: int) -> list[str]:
    return list(dict.fromkeys(fold(write_time(minutes, each) or "") for each in _TIME_PATTERNS))
