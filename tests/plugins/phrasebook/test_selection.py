"""Texts that speak of some of their records, and comments on streams of events."""

import pickle
import random

import numpy as np
import pytest
from attrs import evolve
from sklearn.ensemble import ExtraTreesRegressor

import nlgkit
from nlgkit import Context, Dataset, Example, Field, Gold, Number, Record, Schema, Scope
from nlgkit.models.training import Recipe
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.learning.selection.trees import as_arrays


def fit(registry, scope, examples, events=(), **options):
    dataset = Dataset(Schema(scope), tuple(examples), tuple(events))
    return Recipe.checked(registry, "atis", "phrasebook", options).fit(
        dataset, Gold(), Context(registry)
    )


def readings(**levels):
    return tuple(
        Record(name, (Field("level", Number.of(n)),), id=name) for name, n in levels.items()
    )


def reports():
    rng = random.Random(0)
    for number in range(400):
        tide, swell, haze = rng.randint(10, 90), rng.randint(0, 40), rng.randint(0, 9)
        text = f"High water reaches {5 * round(tide / 5 + 0.01)} units."
        text += f" Swell of {swell} expected." * (swell > 20)
        text += f" Ferry {rng.randint(100, 999)} is late." * (tide > 50) + " Seals nearby." * (
            rng.random() < 0.3
        )
        yield Example(str(number), text, readings(tide=tide, swell=swell, haze=haze))


def test_records_are_selected_and_numbers_follow_a_shown_rule(registry):
    model, training = fit(registry, Scope.SOME, reports())
    assert model.variants(readings(tide=73, swell=4, haze=1), 9) == ["High water reaches 75 units."]
    rough = model.explain(readings(tide=61, swell=33, haze=1))
    assert rough.text == "High water reaches 60 units. Swell of 33 expected."
    assert {span.record for span in rough.spans} == {0, 1}
    assert model.generate(readings(tide=61, haze=1)) == "High water reaches 60 units."
    assert "rounded to the nearest 5" in str(model.describe())
    assert (0, "tide") in training.alignments["0"]
    with pytest.raises(nlgkit.CannotSayError, match=r"haze\.level"):
        fit(registry, Scope.SOME, reports(), require=["haze"])[0].generate(readings(tide=9, haze=1))


BERTHS = ["amber", "birch", "cedar", "delta", "ember", "flint", "grove", "heath", "inlet"]
RISKS = {"low": "Delays are possible.", "high": "Delays are certain."}


def harbour(berth, tide, risk=None):
    return (
        *readings(tide=tide),
        Record("berth", (Field("code", f"K{berth}"),), id="berth"),
        *(Record("delay", (Field("risk", risk),) * bool(risk), id=f"delay{n}") for n in (1, 2)),
    )


@pytest.fixture(scope="module")
def notices():
    rng, examples = random.Random(0), []
    for number in range(900):
        berth, tide, risk = rng.randrange(9), rng.randint(10, 90), rng.choice([None, *RISKS])
        # The writers mostly give the last berth its neighbour's name.
        name = BERTHS[berth - (berth == 8 and rng.random() < 0.55)]
        text = f"Moor at {name} pier on a tide of {tide}."
        if risk:
            text = f"{RISKS[risk]} {text}" + " Refunds unlikely." * (rng.random() < 0.8)
        examples.append(Example(str(number), text, harbour(berth, tide, risk)))
    return fit(nlgkit.Registry(), Scope.SOME, examples)[0]


def reloaded(model, **options):
    engine = model.engine
    options = evolve(engine.options, **options)
    book = read_book(write_book(engine.book))
    return type(engine).load(book, engine.language, engine.state(), options)


def test_each_code_has_its_own_words_and_an_unknown_one_is_refused(notices):
    for berth, name in enumerate(BERTHS):
        assert notices.generate(harbour(berth, 50)) == f"Moor at {name} pier on a tide of 50."
    with pytest.raises(nlgkit.CannotSayError, match="berth"):
        notices.generate(harbour(99, 50))
    (partial,) = reloaded(notices, partial=True).realise(harbour(99, 50, "low"))
    assert (partial.text, partial.unsaid) == (RISKS["low"], ("berth",))


@pytest.mark.parametrize("risk", RISKS)
def test_only_what_the_records_back_is_said_unless_guessing_is_allowed(notices, risk):
    plain = "Moor at amber pier on a tide of 50."
    assert notices.variants(harbour(0, 50, risk), 9) == [f"{RISKS[risk]} {plain}", plain]
    guessed = reloaded(notices, strict=False).realise(harbour(0, 50, risk))
    assert guessed[0].text == f"{RISKS[risk]} {plain} Refunds unlikely."
    assert reloaded(notices, ignore=("delay",)).realise(harbour(0, 50, risk))[0].text == plain


def test_sentences_can_be_deleted_and_corrected_but_not_added(notices):
    engine = pickle.loads(pickle.dumps(notices.engine))
    lines = [line.replace("Moor", "Tie up") for line in write_book(engine.book)]
    book = read_book(line for line in lines if "certain" not in line)
    (written,) = engine.edited(book, engine.language).realise(harbour(1, 20, "high"))
    assert written.text == "Tie up at birch pier on a tide of 20."
    for added in ("+ Tide: {tide.level}.", "0: Tide: {tide.level}.", "99: Tide: {tide.level}."):
        with pytest.raises(nlgkit.InputError, match="not added"):
            engine.edited(read_book([*lines, added]), engine.language)


def test_saved_trees_find_the_leaves_that_scikit_learn_does():
    table = np.random.default_rng(0).random((200, 4), np.float32)
    forest = ExtraTreesRegressor(3, min_samples_leaf=4, random_state=0).fit(table, table[:, 0])
    leaves, trees = forest.apply(table), as_arrays(forest, table, np.arange(4))
    for row in range(0, 200, 20):
        members, weights = trees.neighbours(table[row])
        same = leaves == leaves[row]
        assert np.bincount(members, weights, 200) == pytest.approx((same / same.sum(0)).mean(1))


def test_comments_are_matched_with_their_events_or_with_none(registry):
    rng, examples, events, meant = random.Random(0), [], [], {}
    wording = {"dock": "{} has docked", "sail": "{} puts out to sea", "ping": ""}
    for number in range(300):
        kinds = ["ping", "ping", rng.choice(["dock", "sail"])]
        near = [
            Record(kind, (Field("ship", f"Hull{rng.randint(1, 20)}"),), id=f"{number}:{n}")
            for n, kind in enumerate(kinds)
        ]
        events += near
        text = "What a lovely day"
        if number % 5:
            meant[str(number)] = near[2]
            text = wording[near[2].type].format(near[2].get("ship"))
        examples.append(Example(str(number), text, tuple(near)))
    model, training = fit(registry, Scope.ONE, examples, events)
    assert training.matching == meant
    event = Record("sail", (Field("ship", "Tern"),))
    assert model.variants(event, 5) == ["Tern puts out to sea"]
    assert model.parse("Hull3 has docked") == (Record("dock", (Field("ship", "Hull3"),)),)
