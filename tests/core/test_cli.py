import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu
from click.testing import CliRunner

from nlgkit.cli import main

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
HEADER = "name,product,colour,material,price,gift_wrap\n"
TEXT = "The {} is a pink jug made of tin. It costs £3.00."


def nlgkit(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "shop.nlg"
    report = nlgkit("train", EXAMPLES / "shop.csv", "-o", path).stdout
    path.with_suffix(".txt").write_text(report, encoding="utf-8")
    return path


def test_the_training_report(shop):
    report = shop.with_suffix(".txt").read_text(encoding="utf-8")
    for part in ("from 30 texts", "required", "dishwasher safe", "of 12 held-out rows"):
        assert part in report
    assert "bleu" not in report.lower()


@pytest.fixture
def rows(tmp_path):
    def write(*names):
        path = tmp_path / "new.csv"
        lines = (f"{name},jug,pink,tin,3,{'maybe' * (name == 'Bad')}\n" for name in names)
        path.write_text(HEADER + "".join(lines), encoding="utf-8")
        return path

    return write


def test_texts_keep_the_order_of_rows_and_a_bad_row_is_reported(shop, rows):
    result = nlgkit("generate", shop, rows("B", "A", "Bad", "B"))
    assert result.stdout.splitlines() == [TEXT.format("B"), TEXT.format("A"), "", TEXT.format("B")]
    assert result.exit_code == 1
    assert "row 4" in result.stderr
    assert "gift_wrap = 'maybe'" in result.stderr


def test_csv_output_keeps_cells_as_text(shop, rows, tmp_path):
    nlgkit("generate", shop, rows("=1+1", "-3", "Bad"), "-o", tmp_path / "out.csv")
    found = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))
    assert list(found[0]) == [*HEADER.strip().split(","), "generated", "problem"]
    assert [row["name"] for row in found] == ["'=1+1", "-3", "Bad"]
    assert [bool(row["problem"]) for row in found] == [False, False, True]
    assert found[0]["generated"] == TEXT.format("=1+1")


def test_json_lines_output_is_exact(shop, rows, tmp_path):
    path = tmp_path / "out.jsonl"
    nlgkit("generate", shop, rows("=1+1"), "-o", path, "--variants", 5, "--explain")
    row = json.loads(path.read_text(encoding="utf-8"))
    assert (row["name"], row["generated"]) == ("=1+1", TEXT.format("=1+1"))
    assert row["variants"][0] == row["generated"]
    assert 1 < len(set(row["variants"])) == len(row["variants"]) <= 5
    assert row["spans"][0] == {"start": 4, "end": 8, "record": 0, "field": "name"}


def test_an_input_column_is_not_overwritten(shop, tmp_path):
    path = tmp_path / "out.csv"
    header, row = "name,product,material,price,generated", "A,jug,tin,3,mine"
    nlgkit("generate", shop, "-", "-o", path, stdin=f"{header}\n{row}\n")
    assert path.read_text(encoding="utf-8").startswith(f"{header},generated_new\n{row},")


def test_a_partial_text_needs_an_option(shop, rows):
    result = nlgkit("generate", shop, rows("Bad"), "--set", "partial=true", "--explain")
    assert result.stdout.startswith(TEXT.format("Bad"))
    assert "unsaid: gift_wrap" in result.stdout


def test_workers_and_a_cluster_give_the_same_results(shop, rows):
    from distributed import LocalCluster

    path = rows(*(f"N{number}" for number in range(2500)), "Bad")
    run = ["run", "--domain", "robocup", "--json"]
    alone = (
        nlgkit("generate", shop, path, "--vary").stdout,
        json.loads(nlgkit(*run).stdout)["scores"],
    )
    assert len(alone[0].splitlines()) == 2501
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        for workers in (["--jobs", "2"], ["--scheduler", cluster.scheduler_address]):
            texts, scores = (
                subprocess.run(
                    [sys.executable, "-m", "nlgkit", *command, *workers],
                    capture_output=True,
                    encoding="utf-8",
                ).stdout
                for command in (["generate", shop, path, "--vary"], run)
            )
            assert (texts, json.loads(scores)["scores"]) == alone


def test_generating_a_row_imports_no_scientific_stack(shop, rows):
    command = [sys.executable, "-X", "importtime", "-m", "nlgkit", "generate", shop, rows("A")]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout == TEXT.format("A") + "\n"
    assert not imported & {"numba", "scipy", "sklearn"}


def test_parse_and_inspect(shop):
    lines = nlgkit("parse", shop, stdin=TEXT.format("Ash") + "\n\n").stdout.splitlines()
    assert "Ash" in lines[0]
    assert "tin" in lines[0]
    assert lines[1] == ""
    assert "made of {material}" in nlgkit("inspect", shop).stdout


