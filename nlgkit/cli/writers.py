"""The output formats of `nlgkit generate`, and of other commands that add columns to rows."""

import csv
import io
import json
import re
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TextIO, TypeAlias, TypeVar

import attrs
from attrs import frozen

from nlgkit.cli.console import encodable, printable
from nlgkit.data.sequences import batched
from nlgkit.errors import InputError
from nlgkit.files import STDIN, write_text_atomically
from nlgkit.interfaces.domain import Input
from nlgkit.interfaces.learner import Generation
from nlgkit.models.batch import Answer, Answers

T = TypeVar("T")
# An input's cells, and those that a command adds.
Extended: TypeAlias = tuple[Mapping[str, Any], Mapping[str, Any]]

_BATCH = 2000
_SUSPECT = re.compile(r"\0[-+=@\s]")
_NUMBER = re.compile(r"[-+]?[$£€]?[\d.,\u00a0 ]*\d([eE][-+]?\d+)?\s?[%$£€]?")


@frozen
class Extras:
    variants: bool
    explain: bool
    why: bool = False


class OutputFormat(ABC, Generic[T]):
    """A format. Any worker can render a batch, and one process writes the batches in order."""

    def __init__(self, extras: Extras) -> None:
        self.extras = extras

    @abstractmethod
    def render(self, answers: Answers) -> T: ...

    @abstractmethod
    def write(self, batches: Iterable[T], file: TextIO) -> None: ...


def writer_for(path: Path | None, extras: Extras) -> OutputFormat[Any]:
    """The format that the path's ending names, or lines where there is no path."""
    match path.suffix.lower() if path else "":
        case "" | ".txt":
            return _Lines(extras)
        case ".jsonl":
            return _JsonLines(extras)
        case ".csv":
            return _Table(extras, "excel")
        case ".tsv":
            return _Table(extras, "excel-tab")
    raise InputError(f"Cannot write {path}: its name must end in .csv, .tsv, .jsonl or .txt.")


def table_writer(path: Path | None) -> Callable[[Iterable[Extended]], None]:
    """What writes rows to a table, or as CSV to standard output. It checks the name at once."""
    path = None if path == STDIN else path
    if path and path.suffix.lower() not in (".csv", ".tsv", ".jsonl"):
        raise InputError(f"Cannot write {path}: its name must end in .csv, .tsv or .jsonl.")
    writer: Any = writer_for(path or Path("rows.csv"), Extras(False, False))

    def write(rows: Iterable[Extended]) -> None:
        with write_text_atomically(path) if path else nullcontext(sys.stdout) as stream:
            writer.write(map(writer.render_rows, batched(rows, _BATCH)), stream)

    return write


class _Lines(OutputFormat[str]):
    def render(self, answers: Answers) -> str:
        lines = []
        for row, answer in answers:
            # A row with no text keeps its line, so that line N belongs to row N.
            for each in [Generation("")] if isinstance(answer, str) else answer:
                lines.append(_on_one_line(each.text))
                if self.extras.explain:
                    lines += [f"  {_on_one_line(line)}" for line in _explanation(row, each)]
            lines += [f"  {_on_one_line(line)}" for line in row.why]
            if self.extras.variants or self.extras.explain or self.extras.why:
                lines.append("")
        return encodable("".join(f"{line}\n" for line in lines))

    def write(self, batches: Iterable[str], file: TextIO) -> None:
        for text in batches:
            file.write(printable(text) if file.isatty() else text)
            file.flush()


def _on_one_line(text: str) -> str:
    return " ".join(filter(None, text.splitlines()))


class _JsonLines(_Lines):
    def render(self, answers: Answers) -> str:
        return self.render_rows(
            [
                (row.columns, self._added(answer) | ({"why": row.why} if row.why else {}))
                for row, answer in answers
            ]
        )

    def render_rows(self, rows: Sequence[Extended]) -> str:
        lines = []
        for given, added in rows:
            whole = {**given, **{_free(name, given): value for name, value in added.items()}}
            lines.append(json.dumps(whole, ensure_ascii=False, default=str))
        return encodable("".join(f"{line}\n" for line in lines))

    def _added(self, answer: Answer) -> dict[str, Any]:
        if isinstance(answer, str):
            return {"generated": "", "problem": answer}
        added: dict[str, Any] = {"generated": answer[0].text}
        if self.extras.variants:
            added["variants"] = [each.text for each in answer]
        if self.extras.explain:
            added["spans"] = [attrs.asdict(span) for span in answer[0].spans]
        return added | ({"unsaid": answer[0].unsaid} if answer[0].unsaid else {})


