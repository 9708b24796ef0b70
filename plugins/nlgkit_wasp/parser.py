"""Parsing with a log-linear model of derivations (Wong & Mooney, NAACL 2006)."""

from collections.abc import Iterator, Sequence

import numpy as np

from nlgkit import Record
from nlgkit_wasp import chart
from nlgkit_wasp.alignment import Words
from nlgkit_wasp.synchronous import MAX_WORDS, SynchronousGrammar, Use
from nlgkit_wasp.trees import Signature, Tree

# Keeps the products of factors finite while L-BFGS tries long steps.
_MAX_SCORE = 50.0


class ChartParser:
    """`scores` holds the weight of each label of the grammar."""

    def __init__(self, grammar: SynchronousGrammar, scores: chart.Reals) -> None:
        if scores.shape != (grammar.labels,):
            raise ValueError("The weights are not those of this grammar.")
        self.grammar, self.scores = grammar, scores
        self._factors = factors(grammar, scores)

    def parse(self, words: Words) -> tuple[Record, float] | None:
        """The MR of the best derivation, and the probability of that MR."""
        edges = self.grammar.derivations(words)
        if not len(edges):
            return None
        best = edges[chart.best_edges(edges, self._factors)]
        uses = self.grammar.uses + self.grammar.copies(words)
        meanings = self.grammar.meanings
        derivation = meanings.derivation(self._nodes(best, uses, best[chart.ROOT, chart.RIGHT]))
        (chance,) = self._probabilities(
            words, edges, [meanings.tree_of(meanings.grammar, derivation)]
        )
        return meanings.grammar.record(derivation), chance

    def probabilities(self, words: Words, trees: Sequence[Tree]) -> list[float]:
        """The probability of each of these MRs, given the sentence."""
        return self._probabilities(words, self.grammar.derivations(words), trees)

    def _nodes(
        self, best: chart.Integers, uses: Sequence[Use], node: int
    ) -> Iterator[tuple[str, Signature]]:
        """The MR of a non-terminal's node, given each node's best edge."""
        _, step, _, label = best[node].tolist()
        use, children = uses[label - self.grammar.first_use_label], []
        while step != chart.ONE:
            _, step, child, label = best[step].tolist()
            children += [child] if child != chart.ONE else []
        order = [each for each in self.grammar.rules[label - 1].pattern if isinstance(each, int)]
        filled = iter(sorted(zip(order, reversed(children), strict=True)))
        for each in use.nodes:
            yield from [each] if each else self._nodes(best, uses, next(filled)[1])

    def _probabilities(
        self, words: Words, every: chart.Integers, trees: Sequence[Tree]
    ) -> list[float]:
        charts = [every, *(self.grammar.derivations_of(words, tree) for tree in trees)]
        first_edge = np.cumsum([0, *map(len, charts)])
        total, *parts = chart.inside_outside(
            np.concatenate(charts), first_edge, np.zeros(len(charts)), self._factors, np.zeros(0)
        ).tolist()
        # Having no parse is a derivation of score 0.
        return [min(1.0, each / (total + 1)) for each in parts]


def factors(grammar: SynchronousGrammar, scores: chart.Reals) -> chart.Reals:
    """The factor of every label that a chart can hold."""
    copies = np.zeros(MAX_WORDS * len(grammar.meanings.wildcards))
    return np.asarray(np.exp(np.concatenate([scores, copies]).clip(-_MAX_SCORE, _MAX_SCORE)))
