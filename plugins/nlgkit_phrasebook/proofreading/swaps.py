"""Values in each other's places: the text fits the book better with the two exchanged."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, islice
from typing import TypeAlias

from attrs import evolve

from nlgkit.records import Field, Record, spell
from nlgkit_phrasebook.proofreading.index import WINDOW, Index, is_slot, slot_key
from nlgkit_phrasebook.proofreading.reading import Mentions, TextReading
from nlgkit_phrasebook.proofreading.values import items_of
from nlgkit_phrasebook.rows import Place, label_of

# A pair of neighbours that the book has counts one, or less if it has them only for other rows.
_UNTRUE, _MARGIN = 0.5, 1.0
_MOST_PAIRS = 300
# A sentence's places: each is a word, or the slots whose value stands there.
_Places: TypeAlias = tuple[tuple[str, ...], ...]


def swaps(reading: TextReading) -> Iterator[str]:
    columns, row = reading.book.columns, reading.row
    names = [n for n in reading.mentions if n in columns and n not in reading.book.computed]
    possible = (
        (a, b)
        for a, b in combinations(names, 2)
        if row[a] != row[b] and _could_hold(a, b, reading) and _could_hold(b, a, reading)
    )
    if not (pairs := list(islice(possible, _MOST_PAIRS))):
        return
    # A swap leaves most sentences as they were.
    sentence_fit = cache(partial(_fit, reading.index))

    def text_fit(mentions: Mentions, failed: int) -> float:
        return sum(sentence_fit(each, failed) for each in _delexicalised(reading, mentions))

    best = text_fit(reading.mentions, reading.given.situation.failed) + _MARGIN
    found = {}
    for a, b in pairs:
        given = reading.engine.recent(_swapped(reading, a, b))
        if (fit := text_fit(reading.mentions_of(given), given.situation.failed)) >= best:
            found[a, b] = fit
    # Moving one misplaced value also helps a little in other pairs.
    yield from (
        f"{a} and {b} swapped" for (a, b), fit in found.items() if fit == max(found.values())
    )


def _could_hold(name: str, other: str, reading: TextReading) -> bool:
    """Whether a column could have another's value."""
    kind, its = (reading.book.columns[each].kind for each in (name, other))
    labels = [label_of(each) for each in items_of(reading.row[other])]
    if reading.index.labels[name].issuperset(labels):
        return True
    if kind == its == "category":
        # One shared word, such as "high", does not make two columns alike.
        known = reading.index.labels
        return not known[name] or len(known[name] & known[other]) > 1
    if kind == its or {kind, its} == {"string", "list"}:
        return True
    # Places that recur make a category, and others a string.
    if {kind, its} < {"string", "list", "category"} and {name, other} <= reading.index.slotted:
        return all(spell(reading.row[each])[:1].isupper() for each in (name, other))
    return "date" not in (kind, its) and all(map(str.isdecimal, labels))


def _swapped(reading: TextReading, a: str, b: str) -> tuple[Record, ...]:
    places, row = reading.given.places, reading.row
    values = {places[a][0]: row[b], places[b][0]: row[a]}
    records = []
    for at, record in enumerate(reading.records):
        fields = (Field(f.name, values.get(Place(at, f.name), f.value)) for f in record.fields)
        records.append(evolve(record, fields=tuple(fields)))
    return tuple(records)


def _fit(index: Index, places: _Places, failed: int) -> float:
    fit, has_slot = 0.0, [is_slot(keys[0]) for keys in places]
    for at, keys in enumerate(places):
        for before in range(at - WINDOW if at > WINDOW else 0, at):
            if has_slot[at] or has_slot[before]:
                # Two places that are not known as neighbours are not known as adjacent either.
                fit += (near := _pair_fit(index, places[before], keys, False, failed))
                if near and before == at - 1:
                    fit += _pair_fit(index, places[before], keys, True, failed)
    return fit


def _pair_fit(
    index: Index, earlier: tuple[str, ...], later: tuple[str, ...], adjacent: bool, failed: int
) -> float:
    fit = 0.0
    for a in earlier:
        for b in later:
            for mask in index.contexts.get((a, b, adjacent), ()):
                if not mask & failed:
                    return 1.0
                fit = _UNTRUE
    return fit


def _delexicalised(reading: TextReading, mentions: Mentions) -> list[_Places]:
    slots: dict[int, tuple[str, ...]] = {}
    for name, spans in mentions.items():
        key = slot_key(name)
        for index in {i for span in spans for i in span}:
            slots[index] = (*slots.get(index, ()), key)
    sentences: dict[int, list[tuple[str, ...]]] = defaultdict(list)
    for index, word in enumerate(reading.text.words):
        if index not in slots:
            sentences[word.sentence].append((word.key,))
        elif slots[index] != slots.get(index - 1):
            sentences[word.sentence].append(slots[index])
    return list(map(tuple, sentences.values()))
