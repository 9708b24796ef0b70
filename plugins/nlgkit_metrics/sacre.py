"""BLEU, chrF and TER, through sacreBLEU (Post 2018)."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from nlgkit import Metric, Statistics
from nlgkit_metrics.script import tokeniser_for

_PART = 200


class _SacreMetric(Metric):
    """sacreBLEU's statistics by segment, which its own significance tests use too."""

    def __init__(self) -> None:
        # A score from statistics does not depend on the tokeniser.
        self._aggregator = self._scorer("13a")

    @abstractmethod
    def _scorer(self, tokeniser: str) -> Any: ...

    def statistics(
        self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Sequence[Statistics]:
        scorer, rows = self._scorer(tokeniser_for(references)), []
        # In parts, since sacreBLEU holds the n-grams of all that it is given.
        for at in range(0, len(hypotheses), _PART):
            # It wants a stream for each reference, with None where a segment has fewer.
            streams = list(zip_longest(*references[at : at + _PART]))
            rows += scorer._extract_corpus_statistics(hypotheses[at : at + _PART], streams)
        return rows

    def aggregate(self, totals: Statistics) -> float:
        return float(self._aggregator._compute_score_from_stats(list(totals)).score)


class Bleu(_SacreMetric):
    def _scorer(self, tokeniser: str) -> BLEU:
        return BLEU(lowercase=True, tokenize=tokeniser, force=True)

    def settings(self, references: Sequence[Sequence[str]]) -> str:
        return f"lower-cased, tokeniser {tokeniser_for(references)}"

    def sentence_scorer(self, corpus: Sequence[str]) -> Callable[[str, str], float]:
        # Without the effective order, a text of under four words scores 0.
        tokeniser = tokeniser_for([[text] for text in corpus])
        scorer = BLEU(lowercase=True, tokenize=tokeniser, effective_order=True)
        return lambda text, reference: scorer.sentence_score(text, [reference]).score


class Chrf(_SacreMetric):
    def _scorer(self, tokeniser: str) -> CHRF:
        return CHRF()

    def settings(self, references: Sequence[Sequence[str]]) -> str:
        return "cased, character 6-grams, beta 2"


class Ter(_SacreMetric):
    def _scorer(self, tokeniser: str) -> TER:
        return TER()

    def statistics(
        self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Sequence[Statistics]:
        if tokeniser_for(references) != "13a":
            hypotheses = [" ".join(text) for text in hypotheses]
            references = [[" ".join(text) for text in own] for own in references]
        return super().statistics(hypotheses, references)

    def settings(self, references: Sequence[Sequence[str]]) -> str:
        unit = "words" if tokeniser_for(references) == "13a" else "characters"
        return f"lower-cased, edits of {unit}, lower is better"
