"""How well a supposed private column explains which blocks were sent.

An office measures a block's covariance z with sampling noise of size τ, so the block passes with chance
Φ((ρ − z) / τ) − Φ((−ρ − z) / τ). z is linear in the unknowns, which have a standard normal prior.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicpf.arrays import Floats

LINEAR, CUBIC = 1.5976, 0.070566
FLAT = 8.0  # this far out Φ is 0 or 1 to the last digit


def normal_cdf(x: Floats) -> tuple[Floats, Floats]:
    """Φ(x) within 0.00015, as the logistic function of a cubic (NumPy has no erf), and its exact slope."""
    x = x.clip(-FLAT, FLAT)
    bend = CUBIC * x * x
    value = 1 / (1 + np.exp(x * (-LINEAR - bend)))
    return value, value * (1 - value) * (LINEAR + 3 * bend)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What was seen of each block, as the chance of seeing it had the block passed, and had it failed."""

    loadings: Floats  # blocks × unknowns: z = loadings · unknowns
    if_passed: Floats
    if_failed: Floats
    weights: Floats  # how many blocks each one counts for
    rho: float

    @cached_property
    def columns(self) -> Floats:
        return np.ascontiguousarray(self.loadings.T)

    def surprise(self, unknowns: Floats, blurs: Floats) -> tuple[Floats, Floats]:
        """Minus the log posterior, and its gradient, for each row of `unknowns`. `blurs` holds each τ."""
        covariances = np.vecdot(unknowns[:, None], self.loadings)
        upper, upper_slope = normal_cdf((self.rho - covariances) / blurs)
        lower, lower_slope = normal_cdf((-self.rho - covariances) / blurs)
        contrast = self.if_passed - self.if_failed
        chances = self.if_failed + contrast * (upper - lower)
        pulls = self.weights * contrast / blurs * (upper_slope - lower_slope) / chances
        values = np.vecdot(unknowns, unknowns) / 2 - np.vecdot(np.log(chances), self.weights)
        return values, unknowns + np.vecdot(pulls[:, None], self.columns)
