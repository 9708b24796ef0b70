"""Each kind of precipitation, how likely it is, and when it falls."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from nlgkit.glossary import Term, Values
from nlgkit.text import capitalise
from nlgkit_weathergov.glossary.periods import by_hours, is_night

# The records do not tell showers from steady rain. The first words are the plain ones.
KINDS = {
    "rainChance": ("rain", "showers", "rain showers", "rain or drizzle"),
    "snowChance": ("snow", "snow showers"),
    "freezingRainChance": ("freezing rain",),
    "sleetChance": ("sleet",),
    "thunderChance": ("thunderstorms",),
}
_THUNDER, _PERCENT = "thunderChance", "precipPotential.max"
STEPS = {_PERCENT: 10.0}

_CODES = (None, "SChc", "Chc", "Lkly", "Def")
_SLIGHT, _CHANCE, _LIKELY, _CERTAIN = range(1, 5)
# The words before and after a kind, and the chance that they give. The first are the plain ones.
_HEDGES = {
    ("a slight chance of ", ""): _SLIGHT,
    ("a chance of ", ""): _CHANCE,
    ("", " likely"): _LIKELY,
    ("", ""): _CERTAIN,
    ("some ", " is not ruled out"): _SLIGHT,
    ("some ", " is possible"): _CHANCE,
    ("some ", " is probable"): _LIKELY,
    ("some ", " is due"): _CERTAIN,
}
# From these percentages, the words for the likeliest kind would understate it.
_TOO_WEAK = {_SLIGHT: 35, _CHANCE: 55}
# A percentage must be said from the first. Below the second, it would deny a kind's chance.
_OWED, _NEGLIGIBLE = 25, 15
# "After midnight" is still fair for what begins this many hours later.
_SLACK = 2

_KIND_OF = {words: kind for kind, own in KINDS.items() for words in own}
_KIND = re.compile("|".join(sorted(_KIND_OF, key=len, reverse=True)))
_BEFORE, _AFTER = ("|".join(filter(None, side)) for side in zip(*_HEDGES, strict=True))
_LIST = f"(?P<kinds>(?:{_KIND.pattern})(?:(?: and |, )(?:{_KIND.pattern}))*)"
_ALSO = "(?P<thunder> and possibly a thunderstorm|, with thunderstorms also possible)?"
_WHEN = "(?:(?P<mainly>, mainly)? (?P<side>before|after) (?P<hour>noon|midnight|1?[0-9][ap]m))?"


def _level(code: object) -> int:
    return _CODES.index(code) if code in _CODES else 0


@lru_cache(maxsize=8)
def _levels(values: Values) -> dict[str, int]:
    """Each kind's strongest chance in any part of the period: dry hours do not outvote it."""
    return {kind: max(map(_level, values.each(f"{kind}.mode")), default=0) for kind in KINDS}


def is_certain(values: Values) -> bool:
    return _CERTAIN in _levels(values).values()


def _likeliest(values: Values) -> int:
    """The chance that the percentage stands for. It does not measure thunder."""
    return max(level for kind, level in _levels(values).items() if kind != _THUNDER)


def _is_too_weak(level: int, values: Values) -> bool:
    return values.number(_PERCENT) >= _TOO_WEAK.get(level, float("inf"))


def _is_understated(kind: str, values: Values) -> bool:
    level = _levels(values)[kind]
    return kind != _THUNDER and level == _likeliest(values) and _is_too_weak(level, values)


def _kinds(match: re.Match[str]) -> list[str]:
    return [_KIND_OF[words] for words in _KIND.findall(match["kinds"])]


def _says(match: re.Match[str]) -> list[str]:
    kinds = _kinds(match) + [_THUNDER] * bool(match["thunder"])
    return [f"{kind}.mode" for kind in kinds]


def _has_level(values: Values, match: re.Match[str], level: int) -> bool:
    levels = _levels(values)
    return (
        all(levels[kind] == level > 0 for kind in _kinds(match))
        and (not match["thunder"] or 0 < levels[_THUNDER] <= min(_CHANCE, level - 1))
        and (not match["side"] or all(_falls(values, name, match) for name in _says(match)))
    )


def _is_worded(values: Values, match: re.Match[str]) -> bool:
    level = _HEDGES.get((match["before"] or "", match["after"] or ""), 0)
    understated = (_is_understated(kind, values) for kind in _kinds(match))
    return _has_level(values, match, level) and not any(understated)


def _is_numbered(values: Values, match: re.Match[str]) -> bool:
    """A percentage is that of the likeliest kinds."""
    level = _likeliest(values)
    overstated = _THUNDER in _kinds(match) and _is_too_weak(level, values)
    return _has_level(values, match, level) and _is_telling(values) and not overstated


def _is_telling(values: Values, _: object = None) -> bool:
    return values.number(_PERCENT) >= _NEGLIGIBLE or not any(_levels(values).values())


def _falls(values: Values, name: str, match: re.Match[str]) -> bool:
    """Whether the records rule this kind out, or make it less likely, on the other side."""
    levels = {hours: _level(code) for hours, code in by_hours(values, name).items()}
    # The parts overlap. The shortest one that holds an hour knows it best, and of two, the drier.
    parts = sorted(levels, key=lambda hours: (len(hours), levels[hours]), reverse=True)
    hourly = {hour: levels[hours] for hours in parts for hour in hours}
    least = max(levels.values(), default=0) if match["mainly"] else _SLIGHT
    if not (wet := [hour for hour, level in hourly.items() if level >= least]):
        return False
    said = _hour(match["hour"], is_night(values, name.partition(".")[0]))
    gap = min(wet) - said if match["side"] == "after" else said - max(wet) - 1
    return min(hourly) < said <= max(hourly) and 0 <= gap <= _SLACK


def _hour(words: str, night: bool) -> int:
    words = {"noon": "12pm", "midnight": "12am"}.get(words, words)
    hour = int(words[:-2]) % 12 + 12 * words.endswith("pm")
    return hour + 24 * (night and hour < 12)


TERMS = (
    Term(f"(?P<before>{_BEFORE})?{_LIST}(?P<after>{_AFTER})?{_ALSO}{_WHEN}", _is_worded, _says),
    Term(f"an? {{{_PERCENT}}} percent chance of {_LIST}{_ALSO}{_WHEN}", _is_numbered, _says),
    Term(f"(chance of precipitation|the risk of getting wet) is {{{_PERCENT}}}%", _is_telling),
)


def owed(values: Values) -> Iterator[str]:
    yield from (kind for kind, level in _levels(values).items() if level)
    if values.number(_PERCENT) >= _OWED:
        yield "precipPotential"


def plain(values: Values, types: Collection[str]) -> Iterator[str]:
    levels, percent = _levels(values), (values.number(_PERCENT) + 5) // 10 * 10
    unsaid = [kind for kind in KINDS if kind in types]
    if numbered := [kind for kind in unsaid if _is_understated(kind, values)]:
        yield f"{'An' if percent == 80 else 'A'} {percent:g} percent chance of {_listed(numbered)}."
    elif "precipPotential" in types:
        yield f"Chance of precipitation is {percent:g}%."
    for level in (_CERTAIN, _LIKELY, _CHANCE, _SLIGHT):
        if kinds := [kind for kind in unsaid if levels[kind] == level and kind not in numbered]:
            before, after = next(words for words, own in _HEDGES.items() if own == level)
            yield capitalise(f"{before}{_listed(kinds)}{after}.")


def _listed(kinds: Sequence[str]) -> str:
    words = [KINDS[kind][0] for kind in kinds]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
