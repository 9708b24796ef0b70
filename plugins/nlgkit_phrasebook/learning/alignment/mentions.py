"""Deciding which candidates are mentions, and which are coincidences."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nlgkit.records import Number
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.numerals import PRIOR_ROWS
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.learning.alignment.words import AFFIXED, INFLECTED, NUMBERED
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.settings import OFTEN, STRONG, SUPPORT, USUALLY, WEAK
from nlgkit_phrasebook.tokens import CURRENCIES, header_words

_NEIGHBOUR = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\S")
# A match of this many figures is no coincidence.
_DISTINCTIVE = 3
# A value that more of the rows have than this share may match a stray number by chance.
_COMMON = 0.25
_LONGEST_LINK = 15

Context = tuple[str, ...]


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    # None where the text has its own form of the value, which is kept as wording.
    format: Format | None


def contexts(folded: str, start: int, end: int) -> list[Context]:
    """The words around a stretch: one or two on either side, and one on both."""
    left = _NEIGHBOUR.findall(folded, max(0, start - 40), start)[-3:]
    right = _NEIGHBOUR.findall(folded, end, end + 40)[:2]
    a, b, c, d = (
        "#" if w[:1].isdecimal() else w for w in [*["", "", *left][-2:], *[*right, "", ""][:2]]
    )
    # A currency sign tells nothing of the place, so one more word is taken.
    wider = [(*left, "_")] if b in CURRENCIES else []
    # Nor does the first half of a score: "led 2-_".
    wider += [(*left[:-2], a, b, "_")] * (a == "#" and b in ("-", "–", ":") and len(left) == 3)
    return [(b, "_"), ("_", c), (b, "_", c), (a, b, "_"), ("_", c, d), *wider]


def _counted(around: list[Context]) -> tuple[str, str]:
    """The two words after a number: "year" follows it in "a two-year plan"."""
    _, first, second = around[4]
    return (second, "") if first == "-" else (first, second)


def _is_form(a: str, b: str) -> bool:
    """Whether one word is the other with an ending."""
    short, long = sorted([a, b], key=len)
    return len(short) > 2 and long.startswith(short) and len(long) <= len(short) + 3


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
        # Minus the log of the chance that another row's number would have fitted, summed.
        self._gains: dict[tuple[str, Context], float] = defaultdict(float)
        shares = Counter(
            item for row in rows for item in row.items() if isinstance(item[1], Number)
        )
        self._spans = Counter[str]()
        self._values: dict[tuple[str, Context], set[str]] = defaultdict(set)
        # The words that follow each name, and its values before each.
        self._followers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        # The texts in which a name is copied where no other fits.
        self.alone = Counter[str]()
        self.language = finder.language
        self.found: Counter[tuple[str, Format]] = Counter()
        self.given = Counter(name for row in rows for name in row)
        # The texts that have each word, and those in which some value fits it.
        self.words, self.claimed = Counter[str](), Counter[str]()
        # Numbers that nothing explains, alone and in their contexts.
        self.strays = Counter[str]()
        self.constants: Counter[tuple[str, Context]] = Counter()
        is_timed = any("duration" in each.family for own in candidates for each in own)
        for own, row, text in zip(candidates, rows, texts, strict=True):
            folded = fold(text)
            names = defaultdict(set)
            for each in own:
                names[each[:2]].add(each.name)
            inner = {at for start, end in names for at in range(start, end)}
            numerals = finder.numerals(text) + (finder.durations(text) if is_timed else [])
            loose = {each[:2] for each in numerals if each.start not in inner}
            around = {span: contexts(folded, *span) for span in [*names, *loose]}
            self.around.append(around)
            self.words.update(set(_NEIGHBOUR.findall(folded)))
            self.claimed.update(
                {folded[start:end] for start, end in names}
                | set(_NEIGHBOUR.findall(" ".join(folded[a:b] for a, b in names)))
            )
            self.found.update({(each.name, each.family) for each in own})
            self.strays.update(folded[a:b] for a, b in loose)
            self.constants.update((folded[a:b], around[a, b][2]) for a, b in loose)
            copies = (each for each in own if each.family != INFLECTED)
            self.alone.update({each.name for each in copies if len(names[each[:2]]) == 1})
            for span, its in around.items():
                self._totals.update(its)
                self._spans.update(names.get(span, ()))
                self._hits.update(("", context) for context in its if span in names)
                for name in names.get(span, ()):
                    # 2019 and 2021 are both "2.0" in thousands, which shows nothing.
                    is_number = isinstance(row[name], Number)
                    label = folded[slice(*span)] if is_number else label_of(row[name])
                    if is_number:
                        self._followers[name][_counted(its)[0]].append(label_of(row[name]))
                        gain = math.log((len(rows) + PRIOR_ROWS) / shares[name, row[name]])
                        for context in its:
                            self._gains[name, context] += gain
                    for context in its:
                        self._hits[name, context] += 1
                        self._values[name, context].add(label)
        # The columns of numbers that some place shows to be written at all.
        least = STRONG + math.log(len({name for name, _ in shares}) + 1) - 2
        self.written = {
            name
            for name, context in self._gains
            if self._surprise(name, context) > least
            or self._hits[name, context] == self._totals[context] >= OFTEN * self.given[name]
        }
        self.regular = set(_regular(candidates, rows, texts, finder))
        self.written |= self.regular
        self._homes = {
            key for key, own in self._values.items() if len(own) > 1 and self._is_home(*key)
        }

    def _surprise(self, name: str, context: Context) -> float:
        """How unlikely a number's matches in some place are. Those of words are never chance."""
        tries, hits = self._totals[context], self._hits[name, context]
        ways = math.lgamma(tries + 1) - math.lgamma(hits + 1) - math.lgamma(tries - hits + 1)
        return self._gains.get((name, context), math.inf) - ways

    def is_foreign(self, name: str, around: list[Context]) -> bool:
        """Whether the number before this word is, as a rule, something else."""
        total, word = self._totals[around[1]], around[1][1]
        is_noun = len(word) > 2 and word not in self.language.function_words
        return is_noun and total > SUPPORT and self._hits[name, around[1]] < 0.3 * total

    def fit(self, name: str, around: list[Context]) -> float:
        """High where the name fits all that stands in such a place, or seldom stands elsewhere."""
        hits = [self._hits[name, each] for each in around]
        shares = (n / (self._totals[each] + 0.5) for n, each in zip(hits, around, strict=True))
        return sum(share**3 for share in shares) + (sum(hits) - len(hits)) / self._spans[name]

    def is_home(self, name: str, around: list[Context]) -> bool:
        """Whether this name, with several values, fits most of what stands in such a place."""
        return any((name, each) in self._homes for each in around)

    def _is_home(self, name: str, context: Context) -> bool:
        hits, total = self._hits[name, context], self._totals[context]
        is_shared = self._hits["", context] > 0.9 * total > 2 * SUPPORT and 3 * hits > total
        return (hits > 0.6 * total or is_shared) and self._surprise(name, context) > WEAK

    def is_unit(self, name: str, value: str, word: str) -> bool:
        """Whether a word is in a column's name, or follows its other values: "star", "stars"."""
        usual = (
            w
            for w, values in self._followers[name].items()
            if len(values) - values.count(value) > 1 and 2 * len(values) > self._totals["_", w]
        )
        return (
            word.isalpha()
            and word not in self.language.function_words
            and any(_is_form(word, w) for w in (*header_words(name), *usual))
        )


