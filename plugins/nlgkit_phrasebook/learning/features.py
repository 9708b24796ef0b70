"""What kind each column is, and which features of a row wording may depend on."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from attrs import frozen

from nlgkit.records import Number, String, Value
from nlgkit_phrasebook.book import Kind
from nlgkit_phrasebook.conditions import Feature
from nlgkit_phrasebook.expressions import quote
from nlgkit_phrasebook.formats.dates import as_date, as_minutes
from nlgkit_phrasebook.learning.evidence import Evidence
from nlgkit_phrasebook.rows import Row, label_of
from nlgkit_phrasebook.settings import MOST_STATUSES, SUPPORT, USUALLY
from nlgkit_phrasebook.tokens import header_words

_NUMBERED = re.compile(r"([^\W\d]+)[- ]?\d+")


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

    def siblings(self, name: str) -> list[str]:
        """The other columns that hold the same sort of thing, as two parties or two seeds do."""
        own, words = self.labels[name].keys(), set(header_words(name))
        return [
            other
            for other, labels in self.labels.items()
            if other != name and self.kinds[other] == self.kinds[name]
            if 2 * len(own & labels.keys() - {"yes", "no"}) > min(len(own), len(labels)) > 2
            if self.kinds[name] != "number" or words & set(header_words(other))
        ]


def _kind(value: Value) -> Kind:
    if isinstance(value, Number | tuple):
        return "number" if isinstance(value, Number) else "list"
    if as_date(value) or as_minutes(value) is not None:
        return "date"
    return "string" if isinstance(value, String) else "category"


def title_of(name: str) -> str:
    """The computed column for the "Mr" of a column of names."""
    return f"(title of {name})"


def prefixes(profile: Profile, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """A name and an expression for the letters that sort things into kinds: P14, Mrs Holt."""
    for name in profile.named("string", "category"):
        found = [_NUMBERED.fullmatch(label) for label in profile.labels[name]]
        kinds = {each[1] for each in found if each}
        firsts = Counter(label.partition(" ")[0] for label in profile.labels[name] if " " in label)
        titled = sum(count for count in firsts.values() if count > 1)
        if (
            name in names
            and titled > max(2 * SUPPORT, USUALLY * len(found))
            and len(firsts) < len(found) / 2
        ):
            yield title_of(name), f"prefix({quote(name)})"
        elif (
            name in names
            and all(found)
            and 1 < len(kinds) <= min(MOST_STATUSES, len(found) / SUPPORT)
        ):
            yield f"(kind of {name})", f"prefix({quote(name)})"


def row_features(
    profile: Profile,
    pairs: Sequence[tuple[str, str]],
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
