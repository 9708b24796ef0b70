"""The check by a glossary, on a subject that no domain has."""

import random
from typing import ClassVar

import pytest

import nlgkit
from nlgkit import Dataset, Example, Field, Generation, Number, Record, Schema, Scope, Span
from nlgkit.check import Verdict
from nlgkit.glossary import Glossary, Term, Values
from nlgkit.models.mending import mended

BERTHS = {"A": "amber", "B": "birch", "C": "cedar"}


class Harbour(Glossary):
    terms = (
        Term("moor at {berth.code} pier"),
        Term("tide of {tide.level}"),
        Term(
            "rough", lambda values, _: values.number("swell.height") > 3, lambda _: ["swell.height"]
        ),
    )
    codes: ClassVar = {"berth.code": BERTHS}
    steps: ClassVar = {"tide.level": 5}
    order = ("swell", "berth", "tide")

    def owed(self, values):
        return ["berth", *["swell"] * (values.number("swell.height") > 3)]

    def plain(self, values, types):
        if "berth" in types:
            yield f"Moor at {BERTHS.get(values.first('berth.code'))} pier."
        if "swell" in types:
            yield "Rough."


def port(berth="A", tide=42, swell=1):
    return (
        Record("berth", (Field("code", berth),)),
        Record("tide", (Field("level", Number.of(tide)),)),
        Record("swell", (Field("height", Number.of(swell)),)),
    )


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Moor at amber pier, tide of 42.", Verdict()),
        ("moor at amber pier ,\ntide of 40 .", Verdict()),
        ("Tide of 42.", Verdict(missing=("berth",))),
        ("Moor at amber pier. Tide of 41.", Verdict(contradicted=('"tide of 41"',))),
        ("Moor at amber pier. Tide of 45.", Verdict(contradicted=('"tide of 45"',))),
        ("Rough, moor at birch pier.", Verdict((), (), ('"rough"', '"moor at birch pier"'))),
        ("Moor at amber pier, seals nearby.", Verdict(unbacked=('"seals nearby"',))),
        ("Moor at amber pier. Roughly.", Verdict(unbacked=('"roughly"',))),
    ],
)
def test_verdicts(text, verdict):
    assert Harbour().check(port(), text) == verdict


def test_mending_keeps_true_sentences_with_their_spans_and_adds_in_order():
    written = Generation("Moor at birch pier. Tide of 42. Tide of 40.", (Span(28, 30, 1, "level"),))
    found = mended(written, port(swell=5), Harbour())
    assert found.text == "Rough. Moor at amber pier. Tide of 42."
    assert [(found.text[s.start : s.end], s.record) for s in found.spans] == [
        ("Rough.", 2),
        ("Moor at amber pier.", 0),
        ("42", 1),
    ]


def test_a_plain_sentence_is_checked_too():
    with pytest.raises(nlgkit.CannotSayError, match="berth"):
        Harbour().mend(Values(port("Z")), [])


class Notices(nlgkit.Domain):
    """Its writers mostly call the last berth amber, add remarks, and never warn of a swell."""

    glossary = Harbour()

    def read(self, source):
        rng, examples = random.Random(0), []
        for n in range(200):
            berth, tide = rng.choice("ABC"), rng.randint(10, 90)
            name = BERTHS["A" if berth == "C" and n % 9 else berth]
            text = f"Moor at {name} pier. Tide of {tide}." + " Seals nearby." * (tide > 30)
            examples.append(Example(str(n), text, port(berth, tide, rng.randint(0, 5))))
        return Dataset(Schema(Scope.SOME), tuple(examples))

    @nlgkit.hookimpl
    def register_domains(self, register):
        register("notices", self)


def test_the_phrasebook_keeps_to_any_domains_glossary(tmp_path):
    (registry := nlgkit.Registry()).register(Notices())
    nlgkit.train(tmp_path, domain="notices", registry=registry).save(tmp_path / "m.nlg")
    model = nlgkit.load(tmp_path / "m.nlg", registry=registry)
    assert model.generate(port("C", 77, 5)) == "Rough. Moor at cedar pier. Tide of 77."
