"""The engine: it plans, writes, checks and parses by a book."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from nlgkit import Engine, Generation, Language, Section, State, Trace
from nlgkit.check import Verdict
from nlgkit.errors import CannotSayError, unknown
from nlgkit.records import Record, Value
from nlgkit_phrasebook.book import Book, Column, Format, Group, Slot, Template
from nlgkit_phrasebook.book_file.lines import sentence_numbers
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.checking import BookChecker
from nlgkit_phrasebook.conditions import Checklist
from nlgkit_phrasebook.filling import Filler
from nlgkit_phrasebook.flow import Flow
from nlgkit_phrasebook.formats.filters import Writer, arguments, join_items, read_filters
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.masking import MaskedChecker
from nlgkit_phrasebook.options import Options
from nlgkit_phrasebook.own_lines import field_types, used_names
from nlgkit_phrasebook.planning import Plan, Planner, Situation
from nlgkit_phrasebook.rows import TYPE, Place, Row, numbered_stem
from nlgkit_phrasebook.settings import SPARE_PLANS
from nlgkit_phrasebook.writing import write

if TYPE_CHECKING:
    from nlgkit_phrasebook.obstacles import Obstacles
    from nlgkit_phrasebook.parsing.parser import BookParser
    from nlgkit_phrasebook.proofreading.index import Index
    from nlgkit_phrasebook.proofreading.reading import TextReading
    from nlgkit_phrasebook.proofreading.values import Finder

Texts = dict[str, dict[Slot, str | None]]
_PASSED = Verdict()


class Given(NamedTuple):
    """An input, as the book sees it."""

    row: Row
    places: Mapping[str, Sequence[Place]]
    texts: Texts
    situation: Situation


class BookEngine(Engine):
    # The book as its user wrote it, with its comments. A learned book has none.
    source: tuple[str, ...] = ()

    def __init__(self, book: Book, language: Language, options: Options) -> None:
        self.book, self.language, self.options = book, language, options
        self.lexicon = Lexicon(language, book.lexicon)
        self.required = named_columns(book, options.require)
        self.ignored = named_columns(book, options.ignore)
        phrases = [each for template in book.templates for each in template.phrase.walk()]
        self.checklist = Checklist(
            [
                *(c for each in phrases for c in each.tests),
                *(c for each in book.columns.values() for c in each.conditions),
            ],
            self.lexicon,
        )
        groups = {each.name: partial(self._group_writer, each) for each in book.groups}
        self.filler = Filler(book, self.lexicon, groups)
        self.checker = BookChecker(book, self.checklist, language)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.book, self.language, self.options), {"source": self.source}

    def state(self) -> State:
        lines = self.source or write_book(self.book)
        return {"lines": list(lines)} | ({"verbatim": True} if self.source else {})

    @cached_property
    def lines(self) -> tuple[str, ...]:
        from nlgkit_phrasebook.fingerprints import with_learned

        return self.source or with_learned(self.book)

    @cached_property
    def line_numbers(self) -> list[int]:
        """Of each template."""
        return sentence_numbers(self.lines)

    def field_types(self) -> dict[str, str]:
        return field_types(self.book)

    def known_values(self, field: str) -> Sequence[str] | None:
        stem = (numbered_stem(field) or ("",))[0]
        name = next((each.name for each in self.book.groups if stem in each.stems), field)
        if name in self.ignored or name not in self._used:
            return None
        return self.book.columns[field].values if field in self.book.columns else ()

    @cached_property
    def _used(self) -> set[str]:
        return used_names(self.book)

    def unusable(self, read: Callable[[str, str], Value]) -> dict[int, str]:
        from nlgkit_phrasebook.unusable import unusable

        return unusable(self.book, self.line_numbers, self.lexicon, read)

    def edited(self, book: Book, language: Language) -> BookEngine:
        """This engine with another book."""
        return type(self)(book, language, self.options)

    def describe(self) -> list[Section]:
        from nlgkit_phrasebook.describing import describe_book

        return describe_book(self.book)

    def _group_writer(self, group: Group, format: Format) -> Writer:
        columns = {stem: Column(stem, duty="required") for stem in group.stems}
        templates = (Template(group.member, "first", 0),)
        book = Book(columns=columns, lexicon=self.book.lexicon, templates=templates, capitals=False)
        member = RowEngine(book, self.language, Options())
        joints = arguments(read_filters(format).get("list", ""))

        def write_group(members: Value) -> str | None:
            try:
                items = [member.realise([each])[0].text for each in members]  # type: ignore[union-attr,list-item]
            except CannotSayError:
                return None
            return join_items(items, joints, self.language)

        return write_group


class RowEngine(BookEngine):
    """For inputs whose facts are all meant: a table's row, or one event."""

    def __init__(
        self, book: Book, language: Language, options: Options, source: Sequence[str] = ()
    ) -> None:
        super().__init__(book, language, options)
        self.source = tuple(source)
        self.planner = Planner(book, self.checklist, Flow(book, language))
        self._masked = MaskedChecker(self.checker, self.planner.bits, self.planner.names)
        self._situations = lru_cache(maxsize=1 << 12)(self._duties_of)
        # The check reads a row several times, and a row may have several texts.
        self.recent = lru_cache(maxsize=64)(self.given)
        self._duties = {
            name: (
                self.planner.bits[name],
                "required" if forced else column.duty,
                0 if forced else self.checklist.mask(column.conditions),
            )
            for name, column in book.columns.items()
            for forced in [name in self.required]
        }

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        given = self.read(records)
        found: dict[str, Generation] = {}
        verdict = _PASSED
        for plan in self.plans(given.situation, n):
            if (unsaid := self.unsaid(plan, given.row)) and not self.options.partial:
                raise self._refusal(given, unsaid)
            generation = self.write(plan, given, unsaid)
            verdict = self.check_plan(plan, generation.text, given)
            if verdict is _PASSED or verdict.ok:
                found.setdefault(generation.text, generation)
                if len(found) == n:
                    break
        if found:
            return list(found.values())
        if not verdict.ok:
            raise CannotSayError(f"The text for this row fails the check: it {verdict}.")
        raise self._refusal(given, [])

    def check(self, records: Sequence[Record], text: str) -> Verdict:
        """Check any text against an input. The book's own best texts are right by definition."""
        from nlgkit_phrasebook.proofreading.verdict import judge

        strict = self.check_plan(Plan((), 0), text, self.recent(tuple(records)))
        # Other wording can be judged only where stems and negations are known.
        if not self.language.negations:
            return strict
        # Writing the best text takes less time than judging one, and writing five takes more.
        if strict.ok and self._writes(records, text, 1):
            return _PASSED
        verdict = judge(self.reading(records, text))
        is_excused = not verdict.ok and strict.ok and self._writes(records, text, 5)
        return _PASSED if is_excused else verdict

    def reading(self, records: Sequence[Record], text: str) -> TextReading:
        from nlgkit_phrasebook.proofreading.reading import TextReading

        return TextReading(self, *self._proofreading, records, text)

    def _writes(self, records: Sequence[Record], text: str, n: int) -> bool:
        try:
            return any(each.text == text for each in self.realise(records, n))
        except CannotSayError:
            return False

    def trace(self, records: Sequence[Record], text: str | None, passed: bool = True) -> Trace:
        from nlgkit_phrasebook.tracing import Tracer

        return Tracer(self, records).trace(text, passed)

    def parse(self, text: str) -> tuple[Record, ...]:
        return self._parser.parse(text)

    @cached_property
    def _parser(self) -> BookParser:
        from nlgkit_phrasebook.parsing.parser import BookParser

        return BookParser(self.book, self.lexicon)

    @cached_property
    def _proofreading(self) -> tuple[Index, Finder]:
        from nlgkit_phrasebook.proofreading.index import Index
        from nlgkit_phrasebook.proofreading.values import Finder

        return Index(self.book, self.checklist, self.language), Finder(self.lexicon)

    def read(self, records: Sequence[Record]) -> Given:
        layout = self.book.layout
        if len(records) != 1 and not layout.qualified:
            raise CannotSayError(f"This model says one record at a time, not {len(records)}.")
        if len(layout.types) > 1 and records[0].type not in layout.types:
            known = ", ".join(layout.types)
            raise CannotSayError(f"No example is of type {records[0].type!r}. Known: {known}.")
        given = self.given(records)
        if not given.row or (TYPE in given.row and TYPE not in self._duties):
            raise CannotSayError("The row has no values to say.")
        return given

    def given(self, records: Sequence[Record]) -> Given:
        row, places = self.filler.row(records, self.ignored)
        known = self.filler.texts
        texts = {name: known(name, value) for name, value in row.items()}
        return Given(row, places, texts, self._situation(row, texts))

    def _situation(self, row: Row, texts: Texts) -> Situation:
        situation = self._situations(self.checklist.failed(row), tuple(row))
        if all(map(all, map(dict.values, texts.values()))):
            return situation
        unwritable = (slot for own in texts.values() for slot, text in own.items() if not text)
        return situation._replace(unwritable=frozenset(unwritable))

    def _duties_of(self, failed: int, names: tuple[str, ...]) -> Situation:
        given = required = preferred = 0
        for name in names:
            bit, duty, conditions = self._duties.get(name) or (0, "", 0)
            given |= bit
            if not conditions & failed:
                required |= bit * (duty == "required")
                preferred |= bit * (duty == "preferred")
        return Situation(failed, given, required, preferred)

    def plans(self, situation: Situation, n: int) -> Iterator[Plan]:
        """The best plans and then, for texts that are equal or fail the check, some more."""
        yield from self.planner.plans(situation, n)
        yield from self.planner.plans(situation, 2 * n + SPARE_PLANS)

    def unsaid(self, plan: Plan, row: Row) -> list[str]:
        if not plan.unsaid and row.keys() <= self._duties.keys():
            return []
        owed = self.planner.names(plan.unsaid)
        return owed + [name for name in row if name not in self._duties]

    def write(self, plan: Plan, given: Given, unsaid: Sequence[str] = ()) -> Generation:
        _, places, texts, _ = given
        text, spans = write(
            [sentence.form.pieces for sentence in plan.sentences],
            lambda slot: texts[slot.name][slot] or "",
            places,
            self.language,
            capitals=self.book.capitals,
            space=self.book.space,
        )
        if not unsaid:
            return Generation(text, spans)
        fields = (at.field or name for name in unsaid for at in places.get(name, ()))
        return Generation(text, spans, tuple(dict.fromkeys(fields)))

    def check_plan(self, plan: Plan, text: str, given: Given) -> Verdict:
        """The check of a text, which need not say what its plan leaves out."""
        _, _, texts, situation = given
        owed = situation.required & ~plan.unsaid
        if plan.sentences and self._masked.passes(text, texts, owed, situation.failed):
            return _PASSED
        forms = {name: filter(None, set(own.values())) for name, own in texts.items()}
        return self.checker.check(text, forms, self.planner.names(owed), situation.failed)

    def obstacles(self, given: Given) -> Obstacles:
        from nlgkit_phrasebook.obstacles import Obstacles

        return Obstacles(self.book, self.lexicon, given.row, given.situation.unwritable)

    def _refusal(self, given: Given, unsaid: list[str]) -> CannotSayError:
        owed = self.planner.names(given.situation.required)
        lines = self.line_numbers if self.source else ()
        return CannotSayError(self.obstacles(given).refusal(unsaid, owed, lines))


def named_columns(book: Book, names: Sequence[str]) -> frozenset[str]:
    """The book's columns that these names stand for, whatever their case and spacing."""

    def plain(name: str) -> str:
        return "".join(c for c in name.casefold() if c.isalnum())

    groups = {plain(stem): group.name for group in book.groups for stem in group.stems}
    columns = set()
    for name in names:
        found = {
            column
            for column in book.columns
            for base in [column.partition("#")[0]]
            if plain(name)
            in map(plain, [column, base, *base.split(".", 1) * book.layout.qualified])
        }
        if group := groups.get(plain((numbered_stem(name) or (name,))[0])):
            found.add(group)
        if not found:
            raise unknown("column", name, (each for each in book.columns if each != TYPE))
        columns |= found
    return frozenset(columns)
