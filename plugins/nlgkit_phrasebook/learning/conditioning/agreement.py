"""Which words may agree with a value: in number with a count, or in class with a noun."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.sentences import START, Gram, Sentence, facts_of, padded
from nlgkit_phrasebook.lexicon import BARE
from nlgkit_phrasebook.settings import MOST_STATUSES, STRONG, SUPPORT_SHARE, WEAK
from nlgkit_phrasebook.tokens import CURRENCIES, is_word

# How many words away agreement is looked for, and how many from a list that is a subject.
_NEAR, _FAR = 3, 6


class Suspect(NamedTuple):
    """The token at some place may depend on a feature."""

    feature: Feature
    at: int
    # It takes the outcomes that this run of tokens was seen with.
    gram: Gram
    # How surprising the outcomes that it lacks must be. At 0 it starts tight.
    bar: float = 0


class Agreement:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language = corpus, corpus.language
        self._inflected = corpus.twins | self._language.agreeing | self._language.gendered
        self.head = self._head()
        slots = {token.slot for sentence in corpus.uses for token in sentence if token.slot}
        # Columns whose cells are plurals, which no count of one can stand before.
        self._plurals = {
            name
            for name in corpus.profile.named("category", "string")
            for labels in [corpus.profile.labels[name]]
            if 2 * sum("plural" in self._language.noun_class(each) for each in list(labels)[:20])
            > min(20, len(labels))
        }
        self._pluralised = {
            each.name for each in slots if "plural" in (each.format or corpus.formats[each.name])
        }

    def suspects(self, sentence: Sentence) -> Iterator[Suspect]:
        keys, language = padded(sentence), self._language
        for at, token in enumerate(sentence[: len(keys) - 2]):
            counts = [
                name for name in token.facts[:1] if self._corpus.profile.kinds[name] == "number"
            ]
            if counts and (verb := self._verb_of(sentence, at)) is not None:
                # Most English verbs have one past tense.
                agrees = language.has_genders or sentence[verb].key in language.auxiliaries
                yield Suspect(
                    Feature("count", counts[0]), verb, (keys[verb + 1], "(verb)"), not agrees
                )
            if token.slot:
                yield from self._around(sentence, at, token.slot.name)
            elif self.head and token.key in language.pronouns:
                # "Sie" is also "you", and "es" also "there".
                is_set = at and self._corpus.used(*keys[at : at + 2]) == self._corpus.used(keys[at])
                yield Suspect(
                    self.head, at, keys[at + 1 : at + 3] if at else keys[:2], WEAK * bool(is_set)
                )
            elif self.head and (
                token.key in self._inflected | language.clause_words
                or self._is_apposed(sentence, at)
            ):
                yield Suspect(self.head, at, (token.key,))

    def _is_apposed(self, sentence: Sentence, at: int) -> bool:
        """Whether a word is a participle that may take the gender of the subject."""
        inflects = self._language.has_genders and not self._language.adjectives_first
        if not inflects or sentence[at].tag != "participle" or not self.head:
            return False
        is_first = self._corpus.parse(sentence).segment_at(at).body == at
        return is_first or self.head.name in facts_of(sentence[:at])

    def _head(self) -> Feature | None:
        """The feature that pronouns, verbs and adjectives agree with throughout a text."""
        corpus, language, evidence = self._corpus, self._language, self._corpus.evidence
        size = len(evidence.rows)
        pronouns = [corpus.used(START, word) for word in sorted(language.pronouns)]
        pronouns += [corpus.used(word) for word in sorted(language.gendered - language.pronouns)]
        others = [corpus.used(word) for word in sorted(corpus.twins | language.clause_words)]
        with_pronouns = 0
        for used in pronouns:
            with_pronouns |= used

        def surprises(feature: Feature, words: list[int], scope: int) -> list[float]:
            common = (used for used in words if used.bit_count() > max(1, SUPPORT_SHARE * size))
            ties = (evidence.tie(feature, used, scope) for used in common)
            return sorted(
                t.surprise for t in ties if (t.holds & scope).bit_count() < 0.85 * scope.bit_count()
            )

        def strength(feature: Feature) -> float:
            is_class = feature.test == "class" or len(evidence.outcomes(feature)) == 2
            inflected = (
                surprises(feature, others, evidence.everyone)
                if language.has_genders and is_class
                else []
            )
            found = sum(surprises(feature, pronouns, with_pronouns)[-3:])
            return found + sum(each - WEAK for each in inflected if each > STRONG - 1)

        # Teams or kinds of pet may each have their gender.
        most = MOST_STATUSES if language.has_genders else 3
        silencing = {name for name, own in corpus.statuses.items() if own.silencing}
        strengths = {
            feature: strength(feature)
            for feature in corpus.ties.features
            if feature.test == "class"
            or (
                feature.name not in silencing
                and feature.test == "value"
                and len(evidence.outcomes(feature)) <= most
            )
            if 2 * evidence.given(feature.name).bit_count() > size
        }
        best = max(strengths, key=strengths.__getitem__, default=None)
        return best if best and strengths[best] > WEAK + 1 else None

    def _around(self, sentence: Sentence, at: int, name: str) -> Iterator[Suspect]:
        kind = self._corpus.profile.kinds[name]
        if kind == "date" or "duration" in sentence[at].key + str(self._corpus.formats[name]):
            return
        before, after = (list(self._beside(sentence, at, step, kind)) for step in (-1, 1))
        if kind in ("number", "list"):
            counted = self._with_number if kind == "number" else self._with_list
            for place in counted(sentence, at, before, after):
                yield Suspect(Feature("count", name), place, (sentence[place].key,))
        if kind == "number":
            # "Three {product|plural}"
            for place in range(at + 1, min(at + 1 + _NEAR, len(sentence))):
                if (slot := sentence[place].slot) and (
                    slot.name in self._pluralised
                    or (
                        place == at + 1
                        and sentence[place].tag == "noun"
                        and slot.name in self._plurals
                    )
                ):
                    yield Suspect(Feature("count", name), place, (sentence[place].key,))
        if kind == "list":
            # "An SSD and {extras}" is for one extra.
            if at > 1 and sentence[at - 1].key in {",", *self._language.conjunctions}:
                yield Suspect(Feature("count", name), at - 1, padded(sentence)[at : at + 2])
            before, after = (
                [p for p in before[:1] if sentence[p].key in self._language.agreeing],
                [],
            )
        # A particle that is written as one with a value may depend on how that ends.
        is_joined = after[:1] == [at + 1] and not sentence[at + 1].space
        if is_joined and Feature("class", name) in self._corpus.ties.features:
            yield Suspect(Feature("class", name), at + 1, padded(sentence)[at + 1 : at + 3])
        if kind != "number" and self._is_noun(sentence, at, kind):
            yield from self._with_noun(sentence, at, Feature("class", name), before, after)

    def _verb_of(self, sentence: Sentence, at: int) -> int | None:
        """The place of the verb whose subject a slot is in."""
        parse = self._corpus.parse(sentence)
        _, body, end, _ = parse.segment_at(at)
        verb = next((place for place in range(body, end) if parse.tag(place) == "verb"), None)
        is_counted = "noun" in (parse.tag(at), parse.tag(at + 1))
        if verb is None or not is_counted or sentence[at - 1].key in CURRENCIES:
            return None
        start = next((low for low, high in parse.noun_phrases if low <= at < high), at)
        is_there = (
            verb < at and start == verb + 1 and sentence[verb].key in self._language.auxiliaries
        )
        is_there &= not any(parse.tag(place) in ("noun", "name") for place in range(body, verb))
        return verb if (at < verb and start == body) or is_there else None

    def _with_number(
        self, sentence: Sentence, at: int, before: list[int], after: list[int]
    ) -> Iterator[int]:
        language = self._language
        for place in after[:2]:
            key = sentence[place].key
            plural = "plural" in (known := language.noun_class(key)) or not language.function_words
            plural |= not known and sentence[place].tag == "noun" and not language.plural(key)
            varies = key in self._corpus.twins or (plural and len(key) > 3 and place == at + 1)
            is_noun = place == at + 1 and sentence[place].tag == "noun"
            if varies and key not in language.agreeing and (is_noun or not sentence[place].says):
                yield place
        if language.has_genders and after:
            yield from (
                p
                for p in before[:1]
                if sentence[p].key in language.agreeing | language.clause_words
            )

    def _with_list(
        self, sentence: Sentence, at: int, before: list[int], after: list[int]
    ) -> Iterator[int]:
        language = self._language
        for place in [*before, *after]:
            key = sentence[place].key
            beside = (
                abs(place - at) == 1 and language.has_genders and key not in language.prepositions
            )
            if beside or key in self._inflected or (place > at and key in language.clause_words):
                yield place

    def _is_noun(self, sentence: Sentence, at: int, kind: str) -> bool:
        """Whether a slot heads its phrase, as the second does in "a {colour} {product}"."""
        following = sentence[at + 1] if at + 1 < len(sentence) else None
        if not self._language.has_genders:
            is_common = kind == "category" or sentence[at].tag != "name"
            return is_common and not (following and following.facts)
        return not (following and following.slot and following.slot.name not in self._corpus.proper)

    def _with_noun(
        self, sentence: Sentence, at: int, feature: Feature, before: list[int], after: list[int]
    ) -> Iterator[Suspect]:
        language, keys = self._language, padded(sentence)
        varied = feature in self._corpus.ties.features
        for place in before:
            token = sentence[place]
            if token.key in language.agreeing or (
                language.has_genders and token.key in self._inflected and place == at - 1
            ):
                yield Suspect(feature, place, (token.key,))
                # "Ein" is masculine or neuter by what stands before it.
                if (
                    language.has_genders
                    and language.adjectives_first
                    and token.key in language.articles
                ):
                    yield Suspect(feature, place, keys[place : place + 2])
            elif token.key in language.prepositions:
                if place == at - 1 and BARE in self._corpus.evidence.outcomes(feature):
                    yield Suspect(feature, place, keys[at : at + 2])
            elif token.text[:1].isupper() or not language.adjectives_first:
                break  # In "die Filiale {town}", the article goes with its own noun.
        governed = any(sentence[place].key in language.prepositions for place in before)
        for place in after if not governed and (varied or language.has_genders) else ():
            key = sentence[place].key
            if (
                key in language.clause_words or key in self._inflected
            ) and key not in language.articles:
                yield Suspect(feature, place, (key,))

    def _beside(self, sentence: Sentence, at: int, step: int, kind: str) -> Iterator[int]:
        """The places of the words in one phrase with a slot, on one side of it."""
        language = self._language
        is_subject = kind == "list" and step == 1 and not (at and is_word(sentence[at - 1].key))
        # Adjectives after a noun may be several: "un postre fácil y vegano".
        coordinates = step == 1 and language.has_genders and kind == "category"
        for place in range(at + step, at + step * (1 + (_FAR if is_subject else _NEAR)), step):
            token = sentence[place] if 0 <= place < len(sentence) else None
            if not token or not (is_word(token.key) or (token.slot and is_subject)):
                return
            if token.key in language.conjunctions and not coordinates:
                return
            governs = token.key in language.prepositions
            if governs and step == 1 and not is_subject:
                return
            if not token.slot:
                yield place
            if governs and step == -1 and kind != "list":
                return
