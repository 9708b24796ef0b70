"""The names of constants: those that are given, and those that the alignments keep finding."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from nlgkit import Dataset
from nlgkit.text import tokenise
from nlgkit_wasp.alignment import NULL, Links, Names, Sentence, Words
from nlgkit_wasp.trees import (
    Kind,
    Meanings,
    is_wildcard,
    sole_constant,
    spelling_of,
    symbol_of,
)

# A non-terminal's constants are copied when this share of their mentions hold their spelling.
_COPIED = 0.7
# They have names when this share of their mentions hold one.
_NAMED = 0.7
# A name recurs, and is at least this common relative to its constant's commonest wording.
_RARE_NAME = 0.15
# It occurs with its constant this many times as often as with any one other instead.
_MARGIN = 3

# Constant -> wording -> count.
_Counts: TypeAlias = dict[str, dict[Words, float]]
# Wordings by their first word and their length.
_Index: TypeAlias = dict[str, dict[int, set[Words]]]


def given_names(dataset: Dataset, meanings: Meanings) -> dict[str, list[Words]]:
    """The names in the dataset's lexicon."""
    names: dict[str, list[Words]] = defaultdict(list)
    for production, text in dataset.lexicon:
        if production in meanings.constants and (words := tuple(tokenise(text))):
            names[meanings.constants[production]].append(words)
    return dict(names)


def spelled_names(sentences: Sequence[Sentence], meanings: Meanings) -> dict[str, list[Words]]:
    """A value in the user's own data, or a wildcard's token, is a name for itself.

    The constants of a given grammar are arbitrary symbols, so their spelling is no guide.
    """
    concepts = {n.concept: None for s in sentences for n in s.tree if n.kind is Kind.CONSTANT}
    return {
        concept: [words]
        for concept in concepts
        if is_literal(concept, meanings) and (words := spelled(concept))
    }


def is_literal(constant: str, meanings: Meanings) -> bool:
    return meanings.induced or is_wildcard(symbol_of(constant))


def spelled(constant: str) -> Words:
    return tuple(tokenise(spelling_of(constant)))


class Naming:
    """How the texts mention constants, by the best alignments."""

    def __init__(
        self,
        meanings: Meanings,
        sentences: Sequence[Sentence],
        best: Sequence[Links],
        given: Names,
        nameless: Iterable[str] = (),
    ) -> None:
        mentions: _Counts = defaultdict(lambda: defaultdict(float))
        for each, links in zip(sentences, best, strict=True):
            for index, start, end in _mentions(each, links):
                mentions[each.tree[index].concept][each.words[start:end]] += each.weight
        spellings = {concept: [spelled(concept)] for concept in mentions}
        copying = _balances(mentions, spellings, _COPIED)
        # The non-terminals whose constants are said by their spelling.
        self.copied = [symbol for symbol, balance in copying.items() if balance > 0]
        recurring = {concept: _recurring(own) for concept, own in mentions.items()}
        # Constant -> its names, the commonest first.
        self.names = _unshared(recurring, sentences)
        for concept, names in given.items():
            self.names.setdefault(concept, []).extend(names)
        # A single mention shows nothing either way.
        repeated = {concept: own for concept, own in mentions.items() if sum(own.values()) >= 2}
        naming = _balances(repeated, self.names, _NAMED)
        for each, links in zip(sentences, best, strict=True):
            if (sole := sole_constant(each.tree)) is not None and sole not in links:
                naming[each.tree[sole].signature[0]] -= _NAMED * each.weight
        # The non-terminals whose constants have no names, but change the wording around them.
        self.nameless = {*nameless, *(s for s in naming if naming[s] < 0)} - set(self.copied)
        for concept, own in mentions.items():
            if symbol_of(concept) in self.copied or is_literal(concept, meanings):
                self.names[concept] += spellings[concept]
            # A symbol's one mention is all that is known of it. A literal has its own spelling.
            if not (self.names[concept] or concept in repeated or is_literal(concept, meanings)):
                self.names[concept] = list(own)
        self._telling = self._telling_names(sentences)
        self._cues = _cues(sentences, self.nameless)

    def names_another(self, words: Words, concepts: Sequence[str]) -> bool:
        """Whether the words hold the name of a constant that is not among the concepts."""
        named = (each for each in concepts if symbol_of(each) not in self.nameless)
        own = [name for concept in named for name in self.names.get(concept, ())]
        return any(
            not any(_find(name, longer) >= 0 for longer in own)
            for name in _occurring(self._telling, words)
        )

    def tidy(self, sentence: Sentence, links: Links) -> Links:
        """The alignment with each constant linked to its name alone, or else to nothing.

        Constants collect stray words. These would end up inside names, tie rules to one constant,
        or pass for the mention of a constant that the text leaves out.
        """
        tidied, words = list(links), sentence.words
        alone = sole_constant(sentence.tree) is not None
        for index, start, end in _mentions(sentence, links):
            concept = sentence.tree[index].concept
            nameless = symbol_of(concept) in self.nameless
            # A text cannot be about another constant instead, where the MR has only one.
            if nameless and (alone or not self._cues[concept].isdisjoint(words[start:end])):
                continue
            tidied = [NULL if link == index else link for link in tidied]
            for name in () if nameless else self.names[concept]:
                first = max(0, start - len(name) + 1)
                if (at := _find(name, words[first : end + len(name) - 1])) >= 0:
                    tidied[first + at : first + at + len(name)] = [index] * len(name)
                    break
        return tuple(tidied)

    def _telling_names(self, sentences: Sequence[Sentence]) -> _Index:
        """The names that seldom occur without a constant of theirs, unlike "in" for Indiana."""
        owners = _owners({c: n for c, n in self.names.items() if symbol_of(c) not in self.nameless})
        candidates = _index(owners)
        balances: dict[Words, float] = defaultdict(float)
        for each in sentences:
            for name in _occurring(candidates, each.words):
                meant = any(node.concept in owners[name] for node in each.tree)
                balances[name] += each.weight if meant else -each.weight
        return _index(name for name, balance in balances.items() if balance > 0)


