"""The conformance checks catch broken plugins, and the built-in ones pass them."""

import itertools
import threading

import pytest
from attrs import evolve

import nlgkit
from nlgkit import Dataset, Example, Field, Generation, Record, Schema, Scope, Span, Training
from nlgkit.data import group_items
from nlgkit.testing import ConformanceError, check_domain, check_learner, check_metric

BUILT_IN = nlgkit.Registry()
COUNTER = itertools.count()


class Colours(nlgkit.Domain):
    def read(self, source):
        examples = (
            Example(name, f"It is {name}.", (Record("thing", (Field("colour", name),)),))
            for name in ("red", "green", "blue", "grey", "pink")
        )
        return Dataset(Schema(Scope.ALL), tuple(examples))


class Echo(nlgkit.Engine):
    def __init__(self, opening="It is"):
        self.opening = opening

    def realise(self, records, n=1):
        return [Generation(f"{self.opening} {records[0]}", (Span(0, 2, 0),))]

    def parse(self, text):
        return ()

    def state(self):
        return {"opening": self.opening}


class Echoing(nlgkit.Learner):
    def train(self, dataset, options, context):
        return Training(Echo())

    def load(self, state, schema, options, registry):
        return Echo(state["opening"])


class Exact(nlgkit.Metric):
    def statistics(self, hypotheses, references):
        return [(text in own, 1) for text, own in zip(hypotheses, references, strict=True)]

    def aggregate(self, totals):
        return totals[0] / totals[1]


class Plugin:
    @nlgkit.hookimpl
    def register_domains(self, register):
        register("colours", Colours)

    @nlgkit.hookimpl
    def register_learners(self, register):
        register("echo", Echoing)

    @nlgkit.hookimpl
    def register_metrics(self, register):
        register("exact", Exact)


def check_all():
    registry = nlgkit.Registry(installed=False)
    registry.register(Plugin())
    check_domain("colours", __file__, registry=registry)
    check_metric("exact", registry=registry)
    return check_learner("echo", "colours", __file__, registry=registry)


def test_a_sound_plugin_passes_and_a_refusal_is_passed_on(monkeypatch):
    assert check_all() is None
    monkeypatch.setattr(Echoing, "refusal", lambda *_: "it needs numbers")
    assert check_all() == "it needs numbers"


def reading(change, read=Colours.read):
    return Colours, "read", lambda self, source: change(read(self, source), source)


def saying(*generations):
    return Echo, "realise", lambda *_: list(generations)


def training(make):
    return Echoing, "train", lambda *_: make()


def refuse(*_):
    raise nlgkit.CannotSayError("No.")


def with_lock(engine):
    engine.lock = threading.Lock()
    return engine


def main_thread_only(self, text):
    return () if threading.current_thread() is threading.main_thread() else (Record("x"),)


def leaky_folds(self, source):
    dataset = self.read(source)
    return [nlgkit.Fold("all", dataset, group_items(dataset.examples))]


FAULTS = {
    "same way each time": reading(lambda data, _: evolve(data, notes=(str(next(COUNTER)),))),
    "'red' occurs twice": reading(lambda data, _: evolve(data, examples=data.examples * 2)),
    "is JSON": reading(lambda d, _: evolve(d, schema=evolve(d.schema, details={"a": (1,)}))),
    "missing file": reading(lambda data, source: source.path.read_bytes() and data),
    "also a training example": (Colours, "folds", leaky_folds),
    "on one line": (Colours, "show", lambda *_: "a\nb"),
    "wrong input": (Colours, "records", lambda self, row, schema: tuple(row)),
    "one row for each": (Exact, "statistics", lambda *_: [(1, 1)]),
    "is finite": (Exact, "aggregate", lambda _, totals: totals[1] / totals[0]),
    "in any order": (Exact, "statistics", lambda _, texts, own: [(len(texts[0]), 1)] * 3),
    "tells perfect": (Exact, "aggregate", lambda *_: 1.0),
    "reason in words": (Echoing, "refusal", lambda *_: " "),
    "does not refuse": training(lambda: 1 / 0),
    "prints nothing": training(lambda: print("Training") or Training(Echo())),
    "same data and seed": training(lambda: Training(Echo(f"Take {next(COUNTER)}:"))),
    "name the dataset's": training(lambda: Training(Echo(), matching={"mauve": Record("x")})),
    "pickled model": training(lambda: Training(with_lock(Echo()))),
    "saved and loaded": (Echoing, "load", lambda *_: Echo("It was")),
    "tables of strings": (Echo, "describe", lambda _: [nlgkit.Section("A", ("n",), [(1,)])]),
    "variants are distinct": saying(Generation("A"), Generation("A")),
    "3 were asked for": saying(*map(Generation, "ABCD")),
    "any input gets a text": saying(),
    "end=9": saying(Generation("A", (Span(0, 9, 0),))),
    "record=1": saying(Generation("A", (Span(0, 1, 1),))),
    "field='color'": saying(Generation("A", (Span(0, 1, 0, "color"),))),
    "IndexError": (Echo, "realise", lambda _, rs, n: [Generation(str(rs[0].fields[0]))]),
    "text for some": (Echo, "realise", refuse),
    "asked before": (Echo, "realise", lambda *_: [Generation(str(next(COUNTER)))]),
    "tuple of records": (Echo, "parse", lambda *_: None),
    "threads": (Echo, "parse", main_thread_only),
}


@pytest.mark.parametrize("promise", FAULTS)
def test_a_fault_is_caught_and_named(monkeypatch, promise):
    monkeypatch.setattr(*FAULTS[promise])
    with pytest.raises(ConformanceError, match=f"^(Domain|Metric|Learner) .*{promise}"):
        check_all()


@pytest.mark.parametrize("name", BUILT_IN.names("domain"))
def test_built_in_domain(name):
    check_domain(name, registry=BUILT_IN)


@pytest.mark.parametrize("name", BUILT_IN.names("metric"))
def test_built_in_metric(name):
    check_metric(name, registry=BUILT_IN)


@pytest.mark.parametrize("domain", BUILT_IN.names("domain"))
@pytest.mark.parametrize("name", BUILT_IN.names("learner"))
def test_built_in_learner(name, domain):
    check_learner(name, domain, examples=30, registry=BUILT_IN)
