"""The phrasebook's forecasts against their tables, by patterns that share no code with it."""

import random
import re
from collections import Counter

import pytest

import nlgkit
from nlgkit import Field, Number, Record
from nlgkit.glossary import Values
from nlgkit_weathergov.domain import WeatherGov

COMPASS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
CHANCES = [None, "SChc", "Chc", "Lkly", "Def"]
KINDS = {
    "thunderChance": "thunder|storm",
    "rainChance": "(?<!freezing )(rain|drizzle)|(?<!snow )showers",
    "snowChance": "snow|flurries",
    "freezingRainChance": "freezing",
    "sleetChance": "sleet",
}
AMOUNTS = "amount|accumulation|inch|feet"


def faults(records, text):
    """The names of a text's faults."""
    text, first = text.lower(), {each.type: each for each in reversed(records)}
    percent = first["precipPotential"].get("max").value
    levels = {
        kind: max(CHANCES.index(each.get("mode")) for each in records if each.type == kind)
        for kind in KINDS
    }
    sentences = [each for each in text.split(". ") if not re.search(AMOUNTS, each)]
    about = {kind: [s for s in sentences if re.search(words, s)] for kind, words in KINDS.items()}
    # Thunder does not fall, so the chance of precipitation is not its chance.
    falling = {kind: level for kind, level in levels.items() if kind != "thunderChance"}
    likeliest = [s for k in falling if levels[k] == max(falling.values()) for s in about[k]]
    numbers = [f.value.value for r in records for f in r.fields if isinstance(f.value, Number)]
    allowed = {form for n in numbers for form in (n, (n + 2.5) // 5 * 5, (n + 5) // 10 * 10)}
    found = {
        "direction": any(points_off(each, first["windDir"]) > 1 for each in directions(text)),
        "high chance unsaid": percent >= 50 and "percent" not in text and "%" not in text,
        "kind unsaid": any(levels[kind] and not about[kind] for kind in KINDS),
        "kind invented": any(about[kind] and not levels[kind] for kind in KINDS),
        "chance as certain": any(
            not re.search("chance|possib", s) for k in KINDS if 0 < levels[k] < 3 for s in about[k]
        ),
        "certain as chance": (percent >= 75 or 4 in falling.values())
        and any(re.search("a (slight )?chance", each) for each in likeliest),
        "amounts": re.search(AMOUNTS, text),
        "other remarks": re.search("fog|frost|severe|heavy|hail|variable|becoming calm", text),
        "otherwise": "otherwise" in text,
        "number": any(int(n) not in allowed for n in re.findall(r"-?\d+\b", text)),
        "no temperature": not re.search("high near|low around", text),
    }
    return [name for name, fault in found.items() if fault] if text else ["refused"]


def directions(text):
    for words in re.findall("(?:(?:north|south|east|west) ?)+", text):
        yield "".join(each[0].upper() for each in re.findall("north|south|east|west", words))


def points_off(said, record):
    if not {said, record.get("mode")} <= set(COMPASS):
        return len(COMPASS)
    apart = abs(COMPASS.index(said) - COMPASS.index(record.get("mode")))
    return min(apart, len(COMPASS) - apart)


def counted(result):
    return Counter(
        f for each in result.outputs for f in faults(each.item.records, each.generation.text)
    )


def test_a_small_model_has_none_of_the_faults_that_guessing_has(corpus):
    def run(strict):
        few = {"split": "dev", "limit": 1000}
        data = corpus("weathergov")
        return nlgkit.run("weathergov", data=data, options={"strict": strict}, domain_options=few)

    assert not counted(run(True))
    assert counted(run(False)).keys() >= {"amounts", "kind unsaid", "number"}


def any_weather(rng):
    """Records with every kind in any part, and with chances that need not agree."""
    times = rng.choice(["6-21 6-9 6-13 9-21 13-21", "17-30 17-21 17-26 21-30 26-30"]).split()

    def record(kind, time, **fields):
        given = (Field(name, value) for name, value in fields.items() if value is not None)
        return Record(kind, (Field("time", time), *given))

    def spread(kind, low, high):
        numbers = map(Number.of, sorted(rng.randint(low, high) for _ in range(3)))
        return record(kind, times[0], **dict(zip(("min", "mean", "max"), numbers, strict=True)))

    bands = ["0-25", "25-50", "50-75", "75-100"]
    return (
        *(spread("temperature", -40, 120), spread("windChill", -60, 50)),
        *(spread("windSpeed", 0, rng.choice([3, 20, 90])), spread("gust", 0, rng.choice([0, 90]))),
        record("windDir", times[0], mode=rng.choice([*COMPASS, None])),
        *(record("skyCover", t, **{"mode-bucket-0-100-4": rng.choice(bands)}) for t in times),
        spread("precipPotential", 0, rng.choice([20, 100])),
        *(record(k, t, mode=rng.choice(CHANCES + [None] * 20)) for k in KINDS for t in times),
    )


def test_plain_sentences_say_any_weather():
    rng = random.Random(0)
    for records in (any_weather(rng) for _ in range(500)):
        text = " ".join(each.text for each in WeatherGov.glossary.mend(Values(records), []))
        assert not faults(records, text), text


def test_weather_that_no_example_had_is_said_too(corpus):
    model = nlgkit.train(corpus("weathergov"), domain="weathergov", domain_options={"limit": 600})
    rng = random.Random(0)
    for records in (any_weather(rng) for _ in range(200)):
        for text in model.variants(records, 3):
            assert not faults(records, text), text


@pytest.mark.targets
def test_no_test_forecast_has_a_fault_and_bleu_is_48(corpus):
    result = nlgkit.run("weathergov", data=corpus("weathergov"))
    assert not counted(result)
    assert result.scores["bleu"] >= 48
    assert result.scores["selection_f1"] >= 74
