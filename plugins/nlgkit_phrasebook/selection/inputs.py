"""An input of many records as a row, and as a vector for the trees."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nlgkit.records import Number
from nlgkit_phrasebook.conditions import has_value
from nlgkit_phrasebook.rows import Row, label_of

Floats = NDArray[np.float32]

MISSING = -1e9
# The label of a vector's entry that holds a number. Any other value has an entry of its own.
NUMERIC = "#"
# `rain.risk (any)` lists the different risks that an input's `rain` records have.
POOLED = " (any)"
# The precondition of a sentence that the records do not back. No row meets it.
STRICT = "(strict)"
UNBACKED = has_value(STRICT, "false")


def type_of(name: str) -> str:
    return name.partition(".")[0]


def field_of(name: str) -> str:
    """A name, whichever of the repeated records it is in."""
    return name.partition("#")[0].removesuffix(POOLED)


@lru_cache(maxsize=4096)
def pools(names: tuple[str, ...]) -> dict[str, list[str]]:
    """For each field of repeated records, the names of its values."""
    repeated = {type_of(name) for name in names if "#" in name}
    found: dict[str, list[str]] = {}
    for name in names:
        if type_of(name) in repeated:
            found.setdefault(field_of(name) + POOLED, []).append(name)
    return found


def pooled(row: Row) -> Row:
    """The row with its pooled values."""
    return row | {
        pool: tuple(sorted(map(label_of, {row[name] for name in names})))
        for pool, names in pools(tuple(row)).items()
    }


def entries(row: Row) -> list[tuple[str, str]]:
    """Each value's entry in a vector. Of a list, the trees know only that it is there."""
    return [
        (name, NUMERIC if isinstance(v, Number) else "" if isinstance(v, tuple) else label_of(v))
        for name, v in row.items()
    ]


def vector_of(row: Row, columns: Mapping[tuple[str, str], int]) -> Floats:
    """The last entry takes the values that have none of their own."""
    vector = np.full(len(columns) + 1, MISSING, np.float32)
    vector[[columns.get(each, -1) for each in entries(row)]] = [
        max(-1e30, min(v.value, 1e30)) if isinstance(v, Number) else 1 for v in row.values()
    ]
    return vector
