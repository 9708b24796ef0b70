"""Telling the language of the examples."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from nlgkit import Example, Language, Registry
from nlgkit.check import words_in
from nlgkit_phrasebook.settings import ALWAYS, FUNCTION_WORD_SHARE

# Languages with no plugin are told by their months, since dates are what CLDR gives them.
_BY_MONTHS = "en de fr es nl it pt cs sk pl sv da nb fi hu ro tr el ru uk bg hr ca id he ar hi th"
_TEXTS_READ = 300
# Markup, and numbers with their units.
_NO_WORDS = re.compile(r"<[^<>]*>|&\w+;|https?:\S+|\d ?[^\W\d]{1,3}\b")


def _by_vocabulary(words: Collection[str], registry: Registry) -> Language:
    """For texts with few function words or none: "Ember beat Fjord 4-1"."""
    words = [word for word in words if len(word) > 2]
    # Another script is in no plugin's lists, which are slow to read.
    codes = registry.names("language") if any(map(str.isascii, words)) else []
    known = {code: sum(map(registry.language(code).knows, words)) for code in codes}
    best = [code for code, count in known.items() if count == max(known.values())]
    best = [code for code in best if registry.language(code).is_borrowed_from] or best
    is_clear = len(best) == 1 and known[best[0]] >= FUNCTION_WORD_SHARE * len(words)
    return registry.language(best[0] if is_clear else "und")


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
        # "Has" and "in" could be several languages.
        return sum(score(language)), language.is_borrowed_from

    best = max(map(registry.language, registry.names("language")), key=rank, default=None)
    share = 0.0
    if best and score(best)[1]:
        # One word that every text has, such as "won", may outnumber the rest.
        kinds = sum(word in best.function_words for word in short) / (len(short) or 1)
        share = max(score(best)[0] / (short.total() or 1), kinds, not short)
    found = best if best and share >= FUNCTION_WORD_SHARE else _by_vocabulary(letters, registry)
    if share >= ALWAYS or not any(word.isdecimal() for word in words):
        return found

    def months(language: Language) -> int:
        names = language.locale.months["format"]
        # "Set" and "ago" are short for months, and English words too.
        widths = ["wide"] if found is best else ["wide", "abbreviated"]
        used = {
            name.casefold() for each in widths for name in names[each].values()
        } & letters.keys()
        return sum(letters[month] for month in used) if len(used) > 1 else 0

    # Italian shares many short words with French, but no month.
    return max([found, *map(registry.language, _BY_MONTHS.split())], key=months)
