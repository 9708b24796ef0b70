"""Compiled loops of the parser: building a sentence's chart, and summing over its derivations.

A chart is an [edges, 4] array of (head, left, right, label) rows. An edge's tails come complete
before it. Node `ONE` stands for a missing tail, and node `ROOT` for the whole sentence.
"""

import numpy as np
from numpy.typing import NDArray

from nlgkit import inner_kernel, kernel

Integers = NDArray[np.int32]
Reals = NDArray[np.float64]

ONE, ROOT, _FIRST_NODE = 1, 2, 3
HEAD, LEFT, RIGHT, LABEL = range(4)
# A row of `uses` applies a range of rules as one non-terminal. `COPIED` is the word that the
# terminal `COPY` stands for, and `UNARY` says whether a pattern of one slot is allowed.
FIRST_RULE, END_RULE, LHS, USE_LABEL, COPIED, UNARY, SLOTS = range(7)
COPY = 0
# A sentence that needs more edges has no parse.
MAX_EDGES = 1 << 19


@kernel
def _applicable(
    words: Integers,
    first_symbol: Integers,
    symbols: Integers,
    usable: NDArray[np.bool_],
    uses: Integers,
) -> list[tuple[int, int]]:
    """The uses and rules whose words are in the sentence in order, with room for their slots."""
    found = []
    for use in range(len(uses)):
        for rule in range(uses[use, FIRST_RULE], uses[use, END_RULE]):
            at = 0 if usable[rule] else len(words)
            for symbol in symbols[first_symbol[rule] : first_symbol[rule + 1]]:
                word = uses[use, COPIED] if symbol == COPY else symbol
                while symbol >= 0 and at < len(words) and words[at] != word:
                    at += 1
                at += 1
            if at <= len(words):
                found.append((use, rule))
    return found


@inner_kernel
def _add(
    edges: Integers, count: int, head: int, left: int, right: int, label: int
) -> tuple[int, int]:
    """Write an edge. Returns its head, which is a new node if `head` is 0, and the new count."""
    row, head = min(count, len(edges) - 1), head if head else count + _FIRST_NODE
    edges[row, HEAD], edges[row, LEFT], edges[row, RIGHT] = head, left, right
    edges[row, LABEL] = label
    return head, count + 1


@inner_kernel
def _grow(
    edges: Integers,
    count: int,
    partial: Integers,
    whole: Integers,
    words: Integers,
    pattern: Integers,
    use: Integers,
    first_gap_label: int,
    j: int,
) -> int:
    """Extend a pattern's matches to word j, by a skipped word or by their next symbols."""
    for dot, symbol in enumerate(pattern):
        node = 0
        if dot and not partial[dot - 1, j - 1]:
            break
        if dot < len(pattern) - 1 and partial[dot, j - 1]:
            node, count = _add(edges, count, node, partial[dot, j - 1], ONE, first_gap_label + dot)
        if dot and symbol == words[j - 1]:
            node, count = _add(edges, count, node, partial[dot - 1, j - 1], ONE, 0)
        for k in range(j if dot and symbol < 0 else 0):
            left, right = partial[dot - 1, k], whole[use[SLOTS + ~symbol], k, j]
            if left and right:
                node, count = _add(edges, count, node, left, right, 0)
        partial[dot, j] = node
    return count


@kernel
def _reachable(edges: Integers) -> Integers:
    """The edges of whole derivations, with their nodes numbered afresh."""
    numbers = np.full(len(edges) + _FIRST_NODE, -1, np.int32)
    numbers[ONE], numbers[ROOT] = ONE, ROOT
    nodes, first = _FIRST_NODE, len(edges)
    for edge in range(len(edges) - 1, -1, -1):
        if numbers[edges[edge, HEAD]] >= 0:
            first -= 1
            for column in range(LABEL):
                node = edges[edge, column]
                if numbers[node] < 0:
                    numbers[node] = nodes
                    nodes += 1
                edges[first, column] = numbers[node]
            edges[first, LABEL] = edges[edge, LABEL]
    return edges[first:].copy()


