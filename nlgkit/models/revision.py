"""What is done to a learned book before it is saved."""

from __future__ import annotations

import os
from pathlib import Path

from attrs import evolve, frozen

from nlgkit.data.dataset import Dataset
from nlgkit.errors import InputError, UnsupportedError
from nlgkit.interfaces.learner import Assistant, Context, Training
from nlgkit.interfaces.registry import Registry
from nlgkit.models.model import Model, load
from nlgkit.storage.book_file import is_book, lines_of, read_book_file


@frozen
class Revision:
    # The user's book, whose lines, edits and deletions are kept.
    book: str | None = None
    assistant: Assistant | None = None

    @classmethod
    def checked(
        cls,
        registry: Registry,
        learner: str,
        phrases: str | os.PathLike[str] | None,
        assistant: Assistant | None,
    ) -> Revision:
        """Fails on a mistake in the book before anything is learned."""
        if (phrases is not None or assistant) and not registry.learner(learner).has_book:
            raise UnsupportedError(f"{learner} has no book of phrases. The phrasebook has one.")
        if assistant is not None and not callable(assistant):
            raise InputError("The assistant must be a function from a prompt to an answer.")
        if phrases is None:
            return cls(None, assistant)
        model, path = load(phrases, registry=registry), Path(phrases)
        return cls(read_book_file(path) if is_book(path) else model.book(), assistant)

    def __bool__(self) -> bool:
        return self.book is not None or self.assistant is not None

    def apply(self, model: Model, training: Training, dataset: Dataset, context: Context) -> Model:
        learner, report = context.registry.learner(model.learner_name), [*model.report]
        if self.book is not None:
            lines, section = learner.merge_book(model.engine, lines_of(self.book))
            model = model.with_book("\n".join(lines), registry=context.registry)
            report.append(section)
        if self.assistant is not None:
            examples = [each for each in dataset.examples if each.records and each.text.strip()]
            if (matching := training.matching) is not None:
                examples = [
                    evolve(e, records=(matching[e.id],)) for e in examples if e.id in matching
                ]
            model, sections = learner.assist(model, examples, self.assistant, context)
            report += sections
        return evolve(model, report=tuple(report))
