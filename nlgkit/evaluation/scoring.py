"""Scoring a trained model on one fold: whatever it can do that the fold has answers for.

`unsaid_rate` is the share of inputs whose text lacks an owed fact, by `copy_check` or by the
engine's own `check`. `Generation.unsaid` plays no part. A refused input is not unsaid. Nor is one
whose text selects among records, since none is owed.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence, Set
from statistics import fmean

from attrs import evolve, field, frozen

from nlgkit.check import Verdict, copy_check
from nlgkit.data.dataset import Example, Fold, Item, Scope
from nlgkit.errors import CannotSayError
from nlgkit.interfaces.domain import Labelled, Rescoring
from nlgkit.interfaces.learner import Context, Generation, Training, Verifier
from nlgkit.interfaces.metric import Statistics, total
from nlgkit.models.model import Model
from nlgkit.records import Number, Record, Value, spell

TEXT_METRICS = ("bleu", "nist", "chrf")
# The examples that are read to see which fields the texts copy.
_MOST_READ = 3000


@frozen
class Measure:
    """A score with its statistics by fold and segment, which bootstrap intervals resample."""

    folds: tuple[Sequence[Statistics], ...]
    aggregate: Callable[[Statistics], float]
    pooled: bool = False
    settings: str = ""

    @property
    def value(self) -> float:
        return self.of([total(rows) for rows in self.folds])

    def of(self, totals: Sequence[Statistics]) -> float:
        """The score, given the column sums of each fold."""
        if self.pooled:
            return self.aggregate(total(totals))
        return fmean(map(self.aggregate, totals))

    def __add__(self, other: Measure) -> Measure:
        return evolve(self, folds=self.folds + other.folds)


@frozen
class Output:
    """What was generated for a test item. A refused item has an empty text and a problem."""

    item: Item
    fold: str
    input: str
    generation: Generation
    problem: str | None = None
    # What the check found wrong with the text.
    verdict: Verdict = field(factory=Verdict)
    labelled: tuple[Labelled, ...] = ()


def f1(totals: Statistics) -> float:
    """F1 from the counts of correct, predicted and gold answers."""
    correct, predicted, gold = totals
    return 200 * correct / (predicted + gold) if correct else 0.0


def rate(totals: Statistics) -> float:
    return 100 * totals[0] / totals[1]


def score_fold(
    model: Model, training: Training, fold: Fold, context: Context, metrics: Sequence[str]
) -> tuple[dict[str, Measure], list[Output]]:
    measures: dict[str, Measure] = {}
    outputs: list[Output] = []
    if "generate" in model.abilities and fold.items:
        outputs = [_output(model, fold, item) for item in context.track(fold.items, "Generating")]
        outputs = _checked(model, fold, outputs, context.seed)
        measures = _text_measures(model, fold, outputs, context, metrics)
    tallies = {
        "matching_f1": _matching(training, fold),
        "alignment_f1": _alignment(training, fold),
        "parsing_f1": _parsing(model, fold, context),
        "selection_f1": _event_selection(model, fold, context.seed) or _record_selection(outputs),
    }
    return measures | {
        name: Measure((rows,), f1) for name, rows in tallies.items() if rows
    }, outputs


def _output(model: Model, fold: Fold, item: Item) -> Output:
    shown = model.domain.show(item.records, model.schema)
    labelled = tuple(map(model.domain.label, item.records))
    try:
        return Output(item, fold.name, shown, model.realise(item.records)[0], labelled=labelled)
    except CannotSayError as error:
        return Output(item, fold.name, shown, Generation(""), str(error), labelled=labelled)


def _checked(model: Model, fold: Fold, outputs: list[Output], seed: int) -> list[Output]:
    """The outputs with their verdicts. What a learner says of its own text is not asked."""
    scope = model.schema.scope
    # A text that selects among its records owes none of them.
    if scope is Scope.SOME:
        return outputs
    examples = _unambiguous(fold)
    lacks = copy_check(random.Random(seed).sample(examples, min(len(examples), _MOST_READ)))
    verifier = model.engine if isinstance(model.engine, Verifier) else None

    def checked(output: Output) -> Output:
        text, records = output.generation.text, output.item.records
        if output.problem is not None or (scope is Scope.ONE and len(records) != 1):
            return output
        verdict = verifier.check(records, text) if verifier else Verdict()
        missing = verdict.missing or lacks(text, records)
        return evolve(output, verdict=evolve(verdict, missing=missing))

    return list(map(checked, outputs))


def _unambiguous(fold: Fold) -> Sequence[Example]:
    """The training examples, each with just the records that its text is about."""
    if fold.train.schema.scope is Scope.ALL:
        return fold.train.examples
    if fold.gold.meanings:
        return fold.gold.disambiguate(fold.train).examples
    return [each for each in fold.train.examples if len(each.records) == 1]


def _text_measures(
    model: Model, fold: Fold, outputs: list[Output], context: Context, metrics: Sequence[str]
) -> dict[str, Measure]:
    texts = [each.generation.text for each in outputs]
    references = [item.references for item in fold.items]
    standard = [Rescoring(name, name, texts, references) for name in metrics]
    measures = {}
    for each in [*standard, *model.domain.rescorings(fold, texts)]:
        metric = context.registry.metric(each.metric)
        rows = metric.statistics(each.hypotheses, each.references)
        settings = metric.settings(each.references)
        measures[each.name] = Measure((rows,), metric.aggregate, metric.pooled, settings)
    unsaid = [(bool(each.verdict.missing), 1) for each in outputs]
    refused = [(each.problem is not None, 1) for each in outputs]
    measures["unsaid_rate"] = Measure((unsaid,), rate, pooled=True)
    measures["refused_rate"] = Measure((refused,), rate, pooled=True)
    return measures


def _tally(predicted: Set[object], gold: Set[object]) -> Statistics:
    return len(predicted & gold), len(predicted), len(gold)


def _matching(training: Training, fold: Fold) -> list[Statistics]:
    chosen, gold = training.matching, fold.gold.meanings
    if chosen is None or not gold:
        return []
    texts = dict.fromkeys([*(each.id for each in fold.train.examples), *gold])
    return [(i in gold and chosen.get(i) == gold[i], i in chosen, i in gold) for i in texts]


def _alignment(training: Training, fold: Fold) -> list[Statistics]:
    if (found := training.alignments) is None:
        return []
    return [_tally(found.get(i, frozenset()), gold) for i, gold in fold.gold.alignments.items()]


def _parsing(model: Model, fold: Fold, context: Context) -> list[Statistics]:
    if "parse" not in model.abilities:
        return []
    rows: list[Statistics] = []
    for example in context.track(fold.gold.parses, "Parsing"):
        parse = model.parse(example.text)
        rows.append((same_meaning(parse, example.records), bool(parse), 1))
    return rows


def same_meaning(one: Sequence[Record], other: Sequence[Record]) -> bool:
    return _meaning(one) == _meaning(other)


def _meaning(records: Sequence[Record]) -> Counter[object]:
    """Records less their order, and less the order of fields with different names."""
    return Counter(
        (each.type, *((f.name, _meant(f.value)) for f in sorted(each.fields, key=lambda f: f.name)))
        for each in records
    )


def _meant(value: Value) -> str:
    """A number is the same with or without its "£" and its commas."""
    return spell(Number.of(value.value) if isinstance(value, Number) else value)


def _event_selection(model: Model, fold: Fold, seed: int) -> list[Statistics]:
    if model.selection is None:
        return []
    events = sorted(fold.gold.events, key=lambda event: event.time or 0)
    chosen = {event.id for event in model.select(events, seed)}
    gold = fold.gold.commented
    return [(e.id in chosen and e.id in gold, e.id in chosen, e.id in gold) for e in events]


def _record_selection(outputs: list[Output]) -> list[Statistics]:
    return [
        _tally({each.item.records[span.record].id for span in each.generation.spans}, gold)
        for each in outputs
        if (gold := each.item.selected) is not None
    ]
