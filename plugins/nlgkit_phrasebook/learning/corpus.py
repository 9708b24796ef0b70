"""The examples once they are delexicalised: what every later stage reads."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property

from attrs import frozen

from nlgkit.language import Language
from nlgkit.records import spell
from nlgkit_phrasebook.book import Format, Group
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.features import Pair, Profile
from nlgkit_phrasebook.learning.numerals import NumeralReader
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Text, facts_of, uses_of
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.settings import ALWAYS, NOISE


@frozen(slots=False, eq=False)
class Corpus:
    texts: list[Text]
    ties: Ties
    profile: Profile
    # The usual format of each name that has a slot.
    formats: dict[str, Format]
    computed: dict[str, str]
    pairs: list[Pair]
    groups: tuple[Group, ...]
    # Columns with one value, which the texts have as fixed wording.
    constants: frozenset[str]
    # A word -> the columns of yes and no that it names.
    topics: dict[str, list[str]]
    numerals: NumeralReader
    capitals: bool

    @property
    def evidence(self) -> Evidence:
        return self.ties.evidence

    @property
    def language(self) -> Language:
        return self.evidence.lexicon.language

    def used(self, *gram: str) -> int:
        """The examples that have a run of up to three tokens."""
        return self.ties.grams.get(gram, 0)

    @cached_property
    def uses(self) -> dict[Sentence, int]:
        return uses_of(self.texts)

    @cached_property
    def operands(self) -> dict[str, tuple[str, ...]]:
        return {name: compile_expression(source).names for name, source in self.computed.items()}

    @cached_property
    def said(self) -> dict[str, int]:
        """The examples that say each name."""
        found = dict.fromkeys(self.profile.kinds, 0)
        for sentence, used in self.uses.items():
            for name in facts_of(sentence):
                found[name] |= used
        return found

    @cached_property
    def slotted(self) -> dict[str, int]:
        """The examples that have a slot for each name."""
        found = dict.fromkeys(self.profile.kinds, 0)
        for sentence, used in self.uses.items():
            for token in sentence:
                if token.slot:
                    found[token.slot.name] |= used
        return found

    @cached_property
    def copied(self) -> frozenset[str]:
        """The names that most texts copy."""
        counts = {name: own.bit_count() for name, own in self.slotted.items()}
        return frozenset(n for n in counts if 2 * counts[n] > self.profile.labels[n].total())

    @cached_property
    def proper(self) -> frozenset[str]:
        """The columns of names, which are copied whatever they hold."""
        rows = self.evidence.rows[:50]
        return frozenset(
            name
            for name in self.copied.intersection(self.profile.named("string", "category"))
            if self.profile.kinds[name] == "string"
            or all(spell(row[name])[:1].isupper() for row in rows if name in row)
            if self.slotted[name].bit_count() >= ALWAYS * self.said[name].bit_count()
        )

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The names that a pronoun may stand for."""
        kinds, repeats = self.profile.kinds, self.profile.repeats
        return frozenset(
            name
            for name in self.formats
            if kinds[name] == "string" or (kinds[name] == "category" and not repeats(name))
        )

    @cached_property
    def wordings(self) -> dict[tuple[str, Gram], int]:
        """The examples that say a column in each way. See `wording_of`."""
        found: dict[tuple[str, Gram], int] = defaultdict(int)
        for sentence, used in self.uses.items():
            for name in {name for token in sentence for name in token.says}:
                found[name, wording_of(sentence, name, self.language)] |= used
        return found

    @cached_property
    def twins(self) -> frozenset[str]:
        """The words that the texts also have with another ending: "weigh" and "weighs"."""
        words = {gram[0] for gram in self.ties.grams if len(gram) == 1 and gram[0].isalpha()}
        stems = Counter(word[:-1] for word in words if len(word) > 4)
        longer = {(w, w[:-cut]) for w in words for cut in (1, 2) if len(w) - cut > 2}
        found = {word for pair in longer if pair[1] in words for word in pair}
        return frozenset(found | {word for word in words if stems[word[:-1]] > 1})

    def is_answer(self, name: str) -> bool:
        return not self.profile.labels[name].keys().isdisjoint(("yes", "no"))

    def is_two_faced(self, tokens: Sentence, name: str) -> bool:
        """Whether some words go with yes and with no, so that a word outside them decides."""
        if not self.is_answer(name):
            return False
        used = self.wordings.get((name, wording_of(tokens, name, self.language)), 0)
        answers = self.evidence.outcomes(Feature("value", name))
        fewer, more = sorted((answers.get(each, 0) & used).bit_count() for each in ("yes", "no"))
        return fewer > NOISE * more


def wording_of(sentence: Sentence, name: str, language: Language) -> Gram:
    """The words that say a column, with a conjunction before them: "no wifi [or pool]"."""
    first = next(at for at, token in enumerate(sentence) if name in token.says)
    before = [t.key for t in sentence[max(0, first - 1) : first] if t.key in language.conjunctions]
    return *before, *(token.key for token in sentence if name in token.says)
