import pytest
from babel.numbers import format_decimal

from nlgkit.numerals import amounts


@pytest.mark.parametrize(
    ("numeral", "values"),
    [
        ("12", [12]),
        ("1,250", [1250, 1.25]),
        ("1.250", [1.25, 1250]),
        ("0,125", [0.125]),
        (".5", [0.5]),
        ("1,250.75", [1250.75]),
        *((each, []) for each in ["", ".", "5.", "1,2,3", "1,234 567", "-3", "9" * 400]),
    ],
)
def test_every_reading_is_given_and_the_point_comes_first(numeral, values):
    assert [each.value for each in amounts(numeral)] == values


@pytest.mark.parametrize("locale", ["en", "de", "de_CH", "fr", "cs", "en_IN"])
@pytest.mark.parametrize("value", [7.5, 1234.25, 98765432.5, 1000000])
def test_what_babel_writes_is_read_back(locale, value):
    assert [each.value for each in amounts(format_decimal(value, locale=locale))] == [value]
