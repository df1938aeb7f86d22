import inspect
import json

import numpy as np
import pytest

from dicpf.errors import NoBlockError
from dicpf.evaluation import splits
from dicpf.evaluation.experiments import sweep, train
from dicpf.evaluation.study import SWEEP, Study
from dicpf.modeler import descent, learner
from dicpf.modeler.learner import Modeler, Recipe
from dicpf.progress import finish
from made_up import made_up_study


@pytest.fixture(scope="module")
def paper(authors, reference):
    return Study(authors, np.load(reference / "dictionaries.npz")["round_1000"])


class Replay:
    """Stands in for a generator: hands every trial the same recorded start and draws."""

    def __init__(self, start, draws):
        self.start, self.draws = np.array(start), np.array(draws)

    def random(self, shape):
        return np.broadcast_to(self.start, shape)

    def integers(self, high, size, dtype):
        picks, self.draws = self.draws[: size[0]], self.draws[size[0] :]
        return np.repeat(picks[:, None], size[1], axis=1)


def literal(design, labels, start, draws, penalty):
    beta = np.array(start)
    for j in draws:
        column = design[:, j]
        pull = column @ (labels - design @ beta) + column @ column * beta[j]
        beta[j] = np.sign(pull) * max(abs(pull) - penalty, 0) / (column @ column)
    return beta


@pytest.mark.parametrize("index", range(5))
def test_the_authors_trials_come_out_from_the_same_draws(paper, reference, index):
    trial = json.loads((reference / "learner_trials.json").read_text())[index]
    recipe, shuffle = Recipe(trial["penalty"], mode=trial["mode"]), trial["shuffle"]
    trained = finish(train(paper, 0.01, recipe, Replay(trial["start"], trial["draws"]), shuffle + 1))
    coefficients = trained.coefficients[shuffle, paper.blocks.passing(0.01)]
    np.testing.assert_allclose(coefficients, trial["coefficients"], rtol=0, atol=1e-10)
    assert trained.scores.errors[shuffle] == pytest.approx(trial["error"], abs=1e-10)
    assert trained.scores.gaps[shuffle] == pytest.approx(trial["gap"], abs=1e-10)


@pytest.mark.parametrize("room", [learner.ROOM, 1])
@pytest.mark.parametrize(("mode", "steps"), [("described", 1), ("described", 1700), ("released", 40)])
def test_the_batch_equals_a_literal_loop(monkeypatch, room, mode, steps):
    monkeypatch.setattr(learner, "ROOM", room)
    study, rng = made_up_study(), np.random.default_rng(1)
    table, rho = study.table, study.rho(0.05)
    atoms = study.blocks.released(rho)
    start, draws = rng.random(len(atoms)), rng.integers(len(atoms), size=steps)
    trained = finish(train(study, rho, Recipe(0.5, steps, mode), Replay(start, np.tile(draws, 3)), 3))
    if mode == "released":
        draws[1:] = 0
    for trial in range(3 if mode == "described" or room > 1 else 1):
        rows = table.shuffles[trial, : table.train_rows]
        expected = literal(table.features[rows] @ atoms.T, table.labels[rows], start, draws, 0.5)
        np.testing.assert_allclose(
            trained.coefficients[trial, study.blocks.passing(rho)], expected, atol=1e-9
        )
        tested = table.tests[trial]
        flags = np.abs(table.features[tested] @ atoms.T @ expected) >= 0.5
        assert trained.scores.errors[trial] == (flags != table.labels[tested]).mean()
    assert not trained.coefficients[:, ~study.blocks.passing(rho)].any()


def test_settings_that_share_a_batch_use_only_their_own_blocks():
    study = made_up_study()
    sent = np.array([study.blocks.passing(study.rho(strictness)) for strictness in (0.02, 0.1)])
    together = finish(study.modeler.fit(sent, 4, Recipe(0.5, 15_000), np.random.default_rng(0)))
    alone = finish(study.modeler.fit(sent[:1], 4, Recipe(0.5, 15_000), np.random.default_rng(1)))
    assert not together[0][:, ~sent[0]].any()
    weights = study.modeler.weights
    np.testing.assert_allclose(weights(together[0]), weights(alone[0]), atol=1e-3)
    assert np.abs(weights(together[1]) - weights(alone[0])).max() > 0.05


def test_a_zero_column_gets_no_coefficient_even_without_a_penalty():
    table = made_up_study().table
    features = np.column_stack([table.features, np.zeros(len(table.labels))])
    modeler = Modeler(splits.split(features, table.labels, table.shuffles, table.train_rows), np.eye(13))
    fitted = finish(modeler.fit(np.ones((1, 13), bool), 2, Recipe(0, 200), np.random.default_rng(0)))
    assert not fitted[..., -1].any()
    assert fitted[..., :-1].all()


def test_with_no_block_nothing_is_fitted():
    with pytest.raises(NoBlockError):
        finish(train(made_up_study(), 0, Recipe(), np.random.default_rng(0)))


def test_the_modeler_cannot_receive_the_private_column():
    for module in learner, descent, splits:
        assert "group" not in inspect.getsource(module)


def test_the_stops_reach_from_no_block_to_all(paper):
    assert paper.blocks.counts(paper.stops[0]) == [0, 0, 0]
    assert paper.blocks.counts(1e-5).count(0) == 2
    assert paper.blocks.counts(3e-5) == [4, 6, 5]
    assert paper.stops[-13:] == SWEEP


def test_the_two_modes_give_the_known_means(paper):
    described, released = (
        finish(train(paper, 0.01, Recipe(mode=mode), np.random.default_rng(0))).scores
        for mode in learner.MODES
    )
    assert described.flag_no_one_errors.mean() == pytest.approx(0.1441, abs=5e-5)
    assert described.silent >= 40
    assert released.silent == 0
    assert described.errors.mean() < 0.15 < 0.7 < released.errors.mean()


def test_the_sweep_gives_points_as_they_finish_and_its_error_rises(paper):
    stages = list(sweep(paper, Recipe(), np.random.default_rng(0)))
    assert any(0 < len(stage.scores) < 13 for stage in stages)
    errors = [stages[-1].scores[strictness].errors.mean() for strictness in SWEEP]
    assert errors[0] < 0.15 < 0.4 < errors[-1]
