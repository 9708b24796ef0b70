"""The E-step. The grammar is right-linear, so inside-outside is a forward-backward pass.

Both passes drop the states whose chance is below a beam. Within a record, each state that is left
takes one sweep over a row of a dense table, which the compiler vectorises.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit import inner_kernel, kernel
from nlgkit_align.corpus import BREAK, JOIN, Arrays, Indices
from nlgkit_align.links import Links
from nlgkit_align.weights import Weights

Reals = NDArray[np.float64]
# An unsigned index cannot count from the end, so compiled code does not test its sign.
Unsigned = NDArray[np.uint32]


class States(NamedTuple):
    """The states of one example."""

    slot: Unsigned
    value: Indices
    # Its record's place among the candidates, first state and number of states.
    record: Unsigned
    first: Unsigned
    width: Unsigned
    kind: Unsigned  # an index into `types`
    types: Indices  # the example's distinct record types, and then the chain's start and stop
    opening: Reals  # the chance of starting here, given the record's type
    closing: Reals  # the chance that the record ends after a word here


class Steps(NamedTuple):
    """The chances of one example's steps. A column is a state, counted within its record."""

    chain: Reals  # [types, types]
    onward: Reals  # [states, columns]: from the state to the column's
    inward: Reals  # [states, columns]: from the column's to the state
    # Whether a record can go on from one field to another.
    linked: bool


class Lattice(NamedTuple):
    """[words, ...] of one example."""

    emit: Reals  # [states]: the chance of the word
    link: Indices  # [states]: its link to the state's value, or else -1
    alpha: Reals  # [states]: forward probabilities, scaled to sum to 1
    # [types]: the same of the records that end just before the word, and of those that begin there.
    ended: Reals
    begun: Reals
    # The last scale is that of stopping.
    scale: Reals
    # The states within the beam are `kept[i, :sizes[i]]`.
    kept: Unsigned
    sizes: Indices


@kernel
def expect(
    examples: Indices,
    arrays: Arrays,
    links: Links,
    weights: Weights,
    beam: float,
    cells: int,
    counts: Weights,
    best_state: Indices,
    best_way: Indices,
) -> float:
    """Add the examples' expected rule counts to `counts`, and return their log-likelihood.

    Also notes each word's likeliest state, counted within its example, and likeliest way.
    `cells` is the largest product of an example's words and states.
    """
    total = 0.0
    position = np.full(len(weights.general), -1, np.int32)
    # Fresh memory for each large lattice would cost more than filling it does.
    reals, link, kept = np.empty((2, cells)), np.empty(cells, np.int32), np.empty(cells, np.uint32)
    for example in examples:
        start, end = arrays.first_word[example], arrays.first_word[example + 1]
        if start == end:
            continue
        words, joints = arrays.words[start:end], arrays.joints[start:end]
        low, high = arrays.first_candidate[example], arrays.first_candidate[example + 1]
        states = _states(arrays, weights, low, high)
        steps = _steps(states, arrays.slot_column, weights)
        lattice = _lattice(len(words), states, reals, link, kept)
        _emit(lattice, words, states, links, weights, position)
        # A text that the beam leaves no way through is tried again without one.
        for least in (beam, 0.0):
            if _forward(lattice, joints, states, steps, least):
                break
        else:
            continue
        for each in lattice.scale:
            total += np.log(each)
        visits = counts.choice[low:high]
        flow = _backward(lattice, joints, states, steps, beam, counts, visits)
        _count_steps(flow, states, steps, arrays.slot_column, counts)
        state, way = best_state[start:end], best_way[start:end]
        _count_words(words, states, lattice, weights, counts, state, way)
    return total


