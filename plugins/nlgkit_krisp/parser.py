"""KRISP's parser (Kate & Mooney, ACL 2006): the derivation whose spans its classifiers like best.

Unlike the paper's beam search, ours is exact. The paper's grammars give each predicate a
non-terminal of its own, which takes some words; here the head of a production plays that part.
"""

from __future__ import annotations

import attrs
import numpy as np

from nlgkit import Engine, Grammar, Record, Section, State
from nlgkit.data import Production
from nlgkit.text import tokenise
from nlgkit_krisp.classifiers import Classifiers
from nlgkit_krisp.meanings import Concept, Meanings
from nlgkit_krisp.names import Names
from nlgkit_krisp.options import MAX_WORDS
from nlgkit_krisp.reader import Reader
from nlgkit_krisp.rules import Rules
from nlgkit_krisp.subsequences import words_of

# How many subsequences `inspect` shows for each classifier.
_SHOWN = 4


class KrispParser(Engine):
    def __init__(
        self, meanings: Meanings, reader: Reader, classifiers: Classifiers, threshold: float
    ) -> None:
        classifiers.check(len(reader.keys), len(meanings.labels))
        self._meanings, self._reader, self._classifiers = meanings, reader, classifiers
        self._rules, self._threshold = Rules(meanings), threshold

    @classmethod
    def load(cls, state: State, threshold: float) -> KrispParser:
        productions = (Production(a, tuple(b), tuple(c)) for a, b, c in state["productions"])
        grammar = Grammar(tuple(productions), state["start"])
        names = Names(grammar, state["lexicon"])
        return cls(
            Meanings(grammar, (Concept(*each) for each in state["concepts"])),
            Reader(names, state["plain"], state["vocabulary"], state["keys"]),
            Classifiers.of(**state["classifiers"]),
            threshold,
        )

    def state(self) -> State:
        grammar = self._meanings.grammar
        return {
            "productions": [[p.lhs, list(p.rhs), list(p.flags)] for p in grammar.productions],
            "start": grammar.start,
            "lexicon": [list(each) for each in self._reader.names.lexicon],
            "concepts": [list(each) for each in self._meanings.concepts],
            "plain": sorted(self._reader.plain),
            "vocabulary": list(self._reader.ids),
            "keys": self._reader.keys,
            "classifiers": attrs.asdict(self._classifiers),
        }

    def parse(self, text: str) -> tuple[Record, ...]:
        words = tokenise(text)
        if not 0 < len(words) <= MAX_WORDS:
            return ()
        sentence = self._reader.read(words)
        if not any(sentence.words):
            return ()
        probability, tree = self._rules.parse(self._classifiers.chances(sentence), sentence.names)
        if tree is None or probability < self._threshold:
            return ()
        return (self._meanings.grammar.record(tree),)

    def describe(self) -> list[Section]:
        own, vocabulary = self._classifiers, ["", *self._reader.ids]
        keys = np.repeat(self._reader.keys, np.diff(own.first_entry))
        rows = []
        for label, index in self._meanings.labels.items():
            entries = np.flatnonzero((own.labels == index) & (own.coefficients > 0))
            best = keys[entries[np.argsort(-own.coefficients[entries], kind="stable")[:_SHOWN]]]
            cues = (" ".join(vocabulary[word] for word in words_of(key)) for key in best.tolist())
            rows.append((self._meanings.show(label), " | ".join(cues)))
        return [Section("Classifiers", ("detects", "strongest subsequences"), sorted(rows))]
