"""The metric interface: statistics by segment, then a score from their sum."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from nlgkit.errors import InputError

Statistics: TypeAlias = Sequence[float]


class Metric(ABC):
    """Compares texts with references. `references[i]` holds all those of `hypotheses[i]`."""

    # Whether folds are scored as one corpus. Otherwise their scores are averaged.
    pooled = True

    @abstractmethod
    def statistics(
        self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Sequence[Statistics]:
        """One row of numbers for each hypothesis, all of one length."""

    @abstractmethod
    def aggregate(self, totals: Statistics) -> float:
        """The score of a corpus, from the column sums of its rows."""

    def settings(self, references: Sequence[Sequence[str]]) -> str:
        """What to print beside the score, such as the tokeniser that these references get."""
        return ""

    def score(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> float:
        check_references(hypotheses, references)
        return self.aggregate(total(self.statistics(hypotheses, references)))

    def sentence_scorer(self, corpus: Sequence[str]) -> Callable[[str, str], float]:
        """A function that scores one hypothesis against one reference, for use in training.

        Whatever the metric learns from references, such as NIST's weights, comes from `corpus`.
        """
        return lambda text, reference: self.aggregate(self.statistics([text], [[reference]])[0])


def total(rows: Iterable[Statistics]) -> list[float]:
    return [sum(column) for column in zip(*rows, strict=True)]


def check_references(hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> None:
    if len(hypotheses) != len(references):
        raise InputError(
            f"There are {len(hypotheses)} hypotheses but references for {len(references)}."
        )
    if not hypotheses:
        raise InputError("There are no texts to score.")
    for number, own in enumerate(references, 1):
        if isinstance(own, str) or not own or not all(each.strip() for each in own):
            raise InputError(f"Hypothesis {number} needs a list of references, none of them empty.")
