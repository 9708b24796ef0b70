"""Spanish."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from nlgkit import NounClass, Tag
from nlgkit_languages import inflection
from nlgkit_languages.edges import (
    first_letters,
    last_word,
    occurrences,
    one_article,
    split_markup,
    starts_sentence,
    undo_before,
    words,
)
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import Paradigm, VerbNumbers, table
from nlgkit_languages.romance import CLASSES, Romance
from nlgkit_languages.vocabulary import Vocabulary

_CONTRACTED = {"a": "al", "de": "del"}
_EXPANDED = {"al": "a", "del": "de"}
_BASE = {"e": "y", "u": "o", "al": "a el", "del": "de el"}
_FEMININE_BASE = {"el": "la", "un": "una", "al": "a la", "del": "de la"}
_PREPOSITIONS = frozenset(_CONTRACTED)
_CONTRACTIONS = frozenset(_EXPANDED)
_DEFINITE = words("el la los las")
_CHANGING = words("y e o u a de al del una") | _DEFINITE
# Not a diphthong: "agua y hielo".
_I_SOUND = re.compile(r"h?(?:í|i(?![aeouáéóú]))|ion|iones", re.IGNORECASE)
# Ocho, ochenta, once and once mil, but not 110 or 1100.
_O_SOUND = re.compile(r"h?[oó]|8|11(?:\d{3})*(?!\d)", re.IGNORECASE)
# Feminine nouns that start with a stressed a, and so take "el" and "un".
_STRESSED_A = words("""
    acta agua águila ala alba alga alma alza ama ancla ánfora ansia arca área aria arma arpa asa
    ascua asma aspa asta aula ave haba habla hacha hada hambre haya""")
_DETERMINERS: dict[str, NounClass] = {
    "el": "masculine", "un": "masculine", "la": "feminine", "una": "feminine",
    "los": "masculine plural", "unos": "masculine plural",
    "las": "feminine plural", "unas": "feminine plural",
}  # fmt: skip
_INDEFINITE_OF = {
    "masculine": "un ", "masculine mass": "", "masculine plural": "",
    "feminine": "una ", "feminine mass": "", "feminine plural": "",
}  # fmt: skip
_FEMININE = words("la una esta")
_PRONOUNS: dict[str, NounClass] = {
    "él": "masculine", "ella": "feminine", "ellos": "masculine plural", "ellas": "feminine plural",
}  # fmt: skip
_ADJECTIVE_ENDINGS: dict[str, NounClass] = {
    "ista": "singular", "istas": "plural", "o": "masculine", "a": "feminine",
    "os": "masculine plural", "as": "feminine plural", "s": "plural", "": "singular",
}  # fmt: skip
_ORDINAL = re.compile(r"(?<=\d\.)º")
# A verb and its object make a masculine noun with one form: "un pintalabios".
_VERB_AND_OBJECT = re.compile(
    "(?:abre|corta|cubre|cuenta|escurre|guarda|lava|limpia|mata|para|pela|pinta|porta|posa|quita"
    "|reposa|rompe|saca|salva|sujeta)[^aeious].{2,}s"
)
_FORMS = table(CLASSES, """
    el la los las, un una unos unas, este esta estos estas, ese esa esos esas,
    nuestro nuestra nuestros nuestras, vuestro vuestra vuestros vuestras, mi mi mis mis,
    tu tu tus tus, su su sus sus, todo toda todos todas, buen buena buenos buenas,
    gran gran grandes grandes, primer primera primeros primeras, tercer tercera - -,
    joven joven jóvenes jóvenes""")  # fmt: skip
_OBJECTS = table(CLASSES, "lo la los las")
_THIRD_PERSONS = """
    es:son fue:fueron dio:dieron hizo:hicieron tuvo:tuvieron estuvo:estuvieron pudo:pudieron
    -a:an -e:en -á:án -é:én -ó:aron -ió:ieron -yó:yeron"""
# Adjectives in a or r that have no gender.
_COMMON_GENDER = re.compile(r"(?:[^l]ista|.lista|ícola|ior|mejor|peor|mayor|menor|belga|extra)$")
_UNACCENTED = str.maketrans("áéíóú", "aeiou")


def _plural(word: str, _: str = "") -> str | None:
    if word.endswith(tuple("aeiouáéó")):
        return word + "s"
    if word.endswith("z"):
        return word[:-1] + "ces"
    if re.search("[áéíóú][ns]$", word):
        return word[:-2] + word[-2:].translate(_UNACCENTED) + "es"
    # Loans, and words whose accent would move, are left in doubt.
    return word + "es" if word.endswith(tuple("djlry")) or word == "gris" else None


_LEXICON = Lexicon("es", _plural)


class Spanish(Romance):
    vocabulary = Vocabulary("es", inflection.spanish, _LEXICON)
    verb_numbers = VerbNumbers(vocabulary, _THIRD_PERSONS)
    listed_forms = _FORMS
    has_genders = True
    copulas = words("""
        ser sido eres es son era eran fue fueron será serán estar estado estás está están estaba
        estaban estará estarán queda quedas quedan quedó quedará quedarán resulta resultan sigue
        siguen""")
    clitics = words("se me te le les lo la los las nos os")
    articles = words("el la los las lo un una unos unas")
    prepositions = words("""
        a al ante bajo con contra de del desde durante en entre hacia hasta mediante para por
        según sobre tras vía""")
    conjunctions = words("y e o u pero sino aunque mientras pues")
    pronouns = words("él ella ellos ellas ello")
    negations = words("no ni sin nunca jamás nada nadie ningún ninguno ninguna tampoco")
    auxiliaries = words("""
        ser soy eres es somos sois son era eran fue fueron será serán sería serían sea sean
        sido siendo estar estoy estás está estamos estáis están estaba estaban estuvo
        estuvieron estará estarán esté estén haber he has ha hemos habéis han hay había habían
        hubo habrá habrán haya tener tengo tienes tiene tenemos tenéis tienen tenía tenían tuvo
        tendrá tendrás tendrán puedo puedes puede podemos podéis pueden podrá podrás podrán
        debe debes deben""")
    pro_forms = words("""
        yo me mí tú te ti usted ustedes nosotros nosotras nos vosotros vosotras os se le les mi
        mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras
        este esta esto estos estas ese esa eso esos esas aquel aquella aquello aquellos
        aquellas que quien quienes cual cuales cuyo cuya cuyos cuyas donde cuando como si""")
    demonstratives = words("eso esto")
    amounts = words("""
        mañana ayer
        mitad doble duplicado triple tercio docena""")
    agreeing = words("""
        el la los las un una unos unas al del este esta estos estas ese esa esos esas aquel
        aquella aquellos aquellas él ella ellos ellas nuestro nuestra nuestros nuestras vuestro
        vuestra vuestros vuestras mi mis tu tus su sus cuyo cuya cuyos cuyas ningún ninguna""")
    gendered = words("él ella señor señora señorita sr sra srta don doña")
    abbreviations = words("""
        aprox apdo art av avda cía ctra dcha dpto dr dra ej etc hab izq núm pág prof pza ref sr
        sra sres srta sta sto tel tfno ud uds vol ene feb abr ago sept oct nov dic""")
    determiners = _DETERMINERS
    numerals = words("dos tres cuatro cinco seis siete ocho nueve diez once doce veinte")
    leading = words("""
        amplio amplia amplios amplias antiguo antigua bonito bonita buen buena doble gran grandes
        luminoso luminosa medio media mini nuevo nueva nuevos nuevas pequeño pequeña pequeños
        pequeñas precioso preciosa""")
    invariable = words("beige estándar gratis lila mini naranja rosa wifi")
    indefinite = _INDEFINITE_OF

    def __init__(self, code: str = "es") -> None:
        super().__init__(code)

    def join(self, left: str, right: str) -> tuple[str, str]:
        if right[:1].isdigit() and last_word(left, _FEMININE):
            right = _ORDINAL.sub("ª", right[:6]) + right[6:]
        if not (edge := last_word(left, _CHANGING)):
            return left, right
        markup, phrase = split_markup(right)
        word = edge.word.lower()
        # A capital inside a sentence is a name: "vitamina E", "El Escorial".
        is_name = edge.word[0].isupper() and not starts_sentence(edge.before)
        if is_name or not phrase[:1].isalnum():
            return left, right
        if word in ("y", "e"):
            return edge.replaced("e" if _I_SOUND.match(phrase) else "y"), right
        if word in ("o", "u"):
            return edge.replaced("u" if _O_SOUND.match(phrase) else "o"), right
        if word in _CONTRACTED or word in _EXPANDED:
            preposition = _EXPANDED.get(word, word)
            if phrase.startswith("el "):
                return edge.replaced(_CONTRACTED[preposition]), markup + phrase[3:]
            has_article = phrase.partition(" ")[0].lower() in _DEFINITE
            return edge.replaced(preposition) if has_article else left, right
        if word in ("la", "una") and first_letters(phrase).lower() in _STRESSED_A:
            left = edge.replaced("el" if word == "la" else "un")
        elif word in _DEFINITE:
            left, right = one_article(edge, right)
        return _contracted(left), right

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        values = tuple(values)
        for value in values:
            if value.lower().startswith("el "):
                text = _with_own_article(text, value)
        return undo_before(text, values, self._undone)

    def forms(self, value: str) -> list[str]:
        return [_ORDINAL.sub("ª", value)] * ("º" in value)

    def agreement(self, word: str, tag: Tag) -> NounClass:
        if tag == "verb":
            # "Hay" has no plural, and the others are "we" and "you".
            if word == "hay" or (word.endswith("s") and word != "es"):
                return ""
            return "plural" if word.endswith("n") else "singular"
        if tag in ("adjective", "participle") and word not in self.invariable:
            return next(shown for end, shown in _ADJECTIVE_ENDINGS.items() if word.endswith(end))
        return _PRONOUNS.get(word, "") if tag == "pronoun" else ""

    def _undone(self, left: str, value: str) -> str:
        bases = _FEMININE_BASE if first_letters(value).lower() in _STRESSED_A else _BASE
        if not (edge := last_word(left, frozenset(bases))):
            return left
        base = edge.replaced(bases[edge.word.lower()])
        return base if self.join(base, value) == (left, value) else left

    @property
    def lexicon(self) -> Lexicon:
        return _LEXICON

    def regular_plural(self, word: str) -> str | None:
        return {"gran": "grandes", "buen": "buenos"}.get(word) or _plural(word)

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> Sequence[Paradigm]:
        if tags[at] == "pronoun":
            return _OBJECTS.get(words[at].lower(), [])
        return super().paradigms(words, tags, at)

    def regular_forms(self, adjective: str) -> list[str | None]:
        stems = (adjective[:-3] + "z", adjective[:-2], adjective[:-1])
        ones = [each for each in stems if _plural(each) == adjective]
        one = next(filter(self.is_adjective, ones), ones[-1]) if ones else adjective
        if _COMMON_GENDER.search(one) or not one.endswith(("o", "a", "or", "és", "án", "ón", "ol")):
            return [one, one, _plural(one), _plural(one)]
        if one.endswith(("o", "a")):
            stem = one[:-1]
            # "Acogedora", "francesa", "española"
            others = (stem, re.sub("es$", "és", stem), re.sub("an$", "án", stem))
            is_short = one[-1] == "a" and not self.is_adjective(stem + "o")
            one = next(filter(self.is_adjective, others if is_short else ()), stem + "o")
        feminine = (one[:-2] + one[-2:].translate(_UNACCENTED)).removesuffix("o") + "a"
        return [one, feminine, _plural(one), feminine + "s"]

    def noun(self, word: str) -> Noun:
        noun = super().noun(word)
        if not noun.listed and _VERB_AND_OBJECT.fullmatch(word):
            return Noun("masculine", plural=word)
        if not noun.listed and noun.is_plural and word.endswith(("us", "ús", "is", "és", "ís")):
            return Noun()  # "Hummus" is one thing, and "menús" are several.
        if not noun.noun_class and word.endswith(("les", "res")):
            return super().noun(word[:-2] + "s")._replace(plural=word)
        return noun

    def noun_class(self, phrase: str) -> NounClass:
        first, _, rest = phrase.lower().partition(" ")
        if first in ("el", "un") and first_letters(rest) in _STRESSED_A:
            return "feminine"
        return super().noun_class(phrase)

    def article(self, phrase: str) -> str | None:
        article = super().article(phrase)
        return "un " if article and first_letters(phrase).lower() in _STRESSED_A else article

    def ordinal(self, number: int) -> str:
        return f"{number}.º"


def _contracted(left: str) -> str:
    """Thus "Cerca de el " gives "Cerca del "."""
    article = last_word(left, _DEFINITE)
    if article and article.word == "el" and (edge := last_word(article.before, _PREPOSITIONS)):
        return edge.replaced(_CONTRACTED[edge.word.lower()]) + article.gap.lstrip()
    return left


def _with_own_article(text: str, value: str) -> str:
    """Thus "del puerto" gives "de el puerto", for the value "el puerto"."""
    for start, end in reversed(list(occurrences(text, [value[3:]]))):
        edge = last_word(text[:start], _CONTRACTIONS)
        if edge and not text[end : end + 1].isalpha():
            text = edge.replaced(_EXPANDED[edge.word.lower()]) + value[:3] + text[start:]
    return text
