"""The exact lasso, judged by the conditions for a minimum, worked out from the training rows themselves."""

import numpy as np
import pytest

from dicpf.evaluation.study import split
from dicpf.messages import BlocksMessage
from dicpf.modeler.learner import Recipe, fit_many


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
    splits = split(features, labels, shuffles, rows * 3 // 4)
    return splits, [(features[rows], labels[rows]) for rows in splits.trains], atoms


def solved(splits, atoms, penalty, intercept):
    return fit_many(splits.systems, [BlocksMessage(atoms)], Recipe(penalty, None, intercept=intercept), None)[
        0
    ]


def violation(trials, atoms, models, penalty):
    worst = 0.0
    for (features, labels), model in zip(trials, models, strict=True):
        columns, coefficients = features @ atoms.T, model.coefficients
        pulls = (labels - columns @ coefficients - model.score.intercept) @ columns
        misses = np.where(
            coefficients, np.abs(pulls - penalty * np.sign(coefficients)), np.abs(pulls) - penalty
        )
        worst = max(worst, misses.max())
    return worst


@pytest.mark.parametrize("rows", [8, 60])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("penalty", [0, 1e-6, 0.01, 1])
def test_the_result_is_a_minimum_however_dependent_the_atoms(penalty, intercept, rows):
    splits, trials, atoms = awkward(0, rows)
    models = solved(splits, atoms, penalty, intercept)
    assert violation(trials, atoms, models, penalty) < 1e-8
    assert violation(trials, atoms, models, penalty + 0.01) > 0.009
    np.testing.assert_allclose(models[3].score.weights, models[3].coefficients @ atoms, atol=1e-9)


def test_the_intercept_has_no_penalty():
    splits, trials, atoms = awkward(1)
    for (_, labels), model in zip(trials, solved(splits, atoms, 1e6, True), strict=True):
        assert not model.coefficients.any()
        assert model.score.intercept == pytest.approx(labels.mean())
    assert not any(model.score.intercept for model in solved(splits, atoms, 1e6, False))


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("count", [3, 42])
def test_penalty_zero_gives_the_shortest_least_squares_coefficients(count, intercept):
    splits, trials, atoms = awkward(2)
    for (features, labels), model in zip(trials, solved(splits, atoms[-count:], 0, intercept), strict=True):
        columns = features @ atoms[-count:].T
        expected = np.linalg.lstsq(columns - intercept * columns.mean(axis=0), 1.0 * labels, 1e-10)
        np.testing.assert_allclose(model.coefficients, expected[0], atol=1e-9)


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_atoms_along_which_no_row_varies_get_no_weight(penalty):
    axes = np.eye(12)
    atoms = np.array([axes[0], axes[1], axes[2] - axes[3], np.zeros(12)])
    assert not any(model.coefficients.any() for model in solved(awkward(3)[0], atoms, penalty, True))
