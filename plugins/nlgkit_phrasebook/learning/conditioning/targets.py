"""The words of a sentence that may agree, each with the nouns that may control it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nlgkit import Language
from nlgkit_phrasebook.learning.conditioning.subjects import subject_of
from nlgkit_phrasebook.learning.grammar import Parse, is_glued

# Controllers outside the sentence: whatever the text is about, or the person that it addresses.
TOPIC, PERSON = -1, -2
_NOUNS = ("noun", "name")
_QUALITIES = ("adjective", "participle")
_IN_PREDICATE = ("adverb", "negation", "infinitive", *_QUALITIES)


class Target(NamedTuple):
    at: int
    # The places of the nouns that it may agree with, the likeliest first.
    controllers: tuple[int, ...]
    # Whether it stands in its noun's phrase.
    is_attributive: bool = False


class Targets:
    def __init__(self, parse: Parse, language: Language) -> None:
        self._parse, self._sentence, self._language = parse, parse.sentence, language
        self._heads = {
            range(self._start(start, head), end): head
            for start, end in parse.noun_phrases
            for head in [self._head(start, end)]
            if head is not None
        }

    def __iter__(self) -> Iterator[Target]:
        for at in range(self._parse.size):
            token, tag = self._sentence[at], self._parse.tag(at)
            phrase = next((each for each in self._heads if at in each), None)
            if any(start < at < end for start, end in self._parse.enclosed.items()) and not phrase:
                continue
            if phrase and tag in ("determiner", *_QUALITIES):
                yield from self._attributive(at, phrase)
            elif tag == "verb":
                yield Target(at, self._subject(at))
            elif tag == "pronoun" and token.key not in self._language.gendered:
                yield Target(at, self._antecedents(at))
            elif tag == "relative":
                yield Target(at, self._related(at))
            elif tag in _QUALITIES and self._language.copulas:
                before = next((each for each in self._heads if each.stop == at), None)
                # In "servi avec du {pain} chaud", it may be either noun's.
                if not (before and self._is_governed(before)):
                    yield Target(at, self._described(at))

    def _head(self, start: int, end: int) -> int | None:
        nouns = [at for at in range(start, end) if self._parse.tag(at) in _NOUNS]
        if self._language.adjectives_first:
            # "Das {marke} Fahrrad" and "der {ort}-Kurs", but "die Filiale {ort}".
            common = (
                at for at in nouns if self._parse.tag(at) == "noun" or is_glued(self._sentence, at)
            )
            nouns = [*common][-1:] or nouns
        return next(iter(nouns), None)

    def _start(self, start: int, head: int) -> int:
        """In "prête le {date}" and "baguée {bague}", the first word is no part of the phrase."""
        tags = [self._parse.tag(at) for at in range(start, head)]
        if "determiner" in tags:
            return start + tags.index("determiner")
        return head if "participle" in tags and not self._language.adjectives_first else start

    def _is_governed(self, phrase: range) -> bool:
        return self._parse.tag(phrase.start - 1) == "preposition"

    def _attributive(self, at: int, phrase: range) -> Iterator[Target]:
        head = self._heads[phrase]
        # In "un verre de {vin} frais" it may be either noun's.
        is_nested = self._is_governed(phrase) and self._parse.tag(phrase.start - 2) in _NOUNS
        if at < head or not (self._language.adjectives_first or is_nested):
            yield Target(at, (head,), is_attributive=True)

    def _free_heads(self, before: int) -> list[int]:
        """The heads of the noun phrases that no preposition governs, in order."""
        return [
            head
            for phrase, head in self._heads.items()
            if phrase.stop <= before and not self._is_governed(phrase)
        ]

    def _antecedents(self, pronoun: int) -> tuple[int, ...]:
        start = self._parse.segment_at(pronoun).start
        return *self._free_heads(start)[:1], TOPIC

    def _related(self, at: int) -> tuple[int, ...]:
        """The nouns that the relative clause around a place may describe."""
        start = self._parse.segment_at(at).start
        nearest = [head for phrase, head in self._heads.items() if phrase.stop == start]
        return *nearest, *self._free_heads(start)[-1:]

    def _subject(self, verb: int) -> tuple[int, ...]:
        parse, language = self._parse, self._language
        segment = parse.segment_at(verb)
        places = subject_of(parse, verb)
        if not language.agreement(self._sentence[verb].key, "verb"):
            return (PERSON,)
        if segment.kind == "relative" and (places is None or places.start > verb):
            return self._related(verb)
        if (
            places is None
            or self._sentence[places.start].key in language.clitics - language.articles
        ):
            return (TOPIC,)
        if parse.tag(places.start) == "pronoun":
            is_third = self._sentence[places.start].key in language.pronouns
            return (places.start,) * is_third
        # "{a} und {b} sind" has two.
        is_joined = (
            parse.tag(places.start - 1) == "conjunction" and parse.tag(places.start - 2) in _NOUNS
        )
        return (self._heads[places],) if places in self._heads and not is_joined else ()

    def _described(self, at: int) -> tuple[int, ...]:
        """What an adjective or a participle outside any noun phrase may describe."""
        parse, sentence, start = self._parse, self._sentence, at
        segment = parse.segment_at(at)
        while start > segment.body and parse.tag(start - 1) in _IN_PREDICATE:
            start -= 1
        if start > segment.body and parse.tag(start - 1) == "verb":
            is_linked = any(
                token.key in self._language.copulas for token in sentence[start - 1 : at]
            )
            return (*self._subject(start - 1), PERSON) if is_linked else ()
        before = next((each for each in self._heads if each.stop == start), None)
        if before and start > segment.body:
            return (self._heads[before],)
        if start > segment.body or sentence[at].key in self._language.copulas:
            return ()
        # "Prêts [et payés]"
        if parse.tag(start - 1) == "conjunction" and parse.tag(start - 2) in _QUALITIES:
            phrase = next((each for each in self._heads if start - 2 in each), None)
            return (self._heads[phrase],) if phrase else self._described(start - 2)
        verbs = (n for n in range(parse.main.body, parse.main.end) if parse.tag(n) == "verb")
        subject = next(map(self._subject, verbs), ())
        earlier = self._free_heads(segment.start)
        if ":" in parse.links(segment):
            return (TOPIC,)
        if parse.main.start > at:
            return *earlier[:1], *subject, TOPIC
        return *earlier[-1:], *subject, *earlier[:1], TOPIC
