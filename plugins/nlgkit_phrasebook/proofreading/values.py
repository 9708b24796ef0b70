"""Finding a value in a text, in the book's formats or in any usual one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache

from babel.units import format_unit

from nlgkit.numerals import amounts
from nlgkit.records import Number, Record, Value, leaves, plain_value, spell
from nlgkit_phrasebook.formats.dates import as_date, as_minutes, write_date, write_time
from nlgkit_phrasebook.formats.numbers import write_duration
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.proofreading.words import Text

_DATES = ("d MMMM", "do MMMM", "d1 MMMM", "MMMM d", "MMMM do", "d MMM", "MMM d", "d/M", "dd/MM")
_TIMES = ("HH:mm", "H:mm?", "HH.mm", "H.mm", "h:mm?am", "h.mm?am", "h:mm", "h.mm", "Hhmm?")
_LARGER_UNITS = {7: "duration-week", 12: "duration-year", 60: "duration-hour"}


class Finder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._language = lexicon.language
        self.keys = lru_cache(maxsize=1 << 14)(self._keys)
        self.parts = lru_cache(maxsize=1 << 12)(self._parts)
        self._plural = lru_cache(maxsize=1 << 12)(lexicon.plural)
        self.forms = lru_cache(maxsize=1 << 12)(self._usual_forms)

    def _keys(self, form: str) -> list[str]:
        return Text(form.replace("_", " "), self._language).keys

    def find(self, text: Text, forms: Iterable[str]) -> list[range]:
        return [span for form in forms for span in text.find(self.keys(form))]

    def find_value(self, text: Text, value: Value, may_round: bool = False) -> list[range]:
        value = plain_value(value) if isinstance(value, str) else value
        spans = self.find(text, self.forms(value))
        if isinstance(value, Number):
            return spans + self.amounts(text, value.value, may_round)
        # A list in a column that was not read as one.
        if not spans and len(items := re.split(r"[;|] ?", spell(value))) > 1:
            found = [self.find_value(text, each) for each in items]
            return [span for own in found if all(found) for span in own]
        return spans or self.find(text, [self._plural(spell(value)) or ""])

    def _usual_forms(self, value: Value) -> list[str]:
        """The ways to write a value that need no example. Digits are found by their amount."""
        language, forms = self._language, list[str | None]()
        if isinstance(value, Number):
            whole = int(abs(value.value))
            if whole == abs(value.value) < 1000:
                forms += [*language.number_words(whole), *language.number_words(whole, True)]
            forms += self._in_larger_units(whole) if whole == value.value else ()
            return [each for each in forms if each and each not in language.articles]
        if moment := as_date(value):
            forms += self._dates(moment)
        if (minutes := as_minutes(value)) is not None:
            forms += [write_time(minutes, each) for each in _TIMES]
        first, _, rest = spell(value).partition(" ")
        # "Le Mans" loses its article in "au Mans".
        forms += [spell(value), rest * (first.casefold() in language.articles)]
        return [each for each in forms if each]

    def _in_larger_units(self, count: int) -> Iterator[str]:
        """14 as "two weeks"."""
        for size, unit in _LARGER_UNITS.items():
            whole, rest = divmod(count, size)
            if 0 < whole <= 24 and not rest:
                written = format_unit(whole, unit, locale=self._language.locale)
                for numeral in (str(whole), *self._language.number_words(whole)):
                    yield written.replace(str(whole), numeral)

    def find_compound(self, text: Text, value: Number, nouns: Sequence[str]) -> list[range]:
        """A number's word joined to one of these stems: "Dreizimmerwohnung"."""
        starts = tuple(form + noun for form in self.forms(value) for noun in nouns)
        found = (at for at, word in enumerate(text.words) if word.text.lower().startswith(starts))
        return [range(at, at + 1) for at in found]

    def _dates(self, moment: datetime) -> list[str | None]:
        local = self._language.locale.date_formats["long"].pattern
        patterns = [*_DATES, local, re.sub(r"\W*('\w+')?\W*y+\W*$", "", local)]
        return [write_date(moment, each, self._language) for each in patterns]

    def _parts(self, value: Value) -> list[str]:
        """The words that a value backs, though they do not say it whole: a date's year."""
        forms: list[str | None] = [spell(value)] * (as_minutes(value) is None)
        if isinstance(value, Number) and 60 <= value.value < 6000:
            forms.append(write_duration(Decimal(value.value), "long", " ", self._language))
        elif moment := as_date(value):
            forms.append(write_date(moment, "EEEE d MMMM y", self._language))
        return [key for each in forms if each for key in self.keys(each)]

    def amounts(self, text: Text, amount: float, may_round: bool) -> list[range]:
        """Where digits give this amount, alone or with a word such as "million"."""
        found, keys = [], text.keys
        for at in text.numerals:
            scale = self._scales.get(keys[at + 1], 1) if at + 1 < len(keys) else 1
            if is_amount(keys[at], amount, may_round, scale):
                found.append(range(at, at + 1 + (scale > 1)))
            elif scale > 1 and is_amount(keys[at], amount):
                found.append(range(at, at + 1))
        return found

    @cached_property
    def _scales(self) -> dict[str, int]:
        """CLDR's words for thousands, millions and more."""
        formats = self._language.locale.compact_decimal_formats
        return {
            key: int(magnitude)
            for style in ("short", "long")
            for patterns in formats[style].values()
            for magnitude, pattern in patterns.items()
            if pattern.pattern.count("0") == 1
            for key in self.keys(pattern.pattern.replace("0", ""))[:1]
        }


def is_amount(numeral: str, amount: float, may_round: bool = False, scale: float = 1) -> bool:
    """Whether digits give an amount, less its sign. A number of millions is always rounded."""
    for number, decimals, _, _ in amounts(numeral):
        unit = 10.0**-decimals
        rounds = (may_round or scale > 1) and number >= 3 * unit
        if abs(number * scale - abs(amount)) <= unit * scale / 2 * rounds + 1e-9:
            return True
    return False


def items_of(value: Value) -> list[Value]:
    """The single values of a list or a group."""
    if isinstance(value, Record):
        value = tuple(each.value for each in leaves(value))
    return (
        [item for each in value for item in items_of(each)] if isinstance(value, tuple) else [value]
    )
