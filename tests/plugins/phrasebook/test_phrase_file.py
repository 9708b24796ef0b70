from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit.cli import main
from nlgkit_phrasebook.book import Book, Choice, Column, Group, Phrase, Slot, Template
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.book_file.writing import write_book
from nlgkit_phrasebook.conditions import Condition, Feature
from nlgkit_phrasebook.rows import Layout
from nlgkit_phrasebook.syntax import ordered

SHOP = Path(__file__).parents[3] / "docs" / "examples" / "shop.csv"
ROW = {"name": "Ash", "product": "jug", "colour": "pink", "material": "tin", "price": 3}
BOOK = """\
# nlgkit phrases, format 2
language en
types row
column name: required string
column product: required category
column colour: required category
column material: required category
column price: required number [format 0.00]
column gift_wrap: optional category
+ The {name} is a {colour} {product} made of {material}. [first] [cost 1]
+ It costs £{price}. [later] [cost 1]
+ It is yours for £{price}. [later] [cost 2]
"""


@pytest.fixture(scope="module")
def model():
    return nlgkit.train(SHOP)


@pytest.fixture
def edit(model, tmp_path):
    """Export, change the text and import, as a user would."""
    path, file = str(tmp_path / "shop.nlg"), tmp_path / "phrases.txt"
    model.save(path)

    def edit(change):
        CliRunner().invoke(main, ["phrases", "export", path, "-o", str(file)])
        file.write_text(
            change(file.read_text(encoding="utf-8")), encoding="utf-8-sig", newline="\r\n"
        )
        result = CliRunner().invoke(main, ["phrases", "import", path, str(file), "-o", path])
        return result.stderr if result.exit_code else nlgkit.load(path)

    return edit


def test_an_unchanged_file_changes_nothing(model, edit):
    assert edit(str).engine.book == model.engine.book


def test_deleting_and_correcting(edit):
    text = BOOK.replace("+ It costs", "# ").replace("made of", "crafted from")
    assert (
        edit(lambda _: text).generate(ROW)
        == "The Ash is a pink jug crafted from tin. It is yours for £3.00."
    )


def test_adding_words_for_a_new_value(edit):
    model = edit(lambda text: text + "+ Ask us about wrapping. [says gift_wrap = maybe]\n")
    assert model.generate(ROW | {"gift_wrap": "maybe"}).endswith("£3.00. Ask us about wrapping.")
    assert "Ask us" not in model.generate(ROW | {"gift_wrap": "yes"})


@pytest.mark.parametrize(
    ("line", "change", "ending"),
    [
        ("+ At £{price}, a bargain. [if price < 5]", {}, "At £3.00, a bargain."),
        ("+ At £{price}, a bargain. [if price < 5]", {"price": 5}, "It costs £5.00."),
        ("+ Just £{price}.   [if price <= 3]  ## A note.", {}, "tin. Just £3.00."),
        ("+ Just £{price}. [if colour = Pink] [type row]", {}, "Just £3.00."),
        ("+ Just £{price}. [if colour = red]", {}, "It costs £3.00."),
        ("+ Save £{price|size}.", {"price": -3}, "Save £3.00."),
        ("+ {{{price|cell}}} #\\#1.", {}, "{3} ##1."),
        ("+ {name|again} is £{price}.", {}, "Ash is £3.00."),
        ("+ {name|first|again}, £{price}.", {"name": "Ash van Dam"}, "Ash, £3.00."),
        ("+ £{price} for {name|last|again}.", {"name": "Ash van Dam"}, "for van Dam."),
        ("let two = price * 2\n+ £{price}, or £{two} a pair.", {}, "£3.00, or £6 a pair."),
        ("let cap = 9\n+ Under the cap: £{price}. [if cap > price]", {}, "cap: £3.00."),
    ],
)
def test_added_lines(edit, line, change, ending):
    assert edit(lambda _: BOOK + line).generate(ROW | change).endswith(ending)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("+ It is {color}.", "Did you mean 'colour'"),
        ("+ It is {colour.", "double it"),
        ("+ It is {price|rond 5}.", "Did you mean 'round'"),
        ("+ It is ((only|just {price}.", "closing `))`"),
        ("+ Lovely.", "needs a {column}"),
        ("+ {price} [if price < 5", "closing `]`"),
        ("+ {price} [iff price < 5]", "Did you mean 'if'"),
        ("+ {price} [if price]", "Write it like"),
        ("+ {price} [if price < cheap]", "neither a number nor a column"),
        ("+ {price} [if colour is red]", "For a value, write `=`"),
        ("+ Cheap. [says price < 5]", "[says column = value]"),
        ("+ {price} [cost high]", "A cost is a number"),
        ("+ {price} [type ask]", "Known: row"),
        ("+ {price} [subject]", "cannot stand here"),
        ("+ {@none}", "Unknown phrase"),
        ("phrase loop = a {@loop}", "levels of nesting"),
        ("column price: required", "Keep one"),
        ("column size: needed", "required"),
        ("let two price * 2", "Write it like"),
        ("let two = prize * 2", "Did you mean 'price'"),
        ("group all: {name}", "needs its columns"),
        ("hello", "Start a sentence with `+`"),
    ],
)
def test_a_mistake_has_its_line_and_its_cure(line, message):
    with pytest.raises(nlgkit.InputError, match=r"^line 13: ") as error:
        read_book((BOOK + line).splitlines())
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no sentences"),
        (BOOK.replace("format 2", "format 3"), "newer nlgkit"),
        (BOOK.replace("format 2", "format 1, for model 7ddecfc6"), "another model"),
        (BOOK.replace("types row", "records"), "other inputs"),
        (BOOK.replace("language en", "language xx"), "Unknown language"),
        (BOOK + "99999: made of {material}", "starts with `+`"),
    ],
)
def test_a_file_that_does_not_fit_the_model(edit, text, message):
    assert message in edit(lambda _: text)


