"""Finding the lines of a book that no row can use.

A line's conditions may clash, it may test for a value that is read as another, or it may say what
every opening sentence has said.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from nlgkit.records import Number, Value
from nlgkit_phrasebook.book import Book, Choice, Phrase, Slot, Template
from nlgkit_phrasebook.conditions import GIVEN, Condition, Feature
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.own_lines import conditions_in, is_own
from nlgkit_phrasebook.rows import label_of
from nlgkit_phrasebook.syntax import show_condition

# The value that a cell of a column is read as, or None where that cannot be told.
ReadCell = Callable[[str, str], Value]

_MIRRORED = str.maketrans("<>", "><")


def unusable(
    book: Book, numbers: Sequence[int], lexicon: Lexicon, read: ReadCell
) -> dict[int, str]:
    """The cause and cure for each such line, by number. `numbers` are those of the templates."""
    openers = [each for each in book.templates if each.place != "later" and not each.always]
    # Each column is said once, so no later sentence can say these.
    taken = set(book.columns).intersection(*(_always_said(each.phrase) for each in openers))
    found, earlier = {}, list[tuple[int, Template]]()
    for number, template in zip(numbers, book.templates, strict=True):
        faults = [_impossible(template.phrase, book, lexicon)]
        if is_own(template):
            faults += [
                *_impossible_branches(template.phrase, (), book, lexicon),
                *_misread(template.phrase, read),
                *_unplanned(template, taken, bool(openers)),
                *(f for n, each in earlier for f in _shadowed(template, each, n)),
            ]
            earlier.append((number, template))
        if fault := next(filter(None, faults), ""):
            found[number] = fault
    return found


def _impossible(phrase: Phrase, book: Book, lexicon: Lexicon) -> str:
    cause = _clash(_needs(phrase), book, lexicon)
    return cause and f"This line can never apply: {cause}"


def _impossible_branches(
    phrase: Phrase, above: tuple[Condition, ...], book: Book, lexicon: Lexicon
) -> Iterator[str]:
    above += _needs(phrase)
    for branch in (b for part in phrase.parts if isinstance(part, Choice) for b in part.branches):
        # A wordless branch is left out, or is part of an `[else]`.
        shown = "".join(part for part in branch.parts if isinstance(part, str)).strip()
        if shown and (cause := _clash((*above, *_needs(branch)), book, lexicon)):
            yield f"The branch {shown[:40]!r} can never apply: {cause}"
        yield from _impossible_branches(branch, above, book, lexicon)


def _needs(phrase: Phrase) -> tuple[Condition, ...]:
    given = (Condition(Feature("given", name), frozenset([GIVEN])) for name in phrase.needed())
    return (*phrase.conditions, *given)


def _clash(conditions: Sequence[Condition], book: Book, lexicon: Lexicon) -> str:
    groups: dict[frozenset[str], list[Condition]] = {}
    for each in dict.fromkeys(conditions):
        if each.feature.test not in ("class", "count"):
            groups.setdefault(frozenset(each.feature.names), []).append(each)
    for names, own in groups.items():
        ordered = [c for c in own if c.feature.test == "order" and c.outcomes & {"<", ">"}]
        dates = [n for n in names if n in book.columns and book.columns[n].kind == "date"]
        if len(dates) == 1 and any(not c.allows("≠") and not c.allows("=") for c in ordered):
            return f"{dates[0]} is no number. Compare a `let` of `days(start, end)` with 0."
        if not (_can_pair(own) if len(names) == 2 else _can_hold(own, lexicon)):
            return f"no row has {' and '.join(map(show_condition, own))}. Correct one of them."
    return ""


def _can_pair(conditions: Sequence[Condition]) -> bool:
    first = conditions[0].feature.name
    return any(
        all(c.allows(o if c.feature.name == first else o.translate(_MIRRORED)) for c in conditions)
        for o in ("<", "=", ">", "≠", "")
    )


def _can_hold(conditions: Sequence[Condition], lexicon: Lexicon) -> bool:
    """Whether one name's conditions hold of any value, trying one from each region."""
    name = conditions[0].feature.name
    bounds = {0.0, *(c.feature.other for c in conditions if not isinstance(c.feature.other, str))}
    numbers = [*bounds, min(bounds) * 2 - 1, max(bounds) * 2 + 1]
    numbers += [(a + b) / 2 for a, b in combinations(bounds, 2)]
    labels = [label for c in conditions if c.feature.test == "value" for label in c.outcomes]
    values: list[Value] = [None, "\0", *map(Number.of, numbers), *labels]
    values += [Number(float(each), each) for each in labels if _is_number(each)]
    return any(all(c.holds({name: value}, lexicon) for c in conditions) for value in values)


def _is_number(label: str) -> bool:
    return label.removeprefix("-").replace(".", "", 1).isdecimal()


def _misread(phrase: Phrase, read: ReadCell) -> Iterator[str]:
    for (test, name, _), outcomes, _ in conditions_in(phrase):
        for label in sorted(outcomes) if test == "value" else ():
            if label and (known := label_of(read(name, label))) not in ("", label):
                yield (
                    f"{name} is never {label!r}: such a cell is read as {known!r}. "
                    f"Write `{name} = {known}`."
                )


def _unplanned(template: Template, taken: set[str], has_opener: bool) -> Iterator[str]:
    if not has_opener:
        yield "This line can never apply: no sentence can open a text. Add one marked `[first]`."
    if template.always:
        return
    if template.place != "first" and not _said(template.phrase):
        yield "This line can never apply: it says no column anew. Mark it `[always]`."
    if template.place == "later" and (names := _always_said(template.phrase) & taken):
        name = min(names)
        yield (
            f"This line can never apply: every opening sentence says {name}, and a column is "
            f"said once. To repeat it, write {{{name}|again}}."
        )


def _shadowed(template: Template, earlier: Template, number: int) -> Iterator[str]:
    """A special case below its general one. Lines with equal conditions are variants."""
    mine, theirs = template.phrase, earlier.phrase
    if (
        not (template.always or earlier.always or earlier.after)
        and earlier.place == template.place
        and set(theirs.conditions) < set(mine.conditions)
        and not any(isinstance(part, Choice) for part in (*theirs.parts, *mine.parts))
        and set(theirs.needed()) == _said(theirs) == _said(mine)
    ):
        yield f"This line is only a variant: line {number} always wins. Move it above that one."


def _said(phrase: Phrase) -> set[str]:
    slots = {slot.name for slot in phrase.slots() if not slot.again}
    return slots.union(*(each.says for each in phrase.walk()))


def _always_said(phrase: Phrase) -> set[str]:
    said = set(phrase.says)
    for part in phrase.parts:
        if isinstance(part, Choice):
            said |= set.intersection(*map(_always_said, part.branches))
        elif isinstance(part, Slot) and not part.again:
            said.add(part.name)
    return said
