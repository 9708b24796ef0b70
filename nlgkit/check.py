"""Checking a finished text against its input, with no knowledge of how the text was made.

`Checker` finds owed facts that are missing, numbers and names that no fact backs, and wording that
is false of the input. An engine supplies the facts' forms and its vocabulary.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import field, frozen

from nlgkit.data.dataset import Example
from nlgkit.records import Number, Record, Value, leaves, spell
from nlgkit.text import UNSPACED

_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+|[{UNSPACED}]")
_LAST_WORD = re.compile(r"([^\W\d_]+) $")
# Texts that copy a field this often show that it is owed.
_COPIED = 0.95
_DECIMAL_COMMA = str.maketrans(",.", ".,")


class Fact(NamedTuple):
    """One value of an input, and the ways in which a text can say it. All are case-folded."""

    name: str
    # The value in each of its formats: "1,250", "1.25".
    forms: Sequence[str]
    owed: bool = True
    # Words that stand for the value: "no parking".
    wordings: Sequence[str] = ()


@frozen
class Verdict:
    # Owed facts that the text lacks.
    missing: tuple[str, ...] = ()
    # Numbers and names that come from no fact.
    unbacked: tuple[str, ...] = ()
    # Words that are false of the input, and facts that stand in another's place.
    contradicted: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not (self.missing or self.unbacked or self.contradicted)

    def __str__(self) -> str:
        faults = zip(
            ("lacks", "has no backing for", "contradicts the row with"),
            (self.missing, self.unbacked, self.contradicted),
            strict=True,
        )
        return "; ".join(f"{fault} {', '.join(own)}" for fault, own in faults if own) or "ok"


def words_in(text: str) -> list[str]:
    """The words and numbers of a case-folded text, as the check sees them."""
    return _WORD.findall(text)


@frozen
class Checker:
    """What is known of the texts about one kind of input."""

    # The words and numbers of their fixed wording.
    vocabulary: frozenset[str] = frozenset()
    # The words of other inputs' values.
    names: frozenset[str] = frozenset()
    # A word -> the only facts that can follow it: "from" -> {"origin"}.
    cues: Mapping[str, frozenset[str]] = field(factory=dict)

    def check(
        self, text: str, facts: Iterable[Fact], is_false: Callable[[str], bool] = lambda _: False
    ) -> Verdict:
        """`is_false` tells whether a word of the vocabulary cannot be used of this input."""
        text = text.casefold()
        missing, misplaced, backing = list[str](), list[str](), list[str]()
        for name, forms, owed, wordings in facts:
            backing += forms
            found = False
            for start in _starts(text, forms):
                found = True
                cue = _LAST_WORD.search(text, max(0, start - 30), start)
                if not cue or name in self.cues.get(cue[1], (name,)):
                    break
            else:
                if owed and not any(each in text for each in wordings):
                    (misplaced if found else missing).append(name)
        rest = set(words_in(text)).difference(words_in(" ".join(backing)))
        unbacked = [w for w in rest - self.vocabulary if w in self.names or w[0].isdecimal()]
        false = sorted(filter(is_false, rest & self.vocabulary))
        return Verdict(tuple(missing), tuple(sorted(unbacked)), (*false, *misplaced))


def _starts(text: str, forms: Iterable[str]) -> Iterator[int]:
    """Where any of the forms stands, other than inside a longer number."""
    for form in forms:
        start = text.find(form)
        while start >= 0:
            end = start + len(form)
            inside = (form[:1].isdecimal() and text[start - 1 : start].isdecimal()) or (
                form[-1:].isdecimal() and text[end : end + 1].isdecimal()
            )
            if not inside:
                yield start
            start = text.find(form, start + 1)


@lru_cache(maxsize=1 << 12)
def _spellings(value: Value) -> tuple[str, ...]:
    """The ways to copy a value: 1250 -> "1250", "1,250", "1.250,00" and so on."""
    forms = [spell(value).casefold().replace("_", " ")]
    if isinstance(value, Number):
        for layout in (".15g", ",.15g", ".1f", ".2f", ",.2f"):
            form = format(value.value, layout)
            if float(form.replace(",", "")) == value.value:
                forms += [form, form.translate(_DECIMAL_COMMA)]
    return tuple(dict.fromkeys(forms))


def facts_of(records: Iterable[Record]) -> Iterator[Fact]:
    for record in records:
        for each in leaves(record):
            for item in each.value if isinstance(each.value, tuple) else (each.value,):
                if spell(item):
                    yield Fact(f"{record.type}.{each.name}", _spellings(item))


def copy_check(examples: Iterable[Example]) -> Callable[[str, Sequence[Record]], tuple[str, ...]]:
    """A check for any learner: which of the fields that the examples copy does a text lack?"""
    given, copied = Counter[str](), Counter[str]()
    # Above zero for a value that the texts put in other words, as they do 1 in "a single room".
    reworded = Counter[tuple[str, str]]()
    for example in examples:
        text = example.text.casefold().replace("_", " ")
        for fact in facts_of(example.records):
            found = _stands_in(text, fact)
            given[fact.name] += 1
            copied[fact.name] += found
            reworded[fact.name, fact.forms[0]] += -1 if found else 1
    owed = {name for name, count in given.items() if copied[name] >= _COPIED * count}

    def missing(text: str, records: Sequence[Record]) -> tuple[str, ...]:
        text = text.casefold().replace("_", " ")
        facts = (fact for fact in facts_of(records) if fact.name in owed)
        copies = (fact for fact in facts if reworded[fact.name, fact.forms[0]] <= 0)
        return tuple(dict.fromkeys(fact.name for fact in copies if not _stands_in(text, fact)))

    return missing


def _stands_in(text: str, fact: Fact) -> bool:
    return next(_starts(text, fact.forms), None) is not None
