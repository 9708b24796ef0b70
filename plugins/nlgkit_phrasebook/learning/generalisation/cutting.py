"""The cuts that leave a sentence both whole and true."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations

from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.generalisation.cut import Cut, Joins
from nlgkit_phrasebook.learning.generalisation.phrase_cuts import PhraseCuts
from nlgkit_phrasebook.learning.generalisation.segment_cuts import SegmentCuts
from nlgkit_phrasebook.learning.grammar import VERBAL, Parse, is_balanced, is_glued, lone_words
from nlgkit_phrasebook.learning.sentences import END, Sentence, facts_of, padded, slots_of
from nlgkit_phrasebook.settings import NOISE
from nlgkit_phrasebook.tokens import is_word


class Cuts:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._joins = corpus, Joins(corpus)
        self._whole = {padded(sentence) for sentence in corpus.uses}
        self._lone = {key for sentence in corpus.uses for key in lone_words(sentence)}
        bare, seen = Counter[str](), Counter[str]()
        for sentence in corpus.uses:
            for _, body, end, _ in corpus.parse(sentence).segments:
                seen.update(names := slots_of(sentence[body:end]))
                bare.update(() if self._has_label(sentence[body:end]) else names)
        # The slots that seldom stand in a segment with no word to tell what they are.
        self._labelled = {n for n in seen.keys() - corpus.proper if bare[n] <= NOISE * seen[n]}
        self.of, self.is_shown = cache(self._of), self._joins.is_shown

    def is_wanted(self, sentence: Sentence, cut: Cut) -> bool:
        """Whether a cut frees a sentence of a column that some rows lack."""
        evidence, names = self._corpus.evidence, facts_of(sentence[cut.start : cut.end])
        return any(evidence.given(name) != evidence.everyone for name in names)

    def can_lose(self, sentence: Sentence, gone: set[int]) -> bool:
        """Whether each segment that remains still has something to say, after several cuts."""
        parse = self._corpus.parse(sentence)
        for _, body, end, _ in parse.segments:
            verb = next((at for at in range(body, end) if parse.tag(at) == "verb"), None)
            head = body if verb is None else verb
            said = [at for at in range(head, end) if sentence[at].facts]
            left = [at for at in range(body, end) if at not in gone and is_word(sentence[at].key)]
            # "Is a mug" still says something.
            has_noun = verb is not None and any(
                at > verb and parse.tag(at) == "noun" for at in left
            )
            if said and gone.issuperset(said) and head not in gone and left and not has_noun:
                return False
        return True

    def _of(self, sentence: Sentence) -> list[Cut]:
        given = self._corpus.parse(sentence), self._corpus, self._joins
        attested = list(self._attested(given[0]))
        others = (cut for cut in [*SegmentCuts(*given), *PhraseCuts(*given)] if cut not in attested)
        kept = (self._closed(sentence, c) for c in others if self._leaves_sense(given[0], c))
        return [
            cut
            for cut in dict.fromkeys([*attested, *kept])
            if cut.end - cut.start < given[0].size and self._is_separable(sentence, cut)
        ]

    def _closed(self, sentence: Sentence, cut: Cut) -> Cut:
        """An aside with its second comma, where texts have none: "Ann[, a nurse,] died"."""
        keys, used = padded(sentence), self._corpus.used
        before, (comma, after) = keys[cut.start], (*keys, END)[cut.end + 1 : cut.end + 3]
        is_aside = sentence[cut.start].key == comma == "," and not cut.rest
        is_closed = is_aside and used(before, after) and not used(before, comma, after)
        return cut._replace(end=cut.end + 1) if is_closed else cut

    def _attested(self, parse: Parse) -> Iterator[Cut]:
        """The cuts that leave another text's sentence."""
        keys, grams = padded(parse.sentence), self._corpus.ties.grams
        edges = (at for at in range(parse.size + 1) if not is_glued(parse.sentence, at))
        for start, end in combinations(edges, 2):
            if (keys[start], keys[end + 1]) in grams and keys[: start + 1] + keys[
                end + 1 :
            ] in self._whole:
                last = parse.tag(end - 1)
                is_open = last in ("determiner", "preposition", "particle")
                # Some writer's "A, B" is no reason to drop "and C".
                if self._ends_series(parse, start):
                    continue
                yield from [Cut(start, end)] * (not is_open or last == parse.tag(start - 1))

    def _ends_series(self, parse: Parse, at: int) -> bool:
        segment, before = parse.segment_at(at), parse.segment_at(at - 1)
        is_last = 0 < at == segment.start and "conjunction" in parse.links(segment)
        return (
            is_last
            and parse.links(before) == {","}
            and parse.is_nominal(before)
            and not self._corpus.is_telegraphic
        )

    def _leaves_sense(self, parse: Parse, cut: Cut) -> bool:
        corpus, sentence, segment = self._corpus, parse.sentence, parse.segment_at(cut.start)
        span, rest = _gone(sentence, cut), cut.apply(sentence)
        # "Sold" may be tagged as a participle, and still be the sentence's verb.
        verbs = [any(token.tag in VERBAL for token in each) for each in (span, rest)]
        if verbs == [True, False] and not corpus.is_telegraphic:
            return False
        kept = sentence[segment.body : cut.start] + sentence[cut.end : segment.end]
        is_inner = segment.body <= cut.start and cut.end <= segment.end
        if is_inner and facts_of(span) and not facts_of(kept):
            return False
        if self._strands(parse, cut):
            return False
        if lone_words(rest) - self._lone - self._worded(rest):
            return False
        # "And slept [for an hour]" leaves a bare verb.
        if is_inner and len(kept) == 1 and kept[0].tag == "verb":
            return False
        return not (self._parts_values(sentence, cut) or self._takes_label(span, kept))

    def _worded(self, sentence: Sentence) -> set[str]:
        """Its words for a stored value, which may stand alone in a series."""
        stored = self._corpus.vocabulary.columns
        return {t.key for t in sentence if t.tag not in VERBAL and t.says and t.says[0] in stored}

    def _strands(self, parse: Parse, cut: Cut) -> bool:
        """Whether what follows a cut needs it: "[with a pool] and a gym", "a [large] size"."""
        sentence, following = parse.sentence, parse.segment_at(cut.end)
        if cut.end == following.start and parse.tag(cut.start) == "preposition":
            return parse.links(following) == {"conjunction"} and parse.is_nominal(following)
        names = slots_of(sentence[cut.start : cut.end]) - self._corpus.subjects
        if parse.tag(cut.end) != "noun":
            return False
        corpus, noun = self._corpus, sentence[cut.end].key
        # "A cheap [price] range"
        named = (corpus.vocabulary.columns_named(k) for k in (sentence[cut.end - 1].key, noun))
        if frozenset.intersection(*named) and not sentence[cut.end - 1].slot:
            return True
        # "A [pink] mug" names what every row is.
        is_kind = corpus.used(noun) == corpus.evidence.everyone
        is_named = not names.isdisjoint(corpus.vocabulary.columns_named(noun))
        return is_named or (corpus.is_about(noun, names) and not is_kind)

    def _parts_values(self, sentence: Sentence, cut: Cut) -> bool:
        """Whether a cut takes a value that another one needs beside it."""
        corpus, names = self._corpus, slots_of(_gone(sentence, cut))
        before = [token.slot.name for token in sentence[: cut.start] if token.slot]
        after = [token.slot.name for token in sentence[cut.end :] if token.slot]
        # "From {start} [to {end}]" is not whole. An aside is, and so is "[, {pigs} pigs]".
        span, first = _gone(sentence, cut), sentence[cut.start].key
        is_aside = first == "(" or (first == "," and span[-1].tag == "noun")
        beside = () if is_aside else before[-1:] + after[:1]
        if any(corpus.are_bound(name, other) for name in names for other in beside):
            return True
        # "£9[, up from £8]" is whole, but "[£9,] up from £8" is not.
        left = {*before, *after, *slots_of(cut.rest)}
        is_parted = any(len(names & {*pair}) == 1 == len(left & {*pair}) for pair in corpus.pairs)
        if is_parted and (after or sentence[cut.start].key not in ",("):
            return True
        return any(names.intersection(corpus.operands.get(name, ())) for name in after)

    def _takes_label(self, span: Sentence, kept: Sentence) -> bool:
        """Whether a value loses the word that tells what it is: "£8 [for delivery]"."""
        return self._has_label(span) and any(
            not self._has_label(kept, name)
            and (self._has_label(span, name) or not self._has_label(kept))
            for name in slots_of(kept) & self._labelled
        )

    def _has_label(self, tokens: Sentence, name: str = "") -> bool:
        """Whether some word could tell what a value is or, given its name, is known to."""
        corpus, named = self._corpus, self._corpus.vocabulary.columns_named
        words = [token for token in tokens if corpus.vocabulary.is_content(token.key)]
        if not name:
            return any(not token.says or named(token.key) - {*token.says} for token in words)
        return any(name in named(t.key) or corpus.is_about(t.key, [name]) for t in words)

    def _is_separable(self, sentence: Sentence, cut: Cut) -> bool:
        """Whether a cut parts no brackets and no wording, and turns no meaning round."""
        corpus, span, rest = self._corpus, _gone(sentence, cut), cut.apply(sentence)
        if {n for t in span for n in t.says} & {n for t in rest for n in t.says if not t.slot}:
            return False
        denies = any(token.key in corpus.language.negations for token in span)
        if denies and not any(corpus.vocabulary.is_content(token.key) for token in span):
            return False
        # "£9 [short] of the target"
        slot = sentence[cut.start - 1].slot if cut.start else None
        is_gap = slot and sentence[cut.start - 1].tag == "number" and corpus.is_unsigned(slot.name)
        if is_gap and span and corpus.compares(span[0]):
            return False
        return is_balanced(span) and not self._takes_sign(span, rest)

    def _takes_sign(self, span: Sentence, rest: Sentence) -> bool:
        """Whether a number loses the words that give its sign: "7 degrees [below zero]"."""
        corpus = self._corpus
        is_degree = all(token.tag == "adverb" for token in span) and any(map(corpus.compares, rest))
        if is_degree or any(token.slot and token.tag == "number" for token in span):
            return False
        unsigned = filter(corpus.is_unsigned, slots_of(rest))
        names = {each for name in unsigned for each in (name, *corpus.operands.get(name, ()))}
        return any(
            feature.test in ("sign", "order")
            and feature.name in names
            and feature.other in {"", *names}
            for token in span
            if corpus.compares(token) or corpus.ties.of(token.key)
            for feature, _, _ in token.conditions
        )


def _gone(sentence: Sentence, cut: Cut) -> Sentence:
    return tuple(token for token in sentence[cut.start : cut.end] if token not in cut.rest)
