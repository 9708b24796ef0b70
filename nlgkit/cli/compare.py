"""`nlgkit compare`."""

import json
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import data_label, note, note_sample, print_sections, progress_bars
from nlgkit.evaluation import comparison, curves
from nlgkit.interfaces.learner import Context, Section
from nlgkit.interfaces.registry import Registry
from nlgkit.models.training import open_source
from nlgkit.runtime.parallel import Workers


@click.command()
@shared.domain_name_option
@click.option(
    "--learner",
    "labels",
    multiple=True,
    required=True,
    metavar="NAME[:OPTION=VALUE,...]",
    help="A learner with its options. Repeat it; the first is the baseline.",
)
@shared.data_option
@click.option("--curves", "by_size", is_flag=True, help="Score by the size of the training data.")
@click.option(
    "--plot", type=click.Path(path_type=Path), help="Draw those curves in a .png, .svg or .pdf."
)
@shared.json_option
@shared.domain_options
@shared.selector_option
@shared.metric_option
@shared.encoding_option
@shared.seed_option
@shared.worker_options
@click.pass_obj
def compare(
    registry: Registry,
    domain: str,
    labels: tuple[str, ...],
    data: Path | None,
    by_size: bool,
    plot: Path | None,
    as_json: bool,
    domain_options: dict[str, object],
    selector: str,
    metrics: tuple[str, ...],
    encoding: str,
    seed: int,
    workers: Workers,
) -> None:
    """Train and test several learners on the same folds, and set their scores side by side."""
    recipes = comparison.read_recipes(registry, domain, labels, selector)
    if plot:
        curves.check_plot(plot)
    source, corpus = open_source(registry, domain, data, domain_options, encoding)
    reader = registry.domain(domain)
    if corpus == "sample":
        note_sample(domain, reader)
    title = f"{domain} ({data_label(corpus)})"
    with progress_bars() as progress:
        context = Context(registry, seed, progress)
        if by_size or plot:
            sized = reader.curve_folds(source)
            found = curves.learning_curves(
                recipes, sized, context, metrics=metrics, workers=workers
            )
            report = {"domain": domain, "corpus": corpus, "curves": found}
            section = _curve_section(found, list(sized), title)
        else:
            folds = reader.folds(source)
            compared = comparison.compare(
                recipes, folds, context, corpus=corpus, metrics=metrics, workers=workers
            )
            report, section = compared.to_json(), _section(compared, title)
    if as_json:
        click.echo(json.dumps(report))
    else:
        print_sections([section])
    if plot:
        curves.plot(found, plot, title, dict(reader.curve_panels))
        note(f"Saved {plot}.")


def _section(compared: comparison.Comparison, title: str) -> Section:
    rows: list[tuple[str, ...]] = []
    estimates = compared.estimates
    for name in dict.fromkeys(name for own in estimates.values() for name in own):
        scored = [(label, own[name]) for label, own in estimates.items() if name in own]
        for index, (label, each) in enumerate(scored):
            interval = f"{each.low:.2f} to {each.high:.2f}"
            p = "" if each.p is None else f"{each.p:.3f}{' *' * (each.p < 0.05)}"
            rows.append(("" if index else name, label, f"{each.value:.2f}", interval, p))
    columns = ("score", "learner", "value", "95% interval", f"p against {next(iter(estimates))}")
    return Section(title, columns, rows)


def _curve_section(found: curves.Curves, sizes: list[int], title: str) -> Section:
    rows = [
        (name, label, *(f"{own[name][size]:.2f}" if size in own[name] else "" for size in sizes))
        for name in dict.fromkeys(name for own in found.values() for name in own)
        for label, own in found.items()
        if name in own
    ]
    return Section(title, ("score", "learner", *(f"size {size}" for size in sizes)), rows)
