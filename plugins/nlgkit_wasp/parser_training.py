"""Training the parser: conditional likelihood with hidden derivations, L-BFGS, a Gaussian prior.

Where we differ from Wong & Mooney (2006):

- Besides their features (rules, and the words left in gaps) there are some that rules share, so
  that a rule seen once has a sensible weight.
- A sentence is trained without the rules that came from it alone, if it can still be parsed.
- Having no parse is one more derivation, of score 0, so that a weak parse has a low probability.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from nlgkit_wasp import chart
from nlgkit_wasp.aligned import AlignedCorpus
from nlgkit_wasp.alignment import Sentence, Words
from nlgkit_wasp.lexicon import Lexicon
from nlgkit_wasp.naming import spelled
from nlgkit_wasp.parser import ChartParser, factors
from nlgkit_wasp.rules import Extraction, Rule
from nlgkit_wasp.synchronous import MAX_WORDS, SynchronousGrammar, copy_rule
from nlgkit_wasp.trees import Fragment, concepts_of, symbol_of

_ALIGNMENTS = 10
_VARIANCE = 1.0
_STEPS = 60
# Brings the lexical weights near the scale of the counting features.
_LEXICAL_SCALE = 0.3
# On large data these bound time and memory. Rules come from an even sample of the pairs, each
# fragment keeps its commonest patterns, and the weights are fitted on as many charts as fit.
_MAX_SIZE = 200_000  # words times productions
_MAX_PATTERNS = 1_000
_MAX_EDGES = 6_000_000

_NO_PARSE = np.array([[chart.ROOT, chart.ONE, chart.ONE, 0]], np.int32)

Features: TypeAlias = dict[Hashable, float]


def train_parser(corpus: AlignedCorpus) -> ChartParser:
    sample = [i for i, each in enumerate(corpus.sentences) if len(each.words) <= MAX_WORDS]
    size = sum(len(corpus.sentences[i].words) * len(corpus.sentences[i].tree) for i in sample)
    sample = sample[:: 1 + size // _MAX_SIZE]
    counts, sources = _extract(corpus, sample)
    known = dict.fromkeys(_known_rules(corpus))
    patterns: dict[Fragment, list[Rule]] = defaultdict(list)
    for rule in known | dict.fromkeys(sorted(counts, key=lambda rule: -counts[rule])):
        words, concepts = tuple(rule.words), concepts_of(rule.fragment)
        if rule in known or not corpus.naming.names_another(words, concepts):
            patterns[rule.fragment].append(rule)
    rules = [rule for own in patterns.values() for rule in own[:_MAX_PATTERNS]]
    private: dict[Words | None, list[int]] = defaultdict(list)
    for index, rule in enumerate(rules):
        private[None if rule in known else sources[rule]].append(index)
    grammar = SynchronousGrammar(corpus.meanings, rules)
    features = _matrix(_features(grammar, known, corpus.lexicon))
    charts = list(_charts(grammar, [corpus.sentences[index] for index in sample], private))
    return ChartParser(grammar, features @ _fit(grammar, features, charts))


def _extract(
    corpus: AlignedCorpus, sample: Iterable[int]
) -> tuple[dict[Rule, float], dict[Rule, Words | None]]:
    """Each rule's count, and the text that it came from if there is only one."""
    counts: dict[Rule, float] = defaultdict(float)
    sources: dict[Rule, Words | None] = {}
    # A rule guesses an argument that it does not say. A field of the user's, such as an id, is
    # guessed only where the wording around it can tell.
    guessed = {
        role
        for role, symbol in corpus.lexicon.optional.items()
        if not corpus.meanings.induced or symbol in corpus.naming.nameless
    }
    for index in sample:
        sentence = corpus.sentences[index]
        # The generator's alignment comes first, so that what is generated can be parsed.
        alignments = [(corpus.alignments[index], 1.0), *corpus.aligner.best(index, _ALIGNMENTS)]
        for rank, (links, share) in enumerate(alignments):
            extraction = Extraction(sentence, links, guessed, corpus.naming.nameless)
            for rule in extraction.for_parsing(gaps=rank > 0):
                counts[rule] += share * sentence.weight
                if sources.setdefault(rule, sentence.words) != sentence.words:
                    sources[rule] = None
    return counts, sources


