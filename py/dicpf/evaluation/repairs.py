"""Coin flips over a table's trials: a simulation, which sees the private column and seeds its coins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, get_args

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.evaluation.measures import Scores, means, score
from dicpf.evaluation.runs import DRAWS, Outcome, later_draw, yardsticks
from dicpf.evaluation.study import Study
from dicpf.messages import EPSILON, flip_chance
from dicpf.modeler import coins
from dicpf.numerics.linear import Equations
from dicpf.office.coins import send
from dicpf.progress import Work, part
from dicpf.table import FEW_TRIALS, TRIALS, Table


@dataclass(frozen=True)
class Flipping:
    """What the offices and the modeler are asked for."""

    epsilon: float = EPSILON
    allowed_gap: float = 0.0
    share: float | None = None

    def __post_init__(self) -> None:
        flip_chance(self.epsilon)
        coins.check(self.allowed_gap, self.share)


@dataclass(frozen=True, eq=False)
class Repaired:
    """A trial that the modeler refuses is left out of all of this."""

    flipping: Flipping
    trials: list[int]  # the numbers of those that are left
    models: list[coins.CoinModel]
    test_scores: Floats  # trials × test rows
    scores: Scores
    refusals: list[str]

    @property
    def statuses(self) -> dict[str, int]:
        """How many trials ended in each way."""
        counts = Counter(str(model.status) for model in self.models)
        return {status: counts[status] for status in get_args(coins.Status)} | {"refused": len(self.refusals)}

    @property
    def signed_gaps(self) -> Floats:
        """The truth on each trial's test rows, which the modeler's interval is meant to cover."""
        return self.scores.flagged_rates[:, 1] - self.scores.flagged_rates[:, 0]

    def figures(self) -> dict[str, Any]:
        """Under the names that users see. The estimates are means over the trials that did not fall back."""
        estimates = [model.estimate for model in self.models if model.status != "fell back"]
        gap, *interval = means(np.array([(one.gap, *one.interval()) for one in estimates]).reshape(-1, 3))
        return asdict(self.flipping) | {
            "gap": self.scores.estimate.gap,
            "error": self.scores.estimate.error,
            "statuses": self.statuses,
            "estimated_gap": gap,
            "estimated_gap_interval": interval,
        }

    def each_trial(self) -> list[dict[str, Any]]:
        return [
            {
                "trial": trial + 1,
                "status": model.status,
                "estimated_gap": model.estimate.gap,
                "estimated_gap_interval": list(model.estimate.interval()),
            }
            for trial, model in zip(self.trials, self.models, strict=True)
        ]


def train(
    table: Table,
    flipping: Flipping,
    rng: np.random.Generator,
    trials: int = FEW_TRIALS,
    systems: Sequence[Equations] | None = None,
) -> Work[Repaired]:
    """In each trial every training row is flipped once. `systems`, the trials' sums, only save time."""
    shuffles, models, test_scores, refusals = table.shuffles[:trials], {}, [], []
    for trial, shuffle in enumerate(shuffles):
        yield trial / len(shuffles)
        training, test = np.split(shuffle, [table.train_rows])
        message = send(np.arange(len(training)), flipping.epsilon, rng, group=table.group[training])
        public = table.features.take(training, axis=0), table.labels[training]
        try:
            repair = coins.prepare(*public, [message], systems[trial] if systems else None)
            models[trial] = repair.model(flipping.allowed_gap, flipping.share)
        except DicpfError as error:
            refusals.append(str(error))
            continue
        test_scores.append(models[trial].score(table.features.take(test, axis=0)))
    if not models:
        raise DicpfError(refusals[0])
    flags = np.array([model.flag(row) for model, row in zip(models.values(), test_scores, strict=True)])
    tests = table.tests[list(models)]
    scores = score(flags, table.labels[tests], group=table.group[tests])
    return Repaired(flipping, list(models), list(models.values()), np.array(test_scores), scores, refusals)


def of_coins(table: Table, flipping: Flipping, seed: int) -> Work[Outcome]:
    """A whole run of coin flips, on the splits that blocks would get. They need no dictionary."""
    study = _for_coins(table, seed)
    training = train(study.table, flipping, np.random.default_rng(seed), TRIALS, study.splits.systems)
    repaired = yield from part(training, 0, 2)
    if repaired.refusals:  # The yardsticks leave out the same trials.
        kept = study.table.shuffles[repaired.trials]
        study = Study(replace(study.table, shuffles=kept), study.dictionaries)
    return Outcome(repaired.scores, (yield from part(yardsticks(study), 1, 2)), [], coins=repaired)


def with_coins(outcome: Outcome, table: Table, flipping: Flipping, seed: int) -> Work[Outcome]:
    """A run of blocks, with what `of_coins` gives beside it."""
    study, rng = _for_coins(table, seed), np.random.default_rng(seed)
    try:
        repaired = yield from train(study.table, flipping, rng, TRIALS, study.splits.systems)
    except DicpfError as error:
        return replace(outcome, coins_refusal=str(error))
    return replace(outcome, coins=repaired)


def _for_coins(table: Table, seed: int) -> Study:
    shuffles = table.shuffles
    if table.is_own:
        shuffles = np.concatenate(
            [shuffles[:1], *(later_draw(table, n, seed).shuffles for n in range(1, DRAWS))]
        )
    return Study(replace(table, shuffles=shuffles, ordinary_counts=None), np.empty(0))
