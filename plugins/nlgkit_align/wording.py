"""What the aligned texts show of each field: its phrases, and whether it must be said."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache

from attrs import frozen

from nlgkit import Scope, Section
from nlgkit.records import Number, Record, Value, spell
from nlgkit_align.counts import Table, refine, tabulate
from nlgkit_align.pieces import HOLE, NULL_FIELD, Cut, Phrase, Piece, slot_of, value_of
from nlgkit_align.traits import Traits

_KEPT_PHRASES = 30
_LEAST_PROFILE = 3
# The weight of the field's phrases against a value's own, and of those against a profile's.
_FIELD_PRIOR, _PROFILE_PRIOR = 20.0, 5.0
# A value must be said if this share of the texts say it. A text that selects has more freedom.
_USUALLY, _NEARLY_ALWAYS = 0.5, 0.9
_USUAL_CLAUSE = 0.2
_BARE = Phrase((HOLE,)).key


@frozen
class Wording:
    """Contexts are a slot, a slot with a value's level, or a slot with a record's profile."""

    scope: Scope
    traits: Traits
    frames: Table
    by_level: Table
    by_profile: Table
    # Value -> the names that filled its holes, in any field.
    names: Table
    # The slots whose values were ever said as they are spelled.
    copied: dict[str, bool]
    # Context -> how many times it occurred, and how many of those it was said.
    mentions: dict[str, list[int]]
    # Slot -> its mean place in a text, from 0 to 1.
    places: dict[str, float]
    # The slots that hold a grammar's constants, such as `offside_l`, which no text spells out.
    symbolic: Sequence[str] = ()

    @classmethod
    def learn(
        cls, cuts: Sequence[Cut], scope: Scope, traits: Traits, copies: bool = True
    ) -> Wording:
        said = Counter(
            (cut.records[p.record], p.field, p.phrase, p.reusable)
            for cut in cuts
            for p in cut.pieces
        )
        profile = cache(traits.profile)
        frames, by_level, by_profile, names = (Counter[tuple[str, str]]() for _ in range(4))
        learned, copied, spelt = set(), {}, set()
        for (record, field, phrase, reusable), count in said.items():
            slot, level = slot_of(record, field), level_of(traits, record, field)
            value, holed = value_of(record, field), HOLE in phrase.frame
            if holed and not phrase.name:
                copied[slot] = True
            if spell(value).lower() in (*phrase.name, *phrase.frame):
                spelt.add(slot)
            if holed and isinstance(value, str):
                names[value, "\t".join(phrase.name)] += count
            if not reusable:
                continue
            if holed or field == NULL_FIELD:
                frames[slot, Phrase(phrase.frame).key] += count
            by_level[level, phrase.key] += count
            if field == NULL_FIELD or slot in traits.cuts or traits.closed.get(slot):
                by_profile[f"{slot}\n{profile(record)}", phrase.key] += count
                learned.add(level)
            elif phrase.name or not holed:
                learned.add(level)
        # A value that is only ever copied needs no entry of its own.
        levels = {key: count for key, count in by_level.items() if key[0] in learned}
        places = _places(cuts)
        return cls(
            scope,
            traits,
            tabulate(frames, _KEPT_PHRASES),
            tabulate(levels, _KEPT_PHRASES),
            tabulate(by_profile, _KEPT_PHRASES, _LEAST_PROFILE),
            {value: own for value, own in tabulate(names, 3).items() if any(own)},
            copied,
            _mentions(cuts, scope, traits),
            places,
            [] if copies else sorted(places.keys() - spelt - copied.keys()),
        )

    def phrases(self, record: Record, field: int) -> list[tuple[Phrase, float]]:
        """The ways to say a field with their probabilities, best first."""
        slot, value = slot_of(record, field), value_of(record, field)
        closed, text = self.traits.closed.get(slot), spell(value)
        own = self.by_level.get(level_of(self.traits, record, field))
        frames = refine({}, self.frames.get(slot), 0)
        if closed and (own or self._is_silent(record, field)):
            # "Yes" and "no" are said in quite different ways, so neither borrows.
            frames = {}
        elif field != NULL_FIELD:
            copyable = _has_words(value) and slot not in self.symbolic
            names = refine({"": 1.0} if copyable else {}, self.names.get(text), 0)
            # Frames that only ever held learned names would garble a value's own spelling.
            unfit = closed and text not in self.names and slot not in self.copied
            if (unfit or not frames) and slot in self.places:
                frames = {_BARE: 1.0}
            frames = {f + name: p * q for f, p in frames.items() for name, q in names.items()}
        chances = refine(frames, own, _FIELD_PRIOR if frames else 0)
        if field == NULL_FIELD or closed or isinstance(value, Number):
            profiled = self.by_profile.get(f"{slot}\n{self.traits.profile(record)}")
            chances = refine(chances, profiled, _PROFILE_PRIOR)
        if field == NULL_FIELD and self.scope is Scope.SOME:
            # A clause that names no value may be false of this input, so it must be a usual one.
            seen, said = self.mentions.get(f"{slot}\n{self.traits.profile(record)}", (0, 0))
            chances = {k: p for k, p in chances.items() if p * said > _USUAL_CLAUSE * (seen + 1)}
        ranked = sorted(chances.items(), key=lambda pair: -pair[1])
        return [(Phrase.of(key), chance) for key, chance in ranked[:_KEPT_PHRASES] if chance > 0]

    def required(self, record: Record) -> list[int]:
        """The fields that a text must say. That includes any that training never showed."""
        fields = range(NULL_FIELD, len(record.fields))
        if self.scope is Scope.SOME:
            profile = self.traits.profile(record)
            counts = (self.mentions.get(f"{slot_of(record, f)}\n{profile}", (0, 0)) for f in fields)
            pairs = zip(fields, counts, strict=True)
            usual = (field for field, (seen, said) in pairs if said >= _NEARLY_ALWAYS * (seen + 1))
            return [field for field in usual if field >= 0 or self.phrases(record, field)]
        required = [field for field in fields[1:] if self._rate(record, field) >= _USUALLY]
        return required or [NULL_FIELD] * (self._rate(record, NULL_FIELD) >= _USUALLY)

    def nameless(self, record: Record) -> list[str]:
        """The constants that a text must say, and that training gave no words for."""
        fields = (f for f in range(len(record.fields)) if slot_of(record, f) in self.symbolic)
        lacking = (f for f in fields if not self.phrases(record, f) and f in self.required(record))
        return [spell(value_of(record, field)) for field in lacking]

    def describe(self) -> list[Section]:
        rows = []
        for slot, frames in sorted(self.frames.items()):
            seen, said = self.mentions[slot]
            commonest = " | ".join(str(Phrase.of(key)) for key in list(frames)[:3])
            rows.append((slot.replace("\t", ""), f"{said / seen:.0%}", commonest))
        return [Section("Fields", ("field", "said", "commonest phrases"), rows)]

    def _rate(self, record: Record, field: int) -> float:
        seen, said = self.mentions.get(slot_of(record, field), (1, 1))
        own_seen, own_said = self.mentions.get(level_of(self.traits, record, field), (0, 0))
        return (own_said + said / seen) / (own_seen + 1)

    def _is_silent(self, record: Record, field: int) -> bool:
        """Whether this is a known value that texts leave unsaid, as they often do a "no"."""
        known = level_of(self.traits, record, field) in self.mentions
        return known and self._rate(record, field) < _USUALLY


def level_of(traits: Traits, record: Record, field: int) -> str:
    level = traits.level(record.type, record.fields[field]) if field >= 0 else ""
    return f"{slot_of(record, field)}\n={level}"


def _has_words(value: Value) -> bool:
    return any(map(_has_words, value)) if isinstance(value, tuple) else bool(spell(value).strip())


def _spoken(pieces: Sequence[Piece]) -> dict[tuple[int, int], None]:
    return dict.fromkeys((piece.record, piece.field) for piece in pieces)


def _mentions(cuts: Sequence[Cut], scope: Scope, traits: Traits) -> dict[str, list[int]]:
    present = Counter(record for cut in cuts for record in cut.inputs(scope))
    said = Counter((cut.records[r], field) for cut in cuts for r, field in _spoken(cut.pieces))
    mentions: dict[str, list[int]] = {}
    for record, count in present.items():
        profile = traits.profile(record)
        for field in range(NULL_FIELD, len(record.fields)):
            slot = slot_of(record, field)
            contexts = [slot]
            if scope is Scope.SOME:
                contexts.append(f"{slot}\n{profile}")
            if traits.closed.get(slot):
                contexts.append(level_of(traits, record, field))
            for context in contexts:
                totals = mentions.setdefault(context, [0, 0])
                totals[0] += count
                totals[1] += said[record, field]
    return mentions


def _places(cuts: Sequence[Cut]) -> dict[str, float]:
    places: dict[str, list[float]] = {}
    for cut in cuts:
        for i, piece in enumerate(cut.pieces):
            slot = slot_of(cut.records[piece.record], piece.field)
            places.setdefault(slot, []).append((i + 0.5) / len(cut.pieces))
    return {slot: sum(own) / len(own) for slot, own in places.items()}
