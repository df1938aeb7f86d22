"""The pattern attack and the defences in Chromium, against CPython."""

from playwright.sync_api import expect

from dicpf.builder.results import file_for
from dicpf.datasets import dictionaries, tables
from dicpf.evaluation.study import Study
from dicpf.figures.words import in_plain


def assert_shows(reader, update, *names):
    for name in names:
        figure = update.figures[name]
        assert reader.table(name) == [[in_plain(cell) for cell in row] for row in figure.table]
        assert reader.finding(name) == in_plain(figure.finding)


def stand_ins(name):
    table = tables.load(name)
    return file_for("leak.run", Study(table, dictionaries.for_table(table)))


def test_both_cards_give_cpythons_results(reader, in_cpython, edition):
    page = reader.open("#leak").page
    card = reader.press("Read the pattern")
    expected = in_cpython("leak.run", stand_ins(edition))
    assert_shows(reader, expected, "leak-order", "leak-rivals")
    expect(page.locator("#leak-scores")).to_be_hidden()
    expect(page.locator("#leak-truth")).to_be_hidden()
    page.get_by_role("checkbox", name="Reveal the true group").check()
    expect(page.locator("#leak-order")).to_be_hidden()
    expect(page.locator("#leak-truth .drawing rect").last).to_be_visible()
    assert_shows(reader, expected, "leak-truth", "leak-scores")

    hidden = page.get_by_role("combobox", name="Column to hide")
    hidden.select_option(label="Highest in “Hispanic share of residents”")
    expect(card).to_have_attribute("data-stale", "")
    reader.pick_table("Credit")
    expect(hidden.locator("option:checked")).to_have_text("Highest in “Credit limit”")
    reader.press("Read the pattern")
    expected = in_cpython("leak.run", stand_ins("credit"), table="credit", **{"leak-hidden": "other-1"})
    assert_shows(reader, expected, "leak-truth", "leak-scores")

    reader.choose("Flip answers")
    reader.press("Add the noise")
    expected = in_cpython(
        "defend.run", table="credit", **{"leak-defence": "response", "leak-hidden": "other-1"}
    )
    assert_shows(reader, expected, "defend-attack", "defend-costs")
    measures = page.evaluate("performance.getEntriesByType('measure').map(entry => entry.name)")
    assert measures == ["dicpf:leak", "dicpf:leak", "dicpf:defend"]


def test_without_javascript_the_builds_result_is_shown(new_reader, in_cpython, edition):
    page = new_reader(java_script_enabled=False).open(ready=False).page
    page.get_by_role("heading", name="What the blocks give away").click()
    text = page.locator("#leak").inner_text()
    assert in_plain(in_cpython("leak.run", stand_ins(edition)).figures["leak-truth"].finding) in text
    assert in_plain(in_cpython("defend.run").figures["defend-costs"].finding) in text
    assert "not run yet" not in text
