"""An MR as the top-down, leftmost sequence of its productions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from attrs import evolve, frozen

from nlgkit import Grammar, Record
from nlgkit.data import (
    NONTERMINAL,
    WILDCARDS,
    Compound,
    Derivation,
    Placeholder,
    Production,
    is_slot,
    shape_of,
    slot_paths,
)
from nlgkit.records import spell

# A piece of an MR: a concept and then its children, where None is a slot.
Fragment: TypeAlias = "tuple[str, *tuple[Fragment | None, ...]]"
# A production's left side and the symbols of its slots.
Signature: TypeAlias = tuple[str, tuple[str, ...]]

# Stands for the spelling of an argument that repeats the one before it.
_SAME = "(same)"
# Fewer constants may repeat by chance.
_ECHOED = 3


class Kind(IntEnum):
    PREDICATE = 0
    # A leaf below the root that is a plain value: a name, a number, a category.
    CONSTANT = 1
    # A production that has no words of its own.
    ZERO_FERTILITY = 2


@frozen(cache_hash=True)
class Node:
    """A production or, as a child of its production, the token that a wildcard stands for.

    Words translate concepts. Productions that differ only in their non-terminals, such as `largest`
    for cities and for states, are one concept. A leaf's concept includes its non-terminal.
    """

    concept: str
    kind: Kind
    signature: Signature
    children: tuple[int, ...] = ()
    # The dotted path of its field in the record, as `nlgkit.records.leaves` gives it.
    path: str = ""
    # For a constant, the argument that it fills, whatever the MR: "pass arg2".
    role: str = ""


Tree: TypeAlias = tuple[Node, ...]


@frozen(slots=False)
class Meanings:
    """Turns records into trees and back.

    An `induced` grammar knows only the values of its training data, so each record's own is used.

    `echoes` are the roles that always repeat the argument before them, as in `defense(bo, bo)`. One
    name says both, so the second is no constant, which a parser would have to guess.
    """

    grammar: Grammar
    induced: bool = False
    echoes: frozenset[str] = frozenset()

    def with_echoes(self, records: Iterable[Record]) -> "Meanings":
        """With the echoes of these records. An induced grammar's fields share no constant."""
        repeated, varied = defaultdict(set), set()
        for tree in map(self.tree, () if self.induced else records):
            repeats = set(_repeats(tree))
            for index, node in enumerate(tree):
                if index in repeats:
                    repeated[node.role].add(node.concept)
                else:
                    varied.add(node.role)
        often = {role for role, constants in repeated.items() if len(constants) >= _ECHOED}
        return evolve(self, echoes=frozenset(often - varied))

    def tree(self, record: Record) -> Tree:
        grammar = Grammar.induce([record]) if self.induced else self.grammar
        return self.tree_of(grammar, grammar.derive(record))

    def tree_of(self, grammar: Grammar, derivation: Derivation) -> Tree:
        nodes = _nodes(grammar, derivation, 0, (), "")
        for index in list(_repeats(tuple(nodes))) if self.echoes else ():
            if (node := nodes[index]).role in self.echoes:
                same = constant(node.signature[0], _SAME)
                nodes[index] = evolve(node, concept=same, kind=Kind.ZERO_FERTILITY)
        return tuple(nodes)

    def derivation(self, typed: Iterable[tuple[str, Signature]]) -> Derivation:
        """The derivation whose tree has nodes with these concepts and signatures."""
        nodes = iter(typed)

        def build(concept: str, signature: Signature) -> Derivation:
            children: list[Derivation] = []
            literal = None
            for symbol in signature[1]:
                child = next(nodes)
                if is_wildcard(symbol):
                    literal = spelling_of(child[0])
                elif spelling_of(child[0]) == _SAME:
                    children.append(children[-1])
                else:
                    children.append(build(*child))
            return Derivation(self._indices[concept][signature], tuple(children), literal)

        return build(*next(nodes))

    def signatures(self, concept: str) -> list[Signature]:
        """Those of the productions that are this concept."""
        symbol = symbol_of(concept)
        if is_wildcard(symbol) or spelling_of(concept) == _SAME:
            return [(symbol, ())]
        return list(self._indices.get(concept, ()))

    @cached_property
    def wildcards(self) -> list[str]:
        symbols = (s for each in self._indices.values() for _, slots in each for s in slots)
        return list(dict.fromkeys(filter(is_wildcard, symbols)))

    @cached_property
    def constants(self) -> dict[int, str]:
        """The concept of each production that is a plain value."""
        return {
            index: _concept(each)
            for index, each in enumerate(self.grammar.productions)
            if _is_value(each)
        }

    @cached_property
    def _indices(self) -> dict[str, dict[Signature, int]]:
        indices: dict[str, dict[Signature, int]] = {}
        for index, each in enumerate(self.grammar.productions):
            indices.setdefault(_concept(each), {}).setdefault(_signature(each), index)
        return indices


