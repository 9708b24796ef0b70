"""Types of input whose first sentence must hold all their values.

"There is no pub by the river. It is cheap" has left a value outside its "no". The same goes for an
"only", and for a question.
"""

from __future__ import annotations

from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import bits
from nlgkit_phrasebook.learning.sentences import Sentence, Token, opening_of
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import OFTEN, SUPPORT

_TYPE = Feature("value", TYPE)


class Scopes:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        texts = enumerate(corpus.texts if TYPE in corpus.said else ())
        marked = bits(n for n, text in texts if any(map(self._has_scope, text[opening_of(text)])))
        types = corpus.evidence.outcomes(_TYPE) if marked else {}
        self._open = frozenset(
            label
            for label, rows in types.items()
            if (rows & marked).bit_count() < max(SUPPORT, OFTEN * rows.bit_count())
        )
        self._bars = len(self._open) < len(types)

    def as_later(self, sentence: Sentence) -> Sentence:
        """A sentence that follows the first, kept to the types that allow it. A question may."""
        last = sentence[-1]
        if not self._bars or last.key == "?":
            return sentence
        conditions = last.conditions | {Condition(_TYPE, self._open)}
        return *sentence[:-1], last._replace(conditions=conditions)

    def _has_scope(self, token: Token) -> bool:
        limits = self._corpus.compares(token) and token.tag != "verb"
        is_mark = token.key == "?" or token.key in self._corpus.language.negations
        return not token.says and (limits or is_mark)
