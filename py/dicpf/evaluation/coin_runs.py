"""A whole run of coin flips: alone, or as a row beside a run of blocks."""

from dataclasses import replace

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation import repairs
from dicpf.evaluation.runs import DRAWS, Outcome, later_draw, yardsticks
from dicpf.evaluation.study import Study
from dicpf.progress import Work, part
from dicpf.table import TRIALS, Table


def of_coins(table: Table, flipping: repairs.Flipping, seed: int) -> Work[Outcome]:
    """Coin flips in place of blocks, on the splits that blocks would get. They need no dictionary."""
    study = _for_coins(table, seed)
    training = repairs.train(study.table, flipping, np.random.default_rng(seed), TRIALS, study.splits.systems)
    repaired = yield from part(training, 0, 2)
    if repaired.refusals:  # The yardsticks leave out the same trials.
        study = Study(
            replace(study.table, shuffles=study.table.shuffles[repaired.trials]), study.dictionaries
        )
    return Outcome(repaired.scores, (yield from part(yardsticks(study), 1, 2)), [], coins=repaired)


def with_coins(outcome: Outcome, table: Table, flipping: repairs.Flipping, seed: int) -> Work[Outcome]:
    """A run of blocks, with what `of_coins` gives beside it."""
    study, rng = _for_coins(table, seed), np.random.default_rng(seed)
    try:
        repaired = yield from repairs.train(study.table, flipping, rng, TRIALS, study.splits.systems)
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
