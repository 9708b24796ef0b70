"""NIST (Doddington 2002), as the script mteval-v13a computes it.

The script takes the same number of references for every segment, so missing ones are blank. They
lower the mean reference length, and with it the length penalty. We do the same, to get its scores.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import TypeAlias

from nlgkit import Metric, Statistics
from nlgkit_metrics.script import tokeniser_for

ORDER = 5
# The length penalty is one half for a text of two thirds of the reference's length.
_BETA = math.log(2) / math.log(1.5) ** 2

Ngram: TypeAlias = tuple[str, ...]
Ngrams: TypeAlias = Counter[Ngram]


class Nist(Metric):
    """A row holds, for each order, the information matched; for each order, the hypothesis's
    n-grams; then the mean length of the references."""

    pooled = False

    def statistics(
        self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Sequence[Statistics]:
        count = _ngram_counter(tokeniser_for(references))
        information = _information(count(text) for own in references for text in own)
        most = max(map(len, references), default=1)
        return [
            _row(count(text), [count(each) for each in own], most, information)
            for text, own in zip(hypotheses, references, strict=True)
        ]

    def aggregate(self, totals: Statistics) -> float:
        matched, written = totals[:ORDER], totals[ORDER : 2 * ORDER]
        expected_length = totals[2 * ORDER]
        if not written[0] or not expected_length:
            return 0.0
        ratio = min(1.0, written[0] / expected_length)
        precision = sum(bits / max(n, 1) for bits, n in zip(matched, written, strict=True))
        return precision * math.exp(-_BETA * math.log(ratio) ** 2)

    def settings(self, references: Sequence[Sequence[str]]) -> str:
        return f"{ORDER}-grams, lower-cased, tokeniser {tokeniser_for(references)}"

    def sentence_scorer(self, corpus: Sequence[str]) -> Callable[[str, str], float]:
        count = _ngram_counter(tokeniser_for([[text] for text in corpus]))
        information = _information(map(count, corpus))

        @lru_cache(maxsize=1 << 16)
        def score(text: str, reference: str) -> float:
            return self.aggregate(_row(count(text), [count(reference)], 1, information))

        return score


def _ngram_counter(tokeniser: str) -> Callable[[str], Ngrams]:
    """A function from a text to its n-grams. The empty n-gram counts the words."""
    from sacrebleu.metrics.bleu import BLEU

    split = BLEU(tokenize=tokeniser).tokenizer

    @lru_cache(maxsize=1 << 13)
    def count(text: str) -> Ngrams:
        words = split(text.lower()).split()
        shifted = [words[i:] for i in range(ORDER)]
        orders = [zip(*shifted[: n + 1], strict=False) for n in range(ORDER)]
        ngrams: Ngrams = Counter(chain(*orders))
        ngrams[()] = len(words)
        return ngrams

    return count


def _information(references: Iterable[Ngrams]) -> Callable[[Ngram], float]:
    """The bits in an n-gram's last word, given the others. An unseen n-gram counts as seen once."""
    counts: Ngrams = Counter()
    for ngrams in references:
        counts.update(ngrams)
    return cache(lambda ngram: math.log2((counts[ngram[:-1]] or 1) / (counts[ngram] or 1)))


def _row(
    hypothesis: Ngrams,
    references: Sequence[Ngrams],
    sets: int,
    information: Callable[[Ngram], float],
) -> Statistics:
    most: dict[Ngram, int] = {}
    for reference in references:
        for ngram in filter(reference.__contains__, hypothesis):
            if (count := reference[ngram]) > most.get(ngram, 0):
                most[ngram] = count
    matched = [0.0] * ORDER
    for ngram, count in most.items():
        if ngram:
            matched[len(ngram) - 1] += information(ngram) * min(count, hypothesis[ngram])
    return [*matched, *_written(hypothesis[()]), sum([each[()] for each in references]) / sets]


@cache
def _written(words: int) -> list[int]:
    """How many n-grams of each order a text of this many words has."""
    return [max(0, words - n) for n in range(ORDER)]
