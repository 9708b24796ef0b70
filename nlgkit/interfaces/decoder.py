"""The decoder interface: a decoder finds the best texts in a forest."""

from abc import ABC, abstractmethod

from attrs import frozen

from nlgkit.forest import Forest
from nlgkit.interfaces.language_model import LanguageModel

DEFAULT_BEAM = 40


@frozen
class Hypothesis:
    """A text, with the best derivation that was found for it."""

    words: tuple[str, ...]
    # The sum of the edges' scores, plus `lm_weight * lm_score`.
    score: float
    # The language model's log-probability of the words, or 0 without one.
    lm_score: float
    # The derivation's edges, top-down and leftmost first.
    edges: tuple[int, ...]
    # For each word, the edge that wrote it.
    sources: tuple[int, ...]


class Decoder(ABC):
    @abstractmethod
    def decode(
        self,
        forest: Forest,
        k: int = 1,
        *,
        lm: LanguageModel | None = None,
        lm_weight: float = 1.0,
        beam: int = DEFAULT_BEAM,
    ) -> list[Hypothesis]:
        """Up to `k` distinct texts with valid derivations, best first. Empty if none was found.

        `beam` is how many hypotheses an inexact search keeps at each node.
        """
