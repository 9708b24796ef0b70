"""Format 1's phrases, conditions and columns, in today's terms.

A format-1 phrase says "kinds" of fact. A kind is a column, one of the numbers in a column's value
(`age [# to # years] 1`), or a piece of fixed wording. The last two become computed values.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from nlgkit_phrasebook.book import Choice, Column, Kind, Part, Phrase, Slot
from nlgkit_phrasebook.conditions import (
    EMPTY,
    GIVEN,
    Condition,
    Feature,
    at_least,
    at_most,
    has_value,
)
from nlgkit_phrasebook.expressions import quote
from nlgkit_phrasebook.migration.styles import Saved, convert_style
from nlgkit_phrasebook.rows import TYPE, Layout, numbered_stem
from nlgkit_phrasebook.syntax import ordered

# In `says`: any value that the phrase's conditions allow.
ANY = "*"
_PIECE = re.compile(r"\{\{|\}\}|\{((?:[^{}\\]|\\.)+)\}")
_NUMBER_IN_VALUE = re.compile(r"(.+) \[(.*#.*)\] (\d+)")
# No test reads a last digit, so the numbers that have it are listed, up to this one.
_LAST_LISTED = 200


class Hole(NamedTuple):
    """Format 1's slot: `{kind|part|again}`."""

    kind: str
    part: str = ""
    again: bool = False

    def __str__(self) -> str:
        kind = re.sub(r"[{}|\\]", r"\\\g<0>", self.kind)
        return "{" + "|".join(filter(None, [kind, self.part, "again" * self.again])) + "}"


@lru_cache(maxsize=1 << 12)
def pieces(text: str) -> tuple[str | Hole, ...]:
    """The fixed wording and the holes of a phrase's text."""
    found: list[str | Hole] = []
    fixed, at = "", 0
    for match in _PIECE.finditer(text):
        fixed, at = fixed + text[at : match.start()], match.end()
        if match[1] is None:
            fixed += match[0][0]
            continue
        kind, *marks = re.findall(r"(?:[^|\\]|\\.)+", match[1]) or [""]
        part = next((mark for mark in marks if mark != "again"), "")
        found += [fixed, Hole(re.sub(r"\\(.)", r"\1", kind), part, "again" in marks)]
        fixed = ""
    return tuple(each for each in [*found, fixed + text[at:]] if each != "")


def holes_of(text: str) -> list[Hole]:
    return [each for each in pieces(text) if isinstance(each, Hole)]


def show_pieces(found: Iterable[str | Hole]) -> str:
    return "".join(
        each.replace("{", "{{").replace("}", "}}") if isinstance(each, str) else str(each)
        for each in found
    )


def covered(old_phrase: Saved) -> list[str]:
    """The kinds that a phrase says. One that says none ends a text."""
    copied = [hole.kind for hole in holes_of(old_phrase["text"]) if not hole.again]
    return [*copied, *(kind for kind, _ in old_phrase.get("says", ()))]


def convert_layout(old_book: Saved) -> Layout:
    if old_book["layout"].get("qualified"):
        return Layout(qualified=True)
    if old_book["layout"].get("acts"):
        return Layout(types=tuple(sorted(old_book["shapes"])))
    return Layout(types=(old_book.get("type", "row"),))


def convert_phrase(old_book: Saved, old_phrase: Saved) -> Phrase:
    """The phrase, still with the space or the full stop that led up to it."""
    parts: list[Part] = [
        each if isinstance(each, str) else _slot(old_book, old_phrase, each)
        for each in pieces(old_phrase["text"])
    ]
    conditions, says = [], []
    if old_book["layout"].get("acts") and (act := old_phrase.get("act")):
        conditions.append(has_value(TYPE, act.casefold()))
    tests = list(old_phrase.get("conditions", ()))
    for kind, label in old_phrase.get("says", ()):
        says.append(kind)
        if kind in old_book.get("fixed", {}):
            tests += old_book["fixed"][kind]
        elif label != ANY:
            conditions.append(has_value(kind, label))
    for test in tests:
        first, *others = _alternatives(old_book, test)
        if others:
            parts.append(Choice(tuple(Phrase((), ordered(each)) for each in [first, *others])))
        else:
            conditions += first
    return Phrase(tuple(parts), ordered(conditions), tuple(dict.fromkeys(says)))


