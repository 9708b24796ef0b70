"""The names of events' values in comments, and the wording that is left around them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cache, lru_cache

from nlgkit import Dataset, Record
from nlgkit.records import leaves, spell

Words = tuple[str, ...]
# A comment's words, and the event that they are taken to mean.
Reading = tuple[Words, Record]
# Words and slots: ("pink4", "shoots") is (0, "shoots"), if Pink4 is the event's first value.
Wording = tuple[str | int, ...]
# An event's type, and each field with its value, or with None for any participant.
Kind = tuple[str, tuple[tuple[str, str | None], ...]]

# The slot for the name of a participant that the event lacks.
STRANGER = -1
# A field with no more values than this may be a status, each with a wording of its own.
_FEW_VALUES = 8


def participants_of(dataset: Dataset) -> set[str]:
    """The values that stand in for each other in any wording, as players do.

    Each is one of many in its field, and takes part in several types of event. A card's colour is
    neither, and "is sent off" does not carry over from red to yellow.
    """
    fields, types = defaultdict(set), defaultdict(set)
    for event in {*dataset.events, *(e for each in dataset.examples for e in each.records)}:
        for each in leaves(event):
            if isinstance(each.value, str):
                fields[each.name].add(each.value)
                types[each.value].add(event.type)
    many = (value for own in fields.values() if len(own) > _FEW_VALUES for value in own)
    return {value for value in many if len(types[value]) > 1}


class Names:
    """`names` are by a value's spelling. `matched` shows which values the comments do name."""

    def __init__(
        self,
        names: Mapping[str, Iterable[Words]],
        matched: Iterable[Reading] = (),
        participants: Container[str] = (),
    ) -> None:
        self._owners: dict[Words, set[str]] = defaultdict(set)
        for value, own in names.items():
            for name in filter(None, own):
                self._owners[name].add(value)
        self._lengths = sorted({len(name) for name in self._owners}, reverse=True)
        self.split, self.kind = cache(self._split), cache(self._kind)
        # How many more of the comments name it than do not: for a value, a field, and a name.
        self._balances: dict[object, int] = Counter()
        for words, event in matched:
            values = {value for _, value in values_of(event)}
            found = {part for part in self.split(words) if isinstance(part, tuple)}
            named = {value for name in found for value in self._owners[name]}
            for field, value in values_of(event):
                for key in value, (event.type, field):
                    self._balances[key] += 1 if value in named else -1
            for name in found:
                self._balances["name", name] += 1 if self._owners[name] & values else -1
        self._known = set(names)
        self._participants = {value for value in names if value in participants}

    def _kind(self, event: Record) -> Kind:
        """Events of one kind differ only in named participants, so they share wordings."""
        free = self._participants.intersection(self._named(event))
        return event.type, tuple((f, None if v in free else v) for f, v in values_of(event))

    def is_named(self, event: Record, field: str) -> bool:
        return self._balances[event.type, field] >= 0

    def wording(self, words: Words, event: Record) -> Wording:
        values = [value for _, value in values_of(event)]
        found: list[str | int] = []
        for part in self.split(words):
            if isinstance(part, str):
                # "Pink4's" may be one token.
                name = (part.partition("'")[0],)
                found.append(STRANGER if self._is_stranger(name, values) else part)
            elif own := [n for n, value in enumerate(values) if value in self._owners[part]]:
                found.append(next((n for n in own if n not in found), own[0]))
            else:
                found += [STRANGER] if self._is_stranger(part, values) else part
        return tuple(found)

    def said(self, words: Words, event: Record) -> list[bool]:
        """For each value of the event that comments name, whether these words do."""
        names = [part for part in self.split(words) if isinstance(part, tuple)]
        return [any(value in self._owners[name] for name in names) for value in self._named(event)]

    def fits(self, words: Words, event: Record) -> bool:
        """Whether the words name the event's participants, and no others."""
        wording, fields = self.wording(words, event), self.kind(event)[1]
        values = [value for _, value in values_of(event)]
        said = {values[each] for each in wording if isinstance(each, int) and each != STRANGER}
        owed = {value for value, (_, fixed) in zip(values, fields, strict=True) if fixed is None}
        return owed <= said and STRANGER not in wording

    def omits(self, words: Words, event: Record) -> bool:
        """Whether the words leave out a participant, even one that its comments seldom name."""
        names = (part for part in self.split(words) if isinstance(part, tuple))
        named = {value for name in names for value in self._owners[name]}
        return any(v in self._participants and v not in named for _, v in values_of(event))

    def without(self, words: Words) -> Words:
        """("pink", "goalie", "saves") -> ("saves",)."""
        return tuple(part for part in self.split(words) if isinstance(part, str))

    def reword(self, words: Words, event: Record, wording: Wording) -> Words:
        """The wording, with the names that these words have for its slots."""
        values = [value for _, value in values_of(event)]
        parts = reversed(self.split(words))
        names = {v: part for part in parts if isinstance(part, tuple) for v in self._owners[part]}
        return tuple(
            word
            for each in wording
            for word in ((each,) if isinstance(each, str) else names[values[each]])
        )

    def _named(self, event: Record) -> list[str]:
        """The event's values that comments mostly name."""
        return [
            value
            for field, value in values_of(event)
            if value in self._known and self._balances[value] >= 0 and self.is_named(event, field)
        ]

    def _is_stranger(self, name: Words, values: Iterable[str]) -> bool:
        owners = self._participants.intersection(self._owners.get(name, ()))
        return bool(owners) and owners.isdisjoint(values) and self._balances["name", name] >= 0

    def _split(self, words: Words) -> tuple[str | Words, ...]:
        """The words, with each name as one tuple."""
        parts: list[str | Words] = []
        at = 0
        while at < len(words):
            runs = (words[at : at + length] for length in self._lengths)
            name = next((run for run in runs if run in self._owners), None)
            parts.append(name or words[at])
            at += len(name) if name else 1
        return tuple(parts)


@lru_cache(maxsize=1 << 14)
def values_of(event: Record) -> list[tuple[str, str]]:
    return [(each.name, spell(each.value)) for each in leaves(event)]
