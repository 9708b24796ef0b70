"""Conditions and cells as a user knows them: in their own spellings, with no learned names."""

import re

from nlgkit.records import Record, Value, leaves, spell
from nlgkit_phrasebook.book import Book
from nlgkit_phrasebook.conditions import EMPTY, GIVEN, Condition, has_value
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.syntax import show_condition

_LONGEST = 60
_MISSING = re.compile(r"missing\(`?([^`]+?)`?\)")
_HAS = re.compile(r'has\(`?([^`]+?)`?, "([^"\\]*)"\)')
_COUNTS = {"one": ("is singular", "has one item"), "other": ("is plural", "has several items")}


class Explainer:
    def __init__(self, book: Book, row: Row) -> None:
        self._book, self._row = book, row

    def cell(self, name: str) -> str:
        return repr(_plain(self._row[name])[:_LONGEST]) if name in self._row else "empty"

    def cells(self, names: tuple[str, ...]) -> str:
        """The cells that some values are, or come from."""
        return ", ".join(f"{name} is {self.cell(name)}" for name in self._sources(names))

    def fact(self, name: str) -> str:
        """What a sentence must say: `colour = 'red'`."""
        if self._is_learned(name):
            return f"{self.name(name)} ({self.cells((name,))})"
        return f"{name} = {self.cell(name)}"

    def name(self, name: str) -> str:
        if not self._is_learned(name):
            return name
        source = self._book.computed[name]
        return f"that {match[1]} is empty" if (match := _MISSING.fullmatch(source)) else source

    def condition(self, condition: Condition) -> str:
        (test, name, _), outcomes, negated = condition
        if test == "count" and len(outcomes) == 1 and (own := _COUNTS.get(min(outcomes))):
            column = self._book.columns.get(name)
            words = own[bool(column and column.kind == "list")]
            return f"{'not ' * negated}{name} {words}"
        if self._is_learned(name) and outcomes in ({EMPTY}, {GIVEN}, {"yes"}) and not negated:
            source, holds = self._book.computed[name], outcomes != {EMPTY}
            if match := _MISSING.fullmatch(source):
                return f"{match[1]} is {'empty' if holds else 'given'}"
            if (match := _HAS.fullmatch(source)) and isinstance(self._row.get(match[1]), str):
                return self.condition(has_value(match[1], match[2])._replace(negated=not holds))
            if self._book.columns[name].kind == "category":
                return source if holds else f"not {source}"
        if test == "value":
            condition = condition._replace(outcomes=frozenset(self._spelt(name, outcomes)))
        text = show_condition(condition)
        for each in filter(self._is_learned, condition.feature.names):
            text = text.replace(each, self._book.computed[each])
        return text

    def _spelt(self, name: str, labels: frozenset[str]) -> list[str]:
        column = self._book.columns.get(name)
        spellings = {each.casefold(): each for each in (column.values if column else ())}
        if name in self._row:
            spellings[label_of(self._row[name])] = spell(self._row[name])
        return [spellings.get(each, each) for each in labels]

    def _is_learned(self, name: str) -> bool:
        """The learner names its values with spaces, as in `no platform`."""
        return name in self._book.computed and name in self._book.columns and " " in name

    def _sources(self, names: tuple[str, ...]) -> dict[str, None]:
        found: dict[str, None] = {}
        for name in names:
            if self._is_learned(name):
                found |= self._sources(compile_expression(self._book.computed[name]).names)
            else:
                found[name] = None
        return found


def _plain(value: Value) -> str:
    """A group as "mug 2, teapot 1"."""
    if isinstance(value, Record):
        return " ".join(spell(each.value) for each in leaves(value))
    return ", ".join(map(_plain, value)) if isinstance(value, tuple) else spell(value)
