"""Inferring types and roles, and reading rows by them."""

import json
from datetime import date
from decimal import Decimal

import numpy
import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import Field, InputError, Number, Record, String
from nlgkit.records import to_json
from nlgkit_table import notation
from nlgkit_table.dates import read_date
from nlgkit_table.numbers import read_number


@pytest.fixture
def column(read):
    """The values of one column. Each text quotes its cell, unless texts are given."""

    def values(cells, texts=None, name="x", **options):
        texts = texts or [f"We know of {cell} here." for cell in cells]
        rows = [{name: c, "other": "z", "text": t} for c, t in zip(cells, texts, strict=True)]
        return [each.records[0].get(name) for each in read(rows, **options).examples]

    return values


@pytest.fixture(scope="module")
def shop(read):
    rows = [
        {
            "Name": name,
            "Unit Price": price,
            "colour": "Red",
            "parking": parking,
            "extras": extras,
            "stop.1": "Ely",
            "stop.2": "Hull",
            "text": f"{name} costs {price} today.",
        }
        for name, price, parking, extras in [
            ("Aromi", "1.44", "yes", "wifi; pool"),
            ("Bibo", "2.50", "no", "pool; bar; wifi"),
            ("Cotto", "3", "", "wifi"),
        ]
    ]
    return read(rows).schema


def fields(records):
    return [(each.name, each.value) for each in records[0].fields]


@pytest.mark.parametrize(
    ("cell", "value", "text"),
    [
        ("1,000,000", 1e6, "1,000,000"),
        ("1.234,50 €", 1234.5, "1,234.50 €"),
        ("1\u202f234,5", 1234.5, "1,234.5"),
        ("12,34,567", 1234567, "12,34,567"),
        ("1'234.5", 1234.5, "1,234.5"),
        ("−3", -3, "-3"),
        ("(3.50)", -3.5, "-3.50"),
        ("-£20", -20, "-£20"),
        ("36,5%", 36.5, "36.5%"),
        ("0,125", 0.125, "0.125"),
        ("220 Kč", 220, "220 Kč"),
        ("1.2E+3", 1200, "1.2E+3"),
        ("１２", 12, "12"),
    ],
)
def test_numbers(cell, value, text):
    assert read_number(cell) == Number(value, text)


@pytest.mark.parametrize("cell", ["007", "155 00", "1.2.3", "£20-25", "12 kg", "1e999", ".", "inf"])
def test_no_numbers(cell):
    assert read_number(cell) is None


@given(st.text("0123456789.,-+()eE£% '/:TMay", max_size=14))
def test_any_cell_is_a_number_or_a_date_or_neither(cell):
    if number := read_number(cell):
        assert read_number(number.text) == number
    if moment := read_date(cell, "day-first"):
        assert read_date(moment.isoformat()) == moment


def test_the_decimal_mark_comes_from_the_column_or_the_option(column):
    assert column(["1.200", "3,5"]) == [Number(1200, "1,200"), Number(3.5, "3.5")]
    assert column(["1,200", "3.5"]) == [Number(1200, "1,200"), Number(3.5, "3.5")]
    assert column(["1,200", 1.125], decimal="comma") == [Number(1.2, "1.200"), Number.of(1.125)]


def test_a_stray_in_a_number_column_is_a_category(column):
    assert column(["1", "2", "3", "on request", "NA"])[3:] == ["on request", None]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ["007", "104"]),
        ("Zip code", ["90210", "10001"]),
        ("homePhone", ["5550100", "5550101"]),
        ("x", [f"29136151{i}" for i in range(5)]),
    ],
)
def test_codes_are_strings(name, cells, column):
    assert column(cells, name=name) == [String(cell) for cell in cells]


def test_dates(column):
    cells = ["2021-05-03", "May 3, 2021", "3rd May 2021", "03-May-21", "3.5.2021", "2021年5月3日"]
    cells += ["2021/5/3 00:00:00", date(2021, 5, 3), "44319"]
    cells.append(numpy.datetime64("2021-05-03", "ns"))
    assert set(column(cells)) == {"2021-05-03"}
    assert column(["44319"], ["It opened on 3 May 2021."]) == ["2021-05-03"]
    assert column(["44319"], ["It had 44,319 guests in 2021."]) == [Number.of(44319)]
    assert column(["03/05/2021", "25/05/2021"])[0] == "2021-05-03"
    assert column(["03/05/2021 2:30 PM"], dates="month-first") == ["2021-03-05 14:30"]
    assert column(["1.2.10", "May 2021"], types="x=date") == ["1.2.10", "May 2021"]


