"""The options of the WASP learners."""

from typing import Literal

from attrs import frozen

from nlgkit import option, raw_option
from nlgkit_ambiguity import LoopOptions

_VET = "Drop doubtful pairs from the last matching, and learn only plain wordings"


# Only one base of a class can have slots.
@frozen(slots=False)
class WaspOptions:
    lm: str = option("ngram", "A language model's name, or an ARPA or KenLM file", decoding=True)
    order: int = option(3, "The n-gram order of the language model", minimum=1)
    decoder: str = option("cube", "The decoder's name", decoding=True)
    k: int = option(40, "Hypotheses that the decoder keeps at a node", decoding=True, minimum=1)
    confidence: float = option(
        0.3, "Give no parse whose probability is below this", decoding=True, minimum=0
    )
    raw: bool = raw_option()


@frozen
class BaselineOptions(WaspOptions):
    matching: Literal["random", "gold"] = option(
        "random", "Which of a comment's candidates to train on"
    )


@frozen
class WasperOptions(WaspOptions, LoopOptions):
    vet: bool = option(False, _VET)


@frozen
class WasperGenOptions(WasperOptions):
    vet: bool = option(True, _VET)
