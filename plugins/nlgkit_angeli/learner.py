"""Angeli, Liang & Klein (2010), A Simple Domain-Independent Probabilistic Approach to Generation.

Log-linear classifiers, trained on the aligner's alignments, choose in turn a record (or to stop),
a set of its fields, and a template. Where we differ:

- A template whose words depend on a value is a candidate only for that value. The paper leaves
  this to its features.
- A record's span is cut at each clause, and a record may be taken up again for its other fields.
  One row of a table can so be said in a combination that no training text had.
- No field is said twice, and the text cannot stop before the required fields are said.
- A template is chosen by `consensus`, unless that option is off.
- Training is by AdaGrad, not L-BFGS, which keeps it linear in the corpus.

The features see the earlier choices, the values and the language model. The classifiers train on
fewer than `examples` texts if records have dozens of fields, but templates come from all. The first
text is the greedy one, and variants are those that depart least from it.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from attrs import frozen

from nlgkit import (
    Context,
    Engine,
    Generation,
    Record,
    Registry,
    Schema,
    Scope,
    Section,
    State,
    option,
)
from nlgkit_align.generator import (
    AlignedLearner,
    GeneratorOptions,
    Phrasing,
    check_input,
    nothing_to_say,
)
from nlgkit_align.pieces import Cut, Phrase, Piece
from nlgkit_angeli import classifier
from nlgkit_angeli.classifier import Decision, Reals
from nlgkit_angeli.consensus import consensus
from nlgkit_angeli.decisions import STOP, Decider, History, Offer
from nlgkit_angeli.templates import Filled, Part, Template, abstract, name_of, select, visits

# The search for variants gives up after this many finished texts for each one asked for.
_TRIES = 10
# Training takes no more texts once it has this many pairs of a feature and a candidate. A text
# brings the cube of its number of fields.
_MOST_PAIRS = 30_000_000


@frozen
class Options(GeneratorOptions):
    epochs: int = option(3, "The classifiers' passes over their decisions", minimum=1)
    examples: int = option(8000, "Train the classifiers on at most this many texts", minimum=1)
    consensus: bool = option(
        True, "Take the template most like the likely ones, not the likeliest", decoding=True
    )


class _Draft(NamedTuple):
    """A text in the making, with what is chosen for its next span."""

    history: History = History()
    record: int | None = None
    fields: frozenset[int] | None = None
    template: Filled | None = None


@frozen(eq=False)
class AngeliEngine(Engine):
    decider: Decider
    weights: Reals
    by_consensus: bool

    def realise(self, records: Sequence[Record], n: int = 1) -> list[Generation]:
        check_input(records)
        self.decider.phrasing.require_names(records)
        texts: dict[str, Generation] = {}
        for pieces in islice(self._search([*map(self.decider.offer, records)]), _TRIES * n):
            if not pieces:
                raise nothing_to_say(records)
            written = self.decider.phrasing.write(records, pieces)
            texts.setdefault(written.text, written)
            if len(texts) == n:
                break
        return list(texts.values())

    def state(self) -> State:
        used = np.flatnonzero(self.weights)
        return {
            "language": self.decider.phrasing.state(),
            "templates": self.decider.inventory,
            "used": used.astype(np.int32),
            "weights": self.weights[used],
        }

    def describe(self) -> list[Section]:
        rows = [
            (kind, str(len(own)), " ".join(str(Phrase.of(part.phrase)) for part in own[0]))
            for kind, own in sorted(self.decider.inventory.items())
        ]
        templates = Section("Templates", ("record type", "templates", "commonest"), rows)
        return [*self.decider.phrasing.wording.describe(), templates]

    def _search(self, offers: Sequence[Offer]) -> Iterator[Sequence[Piece]]:
        """First the greedy text, as in the paper, then those that depart least from it."""
        # Among equals the newest goes first, so that ties never widen the search.
        newest = count(0, -1)
        heap = [(0.0, next(newest), _Draft())]
        while heap:
            regret, _, draft = heapq.heappop(heap)
            if draft.record == STOP:
                yield draft.history.pieces
                continue
            drafts, choice = self._expand(offers, draft)
            scores = classifier.logits(self.weights, choice)
            if self.by_consensus and drafts[0].template:
                scores = consensus([each.template for each in drafts if each.template], scores)
            ranked = [*zip((scores.max() - scores).tolist(), drafts, strict=True)]
            for loss, following in reversed(ranked):
                heapq.heappush(heap, (regret + loss, next(newest), following))

    def _expand(self, offers: Sequence[Offer], draft: _Draft) -> tuple[list[_Draft], Decision]:
        history, index, fields, template = draft
        if index is not None and template is not None:
            pieces = [*map(partial(Piece, index), template.fields, template.phrases)]
            history, index = history.then(offers[index].record, pieces, self.decider.phrasing), None
        if index is None:
            indices, choice = self.decider.records(offers, history)
            return [_Draft(history, each) for each in indices], choice
        if fields is None:
            sets, choice = self.decider.field_sets(offers, index, history)
            return [_Draft(history, index, each) for each in sets], choice
        templates, choice = self.decider.templates(offers, index, fields, history)
        return [_Draft(history, index, fields, each) for each in templates], choice


class Angeli(AlignedLearner[Options]):
    options = Options

    def fit(
        self, cuts: Sequence[Cut], phrasing: Phrasing, options: Options, context: Context
    ) -> AngeliEngine:
        spans = Counter(
            (cut.records[run[0].record], tuple(piece._replace(record=0) for piece in run))
            for cut in cuts
            for run in visits(cut)
            if all(piece.reusable for piece in run)
        )
        counted: Counter[tuple[str, Template]] = Counter()
        for (record, run), times in spans.items():
            counted[record.type, abstract(record, run, phrasing.wording.traits)] += times
        decider = Decider(phrasing, select(counted))
        order = np.random.default_rng(context.seed).permutation(len(cuts))[: options.examples]
        sample = context.track([cuts[i] for i in order], "Deciding")
        examples, pairs = [], 0
        for cut in sample:
            for candidates, choice, right in (
                _decisions(decider, cut) if pairs < _MOST_PAIRS else ()
            ):
                if len(candidates) > 1 and right in candidates:
                    examples.append((choice, candidates.index(right)))
                    pairs += len(choice.shared) * len(candidates)
        weights = classifier.train(examples, options.epochs, context.seed)
        return AngeliEngine(decider, weights, options.consensus)

    def load(
        self, state: State, schema: Schema, options: Options, registry: Registry
    ) -> AngeliEngine:
        inventory = {
            kind: [tuple(Part(*part) for part in template) for template in own]
            for kind, own in state["templates"].items()
        }
        weights = np.zeros(classifier.SIZE)
        weights[state["used"]] = state["weights"]
        phrasing = Phrasing.load(state["language"], options.lm, registry)
        return AngeliEngine(Decider(phrasing, inventory), weights, options.consensus)


def _decisions(decider: Decider, cut: Cut) -> Iterator[tuple[Sequence[object], Decision, object]]:
    """The decisions that would write a training text, each with its candidates and its answer."""
    phrasing, records, history = decider.phrasing, cut.records, History()
    runs = list(visits(cut))
    if phrasing.wording.scope is Scope.ONE:
        records = (cut.subject,)
        runs = [[piece._replace(record=0) for piece in run] for run in runs]
    offers = [*map(decider.offer, records)]
    for run in runs:
        index, fields = run[0].record, frozenset(piece.field for piece in run)
        yield *decider.records(offers, history), index
        yield *decider.field_sets(offers, index, history), fields
        if fields in offers[index].templates:
            templates, choice = decider.templates(offers, index, fields, history)
            right = name_of(abstract(records[index], run, phrasing.wording.traits))
            yield [each.name for each in templates], choice, right
        history = history.then(records[index], run, phrasing)
    yield *decider.records(offers, history), STOP
