"""Each table under cases/ gives the results in cases/known.json."""

import json
import re
from pathlib import Path

import pytest

import nlgkit

CASES = Path(__file__).parent / "cases"
KNOWN = CASES / "known.json"
NAMES = sorted(path.parent.relative_to(CASES).as_posix() for path in CASES.rglob("expect.json"))


def judge(model, row, expect):
    """Whether a row passed, failed or was refused, and why."""
    try:
        if row.problem:
            raise nlgkit.InputError(row.problem)
        text = model.realise(row.records)[0].text
    except (nlgkit.CannotSayError, nlgkit.InputError) as error:
        return "passed" if expect.get("may_refuse") else "refused", str(error)
    faults = [f"lacks /{p}/" for p in expect["must"] if not re.search(p, text, re.I)]
    faults += [f"has {m[0]!r}" for p in expect["must_not"] if (m := re.search(p, text, re.I))]
    return "failed" if faults else "passed", "; ".join([repr(text), *faults])


def run_case(name):
    """`judge` for each new row."""
    folder = CASES / name
    model = nlgkit.train(folder / "train.csv", text="text")
    rows = model.domain.read_inputs(folder / "new.csv", model.schema)
    expected = json.loads((folder / "expect.json").read_text(encoding="utf-8"))
    return [judge(model, row, expect) for row, expect in zip(rows, expected, strict=True)]


def row_numbers(results):
    """The entry of known.json for these results."""
    numbers = {}
    for number, (outcome, _) in enumerate(results, 1):
        if outcome != "passed":
            numbers.setdefault(outcome, []).append(number)
    return numbers


@pytest.fixture(scope="module")
def known():
    return json.loads(KNOWN.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_a_case_gives_its_known_results(name, known):
    results = run_case(name)
    lines = [f"{n} {outcome}: {why}" for n, (outcome, why) in enumerate(results, 1)]
    cure = "If the change is right, run tools/record_cases.py."
    assert row_numbers(results) == known.get(name, {}), "\n".join([*lines, cure])


def test_every_known_case_exists(known):
    assert set(known) <= set(NAMES)
