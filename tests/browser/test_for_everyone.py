"""Every page and section with axe-core, on a narrow phone, by keyboard alone, and with reduced motion."""

import pytest
from playwright.sync_api import expect

from cell import Cell
from dicpf.builder import vendor
from own_file import OwnFile
from reader import BUTTONS, LEVELS, PATIENCE

PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
UNFOLD = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
AXE = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""
# Charts follow the window's width a frame or two later.
SIDEWAYS = """async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
}"""
# A radio button's ring may be on its label. One that is taller than the window need only show in part.
FOCUS = """() => {
    const focused = document.activeElement;
    if (focused === document.body) return null;
    const ring = [focused, focused.closest("label")].some((node) => {
        const style = node && getComputedStyle(node);
        return style && style.opacity !== "0" && style.outlineStyle !== "none";
    });
    const { left, right, top, bottom } = focused.getClientRects()[0];
    const middle = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
    const above = document.elementFromPoint((left + right) / 2, middle);
    const seen = Boolean(above) && (focused.contains(above) || !above.closest(".bar, .toasts"));
    return { name: focused.outerHTML.slice(0, 90), shows: ring && seen };
}"""
MOVING = """() => [...document.querySelectorAll("*")].filter((node) => {
    const { animationDuration, transitionDuration, scrollBehavior } = getComputedStyle(node);
    return /[1-9]/.test(animationDuration + transitionDuration) || scrollBehavior === "smooth";
}).map((node) => node.outerHTML.slice(0, 90))"""


def faults(page):
    """What axe finds, with every fold open, and any sideways scroll. The dark theme changes only colours."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((vendor.npm_package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    page.evaluate(UNFOLD)
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="light")
    found = [f"{spill} px of sideways scroll"] if (spill := page.evaluate(SIDEWAYS)) else []
    found += page.evaluate(AXE, {})
    page.set_viewport_size(LAPTOP)
    page.emulate_media(color_scheme="dark")
    return found + page.evaluate(AXE, {"runOnly": ["color-contrast", "link-in-text-block"]})


def test_axe_finds_nothing_in_the_cells(reader):
    page = reader.open("?level=graduate&lesson=filter.code").page
    page.get_by_text("See the Python").locator("visible=true").click()
    page.get_by_role("button", name="Edit and run").click()
    for name in "step-filter", "cell-1":
        Cell(page, name).run()
    Cell(page, "task-gap").run("def gap(flags, s):\n    return 1 / 0", ends="error", button="Check")
    assert faults(page) == []


def test_axe_finds_nothing_and_nothing_scrolls_sideways_at_any_level(reader):
    page = reader.open("?level=researcher").page
    for card in page.locator(".demo[data-job]:has(.run:visible)").element_handles():
        card.query_selector(".run").click()
        card.wait_for_selector(":scope[data-state=done]", timeout=PATIENCE)
    page.get_by_role("button", name="One round").click()
    expect(page.locator("#learn-lesson")).not_to_have_attribute("data-state", "running")
    page.get_by_role("button", name="Check my answers").first.click()
    OwnFile(reader).open_example()
    found = {}
    for level in LEVELS:
        reader.choose(level)
        found[level] = faults(page)
    assert found == {level: [] for level in LEVELS}


def test_nor_on_any_other_page(reader, built):
    others = sorted({path.name for path in built.glob("*.html")} - {"index.html"})
    assert {name: faults(reader.open(name, ready=False).page) for name in others} == {n: [] for n in others}
    reader.page.evaluate("""document.querySelector("h1").after(Object.assign(
        document.createElement("input"), { style: "width: 500px; max-width: none" }))""")
    control = " ".join(faults(reader.page))
    assert "label: " in control
    assert "sideways" in control


def test_the_main_job_by_keyboard_alone(reader, in_cpython):
    page = reader.open().page

    def tab_to(role, name):
        target = page.get_by_role(role, name=name, exact=True).first.element_handle()
        for _ in range(100):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {name}.")

    tab_to("radio", "General")
    page.keyboard.press("ArrowRight")
    expect(page.locator("html")).to_have_attribute("data-level", "school")
    tab_to("slider", "Strictness")
    page.keyboard.press("End")
    loosest = in_cpython("study.load").values["filter"]["stops"][-1]
    expect(page.locator("#filter .count")).to_have_text([str(count) for count in loosest["counts"]])
    for demo, name in BUTTONS.items():
        tab_to("button", name)
        page.keyboard.press("Enter")
        expect(page.locator(f"#{demo}")).to_have_attribute("data-state", "done", timeout=PATIENCE)
        expect(page.get_by_role("button", name=name, exact=True)).to_be_focused()


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_focus_is_always_seen(new_reader, viewport):
    """Backwards, because that is when the browser scrolls a control towards the sticky bar."""
    page = new_reader(viewport=viewport).open("?level=researcher").page
    page.wait_for_load_state("networkidle")
    page.locator("main a[href]").last.focus()
    stops = []
    while len(stops) < 1000 and (stop := page.evaluate(FOCUS)):
        stops.append(stop)
        if 'class="skip"' in stop["name"]:
            break
        page.keyboard.press("Shift+Tab")
    assert 'class="skip"' in stops[-1]["name"]
    assert [stop["name"] for stop in stops if not stop["shows"]] == []


def test_nothing_moves_for_a_reader_who_asks(reader):
    page = reader.open("?level=researcher").page
    assert page.evaluate(MOVING) == []
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(MOVING) != []
