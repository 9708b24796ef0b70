"""Reading an input as the book's row, and writing its values for the book's slots."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from nlgkit.records import Number, Record, Value
from nlgkit_phrasebook.book import Book, Format, Slot
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.formats.filters import Writer, writer
from nlgkit_phrasebook.formats.numbers import unit_of
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import Place, Row, fold_group, label_of
from nlgkit_phrasebook.writing import escaped, has_markup

# A quotient that the examples never had to round: 22.583333.
_ENDLESS = re.compile(r"[.,]\d{6}")


class Filler:
    def __init__(
        self,
        book: Book,
        lexicon: Lexicon,
        groups: Mapping[str, Callable[[Format], Writer]] | None = None,
    ) -> None:
        """`groups` make the writers of the book's groups."""
        self._book, self._lexicon, self._groups = book, lexicon, groups or {}
        self._computed = {name: compile_expression(s) for name, s in book.computed.items()}
        self._markup = has_markup(book)
        self.slots: dict[str, list[Slot]] = {}
        for slot in dict.fromkeys(s for each in book.templates for s in each.phrase.slots()):
            self.slots.setdefault(slot.name, []).append(slot)
        self._writers = {
            name: [(slot, self._writer(slot)) for slot in own] for name, own in self.slots.items()
        }
        self.texts = lru_cache(maxsize=1 << 10)(self._texts)

    def row(
        self, records: Sequence[Record], ignored: frozenset[str] = frozenset()
    ) -> tuple[Row, dict[str, Sequence[Place]]]:
        """The row with its groups and computed values, and the places that each value came from."""
        row, found = self._book.layout.read(records)
        places: dict[str, Sequence[Place]] = {name: (at,) for name, at in found.items()}
        for name in ignored:
            row.pop(name, None)
        for group in self._book.groups:
            folded = fold_group(row, group.name, group.stems)
            places[group.name] = [found[name] for name in folded]
        for name, (evaluate, operands) in self._computed.items():
            if (value := evaluate(row)) is not None:
                row[name] = value
                places[name] = [at for each in operands for at in places.get(each, ())]
        return row, places

    def _texts(self, name: str, value: Value) -> dict[Slot, str | None]:
        """A value's text for each of its column's slots, or None where one cannot write it."""
        texts, forms = {}, self._lexicon.language.forms
        for slot, write in self._writers.get(name, ()):
            text = texts[slot] = write(value)
            # The language may inflect a text where it stands, and the check must know it then.
            for each in forms(text) if text else ():
                texts[Slot(name, ("inflected", each))] = each
        return texts

    def _writer(self, slot: Slot) -> Writer:
        format, column = self._book.format_of(slot), self._book.columns[slot.name]
        grouped = self._groups.get(slot.name)
        write = grouped(format) if grouped else writer(format, self._lexicon)
        units = None if "cell" in format or column.kind != "number" else ("", *column.units)

        def guarded(value: Value) -> str | None:
            if column.codes and label_of(value) in column.codes:
                return None
            # "$20" cannot stand after "£".
            if units and isinstance(value, Number) and unit_of(value.text) not in units:
                return None
            text = write(self._lexicon.spelling(value) if isinstance(value, str) else value)
            if text and slot.name in self._computed and _ENDLESS.search(text):
                return None
            return escaped(text) if text and self._markup else text

        return guarded
