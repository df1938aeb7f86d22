"""The offices' fairness test (Algorithm 1, step 3): a block passes when |cov(X d, s)| ≤ ρ."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.messages import BlocksMessage

# A direction in which the rows do not vary has covariance 0, but rounding leaves a trace that
# differs between machines. Below this it counts as 0.
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Blocks:
    """Every office's atoms, in order of office then atom, with their test scores."""

    atoms: Floats  # blocks × features
    covariances: Floats  # signed, on the owning office's rows
    offices: int

    def passing(self, rho: float) -> Bools:
        return np.abs(self.covariances) <= rho

    def counts(self, rho: float) -> list[int]:
        """How many blocks each office sends."""
        return [int(count) for count in self.passing(rho).reshape(self.offices, -1).sum(axis=1)]

    def messages(self, sent: Bools) -> list[BlocksMessage]:
        """All that the modeler receives: from each office, its atoms among those `sent`."""
        by_office = zip(np.split(self.atoms, self.offices), np.split(sent, self.offices), strict=True)
        return [BlocksMessage(atoms[chosen]) for atoms, chosen in by_office]

    def sent_atoms(self, rho: float) -> Floats:
        return self.atoms[self.passing(rho)]


def covariances(features: Floats, atoms: Floats, *, group: Bools | Floats) -> Floats:
    """cov(X d, s), with divisor n − 1, for each row d of `atoms`."""
    centred = group - group.mean()
    values = atoms @ (centred @ features) / (len(group) - 1)
    return np.where(np.abs(values) < ROUNDING, 0.0, values)


def examine(features: Floats, office_rows: Ints, dictionaries: Floats, *, group: Bools | Floats) -> Blocks:
    """Each office tests its dictionary (`dictionaries` is office × feature × atom) on its own rows."""
    scores = [
        covariances(features[rows], dictionary.T, group=group[rows])
        for rows, dictionary in zip(office_rows, dictionaries, strict=True)
    ]
    atoms = np.ascontiguousarray(np.concatenate([dictionary.T for dictionary in dictionaries]))
    return Blocks(atoms, np.concatenate(scores), len(dictionaries))
