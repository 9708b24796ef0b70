"""Why a row got its text, or none: the lines used, those passed over, and what the book lacks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from nlgkit import Trace
from nlgkit.limits import MAX_VARIANTS
from nlgkit.records import Record, spell
from nlgkit_phrasebook.book import Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.own_lines import is_own
from nlgkit_phrasebook.planning import Plan
from nlgkit_phrasebook.syntax import show_condition, show_phrase

if TYPE_CHECKING:
    from nlgkit_phrasebook.engine import RowEngine

# The best text is among the first plans, and a variant may be far down.
_SEARCHES = (1, 5, MAX_VARIANTS)


class _Obstacle(NamedTuple):
    # What a line needs, and what this row has instead, in words that like rows share.
    needed: str
    found: str


class Tracer:
    def __init__(self, engine: RowEngine, records: Sequence[Record]) -> None:
        self._engine, self._planner, self._numbers = engine, engine.planner, engine.line_numbers
        self._templates = engine.book.templates
        self._input = engine.read(records)
        self._row, self._situation = self._input.row, self._input.situation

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
        if obstacles := self._obstacles(template.phrase):
            return "it needs " + " and ".join(each.needed for each in obstacles)
        if plan is None:
            return "it fits, but no whole text does"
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
            return f"{reason} instead"
        shared = names(form.says & rivals[0].form.says)[0]
        cure = f". To repeat one, write {{{shared}|again}}" if is_own(template) else ""
        return f"{reason}, and a column is said once{cure}"

    def _unrivalled(self, index: int, says: int, again: int, plan: Plan) -> str:
        template = self._templates[index]
        if template.place == "first":
            return f"line {self._numbers[plan.sentences[0].number]} opens the text"
        if not says:
            return "it says no column anew, and is not marked [always]"
        if recalled := [*template.after, *self._planner.names(again)]:
            return f"it is optional, or no sentence just before it names {', '.join(recalled)}"
        return f"the text need not say {', '.join(self._planner.names(says))}"

    def _obstacles(self, phrase: Phrase, saying: str = "") -> list[_Obstacle]:
        """The fewest things that keep a phrase from fitting, or from saying a column."""
        row, lexicon = self._row, self._engine.lexicon
        found = [self._unmet(each) for each in phrase.conditions if not each.holds(row, lexicon)]
        for name in phrase.needed():
            if name not in row:
                found.append(_Obstacle(f"a value for {name}", f"{name} is empty"))
        for part in phrase.parts:
            if isinstance(part, Choice):
                branches = [each for each in part.branches if _says(each, saying)] or part.branches
                nearest = min((self._obstacles(each, saying) for each in branches), key=len)
                found += nearest
            elif isinstance(part, Slot) and part in self._situation.unwritable:
                slot = show_phrase(Phrase((part,)), {})
                needed = f"a format of {slot} that can write {self._cell(part.name)}"
                coded = self._engine.book.columns[part.name].kind == "category"
                value = f"{part.name} = {self._cell(part.name)}"
                found.append(_Obstacle(needed, value if coded else f"{slot} has no format for it"))
        return list(dict.fromkeys(found))

    def _unmet(self, condition: Condition) -> _Obstacle:
        feature = condition.feature
        cells = ", ".join(f"{name} is {self._cell(name)}" for name in feature.names)
        if (outcome := feature.read(self._row, self._engine.lexicon)) == EMPTY:
            feature = Feature("given", next(n for n in feature.names if n not in self._row))
        found = show_condition(Condition(feature, frozenset([outcome])))
        return _Obstacle(f"{show_condition(condition)} ({cells})", found)

    def _cell(self, name: str) -> str:
        return repr(spell(self._row[name])[:60]) if name in self._row else "empty"

    def _needs(self, faults: dict[int, str]) -> Iterator[str]:
        plans = self._planner.plans(self._situation, 1)
        if not plans:
            openers = (each for each in self._templates if each.place != "later")
            yield "No sentence opens a text" + self._where(each.phrase for each in openers)
        elif unsaid := self._engine.unsaid(plans[0], self._row):
            for name in unsaid:
                own = [each.phrase for each in self._templates if _says(each.phrase, name)]
                yield f"No sentence says {name}" + self._where(own, name)
        else:
            yield next(iter(faults.values()), "No text").replace("its text", "The text", 1)

    def _where(self, phrases: Iterable[Phrase], saying: str = "") -> str:
        """What sets this row apart from those that the nearest of the phrases fits."""
        nearest = min((self._obstacles(each, saying) for each in phrases), key=len, default=None)
        if nearest is None:
            return ""
        found = dict.fromkeys(each.found for each in nearest)
        return f" where {' and '.join(found)}" if found else " beside the other columns"


def _says(phrase: Phrase, name: str) -> bool:
    slots = (slot.name for slot in phrase.slots() if not slot.again)
    return name in slots or any(name in each.says for each in phrase.walk())