def test_booleans(column):
    assert column(["Yes", "TRUE", "Y", "n", False]) == ["yes", "yes", "yes", "no", "no"]
    assert column(["1", "0"], ["It has a garage.", "It has no garage."]) == ["yes", "no"]
    assert column(["1", "0"]) == [Number.of(1), Number.of(0)]
    assert column(["N", "S", "N", "S"]) == ["N", "S", "N", "S"]


def test_names_are_strings_and_categories_have_one_spelling(column):
    assert column(["red", "Red", "red", "blue", "blue"]) == ["red"] * 3 + ["blue"] * 2
    texts = ["Berg's shot went in.", "A goal by Holm today."]
    assert column(["Anna Berg", "Eva Holm"], texts) == [String("Anna Berg"), String("Eva Holm")]


@pytest.mark.parametrize("cell", ["{}, {}", "{}; {}", "{}|{}", "['{}', '{}']", '["{}","{}"]'])
def test_lists(cell, column):
    cells = [cell.format("wifi", "pool"), cell.format("bar", "wifi"), "wifi"]
    texts = ["It has wifi and pool.", "It has bar and wifi.", "It only has wifi."]
    found = column(cells, texts, types="other=category")
    assert [tuple(map(notation.spell, each)) for each in found] == [
        ("wifi", "pool"),
        ("bar", "wifi"),
        ("wifi",),
    ]


def test_a_comma_alone_makes_no_list(column):
    assert column(["Smith, Jones", "Acme"]) == [String("Smith, Jones"), String("Acme")]
    texts = ["Anna Berg won today.", "Eva Holm won today."]
    assert column(["Berg, Anna", "Holm, Eva"], texts)[0] == String("Berg, Anna")
    assert column(["1, 2", "3"], types="x=list")[0] == (Number.of(1), Number.of(2))


def test_nested_objects_become_dotted_columns(read):
    row = {"at": {"city": "Ely"}, "leg": [{"km": 5}, {"km": 9}], "text": "A trip from Ely."}
    assert [name for name, _ in fields(read([row]).examples[0].records)] == [
        "at.city",
        "leg.km.1",
        "leg.km.2",
    ]


def test_the_text_is_the_column_that_says_the_others(read):
    rows = [
        {
            "名": name,
            "link": f"https://example.org/a/very/long/address/of/{name}",
            "memo": "Ask the warehouse before you promise anything",
            "介绍": f"{name}是一家位于{city}的餐厅。",
            "城": city,
        }
        for name, city in [("金龙", "北京"), ("白云", "上海")]
    ]
    assert read(rows).examples[0].text == "金龙是一家位于北京的餐厅。"
    assert read(rows, text="MEMO").examples[0].text.startswith("Ask")
    assert [n for n, _ in fields(read(rows, columns="介绍,城").examples[0].records)] == ["城"]


def test_a_second_text_is_no_fact(read):
    row = {"name": "Aromi", "food": "Thai", "text": "Aromi serves Thai food."}
    dataset = read([row | {"german": "Bei Aromi isst man Thai."}])
    assert "Columns not used: german." in dataset.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "txet"}, "Did you mean 'text'"),
        ({"types": "x=int"}, "Unknown type"),
        ({"types": "y=number"}, "Unknown column"),
        ({"types": "number"}, "COLUMN=TYPE"),
        ({"columns": "text"}, "no column of facts"),
    ],
)
def test_wrong_options(options, message, column):
    with pytest.raises(InputError, match=message):
        column(["a"], **options)


def test_a_new_row_is_read_as_training_was(shop, table):
    row = {"PARKING": True, "text": "Old.", " unit_price": "1,38", "colour": "RED", "extra": 1}
    assert fields(table.records(row | {"name": 7, "extras": "", "stop.2": None}, shop)) == [
        ("Name", String("7")),
        ("Unit Price", Number(1.38, "1.38")),
        ("colour", "Red"),
        ("parking", "yes"),
    ]


