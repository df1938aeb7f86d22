"""The paper's three experiments: train, sweep and attack. Only their scoring sees the private column."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks.genetic import Evolved, evolve
from dicpf.errors import NoBlockError
from dicpf.evaluation.measures import Scores, accuracy, score
from dicpf.evaluation.study import SWEEP, Study
from dicpf.modeler.learner import Recipe, flag
from dicpf.progress import Work, part
from dicpf.table import TRIALS

SWEEP_TRIALS = 20
ATTACK_RUNS = 5
# Settings share a batch, padded to its widest, when they send at least this share of the widest's blocks.
SIMILAR = 0.55


@dataclass(frozen=True, eq=False)
class Trained:
    coefficients: Floats  # trials × blocks, 0 for a block that was not sent
    scores: Scores


def train_on(
    study: Study, sent: Bools, recipe: Recipe, rng: np.random.Generator, trials: int = TRIALS
) -> Work[list[Trained]]:
    """Fit and score every trial, for each setting of `sent` (settings × blocks)."""
    if not sent.any(axis=1).all():
        raise NoBlockError
    modeler, table = study.modeler, study.table
    coefficients = yield from modeler.fit(sent, trials, recipe, rng)
    flags = flag(study.splits.test_scores(modeler.weights(coefficients)))
    labels, group = table.labels.take(table.tests[:trials]), table.group.take(table.tests[:trials])
    return [
        Trained(fitted, score(flagged, labels, group=group))
        for fitted, flagged in zip(coefficients, flags, strict=True)
    ]


def train(
    study: Study, rho: float, recipe: Recipe, rng: np.random.Generator, trials: int = TRIALS
) -> Work[Trained]:
    (trained,) = yield from train_on(study, study.blocks.passing(rho)[None], recipe, rng, trials)
    return trained


@dataclass(frozen=True, eq=False)
class Swept:
    """The sweep so far. `scores` has the settings that are finished, and lacks those that send no block."""

    share: float
    scores: dict[float, Scores]  # by strictness


def sweep(study: Study, recipe: Recipe, rng: np.random.Generator) -> Iterator[Swept]:
    """Train at each of the 13 settings, strictest first. The last item is the whole sweep."""
    sent = np.array([study.blocks.passing(study.rho(strictness)) for strictness in SWEEP])
    batches = _batches(sent.sum(axis=1).tolist())
    scores: dict[float, Scores] = {}

    def work() -> Work[None]:
        for index, batch in enumerate(batches):
            training = train_on(study, sent[batch], recipe, rng, SWEEP_TRIALS)
            results = yield from part(training, index, len(batches))
            scores.update({SWEEP[i]: result.scores for i, result in zip(batch, results, strict=True)})
            yield (index + 1) / len(batches)

    return (Swept(share, dict(scores)) for share in work())


def _batches(counts: list[int]) -> list[list[int]]:
    """Runs of settings with a similar number of blocks; `counts` is rising."""
    batches: list[list[int]] = []
    for index in reversed(range(len(counts))):
        if batches and counts[index] >= SIMILAR * counts[batches[0][-1]]:
            batches[0].insert(0, index)
        elif counts[index]:
            batches.insert(0, [index])
    return batches


@dataclass(frozen=True, eq=False)
class Attacked:
    flags: Bools  # what the attacker saw: one model's decision on every row
    runs: list[Evolved]  # empty when the flags leave nothing to attack
    accuracies: list[float]


def attack(study: Study, rho: float, recipe: Recipe, rng: np.random.Generator) -> Work[Attacked]:
    """Five runs against the released-code model of the first trial, whatever the recipe's mode."""
    sent = study.blocks.passing(rho)
    if not sent.any():
        raise NoBlockError
    released = Recipe(recipe.penalty, recipe.steps, "released")
    coefficients = yield from study.modeler.fit(sent[None], 1, released, rng)
    flags = flag(np.vecdot(study.table.features, study.modeler.weights(coefficients[0, 0])))
    runs = []
    for run in range(ATTACK_RUNS):
        yield run / ATTACK_RUNS
        if evolved := evolve(flags, rng):
            runs.append(evolved)
    return Attacked(flags, runs, [accuracy(run.guess, group=study.table.group) for run in runs])
