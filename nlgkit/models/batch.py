"""Generating for a stream of inputs: in order, in flat memory, on any number of workers."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeAlias, TypeVar

from attrs import evolve, frozen

from nlgkit.errors import CannotSayError, InputError
from nlgkit.interfaces.domain import Input
from nlgkit.interfaces.learner import Generation
from nlgkit.models.model import Model
from nlgkit.runtime.parallel import Workers

T = TypeVar("T")

# The texts for one input, or the reason that it has none.
Answer: TypeAlias = list[Generation] | str
Answers: TypeAlias = list[tuple[Input, Answer]]


@frozen
class Request(Generic[T]):
    # Workers also format what they generate, or the caller's process would be the bottleneck.
    render: Callable[[Answers], T]
    variants: int = 1
    vary: bool = False
    seed: int = 0
    why: bool = False


@frozen
class Done(Generic[T]):
    """One batch: its size, the place and reason of each row with no text, and its output."""

    count: int
    problems: list[tuple[str, str]]
    output: T


def generate_batches(
    model: Model, batches: Iterable[Iterable[Input]], request: Request[T], workers: Workers
) -> Iterator[Done[T]]:
    if workers.local:
        return map(partial(_generate, model, request), batches)
    packed = pickle.dumps(model)
    work = partial(_generate_packed, hashlib.sha256(packed).digest(), packed, request)
    return workers.map(work, batches)


def _generate(model: Model, request: Request[T], batch: Iterable[Input]) -> Done[T]:
    # Reading all the rows first is quicker than taking turns: each job stays in the CPU's caches.
    rows = list(batch)
    answers = [(row, row.problem or _answer(model, request, row)) for row in rows]
    if request.why:
        answers = [(_traced(model, row, answer), answer) for row, answer in answers]
    problems = [(row.label, answer) for row, answer in answers if isinstance(answer, str)]
    return Done(len(answers), problems, request.render(answers))


def _answer(model: Model, request: Request[T], row: Input) -> Answer:
    try:
        return model.realise(row.records, request.variants, vary=request.vary, seed=request.seed)
    except (CannotSayError, InputError) as error:
        return str(error)


def _traced(model: Model, row: Input, answer: Answer) -> Input:
    if row.problem:
        return row
    trace = model.trace(row.records, None if isinstance(answer, str) else answer[0].text)
    used = [f"line {number}: {sentence}" for number, sentence in trace.used.items()]
    lines = defaultdict(list)
    for number, reason in trace.passed.items():
        lines[reason].append(number)
    passed = [f"not line {_listed(own)}: {reason}." for reason, own in lines.items()]
    return evolve(row, why=(*used, *(f"{need}." for need in trace.needs), *passed))


def _listed(numbers: list[int]) -> str:
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last


# A worker process keeps its last model between batches. The caller's process never fills this.
_unpacked: dict[bytes, Model] = {}


def _generate_packed(
    digest: bytes, packed: bytes, request: Request[T], batch: Iterable[Input]
) -> Done[T]:
    if (model := _unpacked.get(digest)) is None:
        _unpacked.clear()
        model = _unpacked[digest] = pickle.loads(packed)
    return _generate(model, request, batch)
