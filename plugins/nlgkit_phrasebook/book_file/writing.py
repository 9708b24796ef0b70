"""Writing a book as lines."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from nlgkit_phrasebook.book import Book, Choice, Column, Phrase, Template
from nlgkit_phrasebook.book_file.lines import FORMAT_VERSION
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.quoting import (
    show_format,
    show_list,
    show_name,
    show_quoted,
    show_text,
)
from nlgkit_phrasebook.syntax import (
    shared_choices,
    show_choice,
    show_condition,
    show_line,
    show_number,
)
from nlgkit_phrasebook.usage import show_usage

_HELP = """\
# Each "+" line is a whole sentence. Delete it, correct it, or add your own:
#   + Parking is on request. [says parking = maybe]
#   + {team} ((beat|crushed [if margin >= 5])) {opponent}[[ at {ground}]]. [if ours > theirs]
# What follows "##" is a note, and is not read back."""


def write_book(book: Book) -> Iterator[str]:
    book = as_spelt(book)
    yield f"# nlgkit phrases, format {FORMAT_VERSION}"
    yield from _HELP.splitlines()
    yield from ("", f"language {book.language}")
    layout = "records" if book.layout.qualified else "types"
    yield f"{layout} {show_list(book.layout.types)}".rstrip()
    if not book.capitals:
        yield "lower-case"
    if book.space != " ":
        yield f"space {show_quoted(book.space)}"
    yield ""
    if others := _other_names(book):
        yield f"names {show_list(others)}"
    yield from (line for _, line in show_definitions(book))
    named = shared_choices([each.phrase for each in book.templates])
    yield from (f"phrase {name} = {show_choice(each, named)}" for each, name in named.items())
    yield ""
    yield from (show_template(each, named) for each in book.templates)
    yield from [""] * bool(book.notes)
    yield from (f"#> {show_text(note)}".rstrip() for note in book.notes)
    if book.usage.words:
        yield show_usage(book.usage)


def as_spelt(book: Book) -> Book:
    """For showing: conditions hold values in lower case, and the user knows them as `SIGNAL`."""
    spellings = {(c.name, v.casefold()): v for c in book.columns.values() for v in c.values}

    def condition(old: Condition) -> Condition:
        spelt = frozenset(spellings.get((old.feature.name, each), each) for each in old.outcomes)
        return old._replace(outcomes=spelt) if old.feature.test == "value" else old

    def phrase(old: Phrase) -> Phrase:
        parts = (
            Choice(tuple(map(phrase, part.branches))) if isinstance(part, Choice) else part
            for part in old.parts
        )
        conditions, preferences = (
            tuple(map(condition, c)) for c in (old.conditions, old.preferences)
        )
        return evolve(old, parts=tuple(parts), conditions=conditions, preferences=preferences)

    return evolve(book, templates=tuple(evolve(t, phrase=phrase(t.phrase)) for t in book.templates))


def show_definitions(book: Book) -> Iterator[tuple[tuple[str, str], str]]:
    """Each definition's first word and name, with its line."""
    for name, source in book.computed.items():
        yield ("let", name), f"let {show_name(name)} = {show_text(source)}"
    yield from ((("column", name), _show_column(each)) for name, each in book.columns.items())
    for (kind, word), entry in book.lexicon.items():
        yield (kind, word), f"{kind} {show_name(word)} = {show_text(entry)}".rstrip()
    for group in book.groups:
        member, stems = show_line(group.member, {}), show_list(group.stems)
        yield ("group", group.name), f"group {show_name(group.name)}: {member} [of {stems}]"


def show_template(template: Template, named: Mapping[Choice, str]) -> str:
    clauses = [str(template.place)] * (template.place != "any") + ["always"] * template.always
    clauses += [f"after {show_list(template.after)}"] * bool(template.after)
    clauses += [] if template.cost is None else [f"cost {show_number(template.cost)}"]
    start = "+" if template.number is None else f"{template.number}:"
    line = " ".join([start, show_line(template.phrase, named), *(f"[{c}]" for c in clauses)])
    return line + (template.note and f"  ## {show_text(' '.join(template.note.split()))}")


def _other_names(book: Book) -> list[str]:
    """The names that conditions and computed values read, and that no line defines."""
    phrases = [each.phrase for each in book.templates] + [each.member for each in book.groups]
    conditions = [c for phrase in phrases for each in phrase.walk() for c in each.tests]
    conditions += [c for column in book.columns.values() for c in column.conditions]
    names = {name for each in conditions for name in each.feature.names}
    names.update(name for each in book.computed.values() for name in compile_expression(each).names)
    names.update(name for each in book.templates for name in each.after)
    return sorted(names - {*book.columns, *book.computed, *(each.name for each in book.groups)})


def _show_column(column: Column) -> str:
    clauses = [f"if {show_condition(each)}" for each in column.conditions]
    clauses += [f"format {show_format(column.format)}"] * bool(column.format)
    clauses += [f"units {show_list(column.units)}"] * bool(column.units)
    clauses += ["subject"] * column.subject
    clauses += [f"codes {show_list(column.codes)}"] * bool(column.codes)
    clauses += [f"values {show_list(column.values)}"] * bool(column.values)
    head = f"column {show_name(column.name)}: {column.duty} {column.kind}"
    return " ".join([head, *(f"[{each}]" for each in clauses)])
