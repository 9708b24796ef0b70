from datetime import date
from decimal import ROUND_HALF_UP, localcontext

import pytest
from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_decimal
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import InputError, Number
from nlgkit.records import plain_value, spell
from nlgkit_phrasebook.book import Column
from nlgkit_phrasebook.formats.filters import writer
from nlgkit_phrasebook.lexicon import Lexicon
from nlgkit_phrasebook.parsing.value_reading import ValueReader


@pytest.fixture(scope="module")
def write(registry):
    def write(format, value, language="en"):
        return writer(format.split("|"), Lexicon(registry.language(language), {}))(value)

    return write


# These lose nothing, so each is also read back.
EXACT = [
    ("1,000.00", "1234.50", "1,234.50"),
    ("1.000,#", "-1234.5", "-1.234,5"),
    ("0.00?", "3", "3"),
    ("0.*", "1.10", "1.10"),
    ("0.*", "2B", "2B"),
    ("00", "7", "07"),
    ("minus −|0", "-4", "−4"),
    ("times 100|0.#", "0.052", "5.2"),
    ("compact|round 0.1|0.0", "2500000000", "2.5 billion"),
    ("words", "21", "twenty-one"),
    ("words|ordinal", "3", "third"),
    ("ordinal", "112", "112th"),
    ("duration", "125", "2 hours 5 minutes"),
    ('duration "H:mm"', "125", "2:05"),
    ('duration "H h mm?" " " "long"', "45", "45 minutes"),
    ('duration "quarters"', "105", "1¾ hours"),
    ('seconds|duration "padded"', "3847", "1 hr 04 min 07 sec"),
    ('seconds|duration "H:mm:ss"', "125", "2:05"),
    ("times 60|duration", "1.5", "1 hour 30 minutes"),
    ("words|from 10|0", "9", "nine"),
    ('times 100|0|after "p"|from 1|0.00|before "£"', "0.5", "50p"),
    ('times 100|0|after "p"|from 1|0.00|before "£"', "1.25", "£1.25"),
    ("ordinal|1,000", "1394", "1,394th"),
    ('time h.mm?am|except "12:00" "noon"', "12:00", "noon"),
    ("fraction|0.#", "2.5", "2½"),
    ("round 100|over|0", "1250", "1200"),
    ("turned", "Holt, Ana", "Ana Holt"),
    ('mask "## ##"', "AB12", "AB 12"),
    ("date EEEE do MMMM y", "2027-03-02", "Tuesday 2nd March 2027"),
    ("date dd/MM/yy", "2027-03-02", "02/03/27"),
    ("time h:mm am", "00:05", "12:05 am"),
    ("time h.mm?am", "19:00", "7pm"),
    ("time Hhmm?", "19:00", "19h"),
    ("spaced", "salt_lake", "salt lake"),
    ("plural", "mug", "mugs"),
    ("article", "awning", "an awning"),
]
LOSSY = [
    ("round 5|0", "12.5", "15"),
    ("round 1|0", "-0.3", "0"),
    ("size|0.0", "-2", "2.0"),
    ("compact|round 0.1|0.0", "999990000", "1.0 billion"),
    ("times 0.001|round 1|0", "30", None),
    ("0", "ask us", None),
    ("words", "2.5", None),
    ("date d MMMM", "2027-02-30", None),
    ("time HH:mm", "25:00", None),
    ("duration", "01:00:05", "1 hour 5 seconds"),
    ('duration "decimal"', "150", "2.5 hours"),
    ('mask "## ##"', "AB123", "AB123"),
    ("round 100|under|0", "1210", "1300"),
    ("round 100|over|0", "1200", None),
    ("round 10|down|0", "1969", "1960"),
    ("words|from 10|0.#", "2.5", "2.5"),
    ("initials", "Ana van Berg", "A. van Berg"),
    ("ending", "4000 1234 5678", "5678"),
    ("full", "Thu", "Thursday"),
    ("first", "Ana van der Berg", "Ana"),
    ("last", "Ana van der Berg", "van der Berg"),
    ("lower", "Red USB iPhone", "red USB iPhone"),
    ("title", "new york", "New York"),
]


@pytest.mark.parametrize(("format", "cell", "text"), EXACT + LOSSY)
def test_writing(write, format, cell, text):
    assert write(format, plain_value(cell)) == text


def test_the_digits_before_an_exponent_are_no_decimals(write):
    assert write("0.00", Number(33.2, "3.320E+01")) == "33.20"
    assert write("0.*", Number(1200, "1.2E+3")) == "1200"
    assert write("0.*", Number(1.1, "1.10EUR")) == "1.10"


@pytest.mark.parametrize(("format", "cell", "text"), EXACT)
def test_reading(registry, format, cell, text):
    lexicon = Lexicon(registry.language("en"), {})
    assert spell(ValueReader(Column("x"), tuple(format.split("|")), lexicon).read(text)) == cell


@pytest.mark.parametrize(("items", "text"), [("a", "a"), ("ab", "a & b"), ("abc", "a, b, and c")])
def test_lists(write, items, text):
    assert write('list ", " ", and " " & "', tuple(items)) == text


@pytest.mark.parametrize(
    "format",
    [
        "rond 5",
        "round x",
        "times -1",
        "round nan",
        'duration "x"',
        "from x",
        "from 9|from 2",
        'except "1"',
        'duration "long" " " "x"',
    ],
)
def test_a_wrong_filter_is_refused(write, format):
    with pytest.raises(InputError):
        write(format, Number.of(1))


@given(st.integers(1, 10**12), st.sampled_from([("en", "1,000.00"), ("de", "1.000,00")]))
def test_digits_are_as_babel_writes_them(write, thousandths, case):
    (language, pattern), amount = case, thousandths / 1000
    with localcontext(rounding=ROUND_HALF_UP):
        expected = format_decimal(amount, "#,##0.00", locale=language)
    assert write(f"round 0.01|{pattern}", Number.of(amount), language) == expected


@given(st.integers(2, 999), st.sampled_from([10**6, 10**9]), st.sampled_from(["en", "de", "fr"]))
def test_scales_are_as_babel_writes_them(write, count, scale, language):
    expected = format_compact_decimal(count * scale, format_type="long", locale=language)
    assert write("compact|0", Number.of(count * scale), language) == expected.replace("\xa0", " ")


@given(st.dates(date(1900, 1, 1)), st.sampled_from(["en", "de", "fr", "cs"]))
def test_dates_are_as_babel_writes_them(write, day, language):
    expected = format_date(day, "EEEE d MMMM y", locale=language)
    assert write("date EEEE d MMMM y", day.isoformat(), language) == expected
