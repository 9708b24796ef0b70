"""No command replaces a file of another kind."""

import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import nlgkit
from nlgkit.cli import main
from nlgkit.files.kinds import TEXT, kind_of

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SAVED = Path(__file__).parent / "saved"
MODEL = (SAVED / "2" / "phrasebook-table.nlg").read_bytes()
TABLE = b"name,text\nAsh,The Ash is here.\n"
PRECIOUS = {
    "table.csv": TABLE,
    "table.tsv": TABLE.replace(b",", b"\t"),
    "table.csv.gz": gzip.compress(TABLE),
    "wide.csv": TABLE.decode().encode("utf-16"),
    "rows.jsonl": b'{"name": "Ash", "status": "generated"}\n',
    "ratings.jsonl": b'{"format": "nlgkit-ratings", "version": 1}\n',
    "book.xlsx": b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml",
    "notes.txt": b"Buy milk.\n",
    "notes.md": b"Buy milk.\n",
    "Makefile": b"all:\n\tcc a.c\n",
    "table.txt": TABLE.replace(b",", b"\t"),
    "export.txt": b"Product name;Price (EUR)\r\nAsh;3,50\r\n",
    "rows.txt": b'[\n  {"name": "Ash"}\n]\n',
    "page.txt": b"<!DOCTYPE html>\n<p>Hello.</p>\n",
    "script.txt": b"#!/bin/sh\nls\n",
    "grammar.txt": b"# Moves\n*n:S -> ({ kick })\n",
    "records.txt": b"Example_1\nsunny\n.id:0\t.type:sky\n",
    "inputs.txt": b"name[Ash], food[Thai]\n",
    "match.srt": b"1\n00:00:01,000 --> 00:00:02,000\nGoal.\n",
    "phrases.txt": (SAVED / "1" / "phrases.txt").read_bytes(),
    "model": MODEL,
    "model.csv": MODEL,
}
# Each command, and the files above that are of the kind that it writes.
COMMANDS = {
    "train {examples}/shop.csv --no-test": ["model", "model.csv"],
    "generate {shop} {examples}/new.csv": ["notes.txt"],
    "phrases export {shop}": ["phrases.txt"],
    "phrases import {shop} {phrases}": ["model", "model.csv"],
    "sportscast {harbour} {examples}/harbour/today.csv --format srt": ["match.srt"],
    "sportscast {harbour} {examples}/harbour/today.csv --format txt": ["notes.txt"],
}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder, harbour = tmp_path_factory.mktemp("made"), EXAMPLES / "harbour"
    found = {name: folder / name for name in ("shop", "phrases", "harbour")}
    nlgkit.train(EXAMPLES / "shop.csv").save(found["shop"])
    nlgkit.train(harbour / "comments.csv", events=harbour / "events.csv").save(found["harbour"])
    run("phrases", "export", found["shop"], "-o", found["phrases"])
    return found | {"examples": EXAMPLES}


@pytest.mark.parametrize("name", PRECIOUS)
@pytest.mark.parametrize("command", COMMANDS)
def test_only_a_file_of_the_same_kind_is_replaced(command, name, places, tmp_path):
    (path := tmp_path / name).write_bytes(PRECIOUS[name])
    result = run(*(word.format(**places) for word in command.split()), "-o", path)
    same_kind = name in COMMANDS[command]
    assert (path.read_bytes() != PRECIOUS[name], result.exit_code == 0) == (same_kind, same_kind)
    assert same_kind or "would destroy it" in result.stderr or "must end in" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "txt"])
def test_earlier_output_is_replaced_whatever_its_columns(suffix, places, tmp_path):
    row = {"a\nnote": 'say "hi"', "name": "Ash", "product": "jug", "material": "tin", "price": 3}
    (other := tmp_path / "other.jsonl").write_text(json.dumps(row))
    (output := tmp_path / f"out.{suffix}").touch()
    for source in (other, EXAMPLES / "new.csv", other):
        assert run("generate", places["shop"], source, "-o", output).exit_code == 0
        assert ("The Ash" in output.read_text(encoding="utf-8")) == (source == other)


@pytest.mark.parametrize(
    "text",
    ["Ash, a jug, £1,200", "Ash 1,200 g", "Ash (new) is a jug.", "<p>Ash,Elm</p>.", "阿什，壶"],
)
def test_texts_are_not_taken_for_another_kind(text, tmp_path):
    (path := tmp_path / "out.txt").write_text(f"{text}\n" * 3, encoding="utf-8")
    assert kind_of(path, ".txt") == TEXT


def test_python_keeps_a_table_and_replaces_a_truncated_model(places, tmp_path):
    model, path = nlgkit.load(places["shop"]), tmp_path / "new.csv"
    path.write_bytes(TABLE)
    with pytest.raises(nlgkit.InputError, match=r"new.csv is a table \(name, text.*nlgkit model"):
        model.save(path)
    assert path.read_bytes() == TABLE
    path.write_bytes(MODEL[:100])
    model.save(path)
    assert nlgkit.load(path).learner_name == "phrasebook"


def test_a_run_replaces_only_its_own_outputs(tmp_path):
    result = nlgkit.run("table", data=EXAMPLES / "shop.csv", metrics=["bleu"])
    result.save(tmp_path)
    result.save(tmp_path)
    (tmp_path / "scores.json").write_text('{"Ana": 3, "Bo": 5}')
    with pytest.raises(nlgkit.InputError, match="would destroy it"):
        result.save(tmp_path)
