"""The public features, turned and stretched so that they are uncorrelated and of unit variance."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.numerics.linear import gram_of

NULL = 1e-12  # an axis with less than this share of the features' mean square holds only rounding


@dataclass(frozen=True, eq=False)
class Whitening:
    """X − mean = U Aᵀ, with A = axesᵀ × spreads. U, as large as the table, is never stored.

    It depends only on the table, so make it once and use it for every attack.
    """

    features: Floats  # rows × features
    axes: Floats  # axes × features, orthonormal; directions in which the rows do not vary are left out
    spreads: Floats  # the rows' standard deviation along each axis

    def along_axes(self, directions: Floats) -> Floats:
        """(directions, features) → (directions, axes)."""
        return np.vecdot(np.ascontiguousarray(directions)[:, None], self.axes)

    def loadings(self, atoms: Floats) -> Floats:
        """Aᵀd for each row d of `atoms`. Times w = cov(U, s) it gives cov(X d, s)."""
        return self.along_axes(atoms) * self.spreads

    def scores(self, weights: Floats) -> Floats:
        """U w: a score for each row, with mean 0."""
        scores = np.vecdot(self.features, (weights / self.spreads) @ self.axes)
        return scores - scores.mean()


def whiten(features: Floats) -> Whitening:
    rows = len(features)
    products, means = gram_of(features), features.mean(axis=0)
    variances, vectors = np.linalg.eigh((products - rows * np.outer(means, means)) / (rows - 1))
    kept = variances > NULL * products.trace() / rows
    return Whitening(features, np.ascontiguousarray(vectors.T[kept]), np.sqrt(variances[kept]))
