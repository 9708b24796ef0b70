import io
import shutil
from pathlib import Path

import pytest
from attrs import evolve

from nlgkit import Context, InputError, Source
from nlgkit.storage.corpora import fetch_corpus
from nlgkit_robocup.domain import Options, RoboCup

DOMAIN = RoboCup()
SAMPLE = Source(DOMAIN.sample, Options())


@pytest.fixture(scope="module")
def folds():
    return DOMAIN.folds(SAMPLE)


def games(things):
    return {each.id.split(":")[0] for each in things}


def test_each_fold_leaves_one_game_out(folds):
    names = [f"synthetic{n}" for n in range(1, 5)]
    assert [fold.name for fold in folds] == names
    for fold in folds:
        assert (
            games(fold.items) == games(fold.gold.events) == games(fold.gold.parses) == {fold.name}
        )
        assert games(fold.train.examples) == games(fold.train.events) == set(names) - {fold.name}
        assert not any(key.startswith(fold.name) for key in fold.gold.meanings)
    positions = [item.position for fold in folds for item in fold.items]
    assert positions == list(range(len(positions)))


def test_inner_folds_never_see_the_game_left_out():
    inner = DOMAIN.folds(Source(DOMAIN.sample, Options(without=("synthetic2",))))
    assert len(inner) == 3
    assert not any("synthetic2" in games(fold.train.examples + fold.items) for fold in inner)
    with pytest.raises(InputError, match="Unknown game"):
        DOMAIN.read(Source(DOMAIN.sample, Options(without=("final",))))


def test_the_learning_curve_has_every_combination_of_games():
    curve = DOMAIN.curve_folds(SAMPLE)
    counts = {n: (len(own), len({id(fold.train) for fold in own})) for n, own in curve.items()}
    assert counts == {1: (12, 4), 2: (12, 6), 3: (4, 4)}
    for size, own in curve.items():
        assert len({fold.name for fold in own}) == len(own)
        for fold in own:
            assert len(games(fold.train.examples) - games(fold.items)) == size


@pytest.fixture
def tiny(tmp_path):
    """Two copies of a game of three events and two comments."""
    shutil.copy(DOMAIN.sample / "mrl-grammar", tmp_path)
    kick = "<mrl> kick(  pink2 ) </mrl></example>"
    files = {
        "events/{}-processed-events": "9|9|kick(pink2)\n1 | 2 | kick(pink2)\n5|5|playmode(goal_r)",
        "nl/{}-comments": "3 | A kick | at last!\r\n10 | Again.\r\n",
        "training/{}-train": '<a><example id="0"><nl> A kick </nl><semid>1 2</semid></example></a>',
        "gold/{}-gold": f'<a><example id="0"><nl>A kick! </nl>{kick}'
        f'<example id="1"><nl>Again.</nl>{kick}</a>',
    }
    for name, text in files.items():
        for game in "ab":
            (path := tmp_path / name.format(game)).parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8-sig")
    return tmp_path


def test_the_files_are_joined_on_line_numbers(tiny):
    fold = DOMAIN.folds(Source(tiny))[0]
    (example,) = fold.train.examples
    assert (example.id, example.text, example.time) == ("b:0", "A kick", 3)
    assert [(r.id, r.event_type, r.time, r.end) for r in example.records] == [
        ("b:1", "kick", 1, 2),
        ("b:2", "goal", 5, 5),
    ]
    assert set(fold.gold.meanings) == {"b:0", "b:1"}
    assert fold.gold.commented == {"a:0", "a:1"}
    assert [item.references for item in fold.items] == [("A kick",), ("Again",)]
    (multi,) = DOMAIN.rescorings(fold, ["x", "y"])
    assert multi.references == 2 * [["A kick", "Again"]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("events/a-processed-events", "1 | kick(pink2)", r"line 1: .*start \| end \| MR"),
        ("events/a-processed-events", "\nnan | 1 | kick(pink2)", "line 2: The time 'nan'"),
        ("events/a-processed-events", "1 | 1 | kick(red2)", "line 1: .* fails at 'red2'"),
        ("events/a-processed-events", "1 | 1 | kick(pink2)", "example 0: There is no event '1'"),
        ("training/a-train", "<a><example>", "a-train is not well-formed"),
        ("gold/a-gold", "<a><example id='7'><mrl>ballstopped</mrl></example></a>", "no comment"),
        ("mrl-grammar", "kick", "mrl-grammar: line 1"),
    ],
)
def test_a_fault_is_reported_with_its_place(tiny, name, text, message):
    (tiny / name).write_text(text)
    with pytest.raises(InputError, match=message):
        DOMAIN.folds(Source(tiny))


