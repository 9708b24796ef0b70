"""Reading a grid of api.weather.gov: layers of values, each valid for an interval.

`_LAYERS` names the layer behind each record. The stated high and low count beside the hourly
temperatures. The chances of precipitation come from the layer `weather`, in which an unknown
coverage word counts as a chance.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from nlgkit.errors import InputError
from nlgkit.limits import check_limit
from nlgkit_web.forecast.weather import (
    CHANCES,
    DEGREES,
    FAHRENHEIT,
    MAX_HOURS,
    MPH,
    PERCENT,
    PRECIPITATION,
    Series,
    Weather,
    convert,
    hour_of,
    place_at,
    time_zone,
)

_LAYERS = {
    "temperature": ("temperature", FAHRENHEIT),
    "high": ("maxTemperature", FAHRENHEIT),
    "low": ("minTemperature", FAHRENHEIT),
    "windChill": ("windChill", FAHRENHEIT),
    "windSpeed": ("windSpeed", MPH),
    "windDir": ("windDirection", DEGREES),
    "gust": ("windGust", MPH),
    "skyCover": ("skyCover", PERCENT),
    "precipPotential": ("probabilityOfPrecipitation", PERCENT),
}
_KINDS = {
    "thunderstorms": "thunderChance",
    **dict.fromkeys(("rain", "rain_showers", "drizzle"), "rainChance"),
    **dict.fromkeys(("snow", "snow_showers"), "snowChance"),
    **dict.fromkeys(("freezing_rain", "freezing_drizzle"), "freezingRainChance"),
    "sleet": "sleetChance",
}
# The service has words for area and for duration beside those for probability.
_COVERAGES = {
    **dict.fromkeys(("slight_chance", "isolated", "few", "patchy"), "SChc"),
    **dict.fromkeys(("chance", "scattered", "areas"), "Chc"),
    **dict.fromkeys(("likely", "numerous"), "Lkly"),
    **dict.fromkeys(("definite", "widespread", "occasional", "periods"), "Def"),
    **dict.fromkeys(("frequent", "intermittent", "brief"), "Def"),
}
_DEGREES = re.compile(r"-?\d+(?:\.\d+)?")
_DURATION = re.compile(r"P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:\d+M)?(?:\d+S)?)?")


def read_grid(grid: Mapping[str, Any], geometry: Any, zone: str | None) -> Weather:
    if not zone:
        raise InputError(
            "An api.weather.gov grid is in UTC and does not say when the place's day begins. "
            "Name its time zone: --timezone America/Chicago, for example."
        )
    series = {}
    for kind, (name, units) in _LAYERS.items():
        layer = grid.get(name) or {}
        unit = layer.get("uom", "").rpartition(":")[2]
        series[kind] = convert(_hourly(layer), unit, units, name)
    conditions = _hourly(grid.get("weather") or {})
    for kind in PRECIPITATION:
        series[kind] = {hour: _chance(kind, each) for hour, each in conditions.items()}
    issued = _moment(grid["updateTime"]) if grid.get("updateTime") else None
    place = _centre(geometry) or f"grid {grid['gridId']}"
    return Weather("US National Weather Service", place, time_zone(zone), issued, series)


def _centre(geometry: Any) -> str:
    """The middle of a cell. GeoJSON and JSON-LD both list its corners, longitude first."""
    if isinstance(geometry, Mapping):
        geometry = geometry["coordinates"]
    if not (numbers := [float(each) for each in _DEGREES.findall(str(geometry))]):
        return ""
    latitude, longitude = ((min(own) + max(own)) / 2 for own in (numbers[1::2], numbers[::2]))
    return place_at(latitude, longitude)


def _hourly(layer: Mapping[str, Any]) -> Series:
    series: Series = {}
    covered = 0
    for entry in layer.get("values", ()):
        start, _, duration = entry["validTime"].partition("/")
        if not (parts := _DURATION.fullmatch(duration)):
            raise InputError(f"{entry['validTime']!r} is not a start time and a duration.")
        first, hours = hour_of(_moment(start)), 24 * int(parts[1] or 0) + int(parts[2] or 0)
        check_limit(covered := covered + hours, MAX_HOURS, "hours in a layer")
        if entry["value"] is not None:
            series.update(dict.fromkeys(range(first, first + hours), entry["value"]))
    return series


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise InputError(f"The time {text!r} lacks its offset from UTC, such as +00:00.")
    return moment


def _chance(kind: str, conditions: list[Mapping[str, Any]]) -> str:
    """The strongest chance of one kind of precipitation. An unknown coverage is a chance."""
    coverages = [each["coverage"] for each in conditions if _KINDS.get(each["weather"]) == kind]
    return max((_COVERAGES.get(each, "Chc") for each in coverages), key=CHANCES.index, default="")
