import pickle
import random
import re
from itertools import permutations

import pytest
from attrs import evolve

import nlgkit
from nlgkit import CannotSayError, Context, Dataset, Example, Gold, Grammar, Record, Schema, Scope
from nlgkit.evaluation.experiment import evaluate
from nlgkit.models.training import Recipe, open_source
from nlgkit.records import Field
from nlgkit.testing import check_domain, check_learner
from nlgkit.text import tokenise

THREE_OPTIONS = {"igsl": True, "start": "aligner", "drop": 0.2, "vet": False}


def sample_folds(registry, domain, **options):
    reader = registry.domain(domain)
    return reader.folds(open_source(registry, domain, reader.sample, options)[0])


def scores(registry, domain, learner, folds, **options):
    recipe = Recipe.checked(registry, domain, learner, options)
    result = evaluate(recipe, folds, Context(registry), metrics=("bleu", "nist"))
    return {name: measure.value for name, measure in result.measures.items()}


def fit(registry, lines, pairs, lexicon=()):
    grammar = Grammar.read(lines)
    examples = (Example(str(i), text, (grammar.parse(mr),)) for i, (mr, text) in enumerate(pairs))
    dataset = Dataset(Schema(Scope.ALL, grammar), tuple(examples), lexicon=lexicon)
    return Recipe.checked(registry, "geoquery", "wasp").fit(dataset, Gold(), Context(registry))[0]


@pytest.fixture(scope="module")
def game(registry):
    return sample_folds(registry, "robocup", without="synthetic4")[:1]


@pytest.fixture(scope="module")
def sportscaster(registry):
    return nlgkit.train(domain="robocup", learner="wasper-gen", registry=registry)


@pytest.fixture(scope="module")
def geographer(registry):
    return nlgkit.train(domain="geoquery", learner="wasp", registry=registry)


@pytest.mark.parametrize(
    ("learner", "options"), [("wasper", {}), ("wasper-gen", {}), ("wasper-gen", THREE_OPTIONS)]
)
def test_the_loop_beats_a_random_matching(registry, game, learner, options):
    baseline = scores(registry, "robocup", "wasp", game)
    found = scores(registry, "robocup", learner, game, **options)
    assert found["matching_f1"] > baseline["matching_f1"] + 25
    assert found["parsing_f1"] > 75


def test_the_gold_matching_is_an_option(registry, game):
    assert scores(registry, "robocup", "wasp", game, matching="gold")["parsing_f1"] > 90


@pytest.mark.parametrize("language", ["en", "es"])
def test_nested_meanings_are_parsed_and_said(registry, language):
    folds = sample_folds(registry, "geoquery", language=language)[:1]
    found = scores(registry, "geoquery", "wasp", folds)
    assert found["parsing_f1"] > 90
    assert found["bleu"] > 55


def test_a_deeper_meaning_than_any_seen_survives_a_round_trip(geographer):
    meaning = "ask(area(home(busiest(ferry(on(near(near(isle('elsk')))))))))"
    assert geographer.parse(geographer.generate(meaning)) == geographer.records(meaning)


def test_variants_are_distinct_and_keep_each_argument_in_its_place(sportscaster):
    for meaning in ("pass(pink3, pink9)", "badPass(purple2, pink10)"):
        texts = sportscaster.variants(meaning, 10)
        assert len(set(texts)) == len(texts) >= 3
        for text in texts:
            assert sorted(re.findall(r"\w+\d", text.lower())) == sorted(
                re.findall(r"\w+\d", meaning)
            )
            assert sportscaster.parse(text) == sportscaster.records(meaning)


def test_spans_tie_words_to_fields(sportscaster):
    generation = sportscaster.explain("pass(pink3, pink9)")
    spans = [(generation.text[each.start : each.end], each.field) for each in generation.spans]
    assert spans == [("Pink3", "arg1"), ("finds", None), ("Pink9", "arg2")]


@pytest.mark.parametrize(
    "text",
    ["", "?!", "Good evening, everybody", "Pink3 greets Pink4", "Pink3 finds " * 1000],
    ids=len,
)
def test_a_text_that_means_nothing_has_no_parse(sportscaster, text):
    assert sportscaster.parse(text) == ()


def test_a_saved_or_pickled_model_behaves_the_same(geographer, tmp_path):
    meaning = "ask(boats(on(except(near(isle('arvo')), isle('hask')))))"
    geographer.save(tmp_path / "model.nlg")
    for copy in (nlgkit.load(tmp_path / "model.nlg"), pickle.loads(pickle.dumps(geographer))):
        assert copy.variants(meaning, 5) == geographer.variants(meaning, 5)
        assert copy.parse(copy.generate(meaning)) == copy.records(meaning)
        assert copy.describe() == geographer.describe()


