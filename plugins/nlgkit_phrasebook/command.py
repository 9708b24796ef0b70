"""`nlgkit phrases`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from nlgkit import Example, Model, Registry, load, read_model_file, report_unusable
from nlgkit.cli import options as shared
from nlgkit.cli.console import note, printable
from nlgkit.errors import InputError, UnsupportedError
from nlgkit.files import located, read_lines, write_text_atomically
from nlgkit_phrasebook.book_file.reading import read_numbered, version_of
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.engine import BookEngine
from nlgkit_phrasebook.opening import check_fits


@click.group()
def phrases() -> None:
    """Export a phrasebook model's sentences for editing, and load them back."""


@phrases.command("export")
@shared.model_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE")
@click.pass_obj
def export(registry: Registry, model_path: Path, output: Path | None) -> None:
    """Write the model's book as text. Any command takes that file in place of the model."""
    text = load(model_path, registry=registry).book()
    if output is None:
        click.echo(text, nl=False)
        return
    shared.protect_inputs(output, model_path)
    with write_text_atomically(output) as file:
        file.write(text)


@phrases.command("import")
@shared.model_argument
@click.argument("file", type=shared.FILE)
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, metavar="MODEL")
@shared.encoding_option
@click.pass_obj
def import_(registry: Registry, model_path: Path, file: Path, output: Path, encoding: str) -> None:
    """Save a copy of MODEL that has the book in FILE."""
    shared.protect_inputs(output, file)
    model = load(model_path, registry=registry)
    old, lines = _engine(model), list(read_lines(file, encoding))
    with located(file):
        if version_of(lines) == 1:
            edited = _with_format_1(model, model_path, lines, registry)
        else:
            edited = model.with_book("\n".join(lines), registry=registry)
    report_unusable(edited, file)
    edited.save(output)
    before, after = Counter(old.book.templates), Counter(_engine(edited).book.templates)
    note(
        f"Saved {output}. Sentences: {(before & after).total():,} unchanged, "
        f"{(before - after).total():,} removed, {(after - before).total():,} new."
    )


@phrases.command("prompt")
@shared.model_argument
@click.argument("file", metavar="EXAMPLES", type=shared.FILE)
@click.option("--text", metavar="COLUMN", help="The column of texts, if not as in training.")
@shared.encoding_option
@click.pass_obj
def prompt(
    registry: Registry, model_path: Path, file: Path, text: str | None, encoding: str
) -> None:
    """Print what `train --assistant` would ask, for pasting into a chat."""
    from nlgkit_phrasebook.assisting.prompt import first_prompt, tested

    model = load(model_path, registry=registry)
    column: str = text or model.schema.details.get("text", "text")
    rows = model.domain.read_inputs(file, model.schema, encoding)
    examples = [
        Example(r.where, own, r.records) for r in rows if r.records and (own := r.cell(column))
    ]
    if not examples:
        raise InputError(f"{file} has no texts in a column {column!r}. Name theirs with --text.")
    click.echo(printable(first_prompt(model, tested(examples))), nl=False)


def _engine(model: Model) -> BookEngine:
    if not isinstance(model.engine, BookEngine):
        raise UnsupportedError(
            f"Only phrasebook models have phrases, and this is {model.learner_name}."
        )
    return model.engine


def _with_format_1(model: Model, path: Path, lines: Sequence[str], registry: Registry) -> Model:
    """The file's numbers name the phrases as they were saved, so it is those that are edited."""
    from nlgkit_phrasebook.migration.phrase_file import edit_state

    state, added = edit_state(read_model_file(path)["engine"], lines)
    loaded = registry.learner(model.learner_name).load(state, model.schema, model.options, registry)
    engine = _engine(evolve(model, engine=loaded))
    book = read_numbered([*((0, each) for each in write_book(engine.book)), *added.items()])
    check_fits(book, engine.book)
    return evolve(model, engine=engine.edited(book, engine.language))
