"""A reader's own file in Chromium, against CPython."""

import csv
import io
import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import dicpf
from bench.made_up_files import as_csv, as_xlsx, made_up_rows
from dicpf.builder import vendor
from dicpf.datasets import dictionaries
from dicpf.figures.words import in_plain
from dicpf.files import Choices, limits, prepare, read
from dicpf.office.dictionary import OWN_ROUNDS
from dicpf.paths import DATA, ROOT
from dicpf.research.sources import Data
from dicpf.worker.jobs import find
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session
from own_file import OwnFile
from reader import BUTTONS, PATIENCE

SECRET = "zebrafinch"
# All that a page can keep: as text, or else as the names of its files and database records.
STORED = """async () => {
    const kept = [location.href, document.cookie, window.name, history.state];
    kept.push({ ...localStorage }, { ...sessionStorage });
    for (const name of await caches.keys()) {
        const cache = await caches.open(name);
        for (const key of await cache.keys()) kept.push(key.url, await (await cache.match(key)).text());
    }
    const others = await Array.fromAsync((await navigator.storage.getDirectory()).keys());
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    for (const { name } of await indexedDB.databases()) {
        const database = await answer(indexedDB.open(name));
        for (const store of database.objectStoreNames) {
            others.push(...(await answer(database.transaction(store).objectStore(store).getAllKeys())));
        }
    }
    return { text: JSON.stringify(kept), others };
}"""


def request_for(content, strictness=None, **choices):
    """As the command line opens a file."""
    table = prepare(read(content, "a"), Choices(**choices)).table
    session = Session()
    session.add("own", table, dictionaries.for_table(table))
    return Request(session, {"table": "own"} | ({"strictness": strictness} if strictness else {}))


def assert_same_result(own, request):
    record, rho = json.loads(own.download("JSON")), request.rho if "strictness" in request.settings else None
    result = dicpf.run(Data(request.study.table, OWN_ROUNDS), rho=rho)
    assert (record["rows"], record["features"]) == request.study.table.features.shape
    assert tuple(record["blocks_passed"]) == result.blocks_passed
    assert (record["gap"], record["error"]) == pytest.approx((result.gap, result.error))
    if result.coins:
        assert (record["coins"]["gap"], record["coins"]["error"]) == pytest.approx(
            (result.coins["gap"], result.coins["error"])
        )
    return record


def downloaded(reader, name):
    return any(f"/{name}-" in request.url for request in reader.requests)


def test_the_example_then_a_workbook_give_cpythons_results_in_every_demo(reader):
    own = OwnFile(reader.open())
    assert not downloaded(reader, "reader")
    own.open_example()
    expect(own.section.get_by_text("are made up")).to_be_visible()
    expect(own.notes()).to_contain_text("“member_id”: it looks like an identifier")
    own.learn()
    assert downloaded(reader, "reader") and not downloaded(reader, "workbooks")
    example = (DATA / "example.csv").read_bytes()
    assert_same_result(own, request_for(example, outcome="renewed", private="student"))
    reader.drag(-1)
    request = request_for(example, "none", outcome="renewed", private="student")
    for (demo, button), figure in zip(
        BUTTONS.items(), ["train-dots", "sweep-curves", "attack-bars"], strict=True
    ):
        reader.press(button)
        *_, expected = find(f"{demo}.run")(request)
        assert reader.finding(figure) == in_plain(expected.figures[figure].finding)

    rows = made_up_rows(400, 12)
    own.open("two sheets.xlsx", as_xlsx(first=made_up_rows(60, 3), second=rows), ends="error")
    own.button("Read the sheet “second”").click()
    own.wait("opening")
    expect(own.section.get_by_text("are made up")).to_be_hidden()
    own.choose(private="number 1", offices=10)
    own.section.get_by_label("Side of the cut").select_option(label="under")
    own.section.get_by_label("The group is").fill("-0.5")
    own.section.get_by_role("checkbox", name="number 2", exact=True).uncheck()
    own.learn()
    choices = {"outcome": "outcome", "private": "number 1", "group_below": -0.5, "leave_out": ["number 2"]}
    assert_same_result(own, request_for(as_csv(rows), offices=10, **choices))
    expect(reader.page.locator("#filter .panel")).to_have_count(10)
    for demo in BUTTONS:
        expect(reader.page.locator(f"#{demo}")).to_have_attribute("data-state", "idle")
    expect(reader.page.locator("#train-dots .finding")).to_contain_text("No model is trained yet")

    reader.pick_table("Credit")
    expect(own.button("Train on this file")).to_be_hidden()
    reader.pick_table("Your file")
    reader.drag(-1)
    reader.press("Train on this file")
    assert assert_same_result(own, request_for(as_csv(rows), "none", offices=10, **choices))["gap"] > 0


