"""The forms of a verb, noun or adjective, under the state of each. `state:2` adds a cost.

A rule may give forms that do not exist, so long as they are no other word.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias


class Lemma(NamedTuple):
    word: str
    # Of an irregular verb: "overtake" has the prefix "over", and the parts "took" and "taken".
    prefix: str = ""
    parts: Sequence[str] = ()

    def part(self, index: int, regular: str) -> list[str]:
        """An irregular part's spellings, which a slash separates, or else the regular form."""
        given = self.parts[index] if index < len(self.parts) else ""
        return [self.prefix + each for each in given.split("/")] if given else [regular]


Forms: TypeAlias = dict[str, list[str]]
Inflect: TypeAlias = Callable[[str, Lemma], Forms]

_CONSONANT_Y = re.compile("[^aeiou]y$")
_SHORT_SYLLABLE = re.compile("(?:[^aeiou]|qu)[aeiou][bdglmnprt]$")


def english_plural(word: str, _: str = "") -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if _CONSONANT_Y.search(word) else word + "s"


def english(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts are its past and its participle."""
    word = lemma.word
    if kind == "noun":
        return {"noun": [word], "nouns": [english_plural(word)]}
    stems = [word[:-1] + "i" if _CONSONANT_Y.search(word) else word.removesuffix("e")]
    if _SHORT_SYLLABLE.search(word):
        # One syllable always doubles its consonant, so "hoped" is no form of "hop".
        stems = [word + word[-1], *stems[: len(re.findall("[aeiouy]+", word)) > 1]]
    if kind == "adjective":
        return {"adjective": [word], "adjective:1": _joined(stems, "er est")}
    past = lemma.part(0, "") if lemma.parts else _joined(stems, "ed")
    done = lemma.part(1, "") if lemma.parts[1:] else past
    return {
        "verb": [word + "es" if word.endswith("o") else english_plural(word)],
        "verbs": [word],
        "imperative": [word],
        "infinitive": [word],
        "past": past,
        "participle:1" if word in done else "participle": done,
        "gerund": _joined([word] if word.endswith(("y", "ee")) else stems, "ing"),
    }


_GERMAN_UNSTRESSED = re.compile("be|emp|ent|er|ge|hinter|miss|über|unter|ver|wider|zer")
_GERMAN_NEEDS_E = re.compile("(?:[dt]|(?:[^aeiouäöühlmnr]|ch)[mn])$")
_DECLINED = "e em en er es"


def german(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts are its third person, its past and its participle."""
    word, prefix = lemma.word, lemma.prefix
    if kind == "noun":
        return {"noun": [word, *_joined([word], "e en n s es")]}
    if kind == "adjective":
        stems = [word.removesuffix("e"), re.sub("e([lr])$", r"\1", word)]
        stems += _joined(stems, "er st est")
        return {"adjective": [word, *stems[2:4], *_joined(stems, _DECLINED)]}
    stem = word.removesuffix("n").removesuffix("e")
    weak = stem + ("et" if _GERMAN_NEEDS_E.search(stem) else "t")
    done = lemma.part(2, f"{prefix}ge{weak[len(prefix) :]}")
    if _GERMAN_UNSTRESSED.fullmatch(prefix):
        done = [prefix + each[len(prefix) :].removeprefix("ge") for each in done]
    elif not lemma.parts and (_GERMAN_UNSTRESSED.match(word) or word.endswith("ieren")):
        done.append(weak)
    past = lemma.part(1, weak + "e")
    return {
        "verb": lemma.part(0, weak),
        "verbs": [word],
        "verbs:2": [stem + "e", weak],
        "verbs:1": [stem + "st", stem + "est"],
        "past": [*past, *(each.removesuffix("e") + "en" for each in past)],
        "imperative:2": [stem, stem + "e"],
        "infinitive": [word, f"{prefix}zu{word[len(prefix) :]}" if prefix else word],
        "participle": done,
        "gerund": [word + "d"],
        "adjective": _joined([*done, word + "d"], _DECLINED),
    }


_DUTCH_UNSTRESSED = re.compile("be|er|ge|her|ont|ver|onder|over|voor|vol|achter")
_OPEN_SYLLABLE = re.compile("(?<![aeiou])([aeou])([^aeiouwxj])$")


def dutch(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts are its past, singular and plural, its participle and its present stem."""
    word, prefix = lemma.word, lemma.prefix
    if kind == "noun":
        return {"noun": [word], "nouns": [word + "s", *_joined(_dutch_open(word), "en")]}
    if kind == "adjective":
        graded = _joined(_dutch_open(word), "e er ere") + _joined([word], "st ste der dere")
        return {"adjective": [word, *graded]}
    root = word.removesuffix("en")
    stems = lemma.part(3, "") if lemma.parts[3:] else _dutch_closed(root)
    dental = "t" if root.endswith(("t", "k", "f", "s", "ch", "p", "x")) else "d"
    weak = [stem.removesuffix(dental) + dental for stem in stems]
    done = [f"{prefix}ge{each[len(prefix) :]}" for each in weak]
    if lemma.parts:
        done, past = lemma.part(2, ""), lemma.part(0, "") + lemma.part(1, "")
    else:
        done += [each.replace("gee", "geë", 1).replace("gei", "geï", 1) for each in done]
        done += weak if _DUTCH_UNSTRESSED.match(word) else []
        past = _joined(stems, f"{dental}e {dental}en")
    if _DUTCH_UNSTRESSED.fullmatch(prefix):
        done += [prefix + each[len(prefix) :].removeprefix("ge") for each in done]
    return {
        "verb": [stem.removesuffix("t") + "t" for stem in stems],
        "verbs": [word],
        "verbs:1": stems,
        "past": past,
        "imperative": stems,
        "infinitive": [word],
        "participle": done,
        "gerund": [word + "d"],
        "adjective": [word + "de", *(each + "e" for form in done for each in _dutch_open(form))],
        "noun:3": stems,
    }


def _dutch_open(word: str) -> list[str]:
    """How a word may be spelt before a vowel: "groot" gives "grot", and "dik" "dikk"."""
    if _OPEN_SYLLABLE.search(word) or re.search("[^aeiou]i[^aeiouj]$", word):
        # Only an unstressed syllable keeps one consonant.
        return [word + word[-1], *[word][: len(re.findall("[aeiou]+", word)) > 1]]
    stem = re.sub(r"([aeou])\1(?=[^aeiou]$)", r"\1", word)
    return [stem, re.sub("f$", "v", re.sub("s$", "z", stem))]


def _dutch_closed(root: str) -> list[str]:
    """How a verb's root may be spelt without its -en: "lez" gives "lees", and "zett" "zet"."""
    if root[-1] == root[-2]:
        return [root[:-1]]
    root = re.sub("v$", "f", re.sub("z$", "s", root))
    # Spelling does not tell "léveren" from "reservéren".
    unstressed = re.search("[aeiou].*e[lmnr]$", root)
    return [_OPEN_SYLLABLE.sub(r"\1\1\2", root), *([root] if unstressed else [])]


FRENCH_FEMININE = {
    "eux": "euse", "if": "ive", "er": "ère", "el": "elle", "en": "enne", "on": "onne",
    "et": "ette", "al": "ale", "e": "e",
}  # fmt: skip


def french_adjective(word: str) -> list[str]:
    """Its masculine and its feminine, and then their plurals."""
    plural = re.sub("a[lu]$", "aux", word)
    plural += "" if plural.endswith(("s", "x")) else "s"
    end = next((end for end in FRENCH_FEMININE if word.endswith(end)), "")
    feminine = word.removesuffix(end) + FRENCH_FEMININE.get(end, "e")
    return [word, feminine, plural, feminine + "s"]


def french(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts: third person, stems before -ons and -ent, future stem, participle."""
    word = lemma.word
    if kind == "noun":
        return {"noun": [word], "nouns": [french_adjective(word)[2]]}
    if kind == "adjective":
        return {"adjective": french_adjective(word)}
    if lemma.parts:
        third, weak, strong, future, done = (lemma.part(index, "") for index in range(5))
        back = weak
    else:
        stem = word.removesuffix("er")
        # "achète", "appelle", "nettoie"
        strong = [stem, re.sub("[eé]([^aeiouyé]r?)$", r"è\1", stem), re.sub("y$", "i", stem)]
        strong += [stem + stem[-1]] if stem.endswith(("el", "et")) else []
        third, future, done = _joined(strong, "e"), _joined(strong, "er"), [stem + "é"]
        weak, back = [stem], [re.sub("g$", "ge", re.sub("c$", "ç", stem))]
    return {
        "verb": third + _joined(back, "ait") + _joined(future, "a ait"),
        "verbs": _joined(strong, "ent")
        + _joined(weak, "ez iez")
        + _joined(back, "ons aient")
        + _joined(future, "ai ons ez ont ions aient"),
        "verbs:3": _joined(strong, "e es") + _joined(back, "ais") + _joined(weak, "ions"),
        "imperative": _joined(weak, "ez"),
        "infinitive": [word],
        "participle": done + _joined(done, "e s es"),
        "gerund": _joined(back, "ant"),
        "adjective:1": _joined(back, "ant ante ants antes"),
        "noun:2.5": [] if lemma.parts else third,
        "nouns:2": [] if lemma.parts else _joined(third, "s"),
    }


def spanish(kind: str, lemma: Lemma) -> Forms:
    """A verb's parts: stressed stem, subjunctive stem, past, future stem, participle."""
    word = lemma.word
    if kind != "verb":
        bare = re.sub("z$", "c", word).replace("ón", "on").replace("és", "es")
        plural = word + "s" if word[-1] in "aeiou" else bare + "es"
        if kind == "noun":
            return {"noun": [word], "nouns": [plural]}
        feminine = _joined([bare.removesuffix("o")], "a as") if word[-1] in "ors" else []
        return {"adjective": [word, plural, *feminine]}
    stem, first = word[:-2], word.endswith("ar")
    strong, future = lemma.part(0, stem), lemma.part(3, word)
    if first:
        a, e, i, past, imperfect = "a", "e", "a", lemma.part(2, stem + "ó"), "aba"
        other = [re.sub("z$", "c", re.sub("c$", "qu", re.sub("g$", "gu", s))) for s in strong]
    else:
        a, e, i, past, imperfect = "e", "a", "i", lemma.part(2, stem + "ió"), "ía"
        other = lemma.part(1, re.sub("g$", "j", strong[0]))
    # "habló", "pidió", "dijo", "leyó"
    roots = [re.sub("i?[oó]$", "", each) for each in past]
    joint = "a" if first else "e" if roots[0].endswith(("j", "y")) else "ie"
    done = [each[:-1] for each in lemma.part(4, stem + i + "do")]
    return {
        "verb": _joined(strong, a) + _joined(future, "á ía") + [stem + imperfect],
        "verbs": _joined(strong, a + "n")
        + _joined(future, "é ás emos án ían")
        + _joined([stem], f"{word[-2]}mos {imperfect}n"),
        "verbs:1": _joined(strong, a + "s") + _joined(other, f"{e} {e}n"),
        "verbs:3": _joined(strong if first else other, "o") + _joined(other, f"{e}s {e}mos"),
        "past": past + _joined(roots, joint + "ron"),
        "imperative": _joined(other, f"{e} {e}n") + _joined(strong, a),
        "infinitive": [word],
        "participle": _joined(done, "o a os as"),
        "gerund": _joined([stem, *roots], joint + "ndo"),
        "noun:2.5": _joined(strong, "a e o"),
        "nouns:2": _joined(strong, "as es os"),
    }


def _joined(stems: Sequence[str], endings: str) -> list[str]:
    return [stem + ending for ending in endings.split() for stem in stems]
