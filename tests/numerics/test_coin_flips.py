"""The offices' coins and the modeler's repair, against the plain version and on tables built to go wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest

from dicpf import plain
from dicpf.errors import DicpfError
from dicpf.figures.coins import sentence
from dicpf.messages import CoinsMessage
from dicpf.modeler import coins, ordinary
from dicpf.office.coins import flip, send
from made_up import leaning_rows

X, Y, S = leaning_rows(4000)
EVERY = np.arange(len(Y))


def answered(rows=EVERY, epsilon=1.0, seed=1, group=S):
    return send(rows, epsilon, np.random.default_rng(seed), group=group[rows])


def true_gap(model):
    features, _, group = leaning_rows(40_000, seed=99)
    flags = model.predict(features)
    return flags[group].mean() - flags[~group].mean()


@pytest.mark.parametrize("rng", [np.random.default_rng(0), None], ids=["seeded", "secret"])
@pytest.mark.parametrize(("epsilon", "rate"), [(0.2, 0.450), (1, 0.269), (2, 0.119), (math.inf, 0)])
def test_the_flips_have_the_stated_rate_in_both_groups(rng, epsilon, rate):
    group, blank = np.arange(300_000) % 2 == 0, np.arange(300_000) % 3 == 0
    flipped = flip(epsilon, rng, group=group, blank=blank) != group
    for side in group, ~group:
        assert flipped[side & ~blank].mean() == pytest.approx(rate, abs=0.01)
        assert flipped[side & blank].mean() == pytest.approx(0.5, abs=0.015)


def test_secret_coins_cannot_be_replayed_and_seeded_ones_can():
    assert (flip(1, None, group=S) != flip(1, None, group=S)).mean() == pytest.approx(0.393, abs=0.05)
    assert (answered().answers == plain.flip(S, 1 / (1 + math.e), np.random.default_rng(1))).all()


@pytest.mark.parametrize("seed", range(3))
def test_it_equals_the_plain_version(seed):
    features, labels, group = leaning_rows(1500, seed)
    message = answered(np.arange(1500), 2, seed + 10, group)
    repair = coins.prepare(features, labels, [message])
    model = repair.model()
    np.testing.assert_allclose(repair.chances, plain.ordinary(features, labels), atol=1e-4)
    flags = repair.chances - model.score.strength * repair.held_out >= model.cut
    assert model.status == "repaired"
    assert (flags != plain.coin_flips(features, labels, message.answers, 1 / (1 + math.e**2))).sum() <= 3


def test_a_rows_own_answer_does_not_move_its_proxy():
    message = answered()
    changed = replace(message, answers=message.answers ^ (EVERY == 7))
    one, other = (coins.prepare(X, Y, [each]) for each in (message, changed))
    assert abs(one.held_out[7] - other.held_out[7]) < abs(one.fitted[7] - other.fitted[7]) / 50


def test_a_larger_allowed_gap_costs_less_until_the_ordinary_model_is_kept():
    models = [coins.fit(X, Y, [answered(epsilon=3)], allowed_gap=gap) for gap in (0, 0.15, 0.5)]
    assert [model.status for model in models] == ["repaired", "repaired", "within allowed"]
    assert [true_gap(model) for model in models[:2]] == pytest.approx([0, 0.15], abs=0.04)
    errors = [np.mean(model.predict(X) != Y) for model in models]
    assert errors == sorted(errors, reverse=True)
    assert (models[-1].predict(X) == ordinary.fit(X, Y).predict(X)).all()


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_it_flags_the_share_asked_for(share):
    model = coins.fit(X, Y, [answered(epsilon=3)], share=share)
    assert (model.status, model.predict(X).mean()) == ("repaired", share)
    assert abs(true_gap(model)) < 0.04


def test_offices_may_differ_in_epsilon_and_come_in_any_order():
    parts = np.split(np.random.default_rng(0).permutation(EVERY), 4)
    messages = [answered(rows, epsilon) for rows, epsilon in zip(parts, (0.7, 1, 2, 4), strict=True)]
    model, backwards = coins.fit(X, Y, messages), coins.fit(X, Y, messages[::-1])
    assert (model.score(X) == backwards.score(X)).all()
    assert model.estimate.group_share == pytest.approx(S.mean(), abs=0.04)
    assert abs(true_gap(model)) < 2 * model.estimate.standard_error < 0.1


def test_with_part_of_the_rows_answered_the_estimate_is_for_those():
    rows = np.flatnonzero(X[:, 1] < 0)
    model = coins.fit(X, Y, [answered(rows, math.inf)])
    flags = ordinary.fit(X, Y).predict(X)[rows]
    assert (model.estimate.rows, model.rows) == (len(rows), len(Y))
    assert model.before.gap == pytest.approx(flags[S[rows]].mean() - flags[~S[rows]].mean())


@pytest.mark.parametrize("mostly_yes", [False, True])
def test_where_the_label_is_the_group_it_falls_back_or_refuses(mostly_yes):
    features, labels, messages = S[:, None] * 1.0, S ^ mostly_yes, [answered()]
    model = coins.fit(features, labels, messages)
    assert (model.status, model.estimate.interval(100)) == ("fell back", (0, 0))
    assert (model.predict(features) == mostly_yes).all()


def test_a_share_that_no_strength_can_make_fair_is_refused():
    with pytest.raises(DicpfError, match=r"flags 70\.0% of the rows"):
        coins.fit(S[:, None] * 1.0, S, [answered()], share=0.7)


@pytest.mark.parametrize(("rows", "group_share"), [(40, 0.35), (3000, 0.004), (3000, 0.02)])
def test_a_tiny_table_or_group_is_not_passed_as_fair(rows, group_share):
    kept = 0
    for seed in range(30):
        features, labels, group = leaning_rows(rows, seed, group_share)
        try:
            model = coins.fit(features, labels, [answered(np.arange(rows), seed=seed + 50, group=group)])
        except DicpfError as error:
            assert "too few" in str(error)
            continue
        low, high = model.estimate.interval()
        assert model.status == "fell back" or high - low > 0.4
        kept += model.status == "no gap shown"
    assert kept >= 3


@pytest.mark.parametrize(
    ("messages", "settings", "cause"),
    [
        ([], {}, "at least 30 answers"),
        ([answered(), answered(EVERY[4:6])], {}, "Row 5 is answered twice"),
        ([CoinsMessage(EVERY + 1, S, 1.0)], {}, "not for rows of this table"),
        ([CoinsMessage(EVERY, S, 0.0)], {}, "ε must be"),
        ([CoinsMessage(EVERY, S, math.nan)], {}, "ε must be"),
        ([CoinsMessage(EVERY, EVERY >= 0, 1.0)], {}, "outside the group"),
        ([answered()], {"allowed_gap": -0.1}, "allowed gap"),
        ([answered()], {"share": 1.0}, "share to flag"),
    ],
)
def test_bad_input_is_refused_with_its_cause(messages, settings, cause):
    with pytest.raises(DicpfError, match=cause):
        coins.fit(X, Y, messages, **settings)


def test_the_sentence_gives_the_estimate_and_its_limits():
    rows = EVERY[:2000]
    model = coins.fit(X, Y, [answered(rows, group=S[::-1])])
    low, high = model.estimate.interval()
    assert model.status == "no gap shown"
    for part in f"({low:.1%} to {high:.1%})", "may well be unfair", "2,000 of the 4,000":
        assert part in sentence(model)
