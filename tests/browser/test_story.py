"""The dots that run through the story, against CPython."""

import gzip

import pytest
from playwright.sync_api import expect

PLACES = "dots => dots.map(dot => parseFloat(dot.getAttribute('cx')))"


def places(page, figure):
    dots = [f"#{figure} .strip.{side} circle:not(.spare)" for side in ("group", "others")]
    return [page.locator(side).evaluate_all(PLACES) for side in dots]


def drawn(figure):
    return [pytest.approx(strip.places, abs=0.11) for strip in figure.strips.strips]


def without_python(reader):
    reader.page.route("**/runtime-*/**", lambda route: None)
    reader.page.goto(reader.address, wait_until="domcontentloaded")
    reader.page.wait_for_selector("html[data-typeface]")
    return reader.page


def test_the_first_paint_is_light_and_asks_for_no_typeface(reader, built):
    assert len(gzip.compress((built / "index.html").read_bytes())) < 80_000
    reader.page.route("**/main.js", lambda route: None)
    reader.page.goto(reader.address, wait_until="domcontentloaded")
    expect(reader.page.locator("#problem-strips .tally").first).to_contain_text("flagged")
    assert [request.url for request in reader.requests if request.resource_type == "font"] == []


def test_the_problem_works_before_python(reader, in_cpython):
    page, expected = without_python(reader), in_cpython("problem.idle").values
    for seen in "off", "on":
        page.get_by_role("checkbox", name="Let the model see the private column").set_checked(seen == "on")
        model = expected["models"][seen]
        assert places(page, "problem-strips") == model["places"]
        for index in 0, 4, -1:
            reader.drag(index, "Cut-off")
            stop = model["stops"][index]
            assert page.locator("#problem-strips .tally").all_inner_texts() == stop["tallies"]
            assert reader.table("problem-strips") == stop["table"]
            short = sum(place < stop["line"] for side in model["places"] for place in side)
            assert page.locator("#problem-strips .short").count() == short
    page.locator("#problem-strips .others circle").nth(99).hover(force=True)
    row = expected["details"]["on"][1][99]
    expect(page.locator("#followed .score")).to_have_text(row["score"])
    expect(page.locator("#followed li").first).to_contain_text(row["reasons"][0][0])
    assert "not flagged" in page.inner_text("#followed .verdict")
    reader.drag(0, "Cut-off")
    assert "so flagged" in page.inner_text("#followed .verdict")
    assert page.get_attribute("html", "data-engine") == "loading"
    faces = page.evaluate(
        "document.fonts.ready.then(all => [...all].map(face => [face.family, face.status]))"
    )
    assert {"Story Serif", "Story Sans"} <= {name.strip('"') for name, state in faces if state == "loaded"}


def test_the_dots_travel_unless_the_reader_asks_for_calm(new_reader, in_cpython):
    page = without_python(new_reader(reduced_motion="no-preference"))
    models = in_cpython("problem.idle").values["models"]
    page.evaluate("document.querySelector('[data-setting=see-private]').click()")
    assert places(page, "problem-strips") != models["on"]["places"]
    page.wait_for_timeout(1200)
    assert places(page, "problem-strips") == models["on"]["places"]


def test_another_table_moves_the_dots_and_any_bar_shows_its_own(reader, in_cpython):
    page = reader.open().page
    reader.drag(3, "Cut-off")
    reader.pick_table("COMPAS")
    expect(page.locator(":is(#problem, #filter) [data-stale]")).to_have_count(0)
    problem, blocks = (in_cpython(f"{name}.idle", table="compas") for name in ("problem", "filter"))
    assert reader.table("problem-strips") == problem.values["models"]["off"]["stops"][3]["table"]
    assert places(page, "problem-strips") == drawn(problem.figures["problem-strips"])
    assert places(page, "filter-held") == drawn(blocks.figures["filter-held"])
    page.locator(".panel > svg").nth(1).press("End")
    last = blocks.values["details"][1][-1]
    expect(page.locator("#block .pull b")).to_have_text([text for text, _ in last["pulls"]])
    assert places(page, "block") == [pytest.approx(side, abs=1) for side in last["places"]]
