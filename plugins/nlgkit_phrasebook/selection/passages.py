"""An input's candidate passages, and the order in which whole texts are tried."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from nlgkit.glossary import Reading
from nlgkit.records import Record
from nlgkit_phrasebook.book import Slot
from nlgkit_phrasebook.planning import Piece, Situation
from nlgkit_phrasebook.rows import Place, Row
from nlgkit_phrasebook.selection.inputs import field_of
from nlgkit_phrasebook.settings import CANDIDATES


class Sentence(NamedTuple):
    pieces: tuple[Piece, ...]
    texts: dict[Slot, str]
    says: frozenset[str]
    # What the domain's glossary makes of it.
    reading: Reading | None = None


class Candidate(NamedTuple):
    # How many of the requirements it meets, and how near it is to the consensus.
    met: int
    score: float
    sentences: list[Sentence]


class Case(NamedTuple):
    """An input, as the book sees it."""

    records: Sequence[Record]
    row: Row
    places: Mapping[str, Sequence[Place]]
    texts: dict[str, dict[Slot, str | None]]
    situation: Situation
    # Sets of fields, one of which must be said: a required type needs any of its fields.
    due: list[set[str]]

    def unsaid(self, sentences: Sequence[Sentence]) -> list[str]:
        return [min(fields) for fields in self.due if not meets(sentences, fields)]


def meets(sentences: Iterable[Sentence], fields: set[str]) -> bool:
    return any(field_of(name) in fields for each in sentences for name in each.says)


def attempts(ranked: list[list[Candidate]], n: int) -> Iterator[list[Candidate]]:
    """The best passages, and then the same with one passage changed, the least loss first."""
    best = [own[0] for own in ranked]
    yield best
    changes = ((at, each) for at, own in enumerate(ranked) for each in own[1:])
    by_loss = sorted(changes, key=lambda change: best[change[0]].score - change[1].score)
    for at, each in islice(by_loss, 2 * n + CANDIDATES - 1):
        yield [*best[:at], each, *best[at + 1 :]]
