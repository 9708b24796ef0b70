"""Whole sentences, as the likeliest paths through the links between phrases."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from attrs import field, frozen

from nlgkit_phrasebook.book import Phrase
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.migration.members import Member
from nlgkit_phrasebook.settings import (
    MOST_MIGRATED_ALIKE,
    UNSEEN_LINK_COST,
)

# The outcomes that some features must have. Any other feature is free.
Limits: TypeAlias = Mapping[Feature, frozenset[str]]
# How many of the training inputs had a set of columns.
Demand: TypeAlias = Callable[[frozenset[str]], float]


@frozen(eq=False)
class Step:
    """Phrases that can stand in for each other. One that says no column ends its sentence."""

    branches: list[Phrase]
    names: frozenset[str] = frozenset()
    limits: Limits = field(factory=dict)
    member: Member | None = None
    has_verb: bool = False
    # How many more it opens than it closes.
    brackets: int = 0


@frozen
class Links:
    # Whether a step opens a text or a later sentence, and its cost.
    starts: list[tuple[Step, bool, float]]
    # (step, whether its sentence has a verb yet) -> the cost of each step that can follow.
    costs: Callable[[Step, bool], Mapping[Step, float]]
    # The runs of three steps that the texts had.
    triples: set[tuple[Step, Step, Step]]


class Chain(NamedTuple):
    cost: float
    opens: bool
    steps: tuple[Step, ...]
    names: frozenset[str] = frozenset()
    limits: Limits = MappingProxyType({})
    has_verb: bool = False
    member: Member | None = None


def limits_of(branches: list[Phrase]) -> Limits:
    """What every branch asks of a row."""
    asked = [{c.feature: c.outcomes for c in each.conditions if not c.negated} for each in branches]
    return {
        feature: frozenset().union(*(each[feature] for each in asked))
        for feature in asked[0]
        if all(feature in each for each in asked)
    }


def find_sentences(links: Links, demand: Demand, most: int) -> list[Chain]:
    """The `most` sentences that are most needed, and any that a phrase has no other of."""
    growing = [
        Chain(cost, opens, (step,), step.names, step.limits, step.has_verb, step.member)
        for step, opens, cost in links.starts
    ]
    ended: list[Chain] = []
    while growing:
        longer = [each for chain in growing for each in _extensions(chain, links)]
        ended += [each for each in longer if not each.steps[-1].names]
        growing = _most_needed((each for each in longer if each.steps[-1].names), demand, most)
        if len(growing) == most:
            growing = [each for each in growing if demand(each.names)]
    kept = _most_needed(ended, demand, most)
    # Each phrase that has a sentence keeps one.
    used = {step for chain in kept for step in chain.steps}
    for chain in sorted(ended, key=lambda chain: chain.cost):
        if not used.issuperset(chain.steps):
            used.update(chain.steps)
            kept.append(chain)
    return kept


def link_costs(counts: Mapping[Step, float]) -> dict[Step, float]:
    total = sum(counts.values()) + 1
    return {step: math.log(total / count) for step, count in counts.items() if count > 0}


def _extensions(chain: Chain, links: Links) -> Iterator[Chain]:
    brackets = sum(step.brackets for step in chain.steps)
    for step, cost in links.costs(chain.steps[-1], chain.has_verb).items():
        if step.names & chain.names or not _in_turn(chain, step.member):
            continue
        if brackets + step.brackets < 0 or (brackets + step.brackets and not step.names):
            continue
        limits = chain.limits
        if step.limits:
            limits = {**limits, **{f: own & limits.get(f, own) for f, own in step.limits.items()}}
            if not all(limits.values()):
                continue
        if len(chain.steps) > 1 and (*chain.steps[-2:], step) not in links.triples:
            cost += UNSEEN_LINK_COST / 2
        yield Chain(
            chain.cost + cost,
            chain.opens,
            (*chain.steps, step),
            chain.names | step.names,
            limits,
            chain.has_verb or step.has_verb,
            step.member or chain.member,
        )


def _in_turn(chain: Chain, new: Member | None) -> bool:
    """Whether members come in their order, and the values of each stay together."""
    if new is None:
        return True
    if (last := chain.member) is None or last.family != new.family:
        return not (chain.opens and new.number)
    return new.number == last.number + (new.rank <= last.rank)


def _most_needed(chains: Iterable[Chain], demand: Demand, most: int) -> list[Chain]:
    groups = defaultdict(list)
    for chain in sorted(chains, key=lambda chain: chain.cost):
        groups[chain.opens, chain.names].append(chain)
    ranked = [
        # A second way to say common columns is worth more than a first for rare ones.
        (-(demand(chain.names) + 1) / (rank + 1) / len(chain.names), chain)
        for own in groups.values()
        for rank, chain in enumerate(_distinct(own))
    ]
    ranked.sort(key=lambda pair: pair[0])
    return [chain for _, chain in ranked[:most]]


def _distinct(chains: list[Chain]) -> list[Chain]:
    """The chains that suit rows which no two cheaper ones with the same last step suit."""
    kept: list[Chain] = []
    for chain in chains:
        alike = (each for each in kept if each.steps[-1] is chain.steps[-1])
        if sum(_is_looser(each.limits, chain.limits) for each in alike) < 2:
            kept.append(chain)
            if len(kept) == MOST_MIGRATED_ALIKE:
                break
    return kept


def _is_looser(loose: Limits, tight: Limits) -> bool:
    return all(feature in tight and tight[feature] <= own for feature, own in loose.items())
