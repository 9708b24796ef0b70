"""Aligned texts cut into pieces: the span of one field each, with a hole where its value stood.

A hole takes the value as the training texts spell such values, a learned name ("american" for
`aa`), a list joined as they join lists, or a number rounded by the field's likeliest method.

A phrase with no hole ("it has a garden"), or one that holds some other value ("Pink10 scores" for a
side's goal), is used only for the value that it was seen with. Where texts select their records, a
phrase with words of a neighbouring record is not reused.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import define

from nlgkit import Scope
from nlgkit.records import Field, Record, Value, spell
from nlgkit_align.aligner import Aligned, Alignment
from nlgkit_align.corpus import CLAUSE_ENDS
from nlgkit_align.traits import slot_name
from nlgkit_align.values import Way, read_number

# No token is white space.
HOLE = " "
NULL_FIELD = -1
# A word is a value's name when that value has this share of its occurrences.
_NAME_SHARE = 0.4
_LONGEST_LIST_JOINT = 2
# Every token is compared with these, and looking up a member of an enum is slow.
_NAMED, _COPY, _PART = int(Way.NAMED), int(Way.COPY), int(Way.PART)


class Phrase(NamedTuple):
    """Tokens with at most one hole, which takes `name` or, where that is empty, the value."""

    frame: tuple[str, ...]
    name: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """The phrase as a key of JSON."""
        return "\t".join(self.frame) + "\n" + "\t".join(self.name)

    @staticmethod
    @lru_cache(maxsize=1 << 12)
    def of(key: str) -> Phrase:
        frame, _, name = key.partition("\n")
        return Phrase(tuple(frame.split("\t")), tuple(name.split("\t")) if name else ())

    def filled(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """The frame, which must have a hole, with these tokens in it."""
        at = self.frame.index(HOLE)
        return (*self.frame[:at], *tokens, *self.frame[at + 1 :])

    def __str__(self) -> str:
        hole = f"[{' '.join(self.name) or '…'}]"
        return " ".join(hole if token == HOLE else token for token in self.frame)


class Piece(NamedTuple):
    """A phrase, with the indices of the record and field that it speaks of."""

    record: int
    field: int
    phrase: Phrase
    # False where the phrase holds some other value, which it must not carry to another text.
    reusable: bool = True


class Cut(NamedTuple):
    """`whole` also has the clauses that are about no record, whose `record` is -1."""

    records: tuple[Record, ...]
    pieces: list[Piece]
    whole: list[Piece]

    @property
    def subject(self) -> Record:
        """The record that the text opens with."""
        return self.records[self.pieces[0].record]

    def inputs(self, scope: Scope) -> tuple[Record, ...]:
        """The records that were there to be said. Of candidate events, that is only one."""
        return (self.subject,) if scope is Scope.ONE else self.records


@define
class _Run:
    """Neighbouring tokens that were aligned to the same field."""

    record: int
    field: int
    tokens: Sequence[str]
    closes: bool  # whether it ends a clause
    slot: str = ""
    named: bool = False
    hole: tuple[int, int] | None = None
    copied: bool = False


def slot_of(record: Record, field: int) -> str:
    return slot_name(record.type, record.fields[field].name if field >= 0 else None)


def value_of(record: Record, field: int) -> Value:
    return record.fields[field].value if field >= 0 else None


class Cutter:
    """Null words join the field next to them, so that "from" goes wherever its city goes."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        # What stands between the items of a list: (whether it is before the last, its tokens).
        self.joints: Counter[tuple[bool, tuple[str, ...]]] = Counter()
        self._has_lists = any(isinstance(value, tuple) for value in alignment.corpus.values)
        texts = alignment.texts
        seen = Counter(
            token
            for each in texts
            for token, record in zip(each.text.tokens, each.records, strict=True)
            if record >= 0
        )
        self._names = _find_names(texts, seen)
        self._runs = [list(self._find_runs(each)) for each in texts]
        holed: Counter[str] = Counter()
        self._slots: dict[str, set[str]] = defaultdict(set)
        # Slot -> its runs that are tied to the value, less those that are not.
        self._tied: Counter[str] = Counter()
        for each, runs in zip(texts, self._runs, strict=True):
            for run in runs:
                if run.field >= 0:
                    run.slot = slot_of(each.example.records[run.record], run.field)
                    self._tied[run.slot] += 1 if run.hole or run.named else -1
                for token in run.tokens[slice(*run.hole)] if run.hole else ():
                    holed[token] += 1
                    self._slots[token].add(run.slot)
        self._values = {
            token for token, count in holed.items() if count >= _NAME_SHARE * seen[token]
        }
        # A number is fixed wording only if most texts have it.
        self._numerals = {
            token
            for token, count in seen.items()
            if read_number(token) is not None and (2 * count < len(texts) or token in self._values)
        }

    def cut(self) -> list[Cut]:
        """Each text that speaks of some record."""
        cuts = []
        for each, runs in zip(self._alignment.texts, self._runs, strict=True):
            whole = list(self._pieces(each.example.records, runs))
            if pieces := [piece for piece in whole if piece.record >= 0]:
                cuts.append(Cut(each.example.records, pieces, whole))
        return _fullest(cuts) if self._alignment.scope is Scope.ONE else cuts

    def _find_runs(self, aligned: Aligned) -> Iterator[_Run]:
        tokens, lines, records = aligned.text.tokens, aligned.text.lines, aligned.example.records
        owners = list(zip(aligned.records, aligned.fields, strict=True))
        inside = self._join_lists(aligned, owners)
        start, size = 0, len(owners)
        for end, owner in enumerate(owners, 1):
            closes = end == size or lines[end] != lines[end - 1] or tokens[end - 1] in CLAUSE_ENDS
            closes = closes and end - 1 not in inside
            if closes or owners[end] != owner:
                run = _Run(*owner, tokens[start:end], closes)
                if any(ways := aligned.ways[start:end]):
                    self._find_hole(run, ways, value_of(records[run.record], run.field))
                yield run
                start = end

    def _join_lists(self, aligned: Aligned, owners: list[tuple[int, int]]) -> set[int]:
        """Give the tokens between a list's items to its field, and return their places."""
        records, inside = aligned.example.records, set[int]()
        if not self._has_lists:
            return inside
        copies = [i for i, way in enumerate(aligned.ways) if way == _COPY]
        for (record, field), group in groupby(copies, owners.__getitem__):
            if isinstance(value_of(records[record], field), tuple):
                places = list(group)
                for before, after in pairwise(places):
                    if after - before - 1 <= _LONGEST_LIST_JOINT:
                        inside.update(range(before, after))
                        owners[before:after] = [(record, field)] * (after - before)
                        joint = aligned.text.tokens[before + 1 : after]
                        self.joints[after == places[-1], joint] += 1
        return inside

    def _find_hole(self, run: _Run, ways: Sequence[int], value: Value) -> None:
        run.named = _NAMED in ways
        places = [i for i, way in enumerate(ways) if way >= _COPY]
        run.copied = bool(places)
        if places[1:] and not isinstance(value, tuple):
            whole = [i for i in places if ways[i] != _PART]
            places = whole[:1] or places
        if not places:
            named = [i for i, way in enumerate(ways) if way == _NAMED]
            places = [i for i in named if value in self._names.get(run.tokens[i], ())]
        if places:
            run.hole = places[0], places[-1] + 1

    def _pieces(self, records: Sequence[Record], runs: Sequence[_Run]) -> Iterator[Piece]:
        self._demote(records, runs)
        # Where all the records are meant, one with no field of its own still has words.
        spoken = {run.record for run in runs if run.field >= 0}
        selecting = self._alignment.scope is Scope.SOME
        start = 0
        for end, run in enumerate(runs, 1):
            if not run.closes:
                continue
            clause, start = runs[start:end], end
            heads = [
                i
                for i, each in enumerate(clause)
                if each.field >= 0 or not (selecting or each.record in spoken)
                if each.field >= 0 or i == 0 or clause[i - 1].record != each.record
            ] or [0]
            low = 0
            for head, following in pairwise([*heads, len(clause)]):
                high, own = head + 1, clause[head].record
                while high < following and (
                    following == len(clause)
                    or clause[high].record == own != clause[following].record
                ):
                    high += 1
                yield self._piece(clause[low:head], clause[head], clause[head + 1 : high])
                low = high

    def _demote(self, records: Sequence[Record], runs: Sequence[_Run]) -> None:
        """Make null the runs that do not say their field: EM also uses fields as mere syntax."""
        best: dict[tuple[int, int], _Run] = {}
        for run in runs:
            if run.field < 0:
                continue
            record, field, run.field = records[run.record], run.field, NULL_FIELD
            # In a row, "has a garden" is a field's own even if no one word marks its value.
            telling = self._tied[run.slot] > 0 or self._alignment.scope is not Scope.SOME
            closed = self._alignment.traits.closed.get(run.slot) and telling
            if run.hole or run.named or closed or not spell(value_of(record, field)):
                rival = best.setdefault((run.record, field), run)
                if _evidence(run) > _evidence(rival):
                    best[run.record, field] = run
        for (_, field), run in best.items():
            run.field = field

    def _piece(self, before: Sequence[_Run], run: _Run, after: Sequence[_Run]) -> Piece:
        left = [token for each in before for token in each.tokens] if before else ()
        right = [token for each in after for token in each.tokens] if after else ()
        if run.hole is None or run.field < 0:
            # Such a phrase stays with its value, so it may hold that value's words.
            phrase = Phrase((*left, *run.tokens, *right))
            borrowed = phrase.frame if run.field < 0 else (*left, *right)
        else:
            low, high = run.hole
            borrowed = (*left, *run.tokens[:low], HOLE, *run.tokens[high:], *right)
            phrase = Phrase(borrowed, () if run.copied else tuple(run.tokens[low:high]))
        foreign = self._values.intersection(borrowed)
        if foreign and run.field >= 0 and self._alignment.traits.closed.get(run.slot):
            foreign = {token for token in foreign if run.slot not in self._slots[token]}
        # Where texts select, the words of a neighbouring record may be false of the next input.
        mixed = (
            (before or after)
            and self._alignment.scope is Scope.SOME
            and {each.record for each in (*before, *after)} != {run.record}
        )
        reusable = not foreign and not mixed and self._numerals.isdisjoint(phrase.frame)
        return Piece(run.record, run.field, phrase, reusable)


