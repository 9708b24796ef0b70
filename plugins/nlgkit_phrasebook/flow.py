"""What is amiss between true sentences: a word or a figure said again, or an "it" far from home."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nlgkit import Language
from nlgkit_phrasebook.book import Book, Slot
from nlgkit_phrasebook.settings import ECHO_COST, STRAY_PRONOUN_COST
from nlgkit_phrasebook.tokens import keys_of

# Stands for a number's slot, so that its unit is told from other words.
_FIGURE = "#"


class _Outline(NamedTuple):
    # Its figures and its content words, each word also with the one before it.
    terms: frozenset[tuple[str, ...]]
    # Whether it names a subject, or has a pronoun for one.
    keeps_focus: bool
    opens_with_pronoun: bool


class Flow:
    def __init__(self, book: Book, language: Language) -> None:
        self._figures = {name for name, each in book.columns.items() if each.kind == "number"}
        self._subjects = {name for name, each in book.columns.items() if each.subject}
        self._language = language
        self._outline = lru_cache(maxsize=1 << 14)(self._read)

    def cost(self, sentences: Iterable[tuple[object, ...]]) -> float:
        """Each sentence is given by its pieces."""
        cost, said, in_focus = 0.0, frozenset[tuple[str, ...]](), True
        for terms, keeps_focus, opens_with_pronoun in map(self._outline, sentences):
            cost += ECHO_COST * sum(map(len, terms & said))
            cost += STRAY_PRONOUN_COST * (opens_with_pronoun and not in_focus)
            said, in_focus = said | terms, keeps_focus
        return cost

    def _read(self, pieces: tuple[object, ...]) -> _Outline:
        language, keys = self._language, list(self._keys(pieces))
        names = {each.name for each in pieces if isinstance(each, Slot)}
        terms: set[tuple[str, ...]] = {(_FIGURE, _FIGURE, name) for name in names & self._figures}
        # A name in full, where a pronoun or a last name would do.
        full = (each.name for each in pieces if isinstance(each, Slot) and not each.format)
        terms.update((_FIGURE, name) for name in full if name in self._subjects)
        for before, key in pairwise(["", *keys]) if language.function_words else ():
            if key.isalpha() and key not in language.function_words and before != _FIGURE:
                terms.update([(key,), (before, key)])
        refers = not (language.pronouns | language.gendered).isdisjoint(keys)
        return _Outline(
            frozenset(terms),
            refers or not names.isdisjoint(self._subjects),
            not language.pronouns.isdisjoint(keys[:1]),
        )

    def _keys(self, pieces: tuple[object, ...]) -> Iterator[str]:
        for piece in pieces:
            if isinstance(piece, Slot):
                yield _FIGURE if piece.name in self._figures else f"{{{piece.name}}}"
            elif isinstance(piece, str):
                yield from keys_of(piece, self._language)
