"""Choosing the few refused rows that, given texts, would teach what the most rows lack."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Gap(NamedTuple):
    # Its place among the rows, counted from 0.
    row: int
    # What the book lacks for it, and how many refused rows it covers that no earlier gap does.
    needs: tuple[str, ...]
    covers: int


def choose_gaps(needs: Sequence[tuple[str, ...]], most: int) -> list[Gap]:
    """A greedy cover. A row is covered once each of its needs is that of some chosen row."""
    first = {own: row for row, own in reversed(list(enumerate(needs))) if own}
    left = Counter(frozenset(own) for own in needs if own)
    gaps: list[Gap] = []
    while left and len(gaps) < most:
        holders: dict[str, list[frozenset[str]]] = {}
        for lacking in left:
            holders.setdefault(min(lacking), []).append(lacking)
        covered = {
            own: sum(left[each] for need in own for each in holders.get(need, ()) if each <= {*own})
            for own in first
        }
        best = max(first, key=lambda own: (covered[own], -first[own]))
        gaps.append(Gap(first[best], best, covered[best]))
        before, left = left, Counter()
        for lacking, count in before.items():
            if rest := lacking.difference(best):
                left[rest] += count
    return gaps
