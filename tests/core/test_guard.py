"""The check that the papers' learners get on a user's table."""

import pickle
import random
from pathlib import Path

import pytest

import nlgkit
from nlgkit import CannotSayError, Generation, Record
from nlgkit.models.guard import Guard

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
LEARNERS = ["hypergraph", "hypergraph-rerank", "angeli", "wasp", "wasper-gen", "krisper-wasp"]
TEAMS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine", "Rowan", "Yew"]


def matches(count, seed):
    """Results with a pitch that the texts put in other words, and now and then a stray remark."""
    rng = random.Random(seed)
    for number in range(count):
        home, away = rng.sample(TEAMS, 2)
        scored, conceded, wet = rng.randrange(6), rng.randrange(6), rng.choice(["yes", "no"])
        if scored == conceded:
            text = f"{home} drew {scored}-{conceded} with {away}."
        else:
            (high, winner), (low, loser) = sorted([(scored, home), (conceded, away)], reverse=True)
            text = f"{winner} beat {loser} {high}-{low}."
        text += " It was muddy." * (wet == "yes") + " What a game!" * (number % 7 == 0)
        yield {"home": home, "away": away, "hg": scored, "ag": conceded, "wet": wet, "text": text}


@pytest.fixture(scope="module")
def check(registry):
    dataset = nlgkit.read(list(matches(80, 0)), registry=registry)
    guard, table = Guard.learn(dataset, None), registry.domain("table")
    row = {"home": "Alder", "away": "Oak", "hg": 1, "ag": 7, "wet": "no"}
    return lambda text, **cells: str(guard.check(table.records(row | cells, dataset.schema), text))


@pytest.mark.parametrize(
    ("text", "cells", "verdict"),
    [
        ("Oak beat Alder 7-1.", {}, "ok"),
        ("Alder beat Oak 9-7. It was muddy.", {"hg": 9, "wet": "yes"}, "ok"),
        ("Alder drew 7-7 with Oak.", {"hg": 7}, "ok"),
        ("Alder beat Oak 7-1.", {}, 'contradicts the row with "<home> beat"'),
        ("Oak beat Alder 1-7.", {}, 'contradicts the row with "<home> <hg>"'),
        ("Oak beat Alder 7-7.", {"hg": 7}, 'lacks "drew", "with"; contradicts the row with "beat"'),
        ("Oak beat Alder 7-1. It was muddy.", {}, 'contradicts the row with "it"'),
        ("Oak beat Alder 7-1.", {"wet": "yes"}, 'lacks "it", "muddy"'),
        ("Oak beat Alder 7-1. What a game!", {}, 'has no backing for "what"'),
        ("Oak beat Alder 7-2.", {}, 'lacks row.hg; has no backing for "2"'),
        ("Oak beat Pine 7-1.", {}, 'lacks row.home; has no backing for "pine"'),
    ],
)
def test_verdicts(check, text, cells, verdict):
    assert check(text, **cells).startswith(verdict)


def test_it_gives_the_best_texts_that_pass_or_says_what_is_wrong():
    guard = Guard({"fine": [], "good": []}, ["fine", "good"], [], [], [], [])
    texts = [
        Generation("odd"),
        Generation("good", unsaid=("x",)),
        *map(Generation, ("fine", "good")),
    ]
    assert guard.best(lambda _, n: texts[:n], [Record("row")], 1) == [Generation("fine")]
    assert guard.best(lambda _, n: texts[:n], [Record("row")], 5) == texts[2:]
    with pytest.raises(CannotSayError, match=r'no backing for "odd".*raw=true'):
        guard.best(lambda _, n: texts[:2][:n], [Record("row")], 1)


@pytest.mark.parametrize("learner", LEARNERS)
def test_no_learner_names_the_wrong_winner(registry, learner, tmp_path):
    nlgkit.train(list(matches(80, 0)), learner=learner, registry=registry).save(tmp_path / "m")
    rows = list(matches(25, 1))

    def true_and_false(**options):
        model = nlgkit.load(tmp_path / "m", options=options, registry=registry)
        texts = pickle.loads(pickle.dumps(model)).generate_many(rows, return_errors=True)
        right = [
            text.startswith(row["text"].partition(".")[0])
            for row, text in zip(rows, texts, strict=True)
            if isinstance(text, str)
        ]
        return right.count(True), right.count(False)

    true, false = true_and_false()
    assert (true > 0, false) == (True, 0)
    assert true_and_false(raw=True)[1] > 0


def test_a_remark_on_one_product_is_not_made_of_another(registry):
    row = {"name": "Nimbus", "product": "carafe", "colour": "red", "material": "crystal"}
    row |= {"price": "54.00", "gift_wrap": "yes"}

    def texts(**options):
        shop = EXAMPLES / "shop.csv"
        model = nlgkit.train(shop, learner="hypergraph", options=options, registry=registry)
        return str(model.generate_many([row], return_errors=True)[0])

    assert "dishwasher safe" in texts(raw=True)
    assert "dishwasher safe" not in texts()


def test_a_corpus_is_scored_on_the_papers_own_texts(registry):
    assert nlgkit.train(domain="e2e", learner="hypergraph", registry=registry).guard is None
