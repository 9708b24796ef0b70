"""Numbers: digits, rounding, scales and words."""

import re
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from functools import cached_property, lru_cache

from attrs import frozen

from nlgkit import Language
from nlgkit.records import Number
from nlgkit_phrasebook.formats.durations import write_seconds

# A pattern shows its marks by example: `1,000.00` or `0,#`. After the point, zeros pad, `00?`
# pads only fractions, `#` writes no more than is needed, and `*` keeps the cell's decimals.
PATTERN = re.compile(r"(?:1([^\d])000|(0+))(?:([.,])(?:(0+)(\??)|([#*])))?")

# Where the value lies from what is written. With "over" and "under" the two are never equal.
SIDES = {"over": 1, "under": -1, "down": 1}

_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_DIGITS = re.compile(r"\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?")
# The digits after the point of "3.320E+01" are not the number's decimals.
_FRACTION = re.compile(r"\.(\d+)(?!\d|[eE][-+]?\d)")
_MAGNITUDES = (10**12, 10**9, 10**6)


@frozen
class NumberFormat:
    size: bool = False
    times: Decimal = Decimal(1)
    # The multiple that it is rounded to, if any.
    step: Decimal | None = None
    pattern: str = ""
    # CLDR's "long" or "short" names for millions and more.
    compact: str = ""
    minus: str = "-"
    # How it is rounded, if not to the nearest: a key of `SIDES`.
    side: str = ""

    def amount(self, number: Number) -> Decimal:
        amount = _WIDE.multiply(Decimal(repr(number.value)), self.times)
        return amount.copy_abs() if self.size else amount

    @cached_property
    def _copies(self) -> bool:
        return self == NumberFormat(pattern=self.pattern, minus=self.minus)

    def write(self, number: Number, language: Language) -> str | None:
        if self._copies and 1e-4 <= number.value < 1e15:
            # Such a float has no exponent, and its digits are far quicker to get than a Decimal's.
            return self._unsigned(f"{float(number.value):,}".rstrip("0"), number)
        amount = self.amount(number)
        if self.compact:
            return self._compact(amount, number, language)
        rounded = self.rounded(amount)
        # 30 is not "0.0 thousand", and nothing "rose by 0".
        if amount and not rounded and (self.times < 1 or self.size):
            return None
        # 1,200 is not "over 1,200", and 30 is not "over 0".
        if self.side in ("over", "under") and rounded in (amount, 0):
            return None
        return self._digits(rounded, number)

    def rounded(self, amount: Decimal) -> Decimal:
        if not self.step:
            return amount
        rounding = (ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING)[SIDES.get(self.side, 0)]
        steps = _WIDE.divide(amount, self.step).to_integral_value(rounding, _WIDE)
        return _WIDE.multiply(steps, self.step)

    def _compact(self, amount: Decimal, number: Number, language: Language) -> str:
        for magnitude in _MAGNITUDES:
            # 999,990,000 rounds up to the next magnitude.
            if abs(self.rounded(amount * 1000 / magnitude)) >= 1000:
                scaled = self.rounded(amount / magnitude)
                names = language.locale.compact_decimal_formats[self.compact]
                own = names.get(language.plural_class(float(scaled)), {}).get(str(magnitude))
                pattern = (own or names["other"][str(magnitude)]).pattern
                if pattern.count("0") == 1:
                    plain: str = pattern.replace("'", "").replace("\u00a0", " ")
                    return plain.replace("0", self._digits(scaled, number))
        return self._digits(amount, number, pad=False)

    def _digits(self, amount: Decimal, number: Number, pad: bool = True) -> str:
        text = self._unsigned(f"{_WIDE.normalize(amount).copy_abs():,f}", number, pad)
        return self.minus + text if amount < 0 else text

    def _unsigned(self, digits: str, number: Number, pad: bool = True) -> str:
        """Digits such as "1,234.5", with the pattern's marks and zeros."""
        group, width, point, zeros, lazy, free = _read(self.pattern or _own_pattern(number))
        whole, _, fraction = digits.partition(".")
        if pad and zeros and (fraction or not lazy):
            fraction = fraction.ljust(len(zeros), "0")
        # "1.10" may be a version, so a cell that is copied keeps its zeros.
        if (
            (free == "*" or (zeros and not lazy))
            and not (self.step or self.compact or self.times != 1)
            and (given := _FRACTION.search(number.text))
        ):
            fraction = fraction.ljust(len(given[1]), "0")
        return whole.replace(",", group).zfill(len(width)) + (fraction and point + fraction)


@lru_cache(maxsize=256)
def _read(pattern: str) -> tuple[str, ...]:
    match = PATTERN.fullmatch(pattern)
    group, width, point, *rest = match.groups("") if match else ("",) * 6
    return group, width, point or ("," if group == "." else "."), *rest


def _own_pattern(number: Number) -> str:
    return "1,000.*" if "," in number.text else "0.*"


def unit_of(text: str) -> str:
    """What a number's cell holds beside its digits and sign."""
    return text.strip("0123456789,.-") and _DIGITS.sub("", text).strip(" +-−().")


def write_words(amount: Decimal, form: int, ordinal: bool, language: Language) -> str | None:
    """A whole number in words, in one of the language's forms of it."""
    if amount != int(amount) or not 0 <= amount < 1000:
        return None
    forms = language.number_words(int(amount), ordinal)
    return forms[form - 1 if form <= len(forms) else 0] if forms else None


def write_duration(minutes: Decimal, style: str, joint: str, language: Language) -> str | None:
    return write_seconds(int(minutes * 60), language, style, joint)
