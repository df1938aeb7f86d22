"""Each rival against scikit-learn or SciPy, and its knob against what the method promises."""

import math

import numpy as np
import pytest
from scipy import linalg, optimize, special
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mutual_info_score
from sklearn.pipeline import make_pipeline

from dicpf.datasets import dictionaries
from dicpf.errors import DicpfError
from dicpf.evaluation.frontiers import trace
from dicpf.evaluation.study import Study
from dicpf.methods import named
from dicpf.methods.method import Trial, settled
from dicpf.methods.rivals import fair_pca, fgr, kernel, lfr, logistic, third_party
from dicpf.modeler.learner import Recipe
from dicpf.numerics.linear import Equations, moments
from dicpf.progress import finish

RIVALS = ("FRR", "FKR", "FGR", "FPCA1", "FPCA2", "LFR", "DFRR", "DFKRR", "DFGR", "DFPCA")


def made_up(rows, width=6, seed=0):
    """The label follows two features. The first is shifted by the group, and the second is not."""
    rng = np.random.default_rng(seed)
    group, features = rng.random(rows) < 0.4, rng.random((rows, width))
    features[:, 0] = 0.5 * features[:, 0] + 0.5 * group
    return features, features[:, :2].sum(axis=1) + rng.normal(0, 0.1, rows) > 1, group


X, Y, S = made_up(600)
NEW_X, NEW_Y, NEW_S = made_up(4000, seed=1)
DELTA = X[S].mean(axis=0) - X[~S].mean(axis=0)


def trial(features=X, labels=Y, group=S):
    system = Equations.of(moments(features, labels))
    return Trial(features, labels, system, group, 0.0, Recipe(), None, np.random.default_rng(5))


def model(name, value, *rows):
    return settled(named(name).fit(trial(*rows))(value))


def gap(values, group):
    return abs(values[group].mean() - values[~group].mean())


def passing(features, r):
    """The third party, literally, on the draws that `trial` gives it: features × directions."""
    directions = np.random.default_rng(5).standard_normal((5000, features.shape[1]))
    covariances = np.array([np.cov(column, S)[0, 1] for column in features.T])
    return directions[np.abs(directions @ covariances) <= r * np.linalg.norm(covariances)].T


def likeness(rows):
    return np.exp(-cdist(rows, X[:200], "sqeuclidean") / (2 * np.median(pdist(X[:200])) ** 2))


def kernel_features(rows):
    values, vectors = linalg.eigh(likeness(X[:200]))
    kept = values >= 1e-8 * values.max()
    return likeness(rows) @ vectors[:, kept] / np.sqrt(values[kept])


def close(ours, theirs, tolerance=1e-6):
    np.testing.assert_allclose(ours, theirs, atol=tolerance, rtol=0)


def fair_ridge(features, mu, penalty):
    """The objective as one least-squares problem, with a row for each penalty."""
    rows, width = features.shape
    delta = features[S].mean(axis=0) - features[~S].mean(axis=0)
    design = np.vstack([features, penalty**0.5 * np.eye(width), (mu * rows) ** 0.5 * delta])
    ones = np.append(np.ones(rows), np.zeros(width + 1))
    found = linalg.lstsq(np.column_stack([design, ones]), np.append(Y, np.zeros(width + 1)))[0]
    return lambda new: new @ found[:-1] + found[-1]


def test_frr_is_ridge_with_the_knob_off_and_minimises_its_objective_with_it_on():
    close(model("FRR", 0).score(NEW_X), Ridge(1).fit(X, Y).predict(NEW_X))
    close(model("FRR", 0.7).score(NEW_X), fair_ridge(X, 0.7, 1)(NEW_X))


def test_fkr_is_kernel_ridge_when_every_row_is_a_landmark():
    # A constant added to the kernel, when large, is an intercept with no penalty.
    theirs = KernelRidge(alpha=0.1, kernel="precomputed").fit(likeness(X[:200]) + 1e6, Y[:200])
    close(
        model("FKR", 0, X[:200], Y[:200], S[:200]).score(NEW_X), theirs.predict(likeness(NEW_X) + 1e6), 1e-4
    )


