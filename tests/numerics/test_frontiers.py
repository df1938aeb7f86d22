"""The five curves: what each may know, and what happens when there is nothing to fit."""

from dataclasses import replace

import numpy as np
import pytest

from dicpf.evaluation.frontiers import trace
from dicpf.evaluation.study import Study
from dicpf.methods import ridge, share_methods
from dicpf.progress import finish
from dicpf.table import Table

ROWS, TRAINING = 8000, 6000
RNG = np.random.default_rng(0)
GROUP = RNG.random(ROWS) < 0.4
FEATURES = RNG.standard_normal((ROWS, 5)) + np.outer(GROUP, [2, 0, 0, 0, 0])
LABELS = FEATURES[:, 0] + FEATURES[:, 1] + RNG.standard_normal(ROWS) > 1.5
SHUFFLES = np.array([RNG.permutation(ROWS) for _ in range(4)])
TRAINS, TESTS = SHUFFLES[:, :TRAINING], SHUFFLES[:, TRAINING:]
TABLE = Table("crime", FEATURES, LABELS, GROUP, ("",) * 5, SHUFFLES, TRAINING, TRAINS[:1, -3000:])
CURVES = {method.name: method for method in share_methods() if "coin" not in method.name}


def traced(name, trials=4, rho=None, progress=None, **changes):
    """The one office's atoms are the features themselves, of which only the first goes with the group."""
    table = replace(TABLE, **changes)
    study = Study(table, np.eye(table.features.shape[1])[None])
    rho = rho if rho is not None else 0.1 if name == "passing blocks" else 0.005
    return finish(trace(study, CURVES[name], rho, np.random.default_rng(1), trials), progress)


def counts(name, **changes):
    """The first trial's counts: points × in the group × has the label × flagged."""
    return np.array([scores.counts[0] for scores in traced(name, 1, **changes).points.values()])


def flipped(column, rows):
    return column ^ np.isin(np.arange(ROWS), rows)


@pytest.mark.parametrize("name", CURVES)
def test_a_curve_runs_from_flagging_no_one_to_flagging_everyone(name):
    shares = []
    curve = traced(name, progress=shares.append)
    assert shares == sorted(shares) and 0.75 < shares[-1] < 1 and curve.trials == 4
    first, last, base_rate = curve.points[0].estimate, curve.points[1].estimate, LABELS[TESTS].mean()
    assert (first.gap, last.gap) == (0, 0)
    assert (first.error, last.error) == pytest.approx((base_rate, 1 - base_rate))
    for share, scores in curve.points.items():
        assert scores.flagged_shares.mean() == pytest.approx(share, abs=0.04)


@pytest.mark.parametrize("name", CURVES)
def test_every_kind_of_access_closes_a_gap_that_none_leaves_open(name):
    point = traced(name).points[0.3].estimate
    assert point.gap > 0.4 if name == "no access" else point.gap < 0.1
    assert point.error < LABELS[TESTS].mean()
    assert point.gap_se > 0


@pytest.mark.parametrize("name", CURVES)
def test_test_labels_change_no_flag(name):
    assert (counts(name, labels=flipped(LABELS, TESTS[0])) == counts(name)[:, :, ::-1]).all()
    assert (counts(name, labels=flipped(LABELS, TRAINS[0, :2000])) != counts(name)).any()


@pytest.mark.parametrize("name", CURVES)
def test_only_a_cut_per_group_reads_the_group_of_a_test_row(name):
    unmoved = (counts(name, group=flipped(GROUP, TESTS[0])) == counts(name)[:, ::-1]).all()
    assert unmoved == (name != "cut per group")


def test_a_test_rows_group_moves_no_other_rows_cut():
    members = TESTS[0][GROUP[TESTS[0]]]
    alone = [counts("cut per group", group=flipped(GROUP, half))[:, 1] for half in np.array_split(members, 2)]
    assert (sum(alone) == counts("cut per group")[:, 1]).all()


@pytest.mark.parametrize("name", CURVES)
def test_two_models_never_read_the_group_of_a_training_row(name):
    unmoved = (counts(name, group=flipped(GROUP, TRAINS[0, :2000])) == counts(name)).all()
    assert unmoved == (name in ("no access", "passing blocks"))


def test_a_method_without_access_is_not_given_the_private_column(monkeypatch):
    monkeypatch.setitem(CURVES, "cheat", replace(CURVES["no access"], fit=CURVES["constraint"].fit))
    with pytest.raises(PermissionError):
        traced("cheat")


@pytest.mark.parametrize("name", ["passing blocks", "third party"])
def test_with_nothing_passing_there_is_no_curve(name):
    curve = traced(name, rho=0)
    assert (curve.points, curve.trials) == ({}, 0) and "No block passes" in curve.refusal


def test_trials_in_which_no_direction_passes_are_left_out():
    directions = np.random.default_rng(1).standard_normal((ridge.DIRECTIONS, 5))
    least = [np.abs(directions @ np.cov(FEATURES[rows].T, GROUP[rows])[-1, :-1]).min() for rows in TRAINS]
    curve = traced("third party", rho=np.median(least))
    assert curve.trials == len(curve.points[0.03].counts) == 2


def test_a_constraint_that_leaves_no_direction_flags_no_one():
    *points, _ = traced("constraint", features=FEATURES[:, :1].copy()).points.values()
    assert all(scores.flagging_no_one == 4 for scores in points)


@pytest.mark.parametrize("name", CURVES)
def test_an_empty_group_leaves_the_gap_undefined(name):
    scores = traced(name, group=np.zeros(ROWS, dtype=bool)).points[0.06]
    assert np.isnan(scores.gaps).all() and np.isnan(scores.estimate.gap)
    assert 0 < scores.estimate.error < 0.5
