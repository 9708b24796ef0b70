"""From rows and texts to a corpus of sentences whose tokens know what they say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from nlgkit import Language
from nlgkit_phrasebook.book import Format
from nlgkit_phrasebook.conditions import Feature, has_value
from nlgkit_phrasebook.formats.durations import as_seconds
from nlgkit_phrasebook.learning.alignment.aligning import Aligned
from nlgkit_phrasebook.learning.alignment.codes import close_codes
from nlgkit_phrasebook.learning.alignment.computed import add_computed
from nlgkit_phrasebook.learning.alignment.mentions import Mention
from nlgkit_phrasebook.learning.alignment.spellings import spellings
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import Evidence, members
from nlgkit_phrasebook.learning.features import Profile, prefixes, row_features
from nlgkit_phrasebook.learning.flags import (
    Flag,
    empty_flags,
    grades,
    item_flags,
    itemised,
    weekends,
)
from nlgkit_phrasebook.learning.partners import Pair, Partners, gaps, winners
from nlgkit_phrasebook.learning.periods import Periods
from nlgkit_phrasebook.learning.sentences import (
    Text,
    delexicalise,
    gram_uses,
    opening_of,
    split_sentences,
    uses_of,
    usual_formats,
    with_stops,
    without_stops,
)
from nlgkit_phrasebook.learning.statuses import find_statuses
from nlgkit_phrasebook.learning.tagging import noun_classes, tagged
from nlgkit_phrasebook.learning.terms import Vocabulary
from nlgkit_phrasebook.learning.tidying import retagged, tidied
from nlgkit_phrasebook.learning.ties import Ties
from nlgkit_phrasebook.learning.wording.implication import Implications
from nlgkit_phrasebook.learning.wording.marking import mark_wording
from nlgkit_phrasebook.learning.wording.notes import Notes
from nlgkit_phrasebook.learning.wording.sentinels import Sentinels
from nlgkit_phrasebook.learning.wording.sharing import with_shared_words
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.rows import TYPE, Row, label_of
from nlgkit_phrasebook.settings import OFTEN, SUPPORT


def make_corpus(aligned: Aligned, language: Language) -> Corpus:
    corpus, lists = _slotted(aligned, language)
    implications, rows = Implications(corpus, aligned.parts), corpus.evidence.rows
    corpus = evolve(corpus, texts=implications.marked(corpus.texts))
    listed = (cell for name, cell in aligned.parts.items() if corpus.profile.kinds[name] == "list")
    texts = corpus.texts
    for name in (name for name, flag in corpus.flags.items() if flag.kind == "grade"):
        marked = mark_wording(evolve(corpus, texts=texts, statuses={}), [name])
        texts = marked if _has_own_words(marked, rows, name) else texts
    names = _wordable(corpus, {*lists, *listed})
    sentinels = Sentinels(evolve(corpus, texts=texts))
    texts = mark_wording(evolve(corpus, texts=sentinels.texts), names, sentinels.rows)
    texts = with_shared_words(evolve(corpus, texts=texts), set(names) - sentinels.rows.keys())
    texts = _with_lone_codes(texts, corpus)
    corpus = evolve(corpus, texts=list(map(_typed, implications.marked(texts), rows)))
    corpus = _with_notes(corpus)
    # A column that no text is known to say may still move any word.
    unsaid = (name for name in corpus.vocabulary.columns if not corpus.said[name])
    ties = corpus.ties.placed(
        corpus.uses, corpus.operands, corpus.pairs, {*corpus.statuses, *unsaid}
    )
    return evolve(corpus, ties=ties)


class _Copies(NamedTuple):
    """What the texts copy from their rows."""

    # Those that become slots.
    mentions: list[list[Mention]]
    formats: dict[str, Format]
    constants: frozenset[str]
    # The lists that are said item by item, with their items.
    lists: dict[str, list[str]]


class _Derived(NamedTuple):
    """The rows with the further values that wording may depend on."""

    profile: Profile
    evidence: Evidence
    computed: dict[str, str]
    pairs: list[Pair]
    features: list[Feature]


def _slotted(aligned: Aligned, language: Language) -> tuple[Corpus, Collection[str]]:
    """The corpus before any wording is known, and the lists that it says item by item."""
    rows, profile = aligned.rows, Profile.of(aligned.rows)
    copies = _copies(aligned, profile)
    capitals = _has_capitals(aligned)
    texts, stop = without_stops(_sentences(aligned, copies, profile, language, capitals))
    uses = uses_of(texts)

    entries = {("article", item): article for item, article in aligned.articles.items()}
    entries |= spellings(aligned, profile) if capitals else {}
    lexicon = Lexicon(language, entries | dict(noun_classes(texts, rows, profile, language)))
    evidence = Evidence(rows, lexicon)
    stored = sorted(profile.kinds.keys() - aligned.computed.keys())
    vocabulary = Vocabulary(
        language, stored, profile.named("number", "date"), {t.key for s in uses for t in s}
    )
    skipped = {*aligned.computed, *copies.lists}
    statuses = find_statuses(texts, profile, evidence, vocabulary, skipped)
    pairs = Partners(profile, aligned.computed, uses, evidence).pairs()
    flags = _flags(copies, profile, evidence, stored)
    periods = Periods(uses, copies.formats)
    sources = {name: flag.source for name, flag in flags.items()} | periods.sources
    days = dict(weekends(profile, evidence, gram_uses(uses, 1)))
    derived = _derived(
        aligned, profile, lexicon, pairs, flags, sources | days, copies.formats.keys()
    )
    derived.features.extend(Feature("given", name) for name in days)
    corpus = Corpus(
        texts,
        Ties(gram_uses(uses), derived.features, derived.profile.named("number"), derived.evidence),
        derived.profile,
        copies.formats,
        derived.computed,
        derived.pairs,
        aligned.groups,
        copies.constants,
        vocabulary,
        statuses,
        flags,
        aligned.finder.reader,
        capitals,
        periods,
        stop,
    )
    return corpus, copies.lists


def _has_capitals(aligned: Aligned) -> bool:
    """A text may open with a value that keeps its case, so its next sentence is asked too."""
    lower = sum(
        text[0].islower()
        and not (own and not own[0].start and text.partition(". ")[2][:1].isupper())
        for text, own in zip(aligned.texts, aligned.mentions, strict=True)
    )
    return 2 * lower < len(aligned.texts)


def _copies(aligned: Aligned, profile: Profile) -> _Copies:
    rows = aligned.rows
    mentions = close_codes(aligned.mentions, rows, aligned.texts, profile)
    constants = frozenset(
        name
        for name in {each.name for own in mentions for each in own} - aligned.computed.keys()
        if len(labels := profile.labels[name]) == 1 < labels.total()
        if 2 * labels.total() > len(rows) or TYPE in profile.kinds
    )
    lists = itemised(mentions, profile, rows, aligned.parts.values())
    worded = {*constants, *lists}
    mentions = [[each for each in own if each.name not in worded] for own in mentions]
    return _Copies(mentions, usual_formats(mentions), constants, lists)


def _sentences(
    aligned: Aligned, copies: _Copies, profile: Profile, language: Language, capitals: bool
) -> list[Text]:
    """Each text's sentences, with their slots and their parts of speech."""
    tokens = (
        delexicalise(text, own, copies.formats, language)
        for text, own in zip(aligned.texts, copies.mentions, strict=True)
    )
    numbers = profile.named("number")
    texts = with_stops([split_sentences(own, language, capitals, numbers) for own in tokens])
    return retagged(tagged(tidied(texts), aligned.rows, profile, copies.formats, language))


