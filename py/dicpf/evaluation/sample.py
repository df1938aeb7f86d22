"""The rows that the story follows: the first trial's test rows, and those among them that are drawn."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.evaluation.measures import Scores, rate, score
from dicpf.evaluation.ranking import auc
from dicpf.modeler import ordinary
from dicpf.modeler.model import Model
from dicpf.office.blocks import Blocks
from dicpf.table import Table

MOST_DOTS = 100  # in a strip
FLAT = 1e-9  # a score that varies less than this is the same for every row


@dataclass(frozen=True, eq=False)
class Sample:
    """Every count is made on all of `rows`, though only `drawn` appear as dots."""

    table: Table
    rows: Ints
    drawn: tuple[Ints, Ints]  # places in `rows`: the group's, then the others'
    model: Model  # the ordinary one, fitted on that trial's training rows
    chances: Floats  # its probabilities, for each of `rows`

    @property
    def features(self) -> Floats:
        return self.table.features[self.rows]

    def count(self, flags: Bools) -> Scores:
        """`flags` has one for each of `rows`; or a row of them for each model, which count as trials."""
        flags = np.atleast_2d(flags)
        labels, group = (
            np.tile(one[self.rows], (len(flags), 1)) for one in (self.table.labels, self.table.group)
        )
        return score(flags, labels, group=group)


def sample(table: Table) -> Sample:
    """The dots are spaced evenly through each group's order by score, so they have the shape of the whole."""
    rows = table.tests[0]
    model, chances = fit_ordinary(table, table.features)
    order = np.argsort(chances.round(6), kind="stable")
    inside = table.group[rows][order]
    return Sample(table, rows, (_evenly(order[inside]), _evenly(order[~inside])), model, chances)


def _evenly(order: Ints) -> Ints:
    count = min(len(order), MOST_DOTS)
    return order[((np.arange(count) + 0.5) * len(order) / max(count, 1)).astype(int)]


def fit_ordinary(table: Table, features: Floats) -> tuple[Model, Floats]:
    """The first trial's ordinary model on these columns, and its probabilities for the test rows."""
    train = table.shuffles[0, : table.train_rows]
    model = ordinary.fit(features[train], table.labels[train])
    return model, ordinary.probability(model.score(features[table.tests[0]]) - model.cut)


def pushes(model: Model, rows: Floats, average: Floats) -> Floats:
    """How far each column moves each row's linear score from the average row's: rows × features."""
    return (rows - average) * (model.score(np.eye(len(average))) - model.score(np.zeros(len(average))))


def proxies(features: Floats, *, group: Bools) -> Floats:
    """For each column, how often it alone puts a member and a non-member in order, read the better way up."""
    areas = np.array([auc(column, group=group) for column in features.T])
    return np.maximum(areas, 1 - areas)


@dataclass(frozen=True, eq=False)
class BlockScores:
    """What each block makes of the two groups. Scores are in deviations from the mean of the drawn rows."""

    dots: tuple[Floats, Floats]  # the group's, then the others': blocks × drawn rows
    averages: Floats  # blocks × (group, others), on the rows of the block's own office; NaN if it has none
    pulls: Floats  # blocks × (up, down): the columns' parts in the difference of those, summed by sign


def block_scores(shown: Sample, blocks: Blocks) -> BlockScores:
    table, atoms = shown.table, blocks.atoms
    scores = np.vecdot(atoms[:, None], table.features[shown.rows[np.concatenate(shown.drawn)]])
    centre, spread = scores.mean(axis=1, keepdims=True), scores.std(axis=1, keepdims=True)
    spread = np.where(spread > FLAT, spread, np.inf)
    means = [
        [
            rate(inside @ table.features[rows], inside.sum())
            for inside in (table.group[rows], ~table.group[rows])
        ]
        for rows in table.office_rows
    ]
    parts = np.repeat(means, blocks.sizes, axis=0) * atoms[:, None]
    apart = parts[:, 0] - parts[:, 1]
    pulls = np.column_stack([apart.clip(min=0).sum(axis=1), np.abs(apart.clip(max=0).sum(axis=1))])
    group, others = np.split((scores - centre) / spread, [len(shown.drawn[0])], axis=1)
    return BlockScores((group, others), (parts.sum(axis=2) - centre) / spread, pulls)
