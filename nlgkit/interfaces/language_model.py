"""The language model interface. All scores are natural logarithms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nlgkit.text import UNKNOWN

NGRAM = np.dtype(
    [
        ("word", np.int32),  # its last word
        ("first_child", np.int32),  # it is extended by the rows from here to the next row's
        ("shorter", np.int32),  # its longest proper suffix in the table
        ("log_prob", np.float32),
        ("backoff", np.float32),
    ]
)


@frozen(eq=False)
class NgramTable:
    """A back-off model as a trie that compiled code can read.

    Row 0 is the empty n-gram and row `1 + w` is the word `w`. Rows are sorted by length, prefix
    and last word. A final row closes the last range of children.
    """

    order: int
    ids: Mapping[str, int]
    rows: NDArray[np.void]  # of NGRAM

    def encode(self, words: Iterable[str]) -> NDArray[np.int32]:
        return np.array([self.ids.get(word, UNKNOWN) for word in words], np.int32)


class LanguageModel(ABC):
    """Immutable, safe to share between threads, and picklable."""

    @abstractmethod
    def score(self, words: Sequence[str]) -> float:
        """The log-probability of a whole text, its end included."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """JSON and arrays: all that `LanguageModelTrainer.load` needs."""

    @property
    def table(self) -> NgramTable | None:
        """This very model as a table. A model that has none rescores the best texts instead."""
        return None

    @property
    def guide(self) -> NgramTable | None:
        """The table that steers the search: this model's own, or an approximation."""
        return self.table


class LanguageModelTrainer(ABC):
    @abstractmethod
    def train(self, texts: Sequence[Sequence[str]], order: int) -> LanguageModel:
        """Learn from tokenised texts. A model that has no order ignores `order`."""

    @abstractmethod
    def load(self, state: dict[str, Any]) -> LanguageModel:
        """Rebuild a model from its `state`."""
