import math

import numpy as np
import pytest

from dicpf.attacks import baselines
from dicpf.errors import DicpfError
from dicpf.evaluation.measures import accuracy, balanced_accuracy
from dicpf.evaluation.ranking import auc, judge, order, top


def test_the_lazy_and_one_feature_guesses_on_crime(authors):
    group = authors.group
    assert accuracy(baselines.lazy(group=group), group=group) == pytest.approx(0.878, abs=5e-4)
    rule = baselines.one_feature(authors.features, group=group)
    assert (authors.columns[rule.column], rule.cut, rule.below) == ("White share of residents", 0.5, True)
    assert accuracy(rule.guess(authors.features), group=group) == pytest.approx(0.923, abs=5e-4)


def test_the_lazy_guess_takes_the_larger_side():
    group = np.arange(10) < 7
    assert baselines.lazy(group=group).all()
    assert not baselines.lazy(group=~group).any()


@pytest.mark.parametrize("below", [True, False])
def test_the_one_feature_rule_finds_a_planted_feature_either_way_up(below):
    features = np.random.default_rng(0).random((300, 5))
    features[:, 3] = np.linspace(10, 30, 300)
    group = (features[:, 3] < 20) == below
    rule = baselines.one_feature(features, group=group)
    assert rule == baselines.OneFeature(3, 20, below)
    assert auc(rule.scores(features), group=group) == 1
    np.testing.assert_array_equal(rule.guess(features), group)


def test_known_rows_are_distinct_and_leave_some_to_guess():
    rng = np.random.default_rng(0)
    assert [len(set(baselines.known_rows(rows, rng))) for rows in (60, 2000)] == [30, 100]


def test_answers_that_are_all_alike_rank_no_one():
    assert not baselines.logistic(np.eye(6), np.arange(3), answers=np.zeros(3, dtype=bool)).any()


def test_the_top_share_treats_tied_rows_alike():
    np.testing.assert_array_equal(baselines.top_share(np.arange(100.0)), np.arange(100) >= 88)
    common = np.arange(100) < 70
    np.testing.assert_array_equal(baselines.top_share(common * 1.0), common)
    with pytest.raises(DicpfError, match="same in every row"):
        baselines.top_share(np.ones(100))


def test_a_shuffle_keeps_the_size_and_moves_the_rows():
    group = np.arange(100) < 30
    moved = baselines.shuffled(np.random.default_rng(0), group=group)
    assert moved.sum() == 30
    assert moved[:30].sum() < 20


def test_a_verdict_scores_the_top_rows_at_the_true_share():
    rng = np.random.default_rng(0)
    group = rng.random(200) < 0.2
    scores = group + rng.normal(size=200)
    guess, verdict = top(scores, group.mean()), judge(scores, group=group)
    assert guess.sum() == group.sum()
    assert scores[guess].min() > scores[~guess].max()
    assert verdict.accuracy == pytest.approx(accuracy(guess, group=group))
    assert verdict.balanced_accuracy == pytest.approx(balanced_accuracy(guess, group=group))


def test_a_table_sorted_by_group_earns_a_tied_ranking_nothing():
    verdict = judge(np.zeros(50), group=np.arange(50) < 10)
    assert (verdict.auc, verdict.balanced_accuracy, verdict.is_reversed) == (0.5, pytest.approx(0.5), False)
    assert order(np.array([1.0, 3, 1, 2])).tolist() == [1, 3, 0, 2]


def test_a_ranking_needs_both_sides():
    no_one = np.zeros(4, dtype=bool)
    assert math.isnan(auc(np.arange(4.0), group=no_one))
    with pytest.raises(DicpfError, match="some rows are in the group"):
        judge(np.arange(4.0), group=no_one)
