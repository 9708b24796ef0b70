"""Choosing the words with which each text says each value that it does not copy.

A text says a value in one place at most. A place is chosen by how well its words go with the
value, and by how like it is to the places where other texts say the column. Each round learns the
second from the round before, so one value's wording leads to the next. Words that share a root or
a meaning pool their evidence. A rare value with no such words gets the one clause of its text that
nothing else explains.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import log

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import bits
from nlgkit_phrasebook.learning.grammar import VERBAL, has_verb
from nlgkit_phrasebook.learning.sentences import Gram, facts_of
from nlgkit_phrasebook.learning.terms import DENIED, Terms
from nlgkit_phrasebook.learning.wording.cues import Cue, Cues
from nlgkit_phrasebook.learning.wording.hints import Hints
from nlgkit_phrasebook.learning.wording.revising import borrow, eliminate, outvote
from nlgkit_phrasebook.learning.wording.runs import Anchor, Anchors, Option, Places, Runs
from nlgkit_phrasebook.rows import is_zero, label_of
from nlgkit_phrasebook.settings import (
    LIKELY,
    LONGEST_SPAN,
    OFTEN,
    STRONG,
    SUPPORT,
    UNMARKED,
    WEAK,
    WORDING_ROUNDS,
)

# "Thanks, Ann!" has this many tokens or fewer.
_GREETING = 5


def find_anchors(unsaid: Mapping[str, int], runs: Runs, corpus: Corpus) -> list[Anchors]:
    """`unsaid` gives, for each column, the examples that have a value and do not copy it."""
    columns = [_Column(name, rows, runs, corpus) for name, rows in unsaid.items()]
    # Alignment has found the values that stand in a text with another ending.
    inflected = [
        {
            name: Anchor(place, own[0], own[0] + sum(at == own[0] + n for n, at in enumerate(own)))
            for place, terms in enumerate(text)
            for name, own in terms.said.items()
            if unsaid.get(name, 0) >> number & 1
        }
        for number, text in enumerate(runs.texts)
    ]
    anchors = inflected
    for _ in range(WORDING_ROUNDS):
        sure = [{name: each for name, each in own.items() if each.is_sure} for own in anchors]
        options: list[list[tuple[str, Option]]] = [[] for _ in anchors]
        offered = {column.name: dict(column.options(sure)) for column in columns}
        for name, own in offered.items():
            for number, found in own.items():
                options[number] += [(name, each) for each in found]
        anchors = list(map(_chosen, inflected, options))
    borrow({column.name: column.labels for column in columns}, anchors, runs, corpus)
    for column in columns:
        outvote(column.name, column.labels, anchors)
        eliminate(column.name, column.labels, anchors, offered[column.name], runs, corpus)
    return anchors


def _chosen(known: Anchors, options: list[tuple[str, Option]]) -> Anchors:
    """The likeliest anchor for each column, none overlapping another."""
    chosen = dict(known)
    options.sort(key=lambda each: -each[1].odds)
    for name, (odds, anchor, _, is_plain) in options:
        if name in known or any(map(anchor.overlaps, chosen.values())):
            continue
        if own := chosen.get(name):
            is_word = anchor.end - anchor.start == 1 and not is_plain
            if is_word and anchor.is_sure and anchor.place == own.place:
                chosen[name] = own._replace(more=(*own.more, anchor.start))
        elif odds > LIKELY:
            chosen[name] = anchor._replace(odds=odds)
    return chosen


def _lead(text: Sequence[Terms]) -> int:
    """The place of the first sentence that is more than a greeting."""
    for place, sentence in enumerate(each.sentence for each in text):
        if (has_verb(sentence) and len(sentence) > _GREETING) or len(facts_of(sentence)) > 1:
            return place
    return 0


class _Column:
    def __init__(self, name: str, rows: int, runs: Runs, corpus: Corpus) -> None:
        self.name, self._rows, self._runs, self._corpus = name, rows, runs, corpus
        self._cues, self._hints = Cues(name, rows, runs, corpus), Hints(name, corpus)
        self._is_grade = name in corpus.flags and corpus.flags[name].kind == "grade"
        self._values = corpus.evidence.outcomes(Feature("value", name))
        self.labels = {
            number: label_of(row[name])
            for number, row in enumerate(corpus.evidence.rows)
            if rows >> number & 1
        }

    def options(self, anchors: Sequence[Anchors]) -> Iterator[tuple[int, list[Option]]]:
        """The places where each example may say the column, given the anchors that are sure."""
        cues = self._cues.find(self._runs.near(self.name, anchors, LONGEST_SPAN))
        places, leading = self._places(anchors, cues), self._leading(anchors)
        said = bits(number for number, own in enumerate(anchors) if self.name in own)
        prior = cache(lambda label: self._prior(label, said))
        scored = cache(lambda terms, label: list(self._scored(terms, label, cues, places)))
        for number, label in self.labels.items():
            text = self._runs.texts[number]
            found = [
                (place, each)
                for place, terms in enumerate(text)
                for each in scored(terms, label)
                if each.holds >> number & 1
            ]
            # A text gives its status first, unless clear words elsewhere tell which of two it is.
            is_clear = any(each.odds > STRONG and each.anchor.is_sure for _, each in found)
            is_led = label in leading and not (is_clear and len(self._values) == 2)
            lead = _lead(text) if is_led else None
            options = []
            for place, each in found:
                bonus = 2 * STRONG * (place == lead and _tells(text[place], each))
                odds, anchor = each.odds + prior(label) + bonus, each.anchor._replace(place=place)
                options.append(each._replace(odds=odds, anchor=anchor))
            yield number, options

    def _leading(self, anchors: Sequence[Anchors]) -> set[str]:
        """A status's marked values, if texts give its others in their first full sentence."""
        if not (status := self._corpus.statuses.get(self.name)):
            return set()
        firsts = [
            (label, anchor.place == _lead(self._runs.texts[number]))
            for number, label in self.labels.items()
            if (anchor := anchors[number].get(self.name))
        ]
        return {
            value
            for value in status.marked
            for others in [[is_first for label, is_first in firsts if label != value]]
            if sum(others) >= OFTEN * len(others)
        }

    def _places(self, anchors: Sequence[Anchors], cues: Mapping[Gram, Cue]) -> Places:
        runs, places = self._runs, Places(self._runs)
        for text, own in zip(runs.texts, anchors, strict=True):
            if anchor := own.get(self.name):
                places.add(text[anchor.place], anchor.start, anchor.end)
        # Where values have few texts each, no cue is sure. Several in like places still are.
        exact = {
            gram: cue.holds
            for gram, cue in cues.items()
            if cue.odds < WEAK and len(gram) == 1 and runs.uses[gram] == cue.holds
            if cue.holds.bit_count() > 1
        }
        is_paradigm = len(set(exact.values())) >= SUPPORT
        for terms in runs.sentences:
            for at in terms.slots.get(self.name, ()):
                places.add(terms, at, at + 1)
            for start, end, gram in terms.runs if is_paradigm else ():
                if gram in exact:
                    places.add(terms, start, end)
        return places

    def _prior(self, label: str, said: int) -> float:
        """The odds that a text which does not copy a value says it in words."""
        corpus, rows = self._corpus, self._values[label] & self._rows
        kind = corpus.profile.kinds[self.name]
        is_copied = self.name in corpus.copied and self._values[label] & corpus.slotted[self.name]
        if is_copied and kind != "number":
            return -LIKELY  # a text that does not copy such a value has left it out
        # The words of a value that one row has cannot be sure, so they are not counted.
        shared = self._rows & sum(own for own in self._values.values() if own.bit_count() > 1)
        rate = ((said & shared).bit_count() + 0.5) / (shared.bit_count() + 2)
        if kind == "number" and self._rows != corpus.evidence.given(self.name):
            # A number that is copied elsewhere has words of its own if it is none or one.
            rate = 0.5 if is_zero(label) or label == "1" else rate / 2
        own = rows & shared
        rate = ((own & said).bit_count() + SUPPORT * rate) / (own.bit_count() + SUPPORT)
        # What sets a row apart is likely to be said, though no words for it are known yet.
        is_code = is_zero(label) or (kind == "category" and self.name not in corpus.computed)
        is_odd = is_code and rows.bit_count() < UNMARKED * len(corpus.texts)
        is_odd |= corpus.is_odd(self.name, label)
        return min(LIKELY, max(0.5 if is_odd else -LIKELY, log(rate / (1 - rate)) + 1))

    def _scored(
        self, terms: Terms, label: str, cues: Mapping[Gram, Cue], places: Places
    ) -> Iterator[Option]:
        corpus, is_answer = self._corpus, self._corpus.is_answer(self.name)
        for start, end, gram in terms.runs:
            cue = cues.get(gram)
            if len(gram) == 1 and terms.names[start] == {self._hints.subject}:
                # "Parking" says that column, whichever the answer is.
                topic = Cue(STRONG if is_answer else -1, self._rows)
                cue = max(cue or topic, topic) if is_answer or not terms.has_slot(start) else cue
            if not (cue and cue.holds & self._values[label]):
                continue
            if any(token.says for token in terms.sentence[start:end]):
                continue
            # "A blend of" only lacks the word that "an organic blend of" has.
            is_usual = self._values[label].bit_count() > UNMARKED * len(corpus.texts)
            is_cut_short = gram[1:] and terms.sentence[end - 1].tag == "preposition"
            if is_usual and is_cut_short and gram[:1] not in cues:
                continue
            # "Improved" tells of a change, and not of the grade that it led to.
            verbs = (token for token in terms.sentence[start:end] if token.tag in VERBAL)
            if self._is_grade and any(map(corpus.compares, verbs)):
                continue
            keys = [token.key for token in terms.sentence[start:end]]
            named = frozenset().union(*terms.names[start:end])
            is_plain = self._hints.subject not in named and all(
                map(corpus.vocabulary.is_plain, keys)
            )
            # Past a point, more texts do not make a word a better choice than its neighbour.
            odds = min(cue.odds, STRONG + cue.odds / 10)
            odds += self._hints.odds(terms, start, end, label, cue)
            # "Welcome" for yes, and "not welcome" for no.
            opposite = cues.get((gram[0][1:] if gram[0][0] == DENIED else DENIED + gram[0],))
            if is_answer and len(gram) == 1 and opposite and min(opposite.odds, cue.odds) > 0:
                odds += WEAK
            odds -= WEAK * is_plain / (1 + any(t.tag in VERBAL for t in terms.sentence[start:end]))
            if odds > -STRONG:
                anchor = Anchor(0, start, end, cue.conditions, odds > WEAK)
                yield Option(odds + places.odds(terms, start, end), anchor, cue.holds, is_plain)


def _tells(terms: Terms, option: Option) -> bool:
    """Whether some words could give a status, as a verb or a sure cue can."""
    tags = {token.tag for token in terms.sentence[option.anchor.start : option.anchor.end]}
    is_predicate = not tags.isdisjoint({*VERBAL, "negation"})
    return not option.is_plain and (is_predicate or (option.anchor.is_sure and tags != {"adverb"}))
