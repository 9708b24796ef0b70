"""A dataset as the arrays that the aligner's kernel reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nlgkit import Dataset, Example, Scope
from nlgkit.records import Record, Value
from nlgkit.text import SENTENCE_ENDS, tokenise
from nlgkit_align.traits import Traits
from nlgkit_align.values import spellings

T = TypeVar("T")
Indices = NDArray[np.int32]

# The null record, for words that are about nothing in the data.
NOTHING = Record("\0nothing")
CLAUSE_ENDS = SENTENCE_ENDS | frozenset(",;，；、،")
# Between two words a record may end, must end, or must go on.
FREE, BREAK, JOIN = range(3)


class Arrays(NamedTuple):
    """A state is a field of a record, and each record's first state is its null field.

    A slot is a field of a record type. `first_x[i]:first_x[i + 1]` are the x of item i.
    """

    first_word: Indices  # [examples + 1]
    words: Indices
    joints: Indices  # [words]: FREE, BREAK or JOIN, for the place before the word
    first_candidate: Indices  # [examples + 1]
    candidates: Indices  # distinct records
    record_type: Indices  # [records]
    first_state: Indices  # [records + 1]
    state_slot: Indices
    state_value: Indices  # -1 for a null field
    slot_column: Indices  # [slots]: its place among the slots of its type


class Tokenised(NamedTuple):
    """Tokens, in which a copied value of several words is one, and the line of each."""

    tokens: tuple[str, ...]
    lines: tuple[int, ...]
    joints: tuple[int, ...]


@frozen(eq=False, slots=False)
class Corpus:
    scope: Scope
    arrays: Arrays
    texts: Sequence[Tokenised]
    vocabulary: dict[str, int]
    types: Sequence[str]
    slots: Sequence[tuple[str, str | None]]
    records: Sequence[Record]
    values: Sequence[Value]
    traits: Traits
    # A grammar's constants are arbitrary tokens, so nothing is learned from their spelling.
    copies: bool

    @cached_property
    def most_cells(self) -> int:
        """The largest product of an example's words and states."""
        arrays = self.arrays
        widths = np.diff(arrays.first_state)[arrays.candidates].astype(np.int64)
        states = np.add.reduceat(widths, arrays.first_candidate[:-1])
        return int((states * np.diff(arrays.first_word)).max(initial=0))


def encode(dataset: Dataset) -> Corpus:
    scope, copies = dataset.schema.scope, dataset.schema.grammar is None
    records: dict[Record, int] = {}
    candidates = [
        [records.setdefault(record, len(records)) for record in _candidates(example, scope)]
        for example in dataset.examples
    ]
    types = _number(record.type for record in records)
    states = [
        (record.type, name)
        for record in records
        for name in (None, *(f.name for f in record.fields))
    ]
    slots = _number(states)
    values = _number(each.value for record in records for each in record.fields)
    state_value = [
        value for record in records for value in (-1, *(values[f.value] for f in record.fields))
    ]
    occurrences = Counter(chain(*candidates))
    traits = Traits.learn((record, occurrences[index]) for record, index in records.items())

    runs = [_runs(record) if copies else () for record in records]
    split = cache(_split)
    texts = []
    for example, own in zip(dataset.examples, candidates, strict=True):
        # A text about one record has no other to turn to at a comma.
        chained = scope is not Scope.ONE and len(example.records) > 1
        texts.append(split(example.text, tuple(chain(*(runs[r] for r in own))), chained))
    vocabulary = _number(token for text in texts for token in text.tokens)

    columns: dict[str, list[str | None]] = {kind: [] for kind in types}
    for kind, name in slots:
        columns[kind].append(name)
    arrays = Arrays(
        offsets(len(text.tokens) for text in texts),
        indices(vocabulary[token] for text in texts for token in text.tokens),
        indices(chain(*(text.joints for text in texts))),
        offsets(map(len, candidates)),
        indices(chain(*candidates)),
        indices(types[record.type] for record in records),
        offsets(len(record.fields) + 1 for record in records),
        indices(slots[state] for state in states),
        indices(state_value),
        indices(columns[kind].index(name) for kind, name in slots),
    )
    return Corpus(
        scope, arrays, texts, vocabulary, [*types], [*slots], [*records], [*values], traits, copies
    )


def indices(numbers: Iterable[int]) -> Indices:
    return np.fromiter(numbers, np.int32)


def offsets(sizes: Iterable[int]) -> Indices:
    return np.cumsum([0, *sizes], dtype=np.int32)


def _number(items: Iterable[T]) -> dict[T, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _candidates(example: Example, scope: Scope) -> tuple[Record, ...]:
    needed = scope is not Scope.ALL or not example.records
    return (*example.records, NOTHING) if needed else example.records


def _runs(record: Record) -> tuple[tuple[str, ...], ...]:
    """The spellings of a record's values that are several tokens long."""
    return tuple(run for each in record.fields for run in spellings(each.value) if len(run) > 1)


def _split(text: str, runs: Sequence[tuple[str, ...]], chained: bool) -> Tokenised:
    tokens: list[str] = []
    lines: list[int] = []
    for number, line in enumerate(text.split("\n")):
        own = _merge(tuple(tokenise(line)), runs)
        tokens += own
        lines += [number] * len(own)
    joints = [FREE] * len(tokens)
    for i in range(1, len(tokens)) if chained else ():
        # A record's span does not cross punctuation, and a mark closes the span before it.
        if tokens[i] in CLAUSE_ENDS:
            joints[i] = JOIN
        elif tokens[i - 1] in CLAUSE_ENDS or lines[i - 1] != lines[i]:
            joints[i] = BREAK
    return Tokenised(tuple(tokens), tuple(lines), tuple(joints))


def _merge(tokens: tuple[str, ...], runs: Sequence[tuple[str, ...]]) -> Sequence[str]:
    """Join each of the runs into one token, the longest first."""
    if not runs:
        return tokens
    starting: dict[str, list[tuple[str, ...]]] = {}
    for run in runs:
        starting.setdefault(run[0], []).append(run)
    merged, i = [], 0
    while i < len(tokens):
        found = ((_end_of(run, tokens, i), run) for run in starting.get(tokens[i], ()))
        i, run = max([(i + 1, tokens[i : i + 1]), *found])
        merged.append(" ".join(run))
    return merged


def _end_of(run: Sequence[str], tokens: tuple[str, ...], at: int) -> int:
    """Where the run ends if it starts here, or else 0. "St. Ives" is the run `st ives`."""
    for wanted in run:
        at += wanted != "." and tokens[at : at + 1] == (".",)
        if at == len(tokens) or tokens[at] != wanted:
            return 0
        at += 1
    return at
