"""The parser's chart against an enumeration of every derivation."""

import math
import random
from collections import defaultdict

import numpy as np
import pytest

from nlgkit import Grammar
from nlgkit.data.production import Derivation
from nlgkit_wasp import chart
from nlgkit_wasp.parser import ChartParser, factors
from nlgkit_wasp.rules import Rule
from nlgkit_wasp.synchronous import SynchronousGrammar
from nlgkit_wasp.trees import Meanings

GRAMMAR = Grammar.read(
    [
        "*n:S -> ({ top ( *n:E ) })",
        "*n:E -> ({ f ( *n:E ) })",
        "*n:E -> ({ g ( *n:E , *n:N ) })",
        "*n:E -> ({ id ( *n:N ) }) zero-fertility",
        "*n:N -> ({ x })",
        "*n:N -> ({ y })",
    ]
)
FRAGMENTS = [
    ("top ( *n: )", None),
    ("f ( *n: )", None),
    ("g ( *n: , *n: )", None, None),
    ("id ( *n: )", None),
    ("N\tx",),
    ("N\ty",),
]
UNARY = (0, 3)


def random_case(seed):
    """Rules with the index of their production, random weights, and a sentence."""
    rng = random.Random(seed)
    rules = {}
    for index, fragment in enumerate(FRAGMENTS):
        for attempt in range(2):
            words = 0 if index in UNARY and not attempt else rng.choice([1, 1, 2])
            pattern = [*range(len(fragment) - 1), *rng.choices("ab", k=words)]
            rng.shuffle(pattern)
            rules[Rule(fragment, tuple(pattern))] = index
    grammar = SynchronousGrammar(Meanings(GRAMMAR), list(rules))
    scores = np.array([0, *(rng.gauss(0, 1) for _ in range(grammar.labels - 1))])
    return rules, ChartParser(grammar, scores), tuple(rng.choices("aabbc", k=rng.randint(1, 6)))


def enumerate_derivations(rules, parser, words):
    """(MR, labels) for every derivation."""
    uses = {
        u.fragment: parser.grammar.first_use_label + i for i, u in enumerate(parser.grammar.uses)
    }
    gaps = np.cumsum([1 + len(rules), *(len(rule.pattern) for rule in rules)])

    def spanning(symbol, i, j):
        for number, (rule, index) in enumerate(rules.items()):
            production = GRAMMAR.productions[index]
            if production.lhs == symbol and len(rule.pattern) <= j - i:
                for filled, labels in rest(number, rule, production, 0, i, j):
                    children = tuple(filled[slot] for slot in sorted(filled))
                    yield Derivation(index, children), [1 + number, uses[rule.fragment], *labels]

    def rest(number, rule, production, dot, i, j):
        symbol, left = rule.pattern[dot], len(rule.pattern) - dot - 1
        for end in range(i + 1, j - left + 1) if left else [j]:
            if isinstance(symbol, str):
                heads = [({}, [])] if words[i:end] == (symbol,) else []
            else:
                heads = [({symbol: d}, s) for d, s in spanning(production.children[symbol], i, end)]
            for filled, labels in heads:
                if not left:
                    yield filled, labels
                for start in range(end, j) if left else ():
                    for more, later in rest(number, rule, production, dot + 1, start, j):
                        yield filled | more, labels + [gaps[number] + dot] * (start - end) + later

    spans = [(i, j) for i in range(len(words)) for j in range(i + 1, len(words) + 1)]
    return [(GRAMMAR.record(d), labels) for i, j in spans for d, labels in spanning("S", i, j)]


@pytest.mark.parametrize("seed", range(40))
def test_parses_probabilities_and_expected_counts_equal_brute_force(seed):
    rules, parser, words = random_case(seed)
    found = enumerate_derivations(rules, parser, words)
    if not found:
        assert parser.parse(words) is None
        return
    weights = [math.exp(parser.scores[labels].sum()) for _, labels in found]
    chances, expected = defaultdict(float), np.zeros(parser.grammar.labels)
    for (record, labels), weight in zip(found, weights, strict=True):
        chances[record] += weight / (sum(weights) + 1)
        np.add.at(expected, labels, weight / sum(weights))

    record, chance = parser.parse(words)
    best = max(w for (each, _), w in zip(found, weights, strict=True) if each == record)
    assert best == pytest.approx(max(weights))
    assert chance == pytest.approx(chances[record])
    trees = [parser.grammar.meanings.tree(each) for each in chances]
    assert parser.probabilities(words, trees) == pytest.approx(list(chances.values()))

    edges, counts = parser.grammar.derivations(words), np.zeros(parser.grammar.labels)
    scaled = factors(parser.grammar, parser.scores)
    chart.inside_outside(edges, np.array([0, len(edges)]), np.ones(1), scaled, counts)
    assert counts[1:] == pytest.approx(expected[1:])


def test_most_random_cases_have_several_readings():
    cases = [enumerate_derivations(*random_case(seed)) for seed in range(40)]
    assert sum(len({record for record, _ in found}) > 2 for found in cases) >= 15
