"""Coin flips against scikit-learn, and against the truth on tables where it is known."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from dicpf.datasets import tables
from dicpf.modeler import coins, ordinary, proxy
from dicpf.office.coins import send
from made_up import leaning_rows


def signed_gap(flags, group):
    return flags[group].mean() - flags[~group].mean()


def answered(group, seed, epsilon=1.0):
    return [send(np.arange(len(group)), epsilon, np.random.default_rng(seed), group=group)]


@pytest.mark.parametrize("name", tables.BUNDLED)
def test_the_outcome_model_and_the_held_out_proxy_equal_scikit_learns(name):
    table = tables.load(name)
    X, y, s = table.features[:4003], table.labels[:4003], table.group[:4003]
    (message,) = answered(s, 0)
    repair, Z = coins.prepare(X, y, [message]), StandardScaler().fit_transform(X)
    theirs = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-10).fit(Z, y)
    np.testing.assert_allclose(repair.chances, theirs.predict_proba(Z)[:, 1], atol=5e-4)

    u = (message.answers - 1 / (1 + np.e)) / np.tanh(0.5)
    c, own = u - u.mean(), (np.arange(len(y)) % 10)[:, None] == np.arange(10)
    targets = np.column_stack([np.where(own, 0, c[:, None]) / (~own).mean(axis=0), c])
    fits = [Ridge(a * len(y), fit_intercept=False).fit(Z, targets).predict(Z) for a in proxy.PENALTIES]
    best = min(fits, key=lambda fit: np.sum((fit[:, :10][own] - c) ** 2))
    np.testing.assert_allclose(repair.held_out, best[:, :10][own], atol=1e-8)
    np.testing.assert_allclose(repair.proxy(X), best[:, 10], atol=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_the_ordinary_model_equals_scikit_learns_on_awkward_tables(seed):
    rng = np.random.default_rng(seed)
    rows, width = rng.integers(20, 3000), rng.integers(1, 30)
    X = rng.standard_t(1 + seed % 3, (rows, width)) * 10.0 ** rng.integers(-3, 4, width)
    scores = X[:, 0] + seed % 2 * X[:, 0].std() * rng.normal(size=rows)  # separable on even seeds
    y = scores > np.quantile(scores, rng.choice([0.5, 0.9, 0.998]))
    X = np.column_stack([X, X[:, 0], np.full(rows, 0.3)])
    Z = StandardScaler().fit_transform(X)
    theirs = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-12).fit(Z, y).predict_proba(Z)[:, 1]
    np.testing.assert_allclose(ordinary.probability(ordinary.fit(X, y).score(X)), theirs, atol=1e-3)


def test_on_income_it_closes_the_gap_and_shuffled_answers_do_not():
    table, found = tables.load("income"), []
    for seed, shuffle in enumerate(table.shuffles[:20]):
        training, test = np.split(shuffle, [table.train_rows])
        X, y, s = table.features[training], table.labels[training], table.group[training]
        honest, shuffled = (coins.fit(X, y, answered(group, seed)) for group in (s, s[::-1]))
        assert honest.status == "repaired"
        for model in honest, shuffled:
            flags, truth = model.predict(table.features[test]), table.labels[test]
            gap = abs(signed_gap(flags, table.group[test]))
            found.append((gap, np.mean(flags != truth), model.status == "no gap shown"))
    (gap, error, _), controls = np.mean(found[::2], axis=0), np.array(found[1::2])
    assert gap < 0.02
    assert error == pytest.approx(0.176, abs=0.003)
    assert controls[:, 2].mean() > 0.8
    assert np.median(controls[:, 0]) == pytest.approx(0.18, abs=0.01)


@pytest.mark.parametrize("settings", [{}, {"allowed_gap": 0.1}, {"share": 0.3}])
def test_the_interval_covers_the_true_gap_as_often_as_it_claims(settings):
    everyone, _, group = leaning_rows(100_000, seed=1000)
    covered, in_new_rows, half_as_wide = [], [], []
    for seed in range(200):
        X, y, s = leaning_rows(3000, seed)
        model = coins.fit(X, y, answered(s, seed + 2000), **settings)
        if model.status != "fell back":
            flags, new = model.predict(everyone), slice(500 * seed, 500 * seed + 500)
            true, (low, high) = signed_gap(flags, group), model.estimate.interval()
            covered.append(low <= true <= high)
            half_as_wide.append(abs(true - model.estimate.gap) <= model.estimate.standard_error)
            low, high = model.estimate.interval(500)
            in_new_rows.append(low <= signed_gap(flags[new], group[new]) <= high)
    assert len(covered) > 190
    assert np.mean(covered) >= 0.92
    assert np.mean(in_new_rows) >= 0.92
    assert 0.58 < np.mean(half_as_wide) < 0.78
