import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

from dicpf.attacks import baselines
from dicpf.attacks.likelihood import Evidence, normal_cdf
from dicpf.evaluation.ranking import auc
from dicpf.numerics.lbfgs import minimise


def rosenbrock(points):
    return optimize.rosen(points.T), np.array([optimize.rosen_der(point) for point in points])


def test_every_start_reaches_the_end_of_rosenbrocks_valley():
    starts = np.vstack([np.random.default_rng(0).normal(size=(6, 3)), np.ones(3)])
    minima = minimise(rosenbrock, starts, tolerance=1e-8)
    np.testing.assert_allclose(minima.points, 1, atol=1e-6)
    assert minimise(rosenbrock, starts, limit=3).values.max() > 0.1


def test_a_start_goes_the_same_way_alone_as_in_a_batch():
    starts = np.random.default_rng(0).normal(size=(4, 5))
    alone = [minimise(rosenbrock, start[None], limit=25).points[0] for start in starts]
    np.testing.assert_allclose(minimise(rosenbrock, starts, limit=25).points, alone, atol=1e-8)


def test_the_attacks_optimum_is_scipys_on_the_exact_likelihood():
    rng = np.random.default_rng(0)
    loadings, blurs = rng.normal(size=(150, 6)), np.full(150, 0.8)
    sent = np.abs(loadings @ rng.normal(size=6) + blurs * rng.normal(size=150)) < 1
    if_passed = np.where(sent, 0.95, 0.05)
    evidence = Evidence(loadings, if_passed, 1 - if_passed, np.ones(150), 1.0)

    def exact(point):
        passes = stats.norm.cdf(1, loadings @ point, blurs) - stats.norm.cdf(-1, loadings @ point, blurs)
        return point @ point / 2 - stats.bernoulli.logpmf(sent, 0.05 + 0.9 * passes).sum()

    starts = rng.normal(size=(8, 6))
    ours = minimise(lambda points: evidence.surprise(points, blurs), starts)
    theirs = min(
        (optimize.minimize(exact, start, method="L-BFGS-B") for start in starts), key=lambda r: r.fun
    )
    best = ours.points[ours.values.argmin()]
    assert ours.values.min() == pytest.approx(theirs.fun, abs=0.02)
    np.testing.assert_allclose(best * np.sign(best @ theirs.x), theirs.x, atol=0.002)


def test_the_normal_distribution_is_scipys():
    x = np.append(np.linspace(-10, 10, 4001), [-np.inf, 1e300])
    values, slopes = normal_cdf(x)
    assert np.abs(values - stats.norm.cdf(x)).max() < 1.5e-4
    assert np.abs(slopes[:-2] - stats.norm.pdf(x[:-2])).max() < 5e-4


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), max_size=40))
def test_auc_with_ties_is_scikit_learns(pairs):
    scores, group = map(np.array, zip(*pairs, (0, True), (1, False), strict=True))
    assert auc(scores.astype(float), group=group) == pytest.approx(roc_auc_score(group, scores))


def test_logistic_regression_is_scikit_learns(crime):
    known = baselines.known_rows(len(crime.features), np.random.default_rng(0))
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    expected = model.fit(crime.features[known], crime.group[known]).decision_function(crime.features)
    scores = baselines.logistic(crime.features, known, answers=crime.group[known])
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_the_linear_fit_is_scikit_learns_even_with_a_repeated_feature(crime):
    expected = LinearRegression().fit(crime.features[::2], crime.group[::2]).predict(crime.features[1::2])
    repeated = np.column_stack([crime.features, crime.features[:, 0]])
    scores = baselines.linear_fit(repeated[::2], repeated[1::2], answers=crime.group[::2])
    np.testing.assert_allclose(scores, expected, atol=1e-7)
