import pytest

from nlgkit import Field, InputError, Number, Record
from nlgkit.records import spell
from nlgkit_phrasebook.expressions import compile_expression

ROW = {"a": Number.of(6), "b": Number.of(4), "net income": Number.of(0.1), "score": "3-1"}
ROW |= {
    "from": "23:30",
    "to": "00:15",
    "day": "2027-02-27",
    "end": "2027-03-01",
    "tags": ("x", "y"),
    "marks": ("4", "5"),
}
ROW["items"] = tuple(Record("items", (Field("qty", Number.of(n)),)) for n in (2, 5))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("(a - b) / b * 100", "50"),
        ("abs(b - a) + -min(a, b) + max(a, b)", "4"),
        ("`net income` + 0.2", "0.3"),
        ('part(score, "#-#", 2)', "1"),
        ("count(tags)", "2"),
        ("total(marks)", "9"),
        ('total(items, "qty")', "7"),
        ("minutes(`from`, to)", "45"),
        ("clock(`from`, 40)", "00:10"),
        ("days(day, end)", "2"),
        ("day(day, 2)", "2027-03-01"),
        ("month(day, 13)", "2028-03-27"),
        ('years("2000-03-02", end) + year(end)', "2053"),
        ('seconds("1:00:05") - seconds("2:30")', "3455"),
        ('side("20:00 - 05:00", 2)', "05:00"),
        ("or_zero(a) + or_zero(none)", "6"),
        ("minutes(`from`, to) / 60 + months(day, month(day, 14))", "14.75"),
        ('piece("4 Mill Lane, York", 2, 2)', "York"),
        ("round(-2.5)", "-3"),
        ("none > 1 or a > 5", "yes"),
        ("weekend(day)", "yes"),
    ],
)
def test_values(source, expected):
    assert spell(compile_expression(source).evaluate(ROW)) == expected


@pytest.mark.parametrize(
    "source",
    ["a / 0", "a + none", "score * 99", '"x" * a', "1e308 * 10", "day(day, 1e9)",
     'part(score, "#:#", 1)', 'part(score, "#-#", 3)', "none > 1 or a > 6", "weekend(end)"],
)  # fmt: skip
def test_what_cannot_be_computed_is_empty(source):
    assert compile_expression(source).evaluate(ROW) is None


@pytest.mark.parametrize(
    "source",
    ["a ** b", "a.value", "tags[0]", "len(tags)", "lambda: a", "[a for a in tags]", "a if b else a",
     "a < b < 3", "abs()", "min(a)", "days(day)",
     "min(*tags)", "max(a, **b)", 'f"{a}"', "(x := a)", "net income", "", "a\0",
     "a + " * 250 + "a", "-" * 999 + "a", "(" * 149 + "a"],
)  # fmt: skip
def test_only_listed_operations_of_a_limited_length_are_read(source):
    with pytest.raises(InputError):
        compile_expression(source)


def test_the_minutes_between_times_are_a_number():
    assert compile_expression("minutes(`from`, to)").evaluate(ROW) == Number.of(45)


def test_names_are_listed_once():
    assert compile_expression("a * `net income` - abs(a)").names == ("a", "net income")
