"""From rows and texts to a corpus of sentences whose tokens know what they say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from nlgkit.language import Language
from nlgkit.records import spell
from nlgkit_phrasebook.conditions import Condition, Feature, has_value
from nlgkit_phrasebook.expressions import compile_expression
from nlgkit_phrasebook.learning.aligning import Aligned
from nlgkit_phrasebook.learning.codes import close_codes
from nlgkit_phrasebook.learning.computed import add_computed
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.features import Pair, Profile, gaps, partners, row_features, winners
from nlgkit_phrasebook.learning.sentences import (
    Text,
    Token,
    delexicalise,
    facts_of,
    gram_uses,
    split_sentences,
    uses_of,
    usual_formats,
    with_stops,
)
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.learning.wording import mark_wording
from nlgkit_phrasebook.lexicon import BARE, Lexicon
from nlgkit_phrasebook.rows import TYPE, Row, label_of


def make_corpus(aligned: Aligned, language: Language) -> Corpus:
    rows, profile = aligned.rows, Profile.of(aligned.rows)
    mentions = close_codes(aligned.mentions, rows, aligned.texts, profile)
    constants = frozenset(
        name
        for name in {each.name for own in mentions for each in own} - aligned.computed.keys()
        if len(labels := profile.labels[name]) == 1 < labels.total()
        if 2 * labels.total() > len(rows) or TYPE in profile.kinds
    )
    mentions = [[each for each in own if each.name not in constants] for own in mentions]
    formats, numbers = usual_formats(mentions), profile.named("number")
    capitals = 2 * sum(text[0].islower() for text in aligned.texts) < len(aligned.texts)
    tokens = (
        delexicalise(*pair, formats, language) for pair in zip(aligned.texts, mentions, strict=True)
    )
    texts = with_stops([split_sentences(own, language, capitals, numbers) for own in tokens])

    entries = {("article", item): article for item, article in aligned.articles.items()}
    lexicon = Lexicon(language, entries | dict(_noun_classes(texts, rows, profile, language)))
    pairs = partners(profile, aligned.computed, uses_of(texts), Evidence(rows, lexicon))
    extra = dict(gaps(pairs, profile, aligned.computed))
    for name, source, member in winners(pairs, profile):
        extra[name], pairs = source, [*pairs, (member, name)]
    for name, source in extra.items():
        rows = add_computed(rows, name, source)
    computed, profile, evidence = (
        aligned.computed | extra,
        Profile.of(rows),
        Evidence(rows, lexicon),
    )

    features = row_features(profile, pairs, evidence, computed.keys(), formats.keys())
    ties = Ties(gram_uses(uses_of(texts)), features, profile.named("number"), evidence)
    operands = {name: compile_expression(source).names for name, source in computed.items()}

    def implied(texts: list[Text]) -> list[Text]:
        both = zip(texts, rows, strict=True)
        return [_implied(text, row, pairs, operands, aligned.parts) for text, row in both]

    texts, topics = mark_wording(implied(texts), ties, profile, [*computed, *constants])
    texts = [_typed(text, row) for text, row in zip(implied(texts), rows, strict=True)]
    return Corpus(
        texts,
        ties,
        profile,
        formats,
        computed,
        pairs,
        aligned.groups,
        constants,
        topics,
        aligned.finder.reader,
        capitals,
    )


def _noun_classes(
    texts: Sequence[Text], rows: Sequence[Row], profile: Profile, language: Language
) -> Iterator[tuple[tuple[str, str], str]]:
    """Lexicon entries for names that take no article, and for nouns that the language lacks."""
    before: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for text, row in zip(texts, rows, strict=True):
        for previous, token in (pair for sentence in text for pair in pairwise(sentence)):
            if token.slot and profile.kinds[token.slot.name] not in ("number", "date"):
                value = row[token.slot.name]
                if not isinstance(value, tuple) or len(value) == 1:
                    before[token.slot.name][spell(value)].add(previous.key)
    noun_class = Lexicon(language, {}).noun_class
    for values in before.values() if language.has_genders else ():
        classes = defaultdict(set)
        for value, words in values.items():
            for word in words & language.agreeing:
                classes[word].add(noun_class(value))
        for value, words in values.items() if len(classes) > 1 else ():
            agreeing = words & language.agreeing
            if not agreeing and words & language.prepositions and value[0].isupper():
                yield ("class", value.casefold()), BARE
            elif agreeing and not noun_class(value):
                possible = set.intersection(*(classes[word] - {""} for word in agreeing))
                # "Dra. Ferrán" shows the class of any "Dra.".
                head = value.partition(" ")[0] if value[0].isupper() else value
                found = min(possible) if len(possible) == 1 else f"after {min(agreeing)}"
                yield ("class", head.casefold()), found


def _implied(
    text: Text,
    row: Row,
    pairs: Sequence[Pair],
    operands: Mapping[str, tuple[str, ...]],
    parts: Mapping[str, str],
) -> Text:
    """Mark what a value says by implication, where the text does not say it otherwise."""
    said = set(facts_of(token for sentence in text for token in sentence))

    def marked(token: Token, here: frozenset[str]) -> Token:
        name, also, conditions = token.facts[0], set[str](), token.conditions
        for pair in (pair for pair in pairs if name in pair):
            other = pair[pair[0] == name]
            stored = other in parts or other not in operands
            if stored and other not in said and label_of(row.get(other)) == label_of(row[name]):
                also.add(other)
                conditions |= {Condition(Feature("order", *pair), frozenset("="))}
        # "£4 more than a year ago" is one way to say last year's price.
        if len(own := operands.get(name, ())) > 1:
            also.update(each for each in own if each not in operands)
        if (cell := parts.get(name)) and all(p in here for p in row if parts.get(p) == cell):
            also.add(cell)
        also -= said
        said.update(also)
        return token._replace(says=(*token.says, *sorted(also)), conditions=conditions)

    if not (pairs or operands):
        return text
    return [tuple(marked(t, facts_of(each)) if t.facts else t for t in each) for each in text]


def _typed(text: Text, row: Row) -> Text:
    """Keep a text's opening to the type of input that it was written for."""
    if TYPE not in row:
        return text
    own = has_value(TYPE, label_of(row[TYPE]))
    at = opening_of(text)
    bare = all(token.facts for token in text[at])
    opening = (
        t if t.facts and not bare else t._replace(conditions=t.conditions | {own}) for t in text[at]
    )
    return [*text[:at], tuple(opening), *text[at + 1 :]]


def opening_of(text: Text) -> int:
    """The place of the first sentence that says something."""
    return next((at for at, sentence in enumerate(text) if facts_of(sentence)), 0)
