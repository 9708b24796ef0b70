"""Save a small model of each learner, trained on the bundled samples, for the current format.

Run it once for each new format version. The tests open the models of every version.
"""

import json
from pathlib import Path

from attrs import evolve

import nlgkit
from nlgkit.models.training import Recipe, open_source
from nlgkit.records import to_json
from nlgkit.storage.model_file import FORMAT_VERSION

ROOT = Path(__file__).parents[1]
SAVED = ROOT / "tests" / "core" / "saved"
SIZES = {"table": 20, "robocup": 80, "atis": 20, "weathergov": 40}


def cases(registry):
    yield from (("phrasebook", domain) for domain in ("table", "robocup", "weathergov"))
    for learner in registry.names("learner"):
        if learner != "phrasebook":
            yield learner, "atis" if learner.startswith(("hypergraph", "angeli")) else "robocup"


def main():
    registry = nlgkit.Registry()
    listing = SAVED / "expected.json"
    expected = json.loads(listing.read_text(encoding="utf-8")) if listing.exists() else {}
    (SAVED / str(FORMAT_VERSION)).mkdir(parents=True, exist_ok=True)
    for learner, name in cases(registry):
        domain = registry.domain(name)
        dataset = domain.read(open_source(registry, name, domain.sample)[0])
        dataset = evolve(dataset, examples=dataset.examples[: SIZES[name]])
        recipe = Recipe.checked(registry, name, learner)
        model, training = recipe.fit(dataset, nlgkit.Gold(), nlgkit.Context(registry))
        example = next(e for e in dataset.examples[3:] if e.id in (training.matching or [e.id]))
        records = [training.matching[example.id]] if name == "robocup" else example.records
        row = str(records[0]) if name == "table" else [to_json(each) for each in records]
        case = {"input": row, "text": example.text}
        if "generate" in model.abilities:
            case["text"] = model.generate(row)
        if "parse" in model.abilities:
            case["parse"] = [str(record) for record in model.parse(case["text"])]
        file = f"{FORMAT_VERSION}/{learner}-{name}.nlg"
        model.save(SAVED / file)
        expected[file] = case
    lines = (f"{json.dumps(file)}: {json.dumps(case)}" for file, case in expected.items())
    listing.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
