"""`run`: what the page's "Train the modeler" does."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dicpf.arrays import for_json
from dicpf.datasets.dictionaries import other_offices
from dicpf.evaluation import runs
from dicpf.figures.remarks import remarks
from dicpf.research.results import Result
from dicpf.research.settings import check
from dicpf.research.sources import Data
from dicpf.research.watching import watched


@dataclass(frozen=True)
class Run(Result):
    """Means, sample deviations and 95% intervals over the trials, as fractions. What is undefined is None."""

    trials: int
    gap: float | None
    gap_deviation: float | None
    gap_interval: list[float | None]
    luck_gap: float | None  # of as many flags, given at random
    error: float
    error_deviation: float
    error_interval: list[float | None]
    do_nothing_error: float  # of giving everyone the answer that is commoner in the training rows
    do_nothing_deviation: float
    flag_no_one_error: float
    flag_no_one_deviation: float
    ordinary_gap: float | None  # logistic regression without the private column
    ordinary_error: float
    flagged: float
    flagged_in_group: float | None
    flagged_outside: float | None
    group_errors: list[float | None]  # outside the group, then in it
    true_positive_rates: list[float | None]
    models_flagging_no_one: int
    models_flagging_everyone: int
    undefined_gaps: int  # trials in which a group had no test row; the mean skips them
    trials_without_blocks: int  # those score as doing nothing
    unfinished: bool
    gaps_with_other_offices: list[float | None] | None  # on a named table: the mean gap for each other choice


def run(
    data: Data,
    *,
    rho: float | None = None,
    penalty: float | None = None,
    steps: int | Literal["converge"] | None = None,
    mode: Literal["described", "released", "finished"] | None = None,
    intercept: bool = False,
    seed: int = 0,
) -> Run:
    """Test the blocks, then train and score a model in each trial. `rho=math.inf` passes every block.

    A named table follows the paper's recipe over its 50 splits. A user's table gets the finished learner,
    unless `steps` or `mode` asks for the paper's, over ten draws of the split and the offices.
    Raises `DicpfError` when no block passes.
    """
    asked = check(rho, penalty, steps, mode, seed, intercept)
    study, others = data.study, None
    if study.table.is_own:
        outcome = watched("Training", runs.over_draws(study, asked, seed, data.rounds, []))
    else:
        settings = study.settings(asked)
        outcome = watched("Training", runs.over_splits(study, *settings, np.random.default_rng(seed)))
        if data.is_stored:
            others = watched(
                "Other offices", runs.gaps_with_others(study, other_offices(data.table), *settings, seed)
            )
    return Run(
        **runs.provenance(study, asked, seed, data.rounds),
        **for_json(outcome.figures() | {"gaps_with_other_offices": others}),
        notes=data.notes,
        remarks=tuple(remarks(outcome, study, asked)),
    )
