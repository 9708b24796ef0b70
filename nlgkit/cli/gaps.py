"""`nlgkit gaps`."""

from collections import Counter
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import note
from nlgkit.cli.writers import table_writer
from nlgkit.errors import InputError
from nlgkit.files import STDIN
from nlgkit.interfaces.domain import Input
from nlgkit.interfaces.registry import Registry
from nlgkit.models.gaps import choose_gaps
from nlgkit.models.model import load


@click.command()
@shared.model_argument
@click.argument("file", metavar="ROWS", type=shared.FILE)
@click.option("-o", "--output", type=shared.FILE, help="A new .csv, .tsv or .jsonl file.")
@click.option("--most", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@click.option("--text", metavar="COLUMN", help="The column to leave empty. That of the examples.")
@shared.set_option
@shared.encoding_option
@click.pass_obj
def gaps(
    registry: Registry,
    model_path: Path,
    file: Path,
    output: Path | None,
    most: int,
    text: str | None,
    options: dict[str, object],
    encoding: str,
) -> None:
    """Pick the N refused ROWS whose texts would cover the most, as a table to fill in."""
    model = load(model_path, options=options, registry=registry)
    model.tracer()
    if output and output != STDIN and output.is_file() and output.stat().st_size:
        raise InputError(f"{output} exists, and may hold your texts. Choose another name.")
    write = table_writer(output)
    needs: list[tuple[str, ...]] = []
    # Only the first few of like rows can be chosen, so the others are not kept.
    kept: dict[int, Input] = {}
    alike = Counter[tuple[str, ...]]()
    for number, row in enumerate(model.domain.read_inputs(file, model.schema, encoding)):
        if row.problem:
            note(f"{file}, {row.label}: {row.problem}")
        needs.append(own := () if row.problem else model.needs(row.records))
        alike[own] += 1
        if own and alike[own] <= most:
            kept[number] = row
    if not (chosen := choose_gaps(needs, most)):
        note(f"None of the {len(needs):,} rows is refused, so there is nothing to write.")
        return
    for each in chosen:
        alike_rows = f" and {each.covers - 1:,} like it" * (each.covers > 1)
        note(f"{kept[each.row].label}{alike_rows}: {'. '.join(each.needs)}.")
    column: str = text or model.schema.details.get("text", "text")
    rows = (kept[each.row].columns for each in chosen)
    write(
        ({k: v for k, v in row.items() if k.casefold() != column.casefold()}, {column: ""})
        for row in rows
    )
    shown = {need for each in chosen for need in each.needs}
    helped = sum(not shown.isdisjoint(own) for own in needs)
    note(
        f"{sum(map(bool, needs)):,} of {len(needs):,} rows are refused, and these {len(chosen):,} "
        f"share a need with {helped:,} of them. Write their texts in column "
        f"{column!r}, add them to your examples, and train again."
    )
