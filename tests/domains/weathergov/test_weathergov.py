import shutil
from functools import partial

import pytest
from attrs import evolve

import nlgkit
from nlgkit import Context, InputError, Source
from nlgkit.storage.corpora import fetch_corpus
from nlgkit.testing import check_domain
from nlgkit_record_format.domain import SplitOptions
from nlgkit_weathergov.close_numbers import adopt_close_numbers
from nlgkit_weathergov.domain import WeatherGov

# In the order of the published split, which ignores punctuation.
PLACES = ["a/westby/1", "a/west_end/1", "a/weston/1", "b/ely/1", "b/ely/2"]


class Small(WeatherGov):
    cuts = (3, 4, 5)


def write_tree(folder, places, records=36):
    for place in places:
        path = folder / "data" / place
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (f".id:{i}\t.type:t{i}\t$at:{place}\n" for i in range(records))
        path.with_suffix(".events").write_text("".join(lines))
        path.with_suffix(".text").write_text("Dry ,\nand mild .\n")
        path.with_suffix(".align").write_text("0 5\n1 0\n")


@pytest.fixture
def fetch(tmp_path, registry, serve_folder):
    """Fetches a tree that is served as the release's zip."""
    url = serve_folder(tmp_path) + "weather.zip"

    def fetch(places, records=36):
        write_tree(tmp_path / "release", places, records)
        shutil.make_archive(tmp_path / "weather", "zip", tmp_path / "release")
        domain = Small()
        domain.downloads = (evolve(domain.downloads[0], url=url),)
        return fetch_corpus("weathergov", domain, Context(registry), tmp_path / "fetched")

    return fetch


def test_conformance(registry):
    check_domain("weathergov", registry=registry)


def test_the_fetched_release_is_read_and_split(fetch):
    folder = fetch(PLACES)
    (test,), (dev,) = (Small().folds(Source(folder, SplitOptions(s))) for s in ("test", "dev"))
    assert dev.train == test.train
    ids = [each.id for each in (*test.train.examples, *dev.items, *test.items)]
    assert ids == [f"data/{place}" for place in PLACES]
    assert (test.items[0].references, test.items[0].selected) == (("Dry, and mild.",), {"0", "5"})
    assert test.gold.alignments["data/a/westby/1"] == {(0, "5"), (1, "0")}


@pytest.mark.parametrize(
    ("places", "records", "message"),
    [(PLACES[:4], 36, "holds 4 forecasts"), (PLACES, 35, "lacks its text or its 36 records")],
)
def test_a_download_that_is_not_the_corpus_is_refused(fetch, tmp_path, places, records, message):
    with pytest.raises(InputError, match=message):
        fetch(places, records)
    assert not (tmp_path / "fetched").exists()


def test_a_users_own_tree_is_held_out_and_serves_as_input(tmp_path):
    write_tree(tmp_path, PLACES)
    (fold,) = WeatherGov().folds(Source(tmp_path))
    assert (len(fold.train.examples), len(fold.items), len(fold.gold.alignments)) == (4, 1, 4)
    inputs = list(WeatherGov().read_inputs(tmp_path, fold.train.schema))
    assert [len(each.records) for each in inputs] == [36] * 5


@pytest.mark.parametrize(
    ("text", "reference", "adjusted"),
    [
        ("Low 40.", "Low 45.", "Low 45."),
        ("Low 39.", "Low 45.", "Low 39."),
        ("Low -2, risk 28%.", "Low 1, risk 30%.", "Low 1, risk 30%."),
        ("From 8 to 9 mph.", "From 5 to 10 mph.", "From 5 to 10 mph."),
        ("By 9am, 0.5 inch.", "By 10am, 1 inch or 4.", "By 9am, 0.5 inch."),
    ],
)
def test_close_numbers(text, reference, adjusted):
    assert adopt_close_numbers(text, reference) == adjusted


def test_a_run_on_the_sample_gives_every_score():
    scores = nlgkit.run("weathergov", "hypergraph").scores
    assert scores["bleu_close"] >= scores["bleu"] > 60
    assert min(scores["alignment_f1"], scores["selection_f1"]) > 75


def test_the_real_corpus(corpus):
    (fold,) = WeatherGov().folds(Source(corpus("weathergov")))
    selected = [item for item in fold.items if item.selected is not None]
    sizes = map(len, (fold.train.examples, fold.gold.alignments, fold.items, selected))
    assert list(sizes) == [25_000, 23_227, 3528, 511]


@pytest.mark.targets
def test_hypergraph_and_its_reranker(corpus):
    run = partial(nlgkit.run, "weathergov", data=corpus("weathergov"))
    scores = run("hypergraph").scores
    assert scores["bleu"] >= 33.7
    assert scores["alignment_f1"] >= 75
    assert run("hypergraph-rerank").scores["bleu"] > scores["bleu"]


@pytest.mark.targets
def test_angeli(corpus):
    assert nlgkit.run("weathergov", "angeli", data=corpus("weathergov")).scores["bleu"] >= 38.4
