"""What is missing from a text, what has no backing, and what contradicts its row."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from nlgkit.check import Verdict
from nlgkit.records import Number, Value, spell
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.proofreading.codes import weigh
from nlgkit_phrasebook.proofreading.reading import Reading
from nlgkit_phrasebook.proofreading.swaps import swaps
from nlgkit_phrasebook.proofreading.values import derived, items_of
from nlgkit_phrasebook.proofreading.words import Text
from nlgkit_phrasebook.rows import TYPE

# How many words may part two values of a group's member that has more than those two.
_MEMBER_GAP = 7


def judge(reading: Reading) -> Verdict:
    book, row, operands = reading.book, reading.row, reading.operands
    evidence = {name: weigh(name, reading) for name in book.columns}
    # "first quarter" says `Q1`, through the value that is computed from it alone.
    said = {own[0] for name, own in operands.items() if len(own) == 1 and name in reading.mentions}
    said |= {name for name, each in evidence.items() if each.says_it}
    missing = [
        name
        for name in reading.engine.planner.names(reading.given.situation.required)
        if name not in (TYPE, *operands) and not (name in said and _is_complete(name, reading))
    ]
    values = [item for value in row.values() for item in items_of(value)]
    backed = {key for value in values for key in reading.finder.parts(value)}
    unbacked = [*_numbers(reading, values, backed), *_names(reading, backed), *_claims(reading)]
    contradicted = [*_false_words(reading), *_signs(reading), *swaps(reading)]
    for name, each in evidence.items():
        (contradicted if name in row else unbacked).extend(each.against)
    return Verdict(*(tuple(dict.fromkeys(each)) for each in (missing, unbacked, contradicted)))


def _is_complete(name: str, reading: Reading) -> bool:
    """A list that is mentioned must have all its items, in any order."""
    value = reading.row[name]
    if not (isinstance(value, tuple) and name in reading.mentions):
        return True
    is_whole = bool(reading.as_written(name, reading.given))
    return is_whole or all(_has_member(each, reading) for each in value)


def _has_member(member: Value, reading: Reading) -> bool:
    parts = [(each, reading.finder.find_value(reading.text, each)) for each in items_of(member)]
    # "A mug" is one mug.
    found = [spans for each, spans in parts if spans or spell(each) != "1"]
    gap = _MEMBER_GAP * (len(found) > 2)
    return all(found) and all(
        any(max(a.start - b.stop, b.start - a.stop) <= gap for a in first for b in second)
        for first, second in pairwise(found)
    )


def _numbers(reading: Reading, values: list[Value], backed: set[str]) -> Iterator[str]:
    """Digits that are no value, no fixed wording, and no figure worked out from the row."""
    figures = [*derived([each.value for each in values if isinstance(each, Number)])]
    figures += [(len(each), False) for each in reading.row.values() if isinstance(each, tuple)]
    for word in {each.key: each for each in reading.rest}.values():
        if not word.key[0].isdecimal() or word.key in backed:
            continue
        uses = reading.index.words.get(word.key, ())
        tests = ([c for c in own if c.feature.test in ("value", "given")] for own in uses)
        alone = Text(word.text, reading.engine.language)
        is_figure = any(reading.finder.amounts(alone, *each) for each in figures)
        if not (is_figure or any(map(reading.hold, tests))):
            yield word.text


def _names(reading: Reading, backed: set[str]) -> Iterator[str]:
    """Other rows' values, and names that are in neither the row nor the book."""
    text = reading.text
    new = {
        at
        for at, word in enumerate(text.words)
        if word.is_content and at not in reading.covered
        if word.key not in reading.index.words and word.key not in backed
    }
    known = (value for column in reading.book.columns.values() for value in column.values)
    spans = [span for span in reading.finder.find(text, known) if not new.isdisjoint(span)]
    yield from map(text.show, spans)
    for at in sorted(new.difference(*spans)) if reading.index.names_have_capitals else ():
        word = text.words[at]
        is_inner = at and text.words[at - 1].sentence == word.sentence
        if is_inner and word.text.istitle() and len(word.text) > 1:
            yield word.text


def _claims(reading: Reading) -> Iterator[str]:
    """Sentences with no value in them, and mostly words that the book does not have."""
    numbered = enumerate(reading.text.words)
    for _, own in groupby(numbered, key=lambda pair: pair[1].sentence):
        places, words = zip(*own, strict=True)
        known = [each.key in reading.index.words for each in words if each.is_content]
        if reading.covered.isdisjoint(places) and known.count(False) > max(1, 2 * sum(known)):
            yield " ".join(each.text for each in words)


def _signs(reading: Reading) -> Iterator[str]:
    """A positive number with a minus, or a negative one that lost the minus that the book keeps."""
    for name, spans in reading.mentions.items():
        if isinstance(value := reading.row[name], Number):
            signs = {reading.text.words[span.start].is_negative for span in spans}
            forms = [each for each in reading.given.texts[name].values() if each]
            is_kept = forms and all("-" in each or "−" in each for each in forms)
            if signs == {value.value > 0} and (value.value > 0 or is_kept):
                yield f"the sign of {name}"


def _false_words(reading: Reading) -> Iterator[str]:
    """Words that the book keeps for another order or sign of the values beside them."""
    # A word that was learned once may have its conditions by chance.
    enough = 1 + any(each.cost is not None for each in reading.book.templates)
    for word in reading.rest:
        sense = reading.engine.language.sense(word.text)
        uses = reading.index.words.get(word.key, ())
        relations = [[c for c in own if _is_relation(c.feature)] for own in uses]
        is_telling = sense == "comparing" or (not sense and word.is_content and len(uses) >= enough)
        if not (is_telling and all(relations)):
            continue
        near = [[c for c in own if reading.is_about(word, c.feature)] for own in relations]
        # A use that is about other values shows nothing.
        if any(near) and not any(map(reading.hold, filter(None, near))):
            yield word.text


def _is_relation(feature: Feature) -> bool:
    return feature.test == "sign" or len(feature.names) == 2 or feature.other == 0
