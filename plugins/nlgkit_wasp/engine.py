"""A trained WASP: one synchronous grammar, with weights for parsing and for generating."""

from collections.abc import Sequence

import attrs
import numpy as np
from attrs import frozen

from nlgkit import (
    CannotSayError,
    Engine,
    Generation,
    Grammar,
    InputError,
    Record,
    Registry,
    Schema,
    Section,
    State,
)
from nlgkit.text import Orthography, tokenise
from nlgkit_ngram.choice import load_language_model
from nlgkit_wasp.generator import Generator
from nlgkit_wasp.options import WaspOptions
from nlgkit_wasp.parser import ChartParser
from nlgkit_wasp.rules import Rule
from nlgkit_wasp.synchronous import SynchronousGrammar
from nlgkit_wasp.trees import Fragment, Meanings, show


@frozen(eq=False)
class WaspEngine(Engine):
    generator: Generator
    parser: ChartParser
    orthography: Orthography
    options: WaspOptions

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        if len(records) != 1:
            raise CannotSayError(f"WASP says one record at a time, and this has {len(records)}.")
        try:
            tree = self.parser.grammar.meanings.tree(records[0])
        except InputError as error:
            raise CannotSayError(str(error)) from None
        return self.generator.generate(tree, self.orthography, n, self.options.k)

    def parse(self, text: str) -> tuple[Record, ...]:
        found = self.parser.parse(tuple(tokenise(text)))
        return (found[0],) if found and found[1] >= self.options.confidence else ()

    def describe(self) -> list[Section]:
        """The three best patterns for generation, of each fragment of one level."""
        patterns: dict[Fragment, list[str]] = {}
        for rule in sorted(self.generator.scores, key=lambda rule: -self.generator.scores[rule]):
            if all(not part or len(part) == 1 for part in rule.fragment[1:]):
                text = " ".join(s if isinstance(s, str) else f"[{s + 1}]" for s in rule.pattern)
                patterns.setdefault(rule.fragment, []).append(text)
        rows = sorted((show(fragment), " | ".join(own[:3])) for fragment, own in patterns.items())
        return [Section("Rules", ("meaning", "wordings"), rows)]

    def state(self) -> State:
        meanings = self.parser.grammar.meanings
        return {
            "induced": attrs.asdict(meanings.grammar) if meanings.induced else None,
            "echoes": sorted(meanings.echoes),
            "generation_rules": list(self.generator.scores),
            "generation_scores": np.array(list(self.generator.scores.values())),
            "copied": list(self.generator.copied),
            "lm": self.generator.lm.state(),
            "parsing_rules": list(self.parser.grammar.rules),
            "parsing_scores": self.parser.scores,
            "orthography": attrs.asdict(self.orthography),
        }


def load_engine(
    state: State, schema: Schema, options: WaspOptions, registry: Registry
) -> WaspEngine:
    import cattrs

    converter = cattrs.Converter()
    meanings = Meanings(
        schema.grammar or converter.structure(state["induced"], Grammar),
        not schema.grammar,
        # Release 0.1.0 saved none.
        frozenset(state.get("echoes", ())),
    )
    rules = map(Rule.from_json, state["generation_rules"])
    generator = Generator(
        dict(zip(rules, state["generation_scores"].tolist(), strict=True)),
        state["copied"],
        load_language_model(state["lm"], registry, options.lm),
        registry.decoder(options.decoder),
    )
    grammar = SynchronousGrammar(meanings, [*map(Rule.from_json, state["parsing_rules"])])
    parser = ChartParser(grammar, np.asarray(state["parsing_scores"], float))
    return WaspEngine(
        generator, parser, converter.structure(state["orthography"], Orthography), options
    )
