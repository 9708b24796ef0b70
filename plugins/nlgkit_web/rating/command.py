"""`nlgkit rate`."""

import json
from collections.abc import Collection
from pathlib import Path

import click
from attrs import asdict
from click.core import ParameterSource

from nlgkit.cli import options as shared
from nlgkit.cli.console import note, print_sections
from nlgkit.errors import InputError
from nlgkit.files import read_lines
from nlgkit_web.listening import listening_options, require_extra, run_server
from nlgkit_web.rating.ratings import Ratings
from nlgkit_web.rating.report import as_section, progress, progress_section, summarise
from nlgkit_web.rating.study import design_study

_DESIGN = ("inputs", "references", "sportscast", "instructions", "seed")
_SERVER = ("host", "port", "names")


@click.command()
@click.argument("runs", metavar="[RUN]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--ratings",
    "path",
    type=click.Path(path_type=Path),
    default="ratings.jsonl",
    show_default=True,
    help="The file that holds the study and its ratings.",
)
@click.option(
    "--inputs", type=click.IntRange(1), default=30, show_default=True, help="How many to draw."
)
@click.option("--references", is_flag=True, help="Rate the corpus's own texts too.")
@click.option("--sportscast", is_flag=True, help="Also ask for overall sportscasting ability.")
@click.option(
    "--instructions", type=shared.FILE, metavar="FILE", help="A text file that every judge sees."
)
@click.option("--report", is_flag=True, help="Print each system's mean ratings, and serve nothing.")
@shared.json_option
@shared.seed_option
@listening_options
def rate(
    runs: tuple[Path, ...],
    path: Path,
    inputs: int,
    references: bool,
    sportscast: bool,
    instructions: Path | None,
    report: bool,
    as_json: bool,
    seed: int,
    host: str,
    port: int,
    names: tuple[str, ...],
) -> None:
    """Serve a blinded form on which people rate the texts of several runs.

    Each RUN is a folder that `nlgkit run --out` wrote. With none, the study in the ratings file
    goes on.
    """
    if report or as_json:
        _refuse(("runs", *_DESIGN, *_SERVER), "A report only reads the ratings file")
        _print_report(Ratings(path), as_json)
        return
    require_extra()
    from nlgkit_web.rating.form import create_app

    study = None
    if runs:
        told = "\n".join(read_lines(instructions)).strip() if instructions else ""
        study = design_study(
            runs, inputs, references=references, sportscast=sportscast, seed=seed, instructions=told
        )
    elif not path.exists():
        raise InputError(f"There is no {path} yet. Name the folders that `nlgkit run --out` wrote.")
    else:
        _refuse(_DESIGN, f"The study in {path} is already drawn")
    ratings = Ratings(path, study)
    note(f"Each judge gets {len(ratings.study.tasks):,} texts. Ratings are saved in {path}.")
    _note_left_out(ratings)
    run_server(create_app(ratings, hosts=(host, *names)), host, port)


def _refuse(names: Collection[str], reason: str) -> None:
    """Refuse any of these parameters that the user gave, since it would be ignored."""
    context = click.get_current_context()
    given = [
        "the runs" if each.name == "runs" else each.opts[0]
        for each in context.command.params
        if each.name in names
        and context.get_parameter_source(each.name) is ParameterSource.COMMANDLINE
    ]
    if given:
        raise InputError(f"{reason}. Leave out {', '.join(given)}.")


def _print_report(ratings: Ratings, as_json: bool) -> None:
    study = ratings.study
    summaries, judges = summarise(study, ratings.all()), progress(study, ratings.all())
    if as_json:
        tables = {"systems": [*map(asdict, summaries)], "judges": [*map(asdict, judges)]}
        click.echo(json.dumps({**tables, "left_out": study.left_out}, indent=2))
    else:
        sections = [as_section(study, summaries), progress_section(study, judges)]
        print_sections(section for section in sections if section.rows)
        _note_left_out(ratings)


def _note_left_out(ratings: Ratings) -> None:
    if count := ratings.study.left_out:
        note(f"Test items left out of the study, because some run has no text for them: {count:,}.")
