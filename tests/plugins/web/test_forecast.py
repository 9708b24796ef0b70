import copy
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nlgkit
from nlgkit import InputError
from nlgkit_web.forecast import read_response, write_forecasts
from nlgkit_web.forecast.periods import periods

CHICAGO = "America/Chicago"


def days(response, timezone=CHICAGO):
    return periods(read_response(response, timezone))


def described(period, kind):
    return [str(each) for each in period.records if each.type == kind]


def test_both_services_give_the_same_records_in_the_corpuss_units(grid, meteo):
    found = days(grid)
    assert [each.name for each in found] == ["Monday", "Monday night", "Tuesday"]
    assert found == days(meteo, None)
    assert [str(each) for each in found[1].records[:6]] == [
        "temperature(time=17-30, min=50, mean=50, max=50)",
        "windSpeed(time=17-30, min=15, mean=15, max=15, mode-bucket-0-20-2=10-20)",
        "windDir(time=17-30, mode=N)",
        "gust(time=17-30, min=30, mean=30, max=30)",
        "skyCover(time=17-30, mode-bucket-0-100-4=75-100)",
        "skyCover(time=17-21, mode-bucket-0-100-4=75-100)",
    ]
    assert found[1].lacking == ("windChill",)


def test_records_have_the_ids_times_and_fields_of_the_corpus(grid, corpus, registry):
    grid["properties"]["windChill"]["values"][0]["value"] = 5
    source = nlgkit.Source(corpus("weathergov") / "dev.txt.gz")

    def shape(records):
        return [(r.id, r.type, r.get("time"), [f.name for f in r.fields]) for r in records]

    known = [shape(each.records) for each in registry.domain("weathergov").read(source).examples]
    assert all(shape(each.records) in known for each in days(grid))


@pytest.mark.parametrize(
    ("unit", "value"), [("m/s", 6.7), ("kn", 13), ("mp/h", 15), ("km/h", 24.1)]
)
def test_wind_units(meteo, unit, value):
    meteo["hourly_units"]["wind_speed_10m"] = unit
    meteo["hourly"]["wind_speed_10m"] = [value] * 48
    assert "max=15," in described(days(meteo)[0], "windSpeed")[0]


@pytest.mark.parametrize(
    ("zone", "offset"), [(CHICAGO, -6), ("Asia/Kolkata", 5.5), ("Pacific/Auckland", 13)]
)
def test_periods_follow_the_local_clock(meteo, zone, offset):
    meteo |= {"timezone": zone, "utc_offset_seconds": int(offset * 3600)}
    meteo["hourly_units"]["temperature_2m"] = "°F"
    meteo["hourly"]["temperature_2m"] = list(range(48))
    day, night, _ = days(meteo, None)
    assert described(day, "temperature") == ["temperature(time=6-21, min=6, mean=13, max=20)"]
    assert described(night, "temperature") == ["temperature(time=17-30, min=17, mean=23, max=29)"]


def test_a_stated_high_and_low_count_beside_the_hourly_values(grid):
    for name, when, value in [("max", "07T13", 15), ("min", "08T01", 5)]:
        values = [{"validTime": f"2030-01-{when}:00:00+00:00/PT13H", "value": value}]
        grid["properties"][f"{name}Temperature"] = {"uom": "wmoUnit:degC", "values": values}
    assert [described(each, "temperature")[0] for each in days(grid)] == [
        "temperature(time=6-21, min=50, mean=50, max=59)",
        "temperature(time=17-30, min=41, mean=50, max=50)",
        "temperature(time=6-21, min=50, mean=50, max=50)",
    ]


def test_a_change_to_summer_time_moves_the_periods(meteo):
    times = meteo["hourly"]["time"]
    times[:] = [each.replace("01-07", "03-09").replace("01-08", "03-10") for each in times]
    meteo["hourly_units"]["temperature_2m"] = "°F"
    meteo["hourly"]["temperature_2m"] = list(range(48))
    assert "min=29," in described(days(meteo)[-1], "temperature")[0]


