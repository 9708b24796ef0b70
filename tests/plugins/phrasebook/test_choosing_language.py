"""The language that a table is taken to be in, where it has no plugin."""

import random
from datetime import date

import pytest
from babel.dates import format_date

import nlgkit
from nlgkit import CannotSayError


@pytest.mark.parametrize(
    ("code", "pattern", "day"),
    [
        ("it", "Il corso inizia il {day} e la quota è di {fee} euro.", "3 ottobre"),
        ("sv", "Kursen börjar den {day} och den kostar {fee} kronor.", "3 oktober"),
        ("pt", "O curso começa a {day} e o preço é de {fee} euros.", "3 outubro"),
    ],
)
def test_months_outweigh_short_words_that_another_language_shares(code, pattern, day):
    rng, rows = random.Random(0), []
    for _ in range(20):
        start, fee = date(2027, rng.randint(1, 9), rng.randint(1, 28)), rng.randint(30, 300)
        text = pattern.format(day=format_date(start, "d MMMM", code), fee=fee)
        rows.append({"day": start.isoformat(), "fee": fee, "text": text})

    text = nlgkit.train(rows).generate({"day": "2027-10-03", "fee": 44})
    assert text == pattern.format(day=day, fee=44)


def test_with_no_word_classes_an_opening_phrase_is_not_left_alone():
    rng, towns = random.Random(0), ["Ely", "Bath", "York", "Leeds"]
    rows = [{"town": rng.choice(towns), "prize": rng.randint(100, 900)} for _ in range(30)]
    texts = [row | {"text": "In {town}, somebody won £{prize}.".format(**row)} for row in rows]
    with pytest.raises(CannotSayError):
        nlgkit.train(texts, options={"language": "und"}).generate({"town": "Hull"})


@pytest.mark.parametrize(
    ("code", "pattern"),
    [
        ("en", "{home} beat {away}."),
        ("de", "{home} besiegt {away}."),
        ("und", "{home} slog {away}."),
    ],
)
def test_texts_with_no_function_word_are_told_by_their_other_words(code, pattern):
    teams = ["Ember", "Fjord", "Birch", "Zephyr", "Alder"]
    rows = [{"home": home, "away": away} for home in teams for away in teams if home != away]
    model = nlgkit.train([row | {"text": pattern.format(**row)} for row in rows])
    assert model.engine.language.code == code
