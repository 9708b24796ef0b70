"""What the spelling and meaning of some words show about whether they say a column."""

from __future__ import annotations

from functools import cache

from nlgkit_phrasebook.learning.alignment.codes import abbreviates
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Gram
from nlgkit_phrasebook.learning.terms import Terms, is_header
from nlgkit_phrasebook.learning.wording.cues import Cue
from nlgkit_phrasebook.rows import is_zero
from nlgkit_phrasebook.settings import STRONG, WEAK


class Hints:
    def __init__(self, name: str, corpus: Corpus) -> None:
        self._corpus, self._vocabulary = corpus, corpus.vocabulary
        self._flag, self._is_answer = corpus.flags.get(name), corpus.is_answer(name)
        # The words of an empty cell's flag may name that cell's column: "Available now".
        self.subject = (self._flag.column if self._flag else "") or name
        self._like = cache(self._is_like)

    def odds(self, terms: Terms, start: int, end: int, label: str, cue: Cue) -> float:
        keys = tuple(token.key for token in terms.sentence[start:end])
        is_named = self.subject in terms.named(start)
        is_named |= any(self._vocabulary.means(key, self.subject) for key in keys)
        is_initial = len(label) == 1 and label.isalpha() and keys[-1][0] == label
        is_like = self._like(keys, label, is_named and terms.is_denied(start))
        hints = WEAK * is_like + WEAK / 2 * (is_initial + is_named)
        return hints - self._doubts(terms, start, end, cue)

    def _is_like(self, keys: Gram, label: str, denies_column: bool) -> bool:
        """Whether some words look like a value, or mean the same: "burst" for `blow`."""
        flag, vocabulary = self._flag, self._vocabulary
        # "Free" may say a price of 0, and "pending" or "no date" an empty cell.
        lack = "none" if is_zero(label) else "missing" if flag and flag.kind == "empty" else ""
        return (
            any(abbreviates(label, key) for key in [*keys, " ".join(keys)])
            or ("_" in label and any(is_header(label, key) for key in keys))
            or bool(flag and any(map(flag.is_named, keys)))
            or (not self._is_answer and any(vocabulary.means(key, label) for key in keys))
            or bool(lack and (denies_column or any(lack in vocabulary.meanings(k) for k in keys)))
        )

    def _doubts(self, terms: Terms, start: int, end: int, cue: Cue) -> float:
        """What suggests that some words are about something else."""
        corpus, named = self._corpus, frozenset().union(*terms.names[start:end])
        others = named if self.subject not in named else frozenset()
        has_rival = any(
            self.subject not in tie.conditions[0].feature.names
            and tie.surprise > cue.odds + STRONG + WEAK
            and cue.holds & ~tie.holds
            for token in terms.sentence[start:end]
            for tie in corpus.ties.of(token.key)[:1]
        )
        is_taken = len(others) == 1 and corpus.is_answer(min(others))
        # "Arrested" is in just the texts with a suspect's age, whatever else those rows share.
        is_taken |= any(
            self.subject not in tie.conditions[0].feature.names
            and tie.holds == corpus.used(token.key)
            and tie.surprise > cue.odds + STRONG
            and 3 * (cue.holds & ~tie.holds).bit_count() > cue.holds.bit_count()
            for token in terms.sentence[start:end]
            for tie in corpus.ties.of(token.key)[:1]
        )
        # "Nine men" counts something, and is no yes or no.
        keys = (token.key for token in terms.sentence[start:end])
        is_taken |= self._is_answer and any(map(corpus.numerals.is_number_word, keys))
        # "Only" before a figure tells of that figure.
        last, following = terms.sentence[end - 1], terms.sentence[end : end + 1]
        is_degree = corpus.compares(last) and last.tag in ("adverb", "adjective")
        is_taken |= (
            is_degree and any(t.slot and t.tag == "number" for t in following) and end - start == 1
        )
        slight = bool(others) + has_rival + (end - start > 2) / 2 + terms.greets(start)
        return WEAK * slight + STRONG * (is_taken + terms.is_unit(start, end))
