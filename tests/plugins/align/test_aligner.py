import random

import pytest
from attrs import evolve

from nlgkit import Dataset, Example, Field, Number, Record, Schema, Scope, Training
from nlgkit.evaluation.scoring import _alignment, _matching, f1
from nlgkit.interfaces.metric import total
from nlgkit.models.training import open_source
from nlgkit.text import tokenise
from nlgkit_align import aligner
from nlgkit_align.aligner import align, match
from nlgkit_align.traits import Traits, slot_name
from nlgkit_align.values import Way, read_number, rounded


def folds_of(registry, domain, data=None):
    return registry.domain(domain).folds(open_source(registry, domain, data)[0])


def alignment_f1(fold):
    return f1(total(_alignment(Training(None, alignments=align(fold.train).lines()), fold)))


def matching_f1(fold):
    return f1(total(_matching(Training(None, match(fold.train)), fold)))


@pytest.mark.parametrize(
    ("value", "said"), [(12, [12, 15, 10, 10]), (13, [13, 15, 10, 15]), (-3, [-3, 0, -5, -5])]
)
def test_roundings(value, said):
    assert [rounded(value, way) for way in (Way.EXACT, Way.UP, Way.DOWN, Way.NEAREST)] == said


@pytest.mark.parametrize(
    ("token", "number"), [("-3", -3), ("1,500", 1500), ("1,5", 1.5), ("4pm", None), ("1e9", None)]
)
def test_read_number(token, number):
    assert read_number(token) == number


@pytest.mark.parametrize("way", list(Way)[Way.EXACT :])
def test_each_integer_method_is_learned(way):
    rng = random.Random(0)
    examples = []
    for i in range(300):
        value, noise = rng.randrange(10, 900), rng.choice([1, 1, 1, 2, 2, 3])
        said = {Way.PLUS: value + noise, Way.MINUS: value - noise}.get(way) or rounded(value, way)
        record = Record("gauge", (Field("level", Number.of(value)),))
        examples.append(Example(str(i), f"the river stands at {said} cm", (record,)))

    found = align(Dataset(Schema(Scope.ALL), tuple(examples)))

    assert sum(each.ways[4] == way and each.fields[4] == 0 for each in found.texts) > 280
    if way < Way.PLUS:
        assert found.roundings.get(slot_name("gauge", "level"), Way.EXACT) == way


def test_lines_are_tied_to_their_records(registry):
    assert alignment_f1(folds_of(registry, "weathergov")[0]) > 80


def test_passes_on_samples_still_align_every_text(registry, monkeypatch):
    monkeypatch.setattr(aligner, "_WORDS_A_PASS", 3000)
    assert alignment_f1(folds_of(registry, "weathergov")[0]) > 80


def test_comments_are_matched_to_their_events(registry):
    assert matching_f1(folds_of(registry, "robocup")[0]) > 70


def test_the_matching_does_not_depend_on_how_words_are_spelled(registry):
    dataset = folds_of(registry, "robocup")[0].train
    names = {}

    def renamed(example):
        words = [names.setdefault(word, f"w{len(names)}") for word in tokenise(example.text)]
        return evolve(example, text=" ".join(words))

    assert match(evolve(dataset, examples=tuple(map(renamed, dataset.examples)))) == match(dataset)


def test_bins_tell_apart_the_values_beside_a_dominant_one():
    def gust(speed):
        return Record("gust", (Field("speed", Number.of(speed)),))

    traits = Traits.learn([(gust(0), 1000), *((gust(speed), 1) for speed in range(20, 60))])
    assert len({traits.profile(gust(speed)) for speed in (0, 21, 59)}) == 3


@pytest.mark.targets
def test_robocup_matching(registry, corpus):
    scores = [matching_f1(fold) for fold in folds_of(registry, "robocup", corpus("robocup"))]
    assert sum(scores) / len(scores) >= 76
