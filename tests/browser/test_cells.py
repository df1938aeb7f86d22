"""The reader's own Python in the page."""

import json

import pytest
from playwright.sync_api import expect

from cell import Cell
from dicpf.cells.listings import STEPS
from dicpf.cells.tasks import TASKS
from dicpf.datasets import tables
from own_file import OwnFile
from reader import BUTTONS

# Code is saved in format 1 of the answers, and must open in every release. Never edit these; add others.
CODE_1 = {
    "dicpf:/fair/:answers:1:code.cell-3": "for n in range(2):\n    print('kept', n)",
    "dicpf:/fair/:answers:1:code.task-gap": "def gap(flags, s):\n    return 7",
    "dicpf:/fair/:answers:1:code.step-filter": "{'mine': 1}",
}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def their_workers(page):
    return [worker for worker in page.workers if worker.evaluate("typeof fetch") == "undefined"]


def edit_step(page, name):
    page.locator(f"#{name}").get_by_text("See the Python").click()
    expect(page.locator(f"#{name} .listing pre")).to_have_text(STEPS[name].source)
    button(page.locator(f"#{name}"), "Edit and run").click()
    cell = Cell(page, f"step-{name}")
    expect(cell.editor).to_be_focused()
    return cell


def test_the_first_cell_runs_on_each_table_and_nothing_was_fetched_for_it_before(reader, edition):
    page = reader.open("?level=researcher").page
    page.wait_for_load_state("networkidle")
    assert [request.url for request in reader.requests if "cells" in request.url] == []
    page.locator("#code summary").click()
    cell, table = Cell(page), tables.load(edition)
    assert f"{table.group.sum()} in the group\n({table.labels[table.group].mean()}," in cell.run()
    expect(cell.box.locator(".plot path")).to_have_count(2)
    cell.run("from dicpf.modeler import coins, ordinary\nmodel = ordinary.fit(X, y)")
    assert cell.run("float(np.mean(model.predict(X) != y)) < 0.2") == "True"
    reader.pick_table("COMPAS")
    assert cell.run("X.shape, s.sum()") == "((6167, 11), 4067)"
    expect(cell.status).to_have_text("Ran on COMPAS.")

    own = OwnFile(reader)
    own.open_example()
    own.learn()
    counts = [int(count) for count in page.locator("#filter .count").all_text_contents()]
    rows = page.locator("[data-fact=row_count]").first.text_content()
    assert cell.run("print(f'{len(X):,}', len(sent.T))") == f"{rows} {sum(counts)}\n"
    assert [int(line.split()[-1]) for line in edit_step(page, "filter").run().splitlines()[1:]] == counts


def test_every_step_shows_its_source_and_a_changed_filter_stands_beside_the_pages(reader):
    page = reader.open().page
    expect(page.get_by_text("See the Python").first).to_be_hidden()
    reader.choose("Undergraduate")
    states = "all => all.map(one => one.dataset.state)"
    before = page.locator("section:has(.source)").evaluate_all(states)
    for name in STEPS:
        assert "Page’s code" in edit_step(page, name).run()
        expect(page.locator(f"#{name} .listing code")).not_to_have_count(0)
    assert page.locator("section:has(.source)").evaluate_all(states) == before
    reader.drag(-4)
    cell = Cell(page, "step-filter")
    lines = cell.run(STEPS["filter"].code.replace("np.cov", "np.corrcoef")).splitlines()[1:]
    yours, pages = ([line.split()[at] for line in lines] for at in (-2, -1))
    assert yours != pages == page.locator("#filter .count").all_text_contents()
    cell.press("Put the code back")
    assert page.evaluate("localStorage.length") == 0


