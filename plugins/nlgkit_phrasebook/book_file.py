"""The book as text that a person can read and edit. `read_book` undoes `write_book`."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, cast, get_args

from attrs import evolve

from nlgkit.errors import InputError, unknown
from nlgkit.limits import MAX_TEXT_CHARACTERS, check_limit
from nlgkit_phrasebook import lexicon
from nlgkit_phrasebook.book import Book, Choice, Column, Duty, Group, Kind, Phrase, Template
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.own_lines import with_signs
from nlgkit_phrasebook.quoting import (
    STRING,
    read_format,
    read_list,
    read_name,
    read_text,
    show_format,
    show_list,
    show_name,
    show_quoted,
    show_text,
)
from nlgkit_phrasebook.rows import Layout
from nlgkit_phrasebook.syntax import (
    PhraseReader,
    find_clause,
    shared_choices,
    show_choice,
    show_condition,
    show_line,
    show_number,
)

FORMAT_VERSION = 2

_HEADER = re.compile(r"# nlgkit phrases, format (\d{1,9})\b.*")
_HELP = """\
# Each "+" line is a whole sentence. Delete it, correct it, or add your own:
#   + Parking is on request. [says parking = maybe]
#   + {team} ((beat|crushed [if margin >= 5])) {opponent}[[ at {ground}]]. [if ours > theirs]
# What follows "##" is a note, and is not read back."""
_SENTENCE = re.compile(r"(?:(\d{1,9}):|\+) ?(.*)")
_DEFINITION = re.compile(rf'\w+ +({STRING} *|[^"=:]+)[=:] ?(.*)')
_EXAMPLES = {
    "let": "let margin = ours - theirs",
    "column": "column price: required number",
    "group": "group items: {qty} {item} [of qty | item]",
    "phrase": "phrase won = ((beat|defeated))",
    "class": "class Loft = neuter",
    "article": "article hood = a",
    "plural": "plural shelf = shelves",
}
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


def write_book(book: Book) -> Iterator[str]:
    book = as_spelt(book)
    yield f"# nlgkit phrases, format {FORMAT_VERSION}"
    yield from _HELP.splitlines()
    yield from ("", f"language {book.language}")
    layout = "records" if book.layout.qualified else "types"
    yield f"{layout} {show_list(book.layout.types)}".rstrip()
    if not book.capitals:
        yield "lower-case"
    if book.space != " ":
        yield f"space {show_quoted(book.space)}"
    yield ""
    if others := _other_names(book):
        yield f"names {show_list(others)}"
    yield from (line for _, line in show_definitions(book))
    named = shared_choices([each.phrase for each in book.templates])
    yield from (f"phrase {name} = {show_choice(each, named)}" for each, name in named.items())
    yield ""
    yield from (show_template(each, named) for each in book.templates)
    yield from [""] * bool(book.notes)
    yield from (f"#> {show_text(note)}".rstrip() for note in book.notes)


def as_spelt(book: Book) -> Book:
    """For showing: conditions hold values in lower case, and the user knows them as `SIGNAL`."""
    spellings = {(c.name, v.casefold()): v for c in book.columns.values() for v in c.values}

    def condition(old: Condition) -> Condition:
        spelt = frozenset(spellings.get((old.feature.name, each), each) for each in old.outcomes)
        return old._replace(outcomes=spelt) if old.feature.test == "value" else old

    def phrase(old: Phrase) -> Phrase:
        parts = (
            Choice(tuple(map(phrase, part.branches))) if isinstance(part, Choice) else part
            for part in old.parts
        )
        conditions, preferences = (
            tuple(map(condition, c)) for c in (old.conditions, old.preferences)
        )
        return Phrase(tuple(parts), conditions, old.says, preferences)

    return evolve(book, templates=tuple(evolve(t, phrase=phrase(t.phrase)) for t in book.templates))


