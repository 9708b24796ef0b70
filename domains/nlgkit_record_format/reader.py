"""The record format of Liang, Jordan & Klein (2009) and of Konstas & Lapata's Java system.

One file holds many examples: a line `Example_NAME`, text lines, record lines and optional alignment
lines. The original layout is a tree of `.events`, `.text` and `.align` files, a triple an example.

The space before `, . ; : ! ? %` is removed on reading, which changes no BLEU token.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from nlgkit import Example
from nlgkit.errors import InputError
from nlgkit.files import UTF8, located, read_lines
from nlgkit.limits import MAX_FIELDS, MAX_TEXT_CHARACTERS, check_limit
from nlgkit.records import Field, Number, Record, String
from nlgkit.text import one_line

HEADER = "Example_"
RECORD_STARTS = (".id:", ".type:")
_EMPTY = ("--", "")
_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]+)?")
_ALIGNMENT = re.compile(r"[0-9]{1,9}(\s+-?[0-9]+)*")
_DETACHED_MARK = re.compile(r" ([,.;:!?%])(?!\S)")
# Enough for the distinct lines of a large corpus, and a bound on memory when streaming.
_SHARED_LINES = 1 << 16

LineAlignment = frozenset[tuple[int, str]]


@frozen
class CorpusEntry:
    """An example, with its gold (text line, record id) pairs where the file gives them."""

    example: Example
    alignment: LineAlignment | None = None


@frozen
class Block:
    """The lines of one example. `start` is the number of the first in its file."""

    name: str
    start: int
    lines: Sequence[str]


def read_entries(path: Path, encoding: str = UTF8) -> list[CorpusEntry]:
    """The examples of a single file, which may be gzipped, of a tree, or of one `.events` file."""
    reader = RecordReader()
    if is_tree(path):
        return [reader.triple(file, name, encoding) for name, file in find_triples(path)]
    entries: dict[str, CorpusEntry] = {}
    for block in blocks(read_lines(path, encoding)):
        # Files that were joined end to end repeat their names.
        name = f"{block.name}@{block.start}" if block.name in entries else block.name
        with located(path):
            entries[name] = reader.entry(Block(name, block.start, block.lines))
    return list(entries.values())


def is_tree(path: Path) -> bool:
    return path.is_dir() or path.suffix == ".events"


def find_triples(path: Path) -> list[tuple[str, Path]]:
    """The name and `.events` file of each example in a tree, in the order of the usual split."""
    if not path.is_dir():
        return [(path.stem, path)]
    named = [(f.relative_to(path).with_suffix("").as_posix(), f) for f in path.rglob("*.events")]
    if not named:
        raise InputError(
            f"{path} holds no .events files. Name a file in the record format, "
            "a folder with train.txt and test.txt, or a tree of .events and .text files."
        )
    # The published split was cut from a list sorted as a dictionary is: punctuation is ignored.
    return sorted(named, key=lambda pair: (re.sub(r"[\W_]", "", pair[0]), pair[0]))


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Cut a file at its headers. Lines before the first header are an example too."""
    name, start = None, 1
    held: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.startswith(HEADER):
            held.append(line)
            continue
        if name is not None or any(map(str.strip, held)):
            yield Block(name or "0", start, held)
        name, start, held = line.removeprefix(HEADER).strip(), number + 1, []
    if name is not None or any(map(str.strip, held)):
        yield Block(name or "0", start, held)


