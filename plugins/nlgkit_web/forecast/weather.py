"""Hourly weather in the corpus's units, whichever service gave it.

Units are converted from those that the response states. An unknown unit is refused.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import datetime, tzinfo
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from attrs import frozen

from nlgkit.errors import InputError

MAX_HOURS = 24 * 120
# Weakest first. An hour without that kind of precipitation has the chance "".
CHANCES = ("", "SChc", "Chc", "Lkly", "Def")
PRECIPITATION = ("thunderChance", "rainChance", "snowChance", "freezingRainChance", "sleetChance")

# Hours since 1970 -> a value. An hour that the service gave no value for is absent.
Series: TypeAlias = dict[int, Any]

# A service's name for a unit -> the factor and offset that give the corpus's unit.
Units: TypeAlias = Mapping[str, tuple[float, float]]
FAHRENHEIT: Units = {"degC": (1.8, 32), "°C": (1.8, 32), "degF": (1, 0), "°F": (1, 0)}
MPH: Units = {
    **dict.fromkeys(("km_h-1", "km/h"), (1 / 1.609344, 0)),
    **dict.fromkeys(("m_s-1", "m/s"), (3.6 / 1.609344, 0)),
    **dict.fromkeys(("kt", "kn"), (1.852 / 1.609344, 0)),
    **dict.fromkeys(("mp/h", "mph"), (1, 0)),
}
PERCENT: Units = dict.fromkeys(("percent", "%"), (1, 0))
DEGREES: Units = dict.fromkeys(("degree_(angle)", "°"), (1, 0))


@frozen
class Weather:
    """`series` is keyed by the corpus's record types, and by "high" and "low" where a service
    states a day's and a night's. `issued` is when the forecast was made.
    """

    credit: str
    place: str
    zone: tzinfo
    issued: datetime | None
    series: Mapping[str, Series]


def hour_of(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


def place_at(latitude: float, longitude: float) -> str:
    """`41.88°N 87.60°W`."""
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise InputError("The response's coordinates are not those of a place.")
    return f"{abs(latitude):.2f}°{'NS'[latitude < 0]} {abs(longitude):.2f}°{'EW'[longitude < 0]}"


def convert(series: Series, unit: str, units: Units, variable: str) -> Series:
    """A series of numbers in the corpus's unit."""
    if not series:
        return {}
    if unit not in units:
        raise InputError(f"{variable} is in {unit!r}. Known units: {', '.join(units)}.")
    for value in series.values():
        if type(value) not in (int, float) or not math.fabs(value) < 10_000:
            raise InputError(f"{variable} holds {str(value)[:40]!r}, which is no measurement.")
    factor, offset = units[unit]
    return {hour: value * factor + offset for hour, value in series.items()}


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, OSError, ValueError):
        raise InputError(
            f"Unknown time zone {name!r}. Give a name such as America/Chicago."
        ) from None
