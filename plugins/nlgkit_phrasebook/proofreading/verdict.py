"""What is missing from a text, what has no backing, and what contradicts its row.

- Missing: a required column that is said neither by its value, in the book's format or a usual one,
  nor by the words that the book or its examples have for it. Unless the option `require` names it,
  a value that over 15% of the examples leave out is not demanded. Nor is one that an example gives
  only by a difference, where the text does too.
- Unbacked: a number that is no value, nor a sum, difference or percent change of two, nor the gap
  between two times; a date or month that the row lacks; another row's value; an unknown name; a new
  item joined to a list; words for an empty column, or a number or new words in its place; a
  sentence with no value and mostly new words.
- Contradicted: words that go with another value, order or sign; negated words; a wrong minus; a
  value in another column's place.
"""

from collections.abc import Mapping
from itertools import pairwise

from nlgkit.check import Verdict
from nlgkit.records import Value, spell
from nlgkit_phrasebook.proofreading.codes import Evidence, weigh
from nlgkit_phrasebook.proofreading.cues import cues_in
from nlgkit_phrasebook.proofreading.figures import (
    misplaced_numbers,
    unbacked_dates,
    unbacked_numbers,
)
from nlgkit_phrasebook.proofreading.names import claims, misplaced, other_aliases, unbacked_words
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.relations import false_signs, false_words
from nlgkit_phrasebook.proofreading.swaps import swaps
from nlgkit_phrasebook.proofreading.values import items_of
from nlgkit_phrasebook.rows import TYPE

# How many words may part two values of a group's member that has more than those two.
_MEMBER_GAP = 7


def judge(reading: TextReading) -> Verdict:
    cues = cues_in(reading)
    evidence = {name: weigh(name, reading, cues) for name in reading.book.columns}
    missing = [name for name in lacked(reading, evidence) if not _is_spared(name, reading)]
    unbacked, contradicted = misplaced(reading)
    unbacked += [*unbacked_numbers(reading), *unbacked_words(reading), *claims(reading)]
    unbacked += [*unbacked_dates(reading), *misplaced_numbers(reading), *other_aliases(reading)]
    contradicted += [each.text for each in false_words(reading)]
    contradicted += [*false_signs(reading), *swaps(reading)]
    for name, each in evidence.items():
        (contradicted if name in reading.row else unbacked).extend(each.against)
    return Verdict(*(tuple(dict.fromkeys(each)) for each in (missing, unbacked, contradicted)))


def lacked(reading: TextReading, evidence: Mapping[str, Evidence]) -> list[str]:
    """The required columns that a text does not say."""
    operands = reading.operands
    # "first quarter" says `Q1`, through the value that is computed from it alone.
    said = {own[0] for name, own in operands.items() if len(own) == 1 and name in reading.mentions}
    said |= {name for name, each in evidence.items() if each.says_it}
    return [
        name
        for name in reading.engine.planner.names(reading.given.situation.required)
        if name not in (TYPE, *operands) and not (name in said and _is_complete(name, reading))
        if name in reading.mentions or not _may_be_worded(name, reading)
    ]


def _is_spared(name: str, reading: TextReading) -> bool:
    """Whether examples leave a column out, as this text does."""
    usage = reading.index.usage
    if name in reading.mentions or name in reading.engine.required:
        return False
    return name in usage.omitted or (name in usage.implied and name in reading.figured)


def _is_complete(name: str, reading: TextReading) -> bool:
    """A list that is mentioned must have all its items, in any order."""
    value = reading.row[name]
    if not (isinstance(value, tuple) and name in reading.mentions):
        return True
    is_whole = bool(reading.as_written(name, reading.given))
    return is_whole or all(_has_member(each, reading) for each in value)


def _has_member(member: Value, reading: TextReading) -> bool:
    parts = [(each, reading.finder.find_value(reading.text, each)) for each in items_of(member)]
    # "A mug" is one mug.
    found = [spans for each, spans in parts if spans or spell(each) != "1"]
    gap = _MEMBER_GAP * (len(found) > 2)
    return all(found) and all(
        any(max(a.start - b.stop, b.start - a.stop) <= gap for a in first for b in second)
        for first, second in pairwise(found)
    )


def _may_be_worded(name: str, reading: TextReading) -> bool:
    """Whether a value that was not found may be said in words that the examples did not teach."""
    usage, label = reading.index.usage, reading.label(name)
    if not usage.words or not reading.may_be_worded(name) or name in reading.engine.required:
        return False
    is_new = bool(reading.unknown) and label not in usage.worded.get(name, ())
    return is_new or label in usage.unsaid.get(name, ())
