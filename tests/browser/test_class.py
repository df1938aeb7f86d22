"""The exercises, saved answers and lesson links, as a class would use them."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from dicpf.builder import classroom
from dicpf.datasets import dictionaries, tables
from dicpf.evaluation.study import Study
from dicpf.figures.words import in_plain
from dicpf.worker.exercises import EXERCISES
from reader import BUTTONS, PATIENCE, Reader

# Format 1 must keep working in every release. Never edit these; add others.
ANSWERS_1 = {
    "dicpf:/fair/:answers:1:blocks.total": "76",
    "dicpf:/fair/:answers:1:gap.against": "worse",
    "dicpf:/fair/:answers:1:gap.written": 'None, but it is "useless".\nSo no.',
}
LESSON_1 = "?v=1&level=general&table=crime&lesson=filter.attack.class"
NOT_OURS = {"dicpf:/fair/:answers:2:blocks.total": "{newer}", "dicpf:/other/:answers:1:lazy.attack": "50"}
PRESSES = {"train.run": BUTTONS["train"], "attack.run": BUTTONS["attack"], "leak.run": "Read the pattern"}
PRESSES |= {"lab.run": "Try these settings", "defend.run": "Add the noise", "learn.run": "Start learning"}
PRESSES |= {"repair.run": "Train on coin flips", "meanings.idle": "Flags mean the same"}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(reader, name):
    return reader.page.locator(f"#exercise-{name}")


def stored(reader):
    return reader.page.evaluate("({ ...localStorage })")


def shown(reader):
    return reader.page.locator("main > section:visible").evaluate_all("all => all.map(one => one.id)")


def check(form, said):
    button(form, "Check my answers").click()
    expect(form.locator(".summary")).to_contain_text(said, timeout=PATIENCE)


def downloaded(reader):
    with reader.page.expect_download() as download:
        button(reader.page, "Download my answers").click()
    return list(csv.reader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def do_the_steps(reader, exercise):
    if exercise.id == "corners":
        for square in reader.page.locator("[data-corner]").all():
            square.click()
            expect(square).to_contain_text("gap")
    elif exercise.job in PRESSES:
        reader.press(PRESSES[exercise.job])


def test_every_exercise_sets_up_and_accepts_the_key_from_cpython(reader, edition):
    page = reader.open("?level=researcher&mode=released&leak-hidden=shuffled&lab-steps=1").page
    check(field(reader, "lazy"), "no run of yours")
    reader.press(BUTTONS["train"])
    check(field(reader, "gap"), "other settings")
    for number, (name, exercise) in enumerate(EXERCISES.items(), start=1):
        form, table = field(reader, name), tables.load(exercise.needs["table"].replace("crime", edition))
        button(form, "Set this up").click()
        expect(page.locator(f"#{exercise.section} .slip")).to_be_in_viewport()
        reader.wait_for_python()
        do_the_steps(reader, exercise)
        button(page, f"Back to exercise {number}").click()
        expect(form.locator("[name]").first).to_be_focused()
        key = classroom.key(exercise, Study(table, dictionaries.for_table(table)))
        for question in exercise.questions:
            box = form.locator(f"[name={question.id}]")
            if question.options:
                box.select_option(label=in_plain(key[question.id]))
            else:
                box.fill(key[question.id].replace(".", ","))
        check(form, "All correct.")
    field(reader, "gap-bars").fill("99")
    expect(field(reader, "gap-bars-verdict")).to_be_empty()
    check(field(reader, "gap"), "2 of 3 right")


def test_the_bars_that_an_exercise_reads_are_shown_at_its_level(reader):
    page = reader.open("#class", ready=False).page
    button(field(reader, "gap"), "Set this up").click()
    expect(page.locator("#train-rates")).to_be_visible()


def test_kept_answers_load_two_tabs_share_them_and_clearing_spares_all_else(reader):
    reader.open("worksheet.html", ready=False)
    reader.page.evaluate("kept => Object.assign(localStorage, kept)", ANSWERS_1 | NOT_OURS)
    reader.open("#class", ready=False)
    for key, text in ANSWERS_1.items():
        expect(field(reader, key.split(":")[-1].replace(".", "-"))).to_have_value(text)
    expect(field(reader, "lazy-attack")).to_have_value("")
    expect(reader.page.locator("#class-saving")).to_contain_text("format that this page does not know")
    other = Reader(reader.page.context, reader.address).open("#class", ready=False)
    field(other, "lazy-written").fill("=1+1")
    field(reader, "lazy-attack").fill("49,6")
    expect(field(reader, "lazy-written")).to_have_value("=1+1")
    rows = downloaded(reader)
    assert next(row for row in rows if row[-1] == "1:blocks.total") == [
        "2. Count the blocks",
        "How many blocks pass before you drag?",
        "76",
        "",
        "",
        "0",
        "1:blocks.total",
    ]
    assert {"'=1+1", "49,6", "More often", 'None, but it is "useless".\nSo no.'} < {row[2] for row in rows}
    button(reader.page, "Clear my answers…").dblclick()
    reader.page.keyboard.press("Enter")
    assert len(stored(reader)) == len(ANSWERS_1 | NOT_OURS) + 2
    button(reader.page, "Clear my answers…").click()
    button(reader.page, "Yes, clear them").click()
    expect(field(other, "blocks-total")).to_have_value("")
    assert stored(reader) == NOT_OURS


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException(); } })",
        "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage[n] = 'x'.repeat(n); } catch {}",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_it_says_so_and_still_works(reader, fault):
    reader.page.add_init_script(fault)
    reader.open("#class", ready=False)
    field(reader, "blocks-total").fill("1")
    expect(reader.page.locator("#class-saving")).to_contain_text("cannot save")
    check(field(reader, "blocks"), "0 of 2 right")
    assert ["1", "Not yet. Look again, or try the hint."] in [row[2:4] for row in downloaded(reader)]


def test_a_kept_lesson_link_shows_its_sections_and_the_rest_stay_in_reach(reader):
    page = reader.open(LESSON_1).page
    assert shown(reader) == ["filter", "attack", "class", "credits"]
    expect(page.locator(".exercise:visible .number")).to_have_text(["2", "4"])
    page.locator("#attack a[href='#leak']:visible").first.click()
    expect(page.locator("#leak h2")).to_be_in_viewport()
    reader.pick_table("COMPAS")
    button(page, "Show the whole page").click()
    assert set(shown(reader)) == {*classroom.SECTIONS, "further", "credits"}
    expect(page.locator("#train-dots .finding")).to_contain_text("45.7%")
    page.wait_for_url(lambda address: "lesson" not in address)
    page.get_by_text("For teachers: make a lesson link").click()
    page.locator("#class-builder [value=glossary]").uncheck()
    page.goto(page.get_by_label("Lesson link", exact=True).input_value())
    expect(page.locator(".lesson")).to_be_visible()
    assert shown(reader) == [*classroom.PLANNED[:-1], "credits"]
    expect(page.locator("#exercise-gap")).to_be_visible()
    expect(page.get_by_role("combobox", name="Data", exact=True)).to_have_value("compas")


def test_a_mangled_lesson_is_ignored_and_lost_exercises_can_be_fetched_again(reader):
    cards = re.compile(r"exercises-\w+\.html")
    reader.page.route(cards, lambda route: route.abort())
    reader.open("?v=1&lesson=filter.tra#class", ready=False)
    expect(reader.page.locator("#notice")).to_contain_text("ignored: lesson=filter.tra")
    assert set(classroom.SECTIONS) < set(shown(reader))
    expect(reader.page.locator("#exercises")).to_contain_text("could not be downloaded")
    reader.page.unroute(cards)
    button(reader.page, "Try again").click()
    expect(reader.page.locator(".exercise:visible")).to_have_count(9)
    reader.errors.clear()


def test_the_questions_read_without_javascript(new_reader):
    reader = new_reader(java_script_enabled=False).open(ready=False)
    reader.page.locator("#class summary").click()
    reader.page.get_by_role("link", name="printable worksheet").click()
    expect(reader.page.locator("article:visible")).to_have_count(9)
    reader.choose("Researcher")
    expect(reader.page.locator("article:visible")).to_have_count(len(EXERCISES))
