"""The flag rules, and the formula of Theorem 6."""

import numpy as np
import pytest

from dicpf.errors import DicpfError
from dicpf.evaluation.splits import split
from dicpf.modeler import flags
from dicpf.progress import finish

LADDER = np.arange(10.0)


def test_only_the_papers_rule_flags_a_negative_score():
    scores = np.array([-0.5, -0.4, 0.4, 0.5])
    assert flags.by_size(LADDER, scores).tolist() == [True, False, False, True]
    assert flags.by_half(LADDER, scores).tolist() == [False, False, False, True]


def test_the_cut_comes_from_the_training_scores():
    rule = flags.by_share(0.3)
    assert LADDER[rule(LADDER, LADDER)].tolist() == [7, 8, 9]
    assert rule(LADDER, LADDER + 100).all()
    assert not rule(LADDER + 100, LADDER).any()


def test_shares_zero_and_one_hold_for_scores_never_seen():
    extremes = np.array([-1e9, 1e9])
    assert not flags.by_share(0)(LADDER, extremes).any()
    assert flags.by_share(1)(LADDER, extremes).all()


def test_tied_rows_are_treated_alike_and_never_exceed_the_share():
    tied = np.array([0.0, 0, 0, 0, 0, 1, 1, 1, 1, 2])
    assert [flags.by_share(share)(tied, tied).sum() for share in (0.1, 0.4, 0.5, 0.9)] == [1, 1, 5, 5]


@pytest.mark.parametrize("share", [-0.1, 1.1, np.nan])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(DicpfError, match="between 0 and 1"):
        flags.by_share(share)


def test_each_group_has_its_own_cut_unless_it_has_no_row():
    share = np.array([0.2])
    assert flags.cuts_by_group(LADDER, share, group=LADDER >= 5).tolist() == [[3, 8]]
    assert flags.cuts_by_group(LADDER, share, group=LADDER < 0).tolist() == [[7, 7]]


def test_each_trial_is_flagged_by_its_own_model():
    splits = split(LADDER[:, None], LADDER > 5, np.array([np.arange(10), np.arange(10)[::-1]]), 7)
    flagged = finish(flags.apply(splits, np.array([[1.0], [-1.0]]), np.array([-8.0, 1.75]), flags.by_half))
    assert flagged.tolist() == [[False, False, True], [False, True, True]]


def test_the_bound_is_the_theorems_formula():
    coefficients = np.array([[3.0, 0, -4], [0, 0, 0], [1, 0, 0]])
    sizes = np.array([[75, 25], [50, 50], [100, 0]])
    expected = [0.01 * 2**0.5 * 5 / (0.75 * 0.25), 0, np.nan]
    np.testing.assert_allclose(flags.gap_bounds(coefficients, 0.01, sizes), expected)
    np.testing.assert_allclose(flags.gap_bounds(coefficients, np.inf, sizes), [np.inf, 0, np.nan])
