import json
from dataclasses import replace

import numpy as np
import pytest

from dicpf import plain
from dicpf.errors import NoBlockError
from dicpf.evaluation import experiments
from dicpf.evaluation import study as studies
from dicpf.evaluation.experiments import sweep, train, train_on
from dicpf.evaluation.study import SWEEP, Study
from dicpf.messages import BlocksMessage
from dicpf.modeler import learner
from dicpf.modeler.learner import Recipe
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
        return np.broadcast_to(self.start, shape).copy()

    def integers(self, high, size=None, dtype=None):
        picks, self.draws = np.split(self.draws, [size[0] if size else 1])
        return np.repeat(picks[:, None], size[1], axis=1) if size else picks[0]


@pytest.mark.parametrize("index", range(5))
def test_the_authors_trials_come_out_from_the_same_draws(paper, reference, index):
    trial = json.loads((reference / "learner_trials.json").read_text())[index]
    recipe, shuffle = Recipe(trial["penalty"], mode=trial["mode"]), trial["shuffle"]
    trained = finish(train(paper, 0.01, recipe, Replay(trial["start"], trial["draws"]), shuffle + 1))
    coefficients = trained.models[shuffle].coefficients
    np.testing.assert_allclose(coefficients, trial["coefficients"], rtol=0, atol=1e-10)
    assert trained.scores.errors[shuffle] == pytest.approx(trial["error"], abs=1e-10)
    assert trained.scores.gaps[shuffle] == pytest.approx(trial["gap"], abs=1e-10)


@pytest.mark.parametrize("room", [studies.ROOM, 1])
@pytest.mark.parametrize(("mode", "steps"), [("described", 1), ("described", 1700), ("released", 40)])
def test_the_batch_equals_the_plain_learner(monkeypatch, room, mode, steps):
    for module in studies, experiments:
        monkeypatch.setattr(module, "ROOM", room)
    study, rng = made_up_study(), np.random.default_rng(1)
    table, rho = study.table, study.rho(0.05)
    atoms = study.blocks.sent_atoms(rho)
    start, draws = rng.random(len(atoms)), rng.integers(len(atoms), size=steps)
    trained = finish(train(study, rho, Recipe(0.5, steps, mode), Replay(start, np.tile(draws, 3)), 3))
    if mode == "released":
        draws[1:] = 0
    for trial in range(3 if mode == "described" or room > 1 else 1):
        rows = table.shuffles[trial, : table.train_rows]
        expected = plain.train(
            atoms.T, table.features[rows], table.labels[rows], 0.5, Replay(start, draws), steps
        )
        np.testing.assert_allclose(trained.models[trial].coefficients, expected, atol=1e-9)
        tested = table.tests[trial]
        flags = plain.predict(atoms.T, expected, table.features[tested])
        assert trained.scores.errors[trial] == (flags != table.labels[tested]).mean()


def test_settings_that_share_a_batch_use_only_their_own_blocks():
    study = made_up_study()
    sent = np.array([study.blocks.passing(study.rho(strictness)) for strictness in (0.02, 0.1)])
    strict, loose = finish(train_on(study, sent, Recipe(0.5, 15_000), np.random.default_rng(0), 4))
    (alone,) = finish(train_on(study, sent[:1], Recipe(0.5, 15_000), np.random.default_rng(1), 4))
    assert not any(model.coefficients[~sent[0][sent[1]]].any() for model in strict.models)
    np.testing.assert_allclose(strict.test_scores, alone.test_scores, atol=1e-3)
    assert np.abs(loose.test_scores - alone.test_scores).max() > 0.05


def test_a_zero_column_gets_no_coefficient_even_without_a_penalty():
    table = made_up_study().table
    features = np.column_stack([table.features, np.zeros(len(table.labels))])
    model = learner.fit(
        features, table.labels, [BlocksMessage(np.eye(13))], Recipe(0, 200), np.random.default_rng(0)
    )
    assert model.coefficients[-1] == 0
    assert model.coefficients[:-1].all()


def test_with_no_block_nothing_is_fitted():
    with pytest.raises(NoBlockError):
        finish(train(made_up_study(), 0, Recipe(), np.random.default_rng(0)))


@pytest.mark.parametrize("steps", [300, None])
def test_what_was_withheld_leaves_no_trace_in_the_model(steps):
    study, rng = made_up_study(), np.random.default_rng(2)
    table, sizes = study.table, np.sort(np.abs(study.blocks.covariances))
    cut = int(np.diff(sizes[8:24]).argmax()) + 8
    rho, sent = sizes[cut : cut + 2].mean(), np.abs(study.blocks.covariances) <= sizes[cut]

    def weights(study):
        trained = finish(train(study, rho, Recipe(0.5, steps), np.random.default_rng(0), 1))
        return trained.models[0].score.weights

    # Other withheld atoms, which lean on the column that goes with s; then other answers, for ten rows.
    atoms = np.where(sent[:, None], study.blocks.atoms, np.eye(12)[0] + 0.1 * rng.standard_normal((36, 12)))
    dictionaries, group = atoms.reshape(3, 12, 12).transpose(0, 2, 1), table.group.copy()
    for row in rng.permutation(len(group)):
        flipped = group ^ (np.arange(len(group)) == row)
        same = (Study(replace(table, group=flipped), dictionaries).blocks.passing(rho) == sent).all()
        group = flipped if same and (group != table.group).sum() < 10 else group
    changed = Study(replace(table, group=group), dictionaries)
    assert (group != table.group).sum() == 10 and (changed.blocks.passing(rho) == sent).all()
    assert weights(study).any()
    np.testing.assert_array_equal(weights(changed), weights(study))

    # It is the model that a modeler who has only the public rows and the messages would fit.
    rows, messages = study.splits.trains[0], study.blocks.messages(sent)
    public = table.features[rows], table.labels[rows], messages
    apart = learner.fit(*public, Recipe(0.5, steps), np.random.default_rng(0))
    np.testing.assert_allclose(apart.score.weights, weights(study), atol=1e-9)
    # The control: an atom that was sent does leave one.
    fewer = [BlocksMessage(message.atoms[:1]) for message in messages]
    other = learner.fit(*public[:2], fewer, Recipe(0.5, steps), np.random.default_rng(0))
    assert not np.allclose(other.score.weights, weights(study), atol=1e-3)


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
    assert described.flagging_no_one >= 40
    assert released.flagging_no_one == 0
    assert described.errors.mean() < 0.15 < 0.7 < released.errors.mean()


def test_the_sweep_gives_points_as_they_finish_and_its_error_rises(paper):
    stages = list(sweep(paper, Recipe(), np.random.default_rng(0)))
    assert any(0 < len(stage.scores) < 13 for stage in stages)
    errors = [stages[-1].scores[strictness].errors.mean() for strictness in SWEEP]
    assert errors[0] < 0.15 < 0.4 < errors[-1]
