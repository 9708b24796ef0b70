"""Keeping the few templates that cover the most."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import inf

from nlgkit_phrasebook.book import Choice, Phrase, Slot
from nlgkit_phrasebook.learning.generalisation.drafts import Draft
from nlgkit_phrasebook.learning.generalisation.generalising import IsNeeded
from nlgkit_phrasebook.learning.logic import Conditions, conjoin, implies, wishes_of
from nlgkit_phrasebook.learning.sentences import Sentence, facts_of
from nlgkit_phrasebook.settings import MOST_ALIKE, MOST_SENTENCE_FORMS, SHORT_BOOK


class Coverage:
    """What the templates kept so far can say: which columns, under which conditions."""

    def __init__(self) -> None:
        self._offered: dict[tuple[bool, frozenset[str]], Counter[Conditions]] = defaultdict(Counter)
        self._costs: dict[tuple[bool, frozenset[str]], dict[Conditions, float]] = defaultdict(dict)

    def count(self, opens: bool, tokens: Sentence) -> int:
        """How many of them say the same columns wherever these tokens could."""
        if (conditions := wishes_of(tokens)) is None:
            return MOST_ALIKE
        offered = self._offered[opens, facts_of(tokens)].items()
        return sum(count for other, count in offered if implies(conditions, other))

    def splits(self, draft: Draft) -> bool:
        """Whether two of them together say the same for less."""
        conditions, facts = wishes_of(draft.sentence) or frozenset(), facts_of(draft.sentence)

        def cost(opens: bool, part: frozenset[str]) -> float:
            costs = self._costs.get((opens, part), {}).items()
            return min((cost for other, cost in costs if implies(conditions, other)), default=inf)

        parts = (part for opens, part in self._costs if not opens and part < facts)
        return any(
            cost(draft.opens, facts - part) + cost(False, part) <= draft.cost for part in parts
        )

    def add(self, draft: Draft, phrase: Phrase) -> None:
        for facts, conditions in dict.fromkeys(_forms(phrase)):
            self._offered[draft.opens, facts][conditions] += 1
            self._costs[draft.opens, facts].setdefault(conditions, draft.cost)


def _forms(phrase: Phrase) -> list[tuple[frozenset[str], Conditions]]:
    slots = (part.name for part in phrase.parts if isinstance(part, Slot) and not part.again)
    forms = [
        (frozenset([*phrase.says, *slots]), conjoin(phrase.tests) or frozenset(phrase.conditions))
    ]
    for part in phrase.parts:
        if isinstance(part, Choice):
            branches = [form for branch in part.branches for form in _forms(branch)]
            joined = ((a | b, conjoin(c | d)) for b, d in branches for a, c in forms)
            forms = [(facts, own) for facts, own in joined if own is not None][:MOST_SENTENCE_FORMS]
    return forms


def _unordered(phrase: Phrase) -> object:
    """A phrase less the order of its alternatives."""
    parts = (
        frozenset(map(_unordered, p.branches)) if isinstance(p, Choice) else p for p in phrase.parts
    )
    return tuple(parts), phrase.conditions, phrase.says


def prune(
    drafts: Iterable[Draft], generalise: Callable[[Sentence, IsNeeded], Phrase | None]
) -> Iterable[tuple[Draft, Phrase]]:
    """The cheapest template for each thing to be said and, while the book is short, some more."""
    coverage = Coverage()
    kept: dict[object, tuple[Draft, Phrase]] = {}
    waiting = sorted(drafts, key=lambda each: each.cost)
    # With few drafts, every pattern is kept for variety.
    for most in range(1 if len(waiting) > SHORT_BOOK else MOST_ALIKE, MOST_ALIKE + 1):
        passed = []
        for draft in waiting:
            if most > 1 and len(kept) >= SHORT_BOOK:
                break

            def is_needed(tokens: Sentence, opens: bool = draft.opens, most: int = most) -> bool:
                return coverage.count(opens, tokens) < most

            if not is_needed(draft.sentence) or (most == 1 and coverage.splits(draft)):
                passed.append(draft)
            elif (phrase := generalise(draft.sentence, is_needed)) and (
                key := (draft.opens, _unordered(phrase))
            ) not in kept:
                coverage.add(draft, phrase)
                kept[key] = draft, phrase
        waiting = passed
    return kept.values()
