"""The words of a text that the examples tie to a column's values: "low price" to `cheap`."""

from collections import defaultdict
from collections.abc import Container
from itertools import pairwise
from typing import TypeAlias

from nlgkit import Language
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.words import Text
from nlgkit_phrasebook.usage import Cue, Usage

# For each column, its cues with their places.
Cues: TypeAlias = dict[str, list[tuple[Cue, range]]]
# The strength that a cue needs to say a value.
SAYS = 4.0


def terms_of(reading: TextReading) -> dict[str, range]:
    copied = {at for at, names in reading.covered.items() if {*names} - reading.index.categories}
    return find_terms(reading.text, copied, reading.engine.language)


def cues_in(reading: TextReading) -> Cues:
    found = find_cues(terms_of(reading), reading.index.usage)
    return {name: own for name, own in found.items() if name in reading.book.columns}


def find_terms(text: Text, copied: Container[int], language: Language) -> dict[str, range]:
    """What a cue can be, with its place: a word, that with its clause's polarity, or a pair.

    "no free parking" gives "free", "- free", "park", "- park" and "free park".
    """
    words, gendered = text.words, language.gendered
    negated = {each.clause for each in words if each.is_negation}
    terms, kept = {}, []
    for at, word in enumerate(words):
        if (word.is_content or word.key[0].isdecimal()) and at not in copied:
            sign = "-" if word.clause in negated else "+"
            terms[word.key] = terms[f"{sign} {word.key}"] = range(at, at + 1)
            kept.append(at)
        elif word.key in gendered:
            terms[word.key] = range(at, at + 1)
    for a, b in pairwise(kept):
        if b - a <= 2 and words[a].clause == words[b].clause and a + 1 not in copied:
            terms[f"{words[a].key} {words[b].key}"] = range(a, b + 1)
    return terms


def find_cues(terms: dict[str, range], usage: Usage) -> Cues:
    """A longer term overrules the word in it."""
    known, found = usage.cues, defaultdict(list)
    own = [(term, place) for term, place in terms.items() if term in known]
    overruled = {at for term, place in own if " " in term for at in place}
    for term, place in own:
        if " " in term or place.start not in overruled:
            found[known[term].column].append((known[term], place))
    return dict(found)
