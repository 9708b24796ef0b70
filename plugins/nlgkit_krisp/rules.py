"""Binary rules for the search: of a whole grammar, or of the one MR that a text must derive."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nlgkit.data import Derivation
from nlgkit_krisp.meanings import MOST_ORDERED, Concept, Label, Meanings, concept_of, join
from nlgkit_krisp.names import Name
from nlgkit_krisp.search import RULE, best_derivation
from nlgkit_krisp.subsequences import Reals

# No classifier rules a span out.
FLOOR = 1e-4
# The factor for a head that gets no words, and for each word that a name's span holds beside it.
WORDLESS = 0.05
SLACK = 0.5
# A role is told by this many words to either side.
_REACH = 2


class Node(NamedTuple):
    """A classifier's part in a derivation."""

    label: int
    first: int
    last: int


class _Rule(NamedTuple):
    symbol: int
    left: int = -1
    right: int = -1
    splits: bool = False
    label: int = -1
    factor: float = 1.0
    reach: int = 0
    # The search does not see the last two.
    # What the rule builds, if it ends a production, and the order of its children in the text.
    concept: Concept | None = None
    order: tuple[int, ...] = ()


class Rules:
    """With a `tree`, its subtrees are the symbols. Without one, the non-terminals are."""

    def __init__(self, meanings: Meanings, tree: Derivation | None = None) -> None:
        self._meanings, self._free = meanings, tree is None
        self._symbols: dict[Hashable, int] = {tree or meanings.grammar.start: 0}
        self._rules: list[_Rule] = []
        if tree is None:
            for each in meanings.concepts:
                self._add(meanings.lhs(each.production), each, meanings.children(each.production))
        else:
            for node in reversed(dict.fromkeys(tree.walk())):
                self._add(node, concept_of(node), node.children)
        self._rules.sort(key=lambda rule: rule.left >= 0 and not rule.splits)
        self._table = np.array([rule[:-2] for rule in self._rules], RULE)

    def spans(self, chances: Reals, names: Sequence[Name]) -> tuple[float, list[Node]]:
        """The probability of the best derivation, and the span that each classifier judged."""
        probability, nodes, _ = self._search(chances, names)
        return probability, [
            Node(rule.label, max(0, first - rule.reach), last + rule.reach)
            for index, first, last in nodes
            if index >= 0 and (rule := self._rules[index]).label >= 0
        ]

    def parse(self, chances: Reals, names: Sequence[Name]) -> tuple[float, Derivation | None]:
        probability, nodes, usable = self._search(chances, names)
        steps = (rule for rule, _, _ in nodes)
        return probability, self._read(steps, usable)[0] if nodes else None

    def _search(
        self, chances: Reals, names: Sequence[Name]
    ) -> tuple[float, list[tuple[int, int, int]], list[Name]]:
        usable, rows = [], []
        for name in names:
            key = self._meanings.lhs(name.leaf.production) if self._free else name.leaf
            if key in self._symbols:
                usable.append(name)
                rows.append((self._symbols[key], name.first, name.last))
        table = np.array(rows, np.int64).reshape(-1, 3)
        return *best_derivation(self._table, len(self._symbols), chances, table, SLACK), usable

    def _read(self, steps: Iterator[int], names: Sequence[Name]) -> list[Derivation]:
        if (index := next(steps)) < 0:
            return [names[~index].leaf]
        rule = self._rules[index]
        parts = [
            n for part in (rule.left, rule.right) if part >= 0 for n in self._read(steps, names)
        ]
        if rule.concept is None:
            return parts
        if rule.order:
            parts = [parts[rule.order.index(child)] for child in range(len(parts))]
        return [join(rule.concept, parts)]

    def _symbol(self, key: Hashable) -> int:
        return self._symbols.setdefault(key, len(self._symbols))

    def _add(self, key: Hashable, concept: Concept, children: Sequence[Hashable]) -> None:
        meanings, symbol = self._meanings, self._symbol(key)
        splits, head = len(children) <= MOST_ORDERED, meanings.head(concept.production)
        for order in meanings.orders(concept.production):
            label = meanings.labels.get(Label(concept, order), -1)
            if splits:
                parts = [self._symbol(children[i]) for i in order]
            else:
                parts = list(map(self._somewhere, children, meanings.roles(concept.production)))
            choices = [(parts, WORDLESS if head else 1.0 if label >= 0 else FLOOR)]
            if head:
                words = self._leaf(head)
                choices += [([*parts[:i], words, *parts[i:]], 1.0) for i in range(len(parts) + 1)]
            for sequence, factor in choices:
                halves = self._halves(sequence, splits)
                self._rules.append(_Rule(symbol, *halves, label, factor, 0, concept, order))

    def _halves(self, parts: Sequence[int], splits: bool) -> tuple[int, int, bool]:
        """The right side of a rule for these parts: all but the last, and the last."""
        if len(parts) < 2:
            return parts[0] if parts else -1, -1, False
        left = parts[0]
        for right in parts[1:-1]:
            known, symbol = (
                (left, right, splits) in self._symbols,
                self._symbol((left, right, splits)),
            )
            if not known:
                self._rules.append(_Rule(symbol, left, right, splits))
            left = symbol
        return left, parts[-1], splits

    def _leaf(self, head: Label | None) -> int:
        """The symbol for a head's words or, without one, for any words."""
        if head not in self._symbols:
            label = self._meanings.labels.get(head, -1) if head else -1
            self._rules.append(_Rule(self._symbol(head), label=label))
        return self._symbols[head]

    def _somewhere(self, child: Hashable, role: Label) -> int:
        """The symbol for a span that holds the child, in this role, among other words."""
        if (child, role) not in self._symbols:
            own, rest = self._symbol((child, role)), self._leaf(None)
            label = self._meanings.labels.get(role, -1)
            self._rules += [
                _Rule(own, self._symbol(child), label=label, reach=_REACH),
                _Rule(own, own, rest, splits=True),
                _Rule(own, rest, own, splits=True),
            ]
        return self._symbols[child, role]