def _find_names(texts: Sequence[Aligned], seen: Counter[str]) -> dict[str, set[Value]]:
    """For each word that seldom stands for any other, the values that it stands for."""
    records = Counter(record for each in texts for record in each.example.records)
    kinds: Counter[str] = Counter()
    held: Counter[tuple[str, Field]] = Counter()
    for record, count in records.items():
        kinds[record.type] += count
        held.update({(record.type, field): count for field in record.fields})
    naming: Counter[tuple[str, Value]] = Counter()
    for each in texts:
        for token, index, field, way in zip(each.text.tokens, *each[2:], strict=True):
            if way == _NAMED:
                record = each.example.records[index]
                # Any word of the field would give a common value its share.
                if held[record.type, record.fields[field]] < _NAME_SHARE * kinds[record.type]:
                    naming[token, record.fields[field].value] += 1
    names: dict[str, set[Value]] = {}
    for (token, value), count in naming.items():
        if count >= _NAME_SHARE * seen[token]:
            names.setdefault(token, set()).add(value)
    return names


def _fullest(cuts: Sequence[Cut]) -> list[Cut]:
    """The comments that say as many fields as a quarter of their type's do.

    One that says fewer is often about another event, which shares a value with this one.
    """
    kinds = [cut.subject.type for cut in cuts]
    sizes = [sum(piece.field >= 0 for piece in cut.pieces) for cut in cuts]
    by_kind: dict[str, list[int]] = {}
    for kind, size in zip(kinds, sizes, strict=True):
        by_kind.setdefault(kind, []).append(size)
    usual = {kind: sorted(own)[3 * len(own) // 4] for kind, own in by_kind.items()}
    return [cut for cut, kind, size in zip(cuts, kinds, sizes, strict=True) if size >= usual[kind]]


def _evidence(run: _Run) -> tuple[bool, bool, bool]:
    return run.copied, run.hole is not None, run.named