def test_another_folder_is_not_the_corpus(tmp_path):
    with pytest.raises(InputError, match="not a RoboCup corpus"):
        DOMAIN.read(Source(tmp_path))


def test_events_from_standard_input_come_one_by_one(folds, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(b"4 | 6 | playmode ( corner_kick_l )\nbroken\n"))
    monkeypatch.setattr("sys.stdin", stream)
    events = DOMAIN.read_events(Path("-"), folds[0].train.schema)
    assert next(events).event_type == "corner_kick"
    with pytest.raises(InputError, match="line 2"):
        next(events)


@pytest.mark.parametrize(
    ("following", "named"),
    [
        (["7 | 7 | turnover(pink2, purple5)"], "purple5"),
        (["7 | 7 | ballstopped", "7 | 7 | turnover(pink2, purple5)"], "purple5"),
        (["7 | 7 | turnover(purple5, pink2)"], "pink2"),
        (["7 | 7 | turnover(purple5, pink2)", "7 | 7 | turnover(pink2, purple5)"], "pink2"),
        (["7 | 9 | turnover(pink2, purple5)"], "pink2"),
        (["8 | 8 | steal(pink3)"], "pink2"),
        ([], "pink2"),
    ],
)
def test_a_steal_names_the_player_who_won_the_ball(folds, tmp_path, following, named):
    (path := tmp_path / "events").write_text("\n".join(["7 | 7 | steal(pink2)", *following]))
    schema = folds[0].train.schema
    steal, *rest = DOMAIN.read_events(path, schema)
    assert (steal, steal.id, steal.time) == (schema.grammar.parse(f"steal({named})"), "0", 7)
    assert [each.type for each in rest] == [each[8:].partition("(")[0] for each in following]


def test_the_real_corpus_has_its_known_counts(corpus):
    folder = corpus("robocup")
    real = DOMAIN.folds(Source(folder))
    assert [(len(fold.items), len(fold.gold.events)) for fold in real] == [
        (520, 3992),
        (376, 2125),
        (320, 2112),
        (323, 2223),
    ]
    dataset, gold = DOMAIN.read(Source(folder)), DOMAIN.gold(Source(folder))
    assert len(dataset.examples) == 1872
    # The release has two more: steals of 2004, whose gold MRs name the player who lost the ball.
    assert sum(gold.meanings.get(each.id) in each.records for each in dataset.examples) == 1358
    assert len({event.id for event in dataset.events}) == len(dataset.events)


@pytest.fixture
def mirror(corpus, tmp_path, serve_folder):
    """The domain, downloading from a local server that holds a copy of the corpus."""
    served = shutil.copytree(corpus("robocup"), tmp_path / "served", copy_function=shutil.copyfile)
    domain, address = RoboCup(), serve_folder(served)
    domain.downloads = tuple(evolve(each, url=address + each.name) for each in DOMAIN.downloads)
    return domain


def test_fetching_gets_the_whole_corpus(mirror, corpus, tmp_path, registry):
    folder = fetch_corpus("robocup", mirror, Context(registry), tmp_path / "fetched")
    assert DOMAIN.folds(Source(folder)) == DOMAIN.folds(Source(corpus("robocup")))


def test_a_changed_file_fails_its_checksum(mirror, tmp_path, registry):
    (tmp_path / "served" / "mrl-grammar").write_text("changed")
    with pytest.raises(InputError, match="SHA256"):
        fetch_corpus("robocup", mirror, Context(registry), tmp_path / "fetched")
    assert not (tmp_path / "fetched").exists()
