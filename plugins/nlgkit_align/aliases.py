"""The words that keep standing in for a value's name: "Pink goalie" for `pink1`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from nlgkit_align.names import Names, Reading, Words, values_of

# An alias has this many words at most, and is in this share of its value's comments.
_LONGEST, _RARE = 3, 0.1
# The weight of a match that no name could check, as evidence against an alias.
_DOUBTFUL = 0.25


class _Alias(NamedTuple):
    value: str
    # The runs of words that serve equally well, the shortest first.
    runs: list[Words]
    comments: list[Words]


def with_aliases(
    names: Mapping[str, Sequence[Words]], matched: Sequence[Reading]
) -> dict[str, list[Words]]:
    """Each value's names, and then its aliases."""

    def extended(pairs: Iterable[tuple[str, Words]]) -> dict[str, list[Words]]:
        found = {value: [*own] for value, own in names.items()}
        for value, alias in pairs:
            found[value].append(alias)
        return found

    aliases = list(_aliases(names, matched))
    draft = Names(extended((each.value, each.runs[0]) for each in aliases))
    wordings = Counter(draft.without(words) for words, _ in matched)
    found = extended((each.value, _whole(each, draft, wordings)) for each in aliases)
    # A name stands where others do. Words that never do are the wording of one event.
    without, events = Names(found).without, defaultdict(set)
    for words, event in matched:
        events[without(words)].add(event)
    shared = {v for own in events.values() if len(own) > 1 for e in own for _, v in values_of(e)}
    return {value: own if value in shared else [*names[value]] for value, own in found.items()}


def _aliases(names: Mapping[str, Sequence[Words]], matched: Sequence[Reading]) -> Iterator[_Alias]:
    known = Names(names)
    events = Counter(value for _, event in matched for _, value in values_of(event))
    runs = {words: set(_runs(known.split(words))) for words, _ in matched}
    uses: dict[Words, float] = defaultdict(float)
    lacking: dict[str, list[Words]] = defaultdict(list)
    for words, event in matched:
        values = dict.fromkeys(value for _, value in values_of(event) if value in names)
        for run in runs[words]:
            uses[run] += 1 if values else _DOUBTFUL
        for value in values:
            if not any(name in known.split(words) for name in names[value]):
                lacking[value].append(words)
    for value, comments in lacking.items():
        while counts := Counter(run for words in comments for run in runs[words]):
            # A run's uses for this value, less its others.
            margins = {run: 2 * count - uses[run] for run, count in counts.items()}
            if (best := max(margins.values())) < max(2, _RARE * events[value]):
                break
            tied = sorted((r for r in margins if margins[r] == best), key=lambda r: (len(r), r))
            yield _Alias(value, tied, [words for words in comments if tied[0] in runs[words]])
            comments = [words for words in comments if tied[0] not in runs[words]]


def _whole(alias: _Alias, names: Names, wordings: Counter[Words]) -> Words:
    """The run that leaves wordings which other values have too.

    In "the keeper saves", "keeper" would leave "the saves", and "the keeper" leaves "saves".
    """
    own = Counter(map(names.without, alias.comments))

    def familiar(run: Words) -> int:
        cut = Names({alias.value: [run]}).without
        rests = (names.without(cut(words)) for words in alias.comments)
        return sum(wordings[rest] > own[rest] for rest in rests)

    return max((run for run in alias.runs if {*alias.runs[0]} <= {*run}), key=familiar)


def _runs(parts: Sequence[str | Words]) -> Iterator[Words]:
    for is_word, group in groupby(parts, lambda part: isinstance(part, str)):
        words = tuple(map(str, group)) if is_word else ()
        for size in range(1, _LONGEST + 1):
            yield from (words[at : at + size] for at in range(len(words) - size + 1))
