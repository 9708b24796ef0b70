"""What the book knows of each column. A fact is owed until the texts show that it is not."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from nlgkit.records import Number, Record, spell
from nlgkit_phrasebook.book import Column, Duty, Template
from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.formats.numbers import unit_of
from nlgkit_phrasebook.learning.conditioning.claims import Claims
from nlgkit_phrasebook.learning.corpus import Corpus
from nlgkit_phrasebook.learning.evidence import bits, confined, members, surprise
from nlgkit_phrasebook.learning.ordering import usual_places
from nlgkit_phrasebook.rows import TYPE
from nlgkit_phrasebook.settings import (
    ALWAYS,
    MANY_TEXTS,
    MOST_STATUSES,
    MOST_VALUES,
    NOISE,
    OFTEN,
    STRONG,
    SUPPORT,
    USUALLY,
    WEAK,
)
from nlgkit_phrasebook.tokens import CURRENCIES

_SIGNS = CURRENCIES | {"%"}
# Among more texts than this, some say a value in rare words that were not found.
_MANY = 10


def learn_columns(
    corpus: Corpus, claims: Claims, templates: Iterable[Template]
) -> dict[str, Column]:
    """The columns in the order that texts say them, and the computed values that are used."""
    duties = _Duties(corpus, claims)
    phrases = [phrase for each in templates for phrase in each.phrase.walk()]
    needed = {name for each in phrases for c in each.tests for name in c.feature.names}
    found = {name: duties.of(name) for name in corpus.profile.kinds}
    worded = {name for each in phrases for name in each.says}
    for name, flag in corpus.flags.items():
        if flag.kind == "note" and name not in worded:
            found[name] = "optional", ()
    # An item that no example has is owed, as the others are.
    unseen = sorted(corpus.flags.keys() - found.keys())
    needed.update(unseen)
    needed.update(
        n for _, conditions in found.values() for c in conditions for n in c.feature.names
    )
    needed.update(name for name, said in corpus.said.items() if said or name not in corpus.computed)
    for name in reversed(corpus.computed):
        needed.update(corpus.operands[name] if name in needed else ())
    order = usual_places(corpus.texts) | {TYPE: -2.0}
    return {
        name: Column(
            name,
            corpus.profile.kinds[name],
            *found[name],
            format=corpus.formats.get(name, ()),
            units=tuple(sorted(set(_units(corpus, name)) - {""})),
            values=_values(corpus, name),
            subject=name in corpus.subjects,
            codes=tuple(sorted(set(_codes(corpus, name)))),
        )
        for name in sorted(corpus.profile.kinds, key=lambda name: order.get(name, 2))
        if name in needed
    } | {name: Column(name, "list", "required") for name in unseen}


def _units(corpus: Corpus, name: str) -> Iterator[str]:
    """The signs that a number's cells have, or that the texts put beside it."""
    if corpus.profile.kinds[name] != "number":
        return
    values = {row.get(name) for row in corpus.evidence.rows}
    yield from (unit_of(each.text) for each in values if isinstance(each, Number))
    if not any(each.startswith("times") for each in corpus.formats.get(name, ())):
        key = f"{{{name}}}"
        yield from (s for s in _SIGNS if corpus.used(s, key) or corpus.used(key, s))


def _values(corpus: Corpus, name: str) -> tuple[str, ...]:
    if corpus.profile.kinds[name] in ("number", "date"):
        return ()
    values = (row[name] for row in corpus.evidence.rows if name in row)
    items = (each for value in values for each in (value if isinstance(value, tuple) else (value,)))
    counts = Counter(spell(each) for each in items if not isinstance(each, Record))
    return tuple(value for value, _ in counts.most_common(MOST_VALUES))


