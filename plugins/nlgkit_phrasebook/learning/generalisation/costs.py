"""What a sentence costs. Wording that many examples share is the likeliest to be true and apt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import exp, log, log1p

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import has_verb
from nlgkit_phrasebook.learning.sentences import END, START, Gram, Sentence, Token, padded
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    DOUBT_COST,
    FLUENCY_WEIGHT,
    FRAGMENT_WEIGHT,
    HALF_BONUS,
    RARE_WORD_COST,
    REPEAT_WEIGHT,
    SENTENCE_COST,
    WORD_BONUS,
)


class Costs:
    """A token costs by its chance after the last two, among the rows that allow it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        counts = Counter[bool]()
        for sentence, used in corpus.uses.items():
            counts[has_verb(sentence)] += used.bit_count()
        # Where most sentences have a verb, one without is likely to be a fragment.
        self._fragment = FRAGMENT_WEIGHT * max(0, log((counts[True] + 1) / (counts[False] + 1)) - 1)
        self._known: dict[tuple[Gram, Token], float] = {}

    def of_span(self, tokens: Sequence[Token], start: Gram = ()) -> float:
        keys = (*start, *(token.key for token in tokens))
        places = enumerate(tokens, len(start))
        return sum(self._step(keys[max(0, at - 2) : at], token) for at, token in places)

    def of_sentence(self, sentence: Sentence, used: int) -> float:
        body = (*sentence[: len(padded(sentence)) - 2], Token(END))
        typed = frozenset(c for token in body for c in token.conditions if c.feature.name == TYPE)
        tokens = [t._replace(conditions=t.conditions | typed) for t in body] if typed else body
        cost = self.of_span(tokens, (START,)) - REPEAT_WEIGHT * log(used.bit_count())
        cost += self._fragment * (not has_verb(sentence))
        # Never below zero, or a plan would say whatever it could.
        return SENTENCE_COST + log1p(exp(min(cost, 500)))

    def _step(self, history: Gram, token: Token) -> float:
        if (history, token) not in self._known:
            evidence, used = self._corpus.evidence, self._corpus.used
            scope = evidence.holding(token.conditions)
            scope &= evidence.given(token.slot.name) if token.slot else scope
            chance = (used(token.key) & scope).bit_count() / (scope.bit_count() + 1) / 10 + 1e-4
            for size in range(1, len(history) + 1):
                before, after = used(*history[-size:]), used(*history[-size:], token.key)
                # A text's own use of a word is little evidence for it.
                tried, taken = (max(0, (own & scope).bit_count() - 0.7) for own in (before, after))
                chance = (taken + 2 * chance) / (tried + 2)
            count = used(token.key).bit_count()
            cost = -FLUENCY_WEIGHT * log(chance) - WORD_BONUS * count / (count + HALF_BONUS)
            if self._corpus.vocabulary.is_content(token.key):
                cost += RARE_WORD_COST / max(1, count) * (0.3 if token.says else 1)
            self._known[history, token] = cost + DOUBT_COST * token.is_guess
        return self._known[history, token]
