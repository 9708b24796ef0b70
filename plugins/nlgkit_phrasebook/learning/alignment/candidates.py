"""Where a value might stand in a text, and in which family of formats."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from nlgkit.records import Number, Value, spell
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.dates import as_clock, as_date, as_minutes
from nlgkit_phrasebook.formats.durations import STYLES, WIDTHS, as_seconds
from nlgkit_phrasebook.formats.filters import ENDING, quoted, writer
from nlgkit_phrasebook.learning.alignment.amounts import DURATIONS, MINUS, AmountFinder
from nlgkit_phrasebook.learning.alignment.moments import (
    date_formats,
    find_dates,
    find_times,
    time_formats,
)
from nlgkit_phrasebook.learning.alignment.numerals import DURATION, NumeralReader
from nlgkit_phrasebook.learning.alignment.searching import occurrences
from nlgkit_phrasebook.learning.alignment.words import AFFIXED, WordFinder
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import ASKED, TYPE

_ANSWERS = ("yes", "no", ASKED)
# "12.30" may be a sum in cents.
_CLOCK = re.compile(r"[^\d.]")
_ACCOUNT = re.compile(r"[A-Z\d* -]+")


class Candidate(NamedTuple):
    start: int
    end: int
    name: str
    # The filters that change what the wording around it must be: a scale, words, a last name.
    family: Format = ()
    # How many figures or letters match. A few may do so by chance. With 0, only its place tells.
    figures: int = 9


class Finder:
    def __init__(self, lexicon: Lexicon, texts: Sequence[str]) -> None:
        self.lexicon, self.language = lexicon, lexicon.language
        self.reader = NumeralReader(self.language, texts)
        self.numerals = lru_cache(maxsize=None)(self.reader.numerals)
        self.writer = lru_cache(maxsize=None)(lambda format: writer(format, lexicon))
        self.write = lru_cache(maxsize=1 << 16)(lambda format, value: self.writer(format)(value))
        self.durations = lru_cache(maxsize=None)(self.reader.durations)
        self._amounts = AmountFinder(self.numerals, self.durations, self.write)
        self._words = WordFinder(self.language, self.write)

    def find(self, name: str, value: Value, text: str, folded: str) -> list[Candidate]:
        spelt = spell(value)
        if isinstance(value, tuple) or spelt in _ANSWERS or name.endswith(TYPE):
            return []
        if isinstance(value, Number):
            found = list(self._amounts.find(value, text, folded))
        elif moment := as_date(value):
            # "2027-03" has no day.
            known = "EdMy" if len(spelt) > 7 else "My"
            found = list(find_dates(moment, known, text, folded, self.language))
        elif (minutes := as_minutes(value)) is not None:
            found = list(find_times(minutes, folded, self.language))
        else:
            found = list(self._words.find(spelt, text, folded))
            if not found and spelt.isdecimal() and len(spelt) < 3:
                numbers = self._amounts.find(Number.of(int(spelt)), text, folded)
                found = [each for each in numbers if "words" in each[2]]
        if not found and spelt.isdecimal() and (minutes := as_clock(value)) is not None:
            times = find_times(minutes, folded, self.language)
            found = [each for each in times if _CLOCK.search(folded, each[0], each[1])]
        if len(spelt) > 2 * ENDING and spelt[-ENDING:].isdecimal() and spelt not in text:
            ends = occurrences(folded, spelt[-ENDING:]) if _ACCOUNT.fullmatch(spelt) else ()
            found += [(*span, ("ending",), 3) for span in ends if not as_date(value)]
        if ":" in spelt and as_seconds(value):
            copies = {each[0] for each in found if each[3] > 3 and spelt.count(":") == 1}
            found += [
                (*each[:2], family, 9 if each.value % 3600 else 2)
                for each in self.durations(text)
                for family in [DURATION, DURATIONS[1]]
                if each.value == as_seconds(value, family != DURATION) and each.start not in copies
            ]
        return [Candidate(start, end, name, family, n) for start, end, family, n in found]

    def formats(self, family: Format, value: Value, raw: str) -> list[tuple[Any, Format]]:
        """The formats of a family that might write a value so, each with its rank."""
        if family[:1] == ("time",):
            return list(enumerate(time_formats(self.language)))
        if "duration" in family:
            joints = [" ", ", ", *(f" {w} " for w in sorted(self.language.conjunctions)), ""]
            styles = [*STYLES, "H:mm", "H:mm:ss", "Hhmm?", "H h mm?"]
            ways = product([(), *zip(WIDTHS[:2])], enumerate(joints), enumerate(styles))
            step = ("round 1",) * ("seconds" in family and isinstance(value, Number))
            return [
                (
                    (len(lone), a, b),
                    (*family[:-1], *step, f"duration {quoted(style, joint, *lone)}"),
                )
                for lone, (a, joint), (b, style) in ways
                if a == 0 or joint in raw
            ]
        if family and family[0].startswith("date "):
            return list(enumerate(date_formats(family)))
        if "words" in family:
            forms = range(2, len(self.language.number_words(1, "ordinal" in family)) + 1)
            cased = enumerate([(*family, "spaced"), (*family, "title")], len(forms) + 2)
            return [(0, family), *((n, (*family[:-1], f"words {n}")) for n in forms), *cased]
        if "ordinal" in family:
            return [(0, family), (1, (*family, f"1{self.reader.group}000"))]
        if family[-1:] in [("month",), ("full",), ("ending",)]:
            return [(0, family)]
        if "fraction" in family:
            return [(0, (*family, f"0{self.reader.point}#"))]
        if isinstance(value, Number):
            scale = next((float(each[6:]) for each in family if each.startswith("times ")), 1)
            minus = (f"minus {raw[0]}",) if raw[0] in MINUS[1:] else ()
            found = self.reader.patterns(raw, value.value * scale)
            return [(rank, (*family, *minus, *filters)) for rank, filters in found]
        spacings: list[Format] = [(), ("spaced",), ("commas",)]
        if re.search(r"\d", raw) and spell(value).isalnum():
            spacings.append(("mask " + quoted(re.sub(r"\w", "#", raw)),))
        # A text that has no underscore never asks for one.
        first = -("_" in spell(value) and "_" not in raw)
        spacings = spacings[-first:]
        cases = product(spacings, [(), ("lower",), ("title",), ("upper",), ("inner",)])
        base = () if family == AFFIXED else family
        return [(n, (*base, *spaced, *case)) for n, (spaced, case) in enumerate(cases, first)]
