"""The two models that a fair one is measured against: doing nothing, and simply not asking."""

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.lbfgs import minimise
from dicpf.numerics.linear import Equations, moments

PENALTY = 10.0
CONSTANT = 1e-12  # a variance this small, as a share of the mean square, is rounding


def do_nothing(labels: Bools, features: int) -> Model:
    """Give everyone the answer that is commoner in the training rows. That leaves no gap."""
    return Model(Linear(np.zeros(features), float(labels.mean() > 0.5)))


def fit(features: Floats, labels: Bools, system: Equations | None = None) -> Model:
    """Logistic regression on standardised features: the log loss plus 10 ‖w‖² / 2, with a free intercept.

    The score is the log-odds, so the cut of 0 is a probability of one half. `system` saves summing the rows.
    """
    system = system or Equations.of(moments(features, labels))
    rate, means, scatter = system.label_mean, system.feature_means, system.centred().gram
    if rate in (0, 1):
        return do_nothing(labels, len(means))
    varies = scatter.diagonal() > CONSTANT * system.gram.diagonal()
    # A penalty on standardised weights is one on the raw weights, times each feature's variance.
    penalties = PENALTY * np.where(varies, scatter.diagonal() / len(labels), np.inf)
    # The search runs in coordinates where the loss is round at the start.
    hessian = rate * (1 - rate) * scatter[np.ix_(varies, varies)] + np.diag(penalties[varies])
    axes = np.zeros((varies.sum(), len(means)))
    axes[:, varies] = np.linalg.inv(np.linalg.cholesky(hessian))
    unit, penalties = (len(labels) * rate * (1 - rate)) ** -0.5, np.where(varies, penalties, 0)

    def log_odds(point: Floats) -> Linear:
        weights = point[:-1] @ axes
        return Linear(weights, float(np.log(rate / (1 - rate)) + unit * point[-1] - means @ weights))

    def loss(points: Floats) -> tuple[Floats, Floats]:
        score = log_odds(points[0])
        odds, shrink = score(features), penalties * score.weights
        softplus = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))
        misses = np.exp(odds - softplus) - labels
        slope = np.einsum("i,ij->j", misses, features) - misses.sum() * means + shrink
        value = (softplus - labels * odds).sum() + shrink @ score.weights / 2
        return np.array([value]), np.append(axes @ slope, unit * misses.sum())[None]

    return Model(log_odds(minimise(loss, np.zeros((1, len(axes) + 1)), 1e-4).points[0]), cut=0.0)
