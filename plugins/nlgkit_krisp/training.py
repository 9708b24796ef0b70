"""KRISP's iterative training (Kate & Mooney 2006).

The first classifiers learn from whole texts. Each later round learns from the spans of the best
correct derivations, and against those of wrong derivations that outscore them. The paper takes
negatives from a beam of wrong derivations, where they first differ from the correct one. We take
every node in which the single best differs.
"""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from typing import TypeAlias

import numpy as np

from nlgkit import Context, Dataset, Grammar, Scope
from nlgkit.data import Derivation
from nlgkit.text import tokenise
from nlgkit_ambiguity import Pair, all_pairs
from nlgkit_krisp.classifiers import Classifiers, feature_matrix, fit_classifiers
from nlgkit_krisp.meanings import Concept, Meanings, concept_of, with_wildcard_leaves
from nlgkit_krisp.names import Names, spelled_constants
from nlgkit_krisp.options import MAX_WORDS, KrispOptions
from nlgkit_krisp.parser import KrispParser
from nlgkit_krisp.reader import Reader
from nlgkit_krisp.rules import Rules
from nlgkit_krisp.subsequences import Reals

Words: TypeAlias = tuple[str, ...]
Phrase: TypeAlias = tuple[int, ...]
# Each distinct text, and the weight of each of its meanings.
Corpus: TypeAlias = dict[Words, dict[Derivation, float]]
Weights: TypeAlias = defaultdict[Phrase, float]

# Only this many concepts, the commonest, get classifiers.
MAX_CONCEPTS = 500


class Trainer:
    """Holds what stays the same while the ambiguity loop trains again and again."""

    def __init__(self, dataset: Dataset, options: KrispOptions, context: Context) -> None:
        self._options, self._context = options, context
        pairs = all_pairs(dataset)
        grammar = dataset.schema.grammar or Grammar.induce(dict.fromkeys(p.record for p in pairs))
        lexicon = dataset.lexicon if dataset.schema.grammar else spelled_constants(grammar)
        names = Names(grammar, lexicon)
        self._words = cache(lambda text: tuple(tokenise(text)))
        self._tree = cache(lambda record: with_wildcard_leaves(grammar.derive(record), grammar))
        # The loop scores every pair, and may train on any.
        corpus = self._corpus(pairs if dataset.schema.scope is Scope.ONE else self._sample(pairs))
        self._meanings = Meanings(grammar, _concepts(corpus, names))
        self._reader = Reader.learn(names, _plain_words(corpus, names), corpus)
        self._read = lru_cache(2 * options.texts)(self._reader.read)
        self._free = Rules(self._meanings)
        self._forced = lru_cache(2 * options.texts)(lambda tree: Rules(self._meanings, tree))
        self._labels = cache(self._meanings.labels_in)

    def train(self, pairs: Sequence[Pair]) -> Classifiers:
        corpus = self._corpus(self._sample(pairs))
        examples = _Examples(self._meanings)
        for words, trees in corpus.items():
            for tree, weight in trees.items():
                examples.add_text(self._read(words).words, self._labels(tree), weight)
        classifiers = examples.fit(self._reader, self._options.cost)
        for _ in self._context.track(range(1, self._options.rounds), "Training classifiers"):
            self._collect(corpus, classifiers, examples)
            classifiers = examples.fit(self._reader, self._options.cost)
        return classifiers

    def score(self, classifiers: Classifiers, pairs: Sequence[Pair]) -> list[float]:
        """The geometric mean over the nodes of each pair's best derivation.

        The paper's product would favour a small MR, such as a kick, over the pass that it began.
        """
        scores = {}
        for words, trees in self._corpus(pairs).items():
            sentence = self._read(words)
            chances = classifiers.chances(sentence)
            for tree in trees:
                probability, nodes = self._forced(tree).spans(chances, sentence.names)
                scores[words, tree] = probability ** (1 / max(1, len(nodes)))
        keys = ((self._words(pair.example.text), self._tree(pair.record)) for pair in pairs)
        return [scores.get(key, 0.0) for key in keys]

    def parser(self, classifiers: Classifiers) -> KrispParser:
        return KrispParser(self._meanings, self._reader, classifiers, self._options.threshold)

    def _sample(self, pairs: Sequence[Pair]) -> Sequence[Pair]:
        texts = list(dict.fromkeys(pair.example.text for pair in pairs))
        random.Random(self._context.seed).shuffle(texts)
        usable = (text for text in texts if 0 < len(self._words(text)) <= MAX_WORDS)
        chosen = set(islice(usable, self._options.texts))
        return [pair for pair in pairs if pair.example.text in chosen]

    def _corpus(self, pairs: Iterable[Pair]) -> Corpus:
        corpus: Corpus = {}
        for pair in pairs:
            if 0 < len(words := self._words(pair.example.text)) <= MAX_WORDS:
                trees, tree = corpus.setdefault(words, {}), self._tree(pair.record)
                trees[tree] = trees.get(tree, 0.0) + pair.weight
        return corpus

    def _collect(self, corpus: Corpus, classifiers: Classifiers, examples: _Examples) -> None:
        """Replace the positive examples, and add to the negative ones."""
        examples.forget_positives()
        for words, trees in corpus.items():
            sentence = self._read(words)
            chances = classifiers.chances(sentence)
            most, guessed = self._free.spans(chances, sentence.names)
            for tree, weight in trees.items():
                probability, correct = self._forced(tree).spans(chances, sentence.names)
                for label, first, last in correct:
                    examples.positive[label][sentence.words[first : last + 1]] += weight
                if 0 < probability < most * (1 - 1e-6):
                    for label, first, last in (node for node in guessed if node not in correct):
                        examples.negative[label][sentence.words[first : last + 1]] += weight


