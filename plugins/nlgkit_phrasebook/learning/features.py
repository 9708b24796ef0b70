"""What kind each column is, and which features of a row wording may depend on."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median

from attrs import frozen

from nlgkit.records import Number, String, Value
from nlgkit_phrasebook.book import Kind
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.expressions import compile_expression, quote
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.learning.sentences import START, Sentence, gram_uses
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.settings import MOST_STATUSES, STRONG, WEAK
from nlgkit_phrasebook.tokens import header_words, is_word

Pair = tuple[str, str]
# Beyond this many numeric columns, only those that a sentence says side by side are compared.
_MOST_COMPARED = 16


@frozen
class Profile:
    kinds: dict[str, Kind]
    # The values of each column, with how many rows have them.
    labels: dict[str, Counter[str]]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Profile:
        kinds: dict[str, Counter[Kind]] = defaultdict(Counter)
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, value), count in Counter(item for row in rows for item in row.items()).items():
            kinds[name][_kind(value)] += count
            labels[name][label_of(value)] += count
        return cls({name: own.most_common(1)[0][0] for name, own in kinds.items()}, dict(labels))

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def repeats(self, name: str) -> bool:
        """Whether most rows have a value that another row has too."""
        counts = self.labels[name]
        return 2 * sum(count for count in counts.values() if count > 1) > counts.total()


def _kind(value: Value) -> Kind:
    if isinstance(value, Number | tuple):
        return "number" if isinstance(value, Number) else "list"
    if as_date(value) or as_minutes(value) is not None:
        return "date"
    return "string" if isinstance(value, String) else "category"


def row_features(
    profile: Profile,
    pairs: Sequence[Pair],
    evidence: Evidence,
    computed: Collection[str],
    copied: Collection[str],
) -> list[Feature]:
    """The features that vary among the examples."""

    def features() -> Iterator[Feature]:
        for name, kind in profile.kinds.items():
            if kind == "number":
                yield Feature("sign", name)
            if name in computed:
                continue
            yield Feature("given", name)
            if kind in ("number", "list"):
                yield Feature("count", name)
            if kind in ("category", "string") and name in copied:
                yield Feature("class", name)
            # A copied name with a few rows for each value explains any word.
            values = len(profile.labels[name])
            scattered = (
                name in copied and values > MOST_STATUSES and len(evidence.rows) < 30 * values
            )
            if kind in ("category", "string", "number") and profile.repeats(name) and not scattered:
                yield Feature("value", name)
        yield from (Feature("order", *pair) for pair in pairs)

    def varies(feature: Feature) -> bool:
        outcomes = evidence.outcomes(feature).keys()
        return len(outcomes if feature.test == "given" else outcomes - {""}) > 1

    return list(filter(varies, features()))


def partners(
    profile: Profile, computed: dict[str, str], uses: dict[Sentence, int], evidence: Evidence
) -> list[Pair]:
    """The pairs of columns that the texts may compare: this year's and last, home and away."""
    found: list[Pair] = []
    # A cell of two numbers may be a score. One of more is copied whole.
    numbers = [
        name
        for name in profile.named("number")
        if name not in computed
        or (computed[name].startswith("part(") and computed[name].count("#") < 3)
    ]
    for source in computed.values():
        operands = compile_expression(source).names
        if len(operands) == 2 and source.lstrip("(").replace("`", "").startswith(
            " - ".join(operands)
        ):
            found.append(tuple(sorted(operands, key=list(profile.kinds).index)))  # type: ignore[arg-type]
    shown: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in uses:
        for name in {token.slot.name for token in sentence if token.slot}:
            shown[name].append(sentence)
    close = {
        frozenset([a.slot.name, b.slot.name])
        for sentence in uses
        for at, a in enumerate(sentence)
        for b in sentence[at + 1 : at + 4]
        if a.slot and b.slot
    }
    for a, b in combinations(numbers, 2):
        if len(numbers) > _MOST_COMPARED and frozenset([a, b]) not in close:
            continue
        # The 8 of "pink8" is no amount, unless a text gives it alone or its cell has another.
        cells = {compile_expression(computed[n]).names[0] if n in computed else n for n in (a, b)}
        if len(cells) > 1 and any(n in computed and 10 * len(shown[n]) < len(uses) for n in (a, b)):
            continue
        if (a, b) not in found and _alike(a, b, evidence.rows):
            sentences = list(dict.fromkeys([*shown[a], *shown[b]]))
            strength = _strongest(Feature("order", a, b), sentences, uses, evidence)
            namesakes = set(header_words(a)) & set(header_words(b))
            together = not set(shown[a]).isdisjoint(shown[b])
            units = _unit(a, shown[a], evidence), _unit(b, shown[b], evidence)
            same_unit = units[0] == units[1] or _trade_places(a, b, sentences)
            if (
                strength > (WEAK if together and same_unit else STRONG + WEAK)
                or (same_unit and (namesakes or frozenset([a, b]) in close))
                or (namesakes and not (shown[a] and shown[b]))
            ):
                found.append((a, b))
    for a, b in combinations(profile.named("category", "string", "date"), 2):
        shared = profile.labels[a].keys() & profile.labels[b].keys()
        common = 2 * (evidence.given(a) & evidence.given(b)).bit_count() > len(evidence.rows)
        if (
            common
            and shared
            and shared != shared & {"yes", "no"}
            and evidence.outcomes(feature := Feature("order", a, b)).get("=")
        ):
            namesakes = set(header_words(a)) & set(header_words(b))
            if _strongest(feature, list(uses), uses, evidence) > STRONG + WEAK * (not namesakes):
                found.append((a, b))
    return found


