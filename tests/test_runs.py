"""A run beside its yardsticks, and the draws and the finished learner on a user's table."""

import json
from collections import deque
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LassoLars, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dicpf
from dicpf.cli import main
from dicpf.evaluation import runs
from dicpf.evaluation.measures import score, summarise
from dicpf.figures.words import in_plain
from dicpf.paths import DATA
from dicpf.progress import finish
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

FAULTS = Path(__file__).parent / "faults"


def opened(name, **options):
    return dicpf.from_file(FAULTS / f"{name}.csv", label="y", group="s", **options)


def on_the_page(study, job, **settings):
    session = Session()
    session.add("own", study.table, study.dictionaries)
    return deque(find(job)(Request(session, {"table": "own"} | settings)), 1)[0]


@pytest.fixture(scope="module")
def easy():
    return opened("easy")


@pytest.fixture(scope="module")
def example():
    return dicpf.from_file(DATA / "example.csv", label="renewed", group="student")


@pytest.mark.parametrize("name", ["mostly_yes", "flags_everyone"])
def test_where_most_rows_are_a_yes_doing_nothing_flags_everyone(name):
    data = opened(name)
    result = dicpf.run(data, mode="described")
    assert result.do_nothing_error == pytest.approx(1 - result.flag_no_one_error)
    assert result.do_nothing_error < 0.3
    assert result.error >= result.do_nothing_error
    assert "no lower than that of flagging everyone" in result.remarks[0]
    for job in "train.idle", "train.run", "sweep.run", "lab.run", "defend.idle":
        said = json.dumps(message(on_the_page(data.study, job))["figures"]).lower()
        assert "flagging everyone" in said and "flagging no one" not in said, job


def test_a_model_that_flags_everyone_is_said_to():
    result = dicpf.run(opened("mostly_yes"), penalty=1e6)
    assert (result.models_flagging_everyone, result.gap, result.penalty) == (10, 0, 1e6)
    assert "All 10 models flag everyone, which leaves no gap." in result.remarks


def test_by_default_a_users_table_gets_a_model_that_works(easy, example):
    for data, (nothing, ordinary, ours) in (easy, (0.48, 0.15, 0.30)), (example, (0.41, 0.19, 0.28)):
        result = dicpf.run(data)
        assert (result.mode, result.trials, result.models_flagging_no_one) == ("finished", 10, 0)
        found = result.do_nothing_error, result.ordinary_error, result.error
        assert found == pytest.approx((nothing, ordinary, ours), abs=0.05)
    assert result.gap < result.ordinary_gap - 0.05
    assert dicpf.run(example, steps=1500).models_flagging_no_one > 5  # the paper's learner, as the control


def test_the_settings_are_the_first_to_reach_the_aim_by_scikit_learn(example):
    study = example.study
    rows = study.table.shuffles[0, : study.table.train_rows]
    features, labels = study.table.features[rows], study.table.labels[rows]
    ordinary = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, tol=1e-10)).fit(features, labels)
    aim = (min(labels.mean(), 1 - labels.mean()) + 1 - ordinary.score(features, labels)) / 2

    def reaches(stop, penalty):
        columns = features @ study.blocks.sent_atoms(study.rho(stop)).T
        if not columns.size:
            return False
        scores = LassoLars(1e6 * penalty / len(rows)).fit(columns, 1e6 * labels).predict(columns)
        return ((scores >= 0.5e6) != labels).mean() <= aim

    stops = [0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, np.inf]
    ladder = ((stop, len(rows) / 30 / 2**halvings) for stop in stops for halvings in range(12))
    assert (study.opening, study.penalty) == next(setting for setting in ladder if reaches(*setting))


def test_what_the_user_gives_is_never_changed(example):
    for given in {"rho": 0.002}, {"penalty": 40.0}, {"rho": 0.002, "penalty": 40.0}:
        done = []
        finish(runs.over_draws(example.study, runs.Asked(**given), 0, example.rounds, done))
        for rho, recipe, _ in runs.joined(done).settings:
            assert given.items() <= {"rho": rho, "penalty": recipe.penalty}.items()
            assert recipe.steps is None and recipe.intercept


def test_when_nothing_predicts_the_outcome_that_is_said():
    rng = np.random.default_rng(0)
    result = dicpf.run(
        dicpf.from_arrays(rng.random((400, 4)), rng.random(400) < 0.2, group=rng.random(400) < 0.5)
    )
    assert any("Even the ordinary model" in remark for remark in result.remarks)


def test_every_draw_has_its_own_offices_and_they_hold_no_test_row(easy):
    tables = [finish(runs.draw(easy.study, number, 0, 1)).table for number in range(runs.DRAWS)]
    assert not any(np.isin(table.tests, table.office_rows).any() for table in tables)
    assert len({table.office_rows.tobytes() for table in tables}) == runs.DRAWS


def test_the_interval_covers_what_another_order_of_the_rows_would_give():
    rng = np.random.default_rng(0)
    group = rng.random(3000) < 0.4
    features = rng.normal(size=(3000, 12)) + np.outer(group, rng.normal(size=12))
    labels = features @ rng.normal(size=12) + rng.normal(size=3000) > 0
    orders = [rng.permutation(3000) for _ in range(8)]
    results = [
        dicpf.run(
            dicpf.from_arrays(features[rows], labels[rows], group=group[rows], rounds=3), rho=0.003, penalty=1
        )
        for rows in orders
    ]
    mean = np.mean([result.gap for result in results])
    assert np.ptp([result.gap for result in results]) > 0.01
    assert sum(low <= mean <= high for low, high in (result.gap_interval for result in results)) >= 7


