"""`nlgkit check`."""

from collections.abc import Iterator
from pathlib import Path

import attrs
import click

from nlgkit.check import Verdict
from nlgkit.cli import options as shared
from nlgkit.cli.console import note
from nlgkit.cli.writers import Extended, table_writer
from nlgkit.errors import InputError, unknown
from nlgkit.files import STDIN, located
from nlgkit.files.kinds import CHECKED, check_replaceable
from nlgkit.interfaces.domain import Input
from nlgkit.interfaces.registry import Registry
from nlgkit.models.model import Model, load

_FAULTS_SHOWN = 10


@click.command()
@shared.model_argument
@click.argument("file", type=shared.FILE)
@click.option("--text", metavar="COLUMN", required=True, help="The column of texts to check.")
@click.option("-o", "--output", type=shared.FILE, help="A .csv, .tsv or .jsonl file.")
@shared.set_option
@shared.encoding_option
@click.pass_obj
def check(
    registry: Registry,
    model_path: Path,
    file: Path,
    text: str,
    output: Path | None,
    options: dict[str, object],
    encoding: str,
) -> None:
    """Check each text in FILE against its row, whoever wrote it.

    Each row gains verdict, missing, unbacked and contradicted. If any is faulty, the exit status
    is 1.
    """
    model = load(model_path, options=options, registry=registry)
    model.verifier()
    shared.protect_inputs(output, file, model_path)
    write = table_writer(output)
    if output and output != STDIN:
        check_replaceable(output, CHECKED)
    count = faulty = 0

    def checked() -> Iterator[Extended]:
        nonlocal count, faulty
        for row in model.domain.read_inputs(file, model.schema, encoding):
            own = row.cell(text)
            if own is None and not count and not row.problem:
                with located(file):
                    raise unknown("column", text, map(str, row.columns))
            verdict = row.problem or _verdict(model, row, own or "")
            is_ok = isinstance(verdict, Verdict) and verdict.ok
            count, faulty = count + 1, faulty + (not is_ok)
            if not is_ok and faulty <= _FAULTS_SHOWN:
                shown = verdict if isinstance(verdict, str) else f"The text {verdict}."
                note(f"{file}, {row.label}: {shown}")
            yield row.columns, {"verdict": "ok" if is_ok else "faulty", **_cells(verdict)}
        if not count:
            raise InputError(f"{file} has no rows to check.")

    write(checked())
    if faulty:
        raise click.ClickException(f"{faulty:,} of {count:,} texts are faulty.")
    note(f"All {count:,} texts passed.")


def _verdict(model: Model, row: Input, text: str) -> Verdict | str:
    try:
        return model.check(row.records, text)
    except InputError as error:
        return str(error)


def _cells(verdict: Verdict | str) -> dict[str, str]:
    """A row that cannot be read has a `problem` too."""
    if isinstance(verdict, str):
        return _cells(Verdict()) | {"problem": verdict}
    return {name: "; ".join(faults) for name, faults in attrs.asdict(verdict).items()}
