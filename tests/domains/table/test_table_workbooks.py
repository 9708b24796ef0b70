"""A workbook's cell keeps its value, with the unit that its format shows."""

import re
import zipfile
from datetime import time
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import InputError
from nlgkit_table.number_formats import show_number, show_time
from nlgkit_table.numbers import read_number
from nlgkit_table.workbooks import read_grids

# The XLS and ODS files are LibreOffice's conversions, and the XLSB file is SheetJS's.
BOOKS = Path(__file__).parent / "workbooks"
FORMATTED = """$20.00 | -$20.00 | 1,250 | 36.5% | 36.5% | 36.5% | 36.5 % | 1,500,000 | 1500000
| 1500000 | 007 | 00001-2345 | (212) 555-1234 | 5 m2 | 5 kg | 20.00 € | 20.00 € | $20.00 | -5
| -5.0% | 0 | -5 | -5 | No | Yes | 0.50 | $20 | 25% | 0.5 | 12345 | 36:00 | 12:00 | 2023-03-15
| 2023-03-15 12:00:00 | 03:36 | 2023-03-15 | 2023-03-15 | 500 | 50 | 5 kg/m_3 | 120 days | 5 m
| $20.00 | Rs.20 | USD 20.00 | #3 | 0.005%"""
BUILT_IN = """1234.5 | $1,234.5 | $1,234.5 | $1,234.50 | $1,234.50 | 2023-03-15 12:00:00 | 12:00
| 2023-03-15 12:00:00 | 1,234.5 | 1,234.50 | $1,234.5 | $1,234.50 | 12:00:00 | 29628:00:00 | 1234.5
| 2023-03-15 12:00:00 | 2023-03-15 12:00:00 | 2023-03-15 12:00:00"""
CHANGES = ["-5.2%", "-5.2%", "5.2%", "5.2%", "-5.2%"]


def second_column(path):
    (grid,) = read_grids(path, "").values()
    return [str(row[1]) for row in grid[1:]]


@pytest.mark.parametrize("name", ["fmt.xlsx", "fmt.xlsb", "fmt.xls", "fmt.ods", "builtin.xlsx"])
def test_each_kind_of_workbook_shows_its_formats(name):
    expected = re.split(r"\s\| ", BUILT_IN if name == "builtin.xlsx" else FORMATTED)
    assert second_column(BOOKS / name) == expected


@pytest.mark.parametrize("name", ["funds_new.xlsx", "funds_order.xlsx", "funds_prefix.xlsx"])
def test_a_percentage_is_written_as_it_is_shown(name):
    model = nlgkit.train(BOOKS / "funds.csv")
    rows = model.domain.read_inputs(BOOKS / name, model.schema)
    texts = [model.generate(row.records) for row in rows]
    assert [re.search(r"\S+%", text)[0] for text in texts] == CHANGES


def test_a_bare_fraction_among_percentages_is_refused(tmp_path):
    nlgkit.train(BOOKS / "funds.csv").save(tmp_path / "funds.nlg")
    model = nlgkit.load(tmp_path / "funds.nlg")
    row = next(model.domain.read_inputs(BOOKS / "funds_new.xlsx", model.schema)).columns
    name = list(row)[1]
    for cell in (0.052, "0.052", "-0,052"):
        with pytest.raises(InputError, match=r"could be -?0.052% or -?5.2%"):
            model.generate({**row, name: cell})
    for cell, shown in [(5.2, "5.2%"), ("0.4%", "0.4%")]:
        assert shown in model.generate({**row, name: cell})


def strict(name, xml):
    old, new = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    xml = xml.replace(f"{old}spreadsheetml/2006", f"{new}spreadsheetml")
    return name, xml.replace(f"{old}officeDocument/2006", f"{new}officeDocument")


def in_no_folder(name, xml):
    return name.removeprefix("xl/"), xml.replace("xl/", "")


def without_places(name, xml):
    return name, re.sub(r' r="\w+"', "", xml)


