"""The trusted third party of Hu, Liu, Wang and Lan (ICDM 2019), and the four methods that ask it.

The learner draws random directions, and the third party, who holds the private column, says which of them
hardly go with it. The learner then builds on those alone: the columns of W.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods import ridge
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.methods.rivals.kernel import lift
from dicpf.methods.rivals.logistic import log_loss, search
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.linear import gram_of

DRAWS = 5000
# Many small covariances add up under large coefficients, so the penalty is heavy.
PENALTY = 1000.0
FLAT = 1e-10  # the directions do not reach along an axis with less than this share of their largest square
# A share P(|z| ≤ r) of the directions passes, for a standard normal z. At 5 that is all of them.
KNOB = Knob("threshold", (5, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002), default=0.05, symbol="r")


def ask(difference: Floats, rng: np.random.Generator) -> Callable[[float], Floats]:
    """For any r, W Wᵀ: the passing directions are the columns of W, and a linear model needs no more of them.

    A direction d passes if |cov(X d, s)| ≤ r ‖cov(X, s)‖. cov(X, s) is a multiple of δ, the `difference`.
    """
    directions = rng.standard_normal((DRAWS, len(difference)))
    links, length = np.abs(np.vecdot(directions, difference)), float(np.linalg.norm(difference))

    def passing(r: float) -> Floats:
        passed = directions[links / (length or 1) <= r]
        if not len(passed):
            raise DicpfError("The third party passes no direction.")
        return gram_of(passed)

    return passing


def span(passed: Floats) -> Floats:
    """Orthonormal rows that span the passing directions, given W Wᵀ."""
    squares, axes = np.linalg.eigh(passed)
    return np.ascontiguousarray(axes.T[squares > FLAT * squares[-1]])


def dfrr(trial: Trial) -> Tuner:
    """Ridge: minimise ‖X W α − y‖² + 1000 ‖α‖², with no intercept, and flag where |score| ≥ 0.5.

    The penalty is on α, so a direction of which little passed is dear to use, even if those span it.
    """
    passing = ask(mean_difference(trial), trial.rng)
    return lambda r: Model(ridge.solve(trial.equations, PENALTY, passing(r)), by_size=True)


DFRR = Method(
    "DFRR",
    "Ridge behind a third party",
    "It makes up 5,000 random blocks, and adds up those that the third party finds unlinked to the group.",
    Access.THIRD_PARTY,
    KNOB,
    dfrr,
)


def dfkrr(trial: Trial) -> Tuner:
    """Kernel ridge: DFRR on kernel features.

    The authors' script draws its directions over every training row's kernel, at rows × rows of memory.
    """
    kernel, system, difference = lift(trial)
    passing = ask(difference, trial.rng)
    return lambda r: Model(kernel.score(ridge.solve(system, PENALTY, passing(r))), by_size=True)


DFKRR = Method(
    "DFKRR",
    "Kernel behind a third party",
    "It makes random blocks of a row’s likeness to 200 others, and adds up those the third party passes.",
    Access.THIRD_PARTY,
    KNOB,
    dfkrr,
)


def dfgr(trial: Trial) -> Tuner:
    """Logistic regression: minimise the summed log loss + 1000 ‖w‖² over w = W α, with no intercept.

    The penalty is on w, so only the span of the passing directions matters. Once they span the features, the
    third party has no effect.
    """
    passing, columns = ask(mean_difference(trial), trial.rng), np.ascontiguousarray(trial.features.T)
    loss, penalties = partial(log_loss, labels=trial.labels), np.full(len(columns), PENALTY)

    def models(r: float) -> Iterator[Model]:
        for weights in search(columns, trial.equations.gram, loss, penalties, span(passing(r))):
            yield Model(Linear(weights), cut=0.0)

    return models


DFGR = Method(
    "DFGR",
    "Logistic behind a third party",
    "It estimates each row’s chance of a yes from the random blocks that the third party passes.",
    Access.THIRD_PARTY,
    KNOB,
    dfgr,
)


def dfpca(trial: Trial) -> Tuner:
    """PCA: DFRR's ridge, on all the principal components within the span of the passing directions.

    Ridge gives the same score on any orthonormal basis of that span, so the components need not be found.
    Once the passing directions span the features, the third party has no effect.
    """
    passing = ask(mean_difference(trial), trial.rng)
    return lambda r: Model(ridge.solve(trial.equations, PENALTY, gram_of(span(passing(r)))), by_size=True)


DFPCA = Method(
    "DFPCA",
    "PCA behind a third party",
    "It turns the random blocks that the third party passes into summaries, and learns from those.",
    Access.THIRD_PARTY,
    KNOB,
    dfpca,
)