def test_bad_moments_cost_nothing_until_python_is_lost(reader):
    own, page = OwnFile(reader.open()), reader.page
    own.open("good.csv", as_csv(made_up_rows(200, 5)))
    own.button("Learn from this file").click()
    expect(own.status("learning")).to_contain_text("Choose the outcome column")
    own.choose()
    own.learn()
    reader.press("Train the modeler")
    before = own.download("JSON"), reader.table("train-dots")

    for content, cause in (b"", "empty"), (b"%PDF-1.7", "PDF"), (b"PK\x03\x04 cut off", "damaged"):
        own.open("bad.csv", content, ends="error")
        expect(own.status("opening")).to_contain_text(cause)
    page.evaluate(
        """(size) => {
            const file = new File([new Uint8Array(size)], "huge.csv");
            file.arrayBuffer = () => (window.wasRead = true);
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(file);
            const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
            document.querySelector(".drop").dispatchEvent(drop);
        }""",
        limits.PAGE.size + 1,
    )
    expect(own.status("opening")).to_have_text(limits.PAGE.too_large)
    assert not page.evaluate("window.wasRead")
    expect(own.section.get_by_role("heading", name="good.csv: 200 rows")).to_be_visible()
    page.locator("#own-outcome").get_by_role("checkbox", name="no ").check()
    own.button("Learn from this file").click()
    expect(own.status("learning")).to_contain_text("one class only")

    own.open("slow.csv", as_csv(made_up_rows(3000, 100)))
    own.choose()
    own.button("Learn from this file").click()
    page.wait_for_selector("#own-learning progress[value]")
    own.button("Cancel learning").click()
    expect(own.status("learning")).to_have_text("Cancelled.")
    expect(page.locator("#train")).to_have_attribute("data-state", "done")
    reader.press("Train on this file")
    assert (own.download("JSON"), reader.table("train-dots")) == before

    page.evaluate(
        """async () => {
            const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
            (await import(`./${scripts}python.js`)).engine.close();
        }"""
    )
    reader.press("Train on this file", ends="error")
    page.get_by_role("button", name="Retry").click()
    reader.wait_for_python()
    expect(own.status("opening")).to_contain_text("Open the file again")
    expect(page.locator("html")).to_have_attribute("data-table", "crime")
    expect(page.get_by_role("option", name="Your file")).to_have_count(0)
    own.open_example()
    own.learn()


