"""Both pages in headless Chromium. `NLGKIT_SCREENSHOTS=DIR` keeps pictures of them."""

import json

import pytest
from playwright.sync_api import expect

import nlgkit
from nlgkit import from_book
from nlgkit_web import api
from nlgkit_web.forecast import Services
from nlgkit_web.forms import form_for
from nlgkit_web.rating import form
from nlgkit_web.rating.ratings import Ratings
from nlgkit_web.rating.study import design_study


def colour(locator):
    return locator.evaluate("element => getComputedStyle(element).backgroundColor")


def test_editing_a_row(page, serving, mugs):
    with serving(api.create_app({"my #1 mugs": mugs})) as client:
        page.goto(str(client.base_url))
        text = page.locator("#text")
        expect(text).to_contain_text("Here: name Alder")

        page.get_by_label("name", exact=True).fill("😀 <img src=x>")
        page.get_by_label("colour").fill("blue")
        expect(text.locator("mark")).to_have_text(["😀 <img src=x>", "blue", "7"])
        assert page.locator("img").count() == 0
        colours = list(map(colour, text.locator("mark").all()))
        assert colours == list(map(colour, page.locator("#fields mark").all()))
        assert len(set(colours)) == 3

        page.get_by_role("button", name="Show variants").click()
        expect(page.locator("#variants li")).to_contain_text(["Look:", "See:"])
        page.get_by_role("button", name="Parse").click()
        expect(page.locator("#parsed")).to_have_text("row(colour=blue)")

        page.get_by_label("name", exact=True).fill("Unsayable")
        expect(page.locator("#text-problem")).to_contain_text("no way to say")
        expect(text).to_be_empty()


def test_the_default_learner_on_the_sample_table(page, snap, serving):
    """Its picture is docs/images/serve.png."""
    page.set_viewport_size({"width": 960, "height": 740})
    model = nlgkit.train()
    row = {
        "name": "Quince Lodge",
        "district": "Northgate",
        "bedrooms": "2",
        "rent": "£1,300",
        "parking": "yes",
    }
    with serving(api.create_app({"flats": model})) as client:
        page.goto(str(client.base_url))
        expect(page.locator("#text")).to_contain_text(form_for(model)["example"]["rent"][-3:])
        snap("start")
        for name, value in row.items():
            page.get_by_label(name, exact=True).fill(value)
        page.get_by_role("button", name="Show variants").click()
        best, *others = model.variants(row, 5)
        expect(page.locator("#text")).to_have_text(best)
        expect(page.locator("#variants li")).to_have_text(others)
        page.get_by_role("button", name="Parse").click()
        expect(page.locator("#parsed")).to_contain_text("name=Quince Lodge")
        snap("serve")


def test_switching_models_keeps_the_row_and_clears_what_is_stale(page, serving, mugs):
    book = from_book("column name: required string\ncolumn price: optional\n+ Meet {name}.\n")
    with serving(api.create_app({"mugs": mugs, "book": book})) as client:
        page.goto(str(client.base_url))
        page.get_by_role("button", name="Show variants").click()
        page.get_by_role("button", name="Parse").click()
        expect(page.locator("#parsed")).to_contain_text("colour")
        page.get_by_label("name", exact=True).fill("Mine")
        expect(page.locator("#parsed")).to_be_empty()
        expect(page.locator("#variants li").first).to_contain_text("Mine")
        expect(page.locator("#fields")).not_to_contain_text("never said")
        page.get_by_label("Model").select_option("book")
        expect(page.locator("#text")).to_have_text("Meet Mine.")
        expect(page.locator("#variants")).to_be_empty()
        expect(page.locator("#fields label")).to_have_text(["name", "pricenever said"])


