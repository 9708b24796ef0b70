"""`nlgkit score`."""

import json
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import print_sections
from nlgkit.errors import InputError
from nlgkit.files import read_lines
from nlgkit.interfaces.learner import Section
from nlgkit.interfaces.registry import Registry


@click.command()
@click.argument("hypotheses", type=shared.FILE)
@click.argument("references", type=shared.FILE, nargs=-1)
@shared.metric_option
@shared.json_option
@shared.encoding_option
@click.pass_obj
def score(
    registry: Registry,
    hypotheses: Path,
    references: tuple[Path, ...],
    metrics: tuple[str, ...],
    as_json: bool,
    encoding: str,
) -> None:
    """Score the lines of HYPOTHESES against the same lines of each REFERENCES file.

    An empty line in a reference file is no reference. With no REFERENCES, HYPOTHESES is an
    outputs.jsonl that `nlgkit run --out` wrote, and it is scored as one corpus.
    """
    chosen = {name: registry.metric(name) for name in metrics}
    lines = list(read_lines(hypotheses, encoding))
    if references:
        texts, wanted = lines, _references(hypotheses, len(lines), references, encoding)
    else:
        texts, wanted = _outputs(hypotheses, lines)
    scores = {name: metric.score(texts, wanted) for name, metric in chosen.items()}
    settings = {name: metric.settings(wanted) for name, metric in chosen.items()}
    if as_json:
        click.echo(json.dumps({"scores": scores, "settings": settings}))
    else:
        rows = [(name, f"{value:.4f}", settings[name]) for name, value in scores.items()]
        print_sections([Section(f"{len(texts):,} texts", ("score", "value", "settings"), rows)])


def _references(
    hypotheses: Path, count: int, paths: tuple[Path, ...], encoding: str
) -> list[list[str]]:
    files = [list(read_lines(path, encoding)) for path in paths]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != count:
            raise InputError(f"{hypotheses} has {count} lines, but {path} has {len(lines)}.")
    return [[line for line in row if line.strip()] for row in zip(*files, strict=True)]


def _outputs(path: Path, lines: list[str]) -> tuple[list[str], list[list[str]]]:
    texts, references = [], []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
        except (ValueError, RecursionError):
            item = None
        match item:
            case {"text": str(text), "references": list(own)}:
                texts.append(text)
                references.append([str(each) for each in own])
            case _:
                raise InputError(
                    f"{path}, line {number}: not an output of `nlgkit run`. "
                    "To score plain texts, name a file of references too."
                )
    return texts, references
