"""The values that words agree with, and the class that each has in each row."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, cast

from nlgkit import NounClass
from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.logic import Conditions
from nlgkit_phrasebook.learning.sentences import Sentence
from nlgkit_phrasebook.settings import USUALLY

_SEXES: tuple[NounClass, ...] = ("masculine", "feminine")


class Controller(NamedTuple):
    """A noun whose class depends on the row."""

    # What tells its class, and the class for each outcome. With none, it has one class.
    feature: Feature | None
    classes: tuple[tuple[str, NounClass], ...]
    # What tells its number, where that is a count.
    counter: Feature | None = None


class Controllers:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language, self._evidence = corpus, corpus.language, corpus.evidence
        # For each noun that is written in the plural, what counts it.
        self._counts = {
            token.slot.name: Feature("count", before.facts[0])
            for sentence in corpus.uses
            for before, token in pairwise(sentence)
            if token.slot and before.tag == "number" and before.facts
            if "plural" in (token.slot.format or corpus.formats[token.slot.name])
        }

    @cached_property
    def _worded(self) -> dict[str, tuple[tuple[str, NounClass], ...]]:
        """For each column of codes, the usual class of the noun that says each."""
        counts: dict[tuple[str, str], Counter[NounClass]] = defaultdict(Counter)
        for sentence, used in self._corpus.uses.items():
            for token in sentence:
                if token.is_wording and token.tag == "noun" and self._is_code(token.says[0]):
                    name, shown = token.says[0], self._language.noun_class(token.text)
                    for label, own in self._evidence.outcomes(Feature("value", name)).items():
                        counts[name, label][shown] += (own & used).bit_count()
        found: dict[str, tuple[tuple[str, NounClass], ...]] = defaultdict(tuple)
        for (name, label), classes in sorted(counts.items()):
            shown, count = classes.most_common(1)[0]
            if shown and count and count >= USUALLY * classes.total():
                found[name] += ((label, shown),)
        return found

    def _is_code(self, name: str) -> bool:
        return self._corpus.profile.kinds[name] == "category" and not self._corpus.is_answer(name)

    def _varies(self, name: str) -> bool:
        return len({shown for _, shown in self._worded.get(name, ())}) > 1

    def at(self, sentence: Sentence, head: int) -> Controller:
        """What a noun phrase's head is. One whose class is in doubt has no classes."""
        token, kinds = sentence[head], self._corpus.profile.kinds
        before = sentence[head - 1] if head else token
        is_counted = before.tag == "number" and before.facts and kinds[before.facts[0]] == "number"
        count = Feature("count", before.facts[0]) if is_counted else None
        if token.slot and kinds[name := token.slot.name] in ("category", "string"):
            classes = tuple((str(each), each) for each in self._language.noun_classes)
            return Controller(Feature("class", name), classes, self._counts.get(name))
        if token.is_wording and self._varies(token.says[0]) and not count:
            return Controller(Feature("value", token.says[0]), self._worded[token.says[0]])
        noun = (count and self._language.singular(token.text)) or token.text
        shown = self._language.noun_class(noun) if noun and token.tag == "noun" else ""
        return Controller(None, (("", shown),) * bool(shown), count)

    def sexes(self) -> Iterator[Controller]:
        """Each way in which a column with two values could tell a person's sex."""
        for feature in self._corpus.ties.features:
            labels = sorted(self._evidence.outcomes(feature).keys() - {EMPTY})
            if feature.test == "value" and len(labels) == 2:
                for each in (labels, labels[::-1]):
                    yield Controller(feature, tuple(zip(each, _SEXES, strict=True)))

    def cases(self, controller: Controller) -> Iterator[tuple[Conditions, NounClass]]:
        """Each class that a controller can have, with the conditions for it."""
        feature, classes, count = controller
        for outcome, own in classes:
            known = frozenset([Condition(feature, frozenset([outcome]))] if feature else [])
            if not count:
                yield known, own
                continue
            many = frozenset(self._evidence.outcomes(count).keys() - {EMPTY, "one"} | {"other"})
            yield known | {Condition(count, frozenset(["one"]))}, own
            yield known | {Condition(count, many)}, self._plural(own)

    def _plural(self, own: NounClass) -> NounClass:
        plural = cast(NounClass, f"{own.removesuffix(' plural')} plural")
        return plural if plural in self._language.noun_classes else "plural"

    def rows(self, controller: Controller) -> dict[NounClass, int]:
        """The examples in which a controller has each class."""
        found: dict[NounClass, int] = defaultdict(int)
        for conditions, own in self.cases(controller):
            found[own] |= self._evidence.holding(conditions)
        return found
