import math
from functools import partial
from itertools import pairwise, permutations, product

import numpy as np
import pytest

import nlgkit
from nlgkit_align.pieces import Phrase
from nlgkit_hypergraph.features import features, gains, reweigh, weigh
from nlgkit_hypergraph.forests import unroll
from nlgkit_hypergraph.grammar import FieldState, InputGrammar, Leaf
from nlgkit_hypergraph.learner import repeats_trigram
from nlgkit_hypergraph.reranker import Choice, perceptron


def random_grammar(rng):
    states = []
    for field in range(3):
        phrases = [(f"s{field}p{i}",) * rng.integers(1, 3) for i in range(2)]
        leaves = [Leaf(Phrase(words), words, -rng.random()) for words in phrases]
        states.append(FieldState(field, f"slot{field}", leaves, required=rng.random() < 0.4))
    return InputGrammar(states, [0, 0, 0], -2 * rng.random((4, 4)))


@pytest.mark.parametrize("seed", range(8))
def test_the_forest_holds_every_text_of_the_grammar_with_its_score(seed, registry):
    grammar, length, weight = random_grammar(np.random.default_rng(seed)), 4.2, 0.3
    required = {i for i, state in enumerate(grammar.states) if state.required}
    expected = {}
    for path in (path for n in (1, 2, 3) for path in permutations(range(3), n)):
        for leaves in product(*(grammar.states[i].leaves for i in path)):
            words = tuple(word for leaf in leaves for word in leaf.tokens)
            score = sum(grammar.steps[step] for step in pairwise([-1, *path, -1]))
            score += sum(leaf.log_prob for leaf in leaves) - weight * abs(len(words) - length)
            if required <= set(path):
                expected[words] = score

    forest, pieces = unroll(grammar, length, 2.0, weight)
    found = registry.decoder("cube").decode(forest, 200, beam=400)

    assert {each.words: each.score for each in found} == pytest.approx(expected)
    for each in found:
        labels = [forest.labels[edge] for edge in each.edges]
        assert sum((pieces[i].phrase.frame for i in labels if i >= 0), ()) == each.words


@pytest.fixture(scope="module")
def forecasts(registry):
    domain = registry.domain("weathergov")
    items = domain.folds(nlgkit.Source(domain.sample))[0].items
    return nlgkit.train(domain="weathergov", learner="hypergraph"), items


def test_content_is_selected_by_value(forecasts):
    model, items = forecasts
    gusty = [item.records[4].get("max").value > 0 for item in items]
    assert 0 < sum(gusty) < len(items)
    assert ["gusting" in model.generate(item.records) for item in items] == gusty


def test_length_is_predicted_from_the_records(forecasts):
    model, items = forecasts
    lengths, traits = model.engine.lengths, model.engine.phrasing.wording.traits
    predicted = [sum(lengths.share(each, traits) for each in item.records) for item in items]
    assert np.corrcoef(predicted, [len(item.references[0]) for item in items])[0, 1] > 0.9


def test_one_best_leaves_out_the_language_model(forecasts, tmp_path):
    model, items = forecasts
    model.save(tmp_path / "model.nlg")

    def best_score(**options):
        engine = nlgkit.load(tmp_path / "model.nlg", options=options).engine
        return engine.derive(items[0].records, 1)[0].score

    assert best_score(k=1, lm_weight=0) == best_score(k=1, lm_weight=5)
    assert best_score(k=2, lm_weight=0) > best_score(k=2, lm_weight=5)


def test_repeated_trigrams_are_found():
    assert repeats_trigram("To and fro, to and fro")
    assert not repeats_trigram("to and fro, to and back")


def test_gains_are_smoothed_sentence_bleu():
    same, near, far = gains([[*"abcd"], [*"abcx"], [*"wxyz"]], [*"abcd"])
    assert same > near > far
    assert near == pytest.approx(math.exp(-1 / 4) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)


def test_the_search_adds_the_weights_of_the_local_features(forecasts):
    model, items = forecasts
    records, traits = items[0].records, model.engine.phrasing.wording.traits
    plain = {tuple(each.pieces): each.score for each in model.engine.derive(records, 40)}
    names = sorted({name for pieces in plain for name in features(records, pieces, traits).local})
    weights = dict(zip(names, np.random.default_rng(0).normal(0, 0.02, len(names)), strict=True))
    found = model.engine.derive(records, 40, partial(reweigh, weights, traits, records))
    known = [each for each in found if tuple(each.pieces) in plain]
    assert known
    for pieces, score in known:
        bonus = weigh(weights, features(records, pieces, traits).local)
        assert score == pytest.approx(plain[tuple(pieces)] + bonus)


def test_the_perceptron_overturns_the_generators_choice():
    choice = Choice(
        np.array([0, 2, 1, 2]), np.array([0, 2, 4]), np.array([0, -1.0]), np.array([0.1, 0.9])
    )
    worse, better, shared = perceptron([choice] * 20, 3, 2, np.random.default_rng(0))
    assert better - 1 > worse
    assert shared == 0


@pytest.mark.targets
def test_robocup(corpus):
    run = partial(nlgkit.run, "robocup", data=corpus("robocup"))
    assert 30.9 <= run("hypergraph").scores["bleu"] < run("hypergraph-rerank").scores["bleu"]
