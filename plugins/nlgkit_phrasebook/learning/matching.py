"""Deciding which event each comment is about, if any, by EM with no labels.

An event draws a comment with a chance that depends on its type, after a delay. The comment is
written by its type's bigram model, in which the event's own values are single cheap tokens.
Comments about nothing have a model of their own. No comment's counts are used to score itself.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nlgkit import Context, Dataset, Example, Language
from nlgkit.records import Record, leaves, spell
from nlgkit_align import aligner
from nlgkit_phrasebook.tokens import keys_of

_ROUNDS, _BALANCING = 20, 5
_DELAYS = 6
# The weight of a comment being about nothing, against an event that always draws one.
_NOTHING = 0.5
# Log odds against a comment for each value that it leaves out, and each other one that it names.
_UNSAID, _STRANGER = -4.0, -1.0
# How many tokens of evidence it takes to outweigh each lower model.
_TYPE_PRIOR, _VALUE_PRIOR, _BIGRAM_PRIOR = 1000.0, 100.0, 200.0

Token = str | tuple[str, ...]
Vector = NDArray[np.float64]

_PLAIN = Language()


def codes_of(names: Sequence[object]) -> NDArray[np.intp]:
    codes: dict[object, int] = {}
    return np.array([codes.setdefault(name, len(codes)) for name in names], np.intp)


@lru_cache(maxsize=1 << 14)
def value_keys(spelling: str) -> tuple[str, ...]:
    """The tokens that a value has in a text. `salt_lake_city` has three."""
    return tuple(keys_of(spelling.replace("_", " "), _PLAIN))


class _Table:
    """P(outcome | context), from the weights of the pairs, leaving out each comment's own."""

    def __init__(
        self, contexts: Sequence[Hashable], outcomes: Sequence[Hashable], texts: Sequence[int]
    ) -> None:
        self._levels = [
            (codes, codes_of(list(zip(codes.tolist(), texts, strict=True))))
            for codes in (codes_of(list(zip(contexts, outcomes, strict=True))), codes_of(contexts))
        ]

    def chances(self, weights: Vector, lower: Vector | float, prior: float) -> Vector:
        seen, total = (
            np.maximum(np.bincount(every, weights)[every] - np.bincount(own, weights)[own], 0)
            for every, own in self._levels
        )
        return np.asarray((seen + prior * lower) / (total + prior))


def match(dataset: Dataset, context: Context) -> dict[str, Record]:
    examples = [each for each in dataset.examples if each.records]
    if all(len(each.records) == 1 for each in examples) and not dataset.events:
        return {each.id: each.records[0] for each in examples}
    pairs = [(n, record) for n, each in enumerate(examples) for record in (None, *each.records)]
    texts = np.array([number for number, _ in pairs])
    real = np.array([record is not None for _, record in pairs])
    events = codes_of([record.id or at if record else None for at, (_, record) in enumerate(pairs)])
    wording = _Wording(examples, pairs)
    timing = _Timing(dataset, examples, pairs, wording.head_start)
    weights = _normalise(np.exp(wording.head_start + timing.scores(np.ones(len(pairs)))), texts)
    for _ in context.track(range(_ROUNDS), "Matching"):
        scores = wording.scores(weights) + timing.scores(weights)
        best = np.maximum.reduceat(scores, np.flatnonzero(~real))
        weights = _normalise(np.exp(scores - best[texts]), texts)
        # An event has one comment at most.
        for _ in range(_BALANCING):
            load = np.maximum(np.bincount(events, weights)[events], 1)
            weights = _normalise(np.where(real, weights / load, weights) + 1e-300, texts)
    # Equal events near one comment are one meaning.
    meanings = codes_of(pairs)
    belief = np.bincount(meanings, weights)[meanings]
    matching = {}
    for at in np.argsort(weights, kind="stable").tolist():
        number, record = pairs[at]
        if record is not None and belief[at] > 0.5:
            matching[examples[number].id] = record
    # This model tells best whether a comment has an event, and the record aligner which one.
    aligned = {} if aligner.refusal(dataset) else aligner.match(dataset, context)
    return {text: aligned.get(text, record) for text, record in matching.items()}


def _normalise(weights: Vector, texts: NDArray[np.intp]) -> Vector:
    return np.asarray(weights / np.bincount(texts, weights)[texts])


