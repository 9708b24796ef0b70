"""What a forecast's words mean."""

import pickle

import pytest

import nlgkit
from nlgkit.glossary import Values
from nlgkit_weathergov.domain import WeatherGov

DAY, NIGHT = "6-21 6-9 6-13 9-21 13-21", "17-30 17-21 17-26 21-30 26-30"


def weather(times=DAY, percent=40, sky="0 0 0 0 0", **chances):
    """`rain="Chc - - Chc Chc"` gives the whole period's code, and then its parts'."""
    whole = times.split()[0]
    rows = [
        ("temperature", {"time": whole, "min": 31, "mean": 40, "max": 52}),
        ("windSpeed", {"time": whole, "min": 4, "mean": 9, "max": 17}),
        ("windDir", {"time": whole, "mode": "NE"}),
        ("gust", {"time": whole, "min": 0, "mean": 0, "max": 0}),
        ("precipPotential", {"time": whole, "min": 0, "mean": 10, "max": percent}),
    ]
    for time, low in zip(times.split(), map(int, sky.split()), strict=True):
        rows.append(("skyCover", {"time": time, "mode-bucket-0-100-4": f"{low}-{low + 25}"}))
    for kind, codes in chances.items():
        for time, code in zip(times.split(), codes.split(), strict=True):
            rows.append((f"{kind}Chance", {"time": time} | ({} if code == "-" else {"mode": code})))
    return WeatherGov().records([{"type": t, "fields": own} for t, own in rows], None)


@pytest.mark.parametrize(
    ("records", "true", "false"),
    [
        (weather(), "Northeast wind between 5 and 15 mph", "North northwest wind 4 to 17 mph"),
        (weather(), "Breezy, with a wind 4 to 17 mph", "Wind between 5 and 20 mph"),
        (weather(), "Wind 4 to 17 mph", "Wind around 9 mph"),
        (weather(), "Sunny, with a high near 52", "Sunny, with a high near 50"),
        (weather(NIGHT), "Clear, with a low around 31", "Sunny, with a low around 31"),
        (weather(NIGHT), "Low around 31", "High near 52"),
        (weather(), "Chance of precipitation is 40%", "A 40 percent chance of showers"),
        (weather(), "Mostly sunny", "Winds could gust as high as 0 mph"),
        (weather(sky="50 0 0 50 75"), "Increasing clouds", "Decreasing clouds"),
        (
            weather(sky="50 75 75 25 0"),
            "Cloudy, then gradually becoming sunny",
            "Sunny, then gradually becoming cloudy",
        ),
        (weather(percent=20, rain="- SChc - - -"), "A slight chance of rain", "Rain"),
        (weather(percent=100, rain="Chc - - - Def"), "Showers", "A chance of showers"),
        (
            weather(percent=100, rain="Chc - - - -"),
            "A 100 percent chance of rain",
            "A chance of rain",
        ),
        (
            weather(percent=90, rain="Chc - - - -", thunder="Chc - - - -"),
            "A chance of thunderstorms",
            "A 90 percent chance of showers and thunderstorms",
        ),
        (weather(percent=10, rain="SChc - - - -"), "Clear", "Chance of precipitation is 10%"),
        (weather(freezingRain="Chc - - - -"), "A chance of freezing rain", "A chance of rain"),
        (weather(snow="Chc - - - -"), "A chance of snow showers", "A chance of showers"),
        (
            weather(percent=60, rain="Lkly - - - -", thunder="SChc - - - -"),
            "Showers likely and possibly a thunderstorm",
            "Showers and thunderstorms likely",
        ),
        (
            weather(rain="- - - Chc Chc"),
            "A chance of rain after noon",
            "A chance of rain after 2pm",
        ),
        (
            weather(rain="- Chc Chc - -"),
            "A chance of rain before 1pm",
            "A chance of rain before noon",
        ),
        (
            weather(NIGHT, rain="SChc SChc SChc SChc Chc"),
            "A chance of rain, mainly after midnight",
            "A chance of rain after midnight",
        ),
    ],
)
def test_words_are_true_only_of_their_records(records, true, false):
    verdicts = [WeatherGov.glossary.check(records, f"{each}.") for each in (true, false)]
    assert [(v.unbacked, len(v.contradicted)) for v in verdicts] == [((), 0), ((), 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Otherwise, sunny, with a high near 52.",
        "Little or no snow accumulation expected.",
        "Patchy fog.",
        "Calm wind becoming northeast around 9 mph.",
        "Sunny, with a.",
        "Sunny",
    ],
)
def test_what_the_records_cannot_back_is_unbacked(text):
    assert WeatherGov.glossary.check(weather(), text).unbacked


