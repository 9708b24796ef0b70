"""A word that may agree, with the forms that its language has for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from nlgkit import Language, NounClass
from nlgkit_phrasebook.book import Slot
from nlgkit_phrasebook.learning.conditioning.targets import Target, Targets
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import Sentence, Token

_FORM = "form "
# How many of a column's commonest values are tried for one that has every form.
_SAMPLED = 9


class Word(NamedTuple):
    sentence: Sentence
    # The sentence as its language reads it.
    texts: tuple[str, ...]
    target: Target
    # The examples that have it.
    used: int
    # The classes that it is a form for.
    fits: frozenset[NounClass] = frozenset()

    @property
    def token(self) -> Token:
        return self.sentence[self.target.at]

    def form(self, olds: Iterable[NounClass], new: NounClass, language: Language) -> str | None:
        """Its form for a new class, where that is the same whichever of `olds` it was for."""
        tags = [token.tag for token in self.sentence]
        forms = {language.inflect(self.texts, tags, self.target.at, old, new) for old in olds}
        return forms.pop() if len(forms) == 1 else None

    def part(self, form: str, corpus: Corpus) -> str | Slot | None:
        """A form as a book has it: a word in lower case, or an adjective's slot with its filter."""
        slot, own = self.token.slot, self.texts[self.target.at].lower()
        if form == own.replace("’", "'"):
            return slot or own
        if not slot:
            return form
        names = {text: name for name, text in _adjectives(slot, corpus).items()}
        kept = (f for f in slot.format or corpus.formats[slot.name] if not f.startswith(_FORM))
        return slot._replace(format=(*kept, _FORM + names[form])) if form in names else None


def find_words(sentence: Sentence, corpus: Corpus) -> Iterator[Word]:
    language, texts = corpus.language, tuple(_text(token, corpus) for token in sentence)
    for target in Targets(corpus.parse(sentence), language):
        word = Word(sentence, texts, target, corpus.uses[sentence])
        is_known = not word.token.slot or texts[target.at] != word.token.key
        classes = language.noun_classes if target.controllers and is_known else ()
        if fits := frozenset(each for each in classes if word.form([each], each, language)):
            yield word._replace(fits=fits)


def _text(token: Token, corpus: Corpus) -> str:
    """A token's word or, for the slot of an inflected adjective, that of a common value."""
    if not token.slot:
        return token.text
    for each in token.slot.format or corpus.formats[token.slot.name]:
        if each.startswith(_FORM):
            return _adjectives(token.slot, corpus).get(each.removeprefix(_FORM), token.key)
    return token.key


def _adjectives(slot: Slot, corpus: Corpus) -> Mapping[str, str]:
    labels = (label for label, _ in corpus.profile.labels[slot.name].most_common(_SAMPLED))
    forms = map(corpus.language.adjective_forms, labels)
    return max(forms, key=lambda own: len(set(own.values())), default={})
