"""A slot's filters, such as `size|round 0.1|0.0`, as a function that writes a value."""

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import TypeAlias

from nlgkit.errors import InputError, unknown
from nlgkit.language import Language
from nlgkit.records import Number, Value, plain_value, spell
from nlgkit_phrasebook.formats.dates import as_date, as_minutes, write_date, write_time
from nlgkit_phrasebook.formats.numbers import PATTERN, NumberFormat, write_duration, write_words
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED

# None where the format cannot write the value.
Writer: TypeAlias = Callable[[Value], "str | None"]

_AMOUNTS = ("size", "times", "round", "compact", "minus")
_NUMERIC = (*_AMOUNTS, "words", "ordinal", "duration", "digits", "month")
_CASES = ("lower", "upper", "title")
_TEXTUAL = ("cell", "first", "last", *_CASES, "spaced", "commas", "plural", "article")
_FILTERS = (*_NUMERIC, *_TEXTUAL, "date", "time", "list", "each")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_SUFFIX = re.compile(r"[^\W\d]{1,3}\.|[JS]n?r|[IVX]{2,4}")
# "2B" can stand where numbers do, and "ask us" cannot.
_NUMBER_LIKE = re.compile(r"\d\S*|\w\d+")


def quoted(*texts: str) -> str:
    """A filter's arguments."""
    return " ".join(json.dumps(each, ensure_ascii=False) for each in texts)


def arguments(text: str) -> list[str]:
    try:
        return [json.loads(each) for each in _STRING.findall(text)]
    except ValueError:
        raise InputError(f"Cannot read the quoted text in {text!r}.") from None


def read_filters(filters: Sequence[str]) -> dict[str, str]:
    """Each filter's name, with what follows it."""
    read = {}
    for each in filters:
        name, _, rest = ("digits", "", each) if PATTERN.fullmatch(each) else each.partition(" ")
        if name not in _FILTERS:
            raise unknown("format", name, _FILTERS)
        read[name] = rest
    return read


def number_format(filters: dict[str, str]) -> NumberFormat:
    try:
        times, step = Decimal(filters.get("times", 1)), Decimal(filters.get("round", 0))
        if not all(not each or 1e-12 <= each <= 1e12 for each in (times, step)):
            raise InvalidOperation
    except InvalidOperation:
        raise InputError("`times` and `round` take a positive number, as in `round 0.1`.") from None
    compact = ("short" if filters["compact"] else "long") if "compact" in filters else ""
    pattern, minus = filters.get("digits", ""), filters.get("minus", "-")
    return NumberFormat("size" in filters, times, step or None, pattern, compact, minus)


def writer(format: Sequence[str], lexicon: Lexicon) -> Writer:
    filters = read_filters(format)
    one = _item_writer(filters, lexicon)
    joints = arguments(filters.get("list", ""))
    before = "".join(arguments(filters.get("each", "")))

    def write(value: Value) -> str | None:
        if not isinstance(value, tuple):
            return one(value)
        items = [one(each) for each in value]
        if None in items:
            return None
        return join_items([str(each) for each in items], joints, lexicon.language, before)

    return write


def join_items(items: list[str], joints: list[str], language: Language, before: str = "") -> str:
    """`joints` part the items, the last two of several, and the two of a pair."""
    middle, last, pair = [*joints, *(joints[-1:] or [", "]) * 3][:3]
    text = items[0]
    for count, item in enumerate(items[1:], 2):
        joint = middle if count < len(items) else last if count > 2 else pair
        text = "".join(language.join(text + joint + before, item))
    return text


def _item_writer(filters: dict[str, str], lexicon: Lexicon) -> Writer:
    if "date" in filters:
        pattern = filters["date"]
        return lambda v: write_date(day, pattern, lexicon.language) if (day := as_date(v)) else None
    if "time" in filters:
        return lambda v: None if (m := as_minutes(v)) is None else write_time(m, filters["time"])
    if not filters.keys().isdisjoint(_NUMERIC):
        return _number_writer(filters, lexicon.language)
    return lambda value: None if value == ASKED else _write_text(spell(value), filters, lexicon)


def _number_writer(filters: dict[str, str], language: Language) -> Writer:
    digits = number_format(filters)
    form = int(filters["words"]) if filters.get("words", "").isdecimal() else 1
    style, *joint = arguments(filters.get("duration", "")) or ["long"]
    if style not in ("long", "short", "narrow") and not style.startswith("H"):
        raise unknown("style of duration", style, ["long", "short", "narrow", "H:mm"])

    def write(value: Value) -> str | None:
        value = plain_value(value) if isinstance(value, str) and "words" in filters else value
        if not isinstance(value, Number):
            copied = filters.keys() == {"digits"} and _NUMBER_LIKE.fullmatch(spell(value))
            return spell(value) if copied else None
        if "words" in filters:
            words = write_words(digits.amount(value), form, "ordinal" in filters, language)
            return words and (words.replace("-", " ") if "spaced" in filters else words)
        if "month" in filters:
            return language.locale.months["format"]["wide"].get(value.value)  # type: ignore[no-any-return]
        if "ordinal" in filters:
            return language.ordinal(int(value.value)) if value.value.is_integer() else None
        if "duration" in filters:
            return write_duration(digits.amount(value), style, "".join(joint) or " ", language)
        return digits.write(value, language)

    return write


def _write_text(text: str, filters: dict[str, str], lexicon: Lexicon) -> str | None:
    words = (text.replace("_", " ") if "spaced" in filters else text).split()
    if "first" in filters:
        words = words[:1]
    elif "last" in filters:
        # "Jr." and "III" follow the last name.
        start = len(words) - 1 - (len(words) > 2 and bool(_SUFFIX.fullmatch(words[-1])))
        # A last name keeps its particles: "van der Berg".
        while start > 0 and words[start - 1].islower() and not text.islower():
            start -= 1
        words = words[start:]
    if "lower" in filters:
        # Inner capitals, as in "iPhone" or "USB", are the value's own.
        words = [word.lower() if word.istitle() or text.isupper() else word for word in words]
    written: str | None = (text := (", " if "commas" in filters else " ").join(words))
    if "upper" in filters:
        written = text.upper()
    elif "title" in filters and (text.islower() or text.isupper()):
        written = text.title()
    if "plural" in filters:
        written = lexicon.plural(text)
    elif "article" in filters:
        article = lexicon.article(text)
        written = None if article is None else "".join(lexicon.language.join(article, text))
    return written or None
