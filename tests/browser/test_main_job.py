"""The slider and the three buttons in both browsers, against CPython. A deployment waits for this."""

import pytest
from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import BUTTONS, Reader
from scripts import browsers

FIGURES = {"train": "train-dots", "sweep": "sweep-curves", "attack": "attack-bars"}
# A stock Firefox cannot be told to pretend these, which Playwright does by default.
AS_IT_COMES = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")
NOTE_REFUSALS = """
window.refused = [];
addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
"""
# The same server under its other name is another origin.
ASK_ELSEWHERE = """() => new Promise((resolve) => {
    addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    const elsewhere = location.href.replace("127.0.0.1", "localhost");
    fetch(elsewhere, { mode: "no-cors" }).then(() => resolve("allowed"), () => {});
})"""


@pytest.mark.parametrize("name", browsers.PROGRAMS)
def test_the_main_job_gives_cpythons_result_within_the_policy(name, playwright, address, in_cpython):
    with browsers.launch(playwright, name) as browser:
        reader = Reader(browser.new_context(**AS_IT_COMES), address)
        page = reader.page
        page.add_init_script(NOTE_REFUSALS)
        reader.open().drag(-3)
        stop = in_cpython("study.load").values["filter"]["stops"][-3]
        expect(page.locator("#filter .count")).to_have_text([str(count) for count in stop["counts"]])
        for demo, figure in FIGURES.items():
            reader.press(BUTTONS[demo])
            expected = in_cpython(f"{demo}.run", strictness=stop["value"]).figures[figure]
            assert reader.table(figure) == [[in_plain(cell) for cell in row] for row in expected.table]
            assert reader.finding(figure) == in_plain(expected.finding)
            expect(page.locator(f"#{figure} .textpoint").first).to_be_visible()
        with page.expect_download() as saving:
            page.locator("#attack-bars").get_by_role("button", name="Save image").click()
        assert saving.value.suggested_filename == "attack-bars.png"
        expect(page.get_by_text("works offline")).to_be_visible()
        assert (page.evaluate("refused"), reader.errors, reader.foreign_requests()) == ([], [], [])
        assert page.evaluate(ASK_ELSEWHERE) == "connect-src"