def test_past_periods_are_dropped_and_the_running_one_is_told_from_what_remains(grid):
    grid["properties"]["updateTime"] = "2030-01-07T09:00:00+00:00"
    night = days(grid)[0]
    assert night.name == "Sunday night"
    assert [each.get("time") for each in night.records if each.type == "skyCover"] == [
        *("17-30", "17-26", "21-30", "26-30")
    ]
    grid["properties"]["updateTime"] = "2030-01-08T01:00:00+00:00"
    assert days(grid)[0].name == "Monday night"


def test_chances_are_the_strongest_of_each_parts_hours(grid):
    wet = [
        {"coverage": "chance", "weather": "rain"},
        {"coverage": "numerous", "weather": "rain_showers"},
        {"coverage": "isolated", "weather": "thunderstorms"},
        {"coverage": "a_new_word", "weather": "snow"},
    ]
    grid["properties"]["weather"]["values"] = [
        {"validTime": "2030-01-07T06:00:00+00:00/PT13H", "value": []},
        {"validTime": "2030-01-07T19:00:00+00:00/P1DT11H", "value": wet},
    ]
    day = days(grid)[0]
    assert described(day, "rainChance") == [
        "rainChance(time=6-21, mode=Lkly)",
        "rainChance(time=6-9)",
        "rainChance(time=6-13)",
        "rainChance(time=9-21, mode=Lkly)",
        "rainChance(time=13-21, mode=Lkly)",
    ]
    assert described(day, "thunderChance")[-1] == "thunderChance(time=13-21, mode=SChc)"
    assert described(day, "snowChance")[-1] == "snowChance(time=13-21, mode=Chc)"


@pytest.mark.parametrize(
    ("percent", "chance"),
    [(None, "Chc"), (0, "SChc"), (24, "SChc"), (40, "Chc"), (60, "Lkly"), (90, "Def")],
)
def test_open_meteo_chances_join_a_code_with_a_probability(meteo, percent, chance):
    meteo["hourly"] |= {"weather_code": [73] * 48, "precipitation_probability": [percent] * 48}
    modes = {each.type: each.get("mode") for each in days(meteo)[0].records}
    assert (modes["snowChance"], modes["rainChance"]) == (chance, None)


def test_cloud_cover_is_derived_only_from_codes_that_tell_it(meteo):
    del meteo["hourly"]["cloud_cover"]
    meteo["hourly"]["weather_code"] = [0] * 24 + [80] * 24
    first, _, second = days(meteo)
    assert described(first, "skyCover")[0].endswith("=0-25)")
    assert "skyCover" in second.lacking


def test_one_null_leaves_out_the_summary_that_it_could_change_unless_that_is_a_hazard(meteo):
    # A gust's time is the end of its hour, so this one falls before the night begins.
    meteo["hourly"]["wind_gusts_10m"][17] = meteo["hourly"]["precipitation_probability"][17] = None
    meteo["hourly"]["cloud_cover"][12] = meteo["hourly"]["weather_code"][12] = None
    day, night, _ = days(meteo)
    assert day.lacking == ("windChill", "precipPotential")
    assert night.lacking == ("windChill",)
    meteo["hourly"]["precipitation_probability"][10] = 90
    assert "max=90" in described(days(meteo)[0], "precipPotential")[0]


@pytest.mark.parametrize(
    ("degrees", "point"),
    [([45] * 3, "NE"), ([338, 0, 23], "N"), ([0, 120, 240], None), ([90, None, None], None)],
)
def test_only_a_prevailing_wind_has_a_direction(meteo, degrees, point):
    meteo["hourly"]["wind_direction_10m"] = degrees * 16
    modes = {each.type: each.get("mode") for each in days(meteo)[0].records}
    assert modes.get("windDir") == point
    assert "windSpeed" in modes


def test_the_sky_is_the_mean_of_its_hours(meteo):
    meteo["hourly"]["cloud_cover"] = [20, 20, 40, 70, 100, 100] * 8
    assert described(days(meteo)[0], "skyCover")[0].endswith("=50-75)")


def test_a_zone_given_for_a_grid_does_not_shift_a_response_that_names_its_own(meteo):
    meteo["hourly"]["temperature_2m"] = list(range(48))
    own = days(meteo, None)
    assert days(meteo, "Asia/Tokyo") == own
    in_gmt = meteo | {"timezone": "GMT", "utc_offset_seconds": 0}
    assert days(in_gmt, "Asia/Tokyo")[0].start.isoformat() == "2030-01-07T17:00:00+09:00"


