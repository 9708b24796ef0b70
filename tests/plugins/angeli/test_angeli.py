import numpy as np
import pytest
from scipy.special import softmax

import nlgkit
from nlgkit_align.pieces import Phrase
from nlgkit_angeli import classifier
from nlgkit_angeli.classifier import decision, hashed, logits
from nlgkit_angeli.consensus import consensus
from nlgkit_angeli.kernels import update
from nlgkit_angeli.templates import Filled


def test_an_update_follows_the_gradient_of_the_log_likelihood():
    choice = decision(
        ["a", "b"], ["x", "y", "y"], [hashed("c"), hashed(""), hashed("d")], [1, 0, 2.0]
    )
    weights = np.random.default_rng(0).normal(0, 0.3, 64)

    def likelihood(at):
        return np.log(softmax(logits(at, choice))[1])

    numeric = [
        (likelihood(weights + s) - likelihood(weights - s)) / 2e-6 for s in np.eye(64) * 1e-6
    ]
    # With so large a history, AdaGrad's step is the gradient times rate / 1000.
    moved = weights.copy()
    update(moved, np.full(64, 1e6), 1, 1000.0, *choice)
    assert np.count_nonzero(numeric) > 4
    np.testing.assert_allclose(moved - weights, numeric, atol=1e-5)


def test_training_finds_the_conditional_frequencies():
    day, night = (decision([each], ["high", "low"]) for each in ("day", "night"))
    examples = [(day, 0)] * 300 + [(day, 1)] * 100 + [(night, 1)] * 400
    weights = classifier.train(examples, 5, 0)
    assert softmax(logits(weights, day))[0] == pytest.approx(0.75, abs=0.02)
    assert softmax(logits(weights, night))[1] > 0.95


def test_a_run_on_forecasts_selects_and_words_them():
    scores = nlgkit.run("weathergov", "angeli").scores
    assert min(scores["bleu"], scores["selection_f1"]) > 75


def test_variants_of_one_wording_do_not_split_its_vote():
    texts = ["kicks to", "passes to", "passes back to", "passes out to"]
    templates = [Filled(text, (0,), (Phrase(tuple(text.split())),)) for text in texts]
    assert consensus(templates, np.log([0.35, 0.25, 0.2, 0.2])).argmax() == 1
    assert consensus(templates, np.log([0.85, 0.05, 0.05, 0.05])).argmax() == 0


@pytest.mark.targets
def test_robocup(corpus):
    assert nlgkit.run("robocup", "angeli", data=corpus("robocup")).scores["bleu"] >= 28.7
