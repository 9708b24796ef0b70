"""The phrasebook's scores on the real corpora, with an independent check of its facts."""

import csv
import re
from collections import defaultdict
from functools import cache

import pytest

import nlgkit
from nlgkit.records import spell

pytestmark = pytest.mark.targets

NEGATION = r"\b(?:not|non|no|isn't|doesn't|adults? only)\b"
CHILDREN = r"famil|child|kid|adult"


def english_errors(row, text, values):
    """Every value is there once, no other is, and the polarity of `familyFriendly` is right."""
    text, errors = text.lower(), []
    for name, value in sorted(row.items(), key=lambda pair: -len(pair[1])):
        if name != "familyFriendly":
            pattern = rf"\b{re.escape(value.lower())}|(?<!\w){re.escape(value.lower())}"
            text, count = re.subn(pattern, "_", text, count=0 if name == "name" else 1)
            errors += [f"dropped {name}"] * (not count)
    errors += [
        f"invented {value}"
        for value in values
        if re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)
    ]
    errors += ["invented a number"] * bool(re.search(r"\d", text))
    for word, name in (
        ("rat(ed|ing)", "customer rating"),
        ("pric|cost", "priceRange"),
        (CHILDREN, "familyFriendly"),
    ):
        errors += [f"spoke of {name}"] * (name not in row and bool(re.search(rf"\b({word})", text)))
    if "familyFriendly" in row:
        errors += ["dropped familyFriendly"] * (not re.search(CHILDREN, text))
        errors += ["reversed"] * (
            bool(re.search(NEGATION, text)) != (row["familyFriendly"] == "no")
        )
    return errors


def czech_forms(folder):
    """The words for each value, read off the corpus's own delexicalised texts."""
    forms = defaultdict(set)
    for name in ("train.csv", "devel.csv", "test.csv"):
        for row in csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines()):
            parts = re.split(r"X-([a-z_]+)", row["delex_text"])
            found = re.fullmatch("(.+?)".join(map(re.escape, parts[::2])), row["text"])
            slots = dict(re.findall(r"(\w+)=('[^']*'|[^,)]*)", row["da"]))
            if found and " " not in parts[2:-1:2] and len(set(parts[1::2])) == len(parts[1::2]):
                for slot, form in zip(parts[1::2], found.groups(), strict=True):
                    forms[slot, slots.get(slot, "").strip("'")].add(form.lower())
    return forms


def czech_errors(row, text, forms):
    text, errors = text.lower(), []
    numbers = re.findall(r"\d+", " ".join(row.values()))
    errors += ["numbers differ"] * (sorted(re.findall(r"\d+", text)) != sorted(numbers))
    for slot, value in sorted(row.items(), key=lambda pair: pair[0] != "name"):
        if (
            slot in ("name", "area", "near", "food", "good_for_meal", "price_range")
            and forms[slot, value]
        ):
            # "It does not matter" has too many wordings to list.
            if value == "dont_care":
                errors += [f"dropped {slot}"] * (
                    not re.search("nezál|nevad|různ|všech|jak|cel|libov|ohled", text)
                )
                continue
            said = [form for form in forms[slot, value] | {value.lower()} if form in text]
            errors += [f"dropped {slot}"] * (not said)
            text = text.replace(max(said, key=len), "_") if said else text
    for (slot, value), own in forms.items():
        if (
            slot in ("name", "area", "near", "food")
            and row.get(slot) != value
            and " or " not in row.get(slot, "")
        ):
            errors += [
                f"invented {form}"
                for form in own - {"místo", "místa", "místě"}
                if re.search(rf"\b{re.escape(form)}\b", text)
            ]
    clauses = [each for each in re.split(r"[,.]| a ", text) if re.search(r"\bd[ěí]t|rodin", each)]
    if row.get("kids_allowed") in ("yes", "no"):
        negative = any(re.search(r"\bne(?!daleko|bo)|zák?a|zak|\bbez\b", each) for each in clauses)
        errors += ["dropped kids_allowed"] * (not clauses)
        errors += ["reversed"] * bool(clauses and negative != (row["kids_allowed"] == "no"))
    elif clauses and "kids_allowed" not in row:
        errors.append("spoke of children")
    return errors


