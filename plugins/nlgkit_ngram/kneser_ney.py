"""Interpolated modified Kneser-Ney smoothing (Chen & Goodman 1998).

Where a corpus is too small to estimate an order's three discounts, they are 0.5, 1 and 1.5, so
one sentence is enough.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit import LanguageModelTrainer
from nlgkit.errors import InputError
from nlgkit.text import END, MARKERS, START, UNKNOWN
from nlgkit_ngram.model import MAX_ORDER, NEVER, NgramModel

# For n-grams seen never, once, twice, and more often.
_FIXED_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


class _Level(NamedTuple):
    """The distinct n-grams of one length. Prefixes and suffixes index the level below."""

    prefixes: NDArray[np.int64]
    words: NDArray[np.int64]
    suffixes: NDArray[np.int64]
    counts: NDArray[np.int64]


class KneserNey(LanguageModelTrainer):
    def train(self, texts: Sequence[Sequence[str]], order: int) -> NgramModel:
        if not 1 <= order <= MAX_ORDER:
            raise InputError(f"A language model's order is from 1 to {MAX_ORDER}, not {order}.")
        words, tokens = _encode(texts or [[]])
        keys, probabilities, weights = [], [], []
        # Below the words lies the uniform distribution, which leaves out `<s>`.
        lower = np.array([1 / (len(words) - 1)])
        first_row = 0
        for level in _count(tokens, len(words), order):
            keys.append((first_row + level.prefixes) * len(words) + level.words)
            first_row += len(lower)
            lower, weight = _interpolate(level, lower)
            probabilities.append(lower)
            weights.append(weight)
        log_probs = np.log(np.concatenate(probabilities))
        log_probs[START] = NEVER
        backoffs = np.log(np.concatenate([*weights[1:], np.ones(len(lower))]))
        return NgramModel(order, words, np.concatenate(keys), log_probs, backoffs)

    def load(self, state: dict[str, Any]) -> NgramModel:
        return NgramModel(**state)


def _encode(texts: Sequence[Sequence[str]]) -> tuple[list[str], NDArray[np.int64]]:
    """The vocabulary, and the ids of all the texts in a row, each between `<s>` and `</s>`."""
    flat = list(chain.from_iterable(texts))
    words = list(dict.fromkeys(chain(MARKERS, flat)))
    ids = {word: index for index, word in enumerate(words)} | dict.fromkeys(MARKERS, UNKNOWN)
    lengths = np.array([len(text) + 2 for text in texts])
    ends = np.cumsum(lengths)
    tokens = np.full(ends[-1], -1, np.int64)
    tokens[ends - lengths], tokens[ends - 1] = START, END
    tokens[tokens < 0] = np.fromiter(map(ids.__getitem__, flat), np.int64, len(flat))
    return words, tokens


def _count(tokens: NDArray[np.int64], size: int, order: int) -> list[_Level]:
    zeros = np.zeros(size, np.int64)
    counts = np.bincount(tokens[tokens != START], minlength=size)
    levels = [_Level(zeros, np.arange(size), zeros, counts)]
    # For each position, the n-gram of the last level that ends there, or -1.
    ending = tokens
    for _ in range(1, order):
        at = 1 + np.flatnonzero((ending[:-1] >= 0) & (tokens[1:] != START))
        keys, which = np.unique(ending[at - 1] * size + tokens[at], return_inverse=True)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[which] = ending[at]
        # Lower orders count the distinct words before an n-gram. None is before `<s>`.
        before = np.bincount(suffixes, minlength=len(levels[-1].counts))
        np.copyto(levels[-1].counts, before, where=before > 0)
        levels.append(_Level(keys // size, keys % size, suffixes, np.bincount(which)))
        ending = np.full(len(tokens), -1)
        ending[at] = which
    return levels


def _interpolate(
    level: _Level, lower: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The probability of each n-gram, and the weight that each context gives the lower order."""
    discounts = _discounts(level.counts)[np.minimum(level.counts, 3)]
    totals = np.bincount(level.prefixes, level.counts, len(lower))
    freed = np.bincount(level.prefixes, discounts, len(lower))
    weights = np.divide(freed, totals, out=np.ones(len(lower)), where=totals > 0)
    own = (level.counts - discounts) / totals[level.prefixes]
    return own + weights[level.prefixes] * lower[level.suffixes], weights


def _discounts(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    # n[i] n-grams were seen i + 1 times.
    n = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if n.all():
        times = np.arange(1, 4)
        estimates = times - (times + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (estimates > 0).all():
            return np.concatenate([[0.0], estimates])
    return np.array(_FIXED_DISCOUNTS)
