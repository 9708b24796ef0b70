import itertools
import random

import pytest

import nlgkit
from nlgkit import (
    Context,
    Dataset,
    Example,
    Field,
    Grammar,
    Number,
    Record,
    Schema,
    Scope,
    String,
    build_options,
)
from nlgkit.testing import check_learner
from nlgkit_krisp.options import MAX_WORDS

TOWNS = ["ely", "rye", "looe", "wem", "diss", "st ives"]
GRAMMAR = Grammar.read(
    [
        "*n:S -> ({ list ( *n:Town ) })",
        "*n:S -> ({ count ( *n:Town ) })",
        "*n:S -> ({ route ( *n:Town , *n:Town ) })",
        "*n:Town -> ({ near ( *n:Town ) })",
        "*n:Town -> ({ above ( *t:Num ) })",
        *(f"*n:Town -> ({{ ' {town} ' }})" for town in TOWNS),
    ]
)


def train(registry, name, dataset, **options):
    learner = registry.learner(name)
    assert learner.refusal(dataset) is None
    return learner.train(dataset, build_options(learner.options, options, name), Context(registry))


def dataset_of(pairs, scope=Scope.ALL, grammar=None, **rest):
    examples = (Example(str(i), text, tuple(records)) for i, (text, records) in enumerate(pairs))
    return Dataset(Schema(scope, grammar), tuple(examples), **rest)


@pytest.fixture(scope="module")
def towns(registry):
    places = [(town, f"'{town}'") for town in TOWNS[:-1]]
    pairs = []
    for (a, x), (b, y) in itertools.permutations(places, 2):
        pairs += [(f"go from {a} to {b}", f"route({x}, {y})")]
        pairs += [(f"reach {b} leaving {a}", f"route({x}, {y})")]
    places += [(f"towns above {n}", f"above({n})") for n in (10, 25, 300)]
    places += [(f"towns near {text}", f"near({mr})") for text, mr in places]
    for text, mr in places:
        pairs += [(f"show {text}", f"list({mr})"), (f"how many {text}", f"count({mr})")]
    lexicon = tuple(enumerate(TOWNS, 5))
    examples = [(text, [GRAMMAR.parse(mr)]) for text, mr in pairs]
    return train(registry, "krisp", dataset_of(examples, grammar=GRAMMAR, lexicon=lexicon)).engine


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Show towns near St Ives", "list(near('st ives'))"),
        ("how many towns near towns above 77", "count(near(above(77)))"),
        ("go from st ives to ely", "route('st ives', 'ely')"),
        ("reach st ives leaving ely", "route('ely', 'st ives')"),
    ],
)
def test_unseen_names_and_numbers_are_parsed_in_place(towns, text, meaning):
    assert towns.parse(text) == (GRAMMAR.parse(meaning),)


@pytest.mark.parametrize("text", ["", "  ", "unheard of", "show ely " * MAX_WORDS])
def test_empty_foreign_and_overlong_texts_have_no_parse(towns, text):
    assert towns.parse(text) == ()


def test_inspect_shows_the_words_that_each_classifier_likes(towns):
    assert "near" in dict(towns.describe()[0].rows)["near ( _ )"]


def test_a_damaged_model_never_reaches_compiled_code(registry, towns):
    state, learner = towns.state(), registry.learner("krisp")
    state["classifiers"]["labels"] = state["classifiers"]["labels"] + 1000
    with pytest.raises(ValueError, match="do not fit"):
        learner.load(state, Schema(Scope.ALL, GRAMMAR), learner.options(), registry)


def test_a_wide_record_is_parsed_by_an_induced_grammar(registry):
    def row(name, colour, price, lid):
        values = {"name": String(name), "colour": colour, "price": Number.of(price), "lid": lid}
        text = f"{name} is {colour}, {'with a' if lid == 'y' else 'without any'} lid, at {price}."
        return text, (Record("pot", tuple(Field(*each) for each in values.items())),)

    rows = [
        row(*each) for each in itertools.product(["Ada", "Bo Peep"], ["red", "tan"], [4, 9], "yn")
    ]
    engine = train(registry, "krisp", dataset_of(rows)).engine
    for text, records in [row("Bo Peep", "red", 12.5, "n"), row("Ada", "tan", 7, "y")]:
        assert engine.parse(text) == records


