"""The learner interface: a learner turns a dataset into an engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar, runtime_checkable

from attrs import field, frozen

from nlgkit.check import Verdict
from nlgkit.data.dataset import Dataset, Example, Schema
from nlgkit.errors import UnsupportedError
from nlgkit.glossary import Glossary
from nlgkit.interfaces.options import NoOptions, checked_seed
from nlgkit.interfaces.registry import Registry
from nlgkit.records import Record, Value

if TYPE_CHECKING:
    from nlgkit.models.model import Model

OptionsT = TypeVar("OptionsT")
T = TypeVar("T")

# JSON, with numpy arrays of numbers allowed at any depth.
State: TypeAlias = dict[str, Any]
# Example id -> the candidate that its text is about. A text about nothing is left out.
Matching: TypeAlias = Mapping[str, Record]
# Gives a language model's answer to a prompt.
Assistant: TypeAlias = Callable[[str], str]
# Called with a task, the steps done and the steps in all.
Progress: TypeAlias = Callable[[str, int, int], None]


@frozen
class Span:
    """`text[start:end]` speaks of the input's record at this index, and of this field if named."""

    start: int
    end: int
    record: int
    field: str | None = None


@frozen
class Generation:
    """A text, where its words came from, and the fields that it had to say and did not."""

    text: str
    spans: tuple[Span, ...] = ()
    unsaid: tuple[str, ...] = ()


@frozen
class Trace:
    """How a book dealt with one input. The keys are the numbers of its lines."""

    # The sentence that each line wrote, in the text's order, and why each other was passed over.
    used: Mapping[int, str] = field(factory=dict)
    passed: Mapping[int, str] = field(factory=dict)
    # What the book lacks for a refused input, in words that like inputs share.
    needs: tuple[str, ...] = ()
    # The choices that were made within the lines.
    branches: frozenset[Hashable] = field(default=frozenset(), repr=False)


@frozen
class Section:
    """One table of a report."""

    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


class Engine(ABC):
    """What a learner learned. It is immutable, safe to share between threads, and picklable.

    An engine gains abilities by having the methods of `Realiser`, `Parser` and `Verifier`.
    """

    @abstractmethod
    def state(self) -> State:
        """All that `Learner.load` needs to rebuild this engine."""

    def describe(self) -> list[Section]:
        """What `nlgkit inspect` shows."""
        return []


@runtime_checkable
class Realiser(Protocol):
    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        """From one to `n` distinct texts, best first, or else `CannotSayError` with the reason."""


@runtime_checkable
class Parser(Protocol):
    def parse(self, text: str) -> tuple[Record, ...]:
        """The records that a text expresses. Empty when it has no parse."""


@runtime_checkable
class Verifier(Protocol):
    def check(self, records: Sequence[Record], text: str) -> Verdict:
        """What is wrong with a text about these records, whoever wrote it."""


@runtime_checkable
class Glossed(Protocol):
    """An engine that learned with its domain's glossary, and needs it again after loading."""

    def with_glossary(self, glossary: Glossary) -> Engine: ...

    def keeps_to_glossary(self) -> bool:
        """Whether, with its options, it gives only texts that the glossary has checked."""


@runtime_checkable
class Written(Protocol):
    """An engine that is a book: lines of text that a user can edit. They are numbered from 1."""

    @property
    def lines(self) -> Sequence[str]: ...

    def field_types(self) -> Mapping[str, str]:
        """The fields that it reads, for `Domain.with_fields`."""

    def known_values(self, field: str) -> Sequence[str] | None:
        """Some values of a field, or None if no text says it or depends on it."""

    def unusable(self, read: Callable[[str, str], Value]) -> Mapping[int, str]:
        """The lines that can never apply, and why. `read` gives the value of a field's cell."""


@runtime_checkable
class Traceable(Protocol):
    def trace(self, records: Sequence[Record], text: str | None, passed: bool = True) -> Trace:
        """How it came to write this text, or to refuse. `passed` asks for the unused lines too."""


@frozen
class Training:
    """An engine, and what its learner concluded about the training texts."""

    engine: Engine
    matching: Matching | None = None
    # Example id -> (line of the text, record id) pairs.
    alignments: Mapping[str, frozenset[tuple[int, str]]] | None = None
    report: Sequence[Section] = ()


@frozen
class Context:
    """What a learner may use while it trains."""

    registry: Registry = field(factory=Registry)
    seed: int = field(default=0, converter=checked_seed)
    progress: Progress | None = None
    # The domain's, if it has one.
    glossary: Glossary | None = None

    def track(self, steps: Sequence[T], task: str) -> Iterable[T]:
        """Iterate over `steps`, reporting progress."""
        report = self.progress or (lambda *_: None)
        try:
            for done, step in enumerate(steps):
                report(task, done, len(steps))
                yield step
        finally:
            report(task, len(steps), len(steps))


class Learner(ABC, Generic[OptionsT]):
    """A method of learning. Its module should import quickly, and leave heavy imports to use."""

    # An attrs class whose fields are declared with `nlgkit.option`.
    options: type[Any] = NoOptions
    # Whether its engines are `Written`. It then has `read_book`, `merge_book` and `assist`.
    has_book = False

    def refusal(self, dataset: Dataset) -> str | None:
        """Why this learner cannot learn from this data, if so: "it needs flat records"."""
        return None

    def needs_gold(self, options: OptionsT) -> bool:
        """Whether the options ask to train on the gold matching."""
        return False

    @abstractmethod
    def train(self, dataset: Dataset, options: OptionsT, context: Context) -> Training:
        """Learn. The same dataset, options and seed give the same engine."""

    @abstractmethod
    def load(self, state: State, schema: Schema, options: OptionsT, registry: Registry) -> Engine:
        """Rebuild an engine. Its decoding options may differ from those it was trained with."""

    def read_book(
        self, lines: Sequence[str], old: Engine | None, options: OptionsT, registry: Registry
    ) -> Engine:
        """The `Written` engine that has these lines, alone or in place of those of `old`."""
        raise UnsupportedError("This learner has no book. The phrasebook has one.")

    def merge_book(self, engine: Engine, lines: Sequence[str]) -> tuple[list[str], Section]:
        """A user's book with what an engine has newly learned, and a report on the two."""
        raise NotImplementedError

    def assist(
        self, model: Model, examples: Sequence[Example], assistant: Assistant, context: Context
    ) -> tuple[Model, list[Section]]:
        """The model with its book improved by an assistant, if that can be done, and a report."""
        raise NotImplementedError
