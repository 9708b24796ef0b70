"""The words around a new value agree with it."""

import re
from pathlib import Path

import pytest

import nlgkit


def learn(pattern, forms):
    """A model of texts with these forms, the first of which is the cell."""
    rows = [(n + 2, each.split("|")) for n, each in enumerate(forms * 2)]
    return nlgkit.train(
        [{"item": own[0], "n": n, "text": pattern.format(*own, n=n)} for n, own in rows]
    )


def test_a_german_value_takes_the_case_of_its_place():
    model = learn(
        "Wohnung {n} wird mit {1} vermietet.",
        ["neue Küche|neuer Küche", "kleiner Garten|kleinem Garten", "Keller|Keller", "Bad|Bad"],
    )
    for cell, dative in [("helles Bad", "hellem Bad"), ("alte Schränke", "alten Schränken")]:
        assert model.generate({"item": cell, "n": 7}) == f"Wohnung 7 wird mit {dative} vermietet."


def test_an_article_with_a_noun_of_its_own_is_no_evidence_about_a_value():
    model = learn(
        "La línea {n} pasa por {1} {0}. {2} cierra por la noche.",
        ["calle Real|la|Ella", "paseo Alto|el|Él", "ronda Sur|la|Ella", "camino Viejo|el|Él"],
    )
    for cell, article in [("puente Nuevo", "el"), ("avenida Norte", "la")]:
        assert f"pasa por {article} {cell}." in model.generate({"item": cell, "n": 7})


def test_a_verb_far_from_its_subject_agrees_with_it():
    model = learn(
        "The {0} rose by £{n} in the week and {1} in demand.",
        ["wheat|is", "beans|are", "barley|is", "peas|are", "rice|is"],
    )
    for cell, verb in [("lentils", "are"), ("maize", "is")]:
        assert f"and {verb} in demand" in model.generate({"item": cell, "n": 7})


def test_a_verb_agrees_with_the_first_of_two_counts():
    pairs = [(1, 2), (2, 3), (1, 4), (13, 15), (24, 26), (1, 3), (12, 17), (35, 38)]
    text = "{} of your {} items {} ready."
    model = nlgkit.train(
        [
            {"ready": a, "ordered": b, "text": text.format(a, b, "is" if a == 1 else "are")}
            for a, b in pairs * 2
        ]
    )
    assert model.generate({"ready": 1, "ordered": 9}) == "1 of your 9 items is ready."
    assert model.generate({"ready": 6, "ordered": 9}) == "6 of your 9 items are ready."


def test_a_noun_whose_plural_is_unknown_is_not_counted_in_the_singular():
    model = learn(
        "Wir haben {n} {1} verkauft.",
        ["Tisch|Tische", "Lampe|Lampen", "Schuhe|Schuhe", "Bett|Betten", "Tassen|Tassen"],
    )
    assert model.generate({"item": "Stuhl", "n": 7}) == "Wir haben 7 Stühle verkauft."
    with pytest.raises(nlgkit.CannotSayError):
        model.generate({"item": "Didgeridoo", "n": 7})


def test_an_article_agrees_across_markup():
    model = learn(
        "<p>Raum {n} hat {1} <b>{0}</b>.</p>",
        ["Tisch|einen", "Lampe|eine", "Bett|ein", "Stuhl|einen", "Dusche|eine", "Sofa|ein"],
    )
    for cell, article in [("Spiegel", "einen"), ("Vase", "eine"), ("Regal", "ein")]:
        text = model.generate({"item": cell, "n": 7})
        assert text == f"<p>Raum 7 hat {article} <b>{cell}</b>.</p>"


def test_words_take_forms_that_no_example_has():
    model = learn(
        "{1} {0} du lot {n} est {2}. {3} part demain.",
        [
            "robe|La|prête|Elle",
            "manteau|Le|prêt|Il",
            "veste|La|prête|Elle",
            "pantalon|Le|prêt|Il",
        ],
    )
    text = model.generate({"item": "chemises", "n": 7})
    assert text == "Les chemises du lot 7 sont prêtes. Elles partent demain."


def test_a_german_colour_takes_the_ending_of_its_noun():
    things = [("Schal", "Ein", "er"), ("Jacke", "Eine", "e"), ("Fahrrad", "Ein", "es")]
    colours = ["rot", "blau", "grün", "schwarz"]
    model = nlgkit.train(
        [
            {"ding": thing, "farbe": colour, "text": f"{a} {colour}{end} {thing} wurde gefunden."}
            for thing, a, end in things
            for colour in colours
        ]
    )
    for thing, phrase in [("Koffer", "Ein gelber Koffer"), ("Tasche", "Eine gelbe Tasche")]:
        assert model.generate({"ding": thing, "farbe": "gelb"}) == f"{phrase} wurde gefunden."
    [record] = model.parse("Ein gelbes Fahrrad wurde gefunden.")
    assert (record.get("ding"), record.get("farbe")) == ("Fahrrad", "gelb")


def test_an_article_that_every_name_has_does_not_follow_a_new_name():
    names = ["Morgon", "Sancerre", "Chablis", "Sauternes", "Tavel", "Corbières", "Fleurie"]
    model = learn("Le {0} coûte {n} euros dans notre cave.", names)
    for name in ("Graves", "Touraine"):
        assert model.generate({"item": name, "n": 7}).startswith(f"Le {name} coûte")


def test_a_known_value_keeps_its_own_preposition():
    model = learn(
        "Wir treffen uns um {n} Uhr {1} {0}.",
        ["Park|im", "Markt|am", "Garten|im", "Bahnhof|am", "Wald|im", "Hafen|am"],
    )
    for cell, lead_in in [("Markt", "am"), ("Wald", "im"), ("Hafen", "am"), ("Park", "im")]:
        assert f"{lead_in} {cell}" in model.generate({"item": cell, "n": 7})


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Das Rad {} kommt mit {} Gängen ins Haus.", "1 Gang "),
        ("We received {1} felt reports from {0}.", "1 felt report "),
    ],
)
def test_a_count_of_one_takes_a_singular_that_no_example_has(pattern, expected):
    names = ["Alba", "Brio", "Cora", "Duna", "Elko", "Faro"]
    model = nlgkit.train(
        [{"name": each, "n": n, "text": pattern.format(each, n)} for n, each in enumerate(names, 3)]
    )
    assert expected in model.generate({"name": "Gala", "n": 1})


def test_a_name_loses_the_capital_of_its_article_inside_a_sentence():
    model = learn(
        "Box {n} is for {1} this week.",
        ["The Lees|the Lees", "Ann Cole|Ann Cole", "The Parks|the Parks", "Bo Hart|Bo Hart"],
    )
    assert "for the Okafors this" in model.generate({"item": "The Okafors", "n": 7})


@pytest.mark.parametrize(
    ("case", "number", "wrong"),
    [
        ("fresh/set4/tennis", 4, r"\ba [\w ]+ quarter-finals"),
        # Only cancelled and new orders have "for", and none of them has a carrier.
        ("tables/orders", 18, r"cancelled order A-1118\."),
    ],
)
def test_a_phrase_keeps_the_words_that_it_needs(case, number, wrong):
    folder = Path(__file__).parent / "cases" / case
    model = nlgkit.train(folder / "train.csv", text="text")
    rows = list(model.domain.read_inputs(folder / "new.csv", model.schema))
    assert not re.search(wrong, model.realise(rows[number - 1].records)[0].text)
