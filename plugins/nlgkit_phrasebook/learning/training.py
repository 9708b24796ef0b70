"""Learning a book from texts whose records are known."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from nlgkit import Context, Example, Language
from nlgkit.text import is_unspaced
from nlgkit_phrasebook.book import Book, Phrase, Template
from nlgkit_phrasebook.conditions import EMPTY, has_value
from nlgkit_phrasebook.learning.alignment.aligning import Aligned, align
from nlgkit_phrasebook.learning.alignment.computed import add_computed, new_name
from nlgkit_phrasebook.learning.columns import learn_columns
from nlgkit_phrasebook.learning.conditioning.claims import Claims
from nlgkit_phrasebook.learning.conditioning.preconditions import Preconditions
from nlgkit_phrasebook.learning.conditioning.preferences import Preferences
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.delexicalising import make_corpus
from nlgkit_phrasebook.learning.flags import named_lists
from nlgkit_phrasebook.learning.generalisation.costs import Costs
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts
from nlgkit_phrasebook.learning.generalisation.drafts import (
    Draft,
    attested,
    house_style,
    usable,
)
from nlgkit_phrasebook.learning.generalisation.generalising import Generaliser
from nlgkit_phrasebook.learning.generalisation.pruning import prune
from nlgkit_phrasebook.learning.generalisation.swapping import Swaps
from nlgkit_phrasebook.learning.logic import opened
from nlgkit_phrasebook.learning.ordering import SentenceOrder
from nlgkit_phrasebook.learning.sentences import facts_of
from nlgkit_phrasebook.rows import TYPE, Layout, Row
from nlgkit_phrasebook.settings import MOST_DONORS, MOST_EXAMPLES, SUPPORT, USUALLY
from nlgkit_phrasebook.syntax import ordered


class Unused(NamedTuple):
    """A sentence that made no template."""

    text: str
    texts: int
    claims: tuple[str, ...]


class Learned(NamedTuple):
    book: Book
    # The texts that it rests on.
    used: int
    unused: list[Unused]
    # The share of the texts that say each column.
    rates: dict[str, float]


def learn_book(examples: Sequence[Example], language: Language, context: Context) -> Learned:
    stages = iter(context.track(range(4), "Learning sentences"))
    next(stages)
    layout = Layout.of([each.records for each in examples])
    rows = [layout.read(each.records)[0] for each in examples]
    chosen = _sample(rows, context.seed)
    aligned = _align([rows[n] for n in chosen], [examples[n].text for n in chosen], language)
    next(stages)
    corpus = make_corpus(aligned, language)
    next(stages)
    preconditions, preferences = Preconditions(corpus), Preferences(corpus)
    claims = Claims(corpus, preconditions.head, preconditions.lookups)
    judged = {
        each: corpus.periods.attach(own, corpus.evidence)
        for each in corpus.uses
        for own in [preferences.attach(claims.mark(preconditions.attach(each), corpus.uses[each]))]
    }
    corpus = evolve(corpus, texts=[[judged[each] for each in text] for text in corpus.texts])
    next(stages)
    templates, lost = _templates(corpus, claims)
    columns = learn_columns(corpus, claims, templates)
    next(stages, None)
    book = Book(
        layout,
        language.code,
        columns,
        {name: source for name, source in corpus.computed.items() if name in columns},
        corpus.groups,
        dict(corpus.evidence.lexicon.entries),
        tuple(templates),
        corpus.capitals,
        corpus.stop + ("" if is_unspaced(aligned.texts[0]) else " "),
    )
    given = corpus.evidence.given
    rates = {
        name: corpus.said.get(name, 0).bit_count() / (given(name).bit_count() or 1)
        for name in columns
    }
    telling = sum(any(map(facts_of, text)) or TYPE in columns for text in corpus.texts)
    return Learned(book, telling, list(_unused(lost)), rates)


def _align(rows: list[Row], texts: Sequence[str], language: Language) -> Aligned:
    """Align the texts, with each list of codes in its words."""
    sources, parts = {}, {}
    for column, source in list(named_lists(rows, texts, language)):
        name = new_name(f"{column}_words", {key for row in rows for key in row})
        rows, sources[name], parts[name] = add_computed(rows, name, source), source, column
    aligned = align(rows, texts, language)
    return aligned._replace(computed=sources | aligned.computed, parts=parts | aligned.parts)


def _sample(rows: Sequence[Row], seed: int) -> list[int]:
    """All the examples or, of very many, a random sample and those that have a rare value."""
    order = list(range(len(rows)))
    random.Random(seed).shuffle(order)
    seen: Counter[object] = Counter()
    chosen: list[int] = []
    for number in order:
        codes = [item for item in rows[number].items() if isinstance(item[1], str)]
        if len(chosen) < MOST_EXAMPLES or any(seen[each] < 2 * SUPPORT for each in codes):
            chosen.append(number)
            seen.update(codes)
    return sorted(chosen[: 2 * MOST_EXAMPLES])


def _templates(corpus: Corpus, claims: Claims) -> tuple[list[Template], list[Draft]]:
    """The templates in the order that texts have them, and the sentences that made none."""
    cuts, costs = Cuts(corpus), Costs(corpus)
    drafts = attested(corpus, costs)
    swaps = Swaps([each.sentence for each in drafts[:MOST_DONORS]], corpus, costs)
    generaliser = Generaliser(cuts, swaps, costs, corpus.capitals)
    clean, lost = usable(drafts, corpus, cuts, claims, costs)

    order = SentenceOrder(corpus)
    constants = [has_value(name, *corpus.profile.labels[name], EMPTY) for name in corpus.constants]
    placed = []
    for draft, phrase in prune(clean, generaliser.phrase):
        if draft.opens:
            says = (*[TYPE] * (TYPE in corpus.said), *phrase.says)
            phrase = evolve(phrase, conditions=ordered([*phrase.conditions, *constants]), says=says)
        placed.append((draft, order.place(draft.sentence, draft.place), phrase, False))
    for draft in house_style(corpus):
        if fixed := generaliser.phrase(draft.sentence, lambda _: True):
            placed.append((draft, draft.place, fixed, True))
            lost = [each for each in lost if each.sentence != draft.sentence]
    placed = [(d, at, opened(p, corpus.profile.labels), always) for d, at, p, always in placed]

    def rank(each: tuple[Draft, float, Phrase, bool]) -> tuple[bool, float, float]:
        """A line of its own at the end, such as a signature, follows all the running text."""
        draft, place, _, _ = each
        closes = draft.sentence[0].key[0] == "\n" and draft.place > USUALLY
        return not draft.opens, 2 + draft.place if closes else place, draft.cost

    placed.sort(key=rank)
    return [
        Template(
            phrase, "first" if draft.opens else "later", round(draft.cost, 2), draft.after, always
        )
        for draft, _, phrase, always in placed
    ], lost


def _unused(lost: Sequence[Draft]) -> Iterator[Unused]:
    for each in lost:
        text = "".join(token.space + (token.text or token.key) for token in each.sentence)
        claims = tuple(token.text for token in each.sentence if token.claim)
        yield Unused(text.strip(), each.used.bit_count(), claims)
