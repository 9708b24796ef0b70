"""Accuracy on 100 nouns a language, which were model-labelled after the rules were frozen.

Run with `-s` for the figures. A noun's plural is blank, and not scored, if it has none in use.
"""

import csv
from collections import Counter
from pathlib import Path

import pytest

# Right and wrong answers for class, article and plural, as docs/languages.md gives them.
MEASURED = {
    "en": [(100, 0), (95, 5), (77, 0)],
    "de": [(91, 3), (91, 3), (87, 2)],
    "fr": [(97, 0), (95, 2), (94, 0)],
    "es": [(98, 2), (96, 4), (96, 0)],
    "nl": [(86, 4), (87, 3), (81, 3)],
}


def answers(language, phrase):
    article = language.article(phrase)
    return {
        "class": language.noun_class(phrase) or None,
        "article": article and article.strip(),
        "plural": language.plural(phrase),
    }


@pytest.mark.parametrize("code", MEASURED)
def test_nouns(registry, code):
    language = registry.language(code)
    with (Path(__file__).parent / "nouns" / f"{code}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    counts = {question: Counter() for question in ("class", "article", "plural")}
    for row in rows:
        for question, answer in answers(language, row["phrase"]).items():
            if question != "plural" or row["plural"]:
                verdict = {None: "doubt", row[question]: "right"}.get(answer, "wrong")
                counts[question][verdict] += 1
                if verdict != "right":
                    print(f"{code} {question} of {row['phrase']}: {answer!r}")
    for question, count in counts.items():
        print(code, question, dict(count))
    for count, (right, wrong) in zip(counts.values(), MEASURED[code], strict=True):
        assert count["right"] >= right
        assert count["wrong"] <= wrong
