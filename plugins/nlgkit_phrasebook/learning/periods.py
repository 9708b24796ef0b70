"""Periods: two dates that a sentence gives together, as in "from 7 to 25 May"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.conditions import EMPTY, GIVEN, Condition, Feature, at_least, at_most
from nlgkit_phrasebook.expressions import quote
from nlgkit_phrasebook.learning.evidence import Evidence, members
from nlgkit_phrasebook.learning.sentences import Sentence, Token

# The most tokens between a period's two dates.
_APART = 4


class _Period(NamedTuple):
    at: int
    first: str
    last: str
    # The first date's format, and the last one's.
    own: Format
    full: Format
    is_listed: bool

    @property
    def month(self) -> str:
        return f"(month of {self.first} and {self.last})"

    @property
    def days(self) -> str:
        return f"({self.first} to {self.last})"


class Periods:
    def __init__(self, uses: Mapping[Sentence, int], formats: Mapping[str, Format]) -> None:
        self._formats = formats
        # How the first date is written when it shares the last one's month.
        self._short: dict[tuple[str, Format], Format] = {}
        self._listed: dict[str, int] = {}
        self.sources: dict[str, str] = {}
        for sentence, used in uses.items():
            for each in self._find(sentence):
                operands = f"{quote(each.first)}, {quote(each.last)}"
                if "M" not in each.own[0] and sentence[each.at + 1].space:
                    self._short.setdefault((each.month, each.full), each.own)
                    self.sources[each.month] = f"same_month({operands})"
                if each.is_listed:
                    self._listed[each.days] = self._listed.get(each.days, 0) | used
                    self.sources[each.days] = f"days({operands})"

    def attach(self, sentence: Sentence, evidence: Evidence) -> Sentence:
        """The first date gets its month, and "7 and 8 May" keeps to dates that are as close."""
        tokens = list(sentence)
        for each in self._find(sentence):
            token = sentence[each.at]
            if (each.month, each.full) in self._short:
                token = _written(token, each, each.full if "M" not in each.own[0] else each.own)
            elif "M" not in each.own[0]:
                token = token._replace(slot=token.slot and token.slot._replace(format=each.full))
            if each.is_listed:
                rows = (evidence.rows[n] for n in members(self._listed[each.days]))
                gaps = [row[each.days].value for row in rows]  # type: ignore[union-attr]
                # One writer's two separate days do not make any two dates a pair.
                most = 1.0 if 1 in gaps else max(gaps)
                bounds = at_least(each.days, min(gaps)), at_most(each.days, most)
                token = token._replace(conditions=token.conditions.union(bounds))
            tokens[each.at] = token
        return tuple(tokens)

    def shortened(self, sentence: Sentence) -> Iterator[tuple[int, Token]]:
        """Each first date as it is written within one month."""
        for each in self._find(sentence):
            if short := self._short.get((each.month, each.full)):
                yield each.at, _written(sentence[each.at], each, short)

    def _find(self, sentence: Sentence) -> Iterable[_Period]:
        dates = [
            (at, token.slot.name, format)
            for at, token in enumerate(sentence)
            if token.slot and (format := token.slot.format or self._formats[token.slot.name])
            if format[0].startswith("date ") and "d" in format[0][5:]
        ]
        return [
            _Period(at, first, last, own, full, sentence[at + 1].tag == "conjunction")
            for (at, first, own), (place, last, full) in pairwise(dates)
            if first != last and "M" in full[0] and (place - at <= _APART + 1 or "M" not in own[0])
        ]


def _written(token: Token, period: _Period, format: Format) -> Token:
    """A first date in a format, with the condition that suits it."""
    feature = Feature("given", period.month)
    own = Condition(feature, frozenset([EMPTY if "M" in format[0] else GIVEN]))
    conditions = frozenset([own, *(c for c in token.conditions if c.feature != feature)])
    slot = token.slot and token.slot._replace(format=format)
    return token._replace(slot=slot, conditions=conditions)
