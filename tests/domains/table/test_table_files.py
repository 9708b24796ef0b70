"""A file as people really save it reads the same as a clean one, or gets a clear message."""

import csv
import gzip
import io
import json
import sys
import tracemalloc
import zipfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import Field, InputError, Number, Record, String

CLEAN = """name,price,wifi,since,text
"Smith, Jones",12.50,yes,2021-05-03,"Smith, Jones costs 12.50 and has wifi."
Café Öl,8.25,no,2020-12-25,Café Öl costs 8.25 and has no wifi.
McDonald's,3.10,,2019-01-02,McDonald's costs just 3.10 these days.
"""
EUROPEAN = """\ufeffPrice list;;;;\r
Exported;today;;;\r
\r
name;price;wifi;since;text;\r
Smith, Jones;12,50;JA;3.5.2021;Smith, Jones costs 12.50 and has wifi.;\r
;;;;\r
Café Öl;8,25;Nein;25.12.2020;Café Öl costs 8.25 and has no wifi.;\r
McDonald's;3,10;;02.01.2019;McDonald's costs just 3.10 these days.;\r
"""
HEADER, *ROWS = csv.reader(io.StringIO(CLEAN))
DICTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = CLEAN.splitlines(keepends=True)
VARIANTS = {
    "european.csv": EUROPEAN,
    "tabs.tsv": "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]),
    "pipes.txt": "".join(" | ".join(row) + "\n" for row in [HEADER, *ROWS]),
    "sep.csv": "sep=,\n" + CLEAN,
    "mac.csv": CLEAN.replace("\n", "\r"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301"),
    "indexed.csv": "".join(f"{i or ''},{line}" for i, line in enumerate(LINES)),
    "unnamed.tsv": "name\t\tprice\twifi\tsince\ttext\n"
    + "".join("\t".join([row[0], "x", *row[1:]]) + "\n" for row in ROWS),
    "joined.csv": "".join([*LINES[:2], LINES[0], *LINES[2:]]),
    "american.csv": CLEAN.replace("2021-05-03", "5/3/21").replace("2020-12-25", "12/25/20"),
    "worded.csv": CLEAN.replace("2021-05-03", '"May 3, 2021"').replace(",,", ",#N/A,"),
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "list.json": json.dumps(DICTS, indent=1).replace('"12.50"', "12.50").replace('"no"', "false"),
    "wrapped.json": json.dumps({"count": 3, "rows": DICTS}),
    "columns.json": json.dumps({name: [row[name] for row in DICTS] for name in HEADER}),
    "grid.json": json.dumps([HEADER, *ROWS]),
    "lines.jsonl": "\n\n".join(map(json.dumps, DICTS)),
}


def content(dataset):
    return [(each.text, each.records) for each in dataset.examples]


def workbook(path, sheets, formats=()):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for column, code in formats:
            for cell in sheet[column]:
                cell.number_format = code
    book.save(path)
    return path


@pytest.fixture
def clean(read, save):
    return read(save(CLEAN, "clean.csv"))


def test_a_row_is_one_record_and_an_empty_cell_is_no_field(clean):
    fields = (
        Field("name", String("McDonald's")),
        Field("price", Number(3.1, "3.10")),
        Field("since", "2019-01-02"),
    )
    assert content(clean)[2] == ("McDonald's costs just 3.10 these days.", (Record("row", fields),))


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(name, clean, read, save, table):
    path = save(VARIANTS[name], name)
    assert content(read(path)) == content(clean)
    inputs = table.read_inputs(path, clean.schema)
    assert [each.records for each in inputs] == [each.records for each in clean.examples]


def test_rows_from_python(clean, read):
    import pandas

    assert content(read(DICTS)) == content(clean)
    frame = pandas.read_csv(io.StringIO(CLEAN), dtype={"price": str}, parse_dates=["since"])
    assert content(read(frame)) == content(clean)


@pytest.mark.parametrize("name", ["european.csv", "lines.jsonl", "list.json"])
def test_standard_input(name, clean, read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(VARIANTS[name].encode())))
    assert content(read("-")) == content(clean)


