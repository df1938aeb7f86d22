"""The sums that stand in for the rows when a linear model is fitted."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Bools, Floats

# The browser's NumPy has no BLAS, and there `@` is slower than `vecdot` and `einsum`.
HAS_BLAS = sys.platform != "emscripten"
BAND = 16
CHUNK = 2048  # rows at a time, so that a copy of them stays in the processor's cache


def inner(left: Floats, right: Floats) -> Floats:
    """The dot product of each row of `left` with each of `right`."""
    return left @ right.T if HAS_BLAS else np.einsum("if,jf->ij", left, right)


def row_products(rows: Floats, weights: Floats) -> Floats:
    """X w. Equal rows may differ in the last bit, so this is for fitting: a model's score uses `vecdot`."""
    return rows @ weights if HAS_BLAS else np.vecdot(rows, weights)


def weighted_sum(weights: Floats, rows: Floats) -> Floats:
    """Xᵀ w, for one weight a row."""
    return weights @ rows if HAS_BLAS else np.einsum("i,ij->j", weights, rows)


def symmetric_product(left: Floats, right: Floats, out: Floats) -> Floats:
    """left @ right.T, where that is symmetric, at half the cost. The browser has no BLAS to do this."""
    for start in range(0, len(left), BAND):
        stop = start + BAND
        np.einsum("if,jf->ij", left[start:stop], right[start:], out=out[start:stop, start:])
        out[stop:, start:stop] = out[start:stop, stop:].T
    return out


def gram_of(*blocks: Floats | Bools) -> Floats:
    """MᵀM, where M is these columns, or blocks of columns, side by side."""
    width = sum(np.atleast_2d(block.T).shape[0] for block in blocks)
    total, room = np.zeros((width, width)), np.empty((width, width))
    for start in range(0, len(blocks[0]), CHUNK):
        rows = np.column_stack([block[start : start + CHUNK] for block in blocks]).astype(float, copy=False)
        if HAS_BLAS:
            total += rows.T @ rows
        else:
            columns = np.ascontiguousarray(rows.T)
            total += symmetric_product(columns, columns, room)
    return total


def moments(features: Floats, labels: Bools) -> Floats:
    """The products of the columns X, y and 1. Those of a set of rows are the sum of its parts'."""
    return gram_of(features, labels, np.ones(len(labels)))


@dataclass(frozen=True, eq=False)
class Equations:
    """The normal equations of y ≈ X w."""

    gram: Floats  # XᵀX
    target: Floats  # Xᵀy
    feature_means: Floats
    label_mean: float
    rows: int
    size: float  # Σx² before centring, to which the rounding in `gram` is proportional
    is_centred: bool = False

    @staticmethod
    def of(moments: Floats) -> "Equations":
        gram, rows = moments[:-2, :-2].copy(), int(moments[-1, -1])
        means = moments[-1] / rows
        return Equations(gram, moments[-2, :-2].copy(), means[:-2], means[-2], rows, float(gram.trace()))

    def centred(self) -> "Equations":
        """Centring features and labels is the same as fitting an intercept that has no penalty."""
        sums = self.rows * self.feature_means
        gram, target = self.gram - np.outer(self.feature_means, sums), self.target - self.label_mean * sums
        return replace(self, gram=gram, target=target, is_centred=True)

    def intercept(self, weights: Floats) -> float:
        return float(self.label_mean - self.feature_means @ weights) if self.is_centred else 0.0
