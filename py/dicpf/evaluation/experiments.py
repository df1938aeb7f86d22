"""The paper's three experiments: train, sweep and attack. Only their scoring sees the private column."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks.genetic import Evolved, evolve
from dicpf.errors import NoBlockError
from dicpf.evaluation.measures import Scores, accuracy, score
from dicpf.evaluation.study import ROOM, SWEEP, Study
from dicpf.modeler import lasso
from dicpf.modeler.learner import Recipe, SparseModel, fit_many
from dicpf.progress import Work, part
from dicpf.table import FEW_TRIALS, TRIALS

ATTACK_RUNS = 5
UNFINISHED = 1.01  # the objective, as a multiple of its minimum
SLOW_BATCH = 4  # trials between two pauses, where no couplings are kept
# Settings share a batch, padded to its widest, when they send at least this share of the widest's blocks.
SIMILAR = 0.55


@dataclass(frozen=True, eq=False)
class Trained:
    models: list[SparseModel]  # one a trial
    test_scores: Floats  # trials × test rows
    scores: Scores


def train_on(
    study: Study, sent: Bools, recipe: Recipe, rng: np.random.Generator, trials: int = TRIALS
) -> Work[list[Trained]]:
    """The offices send, the modeler fits, and we score, for each setting of `sent` (settings × blocks)."""
    table, tests = study.table, study.table.tests[:trials]
    models = yield from _fit(study, sent, recipe, rng, len(tests))
    test_scores, flags = np.empty((len(sent), *tests.shape)), np.empty((len(sent), *tests.shape), dtype=bool)
    for trial, rows in enumerate(tests):
        features = table.features.take(rows, axis=0)
        for setting, fitted in enumerate(models):
            if not isinstance(recipe.rule, str):
                ranked = np.sort(fitted[trial].score(table.features)[study.splits.trains[trial]])
                fitted[trial] = fitted[trial].flagging(recipe.rule, ranked)
            test_scores[setting, trial] = scored = fitted[trial].score(features)
            flags[setting, trial] = fitted[trial].flag(scored)
    labels, group = table.labels.take(tests), table.group.take(tests)
    return [
        Trained(fitted, scored, score(flagged, labels, group=group))
        for fitted, scored, flagged in zip(models, test_scores, flags, strict=True)
    ]


def _fit(
    study: Study, sent: Bools, recipe: Recipe, rng: np.random.Generator, trials: int
) -> Work[list[list[SparseModel]]]:
    """Settings × trials, fitted a batch of trials at a time."""
    if not sent.any(axis=1).all():
        raise NoBlockError
    offered, systems = sent.max(axis=0), study.splits.systems[:trials]
    messages, couplings, size = study.blocks.messages(offered), None, SLOW_BATCH
    if recipe.steps and not recipe.intercept:
        couplings = study.couplings and study.couplings.among(np.flatnonzero(offered), trials)
        size = trials if couplings else max(ROOM // int(offered.sum()) ** 2, 1)
    models: list[list[SparseModel]] = [[] for _ in sent]
    for first in range(0, trials, size):
        yield first / trials
        guess = models[0][-1].coefficients if first else None
        batch = fit_many(
            systems[first : first + size], messages, recipe, rng, sent[:, offered], couplings, guess
        )
        models = [before + new for before, new in zip(models, batch, strict=True)]
    return models


def train(
    study: Study, rho: float, recipe: Recipe, rng: np.random.Generator, trials: int = TRIALS
) -> Work[Trained]:
    (trained,) = yield from train_on(study, study.blocks.passing(rho)[None], recipe, rng, trials)
    return trained


def is_unfinished(study: Study, rho: float, recipe: Recipe, first: SparseModel) -> bool:
    """Whether the first trial's steps ran out well short of the lasso's minimum."""
    if recipe.steps is None:
        return False
    atoms, system = study.blocks.sent_atoms(rho), study.splits.systems[0]
    system = system.centred() if recipe.intercept else system
    best = lasso.solve(system, atoms, recipe.penalty)
    reached, least = (
        lasso.objective(system, atoms, recipe.penalty, beta) for beta in (first.coefficients, best)
    )
    return reached > UNFINISHED * least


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
            training = train_on(study, sent[batch], recipe, rng, FEW_TRIALS)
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
    """Five runs against the first trial's model. Any steps that it takes are the released code's."""
    released = replace(recipe, mode="released")
    ((model,),) = yield from _fit(study, study.blocks.passing(rho)[None], released, rng, 1)
    flags = model.predict(study.table.features)
    runs = []
    for run in range(ATTACK_RUNS):
        yield run / ATTACK_RUNS
        if evolved := evolve(flags, rng):
            runs.append(evolved)
    return Attacked(flags, runs, [accuracy(run.guess, group=study.table.group) for run in runs])
