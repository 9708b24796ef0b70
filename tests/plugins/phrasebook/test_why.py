import csv
import json
from pathlib import Path

import pytest

import nlgkit
from nlgkit.check import Verdict

BOOK = """\
column name: required string
column price: required number
column colour: required category [codes tbc]
column note: optional string
+ {name} is {colour} and costs {price}. [if price < 100] [first]
+ {name} is {colour}, at {price}. [if price < 100] [first]
+ {name} is {colour}. [if price > 1000] [first]
+ {name} has a note: {note}. [if price > 0]
+ Note: {note}. [later] [cost 1]
+ Lovely {note}! [first]
+ It costs {price}. [later]
"""
ROW = {"name": "Ash", "price": 5, "colour": "red", "note": "new"}


def test_each_line_is_used_or_has_its_reason(written):
    trace = written(BOOK).why(ROW | {"note": ""})
    assert trace.used == {5: "Ash is red and costs 5."}
    assert trace.passed == {
        6: "line 5 says name, price, colour instead",
        7: "it needs price > 1000 (price is '5')",
        8: "it needs a value for note",
        9: "it needs a value for note",
        10: "it needs a value for note",
        11: "line 5 says name, price, colour instead",
    }


def test_lines_that_fit_and_are_not_used(written):
    passed = written(BOOK).why(ROW).passed
    assert passed[8].endswith("a column is said once. To repeat one, write {name|again}")
    assert passed[9] == "the text need not say note"
    assert passed[10] == "line 5 opens the text"


@pytest.mark.parametrize(
    ("change", "need"),
    [
        ({"price": 500, "note": ""}, "No sentence opens a text where price > 100"),
        ({"price": 500}, "No sentence says colour where price > 100"),
        ({"colour": "tbc"}, "No sentence says colour where colour = 'tbc'"),
    ],
)
def test_a_refused_row_has_needs(written, change, need):
    trace = written(BOOK).why(ROW | change)
    assert trace.needs == (need,) and not trace.used and len(trace.passed) == 7


def test_a_refusal_names_the_nearest_line_and_the_cure(written):
    with pytest.raises(nlgkit.CannotSayError) as refusal:
        written(BOOK).generate(ROW | {"price": 500})
    assert "The nearest, line 5, needs price < 100 (price is '500')." in str(refusal.value)
    assert "Add examples where price > 100, or write a sentence" in str(refusal.value)


def test_a_models_refusal_quotes_the_nearest_sentence():
    rows = [{"name": n, "age": 30 + i} for i, n in enumerate(["Ann", "Bo", "Cy", "Di", "Ed"])]
    model = nlgkit.train([row | {"text": "{name} is {age}.".format(**row)} for row in rows])
    with pytest.raises(nlgkit.CannotSayError, match=r"nearest, `{name} is {age}.`, needs a value"):
        model.generate({"age": 7})


def test_lines_with_one_reason_are_listed_together(cli, written):
    written(BOOK)
    Path("rows.csv").write_text("name,price,colour\nAsh,5,red\nBo,500,red\n")
    result = cli("generate", "book.txt", "rows.csv", "--why")
    assert "  not line 8, 9 or 10: it needs a value for note.\n" in result.stdout
    assert "rows.csv, row 3 ('Bo'): No sentence" in result.stderr


@pytest.mark.parametrize(
    "test",
    [
        "price <> 7",
        "price < or > 7",
        "colour <> blue",
        "name <> colour",
        "odd is given",
        "even is empty",
    ],
)
def test_unequal_as_a_spreadsheet_writes_it(written, test):
    columns = BOOK.partition("+")[0] + "let odd = price <> 7\nlet even = price = 7\n"
    model = written(f"{columns}+ {{name}}, {{colour}}, {{price}}. [if {test}]")
    assert model.generate(ROW) == "Ash, red, 5."
    with pytest.raises(nlgkit.CannotSayError):
        model.generate(ROW | {"name": "blue", "price": 7, "colour": "blue"})


def test_a_line_whose_text_fails_the_check(written, monkeypatch):
    model = written(BOOK)
    fault = Verdict(unbacked=("costs",))
    monkeypatch.setattr(
        model.engine.checker, "check", lambda text, *_: fault if "costs" in text else Verdict()
    )
    trace = model.why(ROW)
    assert list(trace.used) == [6] and "fails the check: it has no backing" in trace.passed[5]


def test_a_varied_text_is_traced_to_its_own_line(written):
    model = written(BOOK)
    traces = [model.why(ROW, vary=True, seed=seed) for seed in range(12)]
    texts = [model.generate(ROW, vary=True, seed=seed) for seed in range(12)]
    assert [" ".join(each.used.values()) for each in traces] == texts
    assert len({min(each.used) for each in traces}) > 1


def test_a_learned_models_numbers_are_those_of_its_export():
    model = nlgkit.train([{"name": n, "text": f"Meet {n}."} for n in ["Ann", "Bo", "Cy", "Di"]])
    (number,) = model.why({"name": "Ed"}).used
    assert model.book().splitlines()[number - 1].startswith("+ Meet {name}.")


def test_why_in_each_format(cli, written):
    written(BOOK)
    Path("rows.csv").write_text("name,price,colour\nAsh,5,red\nBo,500,red\n")
    for name in ("out.csv", "out.jsonl"):
        assert cli("generate", "book.txt", "rows.csv", "--why", "-o", name).exit_code == 1
    table = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines(True)))
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [row["why"].splitlines() for row in table] == [row["why"] for row in lines]
    assert [row["why"][0] for row in lines] == [
        "line 5: Ash is red and costs 5.",
        "No sentence opens a text where price > 100.",
    ]


def test_generate_many_can_go_on_past_a_refusal(written):
    model, rows = written(BOOK), [ROW | {"price": 500}, ROW]
    refusal, text = model.generate_many(rows, return_errors=True)
    assert isinstance(refusal, nlgkit.CannotSayError) and "price < 100" in str(refusal)
    assert text == model.generate(ROW)
    with pytest.raises(nlgkit.CannotSayError, match=r"^Row 1: "):
        model.generate_many(rows)


def test_a_learned_flag_does_not_repeat_the_test_of_its_column(written):
    model = written(
        'language en\nlet "note: on" = has(state, "on")\ncolumn "note: on": optional category\n'
        "column cause: required\ncolumn state: optional\n"
        '+ It is late after {cause}. [says "note: on"] [if state = on]\n'
    )
    why = model.why({"cause": "snow", "state": "off"})
    assert [*why.needs] == ['No sentence opens a text where state = "off"']
    assert "has(" not in str(why.passed)


def test_a_clause_in_an_open_choice_points_to_the_choice(written):
    with pytest.raises(nlgkit.InputError, match=r"inside a choice. Close that with `\)\)`"):
        written("column a: required\n+ {a} ((won|lost. [first]\n")
