"""Words, numbers and marks."""

import re
from functools import lru_cache

from nlgkit import Language
from nlgkit.text import SENTENCE_ENDS, find_tokens

_APOSTROPHE = re.compile("['’]")
_HEADER_WORD = re.compile(r"[^\W\d_]+")
CURRENCIES = frozenset("£$€¥")
CLAUSE_ENDS = SENTENCE_ENDS | frozenset(",;:，；、،—–()")


def split(text: str, language: Language) -> list[tuple[int, int]]:
    """Where each token starts and ends. A line break is a token, and so is an HTML tag."""
    spans = []
    for match in find_tokens(text, fine=True):
        start, end = match.span()
        mark = _APOSTROPHE.search(match[0], 1) if match[0][0].isalpha() else None
        if mark and (key := key_of(match[0])) not in language.function_words:
            # "d'une" parts after its apostrophe, and "Berg's" before it.
            cut = start + mark.start() + (key[: mark.end()] in language.function_words)
            spans.append((start, cut))
            start = cut
        spans.append((start, end))
    return spans


def keys_of(text: str, language: Language) -> list[str]:
    return [key_of(text[start:end]) for start, end in split(text, language)]


def key_of(token: str) -> str:
    return token.casefold().replace("’", "'")


def is_word(key: str) -> bool:
    return key[:1].isalnum()


@lru_cache(maxsize=4096)
def header_words(name: str) -> tuple[str, ...]:
    """The words of a column's name: `familyFriendly` and `family_friendly` have two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(word.casefold() for word in _HEADER_WORD.findall(spaced))