CALLS = [
    "*n:S -> ({ call ( *n:Who , *n:Who ) })",
    "*n:S -> ({ wait ( *n:Who , *t:Num ) })",
    "*n:S -> ({ leave ( *n:Who ) })",
    *(f"*n:Who -> ({{ {name} }})" for name in ("ana", "bo", "cy", "di", "ed")),
]


def calls(names):
    pairs = [(f"call({a}, {b})", f"{names[a]} rings {names[b]}") for a in names for b in names]
    waits = [(a, n) for n, a in enumerate(2 * list(names), 2)]
    return pairs + [(f"wait({a}, {n})", f"for {n} minutes {names[a]} waits") for a, n in waits]


def test_an_unseen_constant_is_copied_where_the_others_are(registry):
    model = fit(registry, CALLS, calls({name: name for name in ("ana", "bo", "cy", "di")}))
    for meaning, text in [
        ("call(ed, ana)", "ed rings ana"),
        ("wait(ed, -7.5)", "for -7.5 minutes ed waits"),
    ]:
        assert model.generate(meaning) == text
        assert model.parse(text) == model.records(meaning)


def test_an_unseen_constant_is_otherwise_refused_or_named_by_the_lexicon(registry):
    pairs = calls({"ana": "the baker", "bo": "our cook", "cy": "mother", "di": "uncle"})
    model = fit(registry, CALLS, pairs)
    assert model.generate("call(bo, ana)") == "our cook rings the baker"
    with pytest.raises(CannotSayError, match="`ed` in field arg2"):
        model.generate("call(ana, ed)")
    with pytest.raises(CannotSayError, match="leave"):
        model.generate("leave(ana)")
    model = fit(registry, CALLS, pairs, lexicon=((len(CALLS) - 1, "a stranger"),))
    assert model.generate("call(cy, ed)") == "mother rings a stranger"
    assert model.parse("a stranger rings uncle") == model.records("call(ed, di)")


def test_one_name_says_an_argument_that_is_always_repeated(registry, tmp_path):
    lines = [*CALLS, "*n:S -> ({ rest ( *n:Who , *n:Who ) })"]
    rests = [(f"rest({name}, {name})", f"{name} lies down") for name in ("ana", "bo", "cy")]
    names = {name: name for name in ("ana", "bo", "cy", "di")}
    fit(registry, lines, calls(names) + rests).save(tmp_path / "model.nlg")
    model = nlgkit.load(tmp_path / "model.nlg")
    for meaning, text in [("rest(di, di)", "di lies down"), ("call(bo, bo)", "bo rings bo")]:
        assert model.generate(meaning) == text
        assert model.parse(text) == model.records(meaning)
    with pytest.raises(CannotSayError):
        model.generate("rest(ana, bo)")


def test_a_recursive_start_symbol_in_infix_syntax(registry):
    lines = ["*n:E -> ({ [ *n:E + *n:E ] })", "*n:E -> ({ - *n:E })", "*n:E -> ({ *t:Ident })"]
    rng = random.Random(0)

    def draw(depth):
        if not depth or rng.random() < 0.2:
            return (name := rng.choice("abcdefg")), name
        (a, left), (b, right) = draw(depth - 1), draw(depth - 1)
        if rng.random() < 0.4:
            return f"- {a}", f"negate {left}"
        return f"[ {a} + {b} ]", f"add {left} to {right}"

    model = fit(registry, lines, [draw(2) for _ in range(80)])
    assert model.generate("[ - q + r ]") == "add negate q to r"
    assert model.parse("add q to negate r") == model.records("[ q + - r ]")


@pytest.fixture(scope="module")
def listings(registry):
    rng, rows = random.Random(0), []
    for number in range(80):
        name = f"{rng.choice(['Elm', 'Fig', 'Ivy', 'Oak'])} {rng.choice(['Hall', 'Inn', 'Yard'])}"
        price, parking = rng.randint(5, 90), rng.choice(["yes", "no"])
        ending = f", {'with' if parking == 'yes' else 'without'} parking."
        # Some texts leave the parking out, which must not be learned.
        text = f"{name} costs £{price}{ending if rng.random() < 0.85 else '.'}"
        rows.append(
            {"sku": f"X{number}", "name": name, "price": price, "parking": parking, "t": text}
        )
    return nlgkit.train(rows, text="t", learner="wasp", registry=registry)


@pytest.mark.parametrize(("parking", "word"), [("yes", "with"), ("no", "without")])
def test_a_tables_new_values_are_copied_and_its_categories_kept_apart(listings, parking, word):
    row = {"sku": "Q", "name": "iPhone van der Berg", "price": 7.5, "parking": parking}
    assert listings.variants(row, 10) == [f"iPhone van der Berg costs £7.5, {word} parking."]


