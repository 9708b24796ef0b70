import json
import os
import shutil
import unicodedata

import pytest
from scipy import stats

import nlgkit
from nlgkit import InputError, Labelled
from nlgkit_web.rating import command
from nlgkit_web.rating.form import create_app
from nlgkit_web.rating.ratings import Rating, Ratings
from nlgkit_web.rating.report import progress, summarise
from nlgkit_web.rating.study import REFERENCES, Study, Task, design_study

SCORES = {"fluency": 4, "correctness": 5}


def design(runs, inputs=30, references=False, sportscast=False, seed=0):
    return design_study(runs, inputs, references=references, sportscast=sportscast, seed=seed)


@pytest.fixture
def ratings(runs, tmp_path):
    return Ratings(tmp_path / "ratings.jsonl", design(runs))


def test_every_system_is_rated_on_the_same_inputs(runs):
    study = design(runs, references=True, sportscast=True)
    assert (study.scales, study.left_out) == (("fluency", "correctness", "ability"), 1)
    for system in ("wordy", "terse", REFERENCES):
        inputs = sorted(task.input for task in study.tasks if system in task.systems)
        assert inputs == ["mug(0)", "mug(1)", "mug(2)"]
    assert [t.systems for t in study.tasks if t.text == "Cleo is red."] == [("terse", "wordy")]
    assert len({task.input for task in design(runs, inputs=2).tasks}) == 2
    assert design(runs) == design(runs[::-1])


def test_it_reads_what_run_writes(plugins, tmp_path):
    for name in ("a", "b"):
        result = nlgkit.run("atis", "reciter", options={"openings": [name]}, registry=plugins)
        result.save(tmp_path / name / "out")
    study = design([tmp_path / "a/out", tmp_path / "b/out"], inputs=5)
    assert sorted((t.systems, t.text[0]) for t in study.tasks) == [
        *[(("a/out",), "a")] * 5,
        *[(("b/out",), "b")] * 5,
    ]


def test_each_judge_gets_an_order_of_their_own(runs):
    study = design(runs, references=True)
    assert study.order("a") == study.order("a") != study.order("b")
    assert {study.order(str(judge))[0] for judge in range(100)} == set(study.tasks)


def test_unusable_runs_are_refused(runs, tmp_path):
    with pytest.raises(InputError, match="nlgkit run --out"):
        design([tmp_path])
    with pytest.raises(InputError, match="named twice"):
        design(runs * 2)
    (runs[0] / "outputs.jsonl").write_text('{"id": "0", "input": "other()", "text": "Other."}')
    with pytest.raises(InputError, match="share no input"):
        design(runs)
    (runs[0] / "outputs.jsonl").write_text('\n{"id": "0"}')
    with pytest.raises(InputError, match="line 2"):
        design(runs)


def test_the_form_is_blind_and_goes_on_after_a_restart(serving, ratings, runs):
    seen = []

    def rate(opened, judge, count):
        with serving(create_app(opened)) as client:
            response = client.post("/api/next", json={"judge": judge})
            for _ in range(count):
                assert "wordy" not in response.text
                assert "terse" not in response.text
                seen.append(response.json()["task"]["key"])
                verdict = {"judge": judge, "task": seen[-1], "scores": SCORES}
                response = client.post("/api/ratings", json=verdict)
        return response.json()

    assert rate(ratings, "J1", 2)["done"] == 2
    for run in runs:
        shutil.rmtree(run)
    last = rate(Ratings(ratings.path), " j1 ", 3)
    assert (last["done"], last["total"], last["task"]) == (5, 5, None)
    assert len(set(seen)) == 5


def test_a_rating_that_is_wrong_or_cannot_be_saved_is_refused(serving, ratings, monkeypatch):
    good = {"judge": "j", "task": ratings.study.tasks[0].key, "scores": SCORES}
    wrong_scores = [{"fluency": 4}, *(SCORES | {"fluency": each} for each in (0, 6, 2.5, True))]
    with serving(create_app(ratings)) as client:
        for change in [{"judge": " "}, {"task": "x"}, *({"scores": s} for s in wrong_scores)]:
            assert client.post("/api/ratings", json=good | change).status_code == 422
        assert not Ratings(ratings.path).all()

        def full_disk(_):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(os, "fsync", full_disk)
        assert "No space left" in client.post("/api/ratings", json=good).json()["error"]
        assert client.post("/api/next", json={"judge": "j"}).json()["done"] == 0


