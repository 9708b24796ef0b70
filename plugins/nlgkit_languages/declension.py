"""German cases. A cell holds "großer Balkon", and a text needs "mit großem Balkon"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nlgkit_languages.edges import words
from nlgkit_languages.lexicon import Lexicon, Noun
from nlgkit_languages.phrases import Word, is_count

# Something before a phrase for each form that it can take.
_FRAMES = ("mit ", "für ", "dem ", "den ", "der ", "die ", "das ", "des ", "mit 2 ")
NUMERALS = words("zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig")

DATIVE = words("aus außer bei gegenüber mit nach nebst samt seit von zu")
# These take either case, but a noun with no article after them is a dative.
_OF_PLACE = words("hinter in neben unter vor zwischen")
ACCUSATIVE = words("durch für gegen ohne um")
_JOINTS = words("und oder sowie")
_DEGREES = words("besonders extra frisch ganz komplett leicht neu sehr teilweise voll")
_UNITS = words("meter kilometer zentimeter millimeter liter hektar quadratmeter")
# Each determiner's own ending.
_ENDINGS = {
    stem + ending: ending
    for stem in words("ein kein mein dein sein ihr unser dies jed")
    for ending in ("", "e", "em", "en", "er", "es")
    if ending or stem not in ("dies", "jed")
}
_ENDINGS |= {"der": "er", "zur": "er", "die": "e", "den": "en", "des": "es"}
# "Dieses" and "jedes" are seldom genitives.
_ENDINGS |= {"dieses": "as", "jedes": "as"}
_ENDINGS |= dict.fromkeys(words("dem am beim im vom zum"), "em")
_ENDINGS |= dict.fromkeys(words("das ans aufs fürs ins ums"), "as")
_GOVERNORS = DATIVE | _OF_PLACE | ACCUSATIVE | _ENDINGS.keys()

_TOKEN = re.compile(r"<[^<>]*>|[*_]+|(\d+(?:[.,]\d+)*(?![\w-])|[^\W_][\w-]*|\S|\n)")
_ADJECTIVE = re.compile(r"([\w-]{3,}?)(e[mnrs]?)")
_WEAK_NOUN = re.compile(r"(?:[^e]e|[ae]nt|ist|automat|bär|graf|held|herr|mensch|nachbar)$")
# How far a phrase is followed on each side, in characters.
_REACH = 200


class Phrase(NamedTuple):
    determiner: Word | None
    is_counted: bool
    adjectives: list[Word]
    # The first is the head. More make a name: "Hotel Adler".
    nouns: list[Word]
    # The place of the token after it.
    end: int


class Declension:
    def __init__(self, nouns: Lexicon, is_adjective: Callable[[str], bool]) -> None:
        self._nouns, self._is_adjective = nouns, is_adjective

    def join(self, left: str, right: str) -> tuple[str, str]:
        """Declines the noun phrase, or the list of them, that runs from one text into the other."""
        text, meeting = left + right, len(left)
        tokens = _tokens(text, meeting)
        first = sum(token.start < meeting for token in tokens)
        for at in reversed(range(first)):
            if tokens[at].key in _GOVERNORS and (phrases := self._list(tokens, at, first)):
                break
        else:
            return left, right
        governor = tokens[at].key
        # "Bis zu 3 Tage" and "was für ein" govern nothing.
        if at and (tokens[at - 1].key, governor) in (("bis", "zu"), ("was", "für")):
            return left, right
        changes = [each for p in phrases for each in self._changes(p, governor, at + 1 == first)]
        for word, new in reversed(changes):
            end = word.start + len(word.text)
            text = text[: word.start] + new + text[end:]
            meeting += (len(new) - len(word.text)) * (end <= meeting)
        return text[:meeting], text[meeting:]

    def forms(self, phrase: str) -> set[str]:
        """A phrase in each case."""
        is_phrase = _phrase(_tokens(phrase, 0), 0)
        return {self.join(frame, phrase)[1] for frame in _FRAMES} if is_phrase else set()

    def _list(self, tokens: list[Word], at: int, first: int) -> list[Phrase]:
        """The phrases that a word governs, if they reach the token `first`."""
        is_preposition = tokens[at].key not in _ENDINGS
        phrases: list[Phrase] = []
        sure, at = 1, at + is_preposition
        while phrase := _phrase(tokens, at):
            phrases.append(phrase)
            if len(phrases) > 1 and tokens[at - 1].key in _JOINTS:
                # Only its "und" shows a list: "aus Leder, guter Zustand" is none.
                sure = len(phrases)
                break
            joint = tokens[phrase.end].key if phrase.end < len(tokens) else ""
            if not is_preposition or not (joint == "," or joint in _JOINTS):
                break
            at = phrase.end + 1
        return phrases[:sure] if phrases and phrases[sure - 1].end > first else []

    def _changes(self, phrase: Phrase, governor: str, is_value: bool) -> list[tuple[Word, str]]:
        """`is_value` tells that the phrases start where the texts meet."""
        # "Alte Mühle" has an adjective, and "Wiener Straße" one that never changes.
        adjectives, nouns = list(phrase.adjectives), list(phrase.nouns)
        while phrase.determiner and nouns[1:] and self._is_declinable(nouns[0]):
            adjectives.append(nouns.pop(0))
        noun = self._nouns.find(nouns[0].last_part.key)
        before = _ENDINGS[phrase.determiner.key] if phrase.determiner else None
        own = _split(adjectives[-1])[1] if adjectives else ""
        gender = {"er": "masculine", "es": "neuter"}.get(own, "")
        if noun.noun_class == "feminine" or noun.is_plural:
            gender = noun.noun_class
        elif noun.plural == nouns[0].last_part.key and (
            phrase.is_counted or (own == "e" and before not in ("er", "as"))
        ):
            gender = "plural"
        # In "der neue Weg" the ending is no longer the cell's, and tells nothing.
        elif own == "e" and before not in ("er", "as"):
            gender = "plural" if phrase.is_counted or nouns[0].key[-1] in "ns" else "feminine"
        gender = gender or noun.noun_class
        changes = []
        if phrase.determiner and phrase.determiner.text in ("ein", "eine") and is_value:
            ending = _strong(governor, gender) if governor not in _OF_PLACE else ""
            if ending and gender != "plural":
                changes.append((phrase.determiner, "ein" + (before := ending)))
        ending = _strong(governor, gender) if before is None else _weak(before, gender)
        for word in adjectives:
            stem, old = _split(word)
            if ending and old in ("e", "er", "es") and old != ending:
                changes.append((word, stem + ending))
        is_dative = before == "en" or (before is None and governor in DATIVE | _OF_PLACE)
        if len(nouns) == 1:
            changes += _of_noun(nouns[0], noun, gender, before, is_dative)
        # "Mit Akku und erhalten Getränke" has a verb there.
        return changes if changes and all(map(self._is_declinable, adjectives)) else []

    def _is_declinable(self, word: Word) -> bool:
        return bool(_ADJECTIVE.fullmatch(word.text)) and self._is_adjective(word.text)


def _tokens(text: str, at: int) -> list[Word]:
    """The words and marks near a place, without the markup."""
    found = _TOKEN.finditer(text, max(0, at - _REACH), at + _REACH)
    return [Word(each[1], each.start()) for each in found if each[1]]


def _phrase(tokens: list[Word], at: int) -> Phrase | None:
    def take(fits: Callable[[Word], object], most: int = 9) -> list[Word]:
        nonlocal at
        start = at
        while at < min(len(tokens), start + most) and fits(tokens[at]):
            at += 1
        return tokens[start:at]

    determiner = take(lambda word: word.key in _ENDINGS, 1)
    # Four digits are a year: "seit 1990 Fahrräder".
    count = take(lambda w: is_count(w, NUMERALS) and not re.fullmatch(r"\d{4}", w.text), 1)
    take(lambda word: word.text in _DEGREES, 1)
    adjectives = take(lambda w: w.last_part.text.islower() and _ADJECTIVE.fullmatch(w.text))
    nouns = take(lambda word: word.last_part.text[:1].isupper())
    is_counted = bool(count) and count[0].text != "1"
    return (
        Phrase(next(iter(determiner), None), is_counted, adjectives, nouns, at) if nouns else None
    )


def _split(adjective: Word) -> tuple[str, str]:
    match = _ADJECTIVE.fullmatch(adjective.text)
    return (match[1], match[2]) if match else (adjective.text, "")


def _strong(preposition: str, gender: str) -> str:
    """The ending that shows the case after a preposition, or "" for the nominative's."""
    if preposition in ACCUSATIVE:
        return "en" * (gender == "masculine")
    if preposition in DATIVE | _OF_PLACE:
        return {"masculine": "em", "neuter": "em", "feminine": "er", "plural": "en"}.get(gender, "")
    return ""


def _weak(before: str, gender: str) -> str:
    """An adjective's ending after a determiner that ends so."""
    if not before or not gender:
        return ""
    nominative = {"masculine": "er", "feminine": "e", "neuter": "as"}.get(gender)
    return "e" if before == nominative else "en"


def _of_noun(
    word: Word, noun: Noun, gender: str, before: str | None, is_dative: bool
) -> Iterator[tuple[Word, str]]:
    key = word.last_part.key
    if noun.guessed or not noun.noun_class or not word.text[-1].islower():
        return
    if gender == "plural":
        if is_dative and key.endswith(("e", "el", "er")) and key not in _UNITS:
            yield word, word.text + "n"
    elif gender == "masculine" and _WEAK_NOUN.search(key) and (noun.plural or "")[-1:] == "n":
        if before in ("em", "en", "es"):
            yield word, word.text + ("n" if key.endswith(("e", "rr", "ar")) else "en")
    elif before == "es" and gender in ("masculine", "neuter"):
        sibilant = key.endswith(("s", "ß", "x", "z", "sch"))
        if not key.endswith("us") or key.endswith(("aus", "bus")):
            yield word, word.text + "s" * key.endswith(("nis", "bus")) + "e" * sibilant + "s"
