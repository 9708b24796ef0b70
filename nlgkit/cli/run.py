"""`nlgkit run`."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import data_label, note, note_sample, print_sections, progress_bars
from nlgkit.evaluation.experiment import Result, evaluate
from nlgkit.interfaces.domain import Published
from nlgkit.interfaces.learner import Context, Section
from nlgkit.interfaces.registry import Registry
from nlgkit.models.training import DEFAULT_LEARNER, Recipe, open_source
from nlgkit.runtime.parallel import Workers

_EXAMPLES = 5


@click.command()
@shared.domain_name_option
@click.option("--learner", default=DEFAULT_LEARNER, show_default=True)
@shared.data_option
@click.option("--out", type=click.Path(path_type=Path), help="Write every output to this folder.")
@shared.json_option
@shared.learner_options
@shared.domain_options
@shared.selector_option
@shared.metric_option
@shared.encoding_option
@shared.seed_option
@shared.worker_options
@click.pass_obj
def run(
    registry: Registry,
    domain: str,
    learner: str,
    data: Path | None,
    out: Path | None,
    as_json: bool,
    options: dict[str, object],
    domain_options: dict[str, object],
    selector: str,
    metrics: tuple[str, ...],
    encoding: str,
    seed: int,
    workers: Workers,
) -> None:
    """Train and test a learner by a domain's protocol, and print its scores."""
    recipe = Recipe.checked(registry, domain, learner, options, selector)
    source, corpus = open_source(registry, domain, data, domain_options, encoding)
    reader = registry.domain(domain)
    if corpus == "sample":
        note_sample(domain, reader)
    folds = reader.folds(source)
    for line in folds[0].train.notes:
        note(line)
    with progress_bars() as progress:
        context = Context(registry, seed, progress)
        result = evaluate(recipe, folds, context, corpus=corpus, metrics=metrics, workers=workers)
    if out:
        result.save(out)
    if as_json:
        click.echo(json.dumps(result.to_json()))
        return
    # Published figures belong to the domain's standard protocol on its real corpus.
    standard = corpus == "real" and not domain_options
    published = [p for p in reader.published if standard and set(p.scores) & set(result.measures)]
    sections = [example_section(result), score_section(result), _kept_section(result)]
    sections.append(_published(result, published))
    print_sections(section for section in sections if section.rows)
    for remark in dict.fromkeys(each.note for each in published if each.note):
        systems = "; ".join(each.system for each in published if each.note == remark)
        click.echo(textwrap.fill(f"{systems}: {remark}", 100))


def score_section(result: Result) -> Section:
    seconds = ", ".join(f"{spent:.1f} s to {task}" for task, spent in result.seconds.items())
    return Section(
        f"{result.learner} on {result.domain} ({data_label(result.corpus)}; {seconds})",
        ("score", "value", "settings"),
        [(name, f"{each.value:.2f}", each.settings) for name, each in result.measures.items()],
    )


def example_section(result: Result) -> Section:
    distinct = list({each.input: each for each in result.outputs}.values())
    rows = [
        (
            textwrap.shorten(each.input, 200, placeholder=" ..."),
            each.generation.text or f"(no text: {each.problem})",
        )
        for each in distinct[:: max(1, len(distinct) // _EXAMPLES)][:_EXAMPLES]
    ]
    return Section("Generated texts", ("input", "text"), rows)


def _kept_section(result: Result) -> Section:
    rows = [(kind, f"{kept:,}", f"{inputs:,}") for kind, (kept, inputs) in result.kept.items()]
    return Section("Texts that are read back as their event", ("type", "kept", "of"), rows)


def _published(result: Result, published: Sequence[Published]) -> Section:
    names = [name for name in result.measures if any(name in each.scores for each in published)]
    rows = [
        (each.system, *(f"{each.scores[n]:.1f}" if n in each.scores else "" for n in names))
        for each in [Published(f"nlgkit {result.learner}", result.scores), *published]
    ]
    return Section("Beside published figures", ("system", *names), rows if published else [])
