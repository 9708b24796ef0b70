"""Tables are written by a known rule, and aligning must find it and nothing else."""

import random
from datetime import date, timedelta

import pytest

from nlgkit.records import String, plain_value
from nlgkit_phrasebook.learning.alignment.aligning import align
from nlgkit_phrasebook.learning.alignment.computed import add_computed


def typed(cells):
    def value(cell):
        return cell if isinstance(cell, tuple | String) else plain_value(str(cell))

    return {name: value(cell) for name, cell in cells.items() if cell is not None}


class Table:
    """`example` gives a row's cells and its text, in which each mention is in <brackets>."""

    def __init__(self, example, language, size=30):
        rng = random.Random(1)
        cells, self.marked = zip(*(example(rng) for _ in range(size)), strict=True)
        texts = [each.replace("<", "").replace(">", "") for each in self.marked]
        self.aligned = align(list(map(typed, cells)), texts, language)

    def found(self):
        for text, mentions in zip(self.aligned.texts, self.aligned.mentions, strict=True):
            for start, end, *_ in reversed(mentions):
                text = f"{text[:start]}<{text[start:end]}>{text[end:]}"
            yield text

    def writes(self, **cells):
        """What the formats of all the mentions make of a new row."""
        rows = [typed(cells)]
        for name, source in self.aligned.computed.items():
            rows = add_computed(rows, name, source)
        slots = {(m.name, m.format) for own in self.aligned.mentions for m in own}
        write = self.aligned.finder.write
        return {write(f, rows[0][name]) for name, f in slots if f is not None and name in rows[0]}


@pytest.fixture(scope="module")
def learn(registry):
    def learn(example, language="en"):
        table = Table(example, registry.language(language))
        assert tuple(table.found()) == table.marked
        return table

    return learn


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (lambda a, b, c: a * b + c, "1,017"),
        (lambda a, b, c: a + b - c, "237"),
        (lambda a, b, c: (a - c) * b, "932"),
        (lambda a, b, c: a * b * c, "17,000"),
        (lambda a, b, c: a * (1 + c / 100), "292.50"),
        (lambda a, b, c: a * b * (1 - c / 100), "830"),
        (lambda a, b, c: a * 1.2, "300"),
        (lambda a, b, c: a * b * 1.2, "1,200"),
        (lambda a, b, c: 4500 / c, "264.71"),
        (lambda a, b, c: a * 0.621, "155.25"),
        (lambda a, b, c: a / b, "62.50"),
        (lambda a, b, c: a / 12, "20.83"),
        (lambda a, b, c: a / 52, "4.81"),
        (lambda a, b, c: (a + b + c) / 3, "90.33"),
        (lambda a, b, c: a + 1, "251"),
        (lambda a, b, c: a + 35, "285"),
        (lambda a, b, c: 2027 - a, "1,777"),
        (lambda a, b, c: c * 1.8 + 32, "62.60"),
    ],
)
def test_a_computed_figure(learn, rule, expected):
    def example(rng):
        a, b, c = rng.randint(100, 900), rng.randint(2, 9), rng.randint(11, 40)
        figure = f"{rule(a, b, c) + 1e-7:,.2f}".removesuffix(".00")
        return {"a": a, "b": b, "c": c}, f"It comes to £<{figure}> in all."

    assert learn(example).writes(a=250, b=4, c=17) == {expected}


def test_a_total_that_few_rows_give(learn):
    def example(rng):
        price, count = rng.randint(3, 30) * 5, rng.choice([1] * 12 + [2, 3, 4])
        total = f", or £<{price * count}> for the set" * (count > 1)
        return {"price": price, "count": count}, f"It is £<{price}>{total}."

    assert learn(example).writes(price=35, count=5) == {"35", "175"}


def test_an_empty_cell_is_zero_only_where_the_texts_show_it(learn):
    def example(rng, shown):
        price, count, post = rng.randint(11, 90), rng.randint(2, 9), rng.choice([None, 3, 5, 8])
        text = f"Pay £<{price * count + (post or 0)}> now." if post or shown else "We will call."
        return {"price": price, "count": count, "post": post}, text

    assert learn(lambda rng: example(rng, True)).writes(price=20, count=3, post=4) == {"64"}
    assert learn(lambda rng: example(rng, True)).writes(price=20, count=3) == {"60"}
    assert learn(lambda rng: example(rng, False)).writes(price=20, count=3) == set()


def test_a_quotient_and_its_remainder(learn):
    def example(rng):
        feet, inches = rng.randint(4, 7), rng.randint(2, 11)
        return {"height": feet * 12 + inches}, f"It stands <{feet}> ft <{inches}> in tall."

    assert learn(example).writes(height=70) == {"5", "10"}