@pytest.mark.parametrize("width", [360, 1100])
def test_the_text_and_its_error_stay_in_view_among_many_columns(page, serving, width):
    names = [f"c{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
    lines = [f"column {name}: required\n+ It is {{{name}}}. [if {name} != bad]\n" for name in names]
    page.set_viewport_size({"width": width, "height": 640})
    with serving(api.create_app({"wide" * 30: from_book("".join(lines))})) as client:
        page.goto(str(client.base_url))
        page.get_by_role("button", name="Show variants").click()
        page.get_by_label("cy", exact=True).fill("x" * 400)
        expect(page.locator("#text")).to_contain_text("xxx")
        expect(page.locator("#text")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.get_by_label("cy", exact=True).fill("bad")
        expect(page.locator("#text-problem")).to_be_in_viewport(ratio=1)
        expect(page.get_by_label("cy", exact=True)).to_be_in_viewport()
        assert "nlgkit" not in page.locator("#text-problem").inner_text()


def test_forecasts_and_json_inputs(page, snap, serving, mugs, forecaster, stand_in, meteo, grid):
    service = stand_in()
    located = meteo | {"latitude": 39.74, "longitude": -104.99}
    service.answers["/v1/forecast"] = [(200, located, {})]
    models = {"mugs": mugs, "weather": forecaster()}
    with serving(api.create_app(models, services=Services(service.url, service.url))) as client:
        page.goto(str(client.base_url))
        expect(page.locator("#text")).to_contain_text("name")
        expect(page.locator("#live")).to_be_hidden()
        page.get_by_label("Model").select_option("weather")
        expect(page.locator("#legend")).to_contain_text("temperature.min")
        page.locator("#notation").fill("[{")
        expect(page.locator("#text-problem")).to_contain_text("not valid JSON")

        page.get_by_role("button", name="Ask the service").click()
        expect(page.locator("#forecast-problem")).to_contain_text("United States only")
        page.locator("#service").select_option("open-meteo")
        page.get_by_role("button", name="Ask the service").click()
        expect(page.locator("dt")).to_contain_text(["Monday", "Monday night", "Tuesday"])
        expect(page.locator("dt").last.get_by_text("2030-01-08")).to_be_visible()
        expect(page.locator("dt").last.get_by_text("39.74°N 104.99°W")).to_be_visible()
        expect(page.locator("#credit")).to_contain_text("Open-Meteo")

        file = {"name": "a.json", "mimeType": "text/json", "buffer": json.dumps(grid).encode()}
        page.locator("#response").set_input_files(file)
        expect(page.locator("#periods")).to_be_empty()
        page.get_by_role("button", name="Read the file").click()
        expect(page.locator("#forecast-problem")).to_contain_text("time zone: America/Chicago")
        page.get_by_label("Time zone").fill("America/Chicago")
        page.get_by_role("button", name="Read the file").click()
        expect(page.locator("#credit")).to_contain_text("National Weather Service")
        expect(page.locator("dd").first).to_contain_text("High near 50")
        snap("forecast")


def start_rating(page, client):
    page.goto(str(client.base_url))
    page.get_by_label("Your name").fill("J1")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#desk")).to_be_visible()


def test_rating_every_text_with_a_reload_between(page, snap, serving, runs, tmp_path):
    study = design_study(runs, 30, references=False, sportscast=True, seed=0)
    path, seen = tmp_path / "ratings.jsonl", []
    with serving(form.create_app(Ratings(path, study))) as client:
        for done in range(5):
            if done == 0:
                start_rating(page, client)
            elif done == 2:
                page.reload()
            expect(page.locator("#name")).to_have_text("J1")
            expect(page.locator("#progress")).to_have_text(f"{done} of 5 rated")
            assert page.locator("input:checked").count() == 0
            seen.append(page.locator("#text").inner_text())
            for choice in ("5 Flawless", "2 Barely", "3 Average"):
                page.get_by_label(choice).check()
            snap("rate")
            page.get_by_role("button", name="Save").click()
            expect(page.locator("#progress")).to_have_text(f"{done + 1} of 5 rated")
        expect(page.locator("#finished")).to_be_visible()
    assert sorted(seen) == sorted(task.text for task in study.tasks)
    saved = [each.scores for each in Ratings(path).all()]
    assert saved == [{"fluency": 5, "correctness": 2, "ability": 3}] * 5


def test_scoring_by_keys_and_going_back_to_correct(page, serving, runs, tmp_path):
    study = design_study(runs, 30, references=False, sportscast=False, seed=0)
    ratings = Ratings(tmp_path / "ratings.jsonl", study)
    first, second, third = study.order("j1")[:3]

    def press(*keys, then):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#text")).to_have_text(then.text)

    with serving(form.create_app(ratings)) as client:
        start_rating(page, client)
        expect(page.locator("#back")).to_be_disabled()
        press("4", "5", "Enter", then=second)
        press("1", "2", "Enter", then=third)
        for task in (second, first):
            page.get_by_role("button", name="Back").click()
            press(then=task)
        expect(page.get_by_label("4 Good")).to_be_checked()
        press("3", "Enter", then=third)
        page.get_by_role("button", name="Not you?").click()
        expect(page.get_by_label("Your name")).to_be_visible()
    saved = {each.task: tuple(each.scores.values()) for each in Ratings(ratings.path).all()}
    assert saved == {first.key: (3, 5), second.key: (1, 2)}


def test_rating_on_a_phone(page, snap, serving, plugins, tmp_path):
    options = {"domain_options": {"limit": 5}, "metrics": [], "registry": plugins}
    nlgkit.run("weathergov", "reciter", **options).save(tmp_path)
    told = "Judge <b>each</b> forecast.\n" * 12
    study = design_study([tmp_path], 3, references=True, sportscast=True, seed=0, instructions=told)
    page.set_viewport_size({"width": 375, "height": 667})

    def save():
        for choice in ("5 Flawless", "2 Barely", "3 Average"):
            page.get_by_label(choice).check()
        page.get_by_role("button", name="Save").click()

    with serving(form.create_app(Ratings(tmp_path / "ratings.jsonl", study))) as client:
        start_rating(page, client)
        expect(page.locator("#instructions")).to_be_in_viewport()
        expect(page.locator("#instructions")).to_contain_text("<b>each</b>")
        expect(page.locator("#records h3").first).to_have_text("temperature")
        expect(page.locator("#records")).to_contain_text("span of hours")
        save()
        expect(page.locator("#progress")).to_have_text("1 of 6 rated")
        for part in ("#records", "#text"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        snap("rate-phone")

        held = []
        page.route("**/api/ratings", lambda route: held.append(route))
        save()
        expect(page.get_by_text("Still saving")).to_be_in_viewport(ratio=1)
        held[0].abort()
        expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("Still saving")).to_be_hidden()
        assert page.locator("input:checked").count() == 3
