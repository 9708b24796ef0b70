"""What a value says of another without any word for it: a total, or an equal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations

from nlgkit_phrasebook.conditions import Condition, Feature, has_value
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import (
    Sentence,
    Text,
    Token,
    facts_of,
)
from nlgkit_phrasebook.rows import Row, is_zero, label_of
from nlgkit_phrasebook.settings import OFTEN, SUPPORT, USUALLY


class Implications:
    def __init__(self, corpus: Corpus, parts: Mapping[str, str]) -> None:
        """`parts` gives the cell that each computed part comes from."""
        self._rows, self._vocabulary, self._parts = corpus.evidence.rows, corpus.vocabulary, parts
        self._corpus, self._lexicon = corpus, corpus.evidence.lexicon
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
            name: spared.intersection(own)
            for name, own in corpus.operands.items()
            if len(own) > 1 or _is_conversion(corpus.computed[name])
        }

    def marked(self, texts: list[Text]) -> list[Text]:
        """Mark what a value implies, where its text does not say that otherwise."""
        if not (self._pairs or self._operands or self._parts):
            return texts
        found = []
        for text, row in zip(texts, self._rows, strict=True):
            said = set(facts_of(token for sentence in text for token in sentence))
            text = self._named_apart(text, row, said)
            found.append([self._sentence(sentence, row, said) for sentence in text])
        return found

    def _named_apart(self, text: Text, row: Row, said: set[str]) -> Text:
        """Mark an equal value that has a sentence of its own: "That matches your advance"."""
        numbers = [t.slot.name for each in text for t in each if t.slot and t.tag == "number"]
        text, named = list(text), self._vocabulary.columns_named
        for other, equal in (each for name in numbers for each in self._equals(name, row, said)):
            for place, sentence in enumerate(text):
                own = [at for at, token in enumerate(sentence) if named(token.key) == {other}]
                if own and not facts_of(sentence) and other not in said:
                    tokens = enumerate(sentence)
                    text[place] = tuple(
                        _saying(t, other, equal) if n in own else t for n, t in tokens
                    )
                    said.add(other)
        return text

    def _sentence(self, sentence: Sentence, row: Row, said: set[str]) -> Sentence:
        tokens, here, parts = list(sentence), facts_of(sentence), self._parts
        for at, token in enumerate(sentence):
            if not token.facts:
                continue
            name = token.facts[0]
            for other, equal in self._equals(name, row, said):
                # "Unchanged at £9": without that word, the other price goes unsaid.
                is_number = token.tag == "number"
                telling = self._telling(sentence, other, equal) if is_number else []
                for place in telling or [at]:
                    tokens[place] = _saying(tokens[place], other, equal)
                said.add(other)
            # "£4 more than a year ago" is one way to say last year's price.
            also = set(self._operands.get(name, ()) if token.slot else ())
            if (cell := parts.get(name)) and all(p in here for p in row if parts.get(p) == cell):
                also.add(cell)
            for other in sorted(also - said):
                # A sentence that lists a total's parts may leave out only those that are none.
                is_listed = is_zero(label_of(row.get(other, ""))) and (
                    self._lists(name, here) or self._is_given_unless_none(other)
                )
                only = [_none_of(other)] if is_listed else self._when_spared(other, name)
                tokens[at] = _saying(tokens[at], other, *only)
            said.update(also)
        return tuple(tokens)

    def _lists(self, total: str, here: frozenset[str]) -> bool:
        return not here.isdisjoint(self._corpus.operands.get(total, ()))

    def _is_given_unless_none(self, name: str) -> bool:
        some = self._corpus.evidence.outcomes(Feature("sign", name)).get("positive", 0)
        return (some & self._corpus.slotted[name]).bit_count() >= max(
            SUPPORT, OFTEN * some.bit_count()
        )

    def _when_spared(self, name: str, total: str) -> list[Condition]:
        """A total may stand in for a part only where that is none, or for a count that is one."""
        corpus, feature = self._corpus, Feature("value", name)
        silent = corpus.slotted.get(total, 0) & corpus.evidence.given(name) & ~corpus.said[name]
        seen = corpus.evidence.seen(feature, silent, silent)
        is_copied = corpus.slotted[name].bit_count() >= SUPPORT
        if is_copied and seen and all(map(is_zero, seen)):
            return [_none_of(name)]
        return [has_value(name, "1")] * (is_copied and seen == {"1"})

    def _equals(self, name: str, row: Row, said: set[str]) -> Iterator[tuple[str, Condition]]:
        """The unsaid cells that hold the same value, each with the condition that they do."""
        for pair in (pair for pair in self._pairs if name in pair):
            other = pair[pair[0] == name]
            is_stored = other in self._parts or other in self._vocabulary.columns
            equal = Condition(Feature("order", *pair), frozenset("="))
            if is_stored and other not in said and equal.holds(row, self._lexicon):
                yield other, equal

    def _telling(self, sentence: Sentence, name: str, equal: Condition) -> list[int]:
        """The places of the words that name a column, or else that compare, and only equals."""
        corpus = self._corpus
        words = [(at, token) for at, token in enumerate(sentence) if not token.facts]
        named = [at for at, t in words if self._vocabulary.columns_named(t.key) == {name}]
        unequal = corpus.evidence.given(name) & ~corpus.evidence.holding([equal])
        worked = (corpus.operands.get(t.slot.name, ()) for t in sentence if t.slot)
        rivals = {name for own in worked if len(own) > 1 for name in own}
        return named or [
            at
            for at, token in words
            if corpus.compares(token) and token.tag != "adverb"
            if not corpus.used(token.key) & unequal and not rivals - set(equal.feature.names)
        ]


def _none_of(name: str) -> Condition:
    return Condition(Feature("sign", name), frozenset(["zero"]))


def _is_conversion(source: str) -> bool:
    """Whether an expression of one column gives it in another unit."""
    return " * " in source or " / " in source


def _saying(token: Token, name: str, *conditions: Condition) -> Token:
    return token._replace(says=(*token.says, name), conditions=token.conditions.union(conditions))
