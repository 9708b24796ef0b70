"""Figures, months and codes whose cause only a comparison of the texts shows."""

import random
from calendar import month_name

import pytest

import nlgkit
from nlgkit import CannotSayError

SYLLABLES = ["fa", "lo", "ne", "pri", "sku", "tor", "wen", "gal"]


def learn(make, count=48):
    """`make(rng)` gives some cells and the pattern of their text. Each row gets a name too."""
    rng, rows = random.Random(0), []
    for _ in range(count):
        cells, pattern = make(rng)
        row = {"name": "".join(rng.choices(SYLLABLES, k=3)).title(), **cells}
        rows.append(row | {"text": pattern.format(**row)})
    model = nlgkit.train(rows, text="text", options={"language": "en"})
    return lambda **cells: model.generate({"name": "Fenn", **cells})


def test_a_figure_that_a_code_decides_follows_that_code():
    postage = {"box": 6, "tube": 4, "flat": 2}

    def parcel(rng):
        cells = {"packing": rng.choice(list(postage)), "price": rng.randint(20, 90)}
        return cells, f"The {{name}} is £{{price}}, plus £{postage[cells['packing']]} postage."

    say = learn(parcel)
    for packing, charge in postage.items():
        assert say(packing=packing, price=31) == f"The Fenn is £31, plus £{charge} postage."


def test_a_figure_that_nothing_decides_is_left_out():
    def parcel(rng):
        postage = rng.choice([2, 4, 4, 4])
        return {
            "price": rng.randint(20, 90)
        }, f"The {{name}} is £{{price}}, plus £{postage} postage."

    assert learn(parcel)(price=31) == "The Fenn is £31."


def test_a_month_is_worked_out_from_a_date_and_a_count():
    def recall(rng):
        month, months = rng.randint(1, 12), rng.choice([3, 6, 9])
        due = month_name[(month + months - 1) % 12 + 1]
        cells = {"seen": f"2026-{month:02}-{rng.randint(1, 28):02}", "months": months}
        return cells, f"{{name}} comes every {{months}} months, and is due in {due}."

    text = learn(recall)(seen="2027-10-05", months=4)
    assert text == "Fenn comes every 4 months, and is due in February."


def test_a_margin_is_worked_out_from_times_with_tenths():
    def race(rng):
        first, gap = rng.randint(3600, 4700), rng.randint(11, 150)
        clock = [f"{n // 600}:{n % 600 / 10:04.1f}" for n in (first, first + gap)]
        cells = {"time": clock[0], "next_time": clock[1]}
        return cells, f"{{name}} won in {{time}}, by {gap / 10} seconds."

    assert learn(race)(time="6:58.8", next_time="7:01.2") == "Fenn won in 6:58.8, by 2.4 seconds."


def test_a_total_stands_in_for_a_count_only_where_that_is_one():
    def order(rng):
        cells = {"count": rng.choice([1, 1, 1, 1, 2, 3, 5]), "each": rng.randint(11, 60)}
        skis = "skis" if cells["count"] == 1 else "{count} pairs of skis"
        return cells, f"{{name}}, your {skis} are ready. You owe £{cells['count'] * cells['each']}."

    say = learn(order)
    assert say(count=1, each=20) == "Fenn, your skis are ready. You owe £20."
    assert say(count=4, each=20) == "Fenn, your 4 pairs of skis are ready. You owe £80."


def test_a_number_in_words_keeps_its_capital():
    def match(rng):
        division = rng.randint(1, 4)
        word = ["One", "Two", "Three", "Four"][division - 1]
        return {"division": division}, f"{{name}} now play in Division {word}."

    assert learn(match)(division=5) == "Fenn now play in Division Five."


def test_digits_that_texts_give_as_a_time_are_one():
    def call(rng):
        hour, minute = rng.randint(7, 22), rng.choice([15, 30, 45])
        said = f"{hour % 12 or 12}:{minute}{'pm' if hour > 11 else 'am'}"
        return {"slot": hour * 100 + minute}, f"{{name}} will call at {said}."

    assert learn(call)(slot=1705) == "Fenn will call at 5:05pm."


def test_one_word_says_two_columns_among_many_texts():
    words = {
        ("time", "least"): "earliest",
        ("time", "most"): "latest",
        ("fare", "least"): "cheapest",
        ("fare", "most"): "dearest",
    }

    def query(rng):
        (rank, end), word = rng.choice(list(words.items()))
        return {"rank": rank, "end": end}, f"Show me the {word} flight to {{name}}."

    say = learn(query, 200)
    for (rank, end), word in words.items():
        assert say(rank=rank, end=end) == f"Show me the {word} flight to Fenn."
    with pytest.raises(CannotSayError):
        say(rank="length", end="least")


