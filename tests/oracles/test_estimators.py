"""The two classifiers, in scikit-learn's own checks and in the tools that users put them in."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from fairlearn.metrics import MetricFrame, selection_rate
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from dicpf.errors import DicpfError
from dicpf.estimators import BlocksClassifier, CoinFlipClassifier
from dicpf.modeler import answers
from made_up import leaning_rows

X, Y, S = leaning_rows(3000)
NEW_X, NEW_Y, NEW_S = leaning_rows(20_000, seed=1)
both = pytest.mark.parametrize("kind", [BlocksClassifier, CoinFlipClassifier])


def seeded(kind, **settings):
    return kind(random_state=0, **settings)


class WithAGroup:
    """scikit-learn's checks give no private column, and `fit` refuses to go without. This adds one."""

    def fit(self, X, y):
        rows = len(np.atleast_1d(np.asarray(y)))
        return super().fit(X, y, sensitive_features=np.arange(rows) % 2)


class CheckedBlocks(WithAGroup, BlocksClassifier):
    pass


class CheckedCoins(WithAGroup, CoinFlipClassifier):
    pass


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "estimator", [CheckedBlocks(rounds=2), CheckedCoins(epsilon=8)], ids=["blocks", "coins"]
)
def test_scikit_learns_checks_pass(estimator, monkeypatch):
    monkeypatch.setattr(answers, "FEWEST_ANSWERS", 1)  # many of the checks use ten rows
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert {one["check_name"]: one["exception"] for one in results if one["status"] == "failed"} == {}
    assert sum(one["status"] == "passed" for one in results) > 40


@pytest.mark.parametrize(("kind", "most"), [(BlocksClassifier, 0.25), (CoinFlipClassifier, 0.1)])
def test_fairlearn_measures_a_smaller_gap_than_the_ordinary_models(kind, most):
    def gap(model):
        flags = model.predict(NEW_X)
        assert (flags == NEW_Y).mean() > 0.7
        return MetricFrame(
            metrics=selection_rate, y_true=NEW_Y, y_pred=flags, sensitive_features=NEW_S
        ).difference()

    assert (
        gap(seeded(kind).fit(X, Y, sensitive_features=S)) < most < 0.3 < gap(LogisticRegression().fit(X, Y))
    )


@both
@pytest.mark.parametrize("library", [pd, pl])
def test_frames_and_words_give_the_model_that_arrays_do(kind, library):
    frame = library.DataFrame(dict(zip("abcde", X.T, strict=True)))
    labels, group = library.Series(np.where(Y, "yes", "no")), library.Series(np.where(S, "woman", "man"))
    fitted = seeded(kind).fit(frame, labels, sensitive_features=group)
    assert (list(fitted.feature_names_in_), list(fitted.groups_)) == (list("abcde"), ["man", "woman"])
    assert ((fitted.predict(frame) == "yes") == seeded(kind).fit(X, Y, sensitive_features=S).predict(X)).all()


@both
def test_routing_gives_each_fold_its_own_rows_and_no_others(kind):
    pipeline = make_pipeline(StandardScaler(), seeded(kind)).set_output(transform="pandas")
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_validate(
            pipeline, X, Y, cv=KFold(2), params={"sensitive_features": S}, return_estimator=True
        )
    alone = seeded(kind).fit(X[1500:], Y[1500:], sensitive_features=S[1500:])
    np.testing.assert_allclose(
        found["estimator"][0].decision_function(X), alone.decision_function(X), atol=1e-6
    )


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [(BlocksClassifier, "rho", [0.01, 1]), (CoinFlipClassifier, "allowed_gap", [0, 0.3])],
)
def test_a_search_for_accuracy_picks_the_looser_setting(kind, name, values):
    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(seeded(kind), {name: values}, cv=2, error_score="raise")
        assert search.fit(X, Y, sensitive_features=S).best_params_ == {name: values[1]}


def test_the_coin_flip_model_reports_its_gap_and_warns_when_it_has_repaired_nothing():
    fitted = seeded(CoinFlipClassifier, allowed_gap=0.1).fit(X, Y, sensitive_features=S)
    flags, (low, high) = fitted.predict(NEW_X), fitted.gap_interval_
    assert (fitted.status_, fitted.gap_) == ("repaired", pytest.approx(0.1, abs=0.005))
    assert low < flags[NEW_S].mean() - flags[~NEW_S].mean() < high
    with pytest.warns(UserWarning, match="may well be unfair"):
        fitted.fit(X, Y, sensitive_features=S[::-1])


@both
@pytest.mark.parametrize(
    ("group", "cause"),
    [
        (None, "needs the private column"),
        (S[1:], "one column of 3,000 rows"),
        (X[:, 0], "takes 3,000"),
        (S & False, "takes 1"),
        (np.where(S, 1, np.nan), "blanks"),
        (np.where(S, "a", None), "blanks"),
        (pd.Series(S, dtype="boolean").mask(Y), "blanks"),
    ],
)
def test_a_private_column_that_is_not_two_groups_is_refused(kind, group, cause):
    with pytest.raises(DicpfError, match=cause):
        kind().fit(X, Y, sensitive_features=group)
