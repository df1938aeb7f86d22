"""The two kinds of fair PCA. Each keeps k directions, and then fits ridge on them."""

from collections.abc import Iterator

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods import ridge
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import group_size, mean_difference
from dicpf.modeler.model import Model
from dicpf.numerics.linear import gram_of

PENALTY = 1.0
HALVINGS = 10
KNOB = Knob("summaries kept", (49, 20, 9, 5, 3, 2, 1), default=9, symbol="k")


def ranked(matrix: Floats) -> Floats:
    """A symmetric matrix's eigenvectors as rows, strongest first."""
    return np.ascontiguousarray(np.linalg.eigh(matrix).eigenvectors.T[::-1])


def checked(count: float, features: int) -> int:
    """Keeping every direction would hide nothing."""
    if count >= features:
        raise DicpfError(f"It needs at least {count + 1:g} features, and this table has {features}.")
    return int(count)


def fpca1(trial: Trial) -> Tuner:
    """Equal loss (Samadi et al. 2018): keep k directions that serve both groups equally well.

    Beside the best k for that group alone, each loses as much of its spread. They are the top eigenvectors of
    t A + (1 − t) B, for the groups' second moments A and B. The method never promises a small gap.
    """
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


FPCA1 = Method(
    "FPCA1",
    "Fair PCA, equal loss",
    "It learns from a few summaries of the columns, chosen to describe both groups equally well.",
    Access.TRAINING,
    KNOB,
    fpca1,
)


def fpca2(trial: Trial) -> Tuner:
    """Equal means (Olfat and Aswani 2019): the top k principal components at right angles to δ.

    Along each of them the two groups have the same mean, so they have the same mean score too.
    """
    system = trial.equations.centred()
    # The first column of Q lies along δ, and the others span what is at right angles to it.
    level = np.linalg.qr(mean_difference(trial)[:, None], mode="complete").Q[:, 1:]
    components = ranked(level.T @ system.gram @ level) @ level.T
    return lambda k: Model(ridge.solve(system, PENALTY, gram_of(components[: checked(k, len(level))])))


FPCA2 = Method(
    "FPCA2",
    "Fair PCA, equal means",
    "It learns from a few summaries of the columns, chosen so that the groups’ averages agree on each.",
    Access.TRAINING,
    KNOB,
    fpca2,
)
