"""Running the compiled search on a forest, and reading its results.

Hypotheses with the same coverage and boundary words are recombined, and still count among the k
best. Where a node's coverage can vary, no one coverage takes more than a quarter of its beam. A
search that finds no valid derivation is repeated twice, with a wider beam and a stronger pull
towards the required bits.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nlgkit import NGRAM, NgramTable
from nlgkit.forest import Forest
from nlgkit_decoders.arrays import CELL, STEP, Ints, Limits, Problem, Store
from nlgkit_decoders.bounds import find_bounds, find_sizes
from nlgkit_decoders.kernels import search

# A node keeps this many cells, recombined ones included, for each item of the beam,
_KEPT_PER_ITEM = 2
# and pops this many, invalid ones included.
_POPS_PER_ITEM = 10
# Where a node's coverage varies, its beam has room for at least this many different ones.
_COVERAGES = 4
# Each search that finds no valid derivation is followed by the next: (bonus for covering a
# required bit, times the beam). All valid derivations get the same bonus, so it only steers.
_ATTEMPTS = ((5.0, 1), (15.0, 2), (100.0, 8))
_WIDEST_RETRY = 2000


class EdgeTree(NamedTuple):
    edges: list[int]
    words: list[str]
    sources: list[int]


def best_derivations(
    forest: Forest, k: int, beam: int, table: NgramTable | None = None, lm_weight: float = 0.0
) -> list[EdgeTree]:
    """The best derivations of up to `k` distinct texts. Exact without a table or coverage."""
    if table is None and not forest.required and not forest.coverage.any():
        return list(_distinct_texts(forest, k).derivations())
    chart = _prune(forest, max(beam, k), table, lm_weight)
    if k == 1 or not chart.found:
        return list(chart.derivations())
    split, origins = chart.as_forest()
    return [
        EdgeTree(origins[edges].tolist(), words, origins[sources].tolist())
        for edges, words, sources in _distinct_texts(split, k).derivations()
    ]


def _prune(forest: Forest, beam: int, table: NgramTable | None, lm_weight: float) -> _Chart:
    problem = _problem(forest, table, lm_weight, by_text=False)
    wanted = np.zeros(len(forest.scores))
    if forest.required:
        covering = np.flatnonzero(forest.coverage & forest.required)
        octets = (forest.coverage[covering] & forest.required).view(np.uint8)
        wanted[covering] = np.unpackbits(octets).reshape(-1, 64).sum(axis=1)
    for bonus, widening in _ATTEMPTS:
        items = int(max(beam, min(widening * beam, _WIDEST_RETRY)))
        limits = Limits(
            items, -(-items // _COVERAGES), _KEPT_PER_ITEM * items, _POPS_PER_ITEM * items
        )
        chart = _Chart(forest, problem._replace(scores=forest.scores + bonus * wanted), limits)
        if chart.found or not forest.coverage.any():
            break
    return chart


def _distinct_texts(forest: Forest, k: int) -> _Chart:
    problem, pops = _problem(forest, None, 0.0, by_text=True), _POPS_PER_ITEM * k
    while (chart := _Chart(forest, problem, Limits(k, k, k, pops))).cut_short:
        pops *= 8
    return chart


def _problem(forest: Forest, table: NgramTable | None, lm_weight: float, by_text: bool) -> Problem:
    shape = (forest.first_edge, forest.first_symbol, forest.symbols)
    bounds = find_bounds(*shape, forest.coverage, int(forest.required))
    if table:
        model = (table.rows, table.encode(forest.words), table.order - 1)
    else:
        ids = {word: index for index, word in enumerate(forest.words)}
        model = (np.empty(0, NGRAM), np.array([ids[word] for word in forest.words], np.int32), 0)
    return Problem(
        *shape, forest.scores, forest.coverage, bounds, *model, float(lm_weight), by_text
    )


def _allocate(problem: Problem, limits: Limits) -> Store:
    """Room for the worst case. Pages that are never touched cost nothing."""
    arity, widest, nodes = find_sizes(
        problem.first_edge, problem.first_symbol, problem.symbols, problem.bounds
    )
    candidates = widest + limits.pops * arity + 1
    cells = candidates + nodes * limits.cells
    slots = np.full((4 << limits.items.bit_length(), 2), -1, np.int64)
    return Store(
        np.empty(cells, CELL),
        np.empty((cells, problem.width + arity), np.int32),
        np.empty(nodes * limits.items, np.int32),
        np.zeros(len(problem.first_edge), np.int64),
        np.empty(candidates, np.int64),
        np.empty(candidates, np.float64),
        slots,
        slots.copy(),
        np.empty(limits.items, np.int32),
        np.zeros(1 << min(12, int(cells).bit_length()), STEP),
    )


class _Chart:
    """The items and cells of one search."""

    def __init__(self, forest: Forest, problem: Problem, limits: Limits) -> None:
        store = _allocate(problem, limits)
        end, self.cut_short = search(problem, limits, store)
        kept = slice(len(store.heap), end)
        self.cells, self.tails = store.cells[kept], store.links[kept, problem.width :]
        self.forest, self.best = forest, store.best[: store.first_item[-1]] - kept.start
        # The items of the root.
        self.found = range(*store.first_item[-2:].tolist())
        self._edges = self.cells["edge"]
        self._expansions: dict[int, tuple[int, list[tuple[int, int]]]] = {}

    def derivations(self) -> Iterator[EdgeTree]:
        return map(self._read, self.found)

    def as_forest(self) -> tuple[Forest, Ints]:
        """A node for each item and an edge for each cell, and the original edge of each."""
        order = np.argsort(self.cells["item"], kind="stable")
        edges, tails = self.cells["edge"][order], self.tails[order]
        inside = np.append(self.cells["score"][self.best], 0.0)
        starts = self.forest.first_symbol[edges]
        lengths = self.forest.first_symbol[edges + 1] - starts
        first_symbol = np.concatenate([[0], np.cumsum(lengths)])
        shifts = np.repeat(starts - first_symbol[:-1], lengths)
        symbols = self.forest.symbols[np.arange(len(shifts)) + shifts]
        symbols[symbols < 0] = ~tails[tails >= 0]
        forest = Forest(
            self.forest.words,
            np.concatenate([[0], np.cumsum(np.bincount(self.cells["item"]))]),
            first_symbol,
            symbols,
            self.cells["score"][order] - inside[tails].sum(axis=1),
        )
        return forest, edges

    def _read(self, item: int) -> EdgeTree:
        found, words = EdgeTree([], [], []), self.forest.words
        # Words with the edge that wrote them, and `~item`s still to be read.
        stack = [(~item, -1)]
        while stack:
            symbol, edge = stack.pop()
            if symbol >= 0:
                found.words.append(words[symbol])
                found.sources.append(edge)
            else:
                edge, parts = self._expansions.get(symbol) or self._expand(~symbol)
                found.edges.append(edge)
                stack += parts
        return found

    def _expand(self, item: int) -> tuple[int, list[tuple[int, int]]]:
        """An item's best edge, and what it puts on the stack. Derivations share many items."""
        cell, first = self.best.item(item), self.forest.first_symbol
        edge = self._edges.item(cell)
        own = self.forest.symbols[first.item(edge) : first.item(edge + 1)]
        tails = iter(self.tails[cell].tolist())
        parts = [(s if s >= 0 else ~next(tails), edge) for s in own.tolist()][::-1]
        self._expansions[~item] = edge, parts
        return edge, parts
