"""What the two logistic methods share: the log loss, and a descent on any loss of the rows' log-odds."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.modeler.ordinary import probability
from dicpf.numerics.lbfgs import descend
from dicpf.numerics.linear import row_products, weighted_sum

# The rows' log-odds → the loss, and its slope in each of them.
Loss: TypeAlias = Callable[[Floats], tuple[float, Floats]]

TYPICAL_CURVATURE = 0.125  # of one row's log loss, p (1 − p)
TOLERANCE = 1e-4


def log_loss(odds: Floats, labels: Bools) -> tuple[float, Floats]:
    """Summed over the rows."""
    return float(np.logaddexp(0, odds).sum() - odds @ labels), probability(odds) - labels


def search(columns: Floats, gram: Floats, loss: Loss, penalties: Floats, basis: Floats) -> Iterator[Floats]:
    """Ever better weights w for loss(X w) + Σ penaltyⱼ wⱼ², within the span of the rows of `basis`.

    `columns` is Xᵀ and `gram` is XᵀX. The search runs in coordinates in which the objective curves about
    equally in every direction. That moves no minimum, and saves most of the steps.
    """
    curvature = basis @ (TYPICAL_CURVATURE * gram + np.diag(2 * penalties)) @ basis.T
    axes = np.linalg.solve(np.linalg.cholesky(curvature), basis)

    def objective(points: Floats) -> tuple[Floats, Floats]:
        weights = points[0] @ axes
        value, slopes = loss(weighted_sum(weights, columns))
        gradient = row_products(columns, slopes) + 2 * penalties * weights
        return np.array([value + penalties @ weights**2]), (axes @ gradient)[None]

    return (found.points[0] @ axes for found in descend(objective, np.zeros((1, len(axes))), TOLERANCE))
