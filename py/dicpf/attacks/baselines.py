"""Yardsticks for an attack, each told something about the private column; and other columns to hide."""

from collections.abc import Callable, Iterator

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.numerics.lbfgs import minimise
from dicpf.numerics.whitening import whiten

KNOWN_ROWS = 100
HIDDEN_SHARE = 0.12
MOST_SEEN = 5000  # rows that a guess learns from; more would add time, and little else
BANDS = (8, 32, 128)
SHORTLIST = 10

# (rankings × rows, the answers) → how good each ranking is
Merit = Callable[[Floats, Bools], Floats]


def lazy(*, group: Bools) -> Bools:
    """Put every row on the larger side. It needs to know only which side that is."""
    return np.full(len(group), group.mean() > 0.5)


def folds(count: int, rng: np.random.Generator, *, group: Bools) -> Iterator[tuple[Ints, Ints]]:
    """(rows to learn from, rows to score), until all are scored. Each fold has its share of the group."""
    shuffled = rng.permutation(len(group))
    dealt = np.empty(len(group), int)
    dealt[shuffled[np.argsort(group[shuffled], kind="stable")]] = np.arange(len(group)) % count
    for fold in range(count):
        yield shuffled[dealt[shuffled] != fold][:MOST_SEEN], np.flatnonzero(dealt == fold)


def one_feature(seen: Floats, unseen: Floats, merit: Merit, *, answers: Bools) -> tuple[int, Floats]:
    """The column that best picks out the group among the rows `seen`, and its scores for the `unseen`.

    A column can be read upwards, downwards or in bands, each scored by the group's share of it. Bands find
    a group in the middle of a range, or in scattered codes.
    """
    columns = np.ascontiguousarray(seen.T)
    places = np.array([np.sort(column).searchsorted(column) for column in columns])
    # Ranking is slow, so only the columns whose bands come nearest to the answers get that far.
    misses = np.square(_left_out_shares(places * BANDS[1] // len(answers), answers) - answers).sum(axis=1)
    shortlist = np.argsort(misses, kind="stable")[:SHORTLIST]
    columns, places, unseen = columns[shortlist], places[shortlist], unseen[:, shortlist]
    bands = [places * count // len(answers) for count in BANDS]
    readings = [columns, -columns, *(_left_out_shares(banded, answers) for banded in bands)]
    found = np.array([merit(reading, answers) for reading in readings])
    reading, column = divmod(int(found.argmax()), len(columns))
    if reading < 2:
        return int(shortlist[column]), unseen[:, column] * (-1 if reading else 1)
    count, banded = BANDS[reading - 2], bands[reading - 2][column]
    shares = _share(np.bincount(banded, answers, count + 1), np.bincount(banded, None, count + 1), answers)
    placed = np.sort(columns[column]).searchsorted(unseen[:, column])
    return int(shortlist[column]), shares[placed * count // len(answers)]


def _left_out_shares(bands: Ints, answers: Bools) -> Floats:
    """The group's share of the other rows in each row's band, so that narrow bands cannot memorise."""
    cells = (bands + BANDS[-1] * np.arange(len(bands))[:, None]).ravel()
    own = np.tile(answers, len(bands))
    members, rows = np.bincount(cells, own)[cells] - own, np.bincount(cells)[cells] - 1
    return _share(members, rows, answers).reshape(bands.shape)


def _share(members: Floats | Ints, rows: Ints, answers: Bools) -> Floats:
    """Each band gets one more, average, row, so that an empty one has the table's share."""
    return (members + answers.mean()) / (rows + 1)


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


def linear_fit(seen: Floats, unseen: Floats, *, answers: Bools) -> Floats:
    """Least squares on the `answers` of the rows `seen`: the ranking that the pattern attack aims at."""
    whitening = whiten(seen)
    links = (answers - answers.mean()) @ seen / (len(seen) - 1)
    weights = (whitening.axes @ links / whitening.spreads**2) @ whitening.axes
    return np.vecdot(unseen, weights) + (answers.mean() - seen.mean(axis=0) @ weights)


def top_share(feature: Floats, share: float = HIDDEN_SHARE) -> Bools:
    """Another column to hide: the rows highest in a feature, as near to `share` of them as ties allow."""
    values, counts = np.unique(feature, return_counts=True)
    if len(values) < 2:
        raise DicpfError("That feature is the same in every row, so it marks out no group to hide.")
    above = len(feature) - counts.cumsum()[:-1]
    return feature > values[np.abs(above - share * len(feature)).argmin()]
