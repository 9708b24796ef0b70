"""German."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from nlgkit import NounClass, Tag
from nlgkit_languages import concord, inflection
from nlgkit_languages.declension import NUMERALS, Declension
from nlgkit_languages.edges import last_word, one_article, whole_occurrences, words
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import Paradigm, VerbNumbers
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
_PRONOUNS: dict[str, NounClass] = {"er": "masculine", "sie": "feminine", "es": "neuter"}
_GENDERS: dict[str, NounClass] = {"der": "masculine", "das": "neuter", "eine": "feminine"}
_INDEFINITE = {"masculine": "ein ", "neuter": "ein ", "feminine": "eine "}
_LAST_VOWEL = re.compile(r"(au|[aou])(?=[^aeiou]*$)")
_ADJECTIVE_SUFFIX = re.compile(r"...(?:isch|lich)e[mnrs]?$")
_IS_VERBAL = re.compile(r"(?<!ig|ch|nd)(?<![lrvt])en$|ieren$")
_THIRD_PERSONS = """
    ist:sind hat:haben wird:werden kann:können muss:müssen darf:dürfen will:wollen gibt:geben
    hält:halten enthält:enthalten erhält:erhalten fährt:fahren fällt:fallen entfällt:entfallen
    läuft:laufen trägt:tragen beträgt:betragen lädt:laden liest:lesen nimmt:nehmen gilt:gelten
    misst:messen sieht:sehen trifft:treffen -t:en -et:en -ert:ern -elt:eln -te:ten -de:den -:en"""
_ADJECTIVE_ENDING = re.compile(r"e[rs]?$")


def _inflected(word: str, rule: str) -> str:
    if rule == "n":
        return word + ("n" if word.endswith(("e", "el", "er")) else "en")
    if rule.startswith("¨"):
        word = _LAST_VOWEL.sub(lambda v: "äöü"["aou".index(v[0][0])] + v[0][1:], word)
    return word + rule.strip("¨0")


_LEXICON = Lexicon("de", _inflected, compounds=True)
_VOCABULARY = Vocabulary("de", inflection.german, _LEXICON)


def _is_adjective(word: str) -> bool:
    """Whether a word before a noun is a declined adjective. With a capital it must be listed."""
    key = word.lower().rpartition("-")[2]
    listed = _VOCABULARY.listed(key)
    if word.istitle():
        is_adjective = "adjective" in listed or _ADJECTIVE_SUFFIX.search(key)
        return bool(is_adjective) and not _LEXICON.find(key).listed
    return "adjective" in listed or not (listed or _IS_VERBAL.search(key))


_DECLENSION = Declension(_LEXICON, _is_adjective)


class German(Tagging):
    vocabulary = _VOCABULARY
    verb_numbers = VerbNumbers(vocabulary, _THIRD_PERSONS)
    noun_classes = concord.CLASSES
    capitalised = "noun"
    adjectives_first = True
    has_genders = True
    has_cases = True
    articles = _ARTICLES
    prepositions = _CONTRACTIONS | words("""
        ab an auf aus außer außerhalb bei binnen bis durch entlang für gegen gegenüber gemäß hinter
        in inklusive innerhalb je laut mit nach neben nebst per pro samt seit statt trotz über um
        unter von vor wegen zu zwischen zuzüglich""")
    lexical_prepositions = words("am an ans auf im in ins")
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
    demonstratives = words("das dies")
    amounts = words("""
        morgen gestern wochenende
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
            left, right = one_article(edge, right)
        return _DECLENSION.join(left, right)

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        cited = {
            form.lower(): value
            for value in values
            for form in self.forms(value)
            if form.lower() != value.lower()
        }
        for start, end in whole_occurrences(text, cited):
            value = cited.get(text[start:end].lower(), text[start:end])
            rest = text[start] + value[1:] + text[end:]
            if "".join(_DECLENSION.join(text[:start], rest)).startswith(text[:end]):
                text = text[:start] + rest
        return text

    def forms(self, value: str) -> list[str]:
        # A cell's first adjective may have a capital that texts drop.
        cases = {value, value[:1].lower() + value[1:]}
        return sorted({form for each in cases for form in _DECLENSION.forms(each)} - cases)

    def agreement(self, word: str, tag: Tag) -> NounClass:
        if tag == "verb":
            return "plural" if word.endswith(("n", "sind")) and word != "kann" else "singular"
        return _PRONOUNS.get(word, "") if tag == "pronoun" else ""

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> list[Paradigm]:
        if tags[at] == "relative":
            return concord.of_relative(words, tags, at)
        if tags[at] == "pronoun":
            return concord.of_pronoun(words, tags, at)
        return concord.of_phrase(words, tags, at) if tags[at] in ("determiner", "adjective") else []

    def adjective_forms(self, adjective: str) -> Mapping[str, str]:
        last = adjective.replace("-", " ").rpartition(" ")[2]
        listed = _VOCABULARY.listed(last)
        is_other = listed and listed.keys().isdisjoint(["adjective", "participle"])
        is_adjective = last.isalpha() and last.islower() and not is_other
        return concord.declined(adjective) if is_adjective else {}

    def singular(self, noun: str) -> str | None:
        # A dative adds an n: "mit 3 Gängen".
        return super().singular(noun) or (super().singular(noun[:-1]) if noun[-1:] == "n" else None)

    def noun_class(self, phrase: str) -> NounClass:
        found, noun = self._parsed(phrase)
        first = found[0].key if len(found) > 1 else ""
        if first == "die" and not noun.is_plural:
            # Before a masculine or neuter noun it marks a plural: "die Zimmer".
            return "plural" if noun.plural == found[-1].last_part.key else "feminine"
        counted = first not in ("", "1") and is_count(found[0], NUMERALS)
        is_plural = counted or (first.endswith("e") and found[0].text.islower())
        if is_plural and noun.noun_class != "feminine" and noun.plural == found[-1].last_part.key:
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
        if not found or found[0].text in self.prepositions:
            return [], Noun()
        noun = _LEXICON.find(found[-1].last_part.key)
        # In "Hotel Adler" the head comes first.
        for word in found[:-1]:
            other = _LEXICON.find(word.key)
            is_noun = other.noun_class and not other.guessed and word.text.istitle()
            # "Hamburger Hof" starts with a place's adjective.
            if is_noun and (other.listed or not word.key.endswith(("er", "e", "es"))):
                return found, other._replace(plural=None)
        return found, noun

    def ordinal(self, number: int) -> str:
        return f"{number}."


def _is_determined(found: list[Word]) -> bool:
    if len(found) < 2:
        return False
    return found[0].key in _ARTICLES | _DETERMINERS | _NO or is_count(found[0], NUMERALS)
