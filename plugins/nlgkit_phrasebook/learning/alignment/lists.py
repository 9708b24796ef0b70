"""Lists and repeated groups: items that a text joins in its own way."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from nlgkit import Language
from nlgkit.records import plain_value, spell
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.searching import fold, occurrences
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import Row

_WORD = re.compile(r"[^\W\d_]+'?")
_LAST_WORD = re.compile(r"(?<!\w)([^\W\d_]+) $")
_LONGEST_JOINT = 20
_GENDERS = ("masculine", "feminine")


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
    for kind in (_determiners(language), language.prepositions):
        match = _LAST_WORD.search(gap)
        taken = match and match[1] in kind and gap[: match.start()].strip()
        found.append(match[1] if match and taken else "")
        gap = gap[: match.start()] if match and taken else gap
    return Joint(gap, found[1], found[0])


def _determiners(language: Language) -> frozenset[str]:
    """The articles, and other words that agree with an item: "su" and "sus"."""
    agreeing = language.agreeing & language.pro_forms if language.has_genders else frozenset()
    return language.articles | agreeing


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
    families: set[Format]


def find_lists(
    rows: Sequence[Row], texts: Sequence[str], folded: Sequence[str], finder: Finder
) -> Lists:
    language = finder.language
    found: dict[str, list[_Listed]] = defaultdict(list)
    for number, row in enumerate(rows):
        for name, value in row.items():
            if isinstance(value, tuple):
                found[name] += _find(number, [spell(each) for each in value], texts[number], finder)
    lists = Lists([[] for _ in rows], {})
    for name, own in found.items():
        joints = [joint for each in own for joint in each.joints]
        repeated = {j.preposition for j in joints if j.preposition}
        with_articles = 4 * sum(bool(j.article) for j in joints) > len(joints)
        case = _item_format(own, texts, finder)
        is_possessive = any(j.article not in ("", *language.articles) for j in joints)
        firsts = _determiners(language) if is_possessive else language.articles
        seen = [_articles(each, folded[each.text], with_articles, firsts, language) for each in own]
        filters, entries = _article_filters(seen, with_articles, finder.lexicon)
        lists.articles.update(entries if with_articles else {})
        styles = _list_filters([[j.joint for j in each.joints] for each in own], language)
        for listed, style, (start, cue, _), filter in zip(own, styles, seen, filters, strict=True):
            each = [f"each {quoted(cue + ' ')}"] if cue in repeated else []
            family = (style, *case, *filter, *each)
            lists.candidates[listed.text].append(
                Candidate(start, listed.spans[-1][1], name, family)
            )
    return lists


def _list_filters(lists: Sequence[Sequence[str]], language: Language) -> list[str]:
    """A filter for each list: "a calm, shy cat" has no "and", and "is calm and shy" has one."""
    bare = [own for own in lists if own and not _WORD.search(own[-1])]
    worded = [own for own in lists if own and _WORD.search(own[-1])]
    with_word, without = (list_filter(each, language) for each in (worded or bare, bare))
    return [without if own in bare else with_word for own in lists]


class _Articles(NamedTuple):
    # Where the list starts, with its first article, and the word before that.
    start: int
    cue: str
    # The article of each item. None where the list takes none.
    items: dict[str, str] | None


def _articles(
    listed: _Listed, text: str, is_usual: bool, determiners: frozenset[str], language: Language
) -> _Articles:
    def word_before(at: int) -> str:
        match = _LAST_WORD.search(text, max(0, at - 40), at)
        return match[1] if match else ""

    start, later = listed.spans[0][0], [each.article for each in listed.joints]
    first = word_before(start)
    # In "a new battery", the item's article is not its own.
    modified = first and first not in language.function_words
    if not (is_usual or any(later)) or (
        modified and word_before(start - len(first) - 1) in determiners
    ):
        return _Articles(start, first, None)
    first *= first in determiners
    start -= len(first) + bool(first)
    items = (item for _, _, item in listed.spans)
    return _Articles(start, word_before(start), dict(zip(items, [first, *later], strict=True)))


def _article_filters(
    seen: Sequence[_Articles], is_usual: bool, lexicon: Lexicon
) -> tuple[list[Format], dict[str, str]]:
    """Each list's filter, and the articles of the items that the language has wrong or lacks."""
    language = lexicon.language
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in seen:
        for item, article in (each.items or {}).items():
            counts[item.casefold()][article] += 1
    pairs = [
        {
            (lexicon.noun_class(item) or item.casefold(), a)
            for item, a in (each.items or {}).items()
            if a
        }
        for each in seen
    ]
    forms = [dict(sorted(own)) for own in pairs]
    # An article goes with the item ("le wifi et un bar") or with the sentence, as a case does.
    by_item = sum(len(a) != len(b) for a, b in zip(pairs, forms, strict=True))
    by_sentence = sum(
        len(used := own.keys() - {""}) > 1 or not used <= language.articles
        for own in counts.values()
    )
    entries, is_declined = {}, language.has_genders and (by_sentence > by_item or not is_usual)
    for item, own in counts.items():
        article = max(own, key=lambda each: (bool(each), own[each]))
        if (article and f"{article} ") != language.article(item) and not (is_declined and article):
            entries[item] = article
    if not is_declined:
        return [() if each.items is None else ("article",) for each in seen], entries
    filters: list[Format] = []
    for each, known in zip(seen, forms, strict=True):
        alike = [f for other, f in zip(seen, forms, strict=True) if other.cue == each.cue != ""]
        words = [word for pair in sorted(_paradigm(known, alike, forms).items()) for word in pair]
        filters.append(() if each.items is None else (f"article {quoted(*words)}".strip(),))
    return filters, entries


