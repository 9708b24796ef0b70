"""Codes, such as `LAB` or `SIGNAL`, which texts put in their own words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from nlgkit import Language
from nlgkit.records import spell
from nlgkit_phrasebook.learning.alignment.candidates import Candidate
from nlgkit_phrasebook.learning.alignment.mentions import Mention, contexts
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.learning.alignment.words import INFLECTED
from nlgkit_phrasebook.learning.evidence import bits, confined, members, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.settings import STRONG, USUALLY

_WORD = re.compile(r"[^\W\d_]+")


def abbreviates(code: str, word: str) -> bool:
    """Whether a code could be short for a word, as "grn" is for "green"."""
    letters = iter(word)
    return 1 < len(code) < len(word) and code[0] == word[0] and all(c in letters for c in code)


def shared_codes(
    rows: Sequence[Row], texts: Sequence[str], language: Language
) -> list[list[Candidate]]:
    """Candidates for the words of a code that several columns can hold.

    No one column predicts "Labour" where it may be the winner's party or the loser's.
    """
    holders: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, row in enumerate(rows):
        for name, value in row.items():
            if isinstance(value, str) and value not in ("yes", "no"):
                holders[value][name].append(number)
    found: list[list[Candidate]] = [[] for _ in rows]
    shared = {code: own for code, own in holders.items() if len(own) > 1 and code.isalpha()}
    words = (
        [[(m[0].casefold(), *m.span()) for m in _WORD.finditer(text)] for text in texts]
        if shared
        else []
    )
    uses = defaultdict(list)
    keys = [
        {word for word, _, _ in own} | {f"{a[0]} {b[0]}" for a, b in pairwise(own)} for own in words
    ]
    for number, said in enumerate(keys):
        for key in said:
            uses[key].append(number)
    everyone = (1 << len(rows)) - 1
    for code, columns in shared.items():
        holds, short = bits(n for own in columns.values() for n in own), code.casefold()
        if (bits(uses[short]) & holds).bit_count() > USUALLY * holds.bit_count():
            continue
        own_words: set[str] = set()
        for key in set().union(*(keys[n] for n in members(holds))):
            parts, used = key.split(), bits(uses.get(key, ()))
            if (
                used.bit_count() < 2
                or not language.function_words.isdisjoint(parts)
                or not confined(used, holds, everyone)
            ):
                continue
            covers = 2 * used.bit_count() > holds.bit_count()
            if len(parts) == 2:
                fits = short == parts[0][0] + parts[1][0]
            else:
                fits = covers and (
                    abbreviates(short, key) or surprise(used, holds, everyone) > STRONG
                )
            own_words.update(parts if fits else ())
        for number in members(holds):
            spans: list[tuple[int, int]] = []
            for word, start, end in words[number]:
                if word in own_words:
                    joined = spans and start - spans[-1][1] == 1
                    spans.append((spans.pop()[0] if joined else start, end))
            names = [name for name in columns if rows[number].get(name) == code]
            found[number] += [Candidate(*span, name, INFLECTED) for span in spans for name in names]
    return found


def close_codes(
    mentions: list[list[Mention]], rows: Sequence[Row], texts: Sequence[str], profile: Profile
) -> list[list[Mention]]:
    """Make wording of the copies of a code that the texts mostly say in other words.

    "Crew" in "a shortage of train crew" leaves no slot for `FLOOD`.
    """
    frames: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    codes = {name for name in profile.named("category", "string") if profile.repeats(name)}
    for own, row, text in zip(mentions, rows, texts, strict=True):
        for each in {m.name: m for m in own if m.name in codes and m.format is not None}.values():
            around = contexts(fold(text), each.start, each.end)[2]
            frames[each.name][around].append(label_of(row[each.name]))
    closed = set()
    for name, seen in frames.items():
        copies = sum(map(len, seen.values()))
        shared = sum(len(labels) for labels in seen.values() if len(set(labels)) > 1)
        is_code = all(spell(row[name]).isupper() for row in rows if name in row)
        is_worded = copies < USUALLY * profile.labels[name].total() or (is_code and not shared)
        if is_worded and 2 * shared < copies:
            closed.add(name)
    return [[m._replace(format=None) if m.name in closed else m for m in own] for own in mentions]
