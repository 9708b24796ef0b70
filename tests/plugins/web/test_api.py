import json
import re
import runpy
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlgkit
from nlgkit_web import api, listening, site
from nlgkit_web.forms import form_for

ROW = {"name": "Iris", "colour": "red", "price": 12}
GENERATE, BATCH, PARSE = (f"/api/models/mugs/{each}" for each in ("generate", "batch", "parse"))
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(serving, mugs):
    with serving(api.create_app({"mugs": mugs}, hosts=["Texts.example"])) as client:
        yield client


def test_generate_gives_the_python_calls_text_spans_and_variants(client, mugs):
    response = client.post(GENERATE, json={"input": ROW, "variants": 10})
    answer = api.Generated.model_validate(response.json())
    assert [answer.text, *(each.text for each in answer.variants)] == mugs.variants(ROW, 10)
    said = {span.field: answer.text[span.start : span.end] for span in answer.spans}
    assert said == {"name": "Iris", "colour": "red", "price": "12"}


def test_a_seed_varies_the_wording_as_in_python(client, mugs):
    bodies = [{"input": ROW, "vary": True, "seed": seed} for seed in range(6)]
    texts = [client.post(GENERATE, json=body).json()["text"] for body in bodies]
    assert texts == [mugs.generate(ROW, vary=True, seed=seed) for seed in range(6)]
    assert len(set(texts)) > 1


def test_a_batch_keeps_its_order_and_reports_each_problem(client):
    inputs = [{"name": "B"}, {"name": "Unsayable"}, {"colur": "red"}, {"name": "A"}]
    results = api.Batch.model_validate(client.post(BATCH, json={"inputs": inputs}).json()).results
    assert [each.text for each in results] == ["Here: name B", "", "", "Here: name A"]
    assert [bool(each.problem) for each in results] == [False, True, True, False]


def test_parse(client):
    answer = api.Parsed.model_validate(client.post(PARSE, json={"text": "colour red"}).json())
    assert answer.records == [{"type": "row", "fields": {"colour": "red"}}]
    assert answer.notation == "row(colour=red)"
    assert client.post(PARSE, json={"text": "?"}).json() == {"records": [], "notation": ""}


def test_a_table_model_lists_its_fields_and_a_row_that_it_can_say(client, mugs):
    (listed,) = map(api.Description.model_validate, client.get("/api/models").json())
    assert listed.abilities == ["generate", "parse"]
    assert [each["name"] for each in listed.form["fields"]] == ["name", "colour", "price"]
    assert sorted(listed.form["fields"][1]["choices"]) == ["blue", "red"]
    assert len(mugs.explain(listed.form["example"]).spans) == 3


