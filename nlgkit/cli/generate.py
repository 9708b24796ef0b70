"""`nlgkit generate`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import note, progress_bars
from nlgkit.cli.writers import Extras, writer_for
from nlgkit.errors import CannotSayError, InputError
from nlgkit.files import STDIN, write_text_atomically
from nlgkit.files.kinds import GENERATED, TEXT, check_replaceable
from nlgkit.interfaces.registry import Registry
from nlgkit.limits import MAX_VARIANTS
from nlgkit.models.batch import Request, generate_batches
from nlgkit.models.model import load
from nlgkit.runtime.parallel import Workers

_BATCH, _PROBLEMS_SHOWN = 2000, 10
# With no workers to send it to, a batch is best small enough to stay in the CPU's caches.
_LOCAL_BATCH = 400


@click.command()
@shared.model_argument
@click.argument("file", type=shared.FILE)
@click.option("-o", "--output", type=shared.FILE, help="A .csv, .tsv, .jsonl or .txt file.")
@click.option(
    "--variants",
    type=click.IntRange(1, MAX_VARIANTS),
    default=1,
    metavar="N",
    help="Write up to N distinct texts for each row.",
)
@click.option("--vary", is_flag=True, help="Vary the wording across rows, as --seed decides.")
@click.option("--explain", is_flag=True, help="Show which words came from which field.")
@click.option(
    "--why", is_flag=True, help="Show which lines of the book were used, and why no other."
)
@shared.set_option
@shared.lm_option
@shared.encoding_option
@shared.seed_option
@shared.worker_options
@click.pass_obj
def generate(
    registry: Registry,
    model_path: Path,
    file: Path,
    output: Path | None,
    variants: int,
    vary: bool,
    explain: bool,
    why: bool,
    options: dict[str, object],
    lm: str | None,
    encoding: str,
    seed: int,
    workers: Workers,
) -> None:
    """Write a text for each row of FILE, in order. `-` is standard input.

    A row that cannot be said is reported and left without a text, and the exit status is 1.
    """
    options = options | ({"lm": lm} if lm else {})
    model = load(model_path, options=options, registry=registry)
    model.require("generate")
    if why:
        model.tracer()
    shared.protect_inputs(output, file, model_path, *shared.named_files(options))
    output = None if output == STDIN else output
    writer = writer_for(output, Extras(variants > 1, explain, why))
    if output:
        check_replaceable(output, TEXT if output.suffix.lower() in ("", ".txt") else GENERATED)
    # Rows from a pipe are answered as they come.
    is_piped = not output and not file.is_file()
    size = (1 if is_piped else _LOCAL_BATCH) if workers.local else _BATCH
    batches = model.domain.read_batches(file, model.schema, encoding, size)
    request = Request(writer.render, variants, vary, seed, why)
    count = failed = 0

    def watched() -> Iterator[object]:
        nonlocal count, failed
        for done in generate_batches(model, batches, request, workers):
            for where, problem in done.problems[: max(0, _PROBLEMS_SHOWN - failed)]:
                note(f"{file}, {where}: {problem}")
            count, failed = count + done.count, failed + len(done.problems)
            if progress:
                progress("Generating", count, 0)
            yield done.output
        if not count:
            raise InputError(f"{file} has no rows to write texts for.")

    with (
        progress_bars() if output else nullcontext() as progress,
        write_text_atomically(output) if output else nullcontext(sys.stdout) as stream,
    ):
        writer.write(watched(), stream)
    if output:
        note(f"Wrote {count - failed:,} texts to {output}.")
    if failed:
        raise CannotSayError(f"{failed:,} of {count:,} rows got no text.")
