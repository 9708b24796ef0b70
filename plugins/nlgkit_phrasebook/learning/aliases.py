"""The words for codes that several columns share, such as the best and the worst sector.

"Technology" then goes with neither column's `TECH` alone, so no cue finds it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from nlgkit_phrasebook.proofreading.reading import TextReading
from nlgkit_phrasebook.settings import SUPPORT

# The share of the examples with a code that must have its word.
_FOUND = 0.8


def find_aliases(readings: Sequence[TextReading]) -> dict[str, dict[str, str]]:
    """For each such column, the stem for each code."""
    index = readings[0].index
    coded = sorted(index.categories - index.slotted - index.binary - index.operands.keys())
    shared = defaultdict[str, set[str]](set)
    for pair in combinations(coded, 2):
        if len(index.labels[pair[0]] & index.labels[pair[1]]) >= SUPPORT:
            for name in pair:
                shared[name].update(pair)
    found = {name: dict(_aliases(own, readings)) for name, own in shared.items()}
    return {name: own for name, own in found.items() if len(own) >= SUPPORT}


def _aliases(names: set[str], readings: Sequence[TextReading]) -> Iterator[tuple[str, str]]:
    """The stems that only the examples with some code have, and nearly all of those."""
    stems, codes = Counter[str](), Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for each in readings:
        keys = sorted({word.key for word in each.rest if word.is_content})
        stems.update(keys)
        for code in {each.label(name) for name in names if name in each.row}:
            codes[code] += 1
            together[code].update(keys)
    for code, count in sorted(codes.items()):
        own = {key: n for key, n in together[code].items() if n == stems[key]}
        best = max(own, key=lambda key: (own[key], key[0] == code[0]), default="")
        if best and own[best] >= max(SUPPORT, _FOUND * count):
            yield code, best
