"""Preconditions: tests on a row, under which some wording is true."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from nlgkit.records import Number, Value, spell
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.formats.durations import as_seconds
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import Row, label_of

# The outcome of any test on an empty cell.
EMPTY = ""
GIVEN = "given"
SIGNS = ("negative", "zero", "positive")
COUNTS = ("one", "two", "few", "many", "other")
# The class of a noun that neither the book nor its language knows.
UNKNOWN = "unknown"


class Feature(NamedTuple):
    """A test on one value.

    | test | outcomes |
    | `given` | `GIVEN` |
    | `value` | the value, in lower case |
    | `sign` | `SIGNS` |
    | `count` | `COUNTS`: the plural class of a number, or of a list's length |
    | `class` | the noun's class, such as "feminine" |
    | `order` | "<", "=" or ">", against another name or a number. Unequal names give "≠" |
    """

    test: Literal["given", "value", "sign", "count", "class", "order"]
    name: str
    other: str | float = ""

    @property
    def names(self) -> tuple[str, ...]:
        paired = isinstance(self.other, str) and self.other
        return (self.name, str(self.other)) if paired else (self.name,)

    def read(self, row: Row, lexicon: Lexicon) -> str:
        test, name, other = self
        if (value := row.get(name)) is None:
            return EMPTY
        if test == "value":
            return label_of(value)
        if test == "given":
            return GIVEN
        if test == "class":
            if isinstance(value, tuple) and len(value) > 1:
                return "plural"
            return lexicon.noun_class(spell(value)) or UNKNOWN
        if test == "count":
            if isinstance(value, tuple):
                one = len(value) == 1 and "plural" not in lexicon.noun_class(spell(value))
                return "one" if one else "other"
            found = lexicon.language.plural_class(value.value) if isinstance(value, Number) else ""
            return found if found in COUNTS else "other"
        if test == "sign":
            if not isinstance(value, Number):
                return UNKNOWN
            return SIGNS[(value.value >= 0) + (value.value > 0)]
        if isinstance(other, str):
            if (partner := row.get(other)) is None:
                return EMPTY
            if not (isinstance(value, Number) and isinstance(partner, Number)):
                if (a := _moment(value)) and (b := _moment(partner)) and a[0] == b[0]:
                    return "<" if a < b else ">" if a > b else "="
                return "=" if label_of(value) == label_of(partner) else "≠"
            other = partner.value
        if not isinstance(value, Number):
            return "≠"
        return "<" if value.value < other else ">" if value.value > other else "="


@lru_cache(maxsize=4096)
def _moment(value: Value) -> tuple[str, float] | None:
    """A date or a time as its kind and an amount, for comparing."""
    if day := as_date(value):
        return "date", day.toordinal() + (as_minutes(value) or 0) / (24 * 60)
    return None if (seconds := as_seconds(value, True)) is None else ("time", seconds)


class Condition(NamedTuple):
    """A feature has one of some outcomes or, if `negated`, none of them."""

    feature: Feature
    outcomes: frozenset[str]
    negated: bool = False

    def allows(self, outcome: str) -> bool:
        return (outcome in self.outcomes) != self.negated

    def holds(self, row: Row, lexicon: Lexicon) -> bool:
        return self.allows(self.feature.read(row, lexicon))


def has_value(name: str, *labels: str) -> Condition:
    return Condition(Feature("value", name), frozenset(labels))


def at_least(name: str, bound: float) -> Condition:
    return Condition(Feature("order", name, bound), frozenset("=>"))


def at_most(name: str, bound: float) -> Condition:
    return Condition(Feature("order", name, bound), frozenset("<="))


class Checklist:
    """Many conditions checked at once: each is a bit of one integer."""

    def __init__(self, conditions: Iterable[Condition], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._bits = {each: 1 << n for n, each in enumerate(dict.fromkeys(conditions))}
        self._all_but_negated = self.mask(each for each in self._bits if not each.negated)
        self._by_outcome: dict[Feature, dict[str, int]] = {}
        for condition, bit in self._bits.items():
            masks = self._by_outcome.setdefault(condition.feature, {})
            for outcome in condition.outcomes:
                masks[outcome] = masks.get(outcome, 0) | bit

    def mask(self, conditions: Iterable[Condition]) -> int:
        return sum({self._bits[each] for each in conditions})

    def conditions(self, mask: int) -> list[Condition]:
        return [condition for condition, bit in self._bits.items() if mask & bit]

    def failed(self, row: Row) -> int:
        """The bits of the conditions that do not hold."""
        matched, lexicon = 0, self._lexicon
        for feature, masks in self._by_outcome.items():
            matched |= masks.get(feature.read(row, lexicon) if feature[1] in row else EMPTY, 0)
        return matched ^ self._all_but_negated
