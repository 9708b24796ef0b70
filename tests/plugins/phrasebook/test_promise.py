"""Kinds of table that users bring, and the right text for each."""

import random
import re

import pytest

import nlgkit
from nlgkit import CannotSayError

SYLLABLES = ["ba", "ko", "mi", "ru", "sel", "tan", "vo", "zi", "len", "dor"]
COLOURS = ["red", "blue", "green", "black"]
TOWNS = ["Ely", "Bath", "York", "Leeds", "Derby", "Truro", "Wells"]


def name(rng):
    return "".join(rng.choices(SYLLABLES, k=3)).title()


def ending(n):
    return "th" if 10 < n < 14 else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")


def learn(make, size=60, **options):
    """Train on `size` rows from `make(rng)`, which gives the row's cells and its text."""
    rng = random.Random(size)
    rows = [{**cells, "text": text} for cells, text in (make(rng) for _ in range(size))]
    return nlgkit.train(rows, text="text", options=options)


def mug(rng):
    row = {"name": name(rng), "colour": rng.choice(COLOURS), "town": rng.choice(TOWNS)}
    row["price"] = f"{rng.randint(100, 999) / 100:.2f}"
    return row, "{name} is a {colour} mug, made in {town} and sold at £{price}.".format(**row)


MUG = {"name": "Fenn", "colour": "pink", "town": "Hull", "price": "1.38"}


@pytest.fixture(scope="module")
def mugs():
    return learn(mug)


@pytest.mark.parametrize("size", [5, 12, 200])
def test_one_pattern_is_learned_from_any_number_of_rows(size):
    assert learn(mug, size).generate(MUG) == "Fenn is a pink mug, made in Hull and sold at £1.38."


def test_a_small_table_gets_a_note():
    assert "More rows would help" in str(learn(mug, 5).report)


@pytest.mark.parametrize(
    "value",
    ["McDonald's", "iPhone 15", "van der Berg", "007", "=1+1", "<b>x</b>", "{name}", "Red Bath"],
)
def test_new_names_are_copied_exactly(mugs, value):
    assert (
        mugs.generate(MUG | {"name": value})
        == f"{value} is a pink mug, made in Hull and sold at £1.38."
    )


@pytest.mark.parametrize(
    ("missing", "text"),
    [
        ("colour", "Fenn is a mug, made in Hull and sold at £1.38."),
        ("price", "Fenn is a pink mug, made in Hull."),
        ("town", "Fenn is a pink mug, sold at £1.38."),
    ],
)
def test_an_empty_cell_leaves_nothing_dangling(mugs, missing, text):
    assert mugs.generate(MUG | {missing: ""}) == text


def test_a_linking_word_goes_with_the_missing_clause():
    def lamp(rng):
        row = {
            "name": name(rng),
            "material": rng.choice(["oak", "brass", "tin"]),
            "price": rng.randint(5, 90),
        }
        return row, "The {name} is made of {material} and costs £{price}.".format(**row)

    model = learn(lamp)
    assert model.generate({"name": "Fenn", "price": 7}) == "The Fenn costs £7."
    assert model.generate({"name": "Fenn", "material": "ash"}) == "The Fenn is made of ash."


@pytest.mark.parametrize(
    ("given", "said"),
    [("1.4", "£1.40"), ("£20", "£20.00"), ("1,000,000", "£1,000,000.00"), ("1.385", "£1.385")],
)
def test_numbers_take_the_format_of_the_texts(mugs, given, said):
    assert mugs.generate(MUG | {"price": given}).endswith(f" at {said}.")


@pytest.mark.parametrize("price", ["$20", "ask us"])
def test_a_price_that_is_not_in_pounds_is_refused(mugs, price):
    with pytest.raises(CannotSayError, match="price"):
        mugs.generate(MUG | {"price": price})


def test_decimal_commas_groups_and_signs():
    def town(rng):
        people, change = rng.randint(2000, 900_000), rng.randint(-99, 99) / 10
        row = {"Ort": name(rng), "Einwohner": people, "Wandel": change}
        numbers = f"{people:,}".replace(",", "."), f"{change:.1f}".replace(".", ",")
        return row, f"{row['Ort']} hat {numbers[0]} Einwohner ({numbers[1]} %)."

    row = {"Ort": "Ulm", "Einwohner": 1000000, "Wandel": -3}
    assert learn(town).generate(row) == "Ulm hat 1.000.000 Einwohner (-3,0 %)."