def test_fields_that_share_values_are_told_apart_by_their_neighbours(registry):
    rng = random.Random(0)

    def row():
        values = [*map(String, rng.sample(TOWNS, 2)), *map(Number.of, rng.sample(range(99), 2))]
        frames = [
            "From {0} to {1} costs {2} and takes {3}.",
            "In {3} reach {1}, leaving {0} for {2}.",
        ]
        fields = map(Field, ["from", "to", "price", "time"], values)
        return rng.choice(frames).format(*(v.text for v in values)), (
            Record("trip", tuple(fields)),
        )

    engine = train(registry, "krisp", dataset_of([row() for _ in range(60)])).engine
    for text, records in (row() for _ in range(20)):
        assert engine.parse(text) == records


def commentary(rename=str):
    """Comments that each come with their event and two others."""
    rng, players = random.Random(0), ["p", "q", "r", "s"]

    def event():
        a, b = rng.sample(players, 2)
        kind, text, who = rng.choice(
            [("pass", f"{a}o finds {b}o", [a, b]), ("kick", f"{a}o shoots", [a])]
        )
        fields = tuple(Field("by" if i == 0 else "to", rename(p)) for i, p in enumerate(who))
        return " ".join(map(rename, text.split())), Record(rename(kind), fields)

    truth = [event() for _ in range(150)]
    pairs = [(text, rng.sample([record, event()[1], event()[1]], 3)) for text, record in truth]
    return dataset_of(pairs, Scope.ONE), truth


@pytest.mark.parametrize("name", ["krisper", "krisper-wasp"])
def test_the_loop_finds_the_meant_events(registry, name):
    dataset, truth = commentary()
    training = train(registry, name, dataset)
    assert sum(training.matching[str(i)] == each for i, (_, each) in enumerate(truth)) > 140
    assert sum(training.engine.parse(text) == (each,) for text, each in truth) > 140


def test_renaming_every_word_and_constant_changes_nothing(registry):
    def choices(dataset):
        matching = train(registry, "krisper", dataset, iterations=1).matching
        return [each.records.index(matching[each.id]) for each in dataset.examples]

    assert choices(commentary()[0]) == choices(commentary(lambda word: f"z{word[::-1]}")[0])


def test_one_example_is_enough_to_train(registry):
    engine = train(registry, "krisp", dataset_of([("goodbye", [Record("bye")])])).engine
    assert engine.parse("Goodbye") == (Record("bye"),)


@pytest.mark.parametrize(
    ("dataset", "reason"),
    [
        (dataset_of([("a", [Record("a")])], Scope.SOME), "which of many records"),
        (dataset_of([("a", [Record("a"), Record("b")])]), "have several"),
        (dataset_of([("a " * 100, [Record("a")])]), "up to 80 words"),
    ],
)
def test_unfit_data_is_refused_with_the_reason(registry, dataset, reason):
    assert reason in registry.learner("krisp").refusal(dataset)


@pytest.mark.parametrize(
    ("name", "domain", "options"),
    [
        ("krisp", "geoquery", {"rounds": 2}),
        ("krisper", "robocup", {"rounds": 2, "iterations": 1}),
        ("krisper-wasp", "robocup", {"rounds": 1, "iterations": 1}),
    ],
)
def test_the_learners_conform(name, domain, options):
    check_learner(name, domain, options=options)


@pytest.mark.targets
@pytest.mark.parametrize(
    ("name", "domain", "floors"),
    [
        ("krisper", "robocup", {"matching_f1": 66, "parsing_f1": 72}),
        ("krisper-wasp", "robocup", {"matching_f1": 66}),
        ("krisp", "geoquery", {"parsing_f1": 68}),
    ],
)
def test_targets(corpus, name, domain, floors):
    scores = nlgkit.run(domain=domain, learner=name, data=corpus(domain)).scores
    assert all(scores[key] >= floor for key, floor in floors.items()), scores
