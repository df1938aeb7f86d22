"""The two models that a fair one is measured against: doing nothing, and simply not asking."""

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.bfgs import minimum
from dicpf.numerics.linear import Equations, moments, row_products, weighted_sum

PENALTY = 10.0
TOLERANCE = 1e-3  # in standard errors of the weights
CONSTANT = 1e-12  # a variance this small, as a share of the mean square, is rounding


def do_nothing(labels: Bools, features: int) -> Model:
    """Give everyone the answer that is commoner in the training rows. That leaves no gap."""
    return Model(Linear(np.zeros(features), float(labels.mean() > 0.5)))


def fit(features: Floats, labels: Bools, system: Equations | None = None) -> Model:
    """The score is the log-odds, so a cut of 0 is an even chance. `system` saves summing the rows."""
    if labels.all() or not labels.any():
        return do_nothing(labels, features.shape[1])
    return Model(log_odds(features, labels, system or Equations.of(moments(features, labels))), cut=0.0)


def log_odds(features: Floats, labels: Bools, system: Equations) -> Linear:
    """Logistic regression on standardised features: the log loss plus 10 ‖w‖² / 2, with a free intercept."""
    rate, means, scales = system.label_mean, system.feature_means, inverse_spreads(system)
    truth = labels.astype(float)

    def unstandardised(point: Floats) -> Linear:
        """A point is the standardised features' weights, then the intercept."""
        weights = point[:-1] * scales
        return Linear(weights, float(point[-1] - means @ weights))

    def gradient(point: Floats) -> Floats:
        model = unstandardised(point)
        misses = probability(row_products(features, model.weights) + model.intercept) - truth
        total = misses.sum()
        return np.append(
            (weighted_sum(misses, features) - total * means) * scales + PENALTY * point[:-1], total
        )

    # The search starts from the base rate, where the Hessian follows from the sums alone.
    start, hessian = np.zeros(len(means) + 1), np.diag(np.append(np.full(len(means), PENALTY), 0.0))
    start[-1], hessian[-1, -1] = np.log(rate / (1 - rate)), rate * (1 - rate) * len(labels)
    hessian[:-1, :-1] += rate * (1 - rate) * system.centred().gram * np.outer(scales, scales)
    return unstandardised(minimum(gradient, start, np.linalg.inv(hessian).astype(float), TOLERANCE))


def probability(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))


def inverse_spreads(system: Equations) -> Floats:
    """What standardises each feature: one over its standard deviation, or 0 if it is constant."""
    squares = system.gram.diagonal() / system.rows
    variances = squares - system.feature_means**2
    return np.where(variances > CONSTANT * squares, variances, np.inf) ** -0.5
