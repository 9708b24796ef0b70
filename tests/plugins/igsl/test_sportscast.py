import io
import re
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from attrs import evolve
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit import CannotSayError, Engine, Field, Generation, Learner, Record, Training
from nlgkit.cli import main
from nlgkit.records import spell
from nlgkit_igsl import subtitles
from nlgkit_igsl.commentary import Comment, commentate, follow

HARBOUR = Path(__file__).parents[3] / "docs" / "examples" / "harbour"


class Stock(Engine):
    """Two wordings, and a third that drops the name."""

    def state(self):
        return {}

    def realise(self, records, n=1):
        kind, who = records[0].type, spell(records[0].get("who"))
        if who == "nobody":
            raise CannotSayError("There are no words for it.")
        texts = [f"And now we see a {kind} by {who}", f"{who} makes another fine {kind}", kind]
        return [Generation(text) for text in texts[:n]]


class StockLearner(Learner):
    def train(self, dataset, options, context):
        return Training(Stock())

    def load(self, state, schema, options, registry):
        return Stock()

    @nlgkit.hookimpl
    def register_learners(self, register):
        register("stock", self)


@pytest.fixture(scope="module")
def plugins():
    registry = nlgkit.Registry()
    registry.register(StockLearner())
    return registry


@pytest.fixture(scope="module")
def model(plugins):
    """It always speaks of a pass and never of a step or a goal, but the domain insists on goals."""
    kinds = ["pass", "step", "goal"]
    events = [{"time": 100 * i, "type": kind, "who": "Ada"} for i, kind in enumerate(kinds)]
    return nlgkit.train(
        [{"time": 1, "text": "Ada passes"}],
        events=events,
        learner="stock",
        domain_options={"always": "goal"},
        registry=plugins,
    )


@pytest.fixture
def sportscast(model, plugins, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("m.nlg")

    def run(rows, *arguments):
        Path("e.csv").write_text("time,type,who\n" + rows, encoding="utf-8")
        return CliRunner().invoke(main, ["sportscast", "m.nlg", "e.csv", *arguments], obj=plugins)

    return run


def event(time, kind="pass"):
    return Record(kind, (Field("who", "Ada"),), time=time)


def test_a_comment_waits_briefly_or_is_dropped(model):
    first, second = commentate(model, [event(1), event(0), event(0.2), event(5, "step")])
    assert (first.event.time, second.event.time) == (0, 1)
    assert second.start == first.end > 1


def test_a_likelier_event_waits_for_its_turn_however_long(model):
    chances = {"pass": 0.5, "goal": 0.9}
    keen = evolve(model, selection=evolve(model.selection, probabilities=chances))
    first, goal = commentate(keen, [event(0), event(0.1, "goal"), event(0.2)], always=())
    assert (goal.event.type, goal.start) == ("goal", first.end)
    assert first.end > 1.1


def test_an_always_event_interrupts_and_is_never_interrupted(model):
    events = [event(0), event(0.7, "goal"), event(0.8, "goal")]
    cut, goal, again = commentate(model, events)
    assert cut.end == goal.start == 0.7
    assert again.start == goal.end > 2
    assert len(commentate(model, events, always=())) == 1


@given(st.lists(st.tuples(st.floats(0, 20), st.sampled_from(["pass", "step", "goal"]))))
def test_comments_never_overlap_or_miss_a_goal(model, stream):
    comments = commentate(model, [event(*each) for each in stream])
    assert all(each.event.time <= each.start < each.end for each in comments)
    assert all(one.end <= other.start for one, other in pairwise(comments))
    goals = sum(each.event.type == "goal" for each in comments)
    assert goals == sum(kind == "goal" for _, kind in stream)


def test_the_wording_varies_and_keeps_the_facts(model):
    texts = [each.text for each in commentate(model, [event(10 * i) for i in range(30)])]
    assert all(one != other for one, other in pairwise(texts))
    assert all("Ada" in text for text in texts)


def test_a_live_comment_comes_before_the_next_line_is_read(model, monkeypatch):
    lines = iter([b"time,type,who\n", b"1,pass,Ada\n", b"9,pass,Bo\n"])

    class Pipe(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            line = next(lines, b"")
            buffer[: len(line)] = line
            return len(line)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe())))
    comments = follow(model, model.domain.read_events(Path("-"), model.schema))
    assert "Ada" in next(comments).text
    assert list(lines) == [b"9,pass,Bo\n"]
    comments.close()


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("txt", "01:01:01.5  <b>a</b> & {\\an8} --> b\n"),
        ("srt", "1\n00:01:01,500 --> 00:01:03,000\n＜b＞a＜/b＞ & ｛＼an8｝ --＞ b\n\n"),
        (
            "vtt",
            "WEBVTT\n\n1\n00:01:01.500 --> 00:01:03.000\n"
            "&lt;b&gt;a&lt;/b&gt; &amp; {\\an8} --&gt; b\n\n",
        ),
    ],
)
def test_text_stays_text(kind, expected):
    comment = Comment(3661.5, 3663, "<b>a</b> &\n\n{\\an8} --> b", event(0))
    assert "".join(subtitles.write([comment], kind, 3600)) == expected


def test_dates_are_printed_and_subtitles_start_with_the_stream(sportscast):
    rows = "2021-05-03 14:30:00,pass,Ada\n2021-05-03 14:30:09,goal,Bo\n"
    assert sportscast(rows).stdout.startswith("2021-05-03 14:30:00  ")
    assert sportscast(rows, "-o", "out.srt").exit_code == 0
    assert "2\n00:00:09,000 --> " in Path("out.srt").read_text()
    shifted = sportscast("14:30:09,goal,Bo\n", "--format", "vtt", "--start", "14:30:00")
    assert "00:00:09.000 --> " in shifted.stdout


def test_what_cannot_be_said_is_reported_and_the_rest_is_written(sportscast):
    result = sportscast(
        "1,goal,nobody\n5,dance,Ada\n9,step,Bo\n", "--always", "step", "--always", "goal"
    )
    assert result.exit_code == 1
    assert "goal(who=nobody): There are no words" in result.stderr
    assert "no event of type 'dance'" in result.stderr
    assert re.fullmatch(r"00:00:09.0  .*Bo.*\n", result.stdout)


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        ("1,pass,Ada\n", ["--always", "gaol"], "Did you mean 'goal'"),
        ("1,pass,Ada\n", ["-o", "out.doc"], "Unknown format"),
        ("1,pass,Ada\n", ["-o", "e.csv", "--format", "txt"], "would replace an input"),
        ("1,pass,Ada\nsoon,pass,Ada\n", [], "e.csv, row 3"),
        ("", [], "has no events"),
    ],
)
def test_mistakes(rows, arguments, message, sportscast):
    result = sportscast(rows, *arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_harbour_example_runs_as_its_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HARBOUR, tmp_path / "harbour"))
    for command in re.findall(r"^nlgkit (.*)", Path("README.md").read_text(), re.MULTILINE):
        result = CliRunner().invoke(main, shlex.split(command))
        assert result.exit_code == 0, result.output
    said = Path("today.srt").read_text().lower()
    rows = [line.split(",") for line in Path("today.csv").read_text().splitlines()]
    calls = [vessel.lower() for _, kind, vessel, _ in rows if kind == "mayday"]
    assert calls
    assert all(f"from {name}!" in said or f"{name} is calling" in said for name in calls)
    assert said.count("quay") >= 8
    assert "position" not in said
