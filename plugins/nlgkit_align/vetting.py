"""Vetting a matching of comments to events, before wordings are learned from it.

A matching gives events some comments on things that the log does not record, and a rare event
has too few comments to outvote them. This is in none of the papers.

A participant is a value that takes part in several types of event, in a field of more than eight
values: a player, but not a card's colour. Events are of one kind if they differ only in their
participants. The steps are:

1. Words that keep standing in for a participant count as its name (`aliases`). "Pink goalie" is
   `pink1`, and the phrasebook then writes "Pink1".
2. A comment moves to the one candidate whose names it fits, if its wording recurs.
3. A wording is dropped unless most comments that hold it, names aside, name a candidate of that
   type. One that leaves out a participant needs over nine in ten of them.
4. A type gets no wording if it names nothing, is a candidate of over a tenth of the comments, and
   under a tenth of its events draw one. A stopped ball is not "Ball out".
5. A comment on one side's event must name that side and no other. It is then learned for both
   (`sides`). The sides' names are the two words that most often are all that differs between
   comments on opposite events.
6. Part of a comment counts for another of its candidates, if that part also recurs alone.
7. A rare word gives way to a like one that is five times as common in the same place (`plain`).
8. A comment is cut to its kind's commonest wording that it holds. One that still names another
   participant is dropped.
9. A wording is dropped if it is rare for its kind. It needs 4 comments beside the commonest's 8,
   and 100 beside 1,000.

The phrasebook then gives a kind's commonest wording to the participants whose events drew no
comment, so that "shoots" is not kept to the forwards.
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from nlgkit import Dataset, Matching, Record
from nlgkit_align.names import Names, Reading, Wording, Words
from nlgkit_align.plain import in_plain_words
from nlgkit_align.sides import Sides

# The shares of a wording's uses that must bear a pair out.
_MOST, _NEARLY_ALL = 0.5, 0.9
# A type is background if it is a candidate of this share of the comments, and less than this share
# of its events draw one.
_BACKGROUND = 0.1
# The parts lent for each whole comment. With no limit, two odd comments could outvote the rest.
_MOST_LENT = 3


class Comment(NamedTuple):
    id: str
    words: Words
    candidates: tuple[Record, ...]


class Vetted(NamedTuple):
    """Each reading comes with its comment's id. A comment on one side has two."""

    # What is left of the matching.
    matching: Matching
    # The comments as they were written, for a parser.
    heard: list[tuple[str, Reading]]
    # The comments in wording that is true of any such event, for a generator.
    plain: list[tuple[str, Reading]]


def vet(
    dataset: Dataset, matching: Matching, names: Names, split: Callable[[str], Words]
) -> Vetted:
    """`split` gives a text's words, as `names` has them."""
    comments = [Comment(each.id, split(each.text), each.records) for each in dataset.examples]
    matching = _borne_out(comments, _by_names(comments, matching, names), names)
    matching = _without_background(comments, matching, names, dataset.events)
    readings = {
        each.id: (each.words, matching[each.id]) for each in comments if each.id in matching
    }
    sides = Sides((each for each in readings.values() if names.fits(*each)), dataset.opposites)
    heard = [(id_, each) for id_, reading in readings.items() for each in sides.both(*reading)]
    counts = Counter(word for each in comments for word in each.words)
    checked = (each for each in heard if sides.can_check(each[1][1]))
    plain = in_plain_words([*checked, *_lent(comments, matching, names)], names, counts)
    return Vetted(matching, heard, plain)


def _by_names(comments: Sequence[Comment], matching: Matching, names: Names) -> dict[str, Record]:
    """The matching, with comments moved to a candidate whose names they fit better.

    "Pink1 blocks" moves from the free kick that follows to the block. Its wording must recur,
    and no other candidate may fit. A comment with no match can gain one so.
    """
    moves = {}
    for id_, words, candidates in comments:
        if id_ not in matching or not all(names.said(words, matching[id_]) or [False]):
            named = (e for e in candidates if all(names.said(words, e) or [False]))
            fitting = {event for event in named if names.fits(words, event)}
            if len(fitting) == 1:
                moves[id_] = fitting.pop()
    placed = {**matching, **moves}
    keys = {c.id: (names.without(c.words), placed[c.id].type) for c in comments if c.id in placed}
    counts = Counter(keys.values())
    return {**matching, **{id_: event for id_, event in moves.items() if counts[keys[id_]] > 1}}


