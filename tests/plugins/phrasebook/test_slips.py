"""Among many texts, a writer's slip is not copied, and a "no" covers all its values."""

import random

import pytest

import nlgkit
from nlgkit import CannotSayError

SYLLABLES = ["fa", "lo", "ne", "pri", "sku", "tor", "wen", "gal"]
FOODS, AREAS = ["Thai", "Greek", "Polish", "Welsh"], ["harbour", "market", "old town"]


def learn(usual, slip):
    """Two sentences say what the slip does in one, so only its grammar can count against it."""
    rng, rows = random.Random(0), []
    for number in range(200):
        row = {
            "name": "".join(rng.choices(SYLLABLES, k=4)).title(),
            "food": rng.choice(FOODS),
            "area": rng.choice(AREAS),
        }
        pattern = slip if number % 6 == 0 else rng.choice(usual)
        rows.append(row | {"text": pattern.format(**row)})
    model = nlgkit.train(rows, text="text", options={"language": "en"})
    return model.generate({"name": "Fenn", "food": "Thai", "area": "market"})


@pytest.mark.parametrize(
    "slip",
    [
        "{name} serves {food} in the {area}.",
        "{name} serves {food} food in {area}.",
        "{name} serves {food} food, it is in the {area}.",
    ],
)
def test_a_slip_is_passed_over(slip):
    firsts = ["{name} serves {food} food.", "{name} offers {food} food."]
    seconds = ["It is in the {area}.", "It lies in the {area}.", "You can find it in the {area}."]
    text = learn([f"{a} {b}" for a in firsts for b in seconds], slip)
    assert "Thai food" in text and "the market" in text and "," not in text


def test_a_value_is_not_left_outside_a_denial(tmp_path):
    rng, lines = random.Random(0), ["mr,text"]
    for _ in range(60):
        name, food, area = (
            "".join(rng.choices(SYLLABLES, k=3)),
            rng.choice(FOODS),
            rng.choice(AREAS),
        )
        lines += [
            f"offer(name={name};food={food};area={area}),"
            f"{name} serves {food} food. The place is in the {area}.",
            f"lack(food={food}),There is no place for {food} food.",
        ]
        if rng.random() < 0.3:
            text = f"There is no place for {food} food. The place is in the {area}."
            lines.append(f"lack(food={food};area={area}),{text}")
    (path := tmp_path / "acts.csv").write_text("\n".join(lines))
    model = nlgkit.train(path, text="text", options={"language": "en"})
    assert "market" in model.generate({"mr": "offer(name=fenn;food=Thai;area=market)"})
    assert model.generate({"mr": "lack(food=Thai)"}) == "There is no place for Thai food."
    with pytest.raises(CannotSayError):
        model.generate({"mr": "lack(food=Thai;area=market)"})


def test_a_cell_loses_a_capital_that_the_texts_do_not_keep(tmp_path):
    spelt = {"Fast food": "fast food", "Greek": "Greek", "Welsh": "Welsh"}
    rng, rows = random.Random(0), []
    for _ in range(30):
        name, food = "".join(rng.choices(SYLLABLES, k=3)).title(), rng.choice(list(spelt))
        rows.append({"name": name, "food": food, "text": f"{name} is a {spelt[food]} pub."})
    (path := tmp_path / "book.txt").write_text(nlgkit.train(rows, text="text").book(), "utf-8")
    for food, words in spelt.items():
        assert (
            nlgkit.load(path).generate({"name": "Fenn", "food": food}) == f"Fenn is a {words} pub."
        )
