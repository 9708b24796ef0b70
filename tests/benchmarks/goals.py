"""The speed goals, each beside its target.

    python tests/benchmarks/goals.py [GOAL...]

The goals are jinja, one_row, serve, columns, wide, parsing, headline and hypergraph. The last three
need NLGKIT_DATA.
"""

import csv
import os
import sys
from functools import partial
from pathlib import Path

from benchmark import HERE, cli, measure, run_suites, verdict, warm_up
from tables import integers, shop, write_table

SHOP = HERE.parents[1] / "docs" / "examples" / "shop.csv"


def ratio(name, ours, other, most):
    wall, cpu = ours.seconds / other.seconds, ours.cpu / other.cpu
    outcome = verdict(wall, most, ours.failed or other.failed)
    print(f"{name:58} {wall:7.2f} × {cpu:7.2f} × CPU  {outcome} {most} ×")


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


def parsing(folder):
    """Parsing and checking people's E2E texts, at 1,000 a second."""
    data, model = Path(os.environ["NLGKIT_DATA"]) / "e2e", folder / "model.nlg"
    cli("", "train", data / "trainset.csv", "-o", model, "--no-test", quiet=True)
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
    empty = {"NUMBA_CACHE_DIR": str(folder)}
    sample = empty | {"NLGKIT_DATA": "", "XDG_DATA_HOME": str(folder)}
    cli("the sample: first run, compiling", *run, env=sample, seconds=7)
    cli("the sample: second run", *run, env=sample)
    cli("the real corpus", *run, env=empty, seconds=3.75)


def hypergraph(folder):
    """Generating for ATIS, and training on WeatherGov."""
    model, test = folder / "model.nlg", Path(os.environ["NLGKIT_DATA"]) / "atis" / "atis-test.txt"
    train = ["train", "--learner", "hypergraph", "-o", model, "--domain"]
    warm_up("atis", "hypergraph")
    cli("", *train, "atis", quiet=True)
    cli("atis: generate the test set", "generate", model, test, seconds=0.66)
    cli("weathergov: train", *train, "weathergov", seconds=12)


if __name__ == "__main__":
    on_corpora = [parsing, headline, hypergraph]
    run_suites([jinja, one_row, serve, columns, wide, *on_corpora], on_corpora)
