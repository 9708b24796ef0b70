"""Vetting the loop's matching before WASP learns its wordings from it. This is not in the papers.

The loop matches every comment that it can, so an event also collects comments on something that
the log does not record, and a rare event has too few comments to outvote them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import combinations, product

from nlgkit import Example, Record
from nlgkit.text import tokenise
from nlgkit_align.sides import Reading
from nlgkit_wasp.aligned import AlignedCorpus
from nlgkit_wasp.alignment import Words

# With more, one odd comment would outweigh all the others that name its player.
_MOST_GAIN = 2
# A slip is this much rarer than the word that was meant, and shares this much of its spelling.
_FAR_COMMONER, _ALIKE = 5, 0.85


def support(
    examples: Iterable[Example], readings: Iterable[Reading], corpus: AlignedCorpus
) -> dict[Reading, float]:
    """A weight for each reading that most uses of its wording bear out.

    A comment uses a wording if it holds those words, names aside. It bears the reading out if it
    names a candidate of that type. "Pink4 intercepts" is no way to say a kick if most comments
    with "intercepts" have no kick of that player's. The readings of one wording share its support,
    so "steals the ball" gains from each "steals the ball from Pink4".
    """
    naming, tree = corpus.naming, cache(corpus.meanings.tree)
    counts = Counter(readings)
    keys = {(w, event): (naming.without_names(w), event.event_type) for w, event in counts}
    matched = Counter(keys[each] for each in counts.elements())
    wordings = {wording for wording, _ in matched}
    used, borne_out = Counter[Words](), Counter[tuple[Words, str]]()
    for example in examples:
        words = tuple(tokenise(example.text))
        rest = naming.without_names(words)
        held = wordings.intersection(rest[i:j] for i, j in combinations(range(len(rest) + 1), 2))
        named = {e.event_type for e in example.records if naming.names_one_of(words, tree(e))}
        used.update(held)
        borne_out.update(product(held, named))
    return {
        reading: counts[reading] * min(_MOST_GAIN, borne_out[key] / matched[key])
        for reading, key in keys.items()
        if 2 * borne_out[key] > used[key[0]]
    }


def without_slips(
    readings: Iterable[tuple[Reading, float]], counts: Mapping[str, int]
) -> Iterator[tuple[Reading, float]]:
    """The readings with their typing slips mended. `counts` are those of the corpus's words.

    "Pink teams scores" is a slip if "Pink team scores" says the same event, and "team" is far
    commoner than "teams". A language model favours the slip, since little else follows "teams".
    """
    readings = list(readings)
    rivals: dict[tuple[Words, Words, Record], set[str]] = defaultdict(set)
    for (words, event), _ in readings:
        for at, word in enumerate(words):
            rivals[words[:at], words[at + 1 :], event].add(word)

    def meant(word: str, others: set[str]) -> str:
        common = [each for each in others if counts[each] >= _FAR_COMMONER * counts[word]]
        return next(iter(common and get_close_matches(word, common, 1, _ALIKE)), word)

    for (words, event), weight in readings:
        places = (rivals[words[:at], words[at + 1 :], event] for at in range(len(words)))
        yield (tuple(map(meant, words, places)), event), weight
