import json
import random
from statistics import fmean, pstdev

import pytest
from attrs import frozen
from click.testing import CliRunner

import nlgkit
from nlgkit import Engine, Generation, InputError, Learner, Training, option
from nlgkit.cli import main
from nlgkit.evaluation.comparison import estimate, read_recipes
from nlgkit.evaluation.scoring import Measure, rate


@frozen
class Options:
    words: int = option(100, "how much of the text to repeat")
    unused: tuple[str, ...] = option((), "a list")


@frozen
class Repeater(Engine):
    text: str

    def state(self):
        return {}

    def realise(self, records, n=1):
        return [Generation(self.text)]


class Parrot(Learner):
    """It repeats the first training text, and matches each text with its last candidate."""

    options = Options

    def __init__(self):
        self.sizes = []

    def train(self, dataset, options, context):
        self.sizes.append(len(dataset.examples))
        text = " ".join(dataset.examples[0].text.split()[: options.words])
        return Training(
            Repeater(text), {e.id: e.records[-1] for e in dataset.examples if e.records}
        )

    def load(self, state, schema, options, registry):
        raise NotImplementedError

    @nlgkit.hookimpl
    def register_learners(self, register):
        register("parrot", self)


@pytest.fixture
def plugins():
    registry = nlgkit.Registry()
    registry.register(Parrot())
    return registry


def compare(plugins, *arguments):
    result = CliRunner().invoke(main, ["compare", "--learner", "parrot", *arguments], obj=plugins)
    assert result.exit_code == 0, result.output
    return result.stdout


def mean(values):
    return {"x": Measure(([(value, 1) for value in values],), rate)}


def noise(seed, spread):
    draw = random.Random(seed)
    return [draw.gauss(0, spread) for _ in range(400)]


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = noise(0, 1)
    found = estimate({"a": mean(values)})["a"]["x"]
    half = 100 * 1.96 * pstdev(values) / 20
    assert found.value == pytest.approx(100 * fmean(values))
    assert (found.value - found.low, found.high - found.value) == pytest.approx((half, half), 0.12)
    assert found.p is None


def test_the_p_value_is_that_of_a_paired_test():
    base, error = noise(0, 1), noise(1, 0.1)
    # A gain of 1.645 standard errors has a two-sided p of 0.1, and is lost in either interval.
    gain = 1.645 * pstdev(error) / 20 - fmean(error)
    better = [value + each + gain for value, each in zip(base, error, strict=True)]
    systems = {"base": base, "same": base, "better": better, "far": [v + 0.01 for v in base]}
    found = estimate({label: mean(values) for label, values in systems.items()})
    assert found["better"]["x"].p == pytest.approx(0.1, abs=0.03)
    assert (found["same"]["x"].p, found["far"]["x"].p) == (1, 1 / 1001)


def test_labels(plugins):
    label = "parrot:unused=a,b,words=3,selector=inferred"
    recipe = read_recipes(plugins, "table", [label])[label]
    assert (recipe.options, recipe.selector) == (Options(3, ("a", "b")), "inferred")
    for labels, message in [(["parrot"] * 2, "twice"), (["parrot:3"], "should look like")]:
        with pytest.raises(InputError, match=message):
            read_recipes(plugins, "table", labels)


def test_the_scores_are_those_of_run(plugins):
    arguments = ["--domain", "table", "--learner", "parrot:words=3", "--metric", "bleu"]
    found = json.loads(compare(plugins, *arguments, "--json"))["learners"]
    short = found["parrot:words=3"]["scores"]["bleu"]
    alone = nlgkit.run("table", "parrot", options={"words": 3}, registry=plugins)
    assert short["value"] == alone.scores["bleu"]
    assert short["p"] < 0.01
    assert f"{short['low']:.2f} to {short['high']:.2f}" in compare(plugins, *arguments)


def test_curves_train_once_on_each_set_of_games(plugins, tmp_path):
    arguments = ["--domain", "robocup", "--metric", "nist", "--json"]
    curves = json.loads(compare(plugins, *arguments, "--plot", str(tmp_path / "a.png")))["curves"]
    assert len(plugins.learner("parrot").sizes) == 4 + 6 + 4
    scores = nlgkit.run("robocup", "parrot", metrics=["nist"], registry=plugins).scores
    scores = {name: value for name, value in scores.items() if "meaning_kept" not in name}
    assert {name: each["3"] for name, each in curves["parrot"].items()} == pytest.approx(scores)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
