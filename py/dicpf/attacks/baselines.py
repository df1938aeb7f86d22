"""Yardsticks for an attack, each told something about the private column; and other columns to hide."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.numerics.lbfgs import minimise
from dicpf.numerics.whitening import Whitening

KNOWN_ROWS = 100
HIDDEN_SHARE = 0.12


def lazy(*, group: Bools) -> Bools:
    """Put every row on the larger side. It needs to know only which side that is."""
    return np.full(len(group), group.mean() > 0.5)


@dataclass(frozen=True)
class OneFeature:
    """The rule "in the group when this feature is below the cut" (or, if not `below`, at least the cut)."""

    column: int
    cut: float
    below: bool

    def guess(self, features: Floats) -> Bools:
        return (features[:, self.column] < self.cut) == self.below

    def scores(self, features: Floats) -> Floats:
        return features[:, self.column] * (-1 if self.below else 1)


def one_feature(features: Floats, *, group: Bools) -> OneFeature:
    """Cut each feature at the middle of its range, and keep the cut with the best balanced accuracy.

    Choosing takes the whole private column. It stands for someone who knows the subject well enough to
    name the telling feature.
    """
    cuts = (features.min(axis=0) + features.max(axis=0)) / 2
    low = features < cuts
    leads = low[group].mean(axis=0) - low[~group].mean(axis=0)
    column = int(np.abs(leads).argmax())
    return OneFeature(column, float(cuts[column]), bool(leads[column] > 0))


def known_rows(rows: int, rng: np.random.Generator) -> Ints:
    """The rows whose answers have leaked: 100 at random, or half of a small table."""
    return rng.permutation(rows)[: min(KNOWN_ROWS, rows // 2)]


def logistic(features: Floats, known: Ints, *, answers: Bools) -> Floats:
    """Every row's log-odds, from logistic regression on the `known` rows and their `answers` alone.

    Minimises the log loss plus ‖weights‖² / 2, with a free intercept. All 0 when the answers are alike.
    """
    if answers.all() or not answers.any():
        return np.zeros(len(features))
    means = features[known].mean(axis=0)
    design = np.column_stack([features[known] - means, np.ones(len(known))])
    penalised = np.append(np.ones(len(means)), 0)

    def loss(weights: Floats) -> tuple[Floats, Floats]:
        odds = weights @ design.T
        softplus = np.logaddexp(0, odds)
        values = (softplus - answers * odds).sum(axis=1) + weights**2 @ penalised / 2
        return values, (np.exp(odds - softplus) - answers) @ design + weights * penalised

    fit = minimise(loss, np.zeros((1, design.shape[1]))).points[0]
    return np.vecdot(features, fit[:-1]) + (fit[-1] - means @ fit[:-1])


def linear_fit(whitening: Whitening, *, group: Bools) -> Floats:
    """Least squares on the whole private column: the ranking that the pattern attack tries to recover."""
    links = (group - group.mean()) @ whitening.features / (len(group) - 1)
    weights = whitening.axes @ links / whitening.spreads
    return whitening.scores(weights) + group.mean()


def top_share(feature: Floats, share: float = HIDDEN_SHARE) -> Bools:
    """Another column to hide: the rows highest in a feature, as near to `share` of them as ties allow."""
    values, counts = np.unique(feature, return_counts=True)
    if len(values) < 2:
        raise DicpfError("That feature is the same in every row, so it marks out no group to hide.")
    above = len(feature) - counts.cumsum()[:-1]
    return feature > values[np.abs(above - share * len(feature)).argmin()]


def shuffled(rng: np.random.Generator, *, group: Bools) -> Bools:
    """A column of the same size that has nothing to do with the features. No attack should find it."""
    return rng.permutation(group)
