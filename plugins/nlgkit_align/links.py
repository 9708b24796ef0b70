"""Which words each value may emit. All other words come from its field's general distribution."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit.records import Number, Value
from nlgkit_align.corpus import Corpus, Indices, indices
from nlgkit_align.values import Way, read_number, spellings, spoken_numbers

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A word may name a category if its odds are this many times higher with it than without, and a
# G-test agrees. A rare value would otherwise soak up all the words of its few texts.
_MIN_ODDS_RATIO = 2.0
_MIN_G = 7.0
# A far stronger tie to another value explains a weak one away.
_MIN_G_SHARE = 0.03
_MAX_NAMING_WORDS = 30
# A word is claimed if this share of its texts has a value that it copies, or a rare one it names.
_CLAIM, _RARE_VALUE = 0.7, 0.1


class Links(NamedTuple):
    """(value, word) pairs, sorted by value."""

    first_link: Indices  # [values + 1]
    value: Indices
    word: Indices
    # [links, ways]. Above 0 where the way applies: a G statistic, a probability or the noise.
    ways: NDArray[np.float64]
    claimed: NDArray[np.bool_]  # [words]


def find_links(corpus: Corpus) -> Links:
    numerals: dict[float, list[int]] = defaultdict(list)
    for token, word in corpus.vocabulary.items():
        if (number := read_number(token)) is not None:
            numerals[number].append(word)
    has, says = _incidences(corpus)
    found = [(value, word, Way.NAMED, g) for value, word, g in _associations(corpus, has, says)]
    for index, value in enumerate(corpus.values):
        if corpus.copies:
            found += [
                (index, corpus.vocabulary[token], way, share)
                for token, way, share in _copies(value)
                if token in corpus.vocabulary
            ]
        if isinstance(value, Number):
            found += [
                (index, word, way, abs(said - value.value) if way >= Way.PLUS else 1.0)
                for way, said in spoken_numbers(value.value)
                for word in numerals.get(said, ())
            ]
    table = np.array(found, np.float64).reshape(-1, 4)
    pairs, link = np.unique(table[:, :2].astype(np.int32), axis=0, return_inverse=True)
    ways = np.zeros((len(pairs), len(Way)))
    ways[link.ravel(), table[:, 2].astype(int)] = table[:, 3]
    # A word that is copied is no learned name, of its own value or of another.
    copies = ways[:, Way.COPY] > 0
    ways[ways[:, Way.PART] > 0, Way.NAMED] = 0
    ways[copies | _claimed(pairs[copies], has, says)[pairs[:, 1]], Way.NAMED] = 0
    first = np.searchsorted(pairs[:, 0], np.arange(len(corpus.values) + 1))
    rare = has.sum(0)[pairs[:, 0]] <= _RARE_VALUE * len(corpus.texts)
    claims = pairs[copies | (ways[:, Way.NAMED] > 0) & rare]
    claimed = _claimed(claims, has, says)
    return Links(indices(first), indices(pairs[:, 0]), indices(pairs[:, 1]), ways, claimed)


def _copies(value: Value) -> Iterator[tuple[str, Way, float]]:
    items = len(value) if isinstance(value, tuple) else 1
    for tokens in spellings(value):
        yield " ".join(tokens), Way.COPY, 1 / items
        if len(tokens) > 1 and not isinstance(value, Number):
            yield from ((token, Way.PART, 1 / items / len(tokens)) for token in tokens)


def _incidences(corpus: Corpus) -> tuple[csr_array, csr_array]:
    """[texts, values] and [texts, words]: 1 where a text's records have a value, or it a word."""
    from scipy.sparse import csr_array

    def incidence(members: Indices, first: Indices, width: int) -> csr_array:
        shape = (len(first) - 1, width)
        matrix = csr_array((np.ones(len(members)), members, first), shape, copy=True)
        matrix.sum_duplicates()
        return matrix.sign()

    arrays = corpus.arrays
    # Column 0 takes the null fields.
    holds = incidence(arrays.state_value + 1, arrays.first_state, len(corpus.values) + 1)[:, 1:]
    has = incidence(arrays.candidates, arrays.first_candidate, len(corpus.records)) @ holds
    return has.sign(), incidence(arrays.words, arrays.first_word, len(corpus.vocabulary))


def _claimed(pairs: Indices, has: csr_array, says: csr_array) -> NDArray[np.bool_]:
    """The words that seldom occur without a value that they are paired with."""
    from scipy.sparse import csr_array

    paired = csr_array((np.ones(len(pairs)), pairs.T), (has.shape[1], says.shape[1]))
    return np.asarray((has @ paired).multiply(says).sign().sum(0) >= _CLAIM * says.sum(0))


def _associations(
    corpus: Corpus, has: csr_array, says: csr_array
) -> Iterator[tuple[int, int, float]]:
    """The (category, word) pairs that go together far more often than by chance, with their G."""
    has = has.multiply(np.array([isinstance(value, str) for value in corpus.values], float))
    together = (has.T @ says).tocoo()
    value, word, both = together.row, together.col, together.data
    texts, with_value, with_word = len(corpus.texts), has.sum(0)[value], says.sum(0)[word]
    only_value, only_word = with_value - both, with_word - both
    neither = texts - both - only_value - only_word
    cells = _mass(both, only_value, only_word, neither, texts)
    g = 2 * (cells - _mass(with_value, texts - with_value, with_word, texts - with_word))
    likelier = both * neither >= _MIN_ODDS_RATIO * only_value * only_word
    strongest = np.zeros(len(corpus.vocabulary))
    np.maximum.at(strongest, word[likelier], g[likelier])
    strong = g >= np.maximum(_MIN_G, _MIN_G_SHARE * strongest[word])
    kept = np.flatnonzero((both >= 2) & likelier & strong)
    kept = kept[np.lexsort((word[kept], -g[kept], value[kept]))]
    rank = np.arange(len(kept)) - np.searchsorted(value[kept], value[kept])
    kept = kept[rank < _MAX_NAMING_WORDS]
    yield from zip(value[kept].tolist(), word[kept].tolist(), g[kept].tolist(), strict=True)


def _mass(*counts: NDArray[np.float64] | int) -> NDArray[np.float64]:
    return np.asarray(sum(count * np.log(np.maximum(count, 1)) for count in counts))
