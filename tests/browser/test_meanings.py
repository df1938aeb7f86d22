"""Which kind of fair, in Chromium, against CPython."""

from playwright.sync_api import expect

from dicpf.figures.words import in_plain


def assert_shows(reader, update):
    for name, figure in update.figures.items():
        expect(reader.page.locator(f"#{name} .finding")).to_have_text(
            in_plain(figure.finding), use_inner_text=True
        )
        assert reader.table(name) == [[in_plain(cell) for cell in row] for row in figure.table]


def test_buttons_and_sliders_give_cpythons_counts_on_any_table(reader, in_cpython):
    page = reader.open("?cut-group=0.7#meanings").page
    card = page.locator("#meanings .demo")
    expect(card).to_have_attribute("data-state", "done")
    assert_shows(reader, in_cpython("meanings.idle", **{"cut-group": "0.7"}))

    reader.pick_table("COMPAS")
    reader.press("Equal mistakes")
    expected = in_cpython("meanings.idle", table="compas", aim="mistakes")
    assert_shows(reader, expected)
    expect(card.locator(".reading")).to_have_text(
        [f"{float(cut):.2f}" for cut in expected.values["cuts"].values()]
    )
    expect(card.locator("[aria-pressed=true]")).to_have_text("Equal mistakes")

    for stop in 40, 30, 20, 10:
        reader.drag(stop, "Cut-off for the others")
    cuts = expected.values["cuts"] | {"cut-others": "0.2"}
    assert_shows(reader, in_cpython("meanings.idle", table="compas", **cuts))
    expect(card.locator("[aria-pressed=true]")).to_have_count(0)
    expect(card).not_to_have_attribute("data-stale", "")
