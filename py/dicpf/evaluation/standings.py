"""Five ways to decide, on the same trials: two yardsticks, DicPF twice over, and coin flips."""

from typing import Any, TypeAlias

import numpy as np

from dicpf.evaluation.experiments import train
from dicpf.evaluation.measures import Scores, means
from dicpf.evaluation.repairs import Repaired
from dicpf.evaluation.runs import yardsticks
from dicpf.evaluation.study import Asked, Study
from dicpf.progress import Work
from dicpf.table import FEW_TRIALS

Standing: TypeAlias = dict[str, Any]
LEARNERS = {"recipe": Asked(mode="described"), "finished": Asked(mode="finished")}


def standing(scores: Scores) -> Standing:
    """Means over the trials. "missed" is the false negative rate of the group, then of the others."""
    mean = scores.estimate
    missed = [1 - rate for rate in means(scores.true_positive_rates)[::-1]]
    return {"trials": len(scores.counts), "gap": mean.gap, "error": mean.error, "missed": missed}


def baselines(study: Study) -> Work[dict[str, Standing]]:
    """ "do_nothing" and "ordinary". A user's large table has fewer trials, and the others follow that."""
    found = yield from yardsticks(study)
    trials = min(FEW_TRIALS, len(found["ordinary"].counts))
    return {name: standing(Scores(scores.counts[:trials])) for name, scores in found.items()}


def with_blocks(study: Study, learner: str, rng: np.random.Generator, trials: int) -> Work[Standing]:
    """DicPF at the table's opening settings. A modeler who is sent nothing can only do nothing."""
    rho, recipe = study.settings(LEARNERS[learner])
    if not study.blocks.passing(rho).any():
        return standing(Scores(study.do_nothing.counts[:trials]))
    return standing((yield from train(study, rho, recipe, rng, trials)).scores)


def with_coins(repaired: Repaired) -> Standing:
    """ "guesses" holds, for each model that was repaired, the modeler's range for its gap and the truth."""
    guesses = [
        (*model.estimate.interval(repaired.test_scores.shape[1]), truth)
        for model, truth in zip(repaired.models, repaired.signed_gaps.tolist(), strict=True)
        if model.status == "repaired" and truth == truth
    ]
    return standing(repaired.scores) | {"statuses": repaired.statuses, "guesses": guesses}
