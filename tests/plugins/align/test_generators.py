"""What every learner that is built on the aligner promises, on data as users bring it."""

import random

import pytest

import nlgkit
from nlgkit import Context, Dataset, Example, Field, Gold, Number, Record, Schema, Scope, String
from nlgkit.models.training import Recipe
from nlgkit.testing import check_learner

LEARNERS = ["hypergraph", "hypergraph-rerank", "angeli"]
pytestmark = pytest.mark.parametrize("learner", LEARNERS, scope="module")

TOWNS = ["Ely", "Bath", "King's Lynn", "St Ives"]
EXTRAS = ["wifi", "a sauna", "bikes", "breakfast", "a piano", "boats"]


def inn(name="Blue Door", town="Ely", rooms=4, garden="yes", extras=("wifi", "bikes")):
    values = {
        "name": String(name),
        "town": town,
        "rooms": rooms and Number.of(rooms),
        "garden": garden,
        "extras": extras,
        "code": String(f"x{len(name)}{rooms}"),
    }
    return Record("inn", tuple(Field(key, value) for key, value in values.items() if value))


def describe(record):
    text = f"{record.get('name').text} is an inn in {record.get('town')}"
    text += f" with {rooms.text} rooms." if (rooms := record.get("rooms")) else "."
    text += {"yes": " It has a garden.", "no": " There is no garden.", None: ""}[
        record.get("garden")
    ]
    if extras := record.get("extras"):
        listed = " and ".join(filter(None, [", ".join(extras[:-1]), extras[-1]]))
        text += f" Guests get {listed}."
    return text


def fit(learner, pairs, registry, scope=Scope.ALL, **options):
    examples = tuple(Example(str(i), text, own) for i, (own, text) in enumerate(pairs))
    recipe = Recipe.checked(registry, "atis", learner, options)
    return recipe.fit(Dataset(Schema(scope), examples), Gold(), Context(registry))[0]


@pytest.fixture(scope="module")
def inns(learner, registry):
    rng = random.Random(0)
    records = [
        inn(
            rng.choice(["Red ", "Old ", "Little "])
            + "".join(rng.sample("abeiklmnorst", 5)).title(),
            rng.choice(TOWNS),
            rng.choice([None, *range(2, 40)][:: rng.choice([1, 9])]),
            rng.choice(["yes", "no", None]),
            tuple(rng.sample(EXTRAS, rng.randrange(4))),
        )
        for _ in range(120)
    ]
    return fit(learner, [((each,), describe(each)) for each in records], registry)


@pytest.mark.parametrize(
    "record",
    [
        inn(),
        inn(garden="no", extras=("boats",)),
        inn(garden=None, rooms=None, extras=()),
        inn("iPhone 15 Lodge", "van der Berg", 1200, extras=("maps", "tea", "skis", "a gym")),
        inn("Ely", "Ely"),
        inn("<b>=1+1</b>", "Łódź"),
    ],
)
def test_a_row_is_said_as_the_texts_would_say_it(inns, record):
    generation = inns.explain(record)
    assert (generation.text, generation.unsaid) == (describe(record), ())


def test_spans_tie_words_to_fields(inns):
    generation = inns.explain(inn(rooms=17))
    words = {span.field: generation.text[span.start : span.end] for span in generation.spans}
    assert list(words) == ["name", "town", "rooms", "garden", "extras"]
    for field, value in {"name": "Blue Door", "town": "Ely", "rooms": "17"}.items():
        assert value in words[field]


def test_a_field_that_training_never_had_is_reported(inns):
    record = Record("inn", (*inn().fields, Field("stars", Number.of(3))))
    assert inns.explain(record).unsaid == ("stars",)


def test_a_list_of_blanks_is_no_value(inns):
    generation = inns.explain(inn(extras=("", " ")))
    assert (generation.text, generation.unsaid) == (describe(inn(extras=())), ("extras",))


def test_inputs_that_cannot_be_said_are_refused(inns):
    with pytest.raises(nlgkit.CannotSayError, match="no words for these records: ship"):
        inns.generate(Record("ship"))
    with pytest.raises(nlgkit.CannotSayError, match="hold other records"):
        inns.generate(Record("inn", (Field("owner", Record("person")),)))
    with pytest.raises(nlgkit.InputError, match="fields in the input"):
        inns.generate([inn()] * 500)


def test_variants_are_distinct_and_each_says_every_value_once(learner, registry):
    model = nlgkit.train(domain="atis", learner=learner, domain_options={"limit": 80})
    row = ".type:flight\t@from:new_quay\t@to:oslo\n.type:search\t@typed:lambda\t@what:flight"
    texts = model.variants(row, 3)
    assert len(set(texts)) == 3
    assert all(text.count("new quay") == text.count("oslo") == 1 for text in texts)
    assert "from new quay to oslo" in texts[0]


