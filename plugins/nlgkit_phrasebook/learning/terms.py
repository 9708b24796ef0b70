"""Words as statistics know them: by their stems, and apart when they are negated."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise, takewhile
from typing import TypeAlias

from nlgkit import Language
from nlgkit_phrasebook.learning.alignment.words import inflects
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.sentences import END, START, Gram, Sentence, facts_of
from nlgkit_phrasebook.settings import STEM_LETTERS
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, header_words, is_word

DENIED = "¬"
# Something about where a word stands, such as ("before", "with"). None stands for anywhere.
Context: TypeAlias = tuple[str, str] | None
# A negation reaches this many tokens. A language with no stemmer keeps this many letters.
_SCOPE, _PREFIX = 4, 6


def is_header(name: str, key: str) -> bool:
    """Whether a word is in a column's name, which may cut it short: `auto_renew`."""
    words = (word for word in header_words(name) if len(word) > 2)
    return any(inflects(word, key) or (len(word) > 3 and key.startswith(word)) for word in words)


def _spelt_out(name: str, keys: Collection[str]) -> str:
    """A column's name, and the texts' words that it runs together: `hasusbport`."""

    def parts(word: str) -> list[str]:
        for cut in range(3, len(word) - 2):
            head, tail = word[:cut], word[cut:]
            if head in keys and (rest := parts(tail) or [tail] * (tail in keys)):
                return [head, *rest]
        return []

    return " ".join([name, *(part for word in header_words(name) for part in parts(word))])


class Vocabulary:
    def __init__(
        self,
        language: Language,
        columns: Iterable[str],
        measures: Iterable[str],
        keys: Iterable[str],
    ) -> None:
        """`measures` are the names of numbers, dates and times, and `keys` the texts' tokens."""
        self.language, self.columns = language, tuple(columns)
        self.measures = frozenset(measures)
        keys = frozenset(keys)
        self._headers = {name: _spelt_out(name, keys) for name in self.columns}
        self.stem, self.columns_named = cache(self._stem), cache(self._columns_named)
        self.meanings, self.means = cache(language.meanings), cache(self._means)
        self.is_content = cache(self._is_content)
        self._kinds, self.families = cache(self._kinds_of), cache(self._families)
        stems = {self.stem(key): self._kinds(key) for key in sorted(keys) if self.is_content(key)}
        self._members: dict[str, set[str]] = defaultdict(set)
        for stem, kinds in stems.items():
            for kind in kinds:
                self._members[kind].add(stem)

    def root(self, key: str) -> str:
        """A word's first letters, which join it to its compounds: "Karte", "Kartenzahlung"."""
        return self.stem(key)[:STEM_LETTERS]

    def _kinds_of(self, key: str) -> list[str]:
        return [self.root(key), *sorted(self.meanings(key))] if key.isalpha() else []

    def _families(self, key: str) -> list[str]:
        """A key for each set of the texts' stems with a word's root, or one of its meanings."""
        sets = (sorted(self._members[kind]) for kind in self._kinds(key))
        return sorted({"≈".join(each) for each in sets if len(each) > 1})

    def _means(self, key: str, name: str) -> bool:
        """Whether a word shares a meaning with a word of a name or a value."""
        own = self.meanings(key) - {"none", "missing"}
        return any(own & self.meanings(word) for word in header_words(name))

    def _is_content(self, key: str) -> bool:
        return is_word(key) and key not in self.language.function_words

    def is_plain(self, key: str) -> bool:
        return not self.is_content(key) or self.language.sense(key) == "plain"

    def _stem(self, key: str) -> str:
        if not key.isalpha() or not self.is_content(key):
            return key
        # With no plugin, a word's first letters stand for it.
        return self.language.stem(key) if self.language.function_words else key[:_PREFIX]

    def _columns_named(self, key: str) -> frozenset[str]:
        """The columns whose names have a word."""
        if not self.is_content(key):
            return frozenset()
        return frozenset(
            name
            for name, header in self._headers.items()
            if is_header(header, key) or self.stem(key) in map(self.stem, header_words(header))
        )


