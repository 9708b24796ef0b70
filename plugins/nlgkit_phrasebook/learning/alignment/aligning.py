"""Finding the mentions of every value in the texts, computed values and groups included."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from nlgkit import Language
from nlgkit.records import Number, spell
from nlgkit_phrasebook.book import Group
from nlgkit_phrasebook.expressions import quote
from nlgkit_phrasebook.learning.alignment import computed
from nlgkit_phrasebook.learning.alignment.candidates import Candidate, Finder
from nlgkit_phrasebook.learning.alignment.codes import shared_codes
from nlgkit_phrasebook.learning.alignment.formatting import choose_formats
from nlgkit_phrasebook.learning.alignment.groups import fold_numbered
from nlgkit_phrasebook.learning.alignment.lists import find_lists
from nlgkit_phrasebook.learning.alignment.mentions import Mention, resolve
from nlgkit_phrasebook.learning.alignment.paraphrases import with_paraphrases
from nlgkit_phrasebook.learning.alignment.searching import fold
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import Row

_SPACES = re.compile(r"[^\S\n\u00a0\u202f]+")
_NOUN = re.compile(r" ([^\W\d_]{3,})")
_NEXT_YEAR = re.compile(r"month\(.*, 12\)")
# A column that comes this low may come to one.
_NEAR_ONE = 5


class Aligned(NamedTuple):
    # With their computed values and groups.
    rows: list[Row]
    texts: list[str]
    mentions: list[list[Mention]]
    computed: dict[str, str]
    # A number inside a cell -> that cell's column.
    parts: dict[str, str]
    groups: tuple[Group, ...]
    articles: dict[str, str]
    finder: Finder


def align(rows: list[Row], texts: Sequence[str], language: Language) -> Aligned:
    texts = [_plain(text, row, language) for text, row in zip(texts, rows, strict=True)]
    folded = list(map(fold, texts))
    finder = Finder(Lexicon(language, {}), texts)
    lists = find_lists(rows, texts, folded, finder)
    codes = shared_codes(rows, texts, language)
    candidates, groups = [a + b for a, b in zip(lists.candidates, codes, strict=True)], ()
    if grouped := fold_numbered(rows, texts, finder):
        rows, groups = grouped.rows, (grouped.group,)  # type: ignore[assignment]
        candidates = [
            [c for c in own if c.name in row] + more
            for own, more, row in zip(candidates, grouped.candidates, rows, strict=True)
        ]
    expressions: dict[str, str] = {}
    parts: dict[str, str] = {}

    def find(names: Collection[str] | None = None) -> None:
        for own, row, text, low in zip(candidates, rows, texts, folded, strict=True):
            wanted = (name for name in row if names is None or name in names)
            own += [c for name in wanted for c in finder.find(name, row[name], text, low)]

    def define(stem: str, source: str, column: str = "") -> str:
        nonlocal rows
        name = computed.new_name(stem, {key for row in rows for key in row})
        rows, expressions[name] = computed.add_computed(rows, name, source), source
        parts.update({name: column} if column else {})
        return name

    find()
    find([define(*each) for each in list(computed.cell_parts(rows, texts, candidates, finder))])
    resolved = resolve(candidates, rows, texts, finder)
    if found := [define(*each) for each in list(computed.search(rows, texts, resolved, finder))]:
        find(found)
        yearly = [name for name in found if _NEXT_YEAR.fullmatch(expressions[name])]
        candidates[:] = (_without_echoes(own, yearly) for own in candidates)
        resolved = resolve(candidates, rows, texts, finder, found)
    for stem, source, places in list(computed.shared_dates(rows, resolved)):
        both = define(stem, source)
        resolved = [
            [each._replace(name=both) if (number, each.start) in places else each for each in own]
            for number, own in enumerate(resolved)
        ]
    resolved = with_paraphrases(resolved, rows, texts, language)
    mentions = choose_formats(resolved, rows, texts, finder)
    for name in _rounded_counts(mentions, rows, texts, language):
        source = f"round({expressions.get(name) or quote(name)})"
        whole = define(f"{name}_rounded", source, "" if name in expressions else name)
        mentions = [
            [m._replace(name=whole) if m.name == name else m for m in own] for own in mentions
        ]
    return Aligned(rows, texts, mentions, expressions, parts, groups, lists.articles, finder)


def _without_echoes(candidates: list[Candidate], derived: Collection[str]) -> list[Candidate]:
    """ "5 May" is the row's date, though the date a year later has that day too."""
    dates = [each for each in candidates if "date " in str(each.family)]
    stored = {(each.start, each.end) for each in dates if each.name not in derived}
    echoes = {each for each in dates if each.name in derived and each[:2] in stored}
    return [each for each in candidates if each not in echoes]


def _rounded_counts(
    mentions: Sequence[list[Mention]], rows: Sequence[Row], texts: Sequence[str], language: Language
) -> list[str]:
    """The columns whose noun agrees with a rounded figure: 1.2 is "1 degree"."""
    counted, exact, small = set(), set(), set()
    for own, row, text in zip(mentions, rows, texts, strict=True):
        for _, end, name, format in own:
            if not isinstance(value := row[name], Number) or format is None:
                continue
            if "round 1" not in format or re.search("times|compact|from|duration", str(format)):
                exact.add(name)
            elif (noun := _NOUN.match(text, end)) and noun[1] not in language.function_words:
                counted.add(name)
            if abs(value.value) < _NEAR_ONE:
                small.add(name)
    return sorted(counted & small - exact)


def _plain(text: str, row: Row, language: Language) -> str:
    """A text with plain spaces, and with its values as their cells have them."""
    text = _SPACES.sub(" ", unicodedata.normalize("NFC", text).replace("\r\n", "\n")).strip()
    items = (each for v in row.values() for each in (v if isinstance(v, tuple) else (v,)))
    values = [spell(each) for each in items if not isinstance(each, Number)]
    for value in values if "&" in text else ():
        text = text.replace(html.escape(value, quote=False), value)
    # A code such as FOG is worded, not copied, so the words around it stay as they are.
    return language.unjoin(text, [v for v in values if not v.isupper() or v in text])
