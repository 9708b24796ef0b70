"""A three-way merge: the user's book, what it was learned as, and what is learned now."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from nlgkit_phrasebook.book import Book, Format, Slot
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence, may_use
from nlgkit_phrasebook.book_file.reading import read_book, without_faults
from nlgkit_phrasebook.book_file.writing import (
    as_spelt,
    show_definitions,
    show_template,
    write_book,
)
from nlgkit_phrasebook.fingerprints import (
    COMMENT,
    PREFIX,
    Fingerprint,
    closing_lines,
    fingerprints,
    read_learned,
    wordings,
)
from nlgkit_phrasebook.usage import USAGE

_SETTINGS = ("language", "types", "records", "names")


class Merged(NamedTuple):
    lines: list[str]
    # Counts of sentences: the user's, the newly learned, and those learned and left out.
    kept: int
    learned: int
    left_out: int


def merge(lines: Sequence[str], learned: Book) -> Merged:
    """The user's lines stay in their places. Learned lines that they left alone are replaced."""
    return _Merge(lines, learned).run()


class _Merge:
    def __init__(self, lines: Sequence[str], learned: Book) -> None:
        self.lines, self.old, self.new = lines, read_book(lines), learned
        self.base = read_learned(lines)
        self.prints = fingerprints(lines, self.old)
        self.sentences = [index for index, line in enumerate(lines) if is_sentence(line)]
        self.definitions = {key: i for i, line in enumerate(lines) if (key := defined_by(line))}
        self.untouched = {index for index, each in self.prints.items() if each in self.base}
        self.retired = self.base - set(self.prints.values())
        self.kept = self._kept()
        # What stands in place of each old line, and what is added after it.
        self.output = {i: [line] * (i in self.kept) for i, line in enumerate(lines)}
        self.added: set[str] = set()

    def _kept(self) -> set[int]:
        """The user's lines, and the learned ones that they depend on."""
        lines = self.lines
        kept = {i for i, line in enumerate(lines) if i not in self.untouched and line != COMMENT}
        pairs = zip(self.sentences, self.sentences[1:], strict=False)
        kept |= {before for before, index in pairs if _is_else(lines[index])}
        users = [lines[index] for index in kept if index in self.prints]
        for line in users:
            for (_, name), index in self.definitions.items():
                if index not in kept and may_use(line, name):
                    kept.add(index)
                    users.append(lines[index])
        return {index for index in kept if not lines[index].startswith((PREFIX, USAGE))}

    def run(self) -> Merged:
        written = list(write_book(self.new))
        fresh = fingerprints(written, self.new)
        prints = {key: fresh[i] for i, line in enumerate(written) if (key := defined_by(line))}
        head = self._settings(written)
        formats, clashes = self._define(prints, head)
        self._place(
            [each for i, each in fresh.items() if is_sentence(written[i])], formats, clashes
        )
        first = self.sentences[0] if self.sentences else len(self.lines)
        at = min(first, max(self.definitions.values(), default=first) + 1)
        self.output[at] = [*head, *self.output.get(at, ())]
        merged = [line for index in sorted(self.output) for line in self.output[index]]
        # A new line may use a definition that the user deleted.
        merged, book, _ = without_faults(merged, self.added)
        learned = [
            each for i, each in fingerprints(merged, book).items() if merged[i] in self.added
        ]
        count = sum(is_sentence(line) for line in merged if line in self.added)
        while not merged[-1].strip():
            merged.pop()
        merged += closing_lines([*learned, *sorted(self._lasting())], self.new.usage)
        return Merged(merged, len(book.templates) - count, count, len(self.new.templates) - count)

    def _lasting(self) -> set[Fingerprint]:
        """What the next merge must still know: deletions, edits, and learned lines that stay."""
        return self.retired | {self.prints[index] for index in self.untouched & self.kept}

    def _settings(self, written: Sequence[str]) -> list[str]:
        """The learned settings that the book lacks. Those about the inputs replace the book's."""
        for index, line in enumerate(self.lines):
            if _keyword(line) in ("types", "records"):
                self.output[index] = []
        has_language = any(_keyword(line) == "language" for line in self.lines)
        known = [line for line in self.lines if _keyword(line) == "names"]
        return [x for x in written if _keyword(x) in _SETTINGS[has_language:] and x not in known]

    def _define(
        self, prints: Mapping[tuple[str, str], Fingerprint], head: list[str]
    ) -> tuple[dict[str, Format], list[str]]:
        """Add the new definitions.

        Gives the formats that new lines must spell out, and the names that they cannot use.
        """
        formats, clashes, columns = {}, list[str](), dict(self.new.columns)
        unchanged = {each[:2] for each in self.base}
        for name, column in self.new.columns.items():
            index = self.definitions.get(("column", name))
            if index in self.kept and (usual := self.old.columns[name].format) != column.format:
                columns[name] = evolve(column, format=usual)
                if prints["column", name][:2] not in unchanged:
                    formats[name] = column.format or ("cell",)
        deleted = {each.identity for each in self.retired}
        for key, line in show_definitions(evolve(self.new, columns=columns)):
            (word, name), index = key, self.definitions.get(key)
            if word == "let" and any(may_use(line.partition("=")[2], each) for each in clashes):
                clashes.append(name)
            elif index is None:
                head += [self._add(line)] * (prints[key].identity not in deleted)
            elif word == "column" and index in self.untouched:
                self.output[index] = [self._add(line)]
            elif index not in self.kept:
                head.append(self._add(line))
            elif word in ("let", "group") and prints[key] not in (*self.base, self.prints[index]):
                clashes.append(name)
        return formats, clashes

    def _place(
        self, prints: Sequence[Fingerprint], formats: Mapping[str, Format], clashes: Sequence[str]
    ) -> None:
        """A new sentence takes the place of the one with its wording, or follows the last one."""
        places: dict[str, list[int]] = defaultdict(list)
        for index in self.sentences:
            places[self.prints[index].identity].append(index)
        replaced = {self.prints[index].identity for index in self.untouched - self.kept}
        unwanted = {each.identity for each in self.retired}
        unwanted |= {self.prints[index].identity for index in self.kept & {*self.sentences}}
        exact = {each[:2] for each in self.retired} - {self.prints[i][:2] for i in self.untouched}
        last = max(self.sentences, default=len(self.lines))
        at = min(self.untouched.intersection(self.sentences), default=last)
        for template, each in zip(as_spelt(self.new).templates, prints, strict=True):
            if own := places.get(each.identity):
                at = own.pop(0) if own[1:] else own[0]
            phrase = template.phrase.with_slots(lambda slot: _formatted(slot, formats))
            line = show_template(evolve(template, phrase=phrase), {})
            is_unwanted = each.identity not in replaced and not unwanted.isdisjoint(
                wordings(phrase)
            )
            if not (is_unwanted or each[:2] in exact or any(may_use(line, c) for c in clashes)):
                self.output.setdefault(self._after_elses(at), []).append(self._add(line))

    def _after_elses(self, at: int) -> int:
        for index in self.sentences:
            if index > at:
                if not _is_else(self.lines[index]):
                    break
                at = index
        return at

    def _add(self, line: str) -> str:
        self.added.add(line)
        return line


def _formatted(slot: Slot, formats: Mapping[str, Format]) -> Slot:
    return slot._replace(format=slot.format or formats.get(slot.name, ()))


def _keyword(line: str) -> str:
    return line.strip().partition(" ")[0]


def _is_else(line: str) -> bool:
    return "[else]" in line