def faults(result, errors):
    """The written texts that have an error."""
    rows = [
        ({f.name: spell(f.value) for f in o.item.records[0].fields}, o.generation.text)
        for o in result.outputs
    ]
    return [(text, found) for row, text in rows if text and (found := errors(row, text))]


def e2e_faults(result):
    fields = [field for output in result.outputs for field in output.item.records[0].fields]
    values = {spell(field.value).lower() for field in fields} - {"yes", "no"}
    return faults(result, lambda row, text: english_errors(row, text, values))


@cache
def run_czech(folder, split="test"):
    options = {"test": str(folder / f"{split}.csv"), "columns": "da,text"}
    return nlgkit.run("table", data=folder / "train.csv", domain_options=options)


def test_the_checks_find_planted_errors():
    row = {"name": "Fenn", "food": "Thai", "familyFriendly": "no"}
    assert not english_errors(row, "Fenn serves Thai food and is not for children.", {"pub"})
    wrong = english_errors(row, "Fenn is a pub for children, rated 5.", {"pub"})
    assert wrong == [
        "dropped food",
        "invented pub",
        "invented a number",
        "spoke of customer rating",
        "reversed",
    ]
    forms = defaultdict(set, {("area", "Brno"): {"brně"}, ("area", "Cheb"): {"chebu"}})
    row = {"area": "Brno", "kids_allowed": "no"}
    assert not czech_errors(row, "Je v Brně a není pro děti.", forms)
    assert czech_errors(row, "Je v Chebu a je pro děti.", forms) == [
        "dropped area",
        "invented chebu",
        "reversed",
    ]


@cache
def run(domain, folder, **options):
    return nlgkit.run(domain, data=folder, domain_options=options)


def missed(reason):
    return pytest.mark.xfail(strict=True, reason=reason)


def test_e2e(corpus):
    result = run("e2e", corpus("e2e"))
    assert result.scores["bleu"] >= 61
    assert result.scores["refused_rate"] <= 1
    assert len(e2e_faults(result)) <= 0.005 * len(result.outputs)


def test_e2e_from_200_rows(corpus):
    scores = run("e2e", corpus("e2e"), limit=200).scores
    assert scores["bleu"] >= 57
    assert scores["refused_rate"] == scores["unsaid_rate"] == 0


def test_czech_regression_floor(corpus):
    result, forms = run_czech(corpus("cs-restaurant")), czech_forms(corpus("cs-restaurant"))
    assert result.scores["bleu"] >= 17
    assert result.scores["refused_rate"] <= 14
    wrong = faults(result, lambda row, text: czech_errors(row, text, forms))
    assert len(wrong) <= 0.005 * len(result.outputs)


@missed("Some acts have no sentence that fits their fields")
def test_czech_refusals_target(corpus):
    assert run_czech(corpus("cs-restaurant")).scores["refused_rate"] <= 3


def test_atis(corpus):
    scores = run("atis", corpus("atis")).scores
    assert scores["bleu"] >= 37
    assert scores["refused_rate"] <= 10.5


@missed("Some inputs have a code or a time that the texts do not copy")
def test_atis_refusals_target(corpus):
    assert run("atis", corpus("atis")).scores["refused_rate"] <= 3


def test_robocup(corpus):
    scores = run("robocup", corpus("robocup")).scores
    assert scores["bleu"] >= 34
    assert scores["matching_f1"] >= 86
    assert scores["parsing_f1"] >= 84


def test_weathergov_with_guessing(corpus):
    scores = nlgkit.run("weathergov", data=corpus("weathergov"), options={"strict": False}).scores
    assert scores["bleu"] >= 61.1
    assert scores["selection_f1"] >= 74
