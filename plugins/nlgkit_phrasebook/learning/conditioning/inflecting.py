"""Gives each word that agrees with a value its forms, and the conditions that choose among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_

from nlgkit_phrasebook.book import Slot
from nlgkit_phrasebook.conditions import EMPTY, UNKNOWN, Condition, Feature
from nlgkit_phrasebook.learning.conditioning.concord import Concord
from nlgkit_phrasebook.learning.conditioning.controllers import Controller, Controllers
from nlgkit_phrasebook.learning.conditioning.words import Word
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.logic import Conditions
from nlgkit_phrasebook.learning.sentences import Form, Sentence, Token, padded


class Inflector:
    def __init__(self, corpus: Corpus, head: Feature | None) -> None:
        self._corpus, self._language, self._evidence = corpus, corpus.language, corpus.evidence
        self._head, self._controllers = head, Controllers(corpus)
        self._links: Mapping[Sentence, Mapping[int, tuple[Word, Controller]]] = {}
        if self._language.has_genders and self._language.noun_classes:
            self._links = Concord(corpus, self._controllers, head).links
        # The examples in which each word agrees with each value.
        self._uses: dict[tuple[str, Feature | None], int] = defaultdict(int)
        for word, controller in (each for own in self._links.values() for each in own.values()):
            self._uses[word.token.key, controller.feature] |= word.used

    def attach(self, sentence: Sentence, tokens: Iterable[Token]) -> Sentence:
        """A sentence's conditioned tokens, with forms in place of the conditions owed to them."""
        links = self._links.get(sentence, {})
        return tuple(
            self._inflected(token, *links[at]) if at in links else token
            for at, token in enumerate(tokens)
        )

    def _inflected(self, token: Token, word: Word, controller: Controller) -> Token:
        feature = controller.feature
        # Verbs have no gender, and `subjects.py` gives them the number of a value's wording.
        if token.tag == "verb" and feature and feature.test == "value":
            return token
        own = token.slot or token.text.lower()
        found = self._parts(word, controller, own)
        if not found[own]:
            return token
        forms = tuple(
            Form(part, each, part == own or self._is_attested(word, part))
            for part, alternatives in found.items()
            for each in _merged(alternatives)
        )
        explained = self._explained(word, controller, found)
        kept = frozenset(each for each in token.conditions if each.feature not in explained)
        # A condition that is left is on the value itself, and rules out the other forms.
        if any(each.feature in (feature, controller.counter) for each in kept):
            return token._replace(conditions=kept)
        conditions = kept.union(filter(self._restricts, forms[0].conditions))
        return token._replace(conditions=conditions, forms=forms if forms[1:] else ())

    def _parts(
        self, word: Word, controller: Controller, own: str | Slot
    ) -> dict[str | Slot, list[Conditions]]:
        """Each way to write a word, its own first, with the situations that call for it."""
        rows = self._controllers.rows(controller)
        olds = [each for each in word.fits if rows.get(each, 0) & word.used] or word.fits
        found: dict[str | Slot, list[Conditions]] = {own: []}
        for conditions, new in self._controllers.cases(controller):
            form = word.form(olds, new, self._language)
            if part := form and word.part(form, self._corpus):
                found.setdefault(part, []).append(conditions)
        found[own] += self._unclassed(word, controller)
        return found

    def _unclassed(self, word: Word, controller: Controller) -> list[Conditions]:
        """The outcomes with no class that a word was seen with. A singular verb fits any."""
        feature, classes, counter = controller
        if not feature:
            return []
        used = self._uses[word.token.key, feature]
        seen = set(self._evidence.seen(feature, used, used))
        is_genderless = all("plural" in each for each in {*self._language.noun_classes} ^ word.fits)
        if feature.test == "class" and is_genderless:
            seen |= {UNKNOWN, *self._evidence.outcomes(feature)} - {EMPTY}
        elif feature.test == "class":
            # That one noun in doubt was feminine tells nothing of the next.
            seen -= {UNKNOWN}
        number = set()
        if counter:
            number.add(Condition(counter, self._evidence.seen(counter, word.used, word.used)))
        return [
            frozenset([Condition(feature, frozenset([each])), *number])
            for each in sorted(seen - dict(classes).keys())
        ]

    def _is_attested(self, word: Word, part: str | Slot) -> bool:
        """Whether some example has a form before the token that follows this word."""
        following = padded(word.sentence)[word.target.at + 2]
        return isinstance(part, Slot) or bool(self._corpus.used(part, following))

    def _restricts(self, condition: Condition) -> bool:
        feature = condition.feature
        if feature.test == "class":
            return not condition.outcomes >= {UNKNOWN, *self._language.noun_classes}
        counts = ("one", "other") if feature.test == "count" else ()
        return not condition.outcomes >= {*self._evidence.outcomes(feature), *counts}

    def _explained(
        self, word: Word, controller: Controller, parts: Iterable[str | Slot]
    ) -> set[Feature]:
        """The features whose conditions on a word were owed to its form alone."""
        token = word.token
        head = None if word.target.is_attributive else self._head
        features = (controller.feature, controller.counter, head)
        found = {each for each in features if each and each.name not in token.says}
        seen = sum(isinstance(each, str) and bool(self._corpus.used(each)) for each in parts)
        if token.tag == "pronoun" or seen > 1:
            return found
        # "Enceinte" and "gratuit" may rest on the value itself.
        tied = {tie.conditions[0].feature for tie in self._corpus.ties.of(token.key)}
        return {each for each in found if each.test == "class" or each not in tied}


def _merged(alternatives: Iterable[Conditions]) -> list[Conditions]:
    """Alternatives that differ only in a noun's class, or only in a count, as one."""
    found = list(alternatives)
    for is_count in (False, True):
        groups: dict[Conditions, list[Condition]] = defaultdict(list)
        for each in found:
            own = [c for c in each if (c.feature.test == "count") == is_count]
            groups[each.difference(own)] += own
        found = [
            rest.union(c._replace(outcomes=reduce(or_, (o.outcomes for o in own))) for c in own[:1])
            for rest, own in groups.items()
        ]
    return found
