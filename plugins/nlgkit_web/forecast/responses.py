"""Telling which service a response is from."""

from typing import Any

from nlgkit.errors import InputError
from nlgkit_web.forecast.nws import read_grid
from nlgkit_web.forecast.open_meteo import read_open_meteo
from nlgkit_web.forecast.weather import Weather

# What reading JSON of the wrong shape raises.
MALFORMED = (ArithmeticError, AttributeError, LookupError, OSError, TypeError, ValueError)


def read_response(response: Any, timezone: str | None = None) -> Weather:
    """The weather in the parsed JSON of an api.weather.gov grid or an Open-Meteo forecast."""
    try:
        if "hourly" in response:
            return read_open_meteo(response, timezone)
        # GeoJSON wraps the grid, and JSON-LD does not.
        grid = response.get("properties", response)
        if "gridId" in grid and "validTimes" in grid:
            return read_grid(grid, response.get("geometry"), timezone)
        if reason := stated_reason(response):
            raise InputError(f"This is a service's error message, not a forecast: {reason}")
    except MALFORMED as error:
        cause = f"it lacks {error}"[:100] if isinstance(error, KeyError) else "a part is malformed"
        raise InputError(f"This is not a whole weather response: {cause}.") from None
    raise InputError(
        "This is neither a grid of api.weather.gov (/gridpoints/OFFICE/X,Y, without /forecast) "
        "nor an Open-Meteo response with hourly variables."
    )


def stated_reason(body: Any) -> str:
    """The cause in the error response of either service, on one printable line."""
    reason = body.get("detail") or body.get("reason") or "" if isinstance(body, dict) else ""
    return "".join(filter(str.isprintable, str(reason)[:300]))
