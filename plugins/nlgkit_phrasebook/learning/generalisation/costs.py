"""What a sentence costs. Wording that many examples share is the likeliest to be true and apt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from math import exp, log, log1p

from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.slips import Slips
from nlgkit_phrasebook.learning.grammar import SEPARATORS, VERBAL, has_verb
from nlgkit_phrasebook.learning.sentences import END, START, Gram, Sentence, Token, padded
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    FLUENCY_WEIGHT,
    FRAGMENT_WEIGHT,
    GUESS_COST,
    HALF_BONUS,
    MANY_TEXTS,
    OFTEN,
    RARE_JOIN_SHARE,
    RARE_WORD_COST,
    REPEAT_WEIGHT,
    SENTENCE_COST,
    SHARED_ODDS,
    SLIP_COST,
    STRANGER_COST,
    SUPPORT,
    UNSEEN_JOIN_COST,
    UNSEEN_LINK,
    WORD_BONUS,
)

# Nearly anything may stand beside these.
_LOOSE = frozenset([START, ","])


class Costs:
    """A token costs by its chance after the last two, among the rows that allow it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._slips = corpus, Slips(corpus)
        counts = Counter[bool]()
        for sentence, used in corpus.uses.items():
            counts[has_verb(sentence)] += used.bit_count()
        # Where most sentences have a verb, one without is likely to be a fragment.
        self._fragment = FRAGMENT_WEIGHT * max(0, log((counts[True] + 1) / (counts[False] + 1)) - 1)
        self._known: dict[tuple[Gram, Token], float] = {}
        self._links = {link for each in corpus.uses for link in self._dependents(each)}
        self._joins = Counter[tuple[str, str]]()
        for sentence, used in corpus.uses.items():
            self._joins.update(dict.fromkeys(pairwise(self._shapes(sentence)), used.bit_count()))
        self._marks = cache(self._find_marks)
        size = len(corpus.texts)
        self._enough = max(1, min(SUPPORT, size / 60), RARE_JOIN_SHARE * size)

    def of_change(self, old: Sentence, new: Sentence) -> int:
        """What a cut or a swap adds: joins that no text shows, and rare words."""
        if not new:
            return 0
        rare = sum(map(self._doubt, new)) - sum(map(self._doubt, old))
        joins = self._of_joins(new) - self._of_joins(old)
        joins += self._fragment * (has_verb(old) and not has_verb(new))
        slips = SLIP_COST * max(0, self._slips.count(new) - self._slips.count(old))
        return round(max(0, joins) + max(0, rare) + slips + STRANGER_COST * self._strangers(new))

    def _strangers(self, sentence: Sentence) -> int:
        """How many wordings have neither of their neighbours in any text."""
        keys, used, count = padded(sentence), self._corpus.used, 0
        for says, run in groupby(
            range(len(keys) - 2), lambda at: sentence[at].is_wording and sentence[at].says
        ):
            if says and (places := list(run)):
                first, last = places[0], places[-1] + 1
                count += not (used(*keys[first : first + 2]) or used(*keys[last : last + 2]))
        return count

    def _doubt(self, token: Token) -> float:
        is_explained = token.says or any(c.feature.test == "value" for c in token.conditions)
        return GUESS_COST * token.is_guess if is_explained else self._rarity(token)

    def _of_joins(self, sentence: Sentence) -> float:
        cost = UNSEEN_JOIN_COST * sum(
            (_LOOSE.isdisjoint(pair) or 0.2) * (1 - count / self._enough) ** 2
            for pair in pairwise(self._shapes(sentence))
            if (count := self._joins.get(pair, 0)) < self._enough
        )
        return cost + UNSEEN_LINK * len(set(self._dependents(sentence)) - self._links)

    def _dependents(self, sentence: Sentence) -> Iterator[tuple[str, str, str]]:
        """Each verb, with each preposition or conjunction after it and the fact that follows."""
        verb = link = ""
        for token in sentence:
            if token.tag in VERBAL and not token.slot:
                verb, link = self._corpus.vocabulary.stem(token.key), ""
            elif token.tag in ("preposition", "conjunction") and not link:
                link = token.key
            if token.facts and token.tag != "preposition":
                yield from [(verb, link, token.facts[0])] * bool(verb and link)
                link = ""

    def _shapes(self, sentence: Sentence) -> Iterator[str]:
        """Its keys, with one for all of a column's words, and for words that only agree."""
        yield START
        for token in sentence:
            if token.slot:
                yield f"{{{token.slot.name}}}"
            elif token.key in SEPARATORS | SENTENCE_ENDS or token.tag == "conjunction":
                yield ","
            elif token.key in self._corpus.language.articles:
                yield "(article)"
            elif token.says and token.tag not in {*VERBAL, "preposition"}:
                yield f"{{{token.says[0]}}}"
            else:
                yield self._corpus.vocabulary.stem(token.key)

    def _rarity(self, token: Token) -> float:
        is_content = self._corpus.vocabulary.is_content(token.key)
        return is_content * RARE_WORD_COST / max(1, self._corpus.used(token.key).bit_count())

    def of_span(self, tokens: Sequence[Token], start: Gram = ()) -> float:
        keys = (*start, *(token.key for token in tokens))
        places = enumerate(tokens, len(start))
        return sum(self._step(keys[max(0, at - 2) : at], token) for at, token in places)

    def of_sentence(self, sentence: Sentence, used: int) -> float:
        body = (*sentence[: len(padded(sentence)) - 2], Token(END))
        typed = frozenset(c for token in body for c in token.conditions if c.feature.name == TYPE)
        tokens = [t._replace(conditions=t.conditions | typed) for t in body] if typed else body
        cost = self.of_span(tokens, (START,)) - REPEAT_WEIGHT * log(used.bit_count())
        cost += self._of_joins(sentence)
        # Never below zero, or a plan would say whatever it could.
        cost = SENTENCE_COST + log1p(exp(min(cost, 500)))
        cost += SLIP_COST * (self.own_slips(sentence) + self._is_untyped(sentence, typed))
        return cost + self._fragment * (not has_verb(sentence))

    def own_slips(self, sentence: Sentence) -> int:
        """Many texts have many writers. In a few, what looks like a slip is likelier a style."""
        return self._slips.count(sentence) if len(self._corpus.texts) >= MANY_TEXTS else 0

    def _is_untyped(self, sentence: Sentence, typed: frozenset[Condition]) -> bool:
        """Whether an opening lacks the words that most of its type have: "the [only] pub"."""
        marks = self._marks(self._corpus.evidence.holding(typed)) if typed else ()
        return bool(marks) and not any(token.key in marks for token in sentence)

    def _find_marks(self, rows: int) -> frozenset[str]:
        """The words that set some rows' texts apart, if most of those texts have one."""
        corpus, size = self._corpus, rows.bit_count()
        rest = max(1, len(corpus.texts) - size)
        marks = {
            gram[0]: used & rows
            for gram, used in corpus.ties.grams.items()
            if len(gram) == 1 and gram[0][0] != "{"
            for count in [(used & rows).bit_count()]
            if count >= SUPPORT
            and count / size > 2 * SHARED_ODDS * (used & ~rows).bit_count() / rest
        }
        is_usual = any(used.bit_count() >= OFTEN * size for used in marks.values())
        return frozenset(marks if is_usual and size < rest / 2 else ())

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
            cost += self._rarity(token) * (0.3 if token.says else 1)
            self._known[history, token] = cost + GUESS_COST * token.is_guess
        return self._known[history, token]
