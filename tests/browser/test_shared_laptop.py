"""Answers on a laptop that others use too: clearing them, coming back to them, and taking them along."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

import firefox
from reader import BUTTONS, PATIENCE, Reader
from scripts import browsers

ENTER, CONTROL = "\ue007", "\ue009"
BOX = "#exercise-gap-written"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def check(page, name, said):
    button(page.locator(f"#exercise-{name}"), "Check my answers").click()
    expect(page.locator(f"#exercise-{name} .summary")).to_contain_text(said, timeout=PATIENCE)


def clear(page):
    button(page, "Clear my answers…").click()
    button(page, "Yes, clear them").click()


def typed(page):
    return page.locator(".exercise [name]").evaluate_all("all => all.map(one => one.value).join('')")


def test_after_clear_neither_undo_nor_a_run_nor_another_tab_has_anything(reader):
    page = reader.open("?level=school&strictness=0.05#class").page
    other = Reader(page.context, reader.address).open("#class", ready=False).page
    other.locator("#exercise-lazy-written").press_sequentially("other tab")
    page.bring_to_front()
    page.locator("#train .guess input").first.check()
    for name in BUTTONS["train"], "Try these settings":
        reader.press(name)
    page.locator("#exercise-gap-lazy").press_sequentially("14.4")
    page.locator(BOX).press_sequentially("my secret")
    page.keyboard.press("Backspace")
    check(page, "gap", "right so far")
    clear(page)
    for tab, box in (page, BOX), (other, "#exercise-lazy-written"):
        tab.bring_to_front()
        expect(tab.locator(box)).to_have_value("")
        tab.locator(box).focus()
        for keys in ["Control+z"] * 4 + ["Control+y", "Control+Shift+z"] * 3:
            tab.keyboard.press(keys)
            assert typed(tab) == ""
    assert page.evaluate("localStorage.length") == 0
    page.bring_to_front()
    check(page, "gap", "no run of yours")
    expect(page.locator("#train")).to_have_attribute("data-state", "idle")
    expect(page.locator("#train .guess :checked")).to_have_count(0)
    reader.press("Try these settings")
    assert reader.finding("lab-chart").startswith("Try 1:")


def test_back_in_firefox_shows_the_newest_answers_and_none_once_cleared(playwright, address, tmp_path):
    def follow(selector, arrived):
        tab.press(selector, ENTER)
        tab.wait_for(arrived)

    def leave_and_return():
        follow("#class a[href*=worksheet]", "article")
        follow("main a[href$='#class']", BOX)

    def back_twice():
        for arrived in "article", BOX:
            tab.send("browsingContext.traverseHistory", context=tab.tab, delta=-1)
            tab.wait_for(arrived)

    def text():
        return tab.value(f"document.querySelector('{BOX}').value")

    with firefox.launched(
        browsers.installed("firefox") or playwright.firefox.executable_path, tmp_path
    ) as tab:
        tab.open(f"{address}#class")
        # Firefox keeps no page that is still downloading, or that a service worker then takes over.
        tab.wait_for(f"[data-saved=whole] {BOX}")
        tab.press(BOX, *"old")
        tab.value("window.kept = true")
        leave_and_return()
        tab.press(BOX, "\ue010", *" and new")
        back_twice()
        assert tab.value("window.kept"), "Firefox loaded the page anew, so this has tested nothing."
        tab.press(BOX, "\ue010", "!")
        assert text() == tab.value("Object.values(localStorage)[0]") == "old and new!"

        leave_and_return()
        tab.press("#class-clear", ENTER)
        tab.press("#class-wipe", ENTER)
        back_twice()
        for key in "zzzyyy":
            assert text() == ""
            tab.press(BOX, key, holding=CONTROL)
        assert (text(), tab.value("localStorage.length")) == ("", 0)


def test_a_download_names_its_student_and_loads_again_without_losing_newer_text(reader, tmp_path):
    reader.page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    page = reader.open("?seed=7&strictness=0.05#class").page
    written = '\'=1+1, "naïve";\n  indented'
    page.get_by_label("Your name").fill("Zoë O’Neil/8b")
    page.locator(BOX).fill(written)
    page.locator("#exercise-gap-against").select_option("worse")
    page.locator("#exercise-blocks-total").fill("-76")
    assert page.evaluate("asked")
    expect(page.locator("#class-saving")).to_contain_text("seven days")
    reader.press(BUTTONS["train"])
    check(page, "gap", "right so far")
    reader.choose("Graduate")
    page.locator("#train-seed").fill("8")
    with page.expect_download() as download:
        button(page, "Download my answers").click()
    assert re.fullmatch(
        r"answers-zoë-o-neil-8b-\d{4}-\d\d-\d\d-\d{6}\.csv", download.value.suggested_filename
    )
    download.value.save_as(file := tmp_path / "answers.csv")
    rows = {row["Id"]: row for row in csv.DictReader(io.StringIO(file.read_text(encoding="utf-8-sig")))}
    assert {row["Name"] for row in rows.values()} == {"Zoë O’Neil/8b"}
    assert (rows["1:gap.against"]["Seed"], rows["1:blocks.total"]["Seed"]) == ("7", "8")

    before = page.evaluate("({ ...localStorage })")
    clear(page)
    page.locator("#exercise-blocks-total").fill("75")
    page.locator("#class-file").set_input_files(file)
    expect(page.locator(BOX)).to_have_value(written)
    expect(page.locator("#exercise-blocks-total")).to_have_value("75")
    button(page, "Use the file’s text instead").click()
    assert page.evaluate("({ ...localStorage })") == before
    page.locator("#class-file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2"}
    )
    expect(page.locator("#class-done")).to_contain_text("not a file of answers")


def test_right_answers_stay_right_on_another_table_and_after_python_restarts(reader, in_cpython):
    counts = in_cpython("check.slider").values
    learned = in_cpython("learn.run", **{"learn-until": 100}).values
    right = {
        "blocks-total": sum(counts["opening"]),
        "blocks-tightest": sum(counts["tightest"]),
        "learn-fewer": learned["passing_at_start"] - learned["passing"],
        "learn-still": learned["never_moved_passing"],
    }
    page = reader.open("?level=school&learn-until=100#class").page
    reader.press("Start learning")
    for name, count in right.items():
        page.locator(f"#exercise-{name}").fill(str(count))
    button(page.locator("#exercise-compas"), "Set this up").click()
    reader.wait_for_python()
    page.evaluate(
        """async () => {
            const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
            const python = await import(new URL(`${scripts}python.js`, location.href));
            python.engine.close();
            python.launch();
        }"""
    )
    for name in "blocks", "learn":
        check(page, name, "All correct.")


@pytest.mark.parametrize("handout", ["printable worksheet", "page for teachers"])
def test_a_handout_keeps_the_level_and_lesson_and_prints_the_address(reader, handout):
    page = reader.open("?level=school&lesson=filter.train.class", ready=False).page
    expect(page.locator("#exercise-compas")).to_be_visible()
    offered = page.locator(".exercise:visible").count()
    page.get_by_role("link", name=handout).click()
    page.emulate_media(media="print")
    expect(page.locator(".address")).to_contain_text(reader.address)
    expect(page.locator(".address")).to_contain_text("level=school")
    expect(page.locator(".address")).to_contain_text("lesson=filter.train.class")
    page.emulate_media(media="screen")
    if handout == "page for teachers":
        page.get_by_role("link", name="worksheet").click()
    expect(page.locator("article:visible")).to_have_count(offered)
    page.get_by_role("link", name="court records").click()
    expect(page.locator("html")).to_have_attribute("data-level", "school")
    expect(page.locator("html")).to_have_attribute("data-table", "compas")
    expect(page.locator("#sweep")).to_be_hidden()
