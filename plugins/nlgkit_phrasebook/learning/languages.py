"""Telling the language of the examples."""

import re
from collections import Counter
from collections.abc import Sequence

from nlgkit.check import words_in
from nlgkit.dataset import Example
from nlgkit.language import Language
from nlgkit.registry import Registry
from nlgkit_phrasebook.settings import FUNCTION_WORD_SHARE

# Languages with no plugin are told by their months, since dates are what CLDR gives them.
_BY_MONTHS = "en de fr es nl it pt cs sk pl sv da nb fi hu ro tr el ru uk bg hr ca id he ar hi th"
_TEXTS_READ = 300
# Markup, and numbers with their units.
_NO_WORDS = re.compile(r"<[^<>]*>|&\w+;|https?:\S+|\d ?[^\W\d]{1,3}\b")


def choose_language(examples: Sequence[Example], code: str, registry: Registry) -> Language:
    if code:
        return registry.language(code)
    words: Counter[str] = Counter()
    for each in examples[:_TEXTS_READ]:
        values = set(words_in(" ".join(map(str, each.records)).casefold()))
        plain = words_in(_NO_WORDS.sub(" 1 ", each.text.casefold()))
        words.update(word for word in plain if word not in values or len(word) < 3)
    letters = Counter({word: count for word, count in words.items() if word.isalpha()})
    # In any language, most of the shortest words are function words.
    short = Counter({word: count for word, count in letters.items() if len(word) < 4})

    def score(language: Language) -> tuple[int, int]:
        known = {word.strip("'") for word in language.function_words}
        return sum(short[word] for word in known), sum(letters[word] for word in known)

    def rank(language: Language) -> tuple[int, bool]:
        # "Has" and "in" could be several languages, and then the likeliest is the commonest.
        return sum(score(language)), language.code == "en"

    best = max(map(registry.language, registry.names("language")), key=rank, default=None)
    if best and score(best)[1]:
        # One word that every text has, such as "won", may outnumber the rest.
        kinds = sum(word in best.function_words for word in short) / (len(short) or 1)
        if max(score(best)[0] / (short.total() or 1), kinds, not short) >= FUNCTION_WORD_SHARE:
            return best
    if not any(word.isdecimal() for word in words):
        return registry.language("und")
    months = {
        each: _months(registry.language(each)) & letters.keys() for each in _BY_MONTHS.split()
    }
    code = max(months, key=lambda each: sum(letters[month] for month in months[each]))
    return registry.language(code if len(months[code]) > 1 else "und")


def _months(language: Language) -> set[str]:
    names = language.locale.months["format"]
    return {name.casefold() for width in ("wide", "abbreviated") for name in names[width].values()}