def _codes(corpus: Corpus, name: str) -> Iterator[str]:
    """The values of a copied column that the texts do not copy, and the codes of other columns."""
    worded = corpus.profile.named("category", "string")
    if corpus.profile.kinds[name] == "number" and name in corpus.copied - corpus.computed.keys():
        # Ten wickets are "all out".
        for label, rows in corpus.evidence.outcomes(Feature("value", name)).items():
            if (
                label
                and surprise(rows, ~corpus.slotted[name], corpus.evidence.given(name)) > STRONG
            ):
                yield from [label] * (not rows & corpus.slotted[name])
    for other in worded if name in corpus.formats and name in worded else ():
        for label, rows in corpus.evidence.outcomes(Feature("value", other)).items():
            count, copies = rows.bit_count(), (rows & corpus.slotted[other]).bit_count()
            if other == name:
                is_code = "_" in label or count > 1
            else:
                holders = sum(label in own for own in corpus.profile.labels.values())
                is_code = "_" in label and count > SUPPORT and holders == 1
            if label and is_code and copies <= NOISE * count:
                yield label


class _Duties:
    def __init__(self, corpus: Corpus, claims: Claims) -> None:
        self._corpus, self._evidence = corpus, corpus.evidence
        self._statuses = {Feature("value", n): own.silencing for n, own in corpus.statuses.items()}
        # The texts with unexplained words, which may say anything, and with unexplained numbers.
        self._unclear = self._uncounted = 0
        self._quoted = cache(self._find_quoted)
        # Those that say each column in words that are no guess.
        self._sure: dict[str, int] = defaultdict(int)
        for sentence, used in corpus.uses.items():
            guessed = {name for token in sentence if token.is_guess for name in token.says}
            for name in {n for t in sentence if t.is_wording for n in t.says} - guessed:
                self._sure[name] |= used
            unexplained = [token.key for token in sentence if token.claim]
            self._unclear |= used if unexplained else 0
            self._uncounted |= used if any(map(claims.is_numeral, unexplained)) else 0

    def of(self, name: str) -> tuple[Duty, tuple[Condition, ...]]:
        # A field that is given twice is owed twice.
        first = name.rpartition("#")[0]
        if not self._corpus.said[name] and self._corpus.said.get(first):
            return self.of(first)[0], ()
        if name == TYPE or not self._corpus.said[name]:
            return "required" if name == TYPE or self._is_unread(name) else "optional", ()
        # Hours are only another way to give minutes.
        operands = self._corpus.operands.get(name, ())
        if len(operands) == 1 and name not in self._corpus.flags:
            own, other = self._corpus.slotted[name], self._corpus.slotted[operands[0]]
            if other and 2 * (own & other).bit_count() < own.bit_count():
                return "optional", ()
        conditions = (*self._excused(name), *(self._unless_one(name) or self._when(name)))
        owed = self._rate(name, self._evidence.holding(conditions))
        if owed < USUALLY and (sure := self._sure_values(name)):
            return "required", (*self._excused(name), sure)
        if owed < OFTEN:
            return "optional", ()
        is_fact = name not in self._corpus.computed
        if (flag := self._corpus.flags.get(name)) and flag.kind != "grade":
            # What two texts say of an empty cell may be a remark.
            is_fact = self._corpus.said[name].bit_count() >= SUPPORT
        if flag and flag.kind == "note":
            is_fact = owed == 1 and self._corpus.said[name].bit_count() > SUPPORT + 1
        return "required" if owed >= USUALLY and is_fact else "preferred", conditions

    def _unless_one(self, name: str) -> tuple[Condition, ...]:
        """A count of one that only totals have stood for goes without saying."""
        corpus, feature = self._corpus, Feature("value", name)
        if corpus.profile.kinds[name] != "number" or corpus.slotted[name].bit_count() < SUPPORT:
            return ()
        ones = self._evidence.outcomes(feature).get("1", 0)
        said = ones & corpus.said[name]
        is_idle = said.bit_count() >= SUPPORT and not said & (
            corpus.slotted[name] | ~corpus.implied[name]
        )
        return (Condition(feature, frozenset(["1"]), True),) * (is_idle and said != ones)

    def _sure_values(self, name: str) -> Condition | None:
        """The values that texts always say, of a column whose others they often leave out."""
        outcomes = self._evidence.outcomes(feature := Feature("value", name))
        sure = frozenset(
            value for value, rows in outcomes.items() if value and self._is_sure(name, value, rows)
        )
        is_code = len(outcomes) <= MOST_STATUSES and name not in self._corpus.copied
        if len(self._corpus.texts) >= MANY_TEXTS and name not in self._corpus.copied:
            said = self._corpus.said[name]
            many = {value: rows for value, rows in outcomes.items() if rows.bit_count() > _MANY}
            told = {
                v
                for v, rows in many.items()
                if (rows & said).bit_count() >= OFTEN * rows.bit_count()
            }
            # Only many texts can show that a value goes without saying, where others do not.
            if told:
                return Condition(feature, frozenset(many.keys() - told - {""}), True)
        return (
            Condition(feature, frozenset(outcomes.keys() - sure - {""}), True)
            if sure and is_code
            else None
        )

    def _is_sure(self, name: str, value: str, rows: int) -> bool:
        said, size = rows & self._corpus.said[name], rows.bit_count()
        if self._is_marked(name, value, rows):
            return True
        is_odd = self._corpus.is_answer(name) and self._corpus.is_odd(name, value)
        if is_odd and (rows & self._sure[name]).bit_count() > 1:
            # What sets a row apart is likely to be among its text's unexplained words.
            return (said | rows & self._unclear).bit_count() >= USUALLY * size
        return said.bit_count() >= max(SUPPORT, (USUALLY if size > _MANY else ALWAYS) * size)

    def _excused(self, name: str) -> Iterator[Condition]:
        """The statuses that silence a column, even if no example has a value for it there."""
        said, evidence = self._corpus.said[name], self._evidence
        for feature, silencing in self._statuses.items():
            outcomes = evidence.outcomes(feature)
            silent = frozenset(
                each
                for each in silencing
                if not said & outcomes[each]
                and surprise(outcomes[each], ~said, evidence.everyone) > WEAK - 1
            )
            if silent and feature.name != name:
                yield Condition(feature, silent, True)

    def _is_unread(self, name: str) -> bool:
        """Whether unexplained numbers come with a column: the texts say it in an unknown way."""
        given, everyone = self._evidence.given(name), self._evidence.everyone
        return (
            name not in self._corpus.computed
            and (given & self._uncounted).bit_count() >= ALWAYS * given.bit_count()
            and surprise(self._uncounted, given, everyone) > WEAK
        )

    def _doubtful(self, name: str) -> int:
        """The texts that may say a column in some way that was not recognised."""
        if self._corpus.profile.kinds[name] not in ("number", "date"):
            return self._unclear
        zero = self._evidence.outcomes(Feature("sign", name)).get("zero", 0)
        return self._uncounted | (self._unclear & zero if self._corpus.slotted[name] else 0)

    def _find_quoted(self, name: str) -> int:
        """The texts that have a name from a cell, though not in a slot: "Rao (2) and Obi"."""
        corpus = self._corpus
        if corpus.profile.kinds[name] != "string" or not corpus.said[name]:
            return 0
        return bits(
            number
            for number in members(self._evidence.given(name) & ~corpus.said[name])
            for words in [re.findall(r"\w+", spell(self._evidence.rows[number][name]))]
            if any(t.claim and t.text in words for each in corpus.texts[number] for t in each)
        )

    def _rate(self, name: str, rows: int) -> float:
        rows, said = rows & self._evidence.given(name), self._corpus.said[name] | self._quoted(name)
        # Words for a value are found well. Those for a zero vary too much.
        doubt = ALWAYS if self._corpus.profile.kinds[name] == "number" else OFTEN
        silent = (rows & ~said).bit_count() - doubt * (
            rows & ~said & self._doubtful(name)
        ).bit_count()
        return (rows & said).bit_count() / ((rows & said).bit_count() + silent) if rows else 1

    def _when(self, name: str) -> tuple[Condition, ...]:
        """The one condition, if any, that best tells the texts that say a column from the rest."""
        evidence, said = self._evidence, self._corpus.said[name]
        given = evidence.given(name) & evidence.holding(self._excused(name))
        options: list[tuple[float, tuple[Condition, ...]]] = [(STRONG, ())]
        for feature in self._corpus.ties.features if given & ~said else ():
            outcomes = evidence.outcomes(feature)
            is_own = feature.name == name and feature.test in ("value", "sign", "count")
            if not is_own and (len(outcomes) > MOST_STATUSES or feature.test in ("class", "count")):
                continue
            silent = {o: own for o, own in outcomes.items() if self._is_silent(name, feature, o)}
            rows = given & sum(silent.values())
            # A text that says it there shows that those rows are not excused.
            shown = not is_own and feature not in self._statuses and rows & said
            if rows and rows != given and (not shown or confined(said, ~rows, given)):
                strength = surprise(given & ~said, rows, given) - len(outcomes) / 10
                strength += (STRONG - WEAK) * (is_own or feature in self._statuses)
                # A new value is owed, and so is the column beside a new value of another.
                excused = Condition(feature, frozenset(silent), True)
                rest = Condition(feature, frozenset(outcomes.keys() - silent.keys()))
                options.append(
                    (strength, (excused if feature.test == "value" or is_own else rest,))
                )
        # A number may be said only when it is large, or small.
        copied = self._corpus.slotted[name] or said
        band = evidence.band(name, copied, given & ~(said & ~copied))
        beyond = given & ~evidence.holding(band.conditions)
        unsaid = beyond & ~said
        is_worded = (beyond & said).bit_count() >= max(SUPPORT, NOISE * beyond.bit_count())
        is_silent = unsaid.bit_count() > max(2, OFTEN * beyond.bit_count()) and not is_worded
        if len(band.conditions) == 1 and is_silent:
            # It is owed up to the nearest value that went unsaid.
            values = [evidence.rows[n][name].value for n in members(unsaid)]  # type: ignore[union-attr]
            is_large = ">" in band.conditions[0].outcomes
            edge = Feature("order", name, max(values) if is_large else min(values))
            owed = Condition(edge, frozenset(">" if is_large else "<"))
            options.append((band.surprise + WEAK - 1, (owed,)))
        return max(options, key=lambda option: option[0])[1]

    def _is_marked(self, name: str, value: str, rows: int) -> bool:
        """Whether a rare value's texts are likely to say it, though no words for it were found."""
        corpus, others = self._corpus, self._evidence.given(name) & ~rows
        # A text cannot leave out other columns for a reason that it does not give.
        if (status := corpus.statuses.get(name)) and value in status.silencing:
            is_commonest = value == corpus.profile.labels[name].most_common(1)[0][0]
            return corpus.is_odd(name, value) and not is_commonest
        is_usual = (others & corpus.said[name]).bit_count() >= ALWAYS * others.bit_count() > 0
        is_unclear = (rows & self._unclear).bit_count() >= USUALLY * rows.bit_count()
        is_unclear &= rows.bit_count() <= 2 * SUPPORT
        is_rare = rows.bit_count() <= OFTEN * len(corpus.texts) and name not in corpus.copied
        return is_usual and is_unclear and is_rare

    def _is_silent(self, name: str, feature: Feature, outcome: str) -> bool:
        rows = self._evidence.outcomes(feature)[outcome] & self._evidence.given(name)
        shown = (rows & ~self._doubtful(name)).bit_count() > (feature.test != "sign")
        enough = shown or rows.bit_count() > 2 or outcome in self._statuses.get(feature, ())
        # To say a value needlessly is a lesser fault than to leave it out.
        is_worded = feature.name == name and (rows & self._sure[name]).bit_count() > max(
            1, NOISE * rows.bit_count()
        )
        if feature[:2] in (("value", name), ("count", name)) and self._is_marked(
            name, outcome, rows
        ):
            return False
        plain = (rows & ~self._corpus.said[name] & ~self._unclear).bit_count()
        if feature.name == name and plain >= max(2 * SUPPORT, OFTEN * rows.bit_count()):
            return True
        return bool(rows) and enough and not is_worded and self._rate(name, rows) < OFTEN
