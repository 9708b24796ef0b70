"""Choosing the format that wrote each mention."""

from __future__ import annotations

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from nlgkit.records import Number, Value, spell
from nlgkit.text import SENTENCE_ENDS, capitalise
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.mentions import Mention
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.learning.alignment.words import INFLECTED
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import SUPPORT

_FORMATS_TRIED_ON = 60
_POWERS = tuple(10**n for n in range(10))
# Where house styles go from words to digits.
_FIRST_IN_DIGITS = (10, 11, 13, 21, 100)
_UNIT_AFTER = re.compile(r"\s?(?:[^\W\d_]+(?![\w'’/])|[^\w\s])")
_LONGEST_SYMBOL = 3


class _Copy(NamedTuple):
    """A value as one text has it."""

    number: int
    start: int
    end: int
    value: Value
    text: str

    @property
    def raw(self) -> str:
        return self.text[self.start : self.end]

    @property
    def size(self) -> float:
        return abs(self.value.value) if isinstance(self.value, Number) else 0


def choose_formats(
    resolved: Sequence[list[Candidate]], rows: Sequence[Row], texts: Sequence[str], finder: Finder
) -> list[list[Mention]]:
    """Give all the mentions of one name and family the format that writes most of them."""
    families = defaultdict(set)
    for each in (each for own in resolved for each in own):
        families[each.name].add(each.family)
    copies: dict[str, dict[Format, list[_Copy]]] = defaultdict(lambda: defaultdict(list))
    for number, (own, row, text) in enumerate(zip(resolved, rows, texts, strict=True)):
        for start, end, name, family, _ in own:
            family = _widest(family, row[name], families[name])
            copies[name][family].append(_Copy(number, start, end, row[name], text))
    mentions: list[list[Mention]] = [[] for _ in rows]
    for name, seen in copies.items():
        for copy, format in _formatted(seen, finder):
            mentions[copy.number].append(Mention(copy.start, copy.end, name, format))
    return [sorted(own) for own in mentions]


def _widest(family: Format, value: Value, families: set[Format]) -> Format:
    """Some families also write the values that do not show them: 7 has no sign to drop."""
    if not isinstance(value, Number) or family == INFLECTED:
        return family
    unsigned = tuple(f for f in family if f != "size")
    if not unsigned and value.value < 100 and ("fraction",) in families:
        unsigned = ("fraction",)
    for wider in [("compact",), ("compact short",)] if abs(value.value) < 1e6 else ():
        if not unsigned and {wider, ("size", *wider)} & families:
            unsigned = wider
    sized = any("size" in other for other in families)
    return ("size",) * ("size" in family or (sized and value.value >= 0)) + unsigned


def _formatted(
    seen: dict[Format, list[_Copy]], finder: Finder
) -> Iterator[tuple[_Copy, Format | None]]:
    """The copies of one column, each with its format."""
    seen = dict(seen)
    for family, copies in list(seen.items()):
        # "Over 1,200", "nearly 1,300" and "1,234" are three formats.
        hedges = {_word_before(each) for each in copies if _is_rough(family, each, finder)}
        for hedge in sorted(hedges):
            own = [each for each in copies if _word_before(each) == hedge]
            format = _split(family, own, finder)
            yield from ((each, format) for each in own)
        seen[family] = [each for each in copies if not hedges or _word_before(each) not in hedges]
    seen = {family: copies for family, copies in seen.items() if copies}
    sizes = _by_size({f: own for f, own in seen.items() if _is_amount(f, own)}, finder)
    for family, copies in seen.items():
        # "In the woods" for `wood` does not license "in the lakes".
        values = {each.value for each in copies}
        is_idiom = family == ("plural",) and len(values) == 1 and len(copies) >= SUPPORT
        if (is_own := is_idiom or family == INFLECTED) or isinstance(copies[0].value, tuple):
            yield from ((each, None if is_own else family) for each in copies)
            continue
        usual = _split(family, copies, finder) + _exceptions(family, copies, finder)
        for copy in copies:
            format = _own_form(family, usual, copy, finder) if "words" in family else usual
            if sizes and family in sizes.units:
                before, after = sizes.units[family]
                if copy.text.endswith(before, 0, copy.start) and _after(copy).startswith(after):
                    copy = copy._replace(start=copy.start - len(before), end=copy.end + len(after))
                    # "Ein" and "einem" stay two formats.
                    format = (
                        (*format, *sizes.format[len(usual) :]) if format != usual else sizes.format
                    )
            yield copy, format


