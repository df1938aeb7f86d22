"""A table with its offices' dictionaries, and the settings that suit it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.evaluation.measures import Scores, pooled, score
from dicpf.modeler import finished, ordinary
from dicpf.modeler.descent import Couplings, couple
from dicpf.modeler.learner import PENALTY, STEPS, Mode, Recipe
from dicpf.modeler.model import Model
from dicpf.numerics.linear import Equations, moments
from dicpf.office.blocks import Blocks, examine, is_live
from dicpf.progress import Work
from dicpf.table import Table

# Strictness is counted on the Crime table's scale; `Study.rho` turns it into a threshold for any table.
OPENING = 0.01
SWEEP = (0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, float("inf"))
STRICTER = (3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6, 1e-7, 1e-8, 1e-10, 0.0)
CRIME_LARGEST_COVARIANCE = 0.14
# The most numbers that the couplings may hold at once (48 MB). Larger problems go a few trials at a time.
ROOM = 6_000_000
ORDINARY_ROWS = 500_000  # on a user's large table, the ordinary model is fitted to about this many in all


@dataclass(frozen=True)
class Asked:
    """The settings that a user gave. None leaves one to the table."""

    rho: float | None = None
    penalty: float | None = None
    steps: int | Literal["converge"] | None = None
    mode: Mode | Literal["finished"] | None = None
    intercept: bool = False

    def is_finished(self, table: Table) -> bool:
        return self.mode == "finished" or (table.is_own and self.mode is None and self.steps is None)


@dataclass(frozen=True, eq=False)
class Splits:
    """Each trial's rows, with the sums that any linear model needs. All of it is public."""

    trains: Ints  # trials × training rows
    tests: Ints  # trials × test rows
    systems: list[Equations]  # of each trial's training rows


