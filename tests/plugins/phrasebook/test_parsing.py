import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import Number
from nlgkit.records import from_json, spell
from nlgkit_phrasebook.book_file.reading import read_book
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.options import Options

SHOP = Path(__file__).parents[3] / "docs" / "examples" / "shop.csv"
GOODS = """
types row
column name: required string
column colour: required category [values blue | navy blue]
column product: required category [values mug | egg cup]
column price: required number [format 1,000.00]
column wrap: required category [values Yes | No]
+ The {name} is a[[ {colour}]] {product}. [first] [cost 1]
+ It costs £{price}. [later] [cost 1]
+ It ((can be wrapped [says wrap = yes]|is not wrapped [says wrap = no])). [later] [cost 1]
"""
ORDERS = """
types row
let twice = change * 2
column who: required string
column lines: required list [format list ", " " and "]
column tags: required list [format list ", " " or "]
column due: required date [format date d MMMM y]
column change: required number [format size|0.#]
group lines: {qty|0} (({item} [if qty is one]|{item|plural} [if qty is other])) [of qty | item]
+ {who}'s order has {lines}. [first] [cost 1]
+ File it under {tags}. [later] [cost 1]
+ It is due on {due}. [later] [cost 1]
+ It ((rose [if change > 0]|fell [if change < 0])) {change}, half of {twice|size}. [later] [cost 1]
"""
EVENTS = """
types kick | pass | stop
column (type): required category
column arg2: required category [format title] [values red1 | red2]
column arg1: required category [format title] [values red1 | red2]
+ {arg1} passes to {arg2} [says (type) = pass] [cost 1]
+ {arg1} kicks the ball [says (type) = kick] [cost 1]
+ The game stops [says (type) = stop] [cost 1]
"""
FLIGHTS = """
records
column flight.to: required category
column day.day: required category
column day.day#2: required category
+ Flights to {flight.to} on {day.day}[[ or {day.day#2}]] [cost 1]
"""
MATCHES = """
types row
column home: required string
column away: required string
column goals: required number [format 0]
column against: required number [format 0]
column won: optional category
+ {home} beat {away}. [if won = "home"] [first] [cost 1]
+ {away} beat {home}[[ away]]. [if won = "away"] [first] [cost 2]
+ The hosts scored {goals}. [if won = "away"] [later] [cost 1]
+ Both scored {goals}. [says against] [if goals = against] [later] [cost 1]
"""
FRENCH = """
language fr
types row
column de: required string
column à: required string
+ Le train vient de {de} et va à {à}. [cost 1]
"""


@pytest.fixture(scope="module")
def engine_of(registry):
    def engine_of(text):
        book = read_book(["# nlgkit phrases, format 2", "language en", *text.splitlines()])
        return RowEngine(book, registry.language(book.language), Options())

    return engine_of


@pytest.mark.parametrize(
    ("book", "text", "expected"),
    [
        (GOODS, "The Ash is an emerald carafe.", "row(name=Ash, colour=emerald, product=carafe)"),
        (GOODS, "The Ash is an egg cup.", "row(name=Ash, product=egg cup)"),
        (GOODS, "The Ash is a pale pink mug.", "row(name=Ash, colour=pale pink, product=mug)"),
        (GOODS, "The Ash is a blue tea tin.", "row(name=Ash, colour=blue, product=tea tin)"),
        (
            GOODS,
            "The St. Ives is a mug. It is not wrapped.",
            "row(name=St. Ives, product=mug, wrap=No)",
        ),
        (
            GOODS,
            "Sadly it is not being wrapped. It now costs £1,200.50!",
            "row(price=1200.50, wrap=No)",
        ),
        (GOODS, "hello world", ""),
        (MATCHES, "Ayr beat Ely away.", "row(home=Ely, away=Ayr)"),
        (MATCHES, "Ayr beat Ely. The hosts scored 1.", "row(home=Ely, away=Ayr, goals=1)"),
        (MATCHES, "Both scored 2.", "row(goals=2, against=2)"),
        (GOODS, "It is raining all over the world today.", ""),
        (GOODS, "", ""),
        (
            ORDERS,
            "Vega Rovers' order has 1 mug, 2 jugs and 3 pens.",
            "row(who=Vega Rovers, qty.1=1, item.1=mug, qty.2=2, item.2=jug, qty.3=3, item.3=pen)",
        ),
        (ORDERS, "It is due on 2 March 2027.", "row(due=2027-03-02)"),
        (ORDERS, "It fell 1.5, half of 3.", "row(change=-1.5)"),
        (EVENTS, "Red2 passes to Red9", "pass(arg1=red2, arg2=red9)"),
        (EVENTS, "Now Red2 passed it back to Red1", "pass(arg1=red2, arg2=red1)"),
        (EVENTS, "The game stops", "stop()"),
        (FLIGHTS, "Flights to Oslo on May 1 or 2", "flight(to=Oslo) day(day=May 1) day(day=2)"),
        (FRENCH, "Le train vient d'Arles et va au Mans.", "row(de=Arles, à=Le Mans)"),
    ],
)
def test_meanings(engine_of, book, text, expected):
    assert " ".join(map(str, engine_of(book).parse(text))) == expected


