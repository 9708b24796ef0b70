"""What a whole text is about, which its pronouns and its loose adjectives agree with.

A word with no noun in its sentence follows the column that best explains all such words: a noun,
or a column of two sexes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from operator import or_

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.conditioning.subjects import subject_of
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import surprise
from nlgkit_phrasebook.learning.grammar import MODIFYING
from nlgkit_phrasebook.learning.sentences import START, Sentence, facts_of
from nlgkit_phrasebook.settings import MOST_STATUSES, STRONG, SUPPORT_SHARE, USUALLY, WEAK


def find_head(corpus: Corpus) -> Feature | None:
    """The feature that pronouns, verbs and adjectives agree with throughout a text."""
    language, evidence = corpus.language, corpus.evidence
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


def find_antecedent(corpus: Corpus, subjects: Iterable[Feature]) -> Feature | None:
    """The noun whose gender the pronouns have, where too few examples prove it."""
    evidence, language = corpus.evidence, corpus.language
    # The examples in which each column has a noun of each class.
    nouns: dict[Feature, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    pronouns: dict[str, int] = defaultdict(int)
    for sentence, used in corpus.uses.items() if language.has_genders else ():
        for token, verb in pairwise(sentence):
            if token.is_wording and token.tag == "noun":
                nouns[Feature("value", token.says[0])][language.noun_class(token.text)] |= used
            elif token.tag == "pronoun" and verb.tag == "verb":
                shown = language.agreement(token.key, "pronoun")
                is_plural = language.agreement(verb.key, "verb") == "plural"
                if shown and is_plural == ("plural" in shown):
                    pronouns[shown] |= used
    nouns.update({f: evidence.outcomes(f) for f in corpus.ties.features if f.test == "class"})

    def strength(feature: Feature) -> float:
        total = reduce(or_, nouns[feature].values(), 0)
        fits = [(used, nouns[feature].get(shown, 0)) for shown, used in pronouns.items()]
        return sum(
            surprise(used, own, total)
            for used, own in fits
            if (used & own).bit_count() > USUALLY * (used & total).bit_count()
        )

    best = max(subjects, key=strength, default=None)
    return best if best and strength(best) else None


def follows_head(corpus: Corpus, sentence: Sentence, at: int, head: Feature) -> bool:
    """Whether a word may agree with the text's subject, and has no noun of its own."""
    token, language, parse = sentence[at], corpus.language, corpus.parse(sentence)

    def is_inflected(key: str) -> bool:
        return key in corpus.twins or key in language.agreeing or key in language.gendered

    if token.key in language.gendered or _is_apposed(corpus, sentence, at, head):
        return True
    if not is_inflected(token.key) and not (token.tag == "" and token.key in language.clause_words):
        return False
    if token.tag == "verb":
        subject = subject_of(parse, at)
        is_own = subject and all(parse.tag(each) != "pronoun" for each in subject)
        return head.test == "value" and not is_own
    if token.tag in ("negation", "infinitive", "adverb"):
        return False
    if token.tag in MODIFYING:
        noun = at + (1 if language.adjectives_first else -1)
        if parse.tag(noun) != "noun" or head.name in sentence[noun].facts:
            return True
    inside = at + (token.tag == "preposition")
    phrase = next((sentence[a:b] for a, b in parse.noun_phrases if a <= inside < b), ())
    if head.test != "value":
        return not phrase
    # "Sein Team" tells of an owner, and "la gagnante" changes with its noun.
    return (
        not phrase
        or token.key in language.pro_forms
        or head.name in facts_of(phrase)
        or any(each.tag == "noun" and is_inflected(each.key) for each in phrase)
    )


def _is_apposed(corpus: Corpus, sentence: Sentence, at: int, head: Feature) -> bool:
    """Whether a word is a participle that may take the gender of the subject."""
    inflects = corpus.language.has_genders and not corpus.language.adjectives_first
    if not inflects or sentence[at].tag != "participle":
        return False
    is_first = corpus.parse(sentence).segment_at(at).body == at
    return is_first or head.name in facts_of(sentence[:at])
