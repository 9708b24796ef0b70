"""The check of a text by a glossary: what a domain knows that noisy examples cannot teach.

A sentence is read as a row of terms, such as "sunny" and "a high near 70". It passes if nothing
else stands in it, and each term is true of the records.
"""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import frozen

from nlgkit.check import Verdict
from nlgkit.errors import CannotSayError
from nlgkit.records import Number, Record, Value
from nlgkit.text import one_line

_SLOT = re.compile(r"\{([A-Za-z][\w-]*\.[\w-]+)\}")
_NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]+)?"
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?!\S)|\Z)", re.DOTALL)
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.%])")


class Values:
    """An input's values, by names such as `temperature.max`."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            self._records[record.type].append(record)

    def each(self, name: str) -> list[Value]:
        """The field's value in each record of its type, or None where one lacks it."""
        kind, _, field = name.partition(".")
        return [record.get(field) for record in self._records.get(kind, ())]

    def first(self, name: str) -> Value:
        return next(iter(self.each(name)), None)

    def number(self, name: str) -> float:
        """NaN where there is none, so that every comparison fails."""
        value = self.first(name)
        return value.value if isinstance(value, Number) else math.nan


@frozen
class Term:
    """Words that claim something.

    `pattern` is a regular expression for lower-case text. In it, `{type.field}` stands for that
    field's number or its code's words, and must agree with the records.
    """

    pattern: str
    # Whatever else must hold.
    holds: Callable[[Values, re.Match[str]], bool] = lambda *_: True
    # The fields that its own words say.
    says: Callable[[re.Match[str]], Iterable[str]] = lambda _: ()


class Claim(NamedTuple):
    term: Term
    match: re.Match[str]
    # Each field that it copies, with the words or digits that stand for it.
    slots: tuple[tuple[str, str], ...]


class Reading(NamedTuple):
    """A sentence's claims, and the rest of it from the first word that is in no term."""

    text: str
    claims: tuple[Claim, ...]
    unread: str
    # The fields that it speaks of, and their record types.
    says: tuple[str, ...]
    types: frozenset[str]


class Glossary(ABC):
    """All that texts may say of a domain's records, and what they must."""

    terms: Sequence[Term]
    # What may stand between two terms of a sentence.
    joint = ", "
    # Field -> code -> its words, in lower case.
    codes: Mapping[str, Mapping[str, str]] = {}
    # Field -> the step that its number may be rounded to.
    steps: Mapping[str, float] = {}
    # The record types, in the order in which texts speak of them.
    order: Sequence[str] = ()

    def __init__(self) -> None:
        self._patterns = [(each, *self._compile(each.pattern)) for each in self.terms]
        self._joint = re.compile(self.joint)
        self.read = lru_cache(maxsize=1 << 14)(self._read)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    @abstractmethod
    def owed(self, values: Values) -> Collection[str]:
        """The record types that a text about these values must speak of."""

    @abstractmethod
    def plain(self, values: Values, types: Collection[str]) -> Iterable[str]:
        """The plainest sentences that say these owed types."""

    def check(self, records: Sequence[Record], text: str) -> Verdict:
        """What is wrong with a text about these records, whoever wrote it."""
        values = Values(records)
        readings = [self.read(each[0]) for each in sentences_in(text)]
        return Verdict(
            tuple(sorted(set(self.owed(values)) - _types(readings))),
            tuple(f'"{each.unread}"' for each in readings if each.unread),
            tuple(
                f'"{claim.match[0]}"'
                for each in readings
                for claim in each.claims
                if not self._holds(claim, values)
            ),
        )

    def is_true(self, reading: Reading, values: Values) -> bool:
        return not reading.unread and all(self._holds(each, values) for each in reading.claims)

    def mend(
        self, values: Values, readings: Iterable[Reading], ignored: Collection[str] = ()
    ) -> list[Reading]:
        """The sentences that are true and say something new, and plain ones for what they lack."""
        kept, said = list[Reading](), set[str]()
        for each in readings:
            if said.isdisjoint(each.types) and self.is_true(each, values):
                kept.append(each)
                said |= each.types
        owed = set(self.owed(values)).difference(ignored)
        added = self._plain(values, owed, kept)
        # A plain sentence may say more than was lacking. What it would repeat gives way to it.
        if repeated := said & _types(added):
            kept = [each for each in kept if repeated.isdisjoint(each.types)]
            added = self._plain(values, owed, kept)
        for each in added:
            later = (n for n, other in enumerate(kept) if self._rank(other) > self._rank(each))
            kept.insert(next(later, len(kept)), each)
        if lacking := owed - _types(kept):
            raise CannotSayError(f"No sentence truly says {', '.join(sorted(lacking))} here.")
        return kept

    def _plain(self, values: Values, owed: set[str], kept: list[Reading]) -> list[Reading]:
        readings = map(self.read, self.plain(values, owed - _types(kept)))
        return [each for each in readings if self.is_true(each, values)]

    def _rank(self, reading: Reading) -> int:
        return min((n for n, kind in enumerate(self.order) if kind in reading.types), default=0)

    def _compile(self, pattern: str) -> tuple[re.Pattern[str], list[str]]:
        """The expression, and the field of each of its groups `_0`, `_1` and so on."""
        names: list[str] = []

        def group(slot: re.Match[str]) -> str:
            names.append(slot[1])
            words = sorted(self.codes.get(slot[1], {}).values(), key=len, reverse=True)
            return f"(?P<_{len(names) - 1}>{'|'.join(map(re.escape, words)) or _NUMBER})"

        return re.compile(rf"(?:{_SLOT.sub(group, pattern)})(?!\w)"), names

    def _read(self, sentence: str) -> Reading:
        text = _SPACE_BEFORE_MARK.sub("", one_line(sentence).lower())
        claims, start, end = list[Claim](), 0, 0
        while claim := self._longest(text, start):
            claims.append(claim)
            end = claim.match.end()
            if not (joint := self._joint.match(text, end)):
                break
            start = joint.end()
        # A sentence that breaks off is no sentence.
        unread = "" if claims and text[end:] == "." else text[end:].strip(" ,.") or text
        names = (n for c in claims for n in (*c.term.says(c.match), *(n for n, _ in c.slots)))
        says = tuple(dict.fromkeys(names))
        types = frozenset(name.partition(".")[0] for name in says)
        return Reading(sentence, tuple(claims), unread, says, types)

    def _longest(self, text: str, start: int) -> Claim | None:
        claims = []
        for term, pattern, names in self._patterns:
            if match := pattern.match(text, start):
                slots = ((name, match[f"_{n}"]) for n, name in enumerate(names))
                claims.append(Claim(term, match, tuple(each for each in slots if each[1])))
        return max(claims, key=lambda each: each.match.end(), default=None)

    def _holds(self, claim: Claim, values: Values) -> bool:
        agree = (self._agrees(name, words, values) for name, words in claim.slots)
        return all(agree) and claim.term.holds(values, claim.match)

    def _agrees(self, name: str, words: str, values: Values) -> bool:
        if name in self.codes:
            code = values.first(name)
            return isinstance(code, str) and self.codes[name].get(code) == words
        said, value, step = float(words), values.number(name), self.steps.get(name, 0)
        return said == value or (step > 0 and said % step == 0 and abs(said - value) <= step / 2)


def sentences_in(text: str) -> list[re.Match[str]]:
    return list(_SENTENCE.finditer(text))


def _types(readings: Iterable[Reading]) -> set[str]:
    return {kind for each in readings for kind in each.types}
