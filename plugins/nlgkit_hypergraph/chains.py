"""The weights of rules 1 to 5: the chain over record types, and each type's chain over fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise

from attrs import frozen

from nlgkit import Scope
from nlgkit.records import Record
from nlgkit_align.counts import Table, refine, tabulate
from nlgkit_align.pieces import Cut, slot_of
from nlgkit_align.traits import Traits

# The start and the stop of a chain.
EDGE = "\n"
_UNSEEN = 0.1
_PROFILE_PRIOR = 5.0
_LEAST_PROFILE = 3


@frozen
class Chains:
    """Counts from the aligned texts. Chances are normalised over what an input has."""

    types: Table
    # The context is a slot, or a type's start, alone and with the record's profile.
    fields: Table
    profiled_fields: Table
    # Type or profile -> how many such records there were, and how many times a text turned to one.
    visits: dict[str, list[int]]
    texts: int

    @classmethod
    def learn(cls, cuts: Sequence[Cut], scope: Scope, traits: Traits) -> Chains:
        types, fields, profiled = (Counter[tuple[str, str]]() for _ in range(3))
        walks: Counter[tuple[Record, tuple[int, ...]]] = Counter()
        present: Counter[Record] = Counter()
        for cut in cuts:
            own = [
                (cut.records[index], tuple(piece.field for piece in pieces))
                for index, pieces in groupby(cut.pieces, lambda piece: piece.record)
            ]
            walks.update(own)
            types.update(pairwise([EDGE, *(record.type for record, _ in own), EDGE]))
            present.update(cut.inputs(scope))
        profile = cache(traits.profile)
        visits: dict[str, list[int]] = {}
        for record, count in present.items():
            for key in (record.type, f"\n{profile(record)}"):
                visits.setdefault(key, [0, 0])[0] += count
        for (record, walk), count in walks.items():
            for key in (record.type, f"\n{profile(record)}"):
                visits[key][1] += count
            slots = [slot_of(record, field) for field in walk]
            for before, after in pairwise([record.type + EDGE, *slots, EDGE]):
                fields[before, after] += count
                profiled[f"{before}\n{profile(record)}", after] += count
        return cls(
            tabulate(types),
            tabulate(fields),
            tabulate(profiled, least=_LEAST_PROFILE),
            {
                key: own
                for key, own in visits.items()
                if key[:1] != "\n" or own[0] >= _LEAST_PROFILE
            },
            len(cuts),
        )

    def salience(self, record: Record, profile: str) -> float:
        """How many times a text is expected to turn to this record."""
        seen, visited = self.visits.get(record.type, (1, 0))
        own_seen, own_visited = self.visits.get(f"\n{profile}", (0, 0))
        return (own_visited + visited / seen) / (own_seen + 1)

    def frequency(self, kind: str) -> float:
        """How many times an average text turns to a record of this type."""
        return (self.visits.get(kind, (0, 0))[1] + _UNSEEN) / self.texts

    def type_counts(self, before: str, kinds: Sequence[str]) -> list[float]:
        counts = self.types.get(before, {})
        return [counts.get(kind, 0) + _UNSEEN for kind in kinds]

    def field_chances(self, before: str, slots: Sequence[str], profile: str) -> list[float]:
        """The chance of each of `slots`, which are those that the record has, after `before`."""
        counts = self.fields.get(before, {})
        total = sum(counts.get(slot, 0) + _UNSEEN for slot in slots)
        prior = {slot: (counts.get(slot, 0) + _UNSEEN) / total for slot in slots}
        chances = refine(prior, self.profiled_fields.get(f"{before}\n{profile}"), _PROFILE_PRIOR)
        return [chances[slot] for slot in slots]
