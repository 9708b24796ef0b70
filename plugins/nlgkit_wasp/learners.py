"""WASP, and the two systems of Chen & Mooney (ICML 2008) that put it in the ambiguity loop.

Data with no grammar, such as a table, gets one production for each set of fields and each value.
An argument is copied from the one before it if they are the same in every training MR, for three
constants or more.

After vetting, the parser trains on the comments that are left, as written, and the generator on
their plain wordings. The players' names are learned from the matching, never from a constant's
spelling.
"""

from typing import TypeVar

from nlgkit import Context, Dataset, Engine, Learner, Registry, Schema, Scope, State, Training
from nlgkit.records import leaves
from nlgkit_ambiguity import learn, random_pairs
from nlgkit_wasp.options import BaselineOptions, WasperGenOptions, WasperOptions, WaspOptions

OptionsT = TypeVar("OptionsT", bound=WaspOptions)

# Aligning a word takes time quadratic in the size of the MR.
MAX_VALUES = 100


class _WaspLearner(Learner[OptionsT]):
    def refusal(self, dataset: Dataset) -> str | None:
        scope = dataset.schema.scope
        if scope is Scope.SOME:
            return "it cannot choose which records a text speaks of"
        if scope is Scope.ALL and any(len(each.records) > 1 for each in dataset.examples):
            return "it needs each text to mean one record"
        records = {record for each in dataset.examples for record in each.records}
        if any(sum(1 for _ in leaves(record)) > MAX_VALUES for record in records):
            return f"it takes records of up to {MAX_VALUES} values"
        return None

    def load(self, state: State, schema: Schema, options: OptionsT, registry: Registry) -> Engine:
        from nlgkit_wasp.engine import load_engine

        return load_engine(state, schema, options, registry)


class Wasp(_WaspLearner[BaselineOptions]):
    """On ambiguous data, one of the paper's baselines: a random candidate, or the gold one."""

    options = BaselineOptions

    def needs_gold(self, options: BaselineOptions) -> bool:
        return options.matching == "gold"

    def train(self, dataset: Dataset, options: BaselineOptions, context: Context) -> Training:
        from nlgkit_wasp.training import Trainer

        pairs = random_pairs(dataset, context.seed)
        engine = Trainer(dataset, options, context).train(pairs).engine()
        matching = {pair.example.id: pair.record for pair in pairs}
        return Training(engine, matching if dataset.schema.scope is Scope.ONE else None)


class Wasper(_WaspLearner[WasperOptions]):
    options = WasperOptions
    by_generation = False

    def train(self, dataset: Dataset, options: WasperOptions, context: Context) -> Training:
        from nlgkit_wasp.training import Trainer

        trainer = Trainer(dataset, options, context)
        score = trainer.generation_scores if self.by_generation else trainer.parsing_scores
        wasp, matching = learn(dataset, options, context, trainer.train, score)
        if options.vet and matching:
            return Training(*trainer.vet(wasp, matching))
        return Training(wasp.engine(), matching)


class WasperGen(Wasper):
    options = WasperGenOptions
    by_generation = True
