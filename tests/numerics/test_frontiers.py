"""The five curves: what each may know, and what happens when there is nothing to fit."""

import inspect

import numpy as np
import pytest

from dicpf.evaluation import frontiers
from dicpf.evaluation.splits import split
from dicpf.methods import access
from dicpf.modeler import active_set, flags, lasso
from dicpf.numerics import linear, ridge
from dicpf.progress import finish

ROWS, TRAINING = 8000, 6000
RNG = np.random.default_rng(0)
GROUP = RNG.random(ROWS) < 0.4
FEATURES = RNG.standard_normal((ROWS, 5)) + np.outer(GROUP, [2, 0, 0, 0, 0])
LABELS = FEATURES[:, 0] + FEATURES[:, 1] + RNG.standard_normal(ROWS) > 1.5
SHUFFLES = np.array([RNG.permutation(ROWS) for _ in range(4)])
SPLITS = split(FEATURES, LABELS, SHUFFLES, TRAINING)

CURVES = {
    "none": frontiers.no_access,
    "blocks": lambda splits, group: frontiers.passing_blocks(splits, np.eye(5)[1:], group=group),
    "third party": lambda splits, group: frontiers.third_party(
        splits, 0.005, np.random.default_rng(1), group=group
    ),
    "constrained": frontiers.constrained,
    "group cuts": frontiers.group_cuts,
}


def counts(name, labels=LABELS, group=GROUP):
    """The first trial's counts: points × in the group × has the label × flagged."""
    curve = finish(CURVES[name](split(FEATURES, labels, SHUFFLES[:1], TRAINING), group=group))
    return np.array([point.scores.counts[0] for point in (*curve.points, curve.own_rule) if point])


def flipped(column, rows):
    return column ^ np.isin(np.arange(ROWS), rows)


@pytest.mark.parametrize("name", CURVES)
def test_a_curve_runs_from_flagging_no_one_to_flagging_everyone(name):
    shares = []
    curve = finish(CURVES[name](SPLITS, group=GROUP), shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and curve.trials == 4
    first, *_, last = curve.points
    base_rate = LABELS[SPLITS.tests].mean()
    assert (first.gap.mean, last.gap.mean) == (0, 0)
    assert (first.error.mean, last.error.mean) == pytest.approx((base_rate, 1 - base_rate))
    for point in curve.points:
        assert point.scores.flagged_shares.mean() == pytest.approx(point.share, abs=0.04)


@pytest.mark.parametrize("name", CURVES)
def test_every_kind_of_access_closes_a_gap_that_none_leaves_open(name):
    point = finish(CURVES[name](SPLITS, group=GROUP)).points[frontiers.SHARES.index(0.3)]
    assert point.gap.mean > 0.4 if name == "none" else point.gap.mean < 0.1
    assert point.error.mean < point.scores.flag_no_one_errors.mean()
    assert point.gap.standard_error > 0


@pytest.mark.parametrize("name", CURVES)
def test_test_labels_change_no_flag(name):
    assert (counts(name, labels=flipped(LABELS, SPLITS.tests[0])) == counts(name)[:, :, ::-1]).all()
    assert (counts(name, labels=flipped(LABELS, SPLITS.trains[0, :2000])) != counts(name)).any()


@pytest.mark.parametrize("name", CURVES)
def test_only_a_cut_per_group_reads_the_group_of_a_test_row(name):
    unmoved = (counts(name, group=flipped(GROUP, SPLITS.tests[0])) == counts(name)[:, ::-1]).all()
    assert unmoved == (name != "group cuts")


def test_a_test_rows_group_moves_no_other_rows_cut():
    members = SPLITS.tests[0][GROUP[SPLITS.tests[0]]]
    alone = [counts("group cuts", group=flipped(GROUP, half))[:, 1] for half in np.array_split(members, 2)]
    assert (sum(alone) == counts("group cuts")[:, 1]).all()


@pytest.mark.parametrize("name", CURVES)
def test_two_models_never_read_the_group_of_a_training_row(name):
    unmoved = (counts(name, group=flipped(GROUP, SPLITS.trains[0, :2000])) == counts(name)).all()
    assert unmoved == (name in ("none", "blocks"))


def test_no_fit_has_a_parameter_for_the_private_column():
    seeing = {
        name
        for module in (access, active_set, flags, lasso, linear, ridge)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if "group" in inspect.signature(function).parameters
    }
    assert seeing == {"training_covariances", "approvals", "cuts_by_group"}


def test_with_nothing_passing_there_is_no_curve():
    blocks = frontiers.passing_blocks(SPLITS, np.empty((0, 5)), group=GROUP)
    directions = frontiers.third_party(SPLITS, 0, np.random.default_rng(1), group=GROUP)
    for curve in map(finish, (blocks, directions)):
        assert (curve.points, curve.trials, curve.own_rule) == ((), 0, None)


def test_trials_in_which_no_direction_passes_are_left_out():
    directions = np.random.default_rng(1).standard_normal((access.DRAWS, 5))
    least = [
        np.abs(directions @ np.cov(FEATURES[rows].T, GROUP[rows])[-1, :-1]).min() for rows in SPLITS.trains
    ]
    curve = finish(frontiers.third_party(SPLITS, np.median(least), np.random.default_rng(1), group=GROUP))
    assert curve.trials == curve.points[3].error.defined == curve.own_rule.error.defined == 2


def test_a_constraint_that_leaves_no_direction_flags_no_one():
    splits = split(FEATURES[:, :1].copy(), LABELS, SHUFFLES, TRAINING)
    curve = finish(frontiers.constrained(splits, group=GROUP))
    assert all(point.scores.silent == 4 for point in curve.points[:-1])


@pytest.mark.parametrize("name", CURVES)
def test_an_empty_group_leaves_the_gap_undefined(name):
    point = finish(CURVES[name](SPLITS, group=np.zeros(ROWS, dtype=bool))).points[5]
    assert np.isnan(point.gap.mean) and point.gap.undefined == 4
    assert 0 < point.error.mean < 0.5
