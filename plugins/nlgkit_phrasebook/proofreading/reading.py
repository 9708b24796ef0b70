"""A text beside its row: where each value is mentioned, and which words are left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from nlgkit.records import Number, Record, Value
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.formats.dates import as_date
from nlgkit_phrasebook.proofreading.index import Index, slot_key
from nlgkit_phrasebook.proofreading.values import Finder, items_of
from nlgkit_phrasebook.proofreading.words import Signed, Text, Word, signed
from nlgkit_phrasebook.rows import label_of

if TYPE_CHECKING:
    from nlgkit_phrasebook.engine import Given, RowEngine

Mentions: TypeAlias = dict[str, list[range]]
# The most words from the first day of a range to its last.
_RANGE = 6
_COPIED = "(copied)"


class TextReading:
    def __init__(
        self, engine: RowEngine, index: Index, finder: Finder, records: Sequence[Record], text: str
    ) -> None:
        self.engine, self.book, self.index, self.finder = engine, engine.book, index, finder
        self.records, self.text = records, Text(text, engine.language)
        self.given = engine.recent(tuple(records))
        self.row = self.given.row
        self.operands = index.operands
        self._spans: dict[Value, list[range]] = {}
        self.mentions = self.mentions_of(self.given)
        # The names whose value stands at each place.
        self.covered: dict[int, list[str]] = {}
        for name, spans in self.mentions.items():
            for at in (at for span in spans for at in span):
                self.covered.setdefault(at, []).append(name)
        self.rest = [each for i, each in enumerate(self.text.words) if i not in self.covered]

    def hold(self, conditions: Iterable[Condition]) -> bool:
        return all(each.holds(self.row, self.engine.lexicon) for each in conditions)

    def is_coded(self, name: str) -> bool:
        """Whether a value may be said in words of its own, as a code is, and as 0 and 1 are."""
        value, column = self.row[name], self.book.columns[name]
        is_least = isinstance(value, Number) and value.value in (0, 1)
        return column.kind == "category" or is_least or label_of(value) in column.codes

    def may_be_worded(self, name: str) -> bool:
        """Whether a value may be said in other words than its own."""
        column = self.book.columns[name]
        is_copied = column.kind == "category" and name in self.index.slotted
        return self.is_coded(name) and (not is_copied or self.label(name) in column.codes)

    def fillers(self) -> Iterator[tuple[str, int]]:
        """Each word that could be a value, as a neighbour such as "from _" and its own place."""
        words, covered = self.text.words, self.covered
        could = [w.is_content or w.key[0].isdecimal() or n in covered for n, w in enumerate(words)]
        for at, (a, b) in enumerate(pairwise(words)):
            if a.clause == b.clause:
                if could[at + 1] and at not in covered:
                    yield f"{a.key} _", at + 1
                if could[at] and at + 1 not in covered:
                    yield f"_ {b.key}", at

    def label(self, name: str) -> str:
        """A value as a cue knows it. All those that are only ever copied are alike."""
        if name not in self.row:
            return EMPTY
        return label_of(self.row[name]) if self.is_coded(name) else _COPIED

    @cached_property
    def signed_rest(self) -> dict[Signed, str]:
        return signed(self.rest)

    @cached_property
    def backed(self) -> set[str]:
        """The words of the row's values."""
        values = (item for value in self.row.values() for item in items_of(value))
        return {key for value in values for key in self.finder.parts(value)}

    @cached_property
    def unknown(self) -> list[int]:
        """The places of the words that are in neither the row, the book nor its examples."""
        return [
            at
            for at, word in enumerate(self.text.words)
            if word.key not in self.index.vocabulary and at not in self.covered
            if word.is_content and word.key not in self.backed
        ]

    @property
    def fixed_words(self) -> list[str]:
        """Those that stand for no value. A number comes with each word beside it."""
        numerals = (at for at in self.text.numerals if at not in self.covered)
        numbers = [each for at in numerals for each in self._with_neighbours(at)]
        return [word.key for word in self.rest if word.is_content] + numbers

    def is_usual_number(self, at: int) -> bool:
        """Whether an example has this number, for no value, between the same words."""
        own = self._with_neighbours(at)
        return bool(own) and self.index.vocabulary.issuperset(own)

    def _with_neighbours(self, at: int) -> list[str]:
        return [e.replace("_", self.text.keys[at]) for e in self.text.beside(range(at, at + 1))]

    @cached_property
    def lacking(self) -> list[str]:
        """The required columns that are empty here, and in no example."""
        columns, full = self.book.columns, self.index.usage.full
        empty = (n for n in full if n in columns and n not in self.row and n not in self.operands)
        return [name for name in empty if columns[name].duty == "required"]

    @cached_property
    def lacks_a_part(self) -> bool:
        """Whether a member of a group has an empty cell."""
        groups = ((each, self.row.get(each.name)) for each in self.book.groups)
        return any(
            isinstance(member, Record) and member.get(stem) is None
            for group, members in groups
            if isinstance(members, tuple)
            for member in members
            for stem in group.stems
        )

    @cached_property
    def figured(self) -> set[str]:
        """The columns behind the text's computed values: last week's price, in "up £3"."""
        return {each for name in self.mentions for each in self.operands.get(name, ())}

    def has_own_place(self, name: str) -> bool:
        """Whether a value stands anywhere that no other column's does."""
        owners = (self.covered[span.start] for span in self.mentions.get(name, ()))
        return any({*own} - self.operands.keys() <= {name} for own in owners)

    def is_phrase(self, at: int) -> bool:
        """Whether a word is part of a value of several words."""
        spans = (span for name in self.covered.get(at, ()) for span in self.mentions[name])
        return any(len(span) > 1 and at in span for span in spans)

    def neighbours(self, name: str) -> list[str]:
        spans = self.mentions.get(name, ())
        return [each for span in spans for side in self.sides(span) for each in side]

    def sides(self, span: range) -> list[set[str]]:
        """What stands on each side of some words: a word, "from _", and any slot, "{town} _"."""
        found = []
        for each in self.text.beside(span):
            at, form = (span.stop, "_ {}") if each[:2] == "_ " else (span.start - 1, "{} _")
            found.append({each, *(form.format(slot_key(n)) for n in self.covered.get(at, ()))})
        return found

    def fit(self, name: str, span: range) -> int:
        """On how many sides some words have what the examples have beside a column's value."""
        known = self.index.neighbours.get(name, set())
        return sum(not known.isdisjoint(side) for side in self.sides(span))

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
        binary = self.index.binary
        found = {name: self._find(name, given) for name in given.row if name not in binary}
        for name in [name for name, own in found.items() if not own]:
            found[name] = self._abridged(name, given, found)
        owners = {span: own for own in found.values() for span in own if len(span) > 1}
        kept = dict(found)
        # "Marlstow" is not said by "Marlstow Central", nor 1 by "1 March".
        for outer, its in owners.items():
            for name, own in found.items():
                for span in own if own is not its else ():
                    if span.start in outer and span.stop <= outer.stop and span != outer:
                        kept[name] = [each for each in kept[name] if each != span]
        return {name: [*own] for name, own in kept.items() if own}

    def _abridged(self, name: str, given: Given, found: Mentions) -> list[range]:
        """A date that leaves its month to a later one: "7 to 25 May". A number in a compound."""
        value, text = given.row[name], self.text
        if isinstance(value, Number):
            nouns = (each[2:] for each in self.index.neighbours.get(name, ()) if each[:2] == "_ ")
            return self.finder.find_compound(text, value, [each for each in nouns if each[3:]])
        if not (day := as_date(value)):
            return []
        later = [
            span.start
            for other, spans in found.items()
            if (end := as_date(given.row[other])) and (end.year, end.month) == (day.year, day.month)
            for span in spans
        ]
        spans = text.find([str(day.day)])
        return [span for span in spans if any(0 < at - span.start <= _RANGE for at in later)]

    def as_written(self, name: str, given: Given) -> list[range]:
        """Where a value stands in one of the book's formats."""
        return self.finder.find(self.text, filter(None, given.texts[name].values()))

    def _find(self, name: str, given: Given) -> list[range]:
        # Columns with one value share its places, whichever format found them.
        spans = self._spans.setdefault(value := given.row[name], [])
        if not spans:
            spans += self.as_written(name, given)
            for item in items_of(value):
                spans += self.finder.find_value(self.text, item, name in self.book.computed)
        if isinstance(value, str) and value.isupper() and name not in self.index.slotted:
            # The code `A` is not said by the word "a", nor `PAY` by "nothing to pay".
            words = self.text.words
            spans = [s for s in spans if self.text.show(s).isupper() and words[s.start].is_content]
        if aliases := self.index.usage.aliases.get(name):
            return [*spans, *self.text.find([aliases.get(label_of(value), "")])]
        return spans
