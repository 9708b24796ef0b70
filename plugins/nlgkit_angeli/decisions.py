"""The three decisions, with their candidates and features: record, set of fields, template."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from nlgkit.records import Record
from nlgkit_align.generator import Phrasing
from nlgkit_align.pieces import Piece
from nlgkit_angeli.classifier import Decision, Ids, decision, hashed
from nlgkit_angeli.templates import Filled, Inventory, TemplateIndex, field_names

STOP = -1
_NONE = frozenset[int]()
_CACHED = 1 << 15
# The language model's score is scaled to the size of the other features.
_LM_SCALE = 0.2


class Offer(NamedTuple):
    """What can be said of a record."""

    record: Record
    templates: dict[frozenset[int], list[Filled]]
    required: frozenset[int]
    names: dict[int, str]
    traits: list[str]
    features: Ids
    # Each set of fields that has templates, as the classifier knows it.
    outcomes: dict[frozenset[int], str]


class History(NamedTuple):
    """The decisions so far."""

    pieces: tuple[Piece, ...] = ()
    types: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    # The fields that are said of each record.
    said: Mapping[int, frozenset[int]] = MappingProxyType({})

    def then(self, record: Record, pieces: Sequence[Piece], phrasing: Phrasing) -> History:
        tokens = (t for each in pieces for t in phrasing.tokens(record, each.field, each.phrase))
        types, said = (*self.types, record.type), dict(self.said)
        for piece in pieces:
            said[piece.record] = said.get(piece.record, _NONE) | {piece.field}
        return History((*self.pieces, *pieces), types, (*self.tokens, *tokens), said)

    @property
    def ending(self) -> str:
        return f"after {self.pieces[-1].phrase.frame[-1]!r}" if self.pieces else "at the start"


class Decider:
    """Only true templates are candidates, no field is said twice, and none is left owing."""

    def __init__(self, phrasing: Phrasing, inventory: Inventory) -> None:
        self.phrasing, self.inventory = phrasing, inventory
        self._index = TemplateIndex(inventory, phrasing.wording)
        self.offer = lru_cache(_CACHED)(self._offer)
        self._lm_score = lru_cache(_CACHED)(phrasing.lm.score)

    def __reduce__(self) -> tuple[type[Decider], tuple[Phrasing, Inventory]]:
        return Decider, (self.phrasing, self.inventory)

    def records(self, offers: Sequence[Offer], history: History) -> tuple[list[int], Decision]:
        """The next record's index, or `STOP`."""
        indices, outcomes, own, owing = [], [], [], []
        for index, offer in enumerate(offers):
            done = history.said.get(index, _NONE)
            if not any(map(done.isdisjoint, offer.templates)):
                continue
            left = offer.required - done
            owing += [offer.record.type] * bool(left)
            indices.append(index)
            outcomes.append(offer.record.type)
            if done:
                resumed = history.pieces[-1].record == index
                again = f"again {resumed} {_set_name(offer.names, done)}"
                own.append(hashed([again, f"owing {len(left)}"]))
            else:
                own.append(offer.features)
        if (history.pieces and not owing) or not indices:
            indices.append(STOP)
            outcomes.append("\nstop")
            own.append(hashed([]))
        shared = ["record", history.ending, *(f"owing {kind}" for kind in dict.fromkeys(owing))]
        shared += [f"last {history.types[-n:]}" for n in (1, 2)]
        shared += [f"seen {kind}" for kind in dict.fromkeys(history.types)]
        if history.pieces:
            shared += [f"{history.types[-1]} {t}" for t in offers[history.pieces[-1].record].traits]
        return indices, decision(shared, outcomes, own)

    def field_sets(
        self, offers: Sequence[Offer], index: int, history: History
    ) -> tuple[list[frozenset[int]], Decision]:
        offer, done = offers[index], history.said.get(index, _NONE)
        sets = [fields for fields in offer.templates if done.isdisjoint(fields)]
        shared = ["fields", f"said {_set_name(offer.names, done)}", history.ending, *offer.traits]
        left = _set_name(offer.names, offer.required - done)
        shared += [f"last {history.types[-1:]}", f"has {left}"]
        return sets, decision(shared, [offer.outcomes[each] for each in sets])

    def templates(
        self, offers: Sequence[Offer], index: int, fields: frozenset[int], history: History
    ) -> tuple[list[Filled], Decision]:
        offer, said = offers[index], dict(history.said)
        found, record = offer.templates[fields], offer.record
        said[index] = said.get(index, _NONE) | fields
        # What is still owed tells a comma from a full stop.
        owing = (
            each.record.type
            for i, each in enumerate(offers)
            if each.required.difference(said.get(i, ()))
        )
        shared = ["template", history.ending, f"last {history.types[-1:]}"]
        shared += [f"owing {kind}" for kind in dict.fromkeys(owing)] or ["owing nothing"]
        openings = (self.phrasing.tokens(record, f.fields[0], f.phrases[0])[:2] for f in found)
        measures = [self._fit(history.tokens[-2:], tuple(each)) for each in openings]
        names = [f"{record.type} {each.name}" for each in found]
        return found, decision([*shared, *offer.traits], names, measures=measures)

    def _fit(self, before: tuple[str, ...], opening: tuple[str, ...]) -> float:
        """How much the language model likes a template's first words after the last ones."""
        alone = self._lm_score(opening) if before else 0.0
        return _LM_SCALE * (self._lm_score(before + opening) - alone)

    def _offer(self, record: Record) -> Offer:
        wording, templates = self.phrasing.wording, self._index.applicable(record)
        required = frozenset(f for f in wording.required(record) if frozenset([f]) in templates)
        traits = wording.traits.of(record)
        features = hashed([*traits, wording.traits.profile(record), f"owing {len(required)}"])
        names = field_names(record)
        outcomes = {each: f"{record.type} {_set_name(names, each)}" for each in templates}
        return Offer(record, templates, required, names, traits, features, outcomes)


def _set_name(names: Mapping[int, str], fields: Set[int]) -> str:
    return " ".join(sorted([names[field] for field in fields]))
