"""KRISP, and the two systems of Chen & Mooney (ICML 2008) that put it in the ambiguity loop."""

from typing import Any, TypeVar

from nlgkit import (
    Context,
    Dataset,
    Engine,
    Learner,
    Registry,
    Schema,
    Scope,
    State,
    Training,
    build_options,
)
from nlgkit.data import sample_evenly
from nlgkit.errors import UnsupportedError
from nlgkit.text import tokenise
from nlgkit_ambiguity import as_matched, learn, random_pairs
from nlgkit_krisp.options import MAX_WORDS, KrisperOptions, KrisperWaspOptions, KrispOptions

OptionsT = TypeVar("OptionsT", bound=KrispOptions)


class _KrispLearner(Learner[OptionsT]):
    def refusal(self, dataset: Dataset) -> str | None:
        scope = dataset.schema.scope
        if scope is Scope.SOME:
            return "it cannot tell which of many records a text speaks of"
        if scope is Scope.ALL and any(len(each.records) > 1 for each in dataset.examples):
            return "it parses a text into one record, and these texts have several"
        texts = [each.text for each in dataset.examples if each.records and each.text.strip()]
        sample = sample_evenly(texts, 200)
        if 2 * sum(len(tokenise(text)) > MAX_WORDS for text in sample) > len(sample):
            return f"it takes texts of up to {MAX_WORDS} words"
        return None

    def load(self, state: State, schema: Schema, options: OptionsT, registry: Registry) -> Engine:
        from nlgkit_krisp.parser import KrispParser

        return KrispParser.load(state, options.threshold)


class Krisp(_KrispLearner[KrispOptions]):
    """On ambiguous data it takes a random candidate for each text, as a baseline."""

    options = KrispOptions

    def train(self, dataset: Dataset, options: KrispOptions, context: Context) -> Training:
        from nlgkit_krisp.training import Trainer

        trainer, pairs = Trainer(dataset, options, context), random_pairs(dataset, context.seed)
        engine = trainer.parser(trainer.train(pairs))
        if dataset.schema.scope is not Scope.ONE:
            return Training(engine)
        return Training(engine, {pair.example.id: pair.record for pair in pairs})


class Krisper(_KrispLearner[KrisperOptions]):
    options = KrisperOptions

    def train(self, dataset: Dataset, options: KrisperOptions, context: Context) -> Training:
        from nlgkit_krisp.training import Trainer

        trainer = Trainer(dataset, options, context)
        classifiers, matching = learn(dataset, options, context, trainer.train, trainer.score)
        return Training(trainer.parser(classifiers), matching)


class KrisperWasp(_KrispLearner[KrisperWaspOptions]):
    """The engine is WASP's, so it generates too."""

    options = KrisperWaspOptions

    def train(self, dataset: Dataset, options: KrisperWaspOptions, context: Context) -> Training:
        wasp, settings = _wasp(options, context.registry)
        if reason := wasp.refusal(dataset):
            raise UnsupportedError(f"krisper-wasp cannot learn from this data: {reason}.")
        if dataset.schema.scope is not Scope.ONE:
            return wasp.train(dataset, settings, context)
        matching = Krisper().train(dataset, options, context).matching
        matched = as_matched(dataset, matching) if matching else dataset
        return Training(wasp.train(matched, settings, context).engine, matching)

    def load(
        self, state: State, schema: Schema, options: KrisperWaspOptions, registry: Registry
    ) -> Engine:
        wasp, settings = _wasp(options, registry)
        return wasp.load(state, schema, settings, registry)


def _wasp(options: KrisperWaspOptions, registry: Registry) -> tuple[Learner[Any], Any]:
    wasp = registry.learner("wasp")
    shared = {"lm": options.lm, "order": options.order, "k": options.k}
    return wasp, build_options(wasp.options, shared, "wasp")
