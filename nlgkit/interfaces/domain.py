"""The domain interface: a domain reads one kind of data and knows how it is tested."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import field, frozen

from nlgkit.data.dataset import Dataset, Fold, Gold, Schema, hold_out
from nlgkit.data.sequences import batched
from nlgkit.errors import InputError, UnsupportedError
from nlgkit.files import UTF8, parse_json, read_lines
from nlgkit.glossary import Glossary
from nlgkit.interfaces.options import NoOptions
from nlgkit.records import Record, from_json, leaves, spell


@frozen
class Source:
    """Where training data is: a file or folder, or rows that Python code holds."""

    path: Path
    # An instance of the domain's `options` class.
    options: Any = field(factory=NoOptions)
    encoding: str = UTF8
    rows: Sequence[Mapping[str, Any]] | None = None


@frozen
class Input:
    """One row to write a text for. A row that could not be understood has a `problem`."""

    where: str
    columns: Mapping[str, Any]
    records: tuple[Record, ...] = ()
    problem: str | None = None
    # What `generate --why` adds to the row.
    why: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """Its place and its first cell, since a number alone is easy to miscount."""
        cells = (str(each).strip() for each in self.columns.values() if each is not None)
        first = next(filter(None, cells), "")
        return f"{self.where} ({first[:30]!r})" if first else self.where

    def cell(self, column: str) -> str | None:
        """A cell as text, whatever the case of its header. None if there is no such column."""
        alike = (n for n in self.columns if n.strip().casefold() == column.strip().casefold())
        name = column if column in self.columns else next(alike, None)
        return None if name is None else str(self.columns[name] or "")


@frozen
class RemoteFile:
    """A file that `nlgkit data fetch` saves as `name`. A zip archive is also unpacked."""

    name: str
    url: str
    sha256: str | None


@frozen
class Published:
    """Another system's scores on the real corpus, shown beside ours."""

    system: str
    scores: Mapping[str, float]
    note: str = ""


@frozen
class Rescoring:
    """A corpus's own score: a registered metric on rewritten texts or other references."""

    name: str
    metric: str
    hypotheses: Sequence[str]
    references: Sequence[Sequence[str]] = field(repr=False)


@frozen
class Labelled:
    """A record in plain words: a title, which may be empty, and each field's label and value."""

    title: str
    fields: tuple[tuple[str, str], ...]


class Domain(ABC):
    """Only `read` is required."""

    # An attrs class whose fields are declared with `nlgkit.option`.
    options: type[Any] = NoOptions
    citation = ""
    licence = ""
    # What a human judge must know to read the inputs: "Player 1 is the goalie."
    key = ""
    # A small synthetic corpus that `read` and `folds` accept.
    sample: Path | None = None
    downloads: tuple[RemoteFile, ...] = ()
    published: tuple[Published, ...] = ()
    # The scores that a plot of learning curves shows, each with its panel's title.
    curve_panels: tuple[tuple[str, str], ...] = ()
    # Whether to check the texts of a learner that has `nlgkit.raw_option`.
    guarded = False
    # What its texts' words mean, and what they must say, where the examples are too noisy to tell.
    glossary: Glossary | None = None
    # The learner whose parser scores `meaning_kept`, and its options. It needs gold meanings.
    reader: tuple[str, Mapping[str, object]] | None = None

    @abstractmethod
    def read(self, source: Source) -> Dataset:
        """The training data."""

    def gold(self, source: Source) -> Gold:
        """The gold answers for the examples of `read`."""
        return Gold()

    def folds(self, source: Source) -> Sequence[Fold]:
        """The test protocol. By default a fifth of the inputs is held out."""
        return [hold_out(self.read(source))]

    def curve_folds(self, source: Source) -> Mapping[int, Sequence[Fold]]:
        """Folds for a learning curve, by the size of their training data, such as games.

        Folds with the same training data share one `train` object, so it is learned from once.
        """
        raise UnsupportedError("This domain has no learning curve.")

    def check_corpus(self, folder: Path) -> None:  # noqa: B027
        """Raise `InputError` if a download that has no checksum is not the corpus."""

    def check_schema(self, schema: Schema) -> None:  # noqa: B027
        """Raise `ValueError` if a model file's `schema.details` are not as `read` makes them."""

    def rescorings(self, fold: Fold, texts: Sequence[str]) -> Iterable[Rescoring]:
        """Further scores of the texts generated for `fold.items`."""
        return ()

    def with_fields(self, schema: Schema, types: Mapping[str, str]) -> Schema:
        """A schema that also reads these fields, which a book declares: `{"price": "number"}`."""
        return schema

    def records(self, row: Any, schema: Schema) -> tuple[Record, ...]:
        """One input from Python or JSON: an MR, a record, or a list of them."""
        if isinstance(row, Mapping) and "records" in row:
            row = row["records"]
        rows = row if isinstance(row, list | tuple) else [row]
        if not rows:
            raise InputError("The input has no records.")
        return tuple(_record(each, schema) for each in rows)

    def read_inputs(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Input]:
        """The inputs in a file, lazily. By default each line is an MR, or JSON for `records`."""
        return self.parse_inputs(read_lines(path, encoding), schema)

    def read_batches(
        self, path: Path, schema: Schema, encoding: str, size: int
    ) -> Iterator[Iterable[Input]]:
        """`read_inputs` in picklable parts. One that parses when iterated is parsed by a worker."""
        return batched(self.read_inputs(path, schema, encoding), size)

    def parse_inputs(self, lines: Iterable[str], schema: Schema) -> Iterator[Input]:
        """The inputs in the lines of a file, for the default `read_inputs`."""
        for number, line in enumerate(lines, 1):
            if not (line := line.strip()):
                continue
            where, columns = f"line {number}", {"input": line}
            try:
                row = parse_json(line) if line.startswith(('{"', '{ "', "[", '"')) else line
                columns = row if isinstance(row, dict) else columns
                yield Input(where, columns, self.records(row, schema))
            except InputError as error:
                yield Input(where, columns, problem=str(error))

    def read_events(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Record]:
        """An event stream to commentate on, lazily and in the file's order."""
        raise UnsupportedError("This model's domain has no event streams.")

    def show(self, records: Sequence[Record], schema: Schema) -> str:
        """Records on one line, in the domain's notation."""
        return "; ".join(map(schema.grammar.format if schema.grammar else str, records))

    def label(self, record: Record) -> Labelled:
        """A record as a human judge sees it."""
        fields = tuple((each.name, spell(each.value)) for each in leaves(record))
        return Labelled(record.type, fields)


def _record(row: object, schema: Schema) -> Record:
    if isinstance(row, Record):
        return row
    if isinstance(row, str) and schema.grammar:
        return schema.grammar.parse(row)
    return from_json(row)
