"""The HTML pages in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from helpers import replace, set_value, write

MARKUP = '</script><img src=x onerror="document.title=1">"><b>'


@pytest.fixture
def open_page(browser, gamedata):
    requests, problems = [], []

    def call(*arguments, **context):
        gamedata(*arguments, "--format", "html", "--output", "page.html")
        page = browser.new_page(**context)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.goto(Path("page.html").absolute().as_uri())
        return page

    yield call
    assert problems == [] and all(url.endswith("page.html") for url in requests)


@pytest.mark.parametrize("width", [360, 1280])
def test_a_breach_shows_at_a_glance(open_page, data, width):
    set_value(data / "combat.json", "/baseDamage", 8)
    page = open_page("check", data, viewport={"width": width, "height": 700})
    card = page.locator(".card")
    assert all(words in card.inner_text() for words in ("too-many-hits", "2 over (17%)", "14 hits", "at most 12"))
    assert card.bounding_box()["y"] + card.bounding_box()["height"] < 700
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    first = page.locator("[id^=gate-]").first
    bar, limit = (first.locator(part).first.bounding_box() for part in (".bar", ".limit"))
    assert first.get_attribute("id") == "gate-too-many-hits"
    assert bar["width"] / (limit["x"] - bar["x"]) == pytest.approx(14 / 12, abs=0.02)
    assert page.locator("svg .box.breached").count() == 1 and page.locator("svg .box.passed").count() == 10


def test_light_and_dark(open_page, data):
    def background(scheme):
        return open_page("check", data, color_scheme=scheme).evaluate("getComputedStyle(document.body).backgroundColor")

    assert (background("light"), background("dark")) == ("rgb(244, 245, 247)", "rgb(18, 21, 26)")


def test_filters_work_by_keyboard(open_page, data):
    replace(data / "tide.json", "45.0", "-1")
    page = open_page("check", data)
    visible = page.locator(".finding:visible")
    assert visible.count() == 3
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert visible.count() == 2
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert visible.count() == 1 and "enemies.json" in visible.inner_text()


def test_markup_stays_text(open_page, data):
    set_value(data / "tide.json", "/" + MARKUP.replace("/", "~1"), MARKUP)
    write(data, {'"><img src=x>.json': {}})
    page = open_page("check", data)
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    assert MARKUP in page.locator(".finding.error h3").inner_text()


def test_ten_thousand_findings_are_laid_out_a_page_at_a_time(open_page, data):
    write(data, {"gates.json": {f"key{number}": 1 for number in range(10_000)}})
    page = open_page("check", data)
    assert page.locator("#shown").inner_text() == "Showing 100 of 10,006."
    page.click("#more")
    assert page.locator(".finding:not([hidden])").count() == 600


def test_the_diff_draws_changes_as_bars(open_page, data):
    shutil.copytree(data, "old")
    set_value(data / "enemies.json", "/enemies/2/maxHp", 55)
    set_value(data / "items.json", "/items/0/displayName", MARKUP)
    page = open_page("diff", "old", data, viewport={"width": 360, "height": 700})
    track, bar = (page.locator(f".change {part}").bounding_box() for part in (".track", ".bar"))
    assert (bar["x"] - track["x"]) / track["width"] == pytest.approx(0.25, abs=0.01)
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 360
