"""Nouns and their classes, from the files in `data/`.

A heading such as `[feminine]`, `[neuter mass]` or `[masculine +e]` describes the entries below it.
An entry is a noun, a `noun:plural`, or an `-ending`. The longest match wins.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

from nlgkit import NounClass

# "Hallenbad" is a kind of "Bad", but "Brei" is no "Ei", and "Sport" no "Ort".
_SHORTEST_PART = 3
# Shorter first parts that keep a noun's gender: "Angriff", "afval".
_PREFIXES = ("ab", "af", "an", "be", "om", "op", "um", "un", "ur", "zu")


class Noun(NamedTuple):
    noun_class: NounClass = ""
    mass: bool = False
    plural: str | None = None
    # False if only its ending is known.
    listed: bool = False
    # True if that ending is no noun of its own, as the last part of a compound is.
    guessed: bool = False

    @property
    def is_plural(self) -> bool:
        return self.noun_class.endswith("plural")


class Lexicon:
    """Read on first use. `inflect(noun, rule)` gives a plural; the rule is the heading's `+e`."""

    def __init__(
        self, code: str, inflect: Callable[[str, str], str | None], compounds: bool = False
    ) -> None:
        self._code = code
        self._inflect = inflect
        self._compounds = compounds

    def find(self, word: str) -> Noun:
        """What is known of a word in lower case. Its class is "" if nothing is."""
        entries = self._entries
        if word in entries:
            return entries[word]
        for cut in range(len(word)):
            start, end = word[:cut], word[cut:]
            noun = entries.get("-" + end)
            is_part = cut >= _SHORTEST_PART or start in _PREFIXES
            if self._compounds and is_part and len(end) >= _SHORTEST_PART:
                noun = noun or entries.get(end)
            if noun:
                return noun._replace(plural=noun.plural and start + noun.plural, listed=False)
        return Noun()

    def singulars(self, word: str) -> list[str]:
        """The nouns whose plural this is. A listed one wins over those that an ending suggests."""
        for cut in range(len(word) - _SHORTEST_PART + 1 if self._compounds else 1):
            if (not cut or cut >= _SHORTEST_PART) and (found := self._singulars.get(word[cut:])):
                return [word[:cut] + each for each in found]
        stems = {word[:-cut] for cut in (1, 2)}
        return [each for each in stems if each and self.find(each).plural == word]

    @cached_property
    def _singulars(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word, noun in self._entries.items():
            if noun.listed and noun.plural and not noun.is_plural:
                found[noun.plural].append(word)
        return dict(found)

    @cached_property
    def _entries(self) -> dict[str, Noun]:
        entries = dict(self.read())
        for noun in list(entries.values()):
            # An ending such as "-s" says too little to be taken for a plural's.
            if noun.plural and (noun.listed or len(noun.plural) > 3):
                gendered = not self._compounds and noun.noun_class != "singular"
                many = cast(NounClass, f"{noun.noun_class} plural" if gendered else "plural")
                form = noun.plural if noun.listed else "-" + noun.plural
                entries.setdefault(form, noun._replace(noun_class=many, mass=False))
        return entries

    def read(self) -> Iterator[tuple[str, Noun]]:
        """The file's own entries."""
        path = Path(__file__).with_name("data") / f"{self._code}.txt"
        for section in path.read_text(encoding="utf-8").split("[")[1:]:
            heading, _, body = section.partition("]")
            name, _, rule = heading.partition(" +")
            mass = name.endswith(" mass")
            noun_class = cast(NounClass, name.removesuffix(" mass").replace("doubt", ""))
            for entry in body.split():
                key, _, irregular = entry.partition(":")
                word = key.lstrip("-")
                if not noun_class or mass:
                    plural = irregular or None
                elif noun_class.endswith("plural"):
                    plural = word
                else:
                    plural = irregular or self._inflect(word, rule)
                yield key, Noun(noun_class, mass, plural, key == word, key != word)
