"""Wording that tells how large a number is: "thrashed", "only", "kg"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from statistics import median_low

from nlgkit_phrasebook.conditions import Condition, Feature, at_least, at_most
from nlgkit_phrasebook.learning.conditioning.relations import Relations
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import members
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.sentences import Sentence, Token
from nlgkit_phrasebook.learning.terms import is_header
from nlgkit_phrasebook.settings import STRONG, SUPPORT, WEAK
from nlgkit_phrasebook.tokens import is_word

# How far from its number a common word may stand, and still tell of its size.
_REACH = 5
# A word of few uses tells of size if all of them lie in this share of the rows, at one end. One
# that is used for more than the second share tells nothing.
_EXTREME, _WIDEST = 0.3, 0.6
# House styles write numbers in words up to one of these.
_IN_WORDS = (9.0, 12.0, 20.0)


class Ranges:
    def __init__(self, corpus: Corpus, relations: Relations) -> None:
        self._corpus, self._evidence, self._relations = corpus, corpus.evidence, relations
        paired = {name for pair in corpus.pairs for name in pair}
        numbers = corpus.profile.named("number")
        # The month of a season, or the number of a quarter, is no size.
        self._sizes = {n for n in numbers if n in paired or len(corpus.operands.get(n, "ab")) > 1}
        # How far a number is from its partner.
        self._gaps = {
            name: [
                n
                for n in numbers
                if name in (own := corpus.operands.get(n, ()))
                and any(set(own) == set(p) for p in corpus.pairs)
            ]
            for name in numbers
        }
        self._scopes: dict[str, int] = defaultdict(int)
        self._local: dict[tuple[str, str], int] = defaultdict(int)
        self._slots: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for sentence, used in corpus.uses.items():
            for name, at in self._near(sentence):
                self._scopes[name] |= used
                self._local[name, sentence[at].key] |= used
            for token in sentence:
                if token.slot:
                    self._slots[token.slot.name][token.key] |= used
        self._verbs = {t.key for each in corpus.uses for t in each if t.tag in VERBAL}
        self._known: dict[tuple[str, str], tuple[Condition, ...]] = {}

    def conditions(self, sentence: Sentence) -> Iterator[tuple[int, Condition]]:
        for name, at in self._near(sentence):
            if (key := (name, sentence[at].key)) not in self._known:
                self._known[key] = self._range(*key)
            yield from ((at, each) for each in self._known[key])
        for at, token in enumerate(sentence):
            if token.slot and self._corpus.profile.kinds[token.slot.name] == "number":
                yield from ((at, each) for each in self._of_format(token, token.slot.name))
                yield from (
                    (at + 1, c) for c in self._of_follower(token, sentence[at + 1 : at + 2])
                )
                if at and sentence[at - 1].tag == "adjective":
                    yield from ((at - 1, c) for c in self._of_epithet(sentence[at - 1], token))

    def _of_follower(self, number: Token, after: Sentence) -> Iterator[Condition]:
        """ "Two millions [de] francs": a word that goes with a scale that is chosen by size."""
        corpus, name = self._corpus, number.slot.name if number.slot else ""
        format = (number.slot and number.slot.format) or corpus.formats[name]
        if after and is_word(after[0].key) and any(each.startswith("compact") for each in format):
            large = at_least(name, 1e6)
            holds, used = self._evidence.holding([large]), corpus.used(number.key, after[0].key)
            is_usual = (used & holds) == (corpus.used(number.key) & holds)
            if is_usual and not used & ~holds and corpus.used(number.key) & ~holds:
                yield large

    def _of_epithet(self, word: Token, number: Token) -> Iterator[Condition]:
        """ "A healthy {pressure}" is for the values that it was seen with."""
        corpus, name = self._corpus, number.slot.name if number.slot else ""
        used = corpus.used(word.key, number.key)
        is_rare = used == corpus.used(word.key) and used.bit_count() <= SUPPORT
        if is_rare and not (word.facts or corpus.is_neutral(word) or word.conditions):
            values = [self._evidence.rows[n][name].value for n in members(used)]  # type: ignore[union-attr]
            yield from (at_least(name, min(values)), at_most(name, max(values)))

    def _near(self, sentence: Sentence) -> Iterator[tuple[str, int]]:
        """Each number, with the places of the words that may tell of its size."""
        corpus = self._corpus
        for at, token in enumerate(sentence):
            if not token.slot or token.slot.name not in self._sizes:
                continue
            name = token.slot.name
            # "In June [and] July" is for neighbours, and "from June [to] August" for the rest.
            following = sentence[at + 2].slot if at + 2 < len(sentence) else None
            if following and sentence[at + 1].tag in ("conjunction", "preposition"):
                yield from (
                    (gap, at + 1)
                    for gap in self._gaps[name]
                    if gap in self._gaps.get(following.name, ())
                )
            for place, word in enumerate(sentence):
                plain = (
                    word.key.isalpha()
                    and not word.says
                    and word.key not in corpus.language.function_words
                    and not corpus.is_neutral(word)
                )
                # Its unit goes with its format.
                if (
                    plain
                    and place != at + 1
                    and not any(is_header(n, word.key) for n in corpus.formats)
                ):
                    near = abs(place - at) <= _REACH
                    yield from ((name, place),) * near
                    if near or corpus.used(word.key).bit_count() <= 2 * SUPPORT:
                        yield from ((gap, place) for gap in self._gaps[name])

    def _range(self, name: str, key: str) -> tuple[Condition, ...]:
        evidence, used, scope = self._evidence, self._local[name, key], self._scopes[name]
        # "Rose" needs no range to say what its sign or its order does.
        for feature in self._relations.of({name}):
            scope &= evidence.holding([Condition(feature, evidence.seen(feature, used, scope))])
        tie = evidence.band(name, used, scope)
        share = (tie.holds & scope).bit_count() / (scope.bit_count() or 1)
        count, is_gap = self._corpus.used(key).bit_count(), name in self._corpus.operands
        extreme = len(tie.conditions) == 1 and share <= _EXTREME * (1.5 if is_gap else 1)
        rare = extreme and count <= SUPPORT and used.bit_count() >= min(count, 2)
        # "Thrashed" tells of the gap between two scores, and not of either.
        rare &= is_gap or not self._gaps[name]
        rare &= not (is_gap and key in self._verbs) or any(
            name in own for own in self._gaps.values()
        )
        bar = (STRONG + WEAK) / 2 if is_gap or not self._gaps[name] else STRONG
        sure = tie.surprise > bar and share <= _WIDEST
        if rare and not sure and is_gap and key in self._verbs:
            # So few uses show only which half of the rows it is for.
            values = (evidence.rows[n][name].value for n in members(scope & evidence.given(name)))  # type: ignore[union-attr]
            (own,), middle = tie.conditions, median_low(values)
            wider = (min if ">" in own.outcomes else max)(float(own.feature.other), middle)
            # "Edged" may understate a gap, but "thrashed" must not overstate one.
            if abs(wider) > abs(float(own.feature.other)):
                return (own._replace(feature=own.feature._replace(other=wider)),)
        return tie.conditions if rare or sure else ()

    def _of_format(self, token: Token, name: str) -> Iterator[Condition]:
        """A scale, or a number in words, suits values of the sizes that it was used for."""
        evidence, slots = self._evidence, self._slots[name]
        format = (token.slot and token.slot.format) or self._corpus.formats[name]
        used, options = slots[token.key], [at_most(name, 1.0)] * ("times 100" in format)
        if any(each.startswith("words") for each in format):
            options += [at_most(name, largest) for largest in _IN_WORDS]
            if len(set(self._corpus.language.number_words(1))) > 1 and "ordinal" not in format:
                count = Feature("count", name)
                yield Condition(count, evidence.seen(count, used, evidence.everyone))
        elif any(each.startswith("times 0.") for each in format):
            options += [at_least(name, size) for size in (1e9, 1e6, 1e3, 1e2)]
        elif any("times 0." in key for key in [*slots, *self._corpus.formats[name]]):
            options += [
                Condition(Feature("order", name, size), frozenset("<")) for size in (1e2, 1e3, 1e6)
            ]
        yield from [each for each in options if not used & ~evidence.holding([each])][:1]
