"""Choosing sentences that say each owed fact once: an exact cover of least cost."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple, TypeAlias

from attrs import frozen

from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import Checklist
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    BARE_COST,
    DOUBT_COST,
    DROP_COST,
    EDIT_COST,
    LATE_OPENER_COST,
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


class Planner:
    def __init__(self, book: Book, checklist: Checklist) -> None:
        self.templates = book.templates
        self.bits = {name: 1 << n for n, name in enumerate(book.columns)}
        self._subjects = self.mask([c.name for c in book.columns.values() if c.subject])
        # A weekday may come before its date.
        self._dates = self.mask([c.name for c in book.columns.values() if c.kind == "date"])
        self._checklist = checklist
        # Among a user's own lines the earlier wins, whichever branches it takes.
        self._nodes = [
            self.compile(each.phrase, OWN_LINE_STEP**2 if each.cost is None else 1)
            for each in book.templates
        ]
        self._known_forms = lru_cache(maxsize=1 << 15)(self._forms)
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

    def obstacles(self, name: str, situation: Situation) -> int:
        """The fewest failed conditions that keep a template from saying a column."""

        def failed(node: Node, above: int) -> Iterator[int]:
            above |= node.conditions & situation.failed
            if node.says & self.bits[name]:
                yield above
            for part in node.parts:
                for branch in () if isinstance(part, str | Slot) else part:
                    yield from failed(branch, above)

        found = (mask for node in self._nodes for mask in failed(node, 0))
        return min(found, key=int.bit_count, default=0)

    def nearest_opener(self, situation: Situation) -> tuple[int, int]:
        """The failed conditions, and the lacking columns, of the opener that comes closest."""

        def faults(node: Node) -> tuple[int, int]:
            failed, lacking = node.conditions & situation.failed, node.says & ~situation.given
            for part in node.parts:
                if part in situation.unwritable:
                    lacking |= self.bits[part.name]
                elif not isinstance(part, str | Slot):
                    more = min(map(faults, part), key=_size)
                    failed, lacking = failed | more[0], lacking | more[1]
            return failed, lacking

        nodes = zip(self._nodes, self.templates, strict=True)
        openers = (node for node, each in nodes if each.place != "later" and not each.always)
        return min(map(faults, openers), key=_size, default=(0, 0))

    def _plans(self, situation: Situation, n: int) -> list[Plan]:
        """The `n` cheapest plans, among those that leave out the least that is required."""
        search = _Search(situation, self._subjects | self.mask([TYPE]))
        always = []
        failed, missing = situation.failed, ~situation.given
        for index, node in enumerate(self._nodes):
            if node.conditions & failed or node.says & missing:
                continue
            template = self.templates[index]
            forms = self.forms(node, situation, min(n, MOST_SENTENCE_FORMS))
            if template.always:
                always += [Sentence(form, index) for form in forms[:1]]
            else:
                search.offer(template, index, forms, n)
        plans: list[Plan] = []
        for chosen, unsaid in search.covers():
            if plans and unsaid != plans[0].unsaid:
                break
            opener, *rest = chosen
            headings = [each for each in always if self.templates[each.number].place == "first"]
            rest += [each for each in always if each not in headings]
            ordered = (*headings, opener, *sorted(rest, key=lambda each: each.number))
            if self._coheres(ordered):
                plans.append(Plan(ordered, unsaid))
            if len(plans) == n:
                break
        return plans

    def _coheres(self, sentences: Sequence[Sentence]) -> bool:
        """Whether what a sentence repeats, or calls "it", stands before it."""
        said = focus = 0
        for form, index in sentences:
            said |= form.says
            named = form.says | form.again
            if (
                form.again & ~said & ~self._dates
                or self.mask(self.templates[index].after) & ~focus & ~named
            ):
                return False
            focus = named & self._subjects or focus
        return True


def _size(masks: tuple[int, int]) -> int:
    return sum(mask.bit_count() for mask in masks)


def _best(forms: list[Form], each: int) -> list[Form]:
    kept, seen = [], dict[int, int]()
    for form in sorted(forms, key=lambda form: form.cost):
        seen[form.says] = rank = seen.get(form.says, 0) + 1
        if rank <= each:
            kept.append(form)
    return kept[:MOST_SENTENCE_FORMS]


class _Search:
    """A* over the columns that are left, with the exact cost of covering them as its estimate."""

    def __init__(self, situation: Situation, subjects: int) -> None:
        self._situation, self._subjects = situation, subjects
        self._openers: list[tuple[float, Sentence]] = []
        # A sentence is tried only for the first column that it says, so no plan is found twice.
        self._later: dict[int, dict[int, list[tuple[float, Sentence]]]] = {}
        self._costs = {0: 0.0}

    def offer(self, template: Template, index: int, forms: list[Form], n: int) -> None:
        base = OWN_LINE_COST + OWN_LINE_STEP * index if template.cost is None else template.cost
        for form in forms:
            is_bare = template.cost is not None and not form.says & ~self._subjects
            option = base + form.cost + BARE_COST * is_bare, Sentence(form, index)
            if template.place == "first" or (template.place == "any" and form.says & 1):
                self._openers.append(option)
            elif template.place == "any":
                # A text opens with its first column, if it can.
                self._openers.append((option[0] + LATE_OPENER_COST, option[1]))
            if template.place != "first" and form.says:
                first = self._later.setdefault(form.says & -form.says, {})
                first.setdefault(form.says, []).append(option)

    def covers(self) -> Iterator[tuple[tuple[Sentence, ...], int]]:
        """Sets of sentences, the opener first, each with the required columns that it lacks."""
        for by_columns in self._later.values():
            for options in by_columns.values():
                options.sort(key=lambda option: option[0])
        given, required = self._situation.given, self._situation.required
        tie = count(0, -1)
        queue: list[tuple[float, int, float, int, int, tuple[Sentence, ...]]] = [
            (cost + self._cost(left), next(tie), cost, left, 0, (sentence,))
            for cost, sentence in reversed(self._openers)
            for left in [given & ~sentence.form.says]
        ]
        heapq.heapify(queue)
        for _ in range(MOST_STEPS):
            if not queue:
                return
            _, _, spent, left, unsaid, chosen = heapq.heappop(queue)
            if not left:
                yield chosen, unsaid
                continue
            first = left & -left
            steps = [(self._skip(first), first, first & required, chosen)]
            for says, options in self._later.get(first, {}).items():
                if not says & ~left:
                    best = islice(options, MOST_SENTENCE_FORMS)
                    steps += [(cost, says, 0, (*chosen, sentence)) for cost, sentence in best]
            for cost, done, lacking, longer in reversed(steps):
                total, rest = spent + cost, left & ~done
                entry = total + self._cost(rest), next(tie), total, rest, unsaid | lacking, longer
                heapq.heappush(queue, entry)

    def _skip(self, bit: int) -> float:
        if bit & self._situation.required:
            return REQUIRED_COST
        return PREFERRED_COST if bit & self._situation.preferred else 0

    def _cost(self, left: int) -> float:
        if (best := self._costs.get(left)) is None:
            # Columns that no later sentence starts with are passed in a loop, not by recursion.
            rest, passed = left, 0.0
            while rest and (first := rest & -rest) not in self._later:
                rest, passed = rest ^ first, passed + self._skip(first)
            best = 0.0
            if rest:
                best = self._skip(first) + self._cost(rest ^ first)
                # Past this many states, what is left is only estimated.
                crowded = len(self._costs) > MOST_STEPS
                for says, options in () if crowded else self._later[first].items():
                    if not says & ~rest:
                        best = min(best, options[0][0] + self._cost(rest & ~says))
            self._costs[left] = best = best + passed
        return best
