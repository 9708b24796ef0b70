"""A text beside its row: where each value is mentioned, and which words are left."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from nlgkit.records import Record, Value
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.proofreading.index import Index
from nlgkit_phrasebook.proofreading.values import Finder, items_of
from nlgkit_phrasebook.proofreading.words import Text

if TYPE_CHECKING:
    from nlgkit_phrasebook.engine import Given, RowEngine

Mentions: TypeAlias = dict[str, list[range]]


class Reading:
    def __init__(
        self, engine: RowEngine, index: Index, finder: Finder, records: Sequence[Record], text: str
    ) -> None:
        self.engine, self.book, self.index, self.finder = engine, engine.book, index, finder
        self.records, self.text = records, Text(text, engine.language)
        self.given = engine.given(records)
        self.row = self.given.row
        self._spans: dict[Value, list[range]] = {}
        self.mentions = self.mentions_of(self.given)
        self.covered = {i for spans in self.mentions.values() for span in spans for i in span}
        self.rest = [each for i, each in enumerate(self.text.words) if i not in self.covered]

    def hold(self, conditions: Iterable[Condition]) -> bool:
        return all(each.holds(self.row, self.engine.lexicon) for each in conditions)

    def mentions_of(self, given: Given) -> Mentions:
        found = {name: self._find(name, given) for name in given.row.keys() - self.index.binary}
        owners = {span: own for own in found.values() for span in own if len(span) > 1}
        # "Marlstow" is not said by "Marlstow Central", nor 1 by "1 March".
        kept = {
            name: [
                span
                for span in own
                if not any(its is not own and _is_inside(span, s) for s, its in owners.items())
            ]
            for name, own in found.items()
        }
        return {name: kept[name] for name in given.row if kept.get(name)}

    def as_written(self, name: str, given: Given) -> list[range]:
        """Where a value stands in one of the book's formats."""
        return self.finder.find(self.text, filter(None, given.texts[name].values()))

    def _find(self, name: str, given: Given) -> list[range]:
        spans = self._spans.setdefault(given.row[name], [])
        if not spans:
            spans += self.as_written(name, given)
            for item in items_of(given.row[name]):
                spans += self.finder.find_value(self.text, item, name in self.book.computed)
        return spans


def _is_inside(span: range, other: range) -> bool:
    return span != other and other.start <= span.start and span.stop <= other.stop
