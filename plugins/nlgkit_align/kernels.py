"""The E-step. The grammar is right-linear, so inside-outside is a forward-backward pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit import kernel
from nlgkit_align.corpus import BREAK, JOIN, Arrays, Indices
from nlgkit_align.links import Links
from nlgkit_align.weights import Weights

Reals = NDArray[np.float64]

_NEGLIGIBLE = 1e-12


class States(NamedTuple):
    """The states of one example. Those of its record r are `first[r]:first[r + 1]`."""

    first: Indices
    slot: Indices
    value: Indices
    types: Indices  # the example's distinct record types
    kind: Indices  # [records]: an index into `types`
    opening: Reals  # the chance of starting here, given the record's type


@kernel
def expect(
    examples: Indices,
    arrays: Arrays,
    links: Links,
    weights: Weights,
    counts: Weights,
    best_state: Indices,
    best_way: Indices,
) -> float:
    """Add the examples' expected rule counts to `counts`, and return their log-likelihood.

    Also notes each word's likeliest state, counted within its example, and likeliest way.
    """
    total = 0.0
    position = np.full(len(weights.general), -1, np.int32)
    for example in examples:
        start, end = arrays.first_word[example], arrays.first_word[example + 1]
        if start == end:
            continue
        words, joints = arrays.words[start:end], arrays.joints[start:end]
        low, high = arrays.first_candidate[example], arrays.first_candidate[example + 1]
        states = _states(arrays, weights, low, high)
        emit, link = _emissions(words, states, links, weights, position)
        alpha, scale = _forward(emit, joints, states, arrays.slot_column, weights)
        if scale[-1] > 0:
            for each in scale:
                total += np.log(each)
            visits = counts.choice[low:high]
            _backward(
                emit, joints, states, arrays.slot_column, weights, alpha, scale, counts, visits
            )
            state, way = best_state[start:end], best_way[start:end]
            _count_words(words, states, emit, link, alpha, weights, counts, state, way)
    return total


@kernel
def _states(arrays: Arrays, weights: Weights, low: int, high: int) -> States:
    first = np.empty(high - low + 1, np.int32)
    types, kind = np.empty(high - low, np.int32), np.empty(high - low, np.int32)
    first[0] = known = 0
    for r in range(high - low):
        record = arrays.candidates[low + r]
        first[r + 1] = first[r] + arrays.first_state[record + 1] - arrays.first_state[record]
        types[known], kind[r] = arrays.record_type[record], 0
        while types[kind[r]] != types[known]:
            kind[r] += 1
        known = max(known, kind[r] + 1)
    slot, value = np.empty(first[-1], np.int32), np.empty(first[-1], np.int32)
    opening = np.empty(first[-1], np.float64)
    for r in range(high - low):
        shift = arrays.first_state[arrays.candidates[low + r]] - first[r]
        for s in range(first[r], first[r + 1]):
            slot[s], value[s] = arrays.state_slot[s + shift], arrays.state_value[s + shift]
            opening[s] = weights.choice[low + r] * weights.first[slot[s]]
    return States(first, slot, value, types[:known], kind, opening)


@kernel
def _emissions(
    words: Indices, states: States, links: Links, weights: Weights, position: Indices
) -> tuple[Reals, Indices]:
    """[words, states]: the chance of each word, and its link to the state's value or else -1."""
    emit = np.empty((len(words), len(states.slot)), np.float64)
    link = np.empty((len(words), len(states.slot)), np.int32)
    # `position` and `earlier` chain together the places of each word.
    earlier = np.empty(len(words), np.int32)
    for i, word in enumerate(words):
        earlier[i], position[word] = position[word], i
        for s, slot in enumerate(states.slot):
            emit[i, s], link[i, s] = weights.way[slot, 0] * weights.general[word, slot], -1
    for s, value in enumerate(states.value):
        if value < 0:
            continue
        for pair in range(links.first_link[value], links.first_link[value + 1]):
            i = position[links.word[pair]]
            while i >= 0:
                link[i, s] = pair
                for way in range(1, weights.way.shape[1]):
                    emit[i, s] += weights.way[states.slot[s], way] * weights.link[pair, way]
                i = earlier[i]
    for word in words:
        position[word] = -1
    return emit, link


