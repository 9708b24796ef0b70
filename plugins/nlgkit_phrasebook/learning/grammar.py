"""A shallow parse of a tagged sentence: its segments, and the phrases within them.

A segment runs from one mark or linking word to the next. In a language with no tagger, every
segment is a fragment and there are no phrases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from nlgkit import Language
from nlgkit_phrasebook.learning.sentences import END, Sentence, Token, facts_of, padded
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word

NOMINAL = frozenset(["noun", "name", "number"])
MODIFYING = frozenset(["adjective", "adverb", "participle", "gerund"])
LINKING = frozenset(["conjunction", "subordinator", "relative"])
_PAIRED = frozenset('()[]«»"*_“”„')
VERBAL = frozenset(["verb", "infinitive", "participle", "gerund"])
SEPARATORS = frozenset(",;:—–，、；：")
_BRACKETS = {"(": ")", "[": "]", "“": "”", "«": "»", "„": "“", "（": "）"}


class Segment(NamedTuple):
    start: int
    # Where its marks and linking words end.
    body: int
    end: int
    # A predicate has a verb and no subject: "and costs £9".
    kind: Literal["clause", "predicate", "subordinate", "relative", "fragment"]


def is_glued(sentence: Sentence, at: int) -> bool:
    """Whether a token is written as one with the token before it."""
    if not 0 < at < len(sentence) or sentence[at].space:
        return False
    a, b = sentence[at - 1].key, sentence[at].key
    # "3:2" is one figure.
    is_score = b == ":" and [(t.tag, t.space) for t in sentence[at + 1 : at + 2]] == [
        ("number", "")
    ]
    if b == "–" or is_score:
        return True
    unspaced = not (a + b).isascii() and not any(token.space for token in sentence)
    return not (b in CLAUSE_ENDS or a == "(" or "<" in (a[0], b[0]) or a[0] == "\n" or unspaced)


def is_balanced(tokens: Sequence[Token]) -> bool:
    keys = [token.key for token in tokens]
    tags = [key for key in keys if len(key) > 2 and key[0] == "<"]
    if not tags and _PAIRED.isdisjoint(keys):
        return True
    closing = sum(tag[1] == "/" for tag in tags)
    return (
        all(keys.count(a) == keys.count(b) for a, b in ("()", "[]", "«»"))
        and not any(sum(map(keys.count, marks)) % 2 for marks in ('"', "*", "_", "“”„"))
        and 2 * closing == len(tags)
        and not (tags and tags[0][1] == "/")
    )


def has_verb(tokens: Sequence[Token]) -> bool:
    return any(token.tag == "verb" for token in tokens)


def lone_words(sentence: Sentence) -> set[str]:
    """The words that stand alone after a mark or a conjunction: "…, and [slept]."."""
    keys = padded(sentence) if sentence else ()
    return {
        token.key
        for before, token, after in zip(sentence, sentence[1:], keys[3:], strict=False)
        if before.key in SEPARATORS or before.tag == "conjunction"
        if (after in SEPARATORS or after == END) and token.key.isalpha()
    }


class Parse:
    def __init__(self, sentence: Sentence, language: Language) -> None:
        self.sentence, self._language = sentence, language
        # Its length without its full stop.
        self.size = len(padded(sentence)) - 2
        # What stands in brackets or quotes is one unit.
        self.enclosed = dict(self._enclosed())
        self._inside = {at for start, end in self.enclosed.items() for at in range(start + 1, end)}
        self.segments = list(self._segments())

    @cached_property
    def main(self) -> Segment:
        """The segment that the others hang on."""
        finite = (each for each in self.segments if each.kind in ("clause", "predicate"))
        return next(finite, self.segments[0])

    def segment_at(self, at: int) -> Segment:
        return next((each for each in self.segments if at < each.end), self.segments[-1])

    def tag(self, at: int) -> str:
        return self.sentence[at].tag if 0 <= at < self.size else "mark"

    def links(self, segment: Segment) -> set[str]:
        """The marks that open a segment, and the tags of its linking words."""
        tokens = self.sentence[segment.start : segment.body]
        words = (t.tag if t.tag in LINKING else "conjunction" for t in tokens if is_word(t.key))
        return {*words, *(token.key for token in tokens if not is_word(token.key))}

    def subject_end(self, segment: Segment) -> int:
        """Where the plain noun phrase or pronoun ends that a clause opens with, or 0."""
        end = self.noun_phrase_end(segment.body, segment.end)
        if self.tag(segment.body) == "pronoun":
            end = segment.body + 1
        return end if end > segment.body and self.tag(end) in ("verb", "adverb") else 0

    def noun_phrase_end(self, start: int, limit: int) -> int:
        """Where the noun phrase that starts here ends. That is `start` if none does."""
        at, end = start, start
        while at < limit:
            token, tag, headed = self.sentence[at], self.tag(at), end > start
            if at in self.enclosed and not headed and token.key != "(":
                at = end = self.enclosed[at]
                continue
            if is_glued(self.sentence, at) and at > start:
                end = at + 1 if end == at or tag in NOMINAL else end
            elif token.says and at > start and token.says == self.sentence[at - 1].says:
                if tag in ("verb", "infinitive"):
                    break
                end = at + 1 if tag in NOMINAL or end == at else end
            elif tag in NOMINAL or (tag == "mark" and self._is_sign(at)):
                end = at + 1
            elif tag in MODIFYING and headed and not self._language.adjectives_first:
                if tag != "adjective":
                    break
                end = at + 1
            elif tag in MODIFYING:
                if headed and tag != "adjective":
                    break
            elif tag not in ("determiner", "negation") or headed:
                break
            at += 1
        return end

    def is_nominal(self, segment: Segment) -> bool:
        opens = self.noun_phrase_end(segment.body, segment.end) > segment.body
        return segment.kind == "fragment" and opens

    @cached_property
    def prepositional(self) -> list[tuple[int, int]]:
        """Each preposition with its noun phrase, and with those that follow it in turn."""
        found = []
        for segment in self.segments:
            ends: dict[int, list[int]] = {}
            for at in reversed(range(segment.body, segment.end)):
                if self.tag(at) == "preposition" and at not in self._inside:
                    end = self.noun_phrase_end(at + 1, segment.end)
                    end = self.enclosed.get(end, end) if self.is_bracket(end) else end
                    # "Because of" opens one phrase.
                    ends[at] = [end] * (end > at + 1) + ends.get(end, [])
                    if self.tag(at - 1) != "preposition":
                        found += [(at, each) for each in ends[at]]
        return found

    @cached_property
    def noun_phrases(self) -> list[tuple[int, int]]:
        found = []
        for segment in self.segments:
            at = segment.body
            while at < segment.end:
                end = self.noun_phrase_end(at, segment.end)
                if end > at:
                    found.append((at, end))
                at = max(end, at + 1)
        return found

    def is_bracket(self, at: int) -> bool:
        return at < self.size and self.sentence[at].key == "("

    def _is_sign(self, at: int) -> bool:
        """ "£", "%" and "×" belong to their numbers."""
        key = self.sentence[at].key
        beside = "number" in (self.tag(at - 1), self.tag(at + 1))
        return beside and key not in CLAUSE_ENDS and key[0] not in "<\n" and key not in _BRACKETS

    def _enclosed(self) -> Iterator[tuple[int, int]]:
        keys, at = [token.key for token in self.sentence], 0
        while at < len(keys):
            if (closer := _BRACKETS.get(keys[at])) and closer in keys[at + 1 :]:
                end = keys.index(closer, at + 1) + 1
                yield at, end
                at = end - 1
            at += 1

    def _segments(self) -> Iterator[Segment]:
        starts, body = [0], {0: 0}
        for at in range(self.size):
            if self._is_link(at):
                if body[starts[-1]] != at:
                    starts.append(at)
                body[starts[-1]] = at + 1
        for start, end in zip(starts, [*starts[1:], self.size], strict=True):
            yield Segment(start, body[start], end, self._kind(start, body[start], end))

    def _is_link(self, at: int) -> bool:
        sentence, token = self.sentence, self.sentence[at]
        if at in self._inside or is_glued(sentence, at):
            return False
        if token.tag == "preposition" and self.tag(at + 1) == "relative":
            return True
        if token.key in self._language.conjunctions and at and sentence[at - 1].key in SEPARATORS:
            return True
        if token.key not in SEPARATORS and token.tag not in LINKING:
            return False
        if 0 < at < self.size - 1 and set(sentence[at - 1].says) & set(sentence[at + 1].says):
            return bool(sentence[at - 1].slot)
        # "A calm, friendly dog"
        if token.key == "," or token.tag == "conjunction":
            first = at - 1
            while self.tag(first) in ("adjective", "adverb"):
                first -= 1
            opened = self.tag(first) == "determiner" and first < at - 1
            return not (opened and self._language.adjectives_first)
        return True

    def _kind(
        self, start: int, body: int, end: int
    ) -> Literal["clause", "predicate", "subordinate", "relative", "fragment"]:
        links = {token.tag for token in self.sentence[start:body]}
        own = [at for at in range(body, end) if at not in self._inside]
        verb = next((at for at in own if self.tag(at) == "verb"), None)
        if "relative" in links:
            return "relative"
        if verb is None:
            return "fragment"
        if "subordinator" in links or (start and self.tag(body) == "gerund" and verb > body + 1):
            return "subordinate"
        # "We'll" holds its own subject.
        prefix, mark, _ = self.sentence[verb].key.partition("'")
        fused = bool(mark) and prefix in self._language.function_words - self._language.auxiliaries
        before = self.sentence[body:verb]
        subject = any(t.tag in NOMINAL or t.tag in ("pronoun", "determiner") for t in before)
        return "clause" if fused or subject or facts_of(before) else "predicate"
