"""The language model that a learner's `lm` and `order` options ask for.

lm = train_language_model(token_lists, options.lm, options.order, context.registry)
state = lm.state()
lm = load_language_model(state, registry, options.lm)
"""

import logging
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from nlgkit import LanguageModel, NgramTable, Registry
from nlgkit.data import sample_evenly
from nlgkit.errors import InputError
from nlgkit_ngram.arpa import read_arpa
from nlgkit_ngram.binary import BinaryModel, is_binary
from nlgkit_ngram.kneser_ney import KneserNey
from nlgkit_ngram.model import NgramModel

DEFAULT_LM = "ngram"


@frozen(eq=False)
class ChosenModel(LanguageModel):
    """A model with what is needed to load it again."""

    # The value of the `lm` option.
    choice: str
    # The plugin's name of the trainer that loads the model. None for a KenLM binary file.
    trainer: str | None
    model: LanguageModel
    # The model itself where it is a table. Otherwise our own, which steers the search for it.
    ngrams: NgramModel

    def score(self, words: Sequence[str]) -> float:
        return self.model.score(words)

    @property
    def table(self) -> NgramTable | None:
        return self.model.table

    @property
    def guide(self) -> NgramTable:
        return self.model.guide or self.ngrams.table

    def state(self) -> dict[str, Any]:
        return {
            "choice": self.choice,
            "trainer": self.trainer,
            "model": self.model.state(),
            "ngrams": None if self.ngrams is self.model else self.ngrams.state(),
        }


def train_language_model(
    texts: Sequence[Sequence[str]], lm: str, order: int, registry: Registry
) -> ChosenModel:
    """`lm` is a registered name such as "ngram", or the path of an ARPA or KenLM binary file."""
    trainer: str | None
    if lm in registry.names("language_model"):
        trainer, model = lm, registry.language_model(lm).train(texts, order)
    else:
        trainer, model = _open(lm, registry)
        _warn_if_foreign(lm, model if isinstance(model, BinaryModel) else model.table.ids, texts)
    ngrams = model if isinstance(model, NgramModel) else KneserNey().train(texts, order)
    return ChosenModel(lm, trainer, model, ngrams)


def load_language_model(
    state: dict[str, Any], registry: Registry, lm: str | None = None
) -> ChosenModel:
    """The saved model or, where `lm` names another file than it did in training, that file."""
    trainer, own = state["trainer"], state["ngrams"]
    model: LanguageModel
    if lm is not None and lm != state["choice"]:
        if lm in registry.names("language_model"):
            raise InputError(f"The language model {lm!r} learns from texts. Train again to use it.")
        own = own or state["model"]
        trainer, model = _open(lm, registry)
    elif trainer is None:
        model = BinaryModel(Path(state["model"]["path"]), str(state["model"]["checksum"]))
    else:
        model = registry.language_model(trainer).load(state["model"])
    ngrams = model if isinstance(model, NgramModel) else KneserNey().load(own)
    return ChosenModel(lm or state["choice"], trainer, model, ngrams)


def _open(lm: str, registry: Registry) -> tuple[str | None, NgramModel | BinaryModel]:
    path = Path(lm)
    if not path.is_file():
        raise InputError(
            f"There is no language model {lm!r}. Give the path of an ARPA or KenLM binary file, "
            f"or one of: {', '.join(registry.names('language_model'))}."
        )
    return (None, BinaryModel(path)) if is_binary(path) else (DEFAULT_LM, read_arpa(path))


def _warn_if_foreign(lm: str, known: Container[str], texts: Sequence[Sequence[str]]) -> None:
    sample = [word for text in sample_evenly(texts, 1000) for word in text]
    if 2 * sum(word in known for word in sample) < len(sample):
        logging.getLogger("nlgkit").warning(
            "%s lacks most of the training texts' words. It should hold lower-cased tokens.", lm
        )
