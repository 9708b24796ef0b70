"""Reducing matched comments to wording that is true of any event of their kind."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, reduce
from itertools import product
from typing import NamedTuple

from nlgkit_align.names import STRANGER, Kind, Names, Reading, Wording

# A slip is this much rarer than the word that was meant, and shares this much of its spelling.
_FAR_COMMONER, _ALIKE = 5, 0.85
# The letters at the start of a word that no ending changes.
_STEM = 3
# A wording needs its kind's highest count to this power: 4 comments beside 8, and 100 beside 1,000.
_RARE = 2 / 3
# The most words of its own that a comment may have, if nothing else ties it to its event.
_MOST_NEW = 2
# Only so many of a kind's wordings are looked for in the others.
_MOST_TARGETS = 50


class _Use(NamedTuple):
    id: str
    reading: Reading
    kind: Kind
    wording: Wording


def in_plain_words(
    readings: Sequence[tuple[str, Reading]], names: Names, counts: Mapping[str, int]
) -> list[tuple[str, Reading]]:
    """Each reading that has a plain wording, in that wording. `counts` are those of all words."""
    by_kind: dict[Kind, list[Reading]] = defaultdict(list)
    for _, reading in readings:
        by_kind[names.kind(reading[1])].append(reading)
    plain = {r: w for own in by_kind.values() for r, w in _shortened(own, names, counts).items()}
    uses = [
        _Use(id_, reading, names.kind(reading[1]), plain[reading])
        for id_, reading in readings
        if reading in plain
    ]
    return [
        (each.id, (names.reword(*each.reading, each.wording), each.reading[1]))
        for each in _trusted(uses)
    ]


def _shortened(
    readings: Sequence[Reading], names: Names, counts: Mapping[str, int]
) -> dict[Reading, Wording]:
    """For readings of one kind, the commonest wording that each holds and that fits its event.

    "Pink4 passes back to Pink2" counts as "Pink4 passes to Pink2": the event does not say which
    way the ball went.
    """
    written = {each: names.wording(*each) for each in readings}
    mended = _without_slips(dict.fromkeys(written.values()), counts)
    uses = Counter(mended[written[each]] for each in readings if names.fits(*each))
    ranked = sorted(uses, key=lambda each: (-uses[each], len(each)))[:_MOST_TARGETS]

    @cache
    def shortest(own: Wording) -> Wording:
        # One clipped comment must not stand for all the long ones.
        targets = (each for each in ranked if uses[each] > 1 or 2 * len(each) >= len(own))
        slots = {each for each in own if isinstance(each, int)} - {STRANGER}
        held = (each for each in targets if _holds(own, each) and slots.issubset(each))
        return next(held, own if own in uses else ())

    return {each: found for each, own in written.items() if (found := shortest(mended[own]))}


def _trusted(uses: Sequence[_Use]) -> Iterator[_Use]:
    """The uses of wordings that are common for their kind or, where none recurs, seem its own."""
    counts = Counter((each.kind, each.wording) for each in uses)
    most = {kind: count for (kind, _), count in reversed(counts.most_common())}
    recurring = {wording for (_, wording), count in counts.items() if count > 1}
    familiar = {word for wording in recurring for word in wording}
    # The comments on a type of event, and those with each word. One may serve for both sides.
    comments: dict[object, set[str]] = defaultdict(set)
    for id_, (_, event), _, wording in uses:
        for key in event.event_type, *product([event.event_type], wording):
            comments[key].add(id_)

    def seems_its_own(topic: str, wording: Wording) -> bool:
        if len(comments[topic]) == 1 and any(_holds(wording, each) for each in recurring):
            return False
        new = [word for word in set(wording) - familiar if len(comments[topic, word]) == 1]
        return len(new) <= _MOST_NEW or any(isinstance(each, int) for each in wording)

    for use in uses:
        if most[use.kind] > 1:
            if counts[use.kind, use.wording] >= most[use.kind] ** _RARE:
                yield use
        elif seems_its_own(use.reading[1].event_type, use.wording):
            yield use


def _holds(longer: Wording, shorter: Wording) -> bool:
    rest = iter(longer)
    return all(each in rest for each in shorter)


def _without_slips(
    wordings: Collection[Wording], counts: Mapping[str, int]
) -> dict[Wording, Wording]:
    """Each wording of one kind, with its typing slips mended.

    "Pink teams scores" is a slip if "Pink team scores" says the same, and "team" is far commoner
    than "teams". A language model favours the slip, since little else follows "teams". The next
    word may change its ending with it: "teams get" gives way to "team gets".
    """
    # The words around a place -> each word seen there, with the one after it.
    rivals: dict[tuple[Wording, Wording], dict[str, Wording]] = defaultdict(dict)
    for each in wordings:
        for at, word in enumerate(each):
            if isinstance(word, str):
                for context in _contexts(each, at):
                    rivals[context].setdefault(word, each[at + 1 : at + 2])

    def mend(wording: Wording, at: int) -> Wording:
        if isinstance(word := wording[at], str):
            for others in (rivals[context] for context in _contexts(wording, at)):
                common = [each for each in others if counts[each] >= _FAR_COMMONER * counts[word]]
                if close := common and get_close_matches(word, common, 1, _ALIKE):
                    return (*wording[:at], close[0], *others[close[0]], *wording[at + 2 :])
        return wording

    return {each: reduce(mend, range(len(each)), each) for each in wordings}


def _contexts(wording: Wording, at: int) -> list[tuple[Wording, Wording]]:
    """The words on each side of a place; then the same, with only the stem of the second."""
    before, after = wording[:at][-1:], wording[at + 1 : at + 2]
    stem = tuple(f"{each[:_STEM]}-" if isinstance(each, str) else each for each in after)
    return [(before, after), (before, stem)]
