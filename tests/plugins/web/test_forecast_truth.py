"""From a stand-in service to the printed text, which is held against the response's own hours."""

import json
import random
import re
from datetime import datetime, timedelta, timezone
from statistics import fmean

import pytest

ZONES = {
    "grids/AFG": "America/Anchorage",
    "grids/ALY": "America/New_York",
    "grids/GUM": "Pacific/Guam",
    "grids/MPX": "America/Chicago",
    "nws-gridpoints": "America/Chicago",
    "open-meteo-no-cloud-cover": None,
}
# How texts and grids name each kind, and its WMO codes.
KINDS = {
    "thunder": ("thunder", "thunderstorms", {95, 96, 99}),
    "rain": (
        "(?<!freezing )rain|(?<!snow )showers",
        "rain|rain_showers|drizzle",
        {51, 53, 55, 61, 63, 65, 80, 81, 82, 95, 96, 99},
    ),
    "snow": ("snow", "snow|snow_showers", {71, 73, 75, 77, 85, 86}),
    "ice": ("freezing rain", "freezing_rain|freezing_drizzle", {56, 57, 66, 67}),
    "sleet": ("sleet", "sleet", set()),
}
# Each quantity's layer in a grid, and its variable in Open-Meteo.
QUANTITIES = {
    "temperature": ("temperature", "temperature_2m"),
    "high": ("maxTemperature", ""),
    "low": ("minTemperature", ""),
    "speed": ("windSpeed", "wind_speed_10m"),
    "direction": ("windDirection", "wind_direction_10m"),
    "gust": ("windGust", "wind_gusts_10m"),
    "cover": ("skyCover", "cloud_cover"),
    "percent": ("probabilityOfPrecipitation", "precipitation_probability"),
}
POINTS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
HOUR = timedelta(hours=1)


def in_us_units(value, unit):
    return value * 1.8 + 32 if unit.endswith("C") else value / 1.609 if "km" in unit else value


def grid_hours(grid):
    """(moment, quantity or kind, value) for each hour of each layer."""
    for name, layer in [*((n, own[0]) for n, own in QUANTITIES.items()), ("", "weather")]:
        for entry in grid.get(layer, {}).get("values", ()):
            start, days, hours = re.match(r"(.*)/P(\d+D)?T?(\d+H)?", entry["validTime"]).groups(
                "0_"
            )
            for n in range(24 * int(days[:-1]) + int(hours[:-1])):
                moment = datetime.fromisoformat(start) + n * HOUR
                if name and entry["value"] is not None:
                    yield moment, name, in_us_units(entry["value"], grid[layer]["uom"])
                for each in () if name else entry["value"]:
                    kinds = (k for k in KINDS if re.fullmatch(KINDS[k][1], each["weather"] or ""))
                    yield from ((moment, kind, each["coverage"]) for kind in kinds)


def meteo_hours(response):
    hourly, zone = response["hourly"], timezone(timedelta(seconds=response["utc_offset_seconds"]))
    for n, time in enumerate(hourly["time"]):
        moment = datetime.fromisoformat(time).replace(tzinfo=zone)
        yield from ((moment, k, None) for k in KINDS if hourly["weather_code"][n] in KINDS[k][2])
        for name, (_, variable) in QUANTITIES.items():
            if variable in hourly:
                value = in_us_units(hourly[variable][n], response["hourly_units"][variable])
                yield moment - HOUR * (name in ("gust", "percent")), name, value


def assert_true(period, hours):
    start, end = (datetime.fromisoformat(period[key]) for key in ("start", "end"))
    text, given = period["text"].lower(), {name: {} for name in [*QUANTITIES, *KINDS]}
    for moment, name, value in hours:
        if start <= moment < end:
            given[name][moment] = value
    of = {name: list(own.values()) for name, own in given.items()}

    def numbers(pattern):
        return [int(n) for match in re.finditer(pattern, text) for n in match.groups() if n]

    assert re.fullmatch(r"([A-Z][a-z0-9 ,%-]+\.( |$))+", period["text"])
    assert not re.search("inch|accumul|fog|otherwise", text)
    name, pick = ("high", max) if start.hour == 6 else ("low", min)
    (degrees,) = numbers(r"(?:high near|low around|warming to|cooling to) (-?\d+)")
    assert any(abs(degrees - each) < 0.6 for each in [pick(of["temperature"]), *of[name]])

    if speeds := numbers(r"wind (?:between |of )?(\d+) (?:and|to) (\d+)"):
        assert speeds == pytest.approx([min(of["speed"]), max(of["speed"])], abs=3)
    else:
        (speed,) = numbers(r"wind around (\d+)") or [0]
        assert speed or re.search("calm|light", text)
        assert all(abs(speed - each) < 8 for each in of["speed"])
    for words in re.findall("(?:(?:north|south|east|west) ?)+", text):
        point = "".join(each[0] for each in re.findall("north|south|east|west", words))
        off = [
            abs((each - 22.5 * POINTS.split().index(point) + 180) % 360 - 180)
            for each in of["direction"]
        ]
        assert min(off) <= 11.25
        assert 2 * sum(each <= 56.25 for each in off) > len(off)
    gusts = numbers(r"gust[a-z ]*(\d+)")
    assert (
        gusts == [pytest.approx(max(of["gust"]), abs=3)]
        if gusts
        else max(of["gust"], default=0) < 25
    )

    percent, said = max(of["percent"]), numbers(r"(\d+)(?:%| percent)")
    assert said == [pytest.approx(percent, abs=5)] if said else percent < 25
    for kind, (words, _, _) in KINDS.items():
        sentences = [each for each in text.split(". ") if re.search(words, each)]
        assert len(sentences) == bool(of[kind]), kind
        for sentence in sentences:
            if set(of[kind]) <= {"slight_chance", "isolated", "chance", "scattered"}:
                assert re.search("chance|possib|not ruled out", sentence)
            if when := re.search(
                r"(?<!mainly) (before|after) (noon|midnight|(\d+)([ap])m)", sentence
            ):
                clock = int(when[3] or 0) % 12 + 12 * (when[4] == "p" or when[2] == "noon")
                cut = start + (clock - start.hour) % 24 * HOUR
                assert all((moment >= cut) == (when[1] == "after") for moment in given[kind])
    if of["cover"] and "becoming" not in text:
        assert round(fmean(of["cover"])) < 75 or not re.search("sunny|clear|partly", text)
        assert round(fmean(of["cover"])) >= 25 or "cloudy" not in text