def convert_columns(old_book: Saved) -> dict[str, Column]:
    """The columns, and one for each name that a condition or `convert_computed` has."""
    columns = {name: _column(old_book, name, old) for name, old in old_book["columns"].items()}
    for name in convert_computed(old_book):
        columns.setdefault(name, Column(name, "number"))
    tested = [name for test in _tests(old_book) for name in _operands(test)]
    wholes = [match[1] for name in columns if (match := _NUMBER_IN_VALUE.fullmatch(name))]
    for name in [*tested, *wholes, *[TYPE] * old_book["layout"].get("acts", False)]:
        columns.setdefault(name, Column(name))
    return columns


def convert_computed(old_book: Saved) -> dict[str, str]:
    """The computed values that the converted phrases and columns need."""
    computed = dict.fromkeys(old_book.get("fixed", {}), "1")
    tests = list(_tests(old_book))
    if old_book["layout"].get("compounds"):
        for name in [*old_book["columns"], *(name for t in tests for name in _operands(t))]:
            if match := _NUMBER_IN_VALUE.fullmatch(name):
                pattern = json.dumps(match[2], ensure_ascii=False)
                computed[name] = f"part({quote(match[1])}, {pattern}, {match[3]})"
    for test in tests:
        if test["feature"][0] in ("gap", "distance"):
            gap = " - ".join(map(quote, _operands(test)))
            computed[_compared(test)] = gap if test["feature"][0] == "gap" else f"abs({gap})"
    return computed


def _tests(old_book: Saved) -> Iterator[Saved]:
    for phrase in old_book["phrases"]:
        yield from phrase.get("conditions", ())
    for column in old_book["columns"].values():
        yield from column.get("when", ())
    for tests in old_book.get("fixed", {}).values():
        yield from tests


def _operands(test: Saved) -> list[str]:
    kind, a, b = test["feature"]
    return [name for name in ([a] if kind == "any" else [a, b]) if name]


def _compared(test: Saved) -> str:
    """The name of the value that a test of size reads: `gap(ours - theirs)`."""
    kind, a, _ = test["feature"]
    return str(a) if kind == "number" else f"{kind}({' - '.join(_operands(test))})"


def _column(old_book: Saved, name: str, old: Saved) -> Column:
    style, exceptions = old.get("style") or {}, old.get("exceptions", ())
    tests = [*old.get("when", ()), *old_book.get("fixed", {}).get(name, ())]
    # A duty cannot hold under "this or that", so it is left without such a test.
    simple = [own[0] for test in tests if len(own := _alternatives(old_book, test)) == 1]
    conditions = [each for own in simple for each in own]
    if exceptions:
        conditions.append(Condition(Feature("value", name), frozenset(exceptions), old["required"]))
    required = old["required"] or bool(exceptions)
    return Column(
        name,
        _kind(old, style),
        "required" if required else "optional",
        ordered(conditions) if required else (),
        convert_style(style),
        tuple((style.get("number") or {}).get("units", ())),
        tuple(old.get("known", ())),
        codes=tuple(old.get("uncopied", ())),
    )


def _kind(old: Saved, style: Saved) -> Kind:
    if style.get("number") is not None:
        return "number"
    if style.get("date"):
        return "date"
    if style.get("joins"):
        return "list"
    return "category" if old.get("known") or not style else "string"


