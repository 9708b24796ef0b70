"""The word-subsequence kernel (Lodhi et al. 2002), computed through its features.

K(s, t) sums the products of the weights of each pair of equal subsequences of s and t. They hold up
to three words within a window, so a text has few enough to list. An SVM is then one coefficient
for each subsequence, however many support vectors it has.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nlgkit import kernel

Ints: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]

# A subsequence's weight takes these factors for each word skipped, and each word after the first.
DECAY = 0.5
LONGER = 0.7
WINDOW = 6
_MOST_PER_WORD = 1 + WINDOW * (WINDOW - 1) // 2


@kernel
def list_subsequences(words: Ints, offsets: Ints) -> tuple[Ints, Ints, Ints, Reals]:
    """The key, first position, last position and weight of each subsequence, by first position.

    Text `t` is `words[offsets[t]:offsets[t + 1]]`. Word ids have 21 bits, and 0 matches nothing.
    """
    found = np.empty((3, len(words) * _MOST_PER_WORD), np.int64)
    weights, count = np.empty(found.shape[1]), 0
    for text in range(len(offsets) - 1):
        for first in range(offsets[text], offsets[text + 1]):
            for last in range(first, min(first + WINDOW, offsets[text + 1])):
                # A middle at `first` stands for none.
                for middle in range(first, max(last, first + 1)):
                    if words[first] == 0 or words[middle] == 0 or words[last] == 0:
                        continue
                    key, length = words[first], 1
                    if middle > first:
                        key, length = key << 21 | words[middle], length + 1
                    if last > first:
                        key, length = key << 21 | words[last], length + 1
                    found[0, count], found[1, count], found[2, count] = key, first, last
                    weights[count] = DECAY ** (last - first + 1 - length) * LONGER ** (length - 1)
                    count += 1
    return found[0, :count], found[1, :count], found[2, :count], weights[:count]


@kernel
def _sum_inside(table: Reals) -> None:
    """Add to each `table[first, last]` the values of all the spans inside it."""
    size, _, depth = table.shape
    for first in range(size):
        for last in range(first + 1, size):
            for i in range(depth):
                table[first, last, i] += table[first, last - 1, i]
    for first in range(size - 2, -1, -1):
        for last in range(first + 1, size):
            for i in range(depth):
                table[first, last, i] += table[first + 1, last, i]


@kernel
def span_norms(size: int, keys: Ints, firsts: Ints, lasts: Ints, weights: Reals) -> Reals:
    """[first, last, 1]: the root of K(span, span), for subsequences that are sorted by key."""
    table = np.zeros((size, size, 1))
    for a in range(len(keys)):
        for b in range(a, len(keys)):
            if keys[b] != keys[a]:
                break
            product = weights[a] * weights[b] * (1 if a == b else 2)
            table[min(firsts[a], firsts[b]), max(lasts[a], lasts[b]), 0] += product
    _sum_inside(table)
    return np.sqrt(table)


@kernel
def span_margins(
    features: Ints,
    firsts: Ints,
    lasts: Ints,
    weights: Reals,
    norms: Reals,
    first_entry: Ints,
    labels: NDArray[np.int32],
    coefficients: NDArray[np.float32],
    biases: Reals,
) -> Reals:
    """[first, last, label]: each linear classifier's output for each span.

    The coefficients are a sparse matrix with a row for each feature.
    """
    size = len(norms)
    table = np.zeros((size, size, len(biases)))
    for at, feature in enumerate(features):
        row, weight = table[firsts[at], lasts[at]], weights[at]
        for entry in range(first_entry[feature], first_entry[feature + 1]):
            row[labels[entry]] += weight * coefficients[entry]
    _sum_inside(table)
    for first in range(size):
        for last in range(first, size):
            scale = 1 / max(norms[first, last, 0], 1.0)
            for label in range(len(biases)):
                table[first, last, label] = table[first, last, label] * scale + biases[label]
    return table


def words_of(key: int) -> list[int]:
    """The word ids of a subsequence."""
    return [word for shift in (42, 21, 0) if (word := key >> shift & (1 << 21) - 1)]
