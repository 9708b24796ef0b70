"""The words of a text that the examples tie to a column's values: "low price" to `cheap`."""

from collections import defaultdict
from itertools import pairwise
from typing import TypeAlias

from nlgkit_phrasebook.proofreading.reading import Reading
from nlgkit_phrasebook.usage import Cue

# For each column, its cues with their places.
Cues: TypeAlias = dict[str, list[tuple[Cue, range]]]


def terms_of(reading: Reading) -> dict[str, range]:
    """What a cue can be, with its place: a word, that with its clause's polarity, or a pair.

    "no free parking" gives "free", "- free", "park", "- park" and "free park".
    """
    words, gendered = reading.text.words, reading.engine.language.gendered
    negated = {each.clause for each in words if each.is_negation}
    copied = {at for at, names in reading.covered.items() if {*names} - reading.index.categories}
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


def cues_in(reading: Reading) -> Cues:
    """A longer term overrules the word in it."""
    known, found = reading.index.usage.cues, defaultdict(list)
    own = [(term, place) for term, place in terms_of(reading).items() if term in known]
    overruled = {at for term, place in own if " " in term for at in place}
    for term, place in own:
        is_free = " " in term or place.start not in overruled
        if is_free and known[term].column in reading.book.columns:
            found[known[term].column].append((known[term], place))
    return found
