"""Strategic generation: the chance that an event of each type draws a comment.

Chen & Mooney, "Learning to Sportscast: A Test of Grounded Language Acquisition", ICML 2008.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from nlgkit import Dataset, Matching, Selector
from nlgkit.errors import UnsupportedError
from nlgkit.records import Record

_MOST_ROUNDS = 1000
_TOLERANCE = 1e-6
# A type raises the expected F1 if its chance is over half that F1, which is about this share of
# the highest chance.
_WORTH_SAYING = 0.4


class ByEventType(Selector):
    def select(
        self, probabilities: Mapping[str, float], events: Iterable[Record], seed: int = 0
    ) -> Iterator[Record]:
        """At each time step, the likeliest event, with its probability."""
        draw = random.Random(seed).random
        return (event for event, chance in _likeliest(probabilities, events) if draw() < chance)


class Igsl(ByEventType):
    """Iterative Generation Strategy Learning. It never reads the comments' words."""

    def train(self, dataset: Dataset, matching: Matching | None) -> dict[str, float]:
        occurrences = Counter(event.event_type for event in dataset.events)
        # Comments whose candidates have the same types share their unit alike.
        comments = Counter(
            tuple(sorted(each.event_type for each in example.records))
            for example in dataset.examples
        )
        chances = dict.fromkeys(occurrences, 1.0)
        for _ in range(_MOST_ROUNDS):
            previous, chances = chances, _rates(_shares(comments, chances), occurrences)
            if all(abs(chances[kind] - previous[kind]) < _TOLERANCE for kind in chances):
                break
        return chances


class Inferred(ByEventType):
    """The share of each type's events that a learner matched with a comment."""

    def train(self, dataset: Dataset, matching: Matching | None) -> dict[str, float]:
        if matching is None:
            raise UnsupportedError(
                "Selector inferred needs a learner that matches comments with events, "
                "and this one does not. Use --selector igsl."
            )
        # An event that drew two comments is still one event.
        matched = {event.id: event.event_type for event in matching.values()}
        occurrences = Counter(event.event_type for event in dataset.events)
        return _rates(Counter(matched.values()), occurrences)


class Likely(Selector):
    """Every event of a type that is likely to draw a comment. No goal is lost to a draw."""

    def train(self, dataset: Dataset, matching: Matching | None) -> dict[str, float]:
        return (Inferred() if matching else Igsl()).train(dataset, matching)

    def select(
        self, probabilities: Mapping[str, float], events: Iterable[Record], seed: int = 0
    ) -> Iterator[Record]:
        least = _WORTH_SAYING * max(probabilities.values(), default=0)
        return (event for event, chance in _likeliest(probabilities, events) if chance > least)


def _likeliest(
    probabilities: Mapping[str, float], events: Iterable[Record]
) -> Iterator[tuple[Record, float]]:
    """The likeliest event of each time step, with its chance."""
    for _, step in groupby(events, key=lambda event: event.time):
        rated = ((event, probabilities.get(event.event_type, 0.0)) for event in step)
        yield max(rated, key=lambda pair: pair[1])


def _shares(comments: Counter[tuple[str, ...]], chances: Mapping[str, float]) -> dict[str, float]:
    """Each comment shares one unit among its candidates, in proportion to their chances."""
    shares = dict.fromkeys(chances, 0.0)
    for kinds, count in comments.items():
        total = sum(chances.get(kind, 0.0) for kind in kinds)
        for kind in kinds:
            if chances.get(kind):
                shares[kind] += count * chances[kind] / total
    return shares


def _rates(comments: Mapping[str, float], occurrences: Counter[str]) -> dict[str, float]:
    return {kind: min(1.0, comments[kind] / count) for kind, count in occurrences.items()}
