import csv
from pathlib import Path
from statistics import fmean

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit.cli import main
from nlgkit.models.gaps import MET, choose_gaps

NEEDS = st.lists(st.lists(st.sampled_from("abcde"), unique=True, max_size=3).map(tuple))
BOOK = """\
column name: required string
column status: required
+ {name} is late. [says status = late]
"""


@given(NEEDS)
def test_each_choice_adds_the_most_to_the_expected_number_of_texts(needs):
    def expected(chosen):
        def met(need):
            return 1 - (1 - MET) ** sum(need in needs[row] for row in chosen)

        rest = (own for row, own in enumerate(needs) if own and row not in chosen)
        return len(chosen) + sum(fmean(map(met, own)) for own in rest)

    chosen, refused = [], [row for row, own in enumerate(needs) if own]
    for gap in choose_gaps(needs, 99):
        best = max(expected([*chosen, row]) for row in refused if row not in chosen)
        chosen.append(gap.row)
        assert expected(chosen) == pytest.approx(best)
        assert gap.covers == sum(bool({*own} & {*gap.needs}) for own in needs)
    assert sorted(chosen) == refused


def test_a_common_need_gets_a_second_example_before_an_odd_row_gets_one():
    needs = [("x", "y", "z"), *[("a",)] * 8]
    assert [each.row for each in choose_gaps(needs, 3)] == [1, 2, 0]


def test_gaps_from_a_file_and_from_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.txt").write_text(BOOK)
    statuses = ["late", "lost", "=sent", "=sent", "late", "=sent"]
    rows = [{"name": f"N{n}", "status": each, "Text": "old"} for n, each in enumerate(statuses)]
    lines = [",".join(rows[0]), *(",".join(row.values()) for row in rows)]
    Path("rows.csv").write_text("\n".join(lines))
    found = nlgkit.load("book.txt").gaps(rows, 2)
    assert [(each.row, each.covers) for each in found] == [(2, 3), (1, 1)]

    command = ["gaps", "book.txt", "rows.csv", "--most", "2", "-o", "out.csv"]
    result = CliRunner().invoke(main, command)
    assert "4 of 6 rows are refused, and these 2 share a need with 4" in result.stderr
    assert ' and 2 like it: No sentence opens a text where status = "=sent".' in result.stderr
    table = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert table == [["name", "status", "text"], ["N2", "'=sent", ""], ["N1", "lost", ""]]
    assert "may hold your texts" in CliRunner().invoke(main, command).stderr
    assert len(CliRunner().invoke(main, [*command[:3], "--most", "1"]).stdout.splitlines()) == 2


def test_the_empty_column_is_named_as_in_the_examples(tmp_path):
    nlgkit.train([{"name": n, "Blurb": f"Meet {n}."} for n in ["Ann", "Bo", "Cy"]]).save(
        path := tmp_path / "m.nlg"
    )
    model = nlgkit.load(path)
    model.with_book(model.book() + "column age: required number\n").save(path)
    result = CliRunner().invoke(main, ["gaps", str(path), "-"], input="name,age\nDi,4\n")
    assert result.stdout.splitlines() == ["name,age,Blurb", "Di,4,"]
