from pathlib import Path

import pytest

import nlgkit
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.fingerprints import with_learned
from nlgkit_phrasebook.merging import merge

CASES = sorted((Path(__file__).parent / "cases" / "tables").iterdir())
BEFORE = """\
let gap = a - b
column name: required string
column a: required number [format 0.0]
column b: optional number
column gap: optional number
+ Meet {name}. [first] [cost 1]
+ Behold {name}. [first] [cost 2]
+ It has {a}. [if a > 1] [later] [cost 1]
+ It leads by {gap}. [later] [cost 1]
"""
AFTER = """\
let gap = a - b
column name: required string [values Ash]
column a: required number [format 0.0]
column b: optional number
column gap: optional number
column c: required category
+ Meet {name}. [first] [cost 0.5]
+ ((See|Behold)) {name}. [first] [cost 0.1]
+ It has {a}. [later] [cost 1.5]
+ It is {c}. [later] [cost 1]
+ It leads by {gap}. [later] [cost 2]
"""


def book_of(text):
    return read_book(text.splitlines())


def merged(*changes, after=AFTER):
    text = "\n".join(with_learned(book_of(BEFORE)))
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return merge(text.splitlines(), book_of(after)).lines


def sentences(lines):
    return [line for line in lines if line.startswith("+")]


def test_a_book_with_no_edits_gives_what_is_learned_now():
    assert read_book(merged()) == book_of(AFTER)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_so_does_a_real_one(case):
    rows = nlgkit.read(case / "train.csv")
    model = nlgkit.train(case / "train.csv")
    result = merge(model.book().splitlines(), model.engine.book)
    assert (result.kept, result.left_out) == (0, 0)
    again = model.with_book("\n".join(result.lines))
    inputs = [each.records for each in rows.examples]
    # A refusal names a book's line by its number, and a model's by its words.
    texts = [
        [x if isinstance(x, str) else None for x in each.generate_many(inputs, return_errors=True)]
        for each in (model, again)
    ]
    assert texts[0] == texts[1]


def test_a_deleted_wording_stays_out_of_every_later_merge():
    lines = merged(("+ Behold {name}. [first] [cost 2]\n", ""))
    for _ in range(3):
        assert sentences(lines) == [x for x in sentences(AFTER.splitlines()) if "Behold" not in x]
        lines = merge(lines, book_of(AFTER)).lines


@pytest.mark.parametrize(
    "line",
    ["+ It holds {a}. [if a > 1] [later] [cost 1]", "+ It has {a}. [if a > 1] [later] [cost 9]"],
)
def test_a_changed_line_stays_in_place_of_the_learned_one(line):
    lines = merged(("+ It has {a}. [if a > 1] [later] [cost 1]", f"# Mine.\n{line}"))
    for _ in range(2):
        assert [x for x in sentences(lines) if "{a}" in x] == [line]
        assert lines[lines.index(line) - 1] == "# Mine."
        lines = merge(lines, book_of(AFTER)).lines


def test_the_users_order_stays_and_an_else_keeps_its_line():
    has, leads = sentences(BEFORE.splitlines())[2:]
    lines = merged((f"{has}\n{leads}", f"{leads}\n{has}\n+ Just {{a}}. [else]"))
    assert [x[2:9] for x in sentences(lines)[2:]] == ["It lead", "It has ", "Just {a", "It is {"]


def test_own_lines_keep_their_formats_and_expressions():
    after = AFTER.replace("a - b", "b - a").replace("format 0.0", "format times 1000")
    lines = merged(("+ Meet", "+ Mine: {a}, {gap}.\n+ Meet"), after=after)
    book = read_book(lines)
    assert (book.computed["gap"], book.columns["a"].format) == ("a - b", ("0.0",))
    assert "+ It has {a|times 1000}. [later] [cost 1.5]" in lines
    assert not any("leads" in line for line in lines)


def test_an_edited_definition_applies_to_the_new_lines():
    lines = merged(("format 0.0", "format 0.000"), ("a - b", "abs(a - b)"))
    book = read_book(lines)
    assert (book.computed["gap"], book.columns["a"].format) == ("abs(a - b)", ("0.000",))
    assert sentences(lines) == sentences(AFTER.splitlines())


def test_a_deleted_definition_takes_its_new_lines_with_it():
    gone = ["let gap = a - b", "column gap: optional number", sentences(BEFORE.splitlines())[-1]]
    lines = merged(*((each, "") for each in gone), after=AFTER.replace("leads", "wins"))
    assert not any("gap" in line for line in lines)


def test_training_with_a_book_from_nothing(cli, written):
    rows = "".join(f"{n},{7 + i},Meet {n}. It costs {7 + i}.\n" for i, n in enumerate("UVWXYZ"))
    Path("rows.csv").write_text("name,price,text\n" + rows)
    text = "column price: required number\n+ Free! [says price] [if price = 0] [later]\n"
    written(text)
    result = cli("train", "rows.csv", "--phrases", "book.txt", "-o", "m.nlg")
    assert "Kept 1 sentences of yours" in result.stdout and Path("book.txt").read_text() == text
    for model in (nlgkit.load("m.nlg"), nlgkit.train("rows.csv", phrases="m.nlg")):
        texts = model.generate_many([{"name": "Q", "price": price} for price in (0, 9)])
        assert texts == ["Meet Q. Free!", "Meet Q. It costs 9."]
    result = cli("train", "rows.csv", "--phrases", "book.txt", "--learner", "wasp", "-o", "w.nlg")
    assert "has no book" in result.stderr
