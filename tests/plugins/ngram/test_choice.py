import pickle
import shutil
import sys
from pathlib import Path

import pytest

from nlgkit import (
    InputError,
    LanguageModel,
    LanguageModelTrainer,
    Registry,
    hookimpl,
    read_model_file,
)
from nlgkit.forest import Edge, ForestBuilder
from nlgkit.storage.model_file import write_model_file
from nlgkit_ngram.arpa import write_arpa
from nlgkit_ngram.choice import load_language_model, train_language_model
from nlgkit_ngram.kneser_ney import KneserNey

TEXTS = [["ana", "kicks"], ["ana", "passes"]]
THEIRS = KneserNey().train([["kicks", "ana"], ["passes", "ana"]], 2)
# THEIRS, written by `write_arpa` and converted by KenLM's `build_binary`.
BINARY = Path(__file__).with_name("theirs.klm")


class Brief(LanguageModel, LanguageModelTrainer):
    def train(self, texts, order):
        return self

    def load(self, state):
        return self

    def score(self, words):
        return -10.0 * len(words)

    def state(self):
        return {}

    @hookimpl
    def register_language_models(self, register):
        register("brief", self)


@pytest.fixture
def binary(tmp_path):
    pytest.importorskip("kenlm")
    return shutil.copy(BINARY, tmp_path / "theirs.klm")


@pytest.fixture
def saved(tmp_path):
    def save(model):
        write_model_file(tmp_path / "model.nlg", model.state())
        return read_model_file(tmp_path / "model.nlg")

    return save


def best_text(registry, lm):
    builder = ForestBuilder()
    root = builder.add(Edge(text.split()) for text in ["ana kicks", "kicks ana", "passes"])
    return " ".join(registry.decoder("cube").decode(builder.build(root), lm=lm)[0].words)


def test_our_own_model_is_saved_once(registry, saved):
    state = saved(train_language_model(TEXTS, "ngram", 3, registry))
    assert state["ngrams"] is None
    assert best_text(registry, load_language_model(state, registry, "ngram")) == "ana kicks"


def test_an_arpa_file_is_embedded(registry, saved, tmp_path):
    write_arpa(THEIRS, path := tmp_path / "theirs.arpa")
    state = saved(train_language_model(TEXTS, str(path), 3, registry))
    path.unlink()
    assert best_text(registry, load_language_model(state, registry, str(path))) == "kicks ana"


def test_a_plugins_model_rescores(saved):
    registry = Registry()
    registry.register(Brief())
    state = saved(train_language_model(TEXTS, "brief", 3, registry))
    assert best_text(registry, load_language_model(state, registry)) == "passes"


def test_a_binary_file_scores_as_its_arpa_form(registry, saved, binary):
    lm = load_language_model(saved(train_language_model(TEXTS, str(binary), 3, registry)), registry)
    copy = pickle.loads(pickle.dumps(lm))
    for text in (["kicks", "ana"], ["ana", "new"], []):
        assert lm.score(text) == copy.score(text) == pytest.approx(THEIRS.score(text))
    assert best_text(registry, lm) == "kicks ana"


def test_a_binary_file_is_named_with_its_checksum(registry, saved, binary):
    state = saved(train_language_model(TEXTS, str(binary), 3, registry))
    moved = binary.rename(binary.with_name("moved.klm"))
    with pytest.raises(InputError, match="is gone"):
        load_language_model(state, registry)
    assert best_text(registry, load_language_model(state, registry, str(moved))) == "kicks ana"
    binary.write_bytes(moved.read_bytes() + b"\0")
    with pytest.raises(InputError, match="has changed"):
        load_language_model(state, registry)


def test_a_truncated_binary_file_is_refused(registry, binary):
    binary.write_bytes(binary.read_bytes()[:150])
    with pytest.raises(InputError, match="KenLM cannot read"):
        train_language_model(TEXTS, str(binary), 3, registry)


def test_a_binary_file_without_kenlm_names_the_extra(registry, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(InputError, match=r"nlgkit\[kenlm\]"):
        train_language_model(TEXTS, str(BINARY), 3, registry)


def test_a_file_replaces_the_model_of_a_trained_learner(registry, saved, binary):
    state = saved(train_language_model(TEXTS, "ngram", 3, registry))
    state = saved(load_language_model(state, registry, str(binary)))
    assert best_text(registry, load_language_model(state, registry)) == "kicks ana"
    with pytest.raises(InputError, match="Train again"):
        load_language_model(state, registry, "ngram")


def test_an_unknown_name_lists_the_known_ones(registry):
    with pytest.raises(InputError, match=r"no language model 'ngarm'.*ngram"):
        train_language_model(TEXTS, "ngarm", 3, registry)


def test_a_model_of_other_words_gets_a_warning(registry, tmp_path, caplog):
    write_arpa(KneserNey().train([["ANA", "KICKS"]], 2), path := tmp_path / "upper.arpa")
    train_language_model(TEXTS, str(path), 3, registry)
    assert "lower-cased tokens" in caplog.text
