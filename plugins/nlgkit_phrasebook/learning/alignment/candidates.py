"""Where a value might stand in a text, and in which family of formats."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from nlgkit.records import Number, Value, spell
from nlgkit.text import is_unspaced
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.dates import as_date, as_minutes, write_date, write_time
from nlgkit_phrasebook.formats.durations import STYLES, WIDTHS, as_seconds
from nlgkit_phrasebook.formats.filters import ENDING, quoted, writer
from nlgkit_phrasebook.learning.alignment.numerals import (
    DURATION,
    EXACT_SCALES,
    SCALES,
    Numeral,
    NumeralReader,
)
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED, TYPE

# Not formats: a value with another ending, and a value inside a longer word.
INFLECTED, AFFIXED = ("(inflected)",), ("(affixed)",)

_ANSWERS = ("yes", "no", ASKED)
_ACCOUNT = re.compile(r"[A-Z\d* -]+")
_MINUS = "-−–"
_WORD = re.compile(r"\w+")
# Not signs such as £ and %, which a text may put in words.
_MARK = r"[ _.,:;!?'\"“”()/&–—-]"
_MARKS = re.compile(f"{_MARK}+")
# The seconds in a unit that a column may count, and the family that writes it as a duration.
_DURATIONS = {60: DURATION, 1: ("seconds", *DURATION), 3600: ("times 60", *DURATION)}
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
    + [("h", "")]
    for mark in (":", ".", "h", " h ", "u")
    for lazy in ("", "?")
]


# A start, an end, a family and the figures that match.
_Found = tuple[int, int, Format, int]


class Candidate(NamedTuple):
    start: int
    end: int
    name: str
    # The filters that change what the wording around it must be: a scale, words, a last name.
    family: Format = ()
    # How many figures or letters match. A few may do so by chance. With 0, only its place tells.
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


@lru_cache(maxsize=1 << 12)
def _squeezed(text: str) -> str:
    return _MARKS.sub("", text if text.isascii() else _bare(text))


def _respelt(value: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where a value stands with other accents, spaces or marks: "St. Loë" as "St Loe"."""
    letters = _squeezed(value)
    if len(letters) > 3 and letters in _squeezed(folded):
        first, *_, last = (re.escape(each) for each in re.split(f"(?:(?!{_MARK}).)+", value))
        pattern = (
            f"(?:{first})?" + f"{_MARK}{{0,3}}?".join(map(re.escape, letters)) + f"(?:{last})?"
        )
        for match in re.finditer(pattern, "".join(_bare(c)[:1] or c for c in folded)):
            if is_whole(folded, *match.span()):
                yield match.span()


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
        self._other_forms = lru_cache(maxsize=1 << 14)(self._write_others)
        self.durations = lru_cache(maxsize=None)(self.reader.durations)

    def find(self, name: str, value: Value, text: str, folded: str) -> list[Candidate]:
        spelt = spell(value)
        if isinstance(value, tuple) or spelt in _ANSWERS or name.endswith(TYPE):
            return []
        if isinstance(value, Number):
            found = list(self._numbers(value, text, folded))
        elif moment := as_date(value):
            # "2027-03" has no day.
            found = list(self._dates(moment, "EdMy" if len(spelt) > 7 else "My", text, folded))
        elif (minutes := as_minutes(value)) is not None:
            found = list(self._times(minutes, folded))
        else:
            found = list(self._words(spelt, text, folded))
            if not found and spelt.isdecimal() and len(spelt) < 3:
                numbers = self._numbers(Number.of(int(spelt)), text, folded)
                found = [each for each in numbers if "words" in each[2]]
        if len(spelt) > 2 * ENDING and spelt[-ENDING:].isdecimal() and spelt not in text:
            ends = occurrences(folded, spelt[-ENDING:]) if _ACCOUNT.fullmatch(spelt) else ()
            found += [(*span, ("ending",), 3) for span in ends if not as_date(value)]
        if ":" in spelt and as_seconds(value):
            copies = {each[0] for each in found if each[3] > 3 and spelt.count(":") == 1}
            found += [
                (*each[:2], family, 9 if each.value % 3600 else 2)
                for each in self.durations(text)
                for family in [DURATION, _DURATIONS[1]]
                if each.value == as_seconds(value, family != DURATION) and each.start not in copies
            ]
        return [Candidate(start, end, name, family, n) for start, end, family, n in found]

    def formats(self, family: Format, value: Value, raw: str) -> list[tuple[Any, Format]]:
        """The formats of a family that might write a value so, each with its rank."""
        if family[:1] == ("time",):
            return [(rank, (f"time {each}",)) for rank, each in enumerate(_TIME_PATTERNS)]
        if "duration" in family:
            joints = [" ", ", ", *(f" {w} " for w in sorted(self.language.conjunctions)), ""]
            styles = [*STYLES, "H:mm", "H:mm:ss", "Hhmm?", "H h mm?"]
            ways = product([(), *zip(WIDTHS[:2])], enumerate(joints), enumerate(styles))
            step = ("round 1",) * ("seconds" in family and isinstance(value, Number))
            return [
                (
                    (len(lone), a, b),
                    (*family[:-1], *step, f"duration {quoted(style, joint, *lone)}"),
                )
                for lone, (a, joint), (b, style) in ways
                if a == 0 or joint in raw
            ]
        if family and family[0].startswith("date "):
            pieces = re.findall(r"'[^']*'|[a-zA-Z]+|[^a-zA-Z']+", family[0][5:])
            patterns = product(*(_DATE_VARIANTS.get(piece, (piece,)) for piece in pieces))
            return [(rank, (f"date {''.join(each)}",)) for rank, each in enumerate(patterns)]
        if "words" in family:
            forms = range(2, len(self.language.number_words(1, "ordinal" in family)) + 1)
            spaced = (len(forms) + 2, (*family, "spaced"))
            return [(0, family), *((n, (*family[:-1], f"words {n}")) for n in forms), spaced]
        if "ordinal" in family:
            return [(0, family), (1, (*family, f"1{self.reader.group}000"))]
        if family[-1:] in [("month",), ("full",), ("ending",)]:
            return [(0, family)]
        if "fraction" in family:
            return [(0, (*family, f"0{self.reader.point}#"))]
        if isinstance(value, Number):
            scale = next((float(each[6:]) for each in family if each.startswith("times ")), 1)
            minus = (f"minus {raw[0]}",) if raw[0] in _MINUS[1:] else ()
            found = self.reader.patterns(raw, value.value * scale)
            return [(rank, (*family, *minus, *filters)) for rank, filters in found]
        spacings: list[Format] = [(), ("spaced",), ("commas",)]
        if re.search(r"\d", raw) and spell(value).isalnum():
            spacings.append(("mask " + quoted(re.sub(r"\w", "#", raw)),))
        # A text that has no underscore never asks for one.
        first = -("_" in spell(value) and "_" not in raw)
        spacings = spacings[-first:]
        cases = product(spacings, [(), ("lower",), ("title",), ("upper",)])
        base = () if family == AFFIXED else family
        return [(n, (*base, *spaced, *case)) for n, (spaced, case) in enumerate(cases, first)]

    def _numbers(self, number: Number, text: str, folded: str) -> Iterator[_Found]:
        for numeral in self.numerals(text):
            start, end = numeral[:2]
            signed = text[start - 1 : start] in tuple(_MINUS) and number.value < 0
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
            month = self.write(("month",), number) or ""
            yield from (
                (a, b, ("month",), 1) for a, b in occurrences(folded, month) if text[a:b] == month
            )
        if number.value in range(2, 13):
            # A compound: "Dreizimmerwohnung".
            for start, end in occurrences(folded, self.write(("words",), number), False):
                if not _glued(folded, start) and re.match(r"[^\W\d]{4}", folded[end : end + 4]):
                    yield start, end, ("words",), 0
        for each in self.durations(text):
            for unit, family in _DURATIONS.items():
                # A pace or a mean is rounded to the second.
                if abs(abs(number.value) * unit - each.value) <= 0.5 and each.value:
                    yield *each[:2], ("size",) * (number.value < 0) + family, 9

    def _compact(self, numeral: Numeral, number: Number, folded: str) -> tuple[int, str] | None:
        """Where CLDR's word for millions ends, if it follows a numeral."""
        for style, rounding in product(("compact", "compact short"), ("round 0.1", "round 1")):
            name = re.sub(r"^[-\d.,]+", "", self.write((style, rounding), number) or "")
            end = numeral.end + len(name)
            # A letter such as "M" is a unit like any other, beside "k".
            if (
                name
                and not re.fullmatch("[A-Z]", name)
                and folded.startswith(fold(name), numeral.end)
                and not _glued(folded, end)
            ):
                return end, style
        return None

    def _times(self, minutes: int, folded: str) -> Iterator[_Found]:
        for form in _time_forms(minutes):
            for start, end in occurrences(folded, form):
                yield start, end, ("time",), 2 if form.isdecimal() else 9

    def _dates(self, moment: datetime, known: str, text: str, folded: str) -> Iterator[_Found]:
        # Where each part of the date stands: its field, its pattern and its end.
        parts: dict[int, list[tuple[str, str, int]]] = {}
        for field in known:
            for pattern in _DATE_FIELDS[field]:
                form = fold(write_date(moment, pattern, self.language) or "")
                if pattern == "do" and form.endswith("."):
                    continue
                spans = list(occurrences(folded, form, whole=False))
                # "Sept" or "Thurs", beside a number.
                for short in (form[:4], form[:5]) if len(pattern) == 4 else ():
                    own = occurrences(folded, short)
                    spans += [
                        (a, b) for a, b in own if re.search(r"\d", folded[max(0, a - 4) : b + 3])
                    ]
                for start, end in spans:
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
                alone = fields in ("E", "d") or (fields == "y" and end - start == 4)
                # In "mardi, de 18 h" the number is no day, and "you may" names no month.
                alone |= fields == "Ed" and "'" not in pattern
                if fields == "M" and text[start].islower():
                    whole &= (self.write(("month",), Number.of(moment.month)) or "").islower()
                if fields == "E" and end - start < 4 and text[start].islower():
                    # In "with sat nav" there is no Saturday.
                    alone = self.language.locale.days["format"]["abbreviated"][0].islower()
                if (whole or alone) and is_whole(folded, start, end):
                    figures = 9 if named or len(fields) > 2 else 3
                    figures -= (1 + folded[start:end].isdecimal()) * (fields == "d")
                    yield start, end, (f"date {pattern}",), figures

    def _links_date(self, word: str) -> bool:
        words = self.language.prepositions | self.language.articles
        return word in words if words else True

    def _words(self, value: str, text: str, folded: str) -> Iterator[_Found]:
        plain = fold(value)
        # "A" as a grade is not the article.
        exact = len(value) < 3 or plain in self.language.function_words
        found = False
        forms = [plain, plain.replace("_", " "), plain.replace("_", ". ", 1)]
        forms += [plain.replace(" ", "-"), plain.replace(" ", ", ")]
        if " & " in plain:
            forms += [plain.replace("&", word) for word in sorted(self.language.conjunctions)]
        for form in dict.fromkeys(forms):
            for start, end in occurrences(folded, form):
                if not exact or text[start:end] == value:
                    found = True
                    yield start, end, (), 1 if exact else 9
        if exact:
            if not found and not value.isascii():
                yield from ((*span, AFFIXED, 2) for span in occurrences(folded, plain, False))
            return
        # A code such as MAREE is worded, not copied.
        is_code = value.isalpha() and (value.isupper() or value.islower())
        for span in () if found or is_code else _respelt(plain, folded):
            found = True
            yield *span, (), 9
        for family, form in self._other_forms(value):
            is_part = family[-1] in ("first", "last")
            for start, end in occurrences(folded, form):
                # A name keeps its capitals, and "van Aerle" may gain one.
                if not is_part or not text[start:end].islower():
                    found |= not is_part
                    yield start, end, family, 2 if is_part or family == ("plural",) else 9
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

    def _write_others(self, value: str) -> list[tuple[Format, str]]:
        """Its plural, its parts if it is a name, and "June" for "Jun"."""
        families: list[Format] = [("plural",), ("full",)]
        if " " in value and not value.islower():
            turned = ("turned",) * (value.count(", ") == 1)
            families += [turned, *((*turned, each) for each in ("first", "last", "initials"))]
        forms = ((family, fold(self.write(family, value) or "")) for family in families)
        plain = (fold(value), *self.language.function_words)
        return [(family, form) for family, form in forms if len(form) > 1 and form not in plain]


@lru_cache(maxsize=16)
def _word_spans(folded: str) -> list[tuple[str, int, int]]:
    return [(match[0], *match.span()) for match in _WORD.finditer(folded)]


@lru_cache(maxsize=2048)
def _time_forms(minutes: int) -> list[str]:
    return list(dict.fromkeys(fold(write_time(minutes, each) or "") for each in _TIME_PATTERNS))
