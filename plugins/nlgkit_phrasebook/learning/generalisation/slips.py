"""Faults of grammar that a shallow parse shows. Writers make them, and so do cuts and swaps."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from nlgkit_phrasebook.conditions import GIVEN
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.grammar import MODIFYING, NOMINAL, VERBAL, Parse, Segment, is_glued
from nlgkit_phrasebook.learning.sentences import Sentence, Token, facts_of
from nlgkit_phrasebook.settings import NOISE, SUPPORT, USUALLY

# So many texts show what is usual.
_MANY = 20
# A side of a slot, with the slot's name and the word before its noun phrase.
_Place = tuple[str, str, str]


class Slips:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language = corpus, corpus.language
        # The examples that have, and that lack, an article or a noun at each place.
        self._habits: dict[tuple[_Place, bool], int] = defaultdict(int)
        self._governed = Counter[tuple[str, str]]()
        self._openers = Counter[str]()
        splices = 0
        for sentence, used in corpus.uses.items():
            parse = corpus.parse(sentence)
            for _, place, is_filled in self._places(parse):
                self._habits[place, is_filled] |= used
            self._governed.update({link: used.bit_count() for link, _ in self._links(parse)})
            self._openers[sentence[0].key] += used.bit_count() * (sentence[0].tag == "pronoun")
            splices |= used * any(self._splices(parse))
        self._shuns_splices = splices.bit_count() < NOISE * len(corpus.texts)
        self.count = cache(self._count)

    def _count(self, sentence: Sentence) -> int:
        parse = self._corpus.parse(sentence)
        return (
            sum(self._is_unusual(*each) for each in self._places(parse))
            + sum(self._is_stranded(*link) for link, is_late in self._links(parse) if is_late)
            + sum(self._splices(parse)) * self._shuns_splices
            + sum(self._broken_lists(parse))
            + sum(self._second_articles(parse))
            + sum(self._stray_verbs(parse))
            + self._has_odd_pronoun(sentence)
            + sum(self._lone_wordings(sentence))
            + 2 * (sum(self._wide_negations(parse)) + self._has_bare_label(sentence))
        )

    def _places(self, parse: Parse) -> Iterator[tuple[Token, _Place, bool]]:
        """Whether each word that is copied has an article before it, and a noun after it."""
        sentence, articles = parse.sentence, self._language.articles
        for at, token in enumerate(sentence[: parse.size]):
            if not token.slot or self._corpus.profile.kinds[token.slot.name] != "category":
                continue
            has_article = at > 0 and sentence[at - 1].key in articles
            lead = at - 1 - has_article
            has_noun = parse.tag(at + 1) in NOMINAL
            if parse.tag(lead) in ("preposition", *VERBAL):
                word = self._corpus.vocabulary.stem(sentence[lead].key)
                yield token, ("noun", token.key, word), has_noun
                if not has_noun:
                    yield token, ("article", token.key, word), has_article

    def _is_unusual(self, token: Token, place: _Place, is_filled: bool) -> bool:
        """ "Serves {food}" and "in {area}", where most texts have "food" and "the"."""
        assert token.slot
        evidence = self._corpus.evidence
        own = (c for c in token.conditions if c.feature.name == token.slot.name)
        rows = evidence.holding(own)
        same, other = (self._habits[place, each] & rows for each in (is_filled, not is_filled))
        if place[0] == "noun" and is_filled:
            return False
        return other.bit_count() >= max(2 * SUPPORT, USUALLY * (same | other).bit_count())

    def _links(self, parse: Parse) -> Iterator[tuple[tuple[str, str], bool]]:
        """Each column with the verb or preposition over it, and whether an "and" is between."""
        over = ""
        for segment in parse.segments:
            is_late = parse.is_nominal(segment) and "conjunction" in parse.links(segment)
            for at, token in enumerate(parse.sentence[segment.body : segment.end], segment.body):
                # "A rating [of] 1" is one noun phrase.
                is_label = self._corpus.vocabulary.columns_named(parse.sentence[at - 1].key)
                is_part = parse.tag(at - 1) in NOMINAL and (token.says or is_label)
                if token.tag in ("preposition", *VERBAL) and not is_part and not token.slot:
                    over, is_late = self._corpus.vocabulary.stem(token.key), False
                elif over:
                    yield from (((over, name), is_late) for name in token.facts)

    def _is_stranded(self, over: str, name: str) -> bool:
        """ "In the high price range and a rating of 1": no rating is "in" anything."""
        said = self._corpus.said[name].bit_count()
        return self._governed[over, name] < said / _MANY and said > _MANY * SUPPORT

    def _splices(self, parse: Parse) -> Iterator[bool]:
        """Two clauses with only a comma between them."""
        for number, segment in enumerate(parse.segments):
            is_last = all(each.kind != "clause" for each in parse.segments[number + 1 :])
            is_clause = segment.kind == "clause" and parse.subject_end(segment)
            is_second = parse.main.start < segment.start and parse.subject_end(parse.main)
            yield bool(is_last and is_clause and is_second) and parse.links(segment) == {","}

    def _broken_lists(self, parse: Parse) -> Iterator[bool]:
        """ "Has a lid, a handle and is green": the list of things has no "and" of its own."""
        segments: list[Segment | None] = [*parse.segments, None]
        for segment, following in pairwise(segments) if not self._corpus.is_telegraphic else ():
            assert segment
            is_item = parse.is_nominal(segment) and parse.links(segment) == {","}
            is_fact = bool(facts_of(parse.sentence[segment.body : segment.end]))
            is_late = parse.main.kind != "fragment" and parse.main.start < segment.start
            is_name = parse.tag(segment.end - 1) in ("name", "number")
            is_end = not following or following.kind == "predicate"
            yield is_item and is_fact and is_late and is_end and not is_name

    def _second_articles(self, parse: Parse) -> Iterator[bool]:
        """ "A cheap, friendly, an English pub"."""
        is_open, language = False, self._language
        for at, token in enumerate(parse.sentence if language.adjectives_first else ()):
            is_article = token.key in language.articles
            yield is_open and is_article and parse.sentence[at - 1].key == ","
            modifies = (
                token.tag in MODIFYING or token.key == "," or is_glued(parse.sentence, at + 1)
            )
            is_open = is_article or (is_open and modifies)

    def _stray_verbs(self, parse: Parse) -> Iterator[bool]:
        """ "We recommend it and has a lid": a predicate whose number is not the last verb's."""
        shown = ""
        for segment in parse.segments:
            verbs = (t for t in parse.sentence[segment.body : segment.end] if t.tag == "verb")
            if verb := next(verbs, None):
                own = "" if verb.forms else self._language.agreement(verb.key, "verb")
                yield segment.kind == "predicate" and bool(own and shown) and own != shown
                shown = own

    def _has_odd_pronoun(self, sentence: Sentence) -> bool:
        """ "They serve", where most texts go on with "it"."""
        key, language = sentence[0].key, self._language
        if key not in language.pronouns or language.has_genders or key in language.gendered:
            return False
        usual = max(self._openers[each] for each in language.pronouns)
        is_free = not any(each.feature.test == "class" for each in sentence[0].conditions)
        return is_free and usual > _MANY and self._openers[key] < usual / 2

    def _lone_wordings(self, sentence: Sentence) -> Iterator[bool]:
        """A pair of words that one text has for a value, where many others have theirs."""
        corpus = self._corpus
        for name in {name for token in sentence if token.is_wording for name in token.says}:
            own = [t for t in sentence if t.is_wording and name in t.says]
            rows = corpus.evidence.holding(c for c in own[0].conditions if c.feature.name == name)
            pairs = [(a.key, b.key) for a, b in pairwise(sentence) if a in own and b in own]
            is_lone = any((corpus.used(*pair) & rows).bit_count() == 1 for pair in pairs)
            yield is_lone and (rows & corpus.said[name]).bit_count() > _MANY

    def _has_bare_label(self, sentence: Sentence) -> bool:
        """ "With a price range" names a column that has lost its value."""
        said, named = facts_of(sentence), self._corpus.vocabulary.columns_named
        return any(
            each.outcomes == {GIVEN} and each.feature.name in named(token.key) - said
            for token in sentence
            if token.tag == "noun" and not token.facts and said.isdisjoint(named(token.key))
            for each in token.conditions
        )

    def _wide_negations(self, parse: Parse) -> Iterator[bool]:
        """ "Not friendly and cheap" may deny both."""
        sentence, negations = parse.sentence, self._language.negations
        for at, token in enumerate(sentence):
            # "Not a friendly pub with low prices"
            if token.key in negations and token.says and parse.tag(at + 1) == "determiner":
                yield not facts_of(sentence[at : parse.segment_at(at).end]) <= {*token.says}
        for first, second in pairwise(parse.segments):
            denial = [t for t in sentence[first.body : first.end] if t.key in negations and t.says]
            own = sentence[second.body : second.end]
            is_open = second.kind == "fragment" and parse.links(second) == {"conjunction"}
            is_open &= parse.tag(second.body) not in ("preposition", "determiner", "negation")
            is_last = any(set(t.says) & set(sentence[first.end - 1].says) for t in denial)
            is_other = bool(facts_of(own)) and not any(t.key in negations for t in own)
            yield is_open and is_last and is_other and facts_of(own).isdisjoint(facts_of(denial))
