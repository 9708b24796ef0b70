"""The sentences that may become templates: those of the texts, cleaned, and those made of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from nlgkit.text import SENTENCE_ENDS
from nlgkit_phrasebook.learning.claims import Claims
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.costs import Costs
from nlgkit_phrasebook.learning.delexicalising import opening_of
from nlgkit_phrasebook.learning.evidence import bits, members
from nlgkit_phrasebook.learning.logic import conditions_of
from nlgkit_phrasebook.learning.sentences import Sentence, Text, facts_of
from nlgkit_phrasebook.learning.shapes import Shapes, without
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import ALWAYS, MOST_ALIKE, OFTEN, REPAIR_COST, SHORT_BOOK


class Draft(NamedTuple):
    sentence: Sentence
    opens: bool
    cost: float
    # The examples that it comes from, and how far through their texts it stands.
    used: int
    place: float
    after: tuple[str, ...] = ()


def attested(corpus: Corpus, costs: Costs) -> list[Draft]:
    """Each sentence of the texts, the cheapest first."""
    found: dict[tuple[Sentence, bool], dict[int, float]] = defaultdict(dict)
    after: dict[Sentence, frozenset[str]] = {}
    for number, text in enumerate(corpus.texts):
        first, focus = opening_of(text), frozenset[str]()
        for at, sentence in enumerate(text):
            found[sentence, at == first][number] = at / max(1, len(text) - 1)
            named = corpus.subjects & {token.slot.name for token in sentence if token.slot}
            if not named and len(corpus.subjects) > 1 and _refers_back(sentence, corpus):
                after[sentence] = after.get(sentence, focus) & focus
            focus = named or focus
    drafts = (
        Draft(sentence, opens, costs.of_sentence(sentence, used), used, fmean(own.values()), refers)
        for (sentence, opens), own in found.items()
        for used, refers in [(bits(own), () if opens else tuple(sorted(after.get(sentence, ()))))]
    )
    return sorted(drafts, key=lambda each: each.cost)


def _refers_back(sentence: Sentence, corpus: Corpus) -> bool:
    """Whether a sentence is about one of several things, which it does not name."""
    language = corpus.language
    personal = any(token.key in language.gendered for token in sentence)
    pronoun = language.has_genders and sentence[0].key in language.pronouns
    return personal or pronoun or any("#" in name for name in facts_of(sentence))


def usable(
    drafts: Sequence[Draft], corpus: Corpus, shapes: Shapes, claims: Claims, costs: Costs
) -> tuple[list[Draft], list[Draft]]:
    """The drafts less their claims, with those lifted from them, and the drafts that are lost."""
    unpunctuated = not any(text[-1][-1].key in SENTENCE_ENDS for text in corpus.texts)
    most = MOST_ALIKE if len(drafts) < SHORT_BOOK else 1
    kept: dict[tuple[Sentence, bool], Draft] = {}
    lost, rivals = [], Counter[object]()

    def add(draft: Draft, sentence: Sentence | None, opens: bool) -> bool:
        if not sentence or not (facts_of(sentence) or (opens and TYPE in corpus.said)):
            return False
        cost = costs.of_sentence(sentence, draft.used) + REPAIR_COST * (sentence != draft.sentence)
        if (sentence, opens) not in kept or cost < kept[sentence, opens].cost:
            kept[sentence, opens] = draft._replace(sentence=sentence, opens=opens, cost=cost)
        return True

    for draft in drafts:
        sentence, opens = draft[:2]
        kind = opens, facts_of(sentence), conditions_of(sentence)
        # Only what few cheaper sentences say is worth cutting or lifting.
        is_scarce, is_clean = rivals[kind] < most, not any(token.claim for token in sentence)
        cleaned = (
            sentence
            if is_clean
            else without_claims(sentence, shapes, claims)
            if is_scarce
            else None
        )
        if add(draft, cleaned, opens):
            rivals[kind] += 1
        else:
            lost.append(draft)
        for each, is_whole in shapes.derived(sentence, unpunctuated) if is_scarce else ():
            add(draft, without_claims(each, shapes, claims), opens and is_whole)
    return list(kept.values()), lost


def without_claims(sentence: Sentence, shapes: Shapes, claims: Claims) -> Sentence | None:
    """The sentence less its claims and the remarks that others do without, if one remains."""
    while True:
        facts = facts_of(sentence)
        loose = (token for token in sentence if shapes.is_content(token) and not token.says)
        if not any(t.claim for t in sentence) and not any(
            claims.is_remark(t, facts) for t in loose
        ):
            return sentence
        cuts = []
        for start, end, shown in shapes.optional(sentence):
            span = sentence[start:end]
            count, is_unit = (
                sum(token.claim for token in span),
                shapes.follows_number(sentence, start),
            )
            idle = shown and not any(token.slot or token.says for token in span)
            if count or (
                idle
                and any(claims.is_remark(t, facts, is_unit) for t in span if shapes.is_content(t))
            ):
                cuts.append((len(facts_of(span)), not shown, -count, end - start, start, end))
        if not cuts:
            return None if any(token.claim for token in sentence) else sentence
        sentence = without(sentence, *min(cuts)[-2:])


def with_months(sentence: Sentence, corpus: Corpus) -> Sentence:
    """In "from 7 to 25 May" the first date gets its month, since a new row's two may differ."""
    formats = {
        at: format
        for at, token in enumerate(sentence)
        if token.slot and (format := token.slot.format or corpus.formats.get(token.slot.name, ()))
        if format[0].startswith("date ") and "d" in format[0][5:]
    }
    tokens = list(sentence)
    for (at, own), (following, full) in pairwise(formats.items()):
        slot, is_short = sentence[at].slot, "M" not in own[0] and "M" in full[0]
        if slot and is_short and sentence[following].facts != sentence[at].facts:
            tokens[at] = sentence[at]._replace(slot=slot._replace(format=full))
    return tuple(tokens)