def test_rounding_is_learned_and_shown():
    def firm(rng):
        row = {"firm": name(rng), "sales": rng.randint(1_100_000, 90_000_000)}
        return row, f"{row['firm']} sold {row['sales'] / 1e6:.1f} million units."

    model = learn(firm)
    assert model.generate({"firm": "Fenn", "sales": 2_460_000}) == "Fenn sold 2.5 million units."
    assert "round 0.1" in str(model.describe())


@pytest.mark.parametrize("size", [20, 300])
@pytest.mark.parametrize("share", [0.15, 0.6])
@pytest.mark.parametrize(
    "pattern",
    [
        "{} mug. It is dishwasher safe. It",
        "{} mug, dishwasher safe. It",
        "dishwasher safe {} mug. It",
        "{} mug that is dishwasher safe. It",
    ],
)
def test_a_claim_that_no_column_backs_is_never_repeated(pattern, share, size):
    def make(rng):
        row, _ = mug(rng)
        middle = (pattern if rng.random() < share else "{} mug. It").format(row["colour"])
        return row, f"{row['name']} is a {middle} comes from {row['town']}."

    texts = learn(make, size).variants(MUG, 10)
    assert texts[0] == "Fenn is a pink mug. It comes from Hull."
    assert not re.search("dishwasher|safe", " ".join(texts))


def test_alternative_claims_are_not_style():
    def make(rng):
        row, _ = mug(rng)
        wood = rng.choice(["oak", "pine", "teak", "birch"])
        return row, f"{row['name']} is a {row['colour']} {wood} table from {row['town']}."

    assert learn(make).variants(MUG, 5) == ["Fenn is a pink table from Hull."]


def test_wording_in_every_text_is_kept_and_reported():
    model = learn(lambda rng: (lambda row, text: (row, text + " Delivery is free."))(*mug(rng)))
    assert (
        model.generate(MUG | {"price": ""}) == "Fenn is a pink mug, made in Hull. Delivery is free."
    )
    assert "Delivery is free" in str(model.report)


def test_texts_that_point_elsewhere_are_counted_and_not_learned():
    def make(rng):
        row, text = mug(rng)
        return row, text if rng.random() < 0.7 else "see row 2"

    model = learn(make)
    assert model.variants(MUG, 5) == ["Fenn is a pink mug, made in Hull and sold at £1.38."]
    assert re.search(r"Left out \d+", str(model.report))


def match(rng, ties=False):
    ours, theirs = rng.choices(range(7), k=2) if ties else rng.sample(range(7), 2)
    row = {"team": name(rng), "rival": name(rng), "ours": ours, "theirs": theirs}
    verb = (
        rng.choice(["beat"] * 4 + ["overcame"])
        if ours > theirs
        else "lost to"
        if ours < theirs
        else "drew with"
    )
    return row, f"{row['team']} {verb} {row['rival']} {max(ours, theirs)}–{min(ours, theirs)}."


@pytest.mark.parametrize("size", [10, 40, 400])
def test_wording_about_two_numbers_is_used_only_when_true(size):
    model, row = learn(match, size), {"team": "Ely", "rival": "Hull"}
    for ours, theirs in [(3, 5), (0, 1), (11, 12)]:
        lost = model.variants(row | {"ours": ours, "theirs": theirs}, 9)
        assert lost == [f"Ely lost to Hull {theirs}–{ours}."]
        won = model.variants(row | {"ours": theirs, "theirs": ours}, 9)
        assert {text.replace("overcame", "beat") for text in won} == {
            f"Ely beat Hull {theirs}–{ours}."
        }
    with pytest.raises(CannotSayError):
        model.generate(row | {"ours": 2, "theirs": 2})


def test_two_fields_hold_the_same_number():
    model = learn(lambda rng: match(rng, ties=True), 100)
    assert (
        model.generate({"team": "Ely", "rival": "Hull", "ours": 9, "theirs": 9})
        == "Ely drew with Hull 9–9."
    )