def _trade_places(a: str, b: str, sentences: Sequence[Sentence]) -> bool:
    """Whether two columns fill the same places, as in "by {a} votes to {b}" and its reverse."""
    orders = {
        (x.slot.name, y.slot.name): (each[at - 1].key, each[place - 1].key)
        for each in sentences
        for (at, x), (place, y) in combinations(enumerate(each), 2)
        if x.slot and y.slot and place - at < 4
    }
    return (a, b) in orders and orders[a, b] == orders.get((b, a))


def _alike(a: str, b: str, rows: Sequence[Row]) -> bool:
    """Whether two columns hold numbers of about the same size."""
    ratios = [
        (abs(x.value) + 1) / (abs(y.value) + 1)
        for row in rows
        if isinstance(x := row.get(a), Number) and isinstance(y := row.get(b), Number)
    ]
    return bool(ratios) and 0.5 <= median(ratios) <= 2


def _unit(name: str, sentences: Sequence[Sentence], evidence: Evidence) -> str:
    """The word or sign that nearly always follows a column's slot, if there is one."""
    function_words = evidence.lexicon.language.function_words
    after = Counter(
        following.key[:5]
        for sentence in sentences
        for token, following in pairwise(sentence)
        if token.slot and token.slot.name == name
        if following.key == "%" or (is_word(following.key) and following.key not in function_words)
    )
    return next((key for key, count in after.items() if count > 0.6 * len(sentences)), "")


def _strongest(
    feature: Feature, sentences: Sequence[Sentence], uses: dict[Sentence, int], evidence: Evidence
) -> float:
    """The surprise of the wording that depends most on a feature, among these sentences."""
    longest = 2 if len(sentences) < len(uses) or len(uses) < 300 else 1
    grams = gram_uses({each: uses[each] for each in sentences}, longest)
    scope = grams.get((START,), 0)
    scope &= evidence.given(feature.name) & evidence.given(str(feature.other))
    recurring = {used for used in grams.values() if used.bit_count() > 1}
    return max((evidence.tie(feature, used, scope).surprise for used in recurring), default=0)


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


def winners(pairs: Sequence[Pair], profile: Profile) -> list[tuple[str, str, str]]:
    """The side with the greater score, where another column, such as a player's team, names a side.

    Each is a name, its expression and that other column.
    """
    names = profile.named("string", "category")
    found = []
    for scores in pairs[:1] if pairs and profile.kinds[pairs[0][0]] == "number" else ():
        sides = [
            next((n for n in names if header_words(n)[:1] == header_words(s)[:1]), "")
            for s in scores
        ]
        for member in names if all(sides) and sides[0] != sides[1] else ():
            known = profile.labels[sides[0]].keys() | profile.labels[sides[1]].keys()
            if member not in sides and profile.labels[member].keys() <= known:
                operands = ", ".join(map(quote, [sides[0], scores[0], sides[1], scores[1]]))
                found.append(("(winner)", f"winner({operands})", member))
    return found
