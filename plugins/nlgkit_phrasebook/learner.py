"""The phrasebook learner."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from nlgkit import (
    Assistant,
    Context,
    Dataset,
    Engine,
    Example,
    Learner,
    Matching,
    Model,
    Registry,
    Schema,
    Scope,
    Section,
    State,
    Training,
)
from nlgkit.errors import InputError
from nlgkit.records import is_nested
from nlgkit_phrasebook.options import Options

# New objects between two runs of the garbage collector.
_SELDOM = 100_000


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Learning keeps millions of small objects, which the default would scan again and again."""
    usual = gc.get_threshold()[0]
    # A program's own higher threshold stays, and so does 0, which turns collection off.
    if not 0 < usual < _SELDOM:
        yield
        return
    gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(usual)


class PhrasebookLearner(Learner[Options]):
    options = Options
    has_book = True

    def refusal(self, dataset: Dataset) -> str | None:
        records = (record for example in dataset.examples for record in example.records)
        if dataset.schema.grammar and any(map(is_nested, records)):
            return "it needs flat records, and these MRs are nested"
        return None

    @_collecting_seldom()
    def train(self, dataset: Dataset, options: Options, context: Context) -> Training:
        from nlgkit_phrasebook.engine import RowEngine
        from nlgkit_phrasebook.learning.languages import choose_language
        from nlgkit_phrasebook.learning.studying import study
        from nlgkit_phrasebook.learning.training import learn_book
        from nlgkit_phrasebook.report import training_report

        examples = [each for each in dataset.examples if each.records and each.text.strip()]
        language = choose_language(examples, options.language, context.registry)
        if dataset.schema.scope is Scope.SOME:
            from nlgkit_phrasebook.learning.selection.topics import learn_topics

            engine, alignments = learn_topics(examples, language, options, context)
            return Training(engine, alignments=alignments, report=engine.describe()[:1])
        matching: Matching | None = None
        if dataset.schema.scope is Scope.ONE:
            from nlgkit_phrasebook.learning.comments import vetted_examples
            from nlgkit_phrasebook.learning.matching import match

            comments = evolve(dataset, examples=tuple(examples))
            matching = match(comments, context)
            examples = [evolve(e, records=(matching[e.id],)) for e in examples if e.id in matching]
            if options.vet and (vetted := vetted_examples(comments, matching))[0]:
                examples, matching = vetted
            if not examples:
                raise InputError("No text could be matched with an event. Try a wider --window.")
        learned = learn_book(examples, language, context)
        if matching:
            # A comment may give several examples, and some examples rest on none.
            learned = learned._replace(used=len(matching.keys() & {each.id for each in examples}))
        report = training_report(learned, len(dataset.examples))
        usage = study(RowEngine(learned.book, language, options), examples)
        book = evolve(learned.book, usage=usage)
        return Training(RowEngine(book, language, options), matching, report=report)

    def load(self, state: State, schema: Schema, options: Options, registry: Registry) -> Engine:
        from nlgkit_phrasebook.book_file.reading import read_book
        from nlgkit_phrasebook.engine import RowEngine

        # Format 1 saved its book as JSON.
        if "lines" in state:
            book = read_book(state["lines"])
        elif schema.scope is Scope.SOME:
            from nlgkit_phrasebook.migration.selection import migrate

            return self.load(migrate(state, schema), schema, options, registry)
        else:
            from nlgkit_phrasebook.migration.books import migrate_book

            book = migrate_book(state, schema, registry)
        language = registry.language(book.language)
        if schema.scope is Scope.SOME:
            from nlgkit_phrasebook.selection.engine import SelectingEngine

            return SelectingEngine.load(book, language, state, options)
        return RowEngine(book, language, options, state["lines"] if "verbatim" in state else ())

    def read_book(
        self, lines: Sequence[str], old: Engine | None, options: Options, registry: Registry
    ) -> Engine:
        from nlgkit_phrasebook.opening import open_book

        return open_book(lines, old, options, registry)

    def merge_book(self, engine: Engine, lines: Sequence[str]) -> tuple[list[str], Section]:
        from nlgkit_phrasebook.merging import merge
        from nlgkit_phrasebook.opening import row_engine

        merged = merge(lines, row_engine(engine).book)
        note = (
            f"Kept {merged.kept:,} sentences of yours, and added {merged.learned:,} learned ones. "
            f"Left out {merged.left_out:,} that you had changed or deleted."
        )
        return merged.lines, Section("Your book", ("",), [(note,)])

    def assist(
        self, model: Model, examples: Sequence[Example], assistant: Assistant, context: Context
    ) -> tuple[Model, list[Section]]:
        from nlgkit_phrasebook.assisting.rounds import assist

        return assist(model, examples, assistant, context)