class _Block(NamedTuple):
    """Rows of a table: the names of the input's columns, those of ours, and the text."""

    given: list[str]
    added: list[str]
    text: str


class _Table(OutputFormat[_Block]):
    def __init__(self, extras: Extras, dialect: str) -> None:
        super().__init__(extras)
        self.dialect = dialect

    def render(self, answers: Answers) -> _Block:
        return self.render_rows(
            [(row.columns, _added_cells(row, answer, self.extras)) for row, answer in answers]
        )

    def render_rows(self, rows: Sequence[Extended]) -> _Block:
        given = list(dict.fromkeys(chain.from_iterable(cells for cells, _ in rows)))
        added = list(dict.fromkeys(name for _, own in rows for name in own))
        columns = [[cells.get(name, "") for cells, _ in rows] for name in given]
        columns += [[own.get(name, "") for _, own in rows] for name in added]
        text = io.StringIO()
        csv.writer(text, self.dialect).writerows(zip(*map(_cells, columns), strict=True))
        return _Block(given, added, encodable(text.getvalue()))

    def write(self, batches: Iterable[_Block], file: TextIO) -> None:
        # Any row may bring a new column, so rows wait on disk until the header is known.
        given: dict[str, None] = {}
        added: dict[str, None] = {}
        with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
            for block in batches:
                given.update(dict.fromkeys(block.given))
                added.update(dict.fromkeys(block.added))
                spool.write(json.dumps(block) + "\n")
            spool.seek(0)
            writer = csv.writer(file, self.dialect)
            header = [*given, *(_free(name, given) for name in added)]
            writer.writerow(encodable(_cell(name)) for name in header)
            for block in (_Block(*json.loads(line)) for line in spool):
                names = [*block.given, *(_free(name, given) for name in block.added)]
                if names == header:
                    file.write(block.text)
                else:
                    writer.writerows(map(row.get, header) for row in self._rows(block, names))

    def _rows(self, block: _Block, names: list[str]) -> list[dict[str, str]]:
        # A cell that came from JSON may be longer than the reader takes by default.
        limit = csv.field_size_limit(len(block.text))
        try:
            return list(csv.DictReader(io.StringIO(block.text, ""), names, dialect=self.dialect))
        finally:
            csv.field_size_limit(limit)


def _added_cells(row: Input, answer: Answer, extras: Extras) -> dict[str, str]:
    if isinstance(answer, str):
        cells = {"generated": "", "problem": answer}
    else:
        cells = {"generated": answer[0].text}
        if extras.variants:
            cells |= {f"variant_{n}": each.text for n, each in enumerate(answer[1:], 2)}
        if extras.explain:
            cells["explanation"] = "\n".join(_explanation(row, answer[0]))
        if answer[0].unsaid:
            cells["unsaid"] = ", ".join(answer[0].unsaid)
    if row.why:
        cells["why"] = "\n".join(row.why)
    return cells


def _explanation(row: Input, generation: Generation) -> list[str]:
    lines = []
    for span in generation.spans:
        record = row.records[span.record]
        source = record.type + (f"[{record.id or span.record}]" if len(row.records) > 1 else "")
        source += f".{span.field}" if span.field else ""
        lines.append(f"{source}: {generation.text[span.start : span.end]}")
    return lines + [f"unsaid: {name}" for name in generation.unsaid]


def _cells(column: list[Any]) -> Iterable[str]:
    """Most columns are all text, and hold nothing like a formula."""
    if {*map(type, column)} == {str} and not _SUSPECT.search("\0".join(["", *column])):
        return column
    return map(_cell, column)


def _cell(value: object) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = "" if value is None else str(value)
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky and text != "-" and not _NUMBER.fullmatch(text) else text


def _free(name: str, taken: Mapping[str, object]) -> str:
    """A name for a new column that overwrites none of the input's."""
    while name in taken:
        name += "_new"
    return name
