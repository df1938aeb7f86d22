"""The lab's jobs and figures, in CPython."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicpf import methods
from dicpf.datasets import dictionaries
from dicpf.errors import DicpfError
from dicpf.evaluation.measures import Estimate
from dicpf.evaluation.study import Study
from dicpf.figures import lab_corners
from dicpf.figures.chart import Area, Dots, Label
from dicpf.figures.lab import beats
from dicpf.figures.words import in_plain
from dicpf.methods.method import SHARE, Access, Method
from dicpf.worker import lab
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session
from made_up import made_up_study


class Page:
    """Sends the earlier tries back with each job, as the page does."""

    def __init__(self, study):
        self.session, self.records = Session(), "[]"
        self.session.add("crime", study.table, study.dictionaries)

    def updates(self, job, **chosen):
        named = {name.replace("_", "-"): value for name, value in chosen.items()}
        return list(find(job)(Request(self.session, named | {"lab-records": self.records})))

    def run(self, job="lab.run", **chosen):
        last = self.updates(job, **chosen)[-1]
        self.records = last.values.get("records", self.records)
        return last


def labels(update):
    return [
        in_plain(mark.text) for mark in update.figures["lab-chart"].chart.marks if isinstance(mark, Label)
    ]


def assert_fit_to_show(update):
    sent = message(update)
    json.dumps(sent, allow_nan=False)
    assert not re.search(r"\b(nan|inf)\b", json.dumps(sent["figures"]), re.IGNORECASE)
    chart = update.figures["lab-chart"].chart
    for dots in (mark for mark in chart.marks if isinstance(mark, Dots)):
        assert all(0 <= chart.x.place(x) <= 1 for x in dots.x)
        assert all(0 <= chart.y.place(y) <= 1 for y in dots.y)


@pytest.fixture(scope="module")
def small():
    return made_up_study()


def test_on_the_authors_files_it_takes_both_and_no_curve_matches_the_paper(authors):
    page = Page(Study(authors, dictionaries.for_table(authors)))
    for name, prompt in lab_corners.PROMPTS.items():
        assert page.run("lab.idle").figures["lab-corners"].finding == prompt
        last = page.run(lab_corner=name)
    gaps = {name: corner["gap"] for name, corner in last.values["corners"].items()}
    assert gaps == pytest.approx({"both": 0, "penalty": 0.145, "filter": 0.52, "neither": 0.53}, abs=0.015)
    assert last.values["answer"] == "both"
    assert re.search("takes both.*error rises.*no one is flagged", last.figures["lab-corners"].finding)
    assert "no bound" in last.figures["lab-groups"].finding
    traced = page.run("lab_curves.run")
    assert [traced.values["curves"]["no access"]["4"][key] for key in ("gap", "error")] == pytest.approx(
        [0.3, 0.116], abs=0.01
    )
    assert "No point on any" in traced.figures["lab-access"].finding
    assert {"1", "2", "3, 4"} <= set(labels(traced))
    assert traced.values["curves"]["coin flips by share"]["15"]["gap"] < 0.15
    for method in methods.share_methods():
        followed = page.run("lab_curves.run", lab_curve=method.title.lower().replace(" ", "-"))
        assert [text.partition(",")[0] for text in labels(followed) if "flagging" in text] == [method.title]
        assert sum(isinstance(mark, Area) for mark in followed.figures["lab-chart"].chart.marks) == 1
    wild = page.run(lab_steps="1")
    assert "5↑" in labels(wild)
    assert "Above 1, it says nothing" in wild.figures["lab-groups"].finding
    assert "says nothing" not in page.run().figures["lab-groups"].finding


@pytest.mark.parametrize(
    ("gaps", "answer", "words"),
    [
        ((0, 0.2, 0.3, 0.4), "both", "takes both"),
        ((0, 0.01, 0.3, 0.4), "penalty", "caution alone"),
        ((0, 0.3, 0.01, 0.4), "filter", "the test alone"),
        ((0, 0.01, 0.01, 0.4), "either", "either one"),
        ((0.2, 0.3, 0.3, 0.4), "nothing", "stays open"),
        ((0, 0, 0, 0.001), None, "hardly any gap"),
        ((np.nan,) * 4, None, "no test row"),
    ],
)
def test_the_corners_sentence_follows_the_gaps(gaps, answer, words):
    spots = {name: Estimate(gap, 0, 0.2, 0) for name, gap in zip(lab_corners.PROMPTS, gaps, strict=True)}
    assert lab_corners.closer(spots) == answer
    assert words in in_plain(lab_corners.finding(spots))
    assert "rises" not in lab_corners.finding(spots)


def test_beating_the_paper():
    paper = Estimate(0.02, 0, 0.13, 0)
    found = [beats(Estimate(gap, 0, error, 0), paper) for gap in (0.01, 0.03) for error in (0.12, 0.14)]
    assert found == ["both", "gap", "error", "neither"]
    assert beats(Estimate(np.nan, 0, 0.1, 0), paper) is None


def test_marks_are_numbered_and_only_the_latest_are_kept(small, monkeypatch):
    monkeypatch.setattr(lab, "KEPT", 3)
    page = Page(small)
    for _ in range(5):
        last = page.run(strictness="none")
    assert [row[0][:6] for row in last.figures["lab-tries"].table[1:]] == ["Try 5:", "Try 4:", "Try 3:"]
    assert "3, 4, 5" in labels(last)
    assert page.run("lab.idle").figures == last.figures


def test_only_the_curves_that_a_setting_moves_are_traced_again(small):
    page = Page(small)

    def traced(**chosen):
        return sum(bool(update.figures) for update in page.updates("lab_curves.run", **chosen)) - 1

    assert [traced(), traced(), traced(seed=1), traced(seed=1, strictness="none")] == [6, 0, 2, 2]
    assert [row[1] == "…" for row in page.run().figures["lab-access"].table[1:]] == [0, 1, 1, 1, 0, 0]


def test_a_method_that_is_not_linear_joins_the_lab_by_one_entry(small, monkeypatch):
    def extremes(rows):
        return np.abs(rows[:, 0] - 0.5)

    toy = Method("toy", "Toy", "Flags extremes.", Access.NONE, SHARE, lambda trial: trial.by_share(extremes))
    monkeypatch.setattr(methods, "METHODS", (*methods.METHODS, toy))
    traced, table = Page(small).run("lab_curves.run", lab_curve="toy"), small.table
    scores, trains = extremes(table.features), table.shuffles[:20, : table.train_rows]
    flags = scores[table.tests[:20]] > np.sort(scores[trains])[:, [-19]]  # a tenth of 180 rows are above it
    expected = (flags != table.labels[table.tests[:20]]).mean()
    assert traced.values["curves"]["toy"]["10"]["error"] == pytest.approx(expected)
    assert any(text.startswith("Toy") for text in labels(traced))


def test_with_no_passing_block_a_try_is_refused_and_four_curves_remain(small):
    page = Page(small)
    with pytest.raises(DicpfError, match="Loosen the test"):
        page.run(strictness="0")
    traced = page.run("lab_curves.run", strictness="0")
    assert [row[0] for row in traced.figures["lab-access"].table if row[1] == "no model"] == [
        "Passing blocks",
        "Third party",
    ]
    assert_fit_to_show(traced)


def test_a_group_with_no_test_row_leaves_no_mark(small):
    table = small.table
    shuffles = np.tile(np.arange(len(table.labels)), (len(table.shuffles), 1))  # the group comes first
    page = Page(Study(replace(table, shuffles=shuffles), small.dictionaries))
    page.run("lab_curves.run", strictness="none")
    last = page.run(strictness="none")
    assert (last.values["gap"], labels(last)) == (None, ["Flag no one"])
    assert "gap undefined" in last.figures["lab-chart"].finding
    assert_fit_to_show(last)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    shape=st.tuples(st.sampled_from([120, 240]), st.integers(2, 12), st.integers(2, 10)),
    group_share=st.sampled_from([0.03, 0.3, 0.8]),
    strictness=st.sampled_from(["0.05", "0.1", "none"]),
    penalty=st.sampled_from(["0", "0.01", "5", "1000"]),
    steps=st.sampled_from(["converge", "1", "100"]),
    intercept=st.sampled_from(["on", "off"]),
    rule=st.sampled_from(list(lab.RULES)),
)
def test_any_settings_on_any_table_can_be_shown(
    shape, group_share, strictness, penalty, steps, intercept, rule
):
    study = made_up_study(*shape, group_share=group_share)
    page = Page(study)
    assert_fit_to_show(page.run("lab_curves.run", strictness=strictness))
    if study.blocks.passing(Request(page.session, {"strictness": strictness}).rho).any():
        chosen = {"lab_penalty": penalty, "lab_steps": steps, "lab_intercept": intercept, "lab_rule": rule}
        assert_fit_to_show(page.run(strictness=strictness, **chosen))