@kernel
def build(
    words: Integers,
    first_symbol: Integers,
    symbols: Integers,
    usable: NDArray[np.bool_],
    uses: Integers,
    start: int,
) -> Integers:
    """Every derivation of the non-terminal `start`, with any words skipped between symbols.

    A pattern's symbol is a word, or `~n` for slot n. `uses` is sorted by left side, and the slot of
    a unary rule is a lower non-terminal. Label 0 is none; rule r has label `1 + r`; a word skipped
    after `symbols[s]` has label `1 + rules + s`.
    """
    n = len(words)
    active = _applicable(words, first_symbol, symbols, usable, uses)
    # Each pattern has a row of `partial` for each of its symbols.
    rows = np.empty(len(active) + 1, np.int32)
    rows[0] = 0
    for a, (_, rule) in enumerate(active):
        rows[a + 1] = rows[a] + first_symbol[rule + 1] - first_symbol[rule]
    edges, count = np.empty((MAX_EDGES, 4), np.int32), 0
    # The node of a non-terminal over words i to j, or 0.
    whole = np.zeros((start + 1, n + 1, n + 1), np.int32)
    for i in range(n - 1, -1, -1):
        # For each pattern and dot, the node that matches up to that dot from word i to j, or 0.
        partial = np.zeros((rows[-1], n + 1), np.int32)
        for j in range(i + 1, n + 1):
            # Patterns grow first. Then those that open with a slot over these very words begin:
            # the unary rules, which add non-terminals, and at last the longer ones.
            for turn in range(3):
                for a, (use, rule) in enumerate(active):
                    first, size, row = first_symbol[rule], rows[a + 1] - rows[a], rows[a]
                    opening, node = symbols[first], partial[row, j]
                    if turn == 0 and size > 1 and partial[row, j - 1]:
                        own, pattern = partial[row : row + size], symbols[first : first + size]
                        gaps = len(first_symbol) + first
                        count = _grow(edges, count, own, whole, words, pattern, uses[use], gaps, j)
                        node = own[size - 1, j]
                    elif turn == 0 and opening >= 0 and j == i + 1:
                        if words[i] == (uses[use, COPIED] if opening == COPY else opening):
                            partial[row, j], count = _add(edges, count, 0, ONE, ONE, 1 + rule)
                        node = partial[row + size - 1, j]
                    elif opening < 0 and turn == (2 if size > 1 else 1):
                        child = whole[uses[use, SLOTS + ~opening], i, j]
                        if child and (size > 1 or uses[use, UNARY]):
                            partial[row, j], count = _add(edges, count, node, ONE, child, 1 + rule)
                        node = partial[row, j] if size == 1 else 0
                    else:
                        continue
                    if node:
                        lhs, label = uses[use, LHS], uses[use, USE_LABEL]
                        head = whole[lhs, i, j]
                        whole[lhs, i, j], count = _add(edges, count, head, node, ONE, label)
            if whole[start, i, j]:
                _, count = _add(edges, count, ROOT, ONE, whole[start, i, j], 0)
            if count >= MAX_EDGES:
                return edges[:0].copy()
    return _reachable(edges[:count])


@inner_kernel
def _edge(edges: Integers, e: int) -> tuple[np.uint32, np.uint32, np.uint32, np.uint32]:
    """An edge as unsigned indices, whose sign compiled code need not test."""
    at = np.uint64(e)
    head, left = np.uint32(edges[at, HEAD]), np.uint32(edges[at, LEFT])
    return head, left, np.uint32(edges[at, RIGHT]), np.uint32(edges[at, LABEL])


@kernel
def inside_outside(
    edges: Integers, first_edge: NDArray[np.int64], weights: Reals, factors: Reals, counts: Reals
) -> Reals:
    """For each of several charts, the sum over its derivations of their labels' `factors`' product.

    Adds each label's expected count, times the chart's weight, to `counts`.
    """
    totals = np.zeros(len(weights))
    for chart in range(len(weights)):
        own = edges[first_edge[chart] : first_edge[chart + 1]]
        inside, outside = np.zeros(len(own) + _FIRST_NODE), np.zeros(len(own) + _FIRST_NODE)
        inside[ONE] = 1.0
        for e in range(len(own)):
            head, left, right, label = _edge(own, e)
            inside[head] += inside[left] * inside[right] * factors[label]
        totals[chart] = inside[ROOT]
        if weights[chart] == 0 or not 0 < inside[ROOT] < np.inf:
            continue
        outside[ROOT] = weights[chart] / inside[ROOT]
        for e in range(len(own) - 1, -1, -1):
            head, left, right, label = _edge(own, e)
            above = outside[head] * factors[label]
            outside[left] += above * inside[right]
            outside[right] += above * inside[left]
            counts[label] += above * inside[left] * inside[right]
    return totals


@kernel
def best_edges(edges: Integers, factors: Reals) -> Integers:
    """For each node, the last edge of its best derivation."""
    best, chosen = (
        np.full(len(edges) + _FIRST_NODE, -1.0),
        np.zeros(len(edges) + _FIRST_NODE, np.int32),
    )
    best[ONE] = 1.0
    for e in range(len(edges)):
        score = best[edges[e, LEFT]] * best[edges[e, RIGHT]] * factors[edges[e, LABEL]]
        if score > best[edges[e, HEAD]]:
            best[edges[e, HEAD]], chosen[edges[e, HEAD]] = score, e
    return chosen
