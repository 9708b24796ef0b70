"""The compiled search for the most probable derivation of a text: exact, in the manner of CYK."""

import numpy as np
from numpy.typing import NDArray

from nlgkit import inner_kernel, kernel
from nlgkit_krisp.subsequences import Ints, Reals

RULE = np.dtype(
    [
        ("symbol", np.int64),
        ("left", np.int64),  # -1 for a leaf
        ("right", np.int64),  # -1 for a leaf or a unary rule
        ("splits", np.int64),  # whether left and right divide the span, or each has all of it
        ("label", np.int64),  # the classifier that judges the span, or -1
        ("factor", np.float64),
        ("reach", np.int64),  # how many words to either side of the span the classifier sees
    ]
)


@kernel
def probabilities(margins: Reals, floor: float) -> None:
    """Turn each span's log-odds into a probability, in place."""
    for first in range(len(margins)):
        for last in range(first, len(margins)):
            row = margins[first, last]
            for label in range(len(row)):
                row[label] = max(floor, 1 / (1 + np.exp(-row[label])))


@kernel
def best_derivation(
    rules: NDArray[np.void], symbols: int, chances: Reals, names: Ints, slack: float
) -> tuple[float, list[tuple[int, int, int]]]:
    """The probability of the best derivation of symbol 0, and its nodes top-down.

    `chances` is [first, last, label]. A row of `names` is a symbol with a first and last word: it
    derives any span around those, at a factor of `slack` for each other word. A node is a rule,
    or `~n` for name `n`, with its first and last word.
    """
    size = len(chances)
    best = np.zeros((size, size, symbols))
    # [first, last, symbol]: the best rule, and the last word of its left part.
    back = np.empty((size, size, symbols, 2), np.int64)
    for width in range(size):
        for first in range(size - width):
            last = first + width
            for n in range(len(names)):
                if first <= names[n, 1] and names[n, 2] <= last:
                    score = slack ** (width - names[n, 2] + names[n, 1])
                    if score > best[first, last, names[n, 0]]:
                        best[first, last, names[n, 0]] = score
                        back[first, last, names[n, 0], 0] = ~n
            _apply_rules(rules, chances, best, back, first, last)
    nodes = []
    stack = [(0, 0, size - 1)]
    while stack and best[0, size - 1, 0] > 0:
        symbol, first, last = stack.pop()
        index, middle = back[first, last, symbol, 0], back[first, last, symbol, 1]
        nodes.append((index, first, last))
        if index >= 0 and rules[index]["right"] >= 0:
            stack.append((rules[index]["right"], middle + 1 if middle < last else first, last))
        if index >= 0 and rules[index]["left"] >= 0:
            stack.append((rules[index]["left"], first, middle))
    return best[0, size - 1, 0], nodes


@inner_kernel
def _apply_rules(
    rules: NDArray[np.void], chances: Reals, best: Reals, back: Ints, first: int, last: int
) -> None:
    """Fill one span. Rules whose parts have the whole span come last, and repeat until stable."""
    start = whole = len(rules)
    begin = 0
    while begin < len(rules):
        for index in range(begin, len(rules)):
            rule = rules[index]
            left, right, score, middle = rule["left"], rule["right"], 1.0, last
            if rule["splits"]:
                score = 0.0
                for at in range(first, last):
                    both = best[first, at, left] * best[at + 1, last, right]
                    if both > score:
                        score, middle = both, at
            elif left >= 0:
                whole = min(whole, index)
                score = best[first, last, left] * (best[first, last, right] if right >= 0 else 1)
            score *= rule["factor"]
            if rule["label"] >= 0:
                seen = max(0, first - rule["reach"]), min(len(chances) - 1, last + rule["reach"])
                score *= chances[seen[0], seen[1], rule["label"]]
            if score > best[first, last, rule["symbol"]]:
                best[first, last, rule["symbol"]] = score
                back[first, last, rule["symbol"], 0] = index
                back[first, last, rule["symbol"], 1] = middle
                start = whole
        begin, start = start, len(rules)
