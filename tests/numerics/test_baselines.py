import math

import numpy as np
import pytest

from dicpf.attacks import baselines
from dicpf.errors import DicpfError
from dicpf.evaluation.exposure import Exposure, told_half
from dicpf.evaluation.measures import accuracy, balanced_accuracy
from dicpf.evaluation.ranking import auc, judge, order
from dicpf.table import Wording, share_out


def test_the_lazy_and_one_feature_guesses_on_crime(authors):
    exposed = Exposure(authors)
    assert exposed.lazy.accuracy == pytest.approx(0.878, abs=5e-4)
    assert exposed.most_telling[0] == "White share of residents"
    assert exposed.one_feature.auc == pytest.approx(0.966, abs=0.001)
    assert exposed.one_feature.accuracy > exposed.most_telling[1].accuracy > 0.92


def test_the_lazy_guess_takes_the_larger_side():
    group = np.arange(10) < 7
    assert baselines.lazy(group=group).all()
    assert not baselines.lazy(group=~group).any()


def planted(rule):
    features = np.random.default_rng(0).random((800, 30))
    group = rule(features[:, 23])
    return share_out(
        "own", features, group, group=group, columns=tuple(map(str, range(30))), wording=Wording()
    )


@pytest.mark.parametrize(
    "rule",
    [lambda x: x < 0.2, lambda x: x > 0.9, lambda x: abs(x - 0.5) < 0.15, lambda x: x * 6 % 1 < 0.4],
    ids=["low", "high", "middle", "stripes"],
)
def test_one_column_is_found_whatever_the_shape_of_its_rule(rule):
    name, verdict = Exposure(planted(rule)).most_telling
    assert name == "23"
    assert verdict.auc > 0.93


def test_no_yardstick_can_memorise_a_column_of_noise():
    table = planted(lambda x: np.random.default_rng(1).random(len(x)) < 0.3)
    wide = np.random.default_rng(2).random((800, 200))
    assert Exposure(table).one_feature.auc == pytest.approx(0.5, abs=0.07)
    assert told_half(wide, group=table.group).auc == pytest.approx(0.5, abs=0.07)


def test_a_group_of_one_row_can_be_scored():
    table = planted(lambda x: x == x.max())
    assert 0 <= Exposure(table).one_feature.auc <= 1
    assert 0 <= told_half(table.features, group=table.group).auc <= 1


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


def test_a_verdict_scores_the_top_rows_at_the_true_share():
    rng = np.random.default_rng(0)
    group = rng.random(200) < 0.2
    scores = group + rng.normal(size=200)
    guess, verdict = scores >= np.sort(scores)[-group.sum()], judge(scores, group=group)
    assert guess.sum() == group.sum()
    assert scores[guess].min() > scores[~guess].max()
    assert verdict.accuracy == pytest.approx(accuracy(guess, group=group))
    assert verdict.balanced_accuracy == pytest.approx(balanced_accuracy(guess, group=group))


def test_a_table_sorted_by_group_earns_a_tied_ranking_nothing():
    verdict = judge(np.zeros(50), group=np.arange(50) < 10)
    assert (verdict.auc, verdict.balanced_accuracy) == (0.5, pytest.approx(0.5))
    assert order(np.array([1.0, 3, 1, 2])).tolist() == [1, 3, 0, 2]


def test_a_ranking_needs_both_sides():
    no_one = np.zeros(4, dtype=bool)
    assert math.isnan(auc(np.arange(4.0), group=no_one))
    with pytest.raises(DicpfError, match="some rows are in the group"):
        judge(np.arange(4.0), group=no_one)
