"""The length of a text, by linear regression on the input's fields and values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from attrs import frozen

from nlgkit.records import Record
from nlgkit_align.corpus import indices, offsets
from nlgkit_align.traits import Traits

_RIDGE = 3.0


@frozen
class LengthModel:
    """Lengths count a hole as one token."""

    mean: float
    weights: dict[str, float]
    # The standard deviation of the residuals.
    spread: float

    @classmethod
    def learn(
        cls, inputs: Iterable[Sequence[Record]], sizes: Sequence[int], traits: Traits
    ) -> LengthModel:
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import lsqr

        def counts(rows: Sequence[Sequence[int]]) -> csr_array:
            # The regression's time goes on reading the matrix, so its indices are short.
            starts = offsets(map(len, rows))
            return csr_array((np.ones(starts[-1]), indices(chain(*rows)), starts))

        records: dict[Record, int] = {}
        names: dict[str, int] = {}
        has = counts([[records.setdefault(r, len(records)) for r in own] for own in inputs])
        features = [
            [names.setdefault(f, len(names)) for f in _features(r, traits)] for r in records
        ]
        design = has @ counts(features)
        lengths = np.array(sizes)
        mean = float(lengths.mean())
        weights = lsqr(design, lengths - mean, damp=_RIDGE**0.5, iter_lim=100)[0]
        spread = float(np.std(lengths - design @ weights))
        return cls(mean, dict(zip(names, weights.tolist(), strict=True)), max(spread, 1.0))

    def share(self, record: Record, traits: Traits) -> float:
        """What a record adds to the mean."""
        return sum(self.weights.get(feature, 0.0) for feature in _features(record, traits))


def _features(record: Record, traits: Traits) -> list[str]:
    names = (each.name for each in record.fields)
    return [f"{record.type}\t{each}" for each in dict.fromkeys(["", *names, *traits.of(record)])]
