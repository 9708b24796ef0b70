"""A trained model, as users hold it."""

from __future__ import annotations

import logging
import os
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

import attrs
from attrs import evolve, field, frozen

from nlgkit.check import Verdict
from nlgkit.data.dataset import Schema, Scope
from nlgkit.data.frames import as_rows
from nlgkit.errors import (
    CannotSayError,
    InputError,
    NlgkitError,
    UnsupportedError,
    unknown,
)
from nlgkit.files import located
from nlgkit.interfaces.domain import Domain
from nlgkit.interfaces.learner import (
    Engine,
    Generation,
    Glossed,
    Parser,
    Realiser,
    Section,
    Trace,
    Traceable,
    Verifier,
    Written,
)
from nlgkit.interfaces.options import build_options, decoding_options
from nlgkit.interfaces.registry import Registry
from nlgkit.interfaces.selector import Selector
from nlgkit.limits import MAX_TEXT_CHARACTERS, MAX_VARIANTS, check_limit
from nlgkit.models.gaps import Gap, choose_gaps
from nlgkit.models.guard import Guard
from nlgkit.models.mending import mended
from nlgkit.records import Record, Value
from nlgkit.storage.book_file import (
    DAMAGED,
    is_book,
    join_settings,
    lines_of,
    read_book_file,
    settings_in,
)
from nlgkit.storage.model_file import damaged, read_model_file, write_model_file

DEFAULT_DOMAIN, DEFAULT_LEARNER = "table", "phrasebook"
# `vary` picks among this many of the best texts.
_VARIED = 5


@frozen
class Selection:
    """A trained selector."""

    name: str
    selector: Selector
    probabilities: Mapping[str, float]


