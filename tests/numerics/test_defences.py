import math

import numpy as np
import pytest

from dicpf.attacks import baselines, pattern
from dicpf.datasets import dictionaries
from dicpf.errors import DicpfError
from dicpf.evaluation.audits import Defence, hiding
from dicpf.evaluation.ranking import auc
from dicpf.evaluation.study import Study
from dicpf.messages import flip_chance
from dicpf.numerics.whitening import whiten
from dicpf.office.defences import flip_decisions, randomise_responses

RHO = 0.01


@pytest.fixture(scope="module")
def offices(crime):
    return crime.features, crime.office_rows, dictionaries.for_table(crime)


@pytest.fixture(scope="module")
def hidden(crime):
    return baselines.top_share(crime.features[:, crime.columns.index("Hispanic share of residents")])


@pytest.fixture(scope="module")
def study(crime, offices, hidden):
    return hiding(Study(crime, offices[2]), group=hidden)


@pytest.fixture(scope="module")
def blocks(study):
    return study.blocks


@pytest.fixture(scope="module")
def attack(crime, blocks, hidden):
    whitening, held = whiten(crime.features), crime.office_rows.shape[1]

    def run(sent, noise):
        scores = pattern.knowing_rows(
            whitening, blocks.atoms, sent, RHO, held, np.random.default_rng(0), noise
        )
        return auc(scores, group=hidden)

    return run


@pytest.mark.parametrize("defence", [Defence("flip", 0), Defence("response", math.inf)])
def test_no_noise_releases_what_the_filter_does(study, defence):
    np.testing.assert_array_equal(
        defence.draw(study, RHO, np.random.default_rng(0)), study.blocks.passing(RHO)
    )
    assert defence.noise == pattern.NO_NOISE


def test_decisions_are_flipped_both_ways_at_the_stated_rate(blocks):
    rng, passing = np.random.default_rng(0), blocks.passing(RHO)
    sent = np.array([flip_decisions(passing, 0.2, rng) for _ in range(200)])
    assert sent[:, passing].mean() == pytest.approx(0.8, abs=0.015)
    assert sent[:, ~passing].mean() == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("epsilon", [0.1, 1, 5])
def test_a_true_answer_is_e_to_the_epsilon_times_as_likely_as_a_lie(epsilon):
    assert (1 - flip_chance(epsilon)) / flip_chance(epsilon) == pytest.approx(math.exp(epsilon))


def test_randomised_covariances_are_unbiased_and_as_noisy_as_declared(offices, blocks, hidden):
    rng = np.random.default_rng(0)
    releases = [randomise_responses(*offices, 1, rng, group=hidden) for _ in range(300)]
    draws = np.array([release.covariances for release in releases])
    errors = draws.std(axis=0) / math.sqrt(len(draws))
    assert (np.abs(draws.mean(axis=0) - blocks.covariances) < 4.5 * errors).all()
    features, (rows, *_), _ = offices
    expected = (
        Defence("response", 1).noise.answer_variance * np.var(features[rows] @ blocks.atoms[0]) / len(rows)
    )
    assert draws[:, 0].var() == pytest.approx(expected, rel=0.25)


def test_offices_that_hold_the_same_rows_get_the_same_answers(offices, hidden):
    features, rows, learned = offices
    release = randomise_responses(
        features, rows[[0, 0]], learned[[0, 0]], 0.5, np.random.default_rng(0), group=hidden
    )
    np.testing.assert_array_equal(*release.covariances.reshape(2, -1))


def test_an_attacker_who_allows_for_flips_beats_one_who_ignores_them(blocks, attack):
    releases = [flip_decisions(blocks.passing(RHO), 0.2, np.random.default_rng(seed)) for seed in range(9)]
    allowing = np.median([attack(release, pattern.Noise(0.2)) for release in releases])
    ignoring = np.median([attack(release, pattern.NO_NOISE) for release in releases])
    assert allowing > 0.9
    assert allowing > ignoring + 0.03


def test_coin_tosses_leave_every_row_tied(blocks, attack):
    release = flip_decisions(blocks.passing(RHO), 0.5, np.random.default_rng(0))
    assert attack(release, pattern.Noise(0.5)) == 0.5


def test_randomised_response_hides_the_pattern_only_at_a_tiny_epsilon(offices, hidden, attack):
    """Pure noise sends the attacker to the features' main axes, which may resemble the hidden column.

    So what leaks is the lead over the same attack on offices that hold an unrelated column.
    """

    def mean(epsilon, held):
        rng = np.random.default_rng(0)
        releases = [randomise_responses(*offices, epsilon, rng, group=held) for _ in range(60)]
        return np.mean(
            [attack(release.passing(RHO), Defence("response", epsilon).noise) for release in releases]
        )

    unrelated = np.random.default_rng(0).permutation(hidden)
    assert mean(1, hidden) - mean(1, unrelated) > 0.15
    assert abs(mean(0.02, hidden) - mean(0.02, unrelated)) < 0.05


@pytest.mark.parametrize("level", [-0.1, math.nan])
def test_impossible_noise_levels_are_refused(blocks, level):
    with pytest.raises(DicpfError, match="chance of flipping"):
        flip_decisions(blocks.passing(RHO), level, np.random.default_rng(0))
    with pytest.raises(DicpfError, match="ε must be"):
        flip_chance(level)
