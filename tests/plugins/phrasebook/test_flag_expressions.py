"""The functions that look into a list of codes, or at an empty cell."""

import pytest

from nlgkit import InputError, Number
from nlgkit_phrasebook.expressions import compile_expression


def value(source, **row):
    return compile_expression(source).evaluate(row)


@pytest.mark.parametrize("cell", [("bar", "Pool"), "bar,pool", "BAR; Pool", "bar + pool"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('has(extras, "pool")', "yes"),
        ('has(extras, "Pool")', "yes"),
        ('has(extras, "gym")', None),
        ('has(extras, "poo")', None),
        ('besides(extras, "bar", "gym")', ("pool",)),
        ('besides(extras, "pool", "bar")', None),
        ('named(extras, "pool", "a Lido", "gym", "a gym", "bar", "a pub")', ("a pub", "a Lido")),
        ('named(extras, "bar", "a pub")', None),
        ('named(extras, "bar", "a pub", "pool")', None),
    ],
)
def test_the_items_of_a_list_or_of_a_cell(source, expected, cell):
    assert value(source, extras=cell) == expected


@pytest.mark.parametrize("source", ['has(a, "x")', 'besides(a, "x")', 'named(a, "x", "y")'])
def test_an_empty_cell_has_no_items(source):
    assert value(source) is None


def test_only_an_empty_cell_is_missing():
    assert value("missing(`the fee`)") == "yes"
    assert value("missing(fee)", fee=Number.of(0)) is None
    assert value("missing(fee)", fee="no") is None
    assert compile_expression("missing(`the fee`)").names == ("the fee",)


@pytest.mark.parametrize(
    "source", ["has(a)", "besides()", "named()", "missing()", "missing(a, b)", "missing(a + 1)"]
)
def test_wrong_arguments_are_refused(source):
    with pytest.raises(InputError):
        compile_expression(source)


def test_a_book_can_use_them(written):
    model = written("""\
types row
let no_fee = missing(fee)
let pool = has(extras, "pool")
column name: required string
column fee: required number
column extras: optional string
column no_fee: required category
column pool: required category
+ {name} ((costs £{fee}|is free [says no_fee = yes])). [first] [cost 1]
+ Guests can swim. [says pool = yes] [later] [cost 1]
""")
    assert model.generate({"name": "Fenn", "fee": 4, "extras": "bar"}) == "Fenn costs £4."
    row = {"name": "Fenn", "fee": "", "extras": "bar, pool"}
    assert model.generate(row) == "Fenn is free. Guests can swim."


@pytest.mark.parametrize(
    ("source", "holds"),
    [("a < 5", False), ("a <= 5", True), ("a == b - 2", True), ("a > b", False), ("c > 0", False)],
)
def test_a_comparison_gives_yes_or_nothing(source, holds):
    assert value(source, a=Number.of(5), b=Number.of(7)) == ("yes" if holds else None)
