"""Words that no value backs: other rows' values, new names, claims, and values out of place."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from nlgkit_phrasebook.proofreading.reading import TextReading


def unbacked_words(reading: TextReading) -> Iterator[str]:
    """Other rows' values, new names, and new words that may stand for an empty column's value."""
    if not (unknown := set(reading.unknown)):
        return
    text, index = reading.text, reading.index
    values = (value for key in text.starts for value in index.values.get(key, ()))
    spans = [span for value in values for span in text.find(value) if not unknown.isdisjoint(span)]
    yield from map(text.show, spans)
    empty = [each for name, each in reading.book.columns.items() if name not in reading.row]
    empty = [each for each in empty if each.name not in index.operands]
    # No example shows what a text says without such a value, so any new word may be one.
    lacks_a_fact = bool(reading.lacking) or reading.lacks_a_part
    for run in _runs(sorted(unknown.difference(*spans))):
        words, beside = text.words[run.start : run.stop], text.beside(run)
        inner = (
            text.words[n] for n in run if n and text.words[n - 1].sentence == text.words[n].sentence
        )
        names = [each.text for each in inner if each.text.istitle() and each.text[1:]]
        sides = 1 if words[0].text.istitle() else max(1, len(beside))
        in_place = any(reading.fit(each.name, run) >= sides for each in empty)
        if names and index.names_have_capitals:
            yield from names
        elif lacks_a_fact or in_place or _is_item(run, reading):
            yield text.show(run)


def _is_item(run: range, reading: TextReading) -> bool:
    """Whether a conjunction joins some words to an item of a list, as one more."""
    keys, language = reading.text.keys, reading.engine.language
    before = [at for at in range(run.start) if keys[at] not in language.articles][:-3:-1]
    after = [at for at in range(run.stop, len(keys)) if keys[at] not in language.articles][:2]
    return any(
        isinstance(reading.row[name], tuple) and keys[side[0]] in language.conjunctions
        for side in (before, after)
        for item in side[1:]
        for name in reading.covered.get(item, ())
    )


def other_aliases(reading: TextReading) -> Iterator[str]:
    """The words for a code that no column has here: "utilities", with no sector `UTIL`."""
    keys = {key for own in reading.index.usage.aliases.values() for key in own.values()}
    return (word.text for word in reading.rest if word.key in keys)


def _runs(places: Iterable[int]) -> Iterator[range]:
    for _, run in groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]):
        own = [at for _, at in run]
        yield range(own[0], own[-1] + 1)


def claims(reading: TextReading) -> Iterator[str]:
    """Sentences with no value in them, and mostly words that neither book nor examples have."""
    numbered = enumerate(reading.text.words if reading.unknown else ())
    for _, own in groupby(numbered, key=lambda pair: pair[1].sentence):
        places, words = zip(*own, strict=True)
        known = [each.key in reading.index.vocabulary for each in words if each.is_content]
        if reading.covered.keys().isdisjoint(places) and known.count(False) > max(
            1, 2 * sum(known)
        ):
            yield " ".join(each.text for each in words)


def misplaced(reading: TextReading) -> tuple[list[str], list[str]]:
    """The words, and the values, that stand where the examples have only other columns' values."""
    words, values = [], []
    columns, signposts = reading.book.columns, reading.index.usage.signposts
    for context, at in reading.fillers():
        if not (names := [name for name in signposts.get(context, ()) if name in columns]):
            continue
        word, kinds = reading.text.words[at], {columns[name].kind for name in names}
        if own := reading.covered.get(at):
            if {*own}.isdisjoint(names) and any(
                columns[n].kind in kinds for n in own if n in columns
            ):
                values.append(f"{own[0]} in the place of {names[0]}")
        elif (word.key[0].isdecimal() and "number" in kinds) or (
            at in reading.unknown and not reading.row.keys() >= {*names}
        ):
            words.append(word.text)
    return words, values