def test_hazards_are_owed():
    records = weather(percent=90, freezingRain="- - - - Def", thunder="- SChc - - -")
    assert WeatherGov.glossary.check(records, "High near 52. Wind 4 to 17 mph.").missing == (
        "freezingRainChance",
        "precipPotential",
        "thunderChance",
    )


def test_a_plain_sentence_does_not_repeat_a_percentage():
    glossary, records = WeatherGov.glossary, weather(percent=90, snow="Chc - - - -")
    mended = glossary.mend(Values(records), [glossary.read("Chance of precipitation is 90%.")])
    assert [each.text for each in mended if "90" in each.text] == ["A 90 percent chance of snow."]


@pytest.fixture(scope="module")
def model():
    return nlgkit.train(domain="weathergov", domain_options={"limit": 200})


def test_a_model_checks_any_text_and_keeps_its_glossary(model, tmp_path):
    model.save(tmp_path / "m.nlg")
    records = weather(sleet="- - - - Chc")
    for each in (nlgkit.load(tmp_path / "m.nlg"), pickle.loads(pickle.dumps(model))):
        text = each.generate(records)
        assert text.startswith("A chance of sleet. ")
        assert each.check(records, text).ok
        assert each.check(records, text.replace("sleet", "snow")).contradicted


def test_a_corrected_line_means_what_it_did_and_a_deleted_one_gives_way(model, tmp_path):
    lines = model.book().replace("Bright skies", "Wall-to-wall blue").splitlines()
    model.with_book("\n".join(x for x in lines if "getting wet" not in x)).save(tmp_path / "m.nlg")
    edited = nlgkit.load(tmp_path / "m.nlg")
    text = edited.realise_checked(weather()).text
    assert text.startswith("Wall-to-wall blue, warming to 52 degrees.")
    assert text.endswith("Chance of precipitation is 40%.")
    assert "blue" not in edited.generate(weather(sky="75 75 75 75 75"))


def test_an_ignored_type_is_not_owed_and_a_required_one_is(model, tmp_path):
    model.save(path := tmp_path / "m.nlg")
    assert "40" in model.generate(weather())
    assert "40" not in nlgkit.load(path, options={"ignore": "precipPotential"}).generate(weather())
    with pytest.raises(nlgkit.CannotSayError, match=r"temperature\.mean"):
        nlgkit.load(path, options={"require": "temperature.mean"}).generate(weather())


def test_texts_on_another_subject_are_learned_without_it(tmp_path):
    blocks = (
        f"Example_{n}\nHigh water reaches {n} units .\n.id:0\t.type:tide\t#level:{n}\n"
        f".id:1\t.type:temperature\t@time:6-21\t#max:{n % 7}\n"
        for n in range(10, 90)
    )
    (tmp_path / "tides.txt").write_text("".join(blocks))
    model = nlgkit.train(tmp_path / "tides.txt", domain="weathergov")
    records = ".id:0\t.type:tide\t#level:33\n.id:1\t.type:temperature\t@time:6-21\t#max:3"
    assert model.generate(records) == "High water reaches 33 units."
