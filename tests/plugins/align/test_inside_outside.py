"""The forward-backward kernel against inside-outside on the nine rules' explicit hypergraph."""

import math
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest

from nlgkit import Dataset, Example, Field, Number, Record, Schema, Scope, String
from nlgkit.models.training import open_source
from nlgkit_align.aligner import align, e_step
from nlgkit_align.corpus import BREAK, JOIN, encode
from nlgkit_align.links import find_links
from nlgkit_align.values import Way
from nlgkit_align.weights import Estimator, Stage, Weights


def wind(speed, way):
    return Record("wind", (Field("speed", Number.of(speed)), Field("way", way)))


def town(name):
    return Record("town", (Field("name", String(name)),))


EXAMPLES = (
    Example("a", "north 10, in Old Ely", (wind(12, "north"), wind(9, "east"), town("Old Ely"))),
    Example("b", "Ely has 7.\nor 15 east", (town("Old Ely"), wind(11, "east"), Record("calm"))),
    Example("c", "still", (Record("calm"),)),
    *(Example(f"n{i}", "icy 5", (wind(5, "N"),)) for i in range(4)),
)


def estimator_of(dataset, smoothing=0.0):
    corpus = encode(dataset)
    return Estimator(corpus, find_links(corpus), smoothing)


def hyperedges(estimator, example):
    """(head, tails, the weights that it multiplies), bottom-up. A weight is (array, index)."""
    arrays, links = estimator.corpus.arrays, estimator.links
    low, high = arrays.first_word[example : example + 2]
    words, joints, size = arrays.words[low:high], arrays.joints[low:high], high - low
    edge, kinds = len(estimator.corpus.types), range(len(estimator.corpus.types))
    candidates = range(*arrays.first_candidate[example : example + 2])
    spans = [(i, i + n) for n in range(1, size + 1) for i in range(size - n + 1)]
    spans = [(i, j) for i, j in spans if BREAK not in joints[i + 1 : j]]

    for r in candidates:
        states = range(*arrays.first_state[arrays.candidates[r] : arrays.candidates[r] + 2])
        slot = {f: arrays.state_slot[f] for f in states}
        for f in states:
            for i, word in enumerate(words):
                yield ("W", r, f, i), [], [("way", (slot[f], 0)), ("general", (word, slot[f]))]
                for pair in np.flatnonzero(
                    (links.value == arrays.state_value[f]) & (links.word == word)
                ):
                    for way in list(Way)[1:]:
                        yield ("W", r, f, i), [], [("way", (slot[f], way)), ("link", (pair, way))]
        for i, j in spans:
            for f in states:
                rest = [("F", r, f, i + 1, j)] if j > i + 1 else []
                yield (
                    ("F", r, f, i, j),
                    [("W", r, f, i), *rest],
                    [("span", (slot[f], 1 - len(rest)))],
                )
            for before in (*states, "start"):
                for f in (f for f in states if f != before):
                    step = ("first", slot[f])
                    if before != "start":
                        step = ("follow", (slot[before], arrays.slot_column[slot[f]]))
                    head = ("FS", r, before, i, j)
                    yield head, [("F", r, f, i, j)], [step, ("last", slot[f])]
                    for k in range(i + 1, j):
                        yield head, [("F", r, f, i, k), ("FS", r, f, k, j)], [step]

    for i, j in sorted(spans, reverse=True):
        for r in candidates if joints[i] != JOIN else ():
            kind = arrays.record_type[arrays.candidates[r]]
            for before in kinds if i else [edge]:
                weights, tails = (
                    [("chain", (before, kind)), ("choice", r)],
                    [("FS", r, "start", i, j)],
                )
                if j < size:
                    yield ("R", before, i), [*tails, ("R", kind, j)], weights
                else:
                    yield ("R", before, i), tails, [*weights, ("chain", (kind, edge))]
    yield "S", [("R", edge, 0)], []


def inside_outside(estimator, weights):
    counts, total = estimator.zeros(), 0.0
    for example in range(len(estimator.corpus.texts)):
        edges = list(hyperedges(estimator, example))
        own = [math.prod(getattr(weights, name)[at] for name, at in used) for *_, used in edges]
        inside, outside = defaultdict(float), defaultdict(float, S=1.0)
        for (head, tails, _), weight in zip(edges, own, strict=True):
            inside[head] += weight * math.prod(inside[tail] for tail in tails)
        for (head, tails, used), weight in zip(edges[::-1], own[::-1], strict=True):
            mass = outside[head] * weight * math.prod(inside[tail] for tail in tails)
            if mass:
                for tail in tails:
                    outside[tail] += mass / inside[tail]
                for name, at in used:
                    getattr(counts, name)[at] += mass / inside["S"]
        total += math.log(inside["S"])
    return total, counts


@pytest.mark.parametrize("scope", list(Scope))
def test_expected_counts_equal_those_of_inside_outside(scope):
    estimator = estimator_of(Dataset(Schema(scope), EXAMPLES))
    assert estimator.links.ways[:, 1:].any(0).all(), "the examples must use every way"
    rng = np.random.default_rng(0)
    weights = Weights(*(rng.uniform(0.1, 1, each.shape) for each in estimator.zeros()))
    weights = weights._replace(link=weights.link * (estimator.links.ways > 0))

    found = e_step(estimator, weights, beam=0.0)
    total, counts = inside_outside(estimator, weights)

    assert found.log_likelihood == pytest.approx(total)
    for name, ours, theirs in zip(Weights._fields, found.counts, counts, strict=True):
        assert theirs.any(), name
        np.testing.assert_allclose(ours, theirs, atol=1e-9, err_msg=name)


@pytest.mark.parametrize("domain", ["atis", "weathergov", "robocup"])
def test_plain_em_never_lowers_the_likelihood(domain, registry):
    whole = registry.domain(domain).read(open_source(registry, domain)[0])
    estimator = estimator_of(Dataset(whole.schema, whole.examples[:100]))
    weights = estimator.uniform()
    for stage in Stage:
        weights, likelihoods = estimator.begin(stage, weights), []
        for _ in range(6):
            found = e_step(estimator, weights, beam=0.0)
            likelihoods.append(found.log_likelihood)
            weights = estimator.maximise(stage, weights, found.counts)
        assert (found.counts.general.sum() + found.counts.link.sum()) == pytest.approx(
            len(estimator.corpus.arrays.words)
        ), "every word must count"
        assert all(after >= before - 1e-6 for before, after in pairwise(likelihoods)), stage
        assert likelihoods[-1] > likelihoods[0]


def test_the_beam_changes_little_and_loses_no_text(registry):
    whole = registry.domain("weathergov").read(open_source(registry, "weathergov")[0])
    dataset = Dataset(whole.schema, whole.examples[:60])
    estimator, weights = estimator_of(dataset), align(dataset).weights
    exact, pruned = e_step(estimator, weights, beam=0.0), e_step(estimator, weights)
    assert exact.log_likelihood > pruned.log_likelihood == pytest.approx(exact.log_likelihood, 1e-3)
    assert (exact.states == pruned.states).mean() > 0.99
    # Nothing is within so narrow a beam, so each text is tried again without it.
    assert e_step(estimator, weights, beam=1.0).log_likelihood == exact.log_likelihood
