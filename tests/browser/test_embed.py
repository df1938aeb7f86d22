"""One card alone, its embed code, and the contents list."""

import re

import pytest
from playwright.sync_api import expect

from reader import hosted

SLIDE = {"width": 960, "height": 540}
CARDS = (
    "problem",
    "filter",
    "train",
    "sweep",
    "attack",
    "repair",
    "methods",
    "meanings",
    "learn",
    "lab",
    "leak",
)
SCALE = "Number(document.documentElement.style.getPropertyValue('--scale'))"


def assert_whole(page):
    expect(page.locator("html")).to_have_attribute("data-typeface", "")
    box = page.locator(".embedded").bounding_box()
    assert (box["x"], box["y"]) == (0, 0)
    assert box["width"] == pytest.approx(960, abs=1) and box["height"] <= 541
    assert page.evaluate(SCALE) > 0.95


@pytest.mark.parametrize("name", CARDS)
def test_a_card_stands_alone_and_whole_on_a_slide(new_reader, name):
    page = new_reader(viewport=SLIDE).open(f"?embed={name}", ready=False).page
    expect(page.locator(".demo:visible")).to_have_count(1)
    expect(page.locator(f"#{name} .embedded")).to_be_visible()
    expect(page.locator("h2:visible, .bar:visible")).to_have_count(0)
    assert_whole(page)


def test_the_embed_code_works_in_another_sites_frame(new_reader, tmp_path):
    reader = new_reader(viewport={"width": 1100, "height": 700})
    page = reader.open("?table=compas&lesson=train").page
    page.locator("#train").get_by_role("button", name="Embed").first.click()
    code = page.get_by_role("textbox", name="Embed code").input_value()
    assert "lesson" not in code

    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "index.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{code}')
    with hosted(tmp_path / "course") as address:
        page.goto(address.replace("127.0.0.1", "localhost"))
        frame = page.frame_locator("iframe")
        frame.get_by_role("button", name="Train the modeler").click()
        expect(frame.locator("#train")).to_have_attribute("data-state", "done", timeout=120_000)
        expect(frame.locator(".embedded > header")).to_contain_text("COMPAS")
        expect(frame.get_by_role("link", name="Fair Without Asking")).to_have_attribute(
            "href", re.compile(r"table=compas(?!.*embed).*#train$")
        )
        page.wait_for_timeout(200)
        assert frame.locator(".embedded").bounding_box()["height"] <= 541
    reader.requests[:] = [one for one in reader.requests if not one.url.endswith("/course/")]


def test_an_unknown_card_gives_the_whole_page_and_says_so(reader):
    page = reader.open("?embed=nothing", ready=False).page
    expect(page.locator("#notice")).to_contain_text("embed=nothing")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(page.locator("#train")).to_be_visible()


def test_the_contents_list_every_shown_section_and_unfold_the_one_picked(new_reader):
    reader = new_reader(viewport={"width": 360, "height": 700})
    page = reader.open(ready=False).page
    expect(page.locator("html")).to_have_attribute("data-typeface", "")
    button, links = page.get_by_text("Contents", exact=True), page.locator("#contents a")
    button.click()
    expect(links).to_have_text(page.locator("main > section[id] h2").all_text_contents())
    page.get_by_role("navigation", name="Contents").get_by_role("link", name="Which kind of fair?").click()
    expect(page.locator("#meanings .demo")).to_be_visible()
    expect(page.locator("#meanings h2")).to_be_in_viewport()
    expect(button).to_be_in_viewport()
    expect(links.first).to_be_hidden()

    reader.open("?lesson=train.glossary", ready=False)
    expect(page.locator("#filter")).to_be_hidden()
    button.click()
    assert links.evaluate_all("links => links.map(link => link.hash)") == ["#train", "#glossary", "#credits"]
    page.keyboard.press("Escape")
    expect(links.first).to_be_hidden()
