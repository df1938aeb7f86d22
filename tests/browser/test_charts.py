"""What a reader can do with any chart: point at it, resize it, and save it."""

from xml.etree import ElementTree

from playwright.sync_api import expect

from dicpf.figures import svg, words
from reader import BUTTONS


def test_a_chart_has_hints_follows_the_window_and_saves_as_the_svg_that_python_writes(reader, in_cpython):
    page, chart = reader.open("?level=graduate").page, in_cpython("train.run").figures["train-dots"].chart
    reader.press(BUTTONS["train"])
    dot = page.locator("#train-dots [data-hint]").last
    dot.hover()
    hints = [hint for mark in chart.marks for hint in getattr(mark, "hints", ())]
    expect(page.locator("#hint")).to_have_text(words.in_technical(hints[-1]))
    page.mouse.move(0, 0)
    expect(page.locator("#hint")).to_be_hidden()

    with page.expect_download() as download:
        page.locator("#train-dots [data-action=svg]").click()
    height = int(page.get_attribute("#train-dots .plot", "style").strip("-heigtpx:"))
    saved = download.value.path().read_text(encoding="utf-8")
    assert "<desc>Data: Crime. Settings: strictness 0.01, mode described, seed 0.</desc>" in saved
    assert ElementTree.canonicalize(
        saved, exclude_tags=["{http://www.w3.org/2000/svg}desc"]
    ) == ElementTree.canonicalize(svg.file(chart, height))

    page.set_viewport_size({"width": 360, "height": 800})
    assert 0 < dot.bounding_box()["x"] < 360
