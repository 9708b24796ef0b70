"""Coarse descriptions of records, for models that condition on values."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from attrs import frozen

from nlgkit.records import Field, Number, Record, Value, spell

_BINS = 8
# A closed field has few values, and they recur. An open one names or counts things.
_FEW_VALUES, _RECURRENCE = 20, 4


@lru_cache(maxsize=1 << 12)
def slot_name(kind: str, field: str | None) -> str:
    """What models call a field of a record type, or the type's null field."""
    return f"{kind}\t" if field is None else f"{kind}\t.{field}"


@frozen(eq=False)
class Traits:
    """Numbers fall into bins, and only a closed field keeps its values."""

    cuts: dict[str, list[float]]
    closed: dict[str, bool]

    @classmethod
    def learn(cls, counted: Iterable[tuple[Record, int]]) -> Traits:
        """From distinct records, each with its count."""
        numbers: dict[str, Counter[float]] = defaultdict(Counter)
        others: dict[str, Counter[Value]] = defaultdict(Counter)
        for record, count in counted:
            for each in record.fields:
                slot = slot_name(record.type, each.name)
                if isinstance(each.value, Number):
                    numbers[slot][each.value.value] += count
                else:
                    others[slot][each.value] += count
        return cls(
            {slot: _quantiles(seen) for slot, seen in numbers.items()},
            {slot: slot not in numbers and _is_closed(seen) for slot, seen in others.items()},
        )

    def level(self, kind: str, field: Field) -> str:
        """A number's bin, or any other value as it is spelled."""
        cuts = self.cuts.get(slot_name(kind, field.name))
        if cuts is not None and isinstance(field.value, Number):
            return f"bin {bisect_left(cuts, field.value.value)}"
        return spell(field.value)

    def of(self, record: Record) -> list[str]:
        """A trait for each field."""
        traits = []
        for each in record.fields:
            slot = slot_name(record.type, each.name)
            telling = slot in self.cuts or self.closed.get(slot)
            traits.append(f"{each.name}={self.level(record.type, each)}" if telling else each.name)
        return traits

    def profile(self, record: Record) -> str:
        """The type with all the traits."""
        return _profile(self, record)


# Each field of a record asks for it in turn.
@lru_cache(maxsize=16)
def _profile(traits: Traits, record: Record) -> str:
    return "\t".join([record.type, *sorted(traits.of(record))])


def _is_closed(seen: Counter[Value]) -> bool:
    few = len(seen) <= min(_FEW_VALUES, seen.total() / _RECURRENCE)
    return few and all(value is None or isinstance(value, str) for value in seen)


def _quantiles(seen: Counter[float]) -> list[float]:
    values = sorted(seen)
    if len(values) <= _BINS:
        return values[:-1]
    below = np.cumsum([seen[value] for value in values])
    # Where one value, such as zero, fills most bins, the rest are still told apart.
    marks = np.arange(1, _BINS) / _BINS
    commonest = max(values, key=seen.__getitem__)
    if 2 * seen[commonest] > below[-1]:
        rest = _quantiles(Counter({v: n for v, n in seen.items() if v != commonest}))
        return sorted({commonest, *rest[::2]})
    return sorted({values[i] for i in np.searchsorted(below, marks * below[-1])})
