"""The offices' learning, a round at a time, so that it can be watched and cancelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.numerics.singular import principal_directions
from dicpf.office.blocks import covariances, is_live
from dicpf.office.dictionary import Round, each_round, settle
from dicpf.progress import Work
from dicpf.table import Table

WATCHED = 0  # the office on show is the first
STILL = 1e-6  # an atom whose weights have changed by less has not moved


def learning(features: Floats, office_rows: Ints, rounds: int, *, portable: bool) -> Work[Floats]:
    """`learn_offices`, with a pause after each round."""
    dictionaries = []
    for office, rows in enumerate(office_rows):
        for latest in islice(each_round(features[rows]), rounds + 1):
            if latest.number:
                yield (office + latest.number / rounds) / len(office_rows)
        dictionaries.append(latest.dictionary if portable else settle(latest))
    return np.array(dictionaries)


def never_moved(start: Floats, dictionary: Floats) -> Bools:
    """The atoms that are where they began, but for their sign. Both arrays are features × atoms."""
    return np.abs(np.abs(dictionary) - np.abs(start)).max(axis=0) <= STILL


def correlations(rows: Floats, dictionary: Floats, *, group: Bools) -> Floats:
    """Each atom's |correlation| with the private column: its link, with faintness allowed for."""
    links = np.abs(covariances(rows, dictionary.T, group=group))
    spreads = (rows @ dictionary).std(axis=0, ddof=1) * group.std(ddof=1)
    return np.divide(links, spreads, out=np.zeros(len(links)), where=links > 0)


@dataclass(frozen=True, eq=False)
class History:
    errors: Sequence[float]  # ‖X − C Dᵀ‖ / ‖X‖, from round 0 on
    links: Sequence[Floats]  # each atom's |cov|, from round 0 on
    moved: Bools
    correlations: Floats | None  # each atom's, in size; None while learning goes on
    rho: float

    @property
    def rounds(self) -> int:
        return len(self.errors) - 1

    def passing(self, number: int) -> int:
        return int((self.links[number] <= self.rho).sum())

    @property
    def unmoved_passes(self) -> Bools:
        """The atoms that pass without ever having moved."""
        return (self.links[-1] <= self.rho) & ~self.moved


class Lesson:
    """The watched office's learning so far."""

    def __init__(self, table: Table) -> None:
        held, learned_from = table.office_rows[WATCHED], table.features[table.learning_rows[WATCHED]]
        self.table, self._rows, self._group = table, table.features[held], table.group[held]
        self._size = float(np.linalg.norm(learned_from)) or 1.0
        self._rounds = each_round(learned_from)
        # An entry for each round: the error as a share of ‖X‖, and every atom's |cov|.
        self.errors: list[float] = []
        self.links: list[Floats] = []
        self._start = principal_directions(learned_from).T
        # Pursuit never picks an atom that scores 0 on every row, so one that starts so stays so.
        self._counted = is_live(self._rows, self._start) | (not table.is_own)
        self.advance()

    @property
    def _atoms(self) -> Floats:
        return self.latest.dictionary[:, self._counted]

    def advance(self) -> None:
        self.latest: Round = next(self._rounds)
        self.errors.append(self.latest.error / self._size)
        self.links.append(np.abs(covariances(self._rows, self._atoms.T, group=self._group)))

    def history(self, rho: float, *, paused: bool = False) -> History:
        moved = ~never_moved(self._start[:, self._counted], self._atoms)
        linked = correlations(self._rows, self._atoms, group=self._group) if paused else None
        return History(self.errors, self.links, moved, linked, rho)