def test_a_difference_in_a_unit_chosen_by_its_size(learn):
    def example(rng):
        then, rise = rng.randint(200, 400), rng.randint(-150, 150) or 1
        size = f"{abs(rise)}cm" if abs(rise) < 100 else f"{abs(rise) / 100:.2f}m"
        return {"now": (then + rise) / 100, "then": then / 100}, f"It has moved <{size}> today."

    table = learn(example)
    assert (table.writes(now=2, then=2.3), table.writes(now=4, then=2.3)) == ({"30cm"}, {"1.70m"})


@pytest.mark.parametrize(
    ("write", "values", "new"),
    [
        (lambda n: f"{n}p" if n < 100 else f"£{n / 100:.2f}", range(20, 300), [99, 100]),
        (lambda n: f"{n} g" if n < 1000 else f"{n / 1000:g} kg", range(50, 3000, 50), [5, 1250]),
        (lambda n: ["two", "three", "four"][n - 2] if n < 10 else n, [2, 3, 4, 15, 40], [3, 77]),
        (
            lambda n: f"{n:.1f}" if n < 10 else f"{n:.0f}",
            [n / 7 for n in range(20, 200)],
            [4, 31.2],
        ),
    ],
)
def test_formats_by_size(learn, write, values, new):
    table = learn(lambda rng: ({"x": (x := rng.choice(values))}, f"We make it <{write(x)}> today."))
    assert [table.writes(x=x) for x in new] == [{str(write(x))} for x in new]


def test_a_noun_is_no_unit(learn):
    def example(rng):
        n = rng.randint(2, 30) * 100
        return {"n": n}, f"It drew <{n}> fans." if n < 1000 else f"It drew <{n / 1000:.1f}>k fans."

    learn(example)


def hms(n):
    return f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}"


def test_race_times_and_their_difference(learn):
    def example(rng):
        time, gain = rng.randint(41, 55) * 60 + rng.randint(1, 59), rng.randint(61, 119)
        text = f"En <{time // 60} min {time % 60:02} s>, elle gagne <1 min {gain - 60:02} s>."
        return {"temps": hms(time), "record": hms(time + gain)}, text

    written = learn(example, "fr").writes(temps="01:04:07", record="01:06:10")
    assert written == {"1 h 04 min 07 s", "2 min 03 s"}


@pytest.mark.parametrize(
    ("language", "cell", "write", "minutes"),
    [
        ("fr", int, lambda h, m: f"{h} h {m}" if h else f"{m} minutes", (15, 20, 45)),
        ("de", int, lambda h, m: f"{h + 1}{'¼½¾'[m // 15 - 1]} Stunden", None),
        ("en", lambda n: n / 60, lambda h, m: f"{h + 1} hr {m} min", None),
        ("en", lambda n: hms(n * 60)[:5], lambda h, m: f"{h + 1} hr and {m} min", None),
    ],
)
def test_durations(learn, language, cell, write, minutes):
    def pair(h, m):
        return cell((h + (not minutes)) * 60 + m), write(h, m)

    def example(rng):
        value, text = pair(rng.randint(0, 3), rng.choice(minutes or (15, 30, 45)))
        return {"x": value}, f"Total: <{text}>."

    table = learn(example, language)
    for value, text in (pair(0, 30), pair(7, 45)):
        assert table.writes(x=value) == {text}


def test_the_ends_of_ranges(learn):
    def example(rng):
        start, end = rng.randint(6, 11), rng.randint(1, 9)
        first, last = rng.choice(["March", "April", "June"]), rng.choice(["August", "October"])
        cells = {"hours": f"{start:02}:30-{end + 12}:00", "season": f"{first[:3]}-{last[:3]}"}
        return cells, f"Open <{start}.30am> to <{end}pm> from <{first}> until <{last}>."

    written = learn(example).writes(hours="20:15-05:00", season="Nov-Feb")
    assert written == {"8.15pm", "5am", "November", "February"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (lambda day, n: day + timedelta(28), "28 February"),
        (lambda day, n: day + timedelta(7 * n), "14 February"),
        (lambda day, n: day.replace(month=day.month + n), "31 March"),
    ],
)
def test_a_date_that_follows_from_another(learn, later, expected):
    def example(rng):
        day, n = date(2027, rng.randint(1, 7), rng.randint(1, 28)), rng.randint(2, 5)
        return {"sent": day, "n": n}, f"Pay by <{later(day, n).day} {later(day, n):%B}>."

    assert learn(example).writes(sent="2027-01-31", n=2) == {expected}


