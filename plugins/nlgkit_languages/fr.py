"""French."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import cast

from nlgkit import NounClass, Tag
from nlgkit_languages import inflection
from nlgkit_languages.edges import (
    TextEnd,
    last_word,
    occurrences,
    one_article,
    plain,
    split_markup,
    undo_before,
    words,
)
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.paradigms import Paradigm, VerbNumbers, table
from nlgkit_languages.romance import CLASSES, Romance
from nlgkit_languages.vocabulary import Vocabulary

_ELIDED = {
    "de": "d'", "le": "l'", "la": "l'", "que": "qu'", "ne": "n'", "je": "j'", "me": "m'",
    "te": "t'", "se": "s'", "jusque": "jusqu'", "lorsque": "lorsqu'", "puisque": "puisqu'",
    "ce": "cet",
}  # fmt: skip
# "l'" is missing: it stands for either of two words.
_FULL = {short: full for full, short in _ELIDED.items() if short != "l'"}
_CONTRACTED = {("à", "le"): "au", ("à", "les"): "aux", ("de", "le"): "du", ("de", "les"): "des"}
_EXPANDED = {short: pair for pair, short in _CONTRACTED.items()}
_DEFINITE = words("le la les l'")
_INDEFINITE = words("un une")
_PREPOSITIONS = words("à de")
_CONTRACTIONS = frozenset(_EXPANDED)
_POSSESSIVES = words("mon ma ton ta son sa notre votre mes tes ses nos vos leurs")
_CHANGING = frozenset([*_ELIDED, *_FULL, *_EXPANDED, *_DEFINITE, *_INDEFINITE, "à"])
_ANY_ARTICLE = re.compile(r"(?:une?|les?|la|du|des|de la) ")
_PLACE = re.compile(r"\b(?:à|au|en|dans)(?: l[ea] | l['’]| )$")
_BEFORE_FEMININE = re.compile(
    r"\b(?:la|une|sa|ma|cette|elle (?:est|finit|termine|arrive|se classe)(?: \d.* et)?) $", re.I
)
_PRONOUNS: dict[str, NounClass] = {
    "il": "masculine", "elle": "feminine", "ils": "masculine plural", "elles": "feminine plural",
}  # fmt: skip
_OF_NOUNS = words("il elle ils elles le la les l'")
_FEMININE_ADJECTIVE = re.compile(r"(?:[éiu]|[ai]t|[ae]nt|[oaié]s|eus|iv|èr|[eo]nn|ell|ain|al|nd)e$")
_D, _DE = words("d'"), words("de")
_OWN_ARTICLE = re.compile(r"(les? |la |l['’])(?=\S)", re.IGNORECASE)
_PARTITIVE = re.compile(r"des |du |de la |de l['’]")
_VOWEL = re.compile(r"(?!onz|oui\b|ouistiti)[aeiouàâäéèêëîïôöùûüœæ]|y(?:[^aeiouéè]|eu|onne)")
# Most words and names in h are foreign or aspirate, so it is the mute ones that are listed.
_MUTE_H = re.compile(
    r"""h(?: abi | aï?ti | aleine | allu | altè | alo[g] | ame[çc] | armoni | awa | ebdo | éberg
        | ébr | ect | élè | éli | elv | émi | émo | enri | endaye | énin | erb | érault | ercul
        | érédit | érit | erm[éi] | éro[ïi] | ervé | ésit | étéro | eur(?!t) | exa | ib(?:er|is)
        | ier\b | ilaire | ipp(?!ie) | irond | isp | ist | iver | omé | omi | omm | omo | onfleur
        | onn | onor | ôpit | or(?:ai|iz|lo|mo|o|r|t) | osp | ossegor | osti | ôt | otel | ouilles
        | ubert | ugo | ugues | uil | uis | uître | um | y )""",
    re.VERBOSE,
)
_DETERMINERS: dict[str, NounClass] = {
    "le": "masculine", "un": "masculine", "du": "masculine", "ce": "masculine", "cet": "masculine",
    "la": "feminine", "une": "feminine", "cette": "feminine",
    "les": "plural", "des": "plural", "ces": "plural", "l'": "", "de": "", "votre": "", "notre": "",
}  # fmt: skip
_INDEFINITE_OF = {
    "masculine": "un ", "masculine mass": "du ", "masculine plural": "des ",
    "feminine": "une ", "feminine mass": "de la ", "feminine plural": "des ",
}  # fmt: skip
_FORMS = table(CLASSES, """
    le la les les, l' l' - -, un une des des, ce cette ces ces, cet - - -, mon ma mes mes,
    ton ta tes tes, son sa ses ses, notre notre nos nos, votre votre vos vos, leur leur leurs leurs,
    il elle ils elles, celui celle ceux celles, tout toute tous toutes, quel quelle quels quelles,
    bas basse bas basses, beau belle beaux belles, blanc blanche blancs blanches,
    complet complète complets complètes, discret discrète discrets discrètes,
    doux douce doux douces, épais épaisse épais épaisses, faux fausse faux fausses,
    favori favorite favoris favorites, fou folle fous folles, frais fraîche frais fraîches,
    gentil gentille gentils gentilles, gras grasse gras grasses, grec grecque grecs grecques,
    gros grosse gros grosses, long longue longs longues, mou molle mous molles,
    neuf neuve neufs neuves, nouveau nouvelle nouveaux nouvelles, nul nulle nuls nulles,
    public publique publics publiques, roux rousse roux rousses, sec sèche secs sèches,
    vieux vieille vieux vieilles, bref brève brefs brèves, dû due dus dues""")  # fmt: skip
_THIRD_PERSONS = """
    est:sont a:ont va:vont fait:font fut:furent soit:soient ait:aient sait:savent -e:ent -ra:ront
    -ait:aient -ient:iennent -it:issent -it:isent -it:ivent -d:dent -end:ennent -t:tent -rt:rvent
    -eut:euvent -eut:eulent -aît:aissent -int:ignent -aut:alent"""
# After "il" these need no noun: "il reste 5 €", "il y a".
_IMPERSONAL = re.compile(
    r"""(?:(?:ne|n'|nous|vous|me|te|lui|leur|en)\ )*
        (?: y\ (?:a|au|av|en) | fau | fall | rest | suffi | manqu | s'\ agi | fait | fera | pleu
          | convient | vaut | (?:est|sera)\ (?:\w+\ ){1,2}(?:de|d'|que|qu')\ )""",
    re.VERBOSE,
)
_RANKS = re.compile(
    r"(?:\bl['’]|\bla |\bnotre |\bvotre )([^.,;:]+?) (?:est|reste|finit|termine) $", re.I
)


def elides(phrase: str) -> bool:
    """Whether a phrase starts with a vowel or a mute h."""
    start = phrase[:12].lower()
    return bool(_VOWEL.match(start) or _MUTE_H.match(start))


def _plural(word: str, _: str = "") -> str:
    if word.endswith(("s", "x", "z")):
        return word
    if word.endswith("al"):
        return word[:-1] + "ux"
    return word + ("x" if word.endswith(("au", "eu")) and word != "bleu" else "s")


_LEXICON = Lexicon("fr", _plural)
# A verb and its object make a masculine noun: "un porte-clés".
_VERBS = tuple(
    f"{verb}-"
    for verb in words("""
        attache cache casse chauffe coupe couvre essuie garde grille lave ouvre pare passe pèse
        porte presse protège repose sèche serre taille tire vide""")
)


class French(Romance):
    vocabulary = Vocabulary("fr", inflection.french, _LEXICON)
    verb_numbers = VerbNumbers(vocabulary, _THIRD_PERSONS)
    listed_forms = _FORMS
    has_genders = True
    copulas = words("""
        être été étant suis es est sommes êtes sont était étaient sera serez seront serait seraient
        soit soient fut furent reste restent restera resteront semble semblent devient
        deviennent""")
    clitics = words("se s' me m' te t' le la les l' lui leur y en")
    articles = words("le la les l' un une des du")
    prepositions = words("""
        à au aux après auprès autour avant avec chez contre d' dans de depuis derrière des dès
        devant du durant en entre envers hors jusque jusqu' lors malgré outre par parmi pendant
        pour près sauf selon sous sur vers via""")
    lexical_prepositions = words("à dans de en sur")
    conjunctions = words("et mais ou car donc or puis tandis")
    pronouns = words("il elle ils elles")
    negations = words("ne n' pas non ni sans jamais aucun aucune rien nul nulle guère")
    auxiliaries = words("""
        être suis es est sommes êtes sont étais était étions étiez étaient été étant serai
        seras sera serons serez seront serait seraient soit soient fut furent avoir ai as a
        avons avez ont avais avait avions aviez avaient eu ayant aurai auras aura aurons aurez
        auront aurait auraient ait aient peux peut pouvons pouvez peuvent pourra pourrez
        pourront pourrait dois doit devons devez doivent devra devrez devront devrait""")
    pro_forms = words("""
        je j' me m' moi tu te t' toi nous vous on se s' soi lui eux y mon ma mes ton ta tes son
        sa ses notre nos votre vos leur leurs ce c' cet cette ces ceci cela ça celui celle ceux
        celles ci voici voilà qui que qu' quoi dont où lequel laquelle lesquels lesquelles
        auquel auxquels auxquelles duquel desquels desquelles quand lorsque lorsqu' si comme""")
    demonstratives = words("ce c' ceci cela ça")
    amounts = words("""
        demain hier
        moitié demi demie double doublé triple triplé tiers quart douzaine""")
    agreeing = words("""
        le la les l' un une des du au aux ce cet cette ces il elle ils elles mon ma mes ton ta tes
        son sa ses notre nos votre vos leur leurs celui celle ceux celles lequel laquelle lesquels
        lesquelles auquel duquel quel quelle quels quelles aucun aucune""")
    # "il" and "elle" are left out: they also stand for things.
    gendered = words("monsieur madame mademoiselle messieurs mesdames mme mlle mmes")
    abbreviations = words("""
        apr av bd boul cf chap dr env etc ex hab mlle mme pr réf st ste tél vol janv févr avr
        juil oct nov déc""")
    determiners = _DETERMINERS
    numerals = words("deux trois quatre cinq six sept huit neuf dix onze douze vingt")
    leading = words("""
        ancien ancienne anciens anciennes beau bel belle beaux belles bon bonne bons bonnes double
        grand grande grands grandes gros grosse grosses jeune jeunes joli jolie jolis jolies long
        longue longs longues magnifique mini nouveau nouvel nouvelle nouveaux nouvelles petit
        petite petits petites superbe vaste vieux vieil vieille vieilles""")
    invariable = words("bio kaki marine marron orange standard turquoise mini")
    indefinite = _INDEFINITE_OF

    def __init__(self, code: str = "fr") -> None:
        super().__init__(code)

    def join(self, left: str, right: str) -> tuple[str, str]:
        if right.startswith("1er") and self._awaits_feminine(left[-60:]):
            return left, "1re" + right[3:]
        if right.startswith("en ") and (place := _PLACE.search(left)):
            return left[: place.start()], right  # "À" and "en ligne" give "en ligne".
        if possessive := last_word(left, _POSSESSIVES):
            return _after_possessive(possessive, right)
        if not (edge := last_word(left, _CHANGING)):
            return left, right
        markup, phrase = split_markup(right)
        if not phrase[:1].isalnum():
            return left, right
        word = plain(edge.word)
        if word == "des" and (before := last_word(edge.before, _DE)):
            return self.join("".join(before), right)  # "Près de des" gives "près de".
        if word in _INDEFINITE:
            # "de une " is left by `unjoin`, so that the article can change.
            return self.join(edge.before, edge.word)[0] + edge.word + edge.gap, right
        if word == "de" and (partitive := _PARTITIVE.match(phrase)):
            return self.join(left, markup + phrase[partitive.end() :])
        if own := _OWN_ARTICLE.match(phrase):
            return _before_article(edge, markup, own[0], phrase[own.end() :])
        if not elides(phrase):
            left = edge.replaced(full) if (full := self._full(word, phrase)) else left
            return _contracted(left), right
        apostrophe = "’" if "’" in left or "’" in right else "'"
        if word in ("au", "du"):
            left = edge.replaced(f"{_EXPANDED[word][0]} l{apostrophe}")
        elif word in _ELIDED:
            left = edge.replaced(_ELIDED[word].replace("'", apostrophe))
        return _contracted(left), right

    def _awaits_feminine(self, left: str) -> bool:
        """True of "la ", and of "l'équipe est "."""
        subject = _RANKS.search(left)
        if subject:
            return self.noun_class(subject[1]) == "feminine"
        return bool(_BEFORE_FEMININE.search(left))

    def paradigms(self, words: Sequence[str], tags: Sequence[Tag], at: int) -> Sequence[Paradigm]:
        word, rest = plain(words[at]), plain(" ".join(words[at + 1 : at + 7]))
        is_impersonal = word == "il" and _IMPERSONAL.match(rest)
        if is_impersonal or (tags[at] == "pronoun" and word not in _OF_NOUNS):
            return []
        return super().paradigms(words, tags, at)

    def singular(self, noun: str) -> str | None:
        # An unlisted noun in "aux" may come from "al", "ail" or "au".
        found = super().singular(noun)
        is_doubted = re.search("[^e]aux$", noun) and not _LEXICON.find(noun.lower()).listed
        return None if is_doubted else found

    def regular_forms(self, adjective: str) -> list[str]:
        one = re.sub("aux$", "al", adjective).removesuffix("s")
        endings = [("", ""), ("", "e"), *inflection.FRENCH_FEMININE.items()]
        bases = {adjective, *(one.removesuffix(new) + old for old, new in endings)}
        # "Verte" is listed too, so the shortest is the masculine.
        for base in sorted(bases, key=lambda each: (len(each), each)):
            forms = inflection.french_adjective(base)
            if adjective in forms and (self.is_adjective(base) or base.endswith("é")):
                return forms
        return []

    def unjoin(self, text: str, values: Iterable[str]) -> str:
        values = tuple(values)
        for value in values:
            text = _with_own_article(text, value)
        return undo_before(text, values, self._undone)

    def forms(self, value: str) -> list[str]:
        return ["1re"] * (value == "1er")

    def agreement(self, word: str, tag: Tag) -> NounClass:
        if tag == "verb":
            if word.endswith(("ez", "ons", "sommes", "êtes")):
                return ""
            is_plural = word.endswith(("ent", "ont")) and not word.endswith(("tient", "vient"))
            return "plural" if is_plural else "singular"
        if tag not in ("adjective", "participle"):
            return _PRONOUNS.get(word, "") if tag == "pronoun" else ""
        # "Gris" and "heureux" may be of either number.
        if word in self.invariable or word.endswith(("is", "os", "as", "x")):
            return ""
        stem = word.removesuffix("s")
        if stem.endswith("e") and (stem.endswith("que") or not _FEMININE_ADJECTIVE.search(stem)):
            return "singular" if stem == word else "plural"
        gender = "feminine" if stem.endswith("e") else "masculine"
        return cast(NounClass, gender + " plural" * (stem != word))

    def _undone(self, left: str, value: str) -> str:
        if not (edge := last_word(left, _CHANGING)):
            return left
        word = plain(edge.word)
        if word in _INDEFINITE:
            before = last_word(edge.before, _D)
            return before.replaced("de") + edge.word + edge.gap if before else left
        # "des" is more often the plural of "un" than "de les".
        if word in ("au", "aux", "du"):
            return edge.replaced(" ".join(_EXPANDED[word]))
        full = self._full(word, value) if elides(value) else None
        return edge.replaced(full) if full else left

    def _full(self, word: str, phrase: str) -> str | None:
        """The full form of an elided word before this phrase."""
        if word == "l'":
            return {"masculine": "le", "feminine": "la"}.get(self.noun_class(phrase))
        return _FULL.get(word)

    @property
    def lexicon(self) -> Lexicon:
        return _LEXICON

    def regular_plural(self, word: str) -> str:
        return _plural(word)

    def noun(self, word: str) -> Noun:
        if word.startswith(_VERBS):
            return Noun("masculine", plural=_plural(word))
        return super().noun(word)

    def article(self, phrase: str) -> str | None:
        article = super().article(phrase)
        return "de l'" if article in ("du ", "de la ") and elides(phrase) else article

    def ordinal(self, number: int) -> str:
        return "1er" if number == 1 else f"{number}e"


def _contracted(left: str) -> str:
    """Thus "Près de le " gives "Près du "."""
    article = last_word(left, _DEFINITE)
    if article and (preposition := last_word(article.before, _PREPOSITIONS)):
        short = _CONTRACTED.get((plain(preposition.word), plain(article.word)))
        if short:
            return preposition.replaced(short) + article.gap.lstrip()
    return left


def _after_possessive(edge: TextEnd, right: str) -> tuple[str, str]:
    """Thus "sa " and "une école" give "son école"."""
    # "Son" and "ton" are nouns too: "le son de la cloche".
    if (article := _ANY_ARTICLE.match(right)) and not (right[0] == "d" and edge.word[-1] == "n"):
        right = right[article.end() :]
    if plain(edge.word) in ("ma", "ta", "sa") and elides(split_markup(right)[1]):
        return edge.replaced(plain(edge.word)[0] + "on"), right
    return "".join(edge), right


def _before_article(edge: TextEnd, markup: str, article: str, name: str) -> tuple[str, str]:
    """Joins a text to a value that has an article of its own, such as "Le Mans"."""
    word, own = plain(edge.word), plain(article).strip()
    left, right = "".join(edge), markup + article + name
    if word == own != "l'":
        left, right = one_article(edge, right)
        return _contracted(left), right
    if word in _DEFINITE:
        # The name's article wins over another.
        before = last_word(edge.before, _PREPOSITIONS)
        if before:
            return _before_article(before, edge.gap.lstrip() + markup, article, name)
        return edge.before + edge.gap.lstrip(), right
    word = _EXPANDED[word][0] if word in _EXPANDED else _FULL.get(word, word)
    if short := _CONTRACTED.get((word, own)):
        return edge.replaced(short), markup + name
    return edge.replaced(word), right


def _with_own_article(text: str, value: str) -> str:
    """Thus "au Mans" gives "à Le Mans", for the value "Le Mans"."""
    article, _, name = value.partition(" ")
    if article.lower() not in ("le", "les"):
        return text
    for start, end in reversed(list(occurrences(text, [name]))):
        edge = last_word(text[:start], _CONTRACTIONS)
        if edge and not text[end : end + 1].isalpha():
            preposition, own = _EXPANDED[plain(edge.word)]
            if own == article.lower():
                text = f"{edge.replaced(preposition)}{article} {text[start:]}"
    return text
