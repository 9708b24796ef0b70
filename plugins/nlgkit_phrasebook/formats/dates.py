"""Dates, by CLDR's patterns, and times of day."""

import re
from datetime import datetime
from functools import lru_cache

from nlgkit import Language
from nlgkit.records import Value, spell

# `h.mm?am`: 12 hours, a full stop, minutes unless they are 00, and "am" or "pm".
TIME_PATTERN = re.compile(r"(HH|H|h)(.*?)mm(\??)(.*)")

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d)(?: (\d\d):(\d\d)(?::\d\d)?)?)?")
_TIME = re.compile(r"(?:\d{4}-\d\d-\d\d[ T])?([01]?\d|2[0-4]):([0-5]\d)(?::00)?")
_DIGITS_OF_TIME = re.compile(r"([01]?\d|2[0-4])([0-5]\d)")
# In a date's pattern, `do` is the day as an ordinal, and `d1` is one only on the first.
_ORDINAL_DAY = re.compile(r"'[^']*'|d([o1])")


def as_date(value: Value) -> datetime | None:
    if not (match := _ISO_DATE.fullmatch(spell(value))):
        return None
    year, month, day, hour, minute = map(int, match.groups("0"))
    try:
        return datetime(year, month, day or 1, hour, minute)
    except ValueError:
        return None


def as_minutes(value: Value) -> int | None:
    """The minutes since midnight of `07:42`, or of a date with a time."""
    match = _TIME.fullmatch(spell(value))
    return int(match[1]) * 60 + int(match[2]) if match else None


def as_clock(value: Value) -> int | None:
    """The same, and also of `1742` or `742`, which only a text or a format shows to be times."""
    match = _DIGITS_OF_TIME.fullmatch(spell(value))
    return int(match[1]) * 60 + int(match[2]) if match else as_minutes(value)


@lru_cache(maxsize=4096)
def write_date(moment: datetime, pattern: str, language: Language) -> str | None:
    from babel.dates import format_datetime

    def day(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        plain = match[1] == "1" and moment.day > 1
        return "d" if plain else f"'{language.ordinal(moment.day) or moment.day}'"

    try:
        return format_datetime(moment, _ORDINAL_DAY.sub(day, pattern), locale=language.locale)
    except (KeyError, ValueError, NotImplementedError):
        return None


@lru_cache(maxsize=64)
def full_names(language: Language) -> dict[str, str]:
    """The name of each month and weekday by its short forms, the language's own or English."""
    found = {}
    for locale in (Language().locale, language.locale):
        for own, full in [
            (locale.days, language.locale.days),
            (locale.months, language.locale.months),
        ]:
            for width in ("abbreviated", "wide"):
                for number, name in own["format"][width].items():
                    found[name.casefold().rstrip(".")] = full["format"]["wide"][number]
    return found


def write_time(minutes: int, pattern: str) -> str | None:
    if not (match := TIME_PATTERN.fullmatch(pattern)):
        return None
    clock, mark, lazy, suffix = match.groups()
    hour, minute = divmod(minutes, 60)
    if clock == "h":
        if 12 <= hour < 24:
            suffix = suffix.replace("a", "p", 1).replace("A", "P", 1)
        hour = hour % 12 or 12
    text = str(hour).zfill(len(clock))
    if lazy and not minute:
        # "19h" keeps its letter, and "7pm" drops its point.
        return text + (mark.rstrip() if mark.strip().isalpha() else "") + suffix
    return f"{text}{mark}{minute:02}{suffix}"
