"""The options of the hypergraph learners."""

from typing import Literal

from attrs import frozen

from nlgkit import option
from nlgkit_align.generator import GeneratorOptions


@frozen
class Options(GeneratorOptions):
    k: int = option(40, "Hypotheses that the decoder keeps at a node", decoding=True, minimum=1)
    decoder: str = option("cube", "The decoder's name", decoding=True)
    lm_weight: float = option(0.7, "The language model's weight", decoding=True, minimum=0)
    length_weight: float = option(
        1.0, "The cost of each token off the predicted length", decoding=True, minimum=0
    )


@frozen
class HypergraphOptions(Options):
    leaves: Literal["phrases", "words"] = option(
        "phrases", "What a field emits. `words` is the generator as it was published"
    )
