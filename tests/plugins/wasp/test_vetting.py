"""What vetting changes in `wasper-gen`, on a made-up game and on the real corpus."""

from itertools import cycle

import pytest

import nlgkit
from nlgkit import CannotSayError, Context, Dataset, Example, Gold, Grammar, Schema, Scope
from nlgkit.models.training import Recipe

PLAYERS = ("ana", "bo", "cy", "di")
GRAMMAR = Grammar.read(
    [
        "*n:S -> ({ kick ( *n:Player ) })",
        "*n:S -> ({ pass ( *n:Player , *n:Player ) })",
        "*n:S -> ({ mode ( *n:Mode ) })",
        *(f"*n:Player -> ({{ {name} }})" for name in PLAYERS),
        *(
            f"*n:Mode -> ({{ {mode}{side} }})"
            for mode in ("goal", "throw", "foul")
            for side in "12"
        ),
    ]
)
PASSES = [(f"{a} passes to {b}", f"pass ( {a} , {b} )") for a in PLAYERS for b in PLAYERS if a != b]
SIDED = [
    *[("reds will throw in", "mode ( throw1 )"), ("blues will throw in", "mode ( throw2 )")] * 3,
    *[("reds score again", "mode ( goal1 )")] * 3,
    ("foul by blues", "mode ( foul1 )"),
]


def say(registry, comments, meaning, **options):
    examples = (
        Example(str(n), text, (GRAMMAR.parse(mr),)) for n, (text, mr) in enumerate(comments)
    )
    opposites = tuple(
        (GRAMMAR.parse(f"mode ( {mode}1 )"), GRAMMAR.parse(f"mode ( {mode}2 )"))
        for mode in ("goal", "throw", "foul")
    )
    dataset = Dataset(Schema(Scope.ONE, GRAMMAR), tuple(examples), opposites=opposites)
    recipe = Recipe.checked(registry, "robocup", "wasper-gen", options)
    return recipe.fit(dataset, Gold(), Context(registry))[0].generate(meaning)


def test_a_typing_slip_that_recurs_is_not_learned(registry):
    usual = [(f"{name} kicks the ball", f"kick ( {name} )") for name in PLAYERS] * 4
    goals = [("the bal is in", "mode ( goal1 )")] * 3 + [("the ball is in", "mode ( goal1 )")]
    assert say(registry, PASSES + usual + goals, "mode ( goal1 )") == "the ball is in"
    assert say(registry, PASSES + usual + goals, "mode ( goal1 )", vet=False) == "the bal is in"


def test_a_comment_on_one_side_teaches_the_other(registry):
    assert say(registry, PASSES + SIDED, "mode ( goal2 )") == "blues score again"
    with pytest.raises(CannotSayError):
        say(registry, PASSES + SIDED, "mode ( goal2 )", vet=False)


def test_a_comment_that_names_the_wrong_side_is_not_learned(registry):
    assert say(registry, PASSES + SIDED, "mode ( foul1 )", vet=False) == "foul by blues"
    with pytest.raises(CannotSayError):
        say(registry, PASSES + SIDED, "mode ( foul1 )")


def test_a_wording_that_mostly_comes_without_the_event_is_not_learned(registry):
    def comments(verb, count, event):
        return [(f"{p} {verb}", event(p)) for p, _ in zip(cycle(PLAYERS), range(count))]

    kick = "kick ( {} )".format
    game = [*PASSES * 4, *comments("shoots", 4, kick), *comments("waves", 12, kick)]
    game += comments("waves", 14, lambda _: "mode ( throw1 )")
    assert say(registry, game, "kick ( bo )", vet=False) == "bo waves"
    assert say(registry, game, "kick ( bo )") == "bo shoots"


@pytest.fixture(scope="module")
def season(corpus):
    return nlgkit.run("robocup", "wasper-gen", data=corpus("robocup"))


@pytest.mark.targets
@pytest.mark.xfail(strict=True, reason="It has no wording for `defense`, one of the ten types")
def test_meaning_kept_target(season):
    assert season.scores["meaning_kept"] >= 80


@pytest.mark.targets
def test_meaning_kept_regression_floor(season):
    assert season.scores["meaning_kept"] >= 77


@pytest.mark.targets
def test_goals_and_free_kicks_are_given_to_the_right_side(season):
    def right(mode):
        said = [each for each in season.outputs if each.item.records[0].event_type == mode]
        sides = ("purple" if "_l" in each.input else "pink" for each in said)
        named = ({"purple", "pink"} & set(each.generation.text.lower().split()) for each in said)
        return sum(own == {side} for own, side in zip(named, sides, strict=True)), len(said)

    assert right("goal") in [(21, 22), (22, 22)]
    assert right("free_kick") == (6, 6)


@pytest.mark.targets
@pytest.mark.parametrize(("kind", "verb"), [("steal", "steals"), ("kick", "shoots")])
def test_no_wording_is_reversed_or_borrowed(season, kind, verb):
    texts = [each.generation.text for each in season.outputs if each.item.records[0].type == kind]
    assert texts
    assert all(verb in text for text in texts)
