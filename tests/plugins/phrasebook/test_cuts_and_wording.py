"""What a learned sentence may lose, and the values that texts say without copying them."""

import random
from contextlib import suppress

import pytest

import nlgkit
from nlgkit import CannotSayError
from nlgkit_phrasebook.learning.generalisation.cutting import Cuts

SYLLABLES = ["fa", "lo", "ne", "pri", "sku", "tor", "wen", "gal"]
TOWNS = ["Ely", "Bath", "York", "Leeds", "Derby", "Truro"]
TRADES = ["potter", "weaver", "baker"]


def learn(make):
    """`make(rng)` gives some cells and the pattern of their text. Each row gets a name too."""
    rng, rows = random.Random(0), []
    for _ in range(48):
        cells, pattern = make(rng)
        row = {"name": "".join(rng.choices(SYLLABLES, k=3)).title(), **cells}
        rows.append(row | {"text": pattern.format(**row)})
    # Some of these texts have too few words to tell their language by.
    model = nlgkit.train(rows, text="text", options={"language": "en"})
    return lambda **cells: model.generate({"name": "Fenn", **cells})


@pytest.mark.parametrize(
    ("pattern", "values"),
    [
        ("{name}, a {extra}, won £{prize}.", TRADES),
        ("{name} ({extra}) won £{prize}.", TRADES),
        ("{name} won £{prize} in {extra}.", TOWNS),
        ("In {extra}, {name} won £{prize}.", TOWNS),
    ],
)
def test_an_aside_or_an_adjunct_goes_with_its_cell(pattern, values):
    def entry(rng):
        return {"extra": rng.choice(values), "prize": rng.randint(100, 900)}, pattern

    assert learn(entry)(prize=150) == "Fenn won £150."


def test_any_member_of_a_series_can_go():
    def stool(rng):
        cells = {"wood": rng.choice(["oak", "ash", "elm"]), "town": rng.choice(TOWNS)}
        cells["price"] = rng.randint(2, 99)
        return cells, "The {name} is made of {wood}, comes from {town} and costs £{price}."

    say = learn(stool)
    assert say(town="Hull", price=5) == "The Fenn comes from Hull and costs £5."
    assert say(wood="oak", price=5) == "The Fenn is made of oak and costs £5."
    assert say(wood="oak", town="Hull") == "The Fenn is made of oak and comes from Hull."
    assert say(wood="oak") == "The Fenn is made of oak."


@pytest.mark.parametrize("half", [{"low": 12}, {"high": 45}])
def test_from_and_to_are_not_parted(half):
    def shop(rng):
        cells = {"low": rng.randint(5, 20), "high": rng.randint(30, 60)}
        return cells, "{name} sells lamps from £{low} to £{high}."

    say = learn(shop)
    assert say(low=12, high=45) == "Fenn sells lamps from £12 to £45."
    with pytest.raises(CannotSayError):
        say(**half)


def test_a_negation_stays_or_goes_with_its_clause():
    def cheese(rng):
        cells = {"town": rng.choice(TOWNS), "price": rng.randint(2, 99)}
        return cells, "{name} is not sold in {town} and costs £{price}."

    say = learn(cheese)
    assert say(town="Hull") == "Fenn is not sold in Hull."
    assert say(price=5) == "Fenn costs £5."


def camp(rng):
    low = rng.choice([-1, 1]) * rng.randint(2, 20)
    degrees = f"{abs(low)} degrees" + " below zero" * (low < 0)
    cells = {"low": low, "town": rng.choice(TOWNS)}
    return cells, f"{{name}} is at {degrees} and lies near {{town}}."


def test_the_words_of_a_sign_stay_when_another_clause_goes():
    say = learn(camp)
    assert say(low=-7, town="Hull") == "Fenn is at 7 degrees below zero and lies near Hull."
    assert say(low=-7) == "Fenn is at 7 degrees below zero."
    assert say(low=7) == "Fenn is at 7 degrees."


@pytest.fixture
def stretches(monkeypatch):
    """Gathers the words of each cut that training is offered."""
    found, offered = set(), Cuts._of

    def record(self, sentence):
        cuts = offered(self, sentence)
        found.update(" ".join(t.key for t in sentence[cut.start : cut.end]) for cut in cuts)
        return cuts

    monkeypatch.setattr(Cuts, "_of", record)
    return found


def test_a_negation_is_never_cut_alone(stretches):
    def shop(rng):
        cells = {"town": rng.choice(TOWNS), "price": rng.randint(2, 99)}
        # No column tells which, so only the word itself shows that it matters.
        verb = rng.choice(["is", "is not"])
        return cells, f"{{name}} {verb} sold in {{town}} and costs £{{price}}."

    learn(shop)
    assert "and costs £ {price}" in stretches
    assert "not" not in stretches


