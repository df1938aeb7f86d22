"""The learner, the filter and the measures against scikit-learn, Fairlearn and the plain method."""

import numpy as np
import pytest
from fairlearn.metrics import MetricFrame, demographic_parity_difference, true_positive_rate
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso
from sklearn.metrics import accuracy_score

from dicpf import plain
from dicpf.datasets import dictionaries
from dicpf.evaluation.experiments import train
from dicpf.evaluation.measures import score, summarise
from dicpf.evaluation.study import Study
from dicpf.modeler.learner import Recipe
from dicpf.progress import finish
from dicpf.worker.payloads import pack, unpack
from made_up import made_up_study

quick = settings(derandomize=True, deadline=None, max_examples=25)
studies = st.builds(
    made_up_study, st.integers(80, 150), st.integers(1, 12), st.integers(2, 5), st.integers(0, 999)
)


@pytest.mark.parametrize("penalty", [1, 10])
def test_run_to_convergence_the_learner_reaches_the_lasso_optimum(crime, penalty):
    study = Study(crime, dictionaries.for_table(crime))
    rows = crime.shuffles[0, : crime.train_rows]
    design, labels = crime.features[rows] @ study.blocks.sent_atoms(0.01).T, crime.labels[rows] * 1.0
    lasso = Lasso(penalty / len(rows), fit_intercept=False, precompute=True, tol=1e-12, max_iter=10**6)

    def objective(beta):
        return ((design @ beta - labels) ** 2).sum() + 2 * penalty * np.abs(beta).sum()

    def ours(steps):
        trained = finish(train(study, 0.01, Recipe(penalty, steps), np.random.default_rng(0), 1))
        return objective(trained.models[0].coefficients)

    best = objective(lasso.fit(design, labels).coef_)
    assert ours(400_000) == pytest.approx(best, rel=1e-8)
    assert ours(300) > best * 1.01


@quick
@given(st.integers(0, 10**6), st.integers(4, 60))
def test_the_measures_equal_fairlearns(seed, rows):
    flags, labels, group = np.random.default_rng(seed).random((3, 1, rows)) < 0.4
    group[0, :2], labels[0, :2] = (True, False), True
    scores = score(flags, labels, group=group)
    theirs = {"y_true": labels[0] * 1, "y_pred": flags[0] * 1, "sensitive_features": group[0]}
    by_group = MetricFrame(metrics={"right": accuracy_score, "found": true_positive_rate}, **theirs).by_group
    assert scores.gaps[0] == pytest.approx(demographic_parity_difference(**theirs))
    assert scores.errors[0] == pytest.approx(1 - accuracy_score(labels[0], flags[0]))
    expected = {"gap": scores.gaps[0], "error": scores.errors[0]}
    assert plain.score(flags[0], labels[0], group[0]) == pytest.approx(expected)
    np.testing.assert_allclose(scores.group_errors[0], 1 - by_group["right"], atol=1e-12)
    np.testing.assert_allclose(scores.true_positive_rates[0], by_group["found"])


def test_a_gap_with_an_empty_group_is_undefined_and_means_skip_it():
    flags = np.array([[True, False], [True, False]])
    gaps = score(flags, flags, group=np.array([[False, False], [True, False]])).gaps
    summary = summarise(gaps)
    assert np.isnan(gaps[0])
    assert (summary.mean, summary.defined, summary.undefined) == (1, 1, 1)


@quick
@given(studies)
def test_each_office_tests_its_blocks_on_its_own_rows(study):
    table = study.table
    for rho in map(study.rho, (0.003, 0.03, 0.1)):
        sent = [
            plain.filter_atoms(dictionary, table.features[rows], table.group[rows], rho)
            for rows, dictionary in zip(table.office_rows, study.dictionaries, strict=True)
        ]
        np.testing.assert_array_equal(study.blocks.atoms[study.blocks.passing(rho)], np.hstack(sent).T)
    assert len(np.unique(table.office_rows)) == table.office_rows.size
    counts = [sum(study.blocks.counts(study.rho(stop))) for stop in study.stops]
    assert counts == sorted(counts)
    assert (counts[0], counts[-1]) == (0, len(study.blocks.atoms))


@quick
@given(studies)
def test_a_packed_table_opens_whole(study):
    table, learned = unpack(pack(study.table, study.dictionaries))
    np.testing.assert_array_equal(learned, study.dictionaries)
    np.testing.assert_equal(vars(table), vars(study.table))
