"""DFGR, logistic regression behind a third party (Hu et al. 2019).

Minimise the summed log loss + 1000 ‖w‖² over w = W α, with no intercept. The penalty is on w, so only the
span of the passing directions matters. Once they span the features, the third party has no effect.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.methods.rivals.logistic import log_loss, search
from dicpf.methods.rivals.third_party import KNOB, PENALTY, ask, span
from dicpf.modeler.model import Linear, Model


def fit(trial: Trial) -> Tuner:
    passing, columns = ask(mean_difference(trial), trial.rng), np.ascontiguousarray(trial.features.T)
    loss, penalties = partial(log_loss, labels=trial.labels), np.full(len(columns), PENALTY)

    def models(r: float) -> Iterator[Model]:
        for weights in search(columns, trial.equations.gram, loss, penalties, span(passing(r))):
            yield Model(Linear(weights), cut=0.0)

    return models


METHOD = Method(
    "DFGR",
    "Logistic behind a third party",
    "It estimates each row’s chance of a yes from the random blocks that the third party passes.",
    Access.THIRD_PARTY,
    KNOB,
    fit,
)
