"""Ridge regression with an intercept, ‖X w + b − y‖² + penalty ‖w‖², at five levels of access to s."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import NoBlockError
from dicpf.methods.method import Trial, Tuner
from dicpf.modeler.learner import received
from dicpf.modeler.model import Linear, Model, cut_for
from dicpf.numerics.linear import Equations, gram_of, inner
from dicpf.office.blocks import ROUNDING, covariances

LIGHT_PENALTY = 1.0
# Many small covariances add up under large coefficients, so a model on tested directions needs a heavy one.
HEAVY_PENALTY = 1000.0
DIRECTIONS = 5000  # how many DFRR offers its third party


def solve(system: Equations, penalty: float, kernel: Floats | None = None) -> Linear:
    """On the features or, given the `kernel` K = W Wᵀ of some directions W, on the columns X W.

    The weights W (WᵀXᵀX W + penalty)⁻¹ WᵀXᵀy equal (K XᵀX + penalty)⁻¹ K Xᵀy, for any number of directions.
    """
    gram, target = system.gram, system.target
    if kernel is not None:
        gram, target = inner(kernel, gram), kernel @ target
    weights = np.linalg.solve(gram + penalty * np.eye(len(gram)), target).astype(float)
    return Linear(weights, system.intercept(weights))


def ridge(trial: Trial, penalty: float = LIGHT_PENALTY, kernel: Floats | None = None) -> Linear:
    return solve(trial.equations.centred(), penalty, kernel)


def on_blocks(trial: Trial, penalty: float = HEAVY_PENALTY) -> Linear:
    return ridge(trial, penalty, trial.once("kernel", lambda: gram_of(received(trial.messages(trial.rho)))))


def on_approved(trial: Trial) -> Linear:
    """DFRR (Hu et al., ICDM 2019): on the random directions that pass a third party's test."""
    drawn = trial.once("drawn", lambda: trial.rng.standard_normal((DIRECTIONS, trial.features.shape[1])))
    passing = np.abs(covariances(trial.features, drawn, group=trial.group)) <= trial.rho
    if not passing.any():
        raise NoBlockError
    if passing.mean() < 0.5:
        return ridge(trial, HEAVY_PENALTY, gram_of(drawn[passing]))
    return ridge(trial, HEAVY_PENALTY, trial.once("all", lambda: gram_of(drawn)) - gram_of(drawn[~passing]))


def uncorrelated(trial: Trial) -> Linear:
    """The best weights whose score has no covariance with s (Calders et al. 2013). It only ranks rows."""
    system, identity = trial.equations.centred(), np.eye(trial.features.shape[1])
    leans = covariances(trial.features, identity, group=trial.group)
    if not leans.any():
        return ridge(trial)
    sides = np.column_stack([system.target, leans])
    free, correction = np.linalg.solve(system.gram + LIGHT_PENALTY * identity, sides).T
    weights = free - correction * (leans @ free) / (leans @ correction)
    # Where the constraint leaves nothing, what rounding leaves would still rank the rows.
    return Linear(np.where(np.abs(weights) > ROUNDING * np.abs(free).max(), weights, 0.0))


@dataclass(frozen=True, eq=False)
class GroupCuts(Model):
    """`cut` is for the others. To decide, this needs each row's private column."""

    group_cut: float = 0.5

    def flag(self, scores: Floats, *, group: Bools | None = None) -> Bools:
        if group is None:
            raise PermissionError("A cut per group needs the private column of the rows that it decides.")
        return scores >= np.where(group, self.group_cut, self.cut)


def cut_per_group(trial: Trial) -> Tuner:
    """The same share of each group. A group with no training row takes the other's cut."""
    score = ridge(trial)
    scores = score(trial.features)
    others, group = (np.sort(scores[rows] if rows.any() else scores) for rows in (~trial.group, trial.group))
    return lambda share: GroupCuts(score, cut_for(share, others), group_cut=cut_for(share, group))
