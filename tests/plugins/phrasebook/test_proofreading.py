import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit.check import Verdict

BOOK = """\
language en
column shop: required string [values Alder | Birch Lane]
column sales: required number [format compact|round 0.1]
column prior: required number [format compact|round 0.1]
column day: required date [format date d MMMM]
column staff: required number
column parking: required
column state: required [codes OPN | CLS]
column goods: required list [format list ", " " and "] [values tea | jam | rye]
+ Sales at {shop} ((rose [if sales > prior]|fell [if sales < prior])) to {sales} from {prior}.
+ On {day} it had {staff} staff.
+ It has ((parking [says parking = yes]|no parking [says parking = no])).
+ It is ((trading as usual [says state = OPN]|shut for repairs [says state = CLS])).
+ It sells {goods}.
"""
ROW = {"shop": "Cedar", "sales": 2_540_000, "prior": 1_200_000, "day": "2027-03-01", "staff": 7}
ROW |= {"parking": "no", "state": "CLS", "goods": "tea; figs"}
TEXT = (
    "Cedar's takings rose 112% to 2.5m from 1,200,000, with seven staff on March 1st, 2027. "
    "The shop, which sells figs and tea, is shut. Parking isn't offered."
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    (path := tmp_path_factory.mktemp("book") / "book.txt").write_text(BOOK)
    return nlgkit.load(path)


def test_right_texts_pass_in_the_books_words_or_their_own(model):
    assert model.check(ROW, TEXT).ok and model.check(ROW, model.generate(ROW)).ok


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("2.5m", "2.7m", Verdict(("sales",), ("2.7",))),
        ("seven", "9", Verdict(("staff",), ("9",))),
        ("with seven staff ", "", Verdict(("staff",))),
        ("March", "May", Verdict(("day",), ())),
        ("figs and ", "", Verdict(("goods",))),
        ("figs and", "figs, jam and", Verdict((), ("jam",))),
        ("The shop", "The shop in Leeds", Verdict((), ("Leeds",))),
        ("is shut.", "is shut for 14 days.", Verdict((), ("14",))),
        ("Cedar's", "Birch Lane's", Verdict(("shop",), ("Birch Lane",))),
        ("offered.", "offered. Dogs are welcome!", Verdict((), ("Dogs are welcome",))),
        ("rose", "fell", Verdict((), (), ("fell",))),
        ("isn't", "is", Verdict(("parking",), (), ("Parking",))),
        ("shut", "trading", Verdict(("state",), (), ("trading",))),
        ("2.5m from", "-2.5m from", Verdict((), (), ("the sign of sales",))),
        ("2.5m from 1,200,000", "1.2m from 2.5m", Verdict((), (), ("sales and prior swapped",))),
    ],
)
def test_one_fault(model, old, new, verdict):
    assert old in TEXT and model.check(ROW, TEXT.replace(old, new)) == verdict


@pytest.mark.parametrize(("column", "word"), [("parking", "Parking"), ("state", "shut")])
def test_words_for_an_empty_cell_have_no_backing(model, column, word):
    assert model.check(ROW | {column: ""}, TEXT) == Verdict(unbacked=(word,))


def test_a_members_values_must_stay_together(written):
    model = written(
        "language en\ngroup items: {qty} {item|plural} [of qty | item]\ncolumn items: required\n"
        "+ You get {items}.\n"
    )
    row = {"qty.1": 2, "item.1": "mug", "qty.2": 5, "item.2": "knife"}
    assert model.check(row, "Here are five knives, along with 2 mugs.").ok
    assert not model.check(row, "Here are two knives, along with 5 mugs.").ok


@given(st.text("0129.,-% \nam²٣İ'{", max_size=30) | st.text(max_size=20))
def test_any_text_gets_a_verdict(model, text):
    assert "shop" in model.check(ROW, text).missing


def test_the_command(cli, written):
    written(BOOK)
    rows = [ROW | {"Copy": text} for text in (TEXT, TEXT.replace("rose", "fell"), "")]
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    for _ in range(2):
        result = cli("check", "book.txt", "rows.csv", "--text", "copy", "-o", "out.csv")
        assert result.exit_code == 1 and "2 of 3 texts are faulty" in result.stderr
    table = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert list(table[0]) == [*rows[0], "verdict", "missing", "unbacked", "contradicted"]
    found = [(row["verdict"], row["contradicted"], row["missing"][:11]) for row in table]
    assert found == [("ok", "", ""), ("faulty", "fell", ""), ("faulty", "", "shop; sales")]

    Path("one.jsonl").write_text(json.dumps(rows[0]))
    result = cli("check", "book.txt", "one.jsonl", "--text", "Copy")
    assert result.exit_code == 0 and result.stdout.splitlines()[1].endswith(",ok,,,")
    assert "Did you mean 'Copy'" in cli("check", "book.txt", "rows.csv", "--text", "Cpy").stderr
    result = cli("check", "book.txt", "one.jsonl", "--text", "Copy", "-o", "rows.csv")
    assert "would destroy it" in result.stderr


@pytest.mark.parametrize(
    ("line", "row", "text"),
    [
        ("{a} to {b}", {"a": "2027-05-07", "b": "2027-05-25"}, "From 7 to 25 May."),
        ("{a} days, {b} months", {"a": 14, "b": 36}, "Two weeks, for three years."),
    ],
)
def test_values_in_short(written, line, row, text):
    model = written(f"language en\ncolumn a: required\ncolumn b: required\n+ {line}.\n")
    assert model.check(row, text).ok
    assert model.check(row | {"a": "2027-04-07"}, text).missing == ("a",)


@pytest.mark.targets
def test_the_systems_of_the_e2e_challenge_rank_as_their_slot_errors_do(corpus):
    model, faulty = nlgkit.train(corpus("e2e"), domain="e2e"), []
    for system in ("tgen", "slug", "tuda"):
        with (corpus("e2e") / "outputs" / f"{system}.tsv").open(encoding="utf-8") as file:
            _, *rows = csv.reader(file, delimiter="\t")
        faulty.append(sum(not model.check(*row).ok for row in rows) / len(rows))
    tgen, slug, tuda = faulty
    assert tgen > slug > tuda and tuda <= 0.02


def test_the_gap_between_two_times_is_backed(written):
    model = written("language en\ncolumn won: required\ncolumn next: optional\n+ Won in {won}.\n")
    row = {"won": "6:58.3", "next": "7:02.9"}
    assert model.check(row, "Won in 6:58.3, by 4.6 seconds.").ok
    assert model.check(row, "Won in 6:58.3, by 4.7 seconds.").unbacked == ("4.7",)
