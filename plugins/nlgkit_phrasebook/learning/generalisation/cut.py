"""A cut: a stretch that a sentence may do without."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import Parse
from nlgkit_phrasebook.learning.sentences import START, Sentence, padded
from nlgkit_phrasebook.settings import SUPPORT
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word


class Cut(NamedTuple):
    start: int
    end: int
    # What takes its place: " and B" for ", B and C".
    rest: Sentence = ()

    def apply(self, sentence: Sentence) -> Sentence:
        after, first = self.rest + sentence[self.end :], sentence[self.start]
        is_unspaced = not self.start or not (first.space or first.key in CLAUSE_ENDS)
        if after and is_unspaced and not self.rest:
            after = (after[0]._replace(space=first.space), *after[1:])
        return sentence[: self.start] + after


class Joins:
    """What the texts show of the joins that cuts leave."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # The facts that each phrase was seen to follow.
        self._hosts: dict[tuple[str, str], set[str]] = defaultdict(set)
        for sentence in corpus.uses:
            last = START
            for at, token in enumerate(sentence):
                if token.facts:
                    last = token.facts[0]
                elif token.tag == "preposition" or not is_word(token.key):
                    self._hosts[_lead(sentence, at)].add(last)

    def is_shown(self, sentence: Sentence, cut: Cut) -> bool:
        """Whether some text has the two tokens side by side."""
        keys = padded(sentence)
        return bool(cut.rest or self._corpus.used(keys[cut.start], keys[cut.end + 1]))

    def is_free(self, parse: Parse, start: int, end: int) -> bool:
        """Whether what follows a cut does not hang on it, as "of {cup}" does on "in the final"."""
        sentence, segment = parse.sentence, parse.segment_at(end)
        # "Auf der Bühne [des Studios]"
        is_owner = parse.tag(end - 1) == "noun" and self._corpus.language.has_genders
        if is_owner and parse.tag(end) == "determiner" and not sentence[end - 1].slot:
            return self.is_shown(sentence, Cut(start, end))
        if end >= parse.size or parse.tag(end) in ("verb", "infinitive", "particle", "determiner"):
            return True
        if end == segment.start and (segment.kind != "fragment" or segment == parse.main):
            return segment.kind != "relative"
        if end != segment.start and parse.tag(end) != "preposition":
            return self.is_shown(sentence, Cut(start, end)) or segment.end == end + 1
        hosts = self._hosts[lead := _lead(sentence, end)]
        host = next((t.facts[0] for t in reversed(sentence[:start]) if t.facts), START)
        is_noun = parse.tag(end - 1) == "noun" and not sentence[end - 1].slot
        is_complement = is_noun and end > segment.start and parse.tag(end - 2) != "number"
        is_time = self._corpus.profile.kinds.get(lead[1]) == "date"
        return host in hosts or is_time or (len(hosts) >= SUPPORT and not is_complement)


class SentenceCuts:
    """A finder of one kind of cut, in one sentence."""

    def __init__(self, parse: Parse, corpus: Corpus, joins: Joins) -> None:
        self._parse, self._sentence = parse, parse.sentence
        self._corpus, self._joins = corpus, joins


def _lead(sentence: Sentence, at: int) -> tuple[str, str]:
    """What a phrase is known by: its first word and its first fact."""
    rest = sentence[at:]
    word = next((token.key for token in rest if token.slot or is_word(token.key)), "")
    return word, next((token.facts[0] for token in rest if token.facts), "")
