"""`run`: what the page's "Train the modeler" does."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dicpf.arrays import for_json
from dicpf.datasets.dictionaries import other_offices
from dicpf.errors import DicpfError
from dicpf.evaluation import repairs, runs
from dicpf.figures.remarks import on_settings, remarks
from dicpf.research.provenance import Result
from dicpf.research.settings import check, check_flipping, check_method
from dicpf.research.sources import Data, checked_call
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
    method: str  # "blocks" or "coins"
    coins: dict[str, Any] | None  # of coin flips, as the run itself or, on a user's table, beside it
    each_trial: list[dict[str, Any]]


@checked_call
def run(
    data: Data,
    *,
    method: Literal["blocks", "coins"] = "blocks",
    rho: float | None = None,
    penalty: float | None = None,
    steps: int | Literal["converge"] | None = None,
    mode: Literal["described", "released", "finished"] | None = None,
    intercept: bool = False,
    epsilon: float | None = None,
    allowed_gap: float | None = None,
    share: float | None = None,
    seed: int = 0,
) -> Run:
    """Train and score a model in each trial: 50 splits of a named table, or ten draws of a user's.

    With blocks, a named table follows the paper's recipe, and a user's gets the finished learner, unless
    `steps` or `mode` asks for the paper's. `rho=math.inf` passes every block; if none passes, this raises
    `DicpfError`. `epsilon`, `allowed_gap` and `share` are for coin flips, which also run beside blocks on a
    user's table. This is a simulation: it sees the private column, and its coins follow `seed`.
    """
    asked, flipping = (
        check(rho, penalty, steps, mode, seed, intercept),
        check_flipping(epsilon, allowed_gap, share),
    )
    check_method(method, asked)
    table, others = data.table, None
    if method == "coins":
        outcome = watched("Training", repairs.of_coins(table, flipping, seed))
    elif table.is_own:
        outcome = watched("Training", runs.over_draws(data.study, asked, seed, data.rounds, []))
        outcome = watched("Coin flips", repairs.with_coins(outcome, table, flipping, seed))
    elif (epsilon, allowed_gap, share) != (None, None, None):
        raise DicpfError("Epsilon, an allowed gap and a share are for coin flips: choose the method coins.")
    else:
        study, settings = data.study, data.study.settings(asked)
        outcome = watched("Training", runs.over_splits(study, *settings, np.random.default_rng(seed)))
        if data.is_stored:
            others = watched(
                "Other offices", runs.gaps_with_others(study, other_offices(table), *settings, seed)
            )
    (rows, features), said = table.features.shape, remarks(outcome)
    made = {"data": table.name, "rows": rows, "features": features, "seed": int(seed), "intercept": True}
    if method == "blocks":
        made = runs.provenance(data.study, asked, seed, data.rounds)
        said += on_settings(outcome, data.study, asked)
    figures = outcome.figures() | {"gaps_with_other_offices": others, "each_trial": outcome.each_trial()}
    return Run(**made, **for_json(figures), method=method, notes=data.notes, remarks=tuple(said))
