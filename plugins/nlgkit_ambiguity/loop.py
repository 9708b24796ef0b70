"""The ambiguity loop of Chen & Mooney (ICML 2008), with the options of Chen, Kim & Mooney (2010).

Train on every (comment, candidate) pair. Then score each pair, take the best matching and train
on that, until the matching settles.
"""

import random
from collections.abc import Callable, Hashable, Sequence
from typing import Literal, TypeVar

from attrs import evolve, frozen

from nlgkit import Context, Dataset, Example, InputError, Matching, Record, Scope, option
from nlgkit_ambiguity.matching import best_matching

ModelT = TypeVar("ModelT")

# The matching has settled when a round changes no more than this share of it.
_SETTLED = 0.01


@frozen
class LoopOptions:
    """The options of every learner on the loop. A learner's own class inherits them."""

    iterations: int = option(10, "Most rounds of matching and retraining", minimum=1)
    igsl: bool = option(False, "Weight each pair by IGSL's chance that its event draws a comment")
    start: Literal["all", "aligner"] = option(
        "all", "First train on all pairs, or on the record aligner's matching"
    )
    drop: float = option(
        0.0, "Share of the matched pairs, the worst, to drop as comments about nothing", minimum=0
    )

    def __attrs_post_init__(self) -> None:
        if not self.drop < 1:
            raise ValueError("drop is a share, and must be under 1")


@frozen
class Pair:
    """A comment, one of its candidates, and how much the pair counts in training."""

    example: Example
    record: Record
    weight: float = 1.0


def all_pairs(dataset: Dataset) -> list[Pair]:
    """Every comment with each of its candidates. A comment's weights sum to one."""
    return [
        Pair(example, record, 1 / len(example.records))
        for example in dataset.examples
        for record in example.records
    ]


def random_pairs(dataset: Dataset, seed: int) -> list[Pair]:
    """Every comment with one of its candidates: the paper's lower baseline."""
    rng = random.Random(seed)
    return [Pair(each, rng.choice(each.records)) for each in dataset.examples if each.records]


def as_matched(dataset: Dataset, matching: Matching) -> Dataset:
    """The matched examples, each with its one record, for a learner that takes no ambiguity."""
    examples = (
        evolve(each, records=(matching[each.id],))
        for each in dataset.examples
        if each.id in matching
    )
    return evolve(dataset, examples=tuple(examples))


def learn(
    dataset: Dataset,
    options: LoopOptions,
    context: Context,
    train: Callable[[Sequence[Pair]], ModelT],
    score: Callable[[ModelT, Sequence[Pair]], Sequence[float]],
) -> tuple[ModelT, Matching | None]:
    """A model, and the matching that it was trained on.

    `score` gives each pair a number from zero up, such as a probability; a pair that scores zero
    is never matched. Data with no ambiguity is learned from once, and has no matching.
    """
    pairs = all_pairs(dataset)
    if dataset.schema.scope is not Scope.ONE:
        return train(pairs), None
    priors = _priors(dataset, pairs, context) if options.igsl else [1.0] * len(pairs)
    comments = [pair.example.id for pair in pairs]
    events: list[Hashable] = [
        pair.record.id if dataset.events and pair.record.id else index
        for index, pair in enumerate(pairs)
    ]
    chosen = _aligned(dataset, context) if options.start == "aligner" else pairs
    model = train(chosen)
    matched: dict[str, Record] = {}
    for _ in context.track(range(options.iterations), "Matching"):
        scores = [s * prior for s, prior in zip(score(model, pairs), priors, strict=True)]
        edges = _without_worst(best_matching(comments, events, scores), scores, options.drop)
        previous = matched
        if not edges:
            break
        matched = {pairs[edge].example.id: pairs[edge].record for edge in edges}
        changed = len({name for name, _ in matched.items() ^ previous.items()})
        if changed:
            model = train([evolve(pairs[edge], weight=1.0) for edge in edges])
        if changed <= _SETTLED * len(matched):
            break
    return model, matched


def _without_worst(edges: list[int], scores: Sequence[float], share: float) -> list[int]:
    ranked = sorted(edges, key=lambda edge: scores[edge])
    return sorted(ranked[int(share * len(ranked)) :])


def _priors(dataset: Dataset, pairs: Sequence[Pair], context: Context) -> list[float]:
    if not dataset.events:
        raise InputError("Option igsl needs the whole event stream, and this data has none.")
    chances = context.registry.selector("igsl").train(dataset, None)
    return [chances.get(pair.record.event_type, 0.0) for pair in pairs]


def _aligned(dataset: Dataset, context: Context) -> list[Pair]:
    from nlgkit_align import aligner

    if reason := aligner.refusal(dataset):
        raise InputError(f"Option start=aligner cannot be used on this data: {reason}.")
    return all_pairs(as_matched(dataset, aligner.match(dataset, context))) or all_pairs(dataset)
