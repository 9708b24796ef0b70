"""Testing a line against the examples: write it for each that it fits, and compare the two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

from nlgkit import Example
from nlgkit.records import Number
from nlgkit_phrasebook.book import Choice, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.planning import Plan, Sentence
from nlgkit_phrasebook.proofreading.codes import weigh
from nlgkit_phrasebook.proofreading.cues import cues_in
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.words import Text, Word
from nlgkit_phrasebook.syntax import show_condition

# The most that the chance of a coincidence can be, for the examples to tie a word to a test: one
# that compares, one that the line says a coded value with, and any other.
_COMPARING, _CODING, _OTHER = 0.1, 0.01, 0.0005
# The examples that show a habit.
_SUPPORT = 3
_MOST_FORMS = 12


class Finding(NamedTuple):
    # Why the examples rule the line out, if they do, and what in it they do not confirm.
    fault: str = ""
    doubt: str = ""


class _Use(NamedTuple):
    """A word, whether it is negated, the value that it introduces if that matters, and a test."""

    key: str
    negated: bool
    before: str
    feature: Feature


class Vetter:
    def __init__(self, engine: RowEngine, examples: Sequence[Example]) -> None:
        self._engine, self._examples = engine, examples
        self._readings = [engine.reading(each.records, each.text) for each in examples]
        self._coded = [c.name for c in engine.book.columns.values() if c.kind == "category"]
        self._coded += {n for t in engine.book.templates for p in t.phrase.walk() for n in p.says}
        self._seen: dict[_Use, list[str]] = defaultdict(list)
        self._told: dict[_Use, set[tuple[str, bool]]] = defaultdict(set)
        for reading in self._readings:
            for use in self._uses(reading):
                self._seen[use].append(self._outcome(use.feature, reading))
                if use.feature.test == "order" and (told := _as_told(use.feature, reading)):
                    self._told[use].add(told)
        self._fixed = Counter(word for each in self._readings for word in {*each.fixed_words})
        self._introduced = Counter(pair for each in self._readings for pair in _introduced(each))

    def vet(self, template: Template) -> Finding:
        pairs = [
            (own, self._engine.reading(own.records, text))
            for own in self._readings
            for text in self._sentences(template, own)
        ]
        if not pairs:
            return Finding(doubt="it fits no example")
        faults = (
            *(fault for _, new in pairs for fault in self._misused(template, new)),
            *(fault for _, new in pairs for fault in self._swapped(new)),
            *(fault for _, new in pairs for fault in _doubled_unit(new)),
            *self._fixed_facts(template, pairs),
            *self._unseen_figures(template, pairs),
        )
        confirmed = {key for own, new in pairs for key in {*own.text.keys} & {*new.text.keys}}
        words = self._words(template.phrase, all_branches=True)
        doubted = dict.fromkeys(w.text for w in words if w.is_content and w.key not in confirmed)
        doubt = f"no example that it fits has {', '.join(doubted)}" if doubted else ""
        return Finding(next(iter(faults), ""), doubt)

    def _sentences(self, template: Template, reading: TextReading) -> list[str]:
        planner, given = self._engine.planner, reading.given
        forms = planner.forms(planner.compile(template.phrase), given.situation, _MOST_FORMS)
        plans = (Plan((Sentence(form, 0),), 0) for form in forms[:_MOST_FORMS])
        return list(dict.fromkeys(self._engine.write(each, given).text for each in plans))

    def _outcome(self, feature: Feature, reading: TextReading) -> str:
        return feature.read(reading.row, self._engine.lexicon)

    def _uses(self, reading: TextReading) -> dict[_Use, Word]:
        """Each word with the tests that it may depend on: of codes, and of its clause's numbers."""
        row, words, uses = reading.row, reading.text.words, {}
        numbers = [n for n, v in row.items() if isinstance(v, Number) and n not in reading.operands]
        relations = [Feature("sign", name) for name in numbers]
        relations += [Feature("order", *pair) for pair in combinations(sorted(numbers), 2)]
        negated = {each.clause for each in words if each.is_negation}
        following = {span.start - 1: name for name, own in reading.mentions.items() for span in own}
        for at, word in enumerate(words):
            is_comparing = self._engine.language.sense(word.text) == "comparing"
            if at in reading.covered or not (word.is_content or is_comparing):
                continue
            features = [Feature("value", name) for name in self._coded]
            features += [each for each in relations if reading.is_about(word, each)]
            for before in {"", following.get(at, "") * is_comparing}:
                for feature in features:
                    uses[_Use(word.key, word.clause in negated, before, feature)] = word
        return uses

    def _misused(self, template: Template, new: TextReading) -> Iterator[str]:
        says = {name for each in template.phrase.walk() for name in each.says}
        for use, word in self._uses(new).items():
            seen, feature = self._seen.get(use, ()), use.feature
            outcome = self._outcome(feature, new)
            if len(seen) < 2 or len({*seen}) > 1 or outcome == seen[0] or EMPTY in (outcome, *seen):
                continue
            if feature.test == "order" and _as_told(feature, new) in self._told[use]:
                continue
            limit = _CODING if feature.test == "value" and feature.name in says else _OTHER
            if feature.test != "value" and self._engine.language.sense(word.text) == "comparing":
                limit = _COMPARING
            outcomes = [self._outcome(feature, each) for each in self._readings]
            given = len(outcomes) - outcomes.count(EMPTY)
            if comb(outcomes.count(seen[0]), len(seen)) / comb(given, len(seen)) < limit:
                usual, found = (Condition(feature, frozenset([o])) for o in (seen[0], outcome))
                yield (
                    f"The examples use {word.text!r} only where {show_condition(usual)}, and this "
                    f"line has it where {show_condition(found)}."
                )

    def _swapped(self, new: TextReading) -> Iterator[str]:
        """`from {to} to {from}`: each of two words introduces the other's value."""
        for (a, first), (b, second) in permutations(sorted(_introduced(new)), 2):
            crossed = min(self._introduced[a, second], self._introduced[b, first])
            if crossed >= _SUPPORT and not self._introduced[a, first] + self._introduced[b, second]:
                yield f"The examples have {{{first}}} and {{{second}}} in each other's places."

    def _fixed_facts(
        self, template: Template, pairs: Sequence[tuple[TextReading, TextReading]]
    ) -> Iterator[str]:
        """A number, or some row's name, as wording that most of the examples do not have."""
        columns = self._engine.book.columns.values()
        values = " ".join(
            value for each in columns if each.kind == "string" for value in each.values
        )
        names = {*Text(values, self._engine.language).keys}
        for word in self._words(template.phrase, all_branches=False):
            is_name = word.is_content and word.text.istitle() and word.key in names
            backed = [word.key in own.text.keys for own, new in pairs if word.key in new.text.keys]
            is_common = any(each.key == word.key for own in self._readings for each in own.rest)
            # "24 hours" is a habit, though most examples do without it.
            uses = (
                each for _, new in pairs for each in new.fixed_words if word.key in each.split()
            )
            is_number = word.key[0].isdecimal() and all(self._fixed[e] < _SUPPORT for e in uses)
            if (is_number or (is_name and not is_common)) and 2 * sum(backed) < len(backed):
                yield f"{word.text!r} is fixed wording, and most examples that it fits lack it."

    def _unseen_figures(
        self, template: Template, pairs: Sequence[tuple[TextReading, TextReading]]
    ) -> Iterator[str]:
        for name in {slot.name for slot in template.phrase.slots()} & {*self._engine.book.computed}:
            tried = {own for own, new in pairs if name in new.mentions}
            if len(tried) >= _SUPPORT and not any(name in own.mentions for own in tried):
                yield f"No example gives the figure {{{name}}}. Check its `let`, or leave it out."

    def _words(self, phrase: Phrase, all_branches: bool) -> Iterator[Word]:
        """The fixed words, or only those that stand for no value."""
        if all_branches or not (
            phrase.says or any(c.feature.test == "value" for c in phrase.conditions)
        ):
            for part in phrase.parts:
                if isinstance(part, Choice):
                    yield from (
                        w for each in part.branches for w in self._words(each, all_branches)
                    )
                elif not isinstance(part, Slot):
                    yield from Text(part, self._engine.language).words


