"""The exercises: judging, the answer key, and whether the model answers are true."""

import html
from collections import deque
from functools import cache
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicpf.builder import classroom
from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.evaluation.study import Study
from dicpf.figures.words import in_plain
from dicpf.office.dictionary import each_round
from dicpf.worker.exercises import EXERCISES
from dicpf.worker.exercises.questions import FRACTION, Question
from dicpf.worker.jobs import find
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

SHARE = Question("share", "", lambda run: run["truth"])
COUNT = Question("count", "", lambda run: run["truth"], "")


@cache
def study_of(name):
    table = tables.load(name)
    return Study(table, dictionaries.for_table(table))


@cache
def followed(name, edition, seed=0):
    table = EXERCISES[name].needs["table"]
    return classroom.follow(EXERCISES[name], study_of(edition if table == "crime" else table), seed)


@pytest.fixture(params=["authors", "crime"])
def each_edition(request):
    request.getfixturevalue(request.param)
    return request.param


@pytest.fixture
def job(edition):
    session = Session()
    for name in tables.BUNDLED:
        study = study_of(edition if name == "crime" else name)
        session.add(name, study.table, study.dictionaries)
    return lambda name, **given: deque(find(name)(Request(session, given)), 1)[0].values


def marks(checked):
    return {name: verdict["mark"] for name, verdict in checked["verdicts"].items()}


@pytest.mark.parametrize(
    ("typed", "mark"),
    [
        *((text, "right") for text in ("14.4", "14,4", "14.4%", " 14,4 % ", "14.5", "14.4 points", ".144")),
        *((text, "close") for text in ("14", "15.2%")),
        *((text, "wrong") for text in ("144", "0.144%", "−14.4", "0.14", "0")),
        *(
            (text, "blank")
            for text in ("", " ", "nan", "inf", "1e3", "14.4 or 20", "<b>", "1.4.4", "9" * 400)
        ),
    ],
)
def test_a_share_as_people_type_it(typed, mark):
    assert SHARE.judge(typed, {"truth": 0.14408}).mark == mark


def test_an_auc_is_written_as_the_page_writes_it():
    auc, run = Question("auc", "", lambda run: run["truth"], FRACTION), {"truth": 0.6934}
    assert auc.answer(run) == "0.693"
    typed = ("0,693", "69.3%", "0.69", "0.6")
    assert [auc.judge(text, run).mark for text in typed] == ["right", "right", "close", "wrong"]


def test_a_count_must_be_exact():
    typed = ("76", "76 blocks", "76.0", "75", "76.1", "76%")
    expected = ["right", "right", "right", "wrong", "wrong", "blank"]
    assert [COUNT.judge(text, {"truth": 76}).mark for text in typed] == expected


@pytest.mark.parametrize("typed", ["76,000", "76.000", "76k", "76 thousand", "76 m", "76 blocks or so k"])
def test_seventy_six_thousand_is_not_seventy_six(typed):
    assert COUNT.judge(typed, {"truth": 76}).mark != "right"
    assert COUNT.judge("1,993 communities", {"truth": 1993}).mark == "right"


@settings(derandomize=True)
@given(st.floats(0, 1), st.floats(0, 1))
def test_subtracting_rounded_figures_is_right_and_two_points_off_is_not(one, other):
    run, typed = {"truth": abs(one - other)}, abs(round(100 * one, 1) - round(100 * other, 1))
    assert SHARE.judge(f"{typed:.1f}", run).mark == "right"
    assert SHARE.judge(f"{typed + 2:.1f}", run).mark == "wrong"


@pytest.mark.parametrize("name", EXERCISES)
def test_the_printed_key_passes_the_check_and_nonsense_does_not(name, job, edition, built):
    exercise = EXERCISES[name]
    key = classroom.key(
        exercise, study_of(edition if exercise.needs["table"] == "crime" else exercise.needs["table"])
    )
    printed = html.unescape((built / "teacher.html").read_text(encoding="utf-8"))
    worksheet = html.unescape((built / "worksheet.html").read_text(encoding="utf-8"))
    for question in exercise.questions:
        assert f"{in_plain(question.text)}<td>{in_plain(key[question.id])}" in printed
        assert question.text.split("\x02")[0] in worksheet
        key[question.id] = {text: value for value, text in question.options.items()}.get(
            key[question.id], key[question.id]
        )
    assert exercise.model_answer[-30:] not in worksheet
    asked = {
        **exercise.setup,
        "exercise": name,
        "runs": [{"settings": exercise.setup, "values": followed(name, edition)}],
    }
    assert set(marks(job("check.run", **asked, answers=key)).values()) == {"right"}
    assert set(marks(job("check.run", **asked, answers=dict.fromkeys(key, "999"))).values()) == {"wrong"}


