"""The ways to read a text, the quickest first."""

from __future__ import annotations

from nlgkit.records import Record
from nlgkit_phrasebook import settings
from nlgkit_phrasebook.book import Book
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.parsing.chart import Reading
from nlgkit_phrasebook.parsing.exact import Exact
from nlgkit_phrasebook.parsing.grammar import BookGrammar
from nlgkit_phrasebook.parsing.near import Near
from nlgkit_phrasebook.parsing.spotting import Spotter, can_spot
from nlgkit_phrasebook.parsing.value_reading import TOKEN, flat


class BookParser:
    def __init__(self, book: Book, lexicon: Lexicon) -> None:
        self._grammar = BookGrammar(book, lexicon)
        self._spotter = Spotter(book, lexicon) if can_spot(book) else None

    def parse(self, text: str) -> tuple[Record, ...]:
        grammar = self._grammar
        spotted = self._spotter and self._spotter.read(text)
        best = None
        # Where no value is new, a word that the book lacks rules out an exact reading.
        if not spotted or grammar.has_words(text):
            best = self._clean(text)
        if best is None and spotted:
            return grammar.meanings.records(spotted)
        if best is None:
            text = self._unjoined(text)
            best = Exact(grammar, text).whole(settings.MOST_EXACT_COST)
        if best is None or best[0] > settings.CLEAN_COST:
            near = Near(grammar, text).by_sentence()
            if near and (best is None or near[0] < best[0] * settings.EXACT_SHARE):
                best = near
        return grammar.meanings.records(best[2]) if best else ()

    def _clean(self, text: str) -> Reading | None:
        best = Exact(self._grammar, text).whole(settings.CLEAN_COST)
        if best is None and text.rstrip()[-1:].isalnum():
            return Exact(self._grammar, text + ".").whole(settings.CLEAN_COST)
        return best

    def _unjoined(self, text: str) -> str:
        """The text with "au Mans" as "à Le Mans", for any name that may be a value."""
        language = self._grammar.lexicon.language
        names = [
            w for w in TOKEN.findall(text) if w[0].isupper() and flat(w) not in self._grammar.words
        ]
        articles = [each.title() + " " for each in sorted(language.articles)]
        return language.unjoin(text, [a + name for name in names[:50] for a in ["", *articles]])