@kernel
def _states(arrays: Arrays, weights: Weights, low: int, high: int) -> States:
    size = 0
    for record in arrays.candidates[low:high]:
        size += arrays.first_state[record + 1] - arrays.first_state[record]
    own, value = np.empty((5, size), np.uint32), np.empty(size, np.int32)
    types = np.empty(high - low + 1, np.int32)
    opening, closing = np.empty(size), np.empty(size)
    s = known = 0
    for r in range(high - low):
        record, first, kind = arrays.candidates[low + r], s, 0
        types[known] = arrays.record_type[record]
        while types[kind] != types[known]:
            kind += 1
        known = max(known, kind + 1)
        begin, end = arrays.first_state[record], arrays.first_state[record + 1]
        for state in range(begin, end):
            slot = arrays.state_slot[state]
            own[0, s], value[s], own[1, s] = slot, arrays.state_value[state], r
            own[2, s], own[3, s], own[4, s] = first, end - begin, kind
            opening[s] = weights.choice[low + r] * weights.first[slot]
            closing[s] = weights.span[slot, 1] * weights.last[slot]
            s += 1
    types[known] = len(weights.chain) - 1
    return States(
        own[0], value, own[1], own[2], own[3], own[4], types[: known + 1], opening, closing
    )


@kernel
def _steps(states: States, column: Indices, weights: Weights) -> Steps:
    slot, types, widest, linked = states.slot, states.types, 0, False
    chain = np.empty((len(types), len(types)))
    for before in range(len(types)):
        for after in range(len(types)):
            chain[before, after] = weights.chain[types[before], types[after]]
    for width in states.width:
        widest = max(widest, width)
    # Whole cache lines to a long row, or most of a sweep's loads would straddle two.
    widest += -widest % 8 if widest > 32 else 0
    onward, inward = np.empty((len(slot), widest)), np.empty((len(slot), widest))
    for s in range(len(slot)):
        first, leaving = np.int64(states.first[s]), weights.span[slot[s], 1]
        for n in range(first, first + states.width[s]):
            step = leaving * weights.follow[slot[s], column[slot[n]]]
            linked |= step > 0
            onward[s, n - first] = inward[n, s - first] = step
        onward[s, s - first] = inward[s, s - first] = weights.span[slot[s], 0]
    return Steps(chain, onward, inward, linked)


@kernel
def _lattice(words: int, states: States, reals: Reals, link: Indices, kept: Unsigned) -> Lattice:
    shape, edges = (words, len(states.slot)), (words + 1, len(states.types))
    cells = words * len(states.slot)
    return Lattice(
        reals[0, :cells].reshape(shape),
        link[:cells].reshape(shape),
        reals[1, :cells].reshape(shape),
        np.empty(edges),
        np.empty(edges),
        np.empty(words + 1),
        kept[:cells].reshape(shape),
        np.empty(words, np.int32),
    )


@kernel
def _emit(
    lattice: Lattice,
    words: Indices,
    states: States,
    links: Links,
    weights: Weights,
    position: Indices,
) -> None:
    """Fill in `emit` and `link`."""
    emit, link, slot = lattice.emit, lattice.link, states.slot
    general = np.empty(len(slot))
    for s in range(len(slot)):
        general[s] = weights.way[slot[s], 0]
    # `position` and `earlier` chain together the places of each word.
    earlier = np.empty(len(words), np.int32)
    for i, word in enumerate(words):
        earlier[i], position[word] = position[word], i
        for s in range(len(slot)):
            emit[i, s] = general[s] * weights.general[word, slot[s]]
            link[i, s] = -1
    for s, value in enumerate(states.value):
        if value < 0:
            continue
        for pair in range(links.first_link[value], links.first_link[value + 1]):
            i, chance = position[links.word[pair]], 0.0
            for way in range(1, weights.way.shape[1] if i >= 0 else 0):
                chance += weights.way[slot[s], way] * weights.link[pair, way]
            while i >= 0:
                link[i, s] = pair
                emit[i, s] += chance
                i = earlier[i]
    for word in words:
        position[word] = -1


@inner_kernel
def _add_row(
    target: Reals, row: int, start: int, source: Reals, other: int, begin: int, size: int, by: float
) -> None:
    """`target[row, start:][:size] += by * source[other, begin:][:size]`."""
    # Unsigned indices cannot wrap around, so the loop can be vectorised.
    for j in range(size):
        target[row, np.uint64(start + j)] += by * source[other, np.uint64(begin + j)]


