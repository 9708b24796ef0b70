"""Choosing sentences that say each owed fact once: an exact cover of least cost."""

from __future__ import annotations

import heapq
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from operator import attrgetter, itemgetter
from typing import NamedTuple, TypeAlias

from attrs import frozen

from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import Checklist
from nlgkit_phrasebook.flow import Flow
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    BARE_COST,
    DOUBT_COST,
    DROP_COST,
    EDIT_COST,
    LATE_OPENER_COST,
    MOST_RIVAL_PLANS,
    MOST_SENTENCE_FORMS,
    MOST_STEPS,
    OWN_LINE_COST,
    OWN_LINE_STEP,
    PREFERRED_COST,
    REQUIRED_COST,
)


class Said(NamedTuple):
    """The last `length` pieces say these columns in their own words."""

    names: tuple[str, ...]
    length: int


Piece: TypeAlias = str | Slot | Said


class Form(NamedTuple):
    """A phrase with all its choices made. Sets of columns are bits."""

    cost: float
    says: int
    again: int
    pieces: tuple[Piece, ...]


class Sentence(NamedTuple):
    form: Form
    # Its template's place in the book.
    number: int


class Plan(NamedTuple):
    sentences: tuple[Sentence, ...]
    # The required columns that it leaves out.
    unsaid: int


class Situation(NamedTuple):
    """All that planning knows of a row."""

    # The conditions that fail, the columns that have a value, and those that must be said.
    failed: int
    given: int
    required: int
    preferred: int
    # Slots whose format cannot write this row's value.
    unwritable: frozenset[Slot] = frozenset()


@frozen(eq=False)
class Node:
    """A phrase, with its conditions and columns as bits."""

    conditions: int
    preferences: int
    says: int
    again: int
    phrase: Phrase
    parts: tuple[str | Slot | tuple[Node, ...], ...]
    # The conditions and the columns anywhere in it. Nothing else of a row bears on its forms.
    tests: int
    reads: int
    # Of the cost of its later branches.
    weight: float


# A sentence, after its cost and its columns.
_Option: TypeAlias = tuple[float, int, Sentence]
_COST, _OPENERS, _LATER = itemgetter(0), attrgetter("openers"), attrgetter("later")


@frozen(eq=False)
class _Offer:
    """What one template can be in some situations."""

    openers: Sequence[_Option] = ()
    later: Sequence[_Option] = ()
    always: Sequence[Sentence] = ()