def test_the_words_of_a_sign_are_never_cut_alone(stretches):
    learn(camp)
    assert "and lies near {town}" in stretches
    assert "below zero" not in stretches


CAUSES = {"C1": "a signalling fault", "C2": "heavy snow", "C3": "a shortage of crew"}


@pytest.fixture(scope="module")
def train():
    def make(rng):
        cells = {"delay": rng.randint(5, 50), "cause": rng.choice(list(CAUSES))}
        return cells, f"The {{name}} is {{delay}} minutes late because of {CAUSES[cells['cause']]}."

    return learn(make)


@pytest.mark.parametrize(("code", "words"), CAUSES.items())
def test_a_code_is_said_in_its_words(train, code, words):
    assert train(delay=12, cause=code) == f"The Fenn is 12 minutes late because of {words}."


def test_an_unseen_code_is_refused(train):
    with pytest.raises(CannotSayError, match="cause"):
        train(delay=12, cause="C9")


def test_each_answer_has_its_own_negation():
    def text(dogs, parking):
        return (
            f"{{name}} is in {{town}}. Dogs are {'not ' * (dogs == 'no')}welcome. "
            f"There is {'no ' * (parking == 'no')}parking."
        )

    def inn(rng):
        answers = {"dogs": rng.choice(["yes", "no"]), "parking": rng.choice(["yes", "no"])}
        return {"town": rng.choice(TOWNS), **answers}, text(**answers)

    say = learn(inn)
    for dogs in ("yes", "no"):
        for parking in ("yes", "no"):
            expected = text(dogs, parking).format(name="Fenn", town="Hull")
            assert say(town="Hull", dogs=dogs, parking=parking) == expected
    assert say(town="Hull", parking="no") == "Fenn is in Hull. There is no parking."


MESSAGES = {
    "S": "{name}, your order is on its way to {town}. Please pay £{total} at the door.",
    "R": "{name}, your order is ready in {town}. Please pay £{total} at the counter.",
    "X": "{name}, your order has been cancelled. We will refund £{total}.",
}


def test_a_status_sets_the_whole_message():
    def order(rng):
        cells = {"status": rng.choice("SRX"), "town": rng.choice(TOWNS)}
        return cells | {"total": rng.randint(5, 90)}, MESSAGES[cells["status"]]

    say, cells = learn(order), {"town": "Hull", "total": 31}
    for status, message in MESSAGES.items():
        assert say(status=status, **cells) == message.format(name="Fenn", **cells)
    with pytest.raises(CannotSayError, match="status"):
        say(status="Q", **cells)


def test_an_empty_cell_is_said_in_words():
    def flat(rng):
        cells = {"rent": rng.randint(400, 900), "deposit": rng.randint(100, 300)}
        if rng.random() < 0.25:
            return cells | {"deposit": ""}, "{name} costs £{rent} a month. No deposit is needed."
        return cells, "{name} costs £{rent} a month. The deposit is £{deposit}."

    say = learn(flat)
    assert say(rent=500, deposit="") == "Fenn costs £500 a month. No deposit is needed."
    assert say(rent=500, deposit=120) == "Fenn costs £500 a month. The deposit is £120."


EXTRAS = {"pool": "Guests can swim.", "wifi": "The internet is free.", "bar": "Drinks are served."}


def test_the_items_of_a_list_are_said_one_by_one():
    def inn(rng):
        own = sorted(rng.sample(list(EXTRAS), rng.randint(1, 2)), key=list(EXTRAS).index)
        cells = {"town": rng.choice(TOWNS), "extras": ";".join(own)}
        return cells, " ".join(["{name} is in {town}.", *map(EXTRAS.get, own)])

    say = learn(inn)
    assert say(town="Hull", extras="wifi") == "Fenn is in Hull. The internet is free."
    # No example has all three.
    assert say(town="Hull", extras="bar;pool;wifi") == " ".join(
        ["Fenn is in Hull.", *EXTRAS.values()]
    )
    with pytest.raises(CannotSayError, match="extras"):
        say(town="Hull", extras="pool;sauna")


LANGUAGES = {"fr": "French", "de": "German", "nl": "Dutch", "cy": "Welsh"}


def test_a_list_of_codes_is_said_as_a_list_of_words():
    def guide(rng):
        codes = rng.sample(list(LANGUAGES), rng.randint(1, 3))
        *others, last = map(LANGUAGES.get, codes)
        listed = f"{', '.join(others)} and {last}" if others else last
        return {"languages": ",".join(codes)}, f"{{name}} speaks {listed}."

    say = learn(guide)
    assert say(languages="cy,nl,fr,de") == "Fenn speaks Welsh, Dutch, French and German."
    with pytest.raises(CannotSayError, match="languages"):
        say(languages="fr,pt")


