"""Compiled loops of the word-alignment HMM.

A sentence of n words and m productions has an [n, m + 1] table of emission probabilities, whose
last column is the null word's. A state is the production of the last aligned word, or m before
the first. A null word keeps the state.
"""

import numpy as np
from numpy.typing import NDArray

from nlgkit import inner_kernel, kernel

Integers = NDArray[np.int64]
Reals = NDArray[np.float64]

# Longer jumps count as this long.
REACH = 4
# Rows of the jump table: from a predicate, from a constant, from the start.
ROWS, START = 3, 2


@inner_kernel
def _jump(kinds: Integers, source: int, target: int) -> tuple[int, int]:
    if source == len(kinds):
        return START, min(target, 2 * REACH)
    return kinds[source], REACH + max(-REACH, min(REACH, target - source))


@kernel
def _moves(kinds: Integers, jumps: Reals) -> Reals:
    """[m + 1, m]: the probability of each production after each state."""
    m = len(kinds)
    moves = np.empty((m + 1, m))
    for source in range(m + 1):
        total = 0.0
        for target in range(m):
            moves[source, target] = jumps[_jump(kinds, source, target)]
            total += moves[source, target]
        for target in range(m):
            moves[source, target] /= total
    return moves


@kernel
def expect(
    emissions: Reals,
    first_cell: Integers,
    kinds: Integers,
    first_node: Integers,
    weights: Reals,
    jumps: Reals,
    posteriors: Reals,
    jump_counts: Reals,
) -> None:
    """Forward-backward on every sentence. Adds the weighted counts of cells and of jumps."""
    for pair in range(len(weights)):
        own = kinds[first_node[pair] : first_node[pair + 1]]
        m, base = len(own), first_cell[pair]
        n = (first_cell[pair + 1] - base) // (m + 1)
        moves = _moves(own, jumps)
        forward, scales = np.zeros((n + 1, m + 1)), np.zeros(n)
        forward[0, m] = 1.0
        for j in range(n):
            row = base + j * (m + 1)
            for source in range(m + 1):
                here = forward[j, source]
                forward[j + 1, source] += here * emissions[row + m]
                for target in range(m):
                    forward[j + 1, target] += here * moves[source, target] * emissions[row + target]
            for state in range(m + 1):
                scales[j] += forward[j + 1, state]
            for state in range(m + 1):
                forward[j + 1, state] /= scales[j]
        backward = np.zeros((n + 1, m + 1))
        backward[n] = 1.0
        for j in range(n - 1, -1, -1):
            row = base + j * (m + 1)
            for source in range(m + 1):
                here = weights[pair] * forward[j, source]
                onward = emissions[row + m] * backward[j + 1, source] / scales[j]
                backward[j, source] = onward
                posteriors[row + m] += here * onward
                for target in range(m):
                    onward = moves[source, target] * emissions[row + target]
                    onward *= backward[j + 1, target] / scales[j]
                    backward[j, source] += onward
                    posteriors[row + target] += here * onward
                    jump_counts[_jump(own, source, target)] += here * onward


@kernel
def best_paths(emissions: Reals, kinds: Integers, jumps: Reals, k: int) -> tuple[Integers, Reals]:
    """One sentence's k best alignments, [k, n] with m for null, and their log-probabilities.

    Where there are fewer than k, the rest have log-probability -inf.
    """
    m = len(kinds)
    n = len(emissions) // (m + 1)
    moves = _moves(kinds, jumps)
    # Each state has k ranked paths, and one more row ranks the whole paths.
    scores = np.full((n + 2, m + 1, k), -np.inf)
    # The state and rank that a path came from, and the link that it took, as one number.
    back = np.zeros((n + 2, m + 1, k), np.int64)
    scores[0, m, 0] = 0.0
    for j in range(n + 1):
        for source in range(m + 1):
            for link in range(m + 1 if j < n else 1):
                target, chance = (link if link < m else source), 1.0
                if j < n:
                    chance = emissions[j * (m + 1) + link]
                    chance *= moves[source, link] if link < m else 1.0
                if chance == 0:
                    continue
                step, ranked, origins = np.log(chance), scores[j + 1, target], back[j + 1, target]
                for rank in range(k):
                    score, place = scores[j, source, rank] + step, k - 1
                    if score <= ranked[place]:
                        break
                    while place and score > ranked[place - 1]:
                        ranked[place], origins[place] = ranked[place - 1], origins[place - 1]
                        place -= 1
                    ranked[place], origins[place] = score, (source * k + rank) * (m + 1) + link
    links = np.zeros((k, n), np.int64)
    for path in range(k):
        origin = back[n + 1, 0, path]
        for j in range(n, 0, -1):
            state, rank = divmod(origin // (m + 1), k)
            origin = back[j, state, rank]
            links[path, j - 1] = origin % (m + 1)
    return links, scores[n + 1, 0]
