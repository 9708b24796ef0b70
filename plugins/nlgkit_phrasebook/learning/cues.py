"""Finding the words that go with a column or its values, among all the texts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.candidates import inflects
from nlgkit_phrasebook.learning.codes import abbreviates
from nlgkit_phrasebook.learning.evidence import confined, members, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import (
    Gram,
)
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.rows import label_of
from nlgkit_phrasebook.settings import ALWAYS, STRONG, SUPPORT, USUALLY, WEAK
from nlgkit_phrasebook.tokens import header_words, is_word

# Wording that fits several values says one if they are together in this share of the rows at most.
_SYNONYMS = 0.4


class CueKind(IntEnum):
    """What shows that some words say a column. A greater kind is surer."""

    PAIR = 1  # two words that are only found together with one value
    TOPIC = 2  # a word that comes with any value: "outlook"
    RANGE = 3  # a word for several values: "expensive", "evening"
    VALUE = 4  # a word for one value: "cancelled"
    NAME = 5  # the name of a column of yes and no: "parking"


class Cue(NamedTuple):
    kind: CueKind
    strength: float
    name: str
    # The examples in which it may say its column.
    holds: int


def is_header(name: str, key: str) -> bool:
    return any(inflects(word, key) for word in header_words(name) if len(word) > 2)


def names_a_number(key: str, name: str, profile: Profile) -> bool:
    """ "New" is about `new_snow_cm`, whichever kind of snow it comes with."""
    return not is_header(name, key) and any(is_header(n, key) for n in profile.named("number"))


class Cues:
    def __init__(self, ties: Ties, profile: Profile, open_rows: dict[str, int]) -> None:
        self._ties, self._evidence, self._profile = ties, ties.evidence, profile
        self._language = language = ties.evidence.lexicon.language
        self.found: dict[Gram, list[Cue]] = defaultdict(list)
        recurring = {
            gram: used
            for gram, used in ties.grams.items()
            if len(gram) < 3 and used.bit_count() > 1
            if all(
                is_word(key) and key not in language.conjunctions | language.gendered
                for key in gram
            )
            if not language.function_words.issuperset(gram)
        }
        words = {gram[0]: used for gram, used in recurring.items() if len(gram) == 1}
        # A word with several endings is one word: "vegano", "vegana".
        stems: dict[str, int] = defaultdict(int)
        for gram, used in ties.grams.items():
            if len(gram) == 1 and len(gram[0]) > 5 and gram[0].isalpha():
                stems[gram[0][: max(5, len(gram[0]) - 2)]] |= used
        self._families = {
            gram[0]: used
            for gram in ties.grams
            if len(gram) == 1 and len(key := gram[0]) > 5 and key not in language.function_words
            if (
                used := stems[key[: max(5, len(key) - 2)]]
                | stems[key[: max(5, len(key) - 3)]]
                | stems[key[: max(5, len(key) - 1)]]
            )
            != ties.grams[gram]
        }
        for name, rows in open_rows.items():
            if profile.labels[name].keys() & {"yes", "no"}:
                self._names(name, words)
            if profile.kinds[name] == "number":
                self._sizes(name, rows, words)
            elif profile.repeats(name):
                self._topics(name, words)
            self._values(name, rows, words)
            self._pairs(name, rows, {g: used for g, used in recurring.items() if len(g) == 2})

    def _add(self, gram: Gram, cue: Cue) -> None:
        """Words go to the column that explains them best, or nearly so."""
        rivals = (
            tie.surprise
            for key in gram
            if key not in self._language.function_words
            for tie in self._ties.of(key)[:1]
            if tie.conditions[0].feature.name != cue.name
            if len(gram) == 1 or len(tie.conditions[0].outcomes) == 1
        )
        if len(gram) == 1 and names_a_number(gram[0], cue.name, self._profile):
            return
        if cue.kind is CueKind.NAME or cue.strength >= 0.8 * max(rivals, default=0):
            self.found[gram].append(cue)

    def _names(self, name: str, words: dict[str, int]) -> None:
        """The words of a column's name, and words in their place: "spayed" for "neutered"."""
        grams, given = self._ties.grams, self._evidence.given(name)
        others = [other for other in self._profile.kinds if other != name]
        own = [
            key
            for key in words
            if is_header(name, key) and not any(is_header(o, key) for o in others)
        ]
        used = sum(1 << n for n in {n for key in own for n in members(words[key])})
        frames = {(g[0], g[2]) for g in grams if len(g) == 3 and g[1] in own}
        rivals = Counter(g[1] for g in grams if len(g) == 3 and (g[0], g[2]) in frames)
        alike = [
            k
            for k, n in rivals.items()
            if n > 1
            and k in words
            and not words[k] & used
            and surprise(words[k], ~used, given) > WEAK
        ]
        for key in [*own, *alike, *self._denied(name, words)]:
            self._add((key,), Cue(CueKind.NAME, 2 * STRONG, name, given))

    def _denied(self, name: str, words: dict[str, int]) -> Iterator[str]:
        """Words that are negated where the answer is no, and only there: "renews automatically"."""
        evidence, negated = self._evidence, defaultdict[str, int](int)
        for gram, used in self._ties.grams.items():
            if len(gram) > 1 and gram[0] in self._language.negations and gram[-1] in words:
                negated[gram[-1]] |= used
        answers = evidence.outcomes(Feature("value", name))
        yes, no = answers.get("yes", 0), answers.get("no", 0)
        for key, denials in negated.items():
            plain = words[key] & ~denials
            agrees = confined(denials, no, yes | no) and confined(plain, yes, yes | no)
            if agrees and surprise(plain, yes, words[key]) > STRONG:
                yield key

    def _topics(self, name: str, words: dict[str, int]) -> None:
        given, everyone = self._evidence.given(name), self._evidence.everyone
        is_answer = self._profile.labels[name].keys() == {"yes", "no"}
        for key, used in words.items() if given != everyone else ():
            bar = WEAK if is_answer and used == given else STRONG
            if (
                confined(used, given, everyone)
                and (strength := surprise(used, given, everyone)) > bar
            ):
                self._add((key,), Cue(CueKind.TOPIC, strength, name, given))

    def _sizes(self, name: str, rows: int, words: dict[str, int]) -> None:
        """Words for a range of a number, in the texts that do not copy it: "by evening"."""
        given = self._evidence.given(name)
        for key, used in words.items() if 2 * rows.bit_count() > given.bit_count() else ():
            if confined(used, given, self._evidence.everyone) and confined(used, rows, given):
                tie = self._evidence.band(name, used, given)
                if tie.surprise > STRONG + 1:
                    self._add((key,), Cue(CueKind.RANGE, tie.surprise, name, tie.holds))

    def _one_value(
        self, name: str, rows: int, grams: dict[Gram, int]
    ) -> Iterator[tuple[Gram, float, str, int]]:
        """The runs of words that are confined to one value, with their surprise."""
        evidence, everyone = self._evidence, self._evidence.everyone
        outcomes = evidence.outcomes(Feature("value", name))
        is_number = self._profile.kinds[name] == "number"
        for gram, used in grams.items():
            if (used & rows).bit_count() < 2 or (is_number and not confined(used, rows, everyone)):
                continue
            first = members(used & rows)
            for label in {label_of(evidence.rows[next(first)][name]) for _ in range(2)}:
                holds = outcomes[label]
                if holds != everyone and confined(used, holds, everyone):
                    yield (
                        gram,
                        surprise(used, holds & rows if is_number else holds, everyone),
                        label,
                        holds,
                    )

    def _values(self, name: str, rows: int, words: dict[str, int]) -> None:
        evidence, feature = self._evidence, Feature("value", name)
        perfect, pure = [], set()
        singly: dict[Gram, int] = {(key,): used for key, used in words.items()}
        jointly: dict[Gram, int] = {(key,): used for key, used in self._families.items()}
        for gram, strength, label, holds in [
            *self._one_value(name, rows, singly),
            *self._one_value(name, rows, jointly),
        ]:
            hinted = is_header(name, gram[0]) or abbreviates(label, gram[0])
            cue = Cue(CueKind.VALUE, strength + WEAK * hinted, name, holds)
            pure.add(gram[0])
            if cue.strength > STRONG:
                self._add(gram, cue)
            elif strength > WEAK and not holds & rows & ~words.get(gram[0], 0):
                perfect.append((gram, cue))
        if self._profile.kinds[name] == "number":
            # "Free" for a price of 0.
            zero = evidence.outcomes(Feature("sign", name)).get("zero")
            for gram, cue in perfect:
                if cue.holds == zero:
                    self._add(gram, cue)
            return
        # Words in all the few texts of a value are its wording, if other values have theirs.
        worded = any(cue.name == name for own in self.found.values() for cue in own)
        for gram, cue in (
            perfect if worded or len({cue.holds for _, cue in perfect}) > SUPPORT else ()
        ):
            self._add(gram, cue)
        given = evidence.given(name)
        for key, used in words.items():
            if (
                key not in pure
                and (used & rows).bit_count() > SUPPORT
                and confined(used, given, evidence.everyone)
            ):
                tie = evidence.tie(feature, used, given)
                held = tie.holds & given
                is_narrow = held.bit_count() <= _SYNONYMS * given.bit_count()
                # A wide range counts where no text copies the column, and its texts all agree.
                is_usual = rows == given and (used & held).bit_count() >= ALWAYS * held.bit_count()
                if tie.surprise > STRONG and (is_narrow or is_usual):
                    self._add((key,), Cue(CueKind.RANGE, tie.surprise, name, tie.holds))

    def _pairs(self, name: str, rows: int, pairs: dict[Gram, int]) -> None:
        """For the values that single words seldom say: "on site", "revenue rose"."""
        said = 0
        for gram, cues in self.found.items():
            for cue in cues:
                said |= self._ties.grams[gram] & cue.holds if cue.name == name else 0
        for gram, strength, _, holds in self._one_value(name, rows, pairs):
            if (
                strength > STRONG + 1
                and (holds & rows & said).bit_count() < USUALLY * (holds & rows).bit_count()
            ):
                self._add(gram, Cue(CueKind.PAIR, strength, name, holds))