def test_a_name_that_texts_abbreviate_with_a_stop_is_said_whole(learner, registry):
    def trip(town):
        return (Record("trip", (Field("to", town),)),)

    spelled = {"st_ives": "st. ives", "new_quay": "new quay", "ely": "ely"}
    pairs = [(trip(town), f"go to {text} today") for town, text in spelled.items()] * 8
    assert fit(learner, pairs, registry).generate(trip("st_ives")) == "go to st ives today"


def test_a_slot_with_no_value_is_a_fact(learner, registry):
    questions = {"colour": "Which colour would you like?", "size": "What size are you?"}
    pairs = [((Record("ask", (Field(k, None),)),), text) for k, text in questions.items()] * 5
    pairs += [((Record("bye"),), "Goodbye!")] * 5
    model = fit(learner, pairs, registry)
    assert [model.generate(own) for own, _ in pairs] == [text for _, text in pairs]


def test_repeated_fields_keep_their_pairs(learner, registry):
    def compare(*values):
        own = [String(each) if isinstance(each, str) else Number.of(each) for each in values]
        record = Record("compare", tuple(map(Field, ["name", "price"] * 2, own)))
        return (record,), "{} costs {} and {} costs {}.".format(*values)

    pairs = [compare(f"Pen{i}", 20 * i + 20, f"Ink{i}", 1000 - 13 * i) for i in range(20)]
    records, text = compare("Acme", 5, "Bolt", 9)
    assert fit(learner, pairs, registry).generate(records) == text


def test_a_wide_row_is_said_whole(learner, registry):
    def row(seed):
        fields = [Field(f"f{i}", String(f"v{seed}x{i}")) for i in range(70)]
        return (Record("row", tuple(fields)),), " ".join(
            f"Part{i} is {each.value.text}." for i, each in enumerate(fields)
        )

    records, text = row(99)
    assert fit(learner, [row(seed) for seed in range(4)], registry).generate(records) == text


def test_a_grammars_constant_is_never_printed(learner, registry):
    modes = {"goal_l": "the reds score", "out_r": "the blues throw in", "foul_l": ""}
    rules = [f"*n:Mode -> ({{ {mode} }})" for mode in modes]
    grammar = nlgkit.Grammar.read(["*n:S -> ({ mode ( *n:Mode ) })", *rules])
    records = {mode: (grammar.parse(f"mode ( {mode} )"),) for mode in modes}
    seen = enumerate(["goal_l", "out_r"] * 8)
    examples = tuple(Example(str(n), modes[mode], records[mode]) for n, mode in seen)
    dataset = Dataset(Schema(Scope.ALL, grammar), examples)
    model, _ = Recipe.checked(registry, "robocup", learner).fit(dataset, Gold(), Context(registry))
    assert model.generate(records["goal_l"]) == "the reds score"
    with pytest.raises(nlgkit.CannotSayError, match="no wording for foul_l"):
        model.generate(records["foul_l"])


def test_one_example_in_a_script_without_spaces(learner, registry):
    def shop(name):
        return (Record("shop", (Field("name", String(name)),)),)

    model = fit(learner, [(shop("明月楼"), "明月楼是一家餐厅。")], registry)
    assert model.generate(shop("春风阁")) == "春风阁是一家餐厅。"


def test_a_users_language_model_picks_the_wording(learner, registry, tmp_path):
    def event(who):
        return (Record("goal", (Field("who", String(who)),)),)

    def arpa(word):
        unigrams = f"-9\t<unk>\n-99\t<s>\t-9\n-1\t</s>\n-1\t{word}\t0\n"
        bigrams = f"\\2-grams:\n-0.1\t<s> {word}\n"
        path = tmp_path / f"{word}.arpa"
        path.write_text(
            f"\\data\\\nngram 1=4\nngram 2=1\n\n\\1-grams:\n{unigrams}\n{bigrams}\n\\end\\\n"
        )
        return str(path)

    pairs = [(event(f"p{i}"), f"{'look' if i % 3 == 0 else 'wow'} p{i} scores") for i in range(60)]
    model = fit(learner, pairs, registry, lm=arpa("wow"))
    assert model.generate(event("ana")) == "wow ana scores"
    model.save(tmp_path / "model.nlg")
    loaded = nlgkit.load(tmp_path / "model.nlg", options={"lm": arpa("look")})
    assert loaded.generate(event("ana")) == "look ana scores"


@pytest.mark.parametrize("domain", ["weathergov", "robocup", "table"])
def test_conformance(learner, domain, registry):
    assert check_learner(learner, domain, examples=40, registry=registry) is None


def test_nested_records_are_refused_with_the_reason(learner):
    with pytest.raises(nlgkit.UnsupportedError, match="needs flat records"):
        nlgkit.train(domain="geoquery", learner=learner)
