"""German."""

from __future__ import annotations

import re

from nlgkit import NounClass
from nlgkit_languages import inflection
from nlgkit_languages.edges import last_word, one_article, words
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.phrases import Word, core_words, is_count
from nlgkit_languages.tagging import Tagging
from nlgkit_languages.vocabulary import Vocabulary

_DEFINITE = words("der die das")
_GENITIVE = re.compile(r"s(?!\w)")


def _declined(stems: str, endings: str = "e em en er es") -> frozenset[str]:
    return frozenset(stem + ending for stem in stems.split() for ending in endings.split())


_ARTICLES = _DEFINITE | words("den dem des ein") | _declined("ein")
_CONTRACTIONS = words("am ans aufs beim durchs fürs im ins ums überm übers unterm vom vorm zum zur")
_NO = words("kein") | _declined("kein")
_DETERMINERS = (
    words("mein dein sein ihr unser euer")
    | _declined("mein dein sein ihr unser eur dies jen welch")
    | words("dessen deren denen")
)
_NUMERALS = words("zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig")
_GENDERS: dict[str, NounClass] = {"der": "masculine", "das": "neuter", "eine": "feminine"}
_INDEFINITE = {"masculine": "ein ", "neuter": "ein ", "feminine": "eine "}
_LAST_VOWEL = re.compile(r"(au|[aou])(?=[^aeiou]*$)")
_ADJECTIVE_ENDING = re.compile(r"e[rs]?$")


def _inflected(word: str, rule: str) -> str:
    if rule == "n":
        return word + ("n" if word.endswith(("e", "el", "er")) else "en")
    if rule.startswith("¨"):
        word = _LAST_VOWEL.sub(lambda v: "äöü"["aou".index(v[0][0])] + v[0][1:], word)
    return word + rule.strip("¨0")


_LEXICON = Lexicon("de", _inflected, compounds=True)


class German(Tagging):
    vocabulary = Vocabulary("de", inflection.german, _LEXICON)
    capitalised = "noun"
    adjectives_first = True
    has_genders = True
    articles = _ARTICLES
    prepositions = _CONTRACTIONS | words("""
        ab an auf aus außer außerhalb bei binnen bis durch entlang für gegen gegenüber gemäß hinter
        in inklusive innerhalb je laut mit nach neben nebst per pro samt seit statt trotz über um
        unter von vor wegen zu zwischen zuzüglich""")
    conjunctions = words("und aber oder denn doch sondern sowie während wobei obwohl")
    pronouns = words("er sie es")
    negations = _NO | words("nicht nichts nie niemals niemand nein ohne weder")
    auxiliaries = words("""
        bin bist ist sind seid war warst waren wart gewesen sei wäre wären haben habe hast hat
        habt hatte hatten hätte hätten gehabt werden werde wirst wird werdet wurde wurden würde
        würden worden können kann kannst könnt konnte konnten könnte könnten müssen muss musst
        müsst musste mussten sollen soll sollst sollte sollten dürfen darf darfst wollen will
        möchte möchten""")
    pro_forms = _DETERMINERS | words("""
        ich mich mir du dich dir wir uns euch ihn ihm ihnen sich man dies hier da dass ob wenn
        als wie wo was wer""")
    amounts = words("""
        morgen gestern
        hälfte halb halbe halben halber halbes halbiert doppelt doppelte doppelten verdoppelt
        drittel viertel dutzend""")
    agreeing = _ARTICLES | _CONTRACTIONS | _DETERMINERS | _NO | pronouns | words("ihn ihm")
    # "er" and "sie" are left out: they also stand for things.
    gendered = words("herr herrn frau hr fr")
    abbreviations = words("""
        abs abt allg bj bspw bzgl bzw ca d.h dr etc evtl exkl fr gem ggf hr inkl max min mind mio
        mrd mtl mwst nr prof st std str tel u.a usw vgl z.b zi zzgl jan feb apr aug sept okt nov
        dez""")

    def __init__(self, code: str = "de") -> None:
        super().__init__(code)

    def join(self, left: str, right: str) -> tuple[str, str]:
        if left.endswith(("s", "ß", "x", "z")) and _GENITIVE.match(right):
            return left, "'" + right[1:]  # "Hans' Haus"
        edge = last_word(left, _DEFINITE)
        # After a comma it is a relative pronoun: "die Wirtin, die Die Linde führt".
        if edge and not edge.before.endswith(", "):
            return one_article(edge, right)
        return left, right

    def noun_class(self, phrase: str) -> NounClass:
        found, noun = self._parsed(phrase)
        first = found[0].key if len(found) > 1 else ""
        if first == "die" and not noun.is_plural:
            # Before a masculine or neuter noun it marks a plural: "die Zimmer".
            return "plural" if noun.plural == found[-1].last_part.key else "feminine"
        counted = first not in ("", "1") and is_count(found[0], _NUMERALS)
        if counted and noun.plural == found[-1].last_part.key:
            return "plural"
        return _GENDERS.get(first, noun.noun_class)

    def article(self, phrase: str) -> str | None:
        found, noun = self._parsed(phrase)
        if noun.mass or noun.is_plural or _is_determined(found):
            return ""
        return _INDEFINITE.get(noun.noun_class)

    def plural(self, phrase: str) -> str | None:
        found, noun = self._parsed(phrase)
        if noun.is_plural:
            return phrase
        if not noun.plural or _is_determined(found):
            return None
        phrase = found[-1].last_part.replaced(phrase, noun.plural)
        for word in reversed(found[:-1]):
            # With a capital it may be a name that never changes: "Wiener Schnitzel".
            if not word.text.islower() and word.key.endswith(("er", "es")):
                return None
            if word.text.islower():
                phrase = word.replaced(phrase, _ADJECTIVE_ENDING.sub("e", word.key))
        return phrase

    def _parsed(self, phrase: str) -> tuple[list[Word], Noun]:
        found = core_words(phrase, self.prepositions | self.articles | words("ohne und"))
        # "WLAN inklusive", "Balkon möglich"
        while len(found) > 1 and found[-1].text.islower() and not found[-2].text.islower():
            if _LEXICON.find(found[-1].key).listed:
                break
            found.pop()
        if not found:
            return [], Noun()
        noun = _LEXICON.find(found[-1].last_part.key)
        # In "Hotel Adler" the head comes first.
        for word in found[:-1]:
            other = _LEXICON.find(word.key)
            if other.listed and word.text.istitle() and other.noun_class != noun.noun_class:
                return found, Noun()
        return found, noun

    def ordinal(self, number: int) -> str:
        return f"{number}."


def _is_determined(found: list[Word]) -> bool:
    if len(found) < 2:
        return False
    return found[0].key in _ARTICLES | _DETERMINERS | _NO or is_count(found[0], _NUMERALS)