def test_the_key_gives_the_known_figures(authors):
    key = {name: classroom.key(EXERCISES[name], study_of("authors")) for name in ("blocks", "gap", "corners")}
    assert key["blocks"] == {"total": str(24 + 27 + 25), "tightest": str(4 + 6 + 5)}
    assert key["gap"]["lazy"] == f"{authors.labels[authors.tests].mean():.1%}" == "14.4%"
    assert key["corners"]["closer"] == "Only both together"


def test_the_check_follows_the_readers_own_run(job, edition):
    setup = EXERCISES["gap"].setup
    runs = [{"settings": setup, "values": followed("gap", edition, seed)} for seed in range(4)]
    gaps = [100 * abs(run["values"]["flagged_in_group"] - run["values"]["flagged_outside"]) for run in runs]
    low, high = np.argmin(gaps), np.argmax(gaps)
    asked = {"exercise": "gap", "answers": {"bars": f"{gaps[low]:.1f}"}}
    assert marks(job("check.run", **asked, runs=[runs[high], runs[low]]))["bars"] == "right"
    assert marks(job("check.run", **asked, runs=[runs[low], runs[high]]))["bars"] == "wrong"
    elsewhere = {"settings": setup | {"table": "own", "mode": "released"}, "values": {}}
    assert "an earlier one was used" in job("check.run", **asked, runs=[runs[low], elsewhere])["summary"]
    with pytest.raises(DicpfError, match="other settings: check the data and learner"):
        job("check.run", **asked, runs=[elsewhere])
    with pytest.raises(DicpfError, match="no run of yours"):
        job("check.run", **asked, runs=[])


def test_one_square_of_four_is_not_enough(job):
    setup = EXERCISES["corners"].setup
    run = {"settings": setup, "values": job("lab.run", **setup, **{"lab-corner": "both"})}
    for name in "corners", "opportunity":
        with pytest.raises(DicpfError, match="does not cover"):
            job("check.run", exercise=name, answers={}, runs=[run])


def test_a_lesson_that_stopped_early_does_not_count(job):
    early = EXERCISES["learn"].setup | {"learn-until": "3"}
    with pytest.raises(DicpfError, match="check the last round"):
        job("check.run", exercise="learn", answers={}, runs=[{"settings": early, "values": {}}])


def test_blocks_that_never_moved_are_weakly_linked_at_any_scale(each_edition):
    table = study_of(each_edition).table
    rows, group = table.features[table.office_rows[0]], table.group[table.office_rows[0]]
    start, *_, learned = (one.dictionary.copy() for one in islice(each_round(rows), 101))
    scores = (rows @ learned).T
    links = np.abs([np.corrcoef(score, group)[0, 1] for score in scores])
    passing = np.abs([np.cov(score, group)[0, 1] for score in scores]) <= 0.01
    unmoved = np.abs(learned - start).max(axis=0) < 1e-6
    assert (passing & unmoved).sum() == followed("learn", each_edition)["never_moved_passing"]
    assert links[passing & unmoved].max() < 0.1 < np.median(links[~passing])


def test_the_model_answers_are_true_on_crime(each_edition):
    run = {name: followed(name, each_edition) for name in EXERCISES}
    assert abs(run["problem"]["seeing"] - run["problem"]["blind"]) < 0.05 < 0.4 < run["problem"]["blind"]
    assert run["gap"]["flagged"] > 0.1
    assert abs(run["lazy"]["accuracy"] - 0.5) < 0.03 < 0.8 < run["lazy"]["lazy"]
    assert (
        0 < run["learn"]["never_moved_passing"] <= run["learn"]["passing"] < run["learn"]["passing_at_start"]
    )
    both, neither = (run["corners"]["corners"][name] for name in ("both", "neither"))
    assert both["gap"] < 0.01 < 0.3 < neither["gap"]
    assert neither["error"] < both["error"] == pytest.approx(run["corners"]["flag_no_one_error"], abs=0.002)
    assert run["pattern"]["knowing_rows"]["auc"] > 0.9
    assert run["released"]["flagged"] > 0.5
    assert run["opportunity"]["gap"] > 0.3
    _, _, medium, heavy = run["noise"]["levels"]
    assert medium["auc"] > 0.85 > 0.6 > heavy["auc"]
    assert medium["gap"] > 0.15


def test_the_model_answers_are_true_on_the_other_tables():
    court, credit = followed("compas", "crime"), followed("credit", "crime")
    nothing, ordinary, coins = (
        followed("repair", "crime")[name] for name in ("do_nothing", "ordinary", "coins")
    )
    assert coins["gap"] < ordinary["gap"] / 4
    assert ordinary["error"] < coins["error"] < ordinary["error"] + 0.04 < nothing["error"] - 0.05
    meanings = followed("meanings", "crime")
    assert meanings["met"] == ["meaning"]
    assert meanings["rates"]["false_positive"]["group"] > 2 * meanings["rates"]["false_positive"]["others"]
    assert court["gap"] < 0.05
    assert 0.45 < court["flag_no_one_error"] <= court["error"] < 0.5
    assert max(credit["knowing_rows"]["auc"], credit["linear_fit"]["auc"]) < 0.75