@pytest.mark.parametrize("change", [strict, in_no_folder, without_places])
def test_other_writers_of_xlsx(change, tmp_path):
    path = tmp_path / "a.xlsx"
    with zipfile.ZipFile(BOOKS / "funds_new.xlsx") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name).decode()))
    assert second_column(path) == CHANGES


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        (0.07, "0%", "7%"),
        (1.234, "0.0", "1.234"),
        (-1200, '"£"#,##0.00;[Red]-"£"#,##0.00', "-£1,200.00"),
        (-3, "0.0;[Red]0.0", "-3.0"),
        (-3, '0" DR";0" CR"', "-3"),
        (-3, '0" °C";-0" °C"', "-3 °C"),
        (3, "+0;-0", "+3"),
        (0.2, "-0%", "20%"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$0"),
        (0.25, "[<1]0%;0", "25%"),
        (25, "[<1]0%;0", "25"),
        (1534210, '"£"#,##0.0,,"m"', "£1,534,210"),
        (1500000, '0.0,," Mio. €"', "1500000 €"),
        (1500000, '0.0,," MW"', "1.5 MW"),
        (1500, '[>=1000]0.0," kg";0" g"', "1500"),
        (1234567, "#\\ ###\\ ##0", "1,234,567"),
        (1234567, "##\\,##\\,##0", "1,234,567"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (123456789, '0#" "##" "##" "##" "##', "01 23 45 67 89"),
        (42, '"INV-"0000', "INV-0042"),
        (2.125, '# ?/8" in"', "2.125 in"),
        (2, '[=1]"gold";[=2]"silver"', "silver"),
        (5, ";;;", None),
        (-5, "yyyy-mm-dd", None),
    ],
)
def test_a_format(stored, code, shown):
    assert show_number(stored, code) == shown


@given(
    st.integers(-(10**12), 10**12).map(lambda number: number / 1000),
    st.sampled_from(["0", "#,##0.00;(#,##0.00)", '"$"0.0,"K"', "▲0;▼0;0", "0.0E+0", "# ?/?"]),
)
def test_a_format_never_changes_the_value(value, code):
    assert read_number(show_number(value, code)).value == value


@given(st.floats(), st.lists(st.sampled_from([*'0#?,.;%"\\_*[]$/-h@', "E+", "[>1]", "General"])))
def test_any_format_gives_text_or_nothing(value, pieces):
    assert isinstance(show_number(value, "".join(pieces)), str | None)


@pytest.mark.parametrize(
    ("code", "shown"),
    [("h:mm", "13:05"), ("[$-409]h:mm AM/PM", "1:05 PM"), ("hh:mm:ss", "13:05:00")],
)
def test_a_time_of_day(code, shown):
    assert show_time(time(13, 5), code) == shown


def test_times_of_events_count_hours_even_near_midnight(read, tmp_path):
    tables = {
        "events": ["event", "arrival", "departure"],
        "said": ["text", "It is in.", "It left."],
    }
    for name, cells in tables.items():
        book = openpyxl.Workbook()
        for row in zip(["time", time(0, 5), time(1, 30)], cells, strict=True):
            book.active.append(row)
        for cell in book.active["A"]:
            cell.number_format = "h:mm"
        book.save(tmp_path / f"{name}.xlsx")
    dataset = read(tmp_path / "said.xlsx", events=tmp_path / "events.xlsx", window="5")
    assert [each.time for each in dataset.examples] == [300, 5400]


def test_a_bare_number_as_text_among_percentages_is_ambiguous(tmp_path):
    book, path = openpyxl.load_workbook(BOOKS / "funds_new.xlsx"), tmp_path / "a.xlsx"
    book.active["B2"] = "-5.2%"
    book.save(path)
    assert second_column(path) == CHANGES
    book.active["B2"] = "-0.052"
    book.save(path)
    with pytest.raises(InputError, match=r"could be -0.052% or -5.2%"):
        second_column(path)


def test_a_merged_cell_of_an_ods_file_is_true_of_each_row(read):
    assert read(BOOKS / "merged.ods").examples[1].records[0].get("make") == "Acme"


@pytest.mark.parametrize("name", ["fmt.xlsx", "fmt.xls", "fmt.ods"])
def test_a_truncated_workbook_gets_a_message(name, read, save):
    with pytest.raises(InputError, match="as a workbook"):
        read(save((BOOKS / name).read_bytes()[:3000], name))
