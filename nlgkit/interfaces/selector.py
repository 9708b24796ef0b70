"""The selector interface: which events of a stream to speak of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from nlgkit.data.dataset import Dataset
from nlgkit.interfaces.learner import Matching
from nlgkit.records import Record


class Selector(ABC):
    @abstractmethod
    def train(self, dataset: Dataset, matching: Matching | None) -> dict[str, float]:
        """The probability that an event draws a comment, by `Record.event_type`."""

    @abstractmethod
    def select(
        self, probabilities: Mapping[str, float], events: Iterable[Record], seed: int = 0
    ) -> Iterator[Record]:
        """The events to speak of. `events` are in time order, and may be still arriving."""
