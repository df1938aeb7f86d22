"""From scores to flags, and Theorem 6's bound on the gap. A rule learns only from training scores."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.evaluation.measures import rate
from dicpf.evaluation.splits import Splits
from dicpf.modeler import learner
from dicpf.numerics.linear import row_scores
from dicpf.progress import Work

# (training scores, test scores) → which test rows are flagged
Rule: TypeAlias = Callable[[Floats, Floats], Bools]


def by_size(training: Floats, test: Floats) -> Bools:
    """The paper's rule, under which a large negative score is a flag too."""
    return learner.flag(test)


def by_half(training: Floats, test: Floats) -> Bools:
    return test >= learner.CUT


def by_share(share: float) -> Rule:
    """Flag the scores above the cut that leaves this share of the training rows above it."""
    if not 0 <= share <= 1:
        raise DicpfError(f"The share to flag must be between 0 and 1, not {share}.")
    return lambda training, test: test > cuts(training, np.array([share]))[0]


def cuts(training: Floats, shares: Floats) -> Floats:
    """For each share, the lowest cut with at most that share of the scores (to the nearest row) above it.

    Rows that tie are treated alike, so ties flag fewer than the share. Share 0 flags no one, seen or unseen,
    and share 1 everyone.
    """
    ladder = np.concatenate([[-np.inf], np.sort(training)])
    above = np.rint(shares * len(training)).astype(np.intp)
    return np.where(shares > 0, ladder[len(training) - above], np.inf)


def cuts_by_group(training: Floats, shares: Floats, *, group: Bools) -> Floats:
    """Shares × (others, group). A group with no training row takes the other's cuts."""
    parts = [training[members] if members.any() else training for members in (~group, group)]
    return np.column_stack([cuts(part, shares) for part in parts])


def apply(splits: Splits, weights: Floats, intercepts: Floats, rule: Rule) -> Work[Bools]:
    """Apply one model a trial (trials × features, and trials). Returns trials × test rows."""
    flags = np.empty((len(weights), splits.tests.shape[1]), dtype=bool)
    for trial, (row, intercept) in enumerate(zip(weights, intercepts, strict=True)):
        flags[trial] = rule(*row_scores(splits, trial, row, intercept))
        yield (trial + 1) / len(weights)
    return flags


def gap_bounds(coefficients: Floats, rho: float, sizes: Ints) -> Floats:
    """Theorem 6 in each trial: ρ √z ‖β‖₂ / (p(s=0) p(s=1)), for z nonzero coefficients.

    `coefficients` is trials × blocks, and `sizes` the two groups' row counts, trials × 2, as in `Scores`.
    It bounds the gap in mean score on the rows where the covariances were measured; the gap in flags on test
    rows can exceed it. NaN where a group is empty, and 0 for β = 0 even when ρ is infinite.
    """
    reach = np.sqrt(np.count_nonzero(coefficients, axis=1) * np.vecdot(coefficients, coefficients))
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    return rate(np.where(reach > 0, rho, 0.0) * reach, shares.prod(axis=1))
