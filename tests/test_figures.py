"""The first demos' sentences and charts stay true, and free of NaN, on any table and setting."""

import csv
import json
import re
from collections import deque
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicpf.datasets.tables import cited
from dicpf.errors import NoBlockError
from dicpf.evaluation.experiments import Attacked
from dicpf.evaluation.exposure import Exposure
from dicpf.evaluation.measures import score
from dicpf.evaluation.runs import Outcome
from dicpf.figures import attack, printed, train, words
from dicpf.figures.words import threshold
from dicpf.paper import TABLES
from dicpf.table import Wording
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session
from made_up import made_up_study


def run(study, job, **chosen):
    session = Session()
    session.add("own", study.table, study.dictionaries)
    return deque(find(job)(Request(session, {"table": "own", **chosen})), 1)[0]


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.builds(made_up_study, st.integers(60, 99), st.integers(1, 6), st.integers(2, 6), st.integers(0, 99)),
    st.sampled_from(["described", "released"]),
    st.data(),
)
def test_every_job_gives_json_or_a_plain_refusal(study, mode, data):
    stop = data.draw(st.sampled_from(study.stops))
    for job in "study.load", "train.idle", "train.run", "sweep.idle", "sweep.run", "attack.run":
        try:
            sent = json.dumps(
                message(run(study, job, strictness=threshold(stop), mode=mode)), allow_nan=False
            )
            assert not re.search(r"\bnan\b", sent)
        except NoBlockError:
            assert not study.blocks.passing(study.rho(stop)).any()


def test_undefined_gaps_are_counted_and_never_drawn_as_zero():
    study = made_up_study(group_share=0.01)
    missing = int((study.table.group[study.table.tests].sum(axis=1) == 0).sum())
    figure = run(study, "train.run", strictness="none").figures["train-dots"]
    assert missing
    assert f"leaves out {missing} of the 50 trials" in figure.finding
    assert [row[1] for row in figure.table].count("undefined") == missing
    assert len(figure.chart.marks[0].x) == 50 - missing


def test_the_finding_follows_the_flags():
    table = made_up_study().table
    labels, group = table.labels[table.tests], table.group[table.tests]
    none, perfect, wrong = (score(flags, labels, group=group) for flags in (labels & False, labels, ~labels))
    outcomes = [Outcome(one, {"do_nothing": none, "ordinary": perfect}, []) for one in (none, perfect, wrong)]
    findings = [train.figures(table, none, outcome)["train-dots"].finding for outcome in outcomes]
    assert re.search("about the same.*All 50 models flag no one", findings[0])
    assert re.search(r"error is 0\.0%, better than", findings[1]) and "flag no one" not in findings[1]
    assert "100.0%, worse than" in findings[2]


def test_the_attack_says_when_there_is_nothing_to_attack():
    table = made_up_study().table
    for flag, who in (False, "no one"), (True, "everyone"):
        made = attack.figures(table, Exposure(table), Attacked(np.full(5, flag), [], []))
        assert f"flags {who}, so there is nothing to attack" in made["attack-bars"].finding


def test_users_words_reach_the_drawing_escaped():
    study = made_up_study(wording=Wording(group="<b>x</b>"))
    plot = json.dumps(message(run(study, "train.idle"))["figures"]["train-rates"]["plot"])
    assert "&lt;b&gt;x&lt;/b&gt;" in plot
    assert "<b>" not in plot


@pytest.mark.parametrize(
    ("name", "words_in_it"),
    [
        ("crime", "the smallest.*lower"),
        ("credit", "the smallest.*higher"),
        ("compas", "third smallest.*higher"),
    ],
)
def test_the_papers_rows_agree_with_its_tables(name, words_in_it, reference):
    rows = TABLES[name].values()
    with (reference / "paper_tables.csv").open(encoding="utf-8") as file:
        expected = [(*row[1:3], *map(float, row[3:])) for row in csv.reader(file) if row[0] == name]
    assert [astuple(row)[2:] for row in rows] == expected
    assert re.search(words_in_it, printed.figure(rows, cited()["flag_no_one_error"][name]).finding)


def test_thresholds_are_written_in_full():
    written = [words.threshold(rho) for rho in (3e-6, 0.0075, 0.1, 0.0021456, 10.0, 0, float("inf"))]
    assert written == ["0.000003", "0.0075", "0.1", "0.00215", "10", "0", "none"]
