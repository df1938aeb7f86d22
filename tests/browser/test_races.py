"""Whatever happens in the middle of something else, no figure passes for current when it is not."""

from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from own_file import OwnFile
from reader import BUTTONS

# Acts the moment that the card's new charts are in place, before the card has taken the result as its own.
WHILE_DRAWING = """([card, action]) => {
    const observer = new MutationObserver(() => {
        observer.disconnect();
        const table = document.getElementById("table");
        if (action === "cancel") document.querySelector(`${card} .cancel`).click();
        else Object.assign(table, { value: action }).dispatchEvent(new Event("change", { bubbles: true }));
    });
    observer.observe(document.querySelector(`${card} .plot`), { childList: true });
}"""


def settled(reader):
    reader.wait_for_python()
    expect(reader.page.locator(".demo[data-stale]:visible")).to_have_count(0)


def assert_shows(reader, update):
    for name, figure in update.figures.items():
        assert reader.table(name) == [[in_plain(cell) for cell in row] for row in figure.table], name
        assert not figure.chart or reader.finding(name) == in_plain(figure.finding), name


def test_an_interruption_while_a_result_is_drawn_clears_all_of_it(reader, in_cpython):
    settled(reader.open())
    for demo, action, table in [
        ("train", "cancel", "crime"),
        ("sweep", "cancel", "crime"),
        ("train", "compas", "compas"),
        ("sweep", "crime", "crime"),
    ]:
        reader.press(BUTTONS["attack"])  # by its end, every earlier picture is drawn
        reader.page.evaluate(WHILE_DRAWING, [f"#{demo}", action])
        reader.press(BUTTONS[demo], ends="idle")
        settled(reader)
        assert_shows(reader, in_cpython(f"{demo}.idle", table=table))


def test_a_table_picked_while_python_has_failed_marks_the_old_figures(reader, in_cpython):
    reader.page.route("**/pyodide.asm.wasm", lambda route: route.abort())
    reader.open("#learn", ready=False).page.wait_for_selector("html[data-engine=failed]")
    cards = reader.page.locator(":is(#filter, #train, #sweep, #attack) .demo[data-stale]")
    for table, count in ("compas", 5), ("crime", 0), ("compas", 5):
        reader.page.locator("#table").select_option(table)
        expect(cards).to_have_count(count)
    expect(reader.page.locator("#learn-rebuild")).to_have_attribute("data-stale", "")
    reader.page.unroute("**/pyodide.asm.wasm")
    reader.page.get_by_role("button", name="Retry").click()
    settled(reader)
    assert_shows(reader, in_cpython("train.idle", table="compas"))
    reader.errors.clear()


def test_sections_that_a_lesson_hid_catch_up_with_the_table(reader, in_cpython):
    reader.open("?lesson=filter.learn").pick_table("COMPAS")
    reader.page.get_by_role("button", name="Show the whole page").click()
    settled(reader)
    assert_shows(reader, in_cpython("attack.idle", table="compas"))


def test_a_link_is_put_into_the_form_that_the_page_shows(reader, in_cpython):
    stops = in_cpython("study.load", table="compas").values["filter"]["stops"]
    crime = in_cpython("study.load").values["filter"]["stops"]
    assert float(crime[0]["value"]) < float(stops[0]["value"])
    reader.open(f"?table=compas&strictness={crime[0]['value']}&seed=007&utm_source=mail&fbclid=x")
    expected = f"?v=1&level=general&table=compas&strictness={stops[0]['value']}&mode=described&seed=7"
    expect(reader.page).to_have_url(reader.address + expected)
    expect(reader.page.locator("#notice")).to_be_hidden()


def test_after_back_the_address_still_holds_the_settings(reader):
    reader.open(ready=False).page.locator("#sweep a[href='#lab']").click()
    reader.choose("Graduate")
    reader.page.wait_for_url("**level=graduate**#lab")
    reader.page.go_back()
    reader.page.wait_for_url("**level=graduate**seed=0", timeout=10_000)
    expect(reader.page.get_by_role("radio", name="Graduate", exact=True)).to_be_checked()


def test_a_new_file_opens_at_its_own_strictness_and_crime_keeps_its(reader):
    own = OwnFile(reader.open())
    own.open_example()
    own.learn()
    opening = reader.finding("filter-panels")
    reader.drag(-1)
    reader.pick_table("Crime")
    reader.drag(-3)
    on_crime = reader.finding("filter-panels")
    own.learn()
    assert reader.finding("filter-panels") == opening
    reader.pick_table("Crime")
    assert reader.finding("filter-panels") == on_crime
