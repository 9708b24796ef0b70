"""The pairs of columns that the texts compare: this year's and last, home and away."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median
from typing import TypeAlias

from nlgkit.records import Number
from nlgkit_phrasebook.conditions import EMPTY, Feature
from nlgkit_phrasebook.expressions import compile_expression, quote
from nlgkit_phrasebook.formats.filters import quoted
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.features import Profile
from nlgkit_phrasebook.learning.sentences import START, Sentence, gram_uses
from nlgkit_phrasebook.settings import OFTEN, STRONG, WEAK
from nlgkit_phrasebook.tokens import header_words, is_word

Pair: TypeAlias = tuple[str, str]
# Beyond this many numeric columns, only those that a sentence says side by side are compared.
_MOST_COMPARED = 16
# Slots this many tokens apart, or fewer, are side by side.
_CLOSE = 3


class Partners:
    def __init__(
        self,
        profile: Profile,
        computed: dict[str, str],
        uses: dict[Sentence, int],
        evidence: Evidence,
    ) -> None:
        self._profile, self._computed, self._uses, self._evidence = (
            profile,
            computed,
            uses,
            evidence,
        )
        self._shown: dict[str, list[Sentence]] = defaultdict(list)
        # For two slots side by side, the tokens before each.
        self._close: dict[Pair, set[tuple[str, str]]] = defaultdict(set)
        for sentence in uses:
            slots = [(at, token.slot.name) for at, token in enumerate(sentence) if token.slot]
            for name in {name for _, name in slots}:
                self._shown[name].append(sentence)
            for (at, a), (place, b) in combinations(slots, 2):
                if place - at <= _CLOSE:
                    self._close[a, b].add((sentence[at - 1].key, sentence[place - 1].key))

    def pairs(self) -> list[Pair]:
        found = list(dict.fromkeys(self._subtracted()))
        ranked = sorted(self._numeric(), key=lambda each: -each[0])
        for _, pair in ranked:
            # A column that has a partner takes another only for wording that needs it.
            taken = [Feature("order", *each) for each in found if set(each) & set(pair)]
            if pair not in found and (
                not taken or self._is_range(pair) or self._strength(pair, taken) > STRONG + WEAK
            ):
                found.append(pair)
        # What is set against one end of a range is set against the other.
        ranges = [each for each in found if self._is_range(each)]
        ends = {end: other for pair in ranges for end, other in (pair, pair[::-1])}
        order = list(self._profile.kinds).index
        for a, b in [each for pair in found if pair not in ranges for each in (pair, pair[::-1])]:
            if a in ends:
                found.append((min(ends[a], b, key=order), max(ends[a], b, key=order)))
        return [*dict.fromkeys(found), *self._named()]

    def _count(self, name: str) -> int:
        return sum(self._uses[each].bit_count() for each in self._shown[name])

    def _operands(self, name: str) -> tuple[str, ...]:
        return compile_expression(self._computed[name]).names if name in self._computed else ()

    def _is_range(self, pair: Pair) -> bool:
        orders = self._evidence.outcomes(Feature("order", *pair)).keys()
        namesakes = set(header_words(pair[0])) & set(header_words(pair[1]))
        return pair in self._close and ">" not in orders and bool(namesakes)

    def _is_share(self, pair: Pair) -> bool:
        """Whether one count is mostly all of another, and never more: lessons held and attended."""
        orders = self._evidence.outcomes(Feature("order", *pair))
        is_count = all(len(self._profile.labels[name]) > 2 for name in pair)
        is_usual = orders.get("=", 0).bit_count() > OFTEN * len(self._evidence.rows)
        return is_count and is_usual and len(orders.keys() & set("<>")) == 1

    def _subtracted(self) -> Iterator[Pair]:
        order = list(self._profile.kinds).index
        for source in self._computed.values():
            names = compile_expression(source).names
            if len(names) == 2 and source.lstrip("(").replace("`", "").startswith(
                " - ".join(names)
            ):
                yield min(names, key=order), max(names, key=order)

    def _numeric(self) -> Iterator[tuple[float, Pair]]:
        """The pairs of numbers that may be partners, each with how much shows it."""
        computed, shown = self._computed, self._shown
        # A cell of two numbers may be a score. One of more is copied whole.
        numbers = [
            name
            for name in self._profile.named("number")
            if name not in computed
            or (computed[name].startswith("part(") and computed[name].count("#") < 3)
            or (
                not computed[name].startswith("part(")
                and 2 * self._count(name) > len(self._evidence.rows)
            )
        ]
        for a, b in combinations(numbers, 2):
            is_close = (a, b) in self._close or (b, a) in self._close
            is_alike = self._are_amounts(a, b) or self._is_range((a, b))
            if (len(numbers) > _MOST_COMPARED and not is_close) or not is_alike:
                continue
            if a in self._operands(b) or b in self._operands(a):
                continue
            units = self._unit(a), self._unit(b)
            trade = not self._close.get((a, b), set()).isdisjoint(self._close.get((b, a), ()))
            same_unit = units[0] == units[1] or trade
            namesakes = bool(set(header_words(a)) & set(header_words(b)))
            together = set(shown[a]).intersection(shown[b])
            strength, sense = self._strength((a, b)), self._evidence.lexicon.language.sense
            # Where one is always the greater, only a word such as "down" makes them a pair.
            varies = len(self._evidence.outcomes(Feature("order", a, b)).keys() - {EMPTY}) > 1
            is_told = any(sense(t.key) == "comparing" for each in together for t in each)
            is_hidden = not (shown[a] or shown[b])
            is_shown = strength > (
                WEAK if together and same_unit else STRONG + WEAK * (not is_hidden)
            )
            if (
                (is_shown and (same_unit or not all(units)))
                or (same_unit and (is_close or (namesakes and (varies or is_told))))
                or (namesakes and not (shown[a] and shown[b]))
                or (namesakes and varies and is_told and not all(units))
                or self._is_range((a, b))
                or self._is_share((a, b))
            ):
                yield strength + STRONG * is_close + STRONG * trade + WEAK * namesakes, (a, b)

    def _named(self) -> Iterator[Pair]:
        """The pairs of names or dates whose being equal changes the wording."""
        profile, evidence = self._profile, self._evidence
        clocked = (name for name, own in profile.labels.items() if all(":" in each for each in own))
        timed = {*profile.named("date"), *clocked}
        for a, b in combinations(profile.named("category", "string", "date"), 2):
            shared = profile.labels[a].keys() & profile.labels[b].keys() - {"yes", "no"}
            common = 2 * (evidence.given(a) & evidence.given(b)).bit_count() > len(evidence.rows)
            are_dates = profile.kinds[a] == "date" == profile.kinds[b]
            if not ({a, b} <= timed or (common and shared)):
                continue
            orders = evidence.outcomes(Feature("order", a, b)).keys() - {EMPTY}
            # "From {start} to {end}" is not for one day.
            if are_dates and (a, b) in self._close and "≠" not in orders:
                yield a, b
            elif (common and shared and "=" in orders) or orders >= {"<", ">"}:
                namesakes = set(header_words(a)) & set(header_words(b))
                if self._strength((a, b), (), list(self._uses)) > STRONG + WEAK * (not namesakes):
                    yield a, b

    def _are_amounts(self, a: str, b: str) -> bool:
        """Whether two columns hold amounts of about the same size."""
        computed = self._computed
        # The 8 of "pink8" is no amount, unless a text gives it alone or its cell has another.
        cells = {(self._operands(name) or (name,))[0] for name in (a, b)}
        hidden = (n in computed and 10 * len(self._shown[n]) < len(self._uses) for n in (a, b))
        if len(cells) > 1 and any(hidden):
            return False
        ratios = [
            (abs(x.value) + 1) / (abs(y.value) + 1)
            for row in self._evidence.rows
            if isinstance(x := row.get(a), Number) and isinstance(y := row.get(b), Number)
        ]
        return bool(ratios) and 0.5 <= median(ratios) <= 2

    def _unit(self, name: str) -> str:
        """The word or sign that nearly always follows a column's slot, if there is one."""
        function_words, sentences = (
            self._evidence.lexicon.language.function_words,
            self._shown[name],
        )
        after = Counter(
            following.key[:5]
            for sentence in sentences
            for token, following in pairwise(sentence)
            if token.slot and token.slot.name == name
            if following.key == "%"
            or (is_word(following.key) and following.key not in function_words)
        )
        return next((key for key, count in after.items() if count > 0.6 * len(sentences)), "")

    def _strength(
        self, pair: Pair, known: Sequence[Feature] = (), sentences: Sequence[Sentence] = ()
    ) -> float:
        """The surprise of the wording that depends most on an order, and on nothing `known`."""
        evidence, feature = self._evidence, Feature("order", *pair)
        sentences = sentences or [*self._shown[pair[0]], *self._shown[pair[1]]] or list(self._uses)
        longest = 2 if len(sentences) < len(self._uses) or len(self._uses) < 300 else 1
        grams = gram_uses({each: self._uses[each] for each in sentences}, longest)
        scope = grams.get((START,), 0) & evidence.given(pair[0]) & evidence.given(pair[1])
        rivals = [*known, *(Feature("sign", name) for name in pair)]
        best = 0.0
        for used in {used for used in grams.values() if used.bit_count() > 1}:
            own = evidence.tie(feature, used, scope).surprise
            if own > best and all(evidence.tie(f, used, scope).surprise < own for f in rivals):
                best = own
        return best


