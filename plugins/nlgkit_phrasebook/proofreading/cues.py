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
# The strength that a cue needs to be kept, and to say a value.
LEAST_STRENGTH, SAYS = 2.5, 4.0
# It marks a term that is a word as it is spelt, and no stem.
SPELT = "="


def terms_of(reading: TextReading) -> dict[str, range]:
    copied = {at for at, names in reading.covered.items() if {*names} - reading.index.categories}
    terms = find_terms(reading.text, copied, reading.engine.language)
    for at, word in enumerate(reading.text.words):
        # A stem hides the gender of "estimada", and a function word can tell one too.
        spelt = word.text.casefold()
        if at not in copied and spelt not in terms and not spelt[0].isdecimal():
            terms[SPELT + spelt] = range(at, at + 1)
    return terms


def cues_in(reading: TextReading) -> Cues:
    terms, usage = terms_of(reading), reading.index.usage
    found = defaultdict(list, find_cues(terms, usage))
    for term, place in terms.items():
        for cue in usage.rivals.get(term, ()):
            found[cue.column].append((cue, place))
    return dict(found)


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
    """A longer term overrules the word in it, if it is about the same column or is stronger."""
    known, found = usage.cues, defaultdict(list)
    own = [(term, place) for term, place in terms.items() if term in known]
    longer = [(known[term], place) for term, place in own if " " in term]
    for term, place in own:
        cue = known[term]
        around = (other for other, its in longer if place.start in its and " " not in term)
        if not any(o.column == cue.column or o.strength >= cue.strength for o in around):
            found[cue.column].append((cue, place))
    return dict(found)
