"""Several learners on the same folds, with bootstrap intervals and paired significance.

Koehn, "Statistical Significance Tests for Machine Translation Evaluation", EMNLP 2004. We resample
within each fold, and our test is two-sided.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen
from numpy.typing import NDArray

from nlgkit.data.dataset import Fold
from nlgkit.errors import InputError
from nlgkit.evaluation.experiment import Result, evaluate
from nlgkit.evaluation.scoring import TEXT_METRICS, Measure
from nlgkit.interfaces.learner import Context
from nlgkit.interfaces.registry import Registry
from nlgkit.models.training import DEFAULT_SELECTOR, Recipe
from nlgkit.runtime.parallel import Workers
from nlgkit.storage.corpora import Corpus

RESAMPLES = 1000


@frozen
class Estimate:
    """A score, its 95% interval, and the p-value of its difference from the first learner's."""

    value: float
    low: float
    high: float
    p: float | None = None


@frozen
class Comparison:
    """Both mappings are by the learner's label, and the estimates then by score."""

    results: Mapping[str, Result]
    estimates: Mapping[str, Mapping[str, Estimate]]

    def to_json(self) -> dict[str, Any]:
        first = next(iter(self.results.values()))
        learners = {
            label: {
                "scores": {name: asdict(each) for name, each in self.estimates[label].items()},
                "seconds": dict(result.seconds),
            }
            for label, result in self.results.items()
        }
        return {"domain": first.domain, "corpus": first.corpus, "learners": learners}


def read_recipes(
    registry: Registry, domain: str, labels: Sequence[str], selector: str = DEFAULT_SELECTOR
) -> dict[str, Recipe]:
    """The recipe for each label, such as `wasper` or `wasp:matching=gold,selector=inferred`."""
    recipes = {}
    for label in labels:
        if label in recipes:
            raise InputError(f"{label} is given twice.")
        learner, _, settings = label.partition(":")
        # A comma with no NAME= after it belongs to a list.
        pairs = [each.partition("=") for each in re.split(r",(?=[\w-]+=)", settings) if each]
        if not all(equals for _, equals, _ in pairs):
            raise InputError(f"{label} should look like LEARNER:NAME=VALUE,NAME=VALUE.")
        options = {name: value for name, _, value in pairs}
        own = options.pop("selector", selector)
        recipes[label] = Recipe.checked(registry, domain, learner, options, own)
    return recipes


def compare(
    recipes: Mapping[str, Recipe],
    folds: Sequence[Fold],
    context: Context,
    *,
    corpus: Corpus = "real",
    metrics: Sequence[str] = TEXT_METRICS,
    workers: Workers | None = None,
) -> Comparison:
    """Train and test each recipe. The first is the baseline."""
    for recipe in recipes.values():
        recipe.check(folds[0].train, context.registry)
    # Workers share out the folds or, where there is only one, the learners.
    outer = workers if workers and len(folds) == 1 else Workers()
    inner = context if outer.local else evolve(context, progress=None)
    test = partial(
        evaluate, folds=folds, context=inner, corpus=corpus, metrics=metrics, workers=workers
    )
    labels = context.track(list(recipes), "Learners")
    results = dict(zip(labels, outer.map(test, recipes.values()), strict=True))
    measures = {label: result.measures for label, result in results.items()}
    return Comparison(results, estimate(measures, context.seed))


def estimate(
    measures: Mapping[str, Mapping[str, Measure]], seed: int = 0
) -> dict[str, dict[str, Estimate]]:
    """An estimate of each learner's each measure, set against the first learner's."""
    first = next(iter(measures))
    draws = {
        label: {name: resample(measure, seed) for name, measure in own.items()}
        for label, own in measures.items()
    }
    estimates: dict[str, dict[str, Estimate]] = {label: {} for label in measures}
    for label, own in measures.items():
        for name, measure in own.items():
            low, high = np.percentile(draws[label][name], [2.5, 97.5])
            value, p = measure.value, None
            if label != first and _paired(measure, measures[first].get(name)):
                difference = value - estimates[first][name].value
                # Centred, the resampled differences are those that chance alone would give.
                chance = np.abs(draws[label][name] - draws[first][name] - difference)
                p = float(np.sum(chance >= abs(difference)) + 1) / (RESAMPLES + 1)
            estimates[label][name] = Estimate(value, float(low), float(high), p)
    return estimates


def resample(measure: Measure, seed: int) -> NDArray[np.float64]:
    """Scores of bootstrap samples. With one seed, measures of one shape draw the same segments."""
    random = np.random.default_rng(seed)
    folds = [np.array(rows, dtype=float) for rows in measure.folds]

    def totals(rows: NDArray[np.float64]) -> Any:
        drawn = np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows))
        return (drawn @ rows).tolist()

    return np.array([measure.of([totals(rows) for rows in folds]) for _ in range(RESAMPLES)])


def _paired(one: Measure, other: Measure | None) -> bool:
    return other is not None and [*map(len, one.folds)] == [*map(len, other.folds)]
