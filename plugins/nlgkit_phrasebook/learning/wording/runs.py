"""The runs of words that could say a value, with the examples that have each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from math import log
from typing import NamedTuple, TypeAlias

from nlgkit_phrasebook.conditions import Condition
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import bits
from nlgkit_phrasebook.learning.sentences import Gram
from nlgkit_phrasebook.learning.terms import Context, Terms
from nlgkit_phrasebook.settings import CONTEXT_ODDS, CONTEXT_WEIGHT, USUALLY


class Anchor(NamedTuple):
    """The words that show where a text says a value."""

    place: int
    start: int
    end: int
    conditions: tuple[Condition, ...] = ()
    # Its words alone show it, whatever their place. Only these teach the next round.
    is_sure: bool = True
    # The places of other sure words for the value, in the same sentence.
    more: tuple[int, ...] = ()
    odds: float = 0

    def overlaps(self, other: Anchor) -> bool:
        return other.place == self.place and other.start < self.end and self.start < other.end


# For one text, by column.
Anchors: TypeAlias = dict[str, Anchor]


class Option(NamedTuple):
    """Some words that could be an anchor."""

    odds: float
    anchor: Anchor
    # The examples that it may stand in.
    holds: int
    # Its words only frame a value, as "comes to" does.
    is_plain: bool


class Runs:
    def __init__(self, corpus: Corpus) -> None:
        known = {sentence: Terms(sentence, corpus.vocabulary) for sentence in corpus.uses}
        self.sentences = list(known.values())
        self.texts = [[known[each] for each in text] for text in corpus.texts]
        self.uses: dict[Gram, int] = defaultdict(int)
        contexts, counts, beside = Counter[Context](), Counter[Gram](), Counter[tuple[Gram, str]]()
        for terms, used in zip(self.sentences, corpus.uses.values(), strict=True):
            for start, _, gram in terms.runs:
                self.uses[gram] |= used
                counts[gram] += 1
                for name in terms.measures_beside(start) if terms.slots else ():
                    beside[gram, name] += 1
            contexts.update(chain(*(_flat(terms.contexts(at, at + 1)) for at in terms.words)))
        # The share of all words that stand in each context.
        self.usual = {context: count / contexts[None] for context, count in contexts.items()}
        # "Arrives" is there for its time, so it shows nothing but among the texts that have one.
        self.scopes = {
            gram: corpus.slotted[name]
            for (gram, name), count in beside.items()
            if counts[gram] > 1 and count > USUALLY * counts[gram]
        }

    def near(self, name: str, anchors: Sequence[Anchors], reach: int) -> dict[Gram, int]:
        """The texts in which each run stands within some tokens of a column's anchor."""
        alike = defaultdict(list)
        for number, (text, own) in enumerate(zip(self.texts, anchors, strict=True)):
            if anchor := own.get(name):
                alike[text[anchor.place], anchor.start, anchor.end].append(number)
        found: dict[Gram, int] = defaultdict(int)
        for (terms, low, high), numbers in alike.items():
            examples = bits(numbers)
            for start, end, gram in terms.runs:
                is_part = low <= start and end <= high and end - start < high - low
                if is_part or low - reach < end <= low or high <= start < high + reach:
                    found[gram] |= examples
        return dict(found)


class Places:
    """The contexts in which the texts say one column."""

    def __init__(self, runs: Runs) -> None:
        self._usual = runs.usual
        self._added: dict[str, list[Context]] = defaultdict(list)

    def add(self, terms: Terms, start: int, end: int) -> None:
        """All are added before any odds are asked for."""
        self._added[terms.terms[end - 1]] += _flat(terms.around(start, end))

    def odds(self, terms: Terms, start: int, end: int) -> float:
        """How much likelier a run's contexts are for the column's other wording than for any."""
        odds = self._odds.get(terms.terms[end - 1]) or self._odds[None]
        best = [max(map(odds, kind)) for kind in terms.around(start, end) if kind]
        return max(CONTEXT_ODDS[0], CONTEXT_WEIGHT * sum(best))

    @cached_property
    def _odds(self) -> dict[str | None, Callable[[Context], float]]:
        """For each term that was added, and under None for any other, the odds of a context."""
        counts = Counter(chain.from_iterable(self._added.values()))
        return {
            term: cache(partial(_odds, self._usual, counts, Counter(own)))
            for term, own in [*self._added.items(), (None, [])]
        }


def _odds(
    shares: Mapping[Context, float],
    counts: Counter[Context],
    own: Counter[Context],
    context: Context,
) -> float:
    """A term's `own` contexts are no evidence for it."""
    usual, (least, most) = shares.get(context, 1), CONTEXT_ODDS
    ratio = (counts[context] - own[context] + 2 * usual) / (counts[None] - own[None] + 2) / usual
    return min(most, max(least, log(ratio)))


def _flat(contexts: Iterable[Sequence[Context]]) -> list[Context]:
    return [None, *chain.from_iterable(contexts)]
