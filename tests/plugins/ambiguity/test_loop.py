import pytest

from nlgkit import Context, Dataset, Example, InputError, Record, Schema, Scope, build_options
from nlgkit_ambiguity import LoopOptions, as_matched, learn, random_pairs

RAIN, SUN, WIND = (Record(kind, id=kind) for kind in ("rain", "sun", "wind"))
EXAMPLES = (Example("1", "wet", (RAIN, SUN)), Example("2", "grey", (RAIN, WIND)))
DATASET = Dataset(Schema(Scope.ONE), EXAMPLES, (RAIN, SUN, WIND))
SCORES = {("wet", "rain"): 0.9, ("wet", "sun"): 0.1, ("grey", "rain"): 0.8, ("grey", "wind"): 0.3}


def run(registry, dataset=DATASET, scores=SCORES, **options):
    """The matching, and the pairs of each training."""
    rounds = []

    def train(pairs):
        rounds.append([(each.example.text, each.record.type, each.weight) for each in pairs])
        return len(rounds)

    def score(_, pairs):
        return [scores.get((each.example.text, each.record.type), 0) for each in pairs]

    model, matching = learn(dataset, LoopOptions(**options), Context(registry), train, score)
    assert model == len(rounds)
    return matching, rounds


def test_it_trains_on_all_pairs_then_on_a_one_to_one_matching_until_that_settles(registry):
    matching, rounds = run(registry)
    assert matching == {"1": RAIN, "2": WIND}
    assert rounds == [
        [(text, kind, 0.5) for text, kind in SCORES],
        [("wet", "rain", 1), ("grey", "wind", 1)],
    ]
    assert [each.records for each in as_matched(DATASET, matching).examples] == [(RAIN,), (WIND,)]


def test_without_an_event_stream_examples_share_no_events(registry):
    assert run(registry, Dataset(DATASET.schema, EXAMPLES))[0] == {"1": RAIN, "2": RAIN}


def test_a_pair_that_scores_nothing_is_never_matched(registry):
    assert run(registry, scores={("wet", "sun"): 1})[0] == {"1": SUN}
    assert run(registry, scores={})[0] == {}


def test_drop_leaves_out_the_worst_pairs(registry):
    assert run(registry, drop=0.5)[0] == {"1": RAIN}


def test_igsl_discounts_a_type_that_seldom_draws_a_comment(registry):
    events = (RAIN, SUN, WIND, *(Record("rain", id=str(n)) for n in range(500)))
    assert run(registry, Dataset(DATASET.schema, EXAMPLES, events), igsl=True)[0] == {
        "1": SUN,
        "2": WIND,
    }
    with pytest.raises(InputError, match="event stream"):
        run(registry, Dataset(DATASET.schema, EXAMPLES), igsl=True)


def test_the_aligner_gives_the_first_pairs(registry):
    others = 5 * [("wet", RAIN), ("bright", SUN), ("gusty", WIND)]
    examples = [Example(f"x{i}", text, (each,)) for i, (text, each) in enumerate(others)]
    dataset = Dataset(DATASET.schema, (*examples, Example("y", "bright", (RAIN, SUN, WIND))))
    assert run(registry, dataset, start="aligner")[1][0][-1] == ("bright", "sun", 1)


def test_data_with_no_ambiguity_is_learned_from_once(registry):
    matching, rounds = run(registry, Dataset(Schema(Scope.ALL), (Example("1", "wet", (RAIN,)),)))
    assert (matching, rounds) == (None, [[("wet", "rain", 1)]])


def test_random_pairs_follow_the_seed():
    assert random_pairs(DATASET, 1) == random_pairs(DATASET, 1)
    assert len({tuple(random_pairs(DATASET, seed)) for seed in range(30)}) == 4


@pytest.mark.parametrize("drop", ["1", "-0.1", "nan"])
def test_drop_is_a_share(drop):
    with pytest.raises(InputError, match="drop"):
        build_options(LoopOptions, {"drop": drop}, "a learner")
