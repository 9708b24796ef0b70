"""What the parser finds in a text, as a row and then as records."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from nlgkit.records import Field, Number, Record, Value, plain_value, spell
from nlgkit_phrasebook.book import Book, Phrase
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED, TYPE, Row, label_of, numbered_stem

# A computed value that is one of the numbers in a cell, such as `2-1`.
_PART = re.compile(r'part\(`?([^`]+?)`?, "([^"]*)", (\d+)\)')


class Copied(NamedTuple):
    name: str
    value: Value
    # A repeat or a part of a value, which counts only if the text has no other.
    is_weak: bool = False
    # A number whose sign only the wording tells.
    is_size: bool = False


# A value, a phrase that was matched, or the name of a list whose next member starts here.
Finding: TypeAlias = Copied | Phrase | str


class Meanings:
    def __init__(self, book: Book, lexicon: Lexicon) -> None:
        self._book, self._lexicon = book, lexicon
        self._computed = {name: compile_expression(s) for name, s in book.computed.items()}
        self._groups = {stem: group.name for group in book.groups for stem in group.stems}
        self._required = {c.name for c in book.columns.values() if c.duty == "required"}
        self._order = {name: at for at, name in enumerate(book.columns)}
        self._spellings = {
            (column.name, each.casefold()): each
            for column in book.columns.values()
            for each in (book.layout.types if column.name == TYPE else column.values)
        }

    def faults(self, findings: tuple[Finding, ...], is_whole: bool) -> int:
        """How many conditions fail, and how many values clash. What is not said is not judged."""
        row, faults, conditions = self._row(findings)
        for name, (evaluate, _) in self._computed.items():
            if name not in row and (value := evaluate(row)) is not None:
                row[name] = value
        # A value that the wording needs, and that must be said, should have been read.
        faults += sum(
            each.feature.name in self._required.difference(row) and not each.allows(EMPTY)
            for each in conditions
            if each.feature.test == "given" and is_whole
        )
        return faults + sum(
            not each.holds(row, self._lexicon)
            for each in conditions
            if all(name in row for name in each.feature.names)
        )

    def records(self, findings: tuple[Finding, ...]) -> tuple[Record, ...]:
        row, layout = self._row(findings)[0], self._book.layout
        row = self._cells(row) | row
        if not (row := {name: v for name, v in row.items() if name not in self._computed}):
            return ()
        own_type = spell(row.get(TYPE)) or next(iter(layout.types), "row")
        records: dict[tuple[str, int], list[Field]] = {}
        for name in sorted(row, key=self._place):
            base, member = _member(name)
            kind, _, field = base.partition(".") if layout.qualified else (own_type, "", base)
            fields = records.setdefault((kind, member * layout.qualified), [])
            if field != TYPE:
                fields.append(Field(field, None if row[name] == ASKED else row[name]))
        return tuple(Record(kind, tuple(fields)) for (kind, _), fields in records.items())

    def _row(self, findings: Iterable[Finding]) -> tuple[Row, int, set[Condition]]:
        """The values, how many clash, and the conditions of the wording."""
        conditions: set[Condition] = set()
        row: Row = {}
        weak: Row = {}
        members: dict[str, int] = {}
        said, sizes, clashes = [TYPE], list[str](), 0
        labels: dict[str, frozenset[str]] = {}
        for each in findings:
            if isinstance(each, str):
                members[each] = members.get(each, 0) + 1
            elif isinstance(each, Phrase):
                said += [self._numbered(name, members) for name in each.says]
                for (test, stem, other), outcomes, negated in each.conditions:
                    name = self._numbered(stem, members)
                    conditions.add(Condition(Feature(test, name, other), outcomes, negated))
                    if test == "order" and outcomes == {"="} and not isinstance(other, str):
                        test, outcomes = "value", frozenset([Number.of(other).text])
                    if test == "value" and not negated:
                        labels[name] = outcomes & labels.get(name, outcomes)
            elif each.name in members:
                items = row.get(each.name)
                row[each.name] = (*(items if isinstance(items, tuple) else ()), each.value)
            else:
                name, own = self._numbered(each.name, members), weak if each.is_weak else row
                sizes += [name] * each.is_size
                if (kept := own.setdefault(name, each.value)) is not each.value and own is row:
                    clashes += label_of(kept) != label_of(each.value)
        for name in said:
            if len(own_labels := labels.get(name, ())) == 1 or (name == TYPE and own_labels):
                label = min(own_labels)
                row.setdefault(name, plain_value(self._spellings.get((name, label), label)))
            elif name.endswith(TYPE) and name != TYPE:
                row[name] = name.partition(".")[0]
        for name in sizes:
            own_tests = [c for c in conditions if c.feature.names == (name,)]
            if isinstance(size := row.get(name), Number) and not self._hold(own_tests, row):
                negative = Number(-size.value, f"-{size.text}")
                row[name] = negative if self._hold(own_tests, {name: negative}) else size
        # "unchanged at 40" says both of two equal columns.
        for (test, name, other), outcomes, negated in conditions:
            if test == "order" and outcomes == {"="} and not negated:
                for a, b in [(name, str(other)), (str(other), name)]:
                    if a in said and b in row:
                        row.setdefault(a, row[b])
        return weak | row, clashes + sum(not own for own in labels.values()), conditions

    def _hold(self, conditions: Iterable[Condition], row: Row) -> bool:
        return all(each.holds(row, self._lexicon) for each in conditions)

    def _numbered(self, name: str, members: dict[str, int]) -> str:
        number = members.get(self._groups.get(name, ""))
        return f"{name}.{number}" if number else name

    def _cells(self, row: Row) -> Row:
        """The cells whose every number was read."""
        parts: dict[tuple[str, str], dict[int, str]] = {}
        for name, source in self._book.computed.items():
            if name in row and (match := _PART.fullmatch(source)):
                parts.setdefault((match[1], match[2]), {})[int(match[3])] = spell(row[name])
        return {
            name: pattern.replace("%", "%%").replace("#", "%s") % tuple(own[n] for n in sorted(own))
            for (name, pattern), own in parts.items()
            if len(own) == pattern.count("#")
        }

    def _place(self, name: str) -> tuple[int, int, int]:
        """Columns keep the book's order, and `arg1` comes before `arg2`."""
        base, member = _member(name)
        stem, number = numbered_stem(base) or (base, 0)
        group = self._groups.get(stem, base)
        alike = (at for n, at in self._order.items() if n == group or _stem_of(n) == stem)
        return member, next(alike, len(self._order)), number


def _member(name: str) -> tuple[str, int]:
    base, _, number = name.rstrip("#").rpartition("#")
    return (base, int(number)) if base and number.isdecimal() else (name, 1)


def _stem_of(name: str) -> str:
    return (numbered_stem(name) or (name,))[0]
