from statistics import fmean

import pytest

from nlgkit import Context, Dataset, Example, Record, Schema, Scope, UnsupportedError
from nlgkit.evaluation.scoring import f1
from nlgkit.models.training import Recipe, open_source


def events(kind, count):
    return [Record(kind, id=f"{kind}{i}", time=i) for i in range(count)]


GOALS, STEPS = events("goal", 10), events("step", 40)


def dataset(*candidates):
    examples = tuple(Example(str(i), "text", each) for i, each in enumerate(candidates))
    return Dataset(Schema(Scope.ONE), examples, (*GOALS, *STEPS, *events("rain", 5)))


def test_igsl_reaches_the_fixed_point_worked_by_hand(registry):
    data = dataset(*[(GOALS[0], STEPS[0])] * 6, *[(STEPS[1],)] * 4, ())
    # g = 0.6 g / (g + s) and s = (4 + 6 s / (g + s)) / 40 give g + s = 0.6 and s = 2 / 15.
    expected = {"goal": 7 / 15, "step": 2 / 15, "rain": 0}
    assert registry.selector("igsl").train(data, None) == pytest.approx(expected, abs=1e-4)


def test_igsl_caps_a_probability_at_one(registry):
    assert registry.selector("igsl").train(dataset(*[(GOALS[0],)] * 30), None)["goal"] == 1


def test_inferred_counts_each_matched_event_once(registry):
    matching = {"a": GOALS[0], "b": GOALS[0], "c": GOALS[1], "d": STEPS[0]}
    found = registry.selector("inferred").train(dataset(), matching)
    assert found == {"goal": 0.2, "step": 0.025, "rain": 0}
    with pytest.raises(UnsupportedError, match="--selector igsl"):
        registry.selector("inferred").train(dataset(), None)


def test_the_likeliest_event_of_a_time_step_is_said_with_its_probability(registry):
    stream = [
        e for pair in zip(events("step", 2000), events("goal", 2000), strict=True) for e in pair
    ]
    select, chances = registry.selector("igsl").select, {"goal": 0.7, "step": 0.6}
    chosen = list(select(chances, stream, 1))
    assert {event.type for event in chosen} == {"goal"}
    assert len(chosen) == pytest.approx(1400, abs=60)
    assert [e.id for e in select(chances, stream, 1)] == [e.id for e in chosen]


def test_likely_says_every_event_of_a_likely_type_and_no_other(registry):
    stream = [Record(kind, time=n) for n, kind in enumerate(["goal", "step", "rain"] * 50)]
    select = registry.selector("likely").select
    for scale in (1, 0.1):
        chances = {"goal": 0.5 * scale, "step": 0.9 * scale, "rain": 0.2 * scale}
        assert [each.type for each in select(chances, stream)] == ["goal", "step"] * 50
    assert not list(select({"goal": 0}, stream))


def test_likely_learns_from_the_matching_if_there_is_one(registry):
    data, train = dataset(*[(STEPS[0],)] * 4), registry.selector("likely").train
    assert train(data, {"0": GOALS[0]}) == {"goal": 0.1, "step": 0, "rain": 0}
    assert train(data, None) == {"goal": 0, "step": 0.1, "rain": 0}


@pytest.mark.targets
@pytest.mark.parametrize("learner", ["phrasebook", "wasper-gen"])
def test_the_default_selector_finds_the_goals(registry, corpus, learner):
    source, _ = open_source(registry, "robocup", corpus("robocup"))
    recipe, scores, goals = Recipe.checked(registry, "robocup", learner), [], 0
    for fold in registry.domain("robocup").folds(source):
        model, _ = recipe.fit(fold.train, fold.gold, Context(registry))
        chosen = list(model.select(sorted(fold.gold.events, key=lambda event: event.time)))
        gold = fold.gold.commented
        scores.append(f1((sum(each.id in gold for each in chosen), len(chosen), len(gold))))
        goals += sum(each.event_type == "goal" for each in chosen)
    assert goals >= 20
    assert fmean(scores) >= 74


def test_igsl_selection_f1_on_robocup(registry, corpus):
    source, _ = open_source(registry, "robocup", corpus("robocup"))
    igsl, scores = registry.selector("igsl"), []
    for fold in registry.domain("robocup").folds(source):
        stream = sorted(fold.gold.events, key=lambda event: event.time)
        chosen = {event.id for event in igsl.select(igsl.train(fold.train, None), stream)}
        gold = fold.gold.commented
        scores.append(f1((len(chosen & gold), len(chosen), len(gold))))
    assert fmean(scores) >= 72
