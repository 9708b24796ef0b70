from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import nlgkit
from nlgkit import read_model_file
from nlgkit.cli import main
from nlgkit_phrasebook.options import Options

SAVED = Path(__file__).parents[2] / "core" / "saved" / "1"
TABLE = SAVED / "phrasebook-table.nlg"
PHRASES = (SAVED / "phrases.txt").read_text(encoding="utf-8")
ROW = {"name": "Ash Yard", "district": "Millbrook", "bedrooms": 1, "rent": 1950, "parking": "no"}


@pytest.fixture
def imported(tmp_path):
    def imported(text, model=TABLE):
        (file := tmp_path / "phrases.txt").write_text(text, encoding="utf-8")
        arguments = ["phrases", "import", str(model), str(file), "-o", str(tmp_path / "new.nlg")]
        result = CliRunner().invoke(main, arguments)
        return result.stderr if result.exit_code else nlgkit.load(tmp_path / "new.nlg")

    return imported


def test_sentences_are_rebuilt_and_the_rest_are_notes(tmp_path):
    model = nlgkit.load(TABLE)
    assert model.generate(ROW) == (
        "Ash Yard in Millbrook has 1 bedroom. The rent is £1,950 a month. There is no parking."
    )
    assert "Rent: £{rent}" in model.engine.book.notes
    model.save(tmp_path / "new.nlg")
    assert nlgkit.load(tmp_path / "new.nlg").engine.book == model.engine.book


def test_an_unchanged_file_changes_nothing(imported):
    assert imported(PHRASES).engine.book == nlgkit.load(TABLE).engine.book


def test_deletions_corrections_and_additions(imported):
    text = PHRASES.replace("5: . It costs", "# ").replace("The rent is", "You pay")
    model = imported(text + "+ Ask ((us)) about parking [says parking = maybe]\n")
    assert model.generate(ROW | {"bedrooms": 2, "parking": "maybe"}) == (
        "Ash Yard in Millbrook has 2 bedrooms. You pay £1,950 a month. Ask ((us)) about parking."
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PHRASES.replace("in {district}", "in town"), "line 16: This phrase must keep {district}"),
        (PHRASES + "+ In {distrct}.", f"line {len(PHRASES.splitlines()) + 1}: Unknown column"),
        (PHRASES + "0: {name}", "repeated or unknown"),
        (PHRASES + "hello", "A line starts with"),
        (PHRASES.replace("for model 7", "for model 8"), "another model"),
    ],
)
def test_mistakes(imported, text, message):
    assert message in imported(text)


def test_a_sentence_that_was_added_before_the_upgrade_is_kept(registry):
    state, model = read_model_file(TABLE)["engine"], nlgkit.load(TABLE)
    added = {"says": [["parking", "no"]], "first": ".", "last": "(added)", "has_verb": True}
    state["book"]["phrases"] += [
        added | {"text": "Come by bus", "opens": True, "count": 0.01},
        added | {"text": ". Come by bus", "free": True, "added": True},
    ]
    engine = registry.learner("phrasebook").load(state, model.schema, Options(), registry)
    assert engine.realise(model.records(ROW))[0].text.endswith("a month. Come by bus.")


def chain_model(registry, columns, phrases, layout=(), headers=()):
    """A format-1 model whose phrases follow one another."""
    phrases = [phrases[0] | {"opens": True}, *phrases[1:], {"text": ".", "first": "."}]
    links = [[-2, at - 1, 0, at, 1, 0] for at in range(len(phrases))]
    columns = {name: {"rate": 1, "required": True} | own for name, own in columns.items()}
    book = {"layout": dict(layout), "columns": columns, "phrases": phrases, "type": "row"}
    schema = nlgkit.Schema(nlgkit.Scope.ALL, details={"columns": {h: {"name": h} for h in headers}})
    state = {"book": book, "links": np.array(links, float)}
    engine = registry.learner("phrasebook").load(state, schema, Options(), registry)
    return lambda **row: engine.realise([nlgkit.records.from_json({"type": "row", "fields": row})])


MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"


@pytest.mark.parametrize(
    ("style", "value", "text"),
    [
        ({"number": {"thousands": ".", "point": ",", "decimals": 2}}, 1234.5, "1.234,50"),
        ({"number": {"scale": 1e-6, "step": 0.1}}, 2_340_000, "2.3"),
        ({"number": {"digits": 2}}, 7, "07"),
        (
            {"date": {"pattern": "%e. %B %Y", "months": MONTHS.split()}},
            "2027-03-01",
            "1. März 2027",
        ),
        ({"joins": [" & ", ", ", ", and "]}, ["a", "b", "c"], "a, b, and c"),
        ({"spaced": True, "case": "title"}, "salt_lake", "Salt Lake"),
        ({"spellings": {"nyc": "New York"}}, "NYC", "New York"),
    ],
)
def test_styles(registry, style, value, text):
    say = chain_model(registry, {"x": {"style": style}}, [{"text": "See: {x}"}])
    assert say(x=value)[0].text == f"See: {text}."


@pytest.mark.parametrize(
    ("test", "true", "false"),
    [
        ({"feature": ["number", "a", ""], "low": 2, "high": 3}, 3, 4),
        ({"feature": ["order", "a", "b"], "outcomes": [">"]}, 6, 5),
        ({"feature": ["order", "a", ""], "outcomes": ["<"], "negated": True}, 0, -1),
        ({"feature": ["gap", "a", "b"], "low": 2}, 7, 3),
        ({"feature": ["distance", "a", "b"], "low": 2}, 3, 4),
        ({"feature": ["one", "a", ""], "outcomes": ["no"]}, 2, 1),
        ({"feature": ["ending", "a", ""], "outcomes": ["1"]}, 21, 11),
    ],
)
def test_conditions(registry, test, true, false):
    columns = {"a": {"style": {"number": {}}}, "b": {"required": False}}
    say = chain_model(registry, columns, [{"text": "It is {a}", "conditions": [test]}])
    assert say(a=true, b=5)[0].text == f"It is {true}."
    with pytest.raises(nlgkit.CannotSayError):
        say(a=false, b=5)


def test_numbered_columns_share_their_phrases(registry):
    phrases = [
        {"text": "Calls at {stop}", "places": ["first"], "last": "{stop}"},
        {"text": " and {stop}", "places": ["last"], "last": "{stop}"},
    ]
    layout, headers = {"numbered": ["stop"]}, ["stop.1", "stop.2"]
    say = chain_model(registry, {"stop": {"style": {}}}, phrases, layout, headers)
    assert say(**{"stop.1": "Ayr", "stop.2": "Ely"})[0].text == "Calls at Ayr and Ely."
