"""Writing planned sentences out as a text."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from nlgkit import Language, Span
from nlgkit.text import SENTENCE_ENDS, capitalise
from nlgkit_phrasebook.book import Book, Slot
from nlgkit_phrasebook.planning import Piece, Said
from nlgkit_phrasebook.rows import Place

_TAG = re.compile(r"</[a-zA-Z][^<>]*>")


def has_markup(book: Book) -> bool:
    """Whether the texts are HTML, in which values must be escaped."""
    phrases = (each for template in book.templates for each in template.phrase.walk())
    return any(isinstance(p, str) and _TAG.search(p) for each in phrases for p in each.parts)


def escaped(value: str) -> str:
    return html.escape(value).replace("&#x27;", "'")


def _is_common(value: str) -> bool:
    words = value.split()[:4]
    return words[0].islower() and not any(map(str.istitle, words)) if words else False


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
    text, spans, join = "", [], language.join
    for pieces in sentences:
        starts: list[int] = []
        opening, after_value = True, False
        for piece in pieces:
            if isinstance(piece, Said):
                start = starts[-piece.length] if piece.length else len(text)
                starts.append(len(text))
                start = len(text) - len(text[start:].lstrip())
                if start < len(text):
                    spans += [
                        Span(start, len(text), *at) for n in piece.names for at in places.get(n, ())
                    ]
                continue
            is_value = isinstance(piece, Slot)
            new = fill(piece) if isinstance(piece, Slot) else piece
            if opening:
                new = new.lstrip(" ") if text else new.lstrip()
                # "van der Berg" and "iPhone" keep their own case.
                if capitals and (not is_value or _is_common(new)):
                    new = capitalise(new)
                if new and text and new[0] != "\n" and not (text[-1] == ">" and new[0] == "<"):
                    text += space
                opening = not new
            else:
                if after_value and text[-1] in SENTENCE_ENDS and new[:1] == ".":
                    new = new[1:]  # "Acme Inc." brings its own full stop
                elif new[:1] == " " and not after_value:
                    text, new = text.removesuffix(" ") + " ", new[1:]
                text, new = join(text, new)
            starts.append(len(text))
            text += new
            if isinstance(piece, Slot) and new:
                spans += [Span(starts[-1], len(text), *at) for at in places.get(piece.name, ())]
            after_value = is_value
    # A word that joins the next one may have taken a letter of the span before it.
    kept = (s if s.end <= len(text) else Span(s.start, len(text), s.record, s.field) for s in spans)
    return text, tuple(sorted((s for s in kept if s.start < s.end), key=lambda span: span.start))
