"""Names and values in a phrase file: bare where that is safe, and otherwise in double quotes."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.filters import arguments, quoted, writer
from nlgkit_phrasebook.lexicon import Lexicon

STRING = r'"(?:[^"\\]|\\.)*"'
# What would end a line, start a note, or fail to be saved. It is written by number: `\u2028`.
UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|(?<=#)#"

_ITEM = re.compile(rf"(?:{STRING}|\\.|[^|])+")
_BARE_NAME = re.compile(r"(?!\s)(?!.*\b(?:is|empty|given)\b)[^\"\\\[\]{}|<>=≠!:@]+(?<!\s)")
_BARE_FILTER = re.compile(rf"(?![\s\"])(?:{STRING}|[^\"\\\[\]{{}}|])+(?<!\s)")


def by_number(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def show_text(text: str) -> str:
    """Any text, as the rest of a line."""
    return re.sub(rf"{UNSAFE}|\\(?=u)|^\s|\s\Z", by_number, text)


def read_text(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text.strip())


def show_quoted(text: str) -> str:
    return re.sub(UNSAFE, by_number, quoted(text))


def show_name(name: str) -> str:
    bare = _BARE_NAME.fullmatch(name) and not re.search(UNSAFE, name)
    return name if bare else show_quoted(name)


def read_name(text: str) -> str:
    text = text.strip()
    return arguments(text)[0] if re.fullmatch(STRING, text) else re.sub(r"\\(.)", r"\1", text)


def items_of(text: str) -> list[str]:
    """What stands between the bars of `a | "b|c"`, still quoted."""
    return [each.strip() for each in _ITEM.findall(text) if each.strip()]


def show_list(names: Iterable[str]) -> str:
    return " | ".join(map(show_name, names))


def read_list(text: str) -> tuple[str, ...]:
    return tuple(map(read_name, items_of(text)))


def show_format(format: Format) -> str:
    return "|".join(
        each if _BARE_FILTER.fullmatch(each) and not re.search(UNSAFE, each) else show_quoted(each)
        for each in format
    )


@lru_cache(maxsize=1024)
def read_format(text: str) -> Format:
    filters = tuple(read_name(each) if each[0] == '"' else each for each in items_of(text))
    # Making its writer finds any mistake.
    writer(filters, Lexicon(Language(), {}))
    return filters
