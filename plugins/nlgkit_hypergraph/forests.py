"""Unrolling an input's grammar into a forest. Each edge that writes words has a `Leaf`'s label.

The paper's forest is whole. Ours is pruned for speed, here and in `grammar`. It reaches one
standard deviation past the predicted length, and measures a text of over 40 tokens in coarser
units. A phrase needs 3% of the chance of its field's best. Unless they must be said, it leaves out:

- steps of a chance under 0.03;
- fields that under 5% of a record's mentions reach;
- where texts select, records that under 10% of texts mention, or that are beyond the 63 most
  salient fields.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nlgkit.forest import Edge, Forest, ForestBuilder
from nlgkit_align.pieces import Piece
from nlgkit_hypergraph.grammar import InputGrammar

Ints = NDArray[np.int64]

# Longer texts are measured in units of several tokens, which bounds the size of the forest.
_MOST_UNITS = 40
# The forest reaches this many standard deviations beyond the predicted length.
_REACH = 1.0
# A step that is this unlikely is left out, unless it enters or leaves what must be said.
_RARE_STEP = math.log(0.03)


def unroll(
    grammar: InputGrammar, length: float, spread: float, weight: float
) -> tuple[Forest, Sequence[Piece]]:
    """The forest of the texts of about this length, and the pieces that its labels index.

    A node depends on the length of its span and not on its place, since the grammar is
    right-linear. For each length there are two nodes a state: one for the texts that open with
    the state's words, and one for those that can follow them.
    """
    states, size = grammar.states, len(grammar.states)
    leaves = [leaf for state in states for leaf in state.leaves]
    owner = np.repeat(np.arange(size), [len(state.leaves) for state in states])
    words: dict[str, int] = {}
    tokens = [words.setdefault(token, len(words)) for leaf in leaves for token in leaf.tokens]
    required = np.array([*(state.required for state in states), False])

    needed = sum(len(state.leaves[0].phrase.frame) for state in states if state.required)
    longest = max(
        length + _REACH * spread, needed, *(len(s.leaves[0].phrase.frame) for s in states)
    )
    unit = max(1.0, longest / _MOST_UNITS)
    spans = np.maximum(1, np.rint([len(leaf.phrase.frame) / unit for leaf in leaves])).astype(int)
    firsts = spans[np.searchsorted(owner, np.arange(size))]
    top = max(math.ceil(longest / unit), firsts[required[:-1]].sum(), firsts.max())

    def opening(units: Ints, state: Ints) -> Ints:
        return 2 * size * units + state

    def following(units: Ints, state: Ints) -> Ints:
        return 2 * size * units + size + state

    steps, stop = grammar.steps, np.arange(size)
    likely = (steps > _RARE_STEP) | (required[:, None] & required) & (steps > -np.inf)
    before, after = np.nonzero(likely[:-1, :-1])
    # The edges of rules 6 to 9, of rules 2 and 4, of rules 3 and 5, and of rule 1.
    at, leaf = np.nonzero(np.arange(top + 1)[:, None] >= spans)
    units, step = np.divmod(np.arange(len(before), (top + 1) * len(before)), max(len(before), 1))
    whole, start = np.divmod(np.arange(size, (top + 1) * size), size)
    root = 2 * size * (top + 1)
    penalty = weight * np.abs(whole * unit - length)
    heads = [
        opening(at, owner[leaf]),
        following(units, before[step]),
        size + stop,
        0 * start + root,
    ]
    tails = [following(at - spans[leaf], owner[leaf]), opening(units, after[step]), 0 * stop - 1]
    tails.append(opening(whole, start))
    scores = [np.array([each.log_prob for each in leaves])[leaf], steps[before, after][step]]
    scores += [steps[:-1, -1], steps[-1, start] - penalty]

    head = np.concatenate(heads)
    order = np.argsort(head, kind="stable")
    labels = np.append(leaf, np.full(len(head) - len(leaf), -1))[order]
    sizes = np.array([*(len(each.tokens) for each in leaves), 0])
    first_symbol, symbols = _symbols(labels, np.concatenate(tails)[order], sizes, tokens)
    forest = Forest(
        tuple(words),
        np.searchsorted(head[order], np.arange(root + 2)),
        first_symbol,
        symbols,
        np.concatenate(scores)[order],
        np.append(1 << owner, 0)[labels],
        sum(1 << i for i, state in enumerate(states) if state.required),
        labels.tolist(),
    )
    return forest, _pieces(grammar)


def _symbols(labels: Ints, tails: Ints, sizes: Ints, tokens: Sequence[int]) -> tuple[Ints, Ints]:
    """Each edge writes the tokens of its leaf, if it has one, and then its tail, if it has one."""
    counts = sizes[labels] + (tails >= 0)
    first = np.append(0, np.cumsum(counts))
    source = np.arange(first[-1]) + np.repeat(
        (np.cumsum(sizes) - sizes)[labels] - first[:-1], counts
    )
    symbols = np.array([*tokens, 0])[source]
    symbols[first[1:][tails >= 0] - 1] = ~tails[tails >= 0]
    return first, symbols


def in_fixed_order(
    grammar: InputGrammar, places: Mapping[str, float]
) -> tuple[Forest, Sequence[Piece]]:
    """The forest that says what must be said in its usual order, and chooses only the words.

    It serves inputs that are too wide to search, and those whose own order carries meaning.
    """
    states, records = grammar.states, grammar.records
    chosen = [i for i, state in enumerate(states) if state.required]
    chosen = chosen or [int(grammar.steps[-1, :-1].argmax())]
    groups: dict[int, list[int]] = {}
    for i in chosen:
        groups.setdefault(records[i], []).append(i)
    for group in groups.values():
        if len({states[i].slot for i in group}) == len(group):
            group.sort(key=lambda i: places[states[i].slot])
    ordered = sorted(groups.values(), key=lambda group: places[states[group[0]].slot])

    builder, first_label = ForestBuilder(), np.cumsum([0, *(len(s.leaves) for s in states)])
    node = builder.add([Edge([], label=-1)])
    for i in reversed([i for group in ordered for i in group]):
        node = builder.add(
            Edge([*leaf.tokens, node], leaf.log_prob, label=label)
            for label, leaf in enumerate(states[i].leaves, first_label[i])
        )
    return builder.build(node), _pieces(grammar)


def _pieces(grammar: InputGrammar) -> list[Piece]:
    return [
        Piece(record, state.field, leaf.phrase)
        for record, state in zip(grammar.records, grammar.states, strict=True)
        for leaf in state.leaves
    ]
