"""Numbers and times that a text puts in other words: "twice", "midday", "a dozen"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from nlgkit import Language
from nlgkit.records import Number, Value, spell
from nlgkit_phrasebook.formats.dates import as_clock
from nlgkit_phrasebook.learning.alignment.candidates import Candidate
from nlgkit_phrasebook.learning.alignment.searching import fold, occurrences
from nlgkit_phrasebook.learning.alignment.words import INFLECTED
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import SUPPORT

_TOKEN = re.compile(r"\w+|\S")
_LONGEST = 3
_PERIODS: dict[int | None, str] = {0: "midnight", 720: "noon"}
# That the rows with some words should all have one value.
_MOST_CHANCE = 0.05


def with_paraphrases(
    resolved: list[list[Candidate]], rows: Sequence[Row], texts: Sequence[str], language: Language
) -> list[list[Candidate]]:
    """Add the words that stand where a column's values do, and only ever for one value."""
    places: dict[str, list[tuple[int, Candidate]]] = defaultdict(list)
    for number, (own, row) in enumerate(zip(resolved, rows, strict=True)):
        for each in own:
            if each.family == ("time",) or isinstance(row[each.name], Number):
                places[each.name].append((number, each))
    resolved = [list(own) for own in resolved]
    for name, said in places.items():
        numbers = {number for number, _ in said}
        silent = [n for n, row in enumerate(rows) if name in row and n not in numbers]
        if len(said) < SUPPORT or not silent:
            continue
        frames = {_frame(fold(texts[number]), *each[:2]) for number, each in said}
        is_timed = any(each.family == ("time",) for _, each in said)
        values = Counter(spell(row[name]) for row in rows if name in row)
        found: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for number in silent:
            text, named = fold(texts[number]), _name_of(rows[number][name], language)
            for start, end in {*_gaps(text, frames, language), *occurrences(text, named)}:
                found[text[start:end]].append((number, start, end))
        for words, spans in sorted(found.items(), key=lambda pair: len(pair[0])):
            value = rows[spans[0][0]][name]
            chance = (values[spell(value)] / values.total()) ** len({n for n, _, _ in spans})
            users = (row for row, text in zip(rows, texts, strict=True) if _has(text, words))
            # Another column may have the same words for the same value.
            if words != _name_of(value, language) and not (
                spans[1:]
                and chance < _MOST_CHANCE
                and all(rows[number][name] == value for number, _, _ in spans)
                and all(value in row.values() for row in users)
            ):
                continue
            for number, start, end in spans:
                # "Noon" is a format wherever other times can stand.
                is_time = as_clock(value) is not None and is_timed
                fits = is_time and _frame(fold(texts[number]), start, end) in frames
                own = resolved[number]
                if all(each.end <= start or each.start >= end for each in own):
                    own.append(Candidate(start, end, name, ("time",) if fits else INFLECTED))
    return [sorted(own) for own in resolved]


def _has(text: str, words: str) -> bool:
    return any(occurrences(fold(text), words))


def _name_of(value: Value, language: Language) -> str:
    """CLDR's word for noon or midnight."""
    period = _PERIODS.get(as_clock(value))
    return fold(language.locale.day_periods["format"]["wide"].get(period, ""))


def _frame(text: str, start: int, end: int) -> tuple[str, str]:
    """The word or mark on either side. A text starts and ends with a full stop."""
    left, right = _TOKEN.findall(text, max(0, start - 30), start), _TOKEN.search(text, end)
    return left[-1] if left else ".", right[0] if right else "."


def _gaps(text: str, frames: set[tuple[str, str]], language: Language) -> Iterator[tuple[int, int]]:
    """The short runs of words inside a known frame."""
    tokens = list(_TOKEN.finditer(text))
    keys = [".", *(each[0] for each in tokens), "."]
    lefts = {left for left, _ in frames}
    for at in (at for at in range(len(tokens)) if keys[at] in lefts):
        for size in range(1, min(_LONGEST, len(tokens) - at) + 1):
            words, frame = keys[at + 1 : at + 1 + size], (keys[at], keys[at + 1 + size])
            if (
                frame in frames
                and any(map(str.isalpha, frame))
                and all(map(str.isalpha, words))
                and not language.function_words.issuperset(words)
            ):
                yield tokens[at].start(), tokens[at + size - 1].end()