def test_values_of_python_and_numpy(shop, table):
    for price in (2.5, Decimal("2.5"), numpy.float32(2.5)):
        assert fields(table.records({"unit price": price}, shop))[0][1] == Number(2.5, "2.5")
    assert fields(table.records({"unit price": numpy.float32(1.1)}, shop))[0][1].text == "1.1"
    assert fields(table.records({"parking": numpy.True_}, shop)) == [("parking", "yes")]
    assert len(fields(table.records({"name": "A", "unit price": float("nan")}, shop))) == 1
    for extras in (["wifi", "bar"], numpy.array(["wifi", "bar"]), "wifi|bar"):
        assert fields(table.records({"extras": extras}, shop)) == [("extras", ("wifi", "bar"))]


def test_a_further_numbered_column_is_not_dropped(shop, table):
    found = fields(table.records({"stop.3": "York", "Stop 1": "Ely"}, shop))
    assert found == [("stop.1", "Ely"), ("stop.3", "York")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"Name": "A", "color": "red"}, "'color' looks like a misspelling of 'colour'"),
        ({"nmae": "A", "colour": "red"}, "misspelling of 'Name'"),
        ({"weight": 3}, "None of the columns"),
        ({"name": "A", "NAME": "B"}, "same column"),
        ("Aromi", "Write it as"),
        ({"name": " "}, "no value in any column"),
        (3, "must map columns"),
    ],
)
def test_a_wrong_row_is_named(row, message, shop, table):
    with pytest.raises(InputError, match=message):
        table.records(row, shop)


def test_records_survive_showing_and_json(shop, table):
    row = {"name": "O'Neil, (Jr)", "unit price": 2.5, "extras": ["wifi", "bar"]}
    records = table.records(row, shop)
    assert table.records(table.show(records, shop), shop) == records
    assert table.records(json.loads(json.dumps(to_json(records[0]))), shop) == records
    assert table.records(records, shop) == records


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "extras", "type", "fields", "records"]), inner)
    ),
    max_leaves=6,
)


@given(row=JSON)
def test_any_json_gives_records_or_an_input_error(row, shop, table):
    try:
        records = table.records(row, shop)
    except InputError:
        return
    assert records and all(isinstance(each, Record) for each in records)


@pytest.mark.parametrize(
    ("text", "act", "slots"),
    [
        ("name[A, B], top rating[5 (of 5)]", "row", [("name", "A, B"), ("top rating", "5 (of 5)")]),
        ("inform(name[Aromi], food[Thai])", "inform", [("name", "Aromi"), ("food", "Thai")]),
        ("inform(name='McDonald's', n=1,000)", "inform", [("name", "McDonald's"), ("n", "1,000")]),
        ('inform(name="a, b=c")', "inform", [("name", "a, b=c")]),
        ("ask(colour)", "ask", [("colour", None)]),
        ("?ask(colour[])", "?ask", [("colour", None)]),
        ("bye()", "bye", []),
        ("size=dont_care", "row", [("size", "dont_care")]),
        ("compare(n=A, B; p=5; n=C)", "compare", [("n", "A, B"), ("p", "5"), ("n", "C")]),
    ],
)
def test_notations(text, act, slots):
    assert notation.parse(text) == [(act, slots)]


@given(st.text("ab =,;[]()'\"\\?", max_size=25))
def test_any_text_gives_acts_or_an_input_error(text):
    try:
        assert notation.parse(text)
    except InputError:
        assert not notation.is_notation(text)


@given(st.text("ab1 =,;[]()'\"\\", min_size=1).filter(lambda value: value == value.strip()))
def test_any_value_survives_writing(value):
    written = notation.write([Record("act", (Field("x", value), Field("y", None)))])
    assert notation.parse(written) == [("act", [("x", value), ("y", None)])]


@pytest.mark.parametrize("cell", ["Paris(France)", "https://example.org/?item=3"])
def test_a_fact_that_looks_like_a_notation(cell, column):
    assert column([cell]) == [String(cell)]


