"""Cues: runs of words that go with some values of a column, and so may be their wording."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import log
from typing import NamedTuple

from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import Tie, confined, members, surprise
from nlgkit_phrasebook.learning.sentences import Gram
from nlgkit_phrasebook.learning.wording.runs import Runs
from nlgkit_phrasebook.rows import is_zero, label_of
from nlgkit_phrasebook.settings import MOST_STATUSES, OFTEN, SUPPORT, SUPPORT_SHARE, USUALLY, WEAK


class Cue(NamedTuple):
    # The log of the odds that it is no coincidence.
    odds: float
    # The examples in which it may say its column.
    holds: int
    # What it says of a number, where that is not one value.
    conditions: tuple[Condition, ...] = ()


class Cues:
    """Those of one column, which the examples `rows` have and do not copy."""

    def __init__(self, name: str, rows: int, runs: Runs, corpus: Corpus) -> None:
        self._name, self._rows, self._corpus, self._evidence = name, rows, corpus, corpus.evidence
        self._given = corpus.evidence.given(name)
        self._values = corpus.evidence.outcomes(Feature("value", name))
        self._is_amount = corpus.profile.kinds[name] in ("number", "date")
        self._repeats = corpus.profile.repeats(name)
        self._siblings = [Feature("value", each) for each in corpus.profile.siblings(name)]
        # The more runs are as common as one, the likelier it is that some fit by chance.
        peers = Counter(_rank(gram, used) for gram, used in runs.uses.items())
        least = max(2, SUPPORT_SHARE * rows.bit_count())
        within = self._within()
        self._tested = [
            (gram, used, log(peers[_rank(gram, used)] + SUPPORT), scopes)
            for gram, used in runs.uses.items()
            if used & rows and (used.bit_count() >= least or (len(gram) == 1 and _is_word(gram)))
            for scope in [corpus.evidence.everyone & (runs.scopes.get(gram, -1) | used)]
            for scopes in [{scope, scope & (within.get(gram[-1], -1) | used)}]
        ]

    def _within(self) -> dict[str, int]:
        """The rows that allow each stem: "we debit" is for sums owed, and then one way to pay."""
        corpus, found = self._corpus, {}
        for key in (gram[0] for gram in corpus.ties.grams if len(gram) == 1):
            for tie in corpus.ties.of(key)[:1]:
                feature = tie.conditions[0].feature
                is_situation = feature.test in ("order", "sign") or feature.name in corpus.statuses
                if is_situation and self._name not in feature.names:
                    found[corpus.vocabulary.stem(key)] = tie.holds
        return found

    def find(self, excused: Mapping[Gram, int]) -> dict[Gram, Cue]:
        """In the texts that are `excused`, a run is part of the column's other wording."""
        found: dict[Gram, Cue] = {}
        ranges: dict[Gram, Cue] = {}
        worded = 0
        for gram, used, luck, scopes in self._tested:
            aside = excused.get(gram, 0)
            aside *= (used & ~aside).bit_count() > 1 or aside.bit_count() == 1
            scopes = scopes | {each & ~aside for each in scopes}
            for into, ties_in in ((found, self._one_value), (ranges, self._several_values)):
                ties = (tie for each in sorted(scopes) for tie in ties_in(used & each, each))
                if best := max(ties, key=lambda tie: tie.surprise, default=None):
                    into[gram] = Cue(best.surprise - luck, best.holds, best.conditions)
            if gram in found and found[gram].odds > WEAK:
                worded |= used & found[gram].holds
        # Words for several values say none of them, if those have words of their own.
        for gram, cue in ranges.items():
            if cue > found.get(gram, (0,)) and not _covers(worded, cue.holds & self._rows):
                found[gram] = cue._replace(odds=min(cue.odds, WEAK + 1))
        return found

    def _one_value(self, used: int, scope: int) -> Iterator[Tie]:
        evidence = self._evidence
        first = islice(members(used & self._rows), SUPPORT)
        for label in sorted({label_of(evidence.rows[number][self._name]) for number in first}):
            holds = every = self._values[label]
            if self._is_amount:
                # A number that most texts copy has words of its own only where none does.
                holds &= self._rows
                is_own = self._repeats or holds == every
                if self._name in self._corpus.copied and label != "1":
                    is_own = holds == every
                # Among many values, some two rows share a value and a word by chance.
                least = SUPPORT if len(self._values) > MOST_STATUSES and label != "1" else 2
                if not is_zero(label) and not (is_own and holds.bit_count() >= least):
                    continue
            # "Top seed" is for the winner or the loser.
            own = scope
            for each in self._siblings:
                own &= holds | ~evidence.outcomes(each).get(label, 0)
            if own & ~holds and confined(used, holds, own):
                yield Tie(surprise(used, holds, own), (), holds)

    def _several_values(self, used: int, scope: int) -> Iterator[Tie]:
        evidence, given = self._evidence, self._given
        if (used & self._rows).bit_count() < SUPPORT or not confined(used, given, scope):
            return
        if self._is_amount:
            yield from self._of_amount(used, scope)
        elif self._repeats:
            # "Expensive" is for two prices, and "hardy" for most plants.
            tie = evidence.tie(Feature("value", self._name), used, given & scope)
            held = tie.holds & given
            is_narrow = held.bit_count() <= OFTEN * given.bit_count()
            if tie.surprise > WEAK and (is_narrow or _covers(used, held & self._rows)):
                yield Tie(tie.surprise - 1, (), held)

    def _of_amount(self, used: int, scope: int) -> Iterator[Tie]:
        """Words for a range, such as "by evening", or for an order, such as "a new record"."""
        evidence, rows = self._evidence, self._rows
        if 2 * rows.bit_count() > self._given.bit_count() and confined(used, rows, scope):
            tie = evidence.band(self._name, used, self._given & scope)
            yield from [tie._replace(surprise=tie.surprise - 1)] * bool(tie.holds)
        for feature in self._corpus.ties.features:
            if feature.test == "order" and self._name in feature.names:
                tie = evidence.tie(feature, used, scope)
                if tie.holds and EMPTY not in tie.conditions[0].outcomes:
                    yield tie


def _is_word(gram: Gram) -> bool:
    return gram[0].isalpha()


def _rank(gram: Gram, used: int) -> tuple[int, int]:
    count = used.bit_count()
    return len(gram), count if count <= SUPPORT else SUPPORT + count.bit_length()


def _covers(used: int, rows: int) -> bool:
    return (used & rows).bit_count() >= USUALLY * rows.bit_count()