def test_fkr_minimises_its_objective_over_batches_of_rows(monkeypatch):
    monkeypatch.setattr(kernel, "BATCH", 128)
    close(model("FKR", 0.7).score(NEW_X), fair_ridge(kernel_features(X), 0.7, 0.1)(kernel_features(NEW_X)))


def test_a_kernel_has_a_width_though_most_rows_are_twins():
    rare = np.column_stack([X[:, 1] > 0.9, np.zeros(600)]).astype(float)
    assert (model("FKR", 0, rare, rare[:, 0] > 0, S).predict(rare) == rare[:, 0]).all()


def information(chances):
    joint = np.array([[chances[side].sum(), (1 - chances[side]).sum()] for side in (S, ~S)]) / len(S)
    return special.rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


def test_fgr_is_logistic_regression_with_the_knob_off_and_minimises_its_objective_with_it_on():
    theirs = LogisticRegression(C=1, tol=1e-10).fit(X, Y)
    close(model("FGR", 0).score(NEW_X), theirs.decision_function(NEW_X), 1e-3)
    assert (model("FGR", 0).predict(NEW_X) != theirs.predict(NEW_X)).mean() < 0.001

    def objective(point):
        chances = special.expit(X @ point[:-1] + point[-1])
        error = -np.log(np.where(Y, chances, 1 - chances)).sum()
        return error + point[:-1] @ point[:-1] / 2 + 3 * len(X) * information(chances)

    found = optimize.minimize(objective, np.zeros(7), method="BFGS").x
    close(model("FGR", 3).score(NEW_X), NEW_X @ found[:-1] + found[-1], 1e-3)


def test_the_information_in_sure_flags_is_scikit_learns():
    assert fgr.information(np.where(Y, 50.0, -50.0), S)[0] == pytest.approx(mutual_info_score(S, Y))


@pytest.mark.parametrize(
    "function", [lambda odds: fgr.information(odds, S), lambda odds: logistic.log_loss(odds, Y)]
)
def test_the_logistic_slopes_are_finite_differences(function):
    odds = 3 * X[:, 0] - 1
    slopes = function(odds)[1]
    close(slopes, optimize.approx_fprime(odds, lambda at: function(at)[0], 1e-6), 1e-4 * np.abs(slopes).max())


def test_fpca1_is_pca_and_ridge_where_the_groups_are_alike():
    twice = np.vstack([X, X]), np.tile(Y, 2), np.arange(1200) < 600
    theirs = make_pipeline(PCA(3), Ridge(1)).fit(*twice[:2])
    close(model("FPCA1", 3, *twice).score(NEW_X), theirs.predict(NEW_X))


def test_fpca1_makes_the_groups_lose_equally_and_plain_pca_does_not():
    rng = np.random.default_rng(0)
    sides = [rng.normal(size=(rows, 6)) @ rng.normal(size=(6, 6)) for rows in (100, 900)]

    def losses(kept):
        best = [np.sum(linalg.svdvals(rows)[:2] ** 2) for rows in sides]
        return [
            (most - np.sum((rows @ kept.T) ** 2)) / len(rows) for most, rows in zip(best, sides, strict=True)
        ]

    *_, fair = fair_pca.balance(*(rows.T @ rows / len(rows) for rows in sides), 2)
    assert losses(fair)[0] == pytest.approx(losses(fair)[1], rel=0.02)
    small, large = losses(PCA(2).fit(np.vstack(sides)).components_)
    assert small > 5 * large


@pytest.mark.parametrize("count", [1, 3, 5])
def test_fpca2_is_pca_and_ridge_at_right_angles_to_the_groups_difference(count):
    level = linalg.null_space(DELTA[None])
    theirs = make_pipeline(PCA(count), Ridge(1)).fit(X @ level, Y)
    ours = model("FPCA2", count)
    close(ours.score(NEW_X), theirs.predict(NEW_X @ level))
    assert gap(ours.score(X), S) < 1e-12 < 0.3 < gap(make_pipeline(PCA(5), Ridge(1)).fit(X, Y).predict(X), S)