@pytest.fixture
def forecast(cli, stand_in, tmp_path):
    """`forecast(model, response)` is the checked periods of `nlgkit forecast --at`."""
    server = stand_in()

    def ask(model, response, zone="America/Chicago"):
        if not (path := tmp_path / "weather.nlg").exists():
            model.save(path)
        point = {"forecastGridData": f"{server.url}/gridpoints/X/1,1", "timeZone": zone}
        server.answers = dict.fromkeys(
            ["/v1/forecast", "/gridpoints/X/1,1"], ((200, response, {}),)
        )
        server.answers["/points/40,-90"] = [(200, {"properties": point}, {})]
        is_meteo = "hourly" in response
        result = cli(
            *("forecast", path, "--at", "40,-90", "--json"),
            *("--nws-url", server.url, "--open-meteo-url", server.url),
            *("--service", "open-meteo" if is_meteo else "nws"),
        )
        assert result.exit_code == 0, result.stderr
        hours = list(meteo_hours(response) if is_meteo else grid_hours(response["properties"]))
        periods = json.loads(result.stdout)["periods"]
        for period in periods:
            assert_true(period, hours)
        return periods

    return ask


@pytest.fixture(params=["sample_model", "corpus_model"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("name", ZONES)
def test_each_text_is_true_of_a_real_response(forecast, model, corpus, name):
    response = json.loads((corpus("weather-api") / f"{name}.json").read_text(encoding="utf-8"))
    periods = forecast(model, response, ZONES[name])
    assert len(periods) >= 12
    for each in periods:
        assert each["date"] == each["start"][:10]
        assert re.fullmatch(r"\d+\.\d\d°N \d+\.\d\d°[EW]", each["place"])


@pytest.mark.parametrize(
    ("hours", "code", "percent", "words"),
    [
        (range(48), 66, 90, r"[Ff]reezing rain.*90"),
        (range(10, 11), 66, 90, r"[Ff]reezing rain.*90"),
        (range(14, 17), 95, 60, "[Tt]hunderstorms"),
        (range(14, 17), 95, 0, "slight chance of (\\w+ and )?thunderstorms"),
        (range(48), 3, 80, "80%"),
        (range(48), 61, 15, "slight chance|20 percent|not ruled out"),
        (range(48), 61, 100, r"^(Rain|Showers|Some rain is due|A 100 percent)\b(?! likely)"),
    ],
)
def test_open_meteos_hazards_are_said(forecast, model, meteo, hours, code, percent, words):
    for hour in hours:
        meteo["hourly"]["weather_code"][hour] = code
        meteo["hourly"]["precipitation_probability"][(hour + 1) % 48] = percent
    assert re.search(words, forecast(model, meteo)[0]["text"])


@pytest.mark.parametrize(
    ("weather", "coverage", "words"),
    [
        ("freezing_rain", "definite", r"^Freezing rain\b(?! likely)"),
        ("thunderstorms", "likely", "^Thunderstorms likely"),
        ("sleet", "slight_chance", "^A slight chance of sleet"),
    ],
)
def test_three_hours_of_a_grids_hazard_are_said(forecast, model, grid, weather, coverage, words):
    value = [{"coverage": coverage, "weather": weather}]
    layer = grid["properties"]["weather"]["values"]
    layer.append({"validTime": "2030-01-07T18:00:00+00:00/PT3H", "value": value})
    assert re.search(words, forecast(model, grid)[0]["text"])


def test_each_compass_point_has_its_own_words(forecast, model, grid):
    for n, point in enumerate(POINTS.split()):
        grid["properties"]["windDirection"]["values"][0]["value"] = 22.5 * n
        text = forecast(model, grid)[0]["text"].lower()
        assert "".join(each[0] for each in re.findall("north|south|east|west", text)) == point


def test_each_text_is_true_of_random_weather(forecast, model, meteo):
    rng, hourly = random.Random(0), meteo["hourly"]
    codes = [0, 2, 3] * 4 + [45, 56, 61, 66, 73, 80, 85, 95]
    for _ in range(15):
        for name, values in {
            "temperature_2m": range(-40, 45),
            "wind_speed_10m": range(rng.choice([5, 30, 120])),
            "wind_direction_10m": range(rng.choice([40, 360])),
            "wind_gusts_10m": range(rng.choice([20, 160])),
            "cloud_cover": range(101),
            "precipitation_probability": range(rng.choice([20, 50, 101])),
            "weather_code": codes,
        }.items():
            hourly[name] = [each for each in rng.choices(values, k=12) for _ in range(4)]
        forecast(model, meteo)
