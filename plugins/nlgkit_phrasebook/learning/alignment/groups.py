"""Folding numbered columns, such as `item.1, qty.1, item.2...`, into one repeated group."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nlgkit.records import Record
from nlgkit_phrasebook.book import Choice, Group, Part, Phrase, Slot
from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.computed import new_name
from nlgkit_phrasebook.learning.alignment.formatting import choose_formats
from nlgkit_phrasebook.learning.alignment.lists import list_filter, read_joint
from nlgkit_phrasebook.learning.alignment.mentions import resolve
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.rows import Row, fold_group, numbered_stem
from nlgkit_phrasebook.syntax import ordered

# A member's stretch of text, its wording and its row.
_Member = tuple[int, int, tuple[Part, ...], Row]


class Folded(NamedTuple):
    group: Group
    rows: list[Row]
    # The group's mention in each text that has one.
    candidates: list[list[Candidate]]


def fold_numbered(rows: Sequence[Row], texts: Sequence[str], finder: Finder) -> Folded | None:
    """The group, if most texts with several members say them as a list of like phrases."""
    numbers = defaultdict(set)
    for name in dict.fromkeys(name for row in rows for name in row):
        if found := numbered_stem(name):
            numbers[found[0]].add(found[1])
    stems = tuple(stem for stem, own in numbers.items() if len(own) > 1 and "#" not in stem)
    if not stems:
        return None
    name = new_name(f"{stems[0]}_list", {key for row in rows for key in row})
    folded = [dict(row) for row in rows]
    for row in folded:
        fold_group(row, name, stems)
    runs = [
        _run(own, text, finder)
        for own, text in zip(_members(folded, name, texts, finder), texts, strict=True)
    ]
    several = [run for run, row in zip(runs, folded, strict=True) if len(row.get(name, ())) > 1]  # type: ignore[arg-type]
    if 2 * sum(map(bool, several)) <= len(several):
        return None
    gaps = (
        [text[a[1] : b[0]] for a, b in pairwise(run)] for run, text in zip(runs, texts, strict=True)
    )
    family = (list_filter(gaps, finder.language),)
    member = _member([each for run in runs for each in run], stems, finder)
    candidates = [[Candidate(run[0][0], run[-1][1], name, family)] if run else [] for run in runs]
    return Folded(Group(name, stems, member), folded, candidates)


def _members(
    rows: Sequence[Row], name: str, texts: Sequence[str], finder: Finder
) -> list[list[list[_Member]]]:
    """For each text and each of its members, the stretches that could be that member."""
    held = [
        (number, member)
        for number, row in enumerate(rows)
        if isinstance(members := row.get(name), tuple)
        for member in members
        if isinstance(member, Record)
    ]
    owners = [number for number, _ in held]
    own_rows: list[Row] = [{f.name: f.value for f in member.fields} for _, member in held]
    own_texts = [texts[n] for n in owners]
    candidates = [
        [c for stem, value in row.items() for c in finder.find(stem, value, text, fold(text))]
        for row, text in zip(own_rows, own_texts, strict=True)
    ]
    # Equal values of other members are rivals, so all the numbers are kept, and adjacency decides.
    kept = [[c._replace(figures=4) for c in own if c.family != ("month",)] for own in candidates]
    sure = resolve(kept, own_rows, own_texts, finder)
    found: list[list[list[_Member]]] = [[] for _ in rows]
    for owner, row, text, mentions in zip(
        owners, own_rows, own_texts, choose_formats(sure, own_rows, own_texts, finder), strict=True
    ):
        stretches = []
        for at in range(len(mentions) - len(row) + 1):
            run = mentions[at : at + len(row)]
            if {each.name for each in run if each.format is not None} == row.keys():
                parts: list[Part] = [Slot(run[0].name, run[0].format or ())]
                for a, b in pairwise(run):
                    parts += [text[a.end : b.start], Slot(b.name, b.format or ())]
                if all(len(part) < 25 for part in parts if isinstance(part, str)):
                    stretches.append((run[0].start, run[-1].end, tuple(filter(None, parts)), row))
        found[owner].append(sorted(stretches, key=lambda each: each[1] - each[0])[:1])
    return found


def _run(members: list[list[_Member]], text: str, finder: Finder) -> list[_Member]:
    """The members, if they stand in order with only joints between them."""
    if not members or not all(members):
        return []
    run = [own[0] for own in members]
    # A bracket that a member opens is closed after its last value.
    run = [
        (a, b + 1, (*parts, ")"), row)
        if text.count("(", a, b) > text.count(")", a, b) and text[b : b + 1] == ")"
        else (a, b, parts, row)
        for a, b, parts, row in run
    ]
    joints = (read_joint(fold(text[a[1] : b[0]]), finder.language) for a, b in pairwise(run))
    return run if all(joints) else []


def _member(members: Sequence[_Member], stems: Sequence[str], finder: Finder) -> Phrase:
    """The commonest wording for each set of stems, and for one or many."""
    counts = [Feature("count", stem) for stem in stems]
    wordings: dict[tuple[str, ...], Counter[tuple[Part, ...]]] = defaultdict(Counter)
    for _, _, parts, row in members:
        wordings[tuple(each.read(row, finder.lexicon) for each in counts)][parts] += 1
    usual = {outcomes: own.most_common(1)[0][0] for outcomes, own in wordings.items()}
    branches: dict[Phrase, None] = {}
    for outcomes, parts in usual.items():
        # A count matters where another outcome of it has other wording.
        conditions = (
            Condition(feature, frozenset([outcome]))
            for at, (feature, outcome) in enumerate(zip(counts, outcomes, strict=True))
            if outcome and any(o[at] not in ("", outcome) and p != parts for o, p in usual.items())
        )
        branches[Phrase(parts, ordered(conditions))] = None
    return Phrase((Choice(tuple(branches)),)) if len(branches) > 1 else next(iter(branches))
