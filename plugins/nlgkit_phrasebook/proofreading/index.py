"""What a book's wording shows: which words stand where, and under which conditions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from nlgkit import Language
from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot
from nlgkit_phrasebook.conditions import Checklist, Condition, Feature, has_value
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.proofreading.words import Signed, Text, Word, signed
from nlgkit_phrasebook.tokens import header_words

# Two places of a sentence are neighbours if they are at most this far apart.
WINDOW = 4
# Two neighbours, of which one or both are slots, and whether they must be adjacent.
Context: TypeAlias = tuple[str, str, bool]
# The words and slots before some place, each with its distance and the bits of its conditions.
_Recent: TypeAlias = frozenset[tuple[str, int, int]]
# With a larger share of capitals, as in German, a capital is no sign of a name.
_CAPITALS = 0.2
_BINARY = ({"yes"}, {"no"}, {"yes", "no"})


class Wording(NamedTuple):
    """Words that say a column with no slot for it, and their conditions on that column."""

    words: frozenset[Signed]
    slots: frozenset[str]
    conditions: tuple[Condition, ...]


def slot_key(name: str) -> str:
    return f"{{{name}}}"


def is_slot(key: str) -> bool:
    return key[:1] == "{"


def contexts(earlier: str, key: str, distance: int) -> list[Context]:
    if not (is_slot(earlier) or is_slot(key)):
        return []
    return [(earlier, key, False), *[(earlier, key, True)] * (distance == 1)]


def _add_weakest(masks: set[int], new: int) -> None:
    """One place that is true of a row is enough, so a place with more conditions adds nothing."""
    if all(each & ~new for each in masks):
        masks -= {each for each in masks if not new & ~each}
        masks.add(new)


def _is_relation(feature: Feature) -> bool:
    return feature.test == "sign" or len(feature.names) == 2 or feature.other == 0


class Index:
    def __init__(self, book: Book, checklist: Checklist, language: Language) -> None:
        self._checklist, self._language = checklist, language
        # The conditions of each place that has a word, or a context.
        self.words: dict[str, list[tuple[Condition, ...]]] = defaultdict(list)
        self.contexts: dict[Context, set[int]] = defaultdict(set)
        self.wordings: dict[str, set[Wording]] = defaultdict(set)
        self._inner_words: set[str] = set()
        self._senses: dict[str, str] = {}
        self.usage, self.excused = book.usage, frozenset(book.usage.excused)
        for template in book.templates:
            self._read(template.phrase, (), frozenset())
        for word in (word for group in book.groups for word in self._all_words(group.member)):
            self.words[word.key].append(())
        capitals = sum(map(str.istitle, self._inner_words))
        self.names_have_capitals = capitals <= _CAPITALS * len(self._inner_words)
        self.binary = {name for name in book.columns if self._labels(book, name) in _BINARY}
        # For each column, the words that the book uses only where it tests that column.
        self.kept_for: dict[str, set[str]] = defaultdict(set)
        for name in self.binary.difference(book.computed):
            # A column's own name is a way to say yes.
            words, yes = self._words(" ".join(header_words(name))), has_value(name, "yes")
            self.wordings[name].add(Wording(frozenset(signed(words)), frozenset(), (yes,)))
            self.kept_for[name].update(each.key for each in words[-1:])
        for key, uses in self.words.items():
            for name in set.intersection(*({n for c in u for n in c.feature.names} for u in uses)):
                self.kept_for[name].add(key)
        # The words of the book and of its examples.
        self.vocabulary = {*self.words, *book.usage.words}
        self.neighbours = {name: set(own) for name, own in book.usage.neighbours.items()}
        self.operands = {n: compile_expression(s).names for n, s in book.computed.items()}
        self._add_neighbours()
        self.relations = dict(self._relations(book))
        # Each column's known values, and all of them by their first word.
        self.labels = {n: {*map(str.casefold, each.values)} for n, each in book.columns.items()}
        self.values: dict[str, list[list[str]]] = defaultdict(list)
        for value in dict.fromkeys(v for each in book.columns.values() for v in each.values):
            if keys := Text(value.replace("_", " "), language).keys:
                self.values[keys[0]].append(keys)
        months = language.locale.months["format"]["wide"].values()
        self.months = {key for each in months for key in Text(each, language).keys}
        self.categories = {n for n, each in book.columns.items() if each.kind == "category"}
        self.slotted = {slot.name for each in book.templates for slot in each.phrase.slots()}

    def _add_neighbours(self) -> None:
        """Those that the examples have and the book lacks are taken to fit any row."""
        for name, own in self.neighbours.items():
            # Two slots may stand in either order, as scores do, so only a word tells them apart.
            for each in (each for each in own if "{" not in each):
                pair = (
                    (slot_key(name), each[2:]) if each[:2] == "_ " else (each[:-2], slot_key(name))
                )
                for context in contexts(*pair, 1):
                    self.contexts.setdefault(context, {0})

    def _relations(self, book: Book) -> Iterator[tuple[str, set[tuple[Condition, ...]]]]:
        """The words that stand only under a test of order or sign, with the tests of each use."""
        # A word that was learned once may have its conditions by chance.
        enough = 1 + any(each.cost is not None for each in book.templates)
        for key, sense in self._senses.items():
            uses = self.words[key]
            relations = {tuple(c for c in own if _is_relation(c.feature)) for own in uses}
            is_telling = sense == "comparing" or (sense == "new" and len(uses) >= enough)
            if is_telling and all(relations) and key not in self.excused:
                yield key, relations

    def _labels(self, book: Book, name: str) -> set[str]:
        tests = (each for wording in self.wordings[name] for each in wording.conditions)
        known = map(str.casefold, book.columns[name].values)
        return {*known, *(label for each in tests for label in each.outcomes)}

    def _words(self, part: object) -> list[Word]:
        return Text(part, self._language).words if isinstance(part, str) else []

    def _all_words(self, phrase: Phrase) -> list[Word]:
        return [word for each in phrase.walk() for part in each.parts for word in self._words(part)]

    def _read(self, phrase: Phrase, above: tuple[Condition, ...], recent: _Recent) -> _Recent:
        conditions = (*above, *phrase.conditions)
        mask = self._checklist.mask(conditions)
        for part in phrase.parts:
            if isinstance(part, Choice):
                branches = [self._read(each, conditions, recent) for each in part.branches]
                recent = frozenset().union(*branches)
            elif isinstance(part, Slot):
                recent = self._note(slot_key(part.name), mask, recent)
            for word in self._words(part):
                self.words[word.key].append(conditions)
                self._senses[word.key] = self._language.sense(word.text) or "new" * word.is_content
                self._inner_words.update([word.text] if recent else [])
                recent = self._note(word.key, mask, recent)
        for name in phrase.says:
            words = [word for part in phrase.parts for word in self._words(part)]
            words = words if any(each.is_content for each in words) else self._all_words(phrase)
            slots = frozenset(part.name for part in phrase.parts if isinstance(part, Slot))
            own = tuple(each for each in conditions if name in each.feature.names)
            self.wordings[name].add(Wording(frozenset(signed(words)), slots, own))
        return recent

    def _note(self, key: str, mask: int, recent: _Recent) -> _Recent:
        for earlier, distance, its in recent:
            for context in contexts(earlier, key, distance):
                _add_weakest(self.contexts[context], mask | its)
        kept = ((each, distance + 1, its) for each, distance, its in recent if distance < WINDOW)
        return frozenset([(key, 1, mask), *kept])
