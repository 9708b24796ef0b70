"""Finding a form in a text, whatever its case."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from nlgkit.records import Value
from nlgkit.text import is_unspaced
from nlgkit_phrasebook.book import Format

# A start, an end, a family and the figures that match.
Found = tuple[int, int, Format, int]
# A value in a format, if that suits it.
Write = Callable[[Format, Value], str | None]


def fold(text: str) -> str:
    """A text in lower case, of the same length."""
    lower = text.lower() if len(text.lower()) == len(text) else "".join(c.lower()[0] for c in text)
    return lower.replace("’", "'").replace("\u00a0", " ").replace("\u202f", " ")


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a stretch is not part of a longer word or number."""
    return not (splits_word(text, start) or splits_word(text, end))


def splits_word(text: str, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    a, b = text[at - 1], text[at]
    if a.isalpha() and b.isalpha():
        return a.isascii() or not is_unspaced(a)
    around = text[max(0, at - 2) : at + 2]
    return (a.isdecimal() and b.isdecimal()) or (
        (a in ".,:" or b in ".,:") and bool(re.search(r"\d[.,:]\d", around))
    )


def occurrences(text: str, form: str | None, whole: bool = True) -> Iterator[tuple[int, int]]:
    """Where a form stands in a folded text."""
    form = fold(form or "")
    start = text.find(form) if form else -1
    while start >= 0:
        if not whole or is_whole(text, start, start + len(form)):
            yield start, start + len(form)
        start = text.find(form, start + 1)
