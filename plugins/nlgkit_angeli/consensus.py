"""Choosing a template by minimum Bayes risk.

"passes to", "passes back to" and "passes out to" split their votes, so the likeliest template may
be "kicks to". The one that shares most with all the likely ones is "passes to".
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nlgkit_angeli.classifier import Reals
from nlgkit_angeli.templates import Filled


def consensus(templates: Sequence[Filled], logits: Reals) -> Reals:
    """The log of each template's overlap with the words and pairs of words that are expected."""
    chances = np.exp(logits - np.logaddexp.reduce(logits)).tolist()
    counts = list(map(_ngrams, templates))
    expected: dict[object, float] = defaultdict(float)
    for chance, own in zip(chances, counts, strict=True):
        for gram, count in own.items():
            expected[gram] += chance * count
    size = sum(expected.values())
    overlaps = [
        sum(min(count, expected[gram]) for gram, count in own.items()) / (own.total() + size)
        for own in counts
    ]
    # Templates that differ only in the names that fill them keep the classifier's order.
    return np.asarray(np.log(np.array(overlaps) + 1e-6 * np.array(chances) + 1e-300))


def _ngrams(template: Filled) -> Counter[object]:
    tokens = [token for phrase in template.phrases for token in phrase.frame]
    return Counter([*tokens, *pairwise(tokens)])
