"""Ridge regression with a fine for unequal scores: minimise ‖X w + b − y‖² + ‖w‖² + μ n (δᵀw)².

As δ is the difference between the groups' mean features, δᵀw is the difference between their mean scores.
"""

from dataclasses import replace

import numpy as np

from dicpf.arrays import Floats
from dicpf.methods import ridge
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.methods.rivals.kernel import lift
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.linear import Equations

PENALTY, KERNEL_PENALTY = 1.0, 0.1
KNOB = Knob("fairness weight", (0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100), default=1, symbol="μ")


def frr(trial: Trial) -> Tuner:
    """Fair ridge regression (Calders et al. 2013)."""
    system, difference = trial.equations.centred(), mean_difference(trial)
    return lambda mu: Model(solve(system, difference, mu, PENALTY))


def solve(system: Equations, difference: Floats, mu: float, penalty: float) -> Linear:
    unfairness = mu * system.rows * np.outer(difference, difference)
    return ridge.solve(replace(system, gram=system.gram + unfairness), penalty)


FRR = Method(
    "FRR",
    "Fair ridge regression",
    "It adds up the columns into a score, and pays a fine when the groups’ average scores differ.",
    Access.TRAINING,
    KNOB,
    frr,
)


def fkr(trial: Trial) -> Tuner:
    """Fair kernel regression (Pérez-Suay et al. 2017): FRR on kernel features, so the score can bend."""
    kernel, system, difference = lift(trial)
    return lambda mu: Model(kernel.score(solve(system.centred(), difference, mu, KERNEL_PENALTY)))


FKR = Method(
    "FKR",
    "Fair kernel regression",
    "It scores a row by its likeness to 200 others, and pays a fine when the groups’ average scores differ.",
    Access.TRAINING,
    KNOB,
    fkr,
)
