"""The three decoders. They differ in when the language model gets its say."""

from abc import abstractmethod

from nlgkit import DEFAULT_BEAM, Decoder, Hypothesis, LanguageModel, NgramTable
from nlgkit.errors import InputError
from nlgkit.forest import Forest

MAX_BEAM = 10_000


class _Search(Decoder):
    @abstractmethod
    def _plan(self, k: int, beam: int, lm: LanguageModel | None) -> tuple[int, NgramTable | None]:
        """How many texts to find, and the table to search with."""

    def decode(
        self,
        forest: Forest,
        k: int = 1,
        *,
        lm: LanguageModel | None = None,
        lm_weight: float = 1.0,
        beam: int = DEFAULT_BEAM,
    ) -> list[Hypothesis]:
        from nlgkit_decoders.chart import best_derivations

        if not (1 <= k <= MAX_BEAM and 1 <= beam <= MAX_BEAM):
            raise InputError(f"k and the beam go from 1 to {MAX_BEAM:,}, not {k} and {beam}.")
        count, table = self._plan(k, beam, lm)
        found = []
        for edges, words, sources in best_derivations(forest, count, beam, table, lm_weight):
            lm_score = lm.score(words) if lm else 0.0
            score = float(forest.scores[edges].sum()) + lm_weight * lm_score
            found.append(Hypothesis(tuple(words), score, lm_score, tuple(edges), tuple(sources)))
        return sorted(found, key=lambda each: -each.score)[:k]


class Viterbi(_Search):
    """One text: the best by the forest's own scores."""

    def _plan(self, k: int, beam: int, lm: LanguageModel | None) -> tuple[int, NgramTable | None]:
        return 1, None


class KBest(_Search):
    """The best texts by the forest's own scores. A language model reranks `beam` of them."""

    def _plan(self, k: int, beam: int, lm: LanguageModel | None) -> tuple[int, NgramTable | None]:
        return max(k, beam) if lm else k, None


class Cube(_Search):
    """Cube pruning. A model that is not a table reranks the `beam` best that its guide finds."""

    def _plan(self, k: int, beam: int, lm: LanguageModel | None) -> tuple[int, NgramTable | None]:
        if lm is None:
            return k, None
        return (k, lm.table) if lm.table else (max(k, beam), lm.guide)
