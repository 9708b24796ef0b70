"""A slot's filters, such as `size|round 0.1|0.0`, as a function that writes a value."""

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import TypeAlias

from nlgkit import Language
from nlgkit.errors import InputError, unknown
from nlgkit.records import Number, Value, plain_value, spell
from nlgkit.text import one_line
from nlgkit_phrasebook.formats.dates import as_clock, as_date, full_names, write_date, write_time
from nlgkit_phrasebook.formats.durations import FRACTIONS, STYLES, WIDTHS, as_seconds, write_seconds
from nlgkit_phrasebook.formats.numbers import PATTERN, SIDES, NumberFormat, write_words
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED

# None where the format cannot write the value.
Writer: TypeAlias = Callable[[Value], "str | None"]

# The characters that tell one card or account from another.
ENDING = 4

_AMOUNTS = ("size", "times", "round", *SIDES, "compact", "minus")
_NUMERIC = (*_AMOUNTS, "words", "ordinal", "fraction", "digits", "month")
_CASES = ("lower", "upper", "title", "inner")
_NAMES = ("first", "last", "turned", "initials", "ending")
_INFLECTING = ("plural", "article", "form")
_TEXTUAL = ("cell", *_NAMES, *_CASES, *_INFLECTING, "spaced", "commas", "mask")
_TEMPORAL = ("date", "time", "duration", "seconds", "full")
_FILTERS = (*_NUMERIC, *_TEXTUAL, *_TEMPORAL, "list", "each", "before", "after", "except", "from")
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


def pairs_in(text: str) -> dict[str, str]:
    """A filter's arguments, two at a time."""
    found = arguments(text)
    if len(found) % 2:
        raise InputError(f'Give {text!r} in pairs, as in `except "12:00" "noon"`.')
    return dict(zip(found[::2], found[1::2], strict=True))


def by_size(format: Sequence[str]) -> list[tuple[float, tuple[str, ...]]]:
    """The filters between one `from` and the next, each with the least size that they write."""
    found: list[tuple[float, tuple[str, ...]]] = [(0, ())]
    for each in format:
        name, _, least = each.partition(" ")
        if name != "from":
            found[-1] = found[-1][0], (*found[-1][1], each)
        elif isinstance(size := plain_value(least), Number) and size.value > found[-1][0]:
            found.append((size.value, ("size",) * ("size" in format)))
        else:
            raise InputError("Each `from` takes a larger number than the last, as in `from 10`.")
    return found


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
    side = next((each for each in SIDES if each in filters), "")
    return NumberFormat("size" in filters, times, step or None, pattern, compact, minus, side)


def writer(format: Sequence[str], lexicon: Lexicon) -> Writer:
    filters = read_filters(format)
    sizes = [(least, _item_writer(read_filters(own), lexicon)) for least, own in by_size(format)]

    def sized(value: Value) -> str | None:
        size = abs(value.value) if isinstance(value, Number) else 0
        first = sum(size >= least for least, _ in sizes) - 1
        # Words cannot write 2.5, so the digits after them do.
        return next(filter(None, (write(value) for _, write in sizes[first:])), None)

    one = sized if sizes[1:] else sizes[0][1]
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
    write, exceptions = _bare_writer(filters, lexicon), pairs_in(filters.get("except", ""))
    before, after = ("".join(arguments(filters.get(each, ""))) for each in ("before", "after"))
    if not (exceptions or before or after):
        return write
    return lambda v: exceptions.get(spell(v)) or ((text := write(v)) and before + text + after)


def _bare_writer(filters: dict[str, str], lexicon: Lexicon) -> Writer:
    if "duration" in filters:
        return _duration_writer(filters, lexicon.language)
    if "ending" in filters:
        return lambda value: re.sub(r"\W", "", spell(value))[-ENDING:] or None
    if "full" in filters:
        return lambda value: full_names(lexicon.language).get(spell(value).casefold().rstrip("."))
    if "date" in filters:
        pattern = filters["date"]
        return lambda v: write_date(day, pattern, lexicon.language) if (day := as_date(v)) else None
    if "time" in filters:
        return lambda v: None if (m := as_clock(v)) is None else write_time(m, filters["time"])
    if not filters.keys().isdisjoint(_NUMERIC):
        return _number_writer(filters, lexicon.language)
    if not filters:
        return lambda value: None if value == ASKED else one_line(spell(value)) or None
    return lambda value: None if value == ASKED else _write_text(spell(value), filters, lexicon)