def lfr_objective(point, weight):
    places, chances = point[:-10].reshape(10, -1), special.expit(point[-10:])
    members = special.softmax(-cdist(X, places, "sqeuclidean"), axis=1)
    error = -np.log(np.where(Y, members @ chances, 1 - members @ chances)).mean()
    imbalance = np.sqrt((members[S].mean(axis=0) - members[~S].mean(axis=0)) ** 2 + 1e-4).mean()
    return error + 0.01 * ((X - members @ places) ** 2).sum(axis=1).mean() + weight * imbalance


def test_lfrs_objective_is_the_literal_one_and_its_gradient_is_finite_differences():
    point = np.random.default_rng(0).normal(size=70)
    (value,), (gradient,) = lfr.objective(trial(), 5)(point[None])
    assert value == pytest.approx(lfr_objective(point, 5))
    close(gradient, optimize.approx_fprime(point, lfr_objective, 1e-7, 5))


def test_lfr_gets_as_low_as_scipy_in_as_many_steps():
    start, found = np.append(X[:10], np.zeros(10)), model("LFR", 5).score
    objective = lfr.objective(trial(), 5)
    theirs = optimize.minimize(
        lambda at: [part[0] for part in objective(at[None])],
        start,
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 100},
    )
    ours = lfr_objective(np.append(found.places, special.logit(found.chances.clip(1e-15, 1 - 1e-15))), 5)
    assert ours == pytest.approx(theirs.fun, abs=0.05 * (lfr_objective(start, 5) - theirs.fun))


def test_dfrr_is_ridge_on_the_passing_directions():
    directions = passing(X, 0.05)
    theirs = Ridge(1000, fit_intercept=False).fit(X @ directions, Y)
    close(model("DFRR", 0.05).score(NEW_X), theirs.predict(NEW_X @ directions))
    assert (model("DFRR", 0.05).predict(-NEW_X) == (np.abs(theirs.predict(NEW_X @ directions)) >= 0.5)).all()


def test_dfkrr_is_ridge_on_the_passing_directions_of_the_kernel():
    # An eigenvector's sign is free, and the draws must meet the same one.
    signs = np.sign(np.vecdot(kernel.lift(trial())[0].whitening @ likeness(X).T, kernel_features(X).T))
    directions = signs[:, None] * passing(kernel_features(X) * signs, 0.05)
    theirs = Ridge(1000, fit_intercept=False).fit(kernel_features(X) @ directions, Y)
    close(model("DFKRR", 0.05).score(NEW_X), theirs.predict(kernel_features(NEW_X) @ directions), 1e-5)


@pytest.mark.parametrize(("r", "spanned"), [(0.0005, False), (0.5, True)])
def test_dfgr_and_dfpca_are_logistic_regression_and_pca_within_the_span(r, spanned):
    basis = linalg.orth(passing(X, r))
    assert (basis.shape[1] == 6) == spanned
    theirs = LogisticRegression(C=1 / 2000, fit_intercept=False, tol=1e-10).fit(X @ basis, Y)
    close(model("DFGR", r).score(NEW_X), theirs.decision_function(NEW_X @ basis), 1e-5)
    components = basis @ PCA().fit(X @ basis).components_.T
    theirs = Ridge(1000, fit_intercept=False).fit(X @ components, Y)
    close(model("DFPCA", r).score(NEW_X), theirs.predict(NEW_X @ components))