def test_a_fall_is_not_a_rise():
    def make(rng):
        old, new = rng.sample(range(20, 90), 2)
        row = {"share": name(rng), "old": old, "new": new}
        return row, f"{row['share']} {'rose' if new > old else 'fell'} to {new} from {old}."

    assert learn(make, 16).variants({"share": "Fenn", "old": 10, "new": 8}, 5) == [
        "Fenn fell to 8 from 10."
    ]


def test_a_sign_can_be_said_in_words():
    def make(rng):
        row = {"share": name(rng), "change": rng.choice([-1, 1]) * rng.randint(2, 40)}
        return (
            row,
            f"{row['share']} is {'up' if row['change'] > 0 else 'down'} {abs(row['change'])}%.",
        )

    model = learn(make)
    assert model.variants({"share": "Fenn", "change": -55}, 5) == ["Fenn is down 55%."]
    assert model.variants({"share": "Fenn", "change": 1}, 5) == ["Fenn is up 1%."]


def test_a_shortened_name_is_shortened_the_same_way():
    def make(rng):
        first, last, goals = name(rng), rng.choice(["Berg", name(rng)]), rng.randint(2, 9)
        row = {"player": f"{first} {last}", "club": rng.choice(TOWNS), "goals": goals}
        return row, f"{row['player']} plays for {row['club']}. {last}'s tally is {goals} goals."

    text = learn(make).generate({"player": "Ida van Dam", "club": "Hull", "goals": 12})
    assert text == "Ida van Dam plays for Hull. van Dam's tally is 12 goals."


def test_pronouns_agree_and_need_no_sentence_of_their_own():
    def make(rng):
        row = {
            "name": name(rng),
            "sex": rng.choice("FM"),
            "town": rng.choice(TOWNS),
            "age": rng.randint(20, 70),
        }
        she, her = ("She", "Her") if row["sex"] == "F" else ("He", "His")
        return (
            row,
            f"{row['name']} is a member. {she} lives in {row['town']}. {her} age is {row['age']}.",
        )

    model = learn(make)
    row = {"name": "Fenn", "sex": "F", "town": "Hull", "age": 30}
    assert model.variants(row, 5)[0] == "Fenn is a member. She lives in Hull. Her age is 30."
    assert not re.search("She|Her", " ".join(model.variants(row | {"sex": "M"}, 9)))


def test_the_act_decides_the_sentence():
    def make(rng):
        colour, size = rng.choice(COLOURS), rng.choice(["small", "large"])
        mr, text = rng.choice(
            [
                ("bye()", "Goodbye!"),
                ("?ask(colour)", "Which colour would you like?"),
                ("?ask(size)", "How big should it be?"),
                (f"confirm(colour={colour})", f"So you want it in {colour}?"),
                ("confirm(size=dont_care)", "So any size will do?"),
                (f"confirm(size={size})", f"So you want a {size} one?"),
                (f"offer(colour={colour}; size={size})", f"We have a {size} one in {colour}."),
            ]
        )
        return {"mr": mr}, text

    model = learn(make, 120)
    assert model.generate("bye()") == "Goodbye!"
    assert model.generate("?ask(size)") == "How big should it be?"
    assert model.generate("confirm(size=dont_care)") == "So any size will do?"
    assert model.generate("confirm(colour=pink)") == "So you want it in pink?"
    assert model.generate("offer(colour=pink; size=tiny)") == "We have a tiny one in pink."
    assert model.generate("offer(size=tiny)") == "We have a tiny one."
    for unknown in ("confirm(colour=dont_care)", "greet()", "?ask(price)"):
        with pytest.raises(CannotSayError):
            model.generate(unknown)


def test_repeated_fields_keep_their_partners():
    def make(rng):
        a, b, (p, q) = name(rng), name(rng), rng.sample(range(2, 50), 2)
        return {
            "mr": f"compare(name={a}; price={p}; name={b}; price={q})"
        }, f"{a} costs £{p}, while {b} costs £{q}."

    assert learn(make).variants("compare(name=A; price=5; name=B; price=9)", 5) == [
        "A costs £5, while B costs £9."
    ]


