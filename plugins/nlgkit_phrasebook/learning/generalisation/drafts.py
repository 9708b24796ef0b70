"""The sentences that may become templates: those of the texts, cleaned, and those made of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from nlgkit_phrasebook.book import Slot
from nlgkit_phrasebook.learning.conditioning.claims import Claims
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import bits, members
from nlgkit_phrasebook.learning.generalisation.adjoining import Adjuncts
from nlgkit_phrasebook.learning.generalisation.costs import Costs
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts
from nlgkit_phrasebook.learning.generalisation.lifting import Lifts
from nlgkit_phrasebook.learning.generalisation.mirroring import Mirror
from nlgkit_phrasebook.learning.generalisation.scopes import Scopes
from nlgkit_phrasebook.learning.grammar import has_verb
from nlgkit_phrasebook.learning.logic import conditions_of, wishes_of
from nlgkit_phrasebook.learning.sentences import (
    Sentence,
    Token,
    facts_of,
    opening_of,
    padded,
    slots_of,
)
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    ALWAYS,
    MOST_ALIKE,
    MOST_DONORS,
    OFTEN,
    REMARK_COST,
    REPAIR_COST,
    SHORT_BOOK,
)
from nlgkit_phrasebook.tokens import is_word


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
            named = corpus.subjects & slots_of(sentence)
            if not named and len(corpus.subjects) > 1 and _refers_back(sentence, corpus):
                after[sentence] = after.get(sentence, focus) & focus
            elif at and (amount := _amount_meant(sentence, text[at - 1], corpus)):
                after[sentence] = after.get(sentence, amount) & amount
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


def _amount_meant(sentence: Sentence, previous: Sentence, corpus: Corpus) -> frozenset[str]:
    """The figure that "that" stands for: "It sold for £80. With the fee, that is £100"."""
    lead = takewhile(lambda token: not token.slot, sentence)
    if not any(t.tag != "determiner" and t.key in corpus.language.demonstratives for t in lead):
        return frozenset()
    operands = {name for each in slots_of(sentence) for name in corpus.operands.get(each, ())}
    return frozenset(operands & slots_of(previous) - corpus.subjects)


def usable(
    drafts: Sequence[Draft], corpus: Corpus, cuts: Cuts, claims: Claims, costs: Costs
) -> tuple[list[Draft], list[Draft]]:
    """The drafts less their claims, with those lifted from them, and the drafts that are lost."""
    lifts, scopes = Lifts(corpus, cuts), Scopes(corpus)
    most = MOST_ALIKE if len(drafts) < SHORT_BOOK else 1
    kept: dict[tuple[Sentence, bool], Draft] = {}
    lost, rivals = [], Counter[object]()

    def add(
        draft: Draft, sentence: Sentence | None, opens: bool, least: float = 0, extra: float = 0
    ) -> bool:
        if not sentence or not (facts_of(sentence) or (opens and TYPE in corpus.said)):
            return False
        # A value that has lost all its words tells nothing.
        if not any(is_word(t.key) for t in sentence) and not corpus.used(*padded(sentence)[:3]):
            return False
        cost = max(least, costs.of_sentence(sentence, draft.used))
        cost += extra + REPAIR_COST * (sentence != draft.sentence)
        cost += REMARK_COST * claims.embellishes(sentence)
        sentence = sentence if opens else scopes.as_later(sentence)
        if (sentence, opens) not in kept or cost < kept[sentence, opens].cost:
            kept[sentence, opens] = draft._replace(sentence=sentence, opens=opens, cost=cost)
        return True

    for draft in drafts:
        sentence, opens = _unsexed(draft, corpus), draft.opens
        if not facts_of(sentence) and not (opens and TYPE in corpus.said):
            lost.append(draft)
            continue
        kind = opens, facts_of(sentence), wishes_of(sentence)
        # Only what few cheaper sentences say is worth cutting or lifting.
        is_scarce, is_clean = rivals[kind] < most, not any(token.claim for token in sentence)
        cleaned = without_claims(sentence, cuts, claims) if is_scarce or is_clean else None
        if add(draft, cleaned, opens):
            rivals[kind] += 1
        else:
            lost.append(draft)
        faults = costs.own_slips(sentence)
        # "It [is made of oak and] costs £9"
        for cut in cuts.of(sentence) if is_scarce else ():
            main = corpus.parse(sentence).main
            is_first = main.body < cut.start < main.end < cut.end
            is_mend = faults and costs.own_slips(cut.apply(sentence)) < faults
            if is_mend or (is_first and has_verb(sentence[cut.start : main.end])):
                add(draft, without_claims(cut.apply(sentence), cuts, claims), opens)
        for each in lifts.of(sentence) if is_scarce else ():
            add(
                draft,
                without_claims(each, cuts, claims),
                False,
                extra=REPAIR_COST * (not has_verb(each)),
            )
    mirror = Mirror(corpus)
    for draft in list(kept.values()):
        # Its shorter forms may be free of what tells the sides apart.
        for each in (
            [draft.sentence, *(cut.apply(draft.sentence) for cut in cuts.of(draft.sentence))]
            if mirror.applies
            else ()
        ):
            add(draft, mirror.of(each), draft.opens, draft.cost + REPAIR_COST)
    # A column with no sentence of its own can be said only where another sentence has room.
    alone = {facts_of(each) for each, opens in kept if not opens}
    wanted = {name for name, said in corpus.said.items() if said and {name} not in alone}
    wanted -= {name for name, own in corpus.operands.items() if len(own) == 1} - corpus.flags.keys()
    adjuncts = Adjuncts([each.sentence for each in drafts[:MOST_DONORS]], corpus, cuts, costs)
    for draft in sorted(kept.values(), key=lambda each: each.cost)[:SHORT_BOOK]:
        add(draft, adjuncts.added(draft.sentence, wanted), draft.opens, draft.cost)
    return list(kept.values()), lost


def _unsexed(draft: Draft, corpus: Corpus) -> Sentence:
    """Where no column tells a person's sex, "he" gives way to their name, and "his" to "their"."""
    language, names = corpus.language, sorted(corpus.subjects & corpus.proper)
    subject = draft.after or (names if len(names) == 1 else corpus.actors)

    def unsexed(at: int, token: Token) -> Token:
        if not (token.claim and token.key in language.gendered and len(subject) == 1):
            return token
        acts = token.tag == "pronoun" and corpus.parse(draft.sentence).tag(at + 1) == "verb"
        is_unnamed = acts and subject[0] not in slots_of(draft.sentence)
        if (not at or is_unnamed) and token.key in language.pronouns:
            return Token(
                f"{{{subject[0]}}}", "", token.space, Slot(subject[0], (), True), tag="name"
            )
        if (token.tag == "determiner" or not at) and (word := language.neutral_possessive):
            return token._replace(key=word, text=word, claim=False)
        return token

    return tuple(unsexed(*each) for each in enumerate(draft.sentence))


