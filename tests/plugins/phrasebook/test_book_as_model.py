import pickle
import re
from itertools import product
from pathlib import Path

import pytest

import nlgkit

ROOT = Path(__file__).parents[3]
CASES = sorted((Path(__file__).parent / "cases" / "tables").iterdir())
HEAD = """\
language en
column name: required string
column a: optional number
column b: optional number
column wifi: optional
"""


def text_or_none(model, row):
    try:
        return model.generate(row)
    except nlgkit.CannotSayError:
        return None


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_an_exported_book_writes_its_models_texts(cli, case):
    nlgkit.train(case / "train.csv").save("m.nlg")
    cli("phrases", "export", "m.nlg", "-o", "book.txt")
    for options in ([], ["--vary", "--variants", 3]):
        runs = [cli("generate", each, case / "new.csv", *options) for each in ("m.nlg", "book.txt")]
        assert runs[0].stdout.strip() and runs[0].stdout == runs[1].stdout
    book = Path("book.txt").read_text("utf-8")
    assert cli("phrases", "export", "book.txt").stdout == book
    assert len(book.splitlines()) <= 120


def test_a_book_keeps_the_options_and_the_selector(written):
    harbour = ROOT / "docs" / "examples" / "harbour"
    model = nlgkit.train(
        harbour / "comments.csv", events=harbour / "events.csv", options={"partial": True}
    )
    book = written(model.book())
    assert (book.options, book.schema) == (model.options, model.schema)
    assert book.selection.probabilities == model.selection.probabilities


def test_the_manuals_book_writes_what_the_manual_shows(cli):
    page = (ROOT / "docs" / "book.md").read_text("utf-8")
    for name, text in re.findall(r"`(\w+\.\w+)`:\n\n```\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text, "utf-8")
    shown = re.findall(r"```console\n\$ nlgkit (.*?)\n(.*?)```", page, re.DOTALL)
    assert shown
    for command, output in shown:
        assert cli(*command.split()).stdout.strip() == output.strip()


def test_comments_and_line_numbers_survive_saving(written, tmp_path):
    text = HEAD + "# Ours.\nphrase is = ((is|was))\n+ {name} {@is} here.\n"
    written(text).save(tmp_path / "m.nlg")
    model = pickle.loads(pickle.dumps(nlgkit.load(tmp_path / "m.nlg")))
    assert model.book().startswith(text)
    assert model.parse("Ash was here.") == model.records({"name": "Ash"})


def test_a_book_saved_on_windows(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text(HEAD + "+ {name} is café.\n", "utf-8-sig", newline="\r\n")
    assert nlgkit.load(path).generate({"name": "Ash"}) == "Ash is café."
    path.write_text(HEAD + "+ {name} is café.\n", "cp1252")
    with pytest.raises(nlgkit.InputError, match="Save it as UTF-8"):
        nlgkit.load(path)


def test_types_are_taken_from_how_a_column_is_used(written):
    model = written(
        "language en\ncolumn n: required\ncolumn day: required\ncolumn wifi: required\n"
        "column tags: required list\n"
        '+ {n} big [if n > 5] on {day|date d MMMM}: {tags|list ", " " and "}.\n'
        "+ No wifi. [says wifi = no]\n"
    )
    row = {"N": "1,200", "day": "May 3, 2021", "wifi": "FALSE", "tags": "x, y", "other": 1}
    assert model.generate(row) == "1,200 big on 3 May: x and y. No wifi."


@pytest.mark.parametrize("mark", [".", "_", " ", ""])
def test_a_group_reads_any_number_of_members(written, mark):
    model = written(
        "group items: {qty} {item} [of qty | item]\ncolumn items: required\n"
        '+ You get {items|list ", " " and "}.\n'
    )
    row = {f"{s}{mark}{n}": v for n in (1, 2, 3) for s, v in [("qty", n), ("item", "abc"[n - 1])]}
    assert model.generate(row) == "You get 1 a, 2 b and 3 c."


def test_a_column_can_be_added_to_a_learned_book(written):
    model = nlgkit.train([{"name": n, "text": f"Meet {n}."} for n in ["Ann", "Bo", "Cy", "Di"]])
    text = model.book() + "column age: required number\n+ Aged {age}.\n"
    for each in (written(text), model.with_book(text)):
        assert each.generate({"name": "Ed", "age": 7}) == "Meet Ed. Aged 7."


@pytest.mark.parametrize(
    "lines",
    [
        "+ {name} ((one [if a > 1] [if b > 1]|two [else] [if a > b]|three [else])).",
        "+ {name} one. [if a > 1] [if b > 1]\n+ {name} two. [else] [if a > b]\n"
        "+ {name} three. [else]",
    ],
)
def test_else_applies_where_all_before_it_are_known_to_be_false(written, lines):
    model = written(HEAD + lines)
    assert not model.unusable()
    for a, b in product([None, "ask", 0, 1, 2, 3], repeat=2):
        expected = []
        if isinstance(a, int) and isinstance(b, int):
            expected = ["X one." if min(a, b) > 1 else "X two." if a > b else "X three."]
        row = {"name": "X", "a": a, "b": b}
        assert (model.variants(row, 5) if text_or_none(model, row) else []) == expected


def test_else_after_a_slot_or_a_choice(written):
    model = written(HEAD + "+ {name} has (({a}|none [else])).")
    assert model.variants({"name": "X", "a": 1}, 3) == ["X has 1."]
    assert model.generate({"name": "X"}) == "X has none."
    model = written(HEAD + "+ {name} ((up [if a > 0]|down [if a < 0])).\n+ {name} flat. [else]")
    texts = [model.variants({"name": "X", "a": a}, 3) for a in (1, -1, 0)]
    assert texts == [["X up."], ["X down."], ["X flat."]]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("+ Made {net}.", "Made -2.0."),
        ("+ Rose to {net}. [if net > prior]", "Rose to -2.0."),
        ("+ Under ten: {net}. [if net < 10]", "Under ten: -2.0."),
        ("+ Lost {net}. [if net < 0]", "Lost 2.0."),
        ("+ Lost {net|size}.", "Lost 2.0."),
        ("+ ((Made [if net > 0]|Lost [else])) {net}.", "Lost 2.0."),
        ("+ Short by {gap}. [if net > prior]", "Short by 3.0."),
    ],
)
def test_a_sign_is_dropped_only_by_a_line_that_knows_it(written, line, text):
    head = "column net: optional number [format size|0.0]\ncolumn prior: optional number\n"
    head += "let gap = prior - net\ncolumn gap: optional number [format size|0.0]\n"
    assert written(head + line).generate({"net": -2, "prior": -5}) == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("+ {town}.", "write `column town: required`"),
        ("+ {name}. [else]", "nothing before it"),
        ("+ {name} ((x|y [else])).", "always applies"),
        ("+ {name}. [if wifi = yes and a > 1]", "holds one test"),
        ("+ {name}. [if a == 1]", "Write `=` for equal"),
        ("+ {name}. [if a - b > 1]", "let x = a - b"),
        ("let c = d\nlet d = a", "Move its `let` above"),
        ("let c = days(a)", "`days(start, end)`"),
        ("language xx\n+ {name}.", "Unknown language"),
        ("model {oops", "Export the book again"),
    ],
)
def test_a_mistake_has_its_file_line_and_cure(written, line, message):
    with pytest.raises(nlgkit.InputError, match=r"book\.txt: line 6: ") as error:
        written(HEAD + line)
    assert message in str(error.value)


