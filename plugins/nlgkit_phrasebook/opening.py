"""An engine from a book's text: alone, or in place of another engine's book."""

from collections import Counter
from collections.abc import Sequence

from nlgkit import Engine, Language, Registry
from nlgkit.errors import InputError, UnsupportedError
from nlgkit_phrasebook.book import Book
from nlgkit_phrasebook.book_file.reading import LineError, read_book
from nlgkit_phrasebook.engine import BookEngine, RowEngine
from nlgkit_phrasebook.options import Options


def open_book(
    lines: Sequence[str], old: Engine | None, options: Options, registry: Registry
) -> BookEngine:
    book = read_book(lines)
    if not book.templates:
        raise InputError("This book has no sentences. Write each on a line that starts with `+`.")
    language = _language(book, lines, registry)
    if isinstance(old, BookEngine):
        check_fits(book, old.book)
        if not isinstance(old, RowEngine):
            return old.edited(book, language)
    elif any(each.number is not None for each in book.templates):
        raise InputError(
            "Numbered sentences are chosen by statistics that only their model file holds. "
            "Load this book into it, with `nlgkit phrases import`."
        )
    return RowEngine(book, language, options, lines)


def row_engine(engine: Engine) -> RowEngine:
    if not isinstance(engine, RowEngine):
        raise UnsupportedError(
            "A model that selects among records takes no new sentences. "
            "Correct or delete its own with `nlgkit phrases`."
        )
    return engine


def check_fits(book: Book, old: Book) -> None:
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


def _language(book: Book, lines: Sequence[str], registry: Registry) -> Language:
    try:
        return registry.language(book.language)
    except InputError as error:
        number = max(n for n, line in enumerate(lines, 1) if line.split()[:1] == ["language"])
        raise LineError(number, lines[number - 1], str(error)) from None
