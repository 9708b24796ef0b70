"""Comments on events that come in opposite pairs, one for each side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from nlgkit import Record
from nlgkit_align.names import Reading, Words


class Sides:
    """`readings` show the two words that name the sides. They should name no player."""

    def __init__(
        self, readings: Iterable[Reading], opposites: Sequence[tuple[Record, Record]]
    ) -> None:
        self._swap: dict[str, str] = {}
        self._sided = {event for pair in opposites for event in pair}
        # Event -> the word for its side, and its opposite.
        self._facing: dict[Record, tuple[str, Record]] = {}
        if sides := _side_words(Counter(readings), opposites):
            self._swap = dict(zip(sides, reversed(sides), strict=True))
            self._facing = {pair[s]: (sides[s], pair[1 - s]) for pair in opposites for s in (0, 1)}

    def can_check(self, event: Record) -> bool:
        """False for an event that has a side, if no two comments showed how sides are named."""
        return event in self._facing or event not in self._sided

    def both(self, words: Words, event: Record) -> Iterator[Reading]:
        """The reading and, if its event has a side, the same reworded for the other.

        "Purple team scores" teaches "Pink team scores". A comment on such an event gives no
        reading unless it names the event's side, and that side alone.
        """
        if event not in self._facing:
            yield words, event
        elif self._swap.keys() & words == {self._facing[event][0]}:
            yield words, event
            yield tuple(self._swap.get(word, word) for word in words), self._facing[event][1]


def _side_words(
    counts: Counter[Reading], opposites: Sequence[tuple[Record, Record]]
) -> tuple[str, str] | None:
    """The two words that most often are all that tells comments on opposite events apart."""
    comments: dict[Record, list[Words]] = defaultdict(list)
    for words, event in counts:
        comments[event].append(words)
    votes: Counter[tuple[str, str]] = Counter()
    for left, right in opposites:
        for ours, theirs in product(comments[left], comments[right]):
            changes = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
            if len(changes) == 1 and len(ours) == len(theirs):
                votes[changes[0]] += min(counts[ours, left], counts[theirs, right])
    return max(votes, key=votes.__getitem__, default=None)