def _duration_writer(filters: dict[str, str], language: Language) -> Writer:
    digits, in_seconds = number_format(filters), "seconds" in filters
    style, *rest = arguments(filters["duration"])[:3] or ["long"]
    if style not in STYLES and not style.startswith("H"):
        raise unknown("style of duration", style, [*STYLES, "H:mm"])
    if rest[1:] and rest[1] not in WIDTHS:
        raise unknown("width of unit", rest[1], WIDTHS)

    def write(value: Value) -> str | None:
        seconds = as_seconds(value, in_seconds)
        if isinstance(value, Number) and (n := digits.rounded(digits.amount(value))) == int(n):
            seconds = int(n) * (1 if in_seconds else 60)
        if seconds is None or seconds != int(seconds):
            return None
        return write_seconds(int(seconds), language, style, *rest)

    return write


def _number_writer(filters: dict[str, str], language: Language) -> Writer:
    digits = number_format(filters)
    form = int(filters["words"]) if filters.get("words", "").isdecimal() else 1

    def write(value: Value) -> str | None:
        value = plain_value(value) if isinstance(value, str) and "words" in filters else value
        if not isinstance(value, Number):
            copied = filters.keys() == {"digits"} and _NUMBER_LIKE.fullmatch(spell(value))
            return spell(value) if copied else None
        if "words" in filters:
            words = write_words(digits.amount(value), form, "ordinal" in filters, language)
            words = words and (words.title() if "title" in filters else words)
            return words and (words.replace("-", " ") if "spaced" in filters else words)
        if "fraction" in filters:
            whole, rest = divmod(digits.amount(value), 1)
            if sign := FRACTIONS.get(float(rest)):
                return f"{whole:.0f}".lstrip("0") + sign
        if "month" in filters:
            return language.locale.months["format"]["wide"].get(value.value)  # type: ignore[no-any-return]
        if "ordinal" in filters:
            text = language.ordinal(int(value.value)) if value.value.is_integer() else None
            grouped = text and digits.pattern and digits.write(value, language)
            return text.replace(str(int(value.value)), grouped) if text and grouped else text
        return digits.write(value, language)

    return write


def _write_text(text: str, filters: dict[str, str], lexicon: Lexicon) -> str | None:
    if "turned" in filters and text.count(", ") == 1:
        text = " ".join(text.split(", ")[::-1])
    if "mask" in filters:
        mask, letters = "".join(arguments(filters["mask"])), [c for c in text if c.isalnum()]
        if mask.count("#") == len(letters):
            text = re.sub("#", lambda _: letters.pop(0), mask)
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
    elif "initials" in filters:
        words = [f"{w[0]}." if w[0].isupper() else w for w in words[:-1]] + words[-1:]
    if "lower" in filters:
        # Inner capitals, as in "iPhone" or "USB", are the value's own.
        words = [word.lower() if word.istitle() or text.isupper() else word for word in words]
    if "inner" in filters and words[1:] and words[0].lower() in lexicon.language.articles:
        words[0] = words[0].lower()
    written: str | None = (text := (", " if "commas" in filters else " ").join(words))
    if "upper" in filters:
        written = text.upper()
    elif "title" in filters and (text.islower() or text.isupper()):
        written = text.title()
    if "plural" in filters:
        written = lexicon.plural(text)
    elif "form" in filters:
        written = lexicon.language.adjective_forms(text).get(filters["form"])
    elif "article" in filters:
        article = _article(text, pairs_in(filters["article"]), lexicon)
        written = None if article is None else "".join(lexicon.language.join(article, text))
    return written or None


def _article(item: str, forms: dict[str, str], lexicon: Lexicon) -> str | None:
    """`forms` are those of one case or one determiner, by noun class: "einem" or "einer"."""
    usual = lexicon.article(item)
    if not forms or (usual == "" and lexicon.language.articles.issuperset(forms.values())):
        return usual
    form = forms.get(item.casefold()) or forms.get(lexicon.noun_class(item))
    return form and f"{form} "
