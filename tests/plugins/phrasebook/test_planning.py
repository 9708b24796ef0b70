"""The planner, against trying every set of sentences."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import Language
from nlgkit_phrasebook.book import Book, Choice, Column, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import Checklist, has_value
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.planning import Planner, Situation
from nlgkit_phrasebook.settings import DROP_COST, EDIT_COST, PREFERRED_COST, REQUIRED_COST

NAMES = "abcd"
TRUE, FALSE = has_value("x", "yes"), has_value("x", "no")
SKIP_COSTS = {"required": REQUIRED_COST, "preferred": PREFERRED_COST, "optional": 0}


@st.composite
def templates(draw):
    first, *others = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True))
    conditions = st.sampled_from([(), (), (TRUE,), (FALSE,)])
    parts = [Slot(first)]
    for name in others:
        optional = Choice((Phrase((Slot(name),), draw(conditions)), Phrase()))
        parts.append(draw(st.sampled_from([Slot(name), optional])))
    place = draw(st.sampled_from(["first", "later"]))
    return Template(Phrase(tuple(parts), draw(conditions)), place, draw(st.integers(1, 30)))


def true_forms(phrase, given):
    """Each way to write a phrase: its cost and its columns."""
    forms = [] if FALSE in phrase.conditions else [(0, "")]
    for part in phrase.parts:
        if isinstance(part, Slot):
            ways = [(0, part.name)] * (part.name in given)
        else:
            ways = true_forms(part.branches[0], given)
            ways.append((DROP_COST if ways else EDIT_COST, ""))
        forms = [(a + b, x + y) for a, x in forms for b, y in ways]
    return forms


@given(
    st.lists(templates(), min_size=2, max_size=7),
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(list(SKIP_COSTS)), min_size=2),
)
def test_the_plan_is_the_cheapest_that_says_nothing_twice(templates, duties):
    def skipped(said):
        return sum(SKIP_COSTS[duty] for name, duty in duties.items() if name not in said)

    forms = [(t.place, t.cost + c, s) for t in templates for c, s in true_forms(t.phrase, duties)]
    costs = [
        sum(cost for _, cost, _ in chosen) + skipped(said)
        for size in range(1, len(duties) + 1)
        for chosen in combinations(forms, size)
        if sum(place == "first" for place, _, _ in chosen) == 1
        if len(said := "".join(names for _, _, names in chosen)) == len(set(said))
    ]

    checklist = Checklist([TRUE, FALSE], Lexicon(Language(), {}))
    book = Book(columns={name: Column(name) for name in NAMES}, templates=tuple(templates))
    planner = Planner(book, checklist)
    owed = [planner.mask([n for n in duties if duties[n] == d]) for d in ("required", "preferred")]
    situation = Situation(checklist.failed({"x": "yes"}), planner.mask(list(duties)), *owed)
    plans = planner.plans(situation, 1)

    assert bool(plans) == bool(costs)
    for plan in plans:
        said = [name for each in plan.sentences for name in planner.names(each.form.says)]
        cost = sum(templates[each.number].cost + each.form.cost for each in plan.sentences)
        assert len(said) == len(set(said))
        assert cost + skipped(said) == pytest.approx(min(costs))
        assert plan.unsaid == owed[0] & ~planner.mask(said)