def _slot(old_book: Saved, old_phrase: Saved, hole: Hole) -> Slot | Choice:
    """A slot, or a choice between it and the words that some values have."""
    name, part, again = hole
    style = old_book["columns"][name].get("style") or {}
    slot = Slot(name, (part, *convert_style(style)) if part else (), again)
    if part == "cell":
        return slot._replace(format=("cell",))
    forms = {} if again else old_phrase.get("forms", {})
    # An empty form is the value's usual one.
    words = {} if part else dict(style.get("spellings", {}))
    words |= {label: form for label, form in forms.items() if form}
    is_open = not style.get("closed") and (again or old_phrase.get("takes_new", True))
    if not (is_open or again or style.get("closed")):
        words = {label: text for label, text in words.items() if label in forms}
    if not words and (is_open or not forms):
        return slot
    branches = [
        Phrase((text,), (has_value(name, label),), () if again else (name,))
        for label, text in words.items()
    ]
    if is_open:
        branches.append(Phrase((slot,), (has_value(name, *words)._replace(negated=True),)))
    elif usual := forms.keys() - words.keys():
        branches.append(Phrase((slot,), (has_value(name, *usual),)))
    return Choice(tuple(branches))


def _alternatives(old_book: Saved, test: Saved) -> list[list[Condition]]:
    """Lists of conditions. The test passes when all those of any one list hold."""
    kind, name, other = test["feature"]
    outcomes, negated = frozenset(test.get("outcomes", ())), test.get("negated", False)

    def allowed(meanings: Mapping[str, Iterable[str]]) -> frozenset[str]:
        kept = (new for old, new in meanings.items() if (old in outcomes) != negated)
        return frozenset(each for new in kept for each in new)

    if kind == "any":
        return _any_value(old_book, name, other, bool(allowed({"yes": ["yes"]})))
    if kind == "value":
        return [[Condition(Feature("value", name), outcomes, negated)]]
    if kind == "given":
        return [[Condition(Feature("given", name), allowed({"yes": [GIVEN], "no": [EMPTY]}))]]
    empty = allowed({EMPTY: [EMPTY]})
    if kind == "one":
        counts = allowed({"yes": ["one"], "no": ["two", "few", "many", "other"]})
        return [[Condition(Feature("count", name), counts | empty)]]
    if kind == "ending":
        numbers = allowed(_by_ending())
        return [[Condition(Feature("value", name), numbers | empty)]]
    if kind == "order":
        signs = allowed({"<": "<", "=": "=", ">": ">"})
        return [[Condition(Feature("order", name, other or 0.0), signs | empty)]]
    name = _compared(test)
    bounds = [
        bound(name, test[key])
        for key, bound in [("low", at_least), ("high", at_most)]
        if test.get(key) is not None
    ]
    if not bounds and not empty:
        return [[Condition(Feature("given", name), frozenset([GIVEN]))]]
    return [[each._replace(outcomes=each.outcomes | empty) for each in bounds]]


def _any_value(old_book: Saved, kind: str, label: str, wanted: bool) -> list[list[Condition]]:
    """Some column of a kind, or of any kind, has a value. Or else none has."""
    columns = old_book["columns"]
    if kind:
        names = [name for name in columns if _is_of_kind(name, kind)] or [kind]
    else:
        names = [name for name, old in columns.items() if label in _labels(old)] or list(columns)
    if wanted:
        return [[has_value(name, label)] for name in names]
    return [[has_value(name, label)._replace(negated=True) for name in names]]


def _is_of_kind(name: str, kind: str) -> bool:
    return kind in (name, name.partition("#")[0], (numbered_stem(name) or ("",))[0])


def _labels(old_column: Saved) -> set[str]:
    lists = (old_column.get(key, ()) for key in ("known", "classes", "uncopied"))
    return {each.casefold() for own in lists for each in own}


def _by_ending() -> dict[str, list[str]]:
    numbers: dict[str, list[str]] = {}
    for n in range(_LAST_LISTED):
        numbers.setdefault("11 to 14" if 11 <= n % 100 <= 14 else str(n % 10), []).append(str(n))
    return numbers
