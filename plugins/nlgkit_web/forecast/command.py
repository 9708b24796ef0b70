"""`nlgkit forecast`."""

import json
from functools import wraps
from pathlib import Path
from typing import Any

import click

from nlgkit import Registry, load
from nlgkit.cli import options as shared
from nlgkit.cli.console import note, printable
from nlgkit.errors import CannotSayError, InputError
from nlgkit.files import located, open_text, parse_json
from nlgkit.limits import check_limit
from nlgkit.text import one_line
from nlgkit_web.forecast import Services, read_response, write_forecasts
from nlgkit_web.forecast.services import MAX_RESPONSE_BYTES, SERVICES
from nlgkit_web.forecast.weather import Weather
from nlgkit_web.forecast.writing import Forecast, require_weather_model


def service_options(command: shared.Command) -> shared.Command:
    """The weather services' options, passed to the command as `services`."""

    @click.option(
        "--contact", default="", metavar="EMAIL", help="Tell the weather service who is asking."
    )
    @click.option("--nws-url", default=Services().nws_url, metavar="URL", show_default=True)
    @click.option(
        "--open-meteo-url", default=Services().open_meteo_url, metavar="URL", show_default=True
    )
    @wraps(command)
    def gather(*args: Any, contact: str, nws_url: str, open_meteo_url: str, **rest: Any) -> Any:
        return command(*args, services=Services(nws_url, open_meteo_url, contact), **rest)

    return gather


@click.command()
@shared.model_argument
@click.argument("file", type=shared.FILE, required=False)
@click.option("--at", "place", metavar="LAT,LON", help="Ask the service about this place.")
@click.option("--service", type=click.Choice(SERVICES), default="nws", show_default=True)
@click.option("--timezone", metavar="NAME", help="For a FILE that names none: America/Chicago.")
@shared.json_option
@shared.set_option
@shared.encoding_option
@service_options
@click.pass_obj
def forecast(
    registry: Registry,
    model_path: Path,
    file: Path | None,
    place: str | None,
    service: str,
    timezone: str | None,
    as_json: bool,
    options: dict[str, object],
    encoding: str,
    services: Services,
) -> None:
    """Write a forecast for each day and night, with a model of the weathergov domain.

    FILE is a saved api.weather.gov grid or Open-Meteo response. With --at, the service is asked.
    """
    if (file is None) == (place is None):
        raise InputError("Give either a saved response, or a place: --at 39.74,-104.99.")
    if place and timezone:
        raise InputError("--timezone is for a saved response. The service knows a place's zone.")
    model = load(model_path, options=options, registry=registry)
    require_weather_model(model)
    if file:
        weather = _read_weather(file, encoding, timezone)
    else:
        weather = services.fetch(service, *_coordinates(place or ""))
    forecasts = write_forecasts(model, weather)
    if as_json:
        periods = [each.to_json() for each in forecasts]
        click.echo(json.dumps({"credit": weather.credit, "periods": periods}, indent=2))
    else:
        _print_forecasts(forecasts)
        note(f"Data: {weather.credit}. The wording is a model's, and is no official forecast.")
    if failed := sum(each.problem is not None for each in forecasts):
        raise CannotSayError(f"{failed} of {len(forecasts)} periods got no text.")


def _coordinates(place: str) -> tuple[float, float]:
    try:
        latitude, longitude = map(float, place.split(","))
    except ValueError:
        raise InputError(f"--at should look like 39.74,-104.99, not {place!r}.") from None
    return latitude, longitude


def _read_weather(file: Path, encoding: str, timezone: str | None) -> Weather:
    with open_text(file, encoding) as stream:
        text = stream.read(MAX_RESPONSE_BYTES + 1)
    with located(file):
        check_limit(len(text), MAX_RESPONSE_BYTES, "or more characters in the response")
        return read_response(parse_json(text), timezone)


def _print_forecasts(forecasts: list[Forecast]) -> None:
    for each in forecasts:
        when = f"{each.period.start:%Y-%m-%d} {each.period.name}, {each.place}"
        if each.problem:
            note(f"{when}: {each.problem}")
        else:
            click.echo(printable(f"{when}: {one_line(each.generation.text)}"))
