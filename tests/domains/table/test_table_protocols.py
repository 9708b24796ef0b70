"""The folds of the table and e2e domains."""

import hashlib

from nlgkit import String
from nlgkit.models.training import open_source


def fold(registry, domain, data=None, **options):
    (only,) = registry.domain(domain).folds(open_source(registry, domain, data, options)[0])
    return only


def test_a_fifth_of_the_inputs_is_held_out(registry):
    held = fold(registry, "table")
    assert len(held.items) == 40
    assert not {item.records for item in held.items} & {e.records for e in held.train.examples}


def test_rows_of_a_test_file_with_one_input_are_one_item(registry, save):
    test = save("Description,NAME\nOne.,Elm Yard\nTwo.,Oak Yard\nThree.,Elm Yard\n")
    items = fold(registry, "table", test=str(test)).items
    assert [item.references for item in items] == [("One.", "Three."), ("Two.",)]


def test_e2e_limit_and_split(registry):
    few, again = fold(registry, "e2e", limit=20), fold(registry, "e2e", limit=20, split="dev")
    assert len(few.train.examples) == 20
    assert few.train.examples == again.train.examples
    assert few.items != again.items


def test_the_real_e2e_corpus(registry, corpus):
    real = fold(registry, "e2e", corpus("e2e"))
    assert (len(real.train.examples), len(real.items)) == (42_061, 630)
    assert sum(len(item.references) for item in real.items) == 4_693
    assert all(isinstance(item.records[0].get("name"), String) for item in real.items)
    for remote in registry.domain("e2e").downloads:
        content = (corpus("e2e") / remote.name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == remote.sha256


def test_the_delexicalised_columns_of_cs_restaurant_are_left_out_unaided(read, corpus):
    path = corpus("cs-restaurant") / "train.csv"
    assert read(path).examples == read(path, columns="da,text").examples
