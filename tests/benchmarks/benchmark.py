"""Time and peak memory of every learner and feature, through every interface.

    python tests/benchmarks/benchmark.py [SUITE...]

The suites are targets, start, languages, features, corpora and scale. `corpora`, and the E2E rows
of `targets`, need NLGKIT_DATA. Each figure is for a process of its own, with compiled code cached,
unless its row says otherwise.
"""

import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tables import SHAPES, plain, write_table

import nlgkit

HERE = Path(__file__).parent
NLGKIT = [sys.executable, "-P", "-m", "nlgkit"]
# `generate` and `check` end so when they have been through every row.
FINISHED = re.compile(r"(rows got no text|texts are faulty)\.$")


class Run(NamedTuple):
    output: str
    seconds: float
    cpu: float
    failed: bool


def measure(name, command, env=None, quiet=False, seconds=None, megabytes=None):
    """Run a command, print its row with any targets, and return its output and times.

    A command that fails meets no target, and is shown even if `quiet`.
    A child's peak memory starts at this process's, so models are never loaded here.
    """
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | (env or {})
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        errors.seek(0)
        error = ["", *errors.read().strip().splitlines()][-1]
        failed = bool(status) and not FINISHED.search(error)
        note = f"  ({error[:70]})" if status else ""
        cpu, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        for figure, most, unit in ((wall, seconds, "s"), (memory, megabytes, "MB")):
            if most:
                note += f"  {verdict(figure, most, failed)} {most:g} {unit}"
        if failed or not quiet:
            name = name or " ".join(map(str, command))[-58:]
            print(f"{name:58} {wall:7.2f} s {cpu:7.2f} CPU-s {memory:6.0f} MB{note}", flush=True)
        return Run("" if status else output.read(), wall, cpu, failed)


def verdict(figure, most, failed=False):
    return "FAILED" if failed else "within" if figure <= most else "OVER"


def cli(name, *arguments, **settings):
    return measure(name, [*NLGKIT, *arguments], **settings)


def warm_up(domain, learner):
    """Compile a learner's kernels, by a run that leaves NLGKIT_DATA aside."""
    cli("", "run", "--domain", domain, "--learner", learner, quiet=True, env={"NLGKIT_DATA": ""})


def targets(folder):
    """The phrasebook's speed targets, with the check on and the training report included."""
    model, new = folder / "model.nlg", folder / "new.csv"
    tables = sorted((HERE.parent / "plugins" / "phrasebook" / "cases" / "tables").iterdir())
    cli("", "train", tables[0] / "train.csv", "-o", model, quiet=True)
    for case in tables:
        train = ["train", case / "train.csv", "--text", "text", "-o", model]
        cli(f"{case.name}: train on about thirty rows", *train, seconds=2)
        header_and_row = (case / "new.csv").read_text(encoding="utf-8").splitlines()[:2]
        new.write_text("\n".join(header_and_row), encoding="utf-8")
        cli(f"{case.name}: generate one row", "generate", model, new, seconds=0.5)
    if "NLGKIT_DATA" in os.environ:
        model, data = e2e_model(folder), Path(os.environ["NLGKIT_DATA"]) / "e2e"
        reading = [sys.executable, HERE / "reading.py", data / "devset.csv", model]
        for line in measure("", reading, quiet=True).output.splitlines():
            print(f"e2e: {line}; the target is 1,000", flush=True)


def e2e_model(folder):
    """Train on E2E and generate for its rows, each beside its target. Returns the model's path."""
    model, new = folder / "model.nlg", folder / "new.csv"
    table = Path(os.environ["NLGKIT_DATA"]) / "e2e" / "trainset.csv"
    cli("e2e: train on 42,061 rows", "train", table, "-o", model, seconds=30, megabytes=1024)
    with table.open(encoding="utf-8", newline="") as file:
        inputs = [f'"{row["mr"]}"' for row in csv.DictReader(file)]
    for name, rows in (
        ("one row", inputs[:1]),
        ("its distinct rows, at 5,000 a second", list(dict.fromkeys(inputs))),
        ("all its rows, at 5,000 a second", inputs),
    ):
        new.write_text("\n".join(["mr", *rows]), encoding="utf-8")
        generate = ["generate", model, new, "-o", folder / "out.txt", "--jobs", 1]
        seconds = max(0.5, round(len(rows) / 5000, 2))
        cli(f"e2e: {name} ({len(rows):,})", *generate, seconds=seconds)
    return model


