"""What flipped answers can show: the size of the group, and the gap of any flags, with its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.messages import CoinsMessage, flip_chance

SMALLEST_GROUP = 0.01
FEWEST_ANSWERS = 30  # with fewer, two standard errors are no longer a 95% interval


@dataclass(frozen=True)
class GapEstimate:
    """A signed gap, the group's flagged rate less the others', for rows like those that were answered."""

    gap: float
    standard_error: float
    flagged: float  # the share of the answered rows that is flagged
    group_share: float  # p
    rows: int  # how many were answered

    def interval(self, new_rows: int | None = None) -> tuple[float, float]:
        """Two standard errors each way: about 95%. The gap seen in some `new_rows` varies by more."""
        variance, p, r = self.standard_error**2, self.group_share, self.flagged
        if new_rows:
            variance += r * (1 - r) / (new_rows * p * (1 - p))
        return max(self.gap - 2 * variance**0.5, -1.0), min(self.gap + 2 * variance**0.5, 1.0)


@dataclass(frozen=True, eq=False)
class Answers:
    """All the offices' answers, turned into numbers u that equal s on average."""

    rows: Ints  # those that were answered, in the table's order
    group_share: float  # p = mean(u)
    centred: Floats  # c = u − p, for each of `rows`

    def gap(self, flags: Bools) -> float:
        """g = Σ f c / (n p (1 − p)). `flags` has one value for each row of the table."""
        p = self.group_share
        return float(self.centred @ self._answered(flags)) / (len(self.rows) * p * (1 - p))

    def estimate(self, flags: Bools) -> GapEstimate:
        """The variance is by the delta method, so it allows for p being an estimate too."""
        gap, p, c, f = self.gap(flags), self.group_share, self.centred, self._answered(flags)
        influence = (f - f.mean()) * c - gap * (p * (1 - p) + (1 - 2 * p) * c)
        error = float(influence @ influence) ** 0.5 / (len(c) * p * (1 - p))
        return GapEstimate(min(max(gap, -1.0), 1.0), error, float(f.mean()), p, len(c))

    def _answered(self, flags: Bools) -> Floats:
        return (flags if len(flags) == len(self.rows) else flags[self.rows]).astype(float)


def gather(messages: Sequence[CoinsMessage], table_rows: int) -> Answers:
    """u = (a − q) / (1 − 2q), with each office's own q. The order of messages and of rows is immaterial."""
    unbiased, times = np.zeros(table_rows), np.zeros(table_rows, dtype=np.intp)
    for message in messages:
        rows, q = message.rows, flip_chance(message.epsilon)
        if len(rows) != len(message.answers) or ((rows < 0) | (rows >= table_rows)).any():
            raise DicpfError("An office's answers are not for rows of this table.")
        unbiased[rows] = (message.answers - q) / (1 - 2 * q)
        times += np.bincount(rows, minlength=table_rows)
    if (times > 1).any():
        raise DicpfError(f"Row {times.argmax() + 1:,} is answered twice. Each row may be flipped only once.")
    rows = np.flatnonzero(times)
    if len(rows) < FEWEST_ANSWERS:
        raise DicpfError(f"Coin flips need at least {FEWEST_ANSWERS} answers, and there are {len(rows)}.")
    p = float(unbiased[rows].mean())
    if not SMALLEST_GROUP <= p <= 1 - SMALLEST_GROUP:
        raise DicpfError(
            f"By these {len(rows):,} answers, under {SMALLEST_GROUP:.0%} of the rows are "
            f"{'in' if p < 0.5 else 'outside'} the group: too few to measure a gap through the coins. "
            "It takes more rows, or a larger ε."
        )
    return Answers(rows, p, unbiased[rows] - p)