@inner_kernel
def _add_rows(
    target: Reals, row: int, source: Reals, chosen: Unsigned, by: Reals, states: States
) -> None:
    """Add the chosen states' rows of `source`, each times its `by`, to their records' columns."""
    k = 0
    while k < len(chosen):
        a = chosen[k]
        first, width = states.first[a], states.width[a]
        if k + 3 >= len(chosen) or states.first[chosen[k + 3]] != first:
            _add_row(target, row, first, source, a, 0, width, by[a])
            k += 1
            continue
        # Four rows in one sweep load and store the target a quarter as often.
        b, c, d = chosen[k + 1], chosen[k + 2], chosen[k + 3]
        by_a, by_b, by_c, by_d = by[a], by[b], by[c], by[d]
        for j in range(width):
            at, own = np.uint64(first + j), np.uint64(j)
            partial = target[row, at] + by_a * source[a, own] + by_b * source[b, own]
            target[row, at] = partial + by_c * source[c, own] + by_d * source[d, own]
        k += 4


@inner_kernel
def _add_products(flow: Reals, rests: Reals, alphas: Reals, states: States) -> None:
    """Add the outer products of four words' rows, within each record, and clear `rests`."""
    for n in range(len(flow)):
        a, b, c, d = rests[0, n], rests[1, n], rests[2, n], rests[3, n]
        if a + b + c + d > 0:
            rests[0, n] = rests[1, n] = rests[2, n] = rests[3, n] = 0.0
            first = states.first[n]
            for j in range(states.width[n]):
                at, own = np.uint64(first + j), np.uint64(j)
                partial = flow[n, own] + a * alphas[0, at] + b * alphas[1, at]
                flow[n, own] = partial + c * alphas[2, at] + d * alphas[3, at]


@inner_kernel
def _forward(lattice: Lattice, joints: Indices, states: States, steps: Steps, beam: float) -> bool:
    """Whether the text has any derivation."""
    emit, _, alpha, ended, begun, scale, kept, sizes = lattice
    size, edge = len(emit), len(states.types) - 1
    for t in range(edge + 1):
        ended[0, t] = t == edge
    for i in range(size + 1):
        for t in range(edge + 1):
            begun[i, t] = 0.0
        for t in range(edge + 1 if i == size or joints[i] != JOIN else 0):
            if ended[i, t] > 0:
                _add_row(begun, i, 0, steps.chain, t, 0, edge + 1, ended[i, t])
        if i == size:
            break
        for s in range(len(states.slot)):
            alpha[i, s] = begun[i, states.kind[s]] * states.opening[s]
        if i > 0 and joints[i] != BREAK:
            before = kept[i - 1, : sizes[i - 1]]
            if steps.linked:
                _add_rows(alpha, i, steps.onward, before, alpha[i - 1], states)
            else:
                for p in before:
                    alpha[i, p] += alpha[i - 1, p] * steps.onward[p, p - states.first[p]]
        total = 0.0
        for s in range(len(states.slot)):
            alpha[i, s] *= emit[i, s]
            total += alpha[i, s]
        if total == 0:
            return False
        found, share = 0, 1 / total
        for s in range(len(states.slot)):
            chance = alpha[i, s] * share
            kept[i, np.uint32(found)], alpha[i, s] = s, chance if chance > beam else 0.0
            found += chance > beam
        scale[i], sizes[i] = total, found
        for t in range(edge + 1):
            ended[i + 1, t] = 0.0
        for k in range(found):
            p = kept[i, k]
            ended[i + 1, states.kind[p]] += alpha[i, p] * states.closing[p]
    scale[size] = begun[size, edge]
    return bool(scale[size] > 0)


