"""Words and signs that give the wrong order of two values, or the wrong side of zero."""

from collections.abc import Iterator

from nlgkit.records import Number
from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.proofreading.words import Word


def false_signs(reading: TextReading) -> Iterator[str]:
    """A positive number with a minus, or a negative one that lost the minus that the book keeps."""
    for name, spans in reading.mentions.items():
        if isinstance(value := reading.row[name], Number):
            signs = {reading.text.is_negative(span.start) for span in spans}
            forms = [each for each in reading.given.texts[name].values() if each]
            has_minus = ["-" in each or "−" in each for each in forms]
            is_wrong = not any(has_minus) if value.value > 0 else forms and all(has_minus)
            fault = f"the sign of {name}"
            if signs == {value.value > 0} and is_wrong and fault not in reading.index.excused:
                yield fault


def false_words(reading: TextReading) -> Iterator[Word]:
    """Words that the book keeps for another order or sign of the values beside them."""
    for word in reading.rest:
        if relations := reading.index.relations.get(word.key):
            near = [[c for c in own if reading.is_about(word, c.feature)] for own in relations]
            # A use that is about other values shows nothing.
            if any(near) and not any(map(reading.hold, filter(None, near))):
                yield word
