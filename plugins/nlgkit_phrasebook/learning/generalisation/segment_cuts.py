"""Cuts of whole segments: asides, clauses, and the members of a series."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from nlgkit_phrasebook.learning.generalisation.cut import Cut, SentenceCuts
from nlgkit_phrasebook.learning.grammar import NOMINAL, VERBAL, Segment
from nlgkit_phrasebook.learning.sentences import START, facts_of, slots_of


class SegmentCuts(SentenceCuts):
    def __iter__(self) -> Iterator[Cut]:
        parse = self._parse
        yield from (Cut(*each) for each in parse.enclosed.items() if parse.is_bracket(each[0]))
        segments, main = parse.segments, parse.segments.index(parse.main)
        for first, segment in enumerate(segments):
            for last, following in enumerate([*segments[first + 1 :], None], first):
                if first <= main <= last and (first or parse.main.kind != "fragment"):
                    break
                if first and self._is_loose(segments[first - 1], segment):
                    yield from self._joined(segments[first - 1], segment, following)
                elif not first and following and self._can_open(following):
                    yield Cut(0, following.body)
        yield from self._first_conjuncts()

    def _can_open(self, segment: Segment) -> bool:
        """Whether a sentence can start at a later segment: "[On Monday, ]it rained"."""
        parse, sentence, links = self._parse, self._sentence, self._parse.links(segment)
        if self._corpus.subjects & slots_of(sentence[: segment.body]):
            return False
        if segment == parse.main:
            return segment.kind == "clause" and links <= set(",:")
        if parse.main.kind != "fragment" or not links <= {",", "conjunction", ":"}:
            return False
        keys = (token.key for token in sentence[segment.body : segment.body + 2])
        is_list = parse.is_nominal(parse.main) and parse.is_nominal(segment)
        return bool(self._corpus.used(START, *keys)) or (is_list and self._in_series(segment))

    def _is_loose(self, before: Segment, segment: Segment) -> bool:
        """Whether what stands before a segment is whole without it."""
        parse, links, main = self._parse, self._parse.links(segment), self._parse.main
        own = self._sentence[before.body : before.end]
        if not self._corpus.language.function_words:
            # With no word classes, only its length shows that the first part is no mere opener.
            is_minor = segment.end - segment.body < segment.start
            return not links.isdisjoint(",，、") and segment == parse.segments[-1] and is_minor
        if parse.tag(before.end - 1) in ("determiner", "preposition"):
            return False
        # "Monday[: closed]" is a heading.
        is_label = main.kind == "fragment" and len(facts_of(self._sentence[: segment.start])) < 2
        if ":" in links and (is_label or main.start >= segment.start):
            return False
        if ":" in links or (segment.kind == "subordinate" and "," not in links):
            return bool(facts_of(own)) and parse.tag(before.end - 1) not in VERBAL
        if segment.kind == "relative" and "," not in links:
            return bool(facts_of(own[-1:]))
        # The first of two subjects cannot take their verb alone.
        is_subject = segment.start < main.start and main.kind == "predicate"
        return not (is_subject and "conjunction" in links)

    def _joined(self, before: Segment, first: Segment, following: Segment | None) -> Iterator[Cut]:
        """The cut from one segment up to another, with the marks and links set right."""
        parse, sentence, links = self._parse, self._sentence, self._parse.links(first)
        link, end = sentence[first.start : first.body], following.start if following else parse.size
        if "conjunction" in links and (self._in_series(before) or self._is_object(before, first)):
            words = (token for token in link if token.tag == "conjunction")
            if not following or following.kind != "fragment":
                yield Cut(before.start, end, (*words, *sentence[before.body : before.end]))
        elif not following:
            yield Cut(first.start, end)
        elif following == parse.main:
            # "Lot 3[, a jug,] sold": the second comma goes too, unless another aside is open.
            closes = following.kind == "predicate" and not before.start
            if parse.links(following) == {","}:
                yield Cut(first.start, following.body if closes else end)
        elif self._in_series(first) or following.kind == "clause":
            yield Cut(first.start, end)
        elif (links, parse.links(following), first.kind) == (
            {","},
            {"conjunction"},
            following.kind,
        ):
            # "£9, [up £2 and] a record"
            yield Cut(first.start, following.end, link + sentence[following.body : following.end])
        elif "conjunction" not in links and self._joins.is_free(parse, first.start, end):
            yield Cut(first.start, end)

    def _is_object(self, segment: Segment, following: Segment) -> bool:
        """Whether a segment is the B of "has A, B and costs C"."""
        parse = self._parse
        before = parse.segments[parse.segments.index(segment) - 1]
        is_next = before == parse.main and following.kind == "predicate" and before != following
        is_item = parse.links(segment) == {","} and parse.is_nominal(segment)
        return is_next and is_item and self._continues(before, segment)

    def _in_series(self, segment: Segment) -> bool:
        """Whether a segment is the B of "A, B and C"."""
        parse, place = self._parse, self._parse.segments.index(segment)
        if parse.links(segment) != {","} or segment == parse.main:
            return False
        if segment.kind == "fragment" and not self._continues(parse.segments[place - 1], segment):
            return False
        for other in parse.segments[place + 1 :]:
            if other.kind != segment.kind or other.kind in ("subordinate", "relative"):
                return False
            if "conjunction" in parse.links(other):
                is_like = self._is_adverbial(segment) == self._is_adverbial(other)
                return segment.kind != "fragment" or is_like
        return False

    def _continues(self, before: Segment, fragment: Segment) -> bool:
        """Whether a fragment could be one more of what the segment before it ends with."""
        parse, own = self._parse, self._sentence[fragment.body : fragment.end]
        # "It is evergreen, loved by bees and hardy"
        if own and own[0].is_wording and self._sentence[before.end - 1].tag == "adjective":
            return True
        if parse.tag(fragment.body) in {*VERBAL, "preposition"} and before.kind != "fragment":
            return False
        if any(self._corpus.compares(token) and not token.says for token in own):
            return False
        return parse.tag(before.end - 1) in {*NOMINAL, "adjective", "mark", "participle"}

    def _is_adverbial(self, segment: Segment) -> bool:
        first, second = self._parse.tag(segment.body), self._parse.tag(segment.body + 1)
        if first == "participle" and self._sentence[segment.body].is_wording:
            return False
        return first in {*VERBAL, "preposition"} or (first == "adverb" and second != "adjective")

    def _first_conjuncts(self) -> Iterator[Cut]:
        """The first of two objects or predicates: "has [a garden and] a pool"."""
        parse, corpus = self._parse, self._corpus
        starts = {end: start for start, end in parse.noun_phrases}
        for before, segment in pairwise(parse.segments):
            if parse.links(segment) != {"conjunction"} and not self._in_series(segment):
                continue
            if segment.kind == "predicate" and before.kind == "clause":
                if (start := parse.subject_end(before)) and parse.tag(segment.body) == "verb":
                    yield Cut(start, segment.body)
            elif parse.is_nominal(segment) and (start := starts.get(before.end, 0)):
                # In "A was best and B the worst", B is no object.
                if parse.tag(parse.noun_phrase_end(segment.body, segment.end)) == "determiner":
                    continue
                governor = self._sentence[start - 1]
                is_shown = corpus.used(governor.key, self._sentence[segment.body].key)
                is_object = governor.tag == "verb" and not corpus.language.has_genders
                if is_object or (is_shown and governor.tag in ("verb", "preposition")):
                    yield Cut(start, segment.body)