def test_a_files_words_stay_text_and_stay_in_memory(new_reader):
    reader = new_reader(viewport={"width": 360, "height": 800}, service_workers="allow", bypass_csp=True)
    own, page = OwnFile(reader.open("?level=researcher")), reader.page
    names = ["<b>x</b>", "=1+1", '<a href="#zebrafinch">y</a>', "$x^2$ &amp;", SECRET * 12]
    rows = made_up_rows(200, 5)
    rows[0] = [*names, "<i>p</i>", f"=2+2 {SECRET}"]
    for row in rows[1:]:
        row[-2] = {"yes": "<a href=z>$z$</a>", "no": "&lt;<br>"}[row[-2]]
    own.open(f"<b>{SECRET}.csv", as_csv(rows))
    own.choose(rows[0][-1], "<i>p</i>")
    page.locator("#own-private").get_by_role("checkbox", name="<a href=z>").check()
    own.section.get_by_role("checkbox", name="=1+1", exact=True).uncheck()
    own.learn()
    expect(own.section.get_by_text("opened with a looser test")).to_be_visible()
    for button in BUTTONS.values():
        reader.press(button)

    assert page.locator("#own-preview thead th").all_text_contents()[1:] == rows[0]
    for figure in "own-rates", "train-rates":
        labels = page.locator(f"#{figure} .labels text").all_text_contents()
        groups = {label.rpartition(" (")[0] for label in labels}
        assert {"<i>p</i>: <a href=z>$z$</a>", "<i>p</i>: &lt;<br>"} <= groups
    expect(page.locator("#filter")).to_contain_text(f"“=2+2 {SECRET}: yes”")
    expect(
        page.locator("a[href=z], a[href='#zebrafinch'], .plot a, b:text-is('x'), i:text-is('p')")
    ).to_have_count(0)
    assert json.loads(own.download("JSON"))["choices"]["leave_out"] == ["=1+1"]
    saved = dict(csv.reader(io.StringIO(own.download("CSV"))))
    assert (saved["choices leave_out 1"], saved["choices private"]) == ("'=1+1", "<i>p</i>")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate((vendor.npm_package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate("async () => (await axe.run('#own')).violations") == []

    # Every request is for one of the site's own files, by its plain address.
    ours = [request for request in reader.requests if not request.url.startswith(("blob:", "data:"))]
    assert {(request.method, request.post_data) for request in ours} == {("GET", None)}
    assert [request.url for request in ours if "?" in request.url] == [f"{reader.address}?level=researcher"]
    assert not any(SECRET in f"{request.url} {request.headers}" for request in ours)
    expect(page.locator("#own-setup :is(input, select):not([autocomplete=off]), #own form")).to_have_count(0)
    assert page.locator("#own-file").input_value() == ""
    assert re.search(r"\?v=1&level=researcher&table=own&strictness=[\d.]+&mode=described&seed=0$", page.url)
    stored = page.evaluate(STORED)
    assert SECRET not in stored["text"] and stored["others"] == []
    page.evaluate("(word) => (sessionStorage.control = word)", SECRET)
    assert SECRET in page.evaluate(STORED)["text"]
    assert SECRET in page.content()
    page.reload()
    expect(page.get_by_text("Your file was forgotten")).to_be_visible()
    reader.wait_for_python()
    assert SECRET not in page.content()
    expect(page.locator("html")).to_have_attribute("data-table", "crime")


def test_an_early_press_a_failed_download_and_a_replaced_file_leave_a_true_state(reader):
    page = reader.page
    page.route("**/reader-*", lambda route: route.fulfill(body="<html>"), times=1)
    own = OwnFile(reader.open("?level=school", ready=False))
    own.button("Use a made-up example").click()
    own.wait("opening", ends="error")
    expect(own.status("opening")).to_contain_text("could not be downloaded")
    own.open_example()
    own.learn()

    page.locator("#learn-lesson [name=step]").click()
    page.locator("#learn-lesson [name=use]").click()
    page.wait_for_url("**rounds=1*")
    own.open("second.csv", as_csv(rows := made_up_rows(300, 20)))
    own.choose()
    own.learn()
    record = assert_same_result(own, request_for(as_csv(rows), outcome="outcome", private="private"))
    assert record["rounds"] == OWN_ROUNDS
    expect(page.locator("#learn-lesson")).to_have_attribute("data-state", "idle")


def test_a_file_dragged_from_the_desktop(reader, tmp_path):
    """Chromium's own drag, which delivers the drop only if the page accepted it on the way."""
    own, page = OwnFile(reader.open()), reader.page
    (tmp_path / "dragged.csv").write_bytes(as_csv(made_up_rows(123, 3)))
    page.locator(".drop").scroll_into_view_if_needed()
    box, tools = page.locator(".drop b").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "dragged.csv")], "dragOperationsMask": 1}
    drag = {"x": box["x"] + 5, "y": box["y"] + 5, "data": data}
    for step in "dragEnter", "dragOver":
        tools.send("Input.dispatchDragEvent", drag | {"type": step})
    expect(own.section).to_have_attribute("data-dragging", "")
    tools.send("Input.dispatchDragEvent", drag | {"type": "drop"})
    expect(own.section.get_by_role("heading", name="dragged.csv: 123 rows")).to_be_visible(timeout=PATIENCE)
    expect(own.section).not_to_have_attribute("data-dragging", "")


