"""Testing a line against the examples: write it for each that it fits, and compare the two.

Up to 150 examples are used. A line is rejected if it:

- has a mistake, or can never apply;
- uses a word where the examples, beyond chance, keep it for another order, sign or code;
- has two values in each other's places, a fixed number or name that hardly any example has, or a
  figure that none gives;
- stops requiring a column that the examples say, or changes a definition that the user's lines use.

It is taken as unconfirmed if it fits no example, has words that none of those has, or is suspect on
weaker evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple, TypeAlias

from nlgkit import Example
from nlgkit.records import Number
from nlgkit_phrasebook.book import Choice, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.planning import Plan, Sentence
from nlgkit_phrasebook.proofreading.codes import weigh
from nlgkit_phrasebook.proofreading.cues import cues_in
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.values import is_amount
from nlgkit_phrasebook.proofreading.words import Text, Word
from nlgkit_phrasebook.syntax import show_condition

# The most that the chance of a coincidence can be, for the examples to tie a word to a test: one
# that the word itself is there to say or compare, and any other. A line has many words and a row
# many tests, so some of the others are tied by chance.
_MEANT, _OTHER = 0.02, 0.0001
# A word such as "rose" is worth a reader's look on much less.
_SUSPECT = 0.1
# The examples that show a habit.
_SUPPORT = 3
_MOST_FORMS = 12


class Finding(NamedTuple):
    # Why the examples rule the line out, if they do, and what in it they do not confirm.
    fault: str = ""
    doubt: str = ""


class _Objection(NamedTuple):
    text: str
    # Whether it rules a line out: where some example's text takes that wording, and anywhere.
    if_taken: bool = True
    anywhere: bool = False


class _Place(NamedTuple):
    """A fixed word of a line, with the conditions and `[says ...]` of the branches around it."""

    word: Word
    conditions: tuple[Condition, ...]
    says: tuple[str, ...]


class _Use(NamedTuple):
    """A word, whether it is negated, the value that it introduces if that matters, and a test."""

    key: str
    negated: bool
    before: str
    feature: Feature


# An example, and a line's text for its row.
_Pair: TypeAlias = tuple[TextReading, TextReading]


class Vetter:
    def __init__(self, engine: RowEngine, examples: Sequence[Example]) -> None:
        self._engine, self._examples = engine, examples
        self._readings = [engine.reading(each.records, each.text) for each in examples]
        self._coded = [c.name for c in engine.book.columns.values() if c.kind == "category"]
        self._coded += {n for t in engine.book.templates for p in t.phrase.walk() for n in p.says}
        self._seen: dict[_Use, list[TextReading]] = defaultdict(list)
        self._told: dict[_Use, set[tuple[str, bool]]] = defaultdict(set)
        for reading in self._readings:
            for use in self._uses(reading):
                self._seen[use].append(reading)
                if use.feature.test == "order" and (told := _as_told(use.feature, reading)):
                    self._told[use].add(told)
        self._fixed = Counter(word for each in self._readings for word in {*each.fixed_words})
        self._introduced = Counter(pair for each in self._readings for pair in _introduced(each))
        # The sentences that the book writes for the examples, by template.
        self._taken: dict[Template, set[tuple[TextReading, str]]] = defaultdict(set)
        for own in self._readings:
            for plan in engine.planner.plans(own.given.situation, 1):
                for each in plan.sentences:
                    text = engine.write(Plan((each,), 0), own.given).text
                    self._taken[engine.book.templates[each.number]].add((own, text))

    def vet(self, template: Template) -> Finding:
        """Wording that only a variant would have is mostly doubted, and not ruled out."""
        taken, pairs = list[_Pair](), list[_Pair]()
        for own in self._readings:
            for text in self._sentences(template, own):
                pairs.append((own, self._engine.reading(own.records, text)))
                taken += pairs[-1:] * ((own, text) in self._taken[template])
        if not pairs:
            return Finding(doubt="it fits no example")
        places = list(self._places(template.phrase, (), ()))
        objections = list(self._objections(places, pairs))
        faults = [each.text for each in self._objections(places, taken) if each.if_taken]
        faults += [each.text for each in objections if each.if_taken and each.anywhere]
        confirmed = {key for own, new in pairs for key in {*own.text.keys} & {*new.text.keys}}
        words = (each.word for each in places)
        doubted = dict.fromkeys(w.text for w in words if w.is_content and w.key not in confirmed)
        doubts = [f"no example that it fits has {', '.join(doubted)}"] * bool(doubted)
        doubts += [each.text for each in objections[:1]]
        return Finding(next(iter(faults), ""), ". ".join(doubts))

    def _objections(self, places: Sequence[_Place], pairs: Sequence[_Pair]) -> Iterator[_Objection]:
        for _, new in pairs:
            yield from self._misused(places, new)
            yield from (_Objection(each, anywhere=True) for each in self._swapped(new))
            yield from (_Objection(each, anywhere=True) for each in _doubled_unit(new))
        yield from self._fixed_facts(places, pairs)
        yield from self._unseen_figures(pairs)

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

    def _misused(self, places: Sequence[_Place], new: TextReading) -> Iterator[_Objection]:
        for use, word in self._uses(new).items():
            users, feature = self._seen.get(use, []), use.feature
            seen = {self._outcome(feature, each) for each in users}
            outcome = self._outcome(feature, new)
            if len(users) < 2 or len(seen) > 1 or outcome in seen or EMPTY in (outcome, *seen):
                continue
            if feature.test == "order" and _as_told(feature, new) in self._told[use]:
                continue
            own = [each for each in places if each.word.key == word.key]
            chance = self._chance(feature, users, own)
            if feature.test == "value":
                compares, is_meant = False, any(feature.name in each.says for each in own)
            else:
                compares = self._engine.language.sense(word.text) == "comparing"
                compares = is_meant = compares and not _compares_others(feature, own, new)
            is_sure = chance < (_MEANT if is_meant else _OTHER)
            if is_sure and not compares and self._is_confirmed(feature, own, places, new):
                continue
            if is_sure or (compares and chance < _SUSPECT):
                usual, found = (Condition(feature, frozenset([o])) for o in (*seen, outcome))
                text = (
                    f"The examples use {word.text!r} only where {show_condition(usual)}, and this "
                    f"line has it where {show_condition(found)}."
                )
                yield _Objection(text, is_sure, is_meant)

    def _is_confirmed(
        self, feature: Feature, own: Sequence[_Place], places: Sequence[_Place], new: TextReading
    ) -> bool:
        """Whether another word of the branch says the right value: "vet" in "the vet's help"."""
        branches = {p.conditions for p in own if feature.name in p.says and new.hold(p.conditions)}
        keys = {each.word.key for each in places if each.conditions in branches}
        uses = (self._seen.get(_Use(key, False, "", feature), ()) for key in keys)
        right = {self._outcome(feature, new)}
        return any({self._outcome(feature, each) for each in users} == right for users in uses)

    def _chance(self, feature: Feature, users: list[TextReading], own: Sequence[_Place]) -> float:
        """That the examples with a word would all have one outcome, if it did not matter.

        Where the line's own conditions explain which examples have it, only those rows count.
        """
        rows = [each for each in self._readings if any(each.hold(p.conditions) for p in own)]
        rows = rows if {*users} <= {*rows} else self._readings
        outcomes = Counter(self._outcome(feature, each) for each in rows)
        alike, given = outcomes[self._outcome(feature, users[0])], len(rows) - outcomes[EMPTY]
        return comb(alike, len(users)) / comb(given, len(users))

    def _swapped(self, new: TextReading) -> Iterator[str]:
        """`from {to} to {from}`: each of two words introduces the other's value."""
        for (a, first), (b, second) in permutations(sorted(_introduced(new)), 2):
            crossed = min(self._introduced[a, second], self._introduced[b, first])
            if crossed >= _SUPPORT and not self._introduced[a, first] + self._introduced[b, second]:
                yield f"The examples have {{{first}}} and {{{second}}} in each other's places."

    def _fixed_facts(
        self, places: Sequence[_Place], pairs: Sequence[_Pair]
    ) -> Iterator[_Objection]:
        """A number, or some row's name, as wording that most of the examples do not have."""
        columns = self._engine.book.columns.values()
        values = " ".join(
            value for each in columns if each.kind == "string" for value in each.values
        )
        names = {*Text(values, self._engine.language).keys}
        for word, conditions, says in places:
            # These stand for a value, or give the limit that their branch tests: "under 5".
            if says or any(_spells(each.feature, word) for each in conditions):
                continue
            is_name = word.is_content and word.text.istitle() and word.key in names
            fitted = {own for own, new in pairs if word.key in new.text.keys}
            backed = [word.key in own.text.keys for own in fitted]
            is_common = any(each.key == word.key for own in self._readings for each in own.rest)
            # "24 hours" is a habit, though most examples do without it.
            uses = (
                each for _, new in pairs for each in new.fixed_words if word.key in each.split()
            )
            is_number = word.key[0].isdecimal() and all(self._fixed[e] < _SUPPORT for e in uses)
            if (is_number or (is_name and not is_common)) and 2 * sum(backed) < len(backed):
                text = f"{word.text!r} is fixed wording, and most examples that it fits lack it."
                yield _Objection(text, len(backed) >= _SUPPORT)

    def _unseen_figures(self, pairs: Sequence[_Pair]) -> Iterator[_Objection]:
        for name in self._engine.book.computed:
            said = (own for own, new in pairs if {name} in map(set, new.covered.values()))
            tried = {own for own in said if isinstance(own.row[name], Number)}
            if len(tried) >= _SUPPORT and not any(name in own.mentions for own in self._readings):
                text = f"No example gives the figure {{{name}}}. Check its `let`, or leave it out."
                yield _Objection(text)

    def _places(
        self, phrase: Phrase, conditions: tuple[Condition, ...], says: tuple[str, ...]
    ) -> Iterator[_Place]:
        conditions, says = (*conditions, *phrase.conditions), (*says, *phrase.says)
        for part in phrase.parts:
            if isinstance(part, Choice):
                for branch in part.branches:
                    yield from self._places(branch, conditions, says)
            elif not isinstance(part, Slot):
                words = Text(part, self._engine.language).words
                yield from (_Place(each, conditions, says) for each in words)


def _compares_others(feature: Feature, own: Sequence[_Place], new: TextReading) -> bool:
    """Whether a word is tested on other numbers: "lost" on a figure's sign, and not on its rank."""
    tests = (c.feature for p in own for c in p.conditions if c.feature.test in ("order", "sign"))
    compared = [{o for n in each.names for o in new.operands.get(n, [n])} for each in tests]
    return bool(compared) and {*feature.names} not in compared


def _spells(feature: Feature, word: Word) -> bool:
    if isinstance(feature.other, str):
        return feature.test == "value"
    return word.key[0].isdecimal() and is_amount(word.key, feature.other)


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
