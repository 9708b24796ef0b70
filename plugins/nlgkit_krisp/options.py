"""The options of the KRISP learners."""

from attrs import frozen

from nlgkit import option, raw_option
from nlgkit_ambiguity import LoopOptions

# The search takes time cubic in a text's length. A longer text is not learned from, or parsed.
MAX_WORDS = 80

_ROUNDS = "Rounds of training the classifiers"
_COST = "The SVMs' cost of an error. Noisy pairs want a lower one"


@frozen(slots=False)
class KrispOptions:
    rounds: int = option(6, _ROUNDS, minimum=1)
    cost: float = option(1.0, _COST, minimum=1e-6)
    texts: int = option(2000, "Most distinct texts to train on, drawn at random", minimum=1)
    threshold: float = option(0.01, "Least probability of a parse", decoding=True, minimum=0)


@frozen
class KrisperOptions(KrispOptions, LoopOptions):
    rounds: int = option(3, _ROUNDS, minimum=1)
    cost: float = option(0.2, _COST, minimum=1e-6)
    iterations: int = option(5, "Most rounds of matching and retraining", minimum=1)


@frozen
class KrisperWaspOptions(KrisperOptions):
    lm: str = option("ngram", "WASP's language model: a name, or a file", decoding=True)
    k: int = option(40, "Hypotheses that WASP's decoder keeps at a node", decoding=True, minimum=1)
    order: int = option(3, "The order of a language model that is trained", minimum=1)
    raw: bool = raw_option()
