"""Asking a weather service for a place's forecast.

Requests carry `User-Agent: nlgkit/VERSION (CONTACT)` and coordinates of four decimals. Grids can
move, so `/points` is asked each time. The place is the town that it names, or else the response's
coordinates. Up to five redirects are followed, within the service's own site.

A rate limit or a server error is tried once more, after `Retry-After` or five seconds. A longer
wait is reported, as is the service's own reason for an error.
"""

from __future__ import annotations

import asyncio
import json
import re
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from nlgkit.errors import InputError, NlgkitError, unknown
from nlgkit_web.forecast.open_meteo import HOURLY
from nlgkit_web.forecast.responses import MALFORMED, read_response, stated_reason
from nlgkit_web.forecast.weather import Weather

if TYPE_CHECKING:
    import httpx

SERVICES = ("nws", "open-meteo")
MAX_RESPONSE_BYTES = 8 << 20
_ACCEPT = b"application/geo+json, application/json"
# For a whole forecast, with its redirects and second tries. A slow trickle cannot extend it.
_DEADLINE_SECONDS = 30
# api.weather.gov says that its rate limit typically clears within five seconds.
_PAUSE_SECONDS = 5


class ServiceError(NlgkitError):
    """A weather service is out of reach, or gave no forecast."""


@frozen
class Services:
    """Where the services are, and how we introduce ourselves to them."""

    nws_url: str = "https://api.weather.gov"
    open_meteo_url: str = "https://api.open-meteo.com"
    # An email address or a site, which api.weather.gov asks for in the User-Agent.
    contact: str = ""

    def fetch(self, service: str, latitude: float, longitude: float) -> Weather:
        import httpx

        if service not in SERVICES:
            raise unknown("service", service, SERVICES)
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise InputError("Give a latitude from -90 to 90, then a longitude from -180 to 180.")
        url, ask = (self.nws_url, _nws) if service == "nws" else (self.open_meteo_url, _open_meteo)
        agent = f"nlgkit/{version('nlgkit')}" + (f" ({self.contact})" if self.contact else "")

        async def stay_on_service(request: httpx.Request) -> None:
            home = httpx.URL(url)
            if (request.url.scheme, request.url.netloc) != (home.scheme, home.netloc):
                raise ServiceError(f"{url} pointed to another site, which was not followed.")

        async def answer() -> Weather:
            client = httpx.AsyncClient(
                base_url=url,
                headers={b"User-Agent": agent.encode(), b"Accept": _ACCEPT},
                timeout=None,
                follow_redirects=True,
                max_redirects=5,
                event_hooks={"request": [stay_on_service]},
            )
            async with client, asyncio.timeout(_DEADLINE_SECONDS):
                # api.weather.gov takes four decimals at most.
                return await ask(client, _degrees(latitude), _degrees(longitude))

        try:
            return asyncio.run(answer())
        except TimeoutError:
            raise ServiceError(
                f"{url} gave no whole answer within {_DEADLINE_SECONDS:g} seconds. Try again later."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = re.sub(r"\[Errno -?\d+\] ", "", str(error))
            raise ServiceError(f"Could not reach {url}: {cause}") from None
        except InputError as error:
            raise ServiceError(f"{url} gave an answer that is no forecast: {error}") from None
        except (RecursionError, *MALFORMED):
            raise ServiceError(f"{url} gave an answer that is no forecast.") from None


def _degrees(angle: float) -> str:
    return f"{angle:.4f}".rstrip("0").rstrip(".")


async def _nws(client: httpx.AsyncClient, latitude: str, longitude: str) -> Weather:
    elsewhere = "api.weather.gov covers the United States only: try the service open-meteo."
    point = (await _get(client, f"/points/{latitude},{longitude}", elsewhere))["properties"]
    if not point.get("forecastGridData"):
        raise ServiceError(f"There is no grid for this place. {elsewhere}")
    weather = read_response(await _get(client, point["forecastGridData"]), point["timeZone"])
    town = (point.get("relativeLocation") or {}).get("properties") or {}
    if town.get("city") and town.get("state"):
        return evolve(weather, place=f"near {town['city']}, {town['state']}")
    return weather


async def _open_meteo(client: httpx.AsyncClient, latitude: str, longitude: str) -> Weather:
    # Yesterday completes the night that is running, and `current` tells the time.
    query = (
        f"latitude={latitude}&longitude={longitude}&hourly={','.join(HOURLY)}"
        "&current=temperature_2m&timezone=auto&past_days=1"
    )
    response = await _get(client, f"/v1/forecast?{query}")
    return read_response(response, response["timezone"])


async def _get(client: httpx.AsyncClient, url: str, not_found: str = "") -> Any:
    """The JSON at an address. A busy or failing service gets one more try."""
    response, body = await _download(client, url)
    if response.status_code == 429 or response.is_server_error:
        wait = response.headers.get("Retry-After", str(_PAUSE_SECONDS))
        if wait.isdecimal() and int(wait) <= _PAUSE_SECONDS:
            await asyncio.sleep(int(wait))
            response, body = await _download(client, url)
    if response.is_success:
        return json.loads(body)
    try:
        reason = stated_reason(json.loads(body))
    except ValueError:
        reason = ""
    status = response.status_code
    cure = not_found if status == 404 else "Try again later." if status >= 429 else ""
    cause = (reason or response.reason_phrase).rstrip(".")
    raise ServiceError(f"{response.url.host} answered {status}: {cause}. {cure}".strip())


async def _download(client: httpx.AsyncClient, url: str) -> tuple[httpx.Response, bytes]:
    body = bytearray()
    async with client.stream("GET", url) as response:
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES:
                raise ServiceError(f"The service sent more than {MAX_RESPONSE_BYTES:,} bytes.")
    return response, bytes(body)
