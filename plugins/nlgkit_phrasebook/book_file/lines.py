"""The kinds of line in a book, told apart without reading the book."""

import re
from collections.abc import Iterable

from nlgkit_phrasebook import lexicon
from nlgkit_phrasebook.quoting import (
    STRING,
    read_name,
    show_name,
)

FORMAT_VERSION = 2
SENTENCE = re.compile(r"(?:(\d{1,9}):|\+) ?(.*)")
DEFINITION = re.compile(rf'\w+ +({STRING} *|[^"=:]+)[=:] ?(.*)')
EXAMPLES = {
    "let": "let margin = ours - theirs",
    "column": "column price: required number",
    "group": "group items: {qty} {item} [of qty | item]",
    "phrase": "phrase won = ((beat|defeated))",
    "class": "class Loft = neuter",
    "article": "article hood = a",
    "plural": "plural shelf = shelves",
    "spelling": "spelling Fast food = fast food",
}


def is_sentence(line: str) -> bool:
    return bool(SENTENCE.match(line.strip()))


def sentence_numbers(lines: Iterable[str]) -> list[int]:
    """The number of each template's line."""
    return [number for number, line in enumerate(lines, 1) if is_sentence(line)]


def defined_by(line: str) -> tuple[str, str] | None:
    """A definition's first word and name."""
    if not (match := DEFINITION.fullmatch(line.partition("##")[0].strip())):
        return None
    word, name = line.split()[0], read_name(match[1])
    return (word, name.casefold() if word in lexicon.KINDS else name) if word in EXAMPLES else None


def may_use(line: str, name: str) -> bool:
    """Whether a line may use a name. A word of its wording can be mistaken for one."""
    spellings = {name, show_name(name).strip('"')}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", line) for each in spellings)
