"""Konstas & Lapata (ACL 2012), Concept-to-text Generation via Discriminative Reranking.

An averaged structured perceptron weighs the forest's derivations. Where we differ:

- The features of one edge are in the search, and the others rescore its best derivations.
- It trains on the generator's own best derivations, which are found once.
- An update moves from a text that scores well and has low BLEU to one that scores well and has
  high BLEU (Chiang 2012). The paper moves towards the best BLEU alone, which chases the
  accidents of one reference.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from nlgkit import Context, Engine, Generation, Record, Registry, Schema, Section, State, option
from nlgkit.errors import CannotSayError
from nlgkit_align.generator import AlignedLearner, Phrasing, words_of
from nlgkit_align.pieces import Cut
from nlgkit_hypergraph.features import features, gains, reweigh, weigh
from nlgkit_hypergraph.learner import HypergraphEngine, ScoredPieces
from nlgkit_hypergraph.options import Options

_RATE = 0.1
# What a whole unit of BLEU is worth in model score, when the two ends of an update are picked.
_COST = 10.0
_SHOWN = 20


@frozen
class RerankOptions(Options):
    epochs: int = option(5, "The perceptron's passes over its examples", minimum=1)
    rerank_words: int = option(
        60_000, "Train the perceptron on texts of about this many words in all", minimum=1
    )


class Choice(NamedTuple):
    """The candidates for one training text. Candidate i has `features[first[i]:first[i + 1]]`."""

    features: NDArray[np.int32]
    first: NDArray[np.int64]
    scores: NDArray[np.float64]
    gains: NDArray[np.float64]


@frozen(eq=False)
class RerankedEngine(Engine):
    generator: HypergraphEngine
    weights: dict[str, float]

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        traits = self.generator.phrasing.wording.traits

        def score(each: ScoredPieces) -> float:
            return each.score + weigh(self.weights, features(records, each.pieces, traits).whole)

        local = partial(reweigh, self.weights, traits, records)
        candidates = self.generator.derive(records, max(2 * n, self.generator.options.k), local)
        return self.generator.write(records, sorted(candidates, key=score, reverse=True), n)

    def state(self) -> State:
        return self.generator.state() | {"weights": self.weights}

    def describe(self) -> list[Section]:
        strongest = sorted(self.weights.items(), key=lambda pair: -abs(pair[1]))[:_SHOWN]
        rows = [(name.replace("\t", ""), f"{weight:+.2f}") for name, weight in strongest]
        return [*self.generator.describe(), Section("Reranker", ("feature", "weight"), rows)]


class Reranked(AlignedLearner[RerankOptions]):
    options = RerankOptions

    def fit(
        self, cuts: Sequence[Cut], phrasing: Phrasing, options: RerankOptions, context: Context
    ) -> RerankedEngine:
        generator = HypergraphEngine.learn(cuts, phrasing, options, context)
        rng = np.random.default_rng(context.seed)
        order = rng.permutation(len(cuts))
        words = np.cumsum([sum(len(piece.phrase.frame) for piece in cuts[i].whole) for i in order])
        sample = [cuts[i] for i in order[: 1 + np.searchsorted(words, options.rerank_words)]]
        names: dict[str, int] = {}
        choices = _choices(generator, context.track(sample, "Reranking"), names)
        weights = perceptron(choices, len(names), options.epochs, rng).tolist()
        return RerankedEngine(generator, {k: w for k, w in zip(names, weights, strict=True) if w})

    def load(
        self, state: State, schema: Schema, options: RerankOptions, registry: Registry
    ) -> RerankedEngine:
        generator = HypergraphEngine.load(state, options, registry)
        return RerankedEngine(generator, dict(state["weights"]))


def perceptron(
    choices: Sequence[Choice], size: int, epochs: int, rng: np.random.Generator
) -> NDArray[np.float64]:
    """The averaged weights. The generator's score keeps the weight 1."""
    weights, dated, step = np.zeros(size), np.zeros(size), 1
    for _ in range(epochs):
        for index in rng.permutation(len(choices)):
            ids, first, scores, bleu = choices[index]
            scores = scores + np.add.reduceat(weights[ids], first[:-1])
            hope, fear = (scores + _COST * bleu).argmax(), (scores - _COST * bleu).argmax()
            if (change := _RATE * (bleu[hope] - bleu[fear])) > 0:
                for end, signed in ((hope, change), (fear, -change)):
                    np.add.at(weights, ids[first[end] : first[end + 1]], signed)
                    np.add.at(dated, ids[first[end] : first[end + 1]], signed * step)
            step += 1
    return np.round(weights - dated / step, 6)


def _choices(
    generator: HypergraphEngine, cuts: Iterable[Cut], names: dict[str, int]
) -> list[Choice]:
    """Decode each text's records, and number the features in `names`."""
    traits, scope = generator.phrasing.wording.traits, generator.phrasing.wording.scope
    choices = []
    for cut in cuts:
        records = cut.inputs(scope)
        try:
            found = generator.derive(records, generator.options.k)
        except CannotSayError:
            continue
        texts = [words_of(records, each.pieces, traits) for each in found]
        ids = [
            [names.setdefault(name, len(names)) for name in chain(*own)]
            for own in (features(records, each.pieces, traits) for each in found)
        ]
        choices.append(
            Choice(
                np.concatenate(ids, dtype=np.int32),
                np.cumsum([0, *map(len, ids)]),
                np.array([each.score for each in found]),
                np.array(gains(texts, words_of(cut.records, cut.whole, traits))),
            )
        )
    return choices
