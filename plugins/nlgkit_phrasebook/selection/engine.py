"""A text is a row of passages, one for each topic.

For each topic, the training inputs most like this one vote, and the passage that is true of the
input and shares most n-grams with theirs is chosen (minimum Bayes risk).
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen

from nlgkit import Generation, Language, Section, Span, State
from nlgkit.errors import CannotSayError, InputError
from nlgkit.records import Number, Record
from nlgkit_phrasebook.book import Book, Phrase, Slot
from nlgkit_phrasebook.engine import BookEngine, named_columns
from nlgkit_phrasebook.formats.filters import read_filters
from nlgkit_phrasebook.options import Options
from nlgkit_phrasebook.planning import Node, Planner, Said, Situation
from nlgkit_phrasebook.selection.inputs import (
    UNBACKED,
    Floats,
    field_of,
    pooled,
    pools,
    type_of,
    vector_of,
)
from nlgkit_phrasebook.selection.passages import Candidate, Case, Sentence, attempts, meets
from nlgkit_phrasebook.selection.trees import Indices, Neighbours, Trees
from nlgkit_phrasebook.settings import CANDIDATES, GRAM_PRICE, NEAR, STRICT_GRAM_PRICE, VOTERS
from nlgkit_phrasebook.tokens import keys_of
from nlgkit_phrasebook.writing import write

# The numbers of its templates.
Passage = tuple[int, ...]


@frozen(eq=False)
class Topic:
    # The record type that it always speaks of, or "" for what is said between such topics.
    type: str
    # Commonest first, and the one that each training text has.
    passages: list[Passage]
    chosen: Indices
    trees: Trees


@frozen(eq=False)
class Numbers:
    """For one field, by training text: its value, and the number written for it or NaN."""

    values: Floats
    written: Floats

    def guess(self, value: float, step: float, neighbours: Neighbours) -> float:
        """Each neighbour guesses that this number is as far from the data as its own was."""
        members, weights = neighbours
        said = ~np.isnan(self.written[members])
        if not said.any():
            return value
        values, written = self.values[members[said]], self.written[members[said]]
        guesses, voters = np.unique(rounded(written - values + value, step), return_inverse=True)
        votes = np.bincount(voters, weights[said] / (NEAR + np.abs(values - value)))
        return round(float(guesses[votes.argmax()]), 4)


def rounded(numbers: Floats, step: float) -> Floats:
    return np.asarray(np.floor(numbers / step + 0.5) * step) if step else numbers


@frozen(eq=False)
class Statistics:
    """What is kept of the training texts, beside the book."""

    # The name and label of each entry of an input's vector.
    columns: list[tuple[str, str]]
    topics: list[Topic]
    numbers: dict[str, Numbers]


class SelectingEngine(BookEngine):
    def __init__(
        self, book: Book, language: Language, options: Options, statistics: Statistics
    ) -> None:
        super().__init__(book, language, options)
        self.statistics = statistics
        self._entries = {column: at for at, column in enumerate(statistics.columns)}
        self._wanted = {name: named_columns(book, [name]) for name in options.require}
        self._phrases = {each.number: each.phrase for each in book.templates}
        self._planner = Planner(evolve(book, templates=()), self.checklist)
        self._node = cache(self._compile)
        self._usable = cache(self._find_usable)
        self._grams = lru_cache(maxsize=1 << 13)(self._find_grams)

    @classmethod
    def load(cls, book: Book, language: Language, state: State, options: Options) -> BookEngine:
        topics = [
            Topic(t["type"], list(map(tuple, t["passages"])), t["chosen"], Trees(**t["trees"]))
            for t in state["topics"]
        ]
        numbers = {name: Numbers(**each) for name, each in state["numbers"].items()}
        columns = [(name, label) for name, label in state["columns"]]
        engine = SelectingEngine(book, language, options, Statistics(columns, topics, numbers))
        if "glossed" not in state:
            return engine
        from nlgkit_phrasebook.selection.glossed import GlossedEngine

        return GlossedEngine.of(engine, state["glossed"])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.book, self.language, self.options, self.statistics)

    def state(self) -> State:
        return super().state() | asdict(self.statistics)

    def _compile(self, number: int, strict: bool) -> Node:
        node = self._planner.compile(self._phrases[number])
        return node if strict else evolve(node, conditions=0)

    def edited(self, book: Book, language: Language) -> SelectingEngine:
        numbers = [each.number for each in book.templates]
        if len(self._phrases.keys() & numbers) < len(numbers):
            raise InputError(
                "This model's sentences can be deleted or corrected, but not added: each line "
                "must keep its own number. To teach it a new sentence, train on examples of it."
            )
        return SelectingEngine(book, language, self.options, self.statistics)

    def describe(self) -> list[Section]:
        rules = []
        for name in self.statistics.numbers:
            own = {_step(self.book, slot) for slot in self.filler.slots.get(name, ())}
            ways = (f"rounded to the nearest {s:g}" if s else "as given" for s in sorted(own))
            rules.append((name, " or ".join(ways)))
        return [Section("Numbers", ("field", "rule"), rules), *super().describe()]

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        case = self._case(records)
        types = set(map(type_of, case.row))
        found: dict[str, Generation] = {}
        problem = "No learned sentence truly says any of these records here."
        ranked = self._choose(case, partial(self._fill, case), {})
        for attempt, chosen in enumerate(attempts(ranked, n)):
            sentences = [each for candidate in chosen for each in candidate.sentences]
            said = {name for each in sentences for name in each.says}
            topics = zip(self.statistics.topics, chosen, strict=True)
            unsaid = [t.type for t, own in topics if t.type in types and not own.sentences]
            unsaid += case.unsaid(sentences)
            if unsaid and not self.options.partial:
                if attempt:
                    continue
                raise CannotSayError(f"No learned sentence truly says {', '.join(unsaid)} here.")
            text, spans = self._write(sentences, case)
            if self.options.strict:
                forms = {name: filter(None, case.texts.get(name, {}).values()) for name in said}
                verdict = self.checker.check(text, forms, sorted(said), case.situation.failed)
                if not verdict.ok:
                    problem = f"The text for these records fails the check: it {verdict}."
                    continue
            if said:
                found.setdefault(text, Generation(text, spans, tuple(unsaid)))
            if len(found) == n:
                break
        if not found:
            raise CannotSayError(problem)
        return list(found.values())

    def _case(self, records: Sequence[Record]) -> Case:
        row, places = self.filler.row(records, self.ignored)
        places |= {pool: places[names[0]] for pool, names in pools(tuple(row)).items()}
        row = {name: value for name, value in pooled(row).items() if name not in self.ignored}
        texts = {
            name: self.filler.texts(name, row[name]) for name in row.keys() & self.filler.slots
        }
        unwritable = frozenset(s for own in texts.values() for s, text in own.items() if not text)
        failed = self.checklist.failed(row)
        situation = Situation(failed, self._planner.mask(list(row)), 0, 0, unwritable)
        due: dict[tuple[str, str], set[str]] = defaultdict(set)
        for wanted, names in self._wanted.items():
            for name in sorted(names & row.keys()):
                due[wanted, type_of(name)].add(field_of(name))
        return Case(records, row, places, texts, situation, list(due.values()))

    def _write(
        self, sentences: Sequence[Sentence], case: Case | None = None
    ) -> tuple[str, tuple[Span, ...]]:
        # Slots are filled in the order in which they stand.
        values = (s.texts[p] for s in sentences for p in s.pieces if isinstance(p, Slot))
        return write(
            [each.pieces for each in sentences],
            lambda _: next(values),
            case.places if case else {},
            self.language,
            capitals=self.book.capitals,
            space=self.book.space,
        )

    def _choose(
        self,
        case: Case,
        fill: Callable[[Neighbours, int], Sentence | None],
        owed: Mapping[int, list[set[str]]],
    ) -> list[list[Candidate]]:
        """Each topic's true passages, the best first. `owed` is what is due from one topic."""
        vector, ranked, due = vector_of(case.row, self._entries), [], case.due
        written: list[Sentence] = []
        for at, topic in enumerate(self.statistics.topics):
            due = [own for own in [*due, *owed.get(at, ())] if not meets(written, own)]
            if topic.type and not due and topic.type not in map(type_of, case.row):
                ranked.append([Candidate(0, 0, [])])
                continue
            neighbours = topic.trees.neighbours(vector)
            # Two figures for one record, its mean and its peak, would read as a contradiction.
            barred = set() if topic.type else {type_of(s.name) for e in written for s in e.texts}
            allowed = cache(partial(_unless_copying, barred, partial(fill, neighbours)))
            ranked.append(self._rank(topic, neighbours, allowed, due))
            written += ranked[-1][0].sentences
            due = [own for own in due if own in case.due]
        return ranked

    def _rank(
        self,
        topic: Topic,
        neighbours: Neighbours,
        fill: Callable[[int], Sentence | None],
        due: list[set[str]],
    ) -> list[Candidate]:
        shares = np.bincount(topic.chosen[neighbours.members], neighbours.weights)
        voted = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), VOTERS)]
        expected: dict[object, float] = defaultdict(float)
        for at in voted.tolist():
            share = float(shares[at])
            for gram in self._grams(topic.passages[at]):
                expected[gram] += share
        price = STRICT_GRAM_PRICE if self.options.strict else GRAM_PRICE
        found: dict[Passage, Candidate] = {}
        most = 0
        for passage in chain((topic.passages[at] for at in voted), self._usable(topic)):
            true = {number: each for number in passage if (each := fill(number))}
            if tuple(true) in found or (topic.type and not true):
                continue
            met = sum(meets(true.values(), own) for own in due)
            if met > most:
                found, most = {}, met
            if met == most and len(found) < CANDIDATES:
                score = sum(expected.get(gram, 0) - price for gram in self._grams(tuple(true)))
                found[tuple(true)] = Candidate(met, score, list(true.values()))
            if len(found) >= CANDIDATES and most == len(due):
                break
        return sorted(found.values(), key=lambda each: -each.score) or [Candidate(0, 0, [])]

    def _fill(self, case: Case, neighbours: Neighbours, number: int) -> Sentence | None:
        """A template with its values, unless it is deleted or false."""
        if number not in self._phrases:
            return None
        node = self._node(number, self.options.strict)
        if not (forms := self._planner.forms(node, case.situation)):
            return None
        slots = [piece for piece in forms[0].pieces if isinstance(piece, Slot)]
        texts = {}
        for slot in slots:
            value, known = case.row[slot.name], self.statistics.numbers.get(slot.name)
            if known and isinstance(value, Number) and not self.options.strict:
                value = Number.of(known.guess(value.value, _step(self.book, slot), neighbours))
            # A wind of 2 is not "around 0".
            if isinstance(value, Number) and 0 < 2 * abs(value.value) < _step(self.book, slot):
                return None
            texts[slot] = self.filler.texts(slot.name, value)[slot] or ""
        # No "between 10 and 10".
        twice = any(
            texts[a] == texts[b] and type_of(a.name) == type_of(b.name) and not b.again
            for a, b in pairwise(slots)
        )
        if twice or not all(texts.values()):
            return None
        said = (name for p in forms[0].pieces if isinstance(p, Said) for name in p.names)
        return Sentence(forms[0].pieces, texts, frozenset(said) | {each.name for each in slots})

    def _find_usable(self, topic: Topic) -> list[Passage]:
        """Its passages, less the sentences that no input can have."""
        if not self.options.strict:
            return topic.passages
        backed = {n for n, phrase in self._phrases.items() if UNBACKED not in phrase.conditions}
        return list(dict.fromkeys(tuple(n for n in own if n in backed) for own in topic.passages))

    def _find_grams(self, passage: Passage) -> list[object]:
        """A passage's n-grams, each with the count of its earlier uses."""
        keys = [
            key
            for number in passage
            for part in self._phrases.get(number, Phrase()).parts
            for key in (keys_of(part, self.language) if isinstance(part, str) else [part])
        ]
        counts = Counter(
            tuple(keys[at : at + n]) for n in (1, 2, 3, 4) for at in range(len(keys) - n + 1)
        )
        return [(gram, use) for gram, count in counts.items() for use in range(count)]


def _step(book: Book, slot: Slot) -> float:
    return float(read_filters(book.format_of(slot)).get("round", 0))


def _unless_copying(
    barred: set[str], fill: Callable[[int], Sentence | None], number: int
) -> Sentence | None:
    sentence = fill(number)
    copies = sentence and any(type_of(slot.name) in barred for slot in sentence.texts)
    return None if copies else sentence
