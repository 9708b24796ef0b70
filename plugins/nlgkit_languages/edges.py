"""The words on each side of the place where two stretches of text meet."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

APOSTROPHES = "'’"
_OPENERS = ' \xa0\u202f*_`"“„‘«([¿¡'
_GAP_ENDS = frozenset(_OPENERS + APOSTROPHES + ">")
# Only tags that stay inside a sentence: no word agrees across `<li>` or `<br>`.
_INLINE = "a|abbr|b|cite|code|em|font|i|mark|q|s|small|span|strong|time|u"
_TAG = re.compile(rf"<(?:{_INLINE})(?:\s[^<>]*)?>", re.IGNORECASE)
_OPENING = re.compile(rf"(?:{_TAG.pattern}|[*_`\"“„‘(\[]|«\s?)*", re.IGNORECASE)
CLOSING = rf"(?:</(?:{_INLINE})>|[*_`])*"
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_WORD = 12


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class TextEnd(NamedTuple):
    """The end of a text: "It is a <b>" is `TextEnd("It is ", "a", " <b>")`."""

    before: str
    word: str
    gap: str

    def replaced(self, word: str) -> str:
        """The text with another last word, in the same case. An elided word takes no space."""
        gap = self.gap.lstrip()
        if self.word[0].isupper():
            shouted = self.word[1:].isupper()
            word = word.upper() if shouted else word[0].upper() + word[1:]
        if word[-1] in APOSTROPHES:
            return self.before + word + gap
        return self.before + word + (" " + gap if gap == self.gap else self.gap)


def last_word(left: str, among: frozenset[str]) -> TextEnd | None:
    """The text's last word, if it is among these and only a space and markup follow it."""
    # Most texts end in a plain word and a space, or in no gap at all.
    if (end := left[-1:]) == " ":
        before, space, last = left[:-1].rpartition(" ")
        if last.isalpha():
            return TextEnd(before + space, last, " ") if last.lower() in among else None
    elif end not in _GAP_ENDS:
        return None
    stem = left.rstrip(_OPENERS)
    while stem.endswith(">") and _TAG.fullmatch(stem, start := max(stem.rfind("<"), 0)):
        stem = stem[:start].rstrip(_OPENERS)
    gap = left[len(stem) :]
    elided = stem.endswith(("'", "’"))
    if not elided and not gap[:1].isspace():
        return None
    backwards = stem[-1 - elided : -_LONGEST_WORD : -1]
    start = len(stem) - elided - len(first_letters(backwards))
    word = stem[start:]
    if plain(word) not in among:
        return None
    # Not the end of "n/a", "5a" or "prenez-le".
    if start and (stem[start - 1].isalnum() or stem[start - 1] in "-/&.@#"):
        return None
    return TextEnd(stem[:start], word, gap)


def split_markup(right: str) -> tuple[str, str]:
    """The markup that opens a text, and the rest: "<b>egg" gives ("<b>", "egg")."""
    if right[:1].isalnum():
        return "", right
    end = match.end() if (match := _OPENING.match(right)) else 0
    return right[:end], right[end:]


def first_letters(text: str) -> str:
    return match[0] if (match := _LETTERS.match(text)) else ""


def plain(word: str) -> str:
    """A word as the word lists have it."""
    return word.lower().replace("’", "'")


def starts_sentence(before: str) -> bool:
    stem = before.rstrip(_OPENERS)
    while stem.endswith(">") and _TAG.fullmatch(stem, start := max(stem.rfind("<"), 0)):
        stem = stem[:start].rstrip(_OPENERS)
    return not stem or stem[-1] in ".!?:…\n\t>•-–—#|" or before.endswith(('"', "“"))


def one_article(edge: TextEnd, right: str) -> tuple[str, str]:
    """Drops a name's own article after the same word: "the " and "The Otter" give "the Otter"."""
    markup, rest = split_markup(right)
    first, _, name = rest.partition(" ")
    if name and plain(first) == plain(edge.word):
        right = markup + name
    return "".join(edge), right


def occurrences(text: str, values: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where these values start a word of the text, in any case."""
    lowered = _same_length_lower(text)
    for value in values:
        if not (value := _same_length_lower(value.strip())):
            continue
        start = lowered.find(value)
        while start >= 0:
            if not text[start - 1 : start].isalnum():
                yield start, start + len(value)
            start = lowered.find(value, start + 1)


def whole_occurrences(text: str, values: Iterable[str]) -> list[tuple[int, int]]:
    """Where values stand as whole words, last first. Of two that overlap, the first or longer."""
    found: list[tuple[int, int]] = []
    for start, end in sorted(occurrences(text, values), key=lambda span: (span[0], -span[1])):
        if not text[end : end + 1].isalpha() and (not found or start >= found[-1][1]):
            found.append((start, end))
    return found[::-1]


def undo_before(text: str, values: Iterable[str], undo: Callable[[str, str], str]) -> str:
    """Replaces the text before each value by `undo(that text, the value)`."""
    limit = len(text)
    for start, end in whole_occurrences(text, values):
        # A value that was itself rewritten, as the word before the next one, has moved.
        if end <= limit:
            left = undo(text[:start], text[start:end])
            limit = start if left == text[:start] else _shared_length(left, text)
            text = left + text[start:]
    return text


def is_quoted(text: str, end: int) -> bool:
    """Whether an apostrophe at `end` would close a quotation."""
    marks = re.findall(r"(?<!\w)['‘](?=\w)(?![st] )|(?<=\S)['’](?!\w)", text[:end])
    return len(marks) % 2 == 1 and bool(re.search(r"(?<!\w)['‘]\w", text[:end]))


def _shared_length(one: str, other: str) -> int:
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))


def _same_length_lower(text: str) -> str:
    # "İ" is the one letter that grows in lower case.
    return plain(text.replace("İ", "I"))
