"""Why a row got its text, or none: the lines used, those passed over, and what the book lacks.

Lines that were passed over for the same reason are listed together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from nlgkit import Trace
from nlgkit.limits import MAX_VARIANTS
from nlgkit.records import Record
from nlgkit_phrasebook.own_lines import is_own
from nlgkit_phrasebook.planning import Plan, Sentence

if TYPE_CHECKING:
    from nlgkit_phrasebook.engine import RowEngine

# The best text is among the first plans, and a variant may be far down.
_SEARCHES = (1, 5, MAX_VARIANTS)


class Tracer:
    def __init__(self, engine: RowEngine, records: Sequence[Record]) -> None:
        self._engine, self._planner, self._numbers = engine, engine.planner, engine.line_numbers
        self._templates = engine.book.templates
        self._input = engine.read(records)
        self._row, self._situation = self._input.row, self._input.situation
        self._obstacles = engine.obstacles(self._input)

    def trace(self, text: str | None, passed: bool) -> Trace:
        """For the row's `text`, or for its refusal."""
        plan, faults = self._find(text)
        used, branches = {}, set()
        for sentence in plan.sentences if plan else ():
            number = self._numbers[sentence.number]
            used[number] = self._engine.write(Plan((sentence,), 0), self._input).text
            # Which piece follows which shows each choice, even that of leaving a part out.
            branches |= {(number, *pair) for pair in pairwise(["", *sentence.form.pieces, ""])}
        reasons = {
            number: faults.get(index) or self._reason(index, plan)
            for index, number in enumerate(self._numbers if passed else ())
            if number not in used
        }
        needs = () if plan else tuple(dict.fromkeys(self._needs(faults)))
        return Trace(used, reasons, needs, frozenset(branches))

    def _find(self, text: str | None) -> tuple[Plan | None, dict[int, str]]:
        """The plan of a text, and the fault of each template in a better plan that failed."""
        faults: dict[int, str] = {}
        for n in _SEARCHES[: None if text else 1]:
            for plan in self._engine.plans(self._situation, n):
                if not text and self._engine.unsaid(plan, self._row):
                    break
                written = self._engine.write(plan, self._input).text
                if written == text:
                    return plan, faults
                if not (verdict := self._engine.check_plan(plan, written, self._input)).ok:
                    for each in plan.sentences:
                        faults.setdefault(each.number, f"its text fails the check: it {verdict}")
        return None, faults

    def _reason(self, index: int, plan: Plan | None) -> str:
        template, names = self._templates[index], self._planner.names
        if obstacles := self._obstacles.of(template.phrase):
            return f"it needs {self._obstacles.needed(obstacles)}"
        if plan is None:
            return "it fits, but the other lines cannot complete the text"
        forms = self._planner.forms(self._planner.compile(template.phrase), self._situation)
        form = max(forms, key=lambda each: each.says.bit_count())
        rivals = [each for each in plan.sentences if each.form.says & form.says]
        if not rivals:
            return self._unrivalled(index, form.says, form.again, plan)
        reason = " and ".join(
            f"line {self._numbers[each.number]} says {', '.join(names(each.form.says))}"
            for each in rivals
        )
        if not form.says & ~sum(each.form.says for each in rivals):
            return self._outranked(index, rivals, plan) or f"{reason} instead"
        shared = names(form.says & rivals[0].form.says)[0]
        cure = f". To repeat one, write {{{shared}|again}}" if is_own(template) else ""
        return f"{reason}, and a column is said once{cure}"

    def _outranked(self, index: int, rivals: Sequence[Sentence], plan: Plan) -> str:
        """Why other sentences won over a learned line that says no more than they do."""
        template, others = self._templates[index], [self._templates[e.number] for e in rivals]
        if template.cost is None:
            return ""
        numbers = " and ".join(str(self._numbers[each.number]) for each in rivals)
        same = f"lines {numbers} say as much" if rivals[1:] else f"line {numbers} says as much"
        if any(map(is_own, others)):
            return f"{same}, and your own lines win over learned ones"
        if [plan] != self._planner.plans(self._situation, 1):
            return f"{same} in this variant"
        row, lexicon, words = self._row, self._engine.lexicon, self._obstacles.words
        unmet = (each for each in template.phrase.preferences if not each.holds(row, lexicon))
        wishes = " and ".join(map(words.condition, unmet))
        if wishes:
            return f"{same}, and this line prefers rows where {wishes}"
        return f"{same}, in wording that ranks higher"

    def _unrivalled(self, index: int, says: int, again: int, plan: Plan) -> str:
        template = self._templates[index]
        if template.place == "first":
            return f"line {self._numbers[plan.sentences[0].number]} opens the text"
        if not says:
            return "it says no column anew, and is not marked [always]"
        if recalled := [*template.after, *self._planner.names(again)]:
            return f"it is optional, or no sentence just before it names {', '.join(recalled)}"
        return f"the text need not say {', '.join(self._planner.names(says))}"

    def _needs(self, faults: dict[int, str]) -> Iterator[str]:
        plans = self._planner.plans(self._situation, 1)
        unsaid = self._engine.unsaid(plans[0], self._row) if plans else []
        if unsaid or not plans:
            yield from self._obstacles.needs(unsaid)
        else:
            yield next(iter(faults.values()), "No text").replace("its text", "The text", 1)
