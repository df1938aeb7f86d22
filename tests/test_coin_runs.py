"""Coin flips through `dicpf run`, and as the row beside DicPF on a user's table."""

import json

import numpy as np
import pytest

import dicpf
from dicpf.cli import main
from dicpf.evaluation.runs import DRAWS
from made_up import leaning_rows


@pytest.fixture(scope="module")
def own():
    features, labels, group = leaning_rows(3000)
    return dicpf.from_arrays(features, labels, group=group, rounds=2)


def test_on_income_it_takes_the_gap_from_18_points_to_1_and_learns_no_dictionary(capsys):
    assert main(["run", "--data", "income", "--method", "coins", "--rounds", "100000", "--json"]) == 0
    found = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (found["trials"], found["blocks_passed"], found["rho"]) == (50, [], None)
    figures = [found[key] for key in ("ordinary_gap", "gap", "ordinary_error", "error", "do_nothing_error")]
    assert figures == pytest.approx([0.181, 0.014, 0.152, 0.178, 0.249], abs=0.003)
    assert found["coins"]["statuses"]["repaired"] == 50


def test_the_record_holds_the_same_run():
    found = dicpf.reproduce("compas", only="coins", seed=2, stored=True)["tables"]["compas"]["results"][
        "coins"
    ]["models"]
    result = dicpf.run(dicpf.load("compas"), method="coins", epsilon=2, seed=2)
    assert (found["epsilon 2"]["gap"], found["ordinary"]["error"]) == (result.gap, result.ordinary_error)


def test_the_flags_reach_the_model(capsys):
    flags = "--data compas --method coins --epsilon 3 --allowed-gap 0.1 --share 0.3 --seed 4"
    assert main(["run", *flags.split()]) == 0
    result = dicpf.run(dicpf.load("compas"), method="coins", epsilon=3, allowed_gap=0.1, share=0.3, seed=4)
    assert f"{result.gap:.4f}" in capsys.readouterr().out
    assert (result.gap, result.flagged) == pytest.approx((0.1, 0.3), abs=0.015)
    assert result.coins["estimated_gap"] == pytest.approx(0.1, abs=0.003)


def test_the_row_beside_blocks_is_the_run_of_coins_on_the_same_splits(own):
    blocks, coins = dicpf.run(own, epsilon=2, seed=3), dicpf.run(own, method="coins", epsilon=2, seed=3)
    assert (blocks.coins["gap"], blocks.coins["error"]) == (coins.gap, coins.error)
    assert blocks.do_nothing_error == coins.do_nothing_error
    assert coins.gap < 0.06 < 0.25 < coins.ordinary_gap
    assert coins.gap != dicpf.run(own, method="coins", epsilon=2, seed=4).gap


@pytest.mark.parametrize("method", ["blocks", "coins"])
def test_each_trials_figures_average_to_the_runs(own, method):
    result = dicpf.run(own, method=method)
    assert [trial["trial"] for trial in result.each_trial] == list(range(1, DRAWS + 1))
    for key in "gap", "error", "flagged", "flagged_in_group":
        assert np.mean([trial[key] for trial in result.each_trial]) == pytest.approx(getattr(result, key))


def test_a_group_too_small_for_coins_is_said_to_be_and_leaves_blocks_their_result():
    features, labels, _ = leaning_rows(4000)
    data = dicpf.from_arrays(features, labels, group=np.arange(4000) < 20, rounds=1)
    result = dicpf.run(data, epsilon=9)
    assert result.coins is None and result.trials == DRAWS
    assert any("no result for coin flips" in remark and "under 1%" in remark for remark in result.remarks)
    with pytest.raises(dicpf.DicpfError, match="under 1%"):
        dicpf.run(data, method="coins", epsilon=9)
    some = dicpf.run(data, method="coins")
    assert 0 < some.coins["statuses"]["refused"] == DRAWS - some.trials
    assert any("not make it fair" in remark for remark in some.remarks)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "dice"}, "blocks or coins"),
        ({"method": "coins", "rho": 0}, "take no rho"),
        ({"method": "coins", "epsilon": 0}, "ε must be"),
        ({"method": "coins", "epsilon": "1"}, "must be a number"),
        ({"method": "coins", "share": 30}, "below 1"),
        ({"method": "coins", "allowed_gap": 5}, "between 0 and 1"),
        ({"epsilon": 1}, "choose the method coins"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(settings, cause):
    with pytest.raises(dicpf.DicpfError, match=cause):
        dicpf.run(dicpf.load("compas"), **settings)
