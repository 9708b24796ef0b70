"""Which value each determiner, adjective, participle, pronoun and verb agrees with.

The parse proposes a word's controllers, and its own examples must bear one out. Any other word
keeps the conditions that `agreement.py` finds for it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from math import log
from operator import or_

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.conditioning.controllers import Controller, Controllers
from nlgkit_phrasebook.learning.conditioning.targets import PERSON, TOPIC
from nlgkit_phrasebook.learning.conditioning.words import Word, find_words
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Sentence
from nlgkit_phrasebook.settings import ALWAYS, FAINT, NOISE, WEAK

# What it costs a topic that a word disagrees with it. Many a verb with no subject is an
# imperative, and an adjective may stand alone, so a pronoun tells most.
_PRONOUN_LOSS, _OTHER_LOSS = 1.5, 0.5
# A word with no noun may disagree with the topic once for this many times that it agrees.
_AGREEMENTS = 4


class Concord:
    def __init__(self, corpus: Corpus, controllers: Controllers, head: Feature | None) -> None:
        """`head` is what the statistics of words take the texts to be about."""
        self._corpus, self._language, self._head = corpus, corpus.language, head
        self._controllers, self._rows = controllers, cache(controllers.rows)
        words = [word for sentence in corpus.uses for word in find_words(sentence, corpus)]
        self._doubted = self._find_doubted(words)
        self._loose = list(filter(self._is_loose, words))
        self._topics = {TOPIC: self._find_thing(words)}
        self._topics[PERSON] = self._find_person()
        self._topics[TOPIC] += self._topics[PERSON]
        self._topics[TOPIC].sort(key=self._strength, reverse=True)
        # For each sentence, the words that agree with a value, by their places.
        self.links: dict[Sentence, dict[int, tuple[Word, Controller]]] = defaultdict(dict)
        # A pronoun may follow a noun's own words, and the rest may agree through a pronoun.
        words.sort(key=lambda each: (not each.target.is_attributive, each.token.tag != "pronoun"))
        for word in words:
            found = self._controller(word) or self._neighbour(word)
            if found and (found.feature or found.counter):
                self.links[word.sentence][word.target.at] = word, found

    def _agreeing(self, words: Iterable[Word], controller: Controller) -> tuple[int, int]:
        """How often some words agree with a controller in their examples, and how often not."""
        counts = Counter[bool]()
        for word in words:
            for own, rows in self._rows(controller).items():
                counts[own in word.fits] += (rows & word.used).bit_count()
        return counts[True], counts[False]

    def _find_doubted(self, words: Sequence[Word]) -> set[Feature]:
        """The columns whose values' classes do not show in the texts, as a ship's name's do not."""
        own: dict[Controller, list[Word]] = defaultdict(list)
        for word in words:
            if word.target.is_attributive:
                own[self._controllers.at(word.sentence, word.target.controllers[0])].append(word)
        tokens = (token for sentence in self._corpus.uses for token in sentence)
        doubted = {Feature("class", t.slot.name) for t in tokens if t.slot and t.tag == "name"}
        for controller, found in own.items():
            if not controller.feature or controller.feature.test != "class":
                continue
            right, wrong = self._agreeing(found, controller)
            uses = Counter[str]()
            for word in found:
                uses.update(dict.fromkeys(word.fits, word.used.bit_count()))
            if wrong > max(1, NOISE * right):
                doubted.add(controller.feature)
            elif max(uses.values()) < ALWAYS * sum(word.used.bit_count() for word in found):
                doubted.discard(controller.feature)
        return doubted

    def _is_loose(self, word: Word) -> bool:
        """Whether no noun of its sentence explains a word's form."""
        places = word.target.controllers
        nouns = (self._controllers.at(word.sentence, at) for at in places if at >= 0)
        return min(places) < 0 and not any(self._agreeing([word], each)[0] for each in nouns)

    def _strength(self, topic: Controller) -> float:
        """How well a value explains the forms of the words that have no noun of their own."""
        size, total = len(self._corpus.evidence.rows), 0.0
        for word in (each for each in self._loose if not _says(each, topic)):
            others = (rows for own, rows in self._rows(topic).items() if own not in word.fits)
            gain = log((size + 1) / max(1, size - reduce(or_, others, 0).bit_count()))
            loss = _PRONOUN_LOSS if word.token.tag == "pronoun" else _OTHER_LOSS
            right, wrong = self._agreeing([word], topic)
            total += gain * right - loss * wrong
        return total

    def _find_thing(self, words: Sequence[Word]) -> list[Controller]:
        """The noun that the texts are about, if any."""
        nouns = Counter(
            self._controllers.at(word.sentence, at)
            for word in words
            for at in word.target.controllers[:1]
            if at >= 0 and word.sentence[at].tag != "pronoun"
        )
        strengths = {
            each: self._strength(each) - FAINT * (each.feature.test == "value")
            for each, _ in nouns.most_common()
            if each.feature and each.feature not in self._doubted
        }
        best = max(strengths, key=strengths.__getitem__, default=None)
        return [best] if best and self._strength(best) > 0 else []

    def _find_person(self) -> list[Controller]:
        """The column that tells the sex of the person that the texts are about, if any."""
        # Some column with two values fits a few words by chance.
        bar = WEAK + sum(map(self._strength, self._topics[TOPIC])) / 2

        def is_proved(each: Controller) -> bool:
            is_named = each.feature and "sex" in self._language.meanings(each.feature.name)
            return self._strength(each) > (0 if is_named or each.feature == self._head else bar)

        return sorted(filter(is_proved, self._controllers.sexes()), key=self._strength)[-1:]

    def _controller(self, word: Word) -> Controller | None:
        """The first that a word agrees with in its own examples."""
        at, links = word.target.at, self.links[word.sentence]
        follows_verb = word.token.tag != "pronoun" and word.sentence[at - 1].tag == "verb"
        for place in word.target.controllers:
            # "Está lista" agrees with whatever "está" does, though its example had another noun.
            if place == TOPIC and follows_verb and at - 1 in links:
                return links[at - 1][1]
            if (found := self._candidates(word, place)) is None:
                return None
            for each in found:
                right, wrong = self._agreeing([word], each)
                if wrong <= NOISE * right and not _says(word, each):
                    # A fixed noun's own words change only with it.
                    is_slot = each.feature and each.feature.test == "class"
                    return each if is_slot or not word.target.is_attributive else None
        return None

    def _candidates(self, word: Word, place: int) -> list[Controller] | None:
        """What a place may stand for. None for a noun or a pronoun whose class is in doubt."""
        sentence, links = word.sentence, self.links[word.sentence]
        if place < 0:
            return [each for each in self._topics[place] if self._is_usual(word, each)]
        if sentence[place].tag == "pronoun":
            return [links[place][1]] if place in links else None
        noun = self._controllers.at(sentence, place)
        if noun.feature in self._doubted:
            is_personal = not word.target.is_attributive and word.token.tag != "verb"
            return self._topics[PERSON] * is_personal
        return [noun] if noun.classes else None

    def _neighbour(self, pronoun: Word) -> Controller | None:
        """A value in its sentence that a pronoun with no known noun agrees with."""
        links = self.links[pronoun.sentence].values() if pronoun.token.tag == "pronoun" else ()
        nouns = (each for word, each in links if word.target.is_attributive)
        return next((each for each in nouns if not self._agreeing([pronoun], each)[1]), None)

    def _is_usual(self, word: Word, topic: Controller) -> bool:
        """Whether a word agrees with the topic wherever it has no noun, unlike "il dit"."""
        right, wrong = self._agreeing((w for w in self._loose if _frame(w) == _frame(word)), topic)
        if wrong > right / _AGREEMENTS or word.token.tag != "verb":
            return wrong <= right / _AGREEMENTS
        # A verb with no subject must be seen in the other number too.
        forms = {word.form(word.fits, each, self._language) for each in self._language.noun_classes}
        others = (each for each in self._loose if each.token.key in forms - {word.token.key})
        return bool(self._agreeing(others, topic)[0])


def _frame(word: Word) -> tuple[str, ...]:
    """A word or, for a pronoun, that and the next."""
    own = word.sentence[word.target.at :]
    return tuple(token.key for token in own[: 1 + (word.token.tag == "pronoun")])


def _says(word: Word, controller: Controller) -> bool:
    """Whether a word is part of the wording for a value, and so changes with it anyway."""
    return bool(controller.feature and controller.feature.name in word.token.says)