def _regular(
    candidates: Sequence[list[Candidate]], rows: Sequence[Row], texts: Sequence[str], finder: Finder
) -> Iterator[str]:
    """The columns of numbers that a text nearly always has, and the next text seldom."""
    numbers = [{each.value for each in finder.numerals(text)} for text in texts]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for own, row, others in zip(candidates, rows, [*numbers[1:], *numbers[:1]], strict=True):
        exact = {each.name for each in own if each.family in [(), ("words",)] and each.figures}
        for name, value in row.items():
            if isinstance(value, Number) and value.value:
                counts[name].update(rows=1, own=name in exact, next=value.value in others)
    for name, count in counts.items():
        if count["own"] >= max(SUPPORT + 2, USUALLY * count["rows"], 2 * count["next"] + 1):
            yield name


def resolve(
    candidates: Sequence[list[Candidate]],
    rows: Sequence[Row],
    texts: Sequence[str],
    finder: Finder,
    computed: Collection[str] = (),
) -> list[list[Candidate]]:
    """Each text's candidates that are no coincidence, none overlapping another.

    A `computed` value needs a better fit than a column that equals it.
    """
    candidates = list(map(_possible, _sensible_durations(candidates)))
    tally = _Tally(candidates, rows, texts, finder)
    tally.written.update(computed)
    resolved, doubtful = [], []
    for number, (own, around) in enumerate(zip(candidates, tally.around, strict=True)):
        counts = Counter(name for name, _ in {(each.name, each[:2]) for each in own})
        likely = []
        for each in own:
            place = around[each[:2]]
            verdict = _is_likely(each, place, tally, rows[number], texts[number], counts[each.name])
            if verdict:
                likely.append((each, tally.fit(each.name, place) - 0.3 * (each.name in computed)))
            elif verdict is None:
                doubtful.append((number, each))
        resolved.append(_best(likely, tally))
    resolved = [
        [c._replace(family=INFLECTED) if c.family == NUMBERED else c for c in own]
        for own in resolved
    ]
    return _with_doubtful(resolved, doubtful, rows)


