"""What vetting changes in `wasper-gen`, on a made-up game."""

from itertools import cycle

import pytest

from nlgkit import CannotSayError, Context, Dataset, Example, Gold, Grammar, Schema, Scope
from nlgkit.models.training import Recipe

PLAYERS = ("ana", "bo", "cy", "di")
GRAMMAR = Grammar.read(
    [
        "*n:S -> ({ kick ( *n:Player ) })",
        "*n:S -> ({ pass ( *n:Player , *n:Player ) })",
        "*n:S -> ({ mode ( *n:Mode ) })",
        "*n:Mode -> ({ out })",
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
    outs = [("the bal is out", "mode ( out )")] * 3 + [("the ball is out", "mode ( out )")]
    assert say(registry, PASSES + usual + outs, "mode ( out )") == "the ball is out"
    assert say(registry, PASSES + usual + outs, "mode ( out )", vet=False) == "the bal is out"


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
