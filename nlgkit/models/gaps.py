"""Choosing the few refused rows that, given texts, would teach what the most rows lack."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

# Wording must recur to be learned, so one more example meets a need only about this often.
MET = 0.5


class Gap(NamedTuple):
    # Its place among the rows, counted from 0.
    row: int
    # What the book lacks for it, and how many refused rows, with itself, have one of those needs.
    needs: tuple[str, ...]
    covers: int


def choose_gaps(needs: Sequence[tuple[str, ...]], most: int) -> list[Gap]:
    """Greedily, by the expected number of rows that get a text.

    A chosen row gets its own. Each other counts by the share of its needs that are likely met, so
    a common need gets several examples, and a row with many rare needs comes late.
    """
    waiting: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, own in reversed(list(enumerate(needs))):
        if own:
            waiting[own].append(row)
    counts = {own: len(rows) for own, rows in waiting.items()}
    unmet = {need: 1.0 for own in waiting for need in own}
    gaps: list[Gap] = []
    while waiting and len(gaps) < most:
        weights = defaultdict[str, float](float)
        for own, rows in waiting.items():
            for need in own:
                weights[need] += len(rows) * unmet[need] / len(own)
        gains = {
            own: sum(MET * weights[need] + (1 - MET) * unmet[need] / len(own) for need in own)
            for own in waiting
        }
        best = max(waiting, key=lambda own: (round(gains[own], 9), -waiting[own][-1]))
        covers = sum(count for own, count in counts.items() if not {*own}.isdisjoint(best))
        gaps.append(Gap(waiting[best].pop(), best, covers))
        if not waiting[best]:
            del waiting[best]
        for need in best:
            unmet[need] *= 1 - MET
    return gaps
