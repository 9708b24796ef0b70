"""The examples once they are delexicalised: what every later stage reads."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import pairwise

from attrs import frozen

from nlgkit import Language
from nlgkit.records import spell
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.book import Format, Group
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.learning.alignment.numerals import NumeralReader
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.flags import Flag
from nlgkit_phrasebook.learning.grammar import NOMINAL, Parse, has_verb
from nlgkit_phrasebook.learning.partners import Pair
from nlgkit_phrasebook.learning.periods import Periods
from nlgkit_phrasebook.learning.sentences import (
    Gram,
    Sentence,
    Text,
    Token,
    facts_of,
    slots_of,
    uses_of,
)
from nlgkit_phrasebook.learning.statuses import Status
from nlgkit_phrasebook.learning.terms import Vocabulary
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.rows import is_zero
from nlgkit_phrasebook.settings import (
    ALWAYS,
    MANY_TEXTS,
    MOST_STATUSES,
    NOISE,
    OFTEN,
    SUPPORT,
    TELEGRAPHIC,
    USUALLY,
)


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
    vocabulary: Vocabulary
    statuses: dict[str, Status]
    flags: dict[str, Flag]
    numerals: NumeralReader
    capitals: bool
    periods: Periods
    # The full stop between two sentences, where the last has none.
    stop: str

    @cached_property
    def evidence(self) -> Evidence:
        return self.ties.evidence

    @cached_property
    def language(self) -> Language:
        return self.evidence.lexicon.language

    def used(self, *gram: str) -> int:
        """The examples that have a run of up to three tokens."""
        return self.ties.grams.get(gram, 0)

    @cached_property
    def parse(self) -> Callable[[Sentence], Parse]:
        return cache(partial(Parse, language=self.language))

    @cached_property
    def punctuated(self) -> bool:
        return bool(self.stop) or any(text[-1][-1].key in SENTENCE_ENDS for text in self.texts)

    @cached_property
    def is_telegraphic(self) -> bool:
        """Whether so many sentences have no verb that a new one need not have one."""
        counts = Counter[bool]()
        for sentence, used in self.uses.items():
            counts[has_verb(sentence)] += used.bit_count() * bool(facts_of(sentence))
        return counts[False] > TELEGRAPHIC * counts.total()

    def lowered(self, token: Token) -> Token:
        """A token without a capital that it has only for opening a sentence."""
        seen = self._inner_texts.get(token.key)
        is_name = token.tag in ("name", "") or (token.tag == "noun" and self._capitalises_nouns)
        is_lower = seen.islower() if seen else not is_name and token.text.istitle()
        return token._replace(text=token.text.lower()) if is_lower else token

    @cached_property
    def _inner_texts(self) -> dict[str, str]:
        """How each word is written inside a sentence, in lower case if it ever is."""
        inner = (b for each in self.uses for a, b in pairwise(each) if b.text and a.key != ":")
        return {t.key: t.text for t in sorted(inner, key=lambda token: token.text.islower())}

    @cached_property
    def _capitalises_nouns(self) -> bool:
        nouns = [t.text for each in self.uses for t in each[1:] if t.tag == "noun" and t.text]
        return 2 * sum(map(str.istitle, nouns)) > len(nouns)

    @cached_property
    def months(self) -> frozenset[str]:
        """The names of months that stand in the texts outside any slot."""
        names = self.language.locale.months["format"]["wide"].values()
        return frozenset(names).intersection(t.text for each in self.uses for t in each[1:])

    def compares(self, token: Token) -> bool:
        """Whether a word's truth rests on an order or a size: "rose", "only"."""
        return not token.slot and self.language.sense(token.key) == "comparing"

    def is_neutral(self, token: Token) -> bool:
        """Whether a word only frames a value, and is true whatever that is: "costs", "miles"."""
        if token.slot or self.compares(token):
            return False
        named = self.vocabulary.columns_named(token.key)
        return self.language.sense(token.key) == "plain" or (token.tag == "noun" and bool(named))

    @cached_property
    def beside(self) -> dict[str, Counter[str]]:
        """For a word's stem, how many of its segments say each column, and under "" all.

        The stem "" stands for any word.
        """
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in self.uses:
            for start, _, end, _ in self.parse(sentence).segments:
                facts = ["", *facts_of(sentence[start:end])]
                counts[""].update(facts)
                for token in sentence[start:end]:
                    if self.vocabulary.is_content(token.key):
                        counts[self.vocabulary.stem(token.key)].update(facts)
        return dict(counts)

    def is_about(self, key: str, names: Iterable[str]) -> bool:
        """Whether a word nearly always stands with one of these columns, as "rebounds" does."""
        own = self.beside.get(self.vocabulary.stem(key), Counter())
        return own[""] > 1 and any(own[name] >= ALWAYS * own[""] for name in names)

    def is_label(self, key: str, names: Iterable[str]) -> bool:
        """Whether these columns often have a word with them, which seldom stands elsewhere."""
        own = self.beside.get(self.vocabulary.stem(key), Counter())
        return any(
            own[name] >= max(SUPPORT, OFTEN * self.beside[""][name], USUALLY * own[""])
            for name in names
        )

    def is_unsigned(self, name: str) -> bool:
        """Whether only the words around a number can tell its sign."""
        is_worked_out = (
            self.profile.kinds[name] == "number" and len(self.operands.get(name, ())) > 1
        )
        return is_worked_out or "size" in self.formats.get(name, ())

    def scales(self, name: str) -> set[str]:
        """The scales that a number is written in, such as "times 0.01"."""
        return self._scales[name]

    @cached_property
    def _scales(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for slot in {token.slot for sentence in self.uses for token in sentence if token.slot}:
            filters = slot.format or self.formats[slot.name]
            found[slot.name].add(next((each for each in filters if each.startswith("times")), ""))
        return found

    def are_bound(self, a: str, b: str) -> bool:
        """Whether two like values are copied in one sentence wherever both are."""
        both = self.slotted[a] & self.slotted[b]
        alike = self.profile.kinds[a] == self.profile.kinds[b] and (a in self.proper) == (
            b in self.proper
        )
        together = self._together.get(frozenset([a, b]), 0)
        apart = (self.slotted[a] ^ self.slotted[b]).bit_count()
        if alike and self.profile.kinds[a] == "date" and together:
            apart *= self.evidence.given(a) != self.evidence.given(b)
        return a != b and alike and together == both and apart <= NOISE * both.bit_count() / 2

    @cached_property
    def _together(self) -> dict[frozenset[str], int]:
        """The examples in which two slots follow each other."""
        found: dict[frozenset[str], int] = defaultdict(int)
        for sentence, used in self.uses.items():
            for pair in pairwise(token.slot.name for token in sentence if token.slot):
                found[frozenset(pair)] |= used
        return found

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
    def implied(self) -> dict[str, int]:
        """The examples in which a slot says each name, itself or by implication."""
        found = dict.fromkeys(self.profile.kinds, 0)
        for sentence, used in self.uses.items():
            for name in facts_of(token for token in sentence if token.slot):
                found[name] |= used
        return found

    @cached_property
    def heads(self) -> frozenset[str]:
        """The slots that mostly end their noun phrase."""
        ends = Counter[str]()
        for token, following in (pair for each in self.uses for pair in pairwise(each)):
            if token.slot:
                ends[token.slot.name] += -1 if following.tag in NOMINAL else 1
        return frozenset(+ends)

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
            if kinds[name] == "string"
            or (kinds[name] == "category" and (not repeats(name) or self._is_topic(name)))
        )

    def _is_topic(self, name: str) -> bool:
        """Whether many texts speak of a column's names, each of which recurs."""
        is_large = len(self.texts) >= MANY_TEXTS
        return (
            is_large and len(self.profile.labels[name]) > 2 * MOST_STATUSES and name in self._acting
        )

    @cached_property
    def _acting(self) -> list[str]:
        """The columns that are a subject in most texts that copy them."""
        found: dict[str, int] = defaultdict(int)
        for sentence, used in self.uses.items():
            parse = self.parse(sentence)
            for name in slots_of(sentence[parse.main.body : parse.subject_end(parse.main)]):
                found[name] |= used
        return sorted(n for n in found if 2 * found[n].bit_count() > self.slotted[n].bit_count())

    @cached_property
    def actors(self) -> list[str]:
        """The names that "he" or "she" may stand for."""
        return [name for name in self._acting if name in self.proper]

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
        labels = self.profile.labels[name].keys()
        return not labels.isdisjoint(("yes", "no")) and name not in self.flags

    def is_odd(self, name: str, label: str) -> bool:
        """Whether a value sets its rows apart, so that their texts are likely to say it."""
        labels, kind = self.profile.labels[name], self.profile.kinds[name]
        is_short = len(labels) <= MOST_STATUSES and name not in self.copied
        is_code = kind == "category" or (kind == "number" and len(labels) <= SUPPORT)
        is_flag = name in self.flags and self.flags[name].kind == "empty"
        is_marked = is_flag or (
            name not in self.computed and (is_zero(label) or (is_short and is_code))
        )
        return is_marked and labels[label] <= OFTEN * len(self.texts)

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
