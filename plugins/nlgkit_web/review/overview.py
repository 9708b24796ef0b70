"""What a book does with some rows: each line's uses, the refusals, and a tour of its branches."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from nlgkit import Input, Model, Trace
from nlgkit.errors import CannotSayError, InputError

_SAMPLES, _MOST_CHANGES = 2, 50


class Outcome(NamedTuple):
    row: Input
    # None where it is refused.
    text: str | None
    trace: Trace


def outcomes(model: Model, rows: Sequence[Input]) -> list[Outcome]:
    return [_outcome(model, row) for row in rows]


def _outcome(model: Model, row: Input) -> Outcome:
    if row.problem:
        return Outcome(row, None, Trace(needs=(row.problem.removesuffix("."),)))
    try:
        text = model.realise(row.records)[0].text
    except (CannotSayError, InputError):
        text = None
    return Outcome(row, text, model.trace(row.records, text, passed=False))


def overview(model: Model, now: Sequence[Outcome], saved: Sequence[Outcome]) -> dict[str, Any]:
    """`saved` has the same rows, by the book as it is on disk."""
    sentences: dict[int, list[str]] = defaultdict(list)
    refused: dict[str, list[Outcome]] = defaultdict(list)
    for each in now:
        for number, sentence in each.trace.used.items():
            sentences[number].append(sentence)
        for need in each.trace.needs:
            refused[need].append(each)
    changes = [(a, b) for a, b in zip(saved, now, strict=False) if a.text != b.text]
    return {
        "rows": len(now),
        "written": sum(each.text is not None for each in now),
        "lines": {
            number: {"uses": len(own), "samples": list(dict.fromkeys(own))[:_SAMPLES]}
            for number, own in sentences.items()
        },
        "unusable": model.unusable(),
        "refused": [
            {"reason": need, "count": len(own), "rows": list(map(_shown, own[:_SAMPLES]))}
            for need, own in sorted(refused.items(), key=lambda pair: -len(pair[1]))
        ],
        "tour": list(map(_shown, tour(now))),
        "changed": len(changes),
        "changes": [_shown(b) | {"before": a.text} for a, b in changes[:_MOST_CHANGES]],
    }


def tour(found: Sequence[Outcome]) -> list[Outcome]:
    """A few rows that between them use every line and branch that any row does: a greedy cover."""
    kinds = {each.trace.branches: each for each in reversed(found)}
    left: set[Hashable] = set().union(*kinds)
    chosen = []
    while left:
        best = max(reversed(kinds), key=lambda branches: len(branches & left))
        chosen.append(kinds[best])
        left -= best
    return chosen


def _shown(outcome: Outcome) -> dict[str, Any]:
    row = outcome.row
    cells = [f"{name}: {cell}" for name, cell in row.columns.items() if cell not in (None, "")]
    return {
        "where": row.where,
        "cells": cells,
        "text": outcome.text,
        "lines": [*outcome.trace.used],
    }
