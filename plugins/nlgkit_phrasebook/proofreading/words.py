"""A text as words that can be compared: stems, each with its sentence and its clause."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from nlgkit import Language
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, key_of, split

_GROUPED = re.compile(r"\d{1,3}([ \u00a0\u202f]\d{3})+([.,]\d+)?")
_MINUS = re.compile(r"(?<![\w%])[-−][^\w\s]?$")
# A word's stem, and whether its clause is negated.
Signed: TypeAlias = tuple[str, bool]


class Word(NamedTuple):
    text: str
    # Its stem, or the digits of a number.
    key: str
    sentence: int
    clause: int
    # Neither a number nor a function word.
    is_content: bool
    is_negation: bool
    # Its offset in the text.
    start: int


class Text:
    def __init__(self, text: str, language: Language) -> None:
        self._text = text
        self.words = list(_words(text, language))
        self.keys = [each.key for each in self.words]
        self.starts: dict[str, list[int]] = {}
        for index, key in enumerate(self.keys):
            self.starts.setdefault(key, []).append(index)
        self.numerals = [at for at, key in enumerate(self.keys) if key[0].isdecimal()]

    def find(self, keys: list[str]) -> Sequence[range]:
        """Where these words stand in a row."""
        if not (starts := keys and self.starts.get(keys[0])):
            return ()
        return [range(n, n + len(keys)) for n in starts if self.keys[n : n + len(keys)] == keys]

    def show(self, span: range) -> str:
        return " ".join(self.words[index].text for index in span)

    def is_negative(self, at: int) -> bool:
        """Whether a minus sign stands right before a word, and no word before that."""
        start = self.words[at].start
        return bool(_MINUS.search(self._text[max(0, start - 3) : start]))

    def beside(self, span: range) -> list[str]:
        """The words before and after some others in their sentence, as "from _" and "_ km"."""
        words, found = self.words, []
        if span.start and words[span.start - 1].sentence == words[span.start].sentence:
            found.append(f"{self.keys[span.start - 1]} _")
        if span.stop < len(words) and words[span.stop].sentence == words[span.start].sentence:
            found.append(f"_ {self.keys[span.stop]}")
        return found


def signed(words: Sequence[Word]) -> dict[Signed, str]:
    """The content words and numbers, each with its spelling."""
    negated = {each.clause for each in words if each.is_negation}
    return {
        (each.key, each.clause in negated): each.text
        for each in words
        if each.is_content or each.key[0].isdecimal()
    }


def _words(text: str, language: Language) -> Iterator[Word]:
    sentence = clause = done = 0
    last = ""
    for start, end in split(text, language):
        if start < done:
            continue
        if text[start].isdecimal() and (grouped := _GROUPED.match(text, start)):
            end = done = end if text[grouped.end() :][:1].isdecimal() else grouped.end()
        key, stem, is_content = _analysed(token := text[start:end], language)
        if not stem:
            ends = key in SENTENCE_ENDS and last not in language.abbreviations
            sentence += key[0] == "\n" or (ends and not text[end : end + 1].isalnum())
            clause += key in CLAUSE_ENDS or key[0] == "\n"
            continue
        clause += key in language.conjunctions
        yield Word(token, stem, sentence, clause, is_content, key in language.negations, start)
        last = key


@lru_cache(maxsize=1 << 15)
def _analysed(token: str, language: Language) -> tuple[str, str, bool]:
    """A token in lower case, its stem unless it is a mark, and whether it has content."""
    key = key_of(token)
    if not key[0].isalnum():
        return key, "", False
    is_content = not (key[0].isdecimal() or key in language.function_words)
    return key, (is_content and language.stem(key)) or key, is_content
