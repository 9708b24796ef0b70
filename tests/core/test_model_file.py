import json
import re
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import ModelFileError, NlgkitError
from nlgkit.storage import model_file

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "expected.json").read_text(encoding="utf-8"))
MODEL = (SAVED / "1" / "phrasebook-table.nlg").read_bytes()


@pytest.mark.parametrize("name", EXPECTED)
def test_models_saved_by_earlier_releases_open(name):
    model, case = nlgkit.load(SAVED / name), EXPECTED[name]
    if "generate" in model.abilities:
        assert model.generate(case["input"]) == case["text"]
    if "parse" in model.abilities:
        assert [str(record) for record in model.parse(case["text"])] == case["parse"]


def test_every_learner_has_a_saved_model(registry):
    assert {nlgkit.load(SAVED / name).learner_name for name in EXPECTED} == set(
        registry.names("learner")
    )


def test_arrays_and_json_come_back(tmp_path):
    array = np.arange(6, dtype=np.int16).reshape(2, 3).T
    model_file.write_model_file(
        tmp_path / "m", {"a": [{"b": array}], "c": np.float32(0.5), "d": "é"}
    )
    content = model_file.read_model_file(tmp_path / "m")
    assert content["a"][0]["b"].dtype == np.int16
    assert content["a"][0]["b"].tolist() == array.tolist()
    assert (content["c"], content["d"]) == (0.5, "é")


def rewritten(path, name, change, source=SAVED / "1" / "phrasebook-table.nlg"):
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(path, "w") as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


def test_truncated_foreign_and_newer_files_are_told_apart(tmp_path):
    path = tmp_path / "m.nlg"
    for content, message in [(MODEL[:-40], "truncated"), (b"name,text\n", "not an nlgkit model")]:
        path.write_bytes(content)
        with pytest.raises(ModelFileError, match=message):
            nlgkit.load(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(ModelFileError, match="not an nlgkit model"):
        nlgkit.load(path)
    with pytest.raises(ModelFileError, match="newer nlgkit"):
        nlgkit.load(rewritten(path, "nlgkit.json", lambda _: b'{"format": 99}'))


def test_an_array_of_objects_is_not_loaded(tmp_path):
    with pytest.raises(ModelFileError, match="damaged"):
        nlgkit.load(
            rewritten(tmp_path / "m", "model.json", lambda data: data.replace(b"<f8", b"|O"))
        )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("phrasebook-robocup", rb"(__array__[^[]*\[[^[]*\[)\d+", rb"\g<1>" + b"9" * 30),
        ("krisper-robocup", rb'"keys":\{.*?\}', rb'"keys":1e999'),
    ],
    ids=["shape", "infinity"],
)
def test_a_number_that_is_too_large_is_damage(name, old, new, tmp_path):
    source = SAVED / "1" / f"{name}.nlg"
    path = rewritten(tmp_path / "m", "model.json", lambda data: re.sub(old, new, data), source)
    with pytest.raises(ModelFileError, match="damaged"):
        nlgkit.load(path)


def test_a_model_that_was_changed_and_packed_again_is_damaged(tmp_path):
    nlgkit.load(SAVED / "2" / "hypergraph-atis.nlg").save(source := tmp_path / "new.nlg")
    assert nlgkit.load(rewritten(tmp_path / "m", "model.json", bytes, source))
    change = partial(re.sub, rb'"texts":\d+', b'"texts":[]')
    with pytest.raises(ModelFileError, match="damaged"):
        nlgkit.load(rewritten(tmp_path / "m", "model.json", change, source))


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", 1000)
    with pytest.raises(ModelFileError, match="the limit is 1,000"):
        nlgkit.load(SAVED / "1" / "phrasebook-table.nlg")


def opens_or_is_refused(path, registry):
    try:
        model = nlgkit.load(path, registry=registry)
    except NlgkitError as error:
        return bool(str(error))
    return model.learner_name == "phrasebook"


@given(st.integers(0, len(MODEL) - 1), st.binary(max_size=8))
def test_any_damage_to_the_bytes_gives_a_model_or_a_message(tmp_path_factory, registry, at, junk):
    path = tmp_path_factory.getbasetemp() / "damaged.nlg"
    path.write_bytes(MODEL[:at] + junk + MODEL[at + 4 :])
    assert opens_or_is_refused(path, registry)


@given(
    st.lists(st.integers(0, 99), min_size=1, max_size=6), st.sampled_from([None, -1, "x", [], {}])
)
def test_any_damage_to_the_content_gives_a_model_or_a_message(
    tmp_path_factory, registry, way, junk
):
    def change(data):
        node = content = json.loads(data)
        for step in way:
            parent, key = (
                node,
                list(node)[step % len(node)] if isinstance(node, dict) else step % len(node),
            )
            if not (node := parent[key]) or not isinstance(node, dict | list):
                break
        parent[key] = junk
        return json.dumps(content)

    path = rewritten(tmp_path_factory.getbasetemp() / "damaged.nlg", "model.json", change)
    assert opens_or_is_refused(path, registry)


def test_a_table_model_that_lacks_any_key_of_its_layout_is_damaged(tmp_path, registry):
    content = model_file.read_model_file(SAVED / "2" / "phrasebook-table.nlg")
    layout = content["schema"]["details"]
    for holder in (layout, layout["columns"]["rent"]):
        for key in list(holder):
            value = holder.pop(key)
            model_file.write_model_file(tmp_path / "m.nlg", content)
            holder[key] = value
            with pytest.raises(ModelFileError, match="damaged"):
                nlgkit.load(tmp_path / "m.nlg", registry=registry)
