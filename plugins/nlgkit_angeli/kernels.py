"""Scoring a decision's candidates, and one step of AdaGrad. See `Decision` for the arrays."""

import numpy as np
from numpy.typing import NDArray

from nlgkit import kernel

Ids = NDArray[np.int64]
Reals = NDArray[np.float64]

_MIX = 0x2545F4914F6CDD1B
# A candidate whose gradient is smaller than this is left alone.
_NEGLIGIBLE = 1e-3


@kernel
def place(feature: int, outcome: int, size: int) -> int:
    """The index of a pair's weight. `size` is a power of two, and index 0 is taken."""
    return max(1, (((feature * _MIX + outcome) * _MIX) >> 32) & (size - 1))


@kernel
def score(
    weights: Reals, shared: Ids, outcomes: Ids, own: Ids, first: Ids, measures: Reals
) -> Reals:
    scores = np.empty(len(outcomes))
    for i, outcome in enumerate(outcomes):
        total = weights[0] * measures[i]
        for features in (shared, own[first[i] : first[i + 1]]):
            for feature in features:
                total += weights[place(feature, outcome, len(weights))]
        scores[i] = total
    return scores


@kernel
def update(
    weights: Reals,
    squares: Reals,
    right: int,
    rate: float,
    shared: Ids,
    outcomes: Ids,
    own: Ids,
    first: Ids,
    measures: Reals,
) -> None:
    odds = score(weights, shared, outcomes, own, first, measures)
    best, total, slope = odds.max(), 0.0, 0.0
    for i in range(len(odds)):
        odds[i] = np.exp(odds[i] - best)
        total += odds[i]
    for i, outcome in enumerate(outcomes):
        gradient = (i == right) - odds[i] / total
        slope += gradient * measures[i]
        if abs(gradient) < _NEGLIGIBLE:
            continue
        for features in (shared, own[first[i] : first[i + 1]]):
            for feature in features:
                at = place(feature, outcome, len(weights))
                squares[at] += gradient * gradient
                weights[at] += rate * gradient / np.sqrt(squares[at])
    squares[0] += slope * slope
    weights[0] += rate * slope / np.sqrt(squares[0])
