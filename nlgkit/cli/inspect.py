"""`nlgkit inspect`."""

import json
from pathlib import Path

import attrs
import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import encodable, print_sections
from nlgkit.interfaces.registry import Registry
from nlgkit.models.model import load

_ROWS_SHOWN = 40


@click.command()
@shared.model_argument
@click.option("--all", "show_all", is_flag=True, help="Show every row of long tables.")
@shared.json_option
@click.pass_obj
def inspect(registry: Registry, model_path: Path, show_all: bool, as_json: bool) -> None:
    """Show what a model learned."""
    sections = load(model_path, registry=registry).describe()
    if as_json:
        click.echo(encodable(json.dumps([*map(attrs.asdict, sections)], ensure_ascii=False)))
        return
    print_sections(
        each
        if show_all or len(each.rows) <= _ROWS_SHOWN
        else attrs.evolve(
            each,
            title=f"{each.title} (the first {_ROWS_SHOWN} of {len(each.rows):,}; see --all)",
            rows=each.rows[:_ROWS_SHOWN],
        )
        for each in sections
        if each.rows
    )
