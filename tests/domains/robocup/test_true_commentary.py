"""The sportscaster's targets on the real corpus, for the two learners that vet their matching."""

import re

import pytest

import nlgkit
from nlgkit.records import spell

pytestmark = pytest.mark.targets

# Model-labelled as true of any such event. A and B are its players, and T is its side.
TRUE = {
    "pass": "A (passes|kicks) to B",
    "badPass": "A (makes|made) a bad pass that was (picked off|picked up|intercepted) by B",
    "turnover": "A (loses the ball|turns the ball over) to B",
    "kick": "A (shoots|kicks)",
    "steal": "A steals the ball",
    "block": "A block(s|ed) the ball",
    "defense": "A (made a defensive stop|intercepts the ball)|good defense by A",
    "goal": "T team scores",
    "kick_in": "T team will kick in",
    "kick_off": "T team will kick off",
    "free_kick": "free ?kick (for|from|by) the T team",
    "corner_kick": "T team gets a corner kick",
    "goal_kick": "T team gets a goal kick",
    "offside": "offside (called )?on T",
    "ballstopped": "the ball is stopped",
}


@pytest.fixture(scope="module", params=["wasper-gen", "phrasebook"])
def season(request, corpus):
    return nlgkit.run("robocup", request.param, data=corpus("robocup"))


def is_true(text, event):
    values = [spell(each.value) for each in event.fields]
    if event.type == "playmode":
        slots = {"T": "purple" if values[0].endswith("_l") else "pink"}
    else:
        slots = dict(zip("AB", values, strict=False))
    pattern = re.sub("[ABT]", lambda slot: slots[slot[0]], TRUE[event.event_type])
    return bool(re.fullmatch(pattern, text.lower().replace(" goalie", "1")))


def test_meaning_kept_target(season):
    assert season.scores["meaning_kept"] >= 80


def test_every_text_is_true_and_few_are_refused(season):
    said = [(each.generation.text, each.item.records[0]) for each in season.outputs]
    assert [(text, str(event)) for text, event in said if text and not is_true(text, event)] == []
    assert season.scores["refused_rate"] < 1


@pytest.mark.parametrize(("mode", "events", "target"), [("goal", 22, 21), ("free_kick", 6, 6)])
def test_goals_and_free_kicks_are_given_to_the_right_side(season, mode, events, target):
    said = [each for each in season.outputs if each.item.records[0].event_type == mode]
    assert len(said) == events
    assert sum(is_true(each.generation.text, each.item.records[0]) for each in said) >= target
