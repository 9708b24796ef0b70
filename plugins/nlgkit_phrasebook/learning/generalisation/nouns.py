"""What a noun needs when it stands in for another: its number, and its article."""

from __future__ import annotations

from collections.abc import Iterator

from nlgkit import Language
from nlgkit_phrasebook.book import Format, Slot
from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import NOMINAL, VERBAL, has_verb
from nlgkit_phrasebook.learning.sentences import Sentence, Token, padded


def singulars(
    sentence: Sentence, corpus: Corpus
) -> Iterator[tuple[int, int, tuple[Sentence, ...]]]:
    """The singular for each plural after a count, where no example counts one: "1 bedroom"."""
    language = corpus.language
    # With no genders, an adjective between the two stays as it is.
    reach = 1 + (language.adjectives_first and not language.has_genders)
    for at, token in enumerate(sentence):
        counts = [
            c for c in token.conditions if c.feature.test == "count" and "one" not in c.outcomes
        ]
        is_counted = len(counts) == 1 and any(t.slot for t in sentence[max(0, at - reach) : at])
        if not is_counted or token.tag in VERBAL or not (text := language.singular(token.text)):
            continue
        is_described = any(t.tag in ("adjective", "participle") for t in sentence[at + 1 : at + 2])
        if language.has_genders and is_described and not corpus.used(text.casefold()):
            continue
        one = counts[0]._replace(outcomes=frozenset(["one"]))
        conditions = token.conditions - {counts[0]} | {one}
        noun = token._replace(key=text.casefold(), text=text, conditions=conditions)
        number = sentence[at - 1]
        if not (number.slot and number.slot.name == one.feature.name):
            yield at, at + 1, ((noun,),)
        elif slot := _slot_for_one(number.slot, padded(sentence)[at - 1], noun, one, corpus):
            if slot == number.slot:
                yield at, at + 1, ((noun,),)
            else:
                yield at - 1, at + 1, ((number._replace(slot=slot), noun),)


def _slot_for_one(
    count: Slot, before: str, noun: Token, one: Condition, corpus: Corpus
) -> Slot | None:
    """How a count of one is written before a noun: "1", "une". None where that takes a case."""
    language, rows = corpus.language, corpus.evidence.holding([one])

    def format(slot: Slot) -> Format:
        return slot.format or corpus.formats[slot.name]

    def in_words(slot: Slot) -> bool:
        return any(each.startswith("words") for each in format(slot))

    ones = [
        (token.slot, padded(sentence)[at : at + 3 : 2])
        for sentence, used in corpus.uses.items()
        if used & rows
        for at, token in enumerate(sentence)
        if token.slot and token.slot.name == count.name
    ]
    if shown := [slot for slot, beside in ones if beside == (before, noun.key)]:
        return shown[0]
    if not (in_words(count) or (ones and all(in_words(slot) for slot, _ in ones))):
        return count
    if not language.has_genders:
        return count if in_words(count) else ones[0][0]
    forms, article = language.number_words(1), (language.article(noun.text) or "").strip()
    if language.has_cases or article not in forms:
        return None
    spelt = format(count if in_words(count) else ones[0][0])
    word = f"words {forms.index(article) + 1}"
    return count._replace(format=tuple(word if f.startswith("words") else f for f in spelt))


def keeps_article(
    sentence: Sentence, start: int, end: int, other: Sentence, language: Language
) -> bool:
    """Whether a noun that replaces another suits the article before it, or can do without one."""
    span = sentence[start:end]
    # The tagger takes a compound such as "semi-final" for an adjective.
    heads = [each[-1] for each in (span, other)]
    is_head = all(each.tag not in NOMINAL for each in sentence[end : end + 1])
    tags = ("noun", "adjective") if is_head and language.adjectives_first else ("noun",)
    if heads[0].tag not in tags or heads[1].tag != "noun" or any(each.slot for each in heads):
        return True
    if span[0].tag == "determiner":
        is_bare = len(other) == 1 and language.article(other[0].text)
        return not (is_bare and has_verb(sentence))
    before = (t for t in reversed(sentence[:start]) if t.tag not in {*NOMINAL, "adjective"})
    word = next((token.key for token in before), "")
    is_agreeing = word in language.articles & language.agreeing and not language.has_genders
    old, new = (language.noun_class(each.text) for each in heads)
    return not (is_agreeing and (old, new) == ("singular", "plural"))
