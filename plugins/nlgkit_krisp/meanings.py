"""MRs as KRISP sees them: trees of productions, in which a wildcard's token is a leaf."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from nlgkit import Grammar
from nlgkit.data import ANY_NUMBER, ANY_WORD, NONTERMINAL, Derivation

# These stand in the place of a production in a wildcard's leaf.
NUMBER, WORD = -1, -2
_WILDCARDS = {ANY_NUMBER: NUMBER, ANY_WORD: WORD}
# The children of a wider production do not divide its span: there are too many orders to try.
MOST_ORDERED = 3


class Concept(NamedTuple):
    """A node of an MR, less its children."""

    production: int
    literal: str | None = None


class Label(NamedTuple):
    """What a classifier detects: a concept, a head such as `largest ( _ )`, or a role."""

    concept: Concept | None
    # The order of its children in the text.
    order: tuple[int, ...] = ()
    head: str = ""


class Meanings:
    """A grammar, and the concepts of it that have classifiers."""

    def __init__(self, grammar: Grammar, concepts: Iterable[Concept]) -> None:
        self.grammar, self.concepts = grammar, tuple(concepts)
        labels = dict.fromkeys(label for each in self.concepts for label in self.labels_of(each))
        self.labels = {label: index for index, label in enumerate(labels)}

    def lhs(self, production: int) -> str:
        if production < 0:
            return ANY_NUMBER if production == NUMBER else ANY_WORD
        return self.grammar.productions[production].lhs

    def children(self, production: int) -> tuple[str, ...]:
        """The non-terminals of a right side, and then its wildcard."""
        if production < 0:
            return ()
        own = self.grammar.productions[production]
        return (*own.children, *(symbol for symbol in own.rhs if symbol in _WILDCARDS))

    def head(self, production: int) -> Label | None:
        """The words that a production adds to its children's. Its namesakes share them."""
        if not 0 < len(self.children(production)) <= MOST_ORDERED:
            return None
        own = self.grammar.productions[production]
        if len(own.rhs) == len(self.children(production)) or "zero-fertility" in own.flags:
            return None
        return Label(None, head=" ".join("_" if s.startswith(NONTERMINAL) else s for s in own.rhs))

    def roles(self, production: int) -> list[Label]:
        """For each child of a wide production, what tells its place by the words around it."""
        children = self.children(production)
        if len(children) <= MOST_ORDERED:
            return []
        return [
            Label(None, head=f"around {child} {children[: i + 1].count(child)}")
            for i, child in enumerate(children)
        ]

    def orders(self, production: int) -> list[tuple[int, ...]]:
        count = len(self.children(production))
        return list(permutations(range(count))) if count <= MOST_ORDERED else [()]

    def labels_of(self, concept: Concept) -> list[Label]:
        head = self.head(concept.production)
        labels = [Label(concept, order) for order in self.orders(concept.production)]
        return labels + ([head] if head else self.roles(concept.production))

    def labels_in(self, tree: Derivation) -> list[int]:
        labels = (label for node in tree.walk() for label in self.labels_of(concept_of(node)))
        return sorted({self.labels[label] for label in labels if label in self.labels})

    def side(self, label: Label) -> str | None:
        """Labels compete for a span when they have the same left side, or have none."""
        return None if label.concept is None else self.lhs(label.concept.production)

    def show(self, label: Label) -> str:
        if label.concept is None:
            return label.head
        production, literal = label.concept
        shown = literal if production < 0 else self.grammar.productions[production]
        return f"{shown} in the order {label.order}" if len(label.order) > 1 else str(shown)


def concept_of(node: Derivation) -> Concept:
    return Concept(node.production, node.literal)


def with_wildcard_leaves(node: Derivation, grammar: Grammar) -> Derivation:
    children = [with_wildcard_leaves(child, grammar) for child in node.children]
    rhs = grammar.productions[node.production].rhs
    children += [Derivation(_WILDCARDS[s], (), node.literal) for s in rhs if s in _WILDCARDS]
    return Derivation(node.production, tuple(children))


def join(concept: Concept, children: Sequence[Derivation]) -> Derivation:
    """A node as the grammar has it, which takes back the token of a wildcard's leaf."""
    if children and children[-1].production < 0:
        return Derivation(concept.production, tuple(children[:-1]), children[-1].literal)
    return Derivation(concept.production, tuple(children), concept.literal)
