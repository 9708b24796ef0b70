"""Giving each token its preconditions. They start tight, and evidence frees them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, product

from nlgkit_phrasebook.conditions import EMPTY, Condition, Feature
from nlgkit_phrasebook.learning.conditioning.inflecting import Inflector
from nlgkit_phrasebook.learning.conditioning.lookups import Lookups
from nlgkit_phrasebook.learning.conditioning.ranges import Ranges
from nlgkit_phrasebook.learning.conditioning.relations import Relations
from nlgkit_phrasebook.learning.conditioning.situations import Situations
from nlgkit_phrasebook.learning.corpus import Corpus, wording_of
from nlgkit_phrasebook.learning.features import title_of
from nlgkit_phrasebook.learning.logic import NEW
from nlgkit_phrasebook.learning.sentences import Gram, Sentence, Token, facts_of, padded, slots_of
from nlgkit_phrasebook.learning.terms import is_header
from nlgkit_phrasebook.settings import MOST_STATUSES, NOISE, STRONG, SUPPORT, WEAK
from nlgkit_phrasebook.tokens import is_word

# Pairs of words are tested against columns with at most this many values.
_MOST_CODES = 12
_QUOTES = frozenset("\"'‘“„«")


class Preconditions:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence, self._ties = corpus, corpus.evidence, corpus.ties
        self._relations = relations = Relations(corpus)
        self._situations, self._ranges = Situations(corpus, relations), Ranges(corpus, relations)
        self.lookups = Lookups(corpus)
        self.head = self._situations.agreement.head
        worded = [token for sentence in corpus.uses for token in sentence if token.is_wording]
        self._worded = {token.key for token in worded}
        in_words, labels = {name for token in worded for name in token.says}, corpus.profile.labels
        self._codes = [
            Feature("value", name)
            for name in corpus.profile.named("category")
            if 1 < len(labels[name]) < _MOST_CODES and 2 * labels[name].total() > len(corpus.texts)
            if name in in_words or name not in corpus.formats
        ]
        self._answers = [
            each
            for each in corpus.ties.features
            if each.test == "value" and len(corpus.profile.labels[each.name]) == 2
        ]
        self._inflector = Inflector(corpus, self._situations.agreement.head)
        self._pairs: dict[Gram, list[Condition]] = {}
        self._likes: dict[str, dict[str, frozenset[str]]] = {}
        self._allowed = cache(self._find_allowed)

    def attach(self, sentence: Sentence) -> Sentence:
        found, copied = [set(token.conditions) for token in sentence], slots_of(sentence)
        for at, condition in chain(
            self._situations.conditions(sentence), self._ranges.conditions(sentence)
        ):
            name = condition.feature.name
            if name not in copied or name in self._corpus.statuses or self._restricts(condition):
                found[at].add(condition)
        for at, condition in self.lookups.conditions(sentence):
            found[at].add(condition)
        said = {
            name: self._of_wording(sentence, name)
            for name in {n for t in sentence if not t.slot for n in t.says}
        }
        spoken = self._relations.of(set(facts_of(sentence)))
        for at, token in enumerate(sentence):
            if token.slot:
                found[at].update(self._of_slot(sentence, at, token.slot.name))
                if at:
                    found[at - 1].update(self._of_pair(sentence[at - 1], token))
                if at > 1:
                    found[at - 2].update(self._of_quoted(*sentence[at - 2 : at + 1]))
            else:
                own = [*self._of_word(token, spoken), *self._of_topic(token, sentence)]
                if token.says:
                    # "Noon" here is another column's, whichever it mostly says.
                    own = [
                        c for c in own if self._evidence.holding([c]) & self._corpus.uses[sentence]
                    ]
                # A unit goes with its format, which has a range of its own.
                if (
                    at
                    and (slot := sentence[at - 1].slot)
                    and len(self._corpus.scales(slot.name)) > 1
                ):
                    own = [
                        c
                        for c in own
                        if c.feature.test != "order"
                        or (c.feature.name != slot.name and isinstance(c.feature.other, str))
                    ]
                found[at].update(*(said[name] for name in token.says), own)
                found[at].update(self._of_pair(sentence[at - 1], token) if at else ())
        for at, token in enumerate(sentence):
            if token.slot and len(self._corpus.operands.get(token.slot.name, ())) > 1:
                found[at].update(self._of_figure(token.slot.name, self._corpus.uses[sentence]))
        tokens = (
            t._replace(conditions=frozenset(own)) for t, own in zip(sentence, found, strict=True)
        )
        return self._inflector.attach(sentence, tokens)

    def _of_figure(self, name: str, used: int) -> Iterator[Condition]:
        """For each order of its operands, a computed figure may be given for one code alone.

        A side that bats first wins by runs, and one that bats second loses by them.
        """
        evidence, slotted = self._evidence, self._corpus.slotted[name]
        pairs = (each for each in self._corpus.pairs if {*each} == {*self._corpus.operands[name]})
        for order, code in product((Feature("order", *each) for each in pairs), self._answers):
            scopes = {o: rows for o, rows in evidence.outcomes(order).items() if rows & slotted}
            ties = {o: evidence.tie(code, slotted, rows) for o, rows in scopes.items()}
            own = [o for o, rows in scopes.items() if rows & used]
            if sum(each.surprise for each in ties.values()) > STRONG - 1 and len(own) == 1:
                yield from (Condition(order, frozenset(own)), *ties[own[0]].conditions)

    def _of_word(self, token: Token, spoken: list[Feature]) -> Iterator[Condition]:
        """What a word depends on anywhere. One that says a column is explained by that column."""
        ties = [tie for tie in self._ties.of(token.key) if self._restricts(tie.conditions[0])]
        if token.tag == "preposition" and not token.says:
            ties = [tie for tie in ties if not self._follows_status(tie.conditions[0])]
        # "Fell" is about the figures beside it, though others may fall with them.
        if any(each.test == "order" for each in spoken):
            orders = (t for t in ties if t.conditions[0].feature.other in self._corpus.said)
            others = [t for t in orders if t.conditions[0].feature not in spoken]
            ties = [t for t in ties if t not in others]
        own = max(
            (t.surprise for t in ties if t.conditions[0].feature.name in token.says), default=0
        )
        for tie in ties:
            stronger = tie.surprise > own + WEAK and (own or tie is ties[0])
            if not token.says or stronger or tie.conditions[0].feature.name in token.says:
                yield from tie.conditions

    def _follows_status(self, condition: Condition) -> bool:
        """Whether a cell is empty just for some statuses: no cancelled order has a carrier."""
        rows = self._evidence.holding([condition])
        return condition.outcomes == {EMPTY} and any(
            all(own & rows in (0, own) for own in self._evidence.outcomes(status).values())
            for status in (Feature("value", name) for name in self._corpus.statuses)
        )

    def _of_topic(self, token: Token, sentence: Sentence) -> Iterator[Condition]:
        """ "Children" goes with yes and no. Its sentence gives one, though no word shows which."""
        corpus, evidence = self._corpus, self._evidence
        for tie in self._ties.of(token.key)[:1]:
            name = tie.conditions[0].feature.name
            is_unsaid = name not in facts_of(sentence) and not tie.holds & ~evidence.given(name)
            if corpus.is_answer(name) and is_unsaid and len(tie.conditions[0].outcomes) != 1:
                feature = Feature("value", name)
                yield Condition(feature, evidence.seen(feature, corpus.uses[sentence], tie.holds))

    def _restricts(self, condition: Condition) -> bool:
        """Whether a condition on a copied column does more than list its known values."""
        corpus, feature = self._corpus, condition.feature
        if feature.test != "value" or not corpus.slotted[feature.name]:
            return True
        if corpus.profile.kinds[feature.name] == "string" or feature.name in corpus.proper:
            return 2 * len(condition.outcomes) <= len(corpus.profile.labels[feature.name])
        copied = self._evidence.seen(feature, corpus.slotted[feature.name], self._evidence.everyone)
        return len(copied) < 2 or not condition.outcomes >= copied

    def _of_pair(self, before: Token, token: Token) -> list[Condition]:
        """ "Rose" fits any row where something rose, but "revenue rose" does not."""
        if token.tag == "number" and token.slot and before.tag in ("determiner", "adverb"):
            # "Won all {wins}" is for the one number that it was seen with.
            feature, used = (
                Feature("value", token.slot.name),
                self._corpus.used(before.key, token.key),
            )
            tie = self._evidence.tie(feature, used, self._corpus.slotted[feature.name])
            if tie.surprise > WEAK and len(tie.conditions[0].outcomes) == 1 < used.bit_count() - 1:
                return [*tie.conditions]
        is_title = token.tag == "name" and before.tag in ("noun", "name") and not before.slot
        if (
            token.key == "-"
            and before.slot
            and before.slot.name in self._corpus.proper | {*self._corpus.profile.named("category")}
        ):
            # "The {place}-Workshop" may be for "Online" alone.
            feature, used = Feature("value", before.slot.name), self._corpus.used(before.key, "-")
            tie = self._evidence.tie(feature, used, self._corpus.used(before.key))
            return [*tie.conditions] * (tie.surprise > WEAK)
        is_governed = bool(token.slot) and (before.tag == "preposition" or is_title)
        if token.says or before.says or not (is_word(token.key) or is_governed):
            return []
        if (pair := (before.key, token.key)) not in self._pairs:
            evidence, used = self._evidence, self._corpus.used(*pair)
            content = any(
                is_word(key) and key not in self._corpus.language.function_words for key in pair
            )
            is_wording = content or is_governed or all(map(is_word, pair))
            codes = self._codes if is_wording and used.bit_count() > SUPPORT else []
            self._pairs[pair] = [
                tie.conditions[0]
                for feature in codes
                if (tie := evidence.tie(feature, used, evidence.everyone)).surprise
                > STRONG + (1 if content else WEAK)
                if evidence.is_narrow(feature, tie, evidence.everyone)
                and self._restricts(tie.conditions[0])
            ]
        return self._pairs[pair]

    def _of_quoted(self, word: Token, mark: Token, title: Token) -> Iterator[Condition]:
        """An article that few titles have before their quotes is for those titles alone."""
        if not (title.slot and word.tag == "determiner" and mark.key in _QUOTES):
            return
        used = self._corpus.used(word.key, mark.key, title.key)
        if 2 * used.bit_count() < self._corpus.used(title.key).bit_count():
            feature = Feature("value", title.slot.name)
            yield Condition(feature, self._evidence.seen(feature, used, used))

    def _has_exact_part(self, name: str, keys: set[str]) -> bool:
        """ "Moderate, and better than yesterday" is not for any better grade."""
        corpus, feature, given = self._corpus, Feature("value", name), self._evidence.given(name)
        return len(corpus.profile.labels[name]) <= MOST_STATUSES and any(
            len(self._evidence.seen(feature, used, given)) == 1 < used.bit_count()
            for (own, gram), used in corpus.wordings.items()
            if own == name and set(gram) < keys
        )

    def _of_wording(self, sentence: Sentence, name: str) -> list[Condition]:
        """Words say the values that this very sentence was used for, or else their range."""
        corpus, evidence, feature = self._corpus, self._evidence, Feature("value", name)
        places = [at for at, token in enumerate(sentence) if name in token.says]
        ranged = (c.feature for at in places for c in sentence[at].conditions)
        if (
            corpus.profile.kinds[name] in ("number", "date")
            and any(name in each.names for each in ranged)
            and not self._has_exact_part(name, {sentence[at].key for at in places})
        ):
            return []
        given = evidence.given(name)
        seen = evidence.seen(feature, corpus.uses[sentence], given)
        # A writer's slip is outvoted by the others who used the same words.
        same = corpus.wordings[name, wording_of(sentence, name, corpus.language)]
        keys = padded(sentence)
        if corpus.is_two_faced(sentence, name):
            same &= corpus.used(*keys[places[0] : places[0] + 2])
        # "A customer rating" names the column, and the words for its value were missed.
        if (
            corpus.profile.kinds[name] != "number"
            and not corpus.is_answer(name)
            and all(
                is_header(name, key) or key in corpus.language.function_words
                for key in (sentence[at].key for at in places)
            )
        ):
            seen -= evidence.seen(feature, corpus.slotted[name], given)
        votes = {o: (own & same).bit_count() for o, own in evidence.outcomes(feature).items()}
        bar = max(votes.values()) * (0.5 if corpus.is_answer(name) else NOISE)
        seen &= {outcome for outcome, count in votes.items() if count >= bar}
        for at in places:
            for gram in (keys[at : at + 2], keys[at + 1 : at + 3], keys[at : at + 3]):
                if (used := corpus.used(*gram)).bit_count() > 2 * SUPPORT:
                    seen &= evidence.seen(feature, used, given)
        return [Condition(feature, seen)]

    def _of_slot(self, sentence: Sentence, at: int, name: str) -> Iterator[Condition]:
        """A known category stands only where it, or its like, stood."""
        corpus, key, slot = self._corpus, sentence[at].key, sentence[at].slot
        own = slot.format if slot else None
        if title_of(name) in corpus.computed and "first" in (own or corpus.formats[name]):
            # "Dear {first word} {last word}" is no way to address Oxlade Rentals Ltd.
            title = Feature("value", title_of(name))
            yield Condition(title, self._evidence.seen(title, corpus.used(key), corpus.used(key)))
        if corpus.profile.kinds[name] not in ("category", "string") or not corpus.profile.repeats(
            name
        ):
            return
        # With a few rows for each of many names, any word happens to shun some.
        values = len(corpus.profile.labels[name])
        if corpus.language.function_words and MOST_STATUSES < values > len(corpus.texts) / 3:
            return
        if key not in self._likes:
            self._likes[key] = self._find_likes(name, key)
        feature, likes, keys = Feature("value", name), self._likes[key], padded(sentence)
        for gram in (keys[at : at + 2], keys[at + 1 : at + 3], keys[at : at + 3]) if likes else ():
            allowed = self._allowed(feature, key, gram)
            # A new name is like most names, where a plugin sees to agreement.
            is_open = name in corpus.proper and corpus.language.function_words
            if is_open and 2 * len(allowed) >= len(likes) + (gram[0] in corpus.language.articles):
                allowed |= {NEW}
            if not allowed >= likes.keys():
                yield Condition(feature, allowed)

    def _find_allowed(self, feature: Feature, key: str, gram: Gram) -> frozenset[str]:
        """The values that a slot had within a run of tokens, and their likes."""
        used, likes = self._corpus.used, self._likes[key]
        seen = self._evidence.seen(feature, used(*gram), used(key))
        return frozenset(other for label in seen for other in likes.get(label, (label,)))

    def _has_own_frames(self, name: str, key: str) -> bool:
        """Whether no two values follow the same words: "killed by a cat", "dead on the road"."""
        corpus, frames = self._corpus, defaultdict[Gram, int](int)
        for sentence, used in corpus.uses.items():
            for at in (at for at, token in enumerate(sentence) if token.key == key):
                words = (t.key for t in sentence[:at] if t.key not in corpus.language.articles)
                frames[tuple(words)[-1:]] |= used
        values = self._evidence.outcomes(Feature("value", name)).values()
        is_code = name not in corpus.proper and len(values) <= MOST_STATUSES
        is_seen_again = any(used.bit_count() > 1 for used in frames.values())
        is_shared = any(sum(bool(own & used) for own in values) > 1 for used in frames.values())
        return is_code and is_seen_again and not is_shared

    def _find_likes(self, name: str, key: str) -> dict[str, frozenset[str]]:
        """For each value, those that no word by its slot tells from it. Empty if that is all."""
        evidence, feature, scope = self._evidence, Feature("value", name), self._corpus.used(key)
        splits = set()
        for gram, used in self._ties.grams.items():
            if len(gram) != 2 or key not in gram or used.bit_count() < SUPPORT:
                continue
            other, language = gram[gram[0] == key], self._corpus.language
            agrees = language.has_genders and other in language.agreeing
            # "A {format}-inch single" is for the formats that are numbers.
            if other == "-" and all(
                map(str.isdecimal, seen := evidence.seen(feature, used, scope))
            ):
                splits |= {seen} if len(seen) < len(evidence.outcomes(feature)) else set()
            if is_word(other) and not agrees:
                # Another column's word is tested among the texts that have it.
                own = scope & self._corpus.used(other) if other in self._worded else scope
                # What a noun's class explains is agreement.
                by_class = evidence.tie(Feature("class", name), used, own)
                own &= by_class.holds or own
                tie = evidence.tie(feature, used, own)
                splits |= {tie.conditions[0].outcomes} if tie.surprise > STRONG else set()
        if self._has_own_frames(name, key):
            return {label: frozenset([label]) for label in evidence.outcomes(feature) if label}
        groups = defaultdict(set)
        for label, own in evidence.outcomes(feature).items() if splits else ():
            if own & scope:
                groups[frozenset(each for each in splits if label in each)].add(label)
        return {label: frozenset(own) for own in groups.values() for label in own}
