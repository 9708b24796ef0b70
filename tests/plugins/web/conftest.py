"""A throwaway learner, servers on loopback, and weather responses written here."""

import json
import os
import shutil
import threading
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from attrs import frozen
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

import nlgkit
from nlgkit import Field, Generation, Record, Span
from nlgkit.cli import main
from nlgkit.records import spell
from nlgkit_web import site


@frozen
class Recital(nlgkit.Engine):
    """Says each field of the first record, after one of its openings."""

    openings: tuple[str, ...]

    def realise(self, records, n=1):
        if records[0].get("name") == nlgkit.String("Unsayable") or not self.openings[0]:
            raise nlgkit.CannotSayError("There is no way to say this name.")
        return [self._recite(opening, records[0]) for opening in self.openings[:n]]

    def _recite(self, text, record):
        spans = []
        for field in record.fields:
            text += f" {field.name} "
            spans.append(Span(len(text), len(text) + len(spell(field.value)), 0, field.name))
            text += spell(field.value)
        return Generation(text, tuple(spans))

    def parse(self, text):
        _, found, rest = text.partition("colour ")
        return (Record("row", (Field("colour", rest.split()[0]),)),) if found else ()

    def state(self):
        return {}


@frozen
class Options:
    openings: tuple[str, ...] = nlgkit.option(("Here:", "Look:", "See:"), "The first words")


class Reciter(nlgkit.Learner):
    options = Options

    def train(self, dataset, options, context):
        return nlgkit.Training(Recital(options.openings))

    def load(self, state, schema, options, registry):
        return Recital(options.openings)

    @nlgkit.hookimpl
    def register_learners(self, register):
        register("reciter", self)


@pytest.fixture(scope="session")
def plugins():
    registry = nlgkit.Registry()
    registry.register(Reciter())
    return registry


@pytest.fixture(scope="session")
def mugs(plugins):
    names = ["Alba", "Brio", "Cleo", "Dune", "Echo", "Fern", "Gala", "Halo"]
    rows = [
        {"name": name, "colour": colour, "price": n, "text": f"{name} is {colour} and costs {n}."}
        for n, (name, colour) in enumerate(zip(names, ["red", "blue"] * 4, strict=True), 3)
    ]
    types = {"types": ["name=string", "colour=category"]}
    return nlgkit.train(
        rows, text="text", learner="reciter", domain_options=types, registry=plugins
    )


@pytest.fixture(scope="session")
def forecaster(plugins):
    """`forecaster("Gusty.")` is a weather model whose texts begin so."""

    def train(*openings):
        return nlgkit.train(
            domain="weathergov",
            learner="reciter",
            options={"openings": openings or ("Here:",)},
            domain_options={"limit": 5},
            registry=plugins,
        )

    return train


@pytest.fixture(scope="session")
def sample_model():
    return nlgkit.train(domain="weathergov")


@pytest.fixture(scope="session")
def corpus_model(corpus):
    return nlgkit.train(corpus("weathergov"), domain="weathergov", domain_options={"limit": 600})


@pytest.fixture
def cli(plugins):
    return lambda *words, **rest: CliRunner().invoke(main, map(str, words), obj=plugins, **rest)


@pytest.fixture(scope="session")
def serving():
    """`with serving(app) as client` runs the real server on a free port."""

    @contextmanager
    def serve(app):
        server = site.server(app)
        with site.listen("127.0.0.1", 0) as listener:
            url = site.address(listener)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                # Plain HTTP needs no certificates, which are slow to load.
                with httpx.Client(base_url=url, trust_env=False, verify=False) as client:
                    client.get("/")
                    yield client
            finally:
                server.should_exit = True
                thread.join()

    return serve


class StandIn(BaseHTTPRequestHandler):
    """Gives a path's answers in turn, and then keeps giving the last."""

    def do_GET(self):
        self.server.requests.append(self)
        missing = [(404, {"detail": "Unable to provide data for requested point"}, {})]
        answers = self.server.answers.get(self.path.partition("?")[0], missing)
        status, body, headers = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if callable(body):
            # It writes until the client hangs up.
            with suppress(OSError):
                body(self.wfile)
        else:
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    """`stand_in()` starts a weather service on loopback, with `url`, `answers` and `requests`."""
    with ExitStack() as stack:

        def start():
            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), StandIn))
            server.url = f"http://127.0.0.1:{server.server_port}"
            server.answers, server.requests = {}, []
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def grid():
    """Two mild, dry days from midnight in Chicago, on Monday 7 January 2030."""
    when = "2030-01-07T06:00:00+00:00/P2D"

    def layer(unit, value):
        return {"uom": f"wmoUnit:{unit}", "values": [{"validTime": when, "value": value}]}

    properties = {
        "gridId": "XYZ",
        "validTimes": when,
        "updateTime": "2030-01-07T13:00:00+00:00",
        "temperature": layer("degC", 10),
        "windChill": layer("degC", None),
        "windSpeed": layer("km_h-1", 24.14),
        "windDirection": layer("degree_(angle)", 355),
        "windGust": layer("km_h-1", 48.28),
        "skyCover": layer("percent", 100),
        "probabilityOfPrecipitation": layer("percent", 5),
        "weather": layer("", [{"coverage": None, "weather": None}]),
    }
    return {"properties": properties}


@pytest.fixture
def meteo():
    """The same two days, as Open-Meteo gives them."""
    variables = {
        "temperature_2m": ("°C", 10),
        "wind_speed_10m": ("km/h", 24.14),
        "wind_direction_10m": ("°", 355),
        "wind_gusts_10m": ("km/h", 48.28),
        "cloud_cover": ("%", 100),
        "precipitation_probability": ("%", 5),
        "weather_code": ("wmo code", 3),
    }
    hours = [datetime(2030, 1, 7) + timedelta(hours=hour) for hour in range(48)]
    return {
        "timezone": "America/Chicago",
        "utc_offset_seconds": -6 * 3600,
        "hourly_units": {name: unit for name, (unit, _) in variables.items()},
        "hourly": {name: [value] * 48 for name, (_, value) in variables.items()}
        | {"time": [f"{hour:%Y-%m-%dT%H:%M}" for hour in hours]},
    }


@pytest.fixture
def runs(tmp_path):
    """The folders of two runs over four inputs. They agree on one, and `terse` refused one."""
    texts = {
        "wordy": ["Alba is red.", "Brio is <b>blue</b>.", "Cleo is red.", "Dune is blue."],
        "terse": ["Alba: red", "Brio: blue", "Cleo is red.", ""],
    }
    for system, own in texts.items():
        (tmp_path / system).mkdir()
        lines = [
            {"id": str(n), "text": text, "input": f"mug({n})", "references": [f"Mug {n}."]}
            for n, text in enumerate(own)
        ]
        (tmp_path / system / "outputs.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return [tmp_path / system for system in texts]


# The browser can look up no host, so it talks only to the test's own server.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, request):
    page = browser.new_page(viewport={"width": 960, "height": 400})
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def snap(page):
    """With `NLGKIT_SCREENSHOTS=DIR`, it keeps a picture of the page."""

    def snap(name):
        if folder := os.environ.get("NLGKIT_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return snap
