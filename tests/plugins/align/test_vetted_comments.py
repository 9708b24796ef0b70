"""What the learners that vet their matching say after a made-up game with careless comments."""

from itertools import pairwise, permutations

import pytest

from nlgkit import CannotSayError, Context, Dataset, Example, Gold, Grammar, Schema, Scope
from nlgkit.models.training import Recipe
from nlgkit_phrasebook.learning.comments import vetted_examples

PLAYERS = ("ana", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo")
MODES = ("goal", "throw", "corner", "restart")
GRAMMAR = Grammar.read(
    [
        *(f"*n:S -> ({{ {kind} ( *n:Player ) }})" for kind in ("shot", "save", "steal")),
        *(f"*n:S -> ({{ {kind} ( *n:Player , *n:Player ) }})" for kind in ("pass", "loss")),
        "*n:S -> ({ card ( *n:Colour , *n:Player ) })",
        "*n:S -> ({ mode ( *n:Mode ) })",
        "*n:S -> ({ pause })",
        *(f"*n:Player -> ({{ {name} }})" for name in PLAYERS),
        *(f"*n:Colour -> ({{ {name} }})" for name in ("red", "yellow")),
        *(f"*n:Mode -> ({{ {mode}{side} }})" for mode in MODES for side in "12"),
    ]
)
PASSES = [(f"{a} passes to {b}", f"pass({a}, {b})") for a, b in permutations(PLAYERS, 2)]
SHOTS = [(f"{name} shoots", f"shot({name})") for name in PLAYERS]
THROWS = [
    ("home team will throw in", "mode(throw1)"),
    ("away team will throw in", "mode(throw2)"),
] * 5
GAME = PASSES + SHOTS + THROWS


def dataset_of(comments, uncommented=()):
    """Each comment is a text and its candidates."""
    examples = tuple(
        Example(str(n), text, tuple(map(GRAMMAR.parse, meanings)))
        for n, (text, *meanings) in enumerate(comments)
    )
    events = (
        *(event for each in examples for event in each.records if uncommented),
        *map(GRAMMAR.parse, uncommented),
    )
    opposites = tuple(
        (GRAMMAR.parse(f"mode({mode}1)"), GRAMMAR.parse(f"mode({mode}2)")) for mode in MODES
    )
    return Dataset(Schema(Scope.ONE, GRAMMAR), examples, events, opposites=opposites)


@pytest.fixture(params=["phrasebook", "wasper-gen"])
def train(request, registry):
    def fit(comments, uncommented=(), **options):
        recipe = Recipe.checked(registry, "robocup", request.param, options)
        return recipe.fit(dataset_of(comments, uncommented), Gold(), Context(registry))[0]

    return fit


def texts(model, meaning):
    try:
        return {text.lower() for text in model.variants(meaning, 10)}
    except CannotSayError:
        return set()


def test_a_remark_that_the_event_does_not_back_is_cut(train):
    goals = [("home team scores another goal", "mode(goal1)")] * 2
    game = GAME + goals + [("home team scores", "mode(goal1)")] * 2
    assert "home team scores another goal" in texts(train(game, vet=False), "mode(goal1)")
    model = train(game)
    assert texts(model, "mode(goal1)") == {"home team scores"}
    assert texts(model, "mode(goal2)") == {"away team scores"}


def test_a_slip_is_mended_with_the_word_that_agrees_with_it(train):
    corners = [
        ("home teams get a corner", "mode(corner1)"),
        ("home team gets a corner", "mode(corner1)"),
    ]
    assert texts(train(GAME + corners), "mode(corner1)") == {"home team gets a corner"}


def test_a_comment_that_names_a_player_is_no_wording_for_a_side(train):
    model = train(GAME + [("home keeper bo saves", "mode(restart1)")] * 3)
    assert not texts(model, "mode(restart1)")
    assert texts(model, "mode(throw1)") == {"home team will throw in"}


def test_a_side_is_not_said_if_no_comments_show_how_sides_are_named(train):
    game = PASSES + SHOTS + [("we are in overtime", "mode(restart1)")] * 2
    assert texts(train(game, vet=False), "mode(restart1)") == {"we are in overtime"}
    assert not texts(train(game), "mode(restart1)")


def test_an_event_that_is_always_at_hand_gets_no_wording(train):
    game = [(*comment, "pause") for comment in GAME] + [("ball out", "pause")] * 3
    model = train(game, uncommented=["pause"] * 10)
    assert not texts(model, "pause")
    assert texts(model, "pass(ana, jo)") == {"ana passes to jo"}


@pytest.mark.parametrize(("elsewhere", "said"), [(0, {"ana slips"}), (3, set())])
def test_a_wording_that_leaves_out_a_player_must_nearly_always_hold(train, elsewhere, said):
    losses = [(f"{a} slips", f"loss({a}, {b})") for a, b in pairwise(PLAYERS)]
    others = [(f"{name} slips", "mode(throw1)") for name in PLAYERS[:elsewhere]]
    assert texts(train(GAME + losses + others), "loss(ana, bo)") == said


def test_another_name_for_a_player_stays_with_that_player(train):
    keeper = [(f"the keeper passes to {name}", f"pass(ana, {name})") for name in PLAYERS[1:]]
    saves = [("the keeper saves", "save(ana)")] * 3 + [("bo saves", "save(bo)")] * 2
    model = train(GAME + keeper + saves)
    assert texts(model, "save(bo)") == {"bo saves"}
    assert "ana saves" in texts(model, "save(ana)") <= {"ana saves", "the keeper saves"}


def test_players_that_the_log_gives_by_code_are_said_by_name(train):
    def by_name(text):
        return " ".join(f"{word}son" if word in PLAYERS else word for word in text.split())

    model = train([(by_name(text), meaning) for text, meaning in 3 * GAME])
    assert texts(model, "pass(bo, jo)") == {"boson passes to joson"}


def test_a_wording_serves_players_whose_events_drew_no_comment(train):
    steals = [("bo steals the ball", "steal(bo)"), ("cy steals the ball", "steal(cy)")] * 3
    model = train(GAME + steals, uncommented=[f"steal({name})" for name in PLAYERS])
    assert texts(model, "steal(jo)") == {"jo steals the ball"}


@pytest.mark.parametrize("yellows", [0, 5])
def test_a_status_neither_loses_its_wording_nor_lends_it(yellows):
    yellow = [(f"{name} stays on with a yellow card", f"card(yellow, {name})") for name in PLAYERS]
    red = [(f"{name} is sent off with a red card", f"card(red, {name})") for name in PLAYERS[:3]]
    dataset = dataset_of(GAME + yellows * yellow + red, uncommented=["card(yellow, bo)"])
    examples, _ = vetted_examples(dataset, {each.id: each.records[0] for each in dataset.examples})
    cards = {each.text.split(" ", 1)[1] for each in examples if each.records[0].type == "card"}
    assert cards == {text.split(" ", 1)[1] for text, _ in yellows * yellow + red}