def _flags(
    copies: _Copies, profile: Profile, evidence: Evidence, stored: Sequence[str]
) -> dict[str, Flag]:
    flags = dict(empty_flags(copies.mentions, evidence, stored, profile))
    flags.update(each for name, items in copies.lists.items() for each in item_flags(name, items))
    flags.update(grades(copies.mentions, profile, stored))
    return flags


def _derived(
    aligned: Aligned,
    profile: Profile,
    lexicon: Lexicon,
    pairs: list[Pair],
    flags: Mapping[str, Flag],
    sources: dict[str, str],
    copied: Collection[str],
) -> _Derived:
    """Add to each row its flags, the kinds of its numbered things, and its gaps and winners."""
    kinds = dict(prefixes(profile, profile.kinds.keys() - aligned.computed.keys()))
    extra = sources | kinds
    extra.update(gaps(pairs, profile, aligned.computed))
    for name, source, member in winners(pairs, profile):
        extra[name], pairs = source, [*pairs, (member, name)]
    rows, computed = aligned.rows, aligned.computed | extra
    for name, source in extra.items():
        rows = add_computed(rows, name, source)
    profile, evidence = Profile.of(rows), Evidence(rows, lexicon)
    features = row_features(profile, pairs, evidence, computed.keys(), copied)
    items = (name for name, flag in flags.items() if flag.kind == "item" and name in profile.kinds)
    features += [Feature("given", name) for name in items]
    features += [Feature("value", name) for name in kinds if name.startswith("(kind")]
    return _Derived(profile, evidence, computed, pairs, features)


