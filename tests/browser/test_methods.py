"""The eleven methods in a real browser."""

import pytest
from playwright.sync_api import expect

import dicpf
from dicpf.figures.words import in_plain, percent
from dicpf.methods import named
from dicpf.paths import DATA
from own_file import OwnFile

RUN = "Run all eleven"
# Notes how many methods have a point each time that the table behind the chart changes.
COUNT_ARRIVALS = """() => {
  const table = document.querySelector("#methods-rows table");
  window.arrivals = new Set();
  new MutationObserver(() => {
    arrivals.add([...table.tBodies[0].rows].filter((row) => row.cells[2].textContent).length);
  }).observe(table, { childList: true });
}"""


def assert_labels_are_clear(reader, within, width):
    boxes = [text.bounding_box() for text in reader.page.locator(f"{within} .labels text:visible").all()]
    for i, one in enumerate(boxes):
        assert 0 <= one["x"] <= width - one["width"], (within, i)
        for other in boxes[:i]:
            across = min(one["x"] + one["width"], other["x"] + other["width"]) - max(one["x"], other["x"])
            assert across <= 0 or abs(one["y"] - other["y"]) >= 11, (within, i)
    return len(boxes)


def test_points_arrive_one_by_one_and_are_cpythons(new_reader, in_cpython):
    reader = new_reader(viewport={"width": 360, "height": 800}).open("?seed=2")
    reader.page.evaluate(COUNT_ARRIVALS)
    reader.press(RUN)
    assert len(reader.page.evaluate("[...arrivals]")) >= 8
    expected = in_cpython("methods.run", seed=2).figures["methods-rows"].table
    for ours, theirs in zip(reader.table("methods-rows")[1:], expected[1:], strict=True):
        theirs = [in_plain(cell) for cell in theirs]
        # A search on a rugged objective magnifies rounding, and a kernel's eigenvectors may take either sign.
        if ours[0] in (named("LFR").title, named("DFKRR").title):
            shown, wanted = ([float(cell[:-1]) for cell in row[2:5]] for row in (ours, theirs))
            assert shown == pytest.approx(wanted, abs=2)
        else:
            assert ours == theirs
    for level in "General", "Researcher":
        reader.choose(level)
        assert assert_labels_are_clear(reader, "#methods-rows", 360) > 60


def test_picking_a_method_traces_it_and_cancel_frees_python(reader, in_cpython):
    reader.open("?table=compas")
    expect(reader.page.locator("#methods-rows .finding")).to_contain_text("other records")
    section, pick = (
        reader.page.locator("#methods"),
        reader.page.get_by_role("combobox", name="Method", exact=True),
    )
    reader.page.get_by_role("button", name=RUN).click()
    expect(reader.page.locator("#methods-rows .finding")).to_contain_text("Running")
    section.get_by_role("button", name="Cancel").first.click()
    expect(reader.page.locator("#methods-rows .finding")).to_contain_text("Nothing has run")
    pick.select_option("LFR")
    pick.select_option("FPCA2")  # in place of the run that has just begun
    expected = in_cpython("knob.run", table="compas", method="FPCA2").figures["methods-knob"]
    expect(reader.page.locator("#methods-knob .finding")).to_have_text(expected.finding)
    expect(section).to_have_attribute("data-state", "done")
    assert reader.table("methods-knob") == [[in_plain(cell) for cell in row] for row in expected.table]
    assert "method=FPCA2" in reader.page.url


def test_a_readers_own_file_runs_with_no_printed_point(reader):
    data = dicpf.from_file(DATA / "example.csv", label="renewed", group="student")
    own = OwnFile(reader.open())
    own.open_example()
    own.learn()
    reader.press(RUN)
    header, *rows = reader.table("methods-rows")
    assert header[-1] == "Trials" and [row[-1] for row in rows] == ["5"] * 14
    result = dicpf.compare(data, methods=["FRR", "z-Sparse"], trials=5)
    for name, curve in result.methods.items():
        (usual,) = (point for point in curve if point.setting == 1)
        (row,) = (row for row in rows if row[0] == named(name).title)
        assert row[2:5] == [percent(usual.gap), percent(usual.error), percent(usual.flagged)]


@pytest.mark.parametrize("width", [360, 768, 1280])
def test_the_printed_charts_need_no_script_and_their_labels_do_not_collide(new_reader, width):
    reader = new_reader(viewport={"width": width, "height": 800}, java_script_enabled=False).open(ready=False)
    reader.page.get_by_text("The paper’s three tables, as printed").click()
    for name in "Crime", "Credit", "COMPAS":
        reader.choose(name)
        expect(reader.page.locator(".printed figcaption:visible")).to_have_text(f"Eleven methods on {name}")
        assert assert_labels_are_clear(reader, ".printed", width) == 12
    assert all(part in reader.finding("methods-compas") for part in ("other records", "22.8%", "45.5%"))
