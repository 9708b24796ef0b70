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


def test_the_command_line_sets_the_language(cli, tmp_path):
    lines = [f"Town{n},{n}1,Town{n}: {n}1." for n in range(10, 30)]
    (tmp_path / "t.csv").write_text("\n".join(["town,prize,text", *lines]), encoding="utf-8")
    assert cli("train", "t.csv", "--language", "nl", "-o", "t.model").exit_code == 0
    assert "language nl" in nlgkit.load(tmp_path / "t.model").book()


def test_a_noun_of_unknown_class_is_named_with_its_cure(written):
    book = "language de\ntypes row\ncolumn ding: required string\n"
    line = "+ Das ist eine {ding}. [if ding is feminine]\n"
    with pytest.raises(CannotSayError, match="`class Xqzx = feminine`"):
        written(book + line).generate({"ding": "Xqzx"})
    settled = written(book + "class Xqzx = feminine\n" + line)
    assert settled.generate({"ding": "Xqzx"}) == "Das ist eine Xqzx."


def test_an_article_is_not_given_to_a_plural_that_no_example_has():
    things = ["mug", "jug", "vase", "bowl", "plate", "lamp"]
    rows = [{"thing": things[n % 6], "price": 11 + n} for n in range(24)]
    texts = [row | {"text": "We have a {thing} for £{price}.".format(**row)} for row in rows]
    model = nlgkit.train(texts)
    assert model.generate({"thing": "urn", "price": 9}) == "We have an urn for £9."
    with pytest.raises(CannotSayError):
        model.generate({"thing": "trousers", "price": 9})