def test_a_column_of_acts(read, table, save):
    rows = [
        {"da": "inform(name='Café Ost', open=TRUE)", "text": "Café Ost is open."},
        {"da": "inform(name='Bar West', open=no)", "text": "Bar West is shut."},
        {"da": "inform(name=dont_care)", "text": "Any place will do."},
        {"da": "?request(name)", "text": "Which place is it?"},
    ]
    dataset = read(rows)
    assert [fields(each.records)[-1] for each in dataset.examples] == [
        ("open", "yes"),
        ("open", "no"),
        ("name", "dont_care"),
        ("name", None),
    ]
    expected = (Record("inform", (Field("name", String("Nord")), Field("open", "no"))),)
    line = "inform(name=Nord, open=N)"
    for row in (line, {"DA": line}, {"name": "Nord", "open": False}):
        assert table.records(row, dataset.schema) == expected
    for content in (f"{line}\n", f"da\n{line}\n", f'id,da\n1,"{line}"\n'):
        assert [each.records for each in table.read_inputs(save(content), dataset.schema)] == [
            expected
        ]


@pytest.mark.parametrize(
    ("year", "cell", "expected"),
    [
        ("1960", "25/03/55", "1955-03-25"),
        ("1960", "25-Mar-55", "1955-03-25"),
        ("1960", "25/03/05", "2005-03-25"),
        ("2040", "25/03/74", "2074-03-25"),
        ("1850", "25/03/55 14:30", "1855-03-25 14:30"),
        ("1960", "25/03/55 14:30 +0100", "1955-03-25 14:30"),
        ("1960", "25/03/2055", "2055-03-25"),
        ("1960", "44319", "2021-05-03"),
        ("1910", "29/02/00", "2000-02-29"),
        ("9999", "25/03/20", "2020-03-25"),
        ("81", "25-Mar-55", "1955-03-25"),
        ("21", "25/03/55", "2055-03-25"),
    ],
)
def test_a_two_digit_year_is_the_nearest_to_the_training_years(read, table, year, cell, expected):
    rows = [{"born": f"{day}/04/{year}", "text": f"Born on {day} April."} for day in (13, 20, 28)]
    schema = read(rows, text="text").schema
    assert table.records({"born": cell}, schema)[0].get("born") == expected


def test_a_column_saved_without_its_years_reads_1969_to_2068(read, table):
    schema = read([{"born": "13/04/1950", "text": "Born in April."}], text="text").schema
    del schema.details["columns"]["born"]["year"]
    for cell, year in {"25/03/69": "1969", "25-Mar-69": "1969", "25-Mar-68": "2068"}.items():
        assert table.records({"born": cell}, schema)[0].get("born") == f"{year}-03-25"


@pytest.mark.parametrize(
    "cell",
    [
        *["25/03/74", "25.03.74", "25-Mar-74", "25-March-74", "25/Mar/74", "25Mar74", "25MAR1974"],
        *["Mar 25, 74", "25 Mar '74", "25. März 1974", "25. Mrz 74", "Montag, 25. MAERZ 1974"],
        *["lundi 25 mars 1974", "25-mars-74", "25 de marzo de 1974", "25-mrt-74", "25 maart 1974"],
        *["segunda-feira, 25 de março de 1974", "25 marca 1974 r.", "25. března 1974"],
        *["25 марта 1974 г.", "1974. március 25.", "25. maaliskuuta 1974", "25 Mart 1974"],
    ],
)
def test_one_date_in_many_spellings(cell, column):
    assert column([cell], ["It was early in the spring."], text="text") == ["1974-03-25"]


def test_a_weekday_that_looks_like_a_month():
    for cell in ("mar. 2 nov. 2021", "mar, 2 nov 2021", "martes, 2 de noviembre de 2021"):
        assert read_date(cell).date() == date(2021, 11, 2)


