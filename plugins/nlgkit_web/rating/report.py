"""Each system's mean ratings, with 95% intervals, and each judge's progress."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, stdev

from attrs import frozen

from nlgkit import Section
from nlgkit_web.rating.ratings import SCORES, Rating
from nlgkit_web.rating.study import Study


@frozen
class MeanRating:
    """A mean. It has an interval once two inputs are rated."""

    mean: float
    interval: tuple[float, float] | None

    def __str__(self) -> str:
        bounds = " [{:.2f}, {:.2f}]".format(*self.interval) if self.interval else ""
        return f"{self.mean:.2f}{bounds}"


@frozen
class Summary:
    system: str
    inputs: int
    ratings: int
    judges: int
    scales: dict[str, MeanRating]


@frozen
class Progress:
    """The texts that a judge has rated, and the inputs for which that is all of them."""

    judge: str
    texts: int
    inputs: int


def paired(study: Study, ratings: Sequence[Rating]) -> list[Rating]:
    """The ratings of those inputs whose every text the judge has rated.

    Any other would count a harsh or a kind judge for some systems alone.
    """
    inputs = {task.key: task.input for task in study.tasks}
    texts, rated = Counter(inputs.values()), Counter((r.judge, inputs[r.task]) for r in ratings)
    return [r for r in ratings if rated[r.judge, inputs[r.task]] == texts[inputs[r.task]]]


def progress(study: Study, ratings: Sequence[Rating]) -> list[Progress]:
    inputs = {task.key: task.input for task in study.tasks}
    whole = {(each.judge, inputs[each.task]) for each in paired(study, ratings)}
    texts, finished = Counter(each.judge for each in ratings), Counter(judge for judge, _ in whole)
    return [Progress(judge, texts[judge], finished[judge]) for judge in sorted(texts)]


def summarise(study: Study, ratings: Sequence[Rating]) -> list[Summary]:
    """Ratings of one text are not independent, so each input counts once, by its mean."""
    by_task: dict[str, list[Rating]] = defaultdict(list)
    for rating in paired(study, ratings):
        by_task[rating.task].append(rating)
    summaries = []
    for system in sorted({name for task in study.tasks for name in task.systems}):
        groups = [by_task[t.key] for t in study.tasks if system in t.systems and t.key in by_task]
        scales = {
            scale: _estimate([fmean(each.scores[scale] for each in group) for group in groups])
            for scale in (study.scales if groups else ())
        }
        judges = {each.judge for group in groups for each in group}
        summaries.append(Summary(system, len(groups), sum(map(len, groups)), len(judges), scales))
    return summaries


def as_section(study: Study, summaries: Sequence[Summary]) -> Section:
    rows = [
        (
            each.system,
            *(str(each.scales.get(scale, "-")) for scale in study.scales),
            *map(str, (each.inputs, each.ratings, each.judges)),
        )
        for each in summaries
    ]
    columns = ("system", *study.scales, "inputs", "ratings", "judges")
    return Section("Mean ratings from 1 to 5, with 95% intervals", columns, rows)


def progress_section(study: Study, judges: Sequence[Progress]) -> Section:
    texts, inputs = len(study.tasks), len({task.input for task in study.tasks})
    rows = [(j.judge, f"{j.texts} of {texts}", f"{j.inputs} of {inputs}") for j in judges]
    title = "Judges. An input counts once they have rated all its texts"
    return Section(title, ("judge", "texts rated", "inputs that count"), rows)


def _estimate(means: Sequence[float]) -> MeanRating:
    from scipy.special import stdtrit

    mean, count = fmean(means), len(means)
    if count < 2:
        return MeanRating(mean, None)
    margin = float(stdtrit(count - 1, 0.975)) * stdev(means) / math.sqrt(count)
    return MeanRating(mean, (max(mean - margin, SCORES[0]), min(mean + margin, SCORES[-1])))
