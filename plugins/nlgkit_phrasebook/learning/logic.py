"""Joining and comparing sets of conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from attrs import evolve

from nlgkit_phrasebook.book import Choice, Phrase
from nlgkit_phrasebook.conditions import EMPTY, GIVEN, Condition, Feature
from nlgkit_phrasebook.learning.sentences import Token

Conditions = frozenset[Condition]
# Stands for any outcome that no example has.
NEW = "(new)"


def conditions_of(tokens: Iterable[Token]) -> Conditions | None:
    return conjoin(each for token in tokens for each in token.conditions)


def wishes_of(tokens: Sequence[Token]) -> Conditions | None:
    """Their conditions with their preferences, or without if those cannot be met."""
    own = conditions_of(tokens)
    return own if own is None else conjoin(own.union(*(t.preferences for t in tokens))) or own


def opened(phrase: Phrase, labels: Mapping[str, Iterable[str]]) -> Phrase:
    """A phrase whose conditions name the known values that they bar, if they allow new ones."""

    def condition(old: Condition) -> Condition:
        if NEW not in old.outcomes:
            return old
        return Condition(old.feature, frozenset(labels[old.feature.name]) - old.outcomes, True)

    parts = (
        Choice(tuple(opened(b, labels) for b in p.branches)) if isinstance(p, Choice) else p
        for p in phrase.parts
    )
    conditions, preferences = (
        tuple(map(condition, each)) for each in (phrase.conditions, phrase.preferences)
    )
    return evolve(phrase, parts=tuple(parts), conditions=conditions, preferences=preferences)


def conjoin(conditions: Iterable[Condition]) -> Conditions | None:
    """The fewest conditions that mean the same as all these, or None if no row meets them."""
    return _conjoin(frozenset(conditions))


@lru_cache(maxsize=1 << 16)
def _conjoin(conditions: Conditions) -> Conditions | None:
    allowed: dict[Feature, frozenset[str]] = {}
    lows: dict[str, Condition] = {}
    highs: dict[str, Condition] = {}
    for each in conditions:
        feature = each.feature
        if each.outcomes == {EMPTY} and not feature.other:
            feature = Feature("given", feature.name)
        if isinstance(feature.other, str):
            allowed[feature] = each.outcomes & allowed.get(feature, each.outcomes)
        elif ">" in each.outcomes:
            lows[feature.name] = max(each, lows.get(feature.name, each), key=_bound)
        else:
            highs[feature.name] = min(each, highs.get(feature.name, each), key=_bound)
    if not all(allowed.values()):
        return None
    if any(_bound(lows[name]) > _bound(highs[name]) for name in lows.keys() & highs.keys()):
        return None
    given = {
        n for f, own in allowed.items() if EMPTY not in own and f.test != "given" for n in f.names
    }
    given |= lows.keys() | highs.keys()
    for name in [f.name for f, own in allowed.items() if f.test == "given" and own == {EMPTY}]:
        # Nothing else need be said of an empty cell.
        for feature in [f for f in allowed if f.test != "given" and name in f.names]:
            if EMPTY in allowed[feature]:
                del allowed[feature]
    for name in given:
        if allowed.pop(Feature("given", name), {GIVEN}) == {EMPTY}:
            return None
    return frozenset(
        [*(Condition(*pair) for pair in allowed.items()), *lows.values(), *highs.values()]
    )


def _bound(condition: Condition) -> float:
    """A range's end. One that leaves out its number lies just inside it."""
    nudge = 0 if "=" in condition.outcomes else 1e-9 if ">" in condition.outcomes else -1e-9
    return float(condition.feature.other) + nudge


@lru_cache(maxsize=1 << 17)
def implies(these: Conditions, those: Conditions) -> bool:
    """Whether every row that meets these conditions meets those."""
    return all(each in these or any(_entails(own, each) for own in these) for each in those)


def _entails(this: Condition, that: Condition) -> bool:
    a, b = this.feature, that.feature
    if b.test == "given" and a.test != "given":
        return b.name in a.names and GIVEN in that.outcomes and EMPTY not in this.outcomes
    if a.test == "given" != b.test and this.outcomes == {EMPTY}:
        return a.name in b.names and EMPTY in that.outcomes
    if isinstance(a.other, str) or isinstance(b.other, str):
        return a == b and this.outcomes <= that.outcomes
    if a.name != b.name or (rising := ">" in this.outcomes) != (">" in that.outcomes):
        return False
    return _bound(this) >= _bound(that) if rising else _bound(this) <= _bound(that)