def _as_told(feature: Feature, reading: TextReading) -> tuple[str, bool] | None:
    """The word before the first of two numbers, and whether that number is the larger.

    "led 45-38" is told alike whichever side led.
    """
    if not all(name in reading.mentions for name in feature.names):
        return None
    (at, first), (_, second) = sorted((reading.mentions[n][0].start, n) for n in feature.names)
    order = Feature("order", first, second).read(reading.row, reading.engine.lexicon)
    return (reading.text.keys[at - 1], order == ">") if at and order != "=" else None


def _introduced(reading: TextReading) -> set[tuple[str, str]]:
    """Each mentioned column, after the word that stands before it."""
    words = reading.text.words
    return {
        (words[span.start - 1].key, name)
        for name, spans in reading.mentions.items()
        for span in spans
        if span.start and span.start - 1 not in reading.covered
    }


def _doubled_unit(new: TextReading) -> Iterator[str]:
    """`{weight} g`, where the column's format writes the "g"."""
    words = new.text.words
    for name, spans in new.mentions.items():
        for last, after in (words[s.stop - 1 : s.stop + 1] for s in spans if s.stop < len(words)):
            if (
                isinstance(new.row[name], Number)
                and last.text == after.text
                and last.text.isalpha()
            ):
                yield f"It repeats {last.text!r}, which the format of {{{name}}} writes."


def dropped_duties(old: RowEngine, new: RowEngine, examples: Sequence[Example]) -> Iterator[str]:
    """The columns that are no longer owed in examples that mostly do say them."""
    said: dict[str, list[bool]] = defaultdict(list)
    for each in examples:
        reading = old.reading(each.records, each.text)
        owed = old.planner.names(reading.given.situation.required)
        still = new.planner.names(new.given(each.records).situation.required)
        for name in set(owed).difference(still, old.book.computed):
            # A total may be taken to say the rate, and the book is free to owe the total instead.
            is_worded = reading.is_coded(name) and weigh(name, reading, cues_in(reading)).says_it
            said[name].append(name in reading.mentions or is_worded)
    return (name for name, own in said.items() if sum(own) >= _SUPPORT and 2 * sum(own) > len(own))