class RecordReader:
    """Parses examples. Equal lines and cells share one object: most of a corpus is repeats."""

    def __init__(self) -> None:
        self._record = lru_cache(_SHARED_LINES)(self._parse_record)
        self._field = lru_cache(_SHARED_LINES)(_parse_field)
        self._sentence = lru_cache(_SHARED_LINES)(attach_punctuation)
        self._pairs = lru_cache(_SHARED_LINES)(_parse_alignment)

    def entry(self, block: Block) -> CorpusEntry:
        """An example of the single file: its lines are text until the first record."""
        lines = block.lines
        first = next((i for i, line in enumerate(lines) if line.startswith(RECORD_STARTS)), None)
        if first is None:
            raise InputError(
                f"line {block.start}: example {block.name} has no record line. "
                "One looks like `.id:0<TAB>.type:wind<TAB>#speed:10`."
            )
        end = len(lines)
        while not lines[end - 1].startswith(RECORD_STARTS):
            end -= 1
        text = [line for line in lines[:first] if line.strip()]
        records = self._records(lines[first:end], block.start + first)
        alignment = self._alignment(lines[end:], block.start + end)
        return CorpusEntry(Example(block.name, self._text(text), records), alignment)

    def triple(self, events: Path, name: str, encoding: str = UTF8) -> CorpusEntry:
        """An example of the original layout. Its text and its alignment may be absent."""
        text_file, align_file = events.with_suffix(".text"), events.with_suffix(".align")
        record_lines, text_lines, align_lines = (
            list(read_lines(file, encoding)) if file == events or file.exists() else []
            for file in (events, text_file, align_file)
        )
        with located(events):
            records = self._records(record_lines, 1)
        with located(align_file):
            alignment = self._alignment(align_lines, 1)
        return CorpusEntry(Example(name, self._text(text_lines), records), alignment)

    def _text(self, lines: Iterable[str]) -> str:
        return "\n".join(map(self._sentence, lines)).rstrip()

    def _records(self, lines: Sequence[str], start: int) -> tuple[Record, ...]:
        records: dict[str, Record] = {}
        for number, line in enumerate(lines, start):
            if not line or line.isspace():
                continue
            try:
                record = self._record(line)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
            if not record.id:
                record = Record(record.type, record.fields, id=str(len(records)))
            if record.id in records:
                raise InputError(
                    f"line {number}: a second record has the id {record.id}. "
                    f"Give it another, or start a new example with a line `{HEADER}NAME`."
                )
            records[record.id] = record
        return tuple(records.values())

    def _alignment(self, lines: Sequence[str], start: int) -> LineAlignment | None:
        found = []
        for number, line in enumerate(lines, start):
            if line := line.strip():
                if (pairs := self._pairs(line)) is None:
                    raise InputError(
                        f"line {number}: expected an alignment such as `0 5 2`, not {line[:40]!r}. "
                        f"Text goes before the records, after a line `{HEADER}NAME`."
                    )
                found.append(pairs)
        return frozenset().union(*found) if found else None

    def _parse_record(self, line: str) -> Record:
        cells = [cell for cell in map(str.strip, line.split("\t")) if cell]
        check_limit(len(cells), MAX_FIELDS, "fields in a record")
        hidden = dict(cell.partition(":")[::2] for cell in cells if cell[0] == ".")
        if not hidden.get(".type") or re.search(r" [.@#$]\S+:", hidden[".type"]):
            raise InputError(
                f"expected a record, with `.type:` and tabs between its fields, not {line[:40]!r}."
            )
        fields = (self._field(cell) for cell in cells if cell[0] != ".")
        return Record(hidden[".type"], tuple(filter(None, fields)), id=hidden.get(".id", ""))


def attach_punctuation(line: str) -> str:
    """Undo tokenisation: "a low around 44 ." becomes "a low around 44."."""
    return _DETACHED_MARK.sub(r"\1", one_line(line))


def _parse_field(cell: str) -> Field | None:
    prefix, (name, colon, value) = cell[0], cell[1:].partition(":")
    if prefix not in "@#$:" or not name or not colon:
        raise InputError(
            f"{cell[:40]!r} is not a field. Write @name:category, #name:integer or $name:words."
        )
    check_limit(len(value), MAX_TEXT_CHARACTERS, f"characters in field {name}")
    if value in _EMPTY:
        return None
    if prefix != "#":
        return Field(name, value if prefix == "@" else String(value))
    if not _NUMBER.fullmatch(value):
        raise InputError(f"#{name} must be a number, not {value[:40]!r}. A category is @{name}.")
    return Field(name, Number(float(value), value))


def _parse_alignment(line: str) -> LineAlignment | None:
    if not _ALIGNMENT.fullmatch(line):
        return None
    text_line, *ids = line.split()
    return frozenset((int(text_line), each) for each in ids if each != "-1")
