"""A book's own entries about words, over those of its language."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache

from nlgkit import Language
from nlgkit_phrasebook.settings import SUPPORT

# What an entry can settle about a word: `class Loft = neuter`, `article hood = a`,
# `plural shelf = shelves`, `spelling Fast food = fast food`.
KINDS = ("class", "article", "plural", "spelling")
# The class of a name that takes no article, among names that do.
BARE = "bare"
# A new word takes the class of a known one with this many of the same last letters.
_SHARED_ENDING = 4


class Lexicon:
    def __init__(self, language: Language, entries: Mapping[tuple[str, str], str]) -> None:
        self.language, self.entries = language, entries
        self._endings: dict[str, set[str]] = {}
        for (kind, word), entry in entries.items():
            if kind == "class":
                self._endings.setdefault(word[-_SHARED_ENDING:], set()).add(entry)
        self.noun_class = lru_cache(maxsize=4096)(self._noun_class)

    def _noun_class(self, phrase: str) -> str:
        key = phrase.casefold()
        # "Gasthof Moosbach" is what its first word is.
        first = (
            phrase.partition(" ")[0]
            if phrase[:1].isupper() and self.language.has_genders
            else phrase
        )
        entry = self.entries.get(("class", key)) or self.entries.get(("class", first.casefold()))
        if known := entry or self.language.noun_class(phrase) or self.language.noun_class(first):
            return known
        if edge := _edge(key):
            return edge
        alike = self._endings.get(key[-_SHARED_ENDING:], set())
        return min(alike) if len(alike) == 1 else ""

    def article(self, phrase: str) -> str | None:
        known = self.entries.get(("article", phrase.casefold()))
        if known is None:
            known = self._articles.get(self.noun_class(phrase))
        return self.language.article(phrase) if known is None else known and f"{known} "

    @cached_property
    def _articles(self) -> dict[str, str]:
        """For each gender, the article that the entries prefer to the language's own."""
        counts = Counter(
            (self.noun_class(word), entry)
            for (kind, word), entry in self.entries.items()
            if kind == "article" and entry and self.language.has_genders
        )
        return {own: entry for (own, entry), n in counts.most_common()[::-1] if n >= SUPPORT}

    def spelling(self, phrase: str) -> str:
        return self.entries.get(("spelling", phrase.casefold()), phrase)

    def plural(self, phrase: str) -> str | None:
        return self.entries.get(("plural", phrase.casefold())) or self.language.plural(phrase)


def _edge(phrase: str) -> str:
    """Where a script builds syllables of letters, Unicode's name for the last one's kind."""
    letters = unicodedata.normalize("NFD", phrase[-1:])
    return unicodedata.name(letters[-1]).split()[1].lower() if letters[1:].isalpha() else ""
