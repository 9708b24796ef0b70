"""Format 1 shared phrases among `stop.1, stop.2` or `name, name#2`. Each now gets its own."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nlgkit_phrasebook.migration.phrases import Hole, covered, pieces, show_pieces
from nlgkit_phrasebook.migration.styles import Saved
from nlgkit_phrasebook.rows import numbered_stem
from nlgkit_phrasebook.settings import MOST_MIGRATED_MEMBERS

# A book does not tell how often a field can come again.
_REPEATS = ("", "#2", "#3")


class Member(NamedTuple):
    """The place of `qty.2`: among numbered columns, in the second member, before `item.2`."""

    family: str
    number: int
    rank: int


def repeated_columns(old_book: Saved, headers: Iterable[str]) -> dict[str, list[str]]:
    """The columns of each kind that has several, given the columns of the table."""
    repeated: dict[str, list[str]] = {}
    for (stem, _), name in sorted((s, name) for name in headers if (s := numbered_stem(name))):
        if stem in old_book["layout"].get("numbered", ()) and stem in old_book["columns"]:
            repeated.setdefault(stem, []).append(name)
    for phrase in old_book["phrases"]:
        if {"middle", "last"} & set(phrase.get("places", ())):
            for kind in covered(phrase)[:1]:
                repeated.setdefault(kind, [kind + each for each in _REPEATS])
    return {kind: names[:MOST_MIGRATED_MEMBERS] for kind, names in repeated.items()}


def members_of(old_book: Saved, repeated: dict[str, list[str]]) -> dict[str, Member]:
    qualified, before = old_book["layout"].get("qualified"), old_book.get("order", {})

    def precedes(a: str, b: str) -> bool:
        return bool(before.get(a, {}).get(b, 0) > before.get(b, {}).get(a, 0))

    order = sorted(repeated, key=lambda kind: sum(precedes(other, kind) for other in repeated))
    return {
        name: Member(kind.partition(".")[0] if qualified else "", number, order.index(kind))
        for kind, names in repeated.items()
        for number, name in enumerate(names)
    }


def copies(phrase: Saved, repeated: dict[str, list[str]]) -> Iterator[Saved]:
    """A phrase for each member that it can say."""
    kinds = [kind for kind in covered(phrase) if kind in repeated]
    if not kinds:
        yield phrase
        return
    places, own = set(phrase.get("places") or [""]), repeated[kinds[0]]
    for number in range(min(len(repeated[kind]) for kind in kinds)):
        fitting = places & ({"middle", "last"} if number else {"", "first", "only"})
        if not fitting and places != {""}:
            continue
        copy = _renamed(phrase, {kind: repeated[kind][number] for kind in kinds})
        # "and {item}" is for the last item only.
        if fitting and fitting <= {"last", "only"} and number + 1 < len(own):
            test = {"feature": ["given", own[number + 1], ""], "outcomes": ["no"]}
            copy["conditions"] = [*phrase.get("conditions", ()), test]
        yield copy


def _renamed(phrase: Saved, names: dict[str, str]) -> dict[str, Any]:
    text = show_pieces(
        each._replace(kind=names.get(each.kind, each.kind)) if isinstance(each, Hole) else each
        for each in pieces(phrase["text"])
    )
    says = [(names.get(kind, kind), label) for kind, label in phrase.get("says", ())]
    return {**phrase, "text": text, "says": says}
