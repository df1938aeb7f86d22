"""One try at the modeler's job, from plain settings. The fit never sees the private column."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError, NoBlockError
from dicpf.evaluation.measures import Scores, rate, score
from dicpf.evaluation.splits import Splits
from dicpf.evaluation.study import Study
from dicpf.modeler import flags, lasso
from dicpf.modeler.learner import Modeler, Recipe
from dicpf.numerics.linear import LAB_TRIALS, equations, trial_count
from dicpf.progress import Work, part

CENTRED_BATCH = 4  # trials whose couplings are made between two pauses


@dataclass(frozen=True)
class Settings:
    """`rule` flags at |score| ≥ 0.5 ("size"), at score ≥ 0.5 ("half"), or the top share of training rows."""

    rho: float  # infinite for no filter
    penalty: float
    steps: int | None = None  # None runs to convergence
    intercept: bool = False
    rule: Literal["size", "half"] | float = "size"

    def __post_init__(self) -> None:
        if not self.rho >= 0:
            raise DicpfError(f"The threshold must be a number from 0 up, not {self.rho}.")
        if not 0 <= self.penalty < math.inf:
            raise DicpfError(f"The penalty must be a number from 0 up, not {self.penalty}.")
        if self.steps is not None and self.steps < 1:
            raise DicpfError(f"The learner needs at least one step, not {self.steps}.")
        self.flag_rule()

    def flag_rule(self) -> flags.Rule:
        if not isinstance(self.rule, str):
            return flags.by_share(self.rule)
        if self.rule not in ("size", "half"):
            raise DicpfError(f'The flag rule must be "size", "half" or a share, not "{self.rule}".')
        return flags.by_size if self.rule == "size" else flags.by_half


@dataclass(frozen=True, eq=False)
class Tried:
    """One model a trial, judged on that trial's test rows."""

    fit: lasso.Fit  # on the passing blocks
    scores: Scores
    score_gaps: Floats  # between the groups' mean scores; NaN where a group has no test row
    bounds: Floats  # Theorem 6's


def attempt(
    study: Study, settings: Settings, rng: np.random.Generator, trials: int = LAB_TRIALS
) -> Work[Tried]:
    """Filter, fit, flag and score. `rng` is used only by a fixed number of steps."""
    splits, table = study.splits, study.table
    tests = splits.tests[: trial_count(splits, trials)]
    fitting = _fit(study.modeler, study.blocks.passing(settings.rho), settings, rng, len(tests))
    fit = yield from part(fitting, 0, 1.25)
    flagged = yield from part(flags.apply(splits, fit.weights, fit.intercepts, settings.flag_rule()), 4, 5)
    group = table.group[tests]
    scores = score(flagged, table.labels[tests], group=group)
    bounds = flags.gap_bounds(fit.coefficients, settings.rho, scores.sizes)
    return Tried(fit, scores, _score_gaps(splits.test_scores(fit.weights), group=group), bounds)


def _fit(
    modeler: Modeler, sent: Bools, settings: Settings, rng: np.random.Generator, trials: int
) -> Work[lasso.Fit]:
    if not sent.any():
        raise NoBlockError
    splits, atoms, intercept = modeler.splits, modeler.atoms[sent], settings.intercept
    if settings.steps is None:
        return (yield from lasso.fit(splits, atoms, settings.penalty, intercept=intercept, trials=trials))
    recipe = Recipe(settings.penalty, settings.steps)
    if intercept:
        return (yield from _centred_steps(splits, atoms, recipe, rng, trials))
    (coefficients,) = yield from modeler.fit(sent[None], trials, recipe, rng)
    return lasso.Fit(coefficients[:, sent], modeler.weights(coefficients), np.zeros(trials))


def _centred_steps(
    splits: Splits, atoms: Floats, recipe: Recipe, rng: np.random.Generator, trials: int
) -> Work[lasso.Fit]:
    """The paper's learner on centred features and labels, which gives it an intercept with no penalty."""
    systems = [equations(splits, trial, intercept=True) for trial in range(trials)]
    batches = [systems[first : first + CENTRED_BATCH] for first in range(0, trials, CENTRED_BATCH)]
    everything, fitted = np.ones((1, len(atoms)), dtype=bool), []
    for index, batch in enumerate(batches):
        grams, targets = np.array([one.gram for one in batch]), np.array([one.target for one in batch])
        modeler = Modeler(replace(splits, grams=grams, targets=targets), atoms)
        fitted.append(
            (yield from part(modeler.fit(everything, len(batch), recipe, rng), index, len(batches)))[0]
        )
    coefficients = np.concatenate(fitted)
    weights = coefficients @ atoms
    intercepts = [system.intercept(row) for system, row in zip(systems, weights, strict=True)]
    return lasso.Fit(coefficients, weights, np.array(intercepts))


def _score_gaps(scores: Floats, *, group: Bools) -> Floats:
    """Both arrays are trials × test rows."""
    inside, outside = (rate((scores * rows).sum(axis=1), rows.sum(axis=1)) for rows in (group, ~group))
    return np.abs(inside - outside)