def house_style(corpus: Corpus) -> Iterator[Draft]:
    """Sentences that say no column, and that nearly every text of some kind has."""
    plain = {s: used for s, used in corpus.uses.items() if not any(t.facts or t.claim for t in s)}
    words: dict[str, int] = defaultdict(int)
    for sentence, used in plain.items():
        for token in sentence:
            if token.key.isalpha() and token.key not in corpus.language.function_words:
                words[token.key] |= used
    taken: set[Sentence] = set()
    for sentence, used in sorted(plain.items(), key=lambda pair: -pair[1].bit_count()):
        conditions = conditions_of(sentence)
        if (
            sentence in taken
            or conditions is None
            or any(c.feature.name == TYPE for c in conditions)
        ):
            continue
        ties = (tie for token in sentence for tie in corpus.ties.of(token.key))
        holds = corpus.evidence.holding(each for tie in ties for each in tie.conditions)
        counts = {t.key: (words[t.key] & holds).bit_count() for t in sentence if t.key in words}
        core, size = max(counts, key=counts.__getitem__, default=""), holds.bit_count()
        if (
            core
            and size > 1
            and counts[core] >= ALWAYS * size
            and min(counts.values()) >= OFTEN * size
        ):
            taken.update(
                s for s, own in plain.items() if own & holds and any(t.key == core for t in s)
            )
            text = corpus.texts[next(members(used))]
            at = text.index(sentence)
            place = at / (len(text) - 1) if at < len(text) - 1 else 2
            yield Draft(sentence, at < opening_of(text), 0, used, place)


def usual_places(texts: Sequence[Text], opening: bool) -> dict[str, float]:
    """How far through a text each column is said on average, with or without first sentences."""
    places = defaultdict(list)
    for text in texts:
        for at, sentence in enumerate(text):
            for place, token in enumerate(sentence) if at or opening else ():
                for name in token.facts:
                    places[name].append((at - 0.5 + place / len(sentence)) / max(1, len(text) - 1))
    return {name: fmean(own) for name, own in places.items()}