def _borne_out(comments: Sequence[Comment], matching: Matching, names: Names) -> dict[str, Record]:
    """The pairs that most uses of their wording bear out.

    A comment uses a wording if it holds those words, names aside. It bears the pair out if it
    names a candidate of that type. "Pink4 intercepts" is no way to say a kick if most comments
    with "intercepts" have no kick of that player's.

    A comment that leaves out a participant needs nearly all uses. "Pink4 shoots" is no way to say
    a turnover to Purple1, though most shots end in one.
    """
    wordings = {each.id: names.without(each.words) for each in comments}
    matched = _Finder(wordings[id_] for id_ in matching)
    used, borne_out = Counter[Wording](), Counter[tuple[Wording, str]]()
    for id_, words, candidates in comments:
        held = set(matched.parts_of(wordings[id_]))
        named = {e.event_type for e in candidates if any(names.said(words, e) or [True])}
        used.update(held)
        borne_out.update(product(held, named))
    partial = {c.id for c in comments if c.id in matching and names.omits(c.words, matching[c.id])}
    return {
        id_: event
        for id_, event in matching.items()
        if borne_out[wordings[id_], event.event_type]
        > used[wordings[id_]] * (_NEARLY_ALL if id_ in partial else _MOST)
    }


def _without_background(
    comments: Sequence[Comment], matching: Matching, names: Names, events: Sequence[Record]
) -> dict[str, Record]:
    """Less the types that are at hand for many comments and matched with few, and name nothing.

    Such a type bears out any wording, so it collects the comments that are about no event.
    """
    near = Counter(
        kind
        for each in comments
        for kind in {e.event_type for e in each.candidates if not names.said(each.words, e)}
    )
    matched = Counter(event.event_type for event in matching.values())
    logged = Counter(event.event_type for event in events)
    background = {
        kind
        for kind, count in near.items()
        if count > _BACKGROUND * len(comments)
        and matched[kind] < _BACKGROUND * (logged[kind] or count)
    }
    return {id_: event for id_, event in matching.items() if event.event_type not in background}


def _lent(
    comments: Sequence[Comment], matching: Matching, names: Names
) -> Iterator[tuple[str, Reading]]:
    """The parts of comments that say another of their candidates, in a wording that recurs alone.

    "Pink4 steals the ball from Purple2" may be matched with the turnover. It still shows that
    "Pink4 steals the ball" is how a steal is said.
    """
    readings = [(each.words, matching[each.id]) for each in comments if each.id in matching]
    alone = Counter((names.without(words), event.type) for words, event in readings)
    room = {
        (names.kind(event), names.wording(words, event)): _MOST_LENT * count
        for words, event in readings
        if names.fits(words, event) and (count := alone[names.without(words), event.type]) > 1
    }
    known = _Finder(wording for _, wording in room)
    for id_, words, candidates in comments:
        for event in dict.fromkeys(candidates) if id_ in matching else ():
            if event.type != matching[id_].type and any(names.said(words, event)):
                kind, whole = names.kind(event), names.wording(words, event)
                parts = (p for p in known.parts_of(whole) if p != whole and room.get((kind, p)))
                if part := next(parts, None):
                    room[kind, part] -= 1
                    yield id_, (names.reword(words, event, part), event)


class _Finder:
    """Finds known wordings, unbroken, in others."""

    def __init__(self, known: Iterable[Wording]) -> None:
        self._known = set(known)
        self._lengths: dict[Wording, list[int]] = defaultdict(list)
        for first, length in {(each[:1], len(each)) for each in self._known}:
            insort(self._lengths[first], length)

    def parts_of(self, whole: Wording) -> Iterator[Wording]:
        for at in range(len(whole)):
            parts = (whole[at : at + length] for length in self._lengths[whole[at : at + 1]])
            yield from filter(self._known.__contains__, parts)
