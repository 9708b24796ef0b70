"""One production of an MR grammar, and the value that it builds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from attrs import frozen

from nlgkit.errors import InputError
from nlgkit.limits import MAX_NESTING, check_limit
from nlgkit.records import Number, Record, String, Value, spell

NONTERMINAL = "*n:"
# Terminals that stand for any number, and for any word.
ANY_NUMBER, ANY_WORD = WILDCARDS = "*t:Num", "*t:Ident"
QUOTES = ("'", '"')

_PRODUCTION = re.compile(r"\*n:(\S+)\s+->\s+\(\{(.*)\}\)(.*)")
_ESCAPE = "\\"


@frozen
class Production:
    lhs: str
    # Terminals, and non-terminals with their prefix.
    rhs: tuple[str, ...]
    # Words after the production in the file, such as "zero-fertility".
    flags: tuple[str, ...] = ()

    @property
    def children(self) -> tuple[str, ...]:
        """The non-terminals on the right side."""
        return tuple(s.removeprefix(NONTERMINAL) for s in self.rhs if s.startswith(NONTERMINAL))

    def __str__(self) -> str:
        return " ".join([NONTERMINAL + self.lhs, "-> ({", *self.rhs, "})", *self.flags])


@frozen(cache_hash=True)
class Derivation:
    """The index of a production, a derivation for each non-terminal, and any wildcard's token."""

    production: int
    children: tuple[Derivation, ...] = ()
    literal: str | None = None

    def walk(self) -> Iterator[Derivation]:
        """The nodes top-down and leftmost first."""
        yield self
        for child in self.children:
            yield from child.walk()


@frozen
class Placeholder:
    """The place of a non-terminal or a wildcard."""

    symbol: str


@frozen
class Compound:
    head: str
    arguments: tuple[tuple[str, Shape], ...]


# What a production builds: a record, the value of its one slot, or a constant.
Shape: TypeAlias = "Compound | Placeholder | String | str"


def read_production(line: str) -> Production:
    match = _PRODUCTION.fullmatch(line.strip())
    if not match or not (rhs := match[2].split()):
        raise InputError("A production looks like `*n:S -> ({ kick ( *n:Player ) })`.")
    check_limit(len(rhs), MAX_NESTING * 4, "symbols in the production")
    if sum(symbol in WILDCARDS for symbol in rhs) > 1:
        raise InputError("A production can hold one wildcard. Give each its own non-terminal.")
    return Production(match[1], tuple(rhs), tuple(match[3].split()))


def is_slot(symbol: str) -> bool:
    return symbol.startswith(NONTERMINAL) or symbol in WILDCARDS


def escape(text: str) -> str:
    """The terminal for any text, even one that looks like a slot or like syntax."""
    plain = not text.startswith(("*", _ESCAPE)) and text not in ("(", ")", ",", "=", *QUOTES)
    return text if plain else _ESCAPE + text


def unescape(terminal: str) -> str:
    return terminal.removeprefix(_ESCAPE)


def shape_of(rhs: Sequence[str]) -> Shape:
    try:
        shape, end = _read_term(rhs, 0)
        if end == len(rhs):
            return shape
    except (IndexError, ValueError):
        pass
    slots = enumerate(filter(is_slot, rhs), 1)
    head = " ".join("_" if is_slot(symbol) else unescape(symbol) for symbol in rhs)
    return Compound(head, tuple((f"arg{number}", Placeholder(symbol)) for number, symbol in slots))


def slot_paths(shape: Shape) -> Iterator[tuple[str, ...]]:
    """For each slot in turn, the names of the fields that lead to it."""
    if isinstance(shape, Placeholder):
        yield ()
    elif isinstance(shape, Compound):
        for name, part in shape.arguments:
            yield from ((name, *path) for path in slot_paths(part))


def bind(shape: Shape, value: Value, bound: list[tuple[str, Value]]) -> bool:
    """Whether a value has this shape. Adds what each of its slots stands for to `bound`."""
    if isinstance(shape, Compound):
        return (
            isinstance(value, Record)
            and value.type == shape.head
            and len(value.fields) == len(shape.arguments)
            and all(
                each.name == name and bind(part, each.value, bound)
                for each, (name, part) in zip(value.fields, shape.arguments, strict=True)
            )
        )
    if isinstance(shape, Placeholder):
        bound.append((shape.symbol, value))
        return isinstance(value, {ANY_NUMBER: Number, ANY_WORD: str}.get(shape.symbol, object))
    if isinstance(value, Record):
        return not value.fields and value.type == spell(shape)
    return spell(value) == spell(shape)


def _read_term(rhs: Sequence[str], at: int) -> tuple[Shape, int]:
    head = rhs[at]
    if head in QUOTES:
        end = rhs.index(head, at + 1)
        if any(map(is_slot, rhs[at:end])):
            raise ValueError("a slot in quotes")
        return String(" ".join(map(unescape, rhs[at + 1 : end]))), end + 1
    if is_slot(head):
        return Placeholder(head), at + 1
    if at + 1 == len(rhs) or rhs[at + 1] != "(":
        return unescape(head), at + 1
    arguments: list[tuple[str, Shape]] = []
    at += 1
    while rhs[at] != ")":
        if rhs[at] != ("," if arguments else "("):
            raise ValueError("not a list of arguments")
        named = rhs[at + 2] == "=" and not is_slot(rhs[at + 1])
        name = unescape(rhs[at + 1]) if named else f"arg{len(arguments) + 1}"
        shape, at = _read_term(rhs, at + (3 if named else 1))
        arguments.append((name, shape))
    return Compound(unescape(head), tuple(arguments)), at + 1
