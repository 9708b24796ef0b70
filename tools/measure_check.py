"""How many right texts `model.check` passes, and how many with one fault it catches.

    python tools/measure_check.py tests/plugins/phrasebook/cases/fresh/set1[12]/*

A fault is made by altering the row of a case's right text, or by cutting a sentence. Some altered
cells are ones that the text never said, so the share caught is a little low: each fault that passes
is listed on standard error, for reading. "In a copied value" counts only the faults whose cell
stands in the text as it is.
"""

import csv
import json
import random
import re
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import nlgkit

_NO = ("no", "nein", "non", "nee", "none", "false", "n")


def is_number(cell):
    return bool(re.fullmatch(r"-?[\d.,]+", cell))


def is_copied(cell, text):
    forms = [cell, cell.replace(".", ",")]
    forms += [f"{int(cell):,}", f"{int(cell):,}".replace(",", ".")] if cell.isdecimal() else []
    patterns = (rf"(?<![\w.,]){re.escape(each)}(?!\w|[.,]\d)" for each in forms)
    return bool(cell) and any(re.search(each, text, re.IGNORECASE) for each in patterns)


def faults(row, text, rows, draw):
    """Each kind of fault that can be made, with its row and text."""
    pool = {name: sorted({each[name] for each in rows} - {""}) for name in row}
    copied = [n for n, v in row.items() if is_copied(v, text) and [*row.values()].count(v) == 1]
    coded = [n for n, v in row.items() if v and not is_number(v) and v.lower() not in _NO]
    said = sorted({*copied, *coded})
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-ZÀ-Ý¡¿])", text)
    cuts = [" ".join(sentences[:n] + sentences[n + 1 :]) for n in range(len(sentences))]

    def are_alike(a, b):
        if is_number(row[a]) and is_number(row[b]):
            return abs(len(row[a]) - len(row[b])) < 2
        return not set(pool[a]).isdisjoint(pool[b])

    options = {
        "changed": [(row | {n: v}, text) for n in said for v in _other(pool[n], row[n], draw)],
        "dropped": [(row, t) for t in cuts if t and not all(is_copied(row[n], t) for n in copied)],
        "added": [(row | {name: ""}, text) for name in said],
        "swapped": [
            (row | {a: row[b], b: row[a]}, text)
            for a, b in combinations(copied, 2)
            if are_alike(a, b)
        ],
    }
    return [(kind, *draw.choice(own)) for kind, own in options.items() if own]


def _other(values, value, draw):
    others = [each for each in values if each != value]
    return draw.sample(others, min(1, len(others)))


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main(cases):
    tried, right = Counter(), Counter()
    for case in map(Path, cases):
        model, draw = nlgkit.train(case / "train.csv", text="text"), random.Random(0)
        new = read(case / "new.csv")
        rows = read(case / "train.csv") + new
        for row, expected in zip(new, json.loads((case / "expect.json").read_bytes()), strict=True):
            passed = model.check(row, expected["right"]).ok
            tried["right texts passed"] += 1
            right["right texts passed"] += passed
            # A text that fails anyway would be caught for the wrong reason.
            for kind, *faulty in faults(row, expected["right"], rows, draw) if passed else ():
                is_caught = not model.check(*faulty).ok
                labels = [f"{kind}: caught", "all faults: caught"]
                altered = {n: (v, faulty[0][n]) for n, v in row.items() if faulty[0][n] != v}
                if not is_caught:
                    print(case.name, kind, altered, repr(faulty[1]), file=sys.stderr)
                if all(is_copied(cell, expected["right"]) for cell, _ in altered.values()):
                    labels.append("in a copied value: caught")
                for label in labels:
                    tried[label] += 1
                    right[label] += is_caught
    for label, count in sorted(tried.items()):
        print(f"{label}: {right[label]} of {count} ({right[label] / count:.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
