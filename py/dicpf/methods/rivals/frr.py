"""FRR, fair ridge regression (Calders et al. 2013).

Minimise ‖X w + b − y‖² + ‖w‖² + μ n (δᵀw)². As δ is the difference between the groups' mean features,
δᵀw is the difference between their mean scores.
"""

from dataclasses import replace

import numpy as np

from dicpf.arrays import Floats
from dicpf.methods import ridge
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.linear import Equations

PENALTY = 1.0
KNOB = Knob("fairness weight", (0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100), default=1, symbol="μ")


def fit(trial: Trial) -> Tuner:
    system, difference = trial.equations.centred(), mean_difference(trial)
    return lambda mu: Model(solve(system, difference, mu, PENALTY))


def solve(system: Equations, difference: Floats, mu: float, penalty: float) -> Linear:
    unfairness = mu * system.rows * np.outer(difference, difference)
    return ridge.solve(replace(system, gram=system.gram + unfairness), penalty)


METHOD = Method(
    "FRR",
    "Fair ridge regression",
    "It adds up the columns into a score, and pays a fine when the groups’ average scores differ.",
    Access.TRAINING,
    KNOB,
    fit,
)
