"""Why a book has no text for a row, and which example or line would give it one.

A refusal names the line that came nearest, what that line needs, and what to add. For a model file,
it gives the line's first words.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nlgkit.records import Number, spell
from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import EMPTY, GIVEN, UNKNOWN, Condition, Feature
from nlgkit_phrasebook.explaining import Explainer
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.quoting import show_list, show_name
from nlgkit_phrasebook.rows import TYPE, Row
from nlgkit_phrasebook.syntax import show_phrase

_LONGEST, _OPENING_WORDS = 300, 7


class Obstacle(NamedTuple):
    # What a line needs, and what this row has instead, in words that like rows share.
    needed: str
    found: str
    # The values whose cells show it.
    names: tuple[str, ...] = ()
    # The column whose value has no words or no format there, and a cure that is sure.
    unworded: str = ""
    cure: str = ""


class Obstacles:
    def __init__(self, book: Book, lexicon: Lexicon, row: Row, unwritable: frozenset[Slot]) -> None:
        self._book, self._lexicon, self._row, self._unwritable = book, lexicon, row, unwritable
        self.words = Explainer(book, row)
        self._known: dict[Condition, Obstacle | None] = {}

    def of(self, phrase: Phrase, saying: str = "") -> list[Obstacle]:
        """The fewest things that keep a phrase from fitting, or from saying a column."""
        found = [each for each in map(self._unmet, phrase.conditions) if each]
        found = [each if each.unworded in phrase.says else _worded(each) for each in found]
        found += [self._empty(name) for name in phrase.needed() if name not in self._row]
        for part in phrase.parts:
            if isinstance(part, Choice):
                branches = [each for each in part.branches if _says(each, saying)] or part.branches
                found += self._nearest(branches, saying) or []
            elif isinstance(part, Slot) and part in self._unwritable:
                found.append(self._unformatted(part))
        return list(dict.fromkeys(found))

    def needed(self, obstacles: Sequence[Obstacle]) -> str:
        """`a > b and a value for c (a is '1', b is '2')`."""
        # Of `a = x | y` and, in a branch, `a = x`, the second says it all.
        narrowest = {each.found: each.needed for each in obstacles}
        cells = self.words.cells(tuple(name for each in obstacles for name in each.names))
        return " and ".join(dict.fromkeys(narrowest.values())) + f" ({cells})" * bool(cells)

    def needs(self, unsaid: Sequence[str]) -> Iterator[str]:
        """What the book lacks for the columns that a text leaves out or, with none, to open one."""
        for name in unsaid or [""]:
            nearest = self._nearest(self._phrases(name), name)
            found = _situation(nearest or ())
            need = f"says {self.words.name(name)}" if name else "opens a text"
            if found:
                yield f"No sentence {need} where {' and '.join(found)}"
            else:
                yield f"No sentence {need}" + " beside the other columns" * (nearest is not None)

    def refusal(self, unsaid: Sequence[str], owed: Sequence[str], lines: Sequence[int]) -> str:
        """`lines` has each template's number, if the user has the book as a file."""
        # A value with no words at all comes first: it keeps others in its sentences unsaid too.
        suspects = (name for name in dict.fromkeys([*unsaid, *owed]) if name != TYPE)
        if unworded := [name for name in suspects if self._lacks_words(name)]:
            return self._no_words(unworded)
        name = unsaid[0] if unsaid else ""
        phrases = self._phrases(name)
        nearest = self._nearest(phrases, name) or []
        facts = ", ".join(map(self.words.fact, unsaid))
        cause = f"No sentence that fits this row {f'says {facts}' if name else 'can open a text'}"
        line = f"a sentence that says {self.words.name(name)}" if name else "a `[first]` sentence"
        if nearest:
            phrase = next(each for each in phrases if self.of(each, name) == nearest)
            which = f"`{_opening(phrase)}`"
            if lines:
                index = [each.phrase for each in self._book.templates].index(phrase)
                which = f"line {lines[index]}"
            needed = self.needed(nearest)[:_LONGEST]
            found = " and ".join(_situation(nearest))[:_LONGEST]
            cure = f"Add examples where {found}, or write {line} for such rows in the book."
            cure = next((each.cure for each in nearest if each.cure), cure)
            return f"{cause}. The nearest, {which}, needs {needed}. {cure}"
        alone = ", apart from columns that other sentences must say" * bool(name)
        cure = f"Add examples like this row, or write {line}{' alone' * bool(name)} in the book."
        return f"{cause}{alone}. {cure}"

    def _lacks_words(self, name: str) -> bool:
        phrases = (each for phrase in self._phrases(name) for each in phrase.walk())
        own = (p for p in phrases if name in p.says or name in map(_said, p.parts))
        return all(any(each.unworded == name for each in self.of(p)) for p in own)

    def _no_words(self, names: Sequence[str]) -> str:
        name, facts = names[0], ", ".join(map(self.words.fact, names))
        column, value = self._book.columns.get(name), self._row[name]
        if column is None:
            cure = f"Add examples that say it, or a `column {show_name(name)}` line and a sentence"
            return f"The book has no column for {facts}. {cure} to the book."
        slots = (s for each in self._phrases(name) for s in each.slots() if s.name == name)
        is_code = column.kind == "category" or (isinstance(value, Number) and not any(slots))
        line = f"… {{{show_name(name)}|cell}} …"
        if is_code or spell(value).casefold() in column.codes:
            line = f"… [says {show_name(name)} = {show_list([spell(value)[:_LONGEST]])}]"
        cure = f"Add examples with such a value, or a line like `+ {line}` to the book."
        return f"No sentence has words or a format for {facts}. {cure}"

    def _phrases(self, saying: str) -> list[Phrase]:
        """The sentences that say a column or, with none, that can open a text."""
        templates = (each for each in self._book.templates if not each.always)
        if saying:
            return [each.phrase for each in templates if _says(each.phrase, saying)]
        return [each.phrase for each in templates if each.place != "later"]

    def _nearest(self, phrases: Iterable[Phrase], saying: str) -> list[Obstacle] | None:
        """The words for another value are never near: "twins" are no way to say one lamb."""
        found = (self.of(each, saying) for each in phrases)
        return min(
            found, key=lambda own: (sum(bool(o.unworded) for o in own), len(own)), default=None
        )

    def _unmet(self, condition: Condition) -> Obstacle | None:
        if condition not in self._known:
            holds = condition.holds(self._row, self._lexicon)
            self._known[condition] = None if holds else self._failed(condition)
        return self._known[condition]

    def _failed(self, condition: Condition) -> Obstacle:
        feature, words = condition.feature, self.words
        needed = words.condition(condition)
        if (outcome := feature.read(self._row, self._lexicon)) == EMPTY:
            feature = Feature("given", next(n for n in feature.names if n not in self._row))
        cure = ""
        if feature.test == "class" and outcome == UNKNOWN and not condition.negated:
            word = spell(self._row[feature.name])[:60]
            line = f"class {word} = {min(condition.outcomes)}"
            cure = f"The class of {word!r} is not known. Give it in the book, as in `{line}`."
        found = words.condition(Condition(feature, frozenset([outcome])))
        unworded = feature.name * (feature.test == "value")
        return Obstacle(needed, found, condition.feature.names, unworded, cure)

    def _empty(self, name: str) -> Obstacle:
        given, found = (
            self.words.condition(Condition(Feature("given", name), frozenset([each])))
            for each in (GIVEN, EMPTY)
        )
        # A learned flag is told as the test that sets it.
        is_flag = (shown := self.words.name(name)).startswith("has(")
        return Obstacle(given if is_flag else f"a value for {shown}", found)

    def _unformatted(self, slot: Slot) -> Obstacle:
        shown, name = show_phrase(Phrase((slot,)), {}), slot.name
        is_coded = self._book.columns[name].kind == "category"
        found = self.words.fact(name) if is_coded else f"{shown} has no format for it"
        needed = f"a format of {shown} that can write {self.words.cell(name)}"
        return Obstacle(needed, found, unworded=name)


def _situation(obstacles: Iterable[Obstacle]) -> list[str]:
    """What the row has. Beside `a = "x"`, there is no need for `a != "y"`."""
    found = dict.fromkeys(each.found for each in obstacles)
    known = tuple(each.partition(" = ")[0] + ' != "' for each in found if ' = "' in each)
    return [each for each in found if not each.startswith(known)]


def _opening(phrase: Phrase) -> str:
    """A sentence's first words, by the first branch of each choice."""

    def plain(own: Phrase) -> Iterator[str]:
        for part in own.parts:
            if isinstance(part, Choice):
                yield from plain(part.branches[0])
            else:
                yield f"{{{part.name}}}" if isinstance(part, Slot) else part

    words = "".join(plain(phrase)).split()
    return " ".join(words[:_OPENING_WORDS])[:_LONGEST] + " …" * (len(words) > _OPENING_WORDS)


def _worded(obstacle: Obstacle) -> Obstacle:
    return obstacle._replace(unworded="")


def _said(part: object) -> str:
    return part.name if isinstance(part, Slot) and not part.again else ""


def _says(phrase: Phrase, name: str) -> bool:
    return any(
        name in each.says or name in map(_said, each.parts) for each in phrase.walk() if name
    )