class Planner:
    def __init__(self, book: Book, checklist: Checklist, flow: Flow | None = None) -> None:
        self.templates, self._flow = book.templates, flow
        self.bits = {name: 1 << n for n, name in enumerate(book.columns)}
        self._subjects = self.mask([c.name for c in book.columns.values() if c.subject])
        self._subjects_and_type = self._subjects | self.mask([TYPE])
        # A weekday may come before its date.
        self._dates = self.mask([c.name for c in book.columns.values() if c.kind == "date"])
        self._checklist = checklist
        # Among a user's own lines the earlier wins, whichever branches it takes.
        self._nodes = [
            self.compile(each.phrase, OWN_LINE_STEP**2 if each.cost is None else 1)
            for each in book.templates
        ]
        self._known_forms = lru_cache(maxsize=1 << 15)(self._forms)
        self._known_offer = lru_cache(maxsize=1 << 15)(self._offer)
        self._known_fitting = lru_cache(maxsize=1 << 9)(self._fitting)
        self.plans = lru_cache(maxsize=1 << 14)(self._plans)

    def mask(self, names: Sequence[str]) -> int:
        return sum({self.bits.get(name, 0) for name in names})

    def names(self, mask: int) -> list[str]:
        return [name for name, bit in self.bits.items() if mask & bit]

    def compile(self, phrase: Phrase, weight: float = 1) -> Node:
        slots = [part for part in phrase.parts if isinstance(part, Slot)]
        parts = tuple(
            tuple(self.compile(b, weight) for b in part.branches)
            if isinstance(part, Choice)
            else part
            for part in phrase.parts
        )
        conditions = self._checklist.mask(phrase.conditions)
        says = self.mask([*phrase.says, *(slot.name for slot in slots if not slot.again)])
        again = self.mask([slot.name for slot in slots if slot.again])
        preferences = self._checklist.mask(phrase.preferences)
        tests, reads = conditions | preferences, says | again
        for part in parts:
            for branch in () if isinstance(part, str | Slot) else part:
                tests, reads = tests | branch.tests, reads | branch.reads
        return Node(conditions, preferences, says, again, phrase, parts, tests, reads, weight)

    def forms(self, node: Node, situation: Situation, each: int = 1) -> list[Form]:
        """A phrase's true forms: the `each` best for every set of columns that it can say."""
        failed, given = situation.failed & node.tests, situation.given & node.reads
        return self._known_forms(node, failed, given, situation.unwritable, each)

    def _forms(
        self, node: Node, failed: int, given: int, unwritable: frozenset[Slot], each: int
    ) -> list[Form]:
        situation = Situation(failed, given, 0, 0, unwritable)
        if node.conditions & situation.failed or (node.says | node.again) & ~situation.given:
            return []
        cost = node.phrase.penalty + DOUBT_COST * (node.preferences & failed).bit_count()
        forms = [Form(cost, node.says, node.again, ())]
        run: list[Piece] = []
        for part in node.parts:
            if isinstance(part, str | Slot):
                if part in situation.unwritable:
                    return []
                run.append(part)
                continue
            branches = [
                (EDIT_COST * node.weight * bool(rank), form)
                for rank, branch in enumerate(part)
                for form in self.forms(branch, situation, each)
            ]
            # Leaving out what could be said here makes for a poorer sentence.
            if len(branches) > 1 and not branches[-1][1].pieces:
                branches[-1] = DROP_COST * node.weight, branches[-1][1]
            longer = [
                Form(
                    a.cost + b.cost + edit,
                    a.says | b.says,
                    a.again | b.again,
                    (*a.pieces, *run, *b.pieces),
                )
                for a in forms
                for edit, b in branches
            ]
            if not (forms := _best(longer, each) if len(branches) > 1 else longer):
                return []
            run = []
        said = node.phrase.says
        return [
            Form(cost, says, again, (*own, Said(said, len(own))) if said else own)
            for cost, says, again, pieces in forms
            for own in [(*pieces, *run)]
        ]

    def _offer(
        self, index: int, failed: int, given: int, unwritable: frozenset[Slot], each: int
    ) -> _Offer:
        template = self.templates[index]
        forms = self._known_forms(self._nodes[index], failed, given, unwritable, each)
        if template.always:
            return _Offer(always=[Sentence(form, index) for form in forms[:1]])
        base = OWN_LINE_COST + OWN_LINE_STEP * index if template.cost is None else template.cost
        openers, later = [], []
        for form in forms:
            is_bare = template.cost is not None and not form.says & ~self._subjects_and_type
            cost, sentence = base + form.cost + BARE_COST * is_bare, Sentence(form, index)
            if template.place != "later":
                # A text opens with its first column, if it can.
                is_late = template.place == "any" and not form.says & 1
                openers.append((cost + LATE_OPENER_COST * is_late, form.says, sentence))
            if template.place != "first" and form.says:
                later.append((cost, form.says, sentence))
        return _Offer(openers, later)

    def _fitting(self, given: int) -> list[tuple[int, int, int, int]]:
        """The templates that have their values: the index, conditions, tests and values of each."""
        return [
            (index, node.conditions, node.tests, given & node.reads)
            for index, node in enumerate(self._nodes)
            if not node.says & ~given
        ]

    def _plans(self, situation: Situation, n: int) -> list[Plan]:
        """The `n` cheapest plans, among those that leave out the least that is required."""
        failed, given, _, _, unwritable = situation
        offer, most = self._known_offer, min(n, MOST_SENTENCE_FORMS)
        offers = [
            offer(index, failed & tests, own, unwritable, most)
            for index, conditions, tests, own in self._known_fitting(given)
            if not conditions & failed
        ]
        always = [sentence for each in offers for sentence in each.always]
        plans: list[tuple[float, Plan]] = []
        for cost, chosen, unsaid in _covers(offers, situation):
            if plans and unsaid != plans[0][1].unsaid:
                break
            opener, *rest = chosen
            headings = [each for each in always if self.templates[each.number].place == "first"]
            rest += [each for each in always if each not in headings]
            ordered = (*headings, opener, *sorted(rest, key=lambda each: each.number))
            if self._coheres(ordered):
                insort(plans, (cost + self._flaws(ordered), Plan(ordered, unsaid)), key=_COST)
            if len(plans) >= n and (plans[n - 1][0] <= cost or len(plans) > n + MOST_RIVAL_PLANS):
                break
        return [plan for _, plan in plans[:n]]

    def _flaws(self, sentences: Sequence[Sentence]) -> float:
        """A user's own lines are taken as they are."""
        if not self._flow or any(self.templates[each.number].cost is None for each in sentences):
            return 0
        return self._flow.cost(each.form.pieces for each in sentences)

    def _coheres(self, sentences: Sequence[Sentence]) -> bool:
        """Whether what a sentence repeats, or calls "it", stands before it."""
        said = focus = last = 0
        for form, index in sentences:
            said |= form.says
            named = form.says | form.again
            if (
                form.again & ~said & ~self._dates
                or self.mask(self.templates[index].after) & ~focus & ~named & ~last
            ):
                return False
            focus, last = named & self._subjects or focus, named & ~self._subjects
        return True


