"""Texts to tokens and back, for any language."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

# Scripts that are written without spaces, where each character is a token: Thai, Lao, Burmese,
# Khmer, kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# `\w` lacks combining marks, which Latin, Hebrew, Arabic and Indic words hold.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d"
LETTER = rf"(?:[^\W{UNSPACED}]|[{_MARKS}])"
_TOKEN = re.compile(
    rf"(?:(?<![^\s(])-(?=\d))?(?:\d+(?:[.,:]\d+)+{LETTER}*|{LETTER}+(?:['’-]{LETTER}+)*)|\S"
)
_WORD = rf"(?:(?![\d_]){LETTER})+"
_FINE_TOKEN = re.compile(
    rf"</?[a-zA-Z][^<>]*>|&#?\w+;|\n\s*\n|\n|\d+(?:[.,]\d+)*|{_WORD}(?:['’]{_WORD})?|\S"
)
_UNSPACED = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
SENTENCE_ENDS = frozenset(".!?。！？؟।")
# The words that every n-gram table begins with, and their ids.
MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)


def find_tokens(text: str, *, fine: bool = False) -> Iterator[re.Match[str]]:
    """Words, numbers and punctuation marks, with their offsets.

    "-5", "10kg" and "two-room" are one token each, unless the tokens are `fine`. A line break and
    an HTML tag are then tokens too.
    """
    return (_FINE_TOKEN if fine else _TOKEN).finditer(text)


def tokenise(text: str) -> list[str]:
    """The tokens of `find_tokens`, in lower case."""
    return _TOKEN.findall(text.lower())


def is_punctuation(token: str) -> bool:
    return not any(character.isalnum() for character in token)


def is_unspaced(text: str) -> bool:
    """Whether the text is mostly in a script that has no spaces between words."""
    letters = [character for character in text if character.isalpha()]
    return 3 * sum(1 for letter in letters if _UNSPACED.match(letter)) > len(letters)


def one_line(text: str) -> str:
    """The text with one space between its words, and none around them."""
    return " ".join(text.split())


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def _words_in_context(texts: Iterable[str]) -> Counter[tuple[str | None, str, str | None]]:
    """What stands between spaces, with its neighbours. A space at a text's edge gives ""."""
    counts: Counter[tuple[str | None, str, str | None]] = Counter()
    for text in texts:
        words = [""] * text[:1].isspace() + text.split() + [""] * text[-1:].isspace()
        counts.update(zip([None, *words], words, [*words[1:], None], strict=False))
    return counts


@frozen
class Orthography:
    """The casing and spacing of some texts, for writing tokens as they would."""

    # Token -> its usual form inside a sentence, where that is not lower case.
    forms: dict[str, str]
    no_space_before: tuple[str, ...]
    no_space_after: tuple[str, ...]
    capital_start: bool

    @classmethod
    def learn(cls, texts: Iterable[str]) -> Orthography:
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        before: Counter[str] = Counter()
        after: Counter[str] = Counter()
        capitals = 0
        for (previous, word, following), count in _words_in_context(texts).items():
            starts = not previous or previous[-1] in SENTENCE_ENDS
            for match in find_tokens(word):
                token = match[0]
                if len(token) == 1 and not token.isalnum():
                    if match.start() or previous is not None:
                        before[token] += count if match.start() else -count
                    if match.end() < len(word) or following is not None:
                        after[token] += count if match.end() < len(word) else -count
                elif starts:
                    capitals += count * (token[0].isupper() - token[0].islower())
                else:
                    forms[token.lower()][token] += count
                starts = token in SENTENCE_ENDS
        usual = {token: seen.most_common(1)[0][0] for token, seen in forms.items()}
        return cls(
            {token: form for token, form in usual.items() if form != token},
            tuple(+before),
            tuple(+after),
            capitals > 0,
        )

    def write(self, tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
        """The text, and where each token starts and ends in it."""
        text, offsets, previous = "", [], ""
        for token in tokens:
            form = self.forms.get(token, token)
            if self.capital_start and (not previous or previous in SENTENCE_ENDS):
                form = capitalise(form)
            if previous and self._spaced(previous, token):
                text += " "
            offsets.append((len(text), len(text) + len(form)))
            text, previous = text + form, token
        return text, offsets

    def _spaced(self, left: str, right: str) -> bool:
        if left in self.no_space_after or right in self.no_space_before:
            return False
        return not (_UNSPACED.match(left[-1:]) or _UNSPACED.match(right[:1]))
