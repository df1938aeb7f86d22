"""The lab's tries and curves, boiled down to what its figures show. An undefined number is NaN."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Scores, summarise
from dicpf.evaluation.tries import Settings, Tried
from dicpf.figures.words import BLOCKS, percent, say
from dicpf.paper import Printed
from dicpf.table import TRIALS


class Spot(NamedTuple):
    """Mean gap and error over the trials, each with its standard error."""

    gap: float
    gap_doubt: float
    error: float
    error_doubt: float

    @property
    def words(self) -> str:
        return f"gap {percent(self.gap)}, error {percent(self.error)}"

    @property
    def cells(self) -> list[str]:
        pairs = (self.gap, self.gap_doubt), (self.error, self.error_doubt)
        return [
            percent(mean) + ("" if math.isnan(mean) else say("", f" ±\xa0{100 * doubt:.1f}"))
            for mean, doubt in pairs
        ]


def spot(scores: Scores) -> Spot:
    gap, error = summarise(scores.gaps), summarise(scores.errors)
    return Spot(gap.mean, gap.standard_error, error.mean, error.standard_error)


def printed_spot(paper: Printed) -> Spot:
    root = TRIALS**0.5
    return Spot(paper.gap, paper.gap_deviation / root, paper.error, paper.error_deviation / root)


@dataclass(frozen=True)
class Record:
    """One try. Measures are means over its trials; those in pairs are (others, group)."""

    number: int
    settings: Settings
    spot: Spot
    blocks: int
    trials: int
    silent: int
    undefined: int  # trials in which a group has no test row
    flagged: float
    nonzero: float
    bound: float
    score_gap: float
    flagged_rates: Sequence[float]
    errors: Sequence[float]
    true_positive_rates: Sequence[float]


def record(number: int, settings: Settings, tried: Tried) -> Record:
    scores, coefficients = tried.scores, tried.fit.coefficients
    by_group = scores.flagged_rates, scores.group_errors, scores.true_positive_rates
    flagged_rates, errors, true_positive_rates = (
        [summarise(one).mean for one in both.T] for both in by_group
    )
    return Record(
        number,
        settings,
        spot(scores),
        blocks=coefficients.shape[1],
        trials=len(coefficients),
        silent=scores.silent,
        undefined=summarise(scores.gaps).undefined,
        flagged=float(scores.flagged_shares.mean()),
        nonzero=float(np.count_nonzero(coefficients, axis=1).mean()),
        bound=math.inf if np.isinf(tried.bounds).any() else summarise(tried.bounds).mean,
        score_gap=summarise(tried.score_gaps).mean,
        flagged_rates=flagged_rates,
        errors=errors,
        true_positive_rates=true_positive_rates,
    )


@dataclass(frozen=True)
class Access:
    name: str
    colour: str
    dashed: bool = False


# From the least knowledge of the private column to the most, by the names of the functions in `frontiers`.
ACCESS = {
    "no_access": Access("No access", "muted"),
    "passing_blocks": Access(f"Passing {BLOCKS}", "pass"),
    "third_party": Access("Third party", "third"),
    "constrained": Access(say("Seen in training", "Constraint"), "group"),
    "group_cuts": Access("Cut per group", "group", dashed=True),
}


@dataclass(frozen=True)
class Trace:
    spots: dict[float, Spot]  # by the share flagged, rising; empty when no direction passes
    trials: int
    own_rule: Spot | None


def trace(curve: Curve) -> Trace:
    spots = {point.share: spot(point.scores) for point in curve.points if point.share is not None}
    return Trace(spots, curve.trials, spot(curve.own_rule.scores) if curve.own_rule else None)
