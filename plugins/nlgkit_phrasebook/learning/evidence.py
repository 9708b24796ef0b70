"""The one test of evidence: is wording confined to rows of one kind, beyond chance?

A set of examples is an integer, with one bit for each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from math import ceil, floor, lgamma, log
from typing import NamedTuple

from nlgkit.records import Number
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature, at_least, at_most
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import NOISE, WEAK

# A number's values are tested at this many points at most.
_STEPS = 60


class Tie(NamedTuple):
    """Some wording is used only where these hold."""

    surprise: float
    conditions: tuple[Condition, ...] = ()
    # The examples in which they hold.
    holds: int = 0


def bits(numbers: Iterable[int]) -> int:
    numbers = list(numbers)
    found = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        found[number // 8] |= 1 << number % 8
    return int.from_bytes(found, "little")


def members(examples: int) -> Iterator[int]:
    while examples:
        lowest = examples & -examples
        yield lowest.bit_length() - 1
        examples ^= lowest


@lru_cache(maxsize=1 << 16)
def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def surprise(used: int, holds: int, scope: int) -> float:
    """How unlikely it is that so many of the examples `used` are among `holds` (Fisher's test)."""
    used, holds = used & scope, holds & scope
    total, size = scope.bit_count(), used.bit_count()
    held, hits = holds.bit_count(), (used & holds).bit_count()
    if hits * total <= size * held:
        return 0.0
    # The first term of the tail is most of it.
    ways = _log_choose(held, hits) + _log_choose(total - held, size - hits)
    return _log_choose(total, size) - ways


def confined(used: int, holds: int, scope: int) -> bool:
    """Whether the examples `used` lie within `holds`, but for noise."""
    inside = used & scope
    return _is_noise(scope & ~holds, inside, inside.bit_count(), scope.bit_count())


def _is_noise(others: int, used: int, size: int, total: int) -> bool:
    """Whether next to none of `size` uses, in `total` examples, are among some others."""
    strays = (used & others).bit_count()
    return not strays or strays <= NOISE * (size * others.bit_count() / total) - 0.5


def _rounded(number: float, way: Callable[[float], int]) -> float:
    """A quotient to three decimals, which a person can read."""
    return way(round(number * 1000, 6)) / 1000


class Evidence:
    def __init__(self, rows: Sequence[Row], lexicon: Lexicon) -> None:
        self.rows, self.lexicon = rows, lexicon
        self.everyone = (1 << len(rows)) - 1
        self._outcomes: dict[Feature, dict[str, int]] = {}
        self._steps: dict[str, list[tuple[float, float, int]]] = {}
        self._seen: dict[tuple[Feature, int, int], frozenset[str]] = {}
        self._holding: dict[Condition, int] = {}

    def outcomes(self, feature: Feature) -> dict[str, int]:
        """The examples that have each outcome."""
        if feature not in self._outcomes:
            found = defaultdict(list)
            for number, row in enumerate(self.rows):
                found[feature.read(row, self.lexicon)].append(number)
            self._outcomes[feature] = {outcome: bits(own) for outcome, own in found.items()}
        return self._outcomes[feature]

    def given(self, name: str) -> int:
        return self.everyone & ~self.outcomes(Feature("given", name)).get(EMPTY, 0)

    def holding(self, conditions: Iterable[Condition]) -> int:
        """The examples in which all the conditions hold."""
        found = self.everyone
        for each in conditions:
            if each not in self._holding:
                outcomes = self.outcomes(each.feature).items()
                self._holding[each] = sum(own for o, own in outcomes if each.allows(o))
            found &= self._holding[each]
        return found

    def seen(self, feature: Feature, used: int, scope: int) -> frozenset[str]:
        """The outcomes that some wording is used with, but for noise."""
        if (key := (feature, used, scope)) not in self._seen:
            inside = used & scope
            size, total = inside.bit_count(), scope.bit_count()
            self._seen[key] = frozenset(
                outcome
                for outcome, own in self.outcomes(feature).items()
                if own & inside and not _is_noise(own & scope, inside, size, total)
            )
        return self._seen[key]

    def tie(self, feature: Feature, used: int, scope: int) -> Tie:
        """How surprising it is that wording has only the outcomes that it is seen with."""
        outcomes = self.outcomes(feature).values()
        possible = len(outcomes if scope == self.everyone else [o for o in outcomes if o & scope])
        seen = self.seen(feature, used, scope)
        if not seen or len(seen) >= possible:
            return Tie(0)
        condition = Condition(feature, seen)
        holds = self.holding([condition])
        # Any other choice of outcomes would have done as well.
        luck = _log_choose(possible, len(seen)) - log(2)
        return Tie(surprise(used, holds, scope) - luck, (condition,), holds)

    def is_narrow(self, feature: Feature, tie: Tie, scope: int) -> bool:
        """Among many values and many texts, any word happens to shun a few."""
        many = len(self.outcomes(feature)) > 3 and feature.test == "value"
        return (tie.holds & scope).bit_count() <= (0.6 if many else 0.95) * scope.bit_count()

    def band(self, name: str, used: int, scope: int) -> Tie:
        """The same for the range of a number. It closes at what was seen, but for open ends."""
        steps = [step for step in self._ranked(name) if step[2] & scope]
        scope &= sum(own for _, _, own in steps)
        if not used & scope:
            return Tie(0)
        best, holds = Tie(0), scope
        sides = []
        for ordered, bound in ((steps, at_least), (steps[::-1], at_most)):
            outside, cut = 0, None
            for low, high, own in ordered:
                if own & used:
                    if outside and confined(used, ~outside, scope):
                        edge = _rounded(low, floor) if bound is at_least else _rounded(high, ceil)
                        cut = bound(name, edge), scope & ~outside
                    if (
                        not confined(used, ~(outside | own), scope)
                        and ((outside | own) & used).bit_count()
                        > NOISE * (used & scope).bit_count() / 2
                    ):
                        break
                outside |= own
            if cut:
                sides.append(cut[0])
                holds &= cut[1]
                one = Tie(surprise(used, cut[1], scope), (cut[0],), cut[1])
                best = max(best, one, key=lambda tie: tie.surprise)
        if len(sides) == 2:
            # A band could have lain anywhere.
            luck = log(scope.bit_count() / (holds.bit_count() or 1)) + 1
            both = Tie(surprise(used, holds, scope) - luck, tuple(sides), holds)
            # "Only" for 18,000 to 28,000 miles is for fewer too, unless many fewer went without.
            best = both if both.surprise > best.surprise + WEAK else best
        return best

    def _ranked(self, name: str) -> list[tuple[float, float, int]]:
        """A number's values in order, in steps: the least, the greatest, and their examples."""
        if name not in self._steps:
            found = defaultdict(list)
            for number, row in enumerate(self.rows):
                if isinstance(value := row.get(name), Number):
                    found[value.value].append(number)
            values = sorted(found)
            size = -(-len(values) // _STEPS) or 1
            self._steps[name] = [
                (own[0], own[-1], bits(n for value in own for n in found[value]))
                for start in range(0, len(values), size)
                for own in [values[start : start + size]]
            ]
        return self._steps[name]