def test_the_place_is_that_of_the_response(grid, meteo):
    corners = [[-87.61, 41.87], [-87.59, 41.87], [-87.59, 41.89], [-87.61, 41.89], [-87.61, 41.87]]
    wkt = f"POLYGON(({','.join(f'{x} {y}' for x, y in corners)}))"
    for response, place in [
        (grid | {"geometry": {"type": "Polygon", "coordinates": [corners]}}, "41.88°N 87.60°W"),
        (grid["properties"] | {"geometry": wkt}, "41.88°N 87.60°W"),
        (grid, "grid XYZ"),
        (meteo | {"latitude": -33.9, "longitude": 151.2}, "33.90°S 151.20°E"),
        (meteo, CHICAGO),
    ]:
        assert read_response(response, CHICAGO).place == place


def test_older_variable_names_and_unix_times_give_the_same(meteo):
    expected = days(meteo)
    meteo = json.loads(re.sub(r'"(wind|cloud|weather)_', r'"\1', json.dumps(meteo)))
    meteo["hourly"]["time"] = [1893996000 + 3600 * hour for hour in range(48)]
    assert days(meteo) == expected


def test_what_cannot_be_read_is_refused_with_its_cause(grid, meteo):
    cases = [
        (grid, None, "--timezone"),
        (grid, "Central", "Unknown time zone"),
        (meteo | {"timezone": "GMT", "utc_offset_seconds": 0}, None, "timezone=auto"),
        (meteo | {"hourly_units": {"temperature_2m": "K"}}, None, "temperature_2m is in 'K'"),
        (meteo | {"current": {"time": "2031-01-01T00:00"}}, None, "still to come"),
        ({"error": True, "reason": "No such variable"}, None, "No such variable"),
        ({"properties": {"periods": []}}, None, "without /forecast"),
    ]
    for response, zone, cause in cases:
        with pytest.raises(InputError, match=cause):
            days(response, zone)


JUNK = [None, True, -1, 1e308, float("nan"), 10**400, "", "x", [], [[]], {}, {"a": 1}]
JUNK += ["9999-12-31T23:00", "0001-01-01T00:00:00+14:00/PT1H", "2030-01-07T06:00:00Z/P9999999D"]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=False), st.sampled_from(JUNK))
def test_any_damage_gives_periods_or_a_clear_error(grid, meteo, rng, junk):
    inner = response = copy.deepcopy(rng.choice([grid, meteo]))
    while True:
        key = rng.choice(sorted(inner) if isinstance(inner, dict) else range(len(inner)))
        if not isinstance(inner[key], dict | list) or rng.random() < 0.15:
            break
        inner = inner[key]
    inner[key] = junk
    try:
        assert days(response)
    except InputError as error:
        assert str(error)


def test_any_learners_text_keeps_its_true_sentences_and_gains_what_it_lacks(forecaster, meteo):
    model = forecaster("Patchy fog. Snow likely. Sunny. Mostly cloudy. Mostly cloudy.")
    written = write_forecasts(model, read_response(meteo))[0]
    text, records = written.generation.text, written.period.records
    assert text == (
        "Mostly cloudy. High near 50. North wind around 15 mph. Winds could gust as high as 30 mph."
    )
    marked = {records[s.record].type: text[s.start : s.end] for s in written.generation.spans}
    assert marked["temperature"] == "High near 50."


def test_a_model_saved_with_no_glossary_writes_checked_forecasts(meteo):
    model = nlgkit.load(Path(__file__).parents[2] / "core/saved/2/phrasebook-weathergov.nlg")
    meteo["hourly"] |= {"weather_code": [66] * 48, "precipitation_probability": [90] * 48}
    meteo["hourly"] |= {"wind_speed_10m": [14, 28] * 24, "wind_direction_10m": [45] * 48}
    text = write_forecasts(model, read_response(meteo))[0].generation.text
    assert text.startswith("Freezing rain. ")
    assert re.search("(^|A |\\. )northeast wind", text, re.IGNORECASE)


@pytest.fixture
def breezy(meteo):
    """The sample's texts give the wind as a range."""
    meteo["hourly"]["wind_speed_10m"] = [14, 28] * 24
    return meteo


