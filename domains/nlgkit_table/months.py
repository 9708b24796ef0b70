"""Dates whose months and weekdays are named in other languages than English, by CLDR's names."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_LOCALES = "en ca cs da de de_AT el es fi fr hu id it nb nl pl pt ro ru sk sv tr uk"
_ENGLISH = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
# Spreadsheets write these, and CLDR does not.
_OTHER_NAMES = {"mrz": 3, "maerz": 3}
# Words between the parts of a date: "le 1er mai", "3 de mayo del 2021", "um 14:30 Uhr".
_LINKS = "a am as den d de del el er le las ore alle feira klo kl o om r um uhr г года р року"
_WORD = re.compile(r"[^\W\d_]+\.?")


def in_english(cell: str) -> str | None:
    """`3. März 2021` as `3. Mar 2021`, if it names a month."""
    months, skipped = _names()
    text = _fold(cell).replace("-feira", "").replace("d’", "").replace("d'", "")
    named = [each for each in _WORD.finditer(text) if each[0].rstrip(".") in months]
    if not named:
        return None

    def translated(word: re.Match[str]) -> str:
        # A weekday comes first, and may look like a month: "mar. 4 mai".
        if word.start() == named[-1].start():
            return _ENGLISH.split()[months[word[0].rstrip(".")] - 1]
        return "" if word[0].rstrip(".") in skipped else word[0].upper()

    return _WORD.sub(translated, text).strip(" ,")


def _fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    """The names that mean one month in all these languages, and the words that add nothing."""
    from babel.dates import get_day_names, get_month_names

    meanings, skipped = defaultdict(set), set(_LINKS.split())
    for locale in _LOCALES.split():
        for width in ("wide", "abbreviated"):
            days = get_day_names(width, locale=locale).values()
            skipped.update(_fold(day).removesuffix("-feira").rstrip(".") for day in days)
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, locale).items():
                    meanings[_fold(name).rstrip(".")].add(number)
    months = {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
    return months | _OTHER_NAMES, skipped
