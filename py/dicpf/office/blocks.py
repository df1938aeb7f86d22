"""The offices' fairness test (Algorithm 1, step 3): a block passes when |cov(X d, s)| ≤ ρ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.messages import BlocksMessage

# A direction in which the rows do not vary has covariance 0, but rounding leaves a trace that
# differs between machines. Below this it counts as 0.
ROUNDING = 1e-13
DEAD = 1e-9  # an atom whose every score is smaller says nothing about any row


@dataclass(frozen=True, eq=False)
class Blocks:
    """Every office's atoms, in order of office then atom, with their test scores."""

    atoms: Floats  # blocks × features
    covariances: Floats  # signed, on the owning office's rows
    sizes: Sequence[int]  # how many each office has

    @property
    def offices(self) -> int:
        return len(self.sizes)

    def by_office(self, values: np.ndarray) -> list[np.ndarray]:
        """Something with an entry for each block, cut into the offices' parts."""
        return np.split(values, np.cumsum(self.sizes)[:-1])

    def passing(self, rho: float) -> Bools:
        return np.abs(self.covariances) <= rho

    def counts(self, rho: float) -> list[int]:
        """How many blocks each office sends."""
        return [int(passing.sum()) for passing in self.by_office(self.passing(rho))]

    def messages(self, sent: Bools) -> list[BlocksMessage]:
        """All that the modeler receives: from each office, its atoms among those `sent`."""
        by_office = zip(self.by_office(self.atoms), self.by_office(sent), strict=True)
        return [BlocksMessage(atoms[chosen]) for atoms, chosen in by_office]

    def sent_atoms(self, rho: float) -> Floats:
        return self.atoms[self.passing(rho)]


def covariances(features: Floats, atoms: Floats, *, group: Bools | Floats) -> Floats:
    """cov(X d, s), with divisor n − 1, for each row d of `atoms`."""
    centred = group - group.mean()
    values = atoms @ (centred @ features) / (len(group) - 1)
    return np.where(np.abs(values) < ROUNDING, 0.0, values)


def is_live(features: Floats, dictionary: Floats) -> Bools:
    """False for an atom that scores 0 on every row, as where columns repeat each other.

    Such an atom would pass any test without having been tested.
    """
    live = np.abs(features[:100] @ dictionary).max(axis=0) > DEAD  # a few rows settle nearly all
    live[~live] = np.abs(features @ dictionary[:, ~live]).max(axis=0) > DEAD
    if not live.any():
        raise DicpfError(
            "Every public value that an office holds is 0, so it has no blocks. Use more columns."
        )
    return live


def examine(
    features: Floats, office_rows: Ints, dictionaries: Floats | Sequence[Floats], *, group: Bools | Floats
) -> Blocks:
    """Each office tests its dictionary (`dictionaries` is office × feature × atom) on its own rows."""
    scores = [
        covariances(features[rows], dictionary.T, group=group[rows])
        for rows, dictionary in zip(office_rows, dictionaries, strict=True)
    ]
    atoms = np.ascontiguousarray(np.concatenate([dictionary.T for dictionary in dictionaries]))
    return Blocks(atoms, np.concatenate(scores), [len(one) for one in scores])
