"""Whether a text's words say a column's value, or another of its values: "no parking"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from nlgkit_phrasebook.proofreading.index import Wording
from nlgkit_phrasebook.proofreading.reading import Reading
from nlgkit_phrasebook.proofreading.words import Word

# A word's stem, and whether its clause is negated.
_Signed: TypeAlias = tuple[str, bool]


class Evidence(NamedTuple):
    says_it: bool
    # The text's words that belong to other values.
    against: Sequence[str] = ()


def weigh(name: str, reading: Reading) -> Evidence:
    if name in reading.mentions:
        return Evidence(True)
    index, found = reading.index, _signed(reading.rest)
    wordings = index.wordings.get(name, set())
    true = {each for each in wordings if name in reading.row and reading.hold(each.conditions)}
    mine, theirs = _words_of(true), _words_of(wordings - true)
    kept = index.kept_for.get(name, set())
    if name in index.binary and name in reading.row:
        mine, theirs = mine | _flipped(theirs - mine), theirs | _flipped(mine - theirs)
    telling = (mine - theirs) & found.keys()
    others = (theirs - mine) & found.keys()
    against = {each for each in others if each[0] in kept or each[0] not in index.words}

    def is_whole(wording: Wording) -> bool:
        if wording.slots:
            return wording.slots <= reading.mentions.keys()
        return bool(own := _signed(wording.words)) and own.keys() <= found.keys()

    # With no words for this value to set them against, the others' may only name the topic.
    is_new = name in reading.row and not (true or name in index.binary)
    is_topic = is_new and not any(map(is_whole, wordings))
    words = [] if is_topic or len(telling) >= len(against) else [found[each] for each in against]
    return Evidence(bool(telling) or any(map(is_whole, true)), sorted(words))


def _signed(words: Sequence[Word]) -> dict[_Signed, str]:
    """The content words and numbers, each with its spelling."""
    negated = {each.clause for each in words if each.is_negation}
    return {
        (each.key, each.clause in negated): each.text
        for each in words
        if each.is_content or each.key[0].isdecimal()
    }


def _words_of(wordings: Iterable[Wording]) -> set[_Signed]:
    return {each for wording in wordings if not wording.slots for each in _signed(wording.words)}


def _flipped(words: set[_Signed]) -> set[_Signed]:
    return {(key, not negated) for key, negated in words}
