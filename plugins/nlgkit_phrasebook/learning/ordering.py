"""The order that texts say their columns in, and so the order of a book's sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Sentence, Text, facts_of, opening_of
from nlgkit_phrasebook.settings import ALWAYS

# The texts that the weights are tried on.
_SAMPLE = 200


class SentenceOrder:
    def __init__(self, corpus: Corpus) -> None:
        self._usual, self._texts = usual_places(corpus.texts), corpus.texts[:_SAMPLE]
        # A sentence goes by its first column, or by all, whichever best gives the texts' order.
        self._weight = min((0, 0.5, 1), key=self._inversions)
        self._notes = {name for name, flag in corpus.flags.items() if flag.kind == "note"}

    def place(self, sentence: Sentence, own: float) -> float:
        """`own` is how far through its texts it stands. Both run from 0 to 1."""
        # An apology or a warning keeps its place at the end.
        is_last = own > ALWAYS and facts_of(sentence) <= self._notes
        return (4 * (1 if is_last else self._place(sentence, self._weight)) + own) / 5

    def _place(self, sentence: Sentence, weight: float) -> float:
        places = [self._usual[name] for token in sentence for name in token.facts] or [0]
        return weight * places[0] + (1 - weight) * fmean(set(places))

    def _inversions(self, weight: float) -> int:
        count = 0
        for text in self._texts:
            later = (each for each in text[opening_of(text) + 1 :] if facts_of(each))
            places = [self._place(each, weight) for each in later]
            count += sum(a > b for a, b in combinations(places, 2))
        return count


def usual_places(texts: Sequence[Text]) -> dict[str, float]:
    """For each column, the share of the others that texts say before it."""
    orders = Counter(
        tuple(dict.fromkeys(name for each in text for token in each for name in token.facts))
        for text in texts
    )
    before: Counter[tuple[str, str]] = Counter()
    for order, count in orders.items():
        for pair in combinations(order, 2):
            before[pair] += count
    names = {name for order in orders for name in order}
    shares: dict[str, list[float]] = {name: [] for name in names}
    for a, b in {*before, *(pair[::-1] for pair in before)}:
        shares[b].append(before[a, b] / (before[a, b] + before[b, a]))
    return {name: fmean(sorted(own) or [0]) for name, own in shares.items()}
