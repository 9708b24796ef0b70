"""Reading a book from its lines."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import Any, cast, get_args

from attrs import evolve

from nlgkit.errors import InputError, unknown
from nlgkit.limits import MAX_TEXT_CHARACTERS, check_limit
from nlgkit_phrasebook import lexicon
from nlgkit_phrasebook.book import Book, Column, Duty, Group, Kind, Phrase, Template
from nlgkit_phrasebook.book_file.lines import DEFINITION, EXAMPLES, FORMAT_VERSION, SENTENCE
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.own_lines import with_signs
from nlgkit_phrasebook.quoting import (
    read_format,
    read_list,
    read_name,
    read_text,
)
from nlgkit_phrasebook.rows import Layout
from nlgkit_phrasebook.syntax import (
    PhraseReader,
    find_clause,
)
from nlgkit_phrasebook.usage import USAGE, read_usage

_HEADER = re.compile(r"# nlgkit phrases, format (\d{1,9})\b.*")
# A column's line lists hundreds of its values.
_MAX_LINE = 100 * MAX_TEXT_CHARACTERS
_MAX_COST = 1e6
_MAX_LINES, _MAX_COMPUTED = 50_000, 1_000
# The core reads the first of these lines, and `fingerprints` the second.
_ELSEWHERE = ("model {", "learned ")


class LineError(InputError):
    """A mistake in one line of a book."""

    def __init__(self, number: int, line: str, cause: str) -> None:
        super().__init__(number, line, cause)
        self.number, self.line, self.cause = number, line, cause

    def __str__(self) -> str:
        return f"line {self.number}: {self.cause}"


def version_of(lines: Iterable[str]) -> int:
    """The format that the first line names. A book that is written by hand needs none."""
    first = next((line.strip() for line in lines if line.strip()), "")
    if not (header := _HEADER.fullmatch(first)):
        return FORMAT_VERSION
    if int(header[1]) > FORMAT_VERSION:
        raise InputError("A newer nlgkit wrote this phrase file. Upgrade nlgkit.")
    return int(header[1])


def read_book(lines: Iterable[str]) -> Book:
    lines = list(lines)
    if version_of(lines) < FORMAT_VERSION:
        raise InputError(
            "A phrase file of format 1 holds only part of a model. "
            "Load it into the model that it came from, with `nlgkit phrases import`."
        )
    return read_numbered(enumerate(lines, 1))


def read_numbered(numbered: Iterable[tuple[int, str]]) -> Book:
    """The book in some lines, each with the number that a mistake in it is reported under."""
    lines = [(n, line.strip()) for n, line in numbered if not line.startswith(_ELSEWHERE)]
    check_limit(len(lines), _MAX_LINES, "lines in the book")
    reader = _BookReader()
    # Names are gathered first, so that a line may use one that a later line defines.
    for step in (reader.declare, reader.check_phrase, reader.read):
        for number, line in lines:
            try:
                if line:
                    step(line)
            except InputError as error:
                raise LineError(number, line, str(error)) from None
    return with_signs(reader.book())


def without_faults(
    lines: Sequence[str], droppable: Container[str]
) -> tuple[list[str], Book, dict[str, str]]:
    """The lines less the droppable ones that have a mistake, their book, and each mistake."""
    kept, faults = list(lines), dict[str, str]()
    while True:
        try:
            return kept, read_book(kept), faults
        except LineError as error:
            if kept[error.number - 1] not in droppable:
                raise
            faults[kept.pop(error.number - 1)] = error.cause


def _split(line: str) -> tuple[str, str, str]:
    """A line's first word, the name that it defines if it does, and the rest, less its note."""
    line = line.partition("##")[0].rstrip()
    word, _, rest = line.partition(" ")
    if word not in EXAMPLES:
        return word, "", rest
    if not (match := DEFINITION.fullmatch(line)):
        raise InputError(f"Cannot read this `{word}` line. Write it like `{EXAMPLES[word]}`.")
    return word, read_name(match[1]), match[2]


