"""Comments on events that come in opposite pairs, one for each side."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from nlgkit import Record

Words = tuple[str, ...]
# A comment's words, and the event that they are taken to mean.
Reading = tuple[Words, Record]


def for_both_sides(
    weights: Mapping[Reading, float],
    opposites: Sequence[tuple[Record, Record]],
    is_general: Callable[[Words], bool],
) -> Iterator[tuple[Reading, float]]:
    """The readings, with each comment on one side's event also reworded for the other side.

    "Purple team scores" teaches "Pink team scores". A comment on such an event is left out unless
    it names the event's side, and that side alone. `is_general` comments name no player.
    """
    if (sides := _side_words(weights, opposites, is_general)) is None:
        yield from weights.items()
        return
    swap = dict(zip(sides, reversed(sides), strict=True))
    facing = {pair[s]: (sides[s], pair[1 - s]) for pair in opposites for s in (0, 1)}
    for (words, event), weight in weights.items():
        if event not in facing:
            yield (words, event), weight
        elif swap.keys() & words == {facing[event][0]}:
            yield (words, event), weight
            yield (tuple(swap.get(word, word) for word in words), facing[event][1]), weight


def _side_words(
    weights: Mapping[Reading, float],
    opposites: Sequence[tuple[Record, Record]],
    is_general: Callable[[Words], bool],
) -> tuple[str, str] | None:
    """The two words that most often are all that tells comments on opposite events apart."""
    comments: dict[Record, list[Words]] = defaultdict(list)
    for words, event in weights:
        if is_general(words):
            comments[event].append(words)
    votes: dict[tuple[str, str], float] = defaultdict(float)
    for left, right in opposites:
        for ours, theirs in product(comments[left], comments[right]):
            changes = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
            if len(changes) == 1 and len(ours) == len(theirs):
                votes[changes[0]] += min(weights[ours, left], weights[theirs, right])
    return max(votes, key=votes.__getitem__, default=None)
