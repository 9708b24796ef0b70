"""The book: a short template program, which is all that is learned."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from attrs import evolve, field, frozen

from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.rows import Layout
from nlgkit_phrasebook.usage import Usage

# The filters that write a value, such as ("size", "round 0.1").
Format: TypeAlias = tuple[str, ...]
Part: TypeAlias = "str | Slot | Choice"
Duty: TypeAlias = Literal["required", "preferred", "optional"]
Kind: TypeAlias = Literal["category", "string", "number", "date", "list"]


class Slot(NamedTuple):
    """`{price|0.00}`. With no format it takes its column's. `again` repeats what was said."""

    name: str
    format: Format = ()
    again: bool = False


@frozen(cache_hash=True)
class Phrase:
    """A stretch of a sentence. It is true when its preconditions hold and its slots have values."""

    parts: tuple[Part, ...] = ()
    conditions: tuple[Condition, ...] = ()
    # The columns that its own words say, with no slot.
    says: tuple[str, ...] = ()
    # Where one of these fails, other wording is chosen if there is any.
    preferences: tuple[Condition, ...] = ()
    # What it adds to its sentence's cost, as a branch that may not fit there.
    penalty: int = 0

    @property
    def tests(self) -> tuple[Condition, ...]:
        return *self.conditions, *self.preferences

    def walk(self) -> Iterator[Phrase]:
        """This phrase and all those within it."""
        yield self
        for part in self.parts:
            if isinstance(part, Choice):
                for branch in part.branches:
                    yield from branch.walk()

    def needed(self) -> list[str]:
        """The columns that must have a value, whatever is chosen within it."""
        slots = (part.name for part in self.parts if isinstance(part, Slot))
        return list(dict.fromkeys([*self.says, *slots]))

    def slots(self) -> Iterator[Slot]:
        return (part for each in self.walk() for part in each.parts if isinstance(part, Slot))

    def with_slots(self, change: Callable[[Slot], Slot]) -> Phrase:
        def changed(part: Part) -> Part:
            if isinstance(part, Choice):
                return Choice(tuple(each.with_slots(change) for each in part.branches))
            return change(part) if isinstance(part, Slot) else part

        return evolve(self, parts=tuple(map(changed, self.parts)))


@frozen(cache_hash=True)
class Choice:
    """Alternatives, the preferred one first. An optional part has an empty last branch."""

    branches: tuple[Phrase, ...]


@frozen
class Template:
    """A whole sentence. A text's sentences stand in the order of their templates."""

    phrase: Phrase
    # Whether it opens a text, or follows another sentence.
    place: Literal["first", "later", "any"] = "any"
    # The plan with the least cost is written. A user's own line has none, and wins.
    cost: float | None = None
    # What its pronouns stand for: the last sentence with a subject must have named these.
    after: tuple[str, ...] = ()
    # It says no column, and is written wherever its preconditions hold.
    always: bool = False
    # What a planner that keeps statistics on templates knows it by.
    number: int | None = None
    note: str = field(default="", eq=False)


@frozen
class Column:
    """A column or a computed value, and the duty to say it."""

    name: str
    kind: Kind = "category"
    duty: Duty = "optional"
    # The duty holds only under these.
    conditions: tuple[Condition, ...] = ()
    format: Format = ()
    # The signs around a number that the wording is known to mean, such as "£".
    units: tuple[str, ...] = ()
    # Its recurring values, as the data spells them.
    values: tuple[str, ...] = ()
    # A pronoun can stand for it.
    subject: bool = False
    # Codes that no slot may write, such as "dont_care".
    codes: tuple[str, ...] = ()


@frozen
class Group:
    """Numbered columns, such as `item.1, qty.1, item.2...`, that are said as one list."""

    name: str
    stems: tuple[str, ...]
    # The wording of one member, in which the stems are columns.
    member: Phrase


@frozen
class Book:
    layout: Layout = field(factory=Layout)
    language: str = "und"
    # In the order that texts say them.
    columns: dict[str, Column] = field(factory=dict)
    # Name -> expression.
    computed: dict[str, str] = field(factory=dict)
    groups: tuple[Group, ...] = ()
    # (kind, word) -> entry. See `lexicon.KINDS`.
    lexicon: dict[tuple[str, str], str] = field(factory=dict)
    templates: tuple[Template, ...] = ()
    # Whether sentences start with a capital, and what stands between two.
    capitals: bool = True
    space: str = " "
    # Notes at the end of the book's file. They write nothing.
    notes: tuple[str, ...] = ()
    usage: Usage = field(factory=Usage)

    def format_of(self, slot: Slot) -> Format:
        column = self.columns.get(slot.name)
        return slot.format or (column.format if column else ())