def test_a_code_of_many_columns_is_said_by_each_columns_name():
    values = {"screensize": ["small", "large"], "colour": ["red", "grey"], "price": ["low", "high"]}
    labels = {"screensize": "screen size", "colour": "colour", "price": "price"}

    def search(rng):
        cells = {name: rng.choice(own) for name, own in values.items()}
        cells |= dict.fromkeys(rng.sample(list(values), rng.randint(0, 1)), "dontcare")
        sentences = [
            f"You do not care about the {labels[name]}."
            if value == "dontcare"
            else f"You want a {value} {labels[name]}."
            for name, value in cells.items()
        ]
        return cells, " ".join(["Thank you, {name}.", *sentences])

    text = learn(search, 200)(screensize="dontcare", colour="red", price="dontcare")
    assert "care about the screen size" in text and "care about the price" in text
    assert "care about the colour" not in text


def test_a_stop_parts_sentences_where_it_ends_no_text():
    def place(rng):
        cells = {"phone": rng.randint(10000, 99999), "area": rng.choice(["soho", "kew", "bow"])}
        kept = rng.choice([["area"], ["phone"], ["area", "phone"]])
        said = {"area": "{name} is in {area}", "phone": "the number of {name} is {phone}"}
        both = "{name} is in {area} . the number is {phone}"
        return {n: cells[n] for n in kept}, both if kept[1:] else said[kept[0]]

    say = learn(place)
    assert say(area="kew") == "Fenn is in kew"
    assert say(area="kew", phone=12345).count(" . ") == 1


def test_a_slip_of_capitals_is_outvoted():
    def meal(rng):
        word = "Food" if rng.random() < 0.1 else "food"
        return {"kind": rng.choice(["Thai", "Greek"])}, f"{{name}} serves {{kind}} {word}."

    assert learn(meal)(kind="Thai") == "Fenn serves Thai food."


def test_a_range_of_days_is_not_two_days():
    def notice(rng):
        start, length = rng.randint(1, 20), rng.choice([1, 1, 3, 5])
        cells = {"start": f"2027-06-{start:02}", "end": f"2027-06-{start + length:02}"}
        days = f"on {start} and {start + 1}" if length == 1 else f"from {start} to {start + length}"
        return cells, f"{{name}} Road is closed {days} June."

    say = learn(notice)
    assert say(start="2027-07-07", end="2027-07-10") == "Fenn Road is closed from 7 to 10 July."


def test_a_month_with_the_next_year_moves_with_the_date():
    def service(rng):
        month, day = rng.randint(1, 12), rng.randint(1, 28)
        name = month_name[month]
        text = f"{{name}} was serviced on {day} {name}. The next service is in {name} 2027."
        return {"seen": f"2026-{month:02}-{day:02}"}, text

    text = learn(service)(seen="2031-10-05")
    assert text == "Fenn was serviced on 5 October. The next service is in October 2032."


def test_a_course_ends_on_its_last_day():
    def course(rng):
        month, day, days = rng.randint(1, 12), rng.randint(1, 20), rng.randint(3, 7)
        text = f"{{name}} runs from {day} to {day + days - 1} {month_name[month]}."
        return {"start": f"2026-{month:02}-{day:02}", "days": days}, text

    say = learn(course)
    assert say(start="2027-10-05", days=4) == "Fenn runs from 5 to 8 October."
    assert say(start="2027-10-30", days=4) == "Fenn runs from 30 October to 2 November."


def test_a_verb_for_a_code_keeps_to_the_result_that_it_was_seen_with():
    verbs = {("H", True): "beat", ("H", False): "lost to"}
    verbs |= {("A", True): "triumphed at", ("A", False): "stumbled at"}

    def match(rng):
        ours, theirs = rng.sample(range(1, 40), 2)
        venue = rng.choice("HA")
        text = f"We {verbs[venue, ours > theirs]} {{name}}, {{points_for}}-{{points_against}}."
        return {"venue": venue, "points_for": ours, "points_against": theirs}, text

    say = learn(match)
    assert "triumphed" in say(venue="A", points_for=20, points_against=9)
    assert "stumbled" in say(venue="A", points_for=9, points_against=20)