def _mentions(sentence: Sentence, links: Links) -> Iterator[tuple[int, int, int]]:
    """Each constant that has words, with the span from its first to its last."""
    for index, node in enumerate(sentence.tree):
        if node.kind is Kind.CONSTANT and index in links:
            yield index, links.index(index), len(links) - links[::-1].index(index)


def _balances(mentions: _Counts, names: Names, share: float) -> dict[str, float]:
    """For each non-terminal, how many more than this share of its mentions hold a name."""
    balances: dict[str, float] = defaultdict(float)
    for concept, own in mentions.items():
        for words, count in own.items():
            named = any(_find(name, words) >= 0 for name in names[concept])
            balances[symbol_of(concept)] += count * (named - share)
    return balances


def _recurring(counts: dict[Words, float]) -> list[Words]:
    least = max(1.5, _RARE_NAME * max(counts.values()))
    return sorted((words for words in counts if counts[words] >= least), key=lambda w: -counts[w])


def _unshared(wordings: Names, sentences: Sequence[Sentence]) -> dict[str, list[Words]]:
    """The wordings that tell a constant from its rivals, unlike "parking" for `yes` and `no`."""
    owners = _owners(wordings)
    candidates = _index(owners)
    counts: dict[tuple[str, Words], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for each in sentences:
        present = {node.concept for node in each.tree if node.kind is Kind.CONSTANT}
        for words in _occurring(candidates, each.words):
            meant = {symbol_of(concept) for concept in owners[words] & present}
            for concept in owners[words]:
                symbol = symbol_of(concept)
                # The same name may be there for another field.
                rivals = () if meant - {symbol} else (c for c in present if symbol_of(c) == symbol)
                for seen in [concept] if concept in present else rivals:
                    counts[concept, words][seen] += each.weight

    def is_own(concept: str, words: Words) -> bool:
        seen = counts[concept, words]
        return seen.pop(concept, 0) >= _MARGIN * max(seen.values(), default=0)

    return {concept: [w for w in own if is_own(concept, w)] for concept, own in wordings.items()}


def _cues(sentences: Sequence[Sentence], symbols: set[str]) -> dict[str, set[str]]:
    """For each constant of these non-terminals, the words that show that it is spoken of.

    Such a word halves the chance that an MR lacks the constant, or lacks its non-terminal.
    """
    total, concepts = 0.0, {}
    words: dict[str, float] = defaultdict(float)
    sizes: dict[str, float] = defaultdict(float)
    together: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for each in sentences if symbols else ():
        own = {n.concept: n.signature[0] for n in each.tree if n.signature[0] in symbols}
        total += each.weight
        concepts.update(own)
        keys, distinct = {*own, *own.values()}, set(each.words)
        for key in keys:
            sizes[key] += each.weight
        for word in distinct:
            words[word] += each.weight
            for key in keys:
                together[key][word] += each.weight

    def cues(key: str) -> set[str]:
        lacking = max(0.0, 1 - sizes[key] / total)
        # Where no MR lacks the key, no word can be ruled out.
        return {
            word
            for word, count in together[key].items()
            if lacking < 1e-9 or (words[word] - count + lacking) / (words[word] + 1) < lacking / 2
        }

    shared = {symbol: cues(symbol) for symbol in symbols}
    return {concept: cues(concept) | shared[symbol] for concept, symbol in concepts.items()}


def _owners(names: Names) -> dict[Words, set[str]]:
    owners: dict[Words, set[str]] = defaultdict(set)
    for concept, own in names.items():
        for name in filter(None, own):
            owners[name].add(concept)
    return owners


def _index(names: Iterable[Words]) -> _Index:
    index: _Index = {}
    for name in names:
        index.setdefault(name[0], {}).setdefault(len(name), set()).add(name)
    return index


def _occurring(names: _Index, words: Words) -> Iterator[Words]:
    for at, word in enumerate(words):
        for length, known in names[word].items() if word in names else ():
            if words[at : at + length] in known:
                yield words[at : at + length]


def _find(part: Words, words: Words) -> int:
    starts = range(len(words) - len(part) + 1) if part else ()
    return next((at for at in starts if words[at : at + len(part)] == part), -1)
