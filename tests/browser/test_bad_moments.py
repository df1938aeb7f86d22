"""Whatever goes wrong, the reader gets a plain sentence and a page that is still true."""

import pytest
from playwright.sync_api import expect

from reader import BUTTONS


def status(reader, demo):
    return reader.page.locator(f"#{demo} .status")


def click(reader, name):
    reader.page.get_by_role("button", name=name, exact=True).click()


def test_before_python_the_slider_works_and_a_button_waits_its_turn(reader):
    held = []
    reader.page.route("**/pyodide.asm.wasm", lambda route: held.append(route))
    reader.open(ready=False).drag(-1)
    assert "the test holds nothing back" in reader.finding("filter-panels")
    expect(reader.page.locator("#filter .bars rect:not(.passes)")).to_have_count(0)
    click(reader, BUTTONS["train"])
    expect(status(reader, "train")).to_contain_text("Waiting for Python")
    click(reader, BUTTONS["train"])
    expect(status(reader, "train")).to_contain_text("Already waiting")
    expect(reader.page.locator("html")).to_have_attribute("data-engine", "loading")
    held[0].continue_()
    expect(reader.page.locator("#train")).to_have_attribute("data-state", "done", timeout=120_000)
    assert reader.page.evaluate("performance.getEntriesByName('dicpf:train').length") == 1


def test_no_block_and_stale_results(reader):
    reader.open().press(BUTTONS["train"])
    before = reader.finding("train-dots")
    reader.drag(0)
    assert "No block passes" in reader.finding("filter-panels")
    expect(status(reader, "train")).to_contain_text("for other settings")
    expect(reader.page.locator("#train .demo")).to_have_attribute("data-stale", "")
    for demo in "train", "attack":
        reader.press(BUTTONS[demo], ends="error")
        expect(status(reader, demo)).to_contain_text("Loosen the test")
        expect(reader.page.locator(f"#{demo} .plot svg").first).to_be_visible()
    reader.drag(-8)
    expect(reader.page.locator("#train")).to_have_attribute("data-state", "done")
    assert reader.finding("train-dots") == before


@pytest.mark.parametrize("interruption", ["cancel", "setting"])
def test_a_run_that_is_interrupted_leaves_no_result(reader, interruption):
    reader.open("?level=graduate")
    # In one turn of the event loop, so that the run cannot have ended.
    reader.page.evaluate(
        """async (how) => {
            document.querySelector("#sweep .run").click();
            await new Promise((resolve) => setTimeout(resolve));
            const control = how === "cancel" ? "#sweep .cancel" : "[name=mode][value=released]";
            document.querySelector(control).click();
        }""",
        interruption,
    )
    expect(status(reader, "sweep")).to_contain_text(
        "Cancelled" if interruption == "cancel" else "was stopped"
    )
    reader.press(BUTTONS["attack"])
    expect(reader.page.locator("#sweep")).to_have_attribute("data-state", "idle")
    assert "The looser the test" in reader.finding("sweep-curves")
    reader.press(BUTTONS["sweep"])
    assert "From a strict test to none" in reader.finding("sweep-curves")


@pytest.mark.parametrize("file", ["pyodide.asm.wasm", "crime-*.bin"])
def test_a_failed_download_offers_retry(reader, file):
    reader.page.route(f"**/{file}", lambda route: route.fulfill(content_type="text/html", body="<html>Oops"))
    reader.open(ready=False)
    expect(reader.page.locator("html")).to_have_attribute("data-engine", "failed", timeout=120_000)
    reader.press(BUTTONS["train"], ends="error")
    expect(status(reader, "train")).to_contain_text("press Retry")
    reader.page.unroute(f"**/{file}")
    click(reader, "Retry")
    reader.wait_for_python().press(BUTTONS["train"])
    expect(reader.page.get_by_role("button", name="Retry")).to_be_hidden()
    reader.errors.clear()


def test_a_table_that_cannot_be_had_costs_nothing(reader):
    reader.page.route("**/credit-*", lambda route: route.abort())
    reader.open().drag(-3)
    reader.press(BUTTONS["train"])
    before = reader.finding("train-dots")
    reader.pick_table("Credit")
    expect(reader.page.locator("#notice")).to_contain_text("could not be downloaded")
    expect(reader.page.locator("#table")).to_have_value("crime")
    expect(reader.page.locator("#train")).to_have_attribute("data-state", "done")
    assert reader.finding("train-dots") == before
    reader.errors.clear()


def test_a_bad_seed_is_refused(reader):
    seed = reader.open("?level=graduate", ready=False).page.locator("#train").get_by_label("Seed")
    seed.fill("-3")
    seed.blur()
    expect(status(reader, "train")).to_contain_text("whole number from 0")
    expect(seed).to_have_value("0")
    seed.fill("1.5")
    reader.press(BUTTONS["train"])
    expect(status(reader, "train")).to_contain_text("It is still 0.")
    seed.fill("2")
    reader.press(BUTTONS["train"])
    expect(status(reader, "train")).to_be_empty()


def test_a_switch_that_a_link_brought_into_view_stays_while_it_is_used(reader):
    reader.open("?mode=released", ready=False).choose("As described")
    switch = reader.page.get_by_role("radio", name="Released code", exact=True)
    expect(switch).to_be_visible()
    reader.choose("High school")
    expect(switch).to_be_hidden()


def assert_reads_as_stills(page):
    expect(page.get_by_role("heading", name="Why it matters")).to_be_visible()
    expect(page.locator("#train .finding:visible").nth(1)).to_contain_text("On average the gap is")
    expect(page.locator("#train .drawing circle:visible")).to_have_count(50)
    expect(page.get_by_role("button", name=BUTTONS["train"])).to_have_count(0)


def test_opened_as_a_file_the_page_says_how_to_serve_it(reader, built):
    reader.address = f"{built.as_uri()}/"
    reader.open("index.html", ready=False)
    expect(reader.page.locator("#from-file")).to_contain_text("python build.py --serve")
    expect(reader.page.locator("html")).to_have_attribute("data-engine", "failed")
    assert_reads_as_stills(reader.page)


def test_without_javascript_the_story_and_its_figures_read(new_reader):
    assert_reads_as_stills(new_reader(java_script_enabled=False).open(ready=False).page)