@pytest.mark.parametrize(("domain", "kind"), [("geoquery", str), ("weathergov", list)])
def test_other_models_start_from_their_domains_sample(plugins, domain, kind):
    model = nlgkit.train(domain=domain, learner="reciter", registry=plugins)
    form = form_for(model)
    assert form["fields"] is None
    assert isinstance(form["example"], kind)
    assert model.generate(form["example"])


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        (GENERATE, "{", 400, "not valid JSON"),
        (GENERATE, "[" * 100_000, 400, "parsing the body"),
        (GENERATE, b"\xff\xff\xff", 400, "parsing the body"),
        (GENERATE, "", 422, "The body"),
        (GENERATE, {}, 422, "input: Field required"),
        (GENERATE, {"input": ROW, "varaints": 2}, 422, "varaints"),
        (GENERATE, {"input": ROW, "variants": 101}, 422, "100"),
        (GENERATE, {"input": ROW, "variants": float("nan")}, 422, "variants"),
        (GENERATE, {"input": {"colur": "red"}}, 422, "'colour'"),
        (GENERATE, {"input": {"name": "Unsayable"}}, 422, "no way to say"),
        (GENERATE, " " * (site.MAX_BODY_BYTES + 1), 413, "2,097,152 bytes"),
        (BATCH, {"inputs": [ROW] * (api.MAX_BATCH + 1)}, 422, "at most 1000"),
        (PARSE, {"text": "a" * 20_001}, 422, "20,000"),
        ("/api/models/mug/generate", {"input": ROW}, 404, "Did you mean 'mugs'"),
        ("/api/models/mugs/forecast", {"response": {}}, 422, "weathergov"),
        ("/api/models", {}, 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_request_is_told_its_cause(client, path, body, status, cause):
    content = json.dumps(body) if isinstance(body, dict) else body
    response = client.post(path, content=content, headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_body_of_unstated_length_has_the_same_limit(client):
    chunks = (b" " * (site.MAX_BODY_BYTES // 2) for _ in range(3))
    assert client.post(GENERATE, content=chunks, headers=JSON).status_code == 413


KEYS = st.sampled_from(["name", "price", "type", "fields", "records", "input", "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=150)
@given(VALUES)
def test_any_input_gets_a_text_or_a_cause(client, value):
    response = client.post(GENERATE, content=json.dumps({"input": value}), headers=JSON)
    assert {200: "text", 422: "error"}[response.status_code] in response.json()


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("texts.example", 200),
        ("elsewhere.example", 403),
        ("127.0.0.1.elsewhere.example:8000", 403),
    ],
)
def test_only_addresses_and_the_servers_own_names_are_answered(client, host, status):
    assert client.get("/api/models", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("kind", [None, "text/plain", "text/plain; a=application/json"])
def test_what_another_sites_page_could_post_is_refused(client, kind):
    headers = {"Content-Type": kind} if kind else {}
    response = client.post(GENERATE, content=json.dumps({"input": ROW}), headers=headers)
    assert response.status_code == 415
    asked = {"Origin": "http://elsewhere.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in client.options(GENERATE, headers=asked).headers


def test_the_description_is_served_and_no_asset_comes_from_outside(client):
    assert "/api/models/{name}/batch" in client.get("/openapi.json").json()["paths"]
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for file in (Path(site.__file__).parent / "static").iterdir():
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", file.read_text())


def test_concurrent_clients_each_get_their_own_text(client):
    def ask(price):
        return client.post(GENERATE, json={"input": {"price": price}}).json()["text"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(80))) == [f"Here: price {n}" for n in range(80)]


def test_serve_listens_on_loopback_and_refuses_a_port_in_use(cli, mugs, tmp_path):
    mugs.save(path := tmp_path / "mugs.nlg")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", path, "--port", taken.getsockname()[1])
    assert result.exit_code == 1
    assert "Cannot listen on 127.0.0.1" in result.stderr


def test_two_models_cannot_share_a_name(cli):
    assert "same name" in cli("serve", "a/mugs.nlg", "b/mugs.nlg").stderr


@pytest.mark.parametrize("command", ["serve", "rate"])
def test_the_missing_extra_is_named(cli, monkeypatch, command):
    monkeypatch.setattr(listening, "find_spec", lambda name: None)
    result = cli(command, "anything")
    assert result.exit_code == 1
    assert "extra `web`" in result.stderr


def test_the_benchmark_drives_the_real_command_with_no_errors(pytestconfig, tmp_path):
    benchmark = runpy.run_path(str(pytestconfig.rootpath / "tests/benchmarks/http_load.py"))
    table = nlgkit.Registry().domain("table").sample
    nlgkit.train(table).save(path := tmp_path / "my flats.nlg")
    figures = benchmark["measure"](path, benchmark["read_rows"](path, table), requests=24)
    assert (figures["requests"], figures["errors"]) == (48, 0)


def test_the_starting_row_has_known_values_and_none_that_is_never_said():
    rows = [
        {"name": name, "email": f"u{n}@example.org", "age": 30 + n, "text": f"{name} is {30 + n}."}
        for n, name in enumerate(["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy"])
    ]
    form = form_for(nlgkit.train(rows, text="text", domain_options={"types": ["email=string"]}))
    assert form["example"] == {"name": "Ann", "age": "34"}
    assert [each["said"] for each in form["fields"]] == [True, False, True]
    assert "@" not in str(form)
