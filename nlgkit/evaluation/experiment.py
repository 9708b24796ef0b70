"""Training and testing a learner on every fold of a domain's protocol."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, field, frozen

from nlgkit.data.dataset import Fold
from nlgkit.errors import InputError
from nlgkit.evaluation.read_back import by_type, meaning_kept, read_back, train_reader
from nlgkit.evaluation.scoring import TEXT_METRICS, Measure, Output, rate, score_fold
from nlgkit.files import UTF8, write_text_atomically
from nlgkit.interfaces.learner import Context, Progress
from nlgkit.interfaces.registry import Registry
from nlgkit.models.training import DEFAULT_LEARNER, DEFAULT_SELECTOR, Recipe, open_source
from nlgkit.runtime.parallel import Workers
from nlgkit.storage.corpora import Corpus


@frozen
class Result:
    domain: str
    learner: str
    corpus: Corpus
    measures: Mapping[str, Measure] = field(repr=False)
    outputs: Sequence[Output] = field(repr=False)
    # Time spent in training and in testing, summed over the folds.
    seconds: Mapping[str, float]
    # Event type -> the texts that kept their meaning, and all the inputs of that type.
    kept: Mapping[str, tuple[int, int]] = field(factory=dict, repr=False)
    # The domain's key to its inputs, for human judges.
    key: str = field(default="", repr=False)

    @property
    def scores(self) -> dict[str, float]:
        by_type = {f"meaning_kept.{kind}": rate(counts) for kind, counts in self.kept.items()}
        return {name: measure.value for name, measure in self.measures.items()} | by_type

    def to_json(self) -> dict[str, Any]:
        return {
            "domain": self.domain,
            "learner": self.learner,
            "corpus": self.corpus,
            "scores": self.scores,
            "seconds": dict(self.seconds),
        }

    def save(self, folder: Path) -> None:
        """Write `outputs.jsonl`, a line for each test item, and `scores.json`."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        with write_text_atomically(folder / "outputs.jsonl") as file:
            for each in self.outputs:
                line = {
                    "id": each.item.id,
                    "fold": each.fold,
                    "text": each.generation.text,
                    "references": each.item.references,
                    "input": each.input,
                    "labelled": list(map(asdict, each.labelled)),
                    "key": self.key,
                }
                problem = {"problem": each.problem} if each.problem else {}
                file.write(json.dumps(line | problem, ensure_ascii=False) + "\n")
        with write_text_atomically(folder / "scores.json") as file:
            file.write(json.dumps(self.to_json(), indent=2) + "\n")


def evaluate(
    recipe: Recipe,
    folds: Sequence[Fold],
    context: Context,
    *,
    corpus: Corpus = "real",
    metrics: Sequence[str] = TEXT_METRICS,
    workers: Workers | None = None,
) -> Result:
    """Train and test on each fold."""
    workers = workers if workers and len(folds) > 1 else Workers()
    for name in metrics:
        context.registry.metric(name)
    recipe.check(folds[0].train, context.registry)
    inner = context if workers.local else evolve(context, progress=None)
    results = workers.map(partial(_run_fold, recipe, inner, metrics), folds)
    measures: dict[str, Measure] = {}
    outputs: list[Output] = []
    seconds: Counter[str] = Counter()
    for _, (found, generated, spent) in zip(context.track(folds, "Folds"), results, strict=True):
        for name, measure in found.items():
            measures[name] = measures[name] + measure if name in measures else measure
        outputs += generated
        seconds.update(spent)
    outputs.sort(key=lambda each: each.item.position)
    kept = {}
    if outputs and (reader := train_reader(recipe.domain, folds, context)):
        readings = read_back(reader, outputs)
        measures["meaning_kept"], kept = meaning_kept(readings), by_type(readings)
    key = context.registry.domain(recipe.domain).key
    return Result(
        recipe.domain, recipe.learner, corpus, measures, outputs, dict(seconds), kept, key
    )


def _run_fold(
    recipe: Recipe, context: Context, metrics: Sequence[str], fold: Fold
) -> tuple[dict[str, Measure], list[Output], dict[str, float]]:
    started = time.perf_counter()
    model, training = recipe.fit(fold.train, fold.gold, context)
    trained = time.perf_counter()
    measures, outputs = score_fold(model, training, fold, context, metrics)
    return measures, outputs, {"train": trained - started, "test": time.perf_counter() - trained}


def run(
    domain: str,
    learner: str = DEFAULT_LEARNER,
    *,
    data: Any = None,
    selector: str = DEFAULT_SELECTOR,
    options: Mapping[str, object] | None = None,
    domain_options: Mapping[str, object] | None = None,
    metrics: Sequence[str] = TEXT_METRICS,
    encoding: str = UTF8,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    registry: Registry | None = None,
    progress: Progress | None = None,
) -> Result:
    """Train and test a learner by a domain's protocol."""
    registry = registry or Registry()
    recipe = Recipe.checked(registry, domain, learner, options, selector)
    source, corpus = open_source(registry, domain, data, domain_options, encoding)
    folds = registry.domain(domain).folds(source)
    context, workers = Context(registry, seed, progress), Workers(jobs, scheduler)
    return evaluate(recipe, folds, context, corpus=corpus, metrics=metrics, workers=workers)
