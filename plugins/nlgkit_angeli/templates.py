"""Templates: the aligned span of a record, with its values abstracted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from nlgkit.records import Record
from nlgkit_align.corpus import CLAUSE_ENDS
from nlgkit_align.pieces import HOLE, NULL_FIELD, Cut, Phrase, Piece, slot_of
from nlgkit_align.traits import Traits
from nlgkit_align.wording import Wording, level_of

# The templates that are kept for each set of fields with the same conditions, and for each type.
_KEPT_ALIKE, _KEPT_A_TYPE = 12, 3000


class Part(NamedTuple):
    """One field's words. They hold only for the value's `level`, where that is not empty."""

    field: str
    phrase: str
    level: str


Template: TypeAlias = tuple[Part, ...]
# Record type -> its templates, commonest first.
Inventory: TypeAlias = dict[str, list[Template]]


class Filled(NamedTuple):
    """A template as it applies to one record."""

    name: str
    fields: tuple[int, ...]
    phrases: tuple[Phrase, ...]


def visits(cut: Cut) -> Iterator[list[Piece]]:
    """The runs of pieces that speak of one record within one clause."""
    run: list[Piece] = []
    for piece in cut.pieces:
        if run and (run[-1].record != piece.record or run[-1].phrase.frame[-1] in CLAUSE_ENDS):
            yield run
            run = []
        run.append(piece)
    yield run


@lru_cache(maxsize=1 << 10)
def field_names(record: Record) -> dict[int, str]:
    """A name for each field that tells it from its namesakes. The null field's is empty."""
    names, seen = {NULL_FIELD: ""}, Counter[str]()
    for index, each in enumerate(record.fields):
        seen[each.name] += 1
        names[index] = f"{each.name}#{seen[each.name]}"
    return names


def abstract(record: Record, pieces: Sequence[Piece], traits: Traits) -> Template:
    names, parts = field_names(record), []
    for _, field, phrase, _ in pieces:
        free = HOLE in phrase.frame and not traits.closed.get(slot_of(record, field))
        if free:
            parts.append(Part(names[field], Phrase(phrase.frame).key, ""))
        else:
            parts.append(Part(names[field], phrase.key, level_of(traits, record, field)))
    return tuple(parts)


def select(counted: Counter[tuple[str, Template]]) -> Inventory:
    inventory: Inventory = {}
    alike: Counter[object] = Counter()
    for (kind, template), _ in counted.most_common():
        key = (kind, _needs(template))
        alike[key] += 1
        if alike[key] <= _KEPT_ALIKE and len(inventory.setdefault(kind, [])) < _KEPT_A_TYPE:
            inventory[kind].append(template)
    return inventory


class TemplateIndex:
    """Finds the templates that are true of a record."""

    def __init__(self, inventory: Inventory, wording: Wording) -> None:
        self._wording = wording
        self._groups: dict[str, dict[frozenset[tuple[str, str]], list[Template]]] = {}
        # (Type, field) -> a known value that is copied, whose templates an unseen value borrows.
        self._stand_ins: dict[tuple[str, str], str] = {}
        for kind, templates in inventory.items():
            groups = self._groups[kind] = {}
            for template in templates:
                groups.setdefault(_needs(template), []).append(template)
                for field, phrase, level in template:
                    if level and HOLE in Phrase.of(phrase).frame and not Phrase.of(phrase).name:
                        self._stand_ins.setdefault((kind, field), level)

    def applicable(self, record: Record) -> dict[frozenset[int], list[Filled]]:
        """By set of fields. Each required field has one of its own, if it can be said at all."""
        choices = {name: self._choices(record, i, name) for i, name in field_names(record).items()}
        offered = {(name, level) for name, own in choices.items() for level in own.levels}
        found: dict[frozenset[int], list[Filled]] = {}
        for needs, templates in self._groups.get(record.type, {}).items():
            for template in templates if needs <= offered else ():
                phrases = tuple(filter(None, (choices[p.field].fill(p) for p in template)))
                if len(phrases) == len(template):
                    fields = tuple(choices[part.field].field for part in template)
                    filled = Filled(name_of(template), fields, phrases)
                    found.setdefault(frozenset(fields), []).append(filled)
        required = self._wording.required(record)
        for field, _, best, *_ in choices.values():
            if field in required and best:
                alone = Filled(best[0].key, (field,), (best[0],))
                found.setdefault(frozenset([field]), [alone])
        return found

    def _choices(self, record: Record, field: int, name: str) -> _Choices:
        wording = self._wording
        phrases = [phrase for phrase, _ in wording.phrases(record, field)]
        names = [phrase.name for phrase in phrases if HOLE in phrase.frame]
        level = level_of(wording.traits, record, field)
        borrowed = level not in wording.by_level and (record.type, name) in self._stand_ins
        levels = [self._stand_ins[record.type, name] if borrowed else level] if phrases else []
        checked = borrowed or field == NULL_FIELD
        return _Choices(field, levels + [""] * bool(names), phrases, names, checked)


class _Choices(NamedTuple):
    """What one field of a record allows in a template."""

    field: int
    levels: list[str]
    phrases: list[Phrase]
    names: list[tuple[str, ...]]
    # Whether the level is no proof that words are true, so that they must be among `phrases`.
    checked: bool

    def fill(self, part: Part) -> Phrase | None:
        phrase = Phrase.of(part.phrase)
        if not part.level:
            return phrase._replace(name=self.names[0])
        if self.checked and HOLE in phrase.frame and self.names:
            phrase = phrase._replace(name=self.names[0])
        return phrase if not self.checked or phrase in self.phrases else None


def _needs(template: Template) -> frozenset[tuple[str, str]]:
    return frozenset((part.field, part.level) for part in template)


def name_of(template: Template) -> str:
    return "\n".join(part.field + part.phrase for part in template)
