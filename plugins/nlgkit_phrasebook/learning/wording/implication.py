"""What a value says of another without any word for it: a total, or an equal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations

from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import (
    Sentence,
    Text,
    Token,
    facts_of,
)
from nlgkit_phrasebook.learning.terms import Vocabulary
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import USUALLY


class Implications:
    def __init__(self, corpus: Corpus, parts: Mapping[str, str]) -> None:
        """`parts` gives the cell that each computed part comes from."""
        self._rows, self._vocabulary, self._parts = corpus.evidence.rows, corpus.vocabulary, parts
        self._lexicon = corpus.evidence.lexicon
        profile, stored = corpus.profile, corpus.vocabulary.columns
        # One name may stand for two columns, as the winner's and the best player's team.
        names = combinations(profile.named("category", "string"), 2)
        alike = [(a, b) for a, b in names if a in corpus.formats and b in profile.siblings(a)]
        # With nothing added to it, a fee is its own total.
        sums = (name for name, source in corpus.computed.items() if "or_zero(" in source)
        totals = [(name, corpus.operands[name][0]) for name in sums]
        self._pairs = list(dict.fromkeys([*corpus.pairs, *alike, *totals]))
        # A total does not stand in for parts that most texts give beside it.
        spared = {
            name
            for name in stored
            if corpus.said[name].bit_count() <= USUALLY * profile.labels[name].total()
        }
        self._operands = {
            name: spared.intersection(own) for name, own in corpus.operands.items() if len(own) > 1
        }

    def marked(self, texts: list[Text]) -> list[Text]:
        """Mark what a value implies, where its text does not say that otherwise."""
        if not (self._pairs or self._operands or self._parts):
            return texts
        found = []
        for text, row in zip(texts, self._rows, strict=True):
            said = set(facts_of(token for sentence in text for token in sentence))
            found.append([self._sentence(sentence, row, said) for sentence in text])
        return found

    def _sentence(self, sentence: Sentence, row: Row, said: set[str]) -> Sentence:
        tokens, here, parts = list(sentence), facts_of(sentence), self._parts
        for at, token in enumerate(sentence):
            if not token.facts:
                continue
            name = token.facts[0]
            for other, equal in self._equals(name, row, said):
                # "Unchanged at £9": without that word, the other price goes unsaid.
                is_number = token.tag == "number"
                telling = _telling(sentence, other, self._vocabulary) if is_number else []
                for place in telling or [at]:
                    tokens[place] = _saying(tokens[place], other, equal)
                said.add(other)
            # "£4 more than a year ago" is one way to say last year's price.
            also = set(self._operands.get(name, ()) if token.slot else ())
            if (cell := parts.get(name)) and all(p in here for p in row if parts.get(p) == cell):
                also.add(cell)
            for other in sorted(also - said):
                tokens[at] = _saying(tokens[at], other)
            said.update(also)
        return tuple(tokens)

    def _equals(self, name: str, row: Row, said: set[str]) -> Iterator[tuple[str, Condition]]:
        """The unsaid cells that hold the same value, each with the condition that they do."""
        for pair in (pair for pair in self._pairs if name in pair):
            other = pair[pair[0] == name]
            is_stored = other in self._parts or other in self._vocabulary.columns
            equal = Condition(Feature("order", *pair), frozenset("="))
            if is_stored and other not in said and equal.holds(row, self._lexicon):
                yield other, equal


def _telling(sentence: Sentence, name: str, vocabulary: Vocabulary) -> list[int]:
    """The places of the words that name a column, or else of those that compare."""
    words = [(at, token.key) for at, token in enumerate(sentence) if not token.facts]
    named = [at for at, key in words if vocabulary.columns_named(key) == {name}]
    comparing = [at for at, key in words if vocabulary.language.sense(key) == "comparing"]
    return named or [at for at in comparing if sentence[at].tag != "adverb"]


def _saying(token: Token, name: str, *conditions: Condition) -> Token:
    return token._replace(says=(*token.says, name), conditions=token.conditions.union(conditions))
