"""DFRR, ridge behind a third party (Hu et al. 2019).

Minimise ‖X W α − y‖² + 1000 ‖α‖², with no intercept, and flag where |score| ≥ 0.5. The penalty is on α, so a
direction of which little passed is dear to use, even when the passing ones span it.
"""

from dicpf.methods import ridge
from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.methods.rivals.third_party import KNOB, PENALTY, ask
from dicpf.modeler.model import Model


def fit(trial: Trial) -> Tuner:
    passing = ask(mean_difference(trial), trial.rng)
    return lambda r: Model(ridge.solve(trial.equations, PENALTY, passing(r)), by_size=True)


METHOD = Method(
    "DFRR",
    "Ridge behind a third party",
    "It makes up 5,000 random blocks, and adds up those that the third party finds unlinked to the group.",
    Access.THIRD_PARTY,
    KNOB,
    fit,
)
