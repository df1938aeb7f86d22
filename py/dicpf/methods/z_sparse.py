"""The paper's own method as one of the eleven: the lasso on the blocks that pass, solved to the end."""

from dataclasses import replace

from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.modeler.learner import fit_many
from dicpf.modeler.model import Model


def fit(trial: Trial) -> Tuner:
    recipe = replace(trial.recipe, steps=None)

    def model(times: float) -> Model:
        ((fitted,),) = fit_many([trial.equations], trial.messages(times * trial.rho), recipe, trial.rng)
        return fitted

    return model


METHOD = Method(
    "z-Sparse",
    "z-Sparse, the paper’s method",
    "It adds up a few of the blocks that passed the offices’ test.",
    Access.OFFICES,
    # No covariance is over 14 times the opening threshold, so the first setting is no test at all.
    Knob("times the usual threshold", (20, 10, 7.5, 5, 3, 2, 1.5, 1, 0.5, 0.2), default=1),
    fit,
)
