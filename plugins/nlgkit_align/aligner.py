"""The record aligner: Liang, Jordan & Klein (2009), as the PCFG of Konstas & Lapata (2012).

    lines = align(nlgkit.read(domain="weathergov")).lines()  # text id -> (line, record id) pairs
    events = match(nlgkit.read(domain="robocup"))  # text id -> its event

It is trained with no alignments given. EM runs in three stages: words alone, then the field chain,
then the record chain. `weights` has the nine rules. An integer is said exactly, rounded up, down or
to the nearest 5, or with geometric noise added or subtracted. A record's span does not cross
punctuation, and a comment on an event stream has one record or none.

Where we differ:

- A record is not uniform within its type. The first starts ahead, and the last stage learns
  salience from values, which is how the record for the whole day wins over that for one hour.
- A category's distribution is shared by all the fields that hold it, and has only the words that
  go with it by a G-test. A rare value would otherwise absorb its whole text.
- Categories can be copied as strings are, so that rare ones align, unless an MR grammar defines
  them.
- A word that nearly always comes with a value is 100 times less likely elsewhere. A neighbouring
  field would otherwise absorb it.
- Each word takes its likeliest state, not the state on the likeliest path.
- For speed, above 200,000 words, or fewer if a record has over 31 fields, each pass but the last
  reads a fresh sample.
- For speed, except on event streams, the E-step drops a state whose chance at a word is under
  1e-6. About one word in 2,000 then aligns differently.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from attrs import frozen

from nlgkit import Context, Dataset, Example, Matching, Scope
from nlgkit.records import is_nested
from nlgkit_align.corpus import NOTHING, Corpus, Indices, Tokenised, encode, indices
from nlgkit_align.links import Links, find_links
from nlgkit_align.traits import Traits, slot_name
from nlgkit_align.values import ROUNDINGS, Way
from nlgkit_align.weights import Estimator, Reals, Stage, Weights

DEFAULT_PASSES = 5
SMOOTHING = 0.1
# In a larger corpus, each pass but the last sees a fresh sample of about this size.
_WORDS_A_PASS = 200_000
# A word costs the square of its record's fields, so wider records than this get a smaller sample.
_WIDE = 32
# A state that is less likely than this at a word is dropped there.
_BEAM = 1e-6


class Aligned(NamedTuple):
    """A text, and for each of its tokens an index into the example's records and their fields."""

    example: Example
    text: Tokenised
    records: Sequence[int]  # -1 for no record
    fields: Sequence[int]  # -1 for the null field
    ways: Sequence[int]


@frozen(eq=False)
class Alignment:
    scope: Scope
    texts: Sequence[Aligned]
    traits: Traits
    # Slot -> the way in which its integers are best said.
    roundings: dict[str, int]
    # The model itself: its weights, and what their arrays are indexed by.
    weights: Weights
    corpus: Corpus
    links: Links

    def matching(self) -> Matching | None:
        """For `Training.matching`."""
        if self.scope is not Scope.ONE:
            return None
        return {
            each.example.id: each.example.records[each.records[0]]
            for each in self.texts
            if each.records and each.records[0] >= 0
        }

    def lines(self) -> dict[str, frozenset[tuple[int, str]]]:
        """For `Training.alignments`: the (line, record id) pairs of each text."""
        return {
            each.example.id: frozenset(
                (line, each.example.records[record].id)
                for line, record in set(zip(each.text.lines, each.records, strict=True))
                if record >= 0
            )
            for each in self.texts
        }


def refusal(dataset: Dataset) -> str | None:
    """Why the aligner cannot use this data, if so."""
    records = {id(record): record for each in dataset.examples for record in each.records}
    if any(map(is_nested, records.values())):
        return "it needs flat records, and these hold other records"
    return None


def match(dataset: Dataset, context: Context | None = None) -> Matching:
    """The event that each text of a `Scope.ONE` dataset is about. One about nothing is left out."""
    return align(dataset, context).matching() or {}