@pytest.mark.parametrize("count", [2, 3, 5, 10, 50])
def test_the_interval_is_students(count):
    values = 0.5 + 0.01 * np.random.default_rng(count).normal(size=count)
    low, high = summarise(values).interval
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert high - low == pytest.approx(expected.high - expected.low, rel=0.003)


@pytest.mark.parametrize("flags", range(10))
def test_luck_is_the_mean_gap_over_every_way_to_give_as_many_flags(flags):
    group = np.arange(9) < 3
    ways = np.array([np.isin(np.arange(9), rows) for rows in combinations(range(9), flags)])
    every = score(ways, ways, group=np.tile(group, (len(ways), 1)))
    assert every.luck_gap == pytest.approx(every.gaps.mean())


def test_the_page_explains_a_gap_that_is_mostly_luck(easy):
    update = on_the_page(easy.study, "train.run")
    values, finding = update.values, update.figures["train-rates"].finding
    assert values["gap"] > abs(values["flagged_in_group"] - values["flagged_outside"]) + 0.005
    assert f"{values['gap']:.1%}" in finding and f"{values['luck_gap']:.1%}" in finding


def test_rates_are_counted_on_the_table_that_the_reader_knows(easy):
    table = easy.table
    _, inside, _ = on_the_page(easy.study, "train.run").figures["train-rates"].table
    assert inside[1:3] == [str(table.group.sum()), str((table.group & table.labels).sum())]


def test_a_model_that_ran_out_of_steps_is_called_unfinished(capsys):
    def run(*flags):
        assert (
            main(
                [
                    "run",
                    "--data",
                    "crime",
                    "--rho",
                    "none",
                    "--penalty",
                    "1",
                    "--rounds",
                    "0",
                    "--json",
                    *flags,
                ]
            )
            == 0
        )
        return json.loads(capsys.readouterr().out)

    cut_short, finished = run(), run("--steps", "converge", "--intercept")
    assert cut_short["unfinished"] and any("unfinished" in remark for remark in cut_short["remarks"])
    assert (finished["unfinished"], finished["steps"], finished["intercept"]) == (False, None, True)
    assert finished["error"] < 0.12 < cut_short["error"]


def test_a_named_table_keeps_the_papers_protocol_beside_the_spread_over_other_offices():
    result = dicpf.run(dicpf.load("compas"), mode="finished")
    assert (result.trials, len(result.gaps_with_other_offices)) == (50, 5)
    assert np.ptp(result.gaps_with_other_offices) > np.ptp(result.gap_interval)
    assert (result.ordinary_gap, result.ordinary_error) == pytest.approx((0.196, 0.3224), abs=0.006)


def test_blocks_that_are_zero_on_every_row_are_neither_counted_nor_sent():
    data = opened("dead_blocks")
    with pytest.raises(dicpf.DicpfError, match="No block passes"):
        dicpf.run(data, rho=0)
    rank = np.linalg.matrix_rank(data.table.features)
    assert rank < data.table.features.shape[1]
    assert dicpf.run(data, rho=np.inf).blocks_passed == (rank,) * 3
    assert on_the_page(data.study, "study.load").values["facts"]["block_count"] == str(3 * rank)


def test_an_office_that_holds_only_zeros_is_named_as_the_cause(easy):
    blank = replace(easy.study, table=replace(easy.table, features=0 * easy.table.features))
    with pytest.raises(dicpf.DicpfError, match="Every public value"):
        blank.settings(runs.Asked())


def test_an_office_with_fewer_training_rows_than_features_still_learns():
    rng = np.random.default_rng(0)
    features = rng.random((100, 30))
    data = dicpf.from_arrays(
        features,
        features[:, 0] + 0.2 * rng.random(100) > 0.6,
        group=rng.random(100) < 0.5,
        rounds=2,
        keep=["feature 1"],
    )
    assert data.table.office_rows.shape == (3, 25)
    assert dicpf.run(data, rho=np.inf).error < 0.35


def test_the_four_squares_can_be_finished_where_nothing_passes_at_the_usual_stop():
    rng = np.random.default_rng(0)
    group = rng.random(600) < 0.5
    features = rng.random((600, 2)) + np.outer(group, [1, 0.3])
    study = dicpf.from_arrays(features, features.sum(axis=1) > 1.6, group=group, keep=["feature 1"]).study
    assert not study.blocks.passing(study.rho(0.01)).any()
    records = "[]"
    for corner in "both", "penalty", "filter", "neither":
        values = on_the_page(study, "lab.run", **{"lab-corner": corner, "lab-records": records}).values
        records = values["records"]
    assert len(values["corners"]) == 4


def test_the_list_of_tries_shows_seeds_and_which_beat_the_paper(easy, monkeypatch):
    from dicpf.evaluation.measures import Estimate

    monkeypatch.setattr("dicpf.figures.lab.target", lambda table: Estimate(1, 0, 0.25, 0))
    chosen = {"strictness": "none", "lab-penalty": "1", "seed": "7"}
    first = on_the_page(easy.study, "lab.run", **chosen, **{"lab-steps": "1"})
    second = on_the_page(
        easy.study, "lab.run", **chosen, **{"lab-intercept": "on", "lab-records": first.values["records"]}
    )
    exact, stepped = (in_plain(row[0]) for row in second.figures["lab-tries"].table[1:])
    assert ("Beats the paper" in exact, "seed" in exact) == (True, False)
    assert ("Beats the paper" in stepped, "seed 7" in stepped) == (False, True)