def gaps(
    pairs: Sequence[Pair], profile: Profile, computed: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """How far apart partners are, which wording such as "edged" or "soared" tells."""
    measured = [set(compile_expression(source).names) for source in computed.values()]
    for a, b in pairs:
        if profile.kinds[a] == "number" and {a, b} not in measured:
            is_score = all(label.isdecimal() and len(label) < 4 for label in profile.labels[a])
            gap = f"abs({quote(a)} - {quote(b)})"
            yield f"({a} to {b})", gap if is_score else f"{gap} / abs({quote(b)}) * 100"


def is_side(name: str, score: str, other: str) -> bool:
    """Whether a column goes with one of two partners, as `home` does with `goals_home`."""
    return not (set(header_words(score)) - set(header_words(other))).isdisjoint(header_words(name))


def winners(pairs: Sequence[Pair], profile: Profile) -> list[tuple[str, str, str]]:
    """The side with the greater score, where another column, such as a player's team, names a side.

    Each is a name, its expression and that other column.
    """
    names = profile.named("string", "category")
    found = []
    order = list(profile.kinds).index
    numeric = sorted(
        (p for p in pairs if profile.kinds[p[0]] == "number"), key=lambda p: sum(map(order, p))
    )
    for scores in numeric[:1]:
        sides = [
            next((name for name in names if is_side(name, *each)), "")
            for each in (scores, scores[::-1])
        ]
        for member in names if all(sides) and sides[0] != sides[1] else ():
            known = profile.labels[sides[0]].keys() | profile.labels[sides[1]].keys()
            if member not in sides and profile.labels[member].keys() <= known:
                operands = ", ".join(map(quote, [sides[0], scores[0], sides[1], scores[1]]))
                found.append(("(winner)", f"winner({operands})", member))
            elif profile.labels[member].keys() == {side.casefold() for side in sides}:
                # The cell holds "home" or "away".
                a, b = (
                    f"{quoted(side)}, {quote(own)}" for side, own in zip(sides, scores, strict=True)
                )
                found.append(("(winner)", f"winner({a}, {b})", member))
    return found
