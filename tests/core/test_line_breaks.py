"""Texts may hold line breaks. Formats that have a line for each row keep to it."""

import csv
import json

import pytest
from click.testing import CliRunner

import nlgkit
from nlgkit.cli import main

TEXT = "# {name}\n\nA shop in {town}.\n- Staff: {staff}"
TOWNS = ["Ely", "Bath", "York", "Leeds", "Derby"]
ROWS = [
    {"name": f"{start}{end}", "town": TOWNS[n % 5], "staff": 2 + n % 7}
    for n, (start, end) in enumerate(
        (start, end) for start in ("Ash", "Bel", "Cor", "Dun") for end in ("by", "ton", "ham", "ey")
    )
]
TEXTS = [TEXT.format(**row) for row in ROWS]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("lines") / "shops.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*ROWS[0], "text"])
        writer.writeheader()
        writer.writerows(row | {"text": text} for row, text in zip(ROWS, TEXTS, strict=True))
    return path


@pytest.fixture(scope="module")
def model(table):
    run("train", table, "-o", path := table.with_suffix(".nlg"))
    return path


def test_the_reader_keeps_line_breaks_and_tidies_spaces():
    rows = [{"name": "Ash", "text": "\n Ash  is here. \r\n\r\nCome\tin.\n"}]
    (example,) = nlgkit.read(rows, options={"text": "text"}).examples
    assert example.text == "Ash is here.\n\nCome in."


def test_plain_text_has_a_line_for_each_row(model, table, tmp_path):
    lines = "".join(" ".join(text.split()) + "\n" for text in TEXTS)
    assert run("generate", model, table) == lines
    run("generate", model, table, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == lines


@pytest.mark.parametrize("option", ["--explain", "--variants=3"])
def test_only_the_end_of_a_row_is_a_blank_line(model, table, option):
    assert run("generate", model, table, option).splitlines().count("") == len(ROWS)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_other_formats_have_the_exact_text(model, table, tmp_path, suffix):
    run("generate", model, table, "-o", path := tmp_path / f"out.{suffix}")
    with path.open(encoding="utf-8", newline="") as file:
        dialect = "excel-tab" if suffix == "tsv" else "excel"
        rows = map(json.loads, file) if suffix == "jsonl" else csv.DictReader(file, dialect=dialect)
        assert [row["generated"] for row in rows] == TEXTS


@pytest.mark.parametrize("learner", ["phrasebook", "wasp", "hypergraph", "angeli"])
def test_a_run_is_saved_and_rescored(table, tmp_path, learner):
    options = ["--data", table, "--learner", learner, "--out", tmp_path, "--json"]
    scores = json.loads(run("run", "--domain", "table", *options))["scores"]
    outputs = tmp_path / "outputs.jsonl"
    assert len(outputs.read_text(encoding="utf-8").splitlines()) == 3
    rescored = json.loads(run("score", outputs, "--json"))["scores"]
    assert rescored["bleu"] == pytest.approx(scores["bleu"])
    assert scores["bleu"] > 50
