"""The comparison models, by how much they may know of the private column. Each is ridge with an intercept.

Only `training_covariances` and `approvals` see the column, and only on training rows. The fits receive what
those return. Each gives weights, trials × features; `Equations.intercept` completes the model.
"""

from collections.abc import Callable

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.evaluation.splits import Splits
from dicpf.numerics import ridge
from dicpf.numerics.linear import Equations, equations, kernel_of
from dicpf.office.blocks import ROUNDING
from dicpf.progress import Work

LIGHT_PENALTY = 1.0
# Many small covariances add up under large coefficients, so a model on tested directions needs a heavy one.
HEAVY_PENALTY = 1000.0
DRAWS = 5000  # the random directions that DFRR offers its third party


def no_access(splits: Splits, trials: int, penalty: float = LIGHT_PENALTY) -> Work[Floats]:
    """Ridge on the features, with no attempt at fairness."""
    return _each_trial(splits, trials, lambda _, system: ridge.plain(system, penalty))


def on_blocks(splits: Splits, atoms: Floats, trials: int, penalty: float = HEAVY_PENALTY) -> Work[Floats]:
    """Ridge on the released atoms (blocks × features)."""
    kernel = yield from kernel_of(atoms)
    return (
        yield from _each_trial(splits, trials, lambda _, system: ridge.on_directions(system, kernel, penalty))
    )


def constrained(splits: Splits, covariances: Floats, penalty: float = LIGHT_PENALTY) -> Work[Floats]:
    """Ridge with cov(score, s) = 0 on the training rows, given the result of `training_covariances`."""
    return _each_trial(
        splits,
        len(covariances),
        lambda trial, system: ridge.uncorrelated(system, covariances[trial], penalty),
    )


def on_approved(
    splits: Splits, directions: Floats, approved: Bools, penalty: float = HEAVY_PENALTY
) -> Work[Floats]:
    """DFRR (Hu et al., ICDM 2019): ridge on the directions that the third party approved in each trial."""
    features = directions.shape[1]
    weights, kernel = np.zeros((len(approved), features)), np.zeros((features, features))
    held = np.zeros(len(directions), dtype=bool)
    for trial, wanted in enumerate(approved):
        done = trial / len(approved)
        # Trials approve much the same directions, so mending the kernel is cheaper than summing it again.
        kernel += yield from kernel_of(directions[wanted & ~held], done)
        kernel -= yield from kernel_of(directions[held & ~wanted], done)
        held = wanted
        if wanted.any():
            weights[trial] = ridge.on_directions(equations(splits, trial, intercept=True), kernel, penalty)
        yield (trial + 1) / len(approved)
    return weights


def training_covariances(splits: Splits, trials: int, *, group: Bools) -> Work[Floats]:
    """Each feature's covariance with s on each trial's training rows: trials × features."""
    covariances = np.empty((trials, splits.features.shape[1]))
    for trial, rows in enumerate(splits.trains[:trials]):
        centred = np.zeros(len(group))  # 0 on test rows, which spares a copy of the training rows
        centred[rows] = group[rows] - group[rows].mean()
        covariances[trial] = np.einsum("i,ij->j", centred, splits.features) / max(len(rows) - 1, 1)
        yield (trial + 1) / trials
    return covariances


def approvals(splits: Splits, directions: Floats, rho: float, trials: int, *, group: Bools) -> Work[Bools]:
    """DFRR's third party: whether |cov(X d, s)| ≤ ρ on the training rows. Trials × directions."""
    covariances = yield from training_covariances(splits, trials, group=group)
    return np.abs(np.vecdot(covariances[:, None], directions)) <= max(rho, ROUNDING)


def _each_trial(splits: Splits, trials: int, solve: Callable[[int, Equations], Floats]) -> Work[Floats]:
    weights = np.empty((trials, splits.features.shape[1]))
    for trial in range(trials):
        weights[trial] = solve(trial, equations(splits, trial, intercept=True))
        yield (trial + 1) / trials
    return weights