def test_an_age(learn):
    def example(rng):
        born, age = date(rng.randint(1920, 1950), rng.randint(1, 12), 9), rng.randint(60, 75)
        died = born.replace(year=born.year + age) + timedelta(rng.randint(0, 360))
        return {"born": born, "died": died}, f"She was <{age}>."

    assert learn(example).writes(born="1940-06-02", died="2020-06-01") == {"79"}


@pytest.mark.parametrize(
    ("cell", "text", "new", "expected"),
    [
        ("St. Loë {}", "St Loe {}", "St. Ives", "St. Ives"),
        ("Pell & {}", "Pell and {}", "Ash & Oak", "Ash & Oak"),
        ("{}, Ana", "Ana {}", "van Aerle, Piet", "Piet van Aerle"),
        ("{}12CDE", "{} 12 CDE", "Yarn51XYZ", "Yarn 51 XYZ"),
    ],
)
def test_a_name_spelt_another_way(learn, cell, text, new, expected):
    def example(rng):
        word = rng.choice(["Holt", "Marr", "Dunn", "Keel"])
        return {"x": String(cell.format(word))}, f"Ask for <{text.format(word)}> today."

    assert learn(example).writes(x=String(new)) == {expected}


def test_a_surname_that_gains_a_capital(learn):
    def example(rng):
        name = rng.choice(["van Aerle", "de Wit", "Holt", "Marr"])
        text = f"<Ana {name}> won. <{name[0].upper()}{name[1:]}> plays next."
        return {"winner": String(f"Ana {name}")}, text

    assert "ter Horst" in learn(example).writes(winner=String("Piet ter Horst"))


def test_one_is_a_count_only_before_what_is_counted(learn):
    def example(rng):
        count, age = rng.choice([1, 1, 1, 2, 4]), rng.choice([1, 3, 7])
        opening = {1: "Ein Stück mit Geschichte", 2: "<Zwei> Stühle", 4: "<Vier> Stühle"}[count]
        years = {1: "<ein> Jahr", 3: "<drei> Jahre", 7: "<sieben> Jahre"}[age]
        return {"anzahl": count, "alter": age}, f"{opening}, erst {years} alt."

    learn(example, "de")


def test_what_only_looks_like_a_value(learn):
    def example(rng):
        year, month, hour = rng.randint(2010, 2025), rng.choice([4, 5]), rng.randint(13, 18)
        cells = {"year": year, "due": f"2027-0{month}-21", "at": f"{hour}:00"}
        text = (
            f"This <{year}> van has a 2.0 engine and {rng.randint(13, 18)}cm wheels. You may "
            f"collect it on <21 {['April', 'May'][month - 4]}> at <{hour - 12}pm>."
        )
        return cells, text

    learn(example)


@pytest.mark.parametrize("largest", [9, 60, 900])
def test_random_numbers_are_not_computed(registry, largest):
    for seed in range(8):

        def example(rng, seed=seed):
            rng.seed(rng.random() + seed)
            cells = {name: rng.randint(2, largest) for name in "abcdefgh"}
            a, b = rng.randint(2, largest), rng.randint(2, largest)
            return cells, f"It has {cells['a']} rooms, {a} doors and {b} keys."

        assert Table(example, registry.language("en")).aligned.computed == {}


def test_list_items_take_the_case_of_their_sentence(learn):
    dative = {"Kapelle": "einer", "Mühle": "einer", "Turm": "einem", "Kloster": "einem"}

    def example(rng):
        items = tuple(rng.sample(sorted(dative), rng.randint(1, 2)))
        if rng.random() < 0.5:
            listed = " und ".join(f"{dative[each]} {each}" for each in items)
            return {"ziele": items}, f"Es geht an <{listed}> vorbei."
        listed = " und ".join(f"{'eine' if each[-1] == 'e' else 'ein'} {each}" for each in items)
        return {"ziele": items}, f"Dort wartet <{listed}>."

    written = learn(example, "de").writes(ziele=("Brücke", "Garten"))
    assert written == {"einer Brücke und einem Garten", "eine Brücke und ein Garten"}


def test_a_possessive_agrees_with_each_item(learn):
    def example(rng):
        items = tuple(rng.sample(["volante", "tarjeta", "gafas"], rng.randint(1, 2)))
        listed = " y ".join(f"su{'s' * each.endswith('s')} {each}" for each in items)
        return {"traer": items}, f"Traiga <{listed}>."

    assert learn(example, "es").writes(traer=("informes", "receta")) == {"sus informes y su receta"}


def test_a_list_with_and_without_its_conjunction(learn):
    def example(rng):
        a, b = rng.sample(["calm", "shy", "bold", "nosy"], 2)
        return {"is": (a, b)}, rng.choice([f"Meet this <{a}, {b}> cat.", f"It is <{a} and {b}>."])

    assert learn(example).writes(**{"is": ("x", "y")}) == {"x, y", "x and y"}


