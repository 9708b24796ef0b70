"""Mending any learner's text by its domain's glossary."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from nlgkit.glossary import Glossary, Reading, Values, sentences_in
from nlgkit.interfaces.learner import Generation, Span
from nlgkit.records import Record


def mended(generation: Generation, records: Sequence[Record], glossary: Glossary) -> Generation:
    """Its true sentences, with their spans, and plain ones for what they leave out."""
    written = {glossary.read(each[0]): each for each in sentences_in(generation.text)}
    text, spans = "", list[Span]()
    for reading in glossary.mend(Values(records), written):
        start = len(text) + bool(text)
        text += " " * bool(text) + reading.text
        if old := written.get(reading):
            own = (s for s in generation.spans if old.start() <= s.start and s.end <= old.end())
            shift = start - old.start()
            spans += [evolve(each, start=each.start + shift, end=each.end + shift) for each in own]
        else:
            spans += _spans(reading, start, records)
    return Generation(text, tuple(spans))


def _spans(reading: Reading, start: int, records: Sequence[Record]) -> Iterator[Span]:
    for name in reading.says:
        kind, _, field = name.partition(".")
        holders = (n for n, r in enumerate(records) if r.type == kind and r.get(field) is not None)
        if (index := next(holders, None)) is not None:
            yield Span(start, start + len(reading.text), index, field)
