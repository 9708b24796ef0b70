"""What the shape of a forest tells of each node's coverage, before any search."""

import numpy as np

from nlgkit import kernel
from nlgkit_decoders.arrays import BOUNDS, Ints, Longs, Rows


@kernel
def find_bounds(
    first_edge: Ints, first_symbol: Ints, symbols: Ints, coverage: Longs, required: int
) -> Rows:
    bounds = np.zeros(len(first_edge) - 1, BOUNDS)
    for node in range(len(bounds)):
        own = bounds[node]
        own["sure"] = own["due"] = own["taken"] = -1
        for edge in range(first_edge[node], first_edge[node + 1]):
            sure, possible = coverage[edge], coverage[edge]
            for at in range(first_symbol[edge], first_symbol[edge + 1]):
                if symbols[at] < 0:
                    sure |= bounds[~symbols[at]]["sure"]
                    possible |= bounds[~symbols[at]]["possible"]
            own["sure"] &= sure
            own["possible"] |= possible
    bounds[-1]["due"], bounds[-1]["taken"] = required, 0
    for node in range(len(bounds) - 1, -1, -1):
        own = bounds[node]
        for edge in range(first_edge[node], first_edge[node + 1] if own["due"] >= 0 else 0):
            sure, once, twice = coverage[edge], coverage[edge], coverage[edge]
            for at in range(first_symbol[edge], first_symbol[edge + 1]):
                if symbols[at] < 0:
                    tail = bounds[~symbols[at]]
                    twice |= once & tail["possible"]
                    once |= tail["possible"]
                    sure |= tail["sure"]
            for at in range(first_symbol[edge], first_symbol[edge + 1]):
                if symbols[at] < 0:
                    tail = bounds[~symbols[at]]
                    tail["due"] &= own["due"] & ~(twice | (once & ~tail["possible"]))
                    tail["taken"] &= own["taken"] | coverage[edge] | (sure & ~tail["sure"])
    return bounds


@kernel
def find_sizes(
    first_edge: Ints, first_symbol: Ints, symbols: Ints, bounds: Rows
) -> tuple[int, int, int]:
    """The most tails of an edge, the most edges of a node, and the number of nodes in use."""
    arity = widest = used = 0
    for node in range(len(bounds)):
        widest = max(widest, first_edge[node + 1] - first_edge[node])
        used += bounds[node]["due"] >= 0
    for edge in range(len(first_symbol) - 1):
        tails = 0
        for at in range(first_symbol[edge], first_symbol[edge + 1]):
            tails += symbols[at] < 0
        arity = max(arity, tails)
    return arity, widest, used
