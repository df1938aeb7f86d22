"""The jobs that open a reader's file."""

import json

import numpy as np
import pytest

from bench.made_up_files import as_csv, as_xlsx, made_up_rows
from dicpf.cli import main
from dicpf.datasets import dictionaries
from dicpf.errors import DicpfError
from dicpf.files import Choices, prepare, read
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

CHOICES = {"outcome": "outcome", "private": "private"}


class Page:
    def __init__(self):
        self.session, self.file, self.opening = Session(), 0, "0.01"

    def start(self, job, payload=None, **own):
        settings = {"table": "own", "file": str(self.file), "own": {"name": "a", "options": {}} | own}
        settings["strictness"] = self.opening
        return find(job)(Request(self.session, settings, payload))

    def run(self, job, payload=None, **own):
        *_, last = self.start(job, payload, **own)
        return json.loads(json.dumps(message(last), allow_nan=False))["values"]

    def use(self, rows, number, **choices):
        self.run("own_file.read", as_csv(rows), number=number)
        learned = self.run("own.learn", sheet=number, number=number, choices=CHOICES | choices)
        self.opening, self.loosened = learned["opening"], learned["loosened"]
        self.file = number
        self.run("own.adopt")
        return self.run("own.train")["record"]


@pytest.mark.parametrize("offices", [2, 10])
def test_the_page_learns_the_command_lines_dictionaries(offices):
    page, rows = Page(), made_up_rows(200, 5)
    record = page.use(rows, 1, offices=offices)
    table = prepare(read(as_csv(rows), "a"), Choices(**CHOICES, offices=offices)).table
    assert np.array_equal(page.session.study("own", 0).dictionaries, dictionaries.for_table(table))
    assert (record["rows"], record["features"], len(record["blocks_passed"])) == (200, 5, offices)
    assert record["penalty"] == page.session.study("own", 0).penalty


def test_the_download_agrees_with_the_command_line(tmp_path, capsys):
    rows = made_up_rows(400, 20)
    record = Page().use(rows, 1)
    (tmp_path / "a.csv").write_bytes(as_csv(rows))
    main(["run", str(tmp_path / "a.csv"), "--label", "outcome", "--group", "private", "--json"])
    printed = json.loads(capsys.readouterr().out)
    shared = record.keys() - {"file", "reading", "choices", "notes"}
    assert shared > {"rows", "features", "blocks_passed", "gap", "error", "flag_no_one_error"}
    assert {key: record[key] for key in shared} == {key: printed[key] for key in shared}
    assert record["coins"]["gap"] > 0 and len(record["each_trial"]) == record["trials"]


def test_only_adopting_changes_the_table_in_use():
    page = Page()
    first = page.use(made_up_rows(200, 5), 1)
    with pytest.raises(DicpfError, match="empty"):
        page.run("own_file.read", b"", number=2, sheet=1)
    # These finish in Python, but the page has cancelled them and still shows number 1.
    page.run("own_file.read", as_csv(made_up_rows(120, 4)), number=3, sheet=1)
    page.run("own.learn", sheet=3, number=4, choices=CHOICES)
    page.run("own.adopt")
    assert page.run("own.train")["record"] == first
    assert "200 rows" in page.run("own_file.check", sheet=1, choices=CHOICES)["summary"]
    page.file = 4
    page.run("own.adopt")
    assert page.run("own.train")["record"]["rows"] == 120


@pytest.mark.parametrize(("features", "loosened"), [(5, True), (20, False)])
def test_the_slider_opens_at_the_first_draws_threshold(features, loosened):
    page = Page()
    record = page.use(made_up_rows(200, features), 1, offices=2)
    assert page.loosened == (float(page.opening) > 0.01) == loosened
    assert record["rho"] == page.session.study("own", 0).rho(float(page.opening))


def test_draws_stream_in_and_only_several_get_an_interval():
    page = Page()
    page.use(made_up_rows(200, 5), 1)
    shown = [update.figures["own-dots"] for update in page.start("own.train") if update.figures]
    assert [len(figure.table) - 1 for figure in shown] == list(range(1, 11))
    assert ["likely" in figure.finding for figure in shown] == [False] + [True] * 9


def test_old_files_are_let_go():
    page = Page()
    for number in range(1, 5):
        page.use(made_up_rows(60, 3, seed=number), number)
    shelf = page.session.shelf
    assert (list(shelf["own_file"].sheets), list(shelf["own"])) == ([4], [3, 4])
    with pytest.raises(DicpfError, match="Open it again"):
        page.run("own_file.check", sheet=1, choices=CHOICES)


@pytest.mark.parametrize("save", [as_csv, lambda rows: as_xlsx(one=rows)])
def test_reading_yields_all_the_way(save):
    *steps, _ = Page().start("own_file.read", save(made_up_rows(5000, 6)), number=1)
    shares = [step.progress for step in steps]
    assert all(0 <= share <= 1 for share in shares)
    assert np.diff([0, *shares, 1]).max() < 0.15


def test_a_doubt_becomes_a_question_with_answers_that_work():
    page, book = Page(), as_xlsx(one=made_up_rows(60, 3), two=made_up_rows(70, 3))
    asked = page.run("own_file.read", book, number=1)
    sheets = [
        page.run("own_file.read", book, number=2, options={asked["option"]: each})
        for each in asked["answers"]
    ]
    assert [values["sheet"]["rows"] for values in sheets] == [60, 70]


def test_every_dropped_row_is_named():
    page, rows = Page(), made_up_rows(200, 3)
    for row in rows[1:100:3]:
        row[-1] = ""
    page.run("own_file.read", as_csv(rows), number=1)
    (note,) = page.run("own_file.check", sheet=1, choices=CHOICES)["notes"]
    assert note["in_full"] == "Rows " + ", ".join(map(str, range(2, 101, 3)))


def test_a_row_is_rebuilt_under_its_number_in_the_preview():
    page, rows = Page(), made_up_rows(60, 3)
    rows[2][-1] = ""
    page.use(rows, 1)

    def shown(number):
        settings = {"table": "own", "file": "1", "learn-row": number}
        (update,) = find("rebuild.idle")(Request(page.session, settings))
        return update.values["row"], float(update.figures["rebuild-all"].table[1][1])

    firsts = [row[0] for row in rows[1:] if row[-1]]
    scaled = (np.array(firsts) - min(firsts)) / np.ptp(firsts)
    assert [shown(number) for number in (2, 3, 61)] == [
        (number, pytest.approx(scaled[place], abs=1e-3)) for number, place in ((2, 0), (4, 1), (61, -1))
    ]
