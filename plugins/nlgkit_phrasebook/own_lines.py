"""What a line that the user wrote leaves to be understood: signs, and its columns' types."""

from collections.abc import Iterator
from functools import partial

from attrs import evolve

from nlgkit import Language
from nlgkit.records import Number
from nlgkit_phrasebook.book import Book, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.formats.filters import read_filters
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import TYPE

_NUMERIC = {"digits", "size", "times", "round", "compact", "words", "ordinal", "duration", "month"}


def is_own(template: Template) -> bool:
    return template.cost is None and template.number is None


def conditions_in(phrase: Phrase) -> Iterator[Condition]:
    return (condition for each in phrase.walk() for condition in each.conditions)


def with_signs(book: Book) -> Book:
    """Own lines, in which a loss keeps its minus unless the line asks or tests for the sign.

    `{change|size}` is the column's usual number, less its sign.
    """

    def signed(sentence: Phrase, slot: Slot) -> Slot:
        usual = book.columns[slot.name].format
        if slot.format == ("size",):
            return slot._replace(format=tuple(dict.fromkeys(["size", *usual])))
        if not slot.format and "size" in usual and not _tests_sign(sentence, slot.name, book):
            return slot._replace(format=tuple(f for f in usual if f != "size") or ("times 1",))
        return slot

    templates = (
        evolve(each, phrase=each.phrase.with_slots(partial(signed, each.phrase)))
        if is_own(each)
        else each
        for each in book.templates
    )
    return evolve(book, templates=tuple(templates))


def _tests_sign(sentence: Phrase, name: str, book: Book) -> bool:
    """Whether some wording is kept for negative values, or for one order of their operands."""
    operands = set(compile_expression(book.computed[name]).names if name in book.computed else ())
    lexicon = Lexicon(Language(), {})
    for each in conditions_in(sentence):
        test, _, other = each.feature
        if test == "order" and len(operands) == 2 and set(each.feature.names) == operands:
            if not (each.allows("<") and each.allows(">")):
                return True
        elif test in ("sign", "order") and each.feature.names == (name,):
            positives = [1e-9, 1e300, *([other] if isinstance(other, float) and other > 0 else [])]
            if not any(each.holds({name: Number.of(n)}, lexicon) for n in positives):
                return True
    return False


def used_names(book: Book) -> set[str]:
    """What some sentence says or tests, and what those values are computed from."""
    phrases = [each for template in book.templates for each in template.phrase.walk()]
    names = {name for each in phrases for name in each.needed()}
    names.update(name for each in phrases for c in each.conditions for name in c.feature.names)
    for name, source in reversed(book.computed.items()):
        names.update(compile_expression(source).names if name in names else ())
    return names


def field_types(book: Book) -> dict[str, str]:
    """The fields that the book reads, each with the type that its column and its uses show."""
    if book.layout.qualified:
        return {}
    phrases = [each.phrase for each in book.templates] + [each.member for each in book.groups]
    conditions = [each for phrase in phrases for each in conditions_in(phrase)]
    conditions += [each for column in book.columns.values() for each in column.conditions]
    slots = [slot for phrase in phrases for slot in phrase.slots()]
    operands = {n for source in book.computed.values() for n in compile_expression(source).names}

    def type_of(name: str, kind: str) -> str:
        own = [each for each in conditions if name in each.feature.names]
        filters = {f for s in [Slot(name), *slots] if s.name == name for f in _filters(s, book)}
        labels = {label for c in own if c.feature.test == "value" for label in c.outcomes if label}
        if kind != "category":
            return kind
        if "date" in filters:
            return "date"
        if "yes" in labels or labels == {"no"}:
            return "boolean"
        compared = any(each.feature.test in ("order", "sign", "count") for each in own)
        # A column of numbers reads any other cell as a category.
        return "number" if compared or name in operands or filters & _NUMERIC else kind

    made = {TYPE, *book.computed, *(each.name for each in book.groups)}
    columns = (c for c in book.columns.values() if c.name not in made and "#" not in c.name[1:-1])
    types = {each.name: type_of(each.name, each.kind) for each in columns}
    for stem in (stem for group in book.groups for stem in group.stems):
        types[f"{stem}.1"] = type_of(stem, "category")
    return types


def _filters(slot: Slot, book: Book) -> dict[str, str]:
    return read_filters(book.format_of(slot))
