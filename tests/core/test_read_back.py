"""`meaning_kept`, with a scripted writer and reader."""

from itertools import pairwise
from types import SimpleNamespace

import pytest
from attrs import evolve

import nlgkit
from nlgkit import Context, Dataset, Example, Fold, Generation, Gold, Item, Record, Schema, Scope
from nlgkit.evaluation.read_back import by_type, meaning_kept, read_back, train_reader
from nlgkit.evaluation.scoring import Output, same_meaning
from nlgkit.records import Field

PASS, FOUL = Record("pass"), Record("foul")
GOAL, CORNER = (Record("mode", (Field("is", name),), topic=name) for name in ("goal", "corner"))
TESTS = [(PASS, "a pass")] * 7 + [(GOAL, "a goal"), (CORNER, "a corner"), (FOUL, "a foul")]


class Game(nlgkit.Domain):
    reader = ("memory", {})

    def read(self, source):
        examples = (Example("0", "in the net", (PASS, GOAL)),)
        return Dataset(Schema(Scope.ONE, always=("goal",)), examples)

    def folds(self, source):
        tests = tuple(Example(f"t{n}", text, (event,)) for n, (event, text) in enumerate(TESTS))
        items = tuple(Item(each.id, each.records, (each.text,)) for each in tests)
        return [Fold("only", self.read(source), items, Gold({"0": GOAL}, parses=tests))]


class Memory(nlgkit.Engine, nlgkit.Learner):
    """Parses the texts that it was trained on, and says a corner as a goal."""

    def train(self, dataset, options, context):
        engine = Memory()
        engine.known = {each.text: each.records for each in dataset.examples}
        return nlgkit.Training(engine)

    def parse(self, text):
        return self.known.get(text, ())

    def realise(self, records, n=1):
        if records == (FOUL,):
            raise nlgkit.CannotSayError("no")
        return [Generation("a pass" if records == (PASS,) else "in the net")]

    state = load = None


def test_each_type_counts_once_and_goals_count_apart():
    registry = nlgkit.Registry()
    registry.register(
        SimpleNamespace(
            register_domains=nlgkit.hookimpl(lambda register: register("game", Game)),
            register_learners=nlgkit.hookimpl(lambda register: register("memory", Memory)),
        )
    )
    result = nlgkit.run("game", "memory", data=[], registry=registry)
    assert result.kept == {"pass": (7, 7), "goal": (1, 1), "mode": (0, 1), "foul": (0, 1)}
    assert result.scores["meaning_kept"] == 50
    assert (result.scores["meaning_kept.goal"], result.scores["meaning_kept.foul"]) == (100, 0)
    # The learner under test knows none of the texts that the reader was given.
    assert result.scores["parsing_f1"] == 0


@pytest.mark.targets
def test_the_human_comments_keep_their_meaning(registry, corpus):
    folds = registry.domain("robocup").folds(nlgkit.Source(corpus("robocup")))
    reader = train_reader("robocup", folds, Context(registry))
    human = [Output(i, "", "", Generation(i.references[0])) for fold in folds for i in fold.items]
    readings = read_back(reader, human)
    assert meaning_kept(readings).value >= 90
    assert by_type(readings)["goal"][1] == 22
    shifted = [evolve(one, item=other.item) for one, other in pairwise(human)]
    assert meaning_kept(read_back(reader, shifted)).value < 10


def test_a_number_means_the_same_however_it_is_spelt():
    def rent(value, text):
        return [Record("row", (Field("rent", nlgkit.Number(value, text)),))]

    assert same_meaning(rent(1025, "1025"), rent(1025, "£1,025"))
    assert not same_meaning(rent(1025, "1025"), rent(1026, "1026"))