def test_numbered_columns_share_their_phrases():
    def make(rng):
        row, parts = {"line": name(rng)}, []
        for n, town in enumerate(rng.sample(TOWNS, rng.randint(1, 3)), 1):
            row |= {f"stop.{n}": town, f"time.{n}": f"{8 + n}:{rng.randint(10, 59)}"}
            parts.append(f"{town} at {row[f'time.{n}']}")
        return row, f"The {row['line']} calls at {', then '.join(parts)}."

    row = {"line": "Fenn", "stop.1": "Hull", "time.1": "7:05", "stop.2": "Ely", "time.2": "7:30"}
    row |= {"stop.3": "Rye", "time.3": "8:00"}
    assert (
        learn(make).generate(row)
        == "The Fenn calls at Hull at 7:05, then Ely at 7:30, then Rye at 8:00."
    )


def test_a_number_can_be_said_in_words():
    def make(rng):
        row = {"parcel": name(rng), "due": rng.choice([900, 1000, 1100, 1800, 1900, 2000])}
        return row, f"{row['parcel']} arrives by {'evening' if row['due'] > 1200 else 'noon'}."

    model = learn(make)
    assert model.variants({"parcel": "Fenn", "due": 1830}, 5) == ["Fenn arrives by evening."]
    with pytest.raises(CannotSayError, match="due"):
        model.generate({"parcel": "Fenn", "due": 1500})


def test_equal_and_overlapping_values_keep_their_places():
    def make(rng):
        food = rng.choice(["Thai", "Indian", "Greek"])
        row = {
            "name": rng.choice([name(rng), "Thai Garden"]),
            "food": food,
            "from": rng.choice(TOWNS),
            "to": rng.choice(TOWNS),
        }
        return row, "{name} delivers {food} food from {from} to {to}.".format(**row)

    row = {"name": "Greek House", "food": "Indian", "from": "Ely", "to": "Ely"}
    model = learn(make)
    assert model.variants(row, 5) == ["Greek House delivers Indian food from Ely to Ely."]
    spans = model.explain(row).spans
    assert [(s.field, s.start) for s in spans] == [
        ("name", 0),
        ("food", 21),
        ("from", 38),
        ("to", 45),
    ]


@pytest.mark.parametrize("size", [9, 40, 400])
@pytest.mark.parametrize(
    "wording",
    [
        (" with parking", " without parking"),
        (". It has parking", ". It has no parking"),
        (". Cars are welcome", ". Cars are not welcome"),
    ],
)
def test_yes_no_and_empty_are_three_texts(wording, size):
    endings = {"yes": wording[0], "no": wording[1], "": ""}
    values = iter(list(endings) * size)

    def make(rng):
        row = {"name": name(rng), "town": rng.choice(TOWNS), "parking": next(values)}
        return row, f"{row['name']} is an inn in {row['town']}{endings[row['parking']]}."

    model = learn(make, size)
    for value, ending in endings.items():
        assert model.variants({"name": "Fenn", "town": "Hull", "parking": value}, 5) == [
            f"Fenn is an inn in Hull{ending}."
        ]
    with pytest.raises(CannotSayError, match="parking = 'maybe'"):
        model.generate({"name": "Fenn", "town": "Hull", "parking": "maybe"})


def test_negations_are_joined_as_the_texts_join_them():
    wording = {
        ("yes", "yes"): "wifi and a pool",
        ("yes", "no"): "wifi but no pool",
        ("no", "yes"): "a pool but no wifi",
        ("no", "no"): "no wifi or pool",
    }

    def make(rng):
        wifi, pool = rng.choice(list(wording))
        row = {"name": name(rng), "wifi": wifi, "pool": pool}
        return row, f"{row['name']} has {wording[wifi, pool]}."

    model = learn(make)
    for (wifi, pool), text in wording.items():
        assert model.variants({"name": "Fenn", "wifi": wifi, "pool": pool}, 5) == [
            f"Fenn has {text}."
        ]


