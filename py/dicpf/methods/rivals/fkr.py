"""FKR, fair kernel regression (Pérez-Suay et al. 2017): FRR on kernel features, so the score can bend."""

from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals import frr
from dicpf.methods.rivals.kernel import lift
from dicpf.modeler.model import Model

PENALTY = 0.1


def fit(trial: Trial) -> Tuner:
    kernel, system, difference = lift(trial)
    return lambda mu: Model(kernel.score(frr.solve(system.centred(), difference, mu, PENALTY)))


METHOD = Method(
    "FKR",
    "Fair kernel regression",
    "It scores a row by its likeness to 200 others, and pays a fine when the groups’ average scores differ.",
    Access.TRAINING,
    frr.KNOB,
    fit,
)