def test_a_workbook_with_a_cover_and_a_title(clean, read, tmp_path):
    rows = [
        [name, float(price), {"yes": True, "no": False}.get(wifi), date.fromisoformat(day), text]
        for name, price, wifi, day, text in ROWS
    ]
    sheets = {"Cover": [["Our prices"]], "Data": [["Prices"], [], HEADER, *rows]}
    path = workbook(tmp_path / "a.xlsx", sheets, [("B", "0.00")])
    assert content(read(path)) == content(clean)


def test_a_merged_cell_is_true_of_each_row(read, tmp_path):
    import openpyxl

    rows = [["make", "size", "text"], ["Acme", 1, "A small Acme."], [None, 9, "A big Acme."]]
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", {"Data": rows}))
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").examples[1].records[0].get("make") == "Acme"


@pytest.mark.parametrize("header", ['"Unit\nPrice",name', "unit price,name,weight[kg]"])
def test_unusual_headers_of_a_new_file(header, read, table, save):
    schema = read([{"unit price": 1, "name": "A", "text": "A costs just 1."}]).schema
    (only,) = table.read_inputs(save(f"{header}\n2,B\n"), schema)
    assert str(only.records[0]) == "row(unit price=2, name=B)"


def test_two_sheets_need_a_name(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"Old": [HEADER, ROWS[0]], "New": [HEADER, *ROWS]})
    with pytest.raises(InputError, match=r"Old, New.*option sheet"):
        read(path)
    assert len(read(path, sheet="New").examples) == 3