def _best(likely: list[tuple[Candidate, float]], tally: _Tally) -> list[Candidate]:
    """The longest first. Among equals, a name that has no mention yet and usually has its own."""
    chosen: list[Candidate] = []
    need = {each.name: 2 * tally.alone[each.name] / tally.given[each.name] for each, _ in likely}

    def rank(pair: tuple[Candidate, float]) -> tuple[int, float, int, int]:
        (start, end, name, family, figures), fit = pair
        # "5/5" is in the order of the other dates.
        usual = tally.found[name, family] * ("date " in str(family))
        return end - start, fit + need[name] + 0.6 * min(figures, 4), -start, usual

    ranks = {pair: rank(pair) for pair in likely}
    while ranks:
        chosen.append(best := max(ranks, key=ranks.__getitem__)[0])
        need[best.name] = -1.3
        ranks = {
            pair: rank(pair) if pair[0].name == best.name else own
            for pair, own in ranks.items()
            if pair[0].end <= best.start or pair[0].start >= best.end
        }
    return sorted(chosen)


def _with_doubtful(
    resolved: list[list[Candidate]],
    doubtful: Sequence[tuple[int, Candidate]],
    rows: Sequence[Row],
) -> list[list[Candidate]]:
    """Add a small number in a new place, if it is a rare value that its text has not said.

    Other texts must write its column in that way or, if it is exact in another unit, in digits.
    """
    ways = {(each.name, _unsigned(each)) for own in resolved for each in own} if doubtful else ()
    labels = {
        name: Counter(label_of(row[name]) for row in rows if name in row)
        for name in {each.name for _, each in doubtful}
    }
    for number, each in doubtful:
        own, family = resolved[number], _unsigned(each)
        scaled = each.figures > 1 and any(filter.startswith("times") for filter in family)
        if (
            ((each.name, family) in ways or (scaled and (each.name, ()) in ways))
            and labels[each.name][label_of(rows[number][each.name])] <= _COMMON * len(rows)
            and all(
                c.name != each.name and (c.end <= each.start or c.start >= each.end) for c in own
            )
        ):
            resolved[number] = sorted([*own, each])
    return resolved


def _unsigned(each: Candidate) -> Format:
    return each.family[each.family[:1] == ("size",) :]


