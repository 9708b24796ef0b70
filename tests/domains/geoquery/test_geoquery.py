import shutil

import pytest

from nlgkit import InputError, Source
from nlgkit.data.production import Derivation
from nlgkit.files import read_xml
from nlgkit_geoquery.domain import GeoQuery, Options

DOMAIN = GeoQuery()


def test_the_folds_test_each_question_once_and_keep_the_corpus_order():
    dataset, folds = DOMAIN.read(Source(DOMAIN.sample)), DOMAIN.folds(Source(DOMAIN.sample))
    items = sorted((item for fold in folds for item in fold.items), key=lambda item: item.position)
    assert [item.id for item in items] == [each.id for each in dataset.examples]
    for fold in folds:
        assert {each.id for each in fold.train.examples}.isdisjoint(each.id for each in fold.items)
        assert fold.train.lexicon == dataset.lexicon != ()


def test_inner_folds_never_see_the_fold_left_out():
    held = {item.id for item in DOMAIN.folds(Source(DOMAIN.sample))[0].items}
    inner = DOMAIN.folds(Source(DOMAIN.sample, Options(without=("fold-0",))))
    assert len(inner) == 4
    assert held.isdisjoint(each.id for fold in inner for each in fold.train.examples + fold.items)


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match="Known: en, es"):
        DOMAIN.read(Source(DOMAIN.sample, Options(language="fr")))


def test_a_wrong_meaning_is_reported_with_its_example(tmp_path):
    path = shutil.copytree(DOMAIN.sample, tmp_path / "copy") / "corpus.xml"
    path.write_bytes(path.read_bytes().replace(b"ask(", b"tell(", 1))
    with pytest.raises(InputError, match=r"corpus.xml, example 0: .* fails at 'tell'"):
        DOMAIN.read(Source(path.parent))


def test_the_real_corpus_has_its_published_folds_and_lexicon(corpus):
    folder = corpus("geoquery")
    folds = DOMAIN.folds(Source(folder))
    assert [len(fold.items) for fold in folds] == 10 * [88]
    for fold in folds:
        listed = (folder / "split-880" / "run-0" / fold.name / "train-N792").read_text().split()
        assert {each.id for each in fold.train.examples} == set(listed)
    assert len(folds[0].train.lexicon) == 720
    assert len(DOMAIN.read(Source(folder, Options(language="tr"))).examples) == 250


def test_the_mr_parser_agrees_with_the_corpus_parses(corpus):
    dataset = DOMAIN.read(Source(corpus("geoquery")))
    grammar = dataset.schema.grammar
    indices = {str(each).partition(" })")[0]: i for i, each in enumerate(grammar.productions)}

    def derivation(nodes):
        node = " ".join(next(nodes).text.split()).partition(" })")[0]
        if node not in indices:
            head, _, number = node.rpartition(" ")
            return Derivation(indices[f"{head} *t:Num"], (), number)
        children = grammar.productions[indices[node]].children
        return Derivation(indices[node], tuple(derivation(nodes) for _ in children))

    theirs = [derivation(each.iter("node")) for each in read_xml(corpus("geoquery") / "corpus.xml")]
    records = [each.records[0] for each in dataset.examples]
    assert list(map(grammar.record, theirs)) == records
    # The others have several derivations, which differ only in their non-terminals.
    assert sum(grammar.derive(r) == d for r, d in zip(records, theirs, strict=True)) == 863
