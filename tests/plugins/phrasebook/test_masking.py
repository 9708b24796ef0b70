"""A text that passes with its values masked passes the whole check."""

from hypothesis import example, given
from hypothesis import strategies as st

import nlgkit
from nlgkit_phrasebook.masking import MaskedChecker
from nlgkit_phrasebook.planning import Plan

ENGINE = nlgkit.from_book(
    "".join(f"column {name}: required\n" for name in ("origin", "goal", "line"))
    + "column fare: required number\n"
    "+ Go from {origin} to {goal} for {fare}[[ by night [if fare > 10]]].\n"
    "+ Take {line} {goal}.\n"
).engine
MASKED = MaskedChecker(ENGINE.checker, ENGINE.planner.bits, ENGINE.planner.names)
NAMES = ("origin", "goal", "fare", "line")
VALUES = st.sampled_from(["Ely", "Rye", "Ely East", "1", "12", "1.5", "a", "far from", "night"])
FILLERS = st.sampled_from([" ", " ", " ", " from ", " to ", " for ", " by night", ".", "2", "s"])


def verdicts(values, text):
    fields = tuple(map(nlgkit.Field, NAMES, values))
    _, _, texts, situation = row = ENGINE.given([nlgkit.Record("row", fields)])
    quick = MASKED.passes(text, texts, situation.required, situation.failed)
    return quick, ENGINE.check_plan(Plan((), 0), text, row).ok


@given(
    st.tuples(*[VALUES] * 4),
    st.permutations(range(4)),
    st.lists(FILLERS, min_size=5, max_size=5),
)
@example(("Ely", "Rye", "12", "far from"), [0, 2, 3, 1], [" from ", " for ", " ", " ", "."])
@example(("Ely", "Rye", "12", "1"), [0, 1, 2, 3], [" from ", " to ", " for ", ".", " "])
@example(("Ely", "Rye", "12", "1"), [0, 1, 2, 3], [" from ", " to ", " for ", "2", " "])
def test_nothing_passes_masked_that_fails_in_full(values, order, fillers):
    text = fillers[0] + "".join(values[n] + f for n, f in zip(order, fillers[1:], strict=True))
    quick, full = verdicts(values, text)
    assert full or not quick


def test_a_sound_text_passes_masked_and_a_swap_does_not():
    values = ("Ely", "Rye", "12", "Blue")
    assert verdicts(values, "Go from Ely to Rye for 12. Take Blue.") == (True, True)
    assert verdicts(values, "Go from Rye to Ely for 12. Take Blue.") == (False, False)