def start(folder):
    """Start-up, and each learner's first run after installing."""
    cli("--help", "--help")
    cli("plugins", "plugins")
    for learner in nlgkit.Registry().names("learner"):
        domain = nlgkit.Registry().domain(name := "robocup")
        run = ["run", "--domain", name, "--data", domain.sample, "--learner", learner]
        empty = {"NUMBA_CACHE_DIR": str(folder / learner)}
        cli(f"first run, compiling: {learner}", *run, env=empty)
        cli(f"second run: {learner}", *run, env=empty)


def languages(folder):
    """What a language adds to a process that writes one row. Each time is the best of five."""
    book, new = folder / "book.txt", folder / "new.csv"
    # Each reads its nouns. German and English also read their other words, to decline and agree.
    jobs = {
        "und": ("With {item}.", "big table"),
        "de": ("Mit {item|article}.", "großer Tisch"),
        "en": ("Mr and Mrs Lee ((wants|needs)) {item|article}.", "big table"),
        "es": ("Con {item|article}.", "mesa grande"),
        "fr": ("Près de {item|article}.", "grande table"),
        "nl": ("Met {item|article}.", "grote tafel"),
    }
    best = {}
    for code, (sentence, cell) in jobs.items():
        book.write_text(f"language {code}\ncolumn item: required\n+ {sentence}\n", encoding="utf-8")
        new.write_text(f"item\n{cell}\n", encoding="utf-8")
        command = [*NLGKIT, "generate", book, new]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        best[code] = min(timeit.repeat(run, number=1, repeat=5))
        added = best[code] - best["und"]
        outcome = verdict(added, 0.15)
        print(f"{code}: {best[code]:.2f} s, of which it adds {added:.2f} s  {outcome} 0.15 s")


def features(folder):
    """Every feature at the usual size and at ten times that."""
    cases = [("phrasebook", shape) for shape in SHAPES]
    others = ("hypergraph", "hypergraph-rerank", "angeli", "wasp", "krisp")
    for learner, shape in cases + [(learner, "plain") for learner in others]:
        for size in (1000, 10_000):
            table_features(folder, learner, shape, size)
    for size in (1, 10):
        stream_features(folder, size)


def table_features(folder, learner, shape, size):
    name, model = f"{learner}, {size:,} {shape} rows:", folder / "model.nlg"
    table = write_table(folder / "train.csv", SHAPES[shape], size)
    new = write_table(folder / "new.csv", SHAPES[shape], size, seed=1, texts=False)
    if size == 1000:
        cli("", "train", table, "--learner", learner, "-o", model, quiet=True)
    cli(f"{name} train", "train", table, "--learner", learner, "-o", model)
    settings, *_ = json.loads(cli("", "inspect", model, "--json", quiet=True).output)
    abilities = dict(settings["rows"])["abilities"]
    if "generate" in abilities:
        texts = folder / "texts.txt"
        cli(f"{name} generate", "generate", model, new, "-o", texts)
        if learner == "phrasebook":
            cli(f"{name} score", "score", texts, texts)
            cli(f"{name} parse", "parse", model, texts)
    lines = measure("", [sys.executable, HERE / "in_python.py", table, model], quiet=True)
    print(f"{name} Python, {lines.output.strip()}", flush=True)
    if "generate" in abilities and size == 1000:
        lines = measure("", [sys.executable, HERE / "http_load.py", model, new], quiet=True)
        print(f"{name} HTTP,", " ".join(lines.output.split()), flush=True)


