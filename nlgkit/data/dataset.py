"""Examples to learn from, and the test material and gold answers that travel beside them."""

from __future__ import annotations

import random
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import evolve, field, frozen

from nlgkit.data.grammar import Grammar
from nlgkit.errors import InputError
from nlgkit.records import Record


class Scope(StrEnum):
    """How many of an example's records its text speaks of."""

    ONE = "one"  # at most one
    SOME = "some"
    ALL = "all"


@frozen
class Schema:
    """What a model must know of its domain. It is saved in the model file."""

    scope: Scope
    grammar: Grammar | None = None
    # Event types that commentary never skips, and the length of one unit of `Record.time`.
    always: tuple[str, ...] = ()
    seconds_per_tick: float = 1.0
    # The domain's own JSON, such as a table's column types.
    details: dict[str, Any] = field(factory=dict)


@frozen
class Example:
    """A text with its candidate records. Gold alignments count the text's lines."""

    id: str
    text: str
    records: tuple[Record, ...]
    time: float | None = None


@frozen
class Dataset:
    """All that a learner may see."""

    schema: Schema
    examples: tuple[Example, ...]
    # The whole event stream, with the events that are no text's candidate.
    events: tuple[Record, ...] = ()
    # Known names of the grammar's constants: (index of a production, its words).
    lexicon: tuple[tuple[int, str], ...] = ()
    # What reading found, for the training report: "3 rows have no text".
    notes: tuple[str, ...] = ()
    # Events that differ only in which of two sides they are for: (ours, theirs).
    opposites: tuple[tuple[Record, Record], ...] = ()


@frozen
class Item:
    """A test input with the texts that people wrote for it."""

    id: str
    records: tuple[Record, ...]
    references: tuple[str, ...]
    # Outputs are listed by position, where folds do not follow the corpus's order.
    position: int = 0
    # The ids of the records that the writer chose, where known.
    selected: frozenset[str] | None = None


@frozen
class Gold:
    """True answers, for scoring only."""

    # Training text id -> its meaning. An id with no example counts as missed.
    meanings: Mapping[str, Record] = field(factory=dict)
    # Training text id -> (line of the text, record id) pairs.
    alignments: Mapping[str, frozenset[tuple[int, str]]] = field(factory=dict)
    # Test texts with their true records.
    parses: tuple[Example, ...] = ()
    # The test event stream, and the ids of the events that drew a comment.
    events: tuple[Record, ...] = ()
    commented: frozenset[str] = frozenset()

    def disambiguate(self, dataset: Dataset) -> Dataset:
        """The examples that have a meaning, each with that meaning as its one candidate."""
        if dataset.schema.scope is not Scope.ONE:
            return dataset
        if not self.meanings:
            raise InputError("This data has no gold matching to train on.")
        examples = tuple(
            evolve(each, records=(evolve(self.meanings[each.id], id=f"gold:{each.id}"),))
            for each in dataset.examples
            if each.id in self.meanings
        )
        return evolve(dataset, examples=examples)


@frozen
class Fold:
    name: str
    train: Dataset
    items: tuple[Item, ...]
    gold: Gold = Gold()


def group_items(examples: tuple[Example, ...]) -> tuple[Item, ...]:
    """Make the examples with the same input one item with many references."""
    groups: dict[tuple[Record, ...], list[Example]] = {}
    for example in examples:
        groups.setdefault(example.records, []).append(example)
    return tuple(
        Item(group[0].id, records, tuple(each.text for each in group))
        for records, group in groups.items()
    )


def hold_out(dataset: Dataset, share: float = 0.2, most: int = 1000, seed: int = 0) -> Fold:
    """Set aside a share of the distinct inputs, `most` at most, to test on."""
    items = group_items(dataset.examples)
    if len(items) < 2:
        raise InputError("Testing needs at least two different inputs: one is held out.")
    count = max(1, min(most, round(share * len(items))))
    held = tuple(items[i] for i in sorted(random.Random(seed).sample(range(len(items)), count)))
    return _fold("held-out", dataset, held)


def hold_out_in_turn(dataset: Dataset, size: int, turns: int, seed: int = 0) -> list[Fold]:
    """Folds that each set aside `size` distinct inputs. No input is set aside twice."""
    items = group_items(dataset.examples)
    if len(items) <= size:
        raise InputError(f"Testing needs at least {size + 1} different inputs.")
    drawn = tuple(random.Random(seed).sample(items, min(size * turns, len(items))))
    starts = enumerate(range(0, len(drawn), size), 1)
    return [_fold(str(turn), dataset, drawn[start : start + size]) for turn, start in starts]


def _fold(name: str, dataset: Dataset, held: tuple[Item, ...]) -> Fold:
    inputs = {item.records for item in held}
    rest = tuple(each for each in dataset.examples if each.records not in inputs)
    if dataset.schema.scope is Scope.ONE:
        # Nobody knows which of several candidates a text is about.
        held = tuple(item for item in held if len(item.records) == 1)
    parses = tuple(Example(item.id, item.references[0], item.records) for item in held)
    gold = Gold() if dataset.schema.scope is Scope.SOME else Gold(parses=parses)
    return Fold(name, evolve(dataset, examples=rest), held, gold)
