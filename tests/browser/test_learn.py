"""The section "Watch an office learn" in Chromium, against CPython and the reference."""

import json
import re

import numpy as np
from playwright.sync_api import expect

from dicpf.evaluation.study import Study
from dicpf.figures.filter import contents
from dicpf.figures.words import in_plain
from dicpf.files import Choices, prepare, read
from dicpf.office.dictionary import learn_offices
from dicpf.paths import DATA
from own_file import OwnFile
from reader import BUTTONS, PATIENCE

USE, PUT_BACK = "Use these blocks in the other demos", "Put back the built-in blocks"
BLOCKS = """async () => {
    const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
    const python = await import(new URL(`${scripts}python.js`, location.href));
    return (await python.run("study.load")).values.filter.contents;
}"""


def button(reader, name):
    return reader.page.get_by_role("button", name=name, exact=True)


def enter(reader, name, number):
    field = reader.page.get_by_role("spinbutton", name=name, exact=True)
    field.fill(str(number))
    field.blur()


def assert_shows(reader, update):
    for name, figure in update.figures.items():
        finding = reader.page.locator(f"#{name} .finding")
        expect(finding).to_have_text(in_plain(figure.finding), use_inner_text=True)
        assert reader.table(name) == [[in_plain(cell) for cell in row] for row in figure.table]


def use_blocks(reader):
    button(reader, USE).click()
    expect(reader.page.locator("#learned")).to_contain_text("The demos use", timeout=PATIENCE)


def test_start_pause_step_reset_and_a_change_of_table(reader, in_cpython):
    reader.open("?level=school", ready=False)
    lesson, status = reader.page.locator("#learn"), reader.page.locator("#learn-lesson .status")
    button(reader, "Start learning").click()
    expect(lesson).to_have_attribute("data-state", "running")
    label = reader.page.locator("#learn-error .labels text").last
    reader.wait_for_python()
    expect(label).not_to_contain_text("Round 0:")
    reader.drag(-1)
    expect(reader.page.locator("#learn-bars")).to_contain_text(re.compile(r"(\d+) of \1 pass"))
    expect(lesson).to_have_attribute("data-state", "running")
    reader.press("Pause")
    paused = int(reader.table("learn-error")[-1][0])
    assert 0 < paused < 1000
    reader.press("One round")
    expect(status).to_have_text(f"Stopped at round {paused + 1}.")
    assert_shows(reader, in_cpython("learn.run", strictness="none", **{"learn-until": paused + 1}))
    measured = reader.page.evaluate(
        "performance.getEntriesByName('dicpf:learn').map(one => one.detail.rounds)"
    )
    assert measured[-1] == 1

    button(reader, "Reset").click()
    assert_shows(reader, in_cpython("learn.idle", strictness="none", attempt="reset"))
    expect(button(reader, USE)).to_be_disabled()

    button(reader, "Start learning").click()
    reader.pick_table("COMPAS")
    assert_shows(reader, in_cpython("learn.idle", table="compas"))
    assert_shows(reader, in_cpython("rebuild.idle", table="compas"))
    expect(lesson).to_have_attribute("data-state", "idle")
    expect(button(reader, "Add a block")).to_be_disabled()

    reader.pick_table("Crime")
    enter(reader, "Row number", 1500)
    for name, blocks in ("Add a block", 2), ("Add a block", 3), ("Take one away", 2):
        button(reader, name).click()
        assert_shows(reader, in_cpython("rebuild.idle", blocks=blocks, **{"learn-row": 1500}))
    enter(reader, "Row number", 5000)
    expect(reader.page.locator("#learn-rebuild .status")).to_contain_text("ends at row 1,993")


def test_the_pages_dictionaries_are_the_references_up_to_sign(reader, authors, reference):
    stored = np.load(reference / "dictionaries.npz")
    reader.open("?level=school")
    for rounds in 10, 100:
        enter(reader, "Last round", rounds)
        reader.press("Start learning")
        use_blocks(reader)
        expect(reader.page.locator("#learned")).to_contain_text(f"in {rounds} rounds", timeout=PATIENCE)
        theirs = json.dumps(contents(Study(authors, stored[f"round_{rounds}"])), ensure_ascii=False)
        ours = json.dumps(reader.page.evaluate(BLOCKS), ensure_ascii=False)
        assert re.sub("[+−]", "", ours) == re.sub("[+−]", "", theirs)  # an atom's sign is arbitrary
    assert "rounds=100" in reader.page.url


def test_a_link_learns_the_blocks_again_and_they_can_be_put_back_while_folded(reader, in_cpython):
    def assert_counts(**settings):
        stops = in_cpython("study.load", **settings).values["filter"]["stops"]
        counts = next(stop["counts"] for stop in stops if stop["value"] == "0.01")
        expect(reader.page.locator("#filter .count")).to_have_text([str(count) for count in counts])
        return counts

    reader.open("?rounds=7")
    expect(button(reader, "Start learning")).to_be_hidden()
    expect(reader.page.locator("#learned")).to_contain_text("learned in 7 rounds")
    learned = assert_counts(rounds=7)
    reader.press(BUTTONS["train"])
    assert reader.finding("train-dots") == in_plain(
        in_cpython("train.run", rounds=7).figures["train-dots"].finding
    )

    button(reader, PUT_BACK).click()
    assert assert_counts() != learned
    expect(reader.page.locator("#learned")).to_be_hidden()
    expect(reader.page.locator("#train")).to_have_attribute("data-state", "idle")
    expect(reader.page).not_to_have_url(re.compile("rounds"))


def test_a_readers_own_table_learns_the_command_lines_blocks_signs_included(reader):
    own = OwnFile(reader.open("?level=school&learn-until=4"))
    own.open_example()
    own.learn()
    reader.press("Start learning")
    use_blocks(reader)
    choices = Choices(outcome="renewed", private="student")
    table = prepare(read((DATA / "example.csv").read_bytes(), "example.csv"), choices).table
    expected = learn_offices(table.features, table.office_rows, 4, portable=True)
    assert reader.page.evaluate(BLOCKS) == json.loads(json.dumps(contents(Study(table, expected))))
    assert [cells[0] for cells in reader.table("rebuild-all")[1:]] == list(table.columns)
