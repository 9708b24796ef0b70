"""Where a date or a time of day stands in a text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import product

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.dates import write_date, write_time
from nlgkit_phrasebook.formats.durations import with_unit
from nlgkit_phrasebook.learning.alignment.searching import Found, fold, is_whole, occurrences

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
_GOES_ON = re.compile(r"\. [a-z]")
_DATE_GAP = re.compile(r"[^\w\n]{0,2}(?:([^\W\d_]{1,3}) ?)?")


@lru_cache(maxsize=64)
def _time_patterns(language: Language) -> list[str]:
    """CLDR gives the sign for an hour, and that for the morning, which texts spell many ways."""
    morning = re.sub(r"\W", "", language.locale.day_periods["format"]["abbreviated"]["am"]).lower()
    dotted = [f"{letter}." for letter in morning]
    spellings = (morning, morning.upper(), "".join(dotted), " ".join(dotted))
    hour = with_unit(1, 3600, "narrow", language).strip("1 ")
    return [
        f"{hours}{mark}mm{lazy}{suffix}"
        for hours, suffix in [("HH", ""), ("H", "")]
        + [("h", space + each) for space in ("", " ") for each in spellings if morning.isascii()]
        + [("h", "")]
        for mark in dict.fromkeys((":", ".", "h", " h ", hour if len(hour) == 1 else "h"))
        for lazy in ("", "?")
    ]


def find_times(minutes: int, folded: str, language: Language) -> Iterator[Found]:
    for form in _time_forms(minutes, language):
        for start, end in occurrences(folded, form):
            yield start, end, ("time",), 2 if form.isdecimal() else 9


def find_dates(
    moment: datetime, known: str, text: str, folded: str, language: Language
) -> Iterator[Found]:
    """`known` has a letter for each field that the value gives: "My" for 2027-03."""
    parts = _date_parts(moment, known, folded, language)

    def extend(at: int, fields: str, pattern: str) -> Iterator[tuple[int, str, str]]:
        for field, letters, end in parts.get(at, ()):
            if field in fields:
                continue
            yield end, fields + field, pattern + letters
            for gap in {folded[end : end + n] for n in range(1, 7)}:
                match = _DATE_GAP.fullmatch(gap)
                word = match and match[1]
                if match and (not word or _links_date(word, language)):
                    literal = re.sub(r"[a-z]+", r"'\g<0>'", gap.replace("'", "''"))
                    yield from extend(end + len(gap), fields + field, pattern + letters + literal)

    for start in parts:
        for end, fields, pattern in extend(start, "", ""):
            named = "MMMM" in pattern
            whole = {"d", "M"} <= set(fields) or (named and "d" not in fields)
            # In "5 to 8" neither number is a month.
            whole &= named or not re.search(r"'[a-z]+'", pattern)
            alone = fields in ("E", "d") or (fields == "y" and end - start == 4)
            # In "mardi, de 18 h" the number is no day.
            alone |= fields == "Ed" and "'" not in pattern
            if text[start].islower() and (fields == "M" or (fields == "E" and end - start < 4)):
                # In "you may" and "sat nav" a name lacks the capital that the language gives it.
                whole = alone = (write_date(moment, pattern, language) or "").islower()
            if (whole or alone) and is_whole(folded, start, end):
                figures = 9 if named or len(fields) > 2 else 3
                figures -= (1 + folded[start:end].isdecimal()) * (fields == "d")
                # "Vom 2. bis"
                dot = fields == "d" and language.ordinal(3) == "3." and _GOES_ON.match(text, end)
                yield start, end + bool(dot), (f"date {pattern}{'.' * bool(dot)}",), figures


def _date_parts(
    moment: datetime, known: str, folded: str, language: Language
) -> dict[int, list[tuple[str, str, int]]]:
    """Where each part of a date starts, with its field, its pattern and its end."""
    parts: dict[int, list[tuple[str, str, int]]] = {}
    for field in known:
        for pattern in _DATE_FIELDS[field]:
            form = fold(write_date(moment, pattern, language) or "")
            if pattern == "do" and form.endswith("."):
                continue
            spans = list(occurrences(folded, form, whole=False))
            # "Sept" or "Thurs", beside a number.
            for short in (form[:4], form[:5]) if len(pattern) == 4 else ():
                own = () if short in language.function_words else occurrences(folded, short)
                spans += [(a, b) for a, b in own if re.search(r"\d", folded[max(0, a - 4) : b + 3])]
            for start, end in spans:
                edges = folded[start - 1 : start] + folded[end : end + 1]
                digits = form[0].isdecimal()
                if not re.search(r"\d", edges) if digits else is_whole(folded, start, end):
                    parts.setdefault(start, []).append((field, _DATE_FAMILY[pattern], end))
    return parts


def _links_date(word: str, language: Language) -> bool:
    words = language.prepositions | language.articles
    return word in words if words else True


@lru_cache(maxsize=2048)
def _time_forms(minutes: int, language: Language) -> list[str]:
    forms = (fold(write_time(minutes, each) or "") for each in _time_patterns(language))
    return list(dict.fromkeys(forms))


def time_formats(language: Language) -> list[Format]:
    """The plainest first."""
    return [(f"time {each}",) for each in _time_patterns(language)]


def date_formats(family: Format) -> list[Format]:
    """Those of a family, the plainest first."""
    pieces = re.findall(r"'[^']*'|[a-zA-Z]+|[^a-zA-Z']+", family[0][5:])
    patterns = product(*(_DATE_VARIANTS.get(piece, (piece,)) for piece in pieces))
    return [(f"date {''.join(each)}",) for each in patterns]
