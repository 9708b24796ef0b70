"""Hourly weather as the records of the WeatherGov corpus (Liang, Jordan & Klein 2009).

Sky cover and the chances are also given for four parts of each day and night. Periods that were
over when the data was issued are dropped. If a grid begins within the running period, that period
is told from the hours that remain.

- An hour's gusts under 18 mph count as 0, as in the corpus.
- Sky cover is the band of the hours' mean.
- The wind has a direction only if it stays within 45° of one point for more than half of the hours.
- Each kind of precipitation has the strongest chance of any hour.

Nothing is filled in. A minimum, mean and maximum need every hour, sky cover needs more than half,
and a dry period needs every hour to be dry. Otherwise the record is left out. But a gust of 18 mph,
a probability of 25% and any kind of precipitation are kept whatever the other hours lack, and wind
chill is taken over the hours that have one.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from statistics import fmean, mode
from typing import Any

from attrs import frozen

from nlgkit.errors import InputError
from nlgkit.limits import check_limit
from nlgkit.records import Field, Number, Record
from nlgkit_web.forecast.weather import CHANCES, MAX_HOURS, PRECIPITATION, Weather, hour_of

# Hours from local midnight: the whole period, then the corpus's four parts of it.
DAY = ((6, 21), (6, 9), (6, 13), (9, 21), (13, 21))
NIGHT = ((17, 30), (17, 21), (17, 26), (21, 30), (26, 30))
# The corpus's record types, in its order. The others describe the whole period only.
_IN_PARTS = ("skyCover", *PRECIPITATION)
_WIND = ("windChill", "windSpeed", "windDir", "gust")
KINDS = ("temperature", *_WIND, "skyCover", "precipPotential", *PRECIPITATION)
_COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW"
# The corpus has 0 for an hour whose gusts are weaker than this, in mph.
_NOTABLE_GUST = 18
# A peak this high is worth telling even if a missing hour might have had a higher one.
_NOTABLE = {"gust": _NOTABLE_GUST, "precipPotential": 25}


@frozen
class Period:
    name: str
    start: datetime
    end: datetime
    records: tuple[Record, ...]

    @property
    def lacking(self) -> tuple[str, ...]:
        """The record types that the service gave no values for."""
        return tuple(kind for kind in KINDS if all(each.type != kind for each in self.records))


def periods(weather: Weather) -> list[Period]:
    """The days and nights that have values, from the one that was running when it was issued."""
    hours = [hour for series in weather.series.values() for hour in series]
    found: list[Period] = []
    if hours:
        check_limit(max(hours) - min(hours), MAX_HOURS, "hours from the first value to the last")
        if not 0 <= min(hours) < hour_of(datetime(3000, 1, 1, tzinfo=weather.zone)):
            raise InputError("The response's dates are not those of a forecast.")
        first, last = (
            datetime.fromtimestamp(3600 * hour, weather.zone).date()
            for hour in (min(hours), max(hours))
        )
        for days in range(-1, (last - first).days + 1):
            found += _periods_of(weather, first + timedelta(days), min(hours))
    if not found:
        raise InputError("The response does not cover a whole day or night that is still to come.")
    return found


def _periods_of(weather: Weather, day: date, first_hour: int) -> Iterator[Period]:
    midnight = datetime.combine(day, time(), weather.zone)
    # People's days and nights change at six, while the corpus's overlap.
    for name, spans, change in ((f"{day:%A}", DAY, 18), (f"{day:%A} night", NIGHT, 30)):
        if weather.issued and weather.issued >= midnight + timedelta(hours=change):
            continue
        start, end = (midnight + timedelta(hours=each) for each in spans[0])
        # A grid forgets hours that have passed. The running period is told from the rest.
        passed = weather.issued is not None and first_hour <= hour_of(weather.issued)
        records = _records(weather, midnight, spans, first_hour if passed else hour_of(start))
        if any(each.type == "temperature" for each in records):
            yield Period(name, start, end, records)


def _records(
    weather: Weather, midnight: datetime, spans: Sequence[tuple[int, int]], first_hour: int
) -> tuple[Record, ...]:
    slots = [(kind, span) for kind in KINDS for span in spans[: None if kind in _IN_PARTS else 1]]
    records = []
    for number, (kind, span) in enumerate(slots):
        start, end = (hour_of(midnight + timedelta(hours=each)) for each in span)
        series, hours = weather.series.get(kind, {}), range(max(start, first_hour), end)
        values = [series[hour] for hour in hours if hour in series]
        peak = _peak(weather, midnight, span) if kind == "temperature" else []
        if values and (fields := _fields(kind, values, len(hours) - len(values), peak)) is not None:
            when = Field("time", f"{span[0]}-{span[1]}")
            records.append(Record(kind, (when, *fields), id=str(number)))
    return tuple(records)


def _peak(weather: Weather, midnight: datetime, span: tuple[int, int]) -> list[float]:
    """The stated high or low, if any. Hourly values can miss it by several degrees."""
    name, clock = ("high", 15) if span == DAY[0] else ("low", 29)
    stated = weather.series.get(name, {}).get(hour_of(midnight + timedelta(hours=clock)))
    return [] if stated is None else [stated]


def _fields(kind: str, values: list[Any], gaps: int, peak: list[float]) -> list[Field] | None:
    """A record's fields, or None where the `gaps`, hours with no value, could change them."""
    if kind in PRECIPITATION:
        # One hour of freezing rain matters, however many are dry.
        strongest = max(values, key=CHANCES.index)
        return [Field("mode", strongest)] if strongest else None if gaps else []
    if kind == "windDir":
        return _direction(values, gaps)
    if kind == "skyCover":
        # The commonest band could be "clear" on a day that is mostly in the other three.
        band = Field("mode-bucket-0-100-4", _bucket(fmean(values), 25, 4))
        return [band] if gaps < len(values) else None
    numbers = [_round(each) for each in values]
    # Wind chill has no value in hours that are too warm for one.
    if gaps and kind != "windChill" and max(numbers) < _NOTABLE.get(kind, math.inf):
        return None
    if kind == "gust":
        numbers = [each if each >= _NOTABLE_GUST else 0 for each in numbers]
    extremes = [*numbers, *map(_round, peak)]
    summary = {"min": min(extremes), "mean": _round(fmean(numbers)), "max": max(extremes)}
    fields = [Field(name, Number.of(value)) for name, value in summary.items()]
    if kind == "windSpeed":
        fields.append(Field("mode-bucket-0-20-2", mode(_bucket(each, 10, 2) for each in values)))
    return fields


def _direction(degrees: list[float], gaps: int) -> list[Field] | None:
    """The prevailing compass point, or None if the wind is within 45° of it only half the time."""
    points = [_round(each / 22.5) % 16 for each in degrees]

    def hours_within(point: int, reach: int) -> int:
        return sum((each - point + reach) % 16 <= 2 * reach for each in points)

    best = max(points, key=lambda point: sum(hours_within(point, reach) for reach in (0, 1, 2)))
    steady = 2 * hours_within(best, 2) > len(points) + gaps
    return [Field("mode", _COMPASS.split()[best])] if steady else None


def _bucket(value: float, width: int, count: int) -> str:
    low = width * bisect(range(width, width * count, width), _round(value))
    return f"{low}-{low + width}"


def _round(value: float) -> int:
    return math.floor(value + 0.5)
