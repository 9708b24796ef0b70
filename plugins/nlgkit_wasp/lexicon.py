"""What the alignments say of single words and of arguments."""

import math
from collections import defaultdict
from collections.abc import Sequence

from nlgkit_wasp.alignment import NULL, Links, Sentence
from nlgkit_wasp.trees import Kind

# The concept of the null word, and the word of a concept that has none.
_NONE = ""
_FLOOR = 1e-4


class Lexicon:
    def __init__(self, sentences: Sequence[Sentence], alignments: Sequence[Links]) -> None:
        self._links: dict[tuple[str, str], float] = defaultdict(float)
        said: dict[tuple[str, str], float] = defaultdict(float)
        for each, links in zip(sentences, alignments, strict=True):
            for word, link in zip(each.words, links, strict=True):
                self._links[word, _NONE if link == NULL else each.tree[link].concept] += each.weight
            for index, node in enumerate(each.tree):
                if index not in links:
                    self._links[_NONE, node.concept] += each.weight
                if node.kind is Kind.CONSTANT:
                    said[node.role, node.signature[0]] += (
                        each.weight if index in links else -each.weight
                    )
        # The arguments that the texts usually leave out, with their non-terminals.
        self.optional = dict(key for key, balance in said.items() if balance < 0)
        self._words: dict[str, float] = defaultdict(float)
        self._concepts: dict[str, float] = defaultdict(float)
        for (word, concept), count in self._links.items():
            self._words[word] += count
            self._concepts[concept] += count

    def lexical_weights(self, words: Sequence[str], concepts: Sequence[str]) -> tuple[float, float]:
        """The log-probabilities of the words given the concepts, and the reverse, by best links."""
        links, sizes, counts = self._links, self._concepts, self._words
        given = [(c, sizes.get(c, 0) + 1) for c in (*concepts, _NONE)]
        forward = [max([links.get((w, c), 0) / n for c, n in given]) + _FLOOR for w in words]
        given = [(w, counts.get(w, 0) + 1) for w in (*words, _NONE)]
        backward = [max([links.get((w, c), 0) / n for w, n in given]) + _FLOOR for c in concepts]
        return sum(map(math.log, forward)), sum(map(math.log, backward))