def test_a_time_in_words(learn):
    def example(rng):
        hour = rng.choice([7, 8, 9, 10, 11, 12])
        text = "midday" if hour == 12 else f"{hour}am"
        return {"at": f"{hour:02}:00"}, f"We read it at <{text}> on Monday."

    table = learn(example)
    assert (table.writes(at="12:00"), table.writes(at="12:30")) == ({"midday"}, {"12:30pm"})


def test_words_for_one_number_and_not_for_any(learn):
    def example(rng):
        left, days = rng.randint(1, 5), rng.randint(10, 20)
        times = {1: "<once> more", 2: "<twice> more"}.get(left, f"<{left}> more times")
        wait = rng.choice([f"<{days}>", f"<{days}>", "several"])
        return {"left": left, "days": days}, f"Renew it {times}, within {wait} days."

    assert learn(example).writes(left=2) == {"2"}


def test_a_rough_figure_stays_on_its_side(learn):
    def example(rng):
        n = rng.randint(10, 90) * 100 + rng.randint(1, 99)
        texts = [f"over <{n // 100 * 100:,}>", f"nearly <{n // 100 * 100 + 100:,}>", f"<{n:,}>"]
        return {"n": n}, f"It drew {rng.choice(texts)} fans."

    table = learn(example)
    assert table.writes(n=1290) == {"1,200", "1,300", "1,290"}
    assert table.writes(n=1300) == {"1,300", None}


def test_the_hours_between_two_times(learn):
    def example(rng):
        start, end = rng.randint(6, 11), rng.randint(13, 20)
        cells = {"start": f"{start:02}:00", "end": f"{end}:00"}
        return cells, f"The shift lasts <{end - start} hours> today."

    assert learn(example).writes(start="22:00", end="06:30") == {"8 hours 30 minutes"}


def test_a_list_of_times(learn):
    def example(rng):
        a, b = sorted(rng.sample(range(1, 11), 2))
        return {"at": (f"{a + 12}:30", f"{b + 12}:15")}, f"It shows at <{a}.30pm and {b}.15pm>."

    assert learn(example).writes(at=("09:05", "13:10", "20:45")) == {"9.05am, 1.10pm and 8.45pm"}


def test_a_day_equal_to_its_month_keeps_the_order_of_other_dates(learn):
    def example(rng):
        month, day = rng.choice([5, 6]), rng.choice([5, 6, 20])
        return {"due": date(2027, month, day)}, f"It is due on <{month}/{day}/27> at the latest."

    assert learn(example).writes(due="2027-03-04") == {"3/4/27"}


def test_a_number_in_a_compound(learn):
    def example(rng):
        n, word = rng.choice([(2, "twee"), (3, "drie"), (4, "vier")])
        return {"sterren": n}, f"Het is een <{word}>sterrencamping in het bos."

    assert learn(example, "nl").writes(sterren=5) == {"vijf"}


def test_the_pieces_of_an_address(learn):
    def example(rng):
        street = rng.choice(["12 High St", "4 Mill Lane", "The Oaks"])
        town = rng.choice(["Leeds", "York", "Great Ayton"])
        return {"at": String(f"{street}, {town}")}, f"In <{town}>, find us at <{street}>."

    assert learn(example).writes(at=String("9 Park Rd, St Ives")) == {"9 Park Rd", "St Ives"}


def test_a_plural_that_only_one_value_has_is_no_format(learn):
    def example(rng):
        place = rng.choice(["wood", "lake", "river"])
        return {
            "place": place
        }, "It is in the <woods>." if place == "wood" else f"It is by a <{place}>."

    assert learn(example).writes(place="beach") == {"beach"}


def test_a_stray_number_is_not_whichever_column_equals_it(learn):
    def example(rng):
        cells = {name: rng.randint(2, 12) for name in "abcdefgh"}
        return cells, f"It has <{cells['a']}> rooms and {rng.randint(2, 12)} doors."

    learn(example)


def test_a_month_that_stands_for_two_dates(learn):
    def example(rng):
        start = date(2027, rng.randint(1, 11), rng.choice([1, 15]))
        end = start + timedelta(25)
        period = f"<{start.day} {start:%B}> to <{end.day} {end:%B}>"
        text = f"Your <{start:%B}> bill is due." if start.day == 1 else f"Pay for {period}."
        return {"start": start, "end": end}, text

    table = learn(example)
    assert table.writes(start="2027-05-01", end="2027-05-31") == {"May", "1 May", "31 May"}
    assert table.writes(start="2027-05-01", end="2027-07-31") == {"1 May", "31 July"}