@kernel
def _backward(
    lattice: Lattice,
    joints: Indices,
    states: States,
    steps: Steps,
    beam: float,
    counts: Weights,
    visits: Reals,
) -> Reals:
    """Count the starts and ends of records, and turn `alpha` into posteriors.

    Returns what `steps.inward` must be multiplied by to give the counts of its steps.
    """
    emit, _, alpha, ended, begun, scale, kept, sizes = lattice
    slot, kind, types = states.slot, states.kind, states.types
    size, edge, flow = len(emit), len(types) - 1, np.zeros(steps.inward.shape)
    # The chance of the rest of the text: after a word in this state, from a word in this state on,
    # from the start of a record of this type on, and after the end of one.
    beta, rest = np.zeros((1, len(slot))), np.zeros(len(slot))
    entered, after = np.zeros(edge + 1), np.zeros(edge + 1)
    # `rest` and `alpha` of the latest words, so that one sweep over `flow` serves four.
    rests, alphas, waiting = np.zeros((4, len(slot))), np.zeros((4, len(slot))), 0
    entered[edge] = 1 / scale[size]
    for i in range(size, -1, -1):
        for t in range(edge + 1):
            after[t] = 0.0
        for t in range(edge + 1):
            for before in range(edge + 1 if entered[t] > 0 else 0):
                step = steps.chain[before, t] * entered[t]
                after[before] += step
                counts.chain[types[before], types[t]] += ended[i, before] * step
            entered[t] = 0.0
        if waiting == 4 or i == 0:
            _add_products(flow, rests, alphas, states)
            waiting = 0
        if i == 0:
            break
        for s in range(len(slot)):
            beta[0, s] = 0.0
        following = sizes[i] if i < size and joints[i] != BREAK else 0
        if following and steps.linked:
            _add_rows(beta, 0, steps.inward, kept[i, :following], rest, states)
            for k in range(following):
                rests[waiting, kept[i, k]] = rest[kept[i, k]]
            for s in range(len(slot)):
                alphas[waiting, s] = alpha[i - 1, s]
            waiting += 1
        else:
            for k in range(following):
                n = kept[i, k]
                own = n - states.first[n]
                beta[0, n] += steps.inward[n, own] * rest[n]
                flow[n, own] += alpha[i - 1, n] * rest[n]
        found = 0
        for k in range(sizes[i - 1]):
            s = kept[i - 1, k]
            closed = states.closing[s] * after[kind[s]]
            onward = beta[0, s] + closed
            if alpha[i - 1, s] * onward <= beam:
                continue
            counts.last[slot[s]] += alpha[i - 1, s] * closed
            counts.span[slot[s], 1] += alpha[i - 1, s] * closed
            alpha[i - 1, s] *= onward
            kept[i - 1, found], rest[s] = s, emit[i - 1, s] * onward / scale[i - 1]
            found += 1
            if joints[i - 1] != JOIN:
                opened = states.opening[s] * rest[s]
                entered[kind[s]] += opened
                counts.first[slot[s]] += begun[i - 1, kind[s]] * opened
                visits[states.record[s]] += begun[i - 1, kind[s]] * opened
        sizes[i - 1] = found
    return flow


@inner_kernel
def _count_steps(
    flow: Reals, states: States, steps: Steps, column: Indices, counts: Weights
) -> None:
    """Count the steps within records."""
    slot = states.slot
    for n in range(len(slot)):
        for j in range(states.width[n]):
            if flow[n, j] > 0:
                p, taken = states.first[n] + j, flow[n, j] * steps.inward[n, j]
                if p == n:
                    counts.span[slot[p], 0] += taken
                else:
                    counts.span[slot[p], 1] += taken
                    counts.follow[slot[p], column[slot[n]]] += taken


@inner_kernel
def _count_words(
    words: Indices,
    states: States,
    lattice: Lattice,
    weights: Weights,
    counts: Weights,
    best_state: Indices,
    best_way: Indices,
) -> None:
    """Count rules 8 and 9."""
    emit, link, posterior = lattice.emit, lattice.link, lattice.alpha
    for i in range(len(words)):
        word, best = np.uint32(words[i]), -1.0
        for k in range(lattice.sizes[i]):
            s = lattice.kept[i, k]
            slot, share = states.slot[s], posterior[i, s] / emit[i, s]
            general = share * weights.way[slot, 0] * weights.general[word, slot]
            counts.general[word, slot] += general
            counts.way[slot, 0] += general
            chosen, most = 0, 0.0
            if link[i, s] >= 0:
                pair = np.uint32(link[i, s])
                for way in range(1, weights.way.shape[1]):
                    count = share * weights.way[slot, way] * weights.link[pair, way]
                    counts.link[pair, way] += count
                    counts.way[slot, way] += count
                    if count > most:
                        chosen, most = way, count
            if posterior[i, s] > best:
                best = posterior[i, s]
                best_state[i], best_way[i] = s, chosen if 2 * general < best else 0
