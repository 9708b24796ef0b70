"""The parts of speech in delexicalised texts, and the classes of the nouns in their slots."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from nlgkit import Language, Tag
from nlgkit.records import spell
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import (
    Sentence,
    Text,
    Token,
    modifies_next,
)
from nlgkit_phrasebook.lexicon import BARE, Lexicon
from nlgkit_phrasebook.rows import Row
from nlgkit_phrasebook.settings import ALWAYS


def tagged(
    texts: Sequence[Text],
    rows: Sequence[Row],
    profile: Profile,
    formats: Mapping[str, Format],
    language: Language,
) -> list[Text]:
    """The texts with parts of speech. A slot is read as its column's commonest value."""
    usual = {name: labels.most_common(1)[0][0] for name, labels in profile.labels.items()}
    capitalised = {n for row in rows for n, value in row.items() if spell(value)[:1].isupper()}

    def known(token: Token) -> tuple[str, Tag]:
        if not token.slot:
            return token.text, ""
        name, format = token.slot.name, " ".join(token.slot.format or formats[token.slot.name])
        if profile.kinds[name] == "number" and "month" not in format:
            return "2", "adjective" if "ordinal" in format else "number"
        is_word = profile.kinds[name] in ("category", "string") and (
            name not in capitalised or "lower" in format
        )
        return (usual[name], "") if is_word else ("Name", "name")

    @cache
    def tag(sentence: Sentence) -> Sentence:
        words, given = zip(*map(known, sentence), strict=True)
        tags = language.tag(words, given)
        return tuple(t._replace(tag=each) for t, each in zip(sentence, tags, strict=True))

    return [list(map(tag, text)) for text in texts]


def noun_classes(
    texts: Sequence[Text], rows: Sequence[Row], profile: Profile, language: Language
) -> Iterator[tuple[tuple[str, str], str]]:
    """Lexicon entries for names that take no article, and for nouns that the language lacks."""
    before: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for text, row in zip(texts, rows, strict=True):
        for previous, token in (
            (sentence[at - 1], sentence[at])
            for sentence in text
            for at in range(1, len(sentence))
            if not modifies_next(sentence, at)
        ):
            if token.slot and profile.kinds[token.slot.name] not in ("number", "date"):
                value = row[token.slot.name]
                if not isinstance(value, tuple) or len(value) == 1:
                    before[token.slot.name][spell(value)].add(previous.key)
    noun_class = Lexicon(language, {}).noun_class
    for values in before.values() if language.has_genders else ():
        classes = defaultdict[str, Counter[str]](Counter)
        for value, words in values.items():
            for word in words & language.agreeing:
                classes[word].update(filter(None, [noun_class(value)]))
        fitting = {
            value: _fitting(words & language.agreeing, language)
            for value, words in values.items()
            if words & language.agreeing
        }
        # Where nearly every value has "le", that may be the article of a wine, whatever its name.
        counts = Counter(each for fits in fitting.values() for each in fits)
        is_mixed = max(counts.values(), default=0) < ALWAYS * sum(map(bool, fitting.values()))
        is_noun = any(value[0].isalpha() for value in values)
        for value, words in values.items() if len(classes) > 1 and is_noun else ():
            agreeing = words & language.agreeing
            if not agreeing and words & language.prepositions and value[0].isupper():
                yield ("class", value.casefold()), BARE
                continue
            own, fits = noun_class(value), fitting.get(value, set())
            is_shown = len(fits) == 1 and is_mixed
            if agreeing and own not in fits and (is_shown or _is_misjudged(own, agreeing, classes)):
                possible = set.intersection(*({*classes[word]} - {own} for word in agreeing))
                possible = fits if len(fits) == 1 else possible
                # "Dra. Ferrán" shows the class of any "Dra.".
                head = value.partition(" ")[0] if value[0].isupper() else value
                found = min(possible) if len(possible) == 1 else f"after {min(agreeing)}"
                yield ("class", head.casefold()), found


def _fitting(determiners: set[str], language: Language) -> set[str]:
    """The classes that all these words are forms for, where a form does not depend on a case."""
    return {
        each
        for each in language.noun_classes * (not language.has_cases)
        if all(language.inflect([word], ["determiner"], 0, each, each) for word in determiners)
    }


def _is_misjudged(own: str, words: set[str], classes: Mapping[str, Counter[str]]) -> bool:
    """Whether a noun has no class, or the only one of its class to follow these words."""
    has_others = any(counts[own] > 1 for counts in classes.values())
    is_alone = all(classes[word][own] == 1 < classes[word].total() - 1 for word in words)
    return not own or (has_others and is_alone)
