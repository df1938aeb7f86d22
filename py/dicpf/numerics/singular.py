"""Singular vectors that come out the same on every machine.

An SVD may give a vector either sign, and any basis where singular values tie, as they do at 0 when columns
depend on each other. Builds of LAPACK choose differently, so here a fixed, irregular matrix chooses.
"""

from functools import cache
from math import sqrt

import numpy as np

from dicpf.arrays import Floats

TIED = 1e-7  # singular values this close, as a share of the largest, count as equal
NUDGE = 1e-5

# Power iteration looks at its result now and then, and ends if the last pass moved the vector less than a
# limit. Each look is (passes before it, limit). Slow progress leaves more error behind, so the limit falls.
LOOKS = ((5, 1e-8), (1, 5e-9), (2, 2e-9), (3, 1e-9), *[(5, 5e-10)] * 6)
LARGE = 16_000  # with this many entries a look costs little beside a pass, so looking starts sooner
EARLY_LOOKS = ((1, 1e-8), (1, 1e-8), (1, 1e-8), *LOOKS[1:])


def principal_directions(rows: Floats) -> Floats:
    """All the singular vectors of `rows` (rows × features), strongest first: directions × features."""
    _, values, directions = np.linalg.svd(np.linalg.qr(rows, mode="r"))
    for tied in np.split(directions, np.flatnonzero(-np.diff(values) > TIED * values[0]) + 1):
        turn, triangle = np.linalg.qr(tied @ _irregular(len(values))[:, : len(tied)])
        tied[:] = (turn * np.copysign(1, triangle.diagonal())).T @ tied
    return directions


def nudged(directions: Floats) -> Floats:
    """Guesses for `leading_direction`, which cannot leave a weaker singular vector if started on it."""
    return directions + NUDGE * _irregular(len(directions))


def leading_direction(rows: Floats, guess: Floats) -> Floats:
    """The strongest singular vector of `rows`, on the same side as `guess`, by power iteration.

    Each pass through rowsᵀ rows shrinks the other directions, typically twentyfold.
    """
    vector = guess
    for passes, limit in LOOKS if rows.size < LARGE else EARLY_LOOKS:
        for _ in range(passes):
            vector = rows.dot(vector).dot(rows)
        length = sqrt(vector.dot(vector))
        if length == 0:
            break
        before = vector / length
        vector = rows.dot(before).dot(rows)
        vector /= sqrt(vector.dot(vector))
        change = vector - before
        if change.dot(change) < limit * limit:
            return vector
    return _leading_by_decomposition(rows, guess)


def _leading_by_decomposition(rows: Floats, guess: Floats) -> Floats:
    """Where iteration would end, for when the strongest directions are too close for it to get there."""
    values, vectors = np.linalg.eigh(rows.T @ rows)
    strongest = vectors[:, values >= (1 - TIED) * values[-1]]
    vector = strongest @ (guess @ strongest)
    return vector / np.linalg.norm(vector)


@cache
def _irregular(size: int) -> Floats:
    places = np.arange(1.0, size + 1)
    return np.sin(np.outer(places, places))
