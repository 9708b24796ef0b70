import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import nlgkit
from nlgkit_web.review.app import create_app
from nlgkit_web.review.desk import Desk

BOOK = """\
language en
column name: required string
column price: required number [format 0.00]
column was: optional number [format 0.00]
column colours: required list [format list ", " " or "]
column gift_wrap: required
let saving = (was - price) / was * 100

+ The {name} is down {saving|round 1}% to £{price}. [if price < was] [first]
+ The {name} costs £{price}. [first]
+ It comes ((only in [if colours is one]|in [else])) {colours}.
+ We ((will wrap it [says gift_wrap = yes]|cannot wrap it [says gift_wrap = no])).
+ It is a snip at £{price|again}. [if price < 1] [always]
"""
ROWS = """\
name,price,was,colours,gift_wrap,size
Alder mug,9,12,red; blue; green,yes,S
Birch jug,14.5,,white,no,L
Cedar bowl,22,,grey; blue,no,M
Damson vase,31,40,plum,on request,L
Elm plate,7.25,,white; green,yes,S
Fir tray,18,,brown,on request,M
"""


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "shop.txt").write_text(BOOK, "utf-8")
    (tmp_path / "rows.csv").write_text(ROWS, "utf-8")
    return path


def app_for(path):
    return create_app(Desk(path, path.with_name("rows.csv"), "utf-8", 1000, nlgkit.Registry()))


def test_the_overview(book, serving):
    with serving(app_for(book)) as client:
        overview = client.get("/api/book").json()["overview"]
    assert {n: each["uses"] for n, each in overview["lines"].items()} == {
        "9": 1, "10": 3, "11": 4, "12": 4,
    }  # fmt: skip
    ((reason, count),) = ((each["reason"], each["count"]) for each in overview["refused"])
    assert count == 2 and 'gift_wrap = "on request"' in reason
    toured = " ".join(each["text"] for each in overview["tour"])
    assert len(overview["tour"]) == 2
    assert all(
        each in toured for each in ["down", "costs", "only in", "comes in", "will", "cannot"]
    )


def test_a_model_file_is_saved_as_one_and_a_new_column_is_read(book, serving):
    nlgkit.load(book).save(path := book.with_suffix(".nlg"))
    with serving(app_for(path)) as client:
        opened = client.get("/api/book").json()
        text = opened["text"] + "column size: required\n+ Size {size}.\n"
        assert client.post("/api/preview", json={"text": text}).json()["changed"] == 4
        broken = {"text": text + "+ {oops}", "version": opened["version"]}
        assert client.post("/api/save", json=broken).status_code == 422
        body = {"text": text, "version": opened["version"]}
        assert [client.post("/api/save", json=body).status_code for _ in range(2)] == [200, 409]
    assert path.read_bytes().startswith(b"PK")
    assert nlgkit.load(path).generate({"name": "X", "price": 2, "size": "S"}).endswith("Size S.")


def test_the_command_listens_on_loopback_only(cli, book, monkeypatch):
    calls = []
    monkeypatch.setattr("nlgkit_web.review.command.run_server", lambda *a: calls.append(a[1:]))
    cli("review", book, book.with_name("rows.csv"), "--port", 0)
    assert calls == [("127.0.0.1", 0)]
    assert cli("review", book, book.with_name("rows.csv"), "--host", "x").exit_code == 2


def test_editing_in_a_browser(page, snap, serving, book):
    """Its picture is docs/images/review.png."""
    page.set_viewport_size({"width": 1180, "height": 640})
    with serving(app_for(book)) as client:
        page.goto(str(client.base_url))
        expect(page.locator("#summary")).to_have_text("4 of 6 rows have a text")
        expect(page.locator("#line-10")).to_contain_text("3 rows The Birch jug costs £14.50.")
        expect(page.locator("#line-13")).to_contain_text("0 rows")
        expect(page.locator("#refused")).to_contain_text("2 rows: No sentence says gift_wrap")
        line, save = page.get_by_label("Line 10"), page.get_by_role("button", name="Save")

        line.fill("+ The {name} is {prize}.")
        expect(page.locator("#problem")).to_contain_text("line 10: Unknown column 'prize'")
        expect(page.locator("#line-10")).to_have_class(re.compile("faulty"))
        expect(save).to_be_disabled()
        line.fill("+ The {name} is <b>{price}. [first]")
        expect(page.locator("#changes ins").first).to_have_text("is <b>14.50. ")
        line.fill("+ The {name} is yours for £{price}. [first]")
        expect(page.locator("#changes ins")).to_have_text(["is yours for "] * 3)
        expect(page.locator("#problem")).to_be_hidden()
        snap("review")

        page.get_by_role("button", name="Add a sentence").click()
        page.keyboard.type("Ask about wrapping. [says gift_wrap = on request]")
        page.get_by_label("Line 13").fill("")
        expect(page.locator("#summary")).to_have_text("6 of 6 rows have a text")
        expect(page.locator("#refused")).to_be_hidden()
        assert book.read_text("utf-8") == BOOK
        save.click()
        expect(page.locator("#summary")).to_contain_text("Saved")
        expect(page.locator("#changes")).to_be_hidden()
        *head, _ = BOOK.replace("costs", "is yours for").splitlines()
        added = "+ Ask about wrapping. [says gift_wrap = on request]"
        assert book.read_text("utf-8") == "\n".join([*head, added, ""])

        book.write_text(BOOK + "# A colleague's.\n", "utf-8")
        line.fill("+ Mine: {name}, £{price}. [first]")
        save.click()
        expect(page.locator("#problem")).to_contain_text("changed elsewhere")
        assert book.read_text("utf-8").endswith("A colleague's.\n")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert "+ Mine: " in Path(download.value.path()).read_text("utf-8")