def test_each_task_is_checked_by_keyboard_on_a_phone(new_reader):
    page = new_reader(viewport={"width": 360, "height": 700}, has_touch=True).open("#code").page
    for name, task in TASKS.items():
        cell = Cell(page, f"task-{name}")
        for mark in "wrong", "right":
            cell.run(task.solution if mark == "right" else None, button="Check")
            expect(cell.box).to_have_attribute("data-mark", mark)
    cell = Cell(page).write("#")
    page.keyboard.press("Backspace")
    page.keyboard.type("if s.any():\nprint(6 * 7)")
    page.keyboard.press("Shift+Enter")
    expect(cell.output).to_have_text("42")
    page.keyboard.press("Tab")
    expect(button(cell.box, "Run")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_code_is_kept_downloaded_loaded_and_cleared_but_never_run_unasked(reader, tmp_path):
    page = reader.open("worksheet.html", ready=False).page
    page.evaluate("kept => Object.assign(localStorage, kept)", CODE_1)
    reader.open("?level=graduate#code")
    assert edit_step(page, "filter").editor.inner_text() == "{'mine': 1}"
    kept, task = Cell(page, "cell-3"), Cell(page, "task-gap")
    expect(task.editor).to_contain_text("return 7")
    expect(page.locator(".cell:not([data-state=idle])")).to_have_count(0)
    assert kept.run() == "kept 0\nkept 1\n"
    first = Cell(page)
    assert first.run("secret = 'my' + 'stery'\nsecret") == "'mystery'"
    stored = page.evaluate("({ ...localStorage })")
    assert stored == CODE_1 | {"dicpf:/fair/:answers:1:code.cell-1": "secret = 'my' + 'stery'\nsecret"}
    button(page, "Copy link").click()
    assert "secret" not in page.url
    with page.expect_download() as download:
        button(page, "Download my answers").click()
    download.value.save_as(file := tmp_path / "answers.csv")
    assert "mystery" not in file.read_text(encoding="utf-8")

    (worker,) = their_workers(page)
    button(page, "Clear my answers…").click()
    with worker.expect_event("close"):
        button(page, "Yes, clear them").click()
    first.editor.focus()
    for keys in ["Control+z"] * 3 + ["Control+y"] * 3:
        page.keyboard.press(keys)
        assert "secret" not in page.locator("#code").inner_text()
    assert page.evaluate("localStorage.length") == 0
    expect(kept.box).to_have_count(0)

    page.locator("#class-file").set_input_files(file)
    expect(kept.editor).to_contain_text("kept")
    assert page.evaluate("({ ...localStorage })") == stored
    expect(page.locator(".cell:not([data-state=idle])")).to_have_count(0)
    first.run("secret", ends="error")
    expect(first.trouble).to_contain_text("NameError")


@pytest.mark.parametrize("lost", ["cells.html", "editor.js", "library.bin"])
def test_a_failed_download_is_said_and_can_be_tried_again(reader, lost):
    reader.page.route(f"**/cells-*/{lost}", lambda route: route.abort())
    page = reader.open("#code").page
    if lost == "library.bin":
        Cell(page).run(ends="error")
    expect(page.locator("#code")).to_contain_text("could not be downloaded")
    page.unroute(f"**/cells-*/{lost}")
    if lost != "library.bin":
        button(page.locator("#code"), "Try again").click()
    assert Cell(page).run("1 + 1") == "2"
    reader.errors.clear()


def test_the_notebooks_download(reader):
    page = reader.open("#code", ready=False).page
    for name, solved in ("a Jupyter notebook", False), ("a copy for teachers", True):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        sources = [cell["source"] for cell in json.loads(download.value.path().read_bytes())["cells"]]
        assert (TASKS["gap"].solution in sources) == solved


def test_stop_ends_an_endless_loop_and_the_demos_go_on_meanwhile(reader):
    page = reader.open("#code").page
    cell = Cell(page)
    cell.run("1")
    (worker,) = their_workers(page)
    cell.write("print('begun')\nwhile True:\n    pass").press("Run")
    expect(cell.output).to_have_text("begun")
    reader.press(BUTTONS["train"])
    with worker.expect_event("close"):
        cell.press("Stop")
        assert cell.box.get_attribute("data-state") == "idle"
    assert cell.run("len(y) == len(s)") == "True"
