"""Preferences: conditions that a word may have, on too little evidence to refuse a row for.

"Has closed" in four appeals with no days left may be chance. A sentence with it is still the
last choice for an appeal that has some.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature, at_least, has_value
from nlgkit_phrasebook.learning.conditioning.lead_ins import LeadIns
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import Tie
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.logic import Conditions, implies
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Token, padded, slots_of
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import FAINT, MOST_PREFERENCES, SUPPORT, WEAK


def _lead(sentence: Sentence) -> Gram:
    """A sentence's first two words or, if its verb comes next, three."""
    return padded(sentence)[: 3 + any(token.tag == "verb" for token in sentence[2:3])]


class Preferences:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence = corpus, corpus.evidence
        numbers = corpus.copied.intersection(corpus.profile.named("number"))
        self._features = [
            feature
            for feature in corpus.ties.features
            if feature.test not in ("class", "count")
            if feature.test != "value" or feature.name not in numbers
        ]
        self._uses: dict[str, int] = defaultdict(int)
        for gram, used in corpus.ties.grams.items():
            if len(gram) == 1:
                self._uses[corpus.vocabulary.stem(gram[0])] |= used
        self._wordings = {key for _, gram in corpus.wordings for key in gram}
        self._framed: dict[tuple[str, str], int] = defaultdict(int)
        self._leads: dict[Gram, int] = defaultdict(int)
        for sentence, used in corpus.uses.items():
            self._leads[_lead(sentence)] |= used
            for _, frame in self._frames(sentence):
                self._framed[frame] |= used
        self._of, self._lead_ins = cache(self._find), LeadIns(corpus)
        # "Restaurant" may stand for any place, unless its row says that it is a pub.
        self._kinds = {
            label: frozenset([has_value(name, label, EMPTY)])
            for name in sorted(corpus.formats.keys() & corpus.profile.named("category"))
            for label in corpus.profile.labels[name]
            if label.isalpha() and corpus.vocabulary.is_content(label)
            if corpus.used(label).bit_count() > SUPPORT and corpus.slotted[name]
            if self._evidence.given(name) != self._evidence.everyone
        }

    def attach(self, sentence: Sentence) -> Sentence:
        def attached(token: Token) -> Token:
            needed, wished = self._of(token.key, token.conditions)
            return token._replace(conditions=token.conditions | needed, preferences=wished)

        tokens = [attached(each) if self._may_depend(each) else each for each in sentence]
        tokens = [self._loosened(each, sentence) for each in tokens]
        for at, wish in self._lead_ins.preferences(sentence):
            tokens[at] = tokens[at]._replace(preferences=tokens[at].preferences | {wish})
        for at, token in enumerate(tokens):
            if not token.says and (wished := self._kinds.get(token.key)):
                tokens[at] = token._replace(preferences=token.preferences | wished)
        for at, frame in self._frames(sentence):
            own = self._of_statuses(tokens[at], self._framed[frame])
            tokens[at] = tokens[at]._replace(preferences=tokens[at].preferences.union(own))
        if typed := self._of_type(sentence):
            tokens[0] = tokens[0]._replace(preferences=tokens[0].preferences | {typed})
        return tuple(tokens)

    def _loosened(self, token: Token, sentence: Sentence) -> Token:
        """ "You have {days} days" is true of any number, though small ones had other words."""
        if token.is_wording and token.tag == "noun":
            # "Your son" is told by the column of sexes, whatever gender his name seems to have.
            names = self._corpus.proper - {*token.says}
            classes = {
                c for c in token.conditions if c.feature.test == "class" and c.feature.name in names
            }
            return token._replace(conditions=token.conditions - classes)
        copied = slots_of(sentence) - self._corpus.computed.keys()
        if not self._corpus.is_neutral(token):
            # "Slowed" is about the order of two times, and not the size of either.
            pairs = (c.feature for c in token.conditions if isinstance(c.feature.other, str))
            ordered = {name for each in pairs if {*each.names} <= copied for name in each.names}
            copied = ordered if token.tag in VERBAL else set()
        if token.facts or not copied:
            return token
        sizes = {
            each
            for each in token.conditions
            if each.feature.name in copied and isinstance(each.feature.other, float)
        }
        # Its words may still be for a plural.
        plural = {
            at_least(c.feature.name, 2)
            for c in sizes
            if implies(frozenset([c]), frozenset([at_least(c.feature.name, 2)]))
        }
        return token._replace(
            conditions=token.conditions - sizes | plural, preferences=token.preferences | sizes
        )

    def _of_type(self, sentence: Sentence) -> Condition | None:
        """ "It has" goes on from a description, and not from a count or a question."""
        feature, evidence = Feature("value", TYPE), self._evidence
        seen = evidence.seen(feature, self._leads[_lead(sentence)], evidence.everyone)
        is_typed = any(c.feature == feature for token in sentence for c in token.conditions)
        return (
            None
            if is_typed or seen >= evidence.outcomes(feature).keys()
            else Condition(feature, seen)
        )

    def _frames(self, sentence: Sentence) -> Iterator[tuple[int, tuple[str, str]]]:
        """Each free word's place, with the word and the next amount in its segment, if any."""
        corpus = self._corpus
        for _, body, end, _ in corpus.parse(sentence).segments if corpus.statuses else ():
            for at, token in enumerate(sentence[body:end], body):
                if corpus.vocabulary.is_content(token.key) and not token.says:
                    numbers = (each for each in sentence[at:end] if each.tag == "number")
                    amounts = (each.slot.name for each in numbers if each.slot)
                    yield at, (token.key, next(amounts, ""))

    def _of_statuses(self, token: Token, used: int) -> Iterator[Condition]:
        """A status with words of its own is best told in those: "your refund", not "the total"."""
        bound = {each.feature for each in token.conditions}
        for name, status in self._corpus.statuses.items():
            feature = Feature("value", name)
            unseen = status.marked - self._evidence.seen(feature, used, self._evidence.everyone)
            if unseen and feature not in bound:
                yield Condition(feature, unseen, True)
            elif token.tag in VERBAL and (others := self._unseen_statuses(token, feature, used)):
                yield Condition(feature, others, True)

    def _unseen_statuses(self, token: Token, feature: Feature, used: int) -> frozenset[str]:
        """The statuses that allow a verb, and have enough texts to do without it."""
        evidence = self._evidence
        allowed = evidence.holding(c for c in token.conditions if c.feature == feature)
        return frozenset(
            value
            for value, rows in evidence.outcomes(feature).items()
            if value and rows & allowed and not rows & used and rows.bit_count() >= SUPPORT
        )

    def _may_depend(self, token: Token) -> bool:
        corpus = self._corpus
        # "Kitten" says `cat`, but of few cats.
        own = corpus.evidence.holding(c for c in token.conditions if c.feature.name in token.says)
        is_minor = 1 < corpus.used(token.key).bit_count() <= own.bit_count() / 4
        is_word = corpus.vocabulary.is_content(token.key) and (is_minor or not token.says)
        return is_word and (token.tag in VERBAL or not corpus.is_neutral(token))

    def _find(self, key: str, known: Conditions) -> tuple[Conditions, Conditions]:
        """A word's further conditions, and its preferences."""
        corpus, evidence = self._corpus, self._evidence
        used, near = self._uses[corpus.vocabulary.stem(key)], corpus.ties.near(key)
        scope = evidence.holding(known) | used
        measures = corpus.language.sense(key) == "comparing" or corpus.numerals.is_number_word(key)
        numbers = corpus.profile.named("number")
        others = [name for name in numbers if name in near and not used & ~evidence.given(name)]
        sizes = [
            name
            for name in others
            if measures or (name in corpus.computed and corpus.language.sense(key) != "plain")
        ]
        needed, wished = set[Condition](), set[Condition]()
        for _ in range(MOST_PREFERENCES):
            ties = [evidence.tie(each, used, scope) for each in self._features]
            bands = (evidence.band(name, used, scope) for name in sizes)
            ties += [each._replace(surprise=each.surprise - 1) for each in bands]
            bands = (evidence.band(name, used, scope) for name in others)
            ties += [each._replace(surprise=each.surprise - WEAK) for each in bands]
            best = max(ties, key=lambda tie: self._weight(tie, near), default=Tie(0))
            if (weight := self._weight(best, near)) < FAINT:
                break
            # A column that its texts seem to leave out is likely to be said by it.
            test, name, _ = best.conditions[0].feature
            is_unsaid = not used & corpus.said[name] and corpus.profile.repeats(name)
            is_needed = (is_unsaid and test == "value") or (measures and weight > WEAK)
            # "Kitten" is wording for a cat, but only for a young one.
            is_hidden = name in corpus.computed and name not in corpus.formats
            is_needed |= weight > WEAK - 0.5 and key in self._wordings and not is_hidden
            is_needed |= corpus.numerals.is_number_word(key) and test == "order"
            (needed if is_needed else wished).update(best.conditions)
            scope &= best.holds
        return frozenset(needed), frozenset(wished)

    def _weight(self, tie: Tie, near: set[str]) -> float:
        if not tie.conditions:
            return 0
        feature, outcomes, _ = tie.conditions[0]
        if not self._evidence.is_narrow(feature, tie, self._evidence.everyone):
            return 0
        is_near = not near.isdisjoint(feature.names) or outcomes in ({EMPTY}, {"zero"})
        is_name = feature.test == "value" and feature.name in self._corpus.proper
        return tie.surprise - (WEAK - 1) * (not is_near) - WEAK * is_name
