"""A text beside its row: where each value is mentioned, and which words are left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from nlgkit.records import Record, Value
from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.proofreading.index import Index
from nlgkit_phrasebook.proofreading.values import Finder, items_of
from nlgkit_phrasebook.proofreading.words import Text, Word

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
        self.operands = {n: compile_expression(s).names for n, s in self.book.computed.items()}
        self._spans: dict[Value, list[range]] = {}
        self.mentions = self.mentions_of(self.given)
        self.covered = {i for spans in self.mentions.values() for span in spans for i in span}
        self.rest = [each for i, each in enumerate(self.text.words) if i not in self.covered]

    def hold(self, conditions: Iterable[Condition]) -> bool:
        return all(each.holds(self.row, self.engine.lexicon) for each in conditions)

    def is_about(self, word: Word, feature: Feature) -> bool:
        """Whether a test's values are in a word's sentence, and one of them in its clause."""
        clauses, sentences = self._names_by_place
        names = set(feature.names)
        return names <= sentences[word.sentence] and not names.isdisjoint(clauses[word.clause])

    @cached_property
    def _names_by_place(self) -> tuple[dict[int, set[str]], dict[int, set[str]]]:
        clauses, sentences = defaultdict[int, set[str]](set), defaultdict[int, set[str]](set)
        for name, spans in self.mentions.items():
            for word in (self.text.words[span.start] for span in spans):
                for names in (clauses[word.clause], sentences[word.sentence]):
                    names.update([name, *self.operands.get(name, ())])
        return clauses, sentences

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
