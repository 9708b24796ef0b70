"""When a sentence is true, what it says, and whether the records back it at all."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import log
from operator import or_

from nlgkit.records import Number
from nlgkit_phrasebook.book import Part, Phrase, Slot
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.learning.evidence import Evidence, Tie, bits, surprise
from nlgkit_phrasebook.learning.selection.mentions import Texts, uses_of
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.selection.inputs import POOLED, UNBACKED, field_of, type_of
from nlgkit_phrasebook.settings import (
    ALWAYS,
    EXPLAINED,
    MANY_CODES,
    MOST_CODES,
    NOISE,
    PREDICTED,
    STRONG,
    SUPPORT,
    TIES,
    TYPICAL,
)
from nlgkit_phrasebook.syntax import ordered
from nlgkit_phrasebook.tokens import is_word, keys_of


def _share(used: int, scope: int) -> float:
    return (used & scope).bit_count() / (scope.bit_count() or 1)


def _name(tie: Tie) -> str:
    return tie.conditions[0].feature.name


def slot_names(parts: Sequence[Part]) -> list[str]:
    """The columns that a sentence copies, or words by their codes."""
    return [
        part.name if isinstance(part, Slot) else part.branches[0].says[0]
        for part in parts
        if not isinstance(part, str)
    ]


class Words:
    """What the words of some texts, a sample of all, tell of their rows."""

    def __init__(self, texts: Texts, evidence: Evidence) -> None:
        self._texts, self._evidence = texts, evidence
        users: dict[object, list[int]] = defaultdict(list)
        for sentence, uses in uses_of(texts).items():
            for key, _ in sentence:
                users[Slot(key.name) if isinstance(key, Slot) else key] += uses
        self._users = {key: bits(own) for key, own in users.items()}
        values = {name: value for row in evidence.rows for name, value in row.items()}
        self._numeric = [name for name, value in values.items() if isinstance(value, Number)]
        self._setting = _setting(evidence.rows[0])
        tests: dict[object, Callable[[int, int], Tie]] = {}
        for name, value in values.items():
            features = [Feature("given", name)]
            if isinstance(value, Number):
                tests[name] = partial(evidence.band, name)
            elif not name.endswith(POOLED):
                features.append(Feature("value", name))
            for feature in features:
                # Features that part the examples alike, such as each record's period, are one.
                if 1 < len(parts := evidence.outcomes(feature)) <= MOST_CODES:
                    tests.setdefault(frozenset(parts.values()), partial(evidence.tie, feature))
        self._ties: dict[str, list[Tie]] = {}
        for word, used in self._users.items():
            if isinstance(word, str) and word[0].isalpha() and used.bit_count() >= SUPPORT:
                # A word that comes and goes with a slot, as "gusting" does, is about its field.
                own = [
                    tests[name]
                    for name in self._numeric
                    if (copies := self._users.get(Slot(name), 0))
                    and _share(used & copies, used | copies) >= ALWAYS
                ]
                found = _ties(used, evidence, own)
                self._ties[word] = found or _ties(used, evidence, list(tests.values()))
        self.codes = self._codes()

    def _telling(self, word: str) -> list[Tie]:
        """The ties that explain a fair part of where a word is used."""
        used, scope, telling = self._users.get(word, 0), self._evidence.everyone, []
        for rank, tie in enumerate(self._ties.get(word, ())):
            strong = tie.surprise >= EXPLAINED * surprise(used, used, scope)
            telling += [tie] * (strong and not (rank and _name(tie) in self._numeric))
            scope &= tie.holds
        return telling

    def _codes(self) -> dict[object, str]:
        """The words for the codes of many-valued columns, each with its column."""
        codes: dict[object, str] = {}
        for word in self._ties:
            for tie in self._telling(word)[:1]:
                groups = self._evidence.outcomes(tie.conditions[0].feature).values()
                used, everyone = self._users[word], self._evidence.everyone
                usual = [each for each in groups if _share(used, each) >= PREDICTED]
                best = max((surprise(used, each, everyone) for each in usual), default=0)
                if len(groups) >= MANY_CODES and best >= STRONG + log(len(groups)):
                    codes[word] = _name(tie)
        # A rare code's words are known by standing where the others do.
        places: dict[object, Counter[object]] = defaultdict(Counter)
        for sentence, uses in uses_of(self._texts).items():
            keys = ["", *(token.key for token in sentence), ""]
            for before, key, after in zip(keys, keys[1:], keys[2:], strict=False):
                places[key][before, after] += len(uses)
        known = {(name, place) for word, name in codes.items() for place in places[word]}
        columns = sorted(set(codes.values()))
        for word in self._ties:
            for name in columns:
                # "Calm" stands there too, but tells of something else.
                if self._telling(word) and name not in map(_name, self._ties[word]):
                    continue
                shared = sum(n for place, n in places[word].items() if (name, place) in known)
                if 2 * shared > places[word].total():
                    codes.setdefault(word, name)
        return codes

    def phrase(self, parts: tuple[Part, ...], used: int, everything: Evidence) -> Phrase:
        """A sentence with its preconditions. `used` are its examples among `everything`."""
        language = everything.lexicon.language
        keys = [key for part in parts if isinstance(part, str) for key in keys_of(part, language)]
        neutral = (language.articles | language.clause_words) - language.negations
        words = [key for key in dict.fromkeys(keys) if is_word(key) and key not in neutral]
        slots = slot_names(parts)
        conditions, says, tied = set[Condition](), dict[str, str](), dict[str, int]()
        for word in words:
            for tie in self._telling(word):
                # A word may have another sense here than where it is mostly used.
                name = _name(tie)
                copied = type_of(name) in map(type_of, slots) and name not in self._setting
                if copied or _share(everything.holding(tie.conditions), used) >= 1 - NOISE:
                    tied[word] = tied.get(word, tie.holds) & tie.holds
                    conditions.update(tie.conditions)
                    # Beside a slot, a word that goes with a number only colours the sentence.
                    news = not (slots and name in self._numeric) and name not in self._setting
                    if news and word not in language.function_words:
                        says.setdefault(type_of(name), name)
        said, closed = [], [self._evidence.everyone]
        for name in says.values():
            pool = field_of(name) + POOLED
            said.append(pool if everything.given(pool) else name)
            if name in self._numeric:
                # "Calm" is true of the least speed, and of the greatest.
                for other in (each for each in self._numeric if type_of(each) == type_of(name)):
                    band = everything.band(other, used, everything.everyone)
                    conditions.update(band.conditions if band.surprise >= STRONG else ())
            else:
                always = _share(everything.given(name), everything.everyone) >= ALWAYS
                conditions.add(own := _closed(name if always else said[-1], used, everything))
                closed.append(self._evidence.holding([own]))
        # A word with no tie must be house style, or the usual wording of these slots.
        wider = [
            self._evidence.everyone,
            reduce(or_, (self._users.get(Slot(n), 0) for n in slots), 0),
        ]

        def is_backed(word: str) -> bool:
            # "Before" and "after" say no value, so the values that it was seen with show nothing.
            within = closed[:1] if word in language.function_words else closed
            scopes = [tied[word] & each for each in within] if word in tied else wider
            share = max(_share(self._users.get(word, 0), each) for each in scopes)
            # Beside a slot, a word that is tied to the records may be one of several wordings.
            telling = slots and word in tied and word not in language.function_words
            least = NOISE if telling else PREDICTED
            return share >= least and word not in self.codes and not word[0].isdecimal()

        repeats = len(set(slots)) < len(slots)
        if repeats or not (slots or said) or not all(map(is_backed, words)):
            conditions.add(UNBACKED)
        return Phrase(parts, ordered(conditions), tuple(n for n in said if n not in slots))


def _ties(used: int, evidence: Evidence, tests: list[Callable[[int, int], Tie]]) -> list[Tie]:
    """The conditions that a word is confined to. Each is tested where those before it hold."""
    ties, scope = list[Tie](), evidence.everyone
    while tests and len(ties) < TIES:
        # A word tells of what is there: "sunny" is about the sky, and not about a lack of rain.
        found = {
            test: tie
            for test in tests
            if (tie := test(used, scope)).surprise >= STRONG
            and _share(evidence.given(_name(tie)), tie.holds) >= ALWAYS
        }
        if not found:
            break
        best = max(found.values(), key=lambda tie: tie.surprise)
        tests = [test for test, tie in found.items() if tie is not best]
        ties.append(best)
        scope &= best.holds
    return ties


def _closed(name: str, used: int, evidence: Evidence) -> Condition:
    """The values that a sentence was used for, less those that seldom have it: they are noise."""
    feature = Feature("value", name)
    groups = {o: own for o, own in evidence.outcomes(feature).items() if own & used and o != EMPTY}
    usual = sum(_share(used, own) * _share(own, used) for own in groups.values())
    kept = (outcome for outcome, own in groups.items() if _share(used, own) >= TYPICAL * usual)
    return Condition(feature, frozenset(kept) or frozenset([EMPTY]))


def _setting(row: Row) -> set[str]:
    """The fields that every record has, such as the period: they are no one record's news."""
    types: dict[str, set[str]] = defaultdict(set)
    for name in row:
        types[field_of(name).partition(".")[2]].add(type_of(name))
    count = len(set(map(type_of, row)))
    return {
        name
        for name in row
        if len(types[field_of(name).partition(".")[2]]) == count > 2
        and not isinstance(row[name], Number)
    }