@kernel
def _forward(
    emit: Reals, joints: Indices, states: States, column: Indices, weights: Weights
) -> tuple[Reals, Reals]:
    """Forward probabilities, each row scaled to sum to 1. The last scale is that of stopping."""
    first, slot, _, types, kind, opening = states
    span, follow, last, chain = weights.span, weights.follow, weights.last, weights.chain
    size, edge = len(emit), len(chain) - 1
    alpha, scale = np.zeros(emit.shape), np.zeros(size + 1)
    ended, begun = np.zeros(len(types)), np.zeros(len(types))
    for i in range(size):
        for t in range(len(types)):
            begun[t] = chain[edge, types[t]] if i == 0 else 0.0
            for before in range(len(types)):
                begun[t] += ended[before] * chain[types[before], types[t]]
        total = 0.0
        for r in range(len(kind)):
            for s in range(first[r], first[r + 1]):
                into = begun[kind[r]] * opening[s] if joints[i] != JOIN else 0.0
                if i > 0 and joints[i] != BREAK:
                    into += alpha[i - 1, s] * span[slot[s], 0]
                    for p in range(first[r], first[r + 1]):
                        if p != s:
                            leaving = alpha[i - 1, p] * span[slot[p], 1]
                            into += leaving * follow[slot[p], column[slot[s]]]
                alpha[i, s] = into * emit[i, s]
                total += alpha[i, s]
        if total == 0:
            return alpha, scale
        scale[i] = total
        for t in range(len(types)):
            ended[t] = 0.0
        for r in range(len(kind)):
            for s in range(first[r], first[r + 1]):
                alpha[i, s] /= total
                ended[kind[r]] += alpha[i, s] * span[slot[s], 1] * last[slot[s]]
    for t in range(len(types)):
        scale[size] += ended[t] * chain[types[t], edge]
    return alpha, scale


@kernel
def _backward(
    emit: Reals,
    joints: Indices,
    states: States,
    column: Indices,
    weights: Weights,
    alpha: Reals,
    scale: Reals,
    counts: Weights,
    visits: Reals,
) -> None:
    """Count rules 1 to 7, and turn `alpha` into the posterior of each state at each word."""
    first, slot, _, types, kind, opening = states
    span, follow, last, chain = weights.span, weights.follow, weights.last, weights.chain
    size, edge = len(emit), len(chain) - 1
    # The rest of the text from word i on, given that word's state, or its record's type.
    rest, entered = np.zeros(len(slot)), np.zeros(len(types))
    beta, after, begun = np.zeros(len(slot)), np.zeros(len(types)), np.zeros(len(types))
    ended, opened = np.zeros(len(types)), np.zeros(len(slot))
    for i in range(size, -1, -1):
        for t in range(len(types)):
            ended[t] = after[t] = entered[t] = 0.0
        for r in range(len(kind)):
            for s in range(first[r], first[r + 1]):
                if i < size:
                    rest[s] = emit[i, s] * beta[s] / scale[i]
                    opened[s] = opening[s] * rest[s] if joints[i] != JOIN else 0.0
                    entered[kind[r]] += opened[s]
                if i > 0:
                    ended[kind[r]] += alpha[i - 1, s] * span[slot[s], 1] * last[slot[s]]

        for t in range(len(types)):
            begun[t] = chain[edge, types[t]] if i == 0 else 0.0
            counts.chain[edge, types[t]] += begun[t] * entered[t]
            if i == size:
                after[t] = chain[types[t], edge] / scale[size]
                counts.chain[types[t], edge] += ended[t] * after[t]
            for before in range(len(types)):
                step = chain[types[before], types[t]]
                begun[t] += ended[before] * step
                after[before] += step * entered[t]
                counts.chain[types[before], types[t]] += ended[before] * step * entered[t]

        for r in range(len(kind)):
            for s in range(first[r], first[r + 1]):
                here = slot[s]
                counts.first[here] += begun[kind[r]] * opened[s]
                visits[r] += begun[kind[r]] * opened[s]
                if i == 0:
                    continue
                leaving = alpha[i - 1, s] * span[here, 1]
                onward, stay = last[here] * after[kind[r]], 0.0
                counts.last[here] += leaving * onward
                if i < size and joints[i] != BREAK:
                    stay = span[here, 0] * rest[s]
                    for n in range(first[r], first[r + 1]):
                        if n != s:
                            step = follow[here, column[slot[n]]] * rest[n]
                            onward += step
                            counts.follow[here, column[slot[n]]] += leaving * step
                counts.span[here, 0] += alpha[i - 1, s] * stay
                counts.span[here, 1] += leaving * onward
                beta[s] = stay + span[here, 1] * onward
                alpha[i - 1, s] *= beta[s]


@kernel
def _count_words(
    words: Indices,
    states: States,
    emit: Reals,
    link: Indices,
    posterior: Reals,
    weights: Weights,
    counts: Weights,
    best_state: Indices,
    best_way: Indices,
) -> None:
    """Count rules 8 and 9."""
    for i, word in enumerate(words):
        best = -1.0
        for s, slot in enumerate(states.slot):
            if posterior[i, s] < _NEGLIGIBLE:
                continue
            share = posterior[i, s] / emit[i, s]
            general = share * weights.way[slot, 0] * weights.general[word, slot]
            counts.general[word, slot] += general
            counts.way[slot, 0] += general
            chosen, most = 0, 0.0
            if link[i, s] >= 0:
                for way in range(1, weights.way.shape[1]):
                    count = share * weights.way[slot, way] * weights.link[link[i, s], way]
                    counts.link[link[i, s], way] += count
                    counts.way[slot, way] += count
                    if count > most:
                        chosen, most = way, count
            if posterior[i, s] > best:
                best = posterior[i, s]
                best_state[i], best_way[i] = s, chosen if 2 * general < best else 0