def _with_notes(corpus: Corpus) -> Corpus:
    notes, rows = Notes(corpus), corpus.evidence.rows
    if not (sources := {each.name: each.source for each in notes.found}):
        return corpus
    for name, source in sources.items():
        rows = add_computed(rows, name, source)
    profile, evidence = Profile.of(rows), Evidence(rows, corpus.evidence.lexicon)
    features = [*corpus.ties.features, *(Feature("given", name) for name in sources)]
    return evolve(
        corpus,
        texts=notes.marked(),
        ties=Ties(corpus.ties.grams, features, profile.named("number"), evidence),
        profile=profile,
        computed=corpus.computed | sources,
        flags=corpus.flags | {name: Flag("note", source) for name, source in sources.items()},
    )


def _wordable(corpus: Corpus, lists: Collection[str]) -> list[str]:
    """The names that texts may say in words."""
    language = corpus.language
    flags = {name for name, flag in corpus.flags.items() if flag.kind != "grade"}
    skipped = {*corpus.computed, *corpus.constants, *lists} - flags
    # "Spayed" agrees with a column of sexes, as "she" does, and says another.
    skipped.update(
        feature.name
        for word in language.gendered & language.pronouns
        for tie in corpus.ties.of(word)[:1]
        if (feature := tie.conditions[0].feature).test == "value"
    )
    kinds, labels = corpus.profile.kinds, corpus.profile.labels
    # Each event has its own record time, but "eights" is no word for 5:51.0.
    skipped.update(n for n in kinds if kinds[n] != "date" and all(map(as_seconds, labels[n])))
    return [
        n for n in sorted(kinds.keys() - skipped) if kinds[n] != "list" and not n.endswith(TYPE)
    ]


def _has_own_words(texts: Sequence[Text], rows: Sequence[Row], name: str) -> bool:
    """Whether texts often say a grade in words that are for one of its steps alone."""
    steps = defaultdict(list)
    for text, row in zip(texts, rows, strict=True):
        words = [token for sentence in text for token in sentence if name in token.says]
        if words and not any(token.is_guess for token in words):
            steps[tuple(token.key for token in words)].append(row[name])
    said = [step for own in steps.values() if len(set(own)) == 1 for step in own]
    return len(said) > OFTEN * len(texts) and len(set(said)) >= SUPPORT


def _with_lone_codes(texts: list[Text], corpus: Corpus) -> list[Text]:
    """Where a type of input has one code, which no text copies, all a text's words say it."""
    texts, evidence = list(texts), corpus.evidence
    for rows in evidence.outcomes(Feature("value", TYPE)).values() if TYPE in corpus.said else ():
        names = tuple(
            n for n in corpus.vocabulary.columns if n != TYPE and evidence.given(n) & rows
        )
        if len(names) == 1 and not corpus.slotted[names[0]] & rows:
            for number in members(rows & evidence.given(*names)):
                first, *rest = texts[number]
                # "Another" and "again" rest on earlier events.
                words = (
                    t._replace(says=names * (not corpus.compares(t)), is_guess=False)
                    if t.key.isalpha()
                    else t
                    for t in first
                )
                texts[number] = [tuple(words), *rest]
    return texts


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
