"""Mending slips of capitals, spaces and parts of speech, where the other texts outvote them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import pairwise

from nlgkit_phrasebook.learning.sentences import Sentence, Text, Token
from nlgkit_phrasebook.settings import SLIP


def tidied(texts: list[Text]) -> list[Text]:
    """ "Chinese Food" becomes "Chinese food", and "2hdmi" "2 hdmi"."""
    sentences = Counter(each for text in texts for each in text)
    forms: dict[Hashable, Counter[tuple[str, str]]] = defaultdict(Counter)
    for sentence, count in sentences.items():
        for before, token in pairwise(sentence):
            forms[before.key, token.key][token.space, token.text] += count

    def mended(before: Token, token: Token) -> Token:
        own = forms[before.key, token.key]
        (space, text), most = own.most_common(1)[0]
        is_slip = own[token.space, token.text] <= SLIP * most and "\n" not in space + token.space
        return token._replace(space=space, text=text) if is_slip else token

    def tidy(sentence: Sentence) -> Sentence:
        return sentence[0], *(mended(*pair) for pair in pairwise(sentence))

    known = {each: tidy(each) for each in sentences}
    return [[known[each] for each in text] for text in texts]


def retagged(texts: list[Text]) -> list[Text]:
    """A tagger may take the last word of "…, no usb ports" for a verb. Most texts show a noun."""
    sentences = Counter(each for text in texts for each in text)
    tags: Counter[tuple[str, str, str]] = Counter()
    for sentence, count in sentences.items():
        for before, token in pairwise(sentence):
            tags[before.key, token.key, token.tag] += count

    def mended(before: Token, token: Token) -> Token:
        nouns, verbs = (tags[before.key, token.key, each] for each in ("noun", "verb"))
        is_slip = token.tag == "verb" and nouns > 2 * verbs
        return token._replace(tag="noun") if is_slip else token

    known = {own: (own[0], *(mended(*pair) for pair in pairwise(own))) for own in sentences}
    return [[known[each] for each in text] for text in texts]
