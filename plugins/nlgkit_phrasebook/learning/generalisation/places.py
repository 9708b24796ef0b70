"""The spans of a sentence that others could replace, and the kind of place that each is in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.fitting import object_of
from nlgkit_phrasebook.learning.grammar import (
    NOMINAL,
    VERBAL,
    Parse,
    has_verb,
    is_balanced,
    is_glued,
)
from nlgkit_phrasebook.learning.sentences import END, START, Sentence, facts_of
from nlgkit_phrasebook.settings import LONGEST_SPAN
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, is_word

# Stands for any token before a span, where its category is enough.
ANYWHERE = "(anywhere)"


class Place(NamedTuple):
    facts: frozenset[str]
    # A kind of phrase such as "clause", or else the token that follows.
    category: str
    # What else spans must share to stand here.
    shape: Hashable
    before: str


class _Phrase(NamedTuple):
    start: int
    end: int
    category: str
    role: Hashable = ()
    # It has one form wherever it stands.
    is_free: bool = True


class Places:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language = corpus, corpus.language
        self._worded = {name for name, gram in corpus.wordings if not gram[-1].startswith("{")}
        self.of = cache(self._of)

    def _of(self, sentence: Sentence) -> dict[tuple[int, int], list[Place]]:
        """The spans that can be swapped, each with its places, the most exact first."""
        parse, found = self._corpus.parse(sentence), defaultdict(list)
        keys = [f"<{t.says[0]}>" if t.is_wording else t.key for t in sentence]
        keys = [START, *keys[: parse.size], END, END]
        for start, end, after in self._framed(parse, keys):
            span = sentence[start:end]
            # "Rose" can give way to "fell", and "in der" to "im", but no word to another kind.
            tags = tuple(t.tag for t in span if self._corpus.vocabulary.is_content(t.key))
            kind = has_verb(span) if is_worded(span) or self._is_wordable(span) else tags
            shape = kind, self._case(parse, start), self._object(parse, start, end)
            found[start, end].append(Place(facts_of(span), f"before {after}", shape, keys[start]))
        phrases = [*_segments(parse), *_endings(parse), *self._nouns(parse), *self._words(parse)]
        for start, end, category, role, is_free in phrases:
            span = sentence[start:end]
            may_differ = is_worded(span) or category in ("clause", "predicate")
            if may_differ and (facts := facts_of(span)) and self._is_unit(sentence, start, end):
                own = found[start, end]
                own.append(Place(facts, category, (role, self._case(parse, start)), keys[start]))
                own += [Place(facts, category, role, ANYWHERE)] * is_free
        return found

    def _object(self, parse: Parse, start: int, end: int) -> str:
        is_said = is_worded(parse.sentence[start:end])
        return object_of(parse, start, end, self._corpus) if is_said else ""

    def _case(self, parse: Parse, at: int) -> str:
        """The preposition that may decide the endings within a noun phrase."""
        if not (self._language.has_genders and self._language.adjectives_first):
            return ""
        start = next((low for low, high in parse.noun_phrases if low < at < high), 0)
        return parse.sentence[start - 1].key if parse.tag(start - 1) == "preposition" else ""

    def _is_wordable(self, span: Sentence) -> bool:
        """Whether a span copies a column that other texts put in words."""
        said, slotted = self._corpus.said, self._corpus.slotted
        return any(
            t.slot and said[t.slot.name] & ~slotted[t.slot.name]
            for t in span
            if t.slot and t.slot.name in self._worded
        )

    def _framed(self, parse: Parse, keys: list[str]) -> Iterator[tuple[int, int, str]]:
        """Short spans that say a column or hold a condition, each with what follows it."""
        sentence, size, language = parse.sentence, parse.size, self._language
        edges = [not is_glued(sentence, at) or "-" in keys[at : at + 2] for at in range(size + 1)]
        for start in (at for at in range(size) if edges[at]):
            for end in range(start + 1, min(size, start + LONGEST_SPAN) + 1):
                last, after = sentence[end - 1], keys[end + 1]
                links = last.key in CLAUSE_ENDS or last.key in language.conjunctions
                if last.claim or (links and not last.says):
                    break
                if edges[end] and self._is_tidy(sentence, start, end):
                    if not is_word(after) and after[0] not in "{<(" and after not in CLAUSE_ENDS:
                        after += keys[end + 2]  # "£" alone does not show which amount follows
                    elif parse.segment_at(end - 1).end == end and parse.tag(start - 1) != "mark":
                        after = END if facts_of(sentence[start:end]) else after
                    yield start, end, after

    def _is_tidy(self, sentence: Sentence, start: int, end: int) -> bool:
        span = sentence[start:end]
        if not facts_of(span):
            is_short = len(span) <= 2 and not any(token.slot for token in span)
            return is_short and any(token.conditions for token in span)
        others = [token for token in span if not token.says]
        loose = sum(self._corpus.vocabulary.is_content(token.key) for token in others)
        return (
            loose <= (1 if not is_worded(span) else 2 if start else 0)
            and not has_verb(others)
            and self._is_unit(sentence, start, end)
        )

    def _is_unit(self, sentence: Sentence, start: int, end: int) -> bool:
        """Whether a span holds all the words for what it says, and little else."""
        span, facts = sentence[start:end], facts_of(sentence[start:end])
        names = {name for token in span if not token.slot for name in token.says}
        # "Moderately [priced French]": a word of the next value's stays with that.
        beside = sentence[max(0, start - 1) : start] + sentence[end : end + 1]
        others = {name for token in beside if not token.slot for name in token.says} - facts
        tested = (c for token in span if token.says for c in token.conditions)
        bound = {f.name for f, outcomes, _ in tested if f.test == "value" and len(outcomes) == 1}
        return (
            len(facts) <= 2
            and (not is_glued(sentence, start) or sentence[start - 1].key not in "'’")
            and bound.isdisjoint(others)
            and len(span) <= LONGEST_SPAN
            and not any(token.claim for token in span)
            and not any(n in facts for t in sentence[:start] + sentence[end:] for n in t.says)
            and not any(self._corpus.is_two_faced(span, name) for name in names)
            and is_balanced(span)
        )

    def _nouns(self, parse: Parse) -> Iterator[_Phrase]:
        sentence = parse.sentence
        for start, end in parse.noun_phrases:
            tag = parse.tag(start - 1)
            governor = sentence[start - 1].key if tag in VERBAL else tag
            role = governor, parse.tag(end) == "verb" and sentence[end].key
            # "On a dry morning", but "in the rain".
            is_name = all(t.tag in ("name", "determiner", "mark") for t in sentence[start:end])
            is_bound = tag == "conjunction" or (tag == "preposition" and not is_name)
            yield _Phrase(start, end, "noun", role, not (self._language.has_genders or is_bound))

    def _words(self, parse: Parse) -> Iterator[_Phrase]:
        """The nouns and adjectives that say a value."""
        sentence = parse.sentence
        for name in sorted({name for token in sentence if not token.slot for name in token.says}):
            places = [at for at, token in enumerate(sentence) if name in token.says]
            start, end = places[0], places[-1] + 1
            tags = {parse.tag(at) for at in range(start, end)} - {"mark", "adverb", "negation"}
            if not tags or tags - {*NOMINAL, "adjective", "participle"} or is_glued(sentence, end):
                continue
            modifies = parse.tag(end) in {*NOMINAL, "adjective"}
            kind = "modifier" if modifies else parse.tag(end - 1) in NOMINAL
            low = next((a for a, b in parse.noun_phrases if a <= start < b), start)
            verb = parse.tag(start - 1) in VERBAL and sentence[start - 1].key
            # "Is the champion" leaves no room for "the first round".
            is_argument = parse.tag(low - 1) == "verb" or parse.tag(end) == "verb"
            role = kind, parse.tag(low) == "determiner" or verb, is_argument and not modifies
            is_name = "name" in tags and not any(t.text.islower() for t in sentence[start:end])
            yield _Phrase(start, end, "words", role, is_name or not self._language.has_genders)


def is_worded(span: Sentence) -> bool:
    return any(token.is_wording for token in span)


def _segments(parse: Parse) -> Iterator[_Phrase]:
    for segment, following in zip(parse.segments, [*parse.segments[1:], None], strict=True):
        start, body, end, kind = segment
        if following and following.kind in ("predicate", "relative"):
            continue
        if body < end and kind in ("clause", "predicate"):
            yield _Phrase(body, end, kind, is_free=kind == "clause" or bool(start))
        elif kind == "fragment" and (tag := parse.tag(body)) not in ("", "mark"):
            opener = "nominal" if tag in {*NOMINAL, "determiner", "adjective"} else tag
            yield _Phrase(body, end, kind, (opener, not start), False)


def _endings(parse: Parse) -> Iterator[_Phrase]:
    yield from (_Phrase(*each, "prepositional") for each in parse.prepositional)
    # "Because of a fault" can give way to "because someone fell ill".
    last = parse.segments[-1]
    starts = [start for start, end in parse.prepositional if end == parse.size]
    for start in [last.start] if last.kind == "subordinate" else starts:
        if parse.tag(start) != "mark":
            yield _Phrase(start, parse.size, "ending")
