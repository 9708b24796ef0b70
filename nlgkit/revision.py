"""What is done to a learned book before it is saved."""

from __future__ import annotations

import os
from pathlib import Path

from attrs import evolve, frozen

from nlgkit.book_file import is_book, lines_of, read_book_file
from nlgkit.dataset import Dataset
from nlgkit.errors import UnsupportedError
from nlgkit.learner import Context
from nlgkit.model import Model, load
from nlgkit.registry import Registry


@frozen
class Revision:
    # The user's book, whose lines, edits and deletions are kept.
    book: str | None = None

    @classmethod
    def checked(
        cls, registry: Registry, learner: str, phrases: str | os.PathLike[str] | None
    ) -> Revision:
        """Fails on a mistake in the book before anything is learned."""
        if phrases is None:
            return cls()
        if not registry.learner(learner).has_book:
            raise UnsupportedError(f"{learner} has no book of phrases. The phrasebook has one.")
        model, path = load(phrases, registry=registry), Path(phrases)
        return cls(read_book_file(path) if is_book(path) else model.book())

    def __bool__(self) -> bool:
        return self.book is not None

    def apply(self, model: Model, dataset: Dataset, context: Context) -> Model:
        learner, report = context.registry.learner(model.learner_name), [*model.report]
        if self.book is not None:
            lines, section = learner.merge_book(model.engine, lines_of(self.book))
            model = model.with_book("\n".join(lines), registry=context.registry)
            report.append(section)
        return evolve(model, report=tuple(report))
