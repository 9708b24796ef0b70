"""German words that agree with a noun: determiners, adjectives and pronouns, in their case."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nlgkit import NounClass, Tag
from nlgkit_languages.declension import ACCUSATIVE, DATIVE
from nlgkit_languages.edges import words as word_set
from nlgkit_languages.paradigms import Paradigm, paradigm

CLASSES: tuple[NounClass, ...] = ("masculine", "feminine", "neuter", "plural")
_CASES = ("nominative", "accusative", "dative", "genitive")


def _by_case(rows: str) -> dict[str, list[str]]:
    """A row for each case. "0" is no ending."""
    cells = ([each.strip("0") for each in row.split()] for row in rows.split(","))
    return dict(zip(_CASES, cells, strict=True))


_DEFINITE = _by_case("der die das die, den die das die, dem der dem den, des der des der")
_STRONG = _by_case("er e es e, en e es e, em er em en, es er es er")
_OF_EIN = _by_case("0 e 0 e, en e 0 e, em er em en, es er es er")
_WEAK = _by_case("e e e en, en e e en, en en en en, en en en en")
_MIXED = _by_case("er e es en, en e es en, en en en en, en en en en")
_PRONOUNS = _by_case("er sie es sie, ihn sie es sie, ihm ihr ihm ihnen, - - - -")
_DETERMINER = re.compile(r"(?:([kmds]?ein|ihr|unser)|(dies|jed))(?:e[mnrs]?)?")
_ADJECTIVE = re.compile(r"(.{3,}?)e[mnrs]?")
_CONTRACTED = dict.fromkeys(word_set("am beim im vom zum"), "dem") | {"zur": "der"}
_CONTRACTED |= dict.fromkeys(word_set("ans aufs fürs ins ums"), "das")
# Another noun may need a contraction, or another preposition: "in der Halle", "auf dem Hof".
_CONTRACTING = word_set("an auf bei in von zu")
_SUBJECTS = word_set("ich du er wir man wer Sie")
_INTRANSITIVE = word_set("""
    ist sind war waren wird werden wurde wurden liegt liegen lag steht stehen stand bleibt blieb
    gehört gehören wartet kommt""")
# "Es gibt" has no noun.
_IMPERSONAL = word_set("gibt gab geht ging gilt handelt heißt regnet schneit tut")
_CLAUSE_ENDS = word_set(", ; : . ! ? – und oder aber")


def declined(adjective: str) -> dict[str, str]:
    """An adjective with each ending. "Lila" takes none, and "dunkel" loses a vowel."""
    stem = "hoh" if adjective == "hoch" else re.sub(r"(?<=[^aei])el$", "l", adjective)
    stem = re.sub(r"(?<=[ae]u)er$", "r", stem).removesuffix("e")
    is_fixed = adjective.endswith(("a", "o", "é", "y", "ki", "mini"))
    return {each: adjective if is_fixed else stem + each for each in ("e", "em", "en", "er", "es")}


def of_phrase(words: Sequence[str], tags: Sequence[Tag], at: int) -> list[Paradigm]:
    """The paradigms of a determiner or an adjective, one for each case that its phrase may have."""
    start = at
    while start and tags[start] != "determiner" and tags[start - 1] in ("adjective", "adverb"):
        start -= 1
    if start and tags[start] != "determiner":
        start -= tags[start - 1] == "determiner" or words[start - 1].lower() in _CONTRACTED
    first = words[start].lower()
    determiners, endings = _declension(_CONTRACTED.get(first, first))
    if tags[start] == "determiner" and not determiners:
        return []
    adjective = _ADJECTIVE.fullmatch(words[at].lower())
    is_fixed = start and words[start - 1].lower() in _CONTRACTING and determiners is _DEFINITE
    found = []
    for case in _cases(words, tags, start):
        own = paradigm(CLASSES, determiners[case]) if determiners else {}
        fits = [each for each in CLASSES if own.get(each) == _CONTRACTED.get(first, first)]
        if own and not fits:
            continue
        if at == start and own:
            found.append(dict.fromkeys(fits, first) if is_fixed else own)
        elif adjective:
            forms = paradigm(CLASSES, (adjective[1] + each for each in endings[case]))
            # Of two cases that give one ending, the determiner rules one out.
            others = (each for each in own if each not in fits and forms[each] == adjective[0])
            is_other_case = not any(forms[each] == adjective[0] for each in fits) and any(others)
            found += [forms] * (not is_other_case)
    return found


def of_pronoun(words: Sequence[str], tags: Sequence[Tag], at: int) -> list[Paradigm]:
    word = words[at].lower()
    verbs = [words[n].lower() for n in _clause(words, at) if tags[n] == "verb"]
    cases = _cases(words, tags, at)
    is_plural = any(each.endswith(("en", "rn", "ln", "sind")) for each in verbs[:1])
    if words[at][:1].isupper() and (at or is_plural):
        return []  # The polite "Sie".
    if word == "es" and (_IMPERSONAL.intersection(verbs) or (is_plural and "nominative" in cases)):
        return []
    return [paradigm(CLASSES, _PRONOUNS[case]) for case in cases]


def of_relative(words: Sequence[str], tags: Sequence[Tag], at: int) -> list[Paradigm]:
    """Those of "der", "die" and "das" in the nominative and the accusative."""
    return [
        paradigm(CLASSES, _DEFINITE[case]) for case in _cases(words, tags, at) if case in _CASES[:2]
    ]


def _declension(first: str) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The forms of a phrase's first word if it is a determiner, and its adjectives' endings."""
    if any(first in row for row in _DEFINITE.values()):
        return _DEFINITE, _WEAK
    if not (match := _DETERMINER.fullmatch(first)):
        return {}, _STRONG | {"genitive": ["en", "er", "en", "er"]}
    stem, endings = (match[1], _OF_EIN) if match[1] else (match[2], _STRONG)
    forms = {case: [stem + each for each in row] for case, row in endings.items()}
    if stem in ("ein", "jed"):
        forms = {case: [*row[:3], "-"] for case, row in forms.items()}
    return forms, _MIXED if match[1] else _WEAK


def _clause(words: Sequence[str], at: int) -> range:
    ends = [n for n, word in enumerate(words) if word in _CLAUSE_ENDS]
    start = max((n + 1 for n in ends if n < at), default=0)
    return range(start, min((n for n in ends if n > at), default=len(words)))


def _cases(words: Sequence[str], tags: Sequence[Tag], start: int) -> Sequence[str]:
    """The cases that a phrase which starts here may have."""
    before = words[start - 1].lower() if start else ""
    if before in DATIVE or before in ACCUSATIVE:
        return ["dative" if before in DATIVE else "accusative"]
    if (start and tags[start - 1] == "preposition") or words[start].lower() in _CONTRACTED:
        return _CASES[1:]
    clause = _clause(words, start)
    others = (words[n] if words[n] == "Sie" else words[n].lower() for n in clause if n != start)
    verb = next((n for n in clause if tags[n] == "verb"), None)
    if _SUBJECTS.intersection(others):
        return _CASES[1:]
    oblique = _CASES[2:] if start > clause.start else ()
    if not start or (verb is not None and (start < verb or words[verb] in _INTRANSITIVE)):
        is_object = any(words[n] == "es" and n != start for n in clause)  # "Einen Hof gibt es."
        return [_CASES[is_object], *oblique]
    is_object = verb is not None and tags[clause.start] in ("determiner", "name", "pronoun")
    return _CASES[1:] if is_object else _CASES
