"""Reading a response of Open-Meteo: a list of hours, and a list of values for each variable.

`_VARIABLES` names the variable behind each record. Where `cloud_cover` is missing, weather codes
0 to 3 give the four bands of sky cover, and steady precipitation counts as overcast.

The code and the probability come from different models, so either is enough. A code gives the kind,
and at least a slight chance. That hour's probability makes it a chance from 25%, likely from 55%
and definite from 75%. With no probability it is a chance. A probability with a dry code is given
as a percentage, with no kind.
"""

from bisect import bisect
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, timezone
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

_VARIABLES = {
    "temperature": ("temperature_2m", FAHRENHEIT),
    "windSpeed": ("wind_speed_10m", MPH),
    "windDir": ("wind_direction_10m", DEGREES),
    "gust": ("wind_gusts_10m", MPH),
    "skyCover": ("cloud_cover", PERCENT),
    "precipPotential": ("precipitation_probability", PERCENT),
}
HOURLY = (*(name for name, _ in _VARIABLES.values()), "weather_code")
# These describe the hour that ends at their time.
_PRECEDING_HOUR = ("wind_gusts_10m", "precipitation_probability")

# WMO weather codes. Showers, storms and fog say nothing of the cloud cover.
_COVER = {0: 10, 1: 35, 2: 65, 3: 90} | dict.fromkeys(range(51, 78), 90)
_CODES = {
    "thunderChance": (95, 96, 99),
    "rainChance": (51, 53, 55, 61, 63, 65, 80, 81, 82, 95, 96, 99),
    "snowChance": (71, 73, 75, 77, 85, 86),
    "freezingRainChance": (56, 57, 66, 67),
    "sleetChance": (),
}
# The probabilities at which a slight chance, a chance and likely give way to the next.
_PERCENTS = (25, 55, 75)


def read_open_meteo(response: Mapping[str, Any], zone: str | None) -> Weather:
    """`zone` is for a response in GMT. Any other names its place's own."""
    if response["timezone"] not in ("GMT", "UTC"):
        zone = response["timezone"]
    if not zone:
        raise InputError(
            "This Open-Meteo response is in GMT, the default for any place. Ask the service "
            "with timezone=auto, or name the zone: --timezone Asia/Tokyo, for example."
        )
    # One offset holds for the whole response, even across a change to summer time.
    offset = timezone(timedelta(seconds=response["utc_offset_seconds"]))
    times = response["hourly"]["time"]
    check_limit(len(times), MAX_HOURS, "hours in the response")
    hours = [hour_of(_moment(each, offset)) for each in times]
    series = {}
    for kind, (name, units) in _VARIABLES.items():
        values, unit = _variable(response, name, hours)
        series[kind] = convert(values, unit, units, name)
    codes, _ = _variable(response, "weather_code", hours)
    implied = {hour: _COVER[code] for hour, code in codes.items() if code in _COVER}
    series["skyCover"] = implied | series["skyCover"]
    chances = {hour: _chance(series["precipPotential"].get(hour)) for hour in codes}
    for kind in PRECIPITATION:
        series[kind] = {h: chances[h] if code in _CODES[kind] else "" for h, code in codes.items()}
    current = response.get("current") or response.get("current_weather")
    issued = _moment(current["time"], offset) if current else None
    located = "latitude" in response
    place = place_at(response["latitude"], response["longitude"]) if located else zone
    return Weather("Open-Meteo.com (CC BY 4.0)", place, time_zone(zone), issued, series)


def _chance(percent: float | None) -> str:
    """The chance of a code's weather. The probability is another model's, and cannot cancel it."""
    return "Chc" if percent is None else CHANCES[1 + bisect(_PERCENTS, percent)]


def _moment(time: str | int, offset: timezone) -> datetime:
    if isinstance(time, str):
        return datetime.fromisoformat(time).replace(tzinfo=offset)
    return datetime.fromtimestamp(time, UTC)


def _variable(response: Mapping[str, Any], name: str, hours: list[int]) -> tuple[Series, str]:
    """A variable's values and unit. Older names lack the first underscore: `windspeed_10m`."""
    hourly = response["hourly"]
    key = name if name in hourly else name.replace("_", "", 1)
    if key not in hourly:
        return {}, ""
    if len(hourly[key]) != len(hours):
        raise InputError(f"{key} has {len(hourly[key])} values for {len(hours)} hours.")
    shift = int(name in _PRECEDING_HOUR)
    pairs = zip(hours, hourly[key], strict=True)
    values = {hour - shift: value for hour, value in pairs if value is not None}
    return values, response["hourly_units"].get(key, "")