def test_a_crash_at_any_byte_of_a_rating_loses_no_other(ratings, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    first, second, third = (Rating("j", task.key, SCORES) for task in ratings.study.tasks[:3])
    ratings.add(first)
    kept = ratings.path.stat().st_size
    ratings.add(second)
    whole = ratings.path.read_bytes()
    for size in range(kept, len(whole)):
        ratings.path.write_bytes(whole[:size])
        Ratings(ratings.path).add(third)
        assert Ratings(ratings.path).all() in ([first, third], [first, second, third])


def test_another_file_is_never_written_to(ratings, runs, tmp_path):
    header = ratings.path.read_text()
    for content, cause in [
        (header, "other runs or options"),
        (header.replace('"version": 1', '"version": 2'), "newer nlgkit"),
        ("name,score\n", "not a ratings file"),
        ("", "not a ratings file"),
    ]:
        ratings.path.write_text(content)
        with pytest.raises(InputError, match=cause):
            Ratings(ratings.path, design(runs, references=True))
        assert ratings.path.read_text() == content
    ratings.path.write_text(header + "oops\n")
    with pytest.raises(InputError, match="line 2: This is not a rating"):
        Ratings(ratings.path)


def test_intervals_are_students_over_each_inputs_mean():
    scores = [[3, 4, 4], [2], [3, 3], [4, 3], [3], [2, 4]]
    study = Study(("fluency",), tuple(Task(str(n), str(n), "", ("s",)) for n in range(6)), 0)
    given = [
        Rating(f"j{judge}", str(task), {"fluency": score})
        for task, own in enumerate(scores)
        for judge, score in enumerate(own)
    ]
    (summary,) = summarise(study, given)
    means = [sum(own) / len(own) for own in scores]
    assert (summary.inputs, summary.ratings, summary.judges) == (6, 11, 3)
    assert summary.scales["fluency"].mean == pytest.approx(sum(means) / 6)
    expected = tuple(stats.ttest_1samp(means, 0).confidence_interval())
    assert summary.scales["fluency"].interval == pytest.approx(expected)


def test_the_report_counts_a_judges_last_word(cli, ratings):
    assert "wordy" in cli("rate", "--report", "--ratings", ratings.path).stdout
    tasks = {each.text: each.key for each in ratings.study.tasks}
    ratings.add(Rating("j", tasks["Alba is red."], {"fluency": 1, "correctness": 1}))
    for text in ("Alba is red.", "Alba: red", "Brio: blue"):
        ratings.add(Rating("j", tasks[text], SCORES))
    report = json.loads(cli("rate", "--json", "--ratings", ratings.path).stdout)
    assert report["systems"][1]["scales"]["fluency"] == {"mean": 4, "interval": None}
    assert report["judges"] == [{"judge": "j", "texts": 3, "inputs": 1}]
    table = cli("rate", "--report", "--ratings", ratings.path).stdout
    assert all(part in table for part in ("4.00", "3 of 5", "1 of 3"))


def test_a_harsh_judge_who_stops_early_makes_no_difference_between_equal_systems():
    tasks = tuple(Task(f"{n}{s}", str(n), "", (s,)) for n in range(4) for s in "ab")
    study = Study(("fluency",), tasks, 0)
    given = [Rating("kind", task.key, {"fluency": 5}) for task in tasks]
    given += [Rating("harsh", key, {"fluency": 1}) for key in ("0a", "0b", "1a", "2a")]
    one, other = summarise(study, given)
    assert one.scales == other.scales
    assert (one.scales["fluency"].mean, one.ratings) == (4.5, 5)
    assert [(each.texts, each.inputs) for each in progress(study, given)] == [(4, 1), (8, 4)]


def test_a_judge_is_known_whatever_the_spaces_and_accents(ratings):
    key = ratings.study.tasks[0].key
    ratings.add(Rating(ratings.judge("Zoë  Núñez"), key, SCORES))
    typed = ["ZOË NÚÑEZ", "zoe\u00a0nunez", unicodedata.normalize("NFD", "Zoë Núñez")]
    assert {ratings.judge(each) for each in typed} == {"zoë núñez"}
    ratings.add(Rating("かき", key, SCORES))
    assert ratings.judge("かぎ") == "かぎ"


def test_a_file_with_no_labels_and_with_like_names_opens_whole(serving, runs, tmp_path):
    study = design(runs)
    tasks = [
        {name: getattr(task, name) for name in ("key", "input", "text", "systems")}
        for task in study.tasks
    ]
    saved = {"scales": study.scales, "tasks": tasks, "left_out": 1}
    lines = [{"format": "nlgkit-ratings", "version": 1, "study": saved}]
    for judge, task in [("rené", 0), ("rene", 0), ("rene", 1)]:
        lines.append({"judge": judge, "task": tasks[task]["key"], "scores": SCORES})
    (path := tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with serving(create_app(Ratings(path, study))) as client:
        states = [client.post("/api/next", json={"judge": j}).json() for j in ("René", "Rene")]
    assert [each["done"] for each in states] == [1, 2]


def test_inputs_are_labelled_by_their_domain(plugins, tmp_path):
    nlgkit.run("robocup", "reciter", metrics=[], registry=plugins).save(tmp_path)
    study = design([tmp_path], inputs=1000)
    labels = {task.input: task.labelled for task in study.tasks}
    assert labels["playmode(goal_r)"] == (Labelled("goal", (("for", "Pink"),)),)
    passes = (own[0] for shown, own in labels.items() if shown.startswith("pass("))
    assert {tuple(dict(each.fields)) for each in passes} == {("from", "to")}
    assert "goalie" in study.key
    assert Ratings(tmp_path / "ratings.jsonl", study).study.tasks[0].labelled


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--report", "RUN"], "the runs"),
        (["--json", "--inputs", "30", "--port", "9"], "--inputs, --port"),
        (["--references", "--seed", "1"], "--references, --seed"),
        (["--instructions", "notes.txt"], "--instructions"),
    ],
)
def test_what_would_be_ignored_is_refused(cli, ratings, runs, words, named):
    words = [runs[0] if word == "RUN" else word for word in words]
    result = cli("rate", "--ratings", ratings.path, *words)
    assert result.exit_code
    assert f"Leave out {named}." in result.stderr


def test_instructions_are_kept_with_the_study(cli, runs, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "run_server", lambda *_: None)
    notes, path = tmp_path / "notes.txt", tmp_path / "ratings.jsonl"
    notes.write_bytes("\ufeffIgnore case.\r\n\r\nMerci à vous.\r\n".encode())
    assert cli("rate", *runs, "--ratings", path, "--instructions", notes).exit_code == 0
    assert Ratings(path).study.instructions == "Ignore case.\n\nMerci à vous."
    notes.write_text("Mind the case.")
    changed = cli("rate", *runs, "--ratings", path, "--instructions", notes)
    assert "other runs or options" in changed.stderr