GRADES = {2: "poor", 3: "fair", 4: "good", 5: "excellent"}


def test_a_grade_is_given_in_digits_and_words():
    def cafe(rng):
        cells = {"town": rng.choice(TOWNS), "grade": rng.choice(list(GRADES))}
        return cells, f"{{name}} in {{town}} is rated {{grade}} ({GRADES[cells['grade']]})."

    say = learn(cafe)
    for grade, word in GRADES.items():
        assert say(town="Hull", grade=grade) == f"Fenn in Hull is rated {grade} ({word})."


def test_the_words_of_a_sign_do_not_go_with_a_missing_place():
    def reading(rng):
        low = rng.choice([-1, 1]) * rng.randint(2, 30)
        sign = " below zero" * (low < 0)
        cells = {"low": low, "town": rng.choice(TOWNS)}
        return cells, f"{{name}} measured {abs(low)} degrees{sign} in {{town}}."

    say = learn(reading)
    with suppress(CannotSayError):
        assert say(low=-7) == "Fenn measured 7 degrees below zero."
    assert say(low=-7, town="Hull") == "Fenn measured 7 degrees below zero in Hull."


def test_a_number_in_brackets_can_go():
    def entry(rng):
        cells = {"age": rng.randint(20, 80), "prize": rng.randint(100, 900)}
        return cells, "{name} ({age}) won £{prize}."

    assert learn(entry)(prize=150) == "Fenn won £150."


def test_a_note_past_a_threshold_is_owed():
    def entry(rng):
        stores = rng.randint(1, 20)
        low = [
            "{name} has {stores} kg left, so please feed.",
            "{name} has {stores} kg. Please feed.",
        ]
        return {"stores": stores}, rng.choice(low) if stores <= 5 else "{name} has {stores} kg."

    say = learn(entry)
    assert "feed" in say(stores=2)
    assert "feed" not in say(stores=12)


def test_synonyms_that_each_occur_once_say_their_value():
    rare = iter(["burst", "exploded", "blew"])

    def entry(rng):
        word = next(rare, None)
        cause, word = ("B", word) if word else rng.choice([("C", "cracked"), ("W", "warped")])
        remark = rng.choice(["", "", f" Mind the {rng.choice('abcdefgh')}xq{rng.choice('aeiou')}."])
        return {
            "cause": cause,
            "pots": rng.randint(20, 90),
        }, "{name}'s {pots} pots " + word + "." + remark

    assert learn(entry)(cause="B", pots=33).split()[-1] in ("burst.", "exploded.", "blew.")


def test_a_pronoun_that_no_column_backs_is_made_neutral():
    def entry(rng):
        pattern = "{name} scored {score} in " + rng.choice(["his", "her"]) + " round {round}."
        return {"score": rng.randint(100, 900), "round": rng.randint(20, 90)}, pattern

    assert learn(entry)(score=150, round=31) == "Fenn scored 150 in their round 31."


def test_round_sums_leave_room_for_pence():
    say = learn(lambda rng: ({"fee": rng.randint(10, 900)}, "{name} owes £{fee}."))
    assert [say(fee=16.5), say(fee=17)] == ["Fenn owes £16.50.", "Fenn owes £17."]


def test_a_dash_among_plus_signs_is_a_value():
    words = {"+": "rise", "-": "fall", "=": "hold", "": ""}

    def entry(rng):
        sign = rng.choice(list(words))
        outlook = f" Rents should {words[sign]}." * bool(sign)
        return {"rent": rng.randint(100, 900), "outlook": sign}, "{name} costs £{rent}." + outlook

    say = learn(entry)
    assert say(rent=150, outlook="-") == "Fenn costs £150. Rents should fall."
    assert say(rent=150, outlook="") == "Fenn costs £150."


def test_a_sentence_for_a_home_win_serves_an_away_win():
    rng, rows = random.Random(0), []
    for number in range(30):
        home, away = rng.sample(TOWNS, 2)
        low = rng.randint(40, 70)
        high = low + rng.randint(1, 30)
        row = {"home": home, "away": away, "home_points": high, "away_points": low}
        text = f"{home} beat {away} {high}-{low}."
        if number % 5 == 0:
            row |= {"home_points": low, "away_points": high}
            text = f"After {number + 11} lead changes {away} won {high}-{low} at {home}."
        rows.append(row | {"text": text})
    model = nlgkit.train(rows, text="text", options={"language": "en"})
    row = {"home": "Ely", "away": "York", "home_points": 50, "away_points": 61}
    assert "York beat Ely 61-50." in model.variants(row, 5)
