"""Dutch."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from nlgkit import NounClass, Tag
from nlgkit_languages import inflection
from nlgkit_languages.edges import is_quoted, last_word, occurrences, one_article, words
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import Paradigm, VerbNumbers, table
from nlgkit_languages.phrases import Word, core_words, is_count
from nlgkit_languages.tagging import Tagging
from nlgkit_languages.vocabulary import Vocabulary

_DEFINITE = words("de het")
_POSSESSIVE = re.compile(r"(['’])s(?!\w)")
_ANY_POSSESSIVE = re.compile(r"(['’]|s)(?!\w)")
_NAME = re.compile(r"[A-ZÀ-Þ]\w*[a-zß-ÿ]$")
_LONG_VOWEL = re.compile(r"(?:[^aeiou][aiouy]|[ie][ao]|ua)$")
_NUMERALS = words("één twee drie vier vijf zes zeven acht negen tien elf twaalf twintig")
_DETERMINERS = words("de het een 't deze dit die dat geen elk elke mijn uw ons onze")
_PRONOUNS: dict[str, NounClass] = {"hij": "common", "het": "neuter"}
_CLASSES: tuple[NounClass, ...] = ("common", "neuter", "plural")
_FORMS = table(
    _CLASSES, "de het de, een een -, deze dit deze, die dat die, onze ons onze, elke elk -"
)
_THIRD_PERSONS = """
    is:zijn was:waren heeft:hebben had:hadden kan:kunnen zal:zullen mag:mogen gaat:gaan staat:staan
    komt:komen ligt:liggen zit:zitten blijft:blijven loopt:lopen duurt:duren -t:en -t:ten -te:ten
    -de:den -d:den"""
_LAST_SYLLABLE = re.compile(r"(.*?)(ij|[aeiouë]+)([^aeiouë]*)")


def _inflected(word: str, rule: str) -> str | None:
    """The plural by the rules of spelling: "boot" gives "boten", and "bus" "bussen"."""
    match = _LAST_SYLLABLE.fullmatch(word)
    if rule == "s" or not match:
        return word + "s"
    start, vowel, end = match.groups()
    unstressed = vowel == "e" and end in ("l", "m", "n", "r") and re.search("[aeiouy]", start)
    if (unstressed and not word.endswith(("model", "stel"))) or word.endswith(
        ("e", "laar", "aier", "oier")
    ):
        return word + "s"
    if not end and vowel in ("a", "i", "o", "u"):
        return word + "'s"
    if len(vowel) == 1 and len(end) == 1:
        return word + end + "en"
    if vowel in ("aa", "ee", "oo", "uu") and len(end) == 1:
        vowel = vowel[0]
    if end in ("f", "s", "lf", "rf") or word.endswith(("beurs", "laars", "grens")):
        end = end[:-1] + {"f": "v", "s": "z"}[end[-1]]
    return start + vowel + end + "en"


_LEXICON = Lexicon("nl", _inflected, compounds=True)


class Dutch(Tagging):
    vocabulary = Vocabulary("nl", inflection.dutch, _LEXICON)
    verb_numbers = VerbNumbers(vocabulary, _THIRD_PERSONS)
    noun_classes = _CLASSES
    adjectives_first = True
    has_genders = True
    articles = words("de het een 't")
    prepositions = words("""
        aan achter behalve beneden bij binnen boven buiten dankzij door gedurende in inclusief
        langs met na naar naast nabij om ondanks onder op over per rond rondom sinds te tegen
        tegenover ten ter tijdens tot tussen uit van vanaf vanuit via volgens voor wegens""")
    lexical_prepositions = words("aan in op")
    conjunctions = words("en maar of want dus terwijl hoewel")
    pronouns = words("hij zij ze het")
    negations = words("niet geen nooit niets niks niemand nergens nee noch zonder")
    auxiliaries = words("""
        ben bent is zijn was waren geweest hebben heb hebt heeft had hadden gehad worden word
        wordt werd werden geworden zullen zal zult zou zouden kunnen kan kun kunt kon konden
        moeten moet moest moesten mogen mag mocht willen wil wilt""")
    pro_forms = words("""
        ik me mij mijn jij je jou jouw u uw wij we ons onze jullie hem haar hen hun zich men
        deze dit die dat er hier daar welk welke wie wat waar wanneer als dan 's""")
    demonstratives = words("dat dit")
    amounts = words("""
        morgen gisteren weekend
        helft half halve gehalveerd dubbel dubbele verdubbeld kwart dozijn""")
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
        # After a common noun, an s is a plural's.
        names = [value for value in values if not value.islower()]
        for end in sorted({end for _, end in occurrences(text, names)}, reverse=True):
            if (match := _ANY_POSSESSIVE.match(text, end)) and not is_quoted(text, end):
                base = ("'" if match[1] == "s" else match[1]) + "s" + text[end + 1 :]
                if self.join(text[:end], base)[1] == text[end:]:
                    text = text[:end] + base
        return text

    def agreement(self, word: str, tag: Tag) -> NounClass:
        if tag == "verb":
            is_plural = word.endswith(("en", "aan", "zijn")) and word != "ben"
            return "plural" if is_plural else "singular"
        return _PRONOUNS.get(word, "") if tag == "pronoun" else ""

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> list[Paradigm]:
        return _FORMS.get(words[at].lower(), []) if tags[at] in ("determiner", "relative") else []

    def noun_class(self, phrase: str) -> NounClass:
        found, noun = self._parsed(phrase)
        first = found[0].key if len(found) > 1 else ""
        if first in ("het", "'t"):
            return "neuter"
        return "common" if first == "de" and not noun.is_plural else noun.noun_class

    def article(self, phrase: str) -> str | None:
        found, noun = self._parsed(phrase)
        if noun.mass or noun.is_plural or _is_determined(found):
            return ""
        return "een " if noun.noun_class else None

    def plural(self, phrase: str) -> str | None:
        found, noun = self._parsed(phrase)
        if noun.is_plural:
            return phrase
        # The adjective of "groot huis" would need an ending.
        bare = any(not word.key.endswith(("e", "en", "gratis")) for word in found[:-1])
        if not noun.plural or bare or _is_determined(found):
            return None
        return found[-1].last_part.replaced(phrase, noun.plural)

    def _parsed(self, phrase: str) -> tuple[list[Word], Noun]:
        found = core_words(phrase, self.prepositions | words("zonder en"))
        if not found:
            return [], Noun()
        # In "Hotel Zeezicht" the head comes first.
        first = _LEXICON.find(found[0].key)
        if found[1:] and found[1].text.istitle() and first.listed:
            return found, first._replace(plural=None)
        head = found[-1].last_part.key
        noun = _LEXICON.find(head)
        readings = (
            {} if noun.listed else self.vocabulary.listed(head) or self.vocabulary.derived(head)
        )
        if "infinitive" in readings:
            noun = Noun("neuter", mass=True)  # "Het springen"
        if not noun.noun_class and re.search(r"(?:[ae]r|el|e|')s$", head):
            noun = Noun("plural", plural=head)
        return found, noun

    def ordinal(self, number: int) -> str:
        return f"{number}e"


def _is_determined(found: list[Word]) -> bool:
    return len(found) > 1 and (found[0].key in _DETERMINERS or is_count(found[0], _NUMERALS))


def _possessive(name: str, apostrophe: str) -> str:
    """The ending of "Kees'", "Anna's" or "Jans"."""
    if name.endswith(("s", "x", "z", "sh", "ce")):
        return apostrophe
    return apostrophe + "s" if _LONG_VOWEL.search(name[-2:].lower()) else "s"
