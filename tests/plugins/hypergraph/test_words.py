"""`leaves=words`: Konstas & Lapata's generator as published."""

import math
from itertools import pairwise, product

import numpy as np
import pytest

import nlgkit
from nlgkit import Context, Field, Record, Scope
from nlgkit.forest import Edge
from nlgkit.testing import check_learner
from nlgkit.text import tokenise
from nlgkit_align.aligner import align
from nlgkit_align.kernels import _emit, _lattice, _states
from nlgkit_align.pieces import HOLE
from nlgkit_hypergraph.chains import EDGE
from nlgkit_hypergraph.words.forest import WordState, unroll
from nlgkit_hypergraph.words.rules import FieldRules, WordRules

WORDS = {"leaves": "words"}
# Two records of one type, and one of another: (record, type, slot).
FIELDS = [(0, "a", "x"), (0, "a", "y"), (1, "a", "x"), (2, "b", "z")]


def random_rules(rng):
    def chances(*names):
        return dict(zip(names, rng.dirichlet(np.ones(len(names))), strict=True))

    chain = {kind: chances("a", "b", EDGE) for kind in ("a", "b", EDGE)}
    fields = {
        slot: FieldRules(rng.random(), chances("x", "y", "z", EDGE), rng.random(), [], {})
        for slot in "xyz"
    }
    return WordRules(Scope.ALL, chain, fields, {}, [], True, [])


def best_chance(rules, path):
    """Of the derivations whose words have these fields, by the nine rules."""

    def entering(before, record, kind, slot):
        return rules.chain[before][kind] / (2 if kind == "a" else 1) * rules.fields[slot].first

    chance = entering(EDGE, *path[0])
    for one, other in pairwise(path):
        own = rules.fields[one[2]]
        ways = [(1 - own.stay) * own.follow[EDGE] * entering(one[1], *other)]
        if one[0] == other[0]:
            ways.append(own.stay if one == other else (1 - own.stay) * own.follow[other[2]])
        chance *= max(ways)
    last = rules.fields[path[-1][2]]
    return chance * (1 - last.stay) * last.follow[EDGE] * rules.chain[path[-1][1]][EDGE]


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_the_forest_holds_every_text_of_that_length_with_its_score(registry, length):
    rules = random_rules(np.random.default_rng(length))
    states = [WordState(*own, [Edge([str(n)], -0.1 * n)]) for n, own in enumerate(FIELDS)]
    expected = {
        tuple(map(str, text)): math.log(best_chance(rules, [FIELDS[n] for n in text]))
        - 0.1 * sum(text)
        for text in product(range(len(FIELDS)), repeat=length)
    }
    found = registry.decoder("cube").decode(unroll(rules, states, length, 0), 1000)
    assert {each.words: each.score for each in found} == pytest.approx(expected)


def test_a_leaf_has_the_chances_that_em_used(registry):
    dataset = nlgkit.read(domain="weathergov", options={"limit": 40}, registry=registry)
    alignment = align(dataset, Context(registry), passes=2)
    rules, corpus, weights = WordRules.learn(alignment), alignment.corpus, alignment.weights
    every = np.arange(len(corpus.vocabulary), dtype=np.int32)
    states = _states(corpus.arrays, weights, *corpus.arrays.first_candidate[:2])
    room = np.zeros((2, len(every) * len(states.slot)))
    lattice = _lattice(
        len(every), states, room, room[0].astype(np.int32), room[0].astype(np.uint32)
    )
    _emit(lattice, every, states, alignment.links, weights, np.full_like(every, -1))
    records = dataset.examples[0].records
    fields = [(record, field) for record in records for field in range(-1, len(record.fields))]
    compared = 0
    for state, (record, field) in enumerate(fields):
        for word in rules.words(record, field, 3):
            if word.token != HOLE and word.token in corpus.vocabulary:
                assert word.chance == pytest.approx(
                    lattice.emit[corpus.vocabulary[word.token], state], 0.01
                )
                compared += 1
    assert compared > len(fields)


@pytest.fixture(scope="module")
def flights(registry):
    return nlgkit.train(domain="atis", learner="hypergraph", options=WORDS, registry=registry)


def query(*fields):
    search = Record("search", (Field("typed", "lambda"), Field("what", "flight")))
    return Record("flight", tuple(Field(*each) for each in fields)), search


def test_every_text_has_the_predicted_length_and_each_value_once(flights):
    records, engine = query(("from", "quarn"), ("to", "zell")), flights.engine
    length = engine.lengths.mean + sum(engine.lengths.share(r, engine.traits) for r in records)
    texts = [tokenise(text) for text in flights.variants(records, 10)]
    assert [(len(t), t.count("quarn"), t.count("zell")) for t in texts] == [
        (round(length), 1, 1)
    ] * 10


def test_what_it_cannot_say_is_reported(flights):
    assert flights.explain(query(("from", "oslo"), ("pet", "cat"))).unsaid == ("pet",)
    with pytest.raises(nlgkit.CannotSayError, match="no words"):
        flights.generate([Record("ferry")])


@pytest.mark.parametrize("domain", ["atis", "robocup", "table"])
def test_conformance(registry, domain):
    assert check_learner("hypergraph", domain, options=WORDS, registry=registry) is None


def bleu(corpus, domain, **options):
    options |= WORDS
    return nlgkit.run(domain, "hypergraph", data=corpus(domain), options=options).scores["bleu"]


@pytest.mark.targets
def test_the_published_result_on_atis(corpus):
    assert bleu(corpus, "atis") >= max(26.8, bleu(corpus, "atis", k=1) + 8)
