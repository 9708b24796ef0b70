"""The check accepts the examples' wordings, though the book keeps few of them."""

import csv
import json
import random
from pathlib import Path

import pytest

import nlgkit
from nlgkit.check import Verdict

PRICES = {"LO": ["a low price", "a bargain price"], "HI": ["a steep price"]}
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]
ROW = {"name": "Rowan", "band": "LO", "guests": 23, "host": "Quill"}
TEXT = "The Rowan has a bargain price. It seats 23 guests. Ask for Mr Quill."


@pytest.fixture(scope="module")
def examples():
    draw, rows = random.Random(0), []
    for n in range(48):
        name, band, guests = NAMES[n % 8], draw.choice([*PRICES]), draw.randrange(20, 90)
        host = f"{draw.choice(NAMES)}son"
        text = f"The {name} has {draw.choice(PRICES[band])}. It seats {guests} guests. "
        text += f"Ask for Mr {host}." + " Please arrive 15 minutes early." * (n % 16 == 0)
        rows.append({"name": name, "band": band, "guests": guests, "host": host, "text": text})
    return rows


@pytest.fixture(scope="module")
def book(examples):
    """Its own sentences have one wording for each band, and no remark."""
    usage = nlgkit.train(examples).engine.lines[-1]
    assert usage.startswith("usage ")
    return f"""language en
column name: required string
column band: required category [values LO | HI]
column guests: required number
column host: required string
+ The {{name}} has ((a low price [says band = LO]|a steep price [says band = HI])).
+ It seats {{guests}} guests.
+ Ask for Mr {{host}}.
{usage}
"""


def test_wordings_and_remarks_that_the_book_lacks_pass(written, book):
    text = TEXT + " Please arrive 15 minutes early."
    assert written(book).check(ROW, text).ok
    verdict = written(book.rpartition("usage ")[0]).check(ROW, text)
    assert verdict.missing == ("band",) and "15" in verdict.unbacked


@pytest.mark.parametrize(
    ("cells", "text", "verdict"),
    [
        ({"band": "HI"}, TEXT, Verdict(("band",), (), ("bargain",))),
        ({"band": ""}, TEXT, Verdict((), ("bargain",))),
        ({}, TEXT.replace("has a bargain price", "is open"), Verdict(("band",))),
        ({}, TEXT + " Please arrive 45 minutes early.", Verdict((), ("45",))),
        ({"host": ""}, TEXT.replace("Quill", "quill"), Verdict((), ("quill",))),
        ({"band": "MID"}, TEXT.replace("bargain", "fair"), Verdict()),
        ({"band": "MID"}, TEXT, Verdict(("band",), (), ("bargain",))),
    ],
)
def test_one_fault(written, book, cells, text, verdict):
    assert written(book).check(ROW | cells, text) == verdict


def test_retraining_replaces_the_usage(written, book, examples, tmp_path):
    written(book)
    cheap = [row | {"text": row["text"].replace("bargain", "keen")} for row in examples]
    model = nlgkit.train(cheap, phrases=tmp_path / "book.txt")
    (usage,) = (line for line in model.engine.lines if line.startswith("usage "))
    assert "keen" in usage and "bargain" not in usage


@pytest.mark.parametrize("line", ["{", "7", '{"cues": {"a": 1}}', '{"words": 3}', "[" * 5000])
def test_a_damaged_line_is_named(written, book, line):
    with pytest.raises(nlgkit.InputError, match="line 9: This `usage` line is damaged"):
        written(book.rpartition("usage ")[0] + f"usage {line}")


def test_a_spelling_tells_what_its_stem_hides():
    rows = [
        {"nombre": f"{name}{tail}", "sexo": sex, "kilos": 100 + 7 * n}
        for tail in ("o", "ez", "al")
        for n, (name, sex) in enumerate(zip(NAMES, "HMHMMHHM", strict=True))
    ]
    text = "Estimad{} {nombre}: hemos recibido los {kilos} kilos de su finca."
    model = nlgkit.train([r | {"text": text.format("oa"[r["sexo"] == "M"], **r)} for r in rows])
    row = {"nombre": "Rowan", "sexo": "M", "kilos": 55}
    assert model.check(row, text.format("a", **row)).ok
    assert model.check(row, text.format("o", **row)).contradicted == ("Estimado",)


def test_a_title_tells_the_sex_though_an_empty_cell_has_it_too():
    titles = {"M": "Monsieur", "F": "Madame", "": "Madame, Monsieur"}
    rows = [
        {
            "sexe": sex,
            "colis": 100 + 7 * n,
            "text": f"{titles[sex]}, le colis {100 + 7 * n} est là.",
        }
        for n, sex in enumerate(["M", "F", "F", "M", ""] * 6)
    ]
    model = nlgkit.train(rows, options={"language": "fr"})
    assert all(model.check({"sexe": r["sexe"], "colis": r["colis"]}, r["text"]).ok for r in rows)
    verdict = model.check({"sexe": "F", "colis": 9}, "Monsieur, le colis 9 est là.")
    assert "Monsieur" in verdict.contradicted


def case(name, number):
    """A case's model, and one of its new rows with its right text."""
    folder = Path(__file__).parent / "cases" / name
    with (folder / "new.csv").open(encoding="utf-8", newline="") as file:
        row = list(csv.DictReader(file))[number]
    text = json.loads((folder / "expect.json").read_bytes())[number]["right"]
    return nlgkit.train(folder / "train.csv", text="text"), row, text


@pytest.mark.parametrize(
    ("name", "number", "cells", "word"),
    [
        # A code that two columns share.
        ("fresh/set11/fund-commentary", 8, {"top_sector": ""}, "Technology"),
        # A function word.
        ("fresh/set14/kinderopvang-nl", 4, {"geslacht": "j"}, "Ze"),
        # One more item of a list, and of a group.
        ("fresh/set11/tea-nl", 17, {"smaak": "vanille"}, "melk"),
        ("tables/orders", 11, {"item.1": ""}, "vase"),
        # A date whose day is another date's.
        ("fresh/set13/fundbuero-de", 0, {"funddatum": ""}, "6 April"),
        # One more item, after an article.
        ("fresh/set16/grofvuil-nl", 2, {"stuk_2": ""}, "magnetron"),
        # A number that is also a count of scorers, and one that is also "two hours".
        ("tables/football", 17, {"home_goals": ""}, "5"),
        ("fresh/set9/board-games", 10, {"stock": "13"}, "2"),
        # A new word beside the slot that this column's values stand beside.
        ("fresh/set14/churchyard-register", 12, {"occupation": ""}, "cooper"),
        # A count that is found only in "Fach 3".
        ("fresh/set6/lockers-de", 5, {"pakete": "3"}, "Paket"),
        # A month that no example has.
        ("fresh/set2/trails-de", 12, {"saison": "03-10"}, "Juni"),
    ],
)
def test_words_that_only_the_unaltered_row_backs(name, number, cells, word):
    model, row, text = case(name, number)
    assert model.check(row, text).ok
    verdict = model.check(row | cells, text)
    assert word in (*verdict.unbacked, *verdict.contradicted)


def test_what_examples_often_leave_out_is_not_missing_unless_it_is_required(tmp_path):
    model, row, text = case("fresh/set10/volleyball-es", 1)
    assert row["espectadores"] not in text and model.check(row, text).ok
    model.save(tmp_path / "m.nlg")
    strict = nlgkit.load(tmp_path / "m.nlg", options={"require": "espectadores"})
    assert strict.check(row, text).missing == ("espectadores",)
