"""The `learned` line: a fingerprint of each line as it was learned, which shows later edits."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from attrs import evolve

from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence, sentence_numbers
from nlgkit_phrasebook.book_file.writing import show_template, write_book
from nlgkit_phrasebook.own_lines import is_own
from nlgkit_phrasebook.syntax import show_line
from nlgkit_phrasebook.usage import Usage, show_usage

PREFIX = "learned "
COMMENT = "# What was learned, so that `train --phrases` can tell your edits. Leave it as it is."
_DIGITS, _MOST_WORDINGS = 6, 500


class Fingerprint(NamedTuple):
    """A line, in more and more detail."""

    # A sentence's preferred wording, or the name that is defined.
    identity: str
    # A sentence with its alternatives and conditions, or a column's format.
    meaning: str
    whole: str


def fingerprints(lines: Sequence[str], book: Book) -> dict[int, Fingerprint]:
    """For each sentence and definition of the book in these lines, by its index."""
    found, templates = {}, iter(book.templates)
    for index, line in enumerate(lines):
        if is_sentence(line):
            each = next(templates)
            details = show_line(each.phrase, {}), show_template(each, {})
            found[index] = Fingerprint(next(wordings(each.phrase)), *map(_digest, details))
        elif key := defined_by(line):
            meaning = repr(book.columns[key[1]].format) if key[0] == "column" else line.strip()
            found[index] = Fingerprint(*map(_digest, (repr(key), meaning, line.strip())))
    return found


def wordings(phrase: Phrase) -> Iterator[str]:
    """The identities of the ways to word a phrase, the preferred one first."""
    return (_digest(" ".join(each.casefold().split())) for each in _spelt_out(phrase))


def _spelt_out(phrase: Phrase) -> Iterator[str]:
    options = [
        [text for each in part.branches for text in _spelt_out(each)]
        if isinstance(part, Choice)
        else [f"{{{part.name}}}" if isinstance(part, Slot) else part]
        for part in phrase.parts
    ]
    return map("".join, islice(product(*options), _MOST_WORDINGS))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]


def with_learned(book: Book) -> tuple[str, ...]:
    """A learned book's lines. A sentence with no cost came from its user."""
    lines = list(write_book(evolve(book, usage=Usage())))
    own = {n - 1 for n, t in zip(sentence_numbers(lines), book.templates, strict=True) if is_own(t)}
    learned = (each for index, each in fingerprints(lines, book).items() if index not in own)
    return *lines, *closing_lines(learned, book.usage)


def closing_lines(learned: Iterable[Fingerprint], usage: Usage) -> list[str]:
    return ["", COMMENT, show_learned(learned), *[show_usage(usage)] * bool(usage.words)]


def show_learned(learned: Iterable[Fingerprint]) -> str:
    return PREFIX + " ".join(dict.fromkeys(map("".join, learned)))


def read_learned(lines: Iterable[str]) -> set[Fingerprint]:
    tokens = (token for line in lines if line.startswith(PREFIX) for token in line.split()[1:])
    return {Fingerprint(t[:_DIGITS], t[_DIGITS:-_DIGITS], t[-_DIGITS:]) for t in tokens}
