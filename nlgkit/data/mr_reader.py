"""Reading the text of an MR by its grammar."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from nlgkit.data.production import (
    ANY_NUMBER,
    ANY_WORD,
    NONTERMINAL,
    WILDCARDS,
    Derivation,
    Production,
    unescape,
)
from nlgkit.errors import InputError
from nlgkit.limits import MAX_FIELDS, MAX_NESTING, MAX_TEXT_CHARACTERS, check_limit
from nlgkit.records import Number, plain_value

_TOKEN = re.compile(r"""[(){}\[\],'"=]|[^\s(){}\[\],'"=]+""")


class MrReader:
    """A memoised top-down parser. Left recursion is grown from its shortest reading."""

    def __init__(
        self, productions: Sequence[Production], by_lhs: Mapping[str, Sequence[int]], text: str
    ) -> None:
        check_limit(len(text), MAX_TEXT_CHARACTERS, "characters in the MR")
        self.productions, self.by_lhs = productions, by_lhs
        self.text, self.tokens = text, _TOKEN.findall(text)
        check_limit(len(self.tokens), MAX_FIELDS, "tokens in the MR")
        self.readings: dict[tuple[str, int], dict[int, Derivation]] = {}
        self.asked_again: set[tuple[str, int]] = set()
        self.reached = 0

    def derivation(self, start: str) -> Derivation:
        if whole := self._read(start, 0, 0).get(len(self.tokens)):
            return whole
        stop = repr(self.tokens[self.reached]) if self.reached < len(self.tokens) else "its end"
        shown = self.text.strip()[:80]
        raise InputError(f"{shown!r} is not an MR of this grammar: it fails at {stop}.")

    def _read(self, symbol: str, start: int, depth: int) -> dict[int, Derivation]:
        """A derivation for each position where a `symbol` that begins at `start` can end."""
        key = (symbol, start)
        if key in self.readings:
            self.asked_again.add(key)
            return self.readings[key]
        check_limit(depth, MAX_NESTING, "levels of nesting in the MR")
        found = self.readings[key] = {}
        while True:
            count, mark = len(found), len(self.readings)
            for index in self.by_lhs[symbol]:
                for end, node in self._expand(index, start, depth).items():
                    found.setdefault(end, node)
            if key not in self.asked_again or len(found) == count:
                return found
            check_limit(len(found), MAX_NESTING, "levels of nesting in the MR")
            for stale in [k for k in list(self.readings)[mark:] if k[1] == start]:
                del self.readings[stale]

    def _expand(self, index: int, start: int, depth: int) -> dict[int, Derivation]:
        partial = {start: Derivation(index)}
        for symbol in self.productions[index].rhs:
            grown: dict[int, Derivation] = {}
            for at, node in partial.items():
                if symbol.startswith(NONTERMINAL):
                    name = symbol.removeprefix(NONTERMINAL)
                    for end, child in self._read(name, at, depth + 1).items():
                        children = (*node.children, child)
                        grown.setdefault(end, Derivation(index, children, node.literal))
                elif at < len(self.tokens) and _accepts(symbol, self.tokens[at]):
                    literal = self.tokens[at] if symbol in WILDCARDS else node.literal
                    grown.setdefault(at + 1, Derivation(index, node.children, literal))
                    self.reached = max(self.reached, at + 1)
            if not (partial := grown):
                break
        return partial


def _accepts(terminal: str, token: str) -> bool:
    if terminal == ANY_NUMBER:
        return isinstance(plain_value(token), Number)
    return token[0].isalnum() if terminal == ANY_WORD else unescape(terminal) == token
