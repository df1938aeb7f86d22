"""Gap against error at five levels of access to the private column, traced by the share of rows flagged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.evaluation.measures import Scores, Summary, score, summarise
from dicpf.evaluation.splits import Splits
from dicpf.methods import access
from dicpf.modeler import flags
from dicpf.numerics.linear import LAB_TRIALS, equations, row_scores, trial_count
from dicpf.progress import Work, part

SHARES = tuple(n / 100 for n in (0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 100))


@dataclass(frozen=True, eq=False)
class Point:
    share: float | None  # of the training rows that the cut flags; None under the rule |score| ≥ 0.5
    scores: Scores  # on the test rows

    @property
    def gap(self) -> Summary:
        return summarise(self.scores.gaps)

    @property
    def error(self) -> Summary:
        return summarise(self.scores.errors)


@dataclass(frozen=True, eq=False)
class Curve:
    """A trial in which no direction passes is left out. When all of them are, `points` is empty."""

    points: tuple[Point, ...] = ()
    trials: int = 0  # how many stand behind each point
    own_rule: Point | None = None  # DFRR as published, flagging at |score| ≥ 0.5


def no_access(splits: Splits, *, group: Bools, trials: int = LAB_TRIALS) -> Work[Curve]:
    """Plain ridge. The private column only scores it."""
    weights = yield from part(access.no_access(splits, trial_count(splits, trials)), 0, 2)
    return (yield from part(trace(splits, weights, group=group), 1, 2))


def passing_blocks(splits: Splits, atoms: Floats, *, group: Bools, trials: int = LAB_TRIALS) -> Work[Curve]:
    """Ridge on the released atoms. The private column only scores it."""
    if not len(atoms):
        return Curve()
    weights = yield from part(access.on_blocks(splits, atoms, trial_count(splits, trials)), 0, 2)
    return (yield from part(trace(splits, weights, group=group), 1, 2))


def third_party(
    splits: Splits, rho: float, rng: np.random.Generator, *, group: Bools, trials: int = LAB_TRIALS
) -> Work[Curve]:
    """DFRR. One draw of directions serves every trial, and is tested again on each one's training rows."""
    directions = rng.standard_normal((access.DRAWS, splits.features.shape[1]))
    testing = access.approvals(splits, directions, rho, trial_count(splits, trials), group=group)
    approved = yield from part(testing, 0, 4)
    fitted = approved.any(axis=1)
    if not fitted.any():
        return Curve()
    weights = yield from part(access.on_approved(splits, directions, approved), 1, 4)
    curve = yield from part(trace(splits, weights, group=group), 2, 4)
    own = yield from part(_own_rule(splits, weights, group=group), 3, 4)
    *points, own = (Point(point.share, Scores(point.scores.counts[fitted])) for point in (*curve.points, own))
    return Curve(tuple(points), int(fitted.sum()), own)


def constrained(splits: Splits, *, group: Bools, trials: int = LAB_TRIALS) -> Work[Curve]:
    """Ridge that reads the private column in training, to hold its score's covariance with it at 0."""
    measuring = access.training_covariances(splits, trial_count(splits, trials), group=group)
    covariances = yield from part(measuring, 0, 3)
    weights = yield from part(access.constrained(splits, covariances), 1, 3)
    return (yield from part(trace(splits, weights, group=group), 2, 3))


def group_cuts(splits: Splits, *, group: Bools, trials: int = LAB_TRIALS) -> Work[Curve]:
    """Plain ridge with one cut per group, which needs the private column of every row that it judges."""
    weights = yield from part(access.no_access(splits, trial_count(splits, trials)), 0, 2)
    return (yield from part(trace(splits, weights, group=group, cut_per_group=True), 1, 2))


def trace(
    splits: Splits,
    weights: Floats,
    shares: Sequence[float] = SHARES,
    *,
    group: Bools,
    cut_per_group: bool = False,
) -> Work[Curve]:
    """Score one model a trial (trials × features) at each share. An intercept would move no row's rank."""
    counts, asked = [], np.array(shares)
    for trial, row in enumerate(weights):
        training, test = row_scores(splits, trial, row)
        trains, tests = splits.trains[trial], splits.tests[trial]
        if cut_per_group:
            cuts = flags.cuts_by_group(training, asked, group=group[trains])[:, group[tests].astype(np.intp)]
        else:
            cuts = flags.cuts(training, asked)[:, None]
        counts.append(score(test > cuts, splits.labels[None, tests], group=group[None, tests]).counts)
        yield (trial + 1) / len(weights)
    by_share = zip(shares, np.stack(counts, axis=1), strict=True)
    return Curve(tuple(Point(share, Scores(counted)) for share, counted in by_share), len(weights))


def _own_rule(splits: Splits, weights: Floats, *, group: Bools) -> Work[Point]:
    intercepts = [
        equations(splits, trial, intercept=True).intercept(row) for trial, row in enumerate(weights)
    ]
    flagged = yield from flags.apply(splits, weights, np.array(intercepts), flags.by_size)
    tests = splits.tests[: len(weights)]
    return Point(None, score(flagged, splits.labels[tests], group=group[tests]))