class Terms:
    """A sentence's terms, and where each stands."""

    def __init__(self, sentence: Sentence, vocabulary: Vocabulary) -> None:
        self.sentence, self._vocabulary = sentence, vocabulary
        language, keys = vocabulary.language, [token.key for token in sentence]
        # The places of its content words, and the columns that each token names.
        self.words = [
            at
            for at, key in enumerate(keys)
            if vocabulary.is_content(key) and key not in language.gendered
        ]
        self.names = list(map(vocabulary.columns_named, keys))
        self.slots: dict[str, list[int]] = {}
        self.said: dict[str, list[int]] = {}
        for at, token in enumerate(sentence):
            for name in (token.slot.name,) if token.slot else token.says:
                (self.slots if token.slot else self.said).setdefault(name, []).append(at)
        # A mark or a conjunction is a clause of its own.
        breaks = [key in CLAUSE_ENDS or key in language.conjunctions for key in keys]
        starts = [at for at in range(len(keys)) if not at or breaks[at] or breaks[at - 1]]
        self._spans = [range(*each) for each in pairwise([*starts, len(keys)])]
        self._clause = [span for span in self._spans for _ in span]
        self._negations = dict(self._negated())
        self.terms = [
            DENIED * (at in self._negations) + vocabulary.stem(k) for at, k in enumerate(keys)
        ]
        self._clause_words: dict[int, list[Context]] = {}
        self.around = cache(self.contexts)

    def _negated(self) -> Iterator[tuple[int, int]]:
        """The place of each word that a negation bears on, and of that negation."""
        for at, token in enumerate(self.sentence):
            if token.key in self._vocabulary.language.negations:
                reach = range(at + 1, min(at + 1 + _SCOPE, self._clause[at].stop))
                scope = takewhile(lambda place: not self.sentence[place].slot, reach)
                yield from ((place, at) for place in scope if place in self.words)

    @cached_property
    def runs(self) -> list[tuple[int, int, Gram]]:
        """Each word, and each two or three words, that could say something."""
        sentence, words = self.sentence, self.words
        spans = [(at, at + 1) for at in words]
        for at in range(1, len(sentence)):
            is_pair = at - 1 in self._clause[at] and all(
                is_word(t.key) for t in sentence[at - 1 : at + 1]
            )
            spans += [(at - 1, at + 1)] * (is_pair and (at - 1 in words or at in words))
            # "Buildings and contents"
            is_link = sentence[at].key in self._vocabulary.language.conjunctions
            spans += [(at - 1, at + 2)] * (is_link and at - 1 in words and at + 1 in words)
            # "By and by" has no word that says anything alone.
            ends = [t for t in sentence[at - 1 : at + 2 : 2] if t.key.isalpha()]
            spans += [(at - 1, at + 2)] * (
                is_link and len(ends) == 2 and ends[0].key == ends[1].key
            )
        found = [(start, end, tuple(self.terms[start:end])) for start, end in spans]
        # "From {city}" tells that a flight arrives, though "from" alone does not.
        for at, (token, following) in enumerate(pairwise(sentence)):
            if token.tag == "preposition" and following.slot and following.tag == "name":
                found.append((at, at + 1, (f"{token.key} {following.key}",)))
        # "Closed" may tell what "close" does not.
        forms = (at for at in words if sentence[at].tag in ("verb", "participle"))
        found += [
            (at, at + 1, (f"{self.terms[at]} {sentence[at].key}",))
            for at in forms
            if self.terms[at] != sentence[at].key
        ]
        return found + [
            (at, at + 1, (DENIED * (at in self._negations) + family,))
            for at in words
            for family in self._vocabulary.families(sentence[at].key)
        ]

    @cached_property
    def clauses(self) -> list[tuple[Gram, range]]:
        """Each clause's terms, and their places."""
        return [self.clause_at(span.start) for span in self._spans]

    def clause_at(self, at: int) -> tuple[Gram, range]:
        span = self._clause[at]
        return tuple(self.terms[span.start : span.stop]), span

    def is_unit(self, start: int, end: int) -> bool:
        """Whether a run has only a number's unit, and a word of grammar: "m² in"."""
        before = self.sentence[start - 1]
        follows_number = bool(start and before.slot and before.tag == "number")
        return follows_number and end - start == 2 and start + 1 not in self.words

    def greets(self, at: int) -> bool:
        """Whether a token is in a greeting, and is no title: "[Dear] Mr {name},"."""
        span = self._clause[at]
        own, mark = self.sentence[: span.stop], self.sentence[span.stop : span.stop + 1]
        is_address = not span.start and own[-1].tag == "name" and [t.key for t in mark] == [","]
        is_title = at == span.stop - 2 and own[at].tag in ("noun", "name")
        return is_address and not is_title and not any(token.tag in VERBAL for token in own)

    def has_slot(self, at: int) -> bool:
        """Whether a token's clause has a slot."""
        return any(self.sentence[place].slot for place in self._clause[at])

    def measures_beside(self, at: int) -> list[str]:
        """The amounts and times in a token's clause."""
        measures = (name for name in self.slots if name in self._vocabulary.measures)
        return [name for name in measures if any(n in self._clause[at] for n in self.slots[name])]

    def named(self, at: int) -> frozenset[str]:
        """The columns that a token's clause names."""
        return frozenset().union(*(self.names[place] for place in self._clause[at]))

    def with_negation(self, start: int, end: int) -> tuple[int, int]:
        """A stretch, widened to the negation that bears on it: "[not] open", "open [or not]"."""
        before = [self._negations[at] for at in range(start, end) if at in self._negations]
        for at in () if before else range(end, min(end + _SCOPE, self._clause[start].stop)):
            is_free = not facts_of(self.sentence[end : at + _SCOPE])
            is_free &= self.sentence[at].tag != "verb"  # "didn't" denies what follows it
            if is_free and self.sentence[at].key in self._vocabulary.language.negations:
                return start, at + 1
        return min([start, *before]), end

    def is_denied(self, at: int) -> bool:
        """Whether a token's clause has a negation."""
        negations = self._vocabulary.language.negations
        return any(self.sentence[place].key in negations for place in self._clause[at])

    def contexts(self, start: int, end: int) -> Sequence[Sequence[Context]]:
        """Its part of speech, the token and the slot on each side, and its clause's words."""
        sentence, articles = self.sentence, self._vocabulary.language.articles
        before, after = sentence[start - 1 :: -1] if start else (), sentence[end:]
        return (
            [("tag", "verb" if sentence[end - 1].tag in VERBAL else sentence[end - 1].tag)],
            [("before", next((t.key for t in before if t.key not in articles), START))],
            [("after", after[0].key if after else END)],
            [("slot before", next((t.slot.name for t in before if t.slot), START))],
            [("slot after", next((t.slot.name for t in after if t.slot), END))],
            self._words_of(self._clause[start]),
        )

    def _words_of(self, clause: range) -> list[Context]:
        if clause.start not in self._clause_words:
            words = (self.terms[at].lstrip(DENIED) for at in self.words if at in clause)
            self._clause_words[clause.start] = [("word", each) for each in dict.fromkeys(words)]
        return self._clause_words[clause.start]
