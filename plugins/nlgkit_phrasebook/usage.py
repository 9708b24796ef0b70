"""How the examples used words, for checking and parsing texts that the book did not write.

A book keeps a few sentences, and a writer may use any wording that the examples did.
"""

import json
from typing import NamedTuple

import cattrs
from attrs import field, frozen

from nlgkit.errors import InputError

USAGE = "usage "


class Cue(NamedTuple):
    """Some words go only with these values of a column: "low price" with `cheap`."""

    column: str
    # With none, they go with any value, but not with an empty cell.
    labels: tuple[str, ...]
    # Minus the log of the chance that this is a coincidence.
    strength: float
    # Those of the values that they say, with no need to copy them.
    says: tuple[str, ...] = ()


@frozen
class Usage:
    """Words are stems, and values are in lower case."""

    # Those that stood for no value. A number is kept with each word beside it: "15 minut".
    words: tuple[str, ...] = ()
    cues: dict[str, Cue] = field(factory=dict)
    # For each column, the words that stood before its value ("from _") and after it ("_ km"),
    # and the other columns that did ("{town} _").
    neighbours: dict[str, tuple[str, ...]] = field(factory=dict)
    # Those that stood beside nothing but the values of some columns: "Mr _".
    signposts: dict[str, tuple[str, ...]] = field(factory=dict)
    # For each column, the values whose words several examples show, and those that often lack any.
    worded: dict[str, tuple[str, ...]] = field(factory=dict)
    unsaid: dict[str, tuple[str, ...]] = field(factory=dict)
    # The columns that no example leaves empty.
    full: tuple[str, ...] = ()
    # The columns of names or categories in which hardly any example has a value of its own.
    closed: tuple[str, ...] = ()
    # The pairs of columns from which some figure was worked out.
    operands: tuple[tuple[str, str], ...] = ()
    # What the book's conditions would hold against the examples themselves.
    excused: tuple[str, ...] = ()
    # The required columns that examples often leave out, and those that they give only by a figure.
    omitted: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    # For columns that share their codes, the word for each code: "technolog" for `tech`.
    aliases: dict[str, dict[str, str]] = field(factory=dict)
    # For a term of `cues`, the other columns that explain it nearly as well.
    rivals: dict[str, tuple[Cue, ...]] = field(factory=dict)


def show_usage(usage: Usage) -> str:
    return USAGE + json.dumps(cattrs.unstructure(usage), ensure_ascii=False, separators=(",", ":"))


def read_usage(line: str) -> Usage:
    try:
        return cattrs.structure(json.loads(line.removeprefix(USAGE)), Usage)
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise InputError("This `usage` line is damaged. Delete it, or export it again.") from None