def test_articles_and_plurals():
    def make(rng):
        row = {
            "name": name(rng),
            "kind": rng.choice(["flat", "house", "attic", "annexe", "barn"]),
            "beds": rng.randint(1, 4),
        }
        article = "an" if row["kind"][0] == "a" else "a"
        beds = "bedrooms" if row["beds"] > 1 else "bedroom"
        return (
            row,
            f"{row['name']} is {article} {row['kind']} with {row['beds']} {beds}.",
        )

    model = learn(make, 30)
    assert model.variants({"name": "Fenn", "kind": "igloo", "beds": 1}, 5) == [
        "Fenn is an igloo with 1 bedroom."
    ]
    assert model.variants({"name": "Fenn", "kind": "yurt", "beds": 9}, 5) == [
        "Fenn is a yurt with 9 bedrooms."
    ]


def test_case_endings():
    towns = {
        "Praha": "Praze",
        "Brno": "Brně",
        "Ostrava": "Ostravě",
        "Plzeň": "Plzni",
        "Opava": "Opavě",
    }

    def make(rng):
        row = {"firma": name(rng), "město": rng.choice(list(towns))}
        if rng.random() < 0.8:
            return row, f"{row['firma']} sídlí v {towns[row['město']]}."
        return row, f"{row['firma']} má sídlo ve městě {row['město']}."

    model = learn(make, 100)
    assert model.generate({"firma": "Fenn", "město": "Ostrava"}) == "Fenn sídlí v Ostravě."
    assert model.generate({"firma": "Fenn", "město": "Praha"}) in (
        "Fenn sídlí v Praze.",
        "Fenn má sídlo ve městě Praha.",
    )
    assert model.variants({"firma": "Fenn", "město": "Jihlava"}, 5) == [
        "Fenn má sídlo ve městě Jihlava."
    ]


@pytest.mark.parametrize(
    ("items", "said"),
    [(["tea"], "tea"), (["tea", "jam"], "tea and jam"), (list("wxyz"), "w, x, y and z")],
)
def test_lists(items, said):
    def make(rng):
        own = rng.sample(["cake", "soup", "bread", "pie", "salad"], rng.randint(1, 3))
        joined = " and ".join(filter(None, [", ".join(own[:-1]), own[-1]]))
        row = {"name": name(rng), "menu": own}
        return row, f"{row['name']} serves {joined} daily."

    assert learn(make).generate({"name": "Fenn", "menu": items}) == f"Fenn serves {said} daily."


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda d, m, y: f"{['January', 'February', 'March'][m - 1]} {d}, {y}", "May 3, 2021"),
        (lambda d, m, y: f"{d:02}/{m:02}/{y}", "03/05/2021"),
        (lambda d, m, y: f"{y}-{m:02}-{d:02}", "2021-05-03"),
        (lambda d, m, y: f"{y}年{m}月{d}", "2021年5月3"),
        (
            lambda d, m, y: f"the {d}{ending(d)} of {['Jan', 'Feb', 'Mar'][m - 1]}",
            "the 3rd of May",
        ),
    ],
)
def test_dates(write, said):
    def make(rng):
        d, m, y = rng.randint(1, 28), rng.randint(1, 3), rng.randint(1990, 2020)
        row = {"name": name(rng), "opened": f"{y}-{m:02}-{d:02}"}
        return row, f"{row['name']} opened on {write(d, m, y)}."

    assert (
        learn(make).generate({"name": "Fenn", "opened": "2021-05-03"}) == f"Fenn opened on {said}."
    )


def test_months_are_named_in_the_language_of_the_texts():
    def make(rng):
        d, m, y = rng.randint(1, 28), rng.randint(1, 3), rng.randint(1990, 2020)
        row, month = {"Name": name(rng), "Tag": f"{y}-{m:02}-{d:02}"}, ["Januar", "Februar", "März"]
        return row, f"Der Laden {row['Name']} ist seit dem {d}. {month[m - 1]} {y} offen."

    text = learn(make).generate({"Name": "Fenn", "Tag": "2021-05-03"})
    assert text == "Der Laden Fenn ist seit dem 3. Mai 2021 offen."


