"""The speed goals, each beside its target.

    python tests/benchmarks/goals.py [GOAL...]

The goals are jinja, one_row, serve, columns, wide, e2e, headline and hypergraph. The last three
need NLGKIT_DATA. The last two are shares of the times of release 0.1.0, which runs beside them if
NLGKIT_RELEASE is the path of its `nlgkit` command, in an environment of its own.
"""

import csv
import os
import sys
from functools import partial
from pathlib import Path

from benchmark import HERE, NLGKIT, cli, e2e_model, measure, run_suites, verdict, warm_up
from tables import integers, shop, write_table

SHOP = HERE.parents[1] / "docs" / "examples" / "shop.csv"


def ratio(name, ours, other, most):
    wall, cpu = ours.seconds / other.seconds, ours.cpu / other.cpu
    outcome = verdict(wall, most, ours.failed or other.failed)
    print(f"{name:58} {wall:7.2f} × {cpu:7.2f} × CPU  {outcome} {most} ×")


def versions():
    """The command of this version, and any of the release to compare with."""
    release = os.environ.get("NLGKIT_RELEASE")
    # With this version's folders on its path, the release would run this version's code.
    return {"now": NLGKIT} | ({"0.1.0": ["env", "-u", "PYTHONPATH", release]} if release else {})


def against_release(name, most, folder, *arguments, env=None):
    """Each version keeps its compiled code, and the file `{model}`, in a folder of its own."""
    runs = []
    for version, command in versions().items():
        (own := folder / version).mkdir(exist_ok=True)
        words = [str(each).replace("{model}", str(own / "model.nlg")) for each in arguments]
        settings = {"NUMBA_CACHE_DIR": str(own)} | (env or {})
        runs.append(measure(f"{name}: {version}", [*command, *words], settings, quiet=not most))
    if most and runs[1:]:
        ratio(f"{name}: now against 0.1.0", *runs, most)


def shop_model(folder):
    cli("", "train", SHOP, "-o", folder / "shop.nlg", quiet=True)
    return folder / "shop.nlg"


def jinja(folder):
    """CSV to CSV on 100,000 different rows of the shop, with the check on, against a template."""
    new = write_table(folder / "new.csv", shop, 100_000, texts=False)
    template = measure("Jinja", [sys.executable, HERE / "shop_jinja.py", new, folder / "a.csv"])
    ours = cli("nlgkit", "generate", shop_model(folder), new, "-o", folder / "b.csv", "--jobs", 1)
    ratio("nlgkit against Jinja", ours, template, 5)


def one_row(folder):
    """Start-up: one row through the command line."""
    model, new = shop_model(folder), write_table(folder / "new.csv", shop, 1, texts=False)
    for _ in range(3):
        cli("generate one row", "generate", model, new, seconds=0.5)


def serve(folder):
    """A small request behind 16 batches of 1,000 rows. The target is 300 ms."""
    new = write_table(folder / "new.csv", shop, 1000, texts=False)
    load = [sys.executable, HERE / "http_load.py", shop_model(folder), new, "behind-batches"]
    print(*measure("", load, quiet=True).output.split())


def columns(folder):
    """Training the phrasebook on 100 rows of small integers, from 10 to 100 columns."""
    runs = []
    shop_model(folder)  # so that no time goes on writing bytecode
    for count in (10, 100):
        table = write_table(folder / "train.csv", partial(integers, count), 100)
        runs.append(cli(f"{count} columns", "train", table, "-o", folder / "model.nlg"))
    ratio("100 columns against 10", *reversed(runs), 15)


def wide(folder):
    """The papers' learners on 100 rows of 200 columns."""
    table = write_table(folder / "train.csv", partial(integers, 200), 100)
    for learner in ("hypergraph", "angeli"):
        warm_up("table", learner)
        train = ["train", table, "--learner", learner, "-o", folder / "model.nlg"]
        cli(f"{learner}: train", *train, seconds=20)


def e2e(folder):
    """Training and generating, and then parsing and checking people's texts at 1,000 a second."""
    data, model = Path(os.environ["NLGKIT_DATA"]) / "e2e", e2e_model(folder)
    with (data / "devset.csv").open(encoding="utf-8", newline="") as file:
        texts = [" ".join(row["ref"].split()) for row in csv.DictReader(file)]
    (folder / "texts.txt").write_text("\n".join(texts), encoding="utf-8")
    most = len(texts) / 1000
    cli(f"parse {len(texts):,} texts", "parse", model, folder / "texts.txt", seconds=most)
    check = ["check", model, data / "devset.csv", "--text", "ref"]
    cli(f"check {len(texts):,} texts", *check, seconds=most)


def headline(folder):
    """The README's command: as a newcomer first runs it, and on the real corpus."""
    run = ["run", "--domain", "robocup", "--learner", "wasper-gen"]
    sample = {"NLGKIT_DATA": "", "XDG_DATA_HOME": str(folder)}
    against_release("the sample, first run", 0.5, folder, *run, env=sample)
    against_release("the sample, second run", 0.5, folder, *run, env=sample)
    against_release("the real corpus", 0.5, folder, *run)


def hypergraph(folder):
    """Generating for ATIS, and training on WeatherGov."""
    test = Path(os.environ["NLGKIT_DATA"]) / "atis" / "atis-test.txt"
    train = ["train", "--learner", "hypergraph", "-o", "{model}", "--domain"]
    against_release("atis: train", None, folder, *train, "atis")
    against_release("atis: compile", None, folder, "generate", "{model}", test)
    against_release("atis: generate the test set", 0.6, folder, "generate", "{model}", test)
    against_release("weathergov: train", 0.6, folder, *train, "weathergov")


if __name__ == "__main__":
    on_corpora = [e2e, headline, hypergraph]
    run_suites([jinja, one_row, serve, columns, wide, *on_corpora], on_corpora)
