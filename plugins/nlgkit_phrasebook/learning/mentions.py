"""Deciding which candidates are mentions, and which format wrote each."""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nlgkit.records import Number
from nlgkit.text import SENTENCE_ENDS, capitalise
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.learning.candidates import AFFIXED, INFLECTED, Candidate, Finder, fold
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.settings import OFTEN, SUPPORT

_NEIGHBOUR = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\S")
_FORMATS_TRIED_ON = 60
# A match of this many figures is no coincidence.
_DISTINCTIVE = 3

Context = tuple[str, ...]


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    # None where the text has its own form of the value, which is kept as wording.
    format: Format | None


def contexts(folded: str, start: int, end: int) -> list[Context]:
    """The words around a stretch: one or two on either side, and one on both."""
    left = _NEIGHBOUR.findall(folded, max(0, start - 40), start)[-2:]
    right = _NEIGHBOUR.findall(folded, end, end + 40)[:2]
    a, b, c, d = (
        "#" if w[:1].isdecimal() else w for w in [*["", "", *left][-2:], *[*right, "", ""][:2]]
    )
    return [(b, "_"), ("_", c), (b, "_", c), (a, b, "_"), ("_", c, d)]


class _Tally:
    """How often each name fits the stretches that stand in each context."""

    def __init__(
        self,
        candidates: Sequence[list[Candidate]],
        rows: Sequence[Row],
        texts: Sequence[str],
        finder: Finder,
    ) -> None:
        self.around: list[dict[tuple[int, int], list[Context]]] = []
        self._totals: Counter[Context] = Counter()
        self._hits: Counter[tuple[str, Context]] = Counter()
        self._shares: dict[tuple[str, Context], float] = defaultdict(float)
        self._values: dict[tuple[str, Context], set[str]] = defaultdict(set)
        self.found: Counter[tuple[str, Format]] = Counter()
        self.given = Counter(name for row in rows for name in row)
        # The texts that have each word, and those in which some value fits it.
        self.words, self.claimed = Counter[str](), Counter[str]()
        # Numbers that nothing explains, in their contexts.
        self.constants: Counter[tuple[str, Context]] = Counter()
        for own, row, text in zip(candidates, rows, texts, strict=True):
            folded = fold(text)
            names = defaultdict(set)
            for each in own:
                names[each[:2]].add(each.name)
            inner = {at for start, end in names for at in range(start, end)}
            loose = {each[:2] for each in finder.numerals(text) if each.start not in inner}
            around = {span: contexts(folded, *span) for span in [*names, *loose]}
            self.around.append(around)
            self.words.update(set(_NEIGHBOUR.findall(folded)))
            self.claimed.update(
                {folded[start:end] for start, end in names}
                | set(_NEIGHBOUR.findall(" ".join(folded[a:b] for a, b in names)))
            )
            self.found.update({(each.name, each.family) for each in own})
            self.constants.update((folded[a:b], around[a, b][2]) for a, b in loose)
            for span, its in around.items():
                self._totals.update(its)
                self._hits.update(("", context) for context in its if span in names)
                for name in names.get(span, ()):
                    label = label_of(row[name])
                    for context in its:
                        self._hits[name, context] += 1
                        self._shares[name, context] += 1 / len(names[span]) ** 2
                        self._values[name, context].add(label)

    def fit(self, name: str, around: list[Context]) -> float:
        return sum(self._shares[name, each] / (self._totals[each] + 1) for each in around)

    def is_home(self, name: str, around: list[Context]) -> bool:
        """Whether this name, with several values, fits most of what stands in such a place."""
        return any(
            len(self._values[name, each]) > 1
            and (
                self._hits[name, each] > 0.6 * self._totals[each]
                or (
                    self._hits["", each] > 0.9 * self._totals[each] > 2 * SUPPORT
                    and 3 * self._hits[name, each] > self._totals[each]
                )
            )
            for each in around
        )


def resolve(
    candidates: Sequence[list[Candidate]], rows: Sequence[Row], texts: Sequence[str], finder: Finder
) -> list[list[Candidate]]:
    """Each text's candidates that are no coincidence, none overlapping another."""
    candidates = _sensible_durations(candidates, rows)
    tally = _Tally(candidates, rows, texts, finder)
    resolved = []
    for own, around, row, text in zip(candidates, tally.around, rows, texts, strict=True):
        counts = Counter(name for name, _ in {(each.name, each[:2]) for each in own})
        likely = [
            (each, tally.fit(each.name, around[each[:2]]))
            for each in own
            if _is_likely(each, around[each[:2]], tally, row, text, counts[each.name])
        ]
        chosen: list[Candidate] = []
        while likely:
            used = {each.name for each in chosen}
            # The longest first. Among equals, a name that has no mention yet.
            best, _ = max(
                likely,
                key=lambda pair: (
                    pair[0].end - pair[0].start,
                    pair[1] - 1.5 * (pair[0].name in used) + 0.6 * min(pair[0].figures, 4),
                    -pair[0].start,
                ),
            )
            chosen.append(best)
            likely = [p for p in likely if p[0].end <= best.start or p[0].start >= best.end]
        resolved.append(sorted(chosen))
    return resolved


