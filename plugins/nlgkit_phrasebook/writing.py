"""Writing planned sentences out as a text."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from nlgkit import Language, Span
from nlgkit.text import SENTENCE_ENDS, capitalise
from nlgkit_phrasebook.book import Book, Slot
from nlgkit_phrasebook.planning import Piece
from nlgkit_phrasebook.rows import Place

_LONGEST_PARTICLE = 3
_TAG = re.compile(r"</[a-zA-Z][^<>]*>")
_START = itemgetter(0)


def has_markup(book: Book) -> bool:
    """Whether the texts are HTML, in which values must be escaped."""
    phrases = (each for template in book.templates for each in template.phrase.walk())
    return any(isinstance(p, str) and _TAG.search(p) for each in phrases for p in each.parts)


def escaped(value: str) -> str:
    return html.escape(value).replace("&#x27;", "'")


def _is_common(value: str, language: Language) -> bool:
    words = value.split()[:4]
    # A web or mail address keeps its case.
    if not words or not words[0].islower() or "." in words[0].rstrip("."):
        return False
    is_word = len(words[0]) > _LONGEST_PARTICLE or words[0] in language.articles
    return is_word or not any(map(str.istitle, words))


def write(
    sentences: Iterable[Sequence[Piece]],
    fill: Callable[[Slot], str],
    places: Mapping[str, Sequence[Place]],
    language: Language,
    *,
    capitals: bool = False,
    space: str = " ",
) -> tuple[str, tuple[Span, ...]]:
    """The text, and the spans that tie its words to the places of the names that they say."""
    text, join = "", language.join
    # Where the words of each name start and end.
    marks: list[tuple[int, int, str]] = []
    for pieces in sentences:
        starts: list[int] = []
        opening, after_value = True, False
        for piece in pieces:
            if isinstance(piece, str):
                new, name = piece, None
            elif isinstance(piece, Slot):
                new, name = fill(piece), piece.name
            else:
                start = starts[-piece.length] if piece.length else len(text)
                starts.append(len(text))
                start = len(text) - len(text[start:].lstrip())
                marks += [(start, len(text), each) for each in piece.names]
                continue
            if opening:
                new = new.lstrip(" ") if text else new.lstrip()
                # "van der Berg" and "iPhone" keep their own case.
                if capitals and (name is None or _is_common(new, language)):
                    new = capitalise(new)
                if new and text and new[0] != "\n" and not (text[-1] == ">" and new[0] == "<"):
                    text += space
                opening = not new
            elif new:
                if after_value:
                    if new[0] == "." and text[-1] in SENTENCE_ENDS:
                        new = new[1:]  # "Acme Inc." brings its own full stop
                elif new[0] == " ":
                    text, new = text.removesuffix(" ") + " ", new[1:]
                if new:
                    text, new = join(text, new)
            starts.append(start := len(text))
            text += new
            if after_value := name is not None:
                marks.append((start, len(text), name))
    marks.sort(key=_START)
    # A word that joins the next one may have taken a letter of the span before it.
    size = len(text)
    spans = [
        _span(start, end if end < size else size, at)
        for start, end, name in marks
        if start < end and start < size
        for at in places.get(name, ())
    ]
    return text, tuple(spans)


@lru_cache(maxsize=1 << 12)
def _span(start: int, end: int, at: Place) -> Span:
    return Span(start, end, *at)
