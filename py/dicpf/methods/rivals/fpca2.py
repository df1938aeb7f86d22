"""FPCA2, fair PCA with equal means (Olfat and Aswani 2019), and then ridge.

Keep the top k principal components among the directions at right angles to δ. Along each of them the two
groups have the same mean, so they have the same mean score too.
"""

import numpy as np

from dicpf.methods import ridge
from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.components import KNOB, PENALTY, checked, ranked
from dicpf.methods.rivals.groups import mean_difference
from dicpf.modeler.model import Model
from dicpf.numerics.linear import gram_of


def fit(trial: Trial) -> Tuner:
    system = trial.equations.centred()
    # The first column of Q lies along δ, and the others span what is at right angles to it.
    level = np.linalg.qr(mean_difference(trial)[:, None], mode="complete").Q[:, 1:]
    components = ranked(level.T @ system.gram @ level) @ level.T
    return lambda k: Model(ridge.solve(system, PENALTY, gram_of(components[: checked(k, len(level))])))


METHOD = Method(
    "FPCA2",
    "Fair PCA, equal means",
    "It learns from a few summaries of the columns, chosen so that the groups’ averages agree on each.",
    Access.TRAINING,
    KNOB,
    fit,
)
