"""What the exactly solved models share: a trial's normal equations, and scores made from weights."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.evaluation.splits import Splits
from dicpf.progress import Work

LAB_TRIALS = 20
PRODUCTS_PER_PAUSE = 10_000_000  # multiplications: a few milliseconds in the browser


def trial_count(splits: Splits, asked: int) -> int:
    """As many of the trials asked for as the table has."""
    if asked < 1:
        raise DicpfError(f"A fit needs at least one trial, not {asked}.")
    return min(asked, len(splits.tests))


@dataclass(frozen=True, eq=False)
class Equations:
    """One trial's XᵀX and Xᵀy, taken about the means. Without an intercept the means count as 0."""

    gram: Floats  # features × features
    target: Floats  # features
    feature_means: Floats
    label_mean: float
    size: float  # Σx² before centring, to which the rounding in `gram` is proportional

    def intercept(self, weights: Floats) -> float:
        return self.label_mean - float(self.feature_means @ weights)


def equations(splits: Splits, trial: int, *, intercept: bool) -> Equations:
    """Centring features and labels is the same as fitting an intercept that has no penalty."""
    gram, target, sums = splits.grams[trial], splits.targets[trial], splits.sums[trial]
    size = float(gram.trace())
    if not intercept:
        return Equations(gram, target, np.zeros_like(sums), 0.0, size)
    means = sums / splits.trains.shape[1]
    label_mean = float(splits.labels.take(splits.trains[trial]).mean())
    return Equations(gram - np.outer(means, sums), target - label_mean * sums, means, label_mean, size)


def row_scores(splits: Splits, trial: int, weights: Floats, intercept: float = 0.0) -> tuple[Floats, Floats]:
    """One model's scores for a trial's training rows, and for its test rows."""
    scores = np.vecdot(splits.features, weights) + intercept
    return scores.take(splits.trains[trial]), scores.take(splits.tests[trial])


def kernel_of(directions: Floats, done: float = 0.0) -> Work[Floats]:
    """Σ d dᵀ over the rows d of `directions`: features × features. `done` is what its pauses report."""
    features = directions.shape[1]
    kernel = np.zeros((features, features))
    step = max(PRODUCTS_PER_PAUSE // features**2, 1)
    for start in range(0, len(directions), step):
        columns = np.ascontiguousarray(directions[start : start + step].T)
        kernel += np.vecdot(columns[:, None], columns)
        yield done
    return kernel
