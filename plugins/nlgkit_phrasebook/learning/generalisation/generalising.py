"""Making a template of a sentence: optional parts, and spans that others can stand in for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import evolve

from nlgkit.text import capitalise
from nlgkit_phrasebook.book import Choice, Part, Phrase
from nlgkit_phrasebook.conditions import GIVEN, Condition, Feature
from nlgkit_phrasebook.learning.generalisation.costs import Costs
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts
from nlgkit_phrasebook.learning.generalisation.forms import inflected, is_other_form, of_any_form
from nlgkit_phrasebook.learning.generalisation.swapping import Swaps
from nlgkit_phrasebook.learning.logic import Conditions, conditions_of, conjoin, implies
from nlgkit_phrasebook.learning.sentences import Sentence, facts_of, slots_of
from nlgkit_phrasebook.syntax import ordered

# Whether the book still needs a way to say what some tokens do.
IsNeeded = Callable[[Sentence], bool]


class _Site(NamedTuple):
    """A stretch of a sentence that becomes a choice."""

    start: int
    end: int
    alternatives: tuple[Sentence, ...] = ()
    optional: bool = False

    def overlaps(self, other: _Site) -> bool:
        return self.start < other.end and other.start < self.end

    def crosses(self, other: _Site) -> bool:
        a, b = sorted([self[:2], other[:2]])
        return a[0] < b[0] < a[1] < b[1]


class Generaliser:
    def __init__(self, cuts: Cuts, swaps: Swaps, costs: Costs, capitals: bool) -> None:
        self._cuts, self._swaps, self._costs, self._capitals = cuts, swaps, costs, capitals

    def phrase(self, sentence: Sentence, is_needed: IsNeeded) -> Phrase | None:
        if self._capitals and sentence[0].text:
            sentence = (sentence[0]._replace(text=capitalise(sentence[0].text)), *sentence[1:])
        sites = {site[:2]: site for site in _worded(sentence)}
        self._add_optional(sites, sentence, is_needed)
        self._add_swaps(sites, sentence, is_needed)
        nested = sorted(sites.values(), key=lambda site: (site.start, -site.end))

        def penalty(site: _Site, span: Sentence) -> int:
            changed = sentence[: site.start] + span + sentence[site.end :]
            return self._costs.of_change(sentence, changed)

        return _phrase(sentence, 0, len(sentence), nested, frozenset(), penalty)

    def _add_optional(
        self, sites: dict[tuple[int, int], _Site], sentence: Sentence, is_needed: IsNeeded
    ) -> None:
        # The values of two things compared must stay with their own names.
        if any("#" in token.slot.name for token in sentence if token.slot):
            return
        done = {frozenset[str](), facts_of(sentence)}
        shown = {cut: self._cuts.is_shown(sentence, cut) for cut in self._cuts.of(sentence)}
        for cut in sorted(
            shown,
            key=lambda cut: (
                not self._cuts.is_wanted(sentence, cut),
                not shown[cut],
                cut.end - cut.start,
            ),
        ):
            site = _Site(cut.start, cut.end, (cut.rest,) * bool(cut.rest), not cut.rest)
            rest = cut.apply(sentence)
            facts = facts_of(sentence) - facts_of(rest)
            # A word with no fact may go, to free the sentence of its range.
            frees = cut.end - cut.start == 1 and sentence[cut.start].tag == "preposition"
            if (facts in done and not frees) or any(map(site.crosses, sites.values())):
                continue
            gone = {
                at for each in [site, *sites.values()] if each.optional for at in range(*each[:2])
            }
            if not self._cuts.can_lose(sentence, gone):
                continue
            # What is left must not speak of what is gone.
            spoken = {c.feature.name for t in rest for c in t.conditions if c.outcomes == {GIVEN}}
            if (shown[cut] or not facts & spoken) and is_needed(rest):
                old = sites.get(site[:2], site)
                sites[site[:2]] = _Site(
                    *site[:2], old.alternatives or site.alternatives, old.optional or site.optional
                )
                done.add(facts)

    def _add_swaps(
        self, sites: dict[tuple[int, int], _Site], sentence: Sentence, is_needed: IsNeeded
    ) -> None:
        offered: list[tuple[_Site, Conditions]] = []
        found = (_Site(*each) for each in self._swaps.of(sentence))
        for site in sorted(
            found, key=lambda each: (-len(each.alternatives), each.end - each.start)
        ):
            if any(map(site.crosses, sites.values())):
                continue
            rest = sentence[: site.start] + sentence[site.end :]
            rivals = [own for other, own in offered if site.overlaps(other)]
            news = {}
            for each in site.alternatives:
                if is_other_form(sentence[site.start : site.end], each):
                    continue
                # With none, it needs another site to change too.
                together = conditions_of(rest + each)
                conditions = together or conditions_of(each) or frozenset()
                if not any(implies(conditions, other) for other in rivals) and (
                    together is None or is_needed(rest + each)
                ):
                    news[each] = conditions
            if news:
                old = sites.get(site[:2], _Site(*site[:2]))
                sites[site[:2]] = old._replace(alternatives=(*news, *old.alternatives))
                offered += [(site, each) for each in news.values()]


def _worded(sentence: Sentence) -> Iterator[_Site]:
    """The runs of words that say a column."""
    for says, run in groupby(
        range(len(sentence)), lambda at: not sentence[at].slot and sentence[at].says
    ):
        if says and (places := list(run)):
            yield _Site(places[0], places[-1] + 1)


def _phrase(
    sentence: Sentence,
    start: int,
    end: int,
    sites: Sequence[_Site],
    above: Conditions,
    penalty: Callable[[_Site, Sentence], int],
) -> Phrase | None:
    """A stretch of a sentence with the sites inside it. `above` is known to hold."""
    outer: list[_Site] = []
    for site in sites:
        if not outer or site.start >= outer[-1].end:
            outer.append(site)
    inside = {at for site in outer for at in range(site.start, site.end)}
    own = [sentence[at] for at in range(start, end) if at not in inside]
    if (known := conjoin(above.union(*map(of_any_form, own)))) is None:
        return None
    parts: list[Part] = []
    at = start
    for site in [*outer, _Site(end, end)]:
        for token in sentence[at : site.start]:
            _append(parts, token.space)
            _append(parts, inflected(token, known))
        if site.start == end:
            break
        inner = [s for s in sites if s is not site and site.start <= s.start and s.end <= site.end]
        branches = [_phrase(sentence, site.start, site.end, inner, known, penalty)]
        for each in site.alternatives:
            worded = [s for s in _worded(each) if s.end - s.start < len(each)]
            if branch := _phrase(each, 0, len(each), worded, known, penalty):
                branches.append(evolve(branch, penalty=penalty(site, each)))
        kept = [each for each in branches if each]
        if not kept:
            return None
        if not site.optional and len(kept) == 1 and not kept[0].says and not kept[0].tests:
            for part in kept[0].parts:
                _append(parts, part)
        elif not site.optional and all(
            each[0].space for each in [sentence[site.start :], *site.alternatives]
        ):
            _append(parts, sentence[site.start].space)
            parts.append(Choice(tuple(map(_unspaced, kept))))
        else:
            parts.append(Choice((*kept, *[Phrase(penalty=penalty(site, ()))] * site.optional)))
        at = site.end
    slots = slots_of(own)
    says = tuple(sorted({name for token in own for name in token.says}))
    implied = above | {
        Condition(Feature("given", name), frozenset([GIVEN])) for name in [*slots, *says]
    }
    needed = (
        each
        for each in known
        if not implies(implied, frozenset([each]))
        or (each.feature.test == "value" and each.feature.name in says)
    )
    preferred = {each for token in own for each in token.preferences}
    wished = (each for each in preferred if not implies(implied | known, frozenset([each])))
    return Phrase(tuple(parts), ordered(needed), says, ordered(wished))


def _append(parts: list[Part], part: Part) -> None:
    if isinstance(part, str) and parts and isinstance(parts[-1], str):
        parts[-1] += part
    elif part:
        parts.append(part)


def _unspaced(phrase: Phrase) -> Phrase:
    first, *rest = phrase.parts
    if isinstance(first, Choice):
        first = Choice(tuple(_unspaced(each) if each.parts else each for each in first.branches))
    elif isinstance(first, str):
        first = first.lstrip(" \u00a0\u202f")
    return evolve(phrase, parts=tuple(filter(None, [first, *rest])))
