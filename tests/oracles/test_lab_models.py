"""The lab's models against scikit-learn and SciPy, and the findings that they give on the authors' files."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space
from sklearn.linear_model import LassoLars, LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from dicpf.datasets import dictionaries, tables
from dicpf.evaluation import frontiers
from dicpf.evaluation.experiments import train
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import gap_bounds
from dicpf.messages import BlocksMessage
from dicpf.methods import METHODS, ridge
from dicpf.methods.method import Access
from dicpf.modeler import learner, ordinary
from dicpf.modeler.learner import Recipe
from dicpf.progress import finish
from dicpf.research import findings
from dicpf.research.sources import Data


@pytest.fixture(scope="module")
def study(crime):
    return Study(crime, dictionaries.for_table(crime))


@pytest.fixture(scope="module")
def paper(authors):
    return Study(authors, dictionaries.for_table(authors))


def training(study, trial):
    rows, table = study.splits.trains[trial], study.table
    return table.features[rows], 1.0 * table.labels[rows], table.group[rows]


def third_trial(study, rho=0.01):
    return frontiers.Fold(study, 2, rho, study.recipe).trial(Access.TRAINING, np.random.default_rng(0), {})


def traced(study, name, trials, values=None):
    (method,) = (method for method in METHODS if method.name == name)
    return finish(frontiers.trace(study, method, 0.01, np.random.default_rng(0), trials, values)).points


@pytest.mark.parametrize("name", ["crime", "credit", "compas"])
def test_the_ordinary_model_is_scikit_learns(name):
    table = tables.load(name)
    features = np.column_stack([table.features, np.full(len(table.labels), 0.3)])
    standardised = StandardScaler().fit_transform(features)
    theirs = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-12).fit(standardised, table.labels)
    ours = ordinary.fit(features, table.labels)
    np.testing.assert_allclose(ours.score(features), theirs.decision_function(standardised), atol=2e-3)
    assert (ours.predict(features) == theirs.predict(standardised)).mean() > 0.9998


def ridge_on(directions, features, labels, penalty):
    return Ridge(alpha=penalty).fit(features @ directions.T, labels).coef_ @ directions


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("rho", "penalty"), [(0.01, 0), (0.01, 0.01), (0.01, 1), (1, 0), (1, 1), (1, 50)])
def test_lasso_agrees_with_scikit_learn(study, rho, penalty, intercept):
    atoms = study.blocks.sent_atoms(rho)
    fit = finish(train(study, rho, Recipe(penalty, None, intercept=intercept), None, 2)).models[1]
    features, labels, _ = training(study, 1)
    scale = 1e6  # LARS stops within an absolute 1e-7 of its alpha, which is too coarse for a small one
    model = LassoLars(scale * penalty / len(labels)) if penalty else LinearRegression(tol=1e-10)
    model.set_params(fit_intercept=intercept).fit(features @ atoms.T, scale * labels)
    np.testing.assert_allclose(fit.coefficients, model.coef_ / scale, atol=1e-6)
    assert fit.score.intercept == pytest.approx(model.intercept_ / scale, abs=1e-6)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 2**16),
    shape=st.tuples(st.integers(4, 30), st.integers(1, 10), st.integers(1, 30)),
    penalty=st.sampled_from([0.01, 0.5, 1, 2]),
    intercept=st.booleans(),
)
def test_lasso_closes_its_duality_gap_on_tables_full_of_ties(seed, shape, penalty, intercept):
    rng, (rows, columns, blocks) = np.random.default_rng(seed), shape
    features, labels = 1.0 * rng.integers(2, size=(rows, columns)), rng.random(rows) < 0.5
    atoms = 1.0 * rng.integers(-1, 2, size=(blocks, columns))
    for train_rows in (rng.permutation(rows)[: rows * 3 // 4] for _ in range(3)):
        recipe = Recipe(penalty, None, intercept=intercept)
        fit = learner.fit(features[train_rows], labels[train_rows], [BlocksMessage(atoms)], recipe, rng)
        beta, offset = fit.coefficients, fit.score.intercept
        design = features[train_rows] @ atoms.T
        residual = labels[train_rows] - design @ beta - offset
        dual = residual * penalty / max(np.abs(residual @ design).max(), penalty)
        primal = residual @ residual + 2 * penalty * np.abs(beta).sum()
        assert primal == pytest.approx(2 * dual @ labels[train_rows] - dual @ dual, abs=1e-7)


def test_plain_ridge_and_ridge_on_blocks_agree_with_scikit_learn(study):
    features, labels, _ = training(study, 2)
    atoms = study.blocks.sent_atoms(0.03)
    plain = ridge.ridge(third_trial(study)).weights
    np.testing.assert_allclose(plain, Ridge(alpha=1).fit(features, labels).coef_, atol=1e-9)
    on_blocks = ridge.on_blocks(third_trial(study, 0.03)).weights
    np.testing.assert_allclose(on_blocks, ridge_on(atoms, features, labels, 1000), atol=1e-9)


def test_the_constrained_model_is_ridge_in_the_null_space_of_the_covariances(study):
    features, labels, group = training(study, 2)
    weights = ridge.uncorrelated(third_trial(study)).weights
    allowed = null_space(np.cov(features.T, group)[-1:, :-1]).T
    np.testing.assert_allclose(weights, ridge_on(allowed, features, labels, 1), atol=1e-9)
    assert abs(np.cov(features @ weights, group)[0, 1]) < 1e-12


@pytest.mark.parametrize("rho", [0.01, 0.05, 0.3])
def test_dfrr_agrees_with_its_recipe_written_out(study, rho):
    features, labels, group = training(study, 2)
    drawn = np.random.default_rng(0).standard_normal((5000, features.shape[1]))
    kept = drawn[np.abs((group - group.mean()) @ features @ drawn.T) / (len(group) - 1) <= rho]
    model = Ridge(alpha=1000).fit(features @ kept.T, labels)
    ours = ridge.on_approved(third_trial(study, rho))
    np.testing.assert_allclose(ours(features), model.predict(features @ kept.T), atol=1e-8)


@pytest.mark.parametrize("per_group", [False, True])
def test_curves_agree_with_a_literal_ranking_on_a_table_with_ties(per_group):
    table = tables.load("compas")
    study = Study(table, dictionaries.for_table(table))
    train, test = study.splits.trains[0], study.splits.tests[0]
    model = Ridge(alpha=1).fit(table.features[train], table.labels[train])
    scores = model.predict(table.features).round(12)
    assert len(np.unique(scores)) < 0.6 * len(scores)
    points = traced(study, "cut per group" if per_group else "no access", 1)
    pools = table.group & per_group
    for share, point in list(points.items())[1:-1]:
        flagged = np.zeros(len(scores), dtype=bool)
        for pool in np.unique(pools):
            ranked = np.sort(scores[train][pools[train] == pool])[::-1]
            flagged |= (pools == pool) & (scores > ranked[round(share * len(ranked))])
        assert point.errors[0] == (flagged != table.labels)[test].mean()


def test_theorem_6_bounds_the_gap_in_mean_score_where_the_covariances_were_measured(study):
    features, _, group = training(study, 0)
    atoms = study.blocks.atoms
    covariances = np.cov(features @ atoms.T, group, rowvar=False)[-1, :-1]
    sizes, beta = np.array([[(~group).sum(), group.sum()]]), np.sign(covariances)

    def slack(used):
        scores = features @ ((beta * used) @ atoms)
        return gap_bounds((beta * used)[None], 0.01, sizes)[0] - (
            scores[group].mean() - scores[~group].mean()
        )

    assert slack(np.abs(covariances) <= 0.01) > 0 > slack(np.abs(covariances) > 0.01)


@pytest.mark.parametrize(
    ("rho", "penalty", "gap", "error"),
    [
        (0.01, 0.01, 0.52, 0.102),
        (0.01, 1, 0.28, 0.116),
        (0.01, 50, 0, 0.145),
        (1, 0.01, 0.52, 0.102),
        (1, 1, 0.52, 0.105),
        (1, 50, 0.145, 0.128),
    ],
)
def test_it_takes_the_filter_and_the_penalty_together_to_close_the_gap(paper, rho, penalty, gap, error):
    scores = finish(train(paper, rho, Recipe(penalty, None), None, 20)).scores
    assert scores.gaps.mean() == pytest.approx(gap, abs=0.006)
    assert scores.errors.mean() == pytest.approx(error, abs=0.0006)


def test_the_same_holds_for_ridge(authors):
    found = findings.compute("penalty", Data(authors, 1000))
    rows = [found[side][f"ridge {penalty}"] for side in ("passing", "all") for penalty in (1, 1000)]
    assert [row["gap"] for row in rows] == pytest.approx([0.51, 0.027, 0.60, 0.51], abs=0.006)
    assert [row["error"] for row in rows] == pytest.approx([0.109, 0.173, 0.102, 0.108], abs=0.0006)


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("no access", (0.153, 0.1281, 0.300, 0.1161)),
        ("passing blocks", (0.013, 0.1426, 0.019, 0.1436)),
        ("constraint", (0.023, 0.1371, 0.040, 0.1343)),
        ("cut per group", (0.017, 0.1355, 0.022, 0.1328)),
    ],
)
def test_each_level_of_access_gives_its_known_gap_and_error_at_2_and_4_percent(paper, name, figures):
    points = [scores.estimate for scores in traced(paper, name, 50, [0.02, 0.04]).values()]
    assert [point.gap for point in points] == pytest.approx(figures[::2], abs=0.002)
    assert [point.error for point in points] == pytest.approx(figures[1::2], abs=0.0003)
