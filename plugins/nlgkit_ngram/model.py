"""A back-off n-gram model, whether trained here or read from an ARPA file."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit import NGRAM, LanguageModel, NgramTable
from nlgkit.text import END, MARKERS, START, UNKNOWN

MAX_ORDER = 10
# What ARPA files give as the log-probability of `<s>`, which is never predicted.
NEVER = -99 * float(np.log(10))


class NgramModel(LanguageModel):
    """N-gram `i` is row `1 + i` of the table. Its key is `prefix's row * len(words) + last word`.

    The keys rise, so the words come first. A context is the row of the last words read.
    """

    def __init__(
        self,
        order: int,
        words: Sequence[str],
        keys: NDArray[np.int64],
        log_probs: NDArray[np.floating[Any]],
        backoffs: NDArray[np.floating[Any]],
    ) -> None:
        self.order, self.words = order, tuple(words)
        if self.words[: len(MARKERS)] != MARKERS:
            raise ValueError("The words must begin with the markers.")
        self.keys = np.asarray(keys, np.int64)
        rows = _link(self.keys, len(words), order)
        rows["log_prob"][1:-1], rows["backoff"][1:-1] = log_probs, backoffs
        ids = {word: index for index, word in enumerate(self.words)}
        self._table = NgramTable(order, ids, rows)

    @property
    def table(self) -> NgramTable:
        return self._table

    @property
    def start(self) -> int:
        """The context at the start of a text. 0 is the empty context."""
        return 1 + START

    def step(self, context: int, word: str) -> tuple[float, int]:
        """The log-probability of a word in a context, and the context after it."""
        last_word, first_child, shorter, log_prob, backoff = self._columns
        index, penalty = self._table.ids.get(word, UNKNOWN), 0.0
        while context:
            end = first_child[context + 1]
            row = bisect_left(last_word, index, first_child[context], end)
            if row < end and last_word[row] == index:
                return penalty + log_prob[row], row
            penalty += backoff[context]
            context = shorter[context]
        return penalty + log_prob[1 + index], 1 + index

    def score(self, words: Sequence[str]) -> float:
        total, context = 0.0, self.start
        for word in (*words, MARKERS[END]):
            log_prob, context = self.step(context, word)
            total += log_prob
        return total

    def state(self) -> dict[str, Any]:
        rows = self._table.rows[1:-1]
        return {
            "order": self.order,
            "words": list(self.words),
            "keys": self.keys,
            "log_probs": rows["log_prob"].copy(),
            "backoffs": rows["backoff"].copy(),
        }

    @cached_property
    def _columns(self) -> list[array[Any]]:
        """Python reads single items of these several times faster than numpy's."""
        columns = (self._table.rows[name] for name in NGRAM.names or ())
        return [array(column.dtype.char, column.tobytes()) for column in columns]


def find_rows(keys: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.int64]:
    """The row of each wanted key, or 0 where there is none."""
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, at + 1, 0)


def _link(keys: NDArray[np.int64], size: int, order: int) -> NDArray[np.void]:
    """The rows of the trie, less their scores."""
    prefixes, words = np.divmod(keys, size)
    if not (
        1 <= order <= MAX_ORDER
        and np.array_equal(keys[:size], np.arange(size))
        and (np.diff(keys) > 0).all()
    ):
        raise ValueError("The n-grams are out of order.")
    rows = np.zeros(len(keys) + 2, NGRAM)
    rows["word"][1:-1] = words
    rows["first_child"] = 1 + np.searchsorted(prefixes, np.arange(len(rows)))
    shorter, end = rows["shorter"], 1 + size
    for _ in range(1, order):
        start, end = end, int(rows["first_child"][end])
        pending = np.arange(start, end)
        contexts = prefixes[pending - 1]
        # A pruned model may lack a suffix, and then a shorter one serves.
        while len(pending):
            contexts = shorter[contexts].astype(np.int64)
            shorter[pending] = find_rows(keys, contexts * size + words[pending - 1])
            missing = shorter[pending] == 0
            pending, contexts = pending[missing], contexts[missing]
    if end != len(keys) + 1:
        raise ValueError("An n-gram is longer than the order.")
    return rows
