"""Kernel features, by Nyström's method: a row's likeness to 200 landmarks, whitened.

A linear model on them is a Gaussian kernel model, at a cost that is linear in the rows.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods.method import Trial
from dicpf.methods.rivals.groups import contrast
from dicpf.modeler.model import Linear
from dicpf.numerics.linear import Equations, gram_of, inner

LANDMARKS = 200
FAINT = 1e-8  # eigenvalues under this share of the largest are dropped
BATCH = 2048  # rows whose likenesses are held at once


@dataclass(frozen=True, eq=False)
class Kernel:
    landmarks: Floats
    width: float
    whitening: Floats  # kernel features × landmarks: K^(−1/2), in the basis of K's eigenvectors

    def likenesses(self, rows: Floats) -> Iterator[Floats]:
        """exp(−distance² / 2 width²), as landmarks × rows, a batch of rows at a time."""
        for start in range(0, len(rows), BATCH):
            yield np.exp(
                _squared_distances(self.landmarks, rows[start : start + BATCH]) / (-2 * self.width**2)
            )

    def score(self, linear: Linear) -> Callable[[Floats], Floats]:
        """A linear score of the kernel features, as a function of the rows themselves."""
        weights = linear.weights @ self.whitening
        return lambda rows: np.concatenate([weights @ k for k in self.likenesses(rows)]) + linear.intercept


def lift(trial: Trial) -> tuple[Kernel, Equations, Floats]:
    """The trial's kernel, and its features' equations and δ. The two kernel methods share them."""
    return trial.once(trial.equations, lambda: _sums(_kernel(trial.features), trial))


def _kernel(features: Floats) -> Kernel:
    """The first rows are the landmarks, and their median distance is the width."""
    if len(features) < LANDMARKS:
        raise DicpfError(f"It needs {LANDMARKS} training rows, and this table has {len(features)}.")
    landmarks = features[:LANDMARKS]
    squares = _squared_distances(landmarks, landmarks)
    distances = np.sqrt(squares[np.triu_indices(LANDMARKS, 1)])
    # Where most rows are twins, as with a few yes-or-no columns, the median would be 0.
    apart = distances[distances > FAINT**0.5 * distances.max()]
    width = float(np.median(apart)) if len(apart) else 1.0
    values, vectors = np.linalg.eigh(np.exp(squares / (-2 * width**2)))
    kept = values >= FAINT * values[-1]
    return Kernel(landmarks, width, np.ascontiguousarray((vectors[:, kept] / np.sqrt(values[kept])).T))


def _sums(kernel: Kernel, trial: Trial) -> tuple[Kernel, Equations, Floats]:
    """Sum the likenesses first and whiten the sums, which spares whitening every row."""
    rows = len(trial.labels)
    weights = np.array([trial.labels, np.full(rows, 1 / rows), contrast(trial.group)])
    products, sums = np.zeros((LANDMARKS, LANDMARKS)), np.zeros((3, LANDMARKS))
    for index, batch in enumerate(kernel.likenesses(trial.features)):
        products += gram_of(batch.T)
        sums += inner(weights[:, index * BATCH : (index + 1) * BATCH], batch)
    target, means, difference = inner(sums, kernel.whitening)
    gram = inner(kernel.whitening, inner(kernel.whitening, products))
    return kernel, Equations(gram, target, means, trial.labels.mean(), rows, gram.trace()), difference


def _squared_distances(these: Floats, those: Floats) -> Floats:
    squares = np.vecdot(these, these)[:, None] + np.vecdot(those, those) - 2 * inner(these, those)
    return np.maximum(squares, 0)
