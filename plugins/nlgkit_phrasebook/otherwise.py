"""`[else]`, as the conditions under which the wording before it is known to be false."""

from collections.abc import Sequence

from attrs import evolve

from nlgkit_phrasebook.book import Choice, Phrase
from nlgkit_phrasebook.conditions import EMPTY, UNKNOWN, Condition, Feature


def otherwise(phrase: Phrase, earlier: Sequence[Phrase]) -> Phrase | None:
    """The phrase, true only where none of the earlier ones is. None if one of those always is."""
    for each in earlier:
        if not (ways := _ways_to_fail(each)):
            return None
        # A choice of wordless branches holds when any of them does.
        (guard,) = ways if len(ways) == 1 else [Phrase((Choice(tuple(ways)),))]
        conditions = (*phrase.conditions, *guard.conditions)
        phrase = evolve(phrase, parts=(*phrase.parts, *guard.parts), conditions=conditions)
    return phrase


def _ways_to_fail(phrase: Phrase) -> list[Phrase]:
    compared = {name for each in phrase.conditions for name in each.feature.names}
    conditions = [_opposite(each) for each in phrase.conditions]
    conditions += [
        Condition(Feature("given", name), frozenset([EMPTY]))
        for name in phrase.needed()
        if name not in compared
    ]
    choices = (part for part in phrase.parts if isinstance(part, Choice))
    ways = [Phrase(conditions=(each,)) for each in conditions]
    return ways + [way for each in choices if (way := otherwise(Phrase(), each.branches))]


def _opposite(condition: Condition) -> Condition:
    """An empty cell is not above 5, nor is it 5 or less. Neither is "ask us"."""
    feature, outcomes, negated = condition
    if negated or feature.test == "given":
        return Condition(feature, outcomes, not negated)
    unknown = {EMPTY}
    if feature.test in ("sign", "class"):
        unknown.add(UNKNOWN)
    elif feature.test == "order" and outcomes != {"="}:
        unknown.add("≠")
    return Condition(feature, outcomes | unknown, True)
