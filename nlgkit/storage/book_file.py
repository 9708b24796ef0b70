"""A model as one text file: its engine's book, and a `model` line with all else that it saves."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from nlgkit.errors import InputError
from nlgkit.files import parse_json, reading
from nlgkit.files.kinds import BOOK, kind_of
from nlgkit.limits import MAX_BOOK_BYTES, check_limit

DAMAGED = "The `model` line is damaged. Export the book again, and copy that line from it."
_PREFIX = "model {"
_COMMENT = "# How rows are read, and the options. Leave this line as it is."


def is_book(path: Path) -> bool:
    try:
        return path.is_file() and kind_of(path, "") == BOOK
    except OSError:
        return False


def read_book_file(path: Path) -> str:
    with reading(path):
        check_limit(path.stat().st_size, MAX_BOOK_BYTES, f"bytes in {path}")
        try:
            return path.read_text("utf-8-sig")
        except UnicodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def lines_of(text: str) -> list[str]:
    """A book's lines, as an editor numbers them."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def join_settings(lines: Sequence[str], settings: Mapping[str, Any]) -> str:
    """The book with these settings in place of any that it has. No line changes its number."""
    line = f"model {json.dumps(settings, separators=(',', ':'))}"
    joined = [line if each.startswith(_PREFIX) else each for each in lines]
    return "\n".join([*joined, *([] if line in joined else ["", _COMMENT, line]), ""])


def settings_in(lines: Sequence[str]) -> dict[str, Any]:
    for number, line in enumerate(lines, 1):
        if line.startswith(_PREFIX):
            try:
                return dict(parse_json(line.removeprefix("model ")))
            except InputError:
                raise InputError(f"line {number}: {DAMAGED}") from None
    return {}
