"""Where a value in words stands in a text: copied, respelt, shortened or inflected."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.learning.alignment.searching import Found, Write, fold, is_whole, occurrences

# Not formats: a value with another ending, a value inside a longer word, and a code's number.
INFLECTED, AFFIXED, NUMBERED = ("(inflected)",), ("(affixed)",), ("(numbered)",)
_NUMBERED_CODE = re.compile(r"[A-Z]{1,2}(\d)")

_WORD = re.compile(r"\w+")
# Not signs such as £ and %, which a text may put in words.
_MARK = r"[ _.,:;!?'\"“”()/&–—-]"
_MARKS = re.compile(f"{_MARK}+")


@lru_cache(maxsize=1 << 16)
def _bare(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@lru_cache(maxsize=1 << 12)
def _squeezed(text: str) -> str:
    return _MARKS.sub("", text if text.isascii() else _bare(text))


def _respelt(value: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where a value stands with other accents, spaces or marks: "St. Loë" as "St Loe"."""
    letters = _squeezed(value)
    if len(letters) > 3 and letters in _squeezed(folded):
        first, *_, last = (re.escape(each) for each in re.split(f"(?:(?!{_MARK}).)+", value))
        pattern = (
            f"(?:{first})?" + f"{_MARK}{{0,3}}?".join(map(re.escape, letters)) + f"(?:{last})?"
        )
        for match in re.finditer(pattern, "".join(_bare(c)[:1] or c for c in folded)):
            if is_whole(folded, *match.span()):
                yield match.span()


@lru_cache(maxsize=1 << 16)
def inflects(base: str, word: str) -> bool:
    """Whether a word looks like `base` with another ending."""
    if base == word or not (base.isalpha() and word.isalpha()):
        return base == word
    base, word = _bare(base), _bare(word)
    stem = max(3, len(base) - 2, len(word) - 3)
    return len(base) >= stem and base[:stem] == word[:stem]


def _starts_other_name(value: str, following: str) -> bool:
    """The "Frau" of "Frau Ostertag" is not that of "Frau Nowotny"."""
    word = following[:1] == " " and _WORD.match(following, 1)
    return bool(word and word[0].istitle() and word[0] not in value)


class WordFinder:
    def __init__(self, language: Language, write: Write) -> None:
        self._language, self._write = language, write
        self._other_forms = lru_cache(maxsize=1 << 14)(self._write_others)

    def find(self, value: str, text: str, folded: str) -> Iterator[Found]:
        plain = fold(value)
        # "A" as a grade is not the article.
        exact = len(value) < 3 or plain in self._language.function_words
        found = False
        forms = [plain, plain.replace("_", " "), plain.replace("_", ". ", 1)]
        forms += [plain.replace(" ", "-"), plain.replace(" ", ", ")]
        if " & " in plain:
            forms += [plain.replace("&", word) for word in sorted(self._language.conjunctions)]
        for form in dict.fromkeys(forms):
            for start, end in occurrences(folded, form):
                if not exact or text[start:end] == value:
                    found = True
                    yield start, end, (), 1 if exact else 9
        # "The Men's 2s" for `M2`
        if not found and (code := _NUMBERED_CODE.fullmatch(value)):
            yield from ((*span, NUMBERED, 2) for span in occurrences(folded, code[1]))
        if exact:
            if not found and not value.isascii():
                yield from ((*span, AFFIXED, 2) for span in occurrences(folded, plain, False))
            return
        # A code such as MAREE is worded, not copied.
        is_code = value.isalpha() and (value.isupper() or value.islower())
        for span in () if found or is_code else _respelt(plain, folded):
            found = True
            yield *span, (), 9
        for family, form in self._other_forms(value):
            is_part = family[-1] in ("first", "last")
            for start, end in occurrences(folded, form):
                # A name keeps its capitals, and "van Aerle" may gain one.
                if family[-1] == "first" and _starts_other_name(value, text[end:]):
                    continue
                if not is_part or not text[start:end].islower():
                    found |= not is_part
                    yield start, end, family, 2 if is_part or family == ("plural",) else 9
        if not found:
            bases, words = _WORD.findall(plain), _word_spans(folded)
            if value.lower() == value.upper():
                yield from ((*span, AFFIXED, 2) for span in occurrences(folded, plain, False))
            elif plain in folded:
                # A compound, or the word that a code is short for: "Jazzkonzert", "PREM".
                for word, start, end in words:
                    if word.startswith(plain) or (len(plain) > 3 and word.endswith(plain)):
                        yield start, end, INFLECTED, 2
            for at in range(len(words) - len(bases) + 1) if bases and plain[:2] in folded else ():
                run = words[at : at + len(bases)]
                if all(inflects(base, word) for base, (word, _, _) in zip(bases, run, strict=True)):
                    yield run[0][1], run[-1][2], INFLECTED, 2

    def _write_others(self, value: str) -> list[tuple[Format, str]]:
        """Its plural, its parts if it is a name, and "June" for "Jun"."""
        families: list[Format] = [("plural",), ("full",)]
        if self._language.adjective_forms(value) and self._is_adjective(value):
            families += [(f"form {name}",) for name in self._language.adjective_forms(value)]
        if " " in value and not value.islower() and not re.search(r"[;+]|\b\d+$", value):
            turned = ("turned",) * (value.count(", ") == 1)
            families += [turned, *((*turned, each) for each in ("first", "last", "initials"))]
        forms = ((family, fold(self._write(family, value) or "")) for family in families)
        plain = (fold(value), *self._language.function_words)
        return [(family, form) for family, form in forms if len(form) > 1 and form not in plain]

    def _is_adjective(self, value: str) -> bool:
        return self._language.tag([value], [""])[0] in ("adjective", "participle")


@lru_cache(maxsize=16)
def _word_spans(folded: str) -> list[tuple[str, int, int]]:
    return [(match[0], *match.span()) for match in _WORD.finditer(folded)]
