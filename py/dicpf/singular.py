"""Singular vectors that come out the same on every machine."""

import numpy as np

from dicpf.arrays import Floats

TIED = 1e-7


def principal_directions(rows: Floats) -> Floats:
    """All the singular vectors of `rows` (rows × features), strongest first: directions × features.

    An SVD may give a vector either sign, and any basis where singular values tie, as they do at 0 when
    columns depend on each other. Here each such basis is turned to face a fixed, patternless one.
    """
    _, values, directions = np.linalg.svd(np.linalg.qr(rows, mode="r"))
    places = np.arange(1.0, len(values) + 1)
    fixed = np.sin(np.outer(places, places))
    for tied in np.split(directions, np.flatnonzero(-np.diff(values) > TIED * values[0]) + 1):
        turn, triangle = np.linalg.qr(tied @ fixed[:, : len(tied)])
        tied[:] = (turn * np.copysign(1, triangle.diagonal())).T @ tied
    return directions


def leading_direction(rows: Floats, guess: Floats) -> Floats:
    for _ in range(60):
        better = rows.dot(guess).dot(rows)
        better /= better.dot(better) ** 0.5
        change = better - guess
        if change.dot(change) < 1e-25:
            return better
        guess = better
    better = np.linalg.svd(rows, full_matrices=False)[2][0]
    return better * np.copysign(1, better @ guess)
