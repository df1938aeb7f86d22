"""The modeler's objective (Eq. 4), ‖X W β − y‖² + 2λ‖β‖₁, solved to convergence in each trial."""

import math
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError, NoBlockError
from dicpf.evaluation.splits import Splits
from dicpf.modeler.active_set import FLAT, ActiveSet
from dicpf.numerics.linear import LAB_TRIALS, PRODUCTS_PER_PAUSE, Equations, equations, kernel_of, trial_count
from dicpf.progress import Work

MOVE_OVERHEAD = 100_000  # a move's calls into NumPy take as long as this many multiplications


@dataclass(frozen=True, eq=False)
class Fit:
    """One model a trial. A row x scores x · weights + intercept."""

    coefficients: Floats  # β: trials × blocks
    weights: Floats  # W β: trials × features
    intercepts: Floats  # trials


def fit(
    splits: Splits, atoms: Floats, penalty: float, *, intercept: bool = False, trials: int = LAB_TRIALS
) -> Work[Fit]:
    """Fit the first trials on `atoms` (blocks × features). Penalty 0 gives the shortest least-squares β."""
    if not len(atoms):
        raise NoBlockError
    if not 0 <= penalty < math.inf:
        raise DicpfError(f"The penalty must be a number from 0 up, not {penalty}.")
    systems = [equations(splits, trial, intercept=intercept) for trial in range(trial_count(splits, trials))]
    solver = _penalised(systems, atoms, penalty) if penalty else _unpenalised(systems, atoms)
    coefficients = yield from solver
    weights = coefficients @ atoms
    intercepts = np.array([system.intercept(row) for system, row in zip(systems, weights, strict=True)])
    return Fit(coefficients, weights, intercepts)


def _penalised(systems: list[Equations], atoms: Floats, penalty: float) -> Work[Floats]:
    """Each trial starts from the last one's blocks. That shortens the search, and moves no minimum."""
    coefficients = np.zeros((len(systems), len(atoms)))
    moves_per_pause = max(PRODUCTS_PER_PAUSE // (MOVE_OVERHEAD + atoms.size + 8 * atoms.shape[1] ** 2), 1)
    for trial, system in enumerate(systems):
        active = ActiveSet(system, atoms, penalty)
        for moves, _ in enumerate(active.minimise(guess=coefficients[trial - 1]), start=1):
            if moves % moves_per_pause == 0:
                yield trial / len(systems)
        coefficients[trial] = active.coefficients()
        yield (trial + 1) / len(systems)
    return coefficients


def _unpenalised(systems: list[Equations], atoms: Floats) -> Work[Floats]:
    """Least squares in an orthonormal basis of the atoms' span, so that their dependence does no harm."""
    squares, basis = np.linalg.eigh((yield from kernel_of(atoms)))
    spanned = squares > FLAT * squares.sum()
    lengths, basis = np.sqrt(squares[spanned]), basis[:, spanned]
    coefficients = np.zeros((len(systems), len(atoms)))
    for trial, system in enumerate(systems):
        yield trial / len(systems)
        coefficients[trial] = atoms @ (basis @ (_shortest(system, basis, lengths) / lengths))
    yield 1.0
    return coefficients


def _shortest(system: Equations, basis: Floats, lengths: Floats) -> Floats:
    """The shortest a for which the weights `basis @ (lengths * a)` are a least-squares fit. ‖a‖ is ‖β‖."""
    variances, axes = np.linalg.eigh(basis.T @ system.gram @ basis)
    varies = variances > FLAT * system.size
    along = (system.target @ basis @ axes)[varies] / variances[varies]
    solution = axes[:, varies] @ along / lengths
    idle = np.linalg.qr(axes[:, ~varies] / lengths[:, None]).Q  # moving along these changes no fitted value
    return solution - idle @ (solution @ idle)