def constant(symbol: str, spelling: str) -> str:
    return f"{symbol}\t{spelling}"


def symbol_of(constant: str) -> str:
    return constant.partition("\t")[0]


def spelling_of(constant: str) -> str:
    return constant.partition("\t")[2]


def is_wildcard(symbol: str) -> bool:
    return symbol.endswith(WILDCARDS)


def sole_constant(tree: Tree) -> int | None:
    """The node of an MR's constant, if it has just one."""
    constants = [index for index, node in enumerate(tree) if node.kind is Kind.CONSTANT]
    return constants[0] if len(constants) == 1 else None


def match(fragment: Fragment, tree: Tree, at: int = 0) -> tuple[list[int], list[int]] | None:
    """The nodes that a fragment covers when its top is at this node, and those in its slots."""
    if fragment[0] != tree[at].concept:
        return None
    covered, slots = [at], []
    for part, child in zip(fragment[1:], tree[at].children, strict=True):
        if part is None:
            slots.append(child)
        elif found := match(part, tree, child):
            covered += found[0]
            slots += found[1]
        else:
            return None
    return covered, slots


def concepts_of(fragment: Fragment) -> list[str]:
    return [fragment[0], *(each for part in fragment[1:] if part for each in concepts_of(part))]


def slots_of(fragment: Fragment) -> int:
    return sum(slots_of(part) if part else 1 for part in fragment[1:])


def show(fragment: Fragment) -> str:
    """A fragment with its slots numbered."""

    def tokens(piece: Fragment) -> Iterable[str | None]:
        parts = iter(piece[1:])
        for token in piece[0].rpartition("\t")[2].split(" "):
            if token != NONTERMINAL or len(piece) == 1:
                yield token
            elif part := next(parts, None):
                yield from tokens(part)
            else:
                yield None

    written = list(tokens(fragment))
    return " ".join(
        f"[{written[: i + 1].count(None)}]" if token is None else token
        for i, token in enumerate(written)
    )


def _repeats(tree: Tree) -> Iterator[int]:
    """The constants that are the same as the argument before them."""
    for node in tree:
        for before, index in pairwise(node.children):
            if tree[index].kind is Kind.CONSTANT and tree[index].concept == tree[before].concept:
                yield index


def _is_value(production: Production) -> bool:
    """A field with no value, as in `request(colour)`, is part of its predicate instead."""
    shape = shape_of(production.rhs)
    return not isinstance(shape, Compound | Placeholder) and bool(spell(shape))


def _concept(production: Production) -> str:
    if any(map(is_slot, production.rhs)):
        return " ".join(NONTERMINAL if is_slot(s) else s for s in production.rhs)
    shape = shape_of(production.rhs)
    text = " ".join(production.rhs) if isinstance(shape, Compound | Placeholder) else spell(shape)
    return constant(production.lhs, text)


def _signature(production: Production) -> Signature:
    # Each non-terminal has wildcards of its own: a rating of 5 is not said as a price of 5 is.
    slots = (
        production.lhs + symbol if symbol in WILDCARDS else symbol.removeprefix(NONTERMINAL)
        for symbol in filter(is_slot, production.rhs)
    )
    return production.lhs, tuple(slots)


def _constant_node(concept: str, path: tuple[str, ...], role: str) -> Node:
    return Node(concept, Kind.CONSTANT, (symbol_of(concept), ()), (), ".".join(path), role)


def _nodes(
    grammar: Grammar, derivation: Derivation, at: int, path: tuple[str, ...], role: str
) -> list[Node]:
    """The nodes of a derivation whose top is node number `at` of its tree."""
    production = grammar.productions[derivation.production]
    concept, signature = _concept(production), _signature(production)
    if at and _is_value(production):
        return [_constant_node(concept, path, role)]
    shape = shape_of(production.rhs)
    below: list[Node] = []
    children, parts = [], iter(derivation.children)
    for symbol, names in zip(signature[1], slot_paths(shape), strict=True):
        children.append(at + 1 + len(below))
        inner = (*path, *names)
        place = " ".join([shape.head, *names]) if isinstance(shape, Compound) else role
        if is_wildcard(symbol):
            below.append(_constant_node(constant(symbol, derivation.literal or ""), inner, place))
        else:
            below += _nodes(grammar, next(parts), children[-1], inner, place)
    wordless = "zero-fertility" in production.flags or isinstance(shape, Placeholder)
    kind = Kind.ZERO_FERTILITY if wordless and children else Kind.PREDICATE
    return [Node(concept, kind, signature, tuple(children), ".".join(path)), *below]
