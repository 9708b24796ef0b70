"""Print how far the tags agree with spaCy's. A few costs were corrected on these tables.

Needs spaCy and its five medium models. With `-v`, it also prints each disputed finite verb.

The tables are `set4` and `set5` of the fresh cases, and no tag is preset. spaCy misses many
imperatives, and takes "€" for a noun and French "pas" for an adverb.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import spacy

from nlgkit import Registry
from nlgkit_phrasebook.tokens import split

CASES = Path(__file__).parents[1] / "phrasebook" / "cases" / "fresh"
CLASSES = {
    "preposition": "preposition", "ADP": "preposition",
    "noun": "noun", "name": "noun", "NOUN": "noun", "PROPN": "noun",
    "adjective": "modifier", "adverb": "modifier", "ADJ": "modifier", "ADV": "modifier",
    "verb": "finite verb",
}  # fmt: skip


def texts(code):
    for path in sorted(CASES.glob("set[45]/*/train.csv")):
        name = path.parent.name
        if code == (name[-2:] if name[-3] == "-" else "en"):
            with path.open(encoding="utf-8-sig", newline="") as file:
                yield from (row["text"] for row in csv.DictReader(file))


def spacy_class(token):
    # The English model takes an imperative for an infinitive.
    is_imperative = token.tag_ == "VB" and not any(
        child.dep_ == "aux" for each in (token, *token.conjuncts) for child in each.children
    )
    if "Fin" in token.morph.get("VerbForm") or (is_imperative and token.dep_ in ("ROOT", "conj")):
        return "finite verb"
    return CLASSES.get(token.pos_)


def compare(code):
    language = Registry().language(code)
    nlp = spacy.load(f"{code}_core_{'web' if code == 'en' else 'news'}_md")
    ours, theirs, both = Counter(), Counter(), Counter()
    for text in texts(code):
        oracle = {token.idx: spacy_class(token) for token in nlp(text)}
        spans = split(text, language)
        tags = language.tag([text[start:end] for start, end in spans], [""] * len(spans))
        for (start, end), tag in zip(spans, tags, strict=True):
            if start in oracle:
                our, their = CLASSES.get(tag), oracle[start]
                ours[our] += 1
                theirs[their] += 1
                both[our] += our == their
                if "-v" in sys.argv and our != their and "finite verb" in (our, their):
                    print(f"  {text[:start][-30:]}[{text[start:end]}/{tag}]{text[end:][:20]}")
    for name in ("finite verb", "preposition", "noun", "modifier"):
        precision, recall = both[name] / ours[name], both[name] / theirs[name]
        print(f"{code} {name}: {precision:.1%} of {ours[name]}, {recall:.1%} of {theirs[name]}")


if __name__ == "__main__":
    for code in ("en", "de", "fr", "es", "nl"):
        compare(code)