def test_numbers_inside_a_value_are_copied_one_by_one():
    def make(rng):
        low, high = rng.randint(2, 9), rng.randint(10, 16)
        row = {"toy": name(rng), "age": f"{low}-{high} yrs"}
        return row, f"{row['toy']} suits ages {low} to {high}."

    assert learn(make).generate({"toy": "Fenn", "age": "18-99 yrs"}) == "Fenn suits ages 18 to 99."


def test_a_name_brings_its_own_full_stop():
    model = learn(
        lambda rng: (
            row := {"item": name(rng), "maker": name(rng)},
            "{item} is made by {maker}.".format(**row),
        )
    )
    assert model.generate({"item": "Fenn", "maker": "Acme Inc."}) == "Fenn is made by Acme Inc."


def test_text_without_spaces():
    def make(rng):
        row = {
            "店名": "".join(rng.sample("金龙福海春山月云", 2)) + "楼",
            "菜系": rng.choice(["川菜", "粤菜", "湘菜"]),
            "价格": rng.randint(20, 200),
        }
        return row, "{店名}是一家{菜系}餐厅，人均消费{价格}元。".format(**row)

    model = learn(make)
    assert (
        model.generate({"店名": "老王家", "菜系": "鲁菜", "价格": 55})
        == "老王家是一家鲁菜餐厅，人均消费55元。"
    )
    assert model.generate({"店名": "老王家", "菜系": "鲁菜"}) == "老王家是一家鲁菜餐厅。"


def test_variants_are_those_that_exist_and_vary_is_reproducible():
    patterns = [
        "{name} comes from {town}.",
        "{name} is made in {town}.",
        "We ship {name} out of {town}.",
    ]

    def make(rng):
        row = {"name": name(rng), "town": rng.choice(TOWNS)}
        return row, rng.choice(patterns).format(**row)

    model, row = learn(make), {"name": "Fenn", "town": "Hull"}
    assert sorted(model.variants(row, 10)) == [each.format(**row) for each in patterns]
    rows = [row | {"name": f"N{n % 20}"} for n in range(40)]
    varied = model.generate_many(rows, vary=True)
    assert varied[:20] == varied[20:]
    assert len({re.sub(r"\d", "", text) for text in varied}) == 3


def test_require_ignore_and_partial():
    def make(rng):
        row, _ = mug(rng)
        town = f" from {row['town']}" if rng.random() < 0.25 else ""
        return row, f"{row['name']} is a {row['colour']} mug{town}."

    assert learn(make).generate(MUG) == "Fenn is a pink mug."
    assert (
        learn(make, require=["Town"], ignore=["colour"]).generate(MUG) == "Fenn is a mug from Hull."
    )
    with pytest.raises(CannotSayError, match="price"):
        learn(make, require=["price"]).generate(MUG)
    partial = learn(make, require=["price"], partial=True).explain(MUG)
    assert (partial.text, partial.unsaid) == ("Fenn is a pink mug.", ("price",))
    with pytest.raises(nlgkit.InputError, match="Did you mean 'colour'"):
        learn(make, require=["color"])


def test_a_number_is_said_only_in_the_range_where_texts_say_it():
    def make(rng):
        row = {
            "name": name(rng),
            "town": rng.choice(TOWNS),
            "discount": rng.choice([0, 0, 0, 0, 10, 20, 25]),
        }
        return (
            row,
            f"{row['name']} ships from {row['town']}."
            + f" Save {row['discount']}% today." * (row["discount"] > 0),
        )

    model, row = learn(make), {"name": "Fenn", "town": "Hull"}
    assert model.variants(row | {"discount": 0}, 5) == ["Fenn ships from Hull."]
    assert model.generate(row | {"discount": 5}) == "Fenn ships from Hull. Save 5% today."


def test_thirty_fields_are_each_said_once():
    words = [a + b + "x" for a in SYLLABLES[:6] for b in SYLLABLES[5:]]

    def make(rng):
        row = {word: rng.randint(100, 9999) for word in words if rng.random() < 0.8}
        return row, " ".join(f"Its {word} is {value}." for word, value in row.items())

    row = {word: 10_000 + n for n, word in enumerate(words)}
    assert learn(make).generate(row) == " ".join(
        f"Its {word} is {value}." for word, value in row.items()
    )


