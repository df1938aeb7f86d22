"""The dots that run through the story, against CPython."""

import gzip

import pytest
from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import BUTTONS, PATIENCE

LOG_JOBS = """async () => {
    const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
    const { engine } = await import(new URL(`${scripts}python.js`, location.href));
    const [run, measure] = [engine.run, performance.measure];
    window.log = [];
    performance.measure = (name, ...rest) => log.push(name) && measure.call(performance, name, ...rest);
    // The attack is pressed just as the sweep's sequel begins.
    engine.run = (job, ...rest) => {
        if (log.push(job) === 3) setTimeout(() => document.querySelector("#attack .run").click());
        return run(job, ...rest);
    };
}"""
WORDS = """(table) => {
    document.documentElement.dataset.table = table;
    const count = (part, kinds) => [...part.querySelectorAll(kinds)].filter((node) => node.offsetParent)
        .flatMap((node) => node.innerText.match(/\\S*\\w\\S*/g) ?? []).length;
    const parts = document.querySelectorAll(".opening, main > section:not(.folded, #credits)");
    const prose = "h1, h2, .lead, :scope > p, :scope > * > li";
    return Object.fromEntries([...parts].map((part) =>
        [part.id, count(part, part.id === "methods" ? prose : `${prose}, h3, figcaption, .finding`)]));
}"""
PLACES = "dots => dots.map(dot => parseFloat(dot.getAttribute('cx')))"


def places(page, figure):
    dots = [f"#{figure} .strip.{side} circle" for side in ("group", "others")]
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


def settled(page, section):
    expect(page.locator(f"#{section} [aria-busy=true]")).to_have_count(0, timeout=PATIENCE)


def cells(figure):
    return [[in_plain(cell) for cell in row] for row in figure.table]


def test_train_moves_the_dots_from_the_ordinary_model_to_the_new_one(reader, in_cpython):
    page = reader.open().page
    assert places(page, "train-strips") == places(page, "problem-strips")
    reader.press(BUTTONS["train"])
    figure = in_cpython("train.run").figures["train-strips"]
    assert places(page, "train-strips") == drawn(figure)
    assert reader.table("train-strips") == cells(figure)


def test_a_sequel_follows_its_measure_gives_way_to_a_press_and_then_ends(reader, in_cpython):
    page = reader.open().page
    page.evaluate(LOG_JOBS)
    reader.press(BUTTONS["sweep"])
    for section in "attack", "sweep":
        expect(page.locator(f"#{section}")).to_have_attribute("data-state", "done")
        settled(page, section)
    log = page.evaluate("log")
    assert log[:6] == [
        "sweep.run",
        "dicpf:sweep",
        "to_the_end.run",
        "study.pause",
        "attack.run",
        "dicpf:attack",
    ]
    assert sorted(log[6:]) == ["pattern.run", "to_the_end.run"]
    expected = in_cpython("to_the_end.run", before=in_cpython("sweep.run").values).figures
    for name in "sweep-finished", "sweep-squares":
        assert reader.table(name) == cells(expected[name])
    group, others = (int(row[2]) / int(row[1]) for row in reader.table("attack-strips")[1:])
    assert others < 0.1 < 0.6 < group
    assert "beats luck" in reader.finding("attack-strips")


def test_the_coins_follow_their_slider_before_python(reader, in_cpython):
    page = without_python(reader)
    for stop, name in (0, "2"), (-1, "44"):
        reader.drag(stop, "Answers flipped")
        figure = in_cpython("flips.idle").values["details"][name]["repair-answers"]
        expect(page.locator("#repair-answers td")).to_have_text(
            [cell for row in figure["table"][1:] for cell in row[1:]]
        )


def test_the_repair_ends_on_income_and_another_table_clears_it(reader, in_cpython):
    page = reader.open("?table=compas&flipped=12").page
    reader.press("Train on coin flips")
    expected = in_cpython("repair.run", table="compas", flipped="12").figures
    assert reader.table("repair-strips") == cells(expected["repair-strips"])
    settled(page, "repair")
    assert reader.table("repair-board")[-1] == cells(expected["repair-board"])[-1]
    assert len(reader.table("repair-board")) == len(reader.table("income-board")) == 6
    on_income = in_cpython("repair.run", table="income", flipped="12").figures
    assert reader.table("income-board")[-1] == cells(on_income["repair-board"])[-1]
    reader.drag(0, "Answers flipped")
    with page.expect_download() as saved:
        page.locator("#repair-answers [data-action=csv]").click()
    assert saved.value.suggested_filename == "repair-answers-compas-flipped-2-seed-0.csv"
    reader.pick_table("Credit")
    expect(page.locator("#income-board tbody tr")).to_have_count(2)


def test_stills_are_images_that_only_readers_without_scripts_fetch(new_reader):
    scripted = new_reader()
    without_python(scripted).locator("#repair-board .drawing").scroll_into_view_if_needed()
    assert [request.url for request in scripted.requests if "/chart-" in request.url] == []
    page = new_reader(java_script_enabled=False).open(ready=False).page
    widths = page.locator("#repair img").evaluate_all("images => images.map(image => image.naturalWidth)")
    assert len(widths) == 3
    assert all(widths)


def test_general_keeps_to_its_word_budget_on_every_table(new_reader):
    """Without scripts every result is on show, so this counts the findings too, as after every press."""
    page = new_reader(java_script_enabled=False).open(ready=False).page
    for table in "crime", "credit", "compas", "income", "own":
        words = page.evaluate(WORDS, table)
        assert 0 < words.pop("methods") <= 170
        assert 1000 < sum(words.values()) <= 2400 - 170, (table, words)
