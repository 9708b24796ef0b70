"""Making one side's sentence serve the other: "{home} beat {away}" gives "{away} beat {home}"."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.partners import Pair, is_side
from nlgkit_phrasebook.learning.sentences import Sentence, Token, slots_of

_TURNED = {"<": ">", ">": "<"}


class Mirror:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._scores, self._sides = next(self._contests(), (("", ""), ("", "")))
        self.applies, pairs = all(self._sides), [self._sides]
        # Some writers always give the home score first, and others the winner's.
        self._is_turned = all(
            any(gram[::2] == (f"{{{a}}}", f"{{{b}}}") for gram in corpus.ties.grams)
            for a, b in permutations(self._scores)
        )
        pairs += [self._scores] * self._is_turned
        self._other = {a: b for pair in pairs for a, b in permutations(pair)}

    def _contests(self) -> Iterator[tuple[Pair, Pair]]:
        """Two scores, and the two names that they belong to."""
        corpus, kinds = self._corpus, self._corpus.profile.kinds
        for scores in (pair for pair in corpus.pairs if kinds[pair[0]] == "number"):
            for sides in permutations(sorted(corpus.proper), 2):
                if is_side(sides[0], *scores) and is_side(sides[1], *scores[::-1]):
                    yield scores, sides

    def of(self, sentence: Sentence) -> Sentence | None:
        """None unless a verb alone stands between the sides, and no word tells which is which."""
        places = [at for at, t in enumerate(sentence) if t.slot and t.slot.name in self._sides]
        if len(places) != 2 or not slots_of(sentence).issuperset(self._scores):
            return None
        between = [t for t in sentence[places[0] + 1 : places[1]] if t.tag != "determiner"]
        if len(between) != 1 or between[0].tag != "verb" or not self._corpus.compares(between[0]):
            return None
        if not all(self._is_impartial(each) for each in sentence if each != between[0]):
            return None
        return tuple(map(self._turned, sentence))

    def _is_impartial(self, token: Token) -> bool:
        corpus = self._corpus
        if token.slot:
            # A score in one cell, or a third team's name, would stay as it was.
            name = token.slot.name
            is_own = name in self._scores or name in self._sides
            return is_own or not any(
                name in (*pair, *corpus.operands.get(pair[0], ())) for pair in corpus.pairs
            )
        names_side = not corpus.vocabulary.columns_named(token.key).isdisjoint(self._sides)
        is_plain = not corpus.vocabulary.is_content(token.key) or corpus.is_neutral(token)
        return is_plain and not names_side

    def _turned(self, token: Token) -> Token:
        if token.slot and (name := self._other.get(token.slot.name)):
            key = token.key.replace(token.slot.name, name, 1)
            token = token._replace(key=key, slot=token.slot._replace(name=name))
        conditions = frozenset(map(self._condition, token.conditions))
        return token._replace(conditions=conditions, preferences=frozenset())

    def _condition(self, old: Condition) -> Condition:
        """The same test of the other side."""
        (test, name, other), corpus = old.feature, self._corpus
        turned = frozenset(_TURNED.get(each, each) for each in old.outcomes)
        if {name, other} == set(self._scores):
            return old._replace(outcomes=turned)
        if test == "order":
            is_gap = set(corpus.operands.get(name, ())) == set(self._scores)
            if is_gap and isinstance(other, float) and "abs(" not in corpus.computed[name]:
                return Condition(old.feature._replace(other=-other), turned)
            return old
        names = {a: b for pair in (self._sides, self._scores) for a, b in permutations(pair)}
        return old._replace(feature=old.feature._replace(name=names.get(name, name)))
