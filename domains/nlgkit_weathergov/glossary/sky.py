"""Cloud cover, which the records give in four bands."""

import re
from collections.abc import Collection, Iterator

from nlgkit.glossary import Term, Values
from nlgkit_weathergov.glossary import precipitation
from nlgkit_weathergov.glossary.periods import by_hours, is_night

_COVER = "skyCover.mode-bucket-0-100-4"
_BANDS = ("0-25", "25-50", "50-75", "75-100")
# The bands that each wording's range of cover meets. The first for a band is its plain wording.
_WORDS = {
    "cloudy": (3,),
    "mostly cloudy": (2, 3),
    "partly cloudy": (1, 2),
    "clear": (0,),
    "mostly clear": (0,),
    "sunny": (0,),
    "mostly sunny": (0, 1),
    "partly sunny": (1, 2),
    "bright skies": (0,),
    "starry skies": (0,),
    "a few clouds": (1,),
    "many clouds": (2,),
    "overcast": (3,),
}
_ANY = "|".join(_WORDS)


def _bands(values: Values) -> tuple[int, int, int]:
    """The band of the whole period, of its first part and of its last. -1 is unknown."""
    covers = by_hours(values, _COVER)
    parts = sorted(covers, key=lambda hours: (hours.stop, hours.start))
    whole = values.first(_COVER)
    # Only parts that do not overlap show a change.
    apart = bool(parts) and parts[0].stop <= parts[-1].start
    first, last = (covers[parts[0]], covers[parts[-1]]) if apart else (None, None)
    a, b, c = (_BANDS.index(each) if each in _BANDS else -1 for each in (whole, first, last))
    return a, b, c


def _fits(words: str, band: int, values: Values) -> bool:
    wrong_time = "sunny|bright" if is_night(values, "skyCover") else "starry"
    return band in _WORDS[words] and not re.search(wrong_time, words)


def _is_so(values: Values, match: re.Match[str]) -> bool:
    return _fits(match[0], _bands(values)[0], values)


def _becomes(values: Values, match: re.Match[str]) -> bool:
    _, first, last = _bands(values)
    return first != last and _fits(match[1], first, values) and _fits(match[2], last, values)


def _changes(values: Values, match: re.Match[str]) -> bool:
    _, first, last = _bands(values)
    low, high = (first, last) if match[1] == "in" else (last, first)
    return 0 <= low < 2 <= high


def _cover(_: object) -> list[str]:
    return [_COVER]


TERMS = (
    Term(_ANY, _is_so, _cover),
    Term(f"({_ANY}), then gradually becoming ({_ANY})", _becomes, _cover),
    Term("(in|de)creasing clouds", _changes, _cover),
)


def owed(values: Values) -> Iterator[str]:
    # Under certain rain or snow, the sky goes without saying.
    if _bands(values)[0] >= 0 and not precipitation.is_certain(values):
        yield "skyCover"


def plain(values: Values, types: Collection[str]) -> Iterator[str]:
    if "skyCover" in types:
        band = _bands(values)[0]
        yield next(words for words in _WORDS if band in _WORDS[words]).capitalize() + "."
