"""The weights that EM gave the nine rules, as tables that a model file can hold."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from attrs import evolve, frozen

from nlgkit import Scope
from nlgkit.records import Number, Record, Value, spell
from nlgkit_align.aligner import Alignment
from nlgkit_align.pieces import HOLE, slot_of, value_of
from nlgkit_align.traits import slot_name
from nlgkit_align.values import Way, spellings, spoken_numbers
from nlgkit_hypergraph.chains import EDGE

_KEPT_WORDS = 100


@frozen
class FieldRules:
    """The weights of one slot."""

    # Rules 4 and 5: the chance of opening a record, and that of each next slot, or of `EDGE`.
    first: float
    follow: dict[str, float]
    # Rule 6: the chance of another word.
    stay: float
    # Rules 8 and 9: the share of each `Way`, and the likeliest of the general words.
    ways: list[float]
    general: dict[str, float]


class Word(NamedTuple):
    """A token, or `HOLE` for the value as it is spelled."""

    token: str
    chance: float
    is_value: bool


@frozen
class WordRules:
    scope: Scope
    # Rules 2 and 3: a record type, or `EDGE` -> the chance of each next one.
    chain: dict[str, dict[str, float]]
    fields: dict[str, FieldRules]
    # A category -> its own words, the likeliest first.
    named: dict[str, dict[str, float]]
    # The parameter of the geometric noise, upwards and downwards.
    noise: list[float]
    # Whether values can be copied. The constants of a grammar cannot.
    copies: bool
    # The slots whose value most texts say.
    required: list[str]

    @classmethod
    def learn(cls, alignment: Alignment) -> WordRules:
        corpus, links, weights = alignment.corpus, alignment.links, alignment.weights
        types, vocabulary = [*corpus.types, EDGE], list(corpus.vocabulary)
        chain = {
            kind: dict(zip(types, row, strict=True))
            for kind, row in zip(types, weights.chain.tolist(), strict=True)
        }
        fields = {}
        for at, (kind, name) in enumerate(corpus.slots):
            siblings = [slot_name(*each) for each in corpus.slots if each[0] == kind]
            follow = dict(zip(siblings, weights.follow[at].tolist(), strict=False))
            best = np.argsort(-weights.general[:, at], kind="stable")[:_KEPT_WORDS]
            fields[slot_name(kind, name)] = FieldRules(
                weights.first.item(at),
                follow | {EDGE: weights.last.item(at)},
                weights.span.item(at, 0),
                weights.way[at].tolist(),
                {vocabulary[word]: weights.general.item(word, at) for word in best},
            )
        named: dict[str, dict[str, float]] = defaultdict(dict)
        chances = weights.link[:, Way.NAMED]
        for link in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]:
            value = spell(corpus.values[links.value[link]])
            named[value][vocabulary[links.word[link]]] = chances.item(link)
        # Noise of size 1 has the parameter itself as its chance.
        noise = weights.link[:, Way.PLUS :].max(0, initial=0).tolist()
        rules = cls(corpus.scope, chain, fields, dict(named), noise, corpus.copies, [])
        return evolve(rules, required=rules._usually_said(alignment))

    def words(self, record: Record, field: int, k: int) -> list[Word]:
        """The `k` likeliest words of a field, by rules 8 and 9, and its value in any case."""
        rules, value = self.fields[slot_of(record, field)], value_of(record, field)
        chances: dict[str, float] = defaultdict(float)
        for token, chance in rules.general.items():
            chances[token] = rules.ways[Way.GENERAL] * chance
        own: dict[str, float] = defaultdict(float)
        for way, token, chance in self._own_words(value) if field >= 0 else ():
            own[token] += rules.ways[way] * chance
            chances[token] += rules.ways[way] * chance
        # A category's other words may be the rest of its name, or words that merely go with it.
        sayings = set(
            own if isinstance(value, Number) else [max(own, key=own.__getitem__, default="")]
        )
        ranked = sorted(chances, key=lambda token: -chances[token])
        kept = {*ranked[:k], next((token for token in ranked if token in sayings), "")}
        return [Word(t, chances[t], t in sayings) for t in ranked if t in kept and chances[t] > 0]

    def _own_words(self, value: Value) -> Iterator[tuple[Way, str, float]]:
        if isinstance(value, Number):
            for way, said in spoken_numbers(value.value):
                chance = 1.0
                if way >= Way.PLUS:
                    stop = self.noise[way - Way.PLUS]
                    chance = stop * (1 - stop) ** (abs(said - value.value) - 1)
                yield way, HOLE if said == value.value else Number.of(said).text, chance
        if self.copies and spellings(value):
            yield Way.COPY, HOLE, 1.0
        if isinstance(value, str):
            yield from ((Way.NAMED, *each) for each in self.named.get(value, {}).items())

    def _usually_said(self, alignment: Alignment) -> list[str]:
        """A text that selects among its records owes none of their values."""
        balance = Counter[str]()
        for each in alignment.texts if self.scope is not Scope.SOME else ():
            records = each.example.records
            said = set(zip(each.records, each.fields, each.text.tokens, each.ways, strict=True))
            meant = range(len(records)) if self.scope is Scope.ALL else {*each.records} - {-1}
            for index in meant:
                for field, own in enumerate(records[index].fields):
                    name = next(iter(self.named.get(spell(own.value), ())), None)
                    found = any(
                        (r, f) == (index, field) and (way >= Way.COPY or token == name)
                        for r, f, token, way in said
                    )
                    balance[slot_of(records[index], field)] += 1 if found else -1
        return [slot for slot, net in balance.items() if net > 0]