@pytest.mark.parametrize(
    ("name", "loose", "tight"),
    [
        ("FRR", 0, 100),
        ("FKR", 0, 100),
        ("FGR", 0, 100),
        ("LFR", 0, 20),
        ("DFRR", 5, 0.05),
        ("DFKRR", 5, 0.05),
    ],
)
def test_tightening_the_knob_closes_the_gap_and_not_for_a_shuffled_column(name, loose, tight):
    shuffled = np.random.default_rng(0).permutation(S)
    assert gap(model(name, loose).predict(NEW_X), NEW_S) > 0.4
    fair = model(name, tight).predict(NEW_X)
    assert gap(fair, NEW_S) < 0.12
    assert (fair != NEW_Y).mean() < 0.35  # the second feature is still there to use
    assert gap(model(name, tight, X, Y, shuffled).predict(NEW_X), NEW_S) > 0.25


@pytest.mark.parametrize("name", ["DFGR", "DFPCA", "DFRR"])
def test_once_the_directions_span_the_features_only_dfrr_heeds_the_third_party(name):
    rows = made_up(20_000)
    features = rows[0] - [0.2, 0.5, 0.5, 0.5, 0.5, 0.5] if name == "DFGR" else rows[0]
    few, strict, loose, none = (model(name, r, features, *rows[1:]) for r in (0.001, 0.05, 0.5, math.inf))
    assert 0.2 < none.predict(features).mean() < 0.9
    assert gap(few.score(features), rows[2]) < 0.05 * gap(none.score(features), rows[2])
    for other in strict, loose:
        assert np.allclose(other.score(features), none.score(features), atol=1e-4) == (name != "DFRR")


def test_a_third_party_that_passes_nothing_says_so():
    with pytest.raises(DicpfError, match="no direction"):
        third_party.ask(DELTA, np.random.default_rng(0))(0)


@pytest.mark.parametrize(
    ("name", "rows", "width", "need"),
    [("FKR", 199, 6, "200 training rows"), ("DFKRR", 199, 6, "200"), ("LFR", 9, 6, "10 training rows")]
    + [(name, 600, 1, "2 features") for name in ("FPCA1", "FPCA2")],
)
def test_a_method_says_what_a_small_table_lacks(name, rows, width, need):
    with pytest.raises(DicpfError, match=need):
        model(name, 1, X[:rows, :width], Y[:rows], S[:rows])


@pytest.mark.parametrize("name", RIVALS)
def test_every_rival_needs_both_groups_and_bears_constant_and_twin_columns(name):
    with pytest.raises(DicpfError, match="both groups"):
        model(name, 1, X, Y, S & False)
    awkward = np.column_stack([X, X[:, 0], np.zeros(600), np.ones(600)])
    assert np.isfinite(model(name, 1, awkward, Y, S).score(awkward)).all()
    assert np.isfinite(model(name, 1, np.zeros((600, 2)), Y, S).score(X[:, :2])).all()


@pytest.fixture(scope="module")
def study(authors):
    return Study(authors, dictionaries.for_table(authors))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value", "expected", "tolerance"),
    [
        ("FRR", 1, (0.0460, 0.1358), 1e-4),
        ("FRR", 100, (0.0263, 0.1385), 1e-4),
        ("FKR", 1, (0.0817, 0.1251), 1e-4),
        ("FGR", 3, (0.1036, 0.1232), 1e-3),
        ("FPCA1", 9, (0.440, 0.1104), 1e-3),
        ("FPCA2", 49, (0.0323, 0.1408), 1e-4),
        ("LFR", 5, (0.025, 0.141), 0.012),
        ("DFRR", 0.05, (0.03, 0.139), 0.01),
        ("DFKRR", 0.05, (0.01, 0.141), 0.01),
        ("DFGR", 0.05, (0, 0.1452), 1e-4),
        ("DFPCA", 0.05, (0.0088, 0.1441), 1e-4),
        ("z-Sparse", 20, (0.145, 0.128), 1e-3),
    ],
)
def test_the_figures_on_the_authors_files_are_those_of_independent_prototypes(
    study, name, value, expected, tolerance
):
    curve = finish(trace(study, named(name), 0.01, np.random.default_rng(0), 20, [value]))
    found = curve.points[value].estimate
    assert (found.gap, found.error) == pytest.approx(expected, abs=tolerance)
