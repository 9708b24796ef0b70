import itertools
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from nlgkit import Grammar
from nlgkit.data.grammar import Derivation
from nlgkit_krisp.classifiers import feature_matrix, fit_classifiers, fit_sigmoid
from nlgkit_krisp.meanings import Concept, Label, Meanings
from nlgkit_krisp.names import Name, Names
from nlgkit_krisp.reader import Reader
from nlgkit_krisp.rules import FLOOR, SLACK, WORDLESS, Rules
from nlgkit_krisp.subsequences import DECAY, LONGER, WINDOW

GRAMMAR = Grammar.read(
    [
        "*n:S -> ({ ask ( *n:X ) })",
        "*n:X -> ({ near ( *n:X ) })",
        "*n:X -> ({ but ( *n:X , *n:X ) })",
        "*n:X -> ({ id ( *n:Y ) }) zero-fertility",
        "*n:X -> ({ all })",
        "*n:Y -> ({ ely })",
    ]
)
ELY = Derivation(5)


def kernel_by_definition(s, t):
    def weights(text):
        found = Counter()
        for n in (1, 2, 3):
            for at in itertools.combinations(range(len(text)), n):
                if (extent := at[-1] - at[0] + 1) <= WINDOW:
                    found[tuple(text[i] for i in at)] += DECAY ** (extent - n) * LONGER ** (n - 1)
        return found

    of_s, of_t = weights(s), weights(t)
    return sum(weight * of_t[key] for key, weight in of_s.items())


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)
    words = [rng.choices("abcd", k=rng.randint(1, 10)) for _ in range(25)]
    reader = Reader.learn(Names(GRAMMAR, ()), frozenset(), words)
    return reader, [reader.read(each) for each in words]


def test_products_of_feature_rows_are_the_normalised_kernel(texts):
    reader, sentences = texts
    phrases = [each.words for each in sentences]
    gram = np.array([[kernel_by_definition(s, t) for t in phrases] for s in phrases])
    matrix, norms = feature_matrix(phrases, reader.keys), np.sqrt(gram.diagonal())
    assert (matrix @ matrix.T).toarray() == pytest.approx(gram / np.outer(norms, norms))


def test_every_span_is_scored_as_if_it_stood_alone(texts):
    reader, sentences = texts
    matrix = feature_matrix([each.words for each in sentences], reader.keys)
    has = np.array([[word in each.words for each in sentences] for word in (1, 2)], float)
    fitted = fit_classifiers(matrix, zip(has, 1 - has, strict=True), 1.0)
    dense = np.zeros((len(reader.keys), 2))
    features = np.repeat(np.arange(len(dense)), np.diff(fitted.first_entry))
    dense[features, fitted.labels] = fitted.coefficients
    for sentence, truth in zip(sentences, has.T, strict=True):
        chances = fitted.chances(sentence)
        assert (chances[0, -1].round() == truth).all()
        for first, last in zip(*np.triu_indices(len(chances)), strict=True):
            row = feature_matrix([sentence.words[first : last + 1]], reader.keys)
            odds = (row @ dense)[0] + fitted.biases
            assert chances[first, last] == pytest.approx(1 / (1 + np.exp(-odds)), abs=1e-4)


@pytest.mark.filterwarnings("ignore:.C. was deprecated:FutureWarning")
def test_the_sigmoid_is_logistic_regression_on_platts_targets():
    rng = np.random.default_rng(0)
    truth, weights = rng.random(200) < 0.2, rng.uniform(0.2, 2, 200)
    margins = rng.normal(2.0 * truth - 1)
    yes, no = weights[truth].sum(), weights[~truth].sum()
    targets = np.where(truth, (yes + 1) / (yes + 2), 1 / (no + 2))
    oracle = LogisticRegression(C=1e9).fit(
        np.tile(margins, 2)[:, None],
        np.arange(400) < 200,
        np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    expected = (oracle.coef_[0, 0], oracle.intercept_[0])
    assert fit_sigmoid(margins, truth, weights) == pytest.approx(expected, abs=0.01)


def brute_force(meanings, chances, name, floor):
    """The probability of the best derivation of each MR that is up to four productions deep."""

    def chance(label, first, last):
        return chances[first, last, meanings.labels[label]]

    def layouts(production):
        head = meanings.head(production)
        for order in meanings.orders(production):
            yield order, order, WORDLESS if head else 1.0
            for at in range(len(order) + 1 if head else 0):
                yield order, (*order[:at], head, *order[at:]), 1.0

    def part_trees(production, part, first, last, depth):
        if isinstance(part, int):
            return trees(meanings.children(production)[part], first, last, depth - 1).items()
        return [(None, chance(part, first, last))]

    @cache
    def trees(symbol, first, last, depth):
        if symbol == "Y":
            return {ELY: SLACK ** (last - first)} if first <= name <= last else {ELY: floor}
        found = {}
        for production in GRAMMAR.by_lhs[symbol] if depth else ():
            for order, parts, factor in layouts(production):
                own = factor * chance(Label(Concept(production), order), first, last)
                for cuts in itertools.combinations(
                    range(first + 1, last + 1), max(0, len(parts) - 1)
                ):
                    spans = zip(parts, [first, *cuts], [*cuts, last + 1], strict=False)
                    options = [part_trees(production, p, i, j - 1, depth) for p, i, j in spans]
                    for choice in itertools.product(*options):
                        chosen = dict(zip(parts, (tree for tree, _ in choice), strict=True))
                        tree = Derivation(production, tuple(chosen[i] for i in range(len(order))))
                        score = own * np.prod([p for _, p in choice])
                        found[tree] = max(score, found.get(tree, 0))
        return found

    return trees("S", 0, len(chances) - 1, 4)


@pytest.mark.parametrize("seed", range(20))
def test_the_search_agrees_with_brute_force(seed):
    rng, size = np.random.default_rng(seed), 1 + seed % 4
    meanings = Meanings(GRAMMAR, map(Concept, range(5)))
    chances, at = rng.random((size, size, len(meanings.labels))) ** 3, int(rng.integers(size))
    expected, names = brute_force(meanings, chances, at, 0), [Name(ELY, at, at)]
    probability, best = Rules(meanings).parse(chances, names)
    assert probability == pytest.approx(max(expected.values()))
    assert probability == pytest.approx(expected[best])
    # Held to one MR, the search may place a constant where its name is not.
    for tree, score in list(brute_force(meanings, chances, at, FLOOR).items())[::7]:
        assert Rules(meanings, tree).spans(chances, names)[0] == pytest.approx(score, 1e-6, 0)
