"""`run`: what the page's "Train the modeler" does."""

from dataclasses import dataclass

from dicpf.arrays import for_json
from dicpf.evaluation.experiments import train
from dicpf.evaluation.measures import Scores, describe, summarise
from dicpf.modeler.learner import STEPS, Mode
from dicpf.research.results import Result, provenance
from dicpf.research.settings import check, fill_in
from dicpf.research.sources import Data
from dicpf.research.watching import watched


@dataclass(frozen=True)
class Run(Result):
    """Means and sample deviations over the trials, as fractions. What no trial defines is None."""

    trials: int
    gap: float | None
    gap_deviation: float | None
    error: float
    error_deviation: float
    flag_no_one_error: float
    flag_no_one_deviation: float
    flagged: float
    flagged_in_group: float | None
    flagged_outside: float | None
    group_errors: list[float | None]  # outside the group, then in it
    true_positive_rates: list[float | None]
    models_flagging_no_one: int
    undefined_gaps: int  # trials in which a group had no test row; the mean skips them


def run(
    data: Data,
    *,
    rho: float | None = None,
    penalty: float | None = None,
    steps: int = STEPS,
    mode: Mode = "described",
    seed: int = 0,
) -> Run:
    """Test the blocks, then train and score a model in each of 50 trials. `rho=math.inf` passes every block.

    Raises `DicpfError` when no block passes.
    """
    check(rho, penalty, steps, mode, seed)
    settings = fill_in(data.study, rho, penalty, steps, mode, seed)
    scores = watched("Training", train(data.study, settings.rho, settings.recipe, settings.rng())).scores
    return Run(**provenance(data, settings, _remarks(scores)), **for_json(describe(scores)))


def _remarks(scores: Scores) -> tuple[str, ...]:
    trials, undefined = len(scores.counts), summarise(scores.gaps).undefined
    remarks = []
    if scores.flagging_no_one:
        remarks.append(
            f"In {scores.flagging_no_one} of the {trials} trials the model flags no one, so its gap is 0."
        )
    if scores.errors.mean() >= scores.flag_no_one_errors.mean():
        remarks.append("The mean error is no lower than that of flagging no one.")
    if undefined:
        remarks.append(f"In {undefined} of the {trials} trials a group has no test row, so there is no gap.")
    return tuple(remarks)
