"""Coin flips over a table's trials."""

from dataclasses import replace

import numpy as np
import pytest

from dicpf.errors import DicpfError
from dicpf.evaluation import repairs
from dicpf.evaluation.frontiers import trace
from dicpf.evaluation.study import Study
from dicpf.methods import named
from dicpf.progress import finish
from dicpf.table import Wording, share_out
from made_up import leaning_rows

FEATURES, LABELS, GROUP = leaning_rows(3000)
TABLE = share_out("crime", FEATURES, LABELS, group=GROUP, columns=("",) * 5, wording=Wording())


def trained(table=TABLE, trials=4, **asked):
    return finish(repairs.train(table, repairs.Flipping(**asked), np.random.default_rng(1), trials))


def test_the_table_of_methods_gives_the_same_trials():
    study = Study(TABLE, np.array([np.eye(5)] * 3))
    curve = finish(trace(study, named("coin flips"), 0.1, np.random.default_rng(1), 4, [2.0]))
    repaired = trained(epsilon=2.0)
    assert (curve.points[2.0].counts == repaired.scores.counts).all()
    assert repaired.statuses["repaired"] == 4
    assert repaired.scores.estimate.gap < 0.08


def test_nothing_about_a_test_row_reaches_the_model():
    tested = np.isin(np.arange(len(LABELS)), TABLE.tests[0])
    changed = replace(TABLE, labels=LABELS ^ tested, group=GROUP ^ tested)
    assert (trained(changed, 1).test_scores == trained(trials=1).test_scores).all()


def test_refused_trials_are_counted_and_left_out():
    repaired = trained(replace(TABLE, group=np.arange(len(GROUP)) < 30), 20)
    assert 3 < repaired.statuses["refused"] == 20 - len(repaired.scores.counts) < 17
    with pytest.raises(DicpfError, match="too few"):
        trained(replace(TABLE, group=GROUP & False), epsilon=4.0)
