"""DFKRR, kernel ridge behind a third party (Hu et al. 2019): DFRR on kernel features.

The authors' script draws its directions over every training row's kernel, which takes rows × rows of memory.
"""

from dicpf.methods import ridge
from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.kernel import lift
from dicpf.methods.rivals.third_party import KNOB, PENALTY, ask
from dicpf.modeler.model import Model


def fit(trial: Trial) -> Tuner:
    kernel, system, difference = lift(trial)
    passing = ask(difference, trial.rng)
    return lambda r: Model(kernel.score(ridge.solve(system, PENALTY, passing(r))), by_size=True)


METHOD = Method(
    "DFKRR",
    "Kernel behind a third party",
    "It makes random blocks of a row’s likeness to 200 others, and adds up those the third party passes.",
    Access.THIRD_PARTY,
    KNOB,
    fit,
)
