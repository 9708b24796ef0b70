"""`nlgkit phrases`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from nlgkit.cli import options as shared
from nlgkit.cli.console import note
from nlgkit.errors import InputError, UnsupportedError
from nlgkit.files import located, read_lines, write_text_atomically
from nlgkit.model import Model, load
from nlgkit.model_file import read_model_file
from nlgkit.registry import Registry
from nlgkit_phrasebook.book import Book, Choice, Part, Phrase, Slot
from nlgkit_phrasebook.book_file import read_book, read_numbered, version_of, write_book
from nlgkit_phrasebook.engine import BookEngine


@click.group()
def phrases() -> None:
    """Export a phrasebook model's sentences for editing, and load them back."""


@phrases.command("export")
@shared.model_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE")
@click.pass_obj
def export(registry: Registry, model_path: Path, output: Path | None) -> None:
    """Write the model's book as text."""
    text = "\n".join(write_book(_engine(load(model_path, registry=registry)).book)) + "\n"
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
            engine, book = _read_format_1(model, model_path, lines, registry)
        else:
            engine, book = old, read_book(lines)
        _check_fits(book, engine.book)
        book = _with_column_formats(book)
        edited = engine.edited(book, registry.language(book.language))
    evolve(model, engine=edited).save(output)
    before, after = Counter(old.book.templates), Counter(book.templates)
    note(
        f"Saved {output}. Sentences: {(before & after).total():,} unchanged, "
        f"{(before - after).total():,} removed, {(after - before).total():,} new."
    )


def _engine(model: Model) -> BookEngine:
    if not isinstance(model.engine, BookEngine):
        raise UnsupportedError(
            f"Only phrasebook models have phrases, and this is {model.learner_name}."
        )
    return model.engine


def _read_format_1(
    model: Model, path: Path, lines: Sequence[str], registry: Registry
) -> tuple[BookEngine, Book]:
    """The file's numbers name the phrases as they were saved, so it is those that are edited."""
    from nlgkit_phrasebook.migration.phrase_file import edit_state

    state, added = edit_state(read_model_file(path)["engine"], lines)
    loaded = registry.learner(model.learner_name).load(state, model.schema, model.options, registry)
    engine = _engine(evolve(model, engine=loaded))
    return engine, read_numbered([*((0, each) for each in write_book(engine.book)), *added.items()])


def _check_fits(book: Book, old: Book) -> None:
    if book.layout != old.layout:
        raise InputError(
            "This book is for other inputs than the model's. Give the model that it was exported "
            "from, and keep its `types` or `records` line."
        )
    numbers = Counter(each.number for each in book.templates)
    for number in numbers - Counter(each.number for each in old.templates):
        if number is not None:
            raise InputError(
                f"Sentence {number} is repeated or unknown. A new sentence starts with `+`."
            )


def _with_column_formats(book: Book) -> Book:
    """In a user's own line, `{change|size}` is the column's usual number, less its sign."""

    def part(old: Part) -> Part:
        if isinstance(old, Choice):
            return Choice(tuple(map(phrase, old.branches)))
        if isinstance(old, Slot) and old.format == ("size",):
            usual = book.columns[old.name].format
            return old._replace(format=tuple(dict.fromkeys(["size", *usual])))
        return old

    def phrase(old: Phrase) -> Phrase:
        return evolve(old, parts=tuple(map(part, old.parts)))

    templates = [
        evolve(each, phrase=phrase(each.phrase))
        if each.cost is None and each.number is None
        else each
        for each in book.templates
    ]
    return evolve(book, templates=tuple(templates))
