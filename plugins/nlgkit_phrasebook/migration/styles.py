"""Format 1's styles, as formats."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.filters import quoted

# Part of a format-1 book, as it was saved. Fields that had their default value are missing.
Saved: TypeAlias = Mapping[str, Any]

_DATE_LANGUAGES = (
    "en de fr es it pt nl sv da nb fi cs sk pl ru uk "
    "tr el hu ro bg hr sl sr lt lv et ca id he ar hi"
)
_DATE_PARTS = {"%Y": "y", "%y": "yy", "%m": "MM", "%n": "M", "%d": "dd", "%e": "d", "%o": "do"}


def convert_style(style: Saved) -> Format:
    if (number := style.get("number")) is not None:
        return _number_format(number)
    if date := style.get("date"):
        return (f"date {_date_pattern(date)}",)
    filters = ["spaced"] * style.get("spaced", False)
    if (case := style.get("case", "same")) != "same":
        filters.append(case)
    if joins := style.get("joins"):
        pair, middle, last = joins
        filters.append(f"list {quoted(middle, last, pair)}")
    return tuple(filters)


def date_language(style: Saved) -> str:
    """The language of the month or day names that a style writes, or "" if it writes none."""
    date = style.get("date")
    named = date and re.search("%[BA]", date["pattern"])
    return _month_names(tuple(date["months"]))[0] if date and named else ""


def _number_format(number: Saved) -> Format:
    filters = []
    if (scale := number.get("scale", 1)) != 1:
        filters.append(f"times {scale:.15g}")
    if step := number.get("step"):
        filters.append(f"round {step:.15g}")
    if (minus := number.get("minus", "-")) != "-":
        filters.append(f"minus {minus}")
    group, decimals = number.get("thousands"), number.get("decimals")
    whole = f"1{group}000" if group else "0" * min(number.get("digits", 1), 20)
    if decimals:
        fraction = "0" * min(decimals, 20) + ("" if number.get("pad_whole") else "?")
    else:
        fraction = "*" if decimals is None else "#"
    return (*filters, whole + number.get("point", ".") + fraction)


def _date_pattern(date: Saved) -> str:
    _, context, width = _month_names(tuple(date.get("months", ())))
    letters = 4 if width == "wide" else 3
    parts = _DATE_PARTS | {"%B": ("M" if context == "format" else "L") * letters}
    parts["%A"] = "E" * letters
    pattern = date["pattern"]
    if len(endings := set(date.get("ordinals", ()))) <= 1:
        pattern = pattern.replace("%o", "%e" + "".join(endings))
    return "".join(parts.get(each) or _literal(each) for each in re.split("(%.)", pattern))


def _literal(text: str) -> str:
    text = text.replace("'", "''")
    return f"'{text}'" if re.search("[a-zA-Z]", text) else text


@lru_cache(maxsize=64)
def _month_names(months: tuple[str, ...]) -> tuple[str, str, str]:
    """The language, context and width under which CLDR has these names."""
    for code in _DATE_LANGUAGES.split() if months else ():
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                names = Language(code).locale.months[context][width]
                if months == tuple(names[n].rstrip(".") for n in range(1, 13)):
                    return code, context, width
    return "", "format", "wide"
