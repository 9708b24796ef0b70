"""Dutch."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nlgkit.language import Language
from nlgkit_languages.edges import is_quoted, last_word, occurrences, one_article, words

_DEFINITE = words("de het")
_POSSESSIVE = re.compile(r"(['’])s(?!\w)")
_ANY_POSSESSIVE = re.compile(r"(['’]|s)(?!\w)")
_NAME = re.compile(r"[A-ZÀ-Þ]\w*[a-zß-ÿ]$")
_LONG_VOWEL = re.compile(r"(?:[^aeiou][aiouy]|[ie][ao]|ua)$")


class Dutch(Language):
    articles = words("de het een 't")
    prepositions = words("""
        aan achter behalve beneden bij binnen boven buiten dankzij door gedurende in inclusief
        langs met na naar naast nabij om ondanks onder op over per rond rondom sinds te tegen
        tegenover ten ter tijdens tot tussen uit van vanaf vanuit via volgens voor wegens""")
    conjunctions = words("en maar of want dus terwijl hoewel")
    pronouns = words("hij zij ze het")
    negations = words("niet geen nooit niets niks niemand nergens nee noch zonder")
    auxiliaries = words("""
        ben bent is zijn was waren geweest hebben heb hebt heeft had hadden gehad worden word wordt
        werd werden geworden zullen zal zult zou zouden kunnen kan kun kunt kon konden moeten moet
        moest moesten mogen mag mocht willen wil wilt ik me mij mijn jij je jou jouw u uw wij we
        ons onze jullie hem haar hen hun zich men deze dit die dat er hier daar welk welke wie wat
        waar wanneer als dan 's""")
    agreeing = words("de het deze dit die dat ons onze welk welke elk elke hij zij ze")
    gendered = words("hij zij hem haar meneer mevrouw dhr mevr mw")
    abbreviations = words("""
        afd bijv blz bv ca d.w.z dhr dr drs enz etc evt excl incl ing ir m.b.t max mevr min mr mw
        nr o.a p.p prof resp st t.o.v tel zgn jan feb mrt apr aug sept okt nov dec""")

    def __init__(self, code: str = "nl") -> None:
        super().__init__(code)

    def join(self, left: str, right: str) -> tuple[str, str]:
        if (match := _POSSESSIVE.match(right)) and _NAME.search(left[-40:]):
            return left, _possessive(left, match[1]) + right[2:]
        edge = last_word(left, _DEFINITE)
        return one_article(edge, right) if edge else (left, right)

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        for end in sorted({end for _, end in occurrences(text, values)}, reverse=True):
            if (match := _ANY_POSSESSIVE.match(text, end)) and not is_quoted(text, end):
                base = ("'" if match[1] == "s" else match[1]) + "s" + text[end + 1 :]
                if self.join(text[:end], base)[1] == text[end:]:
                    text = text[:end] + base
        return text

    def ordinal(self, number: int) -> str:
        return f"{number}e"


def _possessive(name: str, apostrophe: str) -> str:
    """The ending of "Kees'", "Anna's" or "Jans"."""
    if name.endswith(("s", "x", "z", "sh", "ce")):
        return apostrophe
    return apostrophe + "s" if _LONG_VOWEL.search(name[-2:].lower()) else "s"
