"""Orthogonal matching pursuit: write each row as a weighted sum of a few atoms.

For a row x, pick the atom with the largest |atom · residual|, refit all the picked atoms to x by least
squares, and repeat. Every row takes each step at once, and the steps need only products with the atoms,
never the residual itself (Rubinstein, Zibulevsky and Elad's Batch-OMP).
"""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats, Ints

EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class Code:
    """Each row's atoms in the order picked. A row that stopped early has coefficients of 0 from then on."""

    picks: Ints  # rows × steps
    coefficients: Floats  # rows × steps
    residual: Floats  # rows × features


@dataclass(frozen=True, eq=False)
class Step:
    """One row, rebuilt from its first few atoms."""

    atoms: Ints  # in the order picked
    coefficients: Floats  # one for each of those atoms: every step refits them all
    rebuilt: Floats  # features
    error: float  # ‖row − rebuilt‖


def atoms_per_row(features: int) -> int:
    return max(features // 10, 1)


def pursue(rows: Floats, atoms: Floats, steps: int) -> Code:
    """Code `rows` (rows × features) with up to `steps` of the unit-length `atoms` (atoms × features)."""
    picks, triangle, lengths = _pick(rows @ atoms.T, atoms @ atoms.T, steps)
    coefficients = _back_substitute(triangle, lengths)
    rebuilt = np.einsum("sr,srf->rf", coefficients, atoms.take(picks, axis=0))
    return Code(picks.T, coefficients.T, rows - rebuilt)


def rebuild(row: Floats, dictionary: Floats) -> list[Step]:
    """One row's pursuit after 1, 2, … atoms of `dictionary` (features × atoms), until it stops."""
    steps = []
    for count in range(1, atoms_per_row(len(row)) + 1):
        code = pursue(row[None], dictionary.T, count)
        if code.coefficients[0, -1] == 0:
            break
        left = code.residual[0]
        steps.append(Step(code.picks[0], code.coefficients[0], row - left, float(np.linalg.norm(left))))
    return steps


def _pick(products: Floats, gram: Floats, steps: int) -> tuple[Ints, Floats, Floats]:
    count, size = products.shape
    starts = np.arange(count) * size
    picks = np.empty((steps, count), dtype=np.intp)
    triangle, lengths = np.zeros((steps, steps, count)), np.empty((steps, count))
    directions = np.empty((steps, count, size))
    left, going = products.copy(), np.ones(count, dtype=bool)
    for step in range(steps):
        pick = picks[step] = np.abs(left).argmax(axis=1)
        places = starts + pick
        overlap = triangle[:step, step] = directions.reshape(steps, -1)[:step].take(places, axis=1)
        distance = 1 - (overlap**2).sum(axis=0)
        best = left.take(places)
        going &= (distance > EPSILON) & (products.take(places) ** 2 >= EPSILON) & (best**2 >= EPSILON**1.5)
        height = triangle[step, step] = np.sqrt(np.where(going, distance, np.inf))
        lengths[step] = best / height
        directions[step] = gram.take(pick, axis=0) - np.einsum("sr,sra->ra", overlap, directions[:step])
        directions[step] /= height[:, None]
        left -= lengths[step, :, None] * directions[step]
    return picks, triangle, lengths


def _back_substitute(triangle: Floats, lengths: Floats) -> Floats:
    for step in reversed(range(len(lengths))):
        lengths[step] /= triangle[step, step]
        lengths[:step] -= triangle[:step, step] * lengths[step]
    return lengths
