"""Each trial's training and test rows, with the sums that any linear model needs. All of it is public."""

from dataclasses import dataclass

from dicpf.arrays import Bools, Floats, Ints
from dicpf.numerics.linear import Equations, moments


@dataclass(frozen=True, eq=False)
class Splits:
    trains: Ints  # trials × training rows
    tests: Ints  # trials × test rows
    systems: list[Equations]  # of each trial's training rows


def split(features: Floats, labels: Bools, shuffles: Ints, train_rows: int) -> Splits:
    """Each trial's sums are the whole table's less those of its test rows, which are the fewer."""
    whole, tests = moments(features, labels), shuffles[:, train_rows:]
    systems = [Equations.of(whole - moments(features.take(rows, axis=0), labels[rows])) for rows in tests]
    return Splits(shuffles[:, :train_rows], tests, systems)
