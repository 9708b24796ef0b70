"""The scores of a scripted learner, worked out by hand."""

from types import SimpleNamespace

import pytest

import nlgkit
from nlgkit import Dataset, Example, Fold, Generation, Gold, Item, Record, Schema, Scope, Span
from nlgkit.data.dataset import hold_out, hold_out_in_turn

A, B, C = (Record(name, id=name) for name in "abc")


class Scripted(nlgkit.Engine, nlgkit.Learner, nlgkit.Domain):
    def read(self, source):
        return Dataset(Schema(Scope.ONE), tuple(Example(n, "text", (A, B)) for n in "123"))

    def folds(self, source):
        items = (
            Item("x", (A, B), ("one two three four",), 1, frozenset("ab")),
            Item("y", (C,), ("c",)),
        )
        parses = tuple(Example(text, text, (A,)) for text in ("a", "b", "?", "a"))
        # Text 4 has a meaning but no example.
        gold = Gold({"1": A, "2": A, "4": B}, parses=parses)
        return [Fold("only", self.read(source), items, gold)]

    def train(self, dataset, options, context):
        return nlgkit.Training(self, matching={"1": A, "2": B})

    def realise(self, records, n=1):
        if records == (C,):
            raise nlgkit.CannotSayError("no")
        return [Generation("one two three four", (Span(0, 3, 0),), ("b",))]

    def parse(self, text):
        return () if text == "?" else (Record(text),)

    state = load = None


def test_every_score():
    registry, add = nlgkit.Registry(), nlgkit.hookimpl(lambda register: register("it", Scripted))
    registry.register(SimpleNamespace(register_domains=add, register_learners=add))
    result = nlgkit.run("it", "it", data=[], metrics=["bleu"], registry=registry)
    assert result.scores == pytest.approx(
        {
            "bleu": 77.880078,  # all n-grams match; the brevity penalty is exp(1 - 5/4)
            "unsaid_rate": 0,  # the check decides, whatever the learner says
            "refused_rate": 50,
            "matching_f1": 200 * 1 / (2 + 3),
            "parsing_f1": 200 * 2 / (3 + 4),
            "selection_f1": 200 * 1 / (1 + 2),
        }
    )
    assert [each.item.id for each in result.outputs] == ["y", "x"]


def test_no_held_out_input_is_trained_on():
    examples = tuple(Example(str(n), f"text {n}", (Record(str(n % 10)),)) for n in range(30))
    fold = hold_out(Dataset(Schema(Scope.ALL), examples))
    assert [len(item.references) for item in fold.items] == [3, 3]
    assert len(fold.train.examples) == 24
    assert not {item.records for item in fold.items} & {e.records for e in fold.train.examples}


def test_inputs_are_held_out_in_turn():
    examples = tuple(Example(str(n), f"text {n}", (Record(str(n % 10)),)) for n in range(30))
    folds = hold_out_in_turn(Dataset(Schema(Scope.ALL), examples), size=4, turns=5)
    assert [len(fold.items) for fold in folds] == [4, 4, 2]
    assert len({item.records for fold in folds for item in fold.items}) == 10
    for fold in folds:
        assert not {item.records for item in fold.items} & {e.records for e in fold.train.examples}