def test_a_workbook_too_large_to_hold_is_refused(read, tmp_path):
    small = workbook(tmp_path / "a.xlsx", {"Data": [HEADER, ROWS[0]]})
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="E2"', b'<c r="XFD9000"'))
    with pytest.raises(InputError, match="the limit is"):
        read(tmp_path / "b.xlsx")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", LINES[0], "no rows"),
        ("a.csv", "".join(LINES[1:]), "Add a header"),
        ("a.csv", CLEAN.encode("cp1252"), "--encoding"),
        ("a.csv", CLEAN.encode("utf-16"), "--encoding utf-16"),
        ("a.csv", ("\ufeff" + CLEAN).encode("utf-16-be"), "--encoding utf-16"),
        ("a.csv", "A note\n" * 60 + CLEAN, "no header.*the limit is 59"),
        ("a.csv", "A note,,,,\n" * 70 + CLEAN, "no header.*the limit is 59"),
        ("a.csv", CLEAN + "A,1,no,2021-01-01,Cheap, and good.\n", "row 5: The row has 6 cells"),
        ("a.csv", CLEAN + 'A,1,no,,"Cheap\nB,2,no,,Dear\n', "row 5.*quotation mark"),
        ("a.csv", "n,text\n1,Cheap, and good.\n2,Dear, and bad.\n", "row 2: The row has 3 cells"),
        ("a.csv", CLEAN.replace("since", "Price"), "Two columns are called 'Price'"),
        ("a.csv", "name,size\nA,1\nB,2\n", "--text"),
        ("a.csv", "day,text\n03/05/2021,It was a fine day.\n", "row 2.*dates=day-first"),
        ("a.csv", "kg;text\n1,234;It is rather heavy.\n", "row 2.*decimal=comma"),
        ("a.csv", f"a,text\n{'x' * 30_000},It is very long.\n", "row 2.*the limit is"),
        ("a.csv", ",".join(f"c{i}" for i in range(1001)) + "\n1\n", "the limit is"),
        ("a.xlsx", CLEAN, "as a workbook"),
        ("a.json", '[{"a": 1},', "Not valid JSON"),
        ("a.json", "[" * 100_000, "Not valid JSON"),
        ("a.json", "[1, 2]", "row 1: A row must map"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_message_names_the_file_and_the_cause(name, text, message, read, save):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(save(text, name))


def test_a_header_is_found_down_to_the_limit(clean, read, save, table, tmp_path):
    assert content(read(save("A note\n" * 59 + CLEAN))) == content(clean)
    book = workbook(tmp_path / "a.xlsx", {"Data": [["A note"]] * 60 + [HEADER, *ROWS]})
    for path in (book, save("A note\n" * 60 + CLEAN)):
        with pytest.raises(InputError, match="the limit is 59"):
            next(table.read_inputs(path, clean.schema))
    for header, row in [("name", "A"), ("input", "name[A]")]:
        path = save(f"{header}\n" + f"{row}\n" * 100)
        assert {str(each.records[0]) for each in table.read_inputs(path, clean.schema)} == {
            "row(name=A)"
        }


def test_rows_without_a_text_are_counted(read, save):
    dataset = read(save(CLEAN + "Aromi,1.00,no,,\nTotal,23.85,,, \n"))
    assert len(dataset.examples) == 3
    assert "Left out 2 rows with no text: row 5, row 6." in dataset.notes


@pytest.mark.parametrize(
    ("rows", "reported"),
    [
        ("A,1.50\nB,2\nTotal,3.50", ["row 4"]),
        ("A,1\nB,2\nSubtotal,3\nC,4\nD,\nE,5\nSubtotal,9\nTOTAL:,12", ["row 4", "row 8", "row 9"]),
        ("A,1\n" * 3000 + "Summe,3000", ["row 3002"]),
        ("Shell,1\nBP,2\nTotal,4", []),
        ("A,1\n" * 3000 + "Total,0.5", []),
        ("Shell,2\nTotal,2", []),
        ("A,1\nB,2\nC,3", []),
    ],
    ids=["total", "subtotals", "long", "a firm", "a firm among many", "one row", "no label"],
)
def test_a_row_of_totals_is_reported(clean, table, save, rows, reported):
    inputs = table.read_inputs(save(f"name,price\n{rows}\n"), clean.schema)
    assert [each.where.partition(" (")[0] for each in inputs if each.problem] == reported


def test_the_fence_around_a_table_is_no_row(clean, table, save):
    inputs = table.read_inputs(save("```csv\nname,price\nA,1\n```\n"), clean.schema)
    assert [str(each.records[0]) for each in inputs] == ["row(name=A, price=1)"]


def test_a_bad_row_does_not_stop_the_rest(clean, table, save):
    path = save("Name,since,own\nB,,x\nA,03/05/2021,y\nA,,y,z\nB,,x\n")
    first, unclear, long, last = table.read_inputs(path, clean.schema)
    assert first.columns == {"Name": "B", "since": "", "own": "x"}
    assert first.records == last.records == (Record("row", (Field("name", String("B")),)),)
    assert (unclear.where, unclear.records) == ("row 3", ())
    assert "day or its month" in unclear.problem
    assert "4 cells" in long.problem


def test_a_new_file_shows_its_own_habits(clean, table, save):
    first, _ = table.read_inputs(save("price;since\n1,380;3/5/2021\n2,5;25/5/2021\n"), clean.schema)
    assert [each.value for each in first.records[0].fields] == [Number(1.38, "1.380"), "2021-05-03"]
    (only,) = table.read_inputs(save("price;wifi\n1,380;no\n"), clean.schema)
    assert "decimal=comma" in only.problem


def test_a_misspelt_header_stops_the_file(clean, table, save):
    with pytest.raises(InputError, match=r"table.csv: Column 'prise'.*'price'"):
        next(table.read_inputs(save("name,prise\nA,1\n"), clean.schema))


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.csv", "name,price\n", "Shop {0},{0}.5\n"), ("a.jsonl", "", '{{"name": "Shop {0}"}}\n')],
)
def test_inputs_are_read_in_flat_memory(name, header, row, clean, table, save):
    def peak(count):
        path = save(header + "".join(map(row.format, range(count))), name)
        tracemalloc.start()
        assert sum(1 for _ in table.read_inputs(path, clean.schema)) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(8000) < 1.5 * peak(1500)


PIECES = [*',;\t"\n\r[]{}():= 0.1-\0é', "name", "text", "a b c d", "3/4/21", "1e999", "null"]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "any.csv"


@given(
    start=st.sampled_from(["", "name,price,text\n", '{"name":', "[{"]),
    pieces=st.lists(st.sampled_from(PIECES), max_size=40),
)
def test_any_file_gives_rows_or_an_input_error(start, pieces, read, table, scratch):
    Path(scratch).write_text(start + "".join(pieces), encoding="utf-8")
    schema = read(DICTS).schema
    for attempt in (lambda: read(scratch).examples, lambda: [*table.read_inputs(scratch, schema)]):
        try:
            assert all(isinstance(each.records, tuple) for each in attempt())
        except InputError as error:
            assert "any.csv" in str(error)
