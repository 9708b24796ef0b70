"""`meaning_kept`: whether a parser reads each generated text back as its input.

The parser learns from the gold pairs of all the folds, so that it knows every writer's wordings.
It is for scoring only: no learner sees it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from nlgkit.data.dataset import Fold, Gold
from nlgkit.evaluation.scoring import Measure, Output, same_meaning
from nlgkit.interfaces.learner import Context
from nlgkit.interfaces.metric import Statistics
from nlgkit.models.model import Model
from nlgkit.models.training import Recipe


class ReadBack(NamedTuple):
    event_type: str
    kept: bool


def train_reader(domain: str, folds: Sequence[Fold], context: Context) -> Model | None:
    """The domain's reader, if it has one."""
    if (reader := context.registry.domain(domain).reader) is None:
        return None
    pairs = {e.id: e for fold in folds for e in fold.gold.disambiguate(fold.train).examples}
    pairs |= {each.id: each for fold in folds for each in fold.gold.parses}
    dataset = evolve(folds[0].train, examples=tuple(pairs.values()), events=())
    return Recipe.checked(context.registry, domain, *reader).fit(dataset, Gold(), context)[0]


def read_back(reader: Model, outputs: Iterable[Output]) -> list[ReadBack]:
    """Events that commentary never skips, such as goals, count as a type of their own."""
    readings = []
    for output in outputs:
        event, text = output.item.records[0], output.generation.text
        kind = event.event_type if event.event_type in reader.schema.always else event.type
        readings.append(ReadBack(kind, same_meaning(reader.parse(text), output.item.records)))
    return readings


def by_type(readings: Sequence[ReadBack]) -> dict[str, tuple[int, int]]:
    """For each type, the commonest first: the texts that kept their meaning, and all its inputs."""
    kept = Counter(each.event_type for each in readings if each.kept)
    inputs = Counter(each.event_type for each in readings)
    return {kind: (kept[kind], count) for kind, count in inputs.most_common()}


def meaning_kept(readings: Sequence[ReadBack]) -> Measure:
    """The mean over types, so that the commonest does not hide the rest."""
    kinds = sorted({each.event_type for each in readings})
    # A row has two columns for each type: kept, and of that type.
    rows = [
        [count for kind in kinds for count in (own == kind and kept, own == kind)]
        for own, kept in readings
    ]
    return Measure((rows,), _mean_rate, pooled=True, settings="mean over event types")


def _mean_rate(totals: Statistics) -> float:
    pairs = zip(totals[::2], totals[1::2], strict=True)
    return fmean(100 * kept / inputs for kept, inputs in pairs if inputs)
