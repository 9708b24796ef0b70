"""Lists and repeated groups: items that a text joins in its own way."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from nlgkit.language import Language
from nlgkit.records import spell
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.candidates import Candidate, Finder, occurrences
from nlgkit_phrasebook.rows import Row

_WORD = re.compile(r"[^\W\d_]+'?")
_LAST_WORD = re.compile(r"(?<!\w)([^\W\d_]+) $")
_LONGEST_JOINT = 20


class Joint(NamedTuple):
    """What stands between two items: " et de la " is (" et ", "de", "la")."""

    joint: str
    preposition: str = ""
    article: str = ""


def read_joint(gap: str, language: Language) -> Joint | None:
    """None where more than a joint stands between the items."""
    words = _WORD.findall(gap)
    loose = [word for word in words if word not in language.function_words]
    if not gap or len(gap) > _LONGEST_JOINT or re.search(r"\d|[.!?] ", gap) or len(loose) > 1:
        return None
    if loose and len(words) > 1:
        return None
    found = []
    for kind in (language.articles, language.prepositions):
        match = _LAST_WORD.search(gap)
        taken = match and match[1] in kind and gap[: match.start()].strip()
        found.append(match[1] if match and taken else "")
        gap = gap[: match.start()] if match and taken else gap
    return Joint(gap, found[1], found[0])


def list_filter(lists: Iterable[Sequence[str]], language: Language) -> str:
    """The filter for the commonest joints, given those of each list."""
    middle, last, pair = Counter[str](), Counter[str](), Counter[str]()
    for joints in lists:
        middle.update(joints[:-1])
        (last if len(joints) > 1 else pair).update(joints[-1:])
    cldr = language.locale.list_patterns["standard"]["2"].format("", "")
    two = _commonest(pair or last, cldr if language.code != "und" else ", ")
    usual = [_commonest(middle, two if not _WORD.search(two) else ", "), _commonest(last, two)]
    return f"list {quoted(*usual, *[two] * (two != usual[1]))}"


def _commonest(counts: Counter[str], default: str) -> str:
    return max(counts, key=counts.__getitem__, default=default)


class Lists(NamedTuple):
    # For each text. Their families are whole formats.
    candidates: list[list[Candidate]]
    # The article that each known item takes.
    articles: dict[str, str]


class _Listed(NamedTuple):
    text: int
    spans: list[tuple[int, int, str]]
    joints: list[Joint]


def find_lists(
    rows: Sequence[Row], texts: Sequence[str], folded: Sequence[str], finder: Finder
) -> Lists:
    language = finder.language
    found: dict[str, list[_Listed]] = defaultdict(list)
    for number, (row, text) in enumerate(zip(rows, folded, strict=True)):
        for name, value in row.items():
            if isinstance(value, tuple):
                found[name] += _find(number, [spell(each) for each in value], text, language)
    lists = Lists([[] for _ in rows], {})
    for name, own in found.items():
        joints = [joint for each in own for joint in each.joints]
        repeated = {j.preposition for j in joints if j.preposition}
        with_articles = 4 * sum(bool(j.article) for j in joints) > len(joints)
        usual = list_filter(([j.joint for j in each.joints] for each in own), language)
        case = _case(
            [(item, texts[each.text][a:b]) for each in own for a, b, item in each.spans], finder
        )
        articles: dict[str, Counter[str]] = defaultdict(Counter)
        for number, spans, own_joints in own:
            start, text = spans[0][0], folded[number]
            before = _LAST_WORD.search(text, 0, start)
            first = before[1] if before and with_articles and before[1] in language.articles else ""
            start -= len(first) + bool(first)
            # In "a new battery", the item's article is not its own.
            words = _WORD.findall(text, max(0, start - 25), start)
            modified = (
                not first
                and before
                and len(words) > 1
                and words[-2] in language.articles
                and words[-1] not in language.function_words
            )
            for at, (_, _, item) in enumerate(spans):
                if at or not modified:
                    articles[item.casefold()][own_joints[at - 1].article if at else first] += 1
            before = _LAST_WORD.search(text, 0, start)
            each = [f"each {quoted(before[1] + ' ')}"] if before and before[1] in repeated else []
            family = (usual, *case, *["article"] * (with_articles and not modified), *each)
            lists.candidates[number].append(Candidate(start, spans[-1][1], name, family))
        if with_articles:
            for item, seen in articles.items():
                article = max(seen, key=lambda each: (bool(each), seen[each]))
                if (article and f"{article} ") != language.article(item):
                    lists.articles[item] = article
    return lists


def _find(number: int, items: list[str], text: str, language: Language) -> list[_Listed]:
    """The runs of a text that hold every item once, in any order, with only joints between."""
    spans = sorted(
        (start, -end, item)
        for item in set(items)
        for start, end in occurrences(text, item.replace("_", " "))
    )
    outer: list[tuple[int, int, str]] = []
    for start, end, item in spans:
        if not outer or start >= outer[-1][1]:
            outer.append((start, -end, item))
    found = []
    for at in range(len(outer) - len(items) + 1):
        run = outer[at : at + len(items)]
        joints = [read_joint(text[a[1] : b[0]], language) for a, b in pairwise(run)]
        if sorted(item for _, _, item in run) == sorted(items) and all(joints):
            found.append(_Listed(number, run, [joint for joint in joints if joint]))
    return found


def _case(copies: Sequence[tuple[str, str]], finder: Finder) -> Format:
    formats = [format for _, format in finder.formats((), "", "")]
    return max(formats, key=lambda f: sum(finder.write(f, item) == raw for item, raw in copies))
