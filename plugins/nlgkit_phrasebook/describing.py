"""What `inspect` shows of a book."""

from nlgkit import Section
from nlgkit_phrasebook.book import Book, Column
from nlgkit_phrasebook.syntax import shared_choices, show_condition, show_phrase

_SHOWN = 30


def describe_book(book: Book) -> list[Section]:
    columns = [
        (each.name, show_duty(each), book.computed.get(each.name, ""), " | ".join(each.format))
        for each in book.columns.values()
    ]
    named = shared_choices([each.phrase for each in book.templates])
    cheapest = set(sorted(book.templates, key=lambda each: each.cost or 0)[:_SHOWN])
    sentences = [(show_phrase(t.phrase, named),) for t in book.templates if t in cheapest]
    title = (
        f"{len(sentences)} of {len(book.templates):,} sentences (`nlgkit phrases export` has all)"
    )
    return [
        Section("Columns", ("column", "said", "computed as", "format"), columns),
        Section(title, ("template",), sentences),
    ]


def show_duty(column: Column) -> str:
    conditions = " and ".join(map(show_condition, column.conditions))
    return column.duty + (conditions and f" if {conditions}")
