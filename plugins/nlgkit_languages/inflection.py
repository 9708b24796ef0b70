"""The forms of a verb, noun or adjective, under the state of each. `state:2` adds a cost.

A rule may give forms that do not exist, so long as they are no other word.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias


class Lemma(NamedTuple):
    word: str
    # Of an irregular verb: "overtake" has the prefix "over", and the parts "took" and "taken".
    prefix: str = ""
    parts: Sequence[str] = ()

    def part(self, index: int, regular: str) -> list[str]:
        """An irregular part's spellings, which a slash separates, or else the regular form."""
        given = self.parts[index] if index < len(self.parts) else ""
        return [self.prefix + each for each in given.split("/")] if given else [regular]


Forms: TypeAlias = dict[str, list[str]]
Inflect: TypeAlias = Callable[[str, Lemma], Forms]

_CONSONANT_Y = re.compile("[^aeiou]y$")
_SHORT_SYLLABLE = re.compile("(?:[^aeiou]|qu)[aeiou][bdglmnprt]$")


def english_plural(word: str, _: str = "") -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if _CONSONANT_Y.search(word) else word + "s"


def english(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts are its past and its participle."""
    word = lemma.word
    if kind == "noun":
        return {"noun": [word], "nouns": [english_plural(word)]}
    stems = [word[:-1] + "i" if _CONSONANT_Y.search(word) else word.removesuffix("e")]
    if _SHORT_SYLLABLE.search(word):
        # One syllable always doubles its consonant, so "hoped" is no form of "hop".
        stems = [word + word[-1], *stems[: len(re.findall("[aeiouy]+", word)) > 1]]
    if kind == "adjective":
        return {"adjective": [word], "adjective:1": _joined(stems, "er est")}
    past = lemma.part(0, "") if lemma.parts else _joined(stems, "ed")
    return {
        "verb": [word + "es" if word.endswith("o") else english_plural(word)],
        "verbs": [word],
        "imperative": [word],
        "infinitive": [word],
        "past": past,
        "participle": lemma.part(1, "") if lemma.parts[1:] else past,
        "gerund": _joined([word] if word.endswith(("y", "ee")) else stems, "ing"),
    }


def _joined(stems: Sequence[str], endings: str) -> list[str]:
    return [stem + ending for ending in endings.split() for stem in stems]
