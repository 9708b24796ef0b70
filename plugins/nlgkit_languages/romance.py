"""Noun phrases whose head comes first, as in French and Spanish."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import cast

from nlgkit import NounClass, Tag
from nlgkit_languages.edges import plain
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import Paradigm, paradigm
from nlgkit_languages.phrases import Word, core_words, is_count
from nlgkit_languages.tagging import Tagging

CLASSES: tuple[NounClass, ...] = ("masculine", "feminine", "masculine plural", "feminine plural")


class Romance(Tagging):
    """A subclass gives its tables, `regular_plural` and `regular_forms`."""

    noun_classes = CLASSES
    # The paradigms of determiners, pronouns and irregular adjectives.
    listed_forms: Mapping[str, Sequence[Paradigm]]
    # What each determiner tells of its noun. French "les" tells only the number.
    determiners: Mapping[str, NounClass]
    numerals: frozenset[str]
    # Adjectives that stand before their noun.
    leading: frozenset[str]
    # Words after a noun that have no plural, such as some colours.
    invariable: frozenset[str]
    # The article of each class, and that of a mass noun under "masculine mass".
    indefinite: Mapping[str, str]

    @property
    def lexicon(self) -> Lexicon:
        raise NotImplementedError

    def regular_plural(self, word: str) -> str | None:
        raise NotImplementedError

    def regular_forms(self, adjective: str) -> Sequence[str | None]:
        """The form for each class, given any one of them."""
        raise NotImplementedError

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> Sequence[Paradigm]:
        word = plain(words[at])
        if word in self.listed_forms or tags[at] not in ("adjective", "participle"):
            return self.listed_forms.get(word, [])
        forms = [word] * 4 if word in self.invariable else self.regular_forms(word)
        return [paradigm(CLASSES, forms)] if word.isalpha() and forms else []

    def is_adjective(self, word: str) -> bool:
        return not self.vocabulary.listed(word).keys().isdisjoint(["adjective", "participle"])

    def noun(self, word: str) -> Noun:
        noun = self.lexicon.find(word)
        if noun.listed:
            return noun
        if "-" in word:
            return self.noun(word.partition("-")[0])._replace(plural=None)
        if word.endswith("s") and not noun.noun_class:
            gender = self.lexicon.find(word[:-1]).noun_class.removesuffix(" plural")
            return Noun(cast(NounClass, gender and f"{gender} plural"), plural=word)
        return noun

    def noun_class(self, phrase: str) -> NounClass:
        before, noun, _ = self._parsed(phrase)
        told = self.determiners.get(before[0].key, "") if before else ""
        if told == "plural":
            gender = noun.noun_class.removesuffix(" plural")
            return cast(NounClass, gender and f"{gender} plural")
        return told or noun.noun_class

    def article(self, phrase: str) -> str | None:
        before, noun, _ = self._parsed(phrase)
        if before and before[0].key not in self.leading:
            return ""
        return self.indefinite.get(noun.noun_class + " mass" * noun.mass)

    def plural(self, phrase: str) -> str | None:
        before, noun, rest = self._parsed(phrase)
        if noun.is_plural:
            return phrase
        if not noun.plural or any(word.key not in self.leading for word in before):
            return None
        forms = {rest[0]: noun.plural}
        for word in (*before, *rest[1:]):
            if word.key in self.invariable or not word.text.isalpha():
                continue
            if word in rest and not word.text.islower():
                continue  # A name: "chambre Deluxe".
            form = self.regular_plural(word.key)
            # A second noun may or may not agree: "coins cuisine", "canapés lits".
            if not form or (word in rest and self.lexicon.find(word.key).listed):
                return None
            forms[word] = form
        for word in sorted(forms, key=lambda word: -word.start):
            phrase = word.replaced(phrase, forms[word])
        return phrase

    def _parsed(self, phrase: str) -> tuple[list[Word], Noun, list[Word]]:
        """The words before the head, what is known of the head, and the words from it on."""
        found = core_words(phrase, self.prepositions | self.conjunctions | self.negations)
        # "En ligne" is no noun phrase.
        if found[1:] and found[0].key in self.prepositions - self.determiners.keys():
            return [], Noun(), []
        if found and found[0].key.startswith("l'") and len(found[0].text) > 2:
            text, start = found[0]
            found[:1] = [Word(text[:2], start), Word(text[2:], start + 2)]
        for index, word in enumerate(found):
            leads = word.key in self.determiners or word.key in self.leading
            if word is found[-1] or not (leads or is_count(word, self.numerals)):
                noun = self.noun(word.key)
                # An ending says nothing of an abbreviation.
                if word.text.isupper() and not noun.listed and len(word.text) < 5:
                    noun = Noun()
                return found[:index], noun, found[index:]
        return [], Noun(), []
