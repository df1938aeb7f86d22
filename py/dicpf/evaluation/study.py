"""A table with its offices' dictionaries, and the settings that suit it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.measures import Scores, score
from dicpf.evaluation.splits import Splits, split
from dicpf.modeler.descent import Couplings, couple
from dicpf.modeler.learner import PENALTY, Recipe
from dicpf.office.blocks import Blocks, examine
from dicpf.table import Table

# Strictness is counted on the Crime table's scale; `Study.rho` turns it into a threshold for any table.
OPENING = 0.01
SWEEP = (0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, float("inf"))
STRICTER = (3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6, 1e-7, 1e-8, 1e-10, 0.0)
CRIME_LARGEST_COVARIANCE = 0.14
# The most numbers that the couplings may hold at once (48 MB). Larger problems go a few trials at a time.
ROOM = 6_000_000


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    dictionaries: Floats  # office × feature × atom

    @cached_property
    def blocks(self) -> Blocks:
        table = self.table
        return examine(table.features, table.office_rows, self.dictionaries, group=table.group)

    @cached_property
    def splits(self) -> Splits:
        table = self.table
        return split(table.features, table.labels, table.shuffles, table.train_rows)

    @cached_property
    def couplings(self) -> Couplings | None:
        """Those of all the atoms, where there is room. The modeler is handed only the part for those sent."""
        systems, atoms = self.splits.systems, self.blocks.atoms
        return couple(systems, atoms) if len(systems) * len(atoms) ** 2 <= ROOM else None

    @cached_property
    def do_nothing(self) -> Scores:
        tests = self.table.tests
        return score(np.zeros(tests.shape, bool), self.table.labels[tests], group=self.table.group[tests])

    @cached_property
    def scale(self) -> float:
        """The size of this table's covariances beside Crime's."""
        largest = float(np.abs(self.blocks.covariances).max())
        return 1.0 if self.table.is_crime or not largest else largest / CRIME_LARGEST_COVARIANCE

    def rho(self, strictness: float = OPENING) -> float:
        return strictness * self.scale

    @property
    def opening(self) -> float:
        """A user's narrow table may send nothing at the usual stop, so it opens at the first that sends."""
        looser = (stop for stop in SWEEP if stop >= OPENING)
        return next(stop for stop in looser if self.blocks.passing(self.rho(stop)).any())

    @property
    def penalty(self) -> float:
        return PENALTY if self.table.is_crime else min(PENALTY, self.table.train_rows / 30)

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.penalty)

    @cached_property
    def stops(self) -> tuple[float, ...]:
        """The slider's stops, strictest first: the sweep's, and more until no block is left that can fail."""
        stops = list(SWEEP)
        for strictness in STRICTER:
            if self.blocks.counts(self.rho(stops[0])) != self.blocks.counts(0):
                stops.insert(0, strictness)
        return tuple(stops)