@pytest.mark.parametrize(
    ("trained", "variables", "words"),
    [
        ("sample_model", ["wind_gusts_10m"], "gust|30"),
        ("sample_model", ["wind_speed_10m"], r"wind\b|north"),
        ("corpus_model", ["wind_gusts_10m"], "gust"),
        ("corpus_model", ["cloud_cover", "weather_code"], "cloud|sun|clear"),
        ("corpus_model", ["wind_direction_10m"], "north|south|east|west"),
    ],
)
def test_the_default_learner_says_a_value_only_if_given(request, breezy, trained, variables, words):
    def texts():
        found = write_forecasts(request.getfixturevalue(trained), read_response(breezy))
        assert not [each.problem for each in found if each.problem]
        return " ".join(each.generation.text for each in found).lower()

    assert re.search(words, texts())
    for name in variables:
        del breezy["hourly"][name]
    assert not re.search(words, texts())


def test_the_real_grid_agrees_with_the_forecast_that_was_issued(corpus):
    grid, issued = (
        json.loads((corpus("weather-api") / f"nws-{name}.json").read_text())
        for name in ("gridpoints", "forecast")
    )
    theirs = issued["properties"]["periods"]
    for ours, official in zip(days(grid)[: len(theirs)], theirs, strict=True):
        assert f"{ours.start:%F}" == official["startTime"][:10]
        extreme = ours.records[0].get("max" if official["isDaytime"] else "min")
        assert extreme.value == official["temperature"]
        wet = any(each.get("mode") for each in ours.records if each.type == "rainChance")
        assert wet == ("showers" in official["detailedForecast"])


def test_the_real_open_meteo_response_agrees_with_its_own_daily_highs(corpus):
    path = corpus("weather-api") / "open-meteo-no-cloud-cover.json"
    response = json.loads(path.read_text(encoding="utf-8"))
    highs = dict(zip(*map(response["daily"].get, ("time", "temperature_2m_max")), strict=True))
    found = [each for each in days(response, None) if each.start.hour == 6]
    excess = [each.records[0].get("max").value - highs[f"{each.start:%F}"] for each in found]
    # A calendar day's high may fall in the night.
    assert max(excess) <= 0.5
    assert sum(abs(each) <= 0.5 for each in excess) >= len(found) / 2


def test_the_command_reads_a_file_or_standard_input(cli, forecaster, grid, tmp_path):
    forecaster().save(model := tmp_path / "weather.nlg")
    (file := tmp_path / "grid.json").write_text(json.dumps(grid), encoding="utf-8-sig")
    result = cli("forecast", model, file, "--timezone", CHICAGO)
    assert result.stdout.startswith("2030-01-07 Monday, grid XYZ: Cloudy. High near 50.")
    assert "National Weather Service" in result.stderr
    result = cli("forecast", model, "-", "--timezone", CHICAGO, "--json", input=json.dumps(grid))
    assert json.loads(result.stdout)["periods"][1]["end"] == "2030-01-08T06:00:00-06:00"


def test_the_command_fails_with_a_cause(cli, forecaster, mugs, meteo, tmp_path):
    forecaster("").save(silent := tmp_path / "silent.nlg")
    mugs.save(table := tmp_path / "mugs.nlg")
    for words, given_input, cause in [
        ((silent,), "", "Give either"),
        ((silent, "-"), "{", "Not valid JSON"),
        ((silent, "-"), json.dumps(meteo), "3 of 3 periods got no text"),
        ((table, "-"), json.dumps(meteo), "nlgkit train --domain weathergov"),
    ]:
        result = cli("forecast", *words, input=given_input)
        assert (result.exit_code, result.stdout) == (1, "")
        assert cause in result.stderr


def test_the_command_works_without_the_web_extra(sample_model, breezy, tmp_path):
    sample_model.save(model := tmp_path / "weather.nlg")
    program = (
        "import sys; sys.modules.update(fastapi=None, uvicorn=None, pydantic=None, starlette=None)"
        "\nfrom nlgkit.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "forecast", model, "-"]
    result = subprocess.run(command, input=json.dumps(breezy), capture_output=True, text=True)
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 3), result.stderr
