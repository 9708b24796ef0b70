"""Writing each period's text."""

from __future__ import annotations

from attrs import frozen

from nlgkit import Generation, Model
from nlgkit.errors import CannotSayError, UnsupportedError
from nlgkit_web.forecast.periods import Period, periods
from nlgkit_web.forecast.weather import Weather

DOMAIN = "weathergov"


@frozen
class Forecast:
    """A period's text, or else the `problem` that kept it from having one."""

    period: Period
    place: str
    generation: Generation
    problem: str | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.period.name,
            "date": self.period.start.date().isoformat(),
            "place": self.place,
            "start": self.period.start.isoformat(),
            "end": self.period.end.isoformat(),
            "text": self.generation.text,
            "problem": self.problem,
            "lacking": self.period.lacking,
        }


def write_forecasts(model: Model, weather: Weather) -> list[Forecast]:
    require_weather_model(model)
    forecasts = []
    for period in periods(weather):
        try:
            forecasts.append(Forecast(period, weather.place, model.realise_checked(period.records)))
        except CannotSayError as error:
            forecasts.append(Forecast(period, weather.place, Generation(""), str(error)))
    return forecasts


def require_weather_model(model: Model) -> None:
    model.require("generate")
    if model.domain_name != DOMAIN:
        raise UnsupportedError(
            f"This is a model of {model.domain_name} data, and forecasts need one of {DOMAIN} "
            f"data. Make one with `nlgkit train --domain {DOMAIN} -o weather.nlg`."
        )
