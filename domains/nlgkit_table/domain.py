"""The table domain: a user's own rows of facts with texts, or comments on a stream of events."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, cast

from attrs import evolve, frozen

from nlgkit import Dataset, Domain, Example, Fold, Gold, Input, Labelled, Schema, Source
from nlgkit.data import as_rows, batched, group_items, hold_out
from nlgkit.errors import InputError, UnsupportedError
from nlgkit.files import UTF8, located
from nlgkit.records import Number, Record, Value, spell
from nlgkit_table import notation
from nlgkit_table.cells import flatten
from nlgkit_table.events import read_events, read_stream
from nlgkit_table.examples import Sheet, read_dataset, read_examples
from nlgkit_table.files import given_rows, read_rows
from nlgkit_table.inference import find_column
from nlgkit_table.layout import (
    RowReader,
    TableLayout,
    match_header,
    new_layout,
    open_table,
    read_acts,
    with_columns,
)
from nlgkit_table.options import TableOptions
from nlgkit_table.totals import mark_totals


class Table(Domain):
    options: type[Any] = TableOptions
    sample = Path(__file__).parent / "samples" / "flats.csv"
    guarded = True

    def read(self, source: Source) -> Dataset:
        events = source.options.events
        if events is None:
            return read_dataset(_sheet(source), source.options)[0]
        if isinstance(events, str | os.PathLike):
            stream = Sheet.of(Path(events), read_rows(Path(events), source.encoding))
        else:
            stream = Sheet.of(Path("events"), given_rows(as_rows(events)))
        return read_stream(_sheet(source), stream, source.options)

    def folds(self, source: Source) -> Sequence[Fold]:
        if not source.options.test:
            return [hold_out(self.read(source))]
        if source.options.events is not None:
            raise InputError("A test file cannot be used with events. Leave out the option test.")
        dataset, text = read_dataset(_sheet(source), source.options)
        path = Path(source.options.test)
        rows, layout = open_table(path, source.encoding, _layout(dataset.schema))
        sheet = Sheet.of(path, rows)
        with located(path):
            text = find_column(text, sheet.names)
        if not (items := group_items(read_examples(sheet, text, layout)[0])):
            raise InputError(f"{path} has no row with both facts and a text to test on.")
        parses = tuple(Example(item.id, item.references[0], item.records) for item in items)
        return [Fold("test", dataset, items, Gold(parses=parses))]

    def check_schema(self, schema: Schema) -> None:
        import cattrs

        if cattrs.Converter().structure(schema.details, TableLayout) != schema.details:
            raise ValueError("A table's layout has a value of the wrong type.")

    def with_fields(self, schema: Schema, types: Mapping[str, str]) -> Schema:
        layout = _layout(schema) or new_layout({}, (), TableOptions(), semicolons=False)
        return evolve(schema, details=dict(with_columns(layout, types)))

    def records(self, row: Any, schema: Schema) -> tuple[Record, ...]:
        """A dict of cells, a string in one of the notations, or records."""
        return self._records(row, schema, RowReader(_layout(schema)))

    def _records(self, row: Any, schema: Schema, reader: RowReader) -> tuple[Record, ...]:
        layout = reader.layout
        if isinstance(row, str):
            return tuple(read_acts(notation.parse(row), layout))
        if hasattr(row, "to_dict"):  # a DataFrame's row
            row = row.to_dict()
        if isinstance(row, (dict, Mapping)) and not _holds_records(row, layout):
            records = reader.read(row)
            if not (records[0].fields or layout["inputs"] or layout["timing"]):
                raise InputError("The row has no value in any column that the model knows.")
            return records
        if not isinstance(row, Mapping | Record | list | tuple):
            raise InputError('A row must map columns to cells, as in {"name": "Aromi"}.')
        given = super().records(row, schema)
        if isinstance(row, Record) or all(isinstance(each, Record) for each in row):
            return given
        # JSON records lack the columns' types.
        acts = ((each.type, [(f.name, _cell(f.value)) for f in each.fields]) for each in given)
        return tuple(read_acts(acts, layout))

    def read_inputs(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Input]:
        return chain.from_iterable(self.read_batches(path, schema, encoding, 1))

    def read_batches(
        self, path: Path, schema: Schema, encoding: str, size: int
    ) -> Iterator[Iterable[Input]]:
        rows, layout = open_table(path, encoding, _layout(schema))
        schema = evolve(schema, details=dict(layout))
        for number, batch in enumerate(batched(mark_totals(rows), size)):
            where, cells, *_ = batch[0]
            if number == 0 and where.startswith("row") and not _holds_records(cells, layout):
                # A wrong header is the file's fault, not each row's.
                with located(path):
                    match_header(tuple(flatten(cells)), layout)
            yield _Batch(self, schema, [row[:3] for row in batch])

    def read_events(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Record]:
        if not _layout(schema)["timing"]:
            raise UnsupportedError("This model knows no events. Train one with --events.")
        return read_events(path, *open_table(path, encoding, _layout(schema)))

    def show(self, records: Sequence[Record], schema: Schema) -> str:
        return notation.write(records)

    def label(self, record: Record) -> Labelled:
        return evolve(
            super().label(record), title="" if record.type == notation.ROW else record.type
        )


@frozen
class _Batch:
    """Rows whose cells are read only when they are needed: their place, cells and any problem."""

    table: Table
    schema: Schema
    rows: list[tuple[str, Mapping[str, Any], str | None]]

    def __iter__(self) -> Iterator[Input]:
        reader = RowReader(_layout(self.schema))
        for where, cells, problem in self.rows:
            try:
                records = () if problem else self.table._records(cells, self.schema, reader)
            except InputError as error:
                records, problem = (), str(error)
            yield Input(where, cells, records, problem)


def _layout(schema: Schema) -> TableLayout:
    return cast(TableLayout, schema.details)


def _holds_records(row: Mapping[str, Any], layout: TableLayout) -> bool:
    """Whether this is `{"type": ..., "fields": ...}` or `{"records": [...]}`."""
    name = "fields" if "fields" in row and "type" in row else "records"
    return name in row and isinstance(row[name], dict | list) and name not in layout["columns"]


def _cell(value: Value) -> Any:
    if isinstance(value, tuple):
        return [_cell(each) for each in value]
    return value.value if isinstance(value, Number) else value and spell(value)


def _sheet(source: Source) -> Sheet:
    if source.rows is not None:
        return Sheet.of(source.path, given_rows(source.rows))
    rows = read_rows(source.path, source.encoding, sheet=source.options.sheet)
    return Sheet.of(source.path, rows)
