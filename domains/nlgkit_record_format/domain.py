"""What the domains whose corpus is in the record format have in common."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Literal, TypeVar

from attrs import evolve, frozen

from nlgkit import Dataset, Domain, Example, Fold, Gold, Input, Item, Schema, Scope, Source, option
from nlgkit.data import hold_out
from nlgkit.errors import InputError
from nlgkit.files import UTF8
from nlgkit.records import Record
from nlgkit_record_format.reader import (
    RECORD_STARTS,
    Block,
    CorpusEntry,
    RecordReader,
    blocks,
    find_triples,
    is_tree,
    read_entries,
)

T = TypeVar("T")

JAVA_BLEU_NOTE = (
    "May be on the scale of Konstas & Lapata's Java system, which prints a mix of BLEU-1 to "
    "BLEU-4 about 2.5 points above standard BLEU."
)
# Where a corpus has no dev set, every tenth training example serves.
_DEV_EVERY = 10


@frozen
class SplitOptions:
    split: Literal["test", "dev"] = option("test", "The part to test on. Tune on dev.")
    limit: int = option(0, "Train on this many evenly spread examples. 0 is all.", minimum=0)


class RecordDomain(Domain):
    """Reads a folder of `train.txt`, `dev.txt` and `test.txt`, a single file, or a tree."""

    options = SplitOptions
    scope: Scope
    # A part's file name in the release, where that is not `train.txt` and so on.
    file_names: tuple[tuple[str, str], ...] = ()

    def read(self, source: Source) -> Dataset:
        return self._dataset(self._training(source)[0])

    def gold(self, source: Source) -> Gold:
        return self._gold(self._training(source)[0])

    def folds(self, source: Source) -> Sequence[Fold]:
        split = _settings(source).split
        train, held = self._training(source)
        tested = held or self.part(source, split)
        if tested is None:
            return [self._held_out(train)]
        items = tuple(self._item(each) for each in tested if each.example.text)
        parses = [Example(each.id, each.references[0], each.records) for each in items]
        gold = evolve(self._gold(train), parses=tuple(parses) if self.scope is Scope.ALL else ())
        return [Fold(split, self._dataset(train), items, gold)]

    def part(self, source: Source, name: str) -> list[CorpusEntry] | None:
        """The "train", "dev" or "test" examples, if the corpus has such a part."""
        file = self._file(source.path, name)
        return read_entries(file, source.encoding) if file else None

    def records(self, row: Any, schema: Schema) -> tuple[Record, ...]:
        """As for any domain, or else a string of record lines."""
        if isinstance(row, str) and row.lstrip().startswith(RECORD_STARTS):
            return RecordReader().entry(Block("0", 1, row.strip().splitlines())).example.records
        return super().records(row, schema)

    def read_inputs(self, path: Path, schema: Schema, encoding: str = UTF8) -> Iterator[Input]:
        if not is_tree(path):
            return super().read_inputs(path, schema, encoding)
        reader = RecordReader()
        return (
            _input(name, name, partial(reader.triple, file, name, encoding))
            for name, file in find_triples(path)
        )

    def parse_inputs(self, lines: Iterable[str], schema: Schema) -> Iterator[Input]:
        """The record format, or JSON Lines if the first line is JSON."""
        lines, opening = iter(lines), []
        for line in lines:
            opening.append(line)
            if line.strip():
                break
        lines = chain(opening, lines)
        if opening and opening[-1].lstrip().startswith(("{", "[")):
            yield from super().parse_inputs(lines, schema)
            return
        reader = RecordReader()
        for block in blocks(lines):
            yield _input(f"example {block.name}", block.name, partial(reader.entry, block))

    def _file(self, folder: Path, part: str) -> Path | None:
        released = [name for each, name in self.file_names if each == part]
        names = (*released, f"{part}.txt", f"{part}.txt.gz")
        return next((folder / name for name in names if (folder / name).is_file()), None)

    def _training(self, source: Source) -> tuple[list[CorpusEntry], list[CorpusEntry]]:
        """The training examples, and those of them that are held out as a dev set."""
        if source.rows is not None:
            raise InputError("This domain trains on files in the record format. Pass a path.")
        settings, held = _settings(source), []
        entries = self.part(source, "train") or read_entries(source.path, source.encoding)
        if settings.split == "dev" and self._lacks_dev(source.path):
            held = entries[_DEV_EVERY - 1 :: _DEV_EVERY]
            del entries[_DEV_EVERY - 1 :: _DEV_EVERY]
        return _spread(entries, settings.limit), held

    def _lacks_dev(self, path: Path) -> bool:
        return self._file(path, "train") is not None and self._file(path, "dev") is None

    def _item(self, entry: CorpusEntry) -> Item:
        example, selected = entry.example, None
        if self.scope is Scope.SOME and entry.alignment is not None:
            selected = frozenset(record for _, record in entry.alignment)
        return Item(example.id, example.records, (example.text.replace("\n", " "),), 0, selected)

    def _held_out(self, entries: Sequence[CorpusEntry]) -> Fold:
        fold = hold_out(self._dataset(entries))
        kept = {each.id for each in fold.train.examples}
        alignments = self._gold([each for each in entries if each.example.id in kept]).alignments
        items = tuple(
            evolve(item, references=tuple(text.replace("\n", " ") for text in item.references))
            for item in fold.items
        )
        return evolve(fold, items=items, gold=evolve(fold.gold, alignments=alignments))

    def _dataset(self, entries: Sequence[CorpusEntry]) -> Dataset:
        examples = tuple(each.example for each in entries if each.example.text)
        silent = len(entries) - len(examples)
        notes = (f"{silent:,} examples have no text.",) if silent else ()
        return Dataset(Schema(self.scope), examples, notes=notes)

    def _gold(self, entries: Sequence[CorpusEntry]) -> Gold:
        # Where a text speaks of all its records, there is no alignment to find.
        if self.scope is Scope.ALL:
            return Gold()
        return Gold(alignments={e.example.id: e.alignment for e in entries if e.alignment})


def _settings(source: Source) -> SplitOptions:
    return source.options if isinstance(source.options, SplitOptions) else SplitOptions()


def _spread(items: list[T], count: int) -> list[T]:
    if not 0 < count < len(items):
        return items
    # One from each stretch, at random: a fixed stride could meet nights only, and no days.
    rng, cuts = random.Random(0), [i * len(items) // count for i in range(count + 1)]
    return [items[rng.randrange(low, high)] for low, high in pairwise(cuts)]


def _input(where: str, name: str, parse: partial[CorpusEntry]) -> Input:
    try:
        records = parse().example.records
    except InputError as error:
        return Input(where, {"id": name}, problem=str(error))
    return Input(where, {"id": name}, records)
