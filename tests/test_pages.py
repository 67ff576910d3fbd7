"""The server's page and the HTML report, in headless Chromium."""

import json
import shutil

import pytest
from exports import EXPORTS, PAPERS
from playwright.sync_api import Error, expect, sync_playwright
from processes import serving
from toy import write_jsonl

import keygist

TEXT = "🙂👩‍🔬 Soil erosion <img src=x onerror=alert(1)> & <b>terraces</b> slow soil erosion."

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=found)
        except Error:
            if found:
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield browser


@pytest.fixture
def page(browser):
    """It may raise no error or dialog, and may load nothing from elsewhere."""
    page, mishaps = browser.new_page(), []
    page.on("pageerror", lambda error: mishaps.append(error))
    page.on("dialog", lambda dialog: mishaps.append(dialog.dismiss()))
    own = ("http://127.0.0.1:", "file:", "blob:", "data:")
    page.on("request", lambda asked: asked.url.startswith(own) or mishaps.append(asked.url))
    yield page
    page.close()
    assert not mishaps


def test_two_methods_side_by_side_on_markup_and_emoji(page, server):
    page.goto(server)
    page.fill("#text", TEXT)
    page.select_option("#other", "tfidf")
    page.click("#go")
    cards = page.locator("article")
    expect(cards).to_have_count(2)
    for card, name in zip(cards.all(), ["default", "tfidf"], strict=True):
        phrases = keygist.predict(TEXT, model=name)
        assert card.locator("p").text_content() == TEXT
        assert "Soil erosion" in card.locator("mark").all_text_contents()
        for kind, present in (("present", True), ("absent", False)):
            listed = card.locator(f".{kind} span").all_text_contents()
            assert listed == [phrase.text for phrase in phrases if phrase.present == present]
    left, right = (card.bounding_box() for card in cards.all())
    assert left["y"] == right["y"]
    assert page.locator("main img, main b").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    saved = json.loads(download.value.path().read_text())["keyphrases"]
    assert saved == [phrase.to_dict() for phrase in keygist.predict(TEXT)]


def drop(page, name, text):
    make = """([text, name]) => {
        const data = new DataTransfer();
        data.items.add(new File([text], name));
        return data;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(make, [text, name])})


def test_a_dropped_file_and_a_bad_one(page, server):
    page.goto(server)
    drop(page, "library.ris", EXPORTS["library.ris"])
    expect(page.locator("article h2")).to_have_text([title for title, *_ in PAPERS])
    drop(page, "a.pdf", "%PDF-1.4")
    expect(page.locator("#status")).to_contain_text("a.pdf: damaged PDF")


def test_the_page_asks_for_the_token(page):
    with serving("--model", "tfidf", "--token", "sesame") as address:
        page.goto(address)
        page.fill("#token", "sesame")
        page.fill("#text", TEXT)
        page.click("#go")
        expect(page.locator("article")).to_have_count(1)


def test_the_reports_chart_filters_its_list(page, tmp_path):
    texts = [TEXT, "Kalman filters track drones.", "We model soil erosion."]
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])
    keygist.predict_files(source, tmp_path / "report.html", absent=0)
    page.goto((tmp_path / "report.html").as_uri())
    shown = page.locator("article:not([hidden]) p")
    assert shown.all_text_contents() == texts
    bar = page.locator("aside button").first
    assert bar.text_content() == "soil erosion2"
    bar.click()
    assert shown.all_text_contents() == [texts[0], texts[2]]
    bar.click()
    assert shown.count() == 3
