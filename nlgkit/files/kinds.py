"""What kind of file a name holds, so that a slip in `-o` cannot destroy a file of another kind.

A file replaces only an empty one, or one of its kind: a model, a phrase file, a table with a
`generated` column, a table of checked texts, subtitles, or prose in a `.txt` file. A table, MRs or
a script in a `.txt` file are other kinds.
"""

import codecs
import re
from pathlib import Path

from nlgkit.errors import InputError

MODEL, GENERATED, TEXT = "an nlgkit model", "a table of generated texts", "plain text"
BOOK, CHECKED = "a phrase file", "a table of checked texts"

# Enough for a table's header, or for its first row in JSON.
_HEAD = 1 << 24
_MARKS = {
    MODEL: rb"PK\x03\x04.{26}nlgkit\.json",
    "a workbook or archive": rb"PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0",
    "a PDF file": rb"%PDF-",
    "a PNG image": rb"\x89PNG",
    "binary data": rb"[^\0]{0,32}\0",
    BOOK: rb"\s*# nlgkit phrases",
    "an ARPA language model": rb"\s*\\data\\",
}
# What else a file named .txt may hold. Generated texts look like none of these.
_TEXT_MARKS = {
    "subtitles": rb"WEBVTT|\d+\r?\n[\d:,]+ --> ",
    "a JSON file": rb'\s*(\[\s*)?\{\s*"',
    "an XML or HTML document": rb"(?i)\s*<(\?xml|!doctype|html)",
    "a script": rb"#!",
    "an MR grammar": rb"(\s*+(#|//)[^\n]*+)*+\s*\*n:",
    "a file of records": rb"\s*(Example_|\.id:|\.type:)",
    "a file of MRs": rb"\s*([?!]?\w+ ?\([^\n]{0,999}\)|\w+\[[^\n]{0,999}\])\r?\n",
    # A header: names with one mark between them, and no space after it.
    "a table": rb"(?:NAME)?([,;|\t])NAME(\1NAME)*+\r?\n[^\n]*\1".replace(
        b"NAME", rb"[^\s\d,;|][^,;|\t\r\n]{0,60}+(?<![.!?])"
    ),
}
# A book that is written by hand has no heading, but it has columns or slots.
_BOOK_LINE = rb"(?m)^(column .{1,200}: *(required|preferred|optional)|\+ .{0,999}\{)"
_HEADER = r'(?:"[^"]*+"|[^"\r\n]++)*+'
_FIRST_ROW = {".csv": _HEADER, ".tsv": _HEADER, ".jsonl": ".*", ".json": "(?s).{0,1000}"}


def check_replaceable(path: Path, kind: str) -> None:
    """Refuse to put a file of this kind in the place of one of another."""
    try:
        if not (path.is_file() and path.stat().st_size):
            return
        old = kind_of(path, path.suffix)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    # Nothing tells our plain text from a Makefile or notes.md but the name.
    if old == TEXT and path.suffix.lower() != ".txt":
        old = "a text file whose name does not end in .txt"
    if old != kind:
        raise InputError(
            f"{path} is {old}, and writing {kind} there would destroy it. "
            "Choose another name, or delete it first."
        )


def kind_of(path: Path, suffix: str) -> str:
    """The kind of a file by its first bytes, and by the ending that its name has or will have."""
    with path.open("rb") as file:
        head = file.read(_HEAD).removeprefix(codecs.BOM_UTF8)
    for kind, mark in _MARKS.items():
        if re.match(mark, head, re.DOTALL):
            return kind
    if suffix.lower() not in _FIRST_ROW and re.search(_BOOK_LINE, head):
        return BOOK
    if suffix.lower() not in _FIRST_ROW:
        return next((kind for kind, mark in _TEXT_MARKS.items() if re.match(mark, head)), TEXT)
    row = next(re.finditer(_FIRST_ROW[suffix.lower()].encode(), head))[0].decode(errors="replace")
    keys = re.findall(r'"([^"]*)"\s*:', row) if "json" in suffix.lower() else []
    names = keys or [name.strip('"') for name in re.split("[,;\t]", row)]
    if {"verdict", "contradicted"} <= {*names}:
        return CHECKED
    # Any other table is known by its first columns.
    return GENERATED if "generated" in names else f"a table ({', '.join(names[:2])[:60]}, ...)"
