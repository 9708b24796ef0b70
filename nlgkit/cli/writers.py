"""The output formats of `nlgkit generate`."""

import csv
import io
import json
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TextIO, TypeVar

import attrs
from attrs import frozen

from nlgkit.batch import Answer, Answers
from nlgkit.cli.console import encodable, printable
from nlgkit.domain import Input
from nlgkit.errors import InputError
from nlgkit.learner import Generation

T = TypeVar("T")

_NUMBER = re.compile(r"[-+]?[$£€]?[\d.,\u00a0 ]*\d([eE][-+]?\d+)?\s?[%$£€]?")


@frozen
class Layout:
    variants: bool
    explain: bool
    why: bool = False


class Writer(ABC, Generic[T]):
    """A format. Any worker can render a batch, and one process writes the batches in order."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def render(self, answers: Answers) -> T: ...

    @abstractmethod
    def write(self, batches: Iterable[T], file: TextIO) -> None: ...


def writer_for(path: Path | None, layout: Layout) -> Writer[Any]:
    """The format that the path's ending names, or lines where there is no path."""
    match path.suffix.lower() if path else "":
        case "" | ".txt":
            return _Lines(layout)
        case ".jsonl":
            return _JsonLines(layout)
        case ".csv":
            return _Table(layout, "excel")
        case ".tsv":
            return _Table(layout, "excel-tab")
    raise InputError(f"Cannot write {path}: its name must end in .csv, .tsv, .jsonl or .txt.")


class _Lines(Writer[str]):
    def render(self, answers: Answers) -> str:
        lines = []
        for row, answer in answers:
            # A row with no text keeps its line, so that line N belongs to row N.
            for each in [Generation("")] if isinstance(answer, str) else answer:
                lines.append(_on_one_line(each.text))
                if self.layout.explain:
                    lines += [f"  {_on_one_line(line)}" for line in _explanation(row, each)]
            lines += [f"  {_on_one_line(line)}" for line in row.why]
            if self.layout.variants or self.layout.explain or self.layout.why:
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
        lines = []
        for row, answer in answers:
            added = {_free(name, row.columns): v for name, v in self._added(answer).items()}
            added |= {_free("why", row.columns): row.why} if row.why else {}
            lines.append(json.dumps({**row.columns, **added}, ensure_ascii=False, default=str))
        return encodable("".join(f"{line}\n" for line in lines))

    def _added(self, answer: Answer) -> dict[str, Any]:
        if isinstance(answer, str):
            return {"generated": "", "problem": answer}
        added: dict[str, Any] = {"generated": answer[0].text}
        if self.layout.variants:
            added["variants"] = [each.text for each in answer]
        if self.layout.explain:
            added["spans"] = [attrs.asdict(span) for span in answer[0].spans]
        return added | ({"unsaid": answer[0].unsaid} if answer[0].unsaid else {})


class _Block(NamedTuple):
    """Rows of a table: the names of the input's columns, those of ours, and the text."""

    given: list[str]
    added: list[str]
    text: str


class _Table(Writer[_Block]):
    def __init__(self, layout: Layout, dialect: str) -> None:
        super().__init__(layout)
        self.dialect = dialect

    def render(self, answers: Answers) -> _Block:
        cells = [_added_cells(row, answer, self.layout) for row, answer in answers]
        given = list(dict.fromkeys(name for row, _ in answers for name in row.columns))
        added = list(dict.fromkeys(chain(["generated"], *cells)))
        text = io.StringIO()
        csv.writer(text, self.dialect).writerows(
            [*(_cell(row.columns.get(name)) for name in given), *map(own.get, added)]
            for (row, _), own in zip(answers, cells, strict=True)
        )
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


def _added_cells(row: Input, answer: Answer, layout: Layout) -> dict[str, str]:
    why = {"why": "\n".join(row.why)} if row.why else {}
    if isinstance(answer, str):
        return {"problem": _cell(answer)} | why
    cells = {
        f"variant_{n}" if n > 1 else "generated": each.text for n, each in enumerate(answer, 1)
    }
    if layout.explain:
        cells["explanation"] = "\n".join(_explanation(row, answer[0]))
    if answer[0].unsaid:
        cells["unsaid"] = ", ".join(answer[0].unsaid)
    return {name: _cell(text) for name, text in cells.items()} | why


def _explanation(row: Input, generation: Generation) -> list[str]:
    lines = []
    for span in generation.spans:
        record = row.records[span.record]
        source = record.type + (f"[{record.id or span.record}]" if len(row.records) > 1 else "")
        source += f".{span.field}" if span.field else ""
        lines.append(f"{source}: {generation.text[span.start : span.end]}")
    return lines + [f"unsaid: {name}" for name in generation.unsaid]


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
