"""Unrolling the nine rules over a fixed length. An edge that writes a word has a `Piece` as label.

The grammar is right-linear, so a node depends on the number of words left, not on its place.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from nlgkit.forest import Edge, Forest, ForestBuilder
from nlgkit_hypergraph.chains import EDGE
from nlgkit_hypergraph.words.rules import WordRules


class WordState(NamedTuple):
    """A field of a record, with the edges of its node W: rules 8 and 9."""

    record: int
    type: str
    slot: str
    words: Sequence[Edge]


def unroll(
    rules: WordRules, states: Sequence[WordState], length: int, required: int, least: float = 0.0
) -> Forest:
    """The forest of the texts of `length` words. Steps of a chance under `least` are left out."""
    builder, fields = ForestBuilder(), [rules.fields[state.slot] for state in states]
    types = {state.record: state.type for state in states}
    alike = Counter(types.values())
    members = {r: [s for s, state in enumerate(states) if state.record == r] for r in types}

    def choice(options: Iterable[tuple[int, float]]) -> int:
        return builder.add(Edge([node], log(p)) for node, p in options if p > least)

    def turning_from(kind: str, records: dict[int, int]) -> int:
        """R, by rules 1 to 3. A record is uniform within its type."""
        chain = rules.chain[kind]
        return choice((node, chain[types[r]] / alike[types[r]]) for r, node in records.items())

    def opening(spans: Sequence[int]) -> dict[int, int]:
        """FS from the start of each record, by rules 4 and 5."""
        return {r: choice((spans[s], fields[s].first) for s in members[r]) for r in types}

    words = [builder.add(state.words) for state in states]
    # A span is the F of a state, with all that follows it in the text. These end the text.
    spans = [
        choice([(word, (1 - own.stay) * own.follow[EDGE] * rules.chain[state.type][EDGE])])
        for word, own, state in zip(words, fields, states, strict=True)
    ]
    # One layer makes from the spans those that are a word longer.
    records = opening(spans)
    turns = {kind: turning_from(kind, records) for kind in alike}
    rests = []
    for s, (state, own) in enumerate(zip(states, fields, strict=True)):
        steps = [(spans[n], own.follow[states[n].slot]) for n in members[state.record] if n != s]
        rests.append(choice([*steps, (turns[state.type], own.follow[EDGE])]))
    # Rules 6 and 7.
    longer = [
        builder.add([Edge([word, span], log(own.stay)), Edge([word, rest], log(1 - own.stay))])
        for word, span, rest, own in zip(words, spans, rests, fields, strict=True)
    ]
    two_words = builder.build(turning_from(EDGE, opening(longer)), required)
    return _repeat(two_words, len(words), range(spans[-1] + 1, longer[-1] + 1), length - 1)


def _repeat(forest: Forest, leaves: int, layer: range, times: int) -> Forest:
    """The forest with a layer of its nodes stacked `times` over. All share the first `leaves`."""
    below, above = range(layer.start), range(layer.stop, forest.root + 1)
    parts = [(below, 0), *((layer, n) for n in range(times)), (above, times - 1)]
    edges, symbols = [], []
    for nodes, level in parts:
        low, high = forest.first_edge[[nodes.start, nodes.stop]]
        own = forest.symbols[forest.first_symbol[low] : forest.first_symbol[high]]
        edges.append(np.arange(low, high))
        symbols.append(np.where(~own >= leaves, own - level * len(layer), own))
    node, edge = np.concatenate([nodes for nodes, _ in parts]), np.concatenate(edges)
    return Forest(
        forest.words,
        np.append(0, np.diff(forest.first_edge)[node].cumsum()),
        np.append(0, np.diff(forest.first_symbol)[edge].cumsum()),
        np.concatenate(symbols),
        forest.scores[edge],
        forest.coverage[edge],
        forest.required,
        [forest.labels[each] for each in edge.tolist()],
    )
