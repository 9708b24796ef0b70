"""The book under review: reading its file, trying edits on the rows, and saving."""

import hashlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from nlgkit import Input, Model, Registry, Schema, from_book, is_book, load, read_book_file
from nlgkit.errors import InputError
from nlgkit.files import reading, write_text_atomically
from nlgkit_web.review.overview import Outcome, outcomes, overview


class ChangedError(InputError):
    """The file is no longer the one that the page opened."""


class _Saved(NamedTuple):
    version: str
    text: str
    model: Model
    outcomes: list[Outcome]


class Desk:
    def __init__(
        self, path: Path, rows: Path, encoding: str, most: int, registry: Registry
    ) -> None:
        self.path, self._rows, self._encoding, self._most = path, rows, encoding, most
        self._registry, self._lock = registry, Lock()
        self._inputs: tuple[Schema, Sequence[Input]] | None = None
        self._saved = self._read()

    def open(self) -> dict[str, Any]:
        """The book as it is on disk now."""
        with self._lock:
            if self._version() != self._saved.version:
                self._saved = self._read()
            version, text, model, found = self._saved
            about = {"name": self.path.name, "version": version, "text": text}
            return about | {"overview": overview(model, found, found)}

    def preview(self, text: str) -> dict[str, Any]:
        with self._lock:
            model = self._edited(text)
            return overview(model, outcomes(model, self._rows_for(model)), self._saved.outcomes)

    def save(self, text: str, version: str) -> dict[str, Any]:
        with self._lock:
            model = self._edited(text)
            if self._version() != version:
                raise ChangedError(
                    f"{self.path.name} was changed elsewhere, so nothing was saved. "
                    "Download your version, then reload this page to see theirs."
                )
            if is_book(self.path):
                with write_text_atomically(self.path) as file:
                    file.write(text)
            else:
                model.save(self.path)
        return self.open()

    def _version(self) -> str:
        with reading(self.path):
            return hashlib.sha256(self.path.read_bytes()).hexdigest()

    def _read(self) -> _Saved:
        # The version is taken first, so that a change while reading is noticed at the next save.
        version, model = self._version(), load(self.path, registry=self._registry)
        model.tracer()
        text = read_book_file(self.path) if is_book(self.path) else model.book()
        return _Saved(version, text, model, outcomes(model, self._rows_for(model)))

    def _edited(self, text: str) -> Model:
        """The model that the file would give, once saved."""
        if is_book(self.path):
            return from_book(text, registry=self._registry)
        return self._saved.model.with_book(text, registry=self._registry)

    def _rows_for(self, model: Model) -> Sequence[Input]:
        """An edit can declare a column, and then the rows are read again."""
        if self._inputs is None or self._inputs[0] != model.schema:
            rows = model.domain.read_inputs(self._rows, model.schema, self._encoding)
            if not (first := list(islice(rows, self._most))):
                raise InputError(f"{self._rows} has no rows to write texts for.")
            self._inputs = model.schema, first
        return self._inputs[1]
