"""Random coordinate descent on ‖Pβ − y‖² + 2λ‖β‖₁ (Eq. 4 to 9), for a batch of models in step.

One step picks a coefficient j and sets

    β_j = soft(p_jᵀ(y − Pβ) + ‖p_j‖² β_j, λ) / ‖p_j‖².

Write u_j = ‖p_j‖² β_j and it becomes

    u_j = soft(p_jᵀy − Σ_{i≠j} u_i p_jᵀp_i / ‖p_i‖², λ),

which is one dot product over the atoms, however many rows the table has.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.numerics.linear import Equations, symmetric_product

# A column whose squared norm is this small a share of the table's is zero but for rounding.
ZERO_COLUMN = 1e-13
DRAWN_AT_ONCE = 1500  # steps


@dataclass(frozen=True, eq=False)
class Couplings:
    """What a step reads. Row j holds −p_jᵀp_i / ‖p_i‖² for each i (0 at j), then p_jᵀy."""

    rows: Floats  # trials × atoms × (atoms + 1)
    norms: Floats  # ‖p_j‖²: trials × atoms

    def among(self, atoms: Ints, trials: int) -> "Couplings":
        """The same for some of the atoms (in rising order) and the first trials."""
        count = self.norms.shape[1]
        if len(atoms) == count:
            return Couplings(self.rows[:trials], self.norms[:trials])
        cells = atoms[:, None] * (count + 1) + np.append(atoms, count)
        rows = self.rows[:trials].reshape(trials, -1).take(cells, axis=1, mode="clip")
        return Couplings(rows, self.norms[:trials].take(atoms, axis=1))


def couple(systems: Sequence[Equations], atoms: Floats) -> Couplings:
    count = len(atoms)
    rows, norms = np.empty((len(systems), count, count + 1)), np.empty((len(systems), count))
    for system, table, norm in zip(systems, rows, norms, strict=True):
        symmetric_product(np.einsum("af,fg->ag", atoms, system.gram), atoms, out=table[:, :-1])
        norm[:] = np.where(table.diagonal() > ZERO_COLUMN * system.size, table.diagonal(), 0)
        table[:, :-1] *= -_inverse(norm)
        table[:, -1] = np.vecdot(atoms, system.target)
        table[norm == 0] = 0
        np.fill_diagonal(table, 0)
    return Couplings(rows, norms)


def _inverse(norms: Floats) -> Floats:
    return 1 / np.where(norms > 0, norms, np.inf)


def descend(
    couplings: Couplings, subsets: Bools, penalty: float, steps: int, rng: np.random.Generator, *, stuck: bool
) -> Floats:
    """Coefficients from a random start: settings × trials × atoms. Each setting uses its subset of the atoms.

    The released code is `stuck`: it draws j once, and takes the first coefficient from then on. Its second
    step settles that one, and the rest change nothing.
    """
    trials, choices = len(couplings.norms), [np.flatnonzero(subset) for subset in subsets]
    coefficients = np.zeros((len(subsets), *couplings.norms.shape))
    for start, allowed in zip(coefficients, choices, strict=True):
        start[:, allowed] = rng.random((trials, len(allowed)))
    for left in range(min(steps, 2) if stuck else steps, 0, -DRAWN_AT_ONCE):
        draws = np.empty((min(DRAWN_AT_ONCE, left), len(choices), trials), dtype=np.intp)
        for setting, allowed in enumerate(choices):
            picks = rng.integers(len(allowed), size=(len(draws), trials), dtype=np.uint16)
            if stuck:
                picks[1:] = 0
            draws[:, setting] = allowed.take(picks)
        coefficients = _take_steps(couplings, coefficients, draws, penalty)
    return coefficients


def _take_steps(couplings: Couplings, start: Floats, draws: Ints, penalty: float) -> Floats:
    """The coefficients after the drawn steps. A zero column's coefficient is 0.

    `start` is settings × trials × atoms. `draws` is steps × settings × trials: the j of each step.
    """
    settings, trials, atoms = start.shape
    state = np.ones((settings * trials, atoms + 1))  # each model's u, then a 1 that picks up pᵀy
    state[:, :-1] = (start * couplings.norms).reshape(-1, atoms)
    reads = (draws + np.arange(trials) * atoms).reshape(len(draws), -1)
    writes = draws.reshape(len(draws), -1) + np.arange(len(state)) * (atoms + 1)

    # At this size a NumPy call costs more than its arithmetic, so the loop allocates and looks up nothing.
    take, cells = couplings.rows.reshape(-1, atoms + 1).take, state.ravel()
    vecdot, minimum, maximum, subtract = np.vecdot, np.minimum, np.maximum, np.subtract
    picked, fit, shrink = np.empty_like(state), np.empty(len(state)), np.empty(len(state))
    upper, lower = np.full(len(state), float(penalty)), np.full(len(state), -float(penalty))
    for read, write in zip(reads, writes, strict=True):
        vecdot(take(read, 0, picked, "clip"), state, fit)
        cells[write] = subtract(fit, maximum(minimum(fit, upper), lower), shrink)
    return state[:, :-1].reshape(start.shape) * _inverse(couplings.norms)
