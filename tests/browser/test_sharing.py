"""Links and downloads."""

import csv
import io
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from dicpf.figures.words import in_plain
from reader import BUTTONS

# Links in format 1 must keep working in every release. Never edit this one; add another.
FORMAT_1 = "?v=1&level=undergraduate&table=compas&strictness=0.03&mode=released&seed=7#train"


def test_a_kept_link_gives_its_result(reader, in_cpython):
    reader.open(FORMAT_1).press(BUTTONS["train"])
    expected = in_cpython("train.run", table="compas", strictness="0.03", mode="released", seed=7)
    assert reader.finding("train-dots") == in_plain(expected.figures["train-dots"].finding)
    expect(reader.page.get_by_role("radio", name="Undergraduate", exact=True)).to_be_checked()
    expect(reader.page.locator("#notice")).to_be_hidden()


def test_the_address_follows_the_controls_and_gives_the_same_result_elsewhere(new_reader):
    sender = new_reader().open()
    sender.choose("Researcher")
    sender.pick_table("COMPAS")
    sender.drag(-4)
    sender.choose("Released code")
    sender.press(BUTTONS["train"])
    sender.page.get_by_role("button", name="Copy link").click()
    query = sender.page.evaluate("location.search")
    assert query == "?v=1&level=researcher&table=compas&strictness=0.05&mode=released&seed=0"
    receiver = new_reader().open(query)
    receiver.press(BUTTONS["train"])
    assert receiver.table("train-dots") == sender.table("train-dots")


@pytest.mark.parametrize(
    ("query", "said", "level"),
    [
        (
            "?v=1&level=graduate&seed=-1&strictness=7&table=<b>x",
            "seed=-1, strictness=7, table=<b>x",
            "graduate",
        ),
        ('?level=school&%E0%A4=%&"]=1#%', "was ignored", "school"),
        ("?v=9&level=graduate", "format that the page does not know", "general"),
        ("?v=1&level=school&table=own", "own file", "school"),
    ],
)
def test_a_mangled_link_opens_the_page_and_says_what_it_ignored(reader, query, said, level):
    reader.open(query, ready=False)
    expect(reader.page.locator("#notice")).to_contain_text(said)
    expect(reader.page.locator("html")).to_have_attribute("data-level", level)
    assert "This is the paper’s setting" in reader.finding("filter-panels")


def saved(reader, figure, kind):
    reader.page.wait_for_timeout(110)  # Chromium drops the eleventh download within a second
    with reader.page.expect_download() as download:
        figure.locator(f"[data-action={kind}]").click()
    return download.value.path().read_bytes()


COLOURS = """async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let coloured = 0;
    for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 40;
    return coloured;
}"""


def test_every_chart_downloads_as_an_image_and_as_csv(reader):
    reader.open("?level=researcher")
    for button in BUTTONS.values():
        reader.press(button)
    expect(reader.page.locator(".sequel[aria-busy=true]")).to_have_count(0, timeout=120_000)
    figures = reader.page.locator("figure:visible", has=reader.page.locator(".chart")).all()
    assert len(figures) >= 7
    for figure in figures:
        name = figure.get_attribute("id")
        rows = list(csv.reader(io.StringIO(saved(reader, figure, "csv").decode("utf-8-sig"))))
        assert len(rows) == figure.locator("tr").count(), name
        image = saved(reader, figure, "image")
        assert struct.unpack(">I", image[16:20])[0] > 2 * figure.bounding_box()["width"], name
        if name in ("filter-panels", "train-dots", "methods-rows"):
            assert reader.page.evaluate(COLOURS, list(image)) > 1000, name
        if name == "train-dots":
            assert [row[:-2] for row in rows] == reader.table(name)


@pytest.mark.parametrize(("name", "mark"), [("problem-strips", "circle"), ("filter-panels", "rect")])
def test_dots_and_panels_save_as_svg_without_their_caption(reader, name, mark):
    figure = reader.open(ready=False).page.locator(f"#{name}")
    drawing = ElementTree.fromstring(saved(reader, figure, "svg"))
    assert len(drawing.findall(f"{{*}}svg//{{*}}{mark}")) == figure.locator(f".chart {mark}").count() > 100
    written = " ".join(text.text for text in drawing.findall("{*}text"))
    assert figure.locator(".chart p b").first.inner_text() in written
    assert figure.locator("figcaption").inner_text() not in written
    reader.wait_for_python()


def saved_as(reader, figure, kind):
    with reader.page.expect_download() as download:
        reader.page.locator(f"#{figure} [data-action={kind}]").click()
    return download.value


def test_a_file_names_the_table_and_settings_that_it_was_drawn_with(reader):
    reader.page.add_init_script(
        """window.written = [];
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (word, ...place) {
            written.push(word);
            fillText.call(this, word, ...place);
        };"""
    )
    reader.open("?table=compas&seed=7").press(BUTTONS["train"])
    reader.drag(-1)
    stem = "train-dots-compas-strictness-0.01-mode-described-seed-7-out-of-date"
    settings = "strictness 0.01, mode described, seed 7, out of date"
    table = saved_as(reader, "train-dots", "csv")
    assert table.suggested_filename == f"{stem}.csv"
    rows = csv.DictReader(io.StringIO(table.path().read_text(encoding="utf-8-sig")))
    assert {(row["Data"], row["Settings"]) for row in rows} == {("COMPAS", settings)}
    assert saved_as(reader, "train-dots", "image").suggested_filename == f"{stem}.png"
    assert f"Data: COMPAS · {settings}" in " ".join(reader.page.evaluate("written"))
    saved_as(reader, "filter-panels", "image")
    assert "held back" in " ".join(reader.page.evaluate("written"))


def test_before_python_nothing_passes_for_the_linked_table(reader):
    reader.page.route("**/pyodide.asm.wasm", lambda route: None)
    page = reader.open("?table=credit", ready=False).page
    expect(page.locator("[data-fact=row_count]").first).to_have_text("20,000")
    expect(page.locator("[data-for=crime]:visible")).to_have_count(0)
    caption = page.locator("#filter-panels figcaption")
    assert "still Crime" in caption.evaluate("node => getComputedStyle(node, '::after').content")
    name = saved_as(reader, "filter-panels", "csv").suggested_filename
    assert name == "filter-panels-crime-strictness-0.01-out-of-date.csv"


def test_on_a_phone_the_bar_stays_in_reach_and_a_link_leads_to_where_the_reader_is(new_reader):
    page = new_reader(viewport={"width": 360, "height": 640}).open("#filter", ready=False).page
    expect(page.locator("#filter h2")).to_be_in_viewport()
    page.wait_for_selector("#strictness[aria-valuetext]")
    page.locator("#attack .run").evaluate("button => button.scrollIntoView({ block: 'center' })")
    share = page.get_by_role("button", name="Copy link")
    for control in share, page.locator("#table"), *page.locator(".levels label").all():
        expect(control).to_be_in_viewport(ratio=1)
        assert control.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 12
    share.click()
    assert page.evaluate("location.hash") == "#attack"
