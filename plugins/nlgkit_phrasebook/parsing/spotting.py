"""Reading a text by its known values and their cues, where the examples show every value.

Many writers' texts are far from any template. This reads them better than the nearest template
does, and much faster.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nlgkit.records import String
from nlgkit_phrasebook.book import Book
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.meaning import Copied
from nlgkit_phrasebook.proofreading.cues import SAYS, Cues, find_cues, find_terms
from nlgkit_phrasebook.proofreading.values import Finder
from nlgkit_phrasebook.proofreading.words import Text

# For each column that has some words as a value, that value.
_Owners = dict[str, str]


def can_spot(book: Book) -> bool:
    # A flag for an empty cell holds no value to read back.
    flags = {name for name, source in book.computed.items() if source.startswith("missing(")}
    is_flat = not (book.layout.qualified or book.layout.types[1:] or book.groups)
    columns = book.columns.keys() - flags
    return (
        is_flat and flags == {*book.computed} and bool(columns) and columns <= {*book.usage.closed}
    )


class Spotter:
    def __init__(self, book: Book, lexicon: Lexicon) -> None:
        self._usage, self._language = book.usage, lexicon.language
        self._vocabulary = set(book.usage.words)
        self._columns = {n: each for n, each in book.columns.items() if n not in book.computed}
        self._neighbours = {n: set(book.usage.neighbours.get(n, ())) for n in self._columns}
        self._strings = {name for name, each in self._columns.items() if each.kind == "string"}
        self._owners: dict[tuple[str, ...], _Owners] = defaultdict(dict)
        finder = Finder(lexicon)
        for name, column in self._columns.items():
            for value in (each for each in column.values if each not in ("yes", "no")):
                for form in finder.forms(value):
                    self._owners[tuple(finder.keys(form))].setdefault(name, value)
        self._lengths: dict[str, list[int]] = defaultdict(list)
        for keys in sorted(filter(None, self._owners), key=len, reverse=True):
            self._lengths[keys[0]].append(len(keys))

    def read(self, written: str) -> tuple[Copied, ...]:
        """The text's values, or none if it may have a new one or they clash."""
        text = Text(written, self._language)
        spans = dict(self._spans(text))
        names = {at for span, own in spans.items() if own.keys() <= self._strings for at in span}
        cues = find_cues(find_terms(text, names, self._language), self._usage)
        row: dict[str, str] = {}
        # A value that only one column has comes first, and leaves fewer places for the others.
        for span, owners in sorted(spans.items(), key=lambda each: len(each[1])):
            if name := self._column(text, span, [n for n in owners if n not in row], cues):
                row[name] = owners[name]
        for name in self._columns.keys() & cues.keys() - row.keys():
            if value := self._worded(name, cues):
                row[name] = value
        if self._may_have_new_value(text, spans, row):
            return ()
        return tuple(Copied(n, String(v) if n in self._strings else v) for n, v in row.items())

    def _spans(self, text: Text) -> Iterator[tuple[range, _Owners]]:
        """The longest known values, from left to right."""
        keys, end = text.keys, 0
        for at, key in enumerate(keys):
            for length in self._lengths.get(key, ()) if at >= end else ():
                if owners := self._owners.get(own := tuple(keys[at : at + length])):
                    yield range(at, end := at + len(own)), owners
                    break

    def _column(self, text: Text, span: range, names: Sequence[str], cues: Cues) -> str:
        """The column of a value. In "a low price" it is not the rating's, which has `low`."""
        wider = {
            name
            for name, own in cues.items()
            for cue, place in own
            if len(place) > len(span) and span.start in place and (cue.says or name in names)
        }
        beside = text.beside(span)

        def fit(name: str) -> int:
            signs = sum(name in self._usage.signposts.get(each, ()) for each in beside)
            return signs + len(self._neighbours[name].intersection(beside))

        return max((each for each in names if each in wider or not wider), key=fit, default="")

    def _worded(self, name: str, cues: Cues) -> str:
        """The value that a column's cues say best, and of equals the commonest."""
        support: dict[str, float] = defaultdict(float)
        for cue, _ in cues[name]:
            for label in cue.labels:
                support[label] += cue.strength
        said = {label for cue, _ in cues[name] if cue.strength >= SAYS for label in cue.says}
        values = (each for each in self._columns[name].values if each.casefold() in said)
        return max(values, key=lambda each: support[each.casefold()], default="")

    def _may_have_new_value(self, text: Text, spans: dict[range, _Owners], row: _Owners) -> bool:
        if any(name not in row for name in self._usage.full):
            return True
        covered = {at for span in spans for at in span}
        places = [own for name, own in self._neighbours.items() if name not in row]
        return any(
            not own.isdisjoint(text.beside(range(at, at + 1)))
            for at, word in enumerate(text.words)
            if word.is_content and word.key not in self._vocabulary and at not in covered
            if at and word.text[0].isupper() and text.words[at - 1].sentence == word.sentence
            for own in places
        )