def test_a_run_on_the_sample_says_so_and_can_be_rescored(tmp_path):
    result = nlgkit("run", "--domain", "robocup", "--learner", "wasper-gen", "--out", tmp_path)
    assert result.stderr.startswith("Using the small synthetic sample")
    assert "nlgkit data fetch robocup" in result.stderr
    assert "Chen" not in result.stdout
    report = json.loads((tmp_path / "scores.json").read_text())
    assert list(report) == ["domain", "learner", "corpus", "scores", "seconds"]
    assert report["corpus"] == "sample"
    lines = [json.loads(line) for line in (tmp_path / "outputs.jsonl").read_text().splitlines()]
    texts, references = [each["text"] for each in lines], [each["references"][0] for each in lines]
    bleu = sacrebleu.corpus_bleu(texts, [references], lowercase=True).score
    assert report["scores"]["bleu"] == pytest.approx(bleu)
    rescored = json.loads(nlgkit("score", tmp_path / "outputs.jsonl", "--json").stdout)
    assert rescored["scores"]["bleu"] == pytest.approx(bleu)


def test_a_run_on_the_real_corpus_shows_published_figures(corpus):
    result = nlgkit("run", "--domain", "robocup", "--data", corpus("robocup"))
    assert "Chen & Mooney 2008" in result.stdout


def test_scoring_files(tmp_path):
    for name, text in {
        "h": "a b c d\ne f g h\n",
        "r1": "a b c d\nx\n",
        "r2": "\ne f g h\n",
        "r3": "a\n",
    }.items():
        (tmp_path / name).write_text(text)
    result = nlgkit("score", *(tmp_path / name for name in ("h", "r1", "r2")), "--json")
    assert json.loads(result.stdout)["scores"]["bleu"] == pytest.approx(100)
    assert "has 2 lines, but" in nlgkit("score", tmp_path / "h", tmp_path / "r3").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --domain robocup --learner wasp --set size=1", "Known: "),
        ("run --domain geoquery", "Learners that can: krisp"),
        ("run --domain robocup --data absent", "does not exist"),
        ("run --domain table --metric blue", "Did you mean 'bleu'"),
        ("train {shop} -o {out}/no/such.nlg", "Cannot write"),
        ("train {shop} -o {shop}", "would replace an input"),
        ("generate {shop} {shop}", "not an nlgkit model"),
        ("generate {model} absent.csv", "Cannot read absent.csv"),
        ("generate {model} {shop} -o {out}/x.pdf", "must end in"),
        ("generate {model} {shop} --set k=2", "Known: ignore"),
        ("data fetch geoquery", "--data"),
    ],
)
def test_a_mistake_gets_one_message(shop, tmp_path, arguments, message):
    places = {"shop": EXAMPLES / "shop.csv", "model": shop, "out": tmp_path}
    result = nlgkit(*(word.format(**places) for word in arguments.split()))
    assert result.exit_code == 1
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_plugins_show_their_options():
    assert "wasper-gen" in nlgkit("plugins").stdout
    assert "partial=False" in nlgkit("plugins", "phrasebook").stdout
    assert "synthetic sample" in nlgkit("data").stdout


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_any_json_string_passes_through_to_the_output(shop, tmp_path, suffix):
    row = dict(zip(HEADER.split(","), ["A", "jug", "pink", "tin", "3"], strict=False))
    long, half = "a" * 140_000, "cut \ud83d"
    # The last row brings a new column after the first batch is written.
    rows = [row | {"memo": long}, row | {"memo": half}, *[row] * 2000, row | {half: 1}]
    path, output = tmp_path / "new.jsonl", tmp_path / f"out.{suffix}"
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    assert nlgkit("generate", shop, path, "-o", output).exit_code == 0
    written = output.read_text(encoding="utf-8")
    assert long in written
    assert "cut \\ud83d" in written
    assert written.count(TEXT.format("A")) == len(rows)


def test_an_error_holds_no_control_characters_of_the_input(shop, tmp_path):
    (path := tmp_path / "new.csv").write_text("a\x1b]0;title\x07,b\n1,2\n")
    message = nlgkit("generate", shop, path).stderr
    assert "None of the columns (a ]0;title , b)" in message


@pytest.mark.parametrize("option", ["--lm={}", "--domain-set=test={}"])
def test_training_keeps_the_files_that_options_name(tmp_path, option):
    (path := tmp_path / "precious").write_text("kept")
    result = nlgkit(
        "train", EXAMPLES / "shop.csv", "--learner", "wasp", option.format(path), "-o", path
    )
    assert "would replace an input" in result.stderr
    assert path.read_text() == "kept"


def test_reports_show_half_a_surrogate_pair_as_its_escape(tmp_path):
    rows = [{"name\ud83d": name, "text": f"This is {name} here."} for name in ("Ana", "Bo", "Cy")]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "name\\ud83d" in nlgkit("train", path, "-o", tmp_path / "m.nlg").stdout
    assert "name\\ud83d" in nlgkit("inspect", tmp_path / "m.nlg", "--json").stdout


def test_blank_lines_among_outputs_are_not_scored():
    result = nlgkit("score", "-", stdin='{"text": "a b", "references": ["a b"]}\n\n')
    assert "1 texts" in result.stdout
