"""The grammar of one input: its states, their phrases, and the weights of moving between them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit import Scope
from nlgkit.forest import COVERAGE_BITS
from nlgkit.records import Record
from nlgkit_align.generator import Phrasing
from nlgkit_align.pieces import NULL_FIELD, Phrase, slot_of
from nlgkit_hypergraph.chains import EDGE, Chains
from nlgkit_hypergraph.length import LengthModel

Reals = NDArray[np.float64]

# A leaf emits its best phrases: this many, and none that is far less likely than its first.
_PHRASES, _PHRASE_RATIO = 8, 0.03
# A record or a field that texts say less often than this is left out, unless it must be said.
_RARE_RECORD, _RARE_FIELD = 0.1, 0.05


class Leaf(NamedTuple):
    """One way to say a field: rules 6 to 9, multiplied out."""

    phrase: Phrase
    tokens: Sequence[str]
    log_prob: float


class FieldState(NamedTuple):
    field: int
    slot: str
    leaves: Sequence[Leaf]
    required: bool


class RecordRules(NamedTuple):
    """The rules of one record, which are the same in any input."""

    type: str
    states: Sequence[FieldState]
    # [states + 1, states + 1]: rules 4 and 5. The last index is start and stop.
    chain: Reals
    salience: float
    length: float


class InputGrammar(NamedTuple):
    states: Sequence[FieldState]
    records: Sequence[int]  # of each state
    # [states + 1, states + 1]: the log-probability of each step by rules 1 to 5.
    steps: Reals


def record_rules(
    record: Record, phrasing: Phrasing, chains: Chains, lengths: LengthModel
) -> RecordRules:
    wording = phrasing.wording
    profile, required = wording.traits.profile(record), wording.required(record)
    salience, length = chains.salience(record, profile), lengths.share(record, wording.traits)
    states = []
    if required or salience >= _RARE_RECORD or wording.scope is not Scope.SOME:
        for field in range(NULL_FIELD, len(record.fields)):
            phrases = wording.phrases(record, field)[:_PHRASES]
            leaves = [
                Leaf(phrase, phrasing.tokens(record, field, phrase), math.log(chance))
                for phrase, chance in phrases
                if chance >= _PHRASE_RATIO * phrases[0][1]
            ]
            if leaves:
                states.append(FieldState(field, slot_of(record, field), leaves, field in required))
    slots = [state.slot for state in states]
    chain = np.zeros((len(states) + 1, len(states) + 1))
    if states:
        chain[:-1] = [chains.field_chances(slot, [*slots, EDGE], profile) for slot in slots]
        chain[-1, :-1] = chains.field_chances(record.type + EDGE, slots, profile)
        np.fill_diagonal(chain, 0)
        # The chance of reaching each state in a visit to the record.
        reach = np.linalg.solve(np.eye(len(states)) - chain[:-1, :-1].T, chain[-1, :-1])
        least = min(_RARE_FIELD, reach.max())
        kept = [i for i, state in enumerate(states) if state.required or reach[i] >= least]
        states, chain = [states[i] for i in kept], chain[np.ix_([*kept, -1], [*kept, -1])]
    return RecordRules(record.type, states, chain, salience, length)


def join(rules: Sequence[RecordRules], chains: Chains, selecting: bool) -> InputGrammar:
    """Link the records' field chains by the chain over their types."""
    chosen = [i for i, each in enumerate(rules) if each.states]
    if selecting:
        chosen = _most_salient(rules, chosen)
    kinds = [rules[i].type for i in chosen]
    # A type's count is shared out by salience, and so grows when the input makes it likely.
    lift = [(rules[i].salience + 1e-3) / chains.frequency(rules[i].type) for i in chosen]
    rows = {kind: chains.type_counts(kind, [*kinds, EDGE]) for kind in {*kinds, EDGE}}
    onward = np.array([rows[kind] for kind in [*kinds, EDGE]]) * [*lift, 1.0]
    np.fill_diagonal(onward, 0)
    onward /= np.maximum(onward.sum(1, keepdims=True), 1e-300)

    owner = np.repeat(np.arange(len(chosen) + 1), [*(len(rules[i].states) for i in chosen), 1])
    last = np.concatenate([*(rules[i].chain[:-1, -1] for i in chosen), [1.0]])
    first = np.concatenate([*(rules[i].chain[-1, :-1] for i in chosen), [1.0]])
    steps = last[:, None] * onward[np.ix_(owner, owner)] * first
    low = 0
    for i in chosen:
        high = low + len(rules[i].states)
        steps[low:high, low:high] = rules[i].chain[:-1, :-1]
        low = high
    with np.errstate(divide="ignore"):
        log_steps = np.log(steps)
    states = [state for i in chosen for state in rules[i].states]
    return InputGrammar(states, [i for i in chosen for _ in rules[i].states], log_steps)


def _most_salient(rules: Sequence[RecordRules], indices: Sequence[int]) -> list[int]:
    """As many records as the decoder's coverage masks can follow."""
    kept, states = [], 0
    for i in sorted(indices, key=lambda i: -rules[i].salience):
        states += len(rules[i].states)
        if states <= COVERAGE_BITS or any(state.required for state in rules[i].states):
            kept.append(i)
    return sorted(kept)
