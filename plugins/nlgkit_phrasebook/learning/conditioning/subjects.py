"""Which value a verb agrees with in number: that of its subject, or of its pronoun's noun."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import confined, surprise
from nlgkit_phrasebook.learning.grammar import NOMINAL, Parse, Segment
from nlgkit_phrasebook.learning.sentences import Sentence
from nlgkit_phrasebook.settings import SUPPORT, USUALLY, WEAK

# The letters that two forms of a verb share.
_STEM = 4


class Verb(NamedTuple):
    at: int
    key: str
    is_plural: bool
    # What decides the number of its subject. None where that is a pronoun, or is left out.
    feature: Feature | None


def subject_of(parse: Parse, verb: int) -> range | None:
    """The places of a verb's subject, or None if it is left out."""

    def free(start: int, end: int) -> Iterator[range]:
        found = [range(*each) for each in parse.noun_phrases if start <= each[0] < end]
        found += [range(at, at + 1) for at in range(start, end) if parse.tag(at) == "pronoun"]
        own = (each for each in found if parse.tag(each.start - 1) != "preposition")
        return iter(sorted(own, key=lambda each: each.start))

    def within(segment: Segment, at: int) -> range | None:
        # In "Im Haus liegt ein Paket", something else has taken the subject's place.
        later = next(free(at, segment.end), None) if at > segment.body else None
        return next(free(segment.body, at), later)

    own = parse.segment_at(verb)
    if own.kind != "predicate":
        return within(own, verb)
    earlier = [each for each in parse.segments if each.end <= own.start]
    for each in reversed(earlier):
        if each.kind == "clause":
            verbs = (at for at in range(each.body, each.end) if parse.tag(at) == "verb")
            return within(each, next(verbs))
    # What follows an earlier verb is its object: "Lleva pan y está".
    first = next(at for at in range(verb + 1) if parse.tag(at) == "verb")
    return within(own, verb) or next(free(0, min(first, own.start)), None)


class Subjects:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language, self._evidence = corpus, corpus.language, corpus.evidence
        self._verbs = {each: list(self._find(each)) for each in corpus.uses}
        self._uses: dict[tuple[Feature | None, bool], dict[str, int]] = defaultdict(dict)
        for sentence, used in corpus.uses.items():
            for _, key, is_plural, feature in self._verbs[sentence]:
                own = self._uses[feature, is_plural]
                own[key] = own.get(key, 0) | used
        # Those that some verb has for its subject.
        self.features = sorted({feature for feature, _ in self._uses if feature})
        named = (each for each in self.features if each.test != "value")
        best = max(named, key=self._strength, default=None)
        # What a subject that is a pronoun, or is left out, stands for.
        self.topic = best if best and self._strength(best) else None

    def verbs(self, sentence: Sentence) -> Iterator[tuple[Verb, Feature]]:
        """The verbs whose number depends on the row, each with what it depends on."""
        for verb in self._verbs[sentence]:
            feature = verb.feature or self.topic
            if feature and self._agrees(verb, feature, self._corpus.uses[sentence]):
                yield verb, feature

    def _agrees(self, verb: Verb, feature: Feature, own: int) -> bool:
        if feature.test == "value":
            return all((feature, each) in self._uses for each in (True, False))
        if feature.test == "class" and verb.feature and not verb.is_plural:
            many = self.rows(feature, True)
            # A name may only look like a plural: "Marlow Vets has".
            shown = sum(map(int.bit_count, self._uses.get((feature, True), {}).values()))
            misjudged = sum((many & own).bit_count() for own in self._uses[feature, False].values())
            if not many or (feature.name in self._corpus.proper and shown < misjudged + SUPPORT):
                return False
        # "Es gibt" and "13mm of rain has" go with either number.
        used = self._uses[verb.feature, verb.is_plural][verb.key]
        rows = self.rows(feature, verb.is_plural)
        is_usual = not used & ~rows or surprise(used, rows, self._evidence.everyone) > WEAK
        is_usual |= bool(verb.feature) and (used & rows).bit_count() > USUALLY * used.bit_count()
        return is_usual and bool(own & rows)

    def rows(self, feature: Feature, is_plural: bool) -> int:
        """The examples in which a value is of this number."""
        return sum(
            own
            for outcome, own in self._evidence.outcomes(feature).items()
            if is_plural == (outcome != "one" if feature.test == "count" else "plural" in outcome)
        )

    def _strength(self, feature: Feature) -> float:
        """How well a value chooses between two forms of a verb that has no noun for a subject."""
        everyone, ones, many = self._evidence.everyone, dict[str, float](), dict[str, float]()
        for is_plural, found in ((False, ones), (True, many)):
            rows = self.rows(feature, is_plural)
            for key, used in self._uses.get((None, is_plural), {}).items():
                if confined(used, rows, everyone):
                    found[key[:_STEM]] = surprise(used, rows, everyone)
        return sum(ones[stem] + many[stem] for stem in ones.keys() & many.keys())

    def _find(self, sentence: Sentence) -> Iterator[Verb]:
        for at, token in enumerate(sentence):
            if token.tag != "verb" or token.slot:
                continue
            if not (shown := self._language.agreement(token.key, "verb")):
                continue
            places = subject_of(self._corpus.parse(sentence), at)
            if places is None or sentence[places[-1]].key in self._language.pronouns:
                yield Verb(at, token.key, shown == "plural", None)
            elif feature := self._feature(sentence[places.start : places.stop]):
                yield Verb(at, token.key, shown == "plural", feature)

    def _feature(self, subject: Sentence) -> Feature | None:
        """What decides the number of a noun phrase, if a value does."""
        kinds = self._corpus.profile.kinds
        nominal = [token for token in subject if token.tag in NOMINAL]
        if not nominal or any(token.tag == "mark" for token in subject[:2]):
            return None  # An amount, such as "£5" or "5%", or a title.
        counts = [name for name in nominal[0].facts[:1] if kinds[name] == "number"]
        if counts:
            return Feature("count", counts[0])
        nouns = [token for token in nominal if token.tag == "noun"] or nominal
        head = nouns[-1 if self._language.adjectives_first else 0]
        if not head.facts or kinds[name := head.facts[0]] in ("number", "date"):
            return None
        if not head.slot:
            return Feature("value", name) if head.tag == "noun" else None
        return Feature("count" if kinds[name] == "list" else "class", name)
