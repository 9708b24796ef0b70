"""100 nouns and names a language, each set in three sentences by a phrasebook.

Each sentence is learned from the rows of `nouns/examples.csv`, and written for those of the
language's own file. All are model-labelled. A frame is not scored where it needs a form that is
blank, such as the plural of a mass noun. Run with `-s` for the figures and the misses.
"""

import csv
from collections import Counter
from pathlib import Path

import pytest

import nlgkit

NOUNS = Path(__file__).parent / "nouns"
# The texts that are right and wrong, as docs/results.md gives them. The rest are refused.
MEASURED = {"en": (282, 4), "de": (295, 3), "fr": (291, 2), "es": (294, 0), "nl": (283, 4)}

# `x` is the cell, `a` and `b` are its other forms, and `n` is a number. In `<p|q>` the row's class
# chooses, in this order.
CLASSES = {
    "en": ["singular", "plural"],
    "de": ["masculine", "feminine", "neuter", "plural"],
    "fr": ["masculine", "feminine", "masculine plural", "feminine plural"],
    "es": ["masculine", "feminine", "masculine plural", "feminine plural"],
    "nl": ["common", "neuter", "plural"],
}
FRAMES = {
    ("en", "noun"): [
        "Room {n} has {a} and a desk.",
        "The {x} <is|are> on shelf {n}.",
        "We sold {n} {b}.",
    ],
    ("en", "name"): [
        "It is {a} team with {n} players.",
        "{b} next game is in week {n}.",
        "The {the} won {n} games.",
    ],
    ("de", "noun"): [
        "<Unser|Unsere|Unser|Unsere> {x} <kostet|kostet|kostet|kosten> {n} Euro.",
        "Wir beginnen mit <dem|der|dem|den> {a} aus Halle {n}.",
        "Wir haben {n} {b} verkauft.",
    ],
    ("de", "name"): [
        "<Der|Die|Das> {b} öffnet um {n} Uhr.",
        "Wir treffen uns um {n} Uhr <im|in der|im> {a}.",
        "Um {n} Uhr gehen wir <in den|in die|ins> <{a}|{b}|{b}>.",
    ],
    ("fr", "noun"): [
        "{A} <coûte|coûte|coûtent|coûtent> {n} euros.",
        "Le prix {de} est de {n} euros.",
        "Nous avons vendu {n} {b}.",
    ],
    ("fr", "name"): [
        "Le train {n} arrive {a}.",
        "Le train {n} vient {b}.",
        "Paris a {n} gares de plus {que}.",
    ],
    ("es", "noun"): [
        "{A} <está agotado|está agotada|están agotados|están agotadas> en la tienda {n}.",
        "El precio {de} es de {n} euros.",
        "Hemos vendido {n} {b}.",
    ],
    ("es", "name"): [
        "La línea {n} une Madrid {a}.",
        "Elija Madrid {b} en la puerta {n}.",
        "El tren {n} viene de {x}.",
    ],
    ("nl", "noun"): [
        "<De|Het|De> {x} <kost|kost|kosten> {n} euro.",
        "Kamer {n} krijgt een <nieuwe|nieuw> {a}.",
        "Wij hebben {n} {b} verkocht.",
    ],
    ("nl", "name"): [
        "<De|Het> {x} is {n} dagen dicht.",
        "Bus {n} stopt bij <de|het> {x}.",
        "<Deze|Dit> {x} heeft {n} ingangen.",
    ],
}
CONTRACTED = {
    "fr": {"de le ": "du ", "de les ": "des "},
    "es": {"de el ": "del "},
}


def right_text(code, frame, row, number):
    """The text with the row's own forms, or None if it lacks one."""
    start, *choices = frame.split("<")
    for each in choices:
        options, _, rest = each.partition(">")
        options, place = options.split("|"), CLASSES[code].index(row["class"] or CLASSES[code][0])
        if place >= len(options):
            return None
        start += options[place] + rest
    x, a, b = row["phrase"], row["a"], row["b"]
    if ("{a}" in start and not a) or ("{b}" in start and not b):
        return None
    de = f"de {a}"
    for full, short in CONTRACTED.get(code, {}).items():
        de = short + de.removeprefix(full) if de.startswith(full) else de
    que = f"qu'{x}" if b.startswith("d'") else f"que {x}"
    the, capital = x.removeprefix("The "), a[:1].upper() + a[1:]
    return start.format(x=x, a=a, b=b, A=capital, de=de, que=que, the=the, n=number)


def read(name, **wanted):
    with (NOUNS / f"{name}.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def cases(code, frame, rows):
    for at, row in enumerate(rows):
        if text := right_text(code, frame, row, number := 2 + at % 8):
            cell = f"{row['phrase']}; desk" if "a desk" in frame else row["phrase"]
            yield {"item": cell, "n": number}, text


@pytest.mark.parametrize("code", MEASURED)
def test_nouns_and_names(code):
    counts = Counter()
    assert len(read(code)) == 100
    for kind in ("noun", "name"):
        examples, new = read("examples", language=code, kind=kind), read(code, kind=kind)
        assert not {row["phrase"] for row in examples} & {row["phrase"] for row in new}
        for frame in FRAMES[code, kind]:
            model = nlgkit.train(
                [row | {"text": text} for row, text in cases(code, frame, examples)]
            )
            for row, right in cases(code, frame, new):
                try:
                    text = model.generate(row)
                except nlgkit.CannotSayError:
                    text = None
                counts[{right: "right", None: "refused"}.get(text, "wrong")] += 1
                if text != right:
                    print(f"{code}: {text or 'refused'} | {right}")
    print(code, dict(counts), "of", counts.total())
    assert counts["right"] >= MEASURED[code][0]
    assert counts["wrong"] <= MEASURED[code][1]
