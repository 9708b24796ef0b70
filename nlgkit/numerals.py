"""The amounts that a numeral can stand for, whatever its country's marks."""

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 50
# The whole part, plain or in groups (of two in India), and then the fraction.
_NUMERAL = r"(\d*|[1-9]\d{0,2}([GROUP'’ \u00a0\u202f])(?:\d{2,3}\2){0,4}\d{3})(?:[POINT](\d+))?"
_PATTERNS = {
    point: re.compile(_NUMERAL.replace("GROUP", group).replace("POINT", point))
    for point, group in (".,", ",.")
}


class Amount(NamedTuple):
    value: float
    decimals: int
    # The marks that this reading takes to part the thousands, if any, and the fraction.
    group: str
    point: str


@lru_cache(maxsize=1024)
def amounts(numeral: str) -> tuple[Amount, ...]:
    """Each reading of some digits and marks, with no sign: "1,250" is 1250, or else 1.25."""
    found: dict[float, Amount] = {}
    for point, pattern in _PATTERNS.items() if 0 < len(numeral) <= _LONGEST else ():
        if match := pattern.fullmatch(numeral):
            whole, group, fraction = match.groups("")
            value = float(f"{whole.replace(group, '')}.{fraction}")
            found.setdefault(value, Amount(value, len(fraction), group, point))
    return tuple(found.values())
