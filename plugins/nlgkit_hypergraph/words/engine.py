"""The published generator: EM's weights, one word at each leaf, and a fixed length.

Where we differ: a value that most texts say must be said, none is said twice, and one that
training never had is copied. The language model reads plain words, and `length_weight` has no
effect.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import attrs
from attrs import evolve, frozen

from nlgkit import (
    Context,
    Decoder,
    Engine,
    Generation,
    LanguageModel,
    Record,
    Registry,
    Scope,
    Section,
    State,
)
from nlgkit.forest import COVERAGE_BITS, Edge
from nlgkit.text import tokenise
from nlgkit_align.aligner import Alignment
from nlgkit_align.corpus import NOTHING
from nlgkit_align.generator import check_input, nothing_to_say, untied
from nlgkit_align.pieces import NULL_FIELD, Cutter, Phrase, Piece, slot_of
from nlgkit_align.traits import Traits
from nlgkit_align.writer import Writer
from nlgkit_hypergraph.length import LengthModel
from nlgkit_hypergraph.options import Options
from nlgkit_hypergraph.words.forest import WordState, unroll
from nlgkit_hypergraph.words.rules import WordRules
from nlgkit_ngram.choice import load_language_model, train_language_model

# Where texts select among many records, steps of a lower chance are left out of the forest.
_RARE_STEP = 1e-3
_MOST_WORDS = 400


@frozen(eq=False)
class WordEngine(Engine):
    rules: WordRules
    lengths: LengthModel
    traits: Traits
    writer: Writer
    lm: LanguageModel
    options: Options
    decoder: Decoder

    @classmethod
    def learn(cls, alignment: Alignment, options: Options, context: Context) -> WordEngine:
        matching, texts, inputs = alignment.matching(), [], []
        for each in alignment.texts:
            if matching is None or each.example.id in matching:
                texts.append(each.text.tokens)
                inputs.append([matching[each.example.id]] if matching else each.example.records)
        if not texts:
            raise untied()
        words = [tokenise(" ".join(text)) for text in texts]
        return cls(
            WordRules.learn(alignment),
            LengthModel.learn(inputs, [*map(len, texts)], alignment.traits),
            alignment.traits,
            evolve(Writer.learn(alignment, Cutter(alignment).joints), roundings={}),
            train_language_model(words, options.lm, options.order, context.registry),
            options,
            context.registry.decoder(options.decoder),
        )

    @classmethod
    def load(cls, state: State, options: Options, registry: Registry) -> WordEngine:
        import cattrs

        return cls(
            cattrs.Converter().structure(state["rules"], WordRules),
            LengthModel(**state["lengths"]),
            Traits(**state["traits"]),
            Writer.load(state["writer"]),
            load_language_model(state["lm"], registry, options.lm),
            options,
            registry.decoder(options.decoder),
        )

    def state(self) -> State:
        parts: dict[str, Any] = {
            "rules": self.rules,
            "lengths": self.lengths,
            "traits": self.traits,
        }
        saved = {name: attrs.asdict(part) for name, part in parts.items()}
        return saved | {"writer": attrs.asdict(self.writer), "lm": self.lm.state()}

    def describe(self) -> list[Section]:
        rows = [
            (slot.replace("\t", ""), " ".join(list(own.general)[:8]))
            for slot, own in sorted(self.rules.fields.items())
            if not slot.startswith(NOTHING.type)
        ]
        return [Section("Fields", ("field", "likeliest words"), rows)]

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        check_input(records)
        options, selecting = self.options, self.rules.scope is Scope.SOME
        states, required = self._states(records)
        predicted = self.lengths.mean + sum(self.lengths.share(r, self.traits) for r in records)
        length = max(1, min(round(predicted), _MOST_WORDS), required.bit_count())
        # With one hypothesis a node there is nothing for a language model to choose from.
        lm = self.lm if options.k > 1 else None
        for owed, least in dict.fromkeys([(required, _RARE_STEP * selecting), (0, 0.0)]):
            forest = unroll(self.rules, states, length, owed, least)
            found = self.decoder.decode(
                forest, n, lm=lm, lm_weight=options.lm_weight, beam=options.k
            )
            said = ([*filter(None, (forest.labels[e] for e in each.edges))] for each in found)
            if texts := {(own := self._write(records, pieces)).text: own for pieces in said}:
                return list(texts.values())
        raise nothing_to_say(records)

    def _states(self, records: Sequence[Record]) -> tuple[list[WordState], int]:
        """Each known field with its words, and the coverage bits of the values that are owed."""
        selecting = self.rules.scope is Scope.SOME
        states, bits, required = list[WordState](), 0, 0
        for index, record in enumerate([*records, *[NOTHING] * selecting]):
            for field in range(NULL_FIELD, len(record.fields)):
                if (slot := slot_of(record, field)) not in self.rules.fields:
                    continue
                words, bit = self.rules.words(record, field, self.options.k), 0
                if not selecting and bits < COVERAGE_BITS and any(w.is_value for w in words):
                    bit, bits = 1 << bits, bits + 1
                    required |= bit * (slot in self.rules.required)
                edges = [
                    Edge(
                        self.writer.words(record, field, phrase := Phrase((word.token,))),
                        math.log(word.chance),
                        bit * word.is_value,
                        Piece(index, field, phrase),
                    )
                    for word in words
                ]
                states.append(WordState(index, record.type, slot, edges))
        if all(state.record == len(records) for state in states):
            raise nothing_to_say(records)
        return states, required

    def _write(self, records: Sequence[Record], pieces: Sequence[Piece]) -> Generation:
        said = {(piece.record, piece.field) for piece in pieces}
        unsaid = (
            each.name
            for index, record in enumerate(records)
            for field, each in enumerate(record.fields)
            if (index, field) not in said and self._owed(slot_of(record, field))
        )
        written = self.writer.write([*records, NOTHING], pieces, dict.fromkeys(unsaid))
        return evolve(written, spans=tuple(s for s in written.spans if s.record < len(records)))

    def _owed(self, slot: str) -> bool:
        new = slot not in self.rules.fields and self.rules.scope is not Scope.SOME
        return new or slot in self.rules.required
