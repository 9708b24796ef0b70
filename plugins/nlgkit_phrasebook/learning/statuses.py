"""Statuses: columns that set a text's whole message, as "cancelled" does an order's.

A column of a few values is a status if one of them, or the rare ones together, silences other
columns, has words of its own in several sentences, or stands as a verb.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.learning.evidence import Evidence, confined, members, surprise
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import Text, uses_of
from nlgkit_phrasebook.learning.terms import Vocabulary
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import MOST_STATUSES, OFTEN, STRONG, SUPPORT, WEAK

# The texts of one value that are read, to see how far its own words are spread.
_SAMPLE = 40


class Status(NamedTuple):
    # The values whose texts leave out what others say.
    silencing: frozenset[str]
    # The values that have words of their own in several sentences of a text, or that are verbs.
    spread: frozenset[str]
    # Those, and the values that silence several columns.
    marked: frozenset[str]
    # The rare values that share their messages.
    pooled: frozenset[str]


def find_statuses(
    texts: Sequence[Text],
    profile: Profile,
    evidence: Evidence,
    vocabulary: Vocabulary,
    skipped: Collection[str],
) -> dict[str, Status]:
    if TYPE in profile.kinds:
        return {}
    words, slotted = defaultdict[str, int](int), defaultdict[str, int](int)
    verbs, nouns = set[str](), set[str]()
    for sentence, used in uses_of(texts).items():
        for before, token in zip([sentence[0], *sentence], sentence, strict=False):
            if token.slot:
                if before.tag == "verb" and token.tag in ("participle", "gerund"):
                    verbs.add(token.slot.name)
                nouns.update([token.slot.name] * (token.tag == "noun"))
                slotted[token.slot.name] |= used
            elif vocabulary.is_content(token.key) and token.key not in vocabulary.language.gendered:
                words[vocabulary.stem(token.key)] |= used
    everyone, size = evidence.everyone, len(texts)
    nouns = {n for n in nouns - verbs if 2 * slotted[n].bit_count() > profile.labels[n].total()}

    def silences(name: str, rows: int) -> int:
        strengths = (
            surprise(rows, everyone & ~own, everyone)
            for other, own in slotted.items()
            if other != name and not own & rows and 2 * own.bit_count() > size - rows.bit_count()
            # A copied noun, such as a kind of shop, does not silence a cell that was empty.
            if evidence.given(other) & rows or not (other in skipped or name in nouns)
        )
        strong = [each for each in strengths if each > WEAK]
        return len(strong) * (rows.bit_count() > 1 and sum(strong) > STRONG + 1)

    def is_spread(rows: int) -> bool:
        own = {
            word
            for word, used in words.items()
            if used & rows and confined(used, rows, everyone)
            if used.bit_count() >= SUPPORT and surprise(used, rows, everyone) > STRONG - 1
        }
        sample = [texts[number] for number in islice(members(rows), _SAMPLE)]
        counts = (
            sum(any(vocabulary.stem(token.key) in own for token in each) for each in text)
            for text in sample
        )
        return sum(count > 1 for count in counts) > max(1, OFTEN * len(sample))

    found = {}
    for name in {*profile.named("category"), *verbs.intersection(profile.named("string"))}:
        outcomes = evidence.outcomes(Feature("value", name))
        is_common = 8 * evidence.given(name).bit_count() > size
        if name not in skipped and len(outcomes) <= MOST_STATUSES and is_common:
            counts = {o: silences(name, rows) for o, rows in outcomes.items() if o}
            # Rare values may be one kind of exception together: a refusal, for three reasons.
            rare = {o: outcomes[o] for o in counts if outcomes[o].bit_count() < size / 5}
            pool = sum(rare.values())
            is_pooled = 1 < len(rare) == len(counts) - 1 and pool.bit_count() <= OFTEN * size
            pooled = rare.keys() if is_pooled and (silences(name, pool) or is_spread(pool)) else ()
            counts |= {o: max(1, counts[o]) for o in pooled}
            silencing = frozenset(o for o, count in counts.items() if count)
            spread = {o for o, rows in outcomes.items() if o and (name in verbs or is_spread(rows))}
            spread.update(pooled)
            if silencing or spread:
                found[name] = Status(
                    silencing,
                    frozenset(spread),
                    frozenset(spread | {o for o in counts if counts[o] > 1}),
                    frozenset(pooled),
                )
    return dict(sorted(found.items()))
