"""Whether a text's words say a column's value, or another of its values: "no parking"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nlgkit_phrasebook.proofreading.cues import LEAST_STRENGTH, SAYS, Cues
from nlgkit_phrasebook.proofreading.index import Wording
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.words import Signed
from nlgkit_phrasebook.usage import Cue

# The strength that a cue needs to rule a value out, and to do so with the book's agreement; and
# what the book's own words for the value add to that.
_RULES_OUT, _AGREES, _BOOK = 6.0, 2.5, 3.0
# The strength that it needs where no word speaks for the value.
_UNOPPOSED = 4.5
# The strength that it needs against a value that is found, but only where another's stands.
_PLAIN = 10.0


class Evidence(NamedTuple):
    says_it: bool
    # The text's words that belong to other values.
    against: Sequence[str] = ()


def weigh(name: str, reading: TextReading, cues: Cues) -> Evidence:
    """By the book's own wording and, where it was learned, by the examples' cues."""
    if reading.has_own_place(name):
        return Evidence(True)
    if name in reading.mentions:
        # The 3 of "locker 3" may be why a count of 3 was found, beside "your parcel".
        own = cues.get(name, ())
        against = (p for c, p in own if c.strength >= _PLAIN and _rules_out(c, p, name, reading))
        return Evidence(True, [*map(reading.text.show, against)][:1])
    by_book, usage, label = _by_book(name, reading), reading.index.usage, reading.label(name)
    if not usage.words:
        return by_book
    own = cues.get(name, ())
    mine = max((cue.strength for cue, _ in own if label in cue.labels), default=0)
    says_it = by_book.says_it or any(label in c.says and c.strength >= SAYS for c, _ in own)
    others = sorted(
        (each for each in own if _rules_out(*each, name, reading)), key=lambda e: -e[0].strength
    )
    for cue, place in others:
        # "warranty" goes with most grades, so it does not speak for this one against "mint".
        rivals = (c for c, _ in own if label in c.labels and {*c.labels}.isdisjoint(cue.labels))
        support = max((each.strength for each in rivals), default=0)
        needed = support + _RULES_OUT + _BOOK * by_book.says_it
        if by_book.against:
            needed = support + _AGREES
        elif not (support or by_book.says_it):
            needed = _UNOPPOSED
        if _pooled(cue, place, others) >= needed or (not label and name in usage.full):
            return Evidence(says_it, [reading.text.show(place)])
    # A few sentences can keep a word for one value by chance, so the book alone counts for little.
    if name in reading.lacking and by_book.against:
        return by_book
    if mine or says_it or label in usage.unsaid.get(name, ()) or not by_book.against:
        return Evidence(says_it)
    # In "a low price", "low" says the price and no rating.
    spoken_for = {
        reading.text.words[at].text
        for other, its in cues.items()
        for cue, place in its
        if reading.label(other) in cue.says and cue.strength >= _RULES_OUT
        for at in place
    }
    return Evidence(False, [each for each in by_book.against if each not in spoken_for])


def _pooled(cue: Cue, place: range, others: Sequence[tuple[Cue, range]]) -> float:
    """A cue's strength, with that of the cues in other places that agree with it."""
    strength, taken = cue.strength, {*place}
    for other, its in others:
        agrees = {*cue.labels} & {*other.labels} or not (cue.labels or other.labels)
        if agrees and taken.isdisjoint(its):
            strength += other.strength - LEAST_STRENGTH
            taken.update(its)
    return strength


def _rules_out(cue: Cue, place: range, name: str, reading: TextReading) -> bool:
    label = reading.label(name)
    # The word is another column's value, or goes with many values and may with a new one.
    is_new = label and label not in reading.index.labels[name] and len(cue.labels) > 2
    if is_new or all(at in reading.covered for at in place):
        return False
    return label not in cue.labels if cue.labels else not label


def _by_book(name: str, reading: TextReading) -> Evidence:
    index, found = reading.index, reading.signed_rest
    wordings = index.wordings.get(name, set())
    tests = {each.conditions for each in wordings} if name in reading.row else ()
    passed = set(filter(reading.hold, tests))
    true = {each for each in wordings if each.conditions in passed}
    mine, theirs = _words_of(true), _words_of(wordings - true)
    kept = index.kept_for.get(name, set())
    if name in index.binary and name in reading.row:
        mine, theirs = mine | _flipped(theirs - mine), theirs | _flipped(mine - theirs)
    telling = (mine - theirs) & found.keys()
    others = (theirs - mine) & found.keys()
    against = {each for each in others if each[0] in kept or each[0] not in index.words}
    if name in reading.lacking:
        against = others

    def is_whole(wording: Wording) -> bool:
        if wording.slots:
            return wording.slots <= reading.mentions.keys()
        return bool(wording.words) and wording.words <= found.keys()

    # With no words for this value to set them against, the others' may only name the topic.
    is_new = name in reading.row and not (true or name in index.binary)
    is_topic = is_new and not any(map(is_whole, wordings))
    words = [] if is_topic or len(telling) >= len(against) else [found[each] for each in against]
    return Evidence(bool(telling) or any(map(is_whole, true)), sorted(words))


def _words_of(wordings: Iterable[Wording]) -> set[Signed]:
    return set[Signed]().union(*[each.words for each in wordings if not each.slots])


def _flipped(words: set[Signed]) -> set[Signed]:
    return {(key, not negated) for key, negated in words}
