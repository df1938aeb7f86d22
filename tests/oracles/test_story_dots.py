"""The story's dots and counts, against scikit-learn and literal loops."""

import json
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dicpf.datasets import dictionaries
from dicpf.evaluation.sample import MOST_DOTS, block_scores, proxies, pushes, sample
from dicpf.evaluation.study import Study
from dicpf.figures import problem, strips
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session


def run(job, table, learned, **settings):
    session = Session()
    session.add("crime", table, learned)
    return deque(find(job)(Request(session, settings)), 1)[0]


@pytest.fixture(scope="module")
def learned(crime):
    return dictionaries.for_table(crime)


@pytest.mark.parametrize("seen", ["off", "on"])
def test_every_stop_counts_all_test_rows_as_scikit_learn_does(crime, learned, seen):
    features = np.column_stack([crime.features, crime.group]) if seen == "on" else crime.features
    train, test = np.split(crime.shuffles[0], [crime.train_rows])
    oracle = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, tol=1e-9, max_iter=2000))
    chances = oracle.fit(features[train], crime.labels[train]).predict_proba(features[test])[:, 1]
    model = run("problem.idle", crime, learned).values["models"][seen]
    for cut, stop in zip(problem.CUTS, model["stops"], strict=True):
        sides = [chances[crime.group[test] == side] >= cut for side in (True, False)]
        assert [(int(row[1]), int(row[3])) for row in stop["table"][1:]] == [(len(s), s.sum()) for s in sides]
        assert stop["readouts"][0]["value"] == f"{abs(sides[0].mean() - sides[1].mean()):.1%}"
        for places, flags in zip(model["places"], sides, strict=True):
            shown = np.mean(np.array(places) >= stop["line"])
            assert shown == pytest.approx(flags.mean(), abs=0.01 if seen == "off" else 0.04)


def test_a_dot_just_short_of_a_cut_stays_on_its_side():
    lines = np.array(strips.place(strips.CHANCE_AXIS, problem.CUTS))
    assert (strips.place(strips.CHANCE_AXIS, problem.CUTS - 1e-7) < lines).all()
    assert (strips.place(strips.CHANCE_AXIS, problem.CUTS + 1e-7) == lines).all()


def test_the_dots_are_distinct_unseen_rows_of_their_own_group(crime):
    shown = sample(crime)
    group, others = (shown.rows[drawn] for drawn in shown.drawn)
    assert (len(set(group)), len(set(others))) == (crime.group[crime.tests[0]].sum(), MOST_DOTS)
    assert crime.group[group].all()
    assert not crime.group[others].any()
    assert not {*group, *others} & set(crime.shuffles[0, : crime.train_rows])


def test_a_rows_pushes_add_up_to_its_score(crime):
    shown = sample(crime)
    average = shown.features.mean(axis=0)
    total = pushes(shown.model, shown.features, average).sum(axis=1) + shown.model.score(average)
    np.testing.assert_allclose(total, shown.model.score(shown.features), atol=1e-9)


def test_proxies_are_areas_under_the_curve_and_vanish_for_a_shuffled_group(crime):
    areas = np.array([roc_auc_score(crime.group, column) for column in crime.features.T])
    np.testing.assert_allclose(proxies(crime.features, group=crime.group), np.maximum(areas, 1 - areas))
    shuffled = np.random.default_rng(0).permutation(crime.group)
    assert proxies(crime.features, group=shuffled).max() < problem.WEAK


def test_a_blocks_pulls_give_the_covariance_that_its_office_tests(crime, learned):
    blocks = Study(crime, learned).blocks
    atoms, (up, down) = blocks.atoms, block_scores(sample(crime), blocks).pulls.T
    for block in 0, 150, len(atoms) - 1:
        rows = crime.office_rows[block // crime.features.shape[1]]
        (_, covariance), (_, variance) = np.cov(crime.features[rows] @ atoms[block], crime.group[rows])
        assert (up[block] - down[block]) * variance == pytest.approx(covariance)


def test_the_held_back_example_is_apart_and_the_passing_one_is_not(crime, learned):
    figures = run("filter.idle", crime, learned).figures
    held, passes = (
        abs(np.subtract(*(np.mean(strip.places) for strip in figures[name].strips.strips)))
        for name in ("filter-held", "filter-passes")
    )
    assert passes < 8 < 20 < held


@pytest.mark.parametrize("job", ["problem.idle", "filter.idle"])
def test_a_group_with_no_test_row_has_no_gap_rather_than_0(crime, learned, job):
    group = np.isin(np.arange(len(crime.group)), crime.shuffles[0, :30])
    update = run(job, replace(crime, group=group), learned)
    json.dumps(message(update), allow_nan=False)
    figure = next(iter(update.figures.values()))
    assert figure.strips.strips[0].places == []
    assert [one.value for one in figure.strips.readouts if one.name == "Gap"] in ([], ["undefined"])
