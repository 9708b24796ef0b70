"""Learning the book, dividing its texts into topics, and growing trees for each."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from attrs import evolve

from nlgkit import Context, Example, Language
from nlgkit.glossary import Glossary
from nlgkit.records import Number, String
from nlgkit.text import is_unspaced
from nlgkit_phrasebook.book import Book, Column, Phrase, Template
from nlgkit_phrasebook.learning.evidence import Evidence, bits
from nlgkit_phrasebook.learning.selection import glossed, mentions
from nlgkit_phrasebook.learning.selection.sentences import Words, slot_names
from nlgkit_phrasebook.learning.selection.trees import grow_trees
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.options import Options
from nlgkit_phrasebook.rows import Layout, Row
from nlgkit_phrasebook.selection.engine import Passage, SelectingEngine, Statistics, Topic
from nlgkit_phrasebook.selection.glossed import GlossedEngine
from nlgkit_phrasebook.selection.inputs import (
    NUMERIC,
    STRICT,
    UNBACKED,
    Floats,
    entries,
    pooled,
    pools,
    type_of,
    vector_of,
)
from nlgkit_phrasebook.selection.trees import Indices
from nlgkit_phrasebook.settings import (
    MOST_CODES,
    MOST_TEMPLATES,
    NOISE,
    SAMPLE,
    TREE_GRAMS,
    USUALLY,
)
from nlgkit_phrasebook.syntax import ordered
from nlgkit_phrasebook.tokens import keys_of

_LAYOUT = Layout(qualified=True)


def learn_topics(
    examples: Sequence[Example], language: Language, options: Options, context: Context
) -> tuple[SelectingEngine, dict[str, frozenset[tuple[int, str]]]]:
    """The engine, and the (line, record id) pairs of each training text."""
    rows = [pooled(_LAYOUT.read(each.records)[0]) for each in examples]
    sample = random.Random(context.seed).sample(range(len(rows)), min(len(rows), SAMPLE))
    evidence = Evidence([rows[n] for n in sample], Lexicon(language, {}))
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, label), count in Counter(e for row in evidence.rows for e in entries(row)).items():
        labels[name][label] = count
    columns = [
        (name, label) for name, own in labels.items() for label, _ in own.most_common(MOST_CODES)
    ]
    index = {column: at for at, column in enumerate(columns)}
    table = np.array([vector_of(row, index) for row in rows])[:, :-1]

    texts = [mentions.sentences_of(each.text, language) for each in examples]
    glossary = glossed.fitting(context.glossary, texts)
    names = {n for row in evidence.rows for n, value in row.items() if isinstance(value, String)}
    names |= {name for name, own in labels.items() if len(own) > min(MOST_CODES, len(rows) / 2)}
    for at, row in enumerate(rows if names else ()):
        copied = {name: value for name, value in row.items() if name in names}
        texts[at] = mentions.mark_names(texts[at], copied, language)
    values = {name: table[:, at] for (name, label), at in index.items() if label == NUMERIC}
    known = glossed.number_fields(glossary, texts) if glossary else {}
    texts, numbers = mentions.mark_numbers(texts, values, known)
    words = Words([texts[n] for n in sample], evidence)
    given = {n: own for n, own in glossary.codes.items() if n in labels} if glossary else {}
    coded = {word: name for word, name in words.codes.items() if name not in given}
    texts = mentions.mark_codes(texts, rows, coded | glossed.code_columns(given), given)
    phrases, numbered = _phrases(texts, words, Evidence(rows, evidence.lexicon), glossary)
    plans = [[numbered[each] for each in text if each in numbered] for text in texts]
    phrases = phrases if glossary else _without_asides(phrases, plans)

    topics = []
    for kind, passages in context.track(_topics(plans, phrases), "Growing trees"):
        codes = {passage: n for n, (passage, _) in enumerate(Counter(passages).most_common())}
        chosen = np.array([codes[passage] for passage in passages], np.int32)
        spoken = Counter(name for p in passages for n in p for name in slot_names(phrases[n].parts))
        offsets = [
            numbers[name].written - numbers[name].values
            for name, count in spoken.items()
            if name in numbers and count > len(passages) / 20
        ]
        grams = _grams([[phrases[n] for n in each] for each in codes], chosen, language)
        topics.append(
            Topic(kind, list(codes), chosen, grow_trees(table, grams, offsets, context.seed))
        )
    book = Book(
        _LAYOUT,
        language.code,
        _columns(rows),
        templates=tuple(Template(each, number=n) for n, each in enumerate(phrases)),
        capitals=any(not each.text.islower() for each in examples),
        space="" if is_unspaced(examples[0].text) else " ",
    )
    says = {each: _says(phrases[number]) for each, number in numbered.items()}
    alignments = {
        example.id: frozenset(_alignment(example, text, says))
        for example, text in zip(examples, texts, strict=True)
    }
    statistics = Statistics(columns, topics, numbers)
    if glossary:
        return GlossedEngine(book, language, options, statistics, glossary=glossary), alignments
    return SelectingEngine(book, language, options, statistics), alignments


def _says(phrase: Phrase) -> list[str]:
    return [*slot_names(phrase.parts), *phrase.says]


def _columns(rows: Sequence[Row]) -> dict[str, Column]:
    values: Row = {}
    for row in rows:
        values |= row
    return {
        name: Column(name, "number" if isinstance(v, Number) else "category")
        for name, v in [*values.items(), (STRICT, "")]
    }


def _phrases(
    texts: mentions.Texts, words: Words, everything: Evidence, glossary: Glossary | None
) -> tuple[list[Phrase], dict[mentions.Sentence, int]]:
    """The commonest sentences as phrases, and the number of each sentence that is kept."""
    uses, alike = mentions.uses_of(texts), defaultdict(list)
    for sentence in uses:
        alike[tuple(token.key for token in sentence)].append(sentence)
    groups = sorted(alike.values(), key=lambda own: -sum(len(uses[each]) for each in own))
    phrases, numbered = [], {}
    for number, own in enumerate(groups[:MOST_TEMPLATES]):
        numbered.update(dict.fromkeys(own, number))
        usual = max(own, key=lambda sentence: len(uses[sentence]))
        parts = mentions.parts_of(usual, everything.lexicon.language)
        if glossary and not (reading := glossed.reading_of(usual, glossary)).unread:
            phrases.append(glossed.read_phrase(parts, reading, everything))
        else:
            phrase = words.phrase(parts, bits(n for s in own for n in uses[s]), everything)
            phrases.append(_unbacked(phrase) if glossary else phrase)
    return phrases, numbered


def _unbacked(phrase: Phrase) -> Phrase:
    return evolve(phrase, conditions=ordered([*phrase.conditions, UNBACKED]))


def _without_asides(phrases: list[Phrase], plans: list[list[int]]) -> list[Phrase]:
    """Mark the sentences with no slot that follow another on the same records.

    After "Snow likely.", the records have nothing left to back "Little of it will settle."
    """
    types = [set(map(type_of, _says(each))) for each in phrases]
    balance = Counter[int]()
    for plan in plans:
        said = set[str]()
        for number in plan:
            balance[number] += -1 if said & types[number] else 1
            said |= types[number]
    return [
        _unbacked(each) if balance[number] < 0 and not slot_names(each.parts) else each
        for number, each in enumerate(phrases)
    ]


def _topics(plans: list[list[int]], phrases: list[Phrase]) -> list[tuple[str, list[Passage]]]:
    """Each type that most texts have a sentence on is a topic, and so is each gap between them."""
    types = [set(map(type_of, slot_names(each.parts))) for each in phrases]
    counts = Counter(kind for plan in plans for kind in sorted({k for n in plan for k in types[n]}))
    uses = Counter(number for plan in plans for number in plan)
    topic_of: dict[int, str] = {}
    for kind, _ in counts.most_common():
        own = {number for number in uses if number not in topic_of and kind in types[number]}
        # Types that are mostly said in the same sentences belong to the topic too.
        beside = Counter(other for plan in plans for n in plan if n in own for other in types[n])
        close = {other for other, count in beside.items() if 2 * count > counts[other]}
        own.update(number for number in uses if types[number] & close)
        lacking = [plan for plan in plans if own.isdisjoint(plan)]
        if own and len(lacking) <= (1 - USUALLY) * len(plans):
            # A sentence with no slot, such as "Calm wind.", joins the topic that its texts lack.
            instead = Counter(number for plan in lacking for number in plan if not types[number])
            own.update(n for n, count in instead.items() if count >= (1 - NOISE) * uses[n])
            topic_of = dict.fromkeys(own, kind) | topic_of
    places = defaultdict(list)
    for plan in plans:
        for at, number in enumerate(plan):
            places[topic_of.get(number, "")].append(at / len(plan))
    usual = sorted(filter(None, places), key=lambda kind: fmean(places[kind]))
    names = [name for kind in usual for name in ("", kind)] + [""]
    passages: list[list[Passage]] = [[()] * len(plans) for _ in names]
    for text, plan in enumerate(plans):
        gap = 0
        for number in plan:
            if number in topic_of:
                gap = names.index(topic_of[number]) + 1
            passages[gap - (number in topic_of)][text] += (number,)
    topics = zip(names, passages, strict=True)
    return [(name, own) for name, own in topics if name or sum(map(bool, own)) > len(own) / 100]


def _grams(passages: list[list[Phrase]], chosen: Indices, language: Language) -> Floats:
    """Which of the commonest words and word pairs each training text's passage has."""
    grams: list[dict[object, None]] = [{} for _ in passages]
    counts = Counter[object]()
    for own, passage, count in zip(grams, passages, np.bincount(chosen).tolist(), strict=True):
        for phrase in passage:
            keys = [
                k
                for p in phrase.parts
                for k in (keys_of(p, language) if isinstance(p, str) else [p])
            ]
            own.update(dict.fromkeys([*keys, *pairwise(keys)]))
        counts.update(dict.fromkeys(own, count))
    common = [gram for gram, _ in counts.most_common(TREE_GRAMS)]
    return np.array([[gram in own for gram in common] for own in grams], np.float32)[chosen]


def _alignment(
    example: Example, text: list[mentions.Sentence], says: dict[mentions.Sentence, list[str]]
) -> Iterator[tuple[int, str]]:
    """The records that each line speaks of. A sentence counts for the line that it starts on."""
    places = _LAYOUT.read(example.records)[1]
    pools_, line = pools(tuple(places)), 0
    for sentence in text:
        start = line + sentence[0].text.count("\n")
        line += sum(token.text.count("\n") for token in sentence)
        for name in says.get(sentence, ()):
            if place := places.get(pools_.get(name, [name])[0]):
                yield start, example.records[place.record].id
