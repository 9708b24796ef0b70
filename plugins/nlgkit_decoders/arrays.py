"""The arrays that the compiled search reads and fills.

A cell is an edge with an item chosen for each tail. An item is a set of cells of one node that no
later step can tell apart, and are therefore recombined.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.void]

CELL = np.dtype(
    [
        ("score", np.float64),
        ("estimate", np.float64),  # the language model's score of the first words
        ("coverage", np.int64),
        ("key", np.int64),  # cells with the same key are recombined
        ("shift", np.int64),  # the hash's base to the power of the number of words
        ("edge", np.int32),
        ("context", np.int32),  # the language model's row for the last words
        ("item", np.int32),
        ("renumbered", np.int32),  # scratch space for `_rank`
    ]
)
BOUNDS = np.dtype(
    [
        ("sure", np.int64),  # the bits that every derivation of the node covers
        ("possible", np.int64),  # those that some derivation covers
        ("due", np.int64),  # the required ones that nothing outside can cover; -1 if it is unused
        ("taken", np.int64),  # those that are always covered outside
    ]
)
# A step of the language model: a context and a word, and what follows from them. Key 0 is none.
STEP = np.dtype([("key", np.int64), ("log_prob", np.float64), ("context", np.int64)])


class Problem(NamedTuple):
    """A forest's arrays, and the language model's."""

    first_edge: Ints
    first_symbol: Ints
    symbols: Ints
    scores: Reals
    coverage: Longs
    bounds: Rows
    # Empty without a language model.
    ngrams: Rows
    # The language model's id for each of the forest's words, or any id that equal words share.
    word_ids: Ints
    # The order, less one.
    width: int
    lm_weight: float
    # Whether cells recombine by their text, rather than by their coverage and boundary words.
    by_text: bool


class Limits(NamedTuple):
    """How much one node may have."""

    items: int
    # Items of the same coverage.
    alike: int
    # Valid cells, recombined ones included.
    cells: int
    pops: int


class Store(NamedTuple):
    # First the candidates of the node at hand, as many as the heap holds. Then the cells kept.
    cells: Rows
    # [cell, :]: its first `width` words and then its tails' items, each part padded with -1.
    links: Ints
    # [item]: its best cell. The items of node n are first_item[n]:first_item[n + 1], best first.
    best: Ints
    first_item: Longs
    # Candidates, and their scores.
    heap: Longs
    priorities: Reals
    # Hash tables of (key, item): the item of each key, and the first item of each coverage.
    by_key: Longs
    by_coverage: Longs
    # For the first item of each coverage, how many items have it.
    peers: Ints
    # The latest step for each hash. Most cells repeat the steps of others.
    steps: Rows
