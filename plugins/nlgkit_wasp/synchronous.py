"""The synchronous grammar as the parser uses it: rules typed by the MR grammar, in flat arrays.

The paper bounds each gap by the longest seen in training. Here a gap may have any length, and each
word in it has a learned cost.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product
from typing import NamedTuple, TypeAlias

import numpy as np

from nlgkit.data import ANY_WORD
from nlgkit.records import Number, plain_value
from nlgkit_wasp import chart
from nlgkit_wasp.alignment import Words
from nlgkit_wasp.rules import Rule
from nlgkit_wasp.trees import Fragment, Meanings, Signature, Tree, constant, match

# A longer text has no parse.
MAX_WORDS = 80
# Bounds the work on a grammar whose fragments can be typed in exponentially many ways.
_MAX_TYPINGS = 256
_KNOWN_TREES = 4096
# The word in a wildcard's rule.
_COPY = ""

# The concept and signature of each node of a fragment, top-down, with None for each slot.
Typed: TypeAlias = tuple[tuple[str, Signature] | None, ...]


class Use(NamedTuple):
    """A fragment as productions of the MR grammar."""

    fragment: Fragment
    nodes: Typed
    lhs: str
    slots: tuple[str, ...]
    # For a wildcard, the word that it stands for.
    copied: str = _COPY


class SynchronousGrammar:
    """The rules of one fragment must be adjacent. Labels are numbered as `chart.build` says, and
    go on with `uses` and then with a sentence's `copies`."""

    def __init__(self, meanings: Meanings, rules: Sequence[Rule]) -> None:
        self.meanings, self.rules = meanings, rules
        self._word_ids = {_COPY: chart.COPY}
        symbols = [
            self._word_ids.setdefault(s, len(self._word_ids)) if isinstance(s, str) else ~s
            for rule in rules
            for s in rule.pattern
        ]
        self._symbols = np.array(symbols, np.int32)
        self._first_symbol = np.cumsum([0, *(len(each.pattern) for each in rules)], dtype=np.int32)
        self._ranges: dict[Fragment, tuple[int, int]] = {}
        self._by_concept: dict[str, list[Fragment]] = {}
        for fragment, group in groupby(range(len(rules)), lambda index: rules[index].fragment):
            indices = list(group)
            self._ranges[fragment] = (indices[0], indices[-1] + 1)
            self._by_concept.setdefault(fragment[0], []).append(fragment)
        uses = [use for fragment in self._ranges for use in self._typings(fragment)]
        self._ranks = _ranks(uses, rules, meanings.grammar.start)
        self.uses = sorted(uses, key=lambda use: self._ranks[use.lhs])
        self.first_use_label = 1 + len(rules) + len(symbols)
        self.labels = self.first_use_label + len(uses)
        self._labels = {use.nodes: self.first_use_label + i for i, use in enumerate(self.uses)}
        self._width = chart.SLOTS + max((len(use.slots) for use in uses), default=0)
        rows = [self._row(use, self._labels[use.nodes], self._word_ids) for use in self.uses]
        self._table = self._array(rows)
        self._known_uses: dict[Tree, chart.Integers] = {}

    def copies(self, words: Words) -> list[Use]:
        """A use for each word that a wildcard can stand for."""
        return [
            Use(
                copy_rule(symbol).fragment,
                ((constant(symbol, word), (symbol, ())),),
                symbol,
                (),
                word,
            )
            for symbol in self.meanings.wildcards
            for word in dict.fromkeys(words)
            if (word[0].isalnum() if symbol.endswith(ANY_WORD) else _is_number(word))
        ]

    def derivations(self, words: Words, barred: Sequence[int] = ()) -> chart.Integers:
        """The chart of a sentence, without the rules whose indices are `barred`."""
        ids = self._encode(words)
        copies = [self._row(use, self.labels + i, ids) for i, use in enumerate(self.copies(words))]
        uses = np.concatenate([self._array(copies), self._table]) if copies else self._table
        return self._build(words, uses, len(self._ranks) - 1, barred)

    def derivations_of(
        self, words: Words, tree: Tree, barred: Sequence[int] = ()
    ) -> chart.Integers:
        """The part of the chart that yields this MR. Each of its nodes is a non-terminal."""
        if self.meanings.wildcards:
            return self._build(words, self._uses_of(tree, words), len(tree) - 1, barred)
        if (uses := self._known_uses.get(tree)) is None:
            if len(self._known_uses) >= _KNOWN_TREES:
                self._known_uses = {}
            uses = self._known_uses[tree] = self._uses_of(tree, ())
        return self._build(words, uses, len(tree) - 1, barred)

    def _uses_of(self, tree: Tree, words: Words) -> chart.Integers:
        """The words matter only to wildcards."""
        ids, last = self._encode(words), len(tree) - 1
        copies = {use.nodes: use for use in self.copies(words)}
        rows = []
        for index in reversed(range(len(tree))):
            for use, label, slots in self._fitting(tree, index, copies):
                row = self._row(use, label, ids)
                row[chart.LHS], row[chart.SLOTS :] = last - index, [last - each for each in slots]
                rows.append(row)
        return self._array(rows)

    def _fitting(
        self, tree: Tree, index: int, copies: dict[Typed, Use]
    ) -> Iterator[tuple[Use, int, list[int]]]:
        """The uses that match at a node, with their labels and the nodes in their slots."""
        for fragment in self._by_concept.get(tree[index].concept, ()):
            found = match(fragment, tree, index)
            if found and (label := self._labels.get(_typed(tree, *found))):
                yield self.uses[label - self.first_use_label], label, found[1]
        if copy := copies.get(_typed(tree, [index], [])):
            yield copy, 0, []

    def _build(
        self, words: Words, uses: chart.Integers, start: int, barred: Sequence[int]
    ) -> chart.Integers:
        if len(words) > MAX_WORDS:
            return np.zeros((0, 4), np.int32)
        ids = self._encode(words)
        usable = np.ones(len(self.rules), np.bool_)
        usable[list(barred)] = False
        encoded = np.array([ids[word] for word in words], np.int32)
        return chart.build(encoded, self._first_symbol, self._symbols, usable, uses, start)

    def _encode(self, words: Words) -> dict[str, int]:
        return {w: self._word_ids.get(w, len(self._word_ids) + i) for i, w in enumerate(words)}

    def _row(self, use: Use, label: int, ids: dict[str, int]) -> list[int]:
        lhs, slots = self._ranks[use.lhs], [self._ranks[each] for each in use.slots]
        unary = all(each < lhs for each in slots)
        return [*self._ranges[use.fragment], lhs, label, ids.get(use.copied, 0), unary, *slots]

    def _array(self, rows: list[list[int]]) -> chart.Integers:
        padded = [row + [0] * (self._width - len(row)) for row in rows]
        return np.array(padded, np.int32).reshape(len(rows), self._width)

    def _typings(self, fragment: Fragment, lhs: str | None = None) -> Iterator[Use]:
        for signature in self.meanings.signatures(fragment[0]):
            if lhs not in (None, signature[0]):
                continue
            choices = [
                [(use.nodes, use.slots) for use in self._typings(part, symbol)]
                if part
                else [((None,), (symbol,))]
                for part, symbol in zip(fragment[1:], signature[1], strict=True)
            ]
            for parts in islice(product(*choices), _MAX_TYPINGS):
                nodes = (node for own, _ in parts for node in own)
                slots = tuple(slot for _, own in parts for slot in own)
                yield Use(fragment, ((fragment[0], signature), *nodes), signature[0], slots)


def copy_rule(symbol: str) -> Rule:
    return Rule((constant(symbol, _COPY),), (_COPY,))


def _is_number(word: str) -> bool:
    return isinstance(plain_value(word), Number)


def _ranks(uses: Sequence[Use], rules: Sequence[Rule], start: str) -> dict[str, int]:
    """Number the non-terminals, `start` last. Cycles aside, a unary rule's slot comes first."""
    unary = {rule.fragment for rule in rules if rule.pattern == (0,)}
    below: dict[str, list[str]] = {symbol: [] for use in uses for symbol in (use.lhs, *use.slots)}
    for use in uses:
        below[use.lhs] += use.slots if use.fragment in unary else ()
    below.pop(start, None)
    ranks: dict[str, int] = {}

    def visit(symbol: str) -> None:
        if (children := below.pop(symbol, None)) is not None:
            for child in children:
                visit(child)
            ranks[symbol] = len(ranks)

    for symbol in list(below):
        visit(symbol)
    return ranks | {start: len(ranks)}


def _typed(tree: Tree, covered: list[int], slots: list[int]) -> Typed:
    return tuple(
        None if index in slots else (tree[index].concept, tree[index].signature)
        for index in sorted(covered + slots)
    )
