"""Learning curves: each learner's scores by the size of its training data, and their plot."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from importlib.util import find_spec
from itertools import cycle
from operator import add
from pathlib import Path
from typing import TypeAlias

from attrs import evolve

from nlgkit.data.dataset import Fold
from nlgkit.errors import InputError, unknown
from nlgkit.evaluation.scoring import TEXT_METRICS, Measure, score_fold
from nlgkit.files import write_atomically
from nlgkit.interfaces.learner import Context
from nlgkit.models.training import Recipe
from nlgkit.runtime.parallel import Workers

# Learner's label -> score's name -> size of the training data -> score.
Curves: TypeAlias = dict[str, dict[str, dict[int, float]]]

_USUAL_PANELS = 4
_FORMATS = ("png", "svg", "pdf")


def learning_curves(
    recipes: Mapping[str, Recipe],
    folds: Mapping[int, Sequence[Fold]],
    context: Context,
    *,
    metrics: Sequence[str] = TEXT_METRICS,
    workers: Workers | None = None,
) -> Curves:
    """`folds` are those of `Domain.curve_folds`."""
    workers = workers or Workers()
    groups: dict[tuple[int, int], list[Fold]] = defaultdict(list)
    for size, own in folds.items():
        for fold in own:
            groups[size, id(fold.train)].append(fold)
    for recipe in recipes.values():
        recipe.check(next(iter(groups.values()))[0].train, context.registry)
    points = [(label, size) for label in recipes for size, _ in groups]
    tasks = ((recipe, group) for recipe in recipes.values() for group in groups.values())
    results = workers.map(partial(_test, evolve(context, progress=None), metrics), tasks)
    measures: dict[tuple[str, str, int], list[Measure]] = defaultdict(list)
    for (label, size), found in zip(context.track(points, "Curves"), results, strict=True):
        for name, measure in found:
            measures[label, name, size].append(measure)
    curves: Curves = {label: {} for label in recipes}
    for (label, name, size), parts in measures.items():
        curves[label].setdefault(name, {})[size] = reduce(add, parts).value
    return curves


def _test(
    context: Context, metrics: Sequence[str], task: tuple[Recipe, Sequence[Fold]]
) -> list[tuple[str, Measure]]:
    """Train once, and test on each fold that has this training data."""
    recipe, folds = task
    model, training = recipe.fit(folds[0].train, folds[0].gold, context)
    scored = (score_fold(model, training, fold, context, metrics)[0] for fold in folds)
    return [pair for measures in scored for pair in measures.items()]


def check_plot(path: Path) -> None:
    """Refuse, before any training, a plot that could not be made."""
    if find_spec("matplotlib") is None:
        raise InputError("Plots need matplotlib. Install it with: pip install 'nlgkit[plot]'")
    if path.suffix.lower()[1:] not in _FORMATS:
        raise unknown("format of plot", path.suffix[1:], _FORMATS)
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


def plot(curves: Curves, path: Path, title: str, panels: Mapping[str, str]) -> None:
    """A panel for each score that `panels` names or, where there is none of them, the first few."""
    check_plot(path)
    from matplotlib.figure import Figure

    scored = list(dict.fromkeys(name for own in curves.values() for name in own))
    names = [name for name in panels if name in scored] or scored[:_USUAL_PANELS]
    figure = Figure(figsize=(8, 1 + 2.6 * ((len(names) + 1) // 2)), layout="constrained")
    lines = {}
    for index, name in enumerate(names, 1):
        axes = figure.add_subplot((len(names) + 1) // 2, min(2, len(names)), index)
        for number, (label, marker) in enumerate(zip(curves, cycle("osD^vP*X"))):
            if points := curves[label].get(name):
                sizes, scores = list(points), list(points.values())
                (lines[label],) = axes.plot(sizes, scores, f"C{number % 10}-{marker}", markersize=4)
                axes.set_xticks(sizes)
        axes.set(title=panels.get(name, name), xlabel="size of the training data")
        axes.grid(alpha=0.3)
    figure.suptitle(title)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=3, frameon=False)
    with write_atomically(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=90)