def test_a_text_parses_back_to_its_row(mugs):
    [record] = mugs.parse("Old Fenn is a pink mug, made in Hull and sold at £1.38.")
    assert str(record) == "row(name=Old Fenn, colour=pink, town=Hull, price=1.38)"
    assert mugs.parse("") == ()


def test_a_number_worked_out_by_the_writer_is_worked_out_again():
    def make(rng):
        cut = rng.choice([100, 1100, 1200])
        row = {"car": name(rng), "now": (now := rng.randint(40, 90) * 100), "was": now + cut}
        return row, f"The {row['car']} is down by £{cut:,} from £{row['was']:,} to £{now:,}."

    texts = learn(make, 200).variants({"car": "Fenn", "now": 9000, "was": 9500}, 9)
    assert texts == ["The Fenn is down by £500 from £9,500 to £9,000."]


def test_a_number_in_words_is_spelt_for_new_values():
    def make(rng):
        row = {"inn": name(rng), "stars": rng.randint(2, 4)}
        return row, f"{row['inn']} is a {['two', 'three', 'four'][row['stars'] - 2]}-star inn."

    model = learn(make)
    assert model.variants({"inn": "Fenn", "stars": 4}, 5) == ["Fenn is a four-star inn."]
    assert model.variants({"inn": "Fenn", "stars": 5}, 5) == ["Fenn is a five-star inn."]


def test_a_wide_margin_either_way():
    def make(rng):
        a, b = rng.sample(range(7), 2)
        row = {"home": name(rng), "away": name(rng), "a": a, "b": b}
        verb = "thrashed" if abs(a - b) > 2 else "beat"
        first, second = ("home", "away") if a > b else ("away", "home")
        return row, f"{row[first]} {verb} {row[second]} {max(a, b)}-{min(a, b)}."

    model, row = learn(make, 300), {"home": "Ely", "away": "Hull"}
    assert model.variants(row | {"a": 0, "b": 1}, 9) == ["Hull beat Ely 1-0."]
    assert model.variants(row | {"a": 9, "b": 1}, 9) == ["Ely thrashed Hull 9-1."]


def test_ordinals_times_and_articles_inside_a_phrase():
    def make(rng):
        n, hour, minute = rng.randint(1, 39), rng.randint(1, 23), rng.randint(0, 59)
        row = {
            "race": n,
            "kind": rng.choice(["relay", "open", "sprint"]),
            "start": f"{hour:02}:{minute:02}",
        }
        kind = ("an " if row["kind"] == "open" else "a ") + row["kind"]
        return row, f"The {n}{ending(n)} race is {kind} on an even track, at {hour}h{minute:02}."

    text = learn(make, 300).generate({"race": 42, "kind": "dash", "start": "07:05"})
    assert text == "The 42nd race is a dash on an even track, at 7h05."


def test_half_of_a_range_is_not_passed_off_as_the_whole():
    def make(rng):
        row = {
            "job": name(rng),
            "min": (low := rng.randint(20, 50)),
            "max": low + rng.randint(1, 9),
        }
        return row, f"The {row['job']} post pays £{low} to £{row['max']}."

    with pytest.raises(CannotSayError, match="max"):
        learn(make).generate({"job": "Fenn", "min": 26})


def test_lore_about_a_known_name_is_not_a_fact_of_the_row():
    def make(rng):
        make, body = rng.choice(
            [("Aro", "saloon"), ("Brio", "saloon"), ("Cal", "hatchback"), ("Dune", "hatchback")]
        )
        row = {"make": make, "model": name(rng), "price": rng.randint(10, 99)}
        return row, f"For sale: {make} {row['model']} {body}, at £{row['price']}."

    text = learn(make).generate({"make": "Aro", "model": "Van", "price": 5})
    assert text == "For sale: Aro Van, at £5."


def test_fixed_wording_can_open_with_the_name_again():
    def make(rng):
        row, text = mug(rng)
        return row, f"{text} {row['name']} ships in a day."

    assert learn(make).generate(MUG).endswith("£1.38. Fenn ships in a day.")
