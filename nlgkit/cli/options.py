"""Arguments and options that several commands share."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import click

from nlgkit.errors import InputError
from nlgkit.files import UTF8

Command = Callable[..., Any]

FILE = click.Path(path_type=Path, allow_dash=True)


def assignments(
    _context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    """Turn repeated NAME=VALUE arguments into a dict."""
    for each in given:
        if "=" not in each:
            raise click.BadParameter(f"{each!r} should look like NAME=VALUE.")
    return dict(each.split("=", 1) for each in given)


def protect_inputs(output: Path | None, *inputs: Path) -> None:
    """Refuse to write over a file that the command reads."""
    if (
        output
        and output.is_file()
        and any(each.exists() and each.samefile(output) for each in inputs)
    ):
        raise InputError(f"Writing to {output} would replace an input. Choose another name.")


def named_files(options: Mapping[str, object]) -> list[Path]:
    """The files that these options make a command read."""
    return [Path(str(options[name])) for name in ("events", "test", "lm") if name in options]


model_argument = click.argument("model_path", metavar="MODEL", type=click.Path(path_type=Path))
set_option = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=assignments,
    help="Set an option of the learner. `nlgkit plugins NAME` lists them.",
)
domain_name_option = click.option(
    "--domain", required=True, help="The kind of data. `nlgkit plugins` lists them."
)
lm_option = click.option("--lm", metavar="FILE", help="Your own ARPA or KenLM language model.")
encoding_option = click.option(
    "--encoding", default=UTF8, metavar="NAME", help="The input's encoding, if not UTF-8."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The seed of every random choice."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
data_option = click.option("--data", type=FILE, help="The corpus's folder, or your own file.")
metric_option = click.option(
    "--metric",
    "metrics",
    multiple=True,
    default=("bleu", "nist", "chrf"),
    show_default=True,
    help="A metric for the texts. Repeat it for several.",
)
selector_option = click.option(
    "--selector", default="likely", show_default=True, help="What picks the events to speak of."
)


def worker_options(command: Command) -> Command:
    """`--jobs` and `--scheduler`, passed to the command as `workers`."""

    @click.option("--jobs", type=click.IntRange(1), default=1, help="Use this many processes.")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    @wraps(command)
    def gather(*args: Any, jobs: int, scheduler: str | None, **rest: Any) -> Any:
        from nlgkit.runtime.parallel import Workers

        return command(*args, workers=Workers(jobs, scheduler), **rest)

    return gather


def learner_options(command: Command) -> Command:
    """`--set` and its shorthands, passed to the command as `options`."""

    @set_option
    @lm_option
    @click.option("--require", multiple=True, metavar="COLUMN", help="Always say this column.")
    @click.option("--ignore", multiple=True, metavar="COLUMN", help="Never say this column.")
    @click.option("--language", metavar="CODE", help="The texts' language, if not as detected.")
    @wraps(command)
    def gather(*args: Any, options: dict[str, object], **rest: Any) -> Any:
        names = ("lm", "require", "ignore", "language")
        named = {name: value for name in names if (value := rest.pop(name))}
        return command(*args, options=options | named, **rest)

    return gather


def domain_options(command: Command) -> Command:
    """`--domain-set` and its shorthands, passed to the command as `domain_options`."""

    @click.option("--text", metavar="COLUMN", help="The table's column of example texts.")
    @click.option(
        "--type", "types", multiple=True, metavar="COLUMN=TYPE", help="Override a column's type."
    )
    @click.option("--events", metavar="FILE", help="A table of timed events that the texts follow.")
    @click.option("--window", metavar="SECONDS", help="How long after an event a text may come.")
    @click.option(
        "--domain-set",
        multiple=True,
        metavar="NAME=VALUE",
        callback=assignments,
        help="Set an option of the domain. `nlgkit plugins NAME` lists them.",
    )
    @wraps(command)
    def gather(*args: Any, domain_set: dict[str, object], **rest: Any) -> Any:
        shorthands = ("text", "types", "events", "window")
        named = {name: value for name in shorthands if (value := rest.pop(name))}
        return command(*args, domain_options=domain_set | named, **rest)

    return gather
