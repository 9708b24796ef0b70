"""The weights of the nine rules, and the M-step.

1  S          → R(start)
2  R(r_i.t)   → FS(r_j, start) R(r_j.t)      3  R(r_i.t)   → FS(r_j, start)
4  FS(r, f_i) → F(r, f_j) FS(r, f_j)         5  FS(r, f_i) → F(r, f_j)
6  F(r, f)    → W(r, f) F(r, f)              7  F(r, f)    → W(r, f)
8  W(r, f)    → word                         9  W(r, f)    → g(f.value)
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit import Scope
from nlgkit_align.corpus import NOTHING, Corpus, indices
from nlgkit_align.links import Links
from nlgkit_align.values import Way

Reals = NDArray[np.float64]

_FIRST_NOISE = 0.5
# Even in the first stage a field may go on, since a punctuation mark cannot start a record.
_RARELY = 0.01
_CLAIMED = 0.01


class Stage(IntEnum):
    """What is learned. Each stage adds to the one before."""

    WORDS = 0  # each word picks its own record and field
    FIELDS = 1
    RECORDS = 2


class Weights(NamedTuple):
    """Probabilities, or the expected counts of the same events."""

    chain: Reals  # [types + 1, types + 1]: rules 2 and 3. The last index is start and stop
    choice: Reals  # [candidates]: a record, given its type
    first: Reals  # [slots]: rules 4 and 5, from `start`
    follow: Reals  # [slots, columns]: rules 4 and 5
    last: Reals  # [slots]: rule 5
    span: Reals  # [slots, 2]: rules 6 and 7
    way: Reals  # [slots, ways]: the mixture of rules 8 and 9
    general: Reals  # [words, slots]
    link: Reals  # [links, ways]


class Estimator:
    """Turns expected counts into weights. With no smoothing this is plain EM."""

    def __init__(self, corpus: Corpus, links: Links, smoothing: float) -> None:
        self.corpus, self.links, self.smoothing = corpus, links, smoothing
        arrays, types = corpus.arrays, {kind: i for i, kind in enumerate(corpus.types)}
        self.slot_type = indices(types[kind] for kind, _ in corpus.slots)
        self.width = np.bincount(self.slot_type)[self.slot_type]
        self.is_field = np.array([name is not None for _, name in corpus.slots])
        self.single = corpus.scope is Scope.ONE

        # Records compete within a group, each by the salience of its kind.
        example = np.repeat(np.arange(len(corpus.texts)), np.diff(arrays.first_candidate))
        if self.single:
            self.group, names = example, [record.event_type for record in corpus.records]
        else:
            pairs = example * len(types) + arrays.record_type[arrays.candidates]
            self.group = np.unique(pairs, return_inverse=True)[1]
            names = [corpus.traits.profile(record) for record in corpus.records]
        kinds = {name: i for i, name in enumerate(dict.fromkeys(names))}
        self.kind = indices(kinds[name] for name in names)[arrays.candidates]

    def zeros(self) -> Weights:
        types, slots = len(self.corpus.types) + 1, len(self.corpus.slots)
        shapes: list[int | tuple[int, ...]] = [
            (types, types),
            len(self.kind),
            slots,
            (slots, int(self.width.max())),
            slots,
            (slots, 2),
            (slots, len(Way)),
            (len(self.corpus.vocabulary), slots),
            self.links.ways.shape,
        ]
        return Weights(*(np.zeros(shape) for shape in shapes))

    def uniform(self) -> Weights:
        """The start of the first stage: uniform but for a value's words and a record's place."""
        ones = Weights(*(each + 1 for each in self.zeros()))
        return self._independent(
            ones._replace(
                choice=self._shares(self._precedence()),
                way=self._ways(ones.way),
                general=self._general(ones.general),
                link=self._link_weights(self.links.ways, np.full(2, _FIRST_NOISE)),
            )
        )

    def begin(self, stage: Stage, weights: Weights) -> Weights:
        """The start of a stage: the field chain opens uniformly."""
        if stage is not Stage.FIELDS:
            return weights
        onward = 1 / self.width
        return weights._replace(
            follow=np.repeat(onward[:, None], weights.follow.shape[1], 1),
            last=onward,
            span=np.full_like(weights.span, 0.5),
        )

    def maximise(self, stage: Stage, weights: Weights, counts: Weights) -> Weights:
        extra = self.smoothing
        noise = counts.link[:, Way.PLUS :]
        sizes = (noise * self.links.ways[:, Way.PLUS :]).sum(0)
        weights = weights._replace(
            way=self._ways(counts.way + extra),
            general=self._general(counts.general + extra / len(counts.general)),
            link=self._link_weights(
                counts.link, _divide(noise.sum(0) + extra, sizes + extra / _FIRST_NOISE)
            ),
        )
        if stage >= Stage.FIELDS:
            first = counts.first + extra
            moves = _normalise(np.column_stack([counts.follow, counts.last]) + extra)
            weights = weights._replace(
                first=_divide(first, np.bincount(self.slot_type, first)[self.slot_type]),
                follow=moves[:, :-1].copy(),
                last=moves[:, -1].copy(),
                span=_normalise(counts.span + extra),
            )
        if stage >= Stage.RECORDS or self.single:
            weights = weights._replace(choice=self._choice(weights.choice, counts.choice))
        if stage >= Stage.RECORDS and not self.single:
            weights = weights._replace(chain=_normalise(counts.chain + extra))
        return weights

    def _independent(self, weights: Weights) -> Weights:
        """Chains under which each word picks its field afresh, and its record too if it may."""
        first, chain = 1 / self.width, _normalise(weights.chain)
        if not self.single:
            span = weights.span * [_RARELY, 1 - _RARELY]
            return weights._replace(chain=chain, first=first, follow=weights.follow * 0, span=span)
        # One record only, which `choice` picks among all the candidates.
        chain = np.zeros_like(chain)
        chain[-1, :-1] = chain[:-1, -1] = 1
        stay = first / 2
        return weights._replace(
            chain=chain,
            first=first,
            follow=weights.follow * (stay / (1 - stay))[:, None],
            last=0.5 / (1 - stay),
            span=np.column_stack([stay, 1 - stay]),
        )

    def _precedence(self) -> Reals:
        """Data lists its main record of a type first, so that one starts ahead."""
        if self.single:
            return np.ones(len(self.group))
        order = np.argsort(self.group, kind="stable")
        rank = np.empty(len(order))
        rank[order] = np.arange(len(order)) - np.searchsorted(self.group[order], self.group[order])
        return np.asarray(1 / (1 + rank) ** 2)

    def _general(self, counts: Reals) -> Reals:
        """A word that values claim is dear as a general word, or a neighbour would absorb it."""
        # A comment that names what its event lacks is likelier to be about nothing.
        exempt = np.array([self.single and kind == NOTHING.type for kind, _ in self.corpus.slots])
        claimed = self.links.claimed[:, None] & ~exempt
        return _normalise(counts, 0) * np.where(claimed, _CLAIMED, 1)

    def _ways(self, counts: Reals) -> Reals:
        allowed = np.where(self.is_field[:, None], True, np.arange(len(Way)) == Way.GENERAL)
        return _normalise(counts * allowed)

    def _link_weights(self, counts: Reals, stopping: Reals) -> Reals:
        """`stopping` is the parameter of the geometric noise, upwards and downwards."""
        ways, value = self.links.ways, self.links.value
        weights = ways.copy()
        # The prior keeps the words of a value that a pass on a sample did not meet.
        strength = ways[:, Way.NAMED]
        prior = self.smoothing * _divide(strength, np.bincount(value, strength)[value])
        named = counts[:, Way.NAMED] + prior
        weights[:, Way.NAMED] = _divide(named, np.bincount(value, named)[value])
        size = ways[:, Way.PLUS :]
        weights[:, Way.PLUS :] = (size > 0) * stopping * (1 - stopping) ** np.maximum(size - 1, 0)
        return weights

    def _choice(self, choice: Reals, visits: Reals) -> Reals:
        """One minorise-maximise step of a Luce choice model (Hunter 2004)."""
        expected = choice * np.bincount(self.group, visits)[self.group]
        seen = np.bincount(self.kind, visits) + self.smoothing
        due = np.bincount(self.kind, expected) + self.smoothing
        return self._shares(choice * _divide(seen, due)[self.kind])

    def _shares(self, salience: Reals) -> Reals:
        return _divide(salience, np.bincount(self.group, salience)[self.group])


def _divide(counts: NDArray[Any], totals: NDArray[Any]) -> Reals:
    return np.asarray(counts / np.where(totals > 0, totals, 1))


def _normalise(counts: Reals, axis: int = 1) -> Reals:
    return _divide(counts, counts.sum(axis, keepdims=True))
