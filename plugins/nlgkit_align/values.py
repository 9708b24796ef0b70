"""The ways in which a field's value becomes a word."""

import math
from collections.abc import Iterator
from enum import IntEnum

from nlgkit.numerals import amounts
from nlgkit.records import Number, Value, spell
from nlgkit.text import tokenise


class Way(IntEnum):
    """How a field emits a word. The last six are the paper's integer methods."""

    GENERAL = 0  # a word of the field, whatever its value
    NAMED = 1  # a word of the value's own distribution
    COPY = 2  # the whole value, or a whole item of a list
    PART = 3  # one word of the value
    EXACT = 4
    UP = 5
    DOWN = 6
    NEAREST = 7
    PLUS = 8
    MINUS = 9


ROUNDINGS = (Way.EXACT, Way.UP, Way.DOWN, Way.NEAREST)
ROUNDING_STEP = 5
# Geometric noise is cut off here, which keeps the table of (value, word) pairs small.
MAX_NOISE = 10


def read_number(token: str) -> float | None:
    found = amounts(token.removeprefix("-"))
    return found[0].value * (-1 if token[0] == "-" else 1) if found else None


def rounded(value: float, way: Way) -> float:
    """The number that one of `ROUNDINGS` says."""
    if way is Way.EXACT:
        return value
    steps = value / ROUNDING_STEP
    whole = {Way.UP: math.ceil(steps), Way.DOWN: math.floor(steps)}
    return ROUNDING_STEP * whole.get(way, math.floor(steps + 0.5))


def spoken_numbers(value: float) -> Iterator[tuple[Way, float]]:
    """Each number that may be said for a value, with the method that says it."""
    if not float(value).is_integer():
        yield Way.EXACT, value
        return
    for way in ROUNDINGS:
        yield way, rounded(value, way)
    for noise in range(1, MAX_NOISE + 1):
        yield Way.PLUS, value + noise
        yield Way.MINUS, value - noise


def spellings(value: Value) -> list[tuple[str, ...]]:
    """The token sequences that copy a value: `new_york` is also "new york"."""
    if isinstance(value, tuple):
        return [tokens for item in value for tokens in spellings(item)]
    text = spell(value)
    if isinstance(value, Number) and read_number(text) == value.value:
        return []
    forms = dict.fromkeys([text, text.replace("_", " ")])
    return [tokens for form in forms if (tokens := tuple(tokenise(form)))]
