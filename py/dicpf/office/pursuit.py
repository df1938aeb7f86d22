"""Orthogonal matching pursuit: write each row as a weighted sum of a few atoms.

For a row x, pick the atom with the largest |atom · residual|, refit all the picked atoms to x by least
squares, and repeat. Here many rows take each step at once, and a step needs only products with the atoms,
never the residual itself.
"""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats, Ints

EPSILON = float(np.finfo(np.float64).eps)
ROUNDING = 1e-11  # a product this small, as a share of the row's largest, is rounding error
HANDICAP = 1e-12  # each atom is made this much shorter than the one before, so that the first wins a tie
BATCH_VALUES = 700_000  # rows are coded in batches whose working arrays hold about this many numbers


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
    lengths = 1 - HANDICAP * np.arange(len(atoms))
    atoms = np.ascontiguousarray(atoms * lengths[:, None])
    gram = atoms @ atoms.T
    picks, coefficients = np.empty((len(rows), steps), dtype=np.intp), np.empty((len(rows), steps))
    residual = np.empty(rows.shape)
    size = max(BATCH_VALUES // (steps * len(atoms)), 1)
    for start in range(0, len(rows), size):
        batch = slice(start, start + size)
        picks[batch], coefficients[batch] = _pick_and_fit(rows[batch], atoms, gram, steps)
        rebuilt = np.vecmat(coefficients[batch], atoms.take(picks[batch], axis=0))
        np.subtract(rows[batch], rebuilt, out=residual[batch])
    return Code(picks, coefficients * lengths.take(picks), residual)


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


def _pick_and_fit(rows: Floats, atoms: Floats, gram: Floats, steps: int) -> tuple[Ints, Floats]:
    """Picks and coefficients, both rows × steps.

    A residual is a weighted sum of its row (weight 1) and the picked atoms (minus their coefficients). So
    its products with every atom are the same sum of `terms`: the row's products, then each picked atom's.
    """
    count, size = len(rows), len(atoms)
    terms = np.empty((steps, count, size))
    scores = np.abs(np.matmul(rows, atoms.T, out=terms[0]))
    weights, basis = np.zeros((steps + 1, count)), np.zeros((steps, steps, count))
    weights[0] = 1
    picks, going = np.empty((steps, count), dtype=np.intp), np.ones(count, dtype=bool)
    starts = np.arange(count) * size
    for step in range(steps):
        known = step + 1
        pick = scores.argmax(axis=1, out=picks[step])
        products = terms.reshape(steps, -1)[:known].take(starts + pick, axis=1)  # of the pick with each term
        best = np.einsum("tr,tr->r", weights[:known], products)
        if step == 0:
            noise = ROUNDING * np.abs(best)
        distance = _extend(basis[:known, :known], products[1:], gram.diagonal().take(pick))
        # scikit-learn's three reasons to stop a row, and a fourth where rounding would make its choice.
        going &= (picks[:step] != pick).all(axis=0) & (distance > EPSILON) & (products[0] ** 2 >= EPSILON)
        going &= np.abs(best) > noise
        scale = going / np.sqrt(np.maximum(distance, EPSILON))
        basis[step, :known] *= scale
        weights[1 : known + 1] += best * scale * basis[step, :known]
        if known < steps:
            gram.take(pick, axis=0, out=terms[known], mode="clip")  # the default mode copies twice
            np.vecmat(weights[: known + 1].T.copy(), terms[: known + 1].swapaxes(0, 1), out=scores)
            np.abs(scores, out=scores)
    return picks.T, -weights[1:].T


def _extend(basis: Floats, products: Floats, squared_length: Floats) -> Floats:
    """A step of Gram–Schmidt for every row. Returns its new atom's squared distance from the earlier ones.

    `basis` (directions × picked atoms × rows) holds orthonormal directions, as sums of the picked atoms.
    The last is filled in here, not yet scaled: it leads from the new atom to the nearest point in the span
    of the earlier ones, whose `products` with it are earlier atoms × rows.
    """
    earlier = basis[:-1, :-1]
    overlap = np.einsum("dar,ar->dr", earlier, products)
    np.einsum("dar,dr->ar", earlier, overlap, out=basis[-1, :-1])
    basis[-1, -1] = -1
    return squared_length - np.einsum("dr,dr->r", overlap, overlap)