@frozen(eq=False)
class Model:
    """Immutable, safe to share between threads, and picklable for worker processes.

    A row is whatever the model's domain takes: a dict for a table, an MR, or records.
    """

    domain_name: str
    learner_name: str
    options: Any
    schema: Schema = field(repr=False)
    domain: Domain = field(repr=False)
    engine: Engine = field(repr=False)
    selection: Selection | None = field(default=None, repr=False)
    # What training found. It is not saved.
    report: tuple[Section, ...] = field(default=(), repr=False)
    guard: Guard | None = field(default=None, repr=False)

    @property
    def abilities(self) -> tuple[str, ...]:
        """Those of "generate", "parse" and "select" that this model has."""
        able = {
            "generate": isinstance(self.engine, Realiser),
            "parse": isinstance(self.engine, Parser),
            "select": self.selection is not None,
        }
        return tuple(name for name, has in able.items() if has)

    def require(self, ability: str) -> None:
        if ability not in self.abilities:
            raise self._cannot(ability)

    def generate(self, row: Any, *, vary: bool = False, seed: int = 0) -> str:
        """The text for a row. Raises `CannotSayError` when there is no faithful one."""
        return self.explain(row, vary=vary, seed=seed).text

    @overload
    def generate_many(
        self, rows: Any, *, vary: bool = ..., seed: int = ..., return_errors: Literal[False] = ...
    ) -> list[str]: ...

    @overload
    def generate_many(
        self, rows: Any, *, vary: bool = ..., seed: int = ..., return_errors: bool
    ) -> list[str | NlgkitError]: ...

    def generate_many(
        self, rows: Any, *, vary: bool = False, seed: int = 0, return_errors: bool = False
    ) -> list[Any]:
        """A text for each row of an iterable or a DataFrame, in order.

        With `return_errors`, a row that is refused or unreadable has its error in place of a text.
        """
        results: list[str | NlgkitError] = []
        for number, row in enumerate(as_rows(rows), 1):
            try:
                results.append(self.generate(row, vary=vary, seed=seed))
            except (CannotSayError, InputError) as error:
                if not return_errors:
                    raise type(error)(f"Row {number}: {error}") from None
                # A new error holds no frames, which would keep each refused row's work in memory.
                results.append(type(error)(*error.args))
        return results

    def variants(self, row: Any, n: int) -> list[str]:
        """Up to `n` distinct texts, best first."""
        return [each.text for each in self.realise(self.records(row), n)]

    def explain(self, row: Any, *, vary: bool = False, seed: int = 0) -> Generation:
        """The text for a row, with the spans that tie its words to fields."""
        return self.realise(self.records(row), vary=vary, seed=seed)[0]

    def why(self, row: Any, *, vary: bool = False, seed: int = 0) -> Trace:
        """Which lines of the book made a row's text, and why each other one was passed over."""
        records = self.records(row)
        try:
            text = self.realise(records, vary=vary, seed=seed)[0].text
        except CannotSayError:
            text = None
        return self.trace(records, text)

    def trace(self, records: tuple[Record, ...], text: str | None, passed: bool = True) -> Trace:
        """`why`, for a text that `realise` gave, or for None where it refused."""
        try:
            return self.tracer().trace(records, text, passed)
        except CannotSayError as error:
            return Trace(needs=(str(error).removesuffix("."),))

    def needs(self, records: tuple[Record, ...]) -> tuple[str, ...]:
        """What the book lacks for these records. Nothing, if they have a text."""
        try:
            self.realise(records)
        except CannotSayError:
            return self.trace(records, None, passed=False).needs
        return ()

    def gaps(self, rows: Any, most: int = 10) -> list[Gap]:
        """The few refused rows whose texts, once written, would cover the most refused rows."""
        self.tracer()
        return choose_gaps([self.needs(self.records(row)) for row in as_rows(rows)], most)

    def tracer(self) -> Traceable:
        if not isinstance(self.engine, Traceable):
            raise UnsupportedError(
                f"This {self.learner_name} model does not choose its sentences by the lines of a "
                "book. A phrasebook model of rows or events does."
            )
        return self.engine

    def records(self, row: Any) -> tuple[Record, ...]:
        """A row as this model's domain understands it."""
        return self.domain.records(row, self.schema)

    def realise(
        self, records: tuple[Record, ...], n: int = 1, *, vary: bool = False, seed: int = 0
    ) -> list[Generation]:
        """Up to `n` generations. With `vary`, the records and seed pick which comes first."""
        if not 1 <= n <= MAX_VARIANTS:
            raise InputError(f"Ask for 1 to {MAX_VARIANTS} variants, not {n}.")
        if (realise := getattr(self.engine, "realise", None)) is None:
            raise self._cannot("generate")
        if self.guard and not self.options.raw:
            realise = partial(self.guard.best, realise)
        best: list[Generation] = realise(records, max(n, _VARIED) if vary else n)
        if vary:
            digest = zlib.crc32(f"{seed} {' '.join(map(str, records))}".encode(errors="replace"))
            best.insert(0, best.pop(digest % min(len(best), _VARIED)))
        return best[:n]

    def realise_checked(self, records: tuple[Record, ...]) -> Generation:
        """The best text as the domain's glossary mends it, whichever learner wrote it."""
        (best,) = self.realise(records)
        checked = isinstance(self.engine, Glossed) and self.engine.keeps_to_glossary()
        glossary = self.domain.glossary
        return mended(best, records, glossary) if glossary and not checked else best

    def check(self, row: Any, text: str) -> Verdict:
        """What is wrong with a text about a row, whoever wrote it."""
        check_limit(len(text), MAX_TEXT_CHARACTERS, "characters in the text")
        return self.verifier().check(self.records(row), unicodedata.normalize("NFC", text))

    def verifier(self) -> Verifier:
        if not isinstance(self.engine, Verifier):
            raise UnsupportedError(
                f"This {self.learner_name} model cannot check texts. "
                "A phrasebook model of rows or events can."
            )
        return self.engine

    def parse(self, text: str) -> tuple[Record, ...]:
        """The records that a text expresses. Empty when it has no parse."""
        if not isinstance(self.engine, Parser):
            raise self._cannot("parse")
        check_limit(len(text), MAX_TEXT_CHARACTERS, "characters in the text")
        return self.engine.parse(text)

    def select(self, events: Iterable[Record], seed: int = 0) -> Iterator[Record]:
        """The events worth a comment, from a stream in time order."""
        if self.selection is None:
            raise self._cannot("select")
        return self.selection.selector.select(self.selection.probabilities, events, seed)

    def describe(self) -> list[Section]:
        """What the model learned."""
        settings = {"domain": self.domain_name, "learner": self.learner_name}
        settings["abilities"] = ", ".join(self.abilities)
        for name, value in attrs.asdict(self.options, recurse=False).items():
            settings[name] = ",".join(value) if isinstance(value, tuple) else str(value)
        sections = [Section("Model", ("setting", "value"), list(settings.items()))]
        if self.selection:
            ranked = sorted(self.selection.probabilities.items(), key=lambda pair: -pair[1])
            rows = [(kind, f"{probability:.3f}") for kind, probability in ranked]
            title = f"Chance of a comment ({self.selection.name})"
            sections.append(Section(title, ("event type", "probability"), rows))
        return sections + self.engine.describe()

    def book(self) -> str:
        """The model as text, which `load` and `with_book` read."""
        return join_settings(self._written().lines, self._settings())

    def with_book(self, text: str, *, registry: Registry | None = None) -> Model:
        """This model with an edited book."""
        registry = registry or Registry()
        learner = registry.learner(self.learner_name)
        engine = learner.read_book(lines_of(text), self.engine, self.options, registry)
        return evolve(self, engine=engine, report=())._with_fields()

    def unusable(self) -> dict[int, str]:
        """The lines of the book that can never apply, by number, each with its cause and cure."""

        def read(name: str, cell: str) -> Value:
            try:
                return self.records({name: cell})[0].get(name)
            except InputError:
                return None

        return dict(self._written().unusable(read))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_model_file(Path(path), self._settings() | {"engine": self.engine.state()})

    def _settings(self) -> dict[str, Any]:
        """All that is saved but the engine."""
        settings = {
            "domain": self.domain_name,
            "learner": self.learner_name,
            "options": attrs.asdict(self.options),
            "schema": attrs.asdict(self.schema),
        }
        if self.selection:
            settings["selector"] = self.selection.name
            settings["probabilities"] = dict(self.selection.probabilities)
        if self.guard:
            settings["guard"] = attrs.asdict(self.guard)
        return settings

    def _written(self) -> Written:
        if not isinstance(self.engine, Written):
            raise UnsupportedError(
                f"Only phrasebook models have a book of phrases, and this is {self.learner_name}."
            )
        return self.engine

    def _with_fields(self) -> Model:
        schema = self.domain.with_fields(self.schema, self._written().field_types())
        return evolve(self, schema=schema)

    def _cannot(self, ability: str) -> UnsupportedError:
        return UnsupportedError(
            f"This {self.learner_name} model of {self.domain_name} data cannot {ability}. "
            f"It can: {', '.join(self.abilities) or 'nothing'}."
        )


