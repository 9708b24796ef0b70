"""The words that a known value takes before it: "im Stadtpark" and "am Markt", "du miel"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.logic import NEW
from nlgkit_phrasebook.learning.sentences import Gram, Sentence
from nlgkit_phrasebook.settings import SUPPORT, USUALLY


class LeadIns:
    """Where values keep to their own lead-ins, those of one class to different ones."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence = corpus, corpus.evidence
        uses: dict[str, dict[Gram, int]] = defaultdict(lambda: defaultdict(int))
        for sentence, used in corpus.uses.items() if corpus.language.has_genders else ():
            for _, name, words in self._find(sentence):
                uses[name][words] |= used
        self._uses = {name: own for name, own in uses.items() if self._are_kept(name, own)}

    def preferences(self, sentence: Sentence) -> Iterator[tuple[int, Condition]]:
        for at, name, words in self._find(sentence):
            if used := self._uses.get(name, {}).get(words):
                feature = Feature("value", name)
                yield at, Condition(feature, self._evidence.seen(feature, used, used) | {NEW})

    def _find(self, sentence: Sentence) -> Iterator[tuple[int, str, Gram]]:
        """Each slot's article, with the preposition of place or the partitive's before it."""
        language, kinds = self._corpus.language, self._corpus.profile.kinds
        for at, token in enumerate(sentence):
            if token.slot and kinds[token.slot.name] in ("category", "string"):
                start = at - (at > 0 and sentence[at - 1].key in language.articles)
                start -= start > 0 and sentence[start - 1].key in language.lexical_prepositions
                if start < at:
                    yield start, token.slot.name, tuple(each.key for each in sentence[start:at])

    def _are_kept(self, name: str, uses: dict[Gram, int]) -> bool:
        outcomes = self._evidence.outcomes
        kinds = [
            [(rows & used).bit_count() for used in uses.values() if rows & used]
            for rows in outcomes(Feature("value", name)).values()
        ]
        repeated = [counts for counts in kinds if sum(counts) > 1]
        is_kept = sum(len(each) == 1 for each in repeated) >= max(SUPPORT, USUALLY * len(repeated))
        return is_kept and any(
            sum((rows & used).bit_count() > 1 for used in uses.values()) > 1
            for rows in outcomes(Feature("class", name)).values()
        )
