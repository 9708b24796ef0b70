"""A stored value as its spreadsheet format shows it (ECMA-376, part 1, section 18.8.31).

0.365 with `0.0%` is 36.5%, and 7 with `000` is 007. Unlike a spreadsheet, this keeps the value:
nothing is rounded, and a negative number has a minus in place of brackets, a colour or an arrow.

So a cell that shows as `1.5M` is 1500000, and `▼5` or `(5)` is -5.
"""

import operator
import re
from datetime import time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from nlgkit.errors import InputError
from nlgkit_table.cells import ClockTime, NumberCell
from nlgkit_table.numbers import CURRENCY, read_number

_LONGEST = 255
_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|(?i:general|e[-+])|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) ?(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_UNIT = re.compile(rf"\s*(?:[%‰]|(?<![^\W\d]){CURRENCY}(?![^\W\d]))\s*|\+")
_MULTIPLIER = re.compile(r"(?i)^\s*(k|m|mm|mn|b|bn|tsd|mio|mrd|thousand|[mb]illion)s?\b\.?")


class _Section(NamedTuple):
    """One of the parts of a format that semicolons divide."""

    condition: tuple[str, Decimal] | None
    before: str
    # The tokens from the first place for a digit to the last.
    digits: tuple[str, ...]
    after: str
    percent: bool
    # Each comma after the digits divides by a thousand.
    commas: int

    def fits(self, number: Decimal) -> bool:
        return not self.condition or _COMPARISONS[self.condition[0]](number, self.condition[1])

    @property
    def words(self) -> str:
        return re.sub(r"[-−()\s]", "", _UNIT.sub("", f"{self.before} {self.after}"))


def show_number(value: float, code: str) -> str | None:
    """None where the format adds nothing to the stored number."""
    if not (sections := _sections(code)) or not (value == 0 or 1e-15 < abs(value) < 1e15):
        return None
    number = Decimal(f"{value:.15g}")
    if not (numeric := [each for each in sections if each.digits]):
        return _label(number, sections)
    size = abs(number)
    section = next((each for each in numeric if each.fits(size)), numeric[0])
    before, after = section.before, section.after
    if masked := _masked(number, section.digits):
        return before + masked + after
    if len({each.words for each in sections[:2] if each.digits}) > 1:
        # Words that differ by section, such as "up" and "down", only restate the value.
        before, after = ("".join(_UNIT.findall(each)) for each in (before, after))
    if before.lstrip().startswith(("-", "(")):
        before, after = before.lstrip("-( "), after.rstrip(") ")
    size *= 100 if section.percent else 1
    if section.commas:
        # 1.5M is the number 1500000, but 1.5 MW is in another unit than the stored one.
        bare = _MULTIPLIER.sub("", after)
        if read_number(f"1{bare}".strip()):
            after = bare
        else:
            size /= 1000**section.commas
    before = before if number > 0 else before.replace("+", "")
    return NumberCell("-" * (number < 0) + (before + _spelt(size, section) + after).strip())


def show_time(value: time | timedelta, code: str) -> ClockTime:
    """A time of day or a duration, with seconds only if it has some or its format shows them."""
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    bare = _letters(code) if shows_only_time(code) else "hh:mm:ss"
    total = round(value.total_seconds(), 3)
    minutes, seconds = divmod(abs(total), 60)
    hours, minutes = divmod(int(minutes), 60)
    rest = f":{seconds:06.3f}".rstrip("0").rstrip(".") if seconds or "s" in bare else ""
    if "am/pm" in bare and hours < 24:
        text = f"{hours % 12 or 12}:{minutes:02}{rest} {'AM' if hours < 12 else 'PM'}"
    elif "h" in bare or (hours and "[m" not in bare):
        text = f"{hours:0{1 + ('hh' in bare)}}:{minutes:02}{rest}"
    else:
        text = f"{60 * hours + minutes:0{1 + ('mm' in bare)}}{rest}"
    return ClockTime.of("-" * (total < 0) + text, total)


def check_text(text: str, code: str) -> None:
    """A format does not apply to text, so the text 0.052 among percentages could be either."""
    percent = any(each.percent for each in _sections(code))
    if percent and "%" not in text and (number := read_number(text.strip())) and number.value % 1:
        raise InputError(
            f"The text {text!r} is in a cell for percentages, so it could be {number.value:g}% or "
            f"{100 * number.value:g}%. Make it a number, or type its percent sign."
        )


def shows_only_time(code: str) -> bool:
    return bool(re.search("[hs]", letters := _letters(code))) and not re.search("[dy]", letters)


def _letters(code: str) -> str:
    """A date's or a time's code, less its quoted words, colours and locale."""
    tokens = _TOKEN.findall(code.lower())
    return "".join(each for each in tokens if len(each) == 1 or re.match(r"\[[hms]+\]", each))


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    if len(code) > _LONGEST or code.lower() in ("", "general", "@"):
        return []
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append("#" if token.lower() == "general" else token)
    # Letters with no place for a digit are a date's, and `@` marks the section for text.
    usable = (p for p in parts[:3] if _places(p) or not {*"".join(_bare(p))} & {*"dhmsy@"})
    return list(map(_section, usable))


def _bare(tokens: list[str]) -> list[str]:
    return [each.lower() for each in tokens if len(each) == 1]


def _places(tokens: list[str]) -> list[int]:
    return [index for index, each in enumerate(tokens) if each in ("0", "#", "?")]


def _section(tokens: list[str]) -> _Section:
    conditions = (_CONDITION.fullmatch(each) for each in tokens)
    condition = next(((each[1], Decimal(each[2])) for each in conditions if each), None)
    places = _places(tokens)
    start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    start -= bool(places) and tokens[start - 1 : start] == ["."]
    # A fraction's denominator may be fixed, as in `# ?/8`.
    while end < len(tokens) and (tokens[end] in ",./" or tokens[end].isdecimal()):
        end += 1
    digits = tuple(tokens[start:end])
    commas = sum(map(len, re.findall(r",+(?=\.|$)", "".join(digits))))
    return _Section(
        condition, _text(tokens[:start]), digits, _text(tokens[end:]), "%" in tokens, commas
    )


def _text(tokens: list[str] | tuple[str, ...]) -> str:
    """What tokens print. Padding, colours and conditions print nothing."""

    def printed(token: str) -> str:
        if token.startswith("[$"):  # a currency and its locale: [$€-407]
            return token[2:-1].partition("-")[0]
        if token[0] in "[_*":
            return ""
        return token[1:] if token[0] == "\\" else token.strip('"')

    return "".join(map(printed, tokens))


def _label(number: Decimal, sections: list[_Section]) -> str | None:
    """The word of a format that shows no digits, such as `"Yes";;"No"`."""
    if any(each.condition for each in sections):
        shown = [each for each in sections if each.fits(number)]
    else:
        shown = [*sections[1 if number < 0 else 2 if number == 0 else 0 :][:1], sections[0]]
    return (shown[0].before.strip() or None) if shown else None


def _masked(number: Decimal, digits: tuple[str, ...]) -> str | None:
    """A code, such as a phone number, in a mask such as `000-0000`."""
    inner = _text([each for each in digits if each not in ("0", "#", "?", ",")])
    grouping = digits[0] == "#" and not inner.strip(" \u00a0\u202f'’,.")
    fraction = "." in digits or ("/" in digits and "?" in digits) or re.search("(?i)e[-+]", inner)
    if not inner or grouping or fraction or number < 0 or number % 1:
        return None
    left, shown = str(int(number)), ""
    for token in reversed(digits):
        if token in ("0", "#", "?"):
            left, shown = left[:-1], (left[-1:] or "0" * (token == "0")) + shown
        else:
            shown = _text([token]) + shown
    return left + shown


def _spelt(size: Decimal, section: _Section) -> str:
    """All of a number's digits, with the zeros and the grouping that its format asks for."""
    pattern = "".join(section.digits)
    # Fractions and powers of ten are written out, and a scaled format's places do not apply.
    plain = re.search("(?i)/|e[-+]", pattern)
    whole, _, places = ("" if plain else pattern).partition(".")
    grouped = re.search(r"[0#?][^0#?]+[0#?]", whole)
    digits, _, fraction = format(size.normalize(), ",f" if grouped else "f").partition(".")
    fraction = fraction.ljust(0 if section.commas else places.count("0"), "0")
    return f"{digits.zfill(whole.count('0'))}.{fraction}".rstrip(".")