def _is_rough(family: Format, copy: _Copy, finder: Finder) -> bool:
    if not all(each.startswith(("size", "times")) for each in family) or not copy.size:
        return False
    numerals = (each for each in finder.numerals(copy.text) if each.end == copy.end)
    return not any(each.is_precise(copy.size * _scale(family)) for each in numerals)


def _word_before(copy: _Copy) -> str:
    return "".join(
        re.findall(r"[^\W\d]+", copy.text[max(0, copy.start - 20) : copy.start])[-1:]
    ).lower()


def _best(family: Format, copies: Sequence[_Copy], finder: Finder) -> tuple[Format, int]:
    """The plainest of the formats that write the most copies, and how many it fails on."""
    copies = random.Random(0).sample(copies, min(len(copies), _FORMATS_TRIED_ON))
    ranks: dict[Format, Any] = {}
    for copy in copies:
        for rank, format in finder.formats(family, copy.value, copy.raw):
            # A column may hold numbers and words, whose ranks differ in shape.
            order = rank if isinstance(rank, tuple) else (rank,)
            ranks[format] = min(order, ranks.get(format, order))
    best, fewest = family, len(copies) + 1
    for format in sorted(ranks, key=ranks.__getitem__):
        if (misses := sum(not _writes(format, each, finder) for each in copies)) < fewest:
            best, fewest = format, misses
        if not fewest:
            break
    # Round sums do not show how cents are written, and "£16.5" is never right.
    if best and best[-1].endswith("*") and all(any(map(_is_currency, _beside(c))) for c in copies):
        padded = (*best[:-1], best[-1][:-1] + "00?")
        best = padded if sum(not _writes(padded, c, finder) for c in copies) <= fewest else best
    return best, fewest


def _beside(copy: _Copy) -> str:
    return copy.text[max(0, copy.start - 2) : copy.start] + copy.text[copy.end : copy.end + 2]


def _writes(format: Format, copy: _Copy, finder: Finder) -> bool:
    own, raw = (
        re.sub("[\u00a0\u202f]", " ", t) for t in (finder.write(format, copy.value) or "", copy.raw)
    )
    return raw == own or (raw == capitalise(own) and _opens(copy))


def _opens(copy: _Copy) -> bool:
    before = copy.text[: copy.start].rstrip(" ")
    return not before or before[-1] in SENTENCE_ENDS or before[-1] in "\n:>"


def _own_form(family: Format, usual: Format, copy: _Copy, finder: Finder) -> Format:
    forms = [usual, *(own for _, own in finder.formats(family, copy.value, copy.raw))]
    return next(
        (f for f in forms if fold(finder.write(f, copy.value) or "") == fold(copy.raw)), usual
    )


def _split(family: Format, copies: Sequence[_Copy], finder: Finder) -> Format:
    """The best format, or two where size tells them apart: "8.5" and "12"."""
    best, misses = _best(family, copies, finder)
    if misses > 1 and _is_amount(family, copies) and "words" not in family:
        for least in _POWERS:
            sides = [
                [each for each in copies if (each.size >= least) == up] for up in (False, True)
            ]
            if all(sides):
                (small, a), (large, b) = (_best(family, own, finder) for own in sides)
                if a + b < min(misses - 1, misses / 2):
                    best, misses = _sized_once((*small, f"from {least}", *large)), a + b
    return best


