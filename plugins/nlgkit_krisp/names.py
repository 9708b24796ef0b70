"""Finding constants in a text by their names, so that one never seen in training can be parsed.

A name is an entry in the domain's lexicon, a number, or a table's value as the table spells it. The
classifiers see such words as their kind. A constant that texts say in other words gets a
classifier.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nlgkit import Grammar
from nlgkit.data import ANY_NUMBER, ANY_WORD, Derivation
from nlgkit.records import Number, plain_value
from nlgkit.text import is_punctuation, tokenise
from nlgkit_krisp.meanings import NUMBER, WORD


class Name(NamedTuple):
    leaf: Derivation
    first: int
    last: int


class Names:
    """`lexicon` pairs the index of a production with words that name it."""

    def __init__(self, grammar: Grammar, lexicon: Iterable[tuple[int, str]]) -> None:
        self.lexicon = [(index, name) for index, name in lexicon]
        self._grammar = grammar
        self._any_word = any(ANY_WORD in each.rhs for each in grammar.productions)
        self._leaves: dict[tuple[str, ...], list[Derivation]] = {}
        for index, name in self.lexicon:
            self._leaves.setdefault(tuple(tokenise(name)), []).append(Derivation(index))
        self._longest = max(map(len, self._leaves), default=0)

    def find(self, words: Sequence[str]) -> list[Name]:
        found = []
        for first, word in enumerate(words):
            for last in range(first, min(first + self._longest, len(words))):
                for leaf in self._leaves.get(tuple(words[first : last + 1]), ()):
                    found.append(Name(leaf, first, last))
            if isinstance(plain_value(word), Number):
                found.append(Name(Derivation(NUMBER, (), word), first, first))
            elif self._any_word and not is_punctuation(word):
                found.append(Name(Derivation(WORD, (), word), first, first))
        return found

    def mask(self, words: Sequence[str], names: Sequence[Name], plain: frozenset[str]) -> list[str]:
        """The words, with those of names replaced by their kinds, unless they are `plain` words."""
        kinds: dict[tuple[int, int], set[str]] = {}
        for leaf, first, last in names:
            if leaf.production != WORD and plain.isdisjoint(words[first : last + 1]):
                kind = (
                    "0" if leaf.production < 0 else self._grammar.productions[leaf.production].lhs
                )
                kinds.setdefault((first, last), set()).add(kind)
        masked = list(words)
        for first, last in sorted(kinds, key=lambda span: span[1] - span[0]):
            masked[first : last + 1] = ["<name>"] * (last - first + 1)
            masked[first] = f"<{'|'.join(sorted(kinds[first, last]))}>"
        return masked


def spelled_constants(grammar: Grammar) -> list[tuple[int, str]]:
    """The lexicon of an induced grammar, in which a field's value names itself."""
    return [
        (index, grammar.record(Derivation(index)).type)
        for index, each in enumerate(grammar.productions)
        if each.lhs != grammar.start and not each.children and each.rhs != (ANY_NUMBER,)
    ]