def stream_features(folder, days):
    """The harbour example, repeated on this many days."""
    harbour = HERE.parents[1] / "docs" / "examples" / "harbour"
    for name in ("comments.csv", "events.csv"):
        header, *lines = (harbour / name).read_text(encoding="utf-8").splitlines()
        dated = (f"2021-05-{day + 1:02}T{line}" for day in range(days) for line in lines)
        (folder / name).write_text("\n".join([header, *dated]), encoding="utf-8")
    events, model = folder / "events.csv", folder / "model.nlg"
    name = f"{days * len(lines):,} events:"
    for learner in ("phrasebook", "wasper-gen", "krisper-wasp"):
        train = ["train", folder / "comments.csv", "--events", events, "--learner", learner]
        cli(f"{name} train {learner}", *train, "-o", model)
        cli(f"{name} select and commentate", "sportscast", model, events)


def corpora(folder):
    """Learners on the real corpora."""
    data = Path(os.environ["NLGKIT_DATA"])
    for domain, learners in {
        "robocup": "wasper-gen krisper phrasebook",
        "geoquery": "wasp krisp",
    }.items():
        for learner in learners.split():
            warm_up(domain, learner)
            cli(f"{domain}, all folds: {learner}", "run", "--domain", domain, "--learner", learner)
    model, forecasts = folder / "model.nlg", folder / "forecasts.txt"
    with gzip.open(data / "weathergov" / "test.txt.gz") as packed, forecasts.open("wb") as file:
        shutil.copyfileobj(packed, file)
    for domain, inputs in {
        "atis": data / "atis" / "atis-test.txt",
        "weathergov": forecasts,
    }.items():
        for learner in ("hypergraph", "phrasebook"):
            warm_up(domain, learner)
            train = ["train", "--domain", domain, "--learner", learner, "-o", model]
            cli(f"{domain}: {learner}, train", *train)
            cli(f"{domain}: {learner}, generate the test set", "generate", model, inputs)
    table = data / "e2e" / "trainset.csv"
    header, *lines = table.read_text(encoding="utf-8").splitlines()
    (folder / "part.csv").write_text("\n".join([header, *lines[:1000]]), encoding="utf-8")
    cli("e2e: train on 1,000 rows", "train", folder / "part.csv", "-o", model)
    cli("", "train", table, "-o", model, "--no-test", quiet=True)
    lines = measure(
        "", [sys.executable, HERE / "in_python.py", data / "e2e" / "devset.csv", model], quiet=True
    )
    print(f"e2e: Python, {lines.output.strip()}", flush=True)


def scale(folder):
    """A million rows in flat memory, and two processes against one."""
    model = folder / "model.nlg"
    cli("", "train", write_table(folder / "train.csv", plain, 1000), "-o", model, quiet=True)
    for size in (100_000, 1_000_000):
        new = write_table(folder / "new.csv", plain, size, seed=1, texts=False)
        for jobs in (1, 2):
            generate = ["generate", model, new, "-o", folder / "out.csv", "--jobs", jobs]
            cli(f"generate {size:,} rows, --jobs {jobs}", *generate)
    domain = "geoquery" if "NLGKIT_DATA" in os.environ else "robocup"
    scores = []
    for jobs in (1, 2):
        run = ["run", "--domain", domain, "--learner", "krisp", "--json", "--jobs", jobs]
        scores.append(
            json.loads(cli(f"{domain} folds: krisp, --jobs {jobs}", *run).output)["scores"]
        )
    print("The scores are", "equal." if scores[0] == scores[1] else "DIFFERENT.")


def run_suites(suites, on_corpora):
    """Those that the command line names, or else all that can run."""
    # Users' installs have bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    named = {suite.__name__: suite for suite in suites}
    usual = [each for each in suites if each not in on_corpora or "NLGKIT_DATA" in os.environ]
    for suite in [named[name] for name in sys.argv[1:]] or usual:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"\n{suite.__name__}: {suite.__doc__}")
            suite(Path(scratch))


if __name__ == "__main__":
    run_suites([targets, start, languages, features, corpora, scale], [corpora])
