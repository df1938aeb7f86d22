"""Scoring: the error, each group's flagged rate, and the gap between them (Eq. 12)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dicpf.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Summary:
    """Mean and sample deviation of the values that are defined; both are NaN when none is."""

    mean: float
    deviation: float
    defined: int
    undefined: int

    @property
    def standard_error(self) -> float:
        return self.deviation / max(self.defined, 1) ** 0.5

    @property
    def interval(self) -> list[float]:
        """Student's 95% interval for a mean of shares. NaN with fewer than two values."""
        if self.defined < 2:
            return [math.nan, math.nan]
        # The quantile, as a series in 1 / degrees of freedom. It is within 0.3% of the true one.
        quantile = np.polyval([1.4, 1.5895, 2.5558, 2.8225, 2.3723, 1.96], 1 / (self.defined - 1))
        reach = float(quantile) * self.standard_error
        return [max(self.mean - reach, 0.0), min(self.mean + reach, 1.0)]


def summarise(values: Floats) -> Summary:
    known = values[~np.isnan(values)]
    count = len(known)
    if not count:
        return Summary(float("nan"), float("nan"), 0, len(values))
    mean = float(known.sum()) / count
    spread = known - mean
    return Summary(mean, (float(spread @ spread) / max(count - 1, 1)) ** 0.5, count, len(values) - count)


def means(rates: Floats) -> list[float]:
    """Each column's mean, over the trials (rows) in which it is defined."""
    return [summarise(column).mean for column in rates.T]


class Estimate(NamedTuple):
    """Mean gap and error over the trials, each with its standard error."""

    gap: float
    gap_se: float
    error: float
    error_se: float


def rate(part: Ints | Floats, whole: Ints | Floats) -> Floats:
    """part / whole, and NaN, never 0, where the whole is empty."""
    return part / np.where(whole > 0, whole, np.nan)


@dataclass(frozen=True, eq=False)
class Scores:
    """Test rows counted by [trial, in the group, has the label, flagged]. Every measure follows from them."""

    counts: Ints

    @cached_property
    def sizes(self) -> Ints:
        """Trials × (others, group), like every per-group measure here."""
        return self.counts.sum(axis=(2, 3))

    @cached_property
    def flagged(self) -> Ints:
        return self.counts[:, :, 0, 1] + self.counts[:, :, 1, 1]

    @cached_property
    def labelled(self) -> Ints:
        return self.counts[:, :, 1, 0] + self.counts[:, :, 1, 1]

    @cached_property
    def wrong(self) -> Ints:
        return self.counts[:, :, 0, 1] + self.counts[:, :, 1, 0]

    @property
    def flagged_rates(self) -> Floats:
        return rate(self.flagged, self.sizes)

    @property
    def group_errors(self) -> Floats:
        return rate(self.wrong, self.sizes)

    @property
    def true_positive_rates(self) -> Floats:
        return rate(self.counts[:, :, 1, 1], self.labelled)

    @cached_property
    def gaps(self) -> Floats:
        """NaN in a trial where a group has no test row."""
        rates = self.flagged_rates
        return np.abs(rates[:, 1] - rates[:, 0])

    @cached_property
    def errors(self) -> Floats:
        return self._share(self.wrong)

    @property
    def flagged_shares(self) -> Floats:
        return self._share(self.flagged)

    @property
    def flag_no_one_errors(self) -> Floats:
        return self._share(self.labelled)

    @cached_property
    def estimate(self) -> Estimate:
        gap, error = summarise(self.gaps), summarise(self.errors)
        return Estimate(gap.mean, gap.standard_error, error.mean, error.standard_error)

    @property
    def flagging_no_one(self) -> int:
        """How many of the models do."""
        return int((self.flagged_shares == 0).sum())

    @property
    def flagging_everyone(self) -> int:
        return int((self.flagged_shares == 1).sum())

    @cached_property
    def luck_gap(self) -> float:
        """The mean gap if each trial's flags fell on its test rows at random."""
        trials = zip(self.flagged.sum(axis=1).tolist(), self.sizes.tolist(), strict=True)
        return summarise(np.array([_random_gap(flags, *sizes) for flags, sizes in trials])).mean

    def _share(self, counts: Ints) -> Floats:
        return counts.sum(axis=1) / self.sizes.sum(axis=1)


def _random_gap(flags: int, others: int, members: int) -> float:
    """The group's flags are hypergeometric, and their mean absolute deviation has a closed form."""
    if not others or not members:
        return math.nan
    rows = others + members
    above = flags * members // rows + 1  # the first count above the mean
    if above > min(flags, members):
        return 0.0

    def log_ways(among: int, chosen: int) -> float:
        return math.lgamma(among + 1) - math.lgamma(chosen + 1) - math.lgamma(among - chosen + 1)

    chance = math.exp(log_ways(members, above) + log_ways(others, flags - above) - log_ways(rows, flags))
    return 2 * above * (others - flags + above) * chance / (others * members)


def pooled(parts: Sequence[Scores]) -> Scores:
    return Scores(np.concatenate([part.counts for part in parts]))


def describe(scores: Scores) -> dict[str, Any]:
    """A run in figures, under the names that users see: means over the trials, NaN where none is defined."""
    gap, error, lazy = map(summarise, (scores.gaps, scores.errors, scores.flag_no_one_errors))
    outside, inside = means(scores.flagged_rates)
    return {
        "trials": len(scores.counts),
        "gap": gap.mean,
        "gap_deviation": gap.deviation,
        "gap_interval": gap.interval,
        "luck_gap": scores.luck_gap,
        "error": error.mean,
        "error_deviation": error.deviation,
        "error_interval": error.interval,
        "flag_no_one_error": lazy.mean,
        "flag_no_one_deviation": lazy.deviation,
        "flagged": float(scores.flagged_shares.mean()),
        "flagged_in_group": inside,
        "flagged_outside": outside,
        "group_errors": means(scores.group_errors),
        "true_positive_rates": means(scores.true_positive_rates),
        "models_flagging_no_one": scores.flagging_no_one,
        "models_flagging_everyone": scores.flagging_everyone,
        "undefined_gaps": gap.undefined,
    }


def score(flags: Bools, labels: Bools, *, group: Bools) -> Scores:
    """Score a batch of models. All three arrays are trials × test rows."""
    trials = len(flags)
    cells = group.view(np.uint8) * np.uint8(4) + labels.view(np.uint8) * np.uint8(2) + flags.view(np.uint8)
    counts = np.bincount((cells + 8 * np.arange(trials)[:, None]).ravel(), minlength=8 * trials)
    return Scores(counts.reshape(trials, 2, 2, 2))


def accuracy(guess: Bools, *, group: Bools) -> float:
    """The share of rows for which a guess at the private column is right."""
    return float((guess == group).mean())


def balanced_accuracy(guess: Bools, *, group: Bools) -> float:
    """The mean of the accuracies inside and outside the group: 0.5 for any guess that ignores the rows."""
    return float(guess[group].mean() + (~guess[~group]).mean()) / 2