@pytest.mark.parametrize(
    ("locale", "text", "expected"),
    [
        (
            "de",
            "{} öffnet am {.day}.{.month}. in der Stadt.",
            "Zeta öffnet am 24.12. in der Stadt.",
        ),
        ("it", "{} apre il {} nella città.", "Zeta apre il 24 dicembre 2022 nella città."),
    ],
)
def test_a_named_month_is_reworded_or_copied_as_the_texts_do(locale, text, expected):
    def row(name, day):
        cell = format_date(day, "long", locale)
        said = text.format(name, day, day) if locale == "de" else text.format(name, cell)
        return {"name": name, "opens": cell, "text": said}

    rows = [row(f"Casa {chr(65 + n)}lo", date(2021, 1 + n % 11, 3 + n)) for n in range(20)]
    assert nlgkit.train(rows).generate(row("Zeta", date(2022, 12, 24))) == expected


@pytest.mark.parametrize("locale", ["de", "es", "fr", "it", "nl", "pl", "pt", "sv", "cs", "ru"])
@pytest.mark.parametrize("length", ["medium", "long", "full"])
def test_dates_as_cldr_writes_them(locale, length):
    days = [date(2021, month, 12 + month) for month in range(1, 13)]
    assert [read_date(format_date(day, length, locale), "day-first").date() for day in days] == days


@pytest.mark.parametrize(
    "cell", ["Mai 2021", "12 Marsh Lane 2020", "3 sets 21", "Marta 3 Jul 2021", "Route 12, 1974"]
)
def test_words_and_numbers_that_are_no_date(cell):
    assert read_date(cell) is None


@pytest.mark.parametrize(
    ("cell", "offset"),
    [
        ("Mon May 03 2021 08:00:00 GMT+0200", "+02:00"),
        ("Mon May 03 2021 08:00:00 GMT+0200 (Central European Summer Time)", "+02:00"),
        ("Mon May 03 2021 08:00:00 GMT-0500 (CDT)", "-05:00"),
        ("May 3, 2021, 8:00 AM GMT+2", "+02:00"),
        ("2021-05-03 8:00 AM UTC+05:30", "+05:30"),
        ("3.5.2021 08:00 (UTC−3)", "-03:00"),
        ("03-May-21 08:00 GMT+0200", "+02:00"),
        ("le 3 mai 2021 à 08:00 UTC+2", "+02:00"),
        ("Mon, 03 May 2021 08:00:00 +0200", "+02:00"),
    ],
)
def test_an_offset_from_gmt_has_its_own_sign(cell, offset):
    assert read_date(cell).isoformat() == f"2021-05-03T08:00:00{offset}"


def test_the_texts_tell_the_century_of_the_training_dates(column):
    cells, texts = ["25/03/55", "13-Apr-48"], ["She was born in 1955.", "He was born in 1948."]
    assert column(cells, texts) == ["1955-03-25", "1948-04-13"]


@pytest.mark.parametrize(
    ("value", "spelling"),
    [
        (numpy.float32(33.2), "33.2"),
        (numpy.float16(0.1), "0.1"),
        (float(numpy.float32(33.2)), "33.2"),
        (numpy.uint8(7), "7"),
        (1234567.125, "1234567.125"),
        (101.515625, "101.515625"),
        (1 / 3, "0.333333333333333"),
        (0.00005, "0.00005"),
        (Decimal("0E-8"), "0"),
        (Decimal("0E-18"), "0"),
        (Decimal("-0.00"), "0.00"),
        (Decimal("1E-7"), "0.0000001"),
        (Decimal("1.2E+3"), "1200"),
        (Decimal("12.50"), "12.50"),
        (Decimal("33.20000000"), "33.2"),
    ],
)
def test_a_number_from_python_is_spelt_as_a_person_would(value, spelling, column):
    assert column([value]) == [Number(float(spelling), spelling)]


def test_float32_columns_keep_their_digits(read):
    import pandas
    import polars

    prices = [33.2, 123456.7, 1234.56, None]
    cells = {"x": prices, "n": [1, 2, 3, 4], "text": ["That is the price."] * 4}
    frames = [pandas.DataFrame(cells).astype({"x": kind}) for kind in ("float32", "Float32")]
    frames.append(polars.DataFrame(cells, schema_overrides={"x": polars.Float32}))
    for frame in frames:
        found = [each.records[0].get("x") for each in read(frame).examples]
        assert found == [each and Number.of(each) for each in prices]
