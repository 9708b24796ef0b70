"""`nlgkit parse`."""

import json
from pathlib import Path

import click

from nlgkit.cli import options as shared
from nlgkit.cli.console import note, printable
from nlgkit.files import located, read_lines
from nlgkit.interfaces.registry import Registry
from nlgkit.models.model import load
from nlgkit.records import to_json


@click.command()
@shared.model_argument
@click.argument("file", type=shared.FILE, default="-")
@shared.json_option
@shared.set_option
@shared.encoding_option
@click.pass_obj
def parse(
    registry: Registry,
    model_path: Path,
    file: Path,
    as_json: bool,
    options: dict[str, object],
    encoding: str,
) -> None:
    """Turn each line of FILE, or of standard input, into records.

    A text with no parse gets an empty line.
    """
    model = load(model_path, options=options, registry=registry)
    model.require("parse")
    unparsed = 0
    for number, text in enumerate(read_lines(file, encoding), 1):
        with located(f"{file}, line {number}"):
            records = model.parse(text) if text.strip() else ()
        unparsed += bool(text.strip()) and not records
        if as_json:
            line = {"text": text, "records": [to_json(each) for each in records]}
            click.echo(json.dumps(line, ensure_ascii=False))
        else:
            click.echo(printable(model.domain.show(records, model.schema)) if records else "")
    if unparsed:
        note(f"Texts with no parse: {unparsed:,}.")
