"""Ridge regression, ‖X w + b − y‖² + penalty ‖w‖², and the two ways in which the comparisons restrict it."""

import numpy as np

from dicpf.arrays import Floats
from dicpf.numerics.linear import Equations
from dicpf.office.blocks import ROUNDING


def plain(system: Equations, penalty: float) -> Floats:
    """The weights, one a feature. Here and below the penalty is positive."""
    return _solve(system.gram, penalty, system.target)


def on_directions(system: Equations, kernel: Floats, penalty: float) -> Floats:
    """Ridge on the columns X d, for some directions d, as weights on the features.

    With the directions as the columns of W, the weights are W (WᵀXᵀX W + penalty)⁻¹ WᵀXᵀy. That equals
    (K XᵀX + penalty)⁻¹ K Xᵀy for the `kernel` K = W Wᵀ, whose size does not grow with their number.
    """
    return _solve(kernel @ system.gram, penalty, kernel @ system.target)


def uncorrelated(system: Equations, covariances: Floats, penalty: float) -> Floats:
    """The best weights whose score has no covariance with s (Calders et al. 2013).

    `covariances` holds each feature's covariance with s, so the constraint is covariances · w = 0.
    """
    if np.abs(covariances).max() < ROUNDING:
        return plain(system, penalty)
    free, correction = _solve(system.gram, penalty, np.column_stack([system.target, covariances])).T
    weights = free - correction * (covariances @ free) / (covariances @ correction)
    # Where the constraint leaves nothing, what rounding leaves would still rank the rows.
    return np.where(np.abs(weights) > ROUNDING * np.abs(free).max(), weights, 0.0)


def _solve(matrix: Floats, penalty: float, right: Floats) -> Floats:
    return np.linalg.solve(matrix + penalty * np.eye(len(matrix)), right).astype(np.float64)
