"""The five first demos in Chromium, against CPython."""

import re

import pytest
from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import BUTTONS, LEVELS

FIGURES = {"train": "train-dots", "sweep": "sweep-curves", "attack": "attack-bars"}


def plain(table):
    return [[in_plain(cell) for cell in row] for row in table]


def assert_same_as_cpython(reader, in_cpython, **settings):
    for demo, button in BUTTONS.items():
        reader.press(button)
        expected = in_cpython(f"{demo}.run", **settings).figures[FIGURES[demo]]
        assert reader.table(FIGURES[demo]) == plain(expected.table)
        assert reader.finding(FIGURES[demo]) == in_plain(expected.finding)
        expect(reader.page.locator(f"#{demo}")).to_have_attribute("data-state", "done")
        expect(reader.page.locator(f"#{FIGURES[demo]} .labels text").first).to_be_visible()


def test_every_control_at_every_level_gives_cpythons_result(reader, in_cpython):
    reader.open()
    stops = in_cpython("study.load").values["filter"]["stops"]
    for index, level in enumerate(LEVELS):
        reader.choose(level)
        stop = -2 - 2 * index
        reader.drag(stop)
        settings = {"strictness": stops[stop]["value"]}
        counts = [str(count) for count in stops[stop]["counts"]]
        expect(reader.page.locator("#filter .count")).to_have_text(counts)
        expect(reader.page.locator("#filter rect.passes")).to_have_count(sum(stops[stop]["counts"]))
        if index >= 2:
            reader.choose("Released code" if index % 2 else "As described")
            seed = reader.page.locator("#train").get_by_label("Seed")
            seed.fill(str(index))
            seed.blur()
            settings |= {"mode": "released" if index % 2 else "described", "seed": index}
        assert_same_as_cpython(reader, in_cpython, **settings)
        assert not re.search(r"\bNaN\b|\bnan\b|Traceback|[\x02\x03\x1f]", reader.page.inner_text("main"))
    measures = reader.page.evaluate("performance.getEntriesByType('measure').map(entry => entry.name)")
    assert measures == ["dicpf:train", "dicpf:sweep", "dicpf:attack"] * len(LEVELS)


def test_the_authors_files_give_the_known_figures(reader, authors):
    reader.open()
    expect(reader.page.locator("#filter .count")).to_have_text(["24", "27", "25"])
    reader.press(BUTTONS["train"])
    assert "flagging no one (14.4%)" in reader.finding("train-dots")
    assert int(re.search(r"(\d+) (of the 50 )?models flag no one", reader.finding("train-dots"))[1]) >= 40
    reader.press(BUTTONS["attack"])
    assert re.search(r"about as often as a coin.*87\.8%.*93\.7%", reader.finding("attack-bars"))


def test_every_bar_has_its_value_after_a_run(reader, in_cpython):
    reader.open().press(BUTTONS["attack"])
    labels = reader.page.locator("#attack-bars .labels text").all_text_contents()
    values = [value for _, value in in_cpython("attack.run").figures["attack-bars"].table[1:]]
    assert [label for label in labels if re.fullmatch(r"[\d.]+%", label)] == values


@pytest.mark.parametrize(
    ("title", "group"), [("Credit", "No university"), ("COMPAS", "Not white"), ("Income", "Women")]
)
def test_the_picker_switches_every_demo(reader, in_cpython, title, group):
    reader.open().press(BUTTONS["train"])
    assert not [request for request in reader.requests if f"assets/{title.lower()}-" in request.url]
    reader.drag(-1)
    reader.pick_table(title)
    expect(reader.page.locator("#train-dots .finding")).to_contain_text("No model is trained yet")
    assert ("here it passes every one" in reader.finding("filter-panels")) == (title != "Income")
    expect(reader.page.locator("#filter .demo[data-stale]")).to_have_count(0)
    assert "communities" not in reader.page.inner_text("#filter") + reader.page.inner_text("#train")
    expect(reader.page.locator("#train-rates .plot")).to_contain_text(group)
    assert_same_as_cpython(reader, in_cpython, table=title.lower())


def test_general_has_no_symbols_and_higher_levels_have_more_controls(reader):
    reader.open()
    for button in BUTTONS.values():
        reader.press(button)
    reader.page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    story = reader.page.locator("main > :not(#notes)").all_inner_texts()
    assert not re.search("[ρλβε‖]", " ".join(story))
    expect(reader.page.locator("main > :not(#notes) math:visible")).to_have_count(0)
    expect(reader.page.get_by_role("radio", name="Released code")).to_have_count(0)
    reader.choose("Graduate")
    assert "ρ = 0.01" in reader.page.inner_text("#filter")
    expect(reader.page.locator("#train-table")).to_contain_text("0.0189 ± 0.0151")
    # It was hidden when its result came, and must still be drawn at full width.
    assert reader.page.locator("#attack-population .drawing > svg").first.bounding_box()["width"] > 600


def test_pointing_at_a_bar_or_using_the_keys_names_its_columns(reader, in_cpython):
    reader.open(ready=False)
    blocks = in_cpython("study.load").values["filter"]["contents"][1]
    chart = reader.page.locator("#filter .panel > svg").nth(1)
    chart.locator("rect").last.hover()
    expect(reader.page.locator("#block")).to_contain_text(blocks[-1]["weights"][0][1])
    assert "is held back" in reader.page.inner_text("#block")
    chart.press("Home")
    expect(reader.page.locator("#block")).to_contain_text(blocks[0]["weights"][0][1])
    assert "passes" in reader.page.inner_text("#block")
