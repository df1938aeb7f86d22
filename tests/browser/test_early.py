"""Before the page's modules have arrived, and in browsers that are too old or only just new enough."""

import pytest
from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import BUTTONS


def test_what_is_chosen_and_pressed_before_the_scripts_arrive_is_kept(reader, in_cpython):
    page, held = reader.page, []
    page.route("**/main.js", lambda route: held.append(route))
    page.goto(reader.address + "?seed=3&level=school", wait_until="domcontentloaded")
    reader.choose("Graduate")
    expect(page.locator("html")).to_have_attribute("data-level", "graduate")
    page.locator("#table").select_option("compas")
    page.locator("#strictness").press("End")
    page.get_by_role("button", name=BUTTONS["train"], exact=True).click()
    page.unroute("**/main.js")
    expect(page.locator("#train")).to_have_attribute("data-state", "done", timeout=120_000)
    assert held
    assert "level=graduate&table=compas&strictness=none" in page.url
    reader.choose("General")
    wanted = in_cpython("train.run", table="compas", strictness="none", seed=3).figures["train-dots"]
    assert reader.finding("train-dots") == in_plain(wanted.finding)


@pytest.mark.parametrize("lack", ["a feature", "some syntax"])
def test_a_browser_that_is_too_old_is_told_so_and_gets_the_stills(reader, lack):
    if lack == "a feature":
        reader.page.add_init_script("delete window.DecompressionStream")
    else:
        reader.page.route(
            "**/offline.js", lambda route: route.fulfill(body="(?<", content_type="text/javascript")
        )
    page = reader.open(ready=False).page
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")
    expect(page.locator("#train .unscripted").first).to_be_visible()
    reader.errors.clear()


def test_the_page_does_without_what_safari_16_4_lacks(reader):
    reader.page.add_init_script("""
        delete Element.prototype.checkVisibility; delete window.requestIdleCallback; delete URL.canParse;
        delete Promise.withResolvers; delete Object.groupBy; delete Map.groupBy; delete AbortSignal.any;
        for (const name of ["union", "intersection", "difference"]) delete Set.prototype[name];
    """)
    reader.open("?level=graduate").press(BUTTONS["train"])
    reader.choose("General")
    expect(reader.page.locator("html")).to_have_attribute("data-level", "general")