def test_values_have_their_types(engine_of):
    assert engine_of(GOODS).parse("It costs £1,200.50.")[0].get("price") == Number(
        1200.5, "1200.50"
    )
    assert engine_of(ORDERS).parse("File it under x, y or z.")[0].get("tags") == ("x", "y", "z")


def test_a_learned_book_reads_unseen_values():
    (record,) = nlgkit.train(SHOP).parse("The Nimbus is an emerald carafe made of crystal")
    assert {each.name: spell(each.value) for each in record.fields} == {
        "name": "Nimbus", "colour": "emerald", "product": "carafe", "material": "crystal"
    }  # fmt: skip


@given(
    st.fixed_dictionaries(
        {
            "name": st.sampled_from(["Ash", "Blue Harbour", "Cup of Gold", "No. 5", "Él"]),
            "product": st.sampled_from(["mug", "egg cup", "urn"]),
        },
        optional={
            "colour": st.sampled_from(["blue", "navy blue", "ochre"]),
            "price": st.integers(0, 10**6),
            "wrap": st.sampled_from(["Yes", "No"]),
        },
    )
)
def test_generated_texts_parse_back(engine_of, row):
    engine = engine_of(GOODS)
    text = engine.realise([from_json({"type": "row", "fields": row})])[0].text
    values = {
        name: value for f in engine.parse(text)[0].fields for name, value in [(f.name, f.value)]
    }
    assert {n: v.value if isinstance(v, Number) else spell(v) for n, v in values.items()} == row


@given(st.sampled_from([GOODS, ORDERS, FRENCH]), st.text("The is a.,'£-19İß² \n", max_size=30))
def test_any_text_gives_records_or_none(engine_of, book, text):
    assert isinstance(engine_of(book).parse(text), tuple)


@pytest.fixture(scope="module")
def inns():
    """Every value recurs, two columns share "low", and two share the names."""
    draw, names, rows = random.Random(0), ["Ash Inn", "Elm Inn", "Oak Inn"], []
    prices = {"cheap": ["cheap food", "low prices"], "dear": ["dear food", "steep prices"]}
    for _ in range(240):
        name, near = draw.sample(names, 2)
        price, rating = draw.choice([*prices]), draw.choice(["low", "top"])
        text = (
            f"{name} has {draw.choice(prices[price])}. It is near {near}, with a {rating} rating."
        )
        rows.append({"name": name, "price": price, "rating": rating, "near": near, "text": text})
    return nlgkit.train(rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Near Ash Inn, low prices and a top rating: Oak Inn has both.",
            "Oak Inn,cheap,top,Ash Inn",
        ),
        (
            "Despite a low rating, Elm Inn has steep prices near Oak Inn.",
            "Elm Inn,dear,low,Oak Inn",
        ),
        (
            "Fir Lodge has cheap food. It is near Oak Inn, with a low rating.",
            "Fir Lodge,cheap,low,Oak Inn",
        ),
    ],
)
def test_known_values_are_read_in_any_order_and_new_ones_by_template(inns, text, expected):
    (record,) = inns.parse(text)
    assert ",".join(spell(record.get(n)) for n in ("name", "price", "rating", "near")) == expected


def test_a_flag_for_an_empty_cell_does_not_stop_values_being_read_in_any_order(inns):
    flagged = inns.with_book(inns.book() + "\nlet unrated = missing(rating)\n")
    text = "Near Ash Inn, low prices and a top rating: Oak Inn has both."
    assert flagged.parse(text) == inns.parse(text)
