"""Finding the head of a noun phrase."""

from __future__ import annotations

import re
from typing import NamedTuple

from nlgkit_languages.edges import plain

_WORD = re.compile(r"[^\s,;:()]+")
_ASIDE = re.compile(r",\s|[;:(]|\s[-–—]\s")
_COUNT = re.compile(r"\d+(?:[.,]\d+)*[x×]?")
_SIZES = frozenset(["XS", "S", "M", "L", "XL", "XXL", "II", "III", "IV"])


class Word(NamedTuple):
    text: str
    start: int

    @property
    def key(self) -> str:
        return plain(self.text)

    @property
    def last_part(self) -> Word:
        """The "shirt" of "T-shirt"."""
        cut = self.text.rfind("-") + 1
        return Word(self.text[cut:], self.start + cut)

    def replaced(self, phrase: str, form: str) -> str:
        """The phrase with a lower-case form of this word in its place. Capitals are kept."""
        cased = "".join(
            new.upper() if old.isupper() else new for old, new in zip(self.text, form, strict=False)
        )
        ending = form[len(cased) :]
        if len(self.text) > 4 and self.text.isupper():
            ending = ending.upper()
        return phrase[: self.start] + cased + ending + phrase[self.start + len(self.text) :]


def core_words(phrase: str, stops: frozenset[str]) -> list[Word]:
    """The words before any preposition, aside or size: "rain coat" of "rain coat XL with hood"."""
    end = aside.start() if (aside := _ASIDE.search(phrase)) else len(phrase)
    found: list[Word] = []
    for match in _WORD.finditer(phrase, 0, end):
        key = plain(match[0])
        if found and (key in stops or key[:2] in stops & {"d'", "l'"}):
            break
        found.append(Word(match[0], match.start()))
    while len(found) > 1 and (found[-1].text in _SIZES or found[-1].text[0].isdigit()):
        found.pop()
    return found


def is_count(word: Word, numerals: frozenset[str]) -> bool:
    """True of "2" and "two", but not of "2-year" or "10%"."""
    return word.key in numerals or bool(_COUNT.fullmatch(word.text))