def test_a_book_that_expands_without_bound_is_refused(written):
    doubling = "".join(f"phrase p{n + 1} = {{@p{n}}}{{@p{n}}}\n" for n in range(13))
    with pytest.raises(nlgkit.InputError, match="parts in the book"):
        written(HEAD + "phrase p0 = x\n" + doubling + "+ {name}{@p13}\n" * 100)
    with pytest.raises(nlgkit.InputError, match="`let` lines"):
        written(HEAD + "".join(f"let c{n} = a\n" for n in range(1001)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("+ {a}. [if a > 5] [if a < 3]", "no row has a < 3 and a > 5"),
        ("+ {a}. [if a is negative] [if a >= 0]", "no row has"),
        ("+ {a}. [if a > b] [if b > a]", "no row has"),
        ("+ {a}. [if a is empty]", "no row has"),
        ("+ {a} ((x [if a < 1]|y)). [if a > 2]", "The branch 'x'"),
        ("+ Yes. [says wifi = yes] [if wifi = no]", "no row has"),
        ("+ {name} has {a}. [later]", "write {name|again}"),
        ("+ Try {name|again}.", "Mark it `[always]`"),
        ("+ Big {name}. [if a > 5] [first]", "line 6 always wins"),
        ("+ {a}. [if a > 5] [if a < 5.1]", ""),
        ("+ {a}. [if a >= 5] [if a <= 5] [if a is positive]", ""),
        ("+ {a}. [if a > b] [if b <= a]", ""),
        ("+ {name|again} has {a}. [later]", ""),
        ("+ See {name}. [first]", ""),
    ],
)
def test_lines_that_can_never_apply(written, line, message):
    faults = written(HEAD + "+ Meet {name}. [first]\n" + line).unusable()
    assert list(faults) == [7] * bool(message) and message in faults.get(7, "")


def test_such_lines_are_reported_on_loading(cli, written):
    rows = [{"n": f"A{n}", "pets": ["oui", "non"][n % 2], "text": f"Voici A{n}."} for n in range(8)]
    book = nlgkit.train(rows).book()
    written(book + "+ Animaux admis. [says pets = oui]\n")
    result = cli("inspect", "book.txt")
    assert result.exit_code == 0
    assert f"book.txt: line {book.count(chr(10)) + 1}: pets is never 'oui'" in result.stderr
    assert "Write `pets = yes`" in result.stderr


def test_no_command_writes_over_a_book_with_something_else(cli, written):
    written(text := HEAD + "+ {name}.\n").save("m.nlg")
    Path("rows.csv").write_text("name,text\nAsh,Ash is here.\n")
    for command in (["generate", "m.nlg"], ["train"]):
        assert "would destroy it" in cli(*command, "rows.csv", "-o", "book.txt").stderr
    assert Path("book.txt").read_text() == text


def test_a_value_in_lower_case_opens_a_sentence_with_a_capital(written):
    model = written("types row\ncolumn name: required string\n+ {name} came.\n")
    texts = [model.generate({"name": each}) for each in ("mevrouw Holt", "iPhone")]
    assert texts == ["Mevrouw Holt came.", "iPhone came."]


def test_the_earlier_own_line_wins_with_any_of_its_branches(written):
    head = "types row\ncolumn name: required string\ncolumn seats: optional number\n"
    special = "+ {name} is ((closed [if seats < 0]|full [if seats = 0])).\n"
    model = written(head + special + "+ {name} is open.\n")
    texts = [model.generate({"name": "Hall", "seats": seats}) for seats in (0, 5)]
    assert texts == ["Hall is full.", "Hall is open."]
