"""`[prefer ...]` in a book: a condition that steers the wording and rules none out."""

import pytest

from nlgkit import CannotSayError, InputError
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.book_file.writing import write_book

HEAD = """\
types row
column name: required string
column price: required number
column colour: optional category
"""
LINES = """\
+ {name} is just £{price}. [prefer price < 10] [cost 1]
+ {name} costs £{price}. [cost 2]
"""
BRANCHES = "+ {name} ((is just [prefer price < 10]|costs)) £{price}. [cost 1]\n"


@pytest.mark.parametrize(
    "lines",
    [
        LINES,
        BRANCHES,
        "+ {name}: £{price}. [if price > 0] [prefer price < 10] [prefer colour = red]",
    ],
)
def test_preferences_are_written_and_read_back(lines):
    book = read_book((HEAD + lines).splitlines())
    text = "\n".join(write_book(book))
    assert "[prefer price < 10]" in text
    assert text.count("[prefer price") + text.count("[prefer colour") == lines.count("[prefer")
    assert read_book(text.splitlines()) == book


@pytest.mark.parametrize("lines", [LINES, BRANCHES])
def test_a_preference_steers_the_choice(written, lines):
    model = written(HEAD + lines)
    assert model.generate({"name": "Fenn", "price": 9}) == "Fenn is just £9."
    assert model.generate({"name": "Fenn", "price": 10}) == "Fenn costs £10."


def test_a_preference_refuses_no_row_that_a_condition_would(written):
    book = HEAD + "+ {name} is £{price}. [prefer price < 10] [prefer colour = red] [cost 1]\n"
    row = {"name": "Fenn", "price": 50}
    assert written(book).generate(row) == "Fenn is £50."
    with pytest.raises(CannotSayError):
        written(book.replace("[prefer", "[if")).generate(row)


def test_a_preference_that_holds_does_not_excuse_a_condition(written):
    model = written(HEAD + LINES.replace("[prefer", "[if colour = red] [prefer"))
    assert model.generate({"name": "Fenn", "price": 9, "colour": "blue"}) == "Fenn costs £9."


@pytest.mark.parametrize(
    ("clause", "message"),
    [("[prefer prise < 10]", "Did you mean 'price'"), ("[prefer price]", "Write it like")],
)
def test_a_bad_preference_is_explained(written, clause, message):
    with pytest.raises(InputError, match=message):
        written(HEAD + "+ {name} is £{price}. " + clause)


def test_a_branch_with_a_penalty_is_the_last_choice(written):
    lines = HEAD + "+ {name} ((is just [penalty 3]|costs [if price > 5])) £{price}. [cost 1]\n"
    model, book = written(lines), read_book(lines.splitlines())
    assert model.generate({"name": "Jug", "price": 9}) == "Jug costs £9."
    assert model.generate({"name": "Jug", "price": 2}) == "Jug is just £2."
    assert read_book(list(write_book(book))) == book
    with pytest.raises(InputError, match="whole number"):
        written(lines.replace("penalty 3", "penalty high"))
