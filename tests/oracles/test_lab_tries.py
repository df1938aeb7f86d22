"""A whole try against scikit-learn and literal loops."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from dicpf.errors import DicpfError, NoBlockError
from dicpf.evaluation.experiments import train
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import attempt
from dicpf.modeler.learner import Recipe
from dicpf.progress import finish
from made_up import made_up_study


@pytest.fixture(scope="module")
def study():
    return made_up_study(features=6, offices=2)


def trained(study, rho, recipe, seed=0, trials=6):
    return finish(train(study, rho, recipe, np.random.default_rng(seed), trials))


def weights(*settings, **options):
    return np.array([model.score.weights for model in trained(*settings, **options).models])


@pytest.mark.parametrize("steps", [None, 20_000])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("rule", ["size", "half", 0.25])
def test_a_try_agrees_with_scikit_learn(study, steps, intercept, rule):
    table, rho = study.table, float(np.median(np.abs(study.blocks.covariances)))
    recipe = Recipe(0.5, steps, intercept=intercept, rule=rule)
    result, score_gaps, bounds = trained(study, rho, recipe), [], []
    columns = table.features @ study.blocks.sent_atoms(rho).T
    for trial in range(6):
        rows, test = np.split(table.shuffles[trial], [table.train_rows])
        model = Lasso(0.5 / len(rows), fit_intercept=intercept, tol=1e-12, max_iter=100_000)
        scores = model.fit(columns[rows], 1.0 * table.labels[rows]).predict(columns[test])
        cut = np.sort(model.predict(columns[rows]))[-len(rows) // 4 - 1]
        flagged = {"size": abs(scores) >= 0.5, "half": scores >= 0.5, 0.25: scores > cut}[rule]
        group = table.group[test]
        bound = rho * np.count_nonzero(model.coef_) ** 0.5 * np.linalg.norm(model.coef_) / group.var()
        assert 0 < flagged.sum() < len(test)
        assert result.scores.errors[trial] == pytest.approx((flagged != table.labels[test]).mean())
        assert result.scores.gaps[trial] == pytest.approx(abs(flagged[group].mean() - flagged[~group].mean()))
        score_gaps.append(abs(scores[group].mean() - scores[~group].mean()))
        bounds.append(bound)
    tried = finish(attempt(study, rho, recipe, np.random.default_rng(0), 6))
    assert (tried.score_gap, tried.bound) == pytest.approx((np.mean(score_gaps), np.mean(bounds)))


@pytest.mark.parametrize("intercept", [False, True])
def test_only_a_fixed_number_of_steps_depends_on_the_seed(study, intercept):
    def differs(steps):
        first, second = (
            weights(study, math.inf, Recipe(1, steps, intercept=intercept), seed) for seed in (0, 1)
        )
        return not np.array_equal(first, second)

    assert differs(1)
    assert not differs(None)


def test_a_fit_ignores_its_test_rows_labels(study):
    def flipping(rows):
        labels = study.table.labels.copy()
        labels[rows] ^= True
        changed = Study(replace(study.table, labels=labels), study.dictionaries)
        return weights(changed, math.inf, Recipe(1, None, intercept=True), trials=1)

    np.testing.assert_allclose(flipping(study.table.tests[0]), flipping([]), atol=1e-9)
    assert not np.allclose(flipping(study.splits.trains[0, :20]), flipping([]))


def test_penalty_zero_is_least_squares(study):
    rows = study.splits.trains[0]
    best = np.linalg.lstsq(study.table.features[rows], 1.0 * study.table.labels[rows])[0]
    np.testing.assert_allclose(weights(study, math.inf, Recipe(0, None))[0], best, atol=1e-8)


@pytest.mark.parametrize("steps", [None, 1])
def test_no_passing_block_is_refused(study, steps):
    with pytest.raises(NoBlockError):
        trained(study, 0, Recipe(1, steps))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"penalty": math.nan}, "penalty"),
        ({"penalty": -1}, "penalty"),
        ({"steps": 0}, "one step"),
        ({"rule": "top"}, "flag rule"),
        ({"rule": 4}, "share"),
    ],
)
def test_bad_settings_are_named(study, change, named):
    with pytest.raises(DicpfError, match=named):
        trained(study, 1, Recipe(**change))
