"""Symmetric matrix products, at half the cost. The browser's NumPy has no BLAS to do this."""

import numpy as np

from dicpf.arrays import Floats

BAND = 16


def symmetric_product(left: Floats, right: Floats, out: Floats) -> Floats:
    """left @ right.T, where that is symmetric: the upper half is computed, in bands, and mirrored."""
    for start in range(0, len(left), BAND):
        stop = start + BAND
        np.einsum("if,jf->ij", left[start:stop], right[start:], out=out[start:stop, start:])
        out[stop:, start:stop] = out[start:stop, stop:].T
    return out


def gram_of(rows: Floats) -> Floats:
    """XᵀX: features × features."""
    columns = np.ascontiguousarray(rows.T)
    return symmetric_product(columns, columns, np.empty((len(columns), len(columns))))
