"""Which words may agree with a value: in number with a count, or in class with a noun."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.conditioning.heads import find_antecedent, find_head, follows_head
from nlgkit_phrasebook.learning.conditioning.subjects import Subjects
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import MODIFYING, NOMINAL
from nlgkit_phrasebook.learning.sentences import (
    Gram,
    Sentence,
    Token,
    modifies_next,
    padded,
)
from nlgkit_phrasebook.lexicon import BARE
from nlgkit_phrasebook.settings import FAINT, STRONG, WEAK
from nlgkit_phrasebook.tokens import is_word

# How many words away agreement is looked for, and how many from a list that is a subject.
_NEAR, _FAR = 3, 6
# These end a run of tokens, to keep a word's evidence in one role from that in another.
_BEFORE, _AFTER, _VERB = "(before)", "(after)", "(verb)"
# Words agree across emphasis and links: "a <b>mug".
_MARKUP = re.compile(r"</?(?:a|b|em|i|span|strong)\b[^<>]*>|[*_]+")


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
        self.head, self._subjects = find_head(corpus), Subjects(corpus)
        self._antecedent = None if self.head else find_antecedent(corpus, self._subjects.features)
        # The words that stand right before each slot.
        self._before: dict[str, set[str]] = defaultdict(set)
        for token, following in (pair for each in corpus.uses for pair in pairwise(each)):
            if following.slot:
                self._before[following.key].add(token.key)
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
        for verb, feature in self._subjects.verbs(sentence):
            yield Suspect(feature, verb.at, ("(plural)" if verb.is_plural else "(singular)", _VERB))
        for at, token in enumerate(sentence[: len(keys) - 2]):
            if token.slot:
                yield from self._around(sentence, at, token.slot.name)
            elif token.key in language.pronouns and token.tag != "determiner":
                yield from self._of_pronoun(sentence, at)
            elif token.tag == "adjective" and (name := self._worded_noun(sentence, at)):
                yield Suspect(Feature("value", name), at, (token.key, _BEFORE))
            elif self.head and follows_head(self._corpus, sentence, at, self.head):
                yield Suspect(self.head, at, (token.key,))
            elif self.head and language.has_genders and language.agreement(token.key, "adjective"):
                yield Suspect(self.head, at, (token.key,), STRONG)

    def _of_pronoun(self, sentence: Sentence, at: int) -> Iterator[Suspect]:
        keys = padded(sentence)
        used = self._corpus.used(*keys[at : at + 2])
        if feature := self.head or (None if at else self._antecedent):
            # "Sie" is also "you", and "es" also "there".
            is_set = at and used == self._corpus.used(keys[at])
            is_set = is_set and (self._language.has_genders or feature.test != "class")
            yield Suspect(
                feature, at, keys[at + 1 : at + 3] if at else keys[:2], WEAK * bool(is_set)
            )
        elif (topic := self._subjects.topic) and not used & self._subjects.rows(topic, True):
            yield Suspect(topic, at, keys[at : at + 2])

    def _worded_noun(self, sentence: Sentence, at: int) -> str | None:
        """The column whose words give the noun that an adjective stands before."""
        if not (self._language.has_genders and self._language.adjectives_first):
            return None
        noun = next((token for token in sentence[at:] if token.tag != "adjective"), sentence[at])
        names = [n for n in noun.says if self._corpus.profile.kinds[n] == "category"]
        is_other = names and noun.tag == "noun" and names[0] not in sentence[at].says
        return names[0] if is_other and noun.is_wording else None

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
        if name in self._pluralised and at and sentence[at - 1].tag == "number":
            yield from self._as_plural(sentence, at, name)
        if kind == "list":
            # "An SSD and {extras}" is for one extra.
            if at > 1 and sentence[at - 1].key in {",", *self._language.conjunctions}:
                yield Suspect(Feature("count", name), at - 1, padded(sentence)[at : at + 2])
            before, after = (
                [
                    place
                    for place in before[:1]
                    if sentence[place].key in self._language.agreeing
                    or sentence[place].tag == "adjective"
                ],
                [],
            )
        # A particle that is written as one with a value may depend on how that ends.
        is_joined = after[:1] == [at + 1] and not sentence[at + 1].space
        if is_joined and Feature("class", name) in self._corpus.ties.features:
            yield Suspect(Feature("class", name), at + 1, padded(sentence)[at + 1 : at + 3])
        if kind != "number" and self._is_noun(sentence, at, kind):
            yield from self._with_noun(sentence, at, Feature("class", name), before, after)

    def _as_plural(self, sentence: Sentence, at: int, name: str) -> Iterator[Suspect]:
        """ "Three {product}" was written for "boots", and is no model for a singular."""
        corpus, slot = self._corpus, sentence[at].slot
        counts = (corpus.evidence.outcomes(Feature("count", n)) for n in sentence[at - 1].facts[:1])
        is_one = any(each.get("one", 0) & corpus.uses[sentence] for each in counts)
        if slot and "plural" not in (slot.format or corpus.formats[name]) and not is_one:
            yield Suspect(Feature("class", name), at, padded(sentence)[at : at + 2])

    def _with_number(
        self, sentence: Sentence, at: int, before: list[int], after: list[int]
    ) -> Iterator[int]:
        language = self._language
        for place in after[:2]:
            key = sentence[place].key
            plural = "plural" in (known := language.noun_class(key)) or not language.function_words
            plural |= not known and sentence[place].tag == "noun" and not language.plural(key)
            # A plural in another case: "mit 7 Gängen".
            plural |= language.has_cases and language.singular(key) not in (None, key)
            # "Two felt reports"
            is_counted = place == at + 1 or (
                language.adjectives_first
                and sentence[place].tag == "noun"
                and sentence[at + 1].tag in ("noun", "adjective", "participle")
                and "plural" not in language.noun_class(sentence[at + 1].key)
            )
            varies = key in self._corpus.twins or (plural and len(key) > 3 and is_counted)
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
        if modifies_next(sentence, at):
            return False
        if not self._language.has_genders:
            is_common = kind == "category" or sentence[at].tag != "name"
            return is_common and not (following and (following.facts or following.tag == "noun"))
        return not (following and following.slot and following.slot.name not in self._corpus.proper)

    def _with_noun(
        self, sentence: Sentence, at: int, feature: Feature, before: list[int], after: list[int]
    ) -> Iterator[Suspect]:
        language, keys = self._language, padded(sentence)
        yield from self._without_article(sentence, at, feature)
        if at and language.has_genders and sentence[at - 1].tag == "noun":
            yield from self._of_title(sentence, at, feature)
        for place in before:
            token = sentence[place]
            # In "die Filiale {town}" and "le {type} {name}", the article has its own noun.
            if language.has_genders and any(t.tag in ("noun", "name") for t in sentence[place:at]):
                break
            if token.key in language.agreeing:
                yield Suspect(feature, place, (token.key, _BEFORE))
                # "Ein" is masculine or neuter by what stands before it.
                if (
                    language.has_genders
                    and language.adjectives_first
                    and token.key in language.articles
                ):
                    yield Suspect(feature, place, keys[place : place + 2])
                break
            if token.key in language.prepositions:
                if place == at - 1 and BARE in self._corpus.evidence.outcomes(feature):
                    yield Suspect(feature, place, keys[at : at + 2])
            elif language.has_genders and token.tag in ("adjective", ""):
                if token.tag or token.key in self._inflected:
                    # A column of sexes tells better than a name's ending does.
                    is_person = (
                        sentence[at].tag == "name" and self.head and self.head.test == "value"
                    )
                    own = self.head if is_person and self.head else feature
                    yield Suspect(own, place, (self._form(token), _BEFORE))
            elif token.tag not in MODIFYING | NOMINAL or token.text[:1].isupper():
                break
        governed = any(sentence[place].key in language.prepositions for place in before)
        varied = feature in self._corpus.ties.features
        for place in after if varied or language.has_genders else ():
            token = sentence[place]
            if token.tag in ("noun", "name", "determiner"):
                break
            shown = language.agreement(token.key, token.tag) if token.tag in MODIFYING else ""
            if shown and (place == at + 1 or not governed):
                yield Suspect(feature, place, (self._form(token), _AFTER))
            # With no tagger, any word that has two forms may be a verb or an adjective.
            elif not (governed or token.tag or token.key in language.articles) and (
                token.key in self._inflected or token.key in language.clause_words
            ):
                yield Suspect(feature, place, (token.key,))

    def _form(self, adjective: Token) -> str:
        """The adjectives that show only a number share their evidence: "facile", "vaste"."""
        shown = self._language.agreement(adjective.key, adjective.tag)
        return f"({shown})" if shown in ("singular", "plural") else adjective.key

    def _without_article(self, sentence: Sentence, at: int, feature: Feature) -> Iterator[Suspect]:
        """ "Dazu gehört Parkett" is no model for "Keller", where other nouns have an article."""
        corpus, keys, slot = self._corpus, padded(sentence), sentence[at].slot
        if not slot or "article" in str(slot.format or corpus.formats[slot.name]):
            return
        # A noun may do without after a preposition: "por avería".
        if self._language.has_genders and keys[at] in self._language.prepositions:
            return
        articles = self._before[keys[at + 1]] & self._language.articles
        others = reduce(or_, (corpus.used(keys[at], each, keys[at + 1]) for each in articles), 0)
        seen, everyone = corpus.evidence.seen, corpus.evidence.everyone
        own = seen(feature, corpus.used(*keys[at : at + 2]), everyone)
        if others and own.isdisjoint(seen(feature, others, everyone)):
            # Either token may be swapped for another.
            yield from (Suspect(feature, each, keys[at : at + 2]) for each in {max(0, at - 1), at})

    def _of_title(self, sentence: Sentence, at: int, feature: Feature) -> Iterator[Suspect]:
        """ "Socio" and "socia" before a name go with a column of sexes, or else with the name."""
        title, evidence = sentence[at - 1].key, self._corpus.evidence
        if any(title != each and title[:-1] in each for each in self._before[sentence[at].key]):
            yield Suspect(feature, at - 1, (title, _BEFORE))
            for each in self._corpus.ties.features:
                if each.test == "value" and len(evidence.outcomes(each)) == 2:
                    yield Suspect(each, at - 1, (title, _BEFORE), FAINT)

    def _beside(self, sentence: Sentence, at: int, step: int, kind: str) -> Iterator[int]:
        """The places of the words in one phrase with a slot, on one side of it."""
        language = self._language
        is_subject = kind == "list" and step == 1 and not (at and is_word(sentence[at - 1].key))
        # Adjectives after a noun may be several: "un postre fácil y vegano".
        coordinates = step == 1 and language.has_genders and kind == "category"
        for place in range(at + step, at + step * (1 + (_FAR if is_subject else _NEAR)), step):
            token = sentence[place] if 0 <= place < len(sentence) else None
            if token and _MARKUP.fullmatch(token.key):
                continue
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
