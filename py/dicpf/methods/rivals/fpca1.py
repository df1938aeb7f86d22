"""FPCA1, fair PCA with equal loss (Samadi et al. 2018), and then ridge.

Keep k directions that serve both groups equally well: beside the best k for that group alone, each loses as
much of its spread. They are the top eigenvectors of t A + (1 − t) B, for the groups' second moments A and B.
The method never promises a small gap.
"""

from collections.abc import Iterator

import numpy as np

from dicpf.arrays import Floats
from dicpf.methods import ridge
from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.components import KNOB, PENALTY, checked, ranked
from dicpf.methods.rivals.groups import group_size
from dicpf.modeler.model import Model
from dicpf.numerics.linear import gram_of

HALVINGS = 10


def fit(trial: Trial) -> Tuner:
    system, members = trial.equations.centred(), group_size(trial.group)
    products = gram_of(trial.features[trial.group] - system.feature_means)
    inside, outside = products / members, (system.gram - products) / (system.rows - members)

    def models(k: float) -> Iterator[Model]:
        for kept in balance(inside, outside, checked(k, len(inside))):
            yield Model(ridge.solve(system, PENALTY, gram_of(kept)))

    return models


def balance(inside: Floats, outside: Floats, count: int) -> Iterator[Floats]:
    """Ever fairer sets of directions, count × features, by bisecting t."""
    best_inside, best_outside = (np.linalg.eigvalsh(side)[-count:].sum() for side in (inside, outside))
    low, high = 0.0, 1.0
    for _ in range(HALVINGS):
        t = (low + high) / 2
        kept = ranked(t * inside + (1 - t) * outside)[:count]
        yield kept
        if best_inside - np.vdot(kept @ inside, kept) > best_outside - np.vdot(kept @ outside, kept):
            low = t
        else:
            high = t


METHOD = Method(
    "FPCA1",
    "Fair PCA, equal loss",
    "It learns from a few summaries of the columns, chosen to describe both groups equally well.",
    Access.TRAINING,
    KNOB,
    fit,
)
