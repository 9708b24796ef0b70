"""The book's templates, compiled for aligning with a text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from nlgkit_phrasebook import settings
from nlgkit_phrasebook.book import Book, Choice, Column, Part, Phrase, Slot
from nlgkit_phrasebook.formats.filters import arguments, read_filters
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.meaning import Meanings
from nlgkit_phrasebook.parsing.value_reading import TOKEN, ValueReader, flat
from nlgkit_phrasebook.rows import TYPE

_MARKUP = re.compile(r"<[^<>]*>|[\s*_]")


class Word(NamedTuple):
    key: str
    weight: float
    # Whether a value can follow it with no space, and whether that value can change its form.
    is_prefix: bool
    is_fluid: bool
    # "Acme Inc." brings its own full stop, and "Rovers'" takes no "s".
    can_vanish: bool


class Hole(NamedTuple):
    slot: Slot
    reader: ValueReader
    # Whether letters can follow it with no space.
    has_suffix: bool


class Series(NamedTuple):
    name: str
    member: Node
    joint: tuple[Node, ...]


class Node(NamedTuple):
    """A phrase, with the stems that every form of it has and that any has, as bits."""

    phrase: Phrase
    items: tuple[Word | Hole | Series | list[Node], ...]
    needs: int = 0
    has: int = 0
    # Of its heaviest word.
    weight: float = 0
    rarity: float = 0


class BookGrammar:
    def __init__(self, book: Book, lexicon: Lexicon) -> None:
        self.book, self.lexicon, self.meanings = book, lexicon, Meanings(book, lexicon)
        language = lexicon.language
        self.fluid = language.articles | language.prepositions | language.conjunctions
        # For the stem of each word, and for each column as `(name,)`.
        self.bits: dict[object, int] = {}
        self.words: set[str] = set()
        self._reader = cache(lambda column, format: ValueReader(column, format, lexicon))
        self._compile = cache(self._compile_phrase)
        self.templates = [
            (self._compile(each.phrase), settings.TIE_COST * min(each.cost or 0, 10), each.place)
            for each in sorted(book.templates, key=lambda each: each.cost or 0)
        ]
        self.covering = lru_cache(maxsize=4096)(
            lambda wanted: [each for each in self.templates if not wanted & ~each[0].has]
        )
        # The values that show their column wherever they stand.
        owners = defaultdict(set)
        for slot in {slot for each in book.templates for slot in each.phrase.slots()}:
            if (column := book.columns[slot.name]).kind != "list":
                for text, value in self._reader(column, book.format_of(slot)).known.items():
                    owners[text].add((column.name, value))
        values = " ".join(value for each in book.columns.values() for value in each.values)
        self._value_words = set(map(flat, TOKEN.findall(values)))
        self.own_words = self.words - self._value_words
        self.owners = {text: own for text, own in owners.items() if text not in self.words}

    def has_words(self, text: str) -> bool:
        """Whether each word of a text is in a template or a known value, or changes beside one."""
        rest = set(TOKEN.findall(text.lower().replace("’", "'"))) - self.words
        return rest - self._value_words <= self.fluid

    def bit(self, key: object) -> int:
        return self.bits.setdefault(key, 1 << len(self.bits))

    def weight(self, key: str) -> float:
        language = self.lexicon.language
        if key in language.negations:
            return settings.TELLING_WORD_WEIGHT
        if key in language.function_words:
            return settings.FUNCTION_WORD_WEIGHT
        return 1.0 if key[0].isalnum() else settings.MARK_WEIGHT

    def _compile_phrase(self, phrase: Phrase, in_group: bool = False) -> Node:
        items: list[Word | Hole | Series | list[Node]] = []
        needs, has = 0, sum({self.bit((name,)) for name in phrase.says})
        for at, part in enumerate(phrase.parts):
            if isinstance(part, Choice):
                items.append(branches := [self._compile(b, in_group) for b in part.branches])
                for branch in branches:
                    has |= branch.has
            elif isinstance(part, Slot):
                items.append(self._slot(part, _is_suffix(phrase.parts[at + 1 :]), in_group))
                has |= self.bit((part.name,))
            else:
                for match in TOKEN.finditer(part):
                    key, rest = flat(match[0]), part[match.end() :]
                    is_fluid = key in self.fluid and not _MARKUP.sub("", rest)
                    can_vanish = at > 0 and flat(part[: match.end()]) in (".", "'" + key)
                    items.append(Word(key, self.weight(key), not rest, is_fluid, can_vanish))
                    self.words.add(key)
                    has |= (bit := self.bit(stem(key)))
                    needs |= bit * bool(
                        match.start() and rest and key.isalpha() and not (is_fluid or can_vanish)
                    )
        weight = max((each.weight for each in items if isinstance(each, Word)), default=0)
        return Node(phrase, tuple(items), needs, has, weight, self._rarity(phrase))

    def _rarity(self, phrase: Phrase) -> float:
        """Where two types have the same wording, the one listed first is the commoner."""
        types = [each.casefold() for each in self.book.columns.get(TYPE, Column(TYPE)).values]
        own = [c for c in phrase.conditions if c.feature == ("value", TYPE, "") and not c.negated]
        ranks = (at for at, label in enumerate(types) if all(c.allows(label) for c in own))
        return settings.TIE_COST * next(ranks, 0)

    def _slot(self, slot: Slot, has_suffix: bool, in_group: bool) -> Hole | Series:
        column = self.book.columns.get(slot.name) or Column(slot.name)
        format = slot.format if in_group else self.book.format_of(slot)
        filters = read_filters(format)
        item = Hole(slot, self._reader(column, format), has_suffix)
        group = next((g for g in self.book.groups if g.name == slot.name and not in_group), None)
        if not (group or "list" in filters or column.kind == "list"):
            return item
        before = "".join(arguments(filters.get("each", "")))
        # What stands before each item can merge into it.
        joints = {
            j + b: 0 for j in arguments(filters.get("list", "")) or [", "] for b in (before, "")
        }
        member = self._compile(group.member, True) if group else Node(Phrase(), (item,))
        return Series(slot.name, member, tuple(self._compile(Phrase((j,))) for j in joints))


def stem(key: str) -> str:
    return key[: settings.STEM_LETTERS]


def _is_suffix(following: Sequence[Part]) -> bool:
    first = following[0] if following else ""
    if isinstance(first, Choice):
        return any(_is_suffix(each.parts) for each in first.branches)
    return isinstance(first, str) and first[:1].isalpha()
