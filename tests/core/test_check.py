"""The check finds errors planted in a true text, and `unsaid_rate` rests on it."""

from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import nlgkit
from nlgkit import Dataset, Example, Field, Fold, Generation, Gold, Item, Number, Record, Scope
from nlgkit.check import Checker, Fact, Verdict, copy_check, words_in
from nlgkit.cli import main

TRUE = "Fares from Ely to York rose to £12. There is no parking."
FACTS = [
    Fact("origin", ["ely"]),
    Fact("destination", ["york"]),
    Fact("fare", ["12", "12.00"]),
    Fact("parking", [], wordings=["no parking"]),
    Fact("platform", ["4"], owed=False),
]
CHECKER = Checker(
    frozenset(words_in("fares from to rose fell there is no parking at platform")),
    frozenset({"ely", "york", "bath"}),
    {"from": frozenset({"origin"}), "to": frozenset({"destination", "fare"})},
)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("", "", Verdict()),
        ("£12", "£12.00", Verdict()),
        ("York", "YORK at platform 4", Verdict()),
        (" from Ely", "", Verdict(missing=("origin",))),
        ("no parking", "parking", Verdict(missing=("parking",))),
        ("York", "Bath", Verdict(("destination",), ("bath",))),
        ("£12", "£120", Verdict(("fare",), ("120",))),
        ("£12", "£112", Verdict(("fare",), ("112",))),
        ("£12", "£12.50", Verdict(unbacked=("12.50",))),
        ("York", "York at platform 5", Verdict(unbacked=("5",))),
        ("rose", "fell", Verdict(contradicted=("fell",))),
        ("Ely to York", "York to Ely", Verdict(contradicted=("origin", "destination"))),
    ],
)
def test_a_planted_error_is_found(old, new, verdict):
    found = CHECKER.check(TRUE.replace(old, new), FACTS, lambda word: word == "fell")
    assert found == verdict
    assert found.ok == (verdict == Verdict())


def test_a_verdict_says_what_is_wrong():
    assert str(Verdict()) == "ok"
    assert str(Verdict(("a", "b"), ("7",))) == "lacks a, b; has no backing for 7"


def test_words_in_any_script():
    assert words_in("£1,250.50 für 東京") == ["1,250.50", "für", "東", "京"]


def flat(name, rent, **more):
    fields = {"name": name, "rent": Number.of(rent), **more}
    return (Record("flat", tuple(Field(*each) for each in fields.items())),)


EXAMPLES = tuple(
    Example(
        str(n),
        f"Home{n}x costs £{1000 + n:,}, with gym and roof garden.",
        flat(f"Home{n}x", 1000 + n, parking="yes", extras=("gym", "roof_garden"), asked=None),
    )
    for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "records", "missing"),
    [
        ("TERN costs £1,300.", flat("Tern", 1300), ()),
        ("Tern kostet 1.300,50 €.", flat("Tern", 1300.5), ()),
        ("Tern costs £7.50.", flat("Tern", 7.5), ()),
        ("Tern costs £7.", flat("Tern", 7, parking="no", asked="size"), ()),
        ("It costs £7.", flat("Tern", 7), ("flat.name",)),
        ("Tern costs £70.", flat("Tern", 7), ("flat.rent",)),
        ("Tern costs £7.12.", flat("Tern", 7.125), ("flat.rent",)),
        ("Tern costs £7, with pool.", flat("Tern", 7, extras=("pool", "bar")), ("flat.extras",)),
        ("", flat("Tern", 7, extras=("pool", "bar")), ("flat.name", "flat.rent", "flat.extras")),
    ],
)
def test_the_fields_that_examples_copy_are_owed(text, records, missing):
    assert copy_check(EXAMPLES)(text, records) == missing


def test_a_value_that_examples_reword_need_not_be_copied():
    lacks = copy_check([*EXAMPLES, Example("free", "Ash is free.", flat("Ash", 0))])
    assert lacks("Tern is free.", flat("Tern", 0)) == ()
    assert lacks("Tern is free.", flat("Tern", 5)) == ("flat.rent",)