def split(features: Floats, labels: Bools, shuffles: Ints, train_rows: int) -> Splits:
    """Each trial's sums are the whole table's less those of its test rows, which are the fewer."""
    whole, tests = moments(features, labels), shuffles[:, train_rows:]
    systems = [Equations.of(whole - moments(features.take(rows, axis=0), labels[rows])) for rows in tests]
    return Splits(shuffles[:, :train_rows], tests, systems)


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    dictionaries: Floats  # office × feature × atom
    kept: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)  # made once, on first use

    @cached_property
    def offered(self) -> list[Floats]:
        """The atoms that each office tests. On a user's table, not those that score 0 on every row."""
        if not self.table.is_own:
            return list(self.dictionaries)
        offices = zip(self.table.office_rows, self.dictionaries, strict=True)
        return [atoms[:, is_live(self.table.features[rows], atoms)] for rows, atoms in offices]

    @cached_property
    def blocks(self) -> Blocks:
        table = self.table
        return examine(table.features, table.office_rows, self.offered, group=table.group)

    @property
    def first(self) -> "Study":
        """The same offices with the first split alone. Settings are chosen on its training rows."""
        if len((table := self.table).shuffles) > 1 and "first" not in self.kept:
            alone = replace(table, shuffles=table.shuffles[:1], ordinary_counts=None)
            self.kept["first"] = Study(alone, self.dictionaries)
        return self.kept.get("first", self)

    @cached_property
    def splits(self) -> Splits:
        table = self.table
        return split(table.features, table.labels, table.shuffles, table.train_rows)

    def with_offices(self, office_rows: Ints, dictionaries: Floats) -> "Study":
        other = Study(replace(self.table, office_rows=office_rows), dictionaries)
        vars(other)["splits"] = self.splits
        return other

    @property
    def couplings(self) -> Couplings | None:
        """Those of all the atoms, if they were kept. The modeler is handed only the part for those sent."""
        return self.kept.get("couplings")

    def keep_couplings(self) -> None:
        """Worth its cost where the paper's learner will run at many settings, and there is room."""
        atoms = self.blocks.atoms
        if self.recipe.steps and not self.couplings and len(self.table.shuffles) * len(atoms) ** 2 <= ROOM:
            self.kept["couplings"] = couple(self.splits.systems, atoms)

    @cached_property
    def do_nothing(self) -> Scores:
        """Everyone gets the answer that is commoner in the trial's training rows."""
        table = self.table
        labels = table.labels[table.tests]
        mostly_yes = 2 * (table.labels.sum() - labels.sum(axis=1, keepdims=True)) > table.train_rows
        return score(np.broadcast_to(mostly_yes, labels.shape), labels, group=table.group[table.tests])

    def ordinary_model(self, trial: int = 0) -> Model:
        if ("ordinary", trial) not in self.kept:
            table, rows = self.table, self.splits.trains[trial]
            features, system = table.features.take(rows, axis=0), self.splits.systems[trial]
            self.kept["ordinary", trial] = ordinary.fit(features, table.labels[rows], system)
        return self.kept["ordinary", trial]

    def ordinary(self) -> Work[Scores]:
        """How the ordinary model does in each trial or, on a user's large table, in the first few."""
        table, trials = self.table, []
        if table.ordinary_counts is not None:
            return Scores(table.ordinary_counts)
        tests = table.tests[: max(ORDINARY_ROWS // len(table.labels), 5)] if table.is_own else table.tests
        for trial, rows in enumerate(tests):
            yield trial / len(tests)
            flags = self.ordinary_model(trial).predict(table.features.take(rows, axis=0))
            trials.append(score(flags[None], table.labels[None, rows], group=table.group[None, rows]))
        return pooled(trials)

    @cached_property
    def scale(self) -> float:
        """The size of this table's covariances beside Crime's."""
        largest = float(np.abs(self.blocks.covariances).max(initial=0))
        return 1.0 if self.table.is_crime or not largest else largest / CRIME_LARGEST_COVARIANCE

    def rho(self, strictness: float | None = None) -> float:
        """The threshold at a stop of the slider; by default, at the one where it opens."""
        return (self.opening if strictness is None else strictness) * self.scale

    @cached_property
    def opening(self) -> float:
        rho, _ = self.settings(Asked())
        return next(stop for stop in SWEEP if self.rho(stop) == rho)

    @cached_property
    def recipe(self) -> Recipe:
        """The paper's learner on a named table, and the finished one on a user's."""
        return self.settings(Asked())[1]

    @property
    def penalty(self) -> float:
        return self.recipe.penalty

    def settings(self, asked: Asked) -> tuple[float, Recipe]:
        """The threshold and the learner. What the user gave is never changed."""
        if asked.is_finished(self.table):
            study = self.first
            if asked not in study.kept:
                study.kept[asked] = study._finish(asked)
            return study.kept[asked]
        usual = PENALTY if self.table.is_crime else min(PENALTY, self.table.train_rows / 30)
        return self._thresholds(asked)[0], Recipe(
            usual if asked.penalty is None else asked.penalty,
            None if asked.steps == "converge" else int(asked.steps or STEPS),
            "released" if asked.mode == "released" else "described",
            asked.intercept,
        )

    def _thresholds(self, asked: Asked) -> list[float]:
        """The one asked for; or the opening stop and the looser ones, where each sends more than the last."""
        if asked.rho is not None:
            return [asked.rho]
        looser = [self.rho(stop) for stop in reversed(SWEEP) if stop >= OPENING]
        by_count = {int(self.blocks.passing(rho).sum()): rho for rho in looser}
        return sorted(rho for count, rho in by_count.items() if count) or looser[:1]

    def _finish(self, asked: Asked) -> tuple[float, Recipe]:
        """Loosen the test until the modeler reaches its aim. A real office sends once, and cannot do this."""
        table, rows, found = self.table, self.splits.trains[0], {}
        features, labels = table.features.take(rows, axis=0), table.labels[rows]
        for rho in self._thresholds(asked):
            if not (sent := self.blocks.passing(rho)).any():
                return rho, finished.recipe(asked.penalty or 0.0)
            known = self.splits.systems[0], self.ordinary_model()
            found[rho] = model = finished.fit(
                features, labels, self.blocks.messages(sent), asked.penalty, *known
            )
            if model.reaches_aim:
                break
        rho = min(found, key=lambda rho: found[rho].error)
        return rho, finished.recipe(found[rho].penalty)

    @cached_property
    def stops(self) -> tuple[float, ...]:
        """The slider's stops, strictest first: the sweep's, and more until no block is left that can fail."""
        stops = list(SWEEP)
        for strictness in STRICTER:
            if self.blocks.counts(self.rho(stops[0])) != self.blocks.counts(0):
                stops.insert(0, strictness)
        return tuple(stops)
