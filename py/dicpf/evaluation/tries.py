"""The lab's tries: the modeler's job at any settings, in twenty trials."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dicpf.arrays import Floats, Ints
from dicpf.evaluation.experiments import is_unfinished, train
from dicpf.evaluation.measures import Estimate, describe, rate, summarise
from dicpf.evaluation.study import Study
from dicpf.modeler.learner import Recipe
from dicpf.progress import Work
from dicpf.table import FEW_TRIALS

LEAST_PENALTY = 0.01


@dataclass(frozen=True)
class Tried:
    """Means over the trials, in JSON's own types. An undefined one is NaN."""

    rho: float
    recipe: Recipe
    blocks: int
    estimate: Estimate
    measures: dict[str, Any]  # from `describe`
    nonzero: float
    bound: float  # Theorem 6's
    score_gap: float  # between the groups' mean scores
    unfinished: bool


def corners(study: Study) -> dict[str, tuple[float, Recipe]]:
    """Four set tries, named by which of the filter and the penalty are on."""
    heavy = replace(study.recipe, steps=None)
    light = replace(heavy, penalty=LEAST_PENALTY)
    rho = study.rho()
    return {
        "both": (rho, heavy),
        "penalty": (math.inf, heavy),
        "filter": (rho, light),
        "neither": (math.inf, light),
    }


def attempt(
    study: Study, rho: float, recipe: Recipe, rng: np.random.Generator, trials: int = FEW_TRIALS
) -> Work[Tried]:
    trained = yield from train(study, rho, recipe, rng, trials)
    scores, betas = trained.scores, np.array([model.coefficients for model in trained.models])
    bounds, group = gap_bounds(betas, rho, scores.sizes), study.table.group[study.table.tests[:trials]]
    inside, outside = (
        rate((trained.test_scores * rows).sum(axis=1), rows.sum(axis=1)) for rows in (group, ~group)
    )
    return Tried(
        rho,
        recipe,
        betas.shape[1],
        scores.estimate,
        describe(scores),
        nonzero=float(np.count_nonzero(betas, axis=1).mean()),
        bound=math.inf if np.isinf(bounds).any() else summarise(bounds).mean,
        score_gap=summarise(np.abs(inside - outside)).mean,
        unfinished=is_unfinished(study, rho, recipe, trained.models[0]),
    )


def gap_bounds(coefficients: Floats, rho: float, sizes: Ints) -> Floats:
    """Theorem 6 in each trial: ρ √z ‖β‖₂ / (p(s=0) p(s=1)), for z nonzero coefficients.

    `coefficients` is trials × blocks, and `sizes` the two groups' row counts, trials × 2, as in `Scores`.
    It bounds the gap in mean score on the rows where the covariances were measured; the gap in flags on test
    rows can exceed it. NaN where a group is empty, and 0 for β = 0 even when ρ is infinite.
    """
    reach = np.sqrt(np.count_nonzero(coefficients, axis=1) * np.vecdot(coefficients, coefficients))
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    return rate(np.where(reach > 0, rho, 0.0) * reach, shares.prod(axis=1))
