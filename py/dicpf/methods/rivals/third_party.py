"""The trusted third party of Hu, Liu, Wang and Lan (ICDM 2019).

The learner draws random directions, and the third party, who holds the private column, says which of them
hardly go with it. The learner then builds on those alone.
"""

from collections.abc import Callable

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods.method import Knob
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