def _best(forms: list[Form], each: int) -> list[Form]:
    kept, seen = [], dict[int, int]()
    for form in sorted(forms, key=lambda form: form.cost):
        seen[form.says] = rank = seen.get(form.says, 0) + 1
        if rank <= each:
            kept.append(form)
    return kept[:MOST_SENTENCE_FORMS]


class _Rest(dict[int, float]):
    """For each set of columns that is left, the least cost of covering it with later sentences."""

    def __init__(self, options: Iterable[_Option], situation: Situation) -> None:
        super().__init__({0: 0.0})
        self._situation = situation
        self.options: dict[int, list[_Option]] = defaultdict(list)
        for option in options:
            self.options[option[1]].append(option)
        # A sentence is tried only for the first column that it says, so no plan is found twice.
        self.cheapest: dict[int, list[_Option]] = defaultdict(list)
        for says, own in self.options.items():
            own.sort(key=_COST)
            self.cheapest[says & -says].append(own[0])

    def skip(self, bit: int) -> float:
        if bit & self._situation.required:
            return REQUIRED_COST
        return PREFERRED_COST if bit & self._situation.preferred else 0

    def __missing__(self, left: int) -> float:
        # Columns that no later sentence starts with are passed in a loop, not by recursion.
        rest, passed = left, 0.0
        while rest and (first := rest & -rest) not in self.cheapest:
            rest, passed = rest ^ first, passed + self.skip(first)
        best = 0.0
        if rest:
            best = self.skip(first) + self[rest ^ first]
            # Past this many states, what is left is only estimated.
            for cost, says, _ in () if len(self) > MOST_STEPS else self.cheapest[first]:
                if says & rest == says and (total := cost + self[rest ^ says]) < best:
                    best = total
        self[left] = best = best + passed
        return best


def _covers(
    offers: Sequence[_Offer], situation: Situation
) -> Iterator[tuple[float, tuple[Sentence, ...], int]]:
    """Sets of sentences, the opener first, with their costs and the required columns they lack.

    This is A* over the columns that are left, with the exact cost of covering them as its estimate.
    """
    ahead = _Rest(chain.from_iterable(map(_LATER, offers)), situation)
    openers = [*chain.from_iterable(map(_OPENERS, offers))]
    given, required, tie = situation.given, situation.required, count(0, -1)
    queue: list[tuple[float, int, float, int, int, tuple[Sentence, ...]]] = [
        (cost + ahead[given ^ says], next(tie), cost, given ^ says, 0, (sentence,))
        for cost, says, sentence in reversed(openers)
    ]
    heapq.heapify(queue)
    for _ in range(MOST_STEPS):
        if not queue:
            return
        _, _, spent, left, unsaid, chosen = heapq.heappop(queue)
        if not left:
            yield spent, chosen, unsaid
            continue
        first = left & -left
        steps = [(ahead.skip(first), first, first & required, chosen)]
        for _, says, _ in ahead.cheapest.get(first, ()):
            if not says & ~left:
                best = ahead.options[says][:MOST_SENTENCE_FORMS]
                steps += [(cost, says, 0, (*chosen, sentence)) for cost, _, sentence in best]
        for cost, done, lacking, longer in reversed(steps):
            total, rest = spent + cost, left & ~done
            entry = total + ahead[rest], next(tie), total, rest, unsaid | lacking, longer
            heapq.heappush(queue, entry)