AWKWARD = [*'"\\{}[]()|#@=<>≠!:,. \t\n\r\u2028\xa0aé5-', " is ", "empty", " or empty", "again"]
AWKWARD += ["[if ", "[of ", "##", "\\u0041", "\\n", "given", "1.5", " and given", "sign ", "not "]
TEXTS = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)
FILTERS = ["0.#", "1 000,00?", "size", 'list "|" "]}##"', 'date d|M "y"]', "time h:mm ", "cell"]
FORMATS = st.lists(st.sampled_from(FILTERS), max_size=2).map(tuple)
NUMBERS = st.floats(-1e5, 1e5)
OUTCOMES = st.sampled_from(["", "given", "<", "=", ">", "≠", "one", "zero", "plural"]) | TEXTS


def tuples(items, size=2, **more):
    return st.lists(items, max_size=size, **more).map(tuple)


def conditions(names):
    features = st.builds(Feature, st.just("order"), names, names.filter(bool) | NUMBERS)
    tests = st.sampled_from(["given", "value", "sign", "count", "class"])
    features |= st.builds(Feature, tests, names, st.just(""))
    outcomes = st.frozensets(OUTCOMES, max_size=3)
    return tuples(st.builds(Condition, features, outcomes, st.booleans())).map(ordered)


def joined(parts):
    """Parts as a book has them: no text is empty, or next to another."""
    kept = []
    for part in filter(lambda part: part != "", parts):
        if isinstance(part, str) and kept and isinstance(kept[-1], str):
            part = kept.pop() + part
        kept.append(part)
    return tuple(kept)


def phrases(names, tested, depth=2):
    parts = TEXTS | st.builds(Slot, names, FORMATS, st.booleans())
    if depth:
        parts |= st.builds(Choice, tuples(phrases(names, tested, depth - 1), 3, min_size=1))
    return st.builds(Phrase, tuples(parts, 4).map(joined), conditions(tested), tuples(names, 1))


@st.composite
def books(draw):
    own = draw(st.lists(TEXTS, min_size=1, max_size=3, unique=True))
    names = st.sampled_from(own)
    tested = st.sampled_from([*own, "elsewhere"])
    kinds, duties = st.sampled_from(["list", "date"]), st.sampled_from(["required", "optional"])
    rest = [kinds, duties, conditions(tested), FORMATS, tuples(TEXTS), tuples(TEXTS)]
    rest += [st.booleans(), tuples(TEXTS)]
    templates = st.builds(
        Template,
        phrases(names, tested),
        st.sampled_from(["first", "later", "any"]),
        NUMBERS,
        tuples(names),
        st.booleans(),
        st.none() | st.integers(0, 9),
        TEXTS,
    )
    group = st.builds(Group, TEXTS, st.just(tuple(own)), phrases(names, names, 0))
    return Book(
        Layout(draw(st.booleans()), draw(tuples(TEXTS))),
        "de",
        {name: draw(st.builds(Column, st.just(name), *rest)) for name in own},
        draw(st.dictionaries(names, st.just('part(`a ## b`, "#\\\\#", 1)'), max_size=1)),
        draw(tuples(group, 1)),
        draw(st.dictionaries(st.tuples(st.just("article"), TEXTS), TEXTS, max_size=1)),
        # Repeats make the writer name their long choices.
        draw(tuples(templates)) * draw(st.integers(1, 2)),
        draw(st.booleans()),
        draw(TEXTS),
        draw(tuples(TEXTS)),
    )


@given(books())
def test_any_book_is_read_as_it_was_written(book):
    assert read_book("\n".join(write_book(book)).splitlines()) == book


PIECES = ["+", "+ ", " ", "{", "}", "|", "{name}", "{price|last}", "{name|again}", "[says ", "[if "]
PIECES += ["[type ", "]", "price", "colour", "=", "<", "5", "##", "x", "\\", "((", "))", "[[", "]]"]
PIECES += ["let x", "column x", "group x", ":", '"', " is ", " or empty", "[always]", "{x}"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), max_size=3))
def test_any_lines_give_a_working_model_or_a_message(model, lines):
    try:
        engine = model.engine.edited(read_book(BOOK.splitlines() + lines), model.engine.language)
        text = engine.realise(model.records(ROW))[0].text
    except nlgkit.NlgkitError as error:
        text = f"Ash: {error}"
    assert "Ash" in text
