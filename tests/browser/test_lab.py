"""The lab in Chromium, against CPython."""

from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import PATIENCE

TRY = "Try these settings"


def traced(reader):
    card = reader.page.locator("#lab .demo")
    card.scroll_into_view_if_needed()
    expect(card).to_have_attribute("data-curves", "done", timeout=PATIENCE)


def assert_shows(reader, update, *figures):
    traced(reader)
    for figure in figures:
        assert reader.table(figure) == [
            [in_plain(cell) for cell in row] for row in update.figures[figure].table
        ]


def tries(reader):
    return reader.page.locator("#lab-tries tbody th")


def test_general_readers_are_led_through_the_corners_on_a_phone(new_reader, in_cpython):
    reader = new_reader(viewport={"width": 360, "height": 740}).open("#lab")
    lab, held = reader.page.locator("#lab"), {}
    expect(lab.get_by_role("slider")).to_have_count(2)
    expect(lab.get_by_role("combobox")).to_have_count(0)
    corners = {"both": "Both on", "penalty": "Caution only", "filter": "Test only", "neither": "Both off"}
    for corner, name in corners.items():
        expected = in_cpython("lab.run", **held, **{"lab-corner": corner})
        held = {"lab-records": expected.values["records"]}
        square = lab.get_by_role("button", name=name)
        square.click()
        expect(square).to_contain_text(expected.values["corners"][corner]["text"])
        assert reader.finding("lab-corners") == in_plain(expected.figures["lab-corners"].finding)
    assert_shows(reader, in_cpython("lab_curves.run", **held), "lab-chart", "lab-tries", "lab-access")
    assert reader.page.evaluate("performance.getEntriesByName('dicpf:lab').length") == 4
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 360

    for name in "No access", "Coin flips", "Cut per group":
        lab.get_by_role("radio", name=name, exact=True).check()
        labels = lab.locator(".labels text:visible")
        expect(labels.filter(has_text="flagging")).to_contain_text([name])
        boxes = labels.evaluate_all("all => all.map(one => one.getBoundingClientRect())")
        assert all(0 <= box["left"] < box["right"] <= 360 for box in boxes)

    lab.get_by_role("button", name="Clear the tries").click()
    expect(tries(reader)).to_have_text(["None yet"])
    expect(lab.locator("[data-filled]")).to_have_count(0)
    reader.press(TRY)
    assert reader.finding("lab-chart").startswith("Try 1:")


def test_marks_outlast_settings_refusals_and_cancel_and_each_table_keeps_its_own(reader, in_cpython):
    chosen = {
        "lab-penalty": "5",
        "lab-steps": "1500",
        "lab-intercept": "on",
        "lab-rule": "top-4",
        "seed": "3",
    }
    reader.open("?level=graduate&" + "&".join(f"{name}={value}" for name, value in chosen.items()))
    lab, expected = reader.page.locator("#lab"), in_cpython("lab.run", **chosen)
    card = reader.press(TRY)
    assert_shows(reader, expected, "lab-tries", "lab-groups")
    assert reader.finding("lab-groups") == expected.figures["lab-groups"].finding

    reader.drag(0)
    expect(card).to_have_attribute("data-state", "done")
    expect(card).not_to_have_attribute("data-stale", "")
    reader.press(TRY, ends="error")
    expect(lab.locator(".status")).to_contain_text("Loosen the test")
    traced(reader)
    expect(lab.locator("#lab-access")).to_contain_text("no model")
    reader.drag(-1)
    expect(lab.locator(".status")).to_be_empty()

    # In one turn of the event loop, so that the try cannot have ended.
    card.evaluate(
        """async (card) => {
            card.querySelector("[data-corner=neither]").click();
            await new Promise((resolve) => setTimeout(resolve));
            card.querySelector(".cancel").click();
        }"""
    )
    expect(lab.locator(".status")).to_have_text("Cancelled.")
    assert_shows(reader, expected, "lab-tries")
    card.locator(".run").evaluate("button => { button.click(); button.click(); }")
    expect(card).to_have_attribute("data-state", "done")
    again = in_cpython("lab.run", **chosen, strictness="none", **{"lab-records": expected.values["records"]})
    assert_shows(reader, again, "lab-tries")

    reader.pick_table("COMPAS")
    assert_shows(reader, in_cpython("lab_curves.run", table="compas", seed=3), "lab-chart", "lab-tries")
    reader.pick_table("Crime")
    assert_shows(reader, again, "lab-tries")


def test_without_javascript_the_finding_and_the_curves_are_there(new_reader, in_cpython):
    reader = new_reader(java_script_enabled=False).open(ready=False)
    lab, figure = reader.page.locator("#lab"), "lab-tour-corners"
    lab.locator("summary").first.click()
    assert reader.finding(figure) == in_plain(in_cpython("lab_tour.run").figures[figure].finding)
    expect(lab.get_by_role("img").locator("path[stroke='var(--coins)']")).to_have_count(1)
    expect(lab.locator(".unscripted .key")).to_contain_text("Cut per group")
    expect(lab.get_by_role("button")).to_have_count(0)
