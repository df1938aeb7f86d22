"""The exact lasso, judged by the conditions for a minimum, worked out from the training rows themselves."""

import numpy as np
import pytest

from dicpf.errors import DicpfError
from dicpf.evaluation.splits import split
from dicpf.modeler import lasso
from dicpf.progress import finish


def awkward(seed, rows=60):
    """Constant, empty, repeated and rare columns, under repeated, opposed, null and dependent atoms."""
    rng = np.random.default_rng(seed)
    features = rng.random((rows, 12))
    features[:, 0], features[:, 1], features[:, 2] = 1, 0, features[:, 3]
    features[:, 4] = np.arange(rows) == 0
    labels = features[:, 5] + features[:, 3] + rng.random(rows) > 1.6
    drawn, axes = rng.standard_normal((20, 12)), np.eye(12)
    atoms = np.vstack([drawn, drawn[:5], -drawn[5:8], axes, axes[2] - axes[3], drawn[:2].mean(axis=0)])
    shuffles = np.array([rng.permutation(rows) for _ in range(6)])
    return split(features, labels, shuffles, rows * 3 // 4), atoms


def violation(splits, atoms, fit, penalty):
    worst = 0.0
    for rows, coefficients, intercept in zip(splits.trains, fit.coefficients, fit.intercepts, strict=False):
        columns = splits.features[rows] @ atoms.T
        pulls = (splits.labels[rows] - columns @ coefficients - intercept) @ columns
        misses = np.where(
            coefficients, np.abs(pulls - penalty * np.sign(coefficients)), np.abs(pulls) - penalty
        )
        worst = max(worst, misses.max())
    return worst


@pytest.mark.parametrize("rows", [8, 60])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("penalty", [0, 1e-6, 0.01, 1])
def test_the_result_is_a_minimum_however_dependent_the_atoms(penalty, intercept, rows):
    splits, atoms = awkward(0, rows)
    fit = finish(lasso.fit(splits, atoms, penalty, intercept=intercept))
    assert violation(splits, atoms, fit, penalty) < 1e-8
    assert violation(splits, atoms, fit, penalty + 0.01) > 0.009
    np.testing.assert_allclose(fit.weights, fit.coefficients @ atoms)


def test_the_intercept_has_no_penalty():
    splits, atoms = awkward(1)
    fit = finish(lasso.fit(splits, atoms, 1e6, intercept=True))
    assert not fit.coefficients.any()
    np.testing.assert_allclose(fit.intercepts, splits.labels[splits.trains].mean(axis=1))
    assert not finish(lasso.fit(splits, atoms, 1e6)).intercepts.any()


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("count", [3, 42])
def test_penalty_zero_gives_the_shortest_least_squares_coefficients(count, intercept):
    splits, atoms = awkward(2)
    fit = finish(lasso.fit(splits, atoms[-count:], 0, intercept=intercept))
    for rows, coefficients in zip(splits.trains, fit.coefficients, strict=True):
        columns = splits.features[rows] @ atoms[-count:].T
        expected = np.linalg.lstsq(
            columns - intercept * columns.mean(axis=0), 1.0 * splits.labels[rows], 1e-10
        )
        np.testing.assert_allclose(coefficients, expected[0], atol=1e-9)


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_atoms_along_which_no_row_varies_get_no_weight(penalty):
    splits, _ = awkward(3)
    axes = np.eye(12)
    atoms = np.array([axes[0], axes[1], axes[2] - axes[3], np.zeros(12)])
    assert not finish(lasso.fit(splits, atoms, penalty, intercept=True)).coefficients.any()


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_progress_rises_to_one_with_a_pause_in_every_trial(penalty):
    shares = list(lasso.fit(*awkward(4), penalty, trials=4))
    assert shares == sorted(shares)
    assert {0.25, 0.5, 0.75, 1.0} <= set(shares)


def test_a_large_problem_pauses_within_a_trial():
    rng = np.random.default_rng(5)
    splits = split(rng.random((400, 80)), rng.random(400) < 0.3, np.arange(400)[None], 300)
    assert list(lasso.fit(splits, rng.standard_normal((400, 80)), 0.01)).count(0) >= 3


@pytest.mark.parametrize(
    ("count", "penalty", "trials", "cause"),
    [(0, 1, 1, "No block"), (5, -1, 1, "penalty"), (5, np.nan, 1, "penalty"), (5, 1, 0, "one trial")],
)
def test_bad_settings_are_named(count, penalty, trials, cause):
    splits, atoms = awkward(6)
    with pytest.raises(DicpfError, match=cause):
        finish(lasso.fit(splits, atoms[:count], penalty, trials=trials))
