"""A text as words that can be compared: stems, each with its sentence and its clause."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgkit import Language
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.tokens import CLAUSE_ENDS, key_of, split

_GROUPED = re.compile(r"\d{1,3}([ \u00a0\u202f]\d{3})+([.,]\d+)?")


class Word(NamedTuple):
    text: str
    # Its stem, or the digits of a number.
    key: str
    sentence: int
    clause: int
    # Neither a number nor a function word.
    is_content: bool
    is_negation: bool
    # A minus sign stands right before it, and no word before that.
    is_negative: bool


class Text:
    def __init__(self, text: str, language: Language) -> None:
        self.words = list(_words(text, language))
        self.keys = [each.key for each in self.words]
        self._starts: dict[str, list[int]] = {}
        for index, key in enumerate(self.keys):
            self._starts.setdefault(key, []).append(index)

    def find(self, keys: Sequence[str]) -> list[range]:
        """Where these words stand in a row."""
        starts = self._starts.get(keys[0], ()) if keys else ()
        return [range(n, n + len(keys)) for n in starts if self.keys[n : n + len(keys)] == [*keys]]

    def show(self, span: range) -> str:
        return " ".join(self.words[index].text for index in span)


def _words(text: str, language: Language) -> Iterator[Word]:
    sentence = clause = done = 0
    last = ""
    for start, end in split(text, language):
        if start < done:
            continue
        if grouped := _GROUPED.match(text, start):
            end = done = end if text[grouped.end() :][:1].isdecimal() else grouped.end()
        key = key_of(text[start:end])
        if not key[0].isalnum():
            ends = key in SENTENCE_ENDS and last not in language.abbreviations
            sentence += key[0] == "\n" or (ends and not text[end : end + 1].isalnum())
            clause += key in CLAUSE_ENDS or key[0] == "\n"
            continue
        clause += key in language.conjunctions
        is_content = not (key[0].isdecimal() or key in language.function_words)
        minus = re.search(r"(?<![\w%])[-−][^\w\s]?$", text[max(0, start - 3) : start])
        stem = language.stem(key) if is_content else key
        negation = key in language.negations
        yield Word(text[start:end], stem, sentence, clause, is_content, negation, bool(minus))
        last = key