class _Wording:
    def __init__(self, examples: list[Example], pairs: list[tuple[int, Record | None]]) -> None:
        known = {value_keys(spell(f.value)) for _, r in pairs if r for f in leaves(r)} - {()}
        tokens = [_group(keys_of(each.text, _PLAIN), known) for each in examples]
        values = Counter(token for own in tokens for token in own if isinstance(token, tuple))
        rows: list[tuple[int, str, str, Token, Token]] = []
        self._copy_costs = np.zeros(len(pairs))
        for at, (number, record) in enumerate(pairs):
            unused = (
                [(f.name, value_keys(spell(f.value))) for f in leaves(record)] if record else []
            )
            words: list[Token] = []
            for token in tokens[number]:
                field = next((each for each in unused if each[1] == token), None)
                if field:
                    unused.remove(field)
                elif isinstance(token, tuple):
                    self._copy_costs[at] += math.log(values[token] / values.total())
                words.append((field[0],) if field else () if isinstance(token, tuple) else token)
            if record:
                # A comment names its event's values and no others. With none, there is no evidence.
                strangers = words.count(())
                self._copy_costs[at] += (
                    _UNSAID * (sum(values[keys] > 0 for _, keys in unused) + (not record.fields))
                    + _STRANGER * strangers
                )
            kind, unsaid = record.type if record else "", str(unused[:1])
            rows += [
                (at, kind, unsaid, *pair) for pair in zip(["", *words], [*words, ""], strict=True)
            ]
        owners, kinds, unsaids, befores, words = map(list, zip(*rows, strict=True))
        self._owners = np.array(owners)
        self.head_start = self._copy_costs
        texts = [pairs[at][0] for at in owners]
        codes = codes_of(words)
        self._overall = np.bincount(codes)[codes] / len(codes)
        self._types = _Table(kinds, words, texts)
        self._values = _Table(list(zip(kinds, unsaids, strict=True)), words, texts)
        self._bigrams = _Table(list(zip(kinds, befores, strict=True)), words, texts)

    def scores(self, weights: Vector) -> Vector:
        by_token = weights[self._owners]
        chances = self._types.chances(by_token, self._overall, _TYPE_PRIOR)
        chances = self._values.chances(by_token, chances, _VALUE_PRIOR)
        chances = self._bigrams.chances(by_token, chances, _BIGRAM_PRIOR)
        return np.asarray(np.bincount(self._owners, np.log(chances)) + self._copy_costs)


class _Timing:
    def __init__(
        self,
        dataset: Dataset,
        examples: list[Example],
        pairs: list[tuple[int, Record | None]],
        head_start: Vector,
    ) -> None:
        stream = dataset.events or [record for _, record in pairs if record]
        sizes = Counter(event.event_type for event in stream)
        kinds = [record.event_type if record else None for _, record in pairs]
        self._kinds = codes_of(kinds)
        self._real = np.array([kind is not None for kind in kinds])
        self._chances = np.array([sizes[kind] if kind else len(stream) for kind in kinds])
        delays = np.array([_delay(examples[number], record) for number, record in pairs])
        edges = np.unique(np.quantile(delays[self._real], np.arange(1, _DELAYS) / _DELAYS))
        self._delays = np.searchsorted(edges, delays)
        self._usual = (
            np.bincount(self._delays[self._real], minlength=_DELAYS)[self._delays]
            / self._real.sum()
        )
        self._table = _Table(kinds, self._delays.tolist(), [number for number, _ in pairs])
        # Each comment is shared among its candidates in proportion to their chances, as in IGSL.
        texts = np.array([number for number, _ in pairs])
        self._prior = np.ones(len(pairs))
        for _ in range(_ROUNDS):
            shares = _normalise(self._prior * self._real * np.exp(head_start), texts)
            self._prior = np.minimum(
                (np.bincount(self._kinds, shares)[self._kinds] + 0.01) / self._chances, 1
            )
        self._prior[~self._real] = _NOTHING

    def scores(self, weights: Vector) -> Vector:
        delays = self._table.chances(weights, self._usual + 1e-9, 10) / (self._usual + 1e-9)
        return np.log(self._prior * np.where(self._real, delays, 1))


def _delay(example: Example, record: Record | None) -> float:
    if record is None or record.time is None or example.time is None:
        return 0.0
    return example.time - record.time


def _group(keys: list[str], known: set[tuple[str, ...]]) -> list[Token]:
    """The tokens, with each known value as one tuple."""
    tokens: list[Token] = []
    at = 0
    while at < len(keys):
        runs = (tuple(keys[at : at + length]) for length in range(6, 0, -1))
        value = next((run for run in runs if run in known), None)
        tokens.append(value or keys[at])
        at += len(value) if value else 1
    return tokens
