"""Which words may tell the order of two values, or the sign of one: "beat", "fell", "a loss"."""

from __future__ import annotations

from collections.abc import Iterator

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.conditioning.agreement import Suspect
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import VERBAL
from nlgkit_phrasebook.learning.partners import is_side
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Token, padded
from nlgkit_phrasebook.settings import SUPPORT, WEAK
from nlgkit_phrasebook.tokens import header_words

# The words this near an unsigned number may give its sign.
_SIGN_REACH = 3
# Marks a word whose own segment has other figures.
_FAR = "(far)"
# Marks a verb with the figure of its own segment.
_OWN = "(own)"


class Relations:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence, self._language = corpus, corpus.evidence, corpus.language
        pairs = [each for pair in corpus.pairs for each in (pair, pair[::-1])]
        # `home_scorers` is related to `home_goals`.
        self._namesakes = {
            name: {
                score
                for score, other in pairs
                if header_words(score)[:1] == header_words(name)[:1]
                or (name in corpus.proper and is_side(name, score, other))
            }
            for name in corpus.profile.kinds
        }

    def of(self, names: set[str]) -> list[Feature]:
        """The order and the signs of some values, their operands and their partners."""
        corpus = self._corpus
        # A difference speaks of its own pair, and of no other that its operands are in.
        own = {frozenset(corpus.operands.get(name, ())) for name in names}
        measured = [pair for pair in corpus.pairs if frozenset(pair) in own]
        parts = names.union(*(each for each in own if each not in map(frozenset, measured)))
        pairs = [*measured, *(pair for pair in corpus.pairs if parts.intersection(pair))]
        orders = [Feature("order", *pair) for pair in dict.fromkeys(pairs)]
        names = names.union(*own, *pairs)
        # The sign of a difference is the order of its pair.
        ordered = set(map(frozenset, pairs))
        signed = (n for n in sorted(names) if frozenset(corpus.operands.get(n, ())) not in ordered)
        signs = (Feature("sign", name) for name in signed)
        return orders + [
            f for f in signs if f in corpus.ties.features or corpus.is_unsigned(f.name)
        ]

    def suspects(self, sentence: Sentence) -> Iterator[Suspect]:
        kinds, parse = self._corpus.profile.kinds, self._corpus.parse(sentence)
        names = {name for name in _names(sentence) if not name.startswith("note: ")}
        kin = names.union(*(self._namesakes[name] for name in names))
        spoken = [each for each in self.of(names) if kinds[each.name] in ("number", "date")]
        # Two names are compared only where the sentence is about both.
        related = [
            feature
            for feature in self.of(kin)
            if kinds[feature.name] == "number"
            or all(n in kin or n[0] == "(" for n in feature.names)
        ]
        near = {each: self.of(_names(sentence[each.start : each.end])) for each in parse.segments}
        for feature in dict.fromkeys([*spoken, *related]):
            is_loose = bool(spoken) and feature not in spoken and kinds[feature.name] == "number"
            for at, token in enumerate(sentence[: parse.size]):
                if token.is_wording and not set(token.says) & set(feature.names):
                    # One verb may tell both that a side was away and that it won.
                    if token.tag in VERBAL and feature.test == "order" and not is_loose:
                        yield Suspect(feature, at, (token.key,), WEAK)
                    continue
                own = near[parse.segment_at(at)]
                # A word is about the figures of its own segment, if that has any.
                is_far = feature not in own and any(kinds[each.name] == "number" for each in own)
                if (bar := self._bar(token, feature, is_loose or is_far)) is not None:
                    # "Sales slipped but profit rose" is no evidence for "profit slipped".
                    yield Suspect(feature, at, (token.key, *[_FAR] * is_far), bar)
            if not is_loose:
                yield from self._of_slots(sentence, feature)

    def _bar(self, token: Token, feature: Feature, is_far: bool) -> float | None:
        """How surprising it must be that a word lacks some outcomes. None if it cannot tell."""
        corpus = self._corpus
        if corpus.compares(token) or token.key in self._language.negations:
            return (WEAK - 1) * is_far
        if token.tag == "preposition" and not self._is_zero(feature):
            return WEAK - 1
        if not corpus.vocabulary.is_content(token.key):
            return None
        if corpus.is_neutral(token) or corpus.profile.kinds[feature.name] == "date":
            return WEAK + 1
        is_common = token.tag == "noun" and corpus.used(token.key).bit_count() > SUPPORT
        return (WEAK - 1) * (is_far or is_common)

    def _is_mirrored(self, pair: Gram, name: str, feature: Feature) -> bool:
        """Whether the other side's slot has stood in a place too: "{home} beat", "{away} beat"."""
        if self._corpus.profile.kinds[feature.name] not in ("number", "date"):
            return name in feature.names or name in self._corpus.proper
        kinds, both = self._corpus.profile.kinds, set(feature.names)

        def side(each: str) -> set[str]:
            return (self._namesakes[each] | {each}) & both

        kin = (each for each in self._corpus.formats if kinds[each] == kinds[name])
        mirrors = {each for each in kin if side(name) and side(each) not in (set(), side(name))}
        mirrors |= both - {name} if name in both else set()
        return any(self._corpus.used(*(_turned(key, name, b) for key in pair)) for b in mirrors)

    def _is_side(self, name: str, feature: Feature) -> bool:
        own = self._namesakes[name].intersection(feature.names)
        return name in self._corpus.proper and len(own) == 1

    def _is_zero(self, feature: Feature) -> bool:
        """Whether a feature only tells zero from more, which changes just the words beside it."""
        return feature.test == "sign" and "negative" not in self._evidence.outcomes(feature)

    def _of_slots(self, sentence: Sentence, feature: Feature) -> Iterator[Suspect]:
        """Which side stands where tells the order, and so do the words by a number with no sign."""
        keys, corpus = padded(sentence), self._corpus
        slots = [(at, token.slot.name) for at, token in enumerate(sentence) if token.slot]
        own = [at for at, name in slots if name in feature.names]
        telling = {place for at in own for place in (at - 1, at)}
        if feature.test == "order":
            # "From {low} to {high}" needs two values, but "{width} × {depth}" does not.
            between = sentence[own[0] : own[-1]] if own else ()
            linked = len(between) < 5 and any(
                t.tag in ("preposition", "") or t.key in "-–" for t in between
            )
            telling = {own[0], own[-1] - 1} if linked else set()
            telling.update(
                place
                for at, name in slots
                for place in (at - 1, at)
                if self._is_mirrored(keys[place + 1 : place + 3], name, feature)
            )
            # What one side did to the other is likely to tell which won.
            sides = [at for at, name in slots if self._is_side(name, feature)]
            if len(sides) > 1 and sentence[sides[0] + 1].tag in ("verb", "pronoun"):
                telling.add(sides[0])
        # "{total} to pay" is for rows with no deposit.
        for at in own if feature.test == "order" and len(own) == 1 else ():
            _, body, end, _ = corpus.parse(sentence).segment_at(at)
            for verb in (t.key for t in sentence[body:end] if t.tag in VERBAL and not t.says):
                yield Suspect(feature, at, (verb, sentence[at].key, _OWN), WEAK)
        for at, name in slots if not self._is_zero(feature) else ():
            if corpus.is_unsigned(name) and {name, *corpus.operands.get(name, ())} >= set(
                feature.names
            ):
                telling.update(range(at - _SIGN_REACH, at + _SIGN_REACH))
        # "{left} of {all}" is not for a row that lost none.
        for at, name in slots if self._is_zero(feature) else ():
            operands = set(corpus.operands.get(name, ()))
            if feature.name in operands and any(n in operands - {feature.name} for _, n in slots):
                telling.add(at)
        for at, token in enumerate(sentence[: len(keys) - 2]):
            if token.is_wording and not set(token.says) & set(feature.names):
                continue
            for first in (at - 1, at):
                if first in telling or not self._is_zero(feature):
                    bar = (WEAK + 1) * (first not in telling)
                    yield Suspect(feature, at, keys[first + 1 : first + 3], bar)


def _names(tokens: Sentence) -> set[str]:
    return {name for t in tokens for name in ((t.slot.name,) if t.slot else t.says)}


def _turned(key: str, name: str, other: str) -> str:
    """A token's key, with two slots in each other's places."""
    if key.startswith((f"{{{name}}}", f"{{{name}|")):
        return f"{{{other}{key[len(name) + 1 :]}"
    return f"{{{name}}}" if key == f"{{{other}}}" else key