def test_ordinary_files_on_the_form(reader):
    own, page = OwnFile(reader.open()), reader.page

    def open_fault(name, ends="idle"):
        own.open(name, (ROOT / "tests" / "faults" / name).read_bytes(), ends)

    open_fault("no_header.csv", ends="error")
    own.button("The file has no header").click()
    own.wait("opening")
    own.choose("Column 6", "Column 5")
    expect(own.notes()).to_contain_text("240 rows of 4 features")
    own.section.get_by_label("No header").uncheck()
    own.wait("opening", ends="error")

    for name, cause in ("one_outcome.csv", "one class"), ("unsaved_formulas.xlsx", "never saved"):
        open_fault(name)
        expect(page.locator("#own-check")).to_contain_text(f"In “{name}”, column “y”")
        own.choose("y", "s")
        expect(own.notes().get_by_role("status")).to_contain_text(cause)
    own.open("one row.csv", b"x,s,y\n3,1,0\n")
    expect(page.locator("#own-check")).to_contain_text("“one row.csv” has only 1 usable row")

    open_fault("merged_group.xlsx")
    own.choose("y", "s")
    expect(own.notes()).to_contain_text("240 rows")
    open_fault("zip.csv")
    own.choose("y", "s")
    expect(own.notes()).to_contain_text("of 6 features")
    own.section.get_by_label("zip as categories").check()
    table = prepare(
        read((ROOT / "tests/faults/zip.csv").read_bytes(), "a"), Choices("y", "s", categories="zip")
    ).table
    expect(own.notes()).to_contain_text(f"of {len(table.columns)} features")

    open_fault("age_999.csv")
    own.choose("y", "age")
    expect(own.notes()).to_contain_text("476 rows")
    own.section.get_by_text("Change what counts as blank").click()
    own.section.get_by_label("Never blank").fill("-999")
    page.keyboard.press("Enter")
    expect(own.notes()).to_contain_text("600 rows")


def test_the_saved_model_gives_the_saved_flags_on_the_command_line(reader, tmp_path):
    own, page = OwnFile(reader.open()), reader.page
    rows = made_up_rows(3000, 4)
    frame = pd.DataFrame(rows[1:], columns=rows[0]).assign(who=[f"={n}+1" for n in range(3000)])
    frame = frame.assign(again=frame.private.str.upper(), outcome=frame.outcome.mask(frame.index == 7))
    frame.to_csv(tmp_path / "mine.csv", index=False)

    def saved(button):
        with page.expect_download(timeout=PATIENCE) as download:
            own.button(button).click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    own.open("mine.csv", (tmp_path / "mine.csv").read_bytes())
    own.button("Save the model").click()
    expect(own.status("saving")).to_contain_text("Choose the outcome")
    own.choose()
    model, flags = saved("Save the model"), pd.read_csv(saved("Save my rows with flags"))
    expect(page.locator("#own-saving .finding")).to_contain_text("2,999 rows")
    found = dicpf.predict(model, tmp_path / "mine.csv")
    assert list(flags) == [*rows[0][:4], "outcome", "who", "score", "flag"]
    assert (flags.who.tolist(), found.ids) == (("'" + frame.who).tolist(), frame.who.tolist())
    assert flags.score.tolist() == pytest.approx(found.scores) and flags.flag.tolist() == found.flags.tolist()

    first = json.loads(model.read_text())
    own.open("mine.csv", (tmp_path / "mine.csv").read_bytes())
    own.choose()
    assert json.loads(saved("Save the model").read_text())["training"] != first["training"]
