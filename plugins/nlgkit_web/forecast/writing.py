"""Writing each period's text, and passing over texts that speak of what was not given."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import frozen

from nlgkit import Generation, Model
from nlgkit.errors import CannotSayError, UnsupportedError
from nlgkit.records import Record
from nlgkit_web.forecast.periods import Period, periods
from nlgkit_web.forecast.weather import Weather

DOMAIN = "weathergov"
_CANDIDATES = 10
# How forecasts speak of each kind of weather. Not every learner keeps to its input.
_WORDING = {
    "windChill": r"chill",
    "windSpeed": r"mph|breezy|windy|blustery|calm",
    "windDir": r"(north|south)?(east|west)|north|south",
    "gust": r"gust\w*",
    "skyCover": r"cloud\w*|sunny|clear\w*|overcast|sky|skies",
    "a break in the clouds": r"sunny|clear\w*",
    "precipPotential": r"percent|precipitation|\d+(?= ?%)",
    "thunderChance": r"\w*storms?",
    "rainChance": r"(?<!freezing )(rain|drizzle)|(?<!snow )showers?",
    "snowChance": r"snow|flurries",
    "freezingRainChance": r"freezing",
    "sleetChance": r"sleet",
    # The corpus's texts speak of these, and its records never hold them.
    "fog or amounts": r"fog|haze|frost|amounts?|accumulations?|inch(es)?|feet",
}


@frozen
class Forecast:
    """A period's text, or else the `problem` that kept it from having one."""

    period: Period
    generation: Generation
    problem: str | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.period.name,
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
            forecasts.append(Forecast(period, _grounded(model, period.records)))
        except CannotSayError as error:
            forecasts.append(Forecast(period, Generation(""), str(error)))
    return forecasts


def require_weather_model(model: Model) -> None:
    model.require("generate")
    if model.domain_name != DOMAIN:
        raise UnsupportedError(
            f"This is a model of {model.domain_name} data, and forecasts need one of {DOMAIN} "
            f"data. Make one with `nlgkit train --domain {DOMAIN} -o weather.nlg`."
        )


def _grounded(model: Model, records: tuple[Record, ...]) -> Generation:
    given = _given(records)
    for count in (1, _CANDIDATES):
        candidates = model.realise(records, count)
        for each in candidates:
            if not _ungrounded(each.text, given):
                return each
    topics = ", ".join(_ungrounded(candidates[0].text, given))
    raise CannotSayError(f"The model's texts speak of what the data does not give: {topics}.")


def _given(records: tuple[Record, ...]) -> set[str]:
    # A record with nothing but its time says that there is none of that weather.
    given = {each.type for each in records if len(each.fields) > 1}
    if any(each.type == "skyCover" and each.fields[-1].value != "75-100" for each in records):
        given.add("a break in the clouds")
    return given


def _ungrounded(text: str, given: set[str]) -> Sequence[str]:
    return [
        kind
        for kind, wording in _WORDING.items()
        if kind not in given and re.search(rf"\b({wording})\b", text, re.IGNORECASE)
    ]
