"""The slider and the three buttons in three browsers, against CPython. A deployment waits for this."""

import json
import shutil
import time

import pytest
from playwright.sync_api import expect

import firefox
import webkit
from dicpf.figures.words import in_plain
from reader import BUTTONS, hosted
from scripts import browsers

FIGURES = {"train": "train-dots", "sweep": "sweep-curves", "attack": "attack-bars"}
ENTER, END, LEFT = "\ue007", "\ue010", "\ue012"
NOTE_REFUSALS = """() => {
    window.refused = [];
    addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
}"""
# A control for the policy: the same server under its other name is another origin.
ASK_ELSEWHERE = """new Promise((resolve) => {
    addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    const src = new URL("share.png", location).href.replace("127.0.0.1", "localhost");
    Object.assign(new Image(), { src, onload: () => resolve("allowed") });
})"""
CELLS = """[...document.querySelectorAll(%s)].map((row) => [...row.cells].map((cell) => [...cell.childNodes]
    .filter((node) => node.dataset?.at !== "345").map((node) => node.textContent).join("").trim()))"""


@pytest.fixture(scope="module")
def expected(in_cpython):
    """At the slider's third stop from the right: the counts, and each demo's table and finding."""
    stop = in_cpython("study.load").values["filter"]["stops"][-3]
    results = {"filter": [str(count) for count in stop["counts"]]}
    for demo, name in FIGURES.items():
        figure = in_cpython(f"{demo}.run", strictness=stop["value"]).figures[name]
        results[demo] = [[in_plain(cell) for cell in row] for row in figure.table], in_plain(figure.finding)
    return results


def test_in_chromium(new_reader, expected):
    reader = new_reader(service_workers="allow")
    page = reader.page
    page.add_init_script(f"({NOTE_REFUSALS})()")
    reader.open().drag(-3)
    expect(page.locator("#filter .count")).to_have_text(expected["filter"])
    for demo, figure in FIGURES.items():
        reader.press(BUTTONS[demo])
        assert (reader.table(figure), reader.finding(figure)) == expected[demo]
    with page.expect_download():
        page.locator("#attack-bars").get_by_role("button", name="Save image").click()
    expect(page.get_by_text("works offline")).to_be_visible()
    assert (page.evaluate("refused"), reader.errors, reader.foreign_requests()) == ([], [], [])
    assert page.evaluate(ASK_ELSEWHERE) == "img-src"
    reader.errors.clear()
    reader.requests.clear()
    page.close()


def main_job(tab, address, expected):
    tab.open(address)
    tab.wait_for("[data-engine=ready]")
    tab.press("#strictness", END, LEFT, LEFT)
    for demo, figure in FIGURES.items():
        tab.press(f"#{demo} .run", ENTER)
        tab.wait_for(f"#{demo}[data-state=done] .labels text")
        cells = tab.value(CELLS % json.dumps(f"#{figure} tr"))
        assert (cells, *tab.texts(f"#{figure} .finding")) == expected[demo]
    assert tab.texts("#filter .count") == expected["filter"]


def test_in_webkit(address, expected):
    if not (program := shutil.which("WebKitWebDriver")):
        pytest.skip("install Debian's webkit2gtk-driver and xvfb")
    with webkit.launched(program) as tab:
        main_job(tab, address, expected)


def test_in_firefox_and_then_offline(playwright, built, expected, tmp_path):
    with firefox.launched(
        browsers.installed("firefox") or playwright.firefox.executable_path, tmp_path
    ) as tab:
        tab.send("script.addPreloadScript", functionDeclaration=NOTE_REFUSALS)
        with hosted(built) as address:
            main_job(tab, address, expected)
            tab.press("#attack-bars [data-action=image]", ENTER)
            tab.wait_for("[data-saved=whole]")
            deadline = time.monotonic() + firefox.PATIENCE
            while not any(tmp_path.glob("attack-bars*.png")):
                assert time.monotonic() < deadline, "No image was saved."
                time.sleep(0.1)
            assert (tab.value("refused"), tab.errors) == ([], [])
            assert tab.value(ASK_ELSEWHERE) == "img-src"
        main_job(tab, address, expected)
