"""A table as the method sees it: public features, a label, the private column, and who holds which rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from dicpf.arrays import Bools, Floats, Ints

TRIALS = 50
FEW_TRIALS = 20  # for what is fitted at many settings
LEARNING_ROWS = 1000  # on a user's table, an office learns its dictionary from at most this many


@dataclass(frozen=True)
class Wording:
    """What a table's parts are called in a sentence. These may be a user's own words: escape them."""

    title: str = "Your table"
    row: str = "row"
    rows: str = "rows"
    private: str = "the private column"
    group: str = "In the group"
    others: str = "Everyone else"
    outcome: str = "the outcome"


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # "authors", "crime", "credit", "compas" or "own"
    features: Floats  # X: rows × features
    labels: Bools  # y
    group: Bools  # s, the private column
    columns: tuple[str, ...]  # each feature in plain words
    shuffles: Ints  # trials × rows; a trial trains on the first `train_rows` and tests on the rest
    train_rows: int
    office_rows: Ints  # offices × rows held by each
    wording: Wording = field(default_factory=Wording)
    ordinary_counts: Ints | None = None  # the ordinary model's in each trial, if a build has counted them
    column_ids: tuple[str, ...] = ()  # what a named table's source calls its features
    row_numbers: Ints | None = None  # in a user's file, where the header and dropped rows count too

    @property
    def is_crime(self) -> bool:
        return self.name in ("authors", "crime")

    @property
    def is_own(self) -> bool:
        return self.name == "own"

    @property
    def learning_rows(self) -> Ints:
        """The rows from which each office learns. It tests its atoms on all that it holds."""
        if not self.is_own:
            return self.office_rows
        held, features = self.office_rows.shape[1], self.features.shape[1]
        # K-SVD needs a row for each feature, so an office that has fewer uses some twice.
        return self.office_rows[:, np.arange(max(min(held, LEARNING_ROWS), features)) % held]

    @property
    def tests(self) -> Ints:
        """Each trial's test rows: trials × test rows."""
        return self.shuffles[:, self.train_rows :]

    def stand_in_rows(self, choice: int = 0) -> Ints:
        """Rows on which an attacker might learn: the first of three shuffles that no office's come from."""
        return self.shuffles[3 * choice + 3 : 3 * choice + 6, : self.learning_rows.shape[1]]


def seeded_shuffles(rows: int, seed: int = 0) -> Ints:
    rng = np.random.default_rng(seed)
    return np.array([rng.permutation(rows).astype(np.int32) for _ in range(TRIALS)])


def rescale(features: Floats) -> Floats:
    """Each column mapped onto 0..1; a constant one becomes 0."""
    low, span = features.min(axis=0), np.ptp(features, axis=0)
    moved = np.subtract(features, low, dtype=float, order="C")
    return np.divide(moved, np.where(span > 0, span, 1), out=moved)


def share_out(
    name: str,
    features: Floats,
    labels: Bools,
    *,
    group: Bools,
    columns: tuple[str, ...],
    wording: Wording,
    offices: int = 3,
) -> Table:
    """Rescale, draw the 75/25 splits, and give the offices equal, disjoint shares of the first shuffle.

    On a user's table they share its training rows alone.
    """
    rows = len(labels)
    shuffles = seeded_shuffles(rows)
    office_rows = _shares(shuffles[0, : rows * 3 // 4 if name == "own" else rows], offices)
    return Table(
        name, rescale(features), labels, group, columns, shuffles, rows * 3 // 4, office_rows, wording
    )


def redrawn(table: Table, rng: np.random.Generator) -> Table:
    """The same table with one fresh split, whose training rows the offices share."""
    shuffle = rng.permutation(len(table.labels)).astype(np.int32)
    office_rows = _shares(shuffle[: table.train_rows], len(table.office_rows))
    return replace(table, shuffles=shuffle[None], office_rows=office_rows, ordinary_counts=None)


def _shares(rows: Ints, offices: int) -> Ints:
    return rows[: len(rows) - len(rows) % offices].reshape(offices, -1)