def test_two_fields_share_names_that_are_not_their_spelling(registry):
    names = {"u1": "Ana", "u2": "Bo", "u3": "Cy", "u4": "Di"}
    rows = [
        {"by": a, "to": b, "t": f"{names[a]} rings {names[b]}"} for a, b in permutations(names, 2)
    ]
    model = nlgkit.train(3 * rows[1:], text="t", learner="wasp", registry=registry)
    assert model.generate({"by": "u1", "to": "u2"}) == "Ana rings Bo"


def test_a_new_set_of_fields_is_refused(listings):
    with pytest.raises(CannotSayError, match="no wording"):
        listings.generate({"name": "Elm Inn", "price": 3})


@pytest.mark.parametrize(
    ("scope", "records", "reason"),
    [
        (Scope.SOME, (Record("a"),), "cannot choose"),
        (Scope.ALL, (Record("a"), Record("b")), "one record"),
        (Scope.ALL, (Record("a", (Field("x", "y"),) * 101),), "100 values"),
    ],
)
def test_refusals(registry, scope, records, reason):
    dataset = Dataset(Schema(scope), (Example("0", "text", records),))
    assert reason in registry.learner("wasper-gen").refusal(dataset)


def renamed(fold):
    """The fold with a new name for every word, predicate and constant."""

    def name(kind, old):
        return "".join(random.Random(f"{kind} {old}").choices("bcdfghjklmnpqrstvwxz", k=9))

    def text(old):
        return " ".join(name("word", word) for word in tokenise(old))

    def record(old):
        fields = tuple(Field(each.name, name("mr", each.value)) for each in old.fields)
        return evolve(old, type=name("mr", old.type), fields=fields)

    def example(old):
        return evolve(old, text=text(old.text), records=tuple(map(record, old.records)))

    def production(old):
        rhs = tuple(name("mr", s) if s[0].isalpha() else s for s in old.rhs)
        return evolve(old, rhs=rhs)

    schema, gold = fold.train.schema, fold.gold
    grammar = evolve(schema.grammar, productions=tuple(map(production, schema.grammar.productions)))
    train = Dataset(
        evolve(schema, grammar=grammar),
        tuple(map(example, fold.train.examples)),
        tuple(map(record, fold.train.events)),
        opposites=tuple(tuple(map(record, pair)) for pair in fold.train.opposites),
    )
    items = tuple(
        evolve(each, records=(record(each.records[0]),), references=(text(each.references[0]),))
        for each in fold.items
    )
    meanings = {key: record(each) for key, each in gold.meanings.items()}
    gold = Gold(
        meanings,
        {},
        tuple(map(example, gold.parses)),
        tuple(map(record, gold.events)),
        gold.commented,
    )
    return evolve(fold, train=train, items=items, gold=gold)


def test_renaming_every_word_and_symbol_keeps_the_scores(registry, game):
    before = scores(registry, "robocup", "wasper-gen", game)
    after = scores(registry, "robocup", "wasper-gen", [renamed(each) for each in game])
    assert after == pytest.approx(before, abs=0.5)


@pytest.mark.targets
def test_renaming_keeps_the_scores_on_the_real_corpus(registry, corpus):
    folds = registry.domain("robocup").folds(nlgkit.Source(corpus("robocup")))
    before = scores(registry, "robocup", "wasper-gen", folds)
    after = scores(registry, "robocup", "wasper-gen", [renamed(each) for each in folds])
    # This one looks for the constants' spellings in the texts.
    del before["unsaid_rate"], after["unsaid_rate"]
    assert after == pytest.approx(before, abs=0.5)


@pytest.mark.targets
@pytest.mark.parametrize(
    ("domain", "learner", "options", "floors"),
    [
        ("robocup", "wasper-gen", {}, {"bleu": 31, "matching_f1": 70, "parsing_f1": 72}),
        ("robocup", "wasper-gen", {"vet": False}, {"bleu": 31, "matching_f1": 70}),
        ("robocup", "wasper-gen", THREE_OPTIONS, {"matching_f1": 80, "parsing_f1": 80.3}),
        ("robocup", "wasp", {"matching": "gold"}, {"parsing_f1": 85}),
        ("geoquery", "wasp", {}, {"parsing_f1": 72, "bleu": 45.8}),
    ],
)
def test_targets(corpus, domain, learner, options, floors):
    found = nlgkit.run(domain, learner, data=corpus(domain), options=options).scores
    assert {name: found[name] for name in floors if found[name] < floors[name]} == {}


@pytest.mark.targets
def test_wasper_matches_better_than_random(corpus):
    found, baseline = (
        nlgkit.run("robocup", learner, data=corpus("robocup")).scores["matching_f1"]
        for learner in ("wasper", "wasp")
    )
    assert found > baseline


@pytest.mark.parametrize(("learner", "domain"), [("wasp", "geoquery"), ("wasper-gen", "robocup")])
def test_conformance(registry, learner, domain):
    check_domain(domain, registry=registry)
    assert check_learner(learner, domain, registry=registry) is None