def _exceptions(family: Format, copies: Sequence[_Copy], finder: Finder) -> Format:
    """A filter for the times and durations that are always in words: "noon", "an hour"."""
    if not {"time", "duration"} & set(family):
        return ()
    forms = defaultdict(set)
    for each in copies:
        forms[spell(each.value)].add(each.raw.lower() if _opens(each) else each.raw)
    # "Eine Stunde" is "einer Stunde" in other sentences.
    agreeing = finder.language.agreeing if finder.language.has_genders else ()
    pairs = [
        each
        for value, (form, *others) in sorted(forms.items())
        if not (others or re.search(r"\d", form) or form.split()[0] in agreeing)
        for each in (value, form)
    ]
    return (f"except {quoted(*pairs)}",) if pairs else ()


class _Sizes(NamedTuple):
    """One format for a column's small and large values: "420 g" and "2.1 kg", "six" and "12"."""

    format: Format
    # What stands before and after the mentions of each family, and becomes part of them.
    units: dict[Format, tuple[str, str]]


def _is_amount(family: Format, copies: Sequence[_Copy]) -> bool:
    return isinstance(copies[0].value, Number) and all(
        each.startswith(("size", "times", "words", "compact")) for each in family
    )


def _by_size(seen: dict[Format, list[_Copy]], finder: Finder) -> _Sizes | None:
    """None unless each family has its own range of sizes."""
    families = sorted(seen, key=lambda family: min(each.size for each in seen[family]))
    in_words = any("words" in family for family in families)
    if len(families) < 2 or (in_words and [_scale(each) for each in families] != [1, 1]):
        return None
    units = {family: ("", "") if in_words else _units(seen[family]) for family in families}
    steps: list[Format] = [()]
    for small, large in pairwise(families):
        low, high = max(each.size for each in seen[small]), min(each.size for each in seen[large])
        usual = _FIRST_IN_DIGITS if in_words else (round(1 / _scale(large)), *_POWERS)
        least = next((each for each in usual if low < each <= high), None)
        apart = "words" in small if in_words else _are_units(units[small], units[large], finder)
        if not (least and apart):
            return None
        steps.append((f"from {least}",))
    format: Format = ()
    for step, family in zip(steps, families, strict=True):
        around = zip(("before", "after"), units[family], strict=True)
        own = _best(family, seen[family], finder)[0]
        format += (*step, *own, *(f"{side} {quoted(unit)}" for side, unit in around if unit))
    return _Sizes(_sized_once(format), units)


def _sized_once(format: Format) -> Format:
    return ("size",) * ("size" in format) + tuple(each for each in format if each != "size")


def _scale(family: Format) -> float:
    return next((float(each[6:]) for each in family if each.startswith("times ")), 1)


def _after(copy: _Copy) -> str:
    match = _UNIT_AFTER.match(copy.text, copy.end)
    return match[0] if match and (match[0][-1].isalpha() or _is_currency(match[0][-1])) else ""


def _is_currency(sign: str) -> bool:
    return len(sign) == 1 and unicodedata.category(sign) == "Sc"


def _units(copies: Sequence[_Copy]) -> tuple[str, str]:
    """The currency before most of the copies, and the word or sign after them."""
    seen: Counter[tuple[str, str]] = Counter()
    for copy in copies:
        before, after = copy.text[max(0, copy.start - 2) : copy.start], _after(copy)
        before = next((each for each in (before[-1:], before) if _is_currency(each.rstrip())), "")
        # After "£5" comes no unit, but "£5k" has one.
        seen[before, "" if before and after[:1].isspace() else after] += 1
    units, count = seen.most_common(1)[0]
    return units if count > 0.7 * len(copies) else ("", "")


def _are_units(small: tuple[str, str], large: tuple[str, str], finder: Finder) -> bool:
    """Whether each can take the other's place: "p" and "£", but not " fans" and "k"."""
    words = {small[1].strip(), large[1].strip()}
    spaces = {each[1][0].isspace() for each in (small, large) if each[1]}
    return (
        small != large
        and any(small)
        and any(large)
        and len(spaces) == 1
        # A longer word would need its singular: "1 kilos".
        and len(large[1].strip()) <= _LONGEST_SYMBOL
        and words.isdisjoint(finder.language.function_words)
    )