class _BookReader:
    def __init__(self) -> None:
        self._phrases = PhraseReader()
        self._defined: set[tuple[str, str]] = set()
        self._settings: dict[str, Any] = {"layout": Layout(types=("row",))}
        self._columns: dict[str, Column] = {}
        self._computed: dict[str, str] = {}
        self._lexicon: dict[tuple[str, str], str] = {}
        self._groups: list[Group] = []
        self._templates: list[Template] = []
        # The last sentence with no `[else]` and those after it, as they are written.
        self._alternatives: list[Phrase] = []
        self._notes: list[str] = []

    def declare(self, line: str) -> None:
        check_limit(len(line), _MAX_LINE, "characters in the line")
        word, name, rest = _split(line)
        if word in ("let", "column", "group", "phrase"):
            if (word, name) in self._defined:
                raise InputError(f"An earlier line has `{word} {name}` too. Keep one of the two.")
            self._defined.add((word, name))
            if word == "phrase":
                self._phrases.sources[name] = rest
            else:
                self._phrases.names.add(name)
        elif word == "names":
            self._phrases.names.update(read_list(rest))
        elif word == "class":
            self._phrases.classes.add(read_text(rest))
        elif word in ("records", "types"):
            self._phrases.types = read_list(rest)

    def check_phrase(self, line: str) -> None:
        """A mistake in a named phrase belongs to its own line, not to the first that uses it."""
        if line.startswith("phrase "):
            self._phrases.read(_split(line)[2])

    def read(self, line: str) -> None:
        if line.startswith("#"):
            self._notes += [read_text(line[2:])] * line.startswith("#>")
            return
        if line.startswith(USAGE):
            self._settings["usage"] = read_usage(line)
            return
        word, name, rest = _split(line)
        text, _, note = line.partition("##")
        if match := SENTENCE.fullmatch(text.rstrip()):
            self._templates.append(self._template(match[2], match[1], read_text(note)))
        elif word in EXAMPLES:
            self._define(word, name, rest)
        elif word == "language":
            self._settings["language"] = rest.strip()
        elif word in ("records", "types"):
            self._settings["layout"] = Layout(word == "records", read_list(rest))
        elif word == "lower-case":
            self._settings["capitals"] = False
        elif word == "space":
            self._settings["space"] = read_name(rest)
        elif word != "names":
            raise InputError(
                f"A line cannot start with {word[:40]!r}. Start a sentence with `+`, a note with "
                f"`#`, and a definition with one of: {', '.join(EXAMPLES)}."
            )

    def book(self) -> Book:
        phrases = [each for template in self._templates for each in template.phrase.walk()]
        said = [name for each in phrases for name in each.says]
        said += [slot.name for each in self._templates for slot in each.phrase.slots()]
        # A value that the user computes needs no `column` line.
        for name in [*said, *self._computed]:
            if name not in self._columns:
                self._columns[name] = Column(name, "number" if name in self._computed else "string")
        return Book(
            columns=self._columns,
            computed=self._computed,
            groups=tuple(self._groups),
            lexicon=self._lexicon,
            templates=tuple(self._templates),
            notes=tuple(self._notes),
            **self._settings,
        )

    def _define(self, keyword: str, name: str, body: str) -> None:
        if keyword == "let":
            self._let(name, read_text(body))
        elif keyword == "column":
            self._columns[name] = self._column(name, body)
        elif keyword == "group":
            self._groups.append(self._group(name, body))
        elif keyword in lexicon.KINDS:
            self._lexicon[keyword, name.casefold()] = read_text(body)

    def _let(self, name: str, source: str) -> None:
        check_limit(len(self._computed) + 1, _MAX_COMPUTED, "`let` lines")
        for used in map(self._phrases.known, compile_expression(source).names):
            if used != name and ("let", used) in self._defined and used not in self._computed:
                raise InputError(f"{used} is not computed yet. Move its `let` above this line.")
        self._computed[name] = source

    def _group(self, name: str, body: str) -> Group:
        if not (stems := read_list(find_clause(body, "of"))):
            raise InputError(f"A group needs its columns. Write it like `{EXAMPLES['group']}`.")
        reader = evolve(self._phrases, names={*stems, *self._phrases.names})
        member, _ = reader.read(body, ("of",))
        for slot in member.slots():
            if slot.name not in stems:
                raise unknown("column of the group", slot.name, stems)
        return Group(name, stems, member)

    def _column(self, name: str, body: str) -> Column:
        allowed = ("format", "units", "subject", "codes", "values")
        phrase, clauses = self._phrases.read(body, allowed)
        if phrase.preferences:
            raise InputError("`[prefer]` is for sentences. A column takes `[if]`.")
        duty, _, kind = " ".join("".join(map(str, phrase.parts)).split()).partition(" ")
        if duty not in get_args(Duty):
            error = unknown("duty", duty, get_args(Duty))
            raise InputError(f"{error} Write it like `{EXAMPLES['column']}`.")
        if kind and kind not in get_args(Kind):
            raise unknown("kind of column", kind, get_args(Kind))
        return Column(
            name,
            cast(Kind, kind or "category"),
            cast(Duty, duty),
            phrase.conditions,
            read_format(clauses.get("format", "")),
            read_list(clauses.get("units", "")),
            read_list(clauses.get("values", "")),
            "subject" in clauses,
            tuple(map(str.casefold, read_list(clauses.get("codes", "")))),
        )

    def _template(self, body: str, number: str | None, note: str) -> Template:
        allowed = ("first", "later", "always", "after", "cost", "else")
        phrase, clauses = self._phrases.read(body, allowed)
        cost = _cost(clauses["cost"]) if "cost" in clauses else None
        if cost is None and not number:
            if not phrase.parts:
                raise InputError("This sentence has no words. Write them after the `+`.")
            says = any(each.says for each in phrase.walk()) or any(phrase.slots())
            if not says and "always" not in clauses:
                raise InputError(
                    "A sentence needs a {column}, `[says column = value]` or `[always]`."
                )
        earlier = self._alternatives if "else" in clauses else []
        self._alternatives = [*earlier, phrase]
        return Template(
            self._phrases.otherwise(phrase, earlier) if "else" in clauses else phrase,
            "first" if "first" in clauses else "later" if "later" in clauses else "any",
            cost,
            tuple(map(self._phrases.known, read_list(clauses.get("after", "")))),
            "always" in clauses,
            None if number is None else int(number),
            note,
        )


def _cost(text: str) -> float:
    try:
        if abs(cost := float(text)) < _MAX_COST:
            return cost
    except ValueError:
        pass
    raise InputError(f"A cost is a number below {_MAX_COST:,.0f}, as in `[cost 2.5]`.")
