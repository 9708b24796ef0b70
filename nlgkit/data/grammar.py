"""MR grammars: context-free grammars of meaning representations, in WASP's file format.

    *n:S -> ({ pass ( *n:Player , *n:Player ) })

An MR has three forms: text, a `Derivation` (a tree of productions) and a `Record`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from attrs import frozen

from nlgkit.data.mr_reader import MrReader
from nlgkit.data.production import (
    ANY_NUMBER,
    ANY_WORD,
    NONTERMINAL,
    WILDCARDS,
    Compound,
    Derivation,
    Placeholder,
    Production,
    Shape,
    bind,
    escape,
    read_production,
    shape_of,
    unescape,
)
from nlgkit.errors import InputError
from nlgkit.files import UTF8, located, read_lines
from nlgkit.limits import MAX_NESTING, check_limit
from nlgkit.records import Field, Number, Record, String, Value, plain_value, spell


@frozen(slots=False)
class Grammar:
    """`f ( a , b )` becomes a record of type `f` with fields `arg1` and `arg2`.

    `f ( x = a )` names its field. A production in any other syntax becomes a record whose type is
    its terminals. Where several derivations fit an MR, the earlier production wins.
    """

    productions: tuple[Production, ...]
    start: str

    @classmethod
    def load(cls, path: Path, encoding: str = UTF8) -> Grammar:
        lines = list(read_lines(path, encoding))
        with located(path):
            return cls.read(lines)

    @classmethod
    def read(cls, lines: Iterable[str]) -> Grammar:
        """The start symbol is the one that no right side uses, or else the first."""
        productions = []
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.lstrip().startswith(("#", "//")):
                with located(f"line {number}"):
                    productions.append(read_production(line))
        if not productions:
            raise InputError("The grammar has no productions.")
        defined = dict.fromkeys(each.lhs for each in productions)
        used = {child for each in productions for child in each.children}
        if missing := sorted(used - set(defined)):
            raise InputError(f"The grammar has no production for {', '.join(missing)}.")
        unused = (symbol for symbol in defined if symbol not in used)
        return cls(tuple(productions), next(unused, productions[0].lhs))

    @classmethod
    def induce(cls, records: Iterable[Record]) -> Grammar:
        """The grammar of these records: a production for each set of fields, and each value."""
        productions: dict[Production, None] = {}

        def add(lhs: str, value: Value) -> None:
            if isinstance(value, Record):
                rhs = [escape(value.type), "("]
                for each in value.fields:
                    add(f".{each.name}", each.value)
                    rhs += [escape(each.name), "=", f"{NONTERMINAL}.{each.name}", ","]
                rhs = [*rhs[:-1], ")"] if value.fields else rhs[:1]
            elif isinstance(value, Number):
                rhs = [ANY_NUMBER]
            else:
                text = escape(spell(value))
                rhs = ["'", text, "'"] if isinstance(value, String) else [text]
            productions[Production(lhs, tuple(rhs))] = None

        for record in records:
            add("S", record)
        return cls(tuple(productions), "S")

    def parse(self, text: str) -> Record:
        """The record that an MR's text stands for."""
        return self.record(MrReader(self.productions, self.by_lhs, text).derivation(self.start))

    def derive(self, record: Record) -> Derivation:
        """The productions that build a record."""
        if derivation := self._derive_whole(record):
            return derivation
        raise InputError(f"{record} is not an MR of this grammar.")

    def record(self, derivation: Derivation) -> Record:
        value = self._value(derivation)
        return value if isinstance(value, Record) else Record(spell(value))

    def format(self, record: Record) -> str:
        """An MR's text. A record outside the grammar is shown in the general notation."""
        derivation = self._derive_whole(record)
        if derivation is None:
            return str(record)
        text = " ".join(self._tokens(derivation))
        text = re.sub(r"""(['"]) (.*?) \1""", r"\1\2\1", text)
        if isinstance(self._shapes[derivation.production], Compound):
            text = re.sub(r"(?<=\w) (?=\()", "", text)
        return re.sub(r"(?<=\() | (?=[),])", "", text)

    @cached_property
    def by_lhs(self) -> dict[str, list[int]]:
        """The indices of the productions of each non-terminal."""
        indices: dict[str, list[int]] = {}
        for index, production in enumerate(self.productions):
            indices.setdefault(production.lhs, []).append(index)
        return indices

    @cached_property
    def _shapes(self) -> list[Shape]:
        return [shape_of(each.rhs) for each in self.productions]

    @cached_property
    def _by_head(self) -> dict[tuple[str, str | None], list[int]]:
        """Productions by left side and the head of their shape, which is None for a slot."""
        indices: dict[tuple[str, str | None], list[int]] = {}
        for index, shape in enumerate(self._shapes):
            head = None if isinstance(shape, Placeholder) else _head(shape)
            indices.setdefault((self.productions[index].lhs, head), []).append(index)
        return indices

    def _tokens(self, node: Derivation) -> Iterator[str]:
        children = iter(node.children)
        for symbol in self.productions[node.production].rhs:
            if symbol.startswith(NONTERMINAL):
                yield from self._tokens(next(children))
            else:
                yield (node.literal or "") if symbol in WILDCARDS else unescape(symbol)

    def _value(self, node: Derivation) -> Value:
        children = iter(node.children)

        def build(shape: Shape) -> Value:
            if isinstance(shape, Compound):
                return Record(shape.head, tuple(Field(n, build(s)) for n, s in shape.arguments))
            if not isinstance(shape, Placeholder):
                return shape
            if shape.symbol == ANY_NUMBER:
                return plain_value(node.literal or "")
            return node.literal if shape.symbol == ANY_WORD else self._value(next(children))

        return build(self._shapes[node.production])

    def _derive_whole(self, record: Record) -> Derivation | None:
        found = self._derive(self.start, record, {}, 0)
        if found or record.fields:
            return found
        # `record` makes a bare value, such as a wildcard's, into a record with no fields.
        return self._derive(self.start, plain_value(record.type), {}, 0)

    def _derive(
        self,
        symbol: str,
        value: Value,
        known: dict[tuple[str, Value], Derivation | None],
        depth: int,
    ) -> Derivation | None:
        if (symbol, value) in known:
            return known[symbol, value]
        check_limit(depth, MAX_NESTING, "levels of nesting in the MR")
        known[symbol, value] = None  # stops cycles of unit productions
        head = _head(value)
        fitting = self._by_head.get((symbol, head), []) + self._by_head.get((symbol, None), [])
        for index in sorted(fitting):
            bound: list[tuple[str, Value]] = []
            if not bind(self._shapes[index], value, bound):
                continue
            children = [
                self._derive(name.removeprefix(NONTERMINAL), part, known, depth + 1)
                for name, part in bound
                if name.startswith(NONTERMINAL)
            ]
            if all(children):
                literal = next((spell(v) for s, v in bound if s in WILDCARDS), None)
                known[symbol, value] = Derivation(index, tuple(filter(None, children)), literal)
                break
        return known[symbol, value]


def _head(value: Value | Compound) -> str:
    if isinstance(value, Compound):
        return value.head
    return value.type if isinstance(value, Record) else spell(value)
