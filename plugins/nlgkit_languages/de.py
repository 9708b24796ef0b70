"""German."""

from __future__ import annotations

import re

from nlgkit.language import Language
from nlgkit_languages.edges import last_word, one_article, words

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


class German(Language):
    articles = _ARTICLES
    prepositions = _CONTRACTIONS | words("""
        ab an auf aus außer außerhalb bei binnen bis durch entlang für gegen gegenüber gemäß hinter
        in inklusive innerhalb je laut mit nach neben nebst per pro samt seit statt trotz über um
        unter von vor wegen zu zwischen zuzüglich""")
    conjunctions = words("und aber oder denn doch sondern sowie während wobei obwohl")
    pronouns = words("er sie es")
    negations = _NO | words("nicht nichts nie niemals niemand nein ohne weder")
    auxiliaries = _DETERMINERS | words("""
        bin bist ist sind seid war warst waren wart gewesen sei wäre wären haben habe hast hat habt
        hatte hatten hätte hätten gehabt werden werde wirst wird werdet wurde wurden würde würden
        worden können kann kannst könnt konnte konnten könnte könnten müssen muss musst müsst
        musste mussten sollen soll sollst sollte sollten dürfen darf darfst wollen will möchte
        möchten ich mich mir du dich dir wir uns euch ihn ihm ihnen sich man dies hier da dass ob
        wenn als wie wo was wer""")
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

    def ordinal(self, number: int) -> str:
        return f"{number}."
