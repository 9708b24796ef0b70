"""The wind's direction, speed and gusts."""

from collections.abc import Callable, Collection, Iterator

from nlgkit.glossary import Term, Values
from nlgkit.text import capitalise

_POINTS = {"N": "north", "E": "east", "S": "south", "W": "west"}
_POINTS |= {a + b: _POINTS[a] + _POINTS[b] for a in "NS" for b in "EW"}
_POINTS |= {a + b: f"{_POINTS[a]} {_POINTS[b]}" for b in ("NE", "NW", "SE", "SW") for a in b}
CODES = {"windDir.mode": _POINTS}
STEPS = dict.fromkeys(("windSpeed.min", "windSpeed.mean", "windSpeed.max", "gust.max"), 5.0)
# In mph: how far a wind may be from the speed that it is "around", and a gust that must be said.
_AROUND, _STRONG_GUST = 5, 25
_WIND = "(an? )?({windDir.mode} )?wind"


def _is_steady(values: Values, _: object = None) -> bool:
    low, mean, high = (values.number(f"windSpeed.{name}") for name in ("min", "mean", "max"))
    return max(mean - low, high - mean) <= _AROUND


def _peaks(least: float, most: float) -> Callable[[Values, object], bool]:
    return lambda values, _: least <= values.number("windSpeed.max") <= most


def _speed(_: object) -> list[str]:
    return ["windSpeed.max"]


TERMS = (
    Term(_WIND + " between {windSpeed.min} and {windSpeed.max} mph"),
    Term(_WIND + " (of )?{windSpeed.min} to {windSpeed.max} mph"),
    Term(_WIND + " around {windSpeed.mean} mph", _is_steady),
    Term("calm wind", _peaks(0, 5), _speed),
    Term("light ({windDir.mode} )?wind", _peaks(1, 7), _speed),
    # These give no speed, so one is still owed.
    Term("breezy", _peaks(15, 29)),
    Term("windy", _peaks(25, float("inf"))),
    # A period with no gusts has zeros.
    Term(
        "(gusts as high as|winds could gust as high as|gusting to) {gust.max} mph",
        lambda values, _: values.number("gust.max") > 0,
    ),
)


def owed(values: Values) -> Iterator[str]:
    if values.each("windSpeed.time"):
        yield "windSpeed"
    if values.number("gust.max") >= _STRONG_GUST:
        yield "gust"


def plain(values: Values, types: Collection[str]) -> Iterator[str]:
    if "windSpeed" in types:
        low, high = values.number("windSpeed.min"), values.number("windSpeed.max")
        speed = f"around {high:g}" if low == high else f"between {low:g} and {high:g}"
        point = _POINTS.get(str(values.first("windDir.mode")), "")
        yield capitalise(f"{point} wind {speed} mph.".lstrip()) if high else "Calm wind."
    if "gust" in types:
        yield f"Winds could gust as high as {values.number('gust.max'):g} mph."
