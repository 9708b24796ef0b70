"""The live calls, against a stand-in server on loopback."""

import json
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from nlgkit import InputError
from nlgkit_web import api
from nlgkit_web.forecast import Services, read_response, services
from nlgkit_web.forecast.services import ServiceError

POINT, GRID = "/points/41.8781,-87.6", "/gridpoints/XYZ/1,2"


@pytest.fixture
def service(stand_in, grid, meteo):
    server = stand_in()
    point = {"forecastGridData": server.url + GRID, "timeZone": "America/Chicago"}
    server.answers = {
        POINT: [(200, {"properties": point}, {})],
        GRID: [(200, grid, {})],
        "/v1/forecast": [(200, meteo, {})],
    }
    server.services = Services(server.url, server.url, "desk@example.org")
    server.fetch = lambda name="nws": server.services.fetch(name, 41.878114, -87.6)
    return server


def test_nws_is_asked_for_the_point_and_then_its_grid(service, grid):
    assert service.fetch() == read_response(grid, "America/Chicago")
    assert [each.path for each in service.requests] == [POINT, GRID]
    for request in service.requests:
        assert request.headers["User-Agent"].startswith("nlgkit/")
        assert "desk@example.org" in request.headers["User-Agent"]


def test_open_meteo_is_asked_for_local_time_and_every_variable(service, meteo):
    assert service.fetch("open-meteo") == read_response(meteo)
    query = parse_qs(urlsplit(service.requests[0].path).query)
    assert query["timezone"] == ["auto"]
    assert set(query["hourly"][0].split(",")) == set(meteo["hourly_units"])


def test_a_redirect_within_the_service_is_followed(service):
    service.answers["/points/moved"] = service.answers[POINT]
    service.answers[POINT] = [(301, {}, {"Location": "/points/moved"})]
    assert service.fetch().series["temperature"]


def test_neither_a_redirect_nor_a_link_leads_to_another_site(service, stand_in):
    other = stand_in()
    link = {"properties": {"forecastGridData": other.url + GRID, "timeZone": "UTC"}}
    for answer in [(302, {}, {"Location": other.url}), (200, link, {})]:
        service.answers[POINT] = [answer]
        with pytest.raises(ServiceError, match="another site"):
            service.fetch()
    assert not other.requests


def test_a_busy_service_gets_one_more_try(service):
    service.answers[GRID].insert(0, (503, b"", {"Retry-After": "0"}))
    assert service.fetch().series["temperature"]


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((404, {"detail": "No data for this point"}, {}), "this point. .* open-meteo", 1),
        ((400, {"error": True, "reason": "Bad latitude"}, {}), "400: Bad latitude", 1),
        ((403, b"<html>Denied</html>", {}), "403: Forbidden", 1),
        ((429, b"", {"Retry-After": "3600"}), "Try again later", 1),
        ((500, b"", {"Retry-After": "0"}), "Try again later", 2),
        ((301, {}, {"Location": POINT}), "redirects", 6),
        ((200, b"<html>Sign in</html>", {}), "no forecast", 1),
        ((200, {"properties": {"forecastGridData": None}}, {}), "no grid for this place", 1),
        ((200, b" " * 2001, {}), "more than 2,000 bytes", 1),
    ],
    ids=range(9),
)
def test_a_failure_gives_its_cause(service, monkeypatch, answer, cause, requests):
    monkeypatch.setattr(services, "MAX_RESPONSE_BYTES", 2000)
    service.answers[POINT] = [answer]
    with pytest.raises(ServiceError, match=cause):
        service.fetch()
    assert len(service.requests) == requests


def trickle(stream):
    for _ in range(500):
        stream.write(b" ")
        time.sleep(0.01)


@pytest.mark.parametrize(("name", "path"), [("nws", GRID), ("open-meteo", "/v1/forecast")])
@pytest.mark.parametrize(
    "answer", [None, (200, trickle, {}), (503, b"", {"Retry-After": "5"})], ids=range(3)
)
def test_one_deadline_covers_silence_a_trickle_and_waiting(
    service, monkeypatch, name, path, answer
):
    monkeypatch.setattr(services, "_DEADLINE_SECONDS", 0.3)
    if answer:
        service.answers[path].insert(0, answer)
    else:
        service.shutdown()
    with pytest.raises(ServiceError, match=r"no whole answer within 0\.3 seconds"):
        service.fetch(name)


def test_a_service_that_is_down_is_reported(service):
    service.shutdown()
    service.server_close()
    with pytest.raises(ServiceError, match="Could not reach"):
        service.fetch()


def test_nws_names_the_nearest_town(service):
    town = {"properties": {"city": "Chicago", "state": "IL"}}
    service.answers[POINT][0][1]["properties"]["relativeLocation"] = town
    assert service.fetch().place == "near Chicago, IL"


@pytest.mark.parametrize("place", [(-104.9, 39.7), (0, 181), (float("nan"), 0)])
def test_an_impossible_place_is_not_asked_about(service, place):
    with pytest.raises(InputError, match="latitude from -90"):
        service.services.fetch("nws", *place)
    assert not service.requests


def test_the_command_asks_the_service(cli, service, forecaster, tmp_path):
    forecaster().save(model := tmp_path / "weather.nlg")
    words = ("forecast", model, "--nws-url", service.url, "--open-meteo-url", service.url)
    assert len(cli(*words, "--at", "41.8781, -87.6").stdout.splitlines()) == 3
    result = cli(*words, "--at", "-33.9,151.2", "--service", "open-meteo", "--json")
    assert "Open-Meteo" in json.loads(result.stdout)["credit"]
    assert "should look like" in cli(*words, "--at", "Chicago").stderr


def test_the_api_asks_the_service_or_reads_a_response(serving, service, forecaster, meteo):
    with serving(api.create_app({"w": forecaster()}, services=service.services)) as client:
        live, saved, abroad, neither = (
            client.post("/api/models/w/forecast", json=body)
            for body in (
                {"latitude": 41.8781, "longitude": -87.6},
                {"response": meteo},
                {"latitude": 0, "longitude": 0},
                {"latitude": 0},
            )
        )
    assert len(api.Forecasts.model_validate(live.json()).periods) == 3
    unplaced = [[p | {"place": ""} for p in each.json()["periods"]] for each in (live, saved)]
    assert unplaced[0] == unplaced[1]
    assert (abroad.status_code, neither.status_code) == (502, 422)
    assert "United States only" in abroad.json()["error"]