class _Examples:
    """The weighted phrases that count for and against each label."""

    def __init__(self, meanings: Meanings) -> None:
        self._sides = [meanings.side(label) for label in meanings.labels]
        # All whole texts, and those whose MR has the label. The rest count against it.
        self._texts: Weights = defaultdict(float)
        self._having = self._blank()
        self.positive, self.negative = self._having, self._blank()

    def add_text(self, phrase: Phrase, labels: Iterable[int], weight: float) -> None:
        self._texts[phrase] += weight
        for label in labels:
            self._having[label][phrase] += weight

    def forget_positives(self) -> None:
        self.positive = self._blank()

    def fit(self, reader: Reader, cost: float) -> Classifiers:
        phrases = list(dict.fromkeys(chain(self._texts, *self.positive, *self.negative)))
        return fit_classifiers(feature_matrix(phrases, reader.keys), self._weigh(phrases), cost)

    def _blank(self) -> list[Weights]:
        return [defaultdict(float) for _ in self._sides]

    def _weigh(self, phrases: Sequence[Phrase]) -> Iterator[tuple[Reals, Reals]]:
        rows = {phrase: row for row, phrase in enumerate(phrases)}

        def vector(weights: Weights) -> Reals:
            dense = np.zeros(len(rows))
            dense[[rows[phrase] for phrase in weights]] = list(weights.values())
            return dense

        # A span that counts for one label counts against the others of its side.
        sides = {side: np.zeros(len(rows)) for side in self._sides}
        for side, weights in zip(self._sides, self.positive, strict=True):
            sides[side] += vector(weights)
        texts = vector(self._texts)
        for label, side in enumerate(self._sides):
            positive = vector(self.positive[label])
            negative = texts - vector(self._having[label]) + vector(self.negative[label])
            if self.positive is not self._having:
                negative += sides[side] - positive
            yield positive, np.where(negative > 1e-9, negative, 0.0)


def _concepts(corpus: Corpus, names: Names) -> list[Concept]:
    """The concepts that need a classifier: all but the leaves that are always found by name."""
    counts: Counter[Concept] = Counter()
    for words, trees in corpus.items():
        named = {name.leaf for name in names.find(words)}
        for tree in trees:
            counts.update(concept_of(n) for n in tree.walk() if n is tree or n not in named)
    return [concept for concept, _ in counts.most_common(MAX_CONCEPTS)]


def _plain_words(corpus: Corpus, names: Names) -> frozenset[str]:
    """The words that mostly name nothing in their text's MR, though a name may hold them."""
    balance: Counter[str] = Counter()
    for words, trees in corpus.items():
        nodes = {node for tree in trees for node in tree.walk()}
        meant = (name for name in names.find(words) if name.leaf in nodes)
        naming = {at for name in meant for at in range(name.first, name.last + 1)}
        for at, word in enumerate(words):
            balance[word] += -1 if at in naming else 1
    return frozenset(+balance)