def _paradigm(
    own: dict[str, str], alike: Sequence[dict[str, str]], lists: Sequence[dict[str, str]]
) -> dict[str, str]:
    """The article for each class of noun, from the lists that agree with one list's own.

    "Einer" stood with "einem", so it is a dative. `alike` are the lists after the same word.
    """
    while True:
        linked = [each for each in lists if each.items() & own.items()]
        forms = defaultdict(set)
        for each in [*alike, *linked]:
            if all(own.get(key, form) == form for key, form in each.items()):
                for key, form in each.items():
                    forms[key].add(form)
        new = {key: min(found) for key, found in forms.items() if len(found) == 1} | own
        if new == own:
            break
        own = new
    # Where the genders agree in the singular, they do in the plural.
    plurals = {own.get(f"{gender} plural") for gender in _GENDERS} - {None}
    if len(plurals) == 1 and own.get(_GENDERS[0]) == own.get(_GENDERS[1], ""):
        own = own | {f"{gender} plural": str(*plurals) for gender in _GENDERS}
    return own


def _find(number: int, items: list[str], text: str, finder: Finder) -> list[_Listed]:
    """The runs of a text that hold every item once, in any order, with only joints between."""
    spans, families, folded = [], set(), fold(text)
    for item in sorted(set(items)):
        own = list(occurrences(folded, item.replace("_", " ")))
        # "19:30" as "7.30pm", "Tue" as "Tuesday".
        for each in (
            finder.find("", plain_value(item), text, folded) if not own or ":" in item else ()
        ):
            if each.figures > 3:
                own.append(each[:2])
                families.add(each.family)
        spans += [(start, -end, item) for start, end in own]
    outer: list[tuple[int, int, str]] = []
    for start, end, item in sorted(spans):
        if not outer or start >= outer[-1][1]:
            outer.append((start, -end, item))
    found = []
    for at in range(len(outer) - len(items) + 1):
        run = outer[at : at + len(items)]
        joints = [read_joint(folded[a[1] : b[0]], finder.language) for a, b in pairwise(run)]
        if sorted(item for _, _, item in run) == sorted(items) and all(joints):
            found.append(_Listed(number, run, [joint for joint in joints if joint], families))
    return found


def _item_format(lists: Sequence[_Listed], texts: Sequence[str], finder: Finder) -> Format:
    copies = [(item, texts[each.text][a:b]) for each in lists[:60] for a, b, item in each.spans]
    formats = dict.fromkeys(
        format
        for family in sorted({(), *(family for each in lists for family in each.families)})
        for item, raw in copies
        for _, format in finder.formats(family, plain_value(item) if family else "", raw)
    )
    return max(
        formats, key=lambda f: sum(finder.write(f, i) == raw for i, raw in copies), default=()
    )
