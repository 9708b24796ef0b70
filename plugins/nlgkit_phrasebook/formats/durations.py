"""Lengths of time: "2 hours 5 minutes", "1 h 04 min 27 s", "1¾ hours", "2:05"."""

import re
from functools import lru_cache

from nlgkit import Language
from nlgkit.records import Value, spell

UNITS = {3600: "duration-hour", 60: "duration-minute", 1: "duration-second"}
WIDTHS = ("long", "short", "narrow")
# Beside CLDR's widths: short with two digits after the first unit, and hours with a fraction.
STYLES = (*WIDTHS, "padded", "quarters", "decimal")
FRACTIONS = {0.25: "¼", 0.5: "½", 0.75: "¾"}
QUARTERS = {int(3600 * share): sign for share, sign in FRACTIONS.items()}

_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,3})?")


def as_seconds(value: Value, ends_in_seconds: bool = False) -> float | None:
    """The length of `1:36:45` or `1:36.4`, or of `1:36`, which may end in minutes or seconds."""
    if not (match := _CLOCK.fullmatch(spell(value))):
        return None
    seconds = int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0)
    whole = seconds // 60 if (ends_in_seconds or match[4]) and not match[3] else seconds
    return whole + float(match[4].replace(",", ".")) if match[4] else whole


@lru_cache(maxsize=4096)
def with_unit(count: float, unit: int, width: str, language: Language) -> str:
    from babel.units import format_unit

    text = format_unit(count, UNITS[unit], width, locale=language.locale)  # type: ignore[arg-type]
    return text.replace("\u00a0", " ").replace("\u202f", " ")


def write_seconds(
    seconds: int, language: Language, style: str = "long", joint: str = " ", lone: str = ""
) -> str | None:
    """`style` may be a pattern such as `H:mm`. `lone` is the width where one unit is enough."""
    if seconds <= 0:
        return None
    hours, rest = divmod(seconds, 3600)
    minutes, second = divmod(rest, 60)
    parts = [(n, unit) for n, unit in zip((hours, minutes, second), UNITS, strict=True) if n]
    if lone and len(parts) == 1:
        return with_unit(*parts[0], lone, language)
    if style == "H:mm:ss":
        return f"{hours}:{minutes:02}:{second:02}" if hours else f"{minutes}:{second:02}"
    if style.startswith("H"):
        short = style.endswith("?") and not minutes
        pattern = style.removesuffix("?").replace("mm", "" if short else f"{minutes:02}")
        return pattern.replace("H", str(hours)).strip() if hours and not second else None
    if hours and rest in QUARTERS and style == "quarters":
        return with_unit(2, 3600, "long", language).replace("2", f"{hours}{QUARTERS[rest]}")
    if hours and rest in QUARTERS and style == "decimal":
        return with_unit(seconds / 3600, 3600, "long", language)
    width = style if style in WIDTHS else "short" if style == "padded" else "long"
    first, *later = (with_unit(*each, width, language) for each in parts)
    if style == "padded":
        later = [re.sub(r"^\d(?!\d)", r"0\g<0>", each) for each in later]
    return joint.join([first, *later])
