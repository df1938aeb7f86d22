"""The lab's models against scikit-learn and SciPy, and the findings that they give on the authors' files."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space
from sklearn.linear_model import LassoLars, LinearRegression, Ridge

from dicpf.datasets import dictionaries, tables
from dicpf.evaluation import frontiers
from dicpf.evaluation.measures import score
from dicpf.evaluation.splits import split
from dicpf.evaluation.study import Study
from dicpf.methods import access
from dicpf.modeler import flags, lasso
from dicpf.progress import finish


@pytest.fixture(scope="module")
def study(crime):
    return Study(crime, dictionaries.for_table(crime))


@pytest.fixture(scope="module")
def paper(authors):
    return Study(authors, dictionaries.for_table(authors))


def training(study, trial):
    rows, table = study.splits.trains[trial], study.table
    return table.features[rows], 1.0 * table.labels[rows], table.group[rows]


def ridge_on(directions, features, labels, penalty):
    return Ridge(alpha=penalty).fit(features @ directions.T, labels).coef_ @ directions


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("rho", "penalty"), [(0.01, 0), (0.01, 0.01), (0.01, 1), (1, 0), (1, 1), (1, 50)])
def test_lasso_agrees_with_scikit_learn(study, rho, penalty, intercept):
    atoms = study.blocks.released(rho)
    fit = finish(lasso.fit(study.splits, atoms, penalty, intercept=intercept, trials=2))
    features, labels, _ = training(study, 1)
    scale = 1e6  # LARS stops within an absolute 1e-7 of its alpha, which is too coarse for a small one
    model = LassoLars(scale * penalty / len(labels)) if penalty else LinearRegression(tol=1e-10)
    model.set_params(fit_intercept=intercept).fit(features @ atoms.T, scale * labels)
    np.testing.assert_allclose(fit.coefficients[1], model.coef_ / scale, atol=1e-6)
    assert fit.intercepts[1] == pytest.approx(model.intercept_ / scale, abs=1e-6)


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
    splits = split(features, labels, np.array([rng.permutation(rows) for _ in range(3)]), rows * 3 // 4)
    fit = finish(lasso.fit(splits, atoms, penalty, intercept=intercept))
    for train, beta, offset in zip(splits.trains, fit.coefficients, fit.intercepts, strict=True):
        design = features[train] @ atoms.T
        residual = labels[train] - design @ beta - offset
        dual = residual * penalty / max(np.abs(residual @ design).max(), penalty)
        primal = residual @ residual + 2 * penalty * np.abs(beta).sum()
        assert primal == pytest.approx(2 * dual @ labels[train] - dual @ dual, abs=1e-7)


def test_plain_ridge_and_ridge_on_blocks_agree_with_scikit_learn(study):
    features, labels, _ = training(study, 2)
    atoms = study.blocks.released(0.03)
    plain = finish(access.no_access(study.splits, 3))[2]
    np.testing.assert_allclose(plain, Ridge(alpha=1).fit(features, labels).coef_, atol=1e-9)
    on_blocks = finish(access.on_blocks(study.splits, atoms, 3))[2]
    np.testing.assert_allclose(on_blocks, ridge_on(atoms, features, labels, 1000), atol=1e-9)


def test_the_constrained_model_is_ridge_in_the_null_space_of_the_covariances(study):
    features, labels, group = training(study, 2)
    covariances = finish(access.training_covariances(study.splits, 3, group=study.table.group))
    weights = finish(access.constrained(study.splits, covariances))[2]
    allowed = null_space(np.cov(features.T, group)[-1:, :-1]).T
    np.testing.assert_allclose(weights, ridge_on(allowed, features, labels, 1), atol=1e-9)
    assert abs(np.cov(features @ weights, group)[0, 1]) < 1e-12


@pytest.mark.parametrize("rho", [0.01, 0.3])
def test_dfrr_agrees_with_its_recipe_written_out(study, rho):
    table, splits = study.table, study.splits
    curve = finish(frontiers.third_party(splits, rho, np.random.default_rng(0), group=table.group, trials=3))
    features, labels, group = training(study, 2)
    drawn = np.random.default_rng(0).standard_normal((5000, features.shape[1]))
    kept = drawn[np.abs((group - group.mean()) @ features @ drawn.T) / (len(group) - 1) <= rho]
    model = Ridge(alpha=1000).fit(features @ kept.T, labels)
    tests = splits.tests[2]
    flagged = np.abs(model.predict(table.features[tests] @ kept.T)) >= 0.5
    members = table.group[tests]
    assert curve.own_rule.scores.errors[2] == (flagged != table.labels[tests]).mean()
    assert curve.own_rule.scores.gaps[2] == abs(flagged[members].mean() - flagged[~members].mean())


@pytest.mark.parametrize("per_group", [False, True])
def test_curves_agree_with_a_literal_ranking_on_a_table_with_ties(per_group):
    table = tables.load("compas")
    splits = split(table.features, table.labels, table.shuffles[:1], table.train_rows)
    train, test = splits.trains[0], splits.tests[0]
    model = Ridge(alpha=1).fit(table.features[train], table.labels[train])
    scores = model.predict(table.features).round(12)
    assert len(np.unique(scores)) < 0.6 * len(scores)
    curve = finish((frontiers.group_cuts if per_group else frontiers.no_access)(splits, group=table.group))
    pools = table.group & per_group
    for point in curve.points[1:-1]:
        flagged = np.zeros(len(scores), dtype=bool)
        for pool in np.unique(pools):
            ranked = np.sort(scores[train][pools[train] == pool])[::-1]
            flagged |= (pools == pool) & (scores > ranked[round(point.share * len(ranked))])
        assert point.error.mean == (flagged != table.labels)[test].mean()


def test_theorem_6_bounds_the_gap_in_mean_score_where_the_covariances_were_measured(study):
    features, _, group = training(study, 0)
    atoms = study.blocks.atoms
    covariances = np.cov(features @ atoms.T, group, rowvar=False)[-1, :-1]
    sizes, beta = np.array([[(~group).sum(), group.sum()]]), np.sign(covariances)

    def slack(used):
        scores = features @ ((beta * used) @ atoms)
        return flags.gap_bounds((beta * used)[None], 0.01, sizes)[0] - (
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
    fit = finish(lasso.fit(paper.splits, paper.blocks.released(rho), penalty))
    flagged = finish(flags.apply(paper.splits, fit.weights, fit.intercepts, flags.by_size))
    tests = paper.table.tests[:20]
    scores = score(flagged, paper.table.labels[tests], group=paper.table.group[tests])
    assert scores.gaps.mean() == pytest.approx(gap, abs=0.006)
    assert scores.errors.mean() == pytest.approx(error, abs=0.0006)


@pytest.mark.parametrize(
    ("rho", "penalty", "gap", "error"),
    [(0.01, 1, 0.51, 0.109), (0.01, 1000, 0.027, 0.173), (1, 1, 0.60, 0.102), (1, 1000, 0.51, 0.108)],
)
def test_the_same_holds_for_ridge(paper, rho, penalty, gap, error):
    weights = finish(access.on_blocks(paper.splits, paper.blocks.released(rho), 50, penalty))
    (point,) = finish(frontiers.trace(paper.splits, weights, [0.1], group=paper.table.group)).points
    assert point.gap.mean == pytest.approx(gap, abs=0.006)
    assert point.error.mean == pytest.approx(error, abs=0.0006)


def test_each_level_of_access_gives_its_known_gap_and_error_at_2_and_4_percent(paper):
    splits, settings = paper.splits, {"group": paper.table.group, "trials": 50}
    known = {
        frontiers.no_access(splits, **settings): (0.153, 0.1281, 0.300, 0.1161),
        frontiers.passing_blocks(splits, paper.blocks.released(0.01), **settings): (
            0.013,
            0.1426,
            0.019,
            0.1436,
        ),
        frontiers.constrained(splits, **settings): (0.023, 0.1371, 0.040, 0.1343),
        frontiers.group_cuts(splits, **settings): (0.017, 0.1355, 0.022, 0.1328),
    }
    for work, figures in known.items():
        points = [point for point in finish(work).points if point.share in (0.02, 0.04)]
        assert [point.gap.mean for point in points] == pytest.approx(figures[::2], abs=0.002)
        assert [point.error.mean for point in points] == pytest.approx(figures[1::2], abs=0.0003)