def show_definitions(book: Book) -> Iterator[tuple[tuple[str, str], str]]:
    """Each definition's first word and name, with its line."""
    for name, source in book.computed.items():
        yield ("let", name), f"let {show_name(name)} = {show_text(source)}"
    yield from ((("column", name), _show_column(each)) for name, each in book.columns.items())
    for (kind, word), entry in book.lexicon.items():
        yield (kind, word), f"{kind} {show_name(word)} = {show_text(entry)}".rstrip()
    for group in book.groups:
        member, stems = show_line(group.member, {}), show_list(group.stems)
        yield ("group", group.name), f"group {show_name(group.name)}: {member} [of {stems}]"


def show_template(template: Template, named: Mapping[Choice, str]) -> str:
    clauses = [str(template.place)] * (template.place != "any") + ["always"] * template.always
    clauses += [f"after {show_list(template.after)}"] * bool(template.after)
    clauses += [] if template.cost is None else [f"cost {show_number(template.cost)}"]
    start = "+" if template.number is None else f"{template.number}:"
    line = " ".join([start, show_line(template.phrase, named), *(f"[{c}]" for c in clauses)])
    return line + (template.note and f"  ## {show_text(' '.join(template.note.split()))}")


def is_sentence(line: str) -> bool:
    return bool(_SENTENCE.match(line.strip()))


def sentence_numbers(lines: Iterable[str]) -> list[int]:
    """The number of each template's line."""
    return [number for number, line in enumerate(lines, 1) if is_sentence(line)]


def _other_names(book: Book) -> list[str]:
    """The names that conditions and computed values read, and that no line defines."""
    phrases = [each.phrase for each in book.templates] + [each.member for each in book.groups]
    conditions = [c for phrase in phrases for each in phrase.walk() for c in each.tests]
    conditions += [c for column in book.columns.values() for c in column.conditions]
    names = {name for each in conditions for name in each.feature.names}
    names.update(name for each in book.computed.values() for name in compile_expression(each).names)
    names.update(name for each in book.templates for name in each.after)
    return sorted(names - {*book.columns, *book.computed, *(each.name for each in book.groups)})


def _show_column(column: Column) -> str:
    clauses = [f"if {show_condition(each)}" for each in column.conditions]
    clauses += [f"format {show_format(column.format)}"] * bool(column.format)
    clauses += [f"units {show_list(column.units)}"] * bool(column.units)
    clauses += ["subject"] * column.subject
    clauses += [f"codes {show_list(column.codes)}"] * bool(column.codes)
    clauses += [f"values {show_list(column.values)}"] * bool(column.values)
    head = f"column {show_name(column.name)}: {column.duty} {column.kind}"
    return " ".join([head, *(f"[{each}]" for each in clauses)])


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


def defined_by(line: str) -> tuple[str, str] | None:
    """A definition's first word and name."""
    if not (match := _DEFINITION.fullmatch(line.partition("##")[0].strip())):
        return None
    word, name = line.split()[0], read_name(match[1])
    return (word, name.casefold() if word in lexicon.KINDS else name) if word in _EXAMPLES else None


def may_use(line: str, name: str) -> bool:
    """Whether a line may use a name. A word of its wording can be mistaken for one."""
    spellings = {name, show_name(name).strip('"')}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", line) for each in spellings)


def _split(line: str) -> tuple[str, str, str]:
    """A line's first word, the name that it defines if it does, and the rest, less its note."""
    line = line.partition("##")[0].rstrip()
    word, _, rest = line.partition(" ")
    if word not in _EXAMPLES:
        return word, "", rest
    if not (match := _DEFINITION.fullmatch(line)):
        raise InputError(f"Cannot read this `{word}` line. Write it like `{_EXAMPLES[word]}`.")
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
        word, name, rest = _split(line)
        text, _, note = line.partition("##")
        if match := _SENTENCE.fullmatch(text.rstrip()):
            self._templates.append(self._template(match[2], match[1], read_text(note)))
        elif word in _EXAMPLES:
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
                f"`#`, and a definition with one of: {', '.join(_EXAMPLES)}."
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
            raise InputError(f"A group needs its columns. Write it like `{_EXAMPLES['group']}`.")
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
            raise InputError(f"{error} Write it like `{_EXAMPLES['column']}`.")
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
