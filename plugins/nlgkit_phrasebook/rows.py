"""An input as one row: a value for each name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from attrs import frozen

from nlgkit.records import Field, Record, Value, leaves, spell

# The name of an input's type, where inputs differ in type: `ask` or `inform`.
TYPE = "(type)"
# The value of a slot that has none, as in `ask(colour)`.
ASKED = "(asked)"

# An empty cell has no entry. The value of a group is a tuple of records, one for each member.
Row: TypeAlias = dict[str, Value]

_NUMBERED = re.compile(r"(.*?\D)[._ #-]?(\d{1,3})")


class Place(NamedTuple):
    """Where a value stands in its input."""

    record: int
    field: str | None


@frozen(cache_hash=True)
class Layout:
    """How the inputs of one dataset are built. A name that comes again is `name#2`."""

    # Inputs have several records, so values are named `type.field`.
    qualified: bool = False
    # The types of inputs that are single records. With several, the type is a value too.
    types: tuple[str, ...] = ()

    @classmethod
    def of(cls, inputs: Sequence[Sequence[Record]]) -> Layout:
        if any(len(records) > 1 for records in inputs):
            return cls(qualified=True)
        return cls(types=tuple(sorted({records[0].type for records in inputs})))

    def read(self, records: Sequence[Record]) -> tuple[Row, dict[str, Place]]:
        """The row, and where each of its values came from. The places must not be changed."""
        shape = []
        values: list[Value] = []
        for record in records:
            fields: Sequence[Field] = record.fields
            if Record in map(type, own := [each.value for each in fields]):
                fields = tuple(leaves(record))
                own = [each.value for each in fields]
            shape.append((record.type, *[each.name for each in fields]))
            if self.says_type(len(fields)):
                values.append(record.type)
            values += own
        places = _places(self, tuple(shape))
        if all(values):
            return dict(zip(places, values, strict=True)), places
        pairs = zip(places, values, strict=True)
        return {name: ASKED if v is None else v for name, v in pairs if v != ()}, places

    def says_type(self, field_count: int) -> bool:
        return len(self.types) > 1 or not field_count


@lru_cache(maxsize=4096)
def _places(layout: Layout, shape: tuple[tuple[str, ...], ...]) -> dict[str, Place]:
    places: dict[str, Place] = {}
    types: Counter[str] = Counter()
    for index, (kind, *fields) in enumerate(shape):
        types[kind] += 1
        prefix = f"{kind}." if layout.qualified else ""
        member, current = types[kind], set[str | None]()
        for field in [None] * layout.says_type(len(fields)) + fields:
            # `name, price, name, price`: a new member starts whenever a field comes again.
            if field in current:
                member, current = member + 1, set()
            current.add(field)
            name = prefix + (field or TYPE) + (f"#{member}" if member > 1 else "")
            while name in places:
                name += "#"
            places[name] = Place(index, field)
    return places


def label_of(value: Value) -> str:
    """A value without its letter case, for comparing. An empty cell's is ""."""
    return spell(value).casefold()


def is_zero(label: str) -> bool:
    """Whether a label is a zero, with any number of decimals."""
    return label[:1] == "0" and not label.strip("0.,")


@lru_cache(maxsize=4096)
def numbered_stem(name: str) -> tuple[str, int] | None:
    """`("stop", 2)` for `stop.2`."""
    match = _NUMBERED.fullmatch(name)
    return (match[1].rstrip("._ #-"), int(match[2])) if match else None


def fold_group(row: Row, name: str, stems: Sequence[str]) -> list[str]:
    """Replace numbered columns with one list of their members, and give the names replaced."""
    members: dict[int, list[Field]] = {}
    folded = [key for key in row if (found := numbered_stem(key)) and found[0] in stems]
    for key in folded:
        stem, number = numbered_stem(key) or ("", 0)
        members.setdefault(number, []).append(Field(stem, row.pop(key)))
    if members:
        row[name] = tuple(Record(name, tuple(members[number])) for number in sorted(members))
    return folded