def align(
    dataset: Dataset, context: Context | None = None, passes: int = DEFAULT_PASSES
) -> Alignment:
    """Train for `passes` passes a stage, and align every text."""
    corpus = encode(dataset)
    links = find_links(corpus)
    estimator = Estimator(corpus, links, SMOOTHING)
    weights = estimator.uniform()
    rng = np.random.default_rng(context.seed if context else 0)
    schedule = [(stage, step) for stage in Stage for step in range(passes)]
    for stage, step in context.track(schedule, "Aligning") if context else schedule:
        if step == 0:
            weights = estimator.begin(stage, weights)
        examples = None if (stage, step) == schedule[-1] else _sample(corpus, rng)
        weights = estimator.maximise(stage, weights, e_step(estimator, weights, examples).counts)
    found = e_step(estimator, weights)
    if corpus.scope is Scope.ONE:
        chosen = _likeliest(corpus, found.counts.choice)
        found = e_step(estimator, weights._replace(choice=chosen))
    texts = list(_read_off(dataset, corpus, found))
    roundings = _roundings(corpus, weights)
    return Alignment(corpus.scope, texts, corpus.traits, roundings, weights, corpus, links)


class Expectation(NamedTuple):
    log_likelihood: float
    counts: Weights
    states: Indices
    ways: Indices


def e_step(
    estimator: Estimator, weights: Weights, examples: Indices | None = None, beam: float = _BEAM
) -> Expectation:
    """On these examples, or else on all."""
    from nlgkit_align.kernels import expect

    arrays, counts = estimator.corpus.arrays, estimator.zeros()
    states, ways = np.zeros_like(arrays.words), np.zeros_like(arrays.words)
    if examples is None:
        examples = indices(range(len(estimator.corpus.texts)))
    # A text about one record must choose it at its first word, too soon to drop any.
    beam *= not estimator.single
    cells = estimator.corpus.most_cells
    total = expect(examples, arrays, estimator.links, weights, beam, cells, counts, states, ways)
    return Expectation(total, counts, states, ways)


def _sample(corpus: Corpus, rng: np.random.Generator) -> Indices:
    texts, words = len(corpus.texts), len(corpus.arrays.words)
    widest = int(np.diff(corpus.arrays.first_state).max())
    wanted = _WORDS_A_PASS * min(widest, _WIDE) // widest
    return indices(np.sort(rng.permutation(texts)[: 1 + texts * wanted // max(words, 1)]))


def _likeliest(corpus: Corpus, visits: Reals) -> Reals:
    """1 for the likeliest candidate of each text, and 0 for the others."""
    first, chosen = corpus.arrays.first_candidate, np.zeros_like(visits)
    for low, high in pairwise(first):
        chosen[low + visits[low:high].argmax()] = 1
    return chosen


def _read_off(dataset: Dataset, corpus: Corpus, found: Expectation) -> Iterator[Aligned]:
    arrays = corpus.arrays
    first_state = np.cumsum([0, *np.diff(arrays.first_state)[arrays.candidates].tolist()])
    base = np.repeat(arrays.first_candidate[:-1], np.diff(arrays.first_word))
    states = first_state[base] + found.states
    candidate = np.searchsorted(first_state, states, "right") - 1
    nothing = np.array([record is NOTHING for record in corpus.records])
    records = np.where(nothing[arrays.candidates[candidate]], -1, candidate - base).tolist()
    fields, ways = (states - first_state[candidate] - 1).tolist(), found.ways.tolist()
    spans = pairwise(arrays.first_word.tolist())
    for example, text, (low, high) in zip(dataset.examples, corpus.texts, spans, strict=True):
        yield Aligned(example, text, records[low:high], fields[low:high], ways[low:high])


def _roundings(corpus: Corpus, weights: Weights) -> dict[str, int]:
    best = (max(ROUNDINGS, key=lambda way: ways[way]) for ways in weights.way)
    return {
        slot_name(*slot): int(way)
        for slot, way in zip(corpus.slots, best, strict=True)
        if way is not Way.EXACT
    }
