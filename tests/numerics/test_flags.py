"""The flag rules, and the formula of Theorem 6."""

import numpy as np
import pytest

from dicpf.errors import DicpfError
from dicpf.evaluation.tries import gap_bounds
from dicpf.modeler.model import Model

LADDER = np.arange(10.0)
AS_IT_IS = Model(lambda scores: scores)


def test_only_the_papers_rule_flags_a_negative_score():
    scores = np.array([-0.5, -0.4, 0.4, 0.5])
    assert Model(AS_IT_IS.score, by_size=True).predict(scores).tolist() == [True, False, False, True]
    assert AS_IT_IS.predict(scores).tolist() == [False, False, False, True]


def test_the_cut_comes_from_the_training_scores():
    model = AS_IT_IS.flagging(0.3, LADDER)
    assert LADDER[model.predict(LADDER)].tolist() == [7, 8, 9]
    assert model.predict(LADDER + 100).all()
    assert not model.predict(LADDER - 100).any()


def test_shares_zero_and_one_hold_for_scores_never_seen():
    extremes = np.array([-1e9, 1e9])
    assert not AS_IT_IS.flagging(0, LADDER).predict(extremes).any()
    assert AS_IT_IS.flagging(1, LADDER).predict(extremes).all()


def test_tied_rows_are_treated_alike_and_never_exceed_the_share():
    tied = np.array([0.0, 0, 0, 0, 0, 1, 1, 1, 1, 2])
    assert [AS_IT_IS.flagging(share, tied).predict(tied).sum() for share in (0.1, 0.4, 0.5, 0.9)] == [
        1,
        1,
        5,
        5,
    ]


@pytest.mark.parametrize("share", [-0.1, 1.1, np.nan])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(DicpfError, match="between 0 and 1"):
        AS_IT_IS.flagging(share, LADDER)


def test_the_bound_is_the_theorems_formula():
    coefficients = np.array([[3.0, 0, -4], [0, 0, 0], [1, 0, 0]])
    sizes = np.array([[75, 25], [50, 50], [100, 0]])
    expected = [0.01 * 2**0.5 * 5 / (0.75 * 0.25), 0, np.nan]
    np.testing.assert_allclose(gap_bounds(coefficients, 0.01, sizes), expected)
    np.testing.assert_allclose(gap_bounds(coefficients, np.inf, sizes), [np.inf, 0, np.nan])
