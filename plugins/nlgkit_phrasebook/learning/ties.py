"""The features of a row that each word depends on, wherever in a text it stands."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import log

from nlgkit_phrasebook.conditions import EMPTY, Feature
from nlgkit_phrasebook.learning.evidence import Evidence, Tie
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, facts_of
from nlgkit_phrasebook.settings import MOST_STATUSES, STRONG, USUALLY, WEAK
from nlgkit_phrasebook.tokens import is_word

# An explanation this close to the best cannot be told from it.
_CLOSE, _MOST = 0.85, 2


class Ties:
    def __init__(
        self,
        grams: dict[Gram, int],
        features: Sequence[Feature],
        numbers: Sequence[str],
        evidence: Evidence,
        near: Mapping[str, set[str]] | None = None,
    ) -> None:
        """`near` gives the columns that each word is likely to be about. By default, any."""
        self._near = near
        self.grams, self.features, self.evidence = grams, features, evidence
        self._numbers, self._numbered = numbers, {("value", name) for name in numbers}
        self._found: dict[str, list[Tie]] = {}

    def of(self, key: str) -> list[Tie]:
        """A word's best explanations, the strongest first."""
        if key not in self._found:
            used = self.grams.get((key,), 0)
            testable = used.bit_count() > 1 and (is_word(key) or key[0] == "\n")
            self._found[key] = self._explain(key, used) if testable else []
        return self._found[key]

    def placed(
        self,
        uses: Iterable[Sentence],
        operands: Mapping[str, Collection[str]],
        pairs: Sequence[tuple[str, str]],
        anywhere: Collection[str],
    ) -> Ties:
        """These ties, once it is known what each sentence says. Any may be about `anywhere`."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in uses:
            names = set(facts_of(sentence))
            names = names.union(*(operands.get(name, ()) for name in names))
            names = names.union(*(pair for pair in pairs if names.intersection(pair)))
            names.update(name for name, own in operands.items() if names.issuperset(own))
            for key in {token.key for token in sentence}:
                counts[key].update(["", *(names or self._everything)])
        near = {
            key: {*anywhere, *(name for name, count in own.items() if count >= USUALLY * own[""])}
            for key, own in counts.items()
        }
        return Ties(self.grams, self.features, self._numbers, self.evidence, near)

    def near(self, key: str) -> set[str]:
        """The columns that a word is likely to be about."""
        return set(self._everything if self._near is None else self._near.get(key, ()))

    @cached_property
    def _everything(self) -> set[str]:
        return {*self._numbers, *(feature.name for feature in self.features)}

    def _weighed(self, key: str, tie: Tie) -> Tie:
        """Of the many columns that a sentence does not speak of, some fit it by chance."""
        if self._near is None or not tie.conditions:
            return tie
        feature, language = tie.conditions[0].feature, self.evidence.lexicon.language
        is_near = not self._near.get(key, set()).isdisjoint(feature.names)
        # An empty cell is not there to be spoken of, and agreement reaches across sentences.
        is_near |= (
            tie.conditions[0].outcomes in ({EMPTY}, {"zero"}, {"0"})
            or key in language.agreeing | language.gendered | language.pronouns
        )
        luck = 0 if is_near or feature.test == "class" else log(len(self.features))
        is_plain = language.sense(key) == "plain" or (
            key in language.auxiliaries and feature.test == "value"
        )
        luck += WEAK / 2 * is_plain
        return tie._replace(surprise=tie.surprise - luck)

    def _explain(self, key: str, used: int) -> list[Tie]:
        evidence, language = self.evidence, self.evidence.lexicon.language
        scope = evidence.everyone
        ties = [
            self._tie(f, used, scope)
            for f in self.features
            if f.test != "class"
            or (key in language.agreeing | language.clause_words and self._is_noun(f))
        ]
        if key not in language.function_words:
            ties += [self._band(name, used, scope) for name in self._numbers]
        ties = [self._weighed(key, each) for each in ties]
        ties = sorted((t for t in ties if t.surprise > STRONG), key=lambda tie: -tie.surprise)
        kept: list[Tie] = []
        for tie in ties[: 4 * _MOST]:
            # Columns that are always given together are one explanation.
            if len(kept) == _MOST or any(
                tie.holds == each.holds and tie.conditions[0].feature.test == "given"
                for each in kept
            ):
                continue
            feature = tie.conditions[0].feature
            if (
                not self._is_grade(tie)
                and any(feature.name == each.conditions[0].feature.name for each in kept)
                and (not scope & ~tie.holds or feature.test == "value")
            ):
                continue
            if isinstance(feature.other, float):
                rest = self._band(feature.name, used, scope)
            else:
                rest = self._tie(feature, used, scope)
            is_proxy = kept and feature.test == "given" and EMPTY not in tie.conditions[0].outcomes
            # A total and its part rise together.
            is_proxy = is_proxy or (
                (isinstance(feature.other, float) or feature[:2] in self._numbered)
                and any(isinstance(each.conditions[0].feature.other, float) for each in kept)
            )
            is_close = tie.surprise >= _CLOSE * ties[0].surprise and not is_proxy
            if is_close or self._weighed(key, rest).surprise > STRONG:
                kept.append(tie)
                scope &= tie.holds
        return kept

    def _is_grade(self, tie: Tie) -> bool:
        """Whether a word names one step of a short scale, so that the next needs its own."""
        feature, outcomes = tie.conditions[0].feature, tie.conditions[0].outcomes
        return (
            feature.test == "value"
            and len(outcomes) == 1
            and 2 < len(self.evidence.outcomes(feature)) <= MOST_STATUSES
        )

    def _is_noun(self, feature: Feature) -> bool:
        return self.evidence.given(feature.name) == self.evidence.everyone

    def _tie(self, feature: Feature, used: int, scope: int) -> Tie:
        if feature.test != "given":
            # Whether a cell is empty is a feature of its own.
            empty = self.evidence.outcomes(feature).get(EMPTY, 0)
            if feature.test != "order" and not used & empty:
                scope &= ~empty
        tie = self.evidence.tie(feature, used, scope)
        if not self.evidence.is_narrow(feature, tie, scope):
            return Tie(0)
        # Among equals, the plainer feature explains better.
        return tie._replace(
            surprise=tie.surprise - 0.01 * (feature.test in ("value", "class", "count"))
        )

    def _band(self, name: str, used: int, scope: int) -> Tie:
        if used & ~self.evidence.given(name):
            return Tie(0)
        tie = self.evidence.band(name, used, scope)
        # A threshold is free to fall anywhere, so it fits by chance more easily.
        return tie._replace(surprise=tie.surprise - 1)