def _possible(own: list[Candidate]) -> list[Candidate]:
    """Without the weak candidates that lie inside a sure one, as "1" does in "1 March"."""
    sure = [each for each in own if each.figures == 9]

    def is_possible(each: Candidate) -> bool:
        if any(c.start <= each.start and each.end <= c.end and c[:2] != each[:2] for c in sure):
            return False
        # A day alone borrows the month of the date after it: "from 7 to 25 May".
        later = (c.family for c in sure if 0 < c.start - each.end < _LONGEST_LINK)
        return (each.family, each.figures) != (("date d",), 1) or any(
            "date " in str(family) for family in later
        )

    return [each for each in own if each.figures > _DISTINCTIVE or is_possible(each)]


def _sensible_durations(candidates: Sequence[list[Candidate]]) -> list[list[Candidate]]:
    """ "12 minutes" is a duration only in a column that is also written with hours."""
    converted: dict[str, Counter[Format]] = defaultdict(Counter)
    for own in candidates:
        for each in own:
            if "duration" in each.family and not any(
                (c.start, c.name) == (each.start, each.name) and _unsigned(c) in [(), ("words",)]
                for c in own
            ):
                converted[each.name][_unsigned(each)] += 1
    # A column counts in one unit.
    kept = {(name, f) for name, own in converted.items() for f, n in own.most_common(1) if n > 1}
    return [
        [c for c in own if "duration" not in c.family or (c.name, _unsigned(c)) in kept]
        for own in candidates
    ]


def _is_likely(
    each: Candidate, around: list[Context], tally: _Tally, row: Row, text: str, rivals: int
) -> bool | None:
    """None where a number may be either."""
    name, family, value = each.name, each.family, row[each.name]
    found, given = tally.found[name, family], tally.given[name]
    word, in_words = text[each.start : each.end].lower(), "words" in family
    is_text = not (isinstance(value, Number | tuple) or in_words or "duration" in family)
    if family == NUMBERED:
        return tally.is_home(name, around)
    if family and is_text and not as_date(value) and as_minutes(value) is None:
        # "Cats" is in texts about dogs too, so it is no mention of a cat.
        is_noun = isinstance(value, str) or family[-1] in ("first", "last")
        if is_noun and tally.claimed[word] < 0.6 * tally.words[word]:
            return False
        if family == AFFIXED:
            return found > max(1, given / 2)
        if family == INFLECTED or found >= min(SUPPORT, given):
            return True
    if each.figures > _DISTINCTIVE:
        return True
    label, (following, next_but_one) = label_of(value), _counted(around)
    is_named = any(_is_form(w, own) for w in (*around[3], *around[4]) for own in header_words(name))
    if isinstance(value, Number) and name not in tally.written and not is_named:
        return False
    is_foreign = isinstance(value, Number) and tally.is_foreign(name, around)
    if each.figures == _DISTINCTIVE and found > 1 and not is_foreign:
        return True
    if _unsigned(each) == ("words",) and label.lstrip("-") == "1":
        # "One" is also an article or a pronoun, so it counts only before what is counted.
        cells = () if word in tally.language.articles else map(label_of, row.values())
        is_told = name in tally.regular and rivals == 1
        if word not in tally.language.articles and (is_told or tally.is_home(name, around)):
            return True
        return following not in tally.language.function_words and (
            any(tally.is_unit(name, label, own) for own in (following, next_but_one))
            or any(_is_form(following, cell) for cell in cells)
        )
    if tally.constants[word, around[2]] > 1:
        return False
    is_plain = not any(filter.startswith("times") for filter in family)
    if tally.is_home(name, around):
        return True
    if is_foreign or not each.figures:
        return False
    is_usual = name in tally.regular or (found >= OFTEN * given and not in_words)
    if is_plain and rivals == 1 and is_usual:
        return True
    if is_plain and isinstance(value, Number) and tally.is_unit(name, label, following):
        return True
    return False if tally.strays[word] > 1 else None
