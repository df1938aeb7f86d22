"""An office learns its building blocks by K-SVD (Eq. 1).

Minimise ‖X − C Dᵀ‖ over a square dictionary D (features × atoms, each of length 1) and a code C with few
entries in each row. A round finds C by pursuit, then refits each atom in turn to the rows that use it.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

import numpy as np

from dicpf.arrays import Floats, Ints
from dicpf.errors import DicpfError
from dicpf.numerics.singular import leading_direction, nudged, principal_directions
from dicpf.office.pursuit import Code, atoms_per_row, pursue

OWN_ROUNDS = 50  # for a user's table: on most, nearly all of the fall in error comes before then
EXACT = 1e-6  # a residual this small ends the learning
LARGEST = 1e9  # power iteration could overflow on larger features

# A column times a row. Both give the same numbers: `dot` is quicker with BLAS, and far slower without.
_outer: Callable[[Floats, Floats], Floats] = np.multiply if sys.platform == "emscripten" else np.dot


@dataclass(frozen=True, eq=False)
class Round:
    """One office's dictionary after `number` rounds. Round 0 is the start."""

    number: int
    dictionary: Floats  # features × atoms, with portable signs; `settle` gives the authors'
    error: float  # ‖X − C Dᵀ‖ (Frobenius) when pursuit codes the rows with this dictionary
    rows: Floats = field(repr=False)
    # For each atom that has moved, the atoms at the start of the round that last moved it.
    origins: dict[int, Floats] = field(repr=False)


def learn(rows_by_features: Floats, rounds: int, *, portable: bool = False) -> Floats:
    """One office's dictionary, features × atoms. See `settle` for what `portable` leaves out."""
    if rounds < 0:
        raise DicpfError(f"The number of rounds must be 0 or more, not {rounds}.")
    last = next(islice(each_round(rows_by_features), rounds, None))
    return last.dictionary if portable else settle(last)


def learn_offices(features: Floats, office_rows: Ints, rounds: int, *, portable: bool = False) -> Floats:
    """Every office's dictionary: offices × features × atoms."""
    return np.array([learn(features[rows], rounds, portable=portable) for rows in office_rows])


def each_round(rows_by_features: Floats) -> Iterator[Round]:
    """One office's rounds 0, 1, 2, … without end. Once the rows are rebuilt exactly, nothing moves."""
    rows = _checked(rows_by_features)
    atoms = principal_directions(rows)
    origins: dict[int, Floats] = {}
    for number in count():
        code = _encode(rows, atoms)
        error = float(np.linalg.norm(code.residual))
        latest = Round(number, atoms.T.copy(), error, rows, origins.copy())
        yield latest
        if error < EXACT:
            break
        before, atoms = atoms, atoms.copy()
        for index, atom, _ in _refit(before, code):
            atoms[index], origins[index] = atom, before
    yield from (replace(latest, number=later) for later in count(latest.number + 1))


def settle(stop: Round) -> Floats:
    """That round's dictionary with the signs that the authors' script gives it.

    An atom and its negative rebuild rows equally well, but the modeler starts from positive coefficients,
    so signs matter to it. The authors' are those of LAPACK's SVD, at the start or in the round that last
    moved the atom, which is played again here. They differ between builds of LAPACK; portable ones do not.
    """
    guides = _left_vectors(stop.rows).T.copy()
    for before in {id(atoms): atoms for atoms in stop.origins.values()}.values():
        for index, _, part in _refit(before, _encode(stop.rows, before)):
            if stop.origins[index] is before:
                guides[index] = _left_vectors(part)[:, 0]
    return stop.dictionary * np.where(np.vecdot(guides, stop.dictionary.T) < 0, -1, 1)


def _left_vectors(rows: Floats) -> Floats:
    return np.linalg.svd(rows.T, full_matrices=False)[0]


def _encode(rows: Floats, atoms: Floats) -> Code:
    return pursue(rows, atoms, atoms_per_row(rows.shape[1]))


def _refit(atoms: Floats, code: Code) -> Iterator[tuple[int, Floats, Floats]]:
    """Refit each used atom in turn: its index, its new value, and the rows × features that it was fitted to.

    Those are its users' residuals with its own share added back. `code.residual` is kept up to date.
    """
    residual, starts = code.residual, nudged(atoms)
    for index, users, weights in _users(code, len(atoms)):
        part = residual.take(users, axis=0)
        part += _outer(weights[:, None], atoms[index, None])
        atom = leading_direction(part, starts[index])
        yield index, atom, part
        part -= _outer(part.dot(atom)[:, None], atom[None])
        residual[users] = part


def _users(code: Code, size: int) -> Iterator[tuple[int, Ints, Floats]]:
    """Each atom in use, in order, with the rows that use it and their coefficients."""
    picks = np.where(code.coefficients != 0, code.picks, size).ravel()
    order = picks.astype(np.min_scalar_type(size)).argsort(kind="stable")
    users, weights = order // code.picks.shape[1], code.coefficients.ravel()[order]
    edges = [0, *np.bincount(picks, minlength=size).cumsum().tolist()]
    for index in range(size):
        if (start := edges[index]) < (end := edges[index + 1]):
            yield index, users[start:end], weights[start:end]


def _checked(rows_by_features: Floats) -> Floats:
    rows = np.ascontiguousarray(rows_by_features, dtype=np.float64)
    if rows.ndim != 2 or rows.shape[1] == 0:
        raise DicpfError("An office needs a table of rows by features, with at least one feature.")
    if len(rows) < rows.shape[1]:
        raise DicpfError(
            f"An office has fewer rows ({len(rows)}) than features ({rows.shape[1]}). "
            "Use more rows, fewer offices or fewer columns."
        )
    if not np.isfinite(rows).all():
        raise DicpfError("The features hold a blank or infinite value. Remove those rows or fill them in.")
    if max(rows.max(), -rows.min()) > LARGEST:
        raise DicpfError(
            f"The features hold values beyond ±{LARGEST:,.0f}. Rescale them, to 0..1 for instance."
        )
    return rows