# Name -> the text for that flat, and what the learner admits that it left out.
SCRIPT = {
    "Whole": Generation("Whole costs £7."),
    "Modest": Generation("Modest costs £7.", unsaid=("rent",)),
    "Boastful": Generation("Boastful is cheap."),
}


class Scripted(nlgkit.Engine, nlgkit.Learner):
    def train(self, dataset, options, context):
        return nlgkit.Training(self)

    def realise(self, records, n=1):
        if records[0].get("name") not in SCRIPT:
            raise nlgkit.CannotSayError("Not in the script.")
        return [SCRIPT[records[0].get("name")]]

    state = load = None


class Lenient(Scripted):
    def check(self, records, text):
        return Verdict()


class Strict(Scripted):
    def check(self, records, text):
        return Verdict(missing=("parking",))


class Fussy(Scripted):
    def check(self, records, text):
        return Verdict(unbacked=("7",))


def registry_with(learner, fold=None):
    class Flats(nlgkit.Domain):
        read = None

        def folds(self, source):
            return [fold]

    registry = nlgkit.Registry()
    registry.register(
        SimpleNamespace(
            register_domains=nlgkit.hookimpl(lambda register: register("flats", Flats)),
            register_learners=nlgkit.hookimpl(lambda register: register("scripted", learner)),
        )
    )
    return registry


def unsaid_rate(learner, records, scope=Scope.ALL, examples=EXAMPLES, meanings=None):
    dataset = Dataset(nlgkit.Schema(scope), examples)
    fold = Fold("only", dataset, (Item("1", records, ("text",)),), Gold(meanings or {}))
    registry = registry_with(learner, fold)
    result = nlgkit.run("flats", "scripted", data=[], metrics=[], registry=registry)
    return result.scores["unsaid_rate"]


@pytest.mark.parametrize(
    ("learner", "name", "rate"),
    [
        (Scripted, "Whole", 0),
        (Scripted, "Modest", 0),
        (Scripted, "Boastful", 100),
        (Lenient, "Boastful", 100),
        (Strict, "Whole", 100),
        (Fussy, "Whole", 0),
        (Strict, "Refused", 0),
    ],
)
def test_a_text_is_unsaid_if_either_check_misses_a_fact(learner, name, rate):
    assert unsaid_rate(learner, flat(name, 7)) == rate


def test_facts_are_owed_only_where_every_record_is_meant():
    records = flat("Boastful", 7)
    assert unsaid_rate(Strict, records, Scope.SOME) == 0
    assert unsaid_rate(Scripted, records, Scope.ONE) == 100
    assert unsaid_rate(Strict, records + flat("Other", 8), Scope.ONE) == 0


def test_gold_meanings_show_what_comments_on_events_copy():
    examples = tuple(Example(e.id, e.text, e.records + flat("Other", 8)) for e in EXAMPLES)
    meanings = {each.id: each.records[0] for each in examples}
    assert unsaid_rate(Scripted, flat("Boastful", 7), Scope.ONE, examples, meanings) == 100


def test_train_reports_the_texts_that_fail_and_the_refusals(tmp_path):
    class Careless(Scripted):
        def realise(self, records, n=1):
            rent = records[0].get("rent").value
            if rent % 3 == 0:
                raise nlgkit.CannotSayError("Not a third one.")
            return [Generation(f"It costs £{rent:.0f}." if rent % 3 == 1 else "It is cheap.")]

        def state(self):
            return {}

    rows = (f"{rent},This flat costs £{rent} a week.\n" for rent in range(100, 160))
    (path := tmp_path / "flats.csv").write_text("rent,text\n" + "".join(rows), encoding="utf-8")
    command = ["train", str(path), "--learner", "scripted", "-o", str(tmp_path / "m.nlg")]
    report = CliRunner().invoke(main, command, obj=registry_with(Careless)).stdout
    assert "8 of 24 held-out rows (33%) got a text, and" in report
    assert "failed the check" in report and "does not show that the texts are true" in report
    for part in ("It costs £1", "Not a third one.", "It lacks row.rent."):
        assert part in report
    assert "bleu" not in report.lower()
