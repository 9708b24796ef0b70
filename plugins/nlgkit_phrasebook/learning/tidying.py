"""Mending a writer's slips of capitals and spaces, where the other texts outvote them."""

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
