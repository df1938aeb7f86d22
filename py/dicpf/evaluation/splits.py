"""The modeler's view of a table: public features, labels, and sums over each trial's training rows."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.numerics.products import symmetric_product


@dataclass(frozen=True, eq=False)
class Splits:
    """Enough to fit any linear model in every trial. The private column is not here."""

    features: Floats  # rows × features
    labels: Bools
    trains: Ints  # trials × training rows
    tests: Ints  # trials × test rows
    grams: Floats  # XᵀX on the training rows: trials × features × features
    targets: Floats  # Xᵀy: trials × features
    sums: Floats  # Xᵀ1: trials × features

    def test_scores(self, weights: Floats) -> Floats:
        """(…, trials, features) → (…, trials, test rows). Fewer models use the first trials."""
        scores = np.empty((*weights.shape[:-1], self.tests.shape[1]))
        for trial in range(weights.shape[-2]):
            rows = self.features.take(self.tests[trial], axis=0)
            np.vecdot(rows, weights[..., trial, None, :], out=scores[..., trial, :])
        return scores


def split(features: Floats, labels: Bools, shuffles: Ints, train_rows: int) -> Splits:
    """Each trial's sums are the whole table's less those of its test rows, which are the fewer."""
    columns = np.vstack([features.T, labels, np.ones(len(labels))])
    tests = shuffles[:, train_rows:]
    whole = _products(columns)
    sums = np.array([whole - _products(columns.take(rows, axis=1)) for rows in tests])
    parts = sums[:, :-2, :-2], sums[:, -2, :-2], sums[:, -1, :-2]
    return Splits(features, labels, shuffles[:, :train_rows], tests, *map(np.ascontiguousarray, parts))


def _products(columns: Floats) -> Floats:
    return symmetric_product(columns, columns, np.empty((len(columns), len(columns))))