def _sensible_durations(
    candidates: Sequence[list[Candidate]], rows: Sequence[Row]
) -> list[list[Candidate]]:
    """ "12 minutes" is a duration only in a column that is also written with hours."""
    hours = Counter(
        name
        for own, row in zip(candidates, rows, strict=True)
        for name in {each.name for each in own if each.family == ("duration",)}
        if isinstance(value := row[name], Number) and value.value >= 60
    )
    return [
        [c for c in own if c.family != ("duration",) or hours[c.name] > 1] for own in candidates
    ]


def _is_likely(
    each: Candidate, around: list[Context], tally: _Tally, row: Row, text: str, rivals: int
) -> bool:
    found, given = tally.found[each.name, each.family], tally.given[each.name]
    # "Cats" is in texts about dogs too, so it is no mention of a cat.
    word = text[each.start : each.end].lower()
    if (
        isinstance(row[each.name], str)
        and each.family
        and "words" not in each.family
        and tally.claimed[word] < 0.6 * tally.words[word]
    ):
        return False
    if each.family == INFLECTED:
        return True
    if each.family == AFFIXED:
        return found > max(1, given / 2)
    if each.figures > _DISTINCTIVE or (each.figures == _DISTINCTIVE and found > 1):
        return True
    if not isinstance(row[each.name], Number) and each.family and "words" not in each.family:
        return found >= min(SUPPORT, given) or tally.is_home(each.name, around)
    if tally.constants[text[each.start : each.end].lower(), around[2]] > 1:
        return False
    in_words = any(filter.startswith("words") for filter in each.family)
    sole = rivals == 1 and found >= OFTEN * given and not in_words
    return sole or tally.is_home(each.name, around)


def choose_formats(
    resolved: Sequence[list[Candidate]], rows: Sequence[Row], texts: Sequence[str], finder: Finder
) -> list[list[Mention]]:
    """Give all the mentions of one name and family the format that writes most of them."""
    families = {(each.name, each.family) for own in resolved for each in own}

    def family_of(each: Candidate, row: Row) -> Format:
        family, value = each.family, row[each.name]
        if not isinstance(value, Number):
            return family
        # These families also write the values that do not show them: 7 has no sign to drop.
        unsigned = tuple(f for f in family if f != "size")
        for wider in [("compact",), ("compact short",)] if abs(value.value) < 1e6 else ():
            if not unsigned and {(each.name, wider), (each.name, ("size", *wider))} & families:
                unsigned = wider
        sized = any(name == each.name and "size" in other for name, other in families)
        return ("size",) * ("size" in family or (sized and value.value >= 0)) + unsigned

    copies = defaultdict(list)
    for own, row, text in zip(resolved, rows, texts, strict=True):
        for each in own:
            copies[each.name, family_of(each, row)].append(
                (row[each.name], text[each.start : each.end], _opens(text, each.start))
            )
    formats: dict[tuple[str, Format], Format | None] = {}
    for (name, family), seen in copies.items():
        if family == INFLECTED or isinstance(seen[0][0], tuple):
            formats[name, family] = None if family == INFLECTED else family
            continue
        seen = random.Random(0).sample(seen, min(len(seen), _FORMATS_TRIED_ON))
        ranks: dict[Format, object] = {}
        for value, raw, _ in seen:
            for rank, format in finder.formats(family, value, raw):
                ranks[format] = min(rank, ranks.get(format, rank))  # type: ignore[call-overload]

        def hits(format: Format, seen: list = seen) -> int:  # type: ignore[type-arg]
            written = ((finder.write(format, value) or "", *rest) for value, *rest in seen)
            return sum(
                _spaced(raw) == _spaced(capitalise(own) if opens and raw != own else own)
                for own, raw, opens in written
            )

        ordered = sorted(ranks, key=lambda format: (str(type(ranks[format])), ranks[format]))
        formats[name, family] = max(ordered, key=hits, default=family)

    def format_of(each: Candidate, row: Row, raw: str) -> Format | None:
        family = family_of(each, row)
        usual = formats[each.name, family]
        if "words" not in family or not usual:
            return usual
        # "Ein" and "einem" are two formats.
        forms = [usual, *(own for _, own in finder.formats(family, row[each.name], raw))]
        return next(
            (f for f in forms if fold(finder.write(f, row[each.name]) or "") == fold(raw)), usual
        )

    return [
        [Mention(*each[:3], format_of(each, row, text[each.start : each.end])) for each in own]
        for own, row, text in zip(resolved, rows, texts, strict=True)
    ]


def _opens(text: str, start: int) -> bool:
    before = text[:start].rstrip(" ")
    return not before or before[-1] in SENTENCE_ENDS or before[-1] in "\n:>"


def _spaced(text: str) -> str:
    return text.replace("\u00a0", " ").replace("\u202f", " ")
