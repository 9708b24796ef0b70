"""Computed columns for what texts say of an empty cell, a grade, or the codes in a list."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from nlgkit import Language
from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.expressions import compile_expression, items_in, quote
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.alignment.codes import abbreviates
from nlgkit_phrasebook.learning.alignment.lists import read_joint
from nlgkit_phrasebook.learning.alignment.mentions import Mention
from nlgkit_phrasebook.learning.evidence import Evidence, bits, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import Gram
from nlgkit_phrasebook.learning.terms import is_header
from nlgkit_phrasebook.rows import TYPE, Row
from nlgkit_phrasebook.settings import (
    MOST_FLAGS,
    MOST_STATUSES,
    NOISE,
    OFTEN,
    STRONG,
    SUPPORT,
    USUALLY,
    WEAK,
)
from nlgkit_phrasebook.tokens import is_word, key_of, split


class Flag(NamedTuple):
    """A computed value that texts say in words, as they would a column."""

    kind: Literal["empty", "item", "grade", "note"]
    source: str
    # The column whose name may be in its words, and the item of a list that it stands for.
    column: str = ""
    item: str = ""

    def is_named(self, key: str) -> bool:
        return is_header(self.item, key)


def _few_items(rows: Sequence[Row], name: str) -> dict[int, tuple[str, ...]]:
    """Each row's items, if a column holds lists of a few that recur."""
    cells = {n: items_in(row[name]) for n, row in enumerate(rows) if name in row}
    items = Counter(item for own in cells.values() for item in own)
    recurs = len(items) <= min(MOST_FLAGS, items.total() / 2)
    is_list = any(isinstance(rows[n][name], tuple) for n in cells)
    is_list |= len({own for own in cells.values() if len(own) > 1}) > 1
    return cells if recurs and is_list else {}


def named_lists(
    rows: Sequence[Row], texts: Sequence[str], language: Language
) -> Iterator[tuple[str, str]]:
    """Lists of codes that the texts give as lists of words, each with an expression for those."""
    for name in Profile.of(rows).named("list", "category", "string"):
        if not (cells := _few_items(rows, name)):
            continue
        runs = [set(_runs(text, language)) for text in texts]
        words = {}
        for item in sorted({item for own in cells.values() for item in own}):
            inside = Counter(run for n, own in cells.items() if item in own for run in runs[n])
            outside = {r for n, own in enumerate(runs) if item not in cells.get(n, ()) for r in own}
            own = sorted(inside.keys() - outside)
            # The words of an item that one row has could be any of that text's.
            own = [run for run in own if inside[run] > 1 or abbreviates(item, run.casefold())]
            if own:
                words[item] = max(own, key=lambda run: (inside[run], len(run)))
        several = [n for n, own in cells.items() if len(own) > 1]
        listed = sum(
            _is_listed([words.get(each) for each in cells[n]], texts[n], language) for n in several
        )
        in_words = sum(
            all(re.search(rf"\b{re.escape(each)}\b", texts[n], re.I) for each in cells[n])
            for n in several
        )
        if several and listed >= USUALLY * len(several) and in_words < OFTEN * len(several):
            pairs = ", ".join(quoted(each) for pair in words.items() for each in pair)
            yield name, f"named({quote(name)}, {pairs})"


def _runs(text: str, language: Language) -> Iterator[str]:
    """The runs of a few words that could be one item's."""
    spans = split(text, language)
    for at, (start, _) in enumerate(spans):
        for a, end in spans[at : at + SUPPORT]:
            key = key_of(text[a:end])
            if not is_word(key) or key in language.function_words:
                break
            yield text[start:end]
            if text[:start].rstrip()[-1:] in {"", *SENTENCE_ENDS}:
                yield text[start].lower() + text[start + 1 : end]


def _is_listed(words: Sequence[str | None], text: str, language: Language) -> bool:
    spans = sorted((at, at + len(each)) for each in words if each and (at := text.find(each)) >= 0)
    joints = (read_joint(text[a[1] : b[0]], language) for a, b in pairwise(spans))
    return len(spans) == len(words) and all(joints)


def itemised(
    mentions: Sequence[list[Mention]], profile: Profile, rows: Sequence[Row], named: Collection[str]
) -> dict[str, list[str]]:
    """The lists of a few recurring items that texts do not copy whole, with those items."""
    found = {}
    for name in profile.named("list", "category", "string"):
        cells = _few_items(rows, name)
        several = [n for n, own in cells.items() if len(own) > 1]
        several = several if len(several) >= SUPPORT or profile.kinds[name] != "list" else [*cells]
        copied = sum(any(each.name == name for each in mentions[n]) for n in several)
        if len(several) >= SUPPORT and copied < OFTEN * len(several) and name not in named:
            found[name] = sorted({item for own in cells.values() for item in own})
    return found


def item_flags(name: str, items: Sequence[str]) -> Iterator[tuple[str, Flag]]:
    """A flag for each item, and one for any that no example has."""
    for item in items:
        yield f"{name}: {item}", Flag("item", f"has({quote(name)}, {quoted(item)})", item=item)
    known = ", ".join(map(quoted, items))
    yield f"{name}: other", Flag("item", f"besides({quote(name)}, {known})")


def grades(
    mentions: Sequence[list[Mention]], profile: Profile, names: Collection[str]
) -> Iterator[tuple[str, Flag]]:
    """A second name for each short scale, which texts may give in words too: "4 (good)"."""
    copies = Counter(name for own in mentions for name in {each.name for each in own})
    for name in profile.named("number"):
        labels = profile.labels[name]
        is_copied = copies[name] > USUALLY * labels.total()
        is_scale = all(each.isdecimal() and int(each) <= 10 for each in labels)
        if name in names and is_copied and is_scale and SUPPORT <= len(labels) <= MOST_STATUSES:
            yield f"{name} in words", Flag("grade", quote(name), name)


def weekends(
    profile: Profile, evidence: Evidence, grams: Mapping[Gram, int]
) -> Iterator[tuple[str, str]]:
    """A name and an expression for a date's being at a weekend, if some word goes with that."""
    for name in profile.named("date"):
        evaluate = compile_expression(source := f"weekend({quote(name)})").evaluate
        rows = bits(n for n, row in enumerate(evidence.rows) if evaluate(row))
        words = (used for gram, used in grams.items() if not used & ~rows and gram[0].isalpha())
        if any(surprise(used, rows, evidence.everyone) > STRONG + WEAK for used in words):
            yield f"({name} at a weekend)", source


def empty_flags(
    mentions: Sequence[list[Mention]],
    evidence: Evidence,
    names: Collection[str],
    profile: Profile,
) -> Iterator[tuple[str, Flag]]:
    """Flags for cells that are seldom empty, where no category explains that they are."""
    explained = [
        rows
        for name, labels in profile.labels.items()
        if profile.kinds[name] == "category" and len(labels) <= MOST_STATUSES
        for value, rows in evidence.outcomes(Feature("value", name)).items()
        if value
    ]
    taken = set()
    for name in names if TYPE not in profile.kinds else ():
        given = evidence.given(name)
        empty = odd = evidence.everyone & ~given
        for rows in explained:
            odd &= ~rows if (rows & empty).bit_count() >= USUALLY * rows.bit_count() > 1 else -1
        copied = bits(n for n, own in enumerate(mentions) if any(m.name == name for m in own))
        is_seldom = odd.bit_count() > 1 and 2 * empty.bit_count() < given.bit_count()
        if is_seldom and copied.bit_count() > NOISE * given.bit_count() and empty not in taken:
            taken.add(empty)
            yield f"no {name}", Flag("empty", f"missing({quote(name)})", name)
