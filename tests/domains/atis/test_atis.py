import hashlib
import re

import pytest

import nlgkit
from nlgkit.models.training import open_source
from nlgkit.testing import check_domain


def fold_of(registry, data=None, **options):
    (fold,) = registry.domain("atis").folds(open_source(registry, "atis", data, options)[0])
    return fold


def test_conformance(registry):
    check_domain("atis", registry=registry)


def test_dev_is_held_out_of_training(registry):
    whole, dev = fold_of(registry), fold_of(registry, split="dev")
    held, kept = {item.id for item in dev.items}, {each.id for each in dev.train.examples}
    assert (len(held), len(kept)) == (40, 360)
    assert held | kept == {each.id for each in whole.train.examples}


def test_a_limit_spreads_over_the_corpus_with_no_fixed_stride(registry):
    examples = fold_of(registry, limit=40).train.examples
    places = [int(each.id.rpartition("-")[2]) for each in examples]
    assert [place // 10 for place in places] == list(range(40))
    assert {place % 2 for place in places} == {0, 1}


def test_a_users_single_file_is_split_by_input(registry):
    fold = fold_of(registry, registry.domain("atis").sample / "train.txt")
    assert fold.items
    assert {item.records for item in fold.items}.isdisjoint(e.records for e in fold.train.examples)


@pytest.mark.parametrize(
    "content",
    [
        "Example_a\n.id:0\t.type:day\t@day:monday\nExample_b\n.id:0\t.type:day\t#n:x\n",
        '\n{"type": "day", "fields": {"day": "monday"}}\n{"type": 3}\n',
    ],
)
def test_inputs_in_either_format_go_on_after_a_bad_one(registry, tmp_path, content):
    (tmp_path / "inputs").write_text(content)
    good, bad = registry.domain("atis").read_inputs(
        tmp_path / "inputs", fold_of(registry).train.schema
    )
    assert ([str(each) for each in good.records], good.problem) == (["day(day=monday)"], None)
    assert bad.problem


def test_the_real_corpus_and_its_checksums(registry, corpus):
    fold = fold_of(registry, corpus("atis"))
    assert (len(fold.train.examples), len(fold.items)) == (4962, 448)
    for remote in registry.domain("atis").downloads:
        content = (corpus("atis") / remote.name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == remote.sha256


@pytest.fixture(scope="module")
def hypergraph(corpus):
    return nlgkit.run("atis", "hypergraph", data=corpus("atis"))


@pytest.mark.targets
def test_hypergraph_bleu(hypergraph):
    assert hypergraph.scores["bleu"] >= 29.3


@pytest.mark.targets
def test_angeli_bleu(corpus):
    assert nlgkit.run("atis", "angeli", data=corpus("atis")).scores["bleu"] >= 26.8


@pytest.fixture(scope="module")
def reranking_gain(hypergraph, corpus):
    reranked = nlgkit.run("atis", "hypergraph-rerank", data=corpus("atis"))
    return reranked.scores["bleu"] - hypergraph.scores["bleu"]


@pytest.mark.targets
@pytest.mark.xfail(strict=True, reason="It learns to write longer texts than the test set has")
def test_reranking_gain_target(reranking_gain):
    assert reranking_gain >= 2


@pytest.mark.targets
def test_reranking_regression_floor(reranking_gain):
    assert reranking_gain >= -1


def words(text):
    return re.findall(r"[a-z0-9']+", text.replace("_", " "))


@pytest.mark.targets
@pytest.mark.parametrize("field", ["from", "to"])
def test_cities_are_said(hypergraph, field):
    """A sentence needs a city when the person's own sentence spells it out."""
    missing = []
    for output in hypergraph.outputs:
        ours, theirs = (
            f" {' '.join(words(t))} " for t in (output.generation.text, *output.item.references)
        )
        values = [each.get(field) for each in output.item.records if each.type == "flight"]
        cities = [f" {' '.join(words(value))} " for value in values if value]
        if needed := [city for city in cities if city in theirs]:
            missing.append(any(city not in ours for city in needed))
    assert len(missing) > 300
    assert sum(missing) / len(missing) < 0.02


@pytest.mark.targets
def test_trigrams_are_not_repeated(hypergraph):
    texts = [words(output.generation.text) for output in hypergraph.outputs]
    trigrams = [list(zip(own, own[1:], own[2:], strict=False)) for own in texts]
    assert sum(len(set(own)) < len(own) for own in trigrams) / len(texts) < 0.02
