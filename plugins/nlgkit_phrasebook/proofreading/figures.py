"""Numbers that are no value of the row: fixed wording, worked-out figures, or unbacked."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import combinations, product

from nlgkit.records import Number, spell
from nlgkit_phrasebook.formats.dates import as_date
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.values import is_amount, items_of
from nlgkit_phrasebook.proofreading.words import Word

_TIME = re.compile(r"\d{1,3}(:[0-5]\d){1,2}(\.\d{1,3})?")
_MOST_OPERANDS = 40
# A figure with this many digits is no sum or difference by chance.
_TELLING_DIGITS = 3


def unbacked_numbers(reading: TextReading) -> Iterator[str]:
    usage, columns = reading.index.usage, reading.book.columns
    if reading.lacks_a_part or any(columns[name].kind == "number" for name in reading.lacking):
        # Any spare number may be the one that the row lacks, whatever else would give it.
        yield from (word.text for word in _spare(reading, fixed=False, counted=False))
        return
    for word in _spare(reading):
        is_telling = (
            not usage.words or sum(map(str.isdecimal, word.key.strip("0.,"))) >= _TELLING_DIGITS
        )
        if not any(is_telling or pair in usage.operands for pair in _sources(word, reading)):
            yield word.text


def misplaced_numbers(reading: TextReading) -> Iterator[str]:
    """Those that have, on every side, the neighbours of a column with no mention of its own.

    Another value may back one by chance, as a disk of 2 TB backs "only 2 left".
    """
    numeric = (name for name, each in reading.book.columns.items() if each.kind == "number")
    names = [n for n in numeric if n not in reading.operands and not reading.has_own_place(n)]
    for name, at in product(names, reading.text.numerals):
        span, owners = range(at, at + 1), reading.covered.get(at, ())
        fit = reading.fit(name, span)
        if not fit or fit < len(reading.sides(span)) or reading.is_phrase(at):
            continue
        # Where the value is not found, a free number may be it in another unit.
        is_other = owners or name not in reading.row or (fit == 2 and name in reading.mentions)
        if is_other and all(reading.fit(each, span) < fit for each in owners):
            yield reading.text.show(span)


def unbacked_dates(reading: TextReading) -> Iterator[str]:
    """A month, or a day of one, that the row lacks, though the day equals some other value."""
    text, row = reading.text, reading.row
    yield from (text.words[n].text for n in reading.unknown if text.keys[n] in reading.index.months)
    if not any(each.kind == "date" for each in reading.book.columns.values()):
        return
    for at in text.numerals:
        is_date = any(as_date(row[name]) for name in reading.covered.get(at, ()))
        if len(text.keys[at]) > 2 or is_date or reading.is_phrase(at):
            continue
        # "3 de mayo" has a function word between the two.
        between = [w for w in text.words[at + 1 : at + 2] if not w.is_content and w.key.isalpha()]
        month = at + 1 + len(between)
        is_month = not reading.index.months.isdisjoint(text.keys[month : month + 1])
        is_free = is_month and month not in reading.covered
        if is_free and (not between or text.words[month].clause == text.words[at].clause):
            yield text.show(range(at, month + 1))


def worked_out(reading: TextReading) -> set[tuple[str, str]]:
    """The pairs of columns that may have given a figure of the text."""
    return {pair for word in _spare(reading, fixed=False) for pair in _sources(word, reading)}


def _spare(reading: TextReading, fixed: bool = True, counted: bool = True) -> Iterator[Word]:
    """Digits that are no value, no part of one, no count of a list and no fixed wording."""
    counts = [len(each) for each in reading.row.values() if counted and isinstance(each, tuple)]
    for at, word in enumerate(reading.text.words):
        if at in reading.covered or not word.key[0].isdecimal() or word.key in reading.backed:
            continue
        uses = reading.index.words.get(word.key, ())
        tests = ([c for c in own if c.feature.test in ("value", "given")] for own in uses)
        is_fixed = any(map(reading.hold, tests)) or (fixed and reading.is_usual_number(at))
        if not (is_fixed or any(is_amount(word.key, each) for each in counts)):
            yield word


def _sources(word: Word, reading: TextReading) -> Iterator[tuple[str, str]]:
    """The pairs of numbers whose sum, difference or percent change a word gives."""
    yield from _gaps(word, reading)
    numbers = [
        (name, each.value)
        for name, value in sorted(reading.row.items())
        for each in items_of(value)
        if isinstance(each, Number) and name not in reading.operands
    ]
    for (first, a), (second, b) in combinations(numbers[:_MOST_OPERANDS], 2):
        changes = [(x - y) / y * 100 for x, y in ((a, b), (b, a)) if y]
        if any(is_amount(word.key, each) for each in (a - b, a + b)) or any(
            is_amount(word.key, each, may_round=True) for each in changes
        ):
            yield first, second


def _gaps(word: Word, reading: TextReading) -> Iterator[tuple[str, str]]:
    """The pairs of times whose gap, in their last unit, a word gives: 7:28.3 and 7:32.9 for 4.6."""
    times = [
        (name, reduce(lambda total, part: 60 * total + part, map(float, value.split(":"))))
        for name, value in sorted((n, spell(v)) for n, v in reading.row.items())
        if _TIME.fullmatch(value) and name not in reading.operands
    ]
    for (first, a), (second, b) in combinations(times[:_MOST_OPERANDS], 2):
        if is_amount(word.key, a - b):
            yield first, second