def without_claims(sentence: Sentence, cuts: Cuts, claims: Claims) -> Sentence | None:
    """The sentence less its claims and the remarks that others do without, if one remains."""
    while True:
        remarks = claims.remarks(sentence)
        if not remarks and not any(token.claim for token in sentence):
            return sentence
        options = []
        for cut in cuts.of(sentence):
            rest, shown = cut.apply(sentence), cuts.is_shown(sentence, cut)
            count = sum(t.claim for t in sentence) - sum(t.claim for t in rest)
            lost = len(facts_of(sentence) - facts_of(rest))
            idle = (
                not lost
                and any(
                    shown or is_sure for at, is_sure in remarks.items() if cut.start <= at < cut.end
                )
                and not any(token.slot for token in sentence[cut.start : cut.end])
                and not cut.rest
            )
            if count or idle:
                options.append((lost, not count, not shown, -count, -len(rest), cut[:2], rest))
        if not options:
            return None if any(token.claim for token in sentence) else sentence
        sentence = min(options, key=lambda each: each[:-1])[-1]


def house_style(corpus: Corpus) -> Iterator[Draft]:
    """Sentences that say no column, and that nearly every text of some kind has."""
    plain = {s: used for s, used in corpus.uses.items() if not any(t.facts or t.claim for t in s)}
    words: dict[str, int] = defaultdict(int)
    having = defaultdict(list)
    for sentence, used in plain.items():
        for token in sentence:
            if token.key.isalpha() and token.key not in corpus.language.function_words:
                words[token.key] |= used
                having[token.key].append(sentence)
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
        # Each writer has a greeting of their own, and any will do for a new one.
        names = {each.feature.name for each in conditions}
        is_common = core and words[core].bit_count() >= ALWAYS * len(corpus.texts)
        if is_common and names and names <= corpus.copied - corpus.statuses.keys():
            taken.update(having[core])
            yield _fixed(sentence, used, corpus)._replace(sentence=_unconditional(sentence))
            continue
        if (
            core
            and size > 1
            and counts[core] >= ALWAYS * size
            and min(counts.values()) >= OFTEN * size
        ):
            taken.update(each for each in having[core] if plain[each] & holds)
            yield _fixed(sentence, used, corpus)


def _fixed(sentence: Sentence, used: int, corpus: Corpus) -> Draft:
    text = corpus.texts[next(members(used))]
    at = text.index(sentence)
    place = at / (len(text) - 1) if at < len(text) - 1 else 2
    return Draft(sentence, at < opening_of(text), 0, used, place)


def _unconditional(sentence: Sentence) -> Sentence:
    return tuple(t._replace(conditions=frozenset(), preferences=frozenset()) for t in sentence)
