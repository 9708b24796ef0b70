"""Choosing passages where the domain has a glossary, which tells what is true and what is owed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from nlgkit import Generation, Language, State
from nlgkit.check import Verdict
from nlgkit.errors import CannotSayError
from nlgkit.glossary import Glossary, Reading, Values
from nlgkit.records import Record
from nlgkit_phrasebook.book import Book, Slot
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.options import Options
from nlgkit_phrasebook.planning import Piece, Said
from nlgkit_phrasebook.selection.engine import SelectingEngine, Statistics
from nlgkit_phrasebook.selection.inputs import POOLED, type_of
from nlgkit_phrasebook.selection.passages import Case, Sentence, attempts
from nlgkit_phrasebook.selection.trees import Neighbours


class GlossedEngine(SelectingEngine):
    def __init__(
        self,
        book: Book,
        language: Language,
        options: Options,
        statistics: Statistics,
        learned: Book | None = None,
        glossary: Glossary | None = None,
    ) -> None:
        """`learned` is the book before a user edited it. A loaded engine awaits its glossary."""
        super().__init__(book, language, options, statistics)
        self._learned, self._glossary = learned, glossary
        self._read = lru_cache(maxsize=1 << 14)(self._reading)

    @classmethod
    def of(cls, engine: SelectingEngine, lines: Sequence[str]) -> GlossedEngine:
        learned = read_book(lines) if lines else None
        return cls(engine.book, engine.language, engine.options, engine.statistics, learned)

    def __reduce__(self) -> tuple[Any, ...]:
        kind, arguments = super().__reduce__()
        return kind, (*arguments, self._learned, self._glossary)

    def state(self) -> State:
        return super().state() | {"glossed": [*write_book(self._learned)] if self._learned else []}

    def with_glossary(self, glossary: Glossary) -> GlossedEngine:
        """The last step of loading, before the engine is shared."""
        self._glossary = glossary
        return self

    def keeps_to_glossary(self) -> bool:
        return self.options.strict

    def edited(self, book: Book, language: Language) -> GlossedEngine:
        super().edited(book, language)
        learned = self._learned or self.book
        return GlossedEngine(book, language, self.options, self.statistics, learned, self._glossary)

    def check(self, records: Sequence[Record], text: str) -> Verdict:
        assert self._glossary
        return self._glossary.check(records, text)

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        if not self.options.strict:
            return super().realise(records, n)
        assert self._glossary
        glossary, values, case = self._glossary, Values(records), self._case(records)
        ignored = set(map(type_of, self.ignored))
        owed: dict[int, list[set[str]]] = defaultdict(list)
        for kind in glossary.owed(values):
            if kind in self._homes and kind not in ignored:
                owed[self._homes[kind]].append({n for n in case.row if type_of(n) == kind})
        ranked = self._choose(case, partial(self._true, glossary, values, case), owed)
        found: dict[str, Generation] = {}
        for chosen in attempts(ranked, n):
            own = {each.reading: each for candidate in chosen for each in candidate.sentences}
            mended = glossary.mend(values, filter(None, own), ignored)
            sentences = [own.get(each) or _plain(each, case) for each in mended]
            unsaid = case.unsaid(sentences)
            if unsaid and not self.options.partial:
                if not found:
                    raise CannotSayError(f"No sentence truly says {', '.join(unsaid)} here.")
            elif sentences:
                text, spans = self._write(sentences, case)
                found.setdefault(text, Generation(text, spans, tuple(unsaid)))
            if len(found) == n:
                break
        if not found:
            raise CannotSayError("No sentence truly says any of these records here.")
        return list(found.values())

    @cached_property
    def _homes(self) -> dict[str, int]:
        """The topic that most often speaks of each record type."""
        counts = Counter[tuple[str, int]]()
        for at, topic in enumerate(self.statistics.topics):
            uses = Counter[int]()
            for passage, count in zip(topic.passages, np.bincount(topic.chosen), strict=True):
                uses.update(dict.fromkeys(passage, int(count)))
            for number in uses.keys() & self._phrases.keys():
                kinds = map(type_of, self._phrases[number].needed())
                counts.update({(kind, at): uses[number] for kind in kinds})
        return dict(sorted(counts, key=lambda each: (counts[each], each)))

    @cached_property
    def _original(self) -> GlossedEngine | None:
        if not self._learned:
            return None
        settings = self.language, self.options, self.statistics
        return GlossedEngine(self._learned, *settings, glossary=self._glossary)

    def _true(
        self, glossary: Glossary, values: Values, case: Case, neighbours: Neighbours, number: int
    ) -> Sentence | None:
        if not (sentence := self._fill(case, neighbours, number)):
            return None
        reading = self._read(glossary, sentence.pieces, tuple(sentence.texts.items()))
        # A user's new wording means what the line that it corrects did.
        if reading.unread and (engine := self._original):
            case = engine._case(case.records)
            original = engine._true(glossary, values, case, neighbours, number)
            return original and sentence._replace(says=original.says, reading=original.reading)
        if not glossary.is_true(reading, values):
            return None
        return sentence._replace(says=frozenset(reading.says), reading=reading)

    def _reading(
        self, glossary: Glossary, pieces: tuple[Piece, ...], texts: tuple[tuple[Slot, str], ...]
    ) -> Reading:
        return glossary.read(self._write([Sentence(pieces, dict(texts), frozenset())])[0])


def _plain(reading: Reading, case: Case) -> Sentence:
    names = tuple(name + POOLED * (name + POOLED in case.row) for name in reading.says)
    return Sentence((reading.text, Said(names, 1)), {}, frozenset(reading.says), reading)
