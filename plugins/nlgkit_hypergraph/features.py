"""The reranker's features, after Konstas & Lapata (ACL 2012), and the gain that it seeks.

They are the generator's score, rule counts, word and field n-grams up to three, words per field,
fields per record, repeated n-grams and length.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from nlgkit.records import Record
from nlgkit_align.generator import class_tokens
from nlgkit_align.pieces import Phrase, Piece, slot_of
from nlgkit_align.traits import Traits
from nlgkit_hypergraph.grammar import InputGrammar

_BLEU_ORDER = 4
_ORDERS = (1, 2, 3)
_START, _END = "<s>", "</s>"


class Features(NamedTuple):
    """A feature is listed once for each time that it holds."""

    # Those of one edge of the forest, which the search sees.
    local: list[str]
    # Those that span edges.
    whole: list[str]


def features(records: Sequence[Record], pieces: Sequence[Piece], traits: Traits) -> Features:
    slots = [slot_of(records[piece.record], piece.field) for piece in pieces]
    phrases = [class_tokens(traits, records[p.record], p.field, p.phrase) for p in pieces]
    local = [_step(*pair) for pair in pairwise([_START, *slots, _END])]
    for slot, piece, tokens in zip(slots, pieces, phrases, strict=True):
        local += _leaf(slot, piece.phrase, tokens)
    whole = [f"field {gram}" for gram in _ngrams([_START, *slots, _END], 3)]
    for index, own in groupby(piece.record for piece in pieces):
        whole.append(f"fields {records[index].type} {len(list(own))}")
    words = [_START, *chain(*phrases), _END]
    for order in _ORDERS:
        grams = Counter(_ngrams(words, order))
        whole += [f"repeat {order}"] * (grams.total() - len(grams))
        grams.subtract(gram for tokens in phrases for gram in _ngrams(tokens, order))
        whole += [f"word {gram}" for gram in grams.elements()]
    return Features(local, whole)


def reweigh(
    weights: Mapping[str, float], traits: Traits, records: Sequence[Record], grammar: InputGrammar
) -> InputGrammar:
    """The grammar with the weights of the local features added to its leaves and steps."""
    states = []
    for index, state in zip(grammar.records, grammar.states, strict=True):
        leaves = []
        for leaf in state.leaves:
            tokens = class_tokens(traits, records[index], state.field, leaf.phrase)
            bonus = weigh(weights, _leaf(state.slot, leaf.phrase, tokens))
            leaves.append(leaf._replace(log_prob=leaf.log_prob + bonus))
        states.append(state._replace(leaves=leaves))
    slots = [state.slot for state in states]
    steps = [[weights.get(_step(a, b), 0.0) for b in [*slots, _END]] for a in [*slots, _START]]
    return InputGrammar(states, grammar.records, grammar.steps + steps)


def weigh(weights: Mapping[str, float], names: Iterable[str]) -> float:
    return sum(weights.get(name, 0.0) for name in names)


def _leaf(slot: str, phrase: Phrase, tokens: Sequence[str]) -> list[str]:
    found = [f"rule {slot} {phrase}", f"words {slot} {len(phrase.frame)}", f"field {slot}"]
    found += [f"word {gram}" for order in _ORDERS for gram in _ngrams(tokens, order)]
    return found + ["length"] * len(tokens)


def _step(before: str, after: str) -> str:
    return f"field {before} {after}"


def gains(candidates: Sequence[Sequence[str]], reference: Sequence[str]) -> list[float]:
    """Each candidate's sentence BLEU, smoothed by one more of each n-gram and of the reference."""
    wanted = [Counter(_ngrams(reference, n)) for n in range(1, _BLEU_ORDER + 1)]
    scores = []
    for words in candidates:
        log_bleu = min(0.0, 1 - (len(reference) + 1) / len(words))
        for order, theirs in enumerate(wanted, 1):
            ours = Counter(_ngrams(words, order))
            log_bleu += math.log(((ours & theirs).total() + 1) / (ours.total() + 1)) / _BLEU_ORDER
        scores.append(math.exp(log_bleu))
    return scores


def _ngrams(tokens: Sequence[str], order: int) -> list[str]:
    return [" ".join(tokens[i : i + order]) for i in range(len(tokens) - order + 1)]