def load(
    path: str | os.PathLike[str],
    *,
    options: Mapping[str, object] | None = None,
    registry: Registry | None = None,
) -> Model:
    """Open a model file or a book. `options` changes its decoding options, such as `k`."""
    path, registry = Path(path), registry or Registry()
    if is_book(path):
        text = read_book_file(path)
        with located(path):
            model = from_book(text, options=options, registry=registry)
        report_unusable(model, path)
        return model
    return _build(read_model_file(path), (), options or {}, registry, damaged(path))


def from_book(
    text: str, *, options: Mapping[str, object] | None = None, registry: Registry | None = None
) -> Model:
    """The model that a book's text is."""
    lines = lines_of(text)
    content = {"domain": DEFAULT_DOMAIN, "learner": DEFAULT_LEARNER, "options": {}}
    content |= {"schema": {"scope": Scope.ALL}} | settings_in(lines)
    return _build(content, lines, options or {}, registry or Registry(), InputError(DAMAGED))


def report_unusable(model: Model, path: Path) -> None:
    for number, fault in model.unusable().items():
        logging.getLogger("nlgkit").warning("%s: line %d: %s", path, number, fault)


def _build(
    content: Mapping[str, Any],
    lines: Sequence[str],
    options: Mapping[str, object],
    registry: Registry,
    damage: NlgkitError,
) -> Model:
    """The model of a file, whose engine is in `content` or is the book in `lines`."""
    import cattrs

    try:
        name, domain = content["learner"], content["domain"]
        learner = registry.learner(name)
        allowed = decoding_options(learner.options)
        for option in options:
            if option.replace("-", "_") not in allowed:
                raise unknown(f"decoding option of {name}", option, allowed)
        settings = build_options(learner.options, {**content["options"], **options}, name)
        schema = cattrs.Converter().structure(content["schema"], Schema)
        # A book that is written by hand has no details yet.
        if schema.details or not lines:
            registry.domain(domain).check_schema(schema)
        if lines:
            engine = learner.read_book(lines, None, settings, registry)
        else:
            engine = learner.load(content["engine"], schema, settings, registry)
        if isinstance(engine, Glossed) and (glossary := registry.domain(domain).glossary):
            engine = engine.with_glossary(glossary)
        selection = None
        if selector := content.get("selector"):
            probabilities = {k: float(p) for k, p in content["probabilities"].items()}
            selection = Selection(selector, registry.selector(selector), probabilities)
        model = Model(domain, name, settings, schema, registry.domain(domain), engine, selection)
        if "guard" in content and hasattr(settings, "raw"):
            model = evolve(model, guard=cattrs.Converter().structure(content["guard"], Guard))
        return model._with_fields() if lines else model
    except NlgkitError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        ExceptionGroup,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise damage from error