def _known_rules(corpus: AlignedCorpus) -> Iterator[Rule]:
    """The rules that need no example: given names, copied constants and wildcards."""
    for concept in corpus.meanings.constants.values():
        yield from (Rule((concept,), name) for name in corpus.given.get(concept, ()))
        unlearned = corpus.meanings.induced or concept not in corpus.naming.names
        if unlearned and symbol_of(concept) in corpus.naming.copied and spelled(concept):
            yield Rule((concept,), spelled(concept))
    yield from map(copy_rule, corpus.meanings.wildcards)


def _features(
    grammar: SynchronousGrammar, known: Container[Rule], lexicon: Lexicon
) -> Iterator[Features]:
    """The features of each label: none, then the rules, the gaps and the uses."""
    yield {}
    for number, rule in enumerate(grammar.rules):
        concepts = concepts_of(rule.fragment)
        names: list[Hashable] = [number, "rule"]
        # A word that a pattern takes is a word that is not in a gap.
        for word in rule.words:
            names += ["word", ("word", word), *(("link", word, each) for each in concepts)]
        if rule in known:
            yield dict(Counter([*names, "known"]))
        else:
            forward, backward = lexicon.lexical_weights(rule.words, concepts)
            lexical: Features = {"forward": forward, "backward": backward}
            yield {**Counter(names), **{name: _LEXICAL_SCALE * x for name, x in lexical.items()}}
    for number, rule in enumerate(grammar.rules):
        for at in range(len(rule.pattern)):
            around = tuple(isinstance(each, str) for each in rule.pattern[at : at + 2])
            names = ["gap", ("gap", around), ("gap", number, at), ("gap", rule.fragment[0])]
            yield dict.fromkeys(names, 1.0)
    for use in grammar.uses:
        names = [("fragment", use.fragment)]
        for node in filter(None, use.nodes):
            names += ["production", ("production", node), ("signature", node[1])]
        yield dict(Counter(names))


def _matrix(rows: Iterable[Features]) -> csr_array:
    columns: dict[Hashable, int] = {"rule": 0}
    indices: list[int] = []
    values: list[float] = []
    offsets = [0]
    for row in rows:
        indices += (columns.setdefault(name, len(columns)) for name in row)
        values += row.values()
        offsets.append(len(values))
    return csr_array((values, indices, offsets), (len(offsets) - 1, len(columns)), float)


def _charts(
    grammar: SynchronousGrammar,
    sentences: Iterable[Sentence],
    private: Mapping[Words | None, list[int]],
) -> Iterator[tuple[chart.Integers, float]]:
    """Charts with their weights in the loss: each text's derivations, then its correct ones."""
    by_text: dict[Words, list[Sentence]] = defaultdict(list)
    for each in sentences:
        by_text[each.words].append(each)
    texts, edges = list(by_text), 0
    for index in np.random.default_rng(0).permutation(len(texts)).tolist():
        words = texts[index]
        for barred in (private.get(words, []), []):
            found = (
                (grammar.derivations_of(words, each.tree, barred), each.weight)
                for each in by_text[words]
            )
            if correct := [(own, weight) for own, weight in found if len(own)]:
                break
        if correct and len(every := grammar.derivations(words, barred)):
            yield np.concatenate([every, _NO_PARSE]), sum(weight for _, weight in correct)
            yield from ((own, -weight) for own, weight in correct)
            if (edges := edges + len(every)) > _MAX_EDGES:
                return


def _fit(
    grammar: SynchronousGrammar, features: csr_array, charts: Sequence[tuple[chart.Integers, float]]
) -> chart.Reals:
    start = np.zeros(features.shape[1])
    if not charts:
        return start
    edges = np.concatenate([own for own, _ in charts])
    first_edge = np.cumsum([0, *(len(own) for own, _ in charts)])
    weights = np.array([weight for _, weight in charts])

    def loss(parameters: chart.Reals) -> tuple[float, chart.Reals]:
        scaled = factors(grammar, features @ parameters)
        counts = np.zeros(len(scaled))
        totals = chart.inside_outside(edges, first_edge, weights, scaled, counts)
        likelihood = (weights * np.log(totals.clip(1e-300, 1e300))).sum()
        prior = (parameters**2).sum() / (2 * _VARIANCE)
        return likelihood + prior, features.T @ counts[: grammar.labels] + parameters / _VARIANCE

    # BLAS's threads gain nothing on these vectors, and wait long for each other on a busy machine.
    with threadpool_limits(1, "blas"):
        fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return np.asarray(fitted.x)
