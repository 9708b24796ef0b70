"""Sentinels, such as `dontcare` or `unknown`: codes that many columns hold in place of a value.

A text says one with words for the code, and then its column's name: "if you don't care about the
price". Neither part means anything without the other.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import members, surprise
from nlgkit_phrasebook.learning.sentences import Sentence, Text, facts_of, saying
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import NOISE, OFTEN, SHARED_ODDS, STRONG, SUPPORT, WEAK


class Sentinels:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # The examples that have a sentinel in each column.
        self.rows: dict[str, int] = defaultdict(int)
        self.texts = [list(text) for text in corpus.texts]
        for holders in self._holders():
            if found := self._read(holders, self._frames(holders)):
                for number, text in found.items():
                    self.texts[number] = text
                for name, rows in holders.items():
                    self.rows[name] |= rows

    def _holders(self) -> Iterator[dict[str, int]]:
        """For each code that texts do not copy and unlike columns hold, its examples in each."""
        corpus = self._corpus
        holders: dict[str, dict[str, int]] = defaultdict(dict)
        for name in corpus.vocabulary.columns:
            for label, rows in corpus.evidence.outcomes(Feature("value", name)).items():
                copies = (rows & corpus.slotted[name]).bit_count()
                is_code = label[:1].isalpha() and label not in ("yes", "no")
                if is_code and copies <= NOISE * rows.bit_count():
                    holders[label][name] = rows
        for own in holders.values():
            names = {name.partition("#")[0] for name in own}
            if any(len(names - {*corpus.profile.siblings(name)}) >= SUPPORT for name in own):
                yield own

    def _frames(self, holders: dict[str, int]) -> set[str]:
        """The words for a code, whichever column has it: "any", "regardless"."""
        corpus, everyone, rows = self._corpus, self._corpus.evidence.everyone, 0
        for own in holders.values():
            rows |= own
        odds = SHARED_ODDS * rows.bit_count() / ((everyone & ~rows).bit_count() or 1)
        return {
            key
            for (key, *more), used in corpus.ties.grams.items()
            if not more and key[0].isalpha() and not corpus.vocabulary.columns_named(key)
            if (used & rows).bit_count() > odds * (used & ~rows).bit_count()
            if surprise(used, rows, everyone) > STRONG and not self._is_typical(used, rows)
        }

    def _is_typical(self, used: int, rows: int) -> bool:
        """Whether a word goes with a type of input, and so only by the way with a code."""
        types = self._corpus.evidence.outcomes(Feature("value", TYPE)).values()
        scope = sum(own for own in types if own & used & rows)
        return bool(scope & ~rows) and surprise(used, rows, scope) < WEAK

    def _read(self, holders: dict[str, int], frames: set[str]) -> dict[int, Text]:
        """The marked texts that have a code, or none if they seldom say it in this way."""
        names = defaultdict(set)
        for name, rows in holders.items():
            for number in members(rows):
                names[number].add(name)
        cells, found = self._corpus.evidence.rows, {}
        for number, own in names.items():
            found[number] = [
                self._marked(s, own, cells[number], frames) for s in self.texts[number]
            ]
        said = sum(any(names[n] & facts_of(each) for each in text) for n, text in found.items())
        return found if said >= max(SUPPORT, OFTEN * len(found)) else {}

    def _marked(
        self, sentence: Sentence, names: set[str], given: Collection[str], frames: set[str]
    ) -> Sentence:
        """Mark each stretch from a code's words to a column's name. Other names are claims."""
        named = [self._corpus.vocabulary.columns_named(t.key) & {*given} for t in sentence]
        spans: dict[int, tuple[int, set[str]]] = {}
        lead, loose = None, set()
        for at, (token, own) in enumerate(zip(sentence, named, strict=True)):
            if own & names and lead is not None:
                spans[lead] = (
                    at + 1,
                    spans.get(lead, (0, set()))[1] | (own if len(own) == 1 else set()),
                )
            elif own and own <= names:
                loose.add(at)
            elif token.facts or own or token.key in SENTENCE_ENDS:
                lead = None
            elif token.key in frames and (lead is None or lead in spans):
                is_denied = at and sentence[at - 1].tag == "negation"
                lead = at - bool(is_denied)
        for start, (end, said) in spans.items():
            for name in said:
                sentence = saying(sentence, range(start, end), name)
        return tuple(t._replace(claim=True) if at in loose else t for at, t in enumerate(sentence))
