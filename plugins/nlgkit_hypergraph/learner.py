"""Konstas & Lapata (2012), Unsupervised Concept-to-text Generation with Hypergraphs.

The aligner's grammar is unrolled over the predicted length, and cube pruning finds the text that
the grammar and the language model like best. `words` has their generator as published. The default
differs from it:

- A field's words are whole spans of the aligned texts, with a hole for the value. The paper draws
  them one by one, which can neither say an unseen value nor tell whether a value was said.
- The weights are counted from the alignments, given the record's values. The paper's content
  selection sees only record types.
- Coverage masks keep a field from being said twice, and a required one from being dropped.
- The predicted length is a preference, not a constraint, so that no text is padded or cut.

A text that repeats a trigram is passed over if the k best hold one that does not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import attrs

from nlgkit import (
    Context,
    Decoder,
    Engine,
    Generation,
    Record,
    Registry,
    Schema,
    Scope,
    Section,
    State,
)
from nlgkit.forest import COVERAGE_BITS, Forest
from nlgkit.text import tokenise
from nlgkit_align.aligner import Alignment
from nlgkit_align.generator import (
    AlignedLearner,
    Phrasing,
    check_input,
    nothing_to_say,
)
from nlgkit_align.pieces import Cut, Piece
from nlgkit_hypergraph.chains import Chains
from nlgkit_hypergraph.forests import in_fixed_order, unroll
from nlgkit_hypergraph.grammar import InputGrammar, join, record_rules
from nlgkit_hypergraph.length import LengthModel
from nlgkit_hypergraph.options import HypergraphOptions, Options
from nlgkit_hypergraph.words.engine import WordEngine

# Beyond this many required fields, the search for their order takes long and often fails.
_MOST_REORDERED = 14
_CACHED_RECORDS = 1 << 14


class ScoredPieces(NamedTuple):
    pieces: Sequence[Piece]
    score: float


class HypergraphEngine(Engine):
    def __init__(
        self,
        phrasing: Phrasing,
        chains: Chains,
        lengths: LengthModel,
        options: Options,
        decoder: Decoder,
    ) -> None:
        self.phrasing, self.chains, self.lengths = phrasing, chains, lengths
        self.options, self.decoder = options, decoder
        rules = partial(record_rules, phrasing=phrasing, chains=chains, lengths=lengths)
        self._rules = lru_cache(_CACHED_RECORDS)(rules)

    @classmethod
    def learn(
        cls, cuts: Sequence[Cut], phrasing: Phrasing, options: Options, context: Context
    ) -> HypergraphEngine:
        scope, traits = phrasing.wording.scope, phrasing.wording.traits
        sizes = [sum(len(piece.phrase.frame) for piece in cut.pieces) for cut in cuts]
        lengths = LengthModel.learn((cut.inputs(scope) for cut in cuts), sizes, traits)
        decoder = context.registry.decoder(options.decoder)
        return cls(phrasing, Chains.learn(cuts, scope, traits), lengths, options, decoder)

    @classmethod
    def load(cls, state: State, options: Options, registry: Registry) -> HypergraphEngine:
        return cls(
            Phrasing.load(state["language"], options.lm, registry),
            Chains(**state["chains"]),
            LengthModel(**state["lengths"]),
            options,
            registry.decoder(options.decoder),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.phrasing, self.chains, self.lengths, self.options, self.decoder)

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        texts = self.write(records, self.derive(records, n), n)
        if len(texts) < n or any(repeats_trigram(each.text) for each in texts):
            texts = self.write(records, self.derive(records, max(2 * n, self.options.k)), n)
        return texts

    def derive(
        self,
        records: Sequence[Record],
        n: int,
        reweigh: Callable[[InputGrammar], InputGrammar] | None = None,
    ) -> list[ScoredPieces]:
        """Up to `n` derivations of distinct texts, best first."""
        check_input(records)
        self.phrasing.require_names(records)
        rules = [self._rules(record) for record in records]
        grammar = join(rules, self.chains, self.phrasing.wording.scope is Scope.SOME)
        if not grammar.states:
            raise nothing_to_say(records)
        length = self.lengths.mean + sum(each.length for each in rules)
        forests = self._forests(reweigh(grammar) if reweigh else grammar, length)
        return next(filter(None, (self._decode(forest, pieces, n) for forest, pieces in forests)))

    def write(
        self, records: Sequence[Record], derivations: Sequence[ScoredPieces], n: int
    ) -> list[Generation]:
        """The first `n` distinct texts. Those that repeat a trigram come last."""
        fluent: dict[str, Generation] = {}
        repetitive: dict[str, Generation] = {}
        for each in derivations:
            written = self.phrasing.write(records, each.pieces)
            (repetitive if repeats_trigram(written.text) else fluent).setdefault(
                written.text, written
            )
            if len(fluent) == n:
                break
        return [*fluent.values(), *repetitive.values()][:n]

    def state(self) -> State:
        return {
            "language": self.phrasing.state(),
            "chains": attrs.asdict(self.chains, recurse=False),
            "lengths": attrs.asdict(self.lengths, recurse=False),
        }

    def describe(self) -> list[Section]:
        return self.phrasing.wording.describe()

    def _decode(self, forest: Forest, pieces: Sequence[Piece], n: int) -> list[ScoredPieces]:
        options, labels = self.options, forest.labels
        # With one hypothesis a node there is nothing for a language model to choose from.
        lm = self.phrasing.lm if options.k > 1 else None
        found = self.decoder.decode(forest, n, lm=lm, lm_weight=options.lm_weight, beam=options.k)
        return [
            ScoredPieces([pieces[labels[e]] for e in each.edges if labels[e] >= 0], each.score)
            for each in found
        ]

    def _forests(
        self, grammar: InputGrammar, length: float
    ) -> Iterator[tuple[Forest, Sequence[Piece]]]:
        """The forests to try in turn. The last always has a text."""
        if _can_reorder(grammar):
            yield unroll(grammar, length, self.lengths.spread, self.options.length_weight)
        yield in_fixed_order(grammar, self.phrasing.wording.places)


class Hypergraph(AlignedLearner[HypergraphOptions]):
    options = HypergraphOptions

    def learn(self, alignment: Alignment, options: HypergraphOptions, context: Context) -> Engine:
        learn = WordEngine.learn if options.leaves == "words" else super().learn
        return learn(alignment, options, context)

    def fit(
        self, cuts: Sequence[Cut], phrasing: Phrasing, options: HypergraphOptions, context: Context
    ) -> Engine:
        return HypergraphEngine.learn(cuts, phrasing, options, context)

    def load(
        self, state: State, schema: Schema, options: HypergraphOptions, registry: Registry
    ) -> Engine:
        load = WordEngine.load if options.leaves == "words" else HypergraphEngine.load
        return load(state, options, registry)


def repeats_trigram(text: str) -> bool:
    tokens = tokenise(text)
    return len(set(zip(tokens, tokens[1:], tokens[2:], strict=False))) < len(tokens) - 2


def _can_reorder(grammar: InputGrammar) -> bool:
    """A record that repeats a field, as a comparison does, pairs its values by their order."""
    slots = {
        (record, state.slot) for record, state in zip(grammar.records, grammar.states, strict=True)
    }
    required = sum(state.required for state in grammar.states)
    return len(slots) == len(grammar.states) <= COVERAGE_BITS and required <= _MOST_REORDERED
