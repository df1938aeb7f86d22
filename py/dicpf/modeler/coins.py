"""A fair model from flipped answers. The recipe is ours, and not the paper's.

It flags a row where η(x) − λ π(x) reaches a cut: η is the ordinary model's probability, π the proxy for the
group, and λ just strong enough to close the gap that the answers show. That shape is Menon and Williamson's
(FAT* 2018). Learning from noisy answers follows Lamy et al. (NeurIPS 2019) and Mozannar et al. (ICML 2020).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError
from dicpf.messages import CoinsMessage
from dicpf.modeler import ordinary, proxy
from dicpf.modeler.answers import Answers, GapEstimate, gather
from dicpf.modeler.model import Linear, Model, cut_for
from dicpf.numerics.linear import Equations, moments

WEAKEST, STRONGEST = 1 / 64, 64  # the range of λ
HALVINGS = 12
ROUNDING = 1e-12  # a gap can be exactly 0, and rounding, which differs between machines, must not tip it
CUTS = (0.5, 0.45, 0.55, 0.4, 0.6)

# repaired        the estimated gap was brought within the allowed one
# fell back       that cost too much, or the answers were too noisy: everyone gets the commoner answer
# no gap shown    the answers cannot tell the ordinary model's gap from 0, so it is kept. It may be unfair
# within allowed  the ordinary model's estimated gap is within the allowed one, so it is kept
Status: TypeAlias = Literal["repaired", "fell back", "no gap shown", "within allowed"]


@dataclass(frozen=True, eq=False)
class Steered:
    """The score η(x) − λ π(x)."""

    outcome: Linear  # the ordinary model's log-odds
    proxy: Linear
    strength: float  # λ

    def __call__(self, features: Floats) -> Floats:
        return ordinary.probability(self.outcome(features)) - self.strength * self.proxy(features)


@dataclass(frozen=True, eq=False, kw_only=True)
class CoinModel(Model):
    score: Steered
    status: Status
    estimate: GapEstimate  # of this model's own gap
    before: GapEstimate  # of the ordinary model's
    rows: int  # how many it was trained on. The estimates are only for those of them that were answered


def fit(
    features: Floats,
    labels: Bools,
    messages: Sequence[CoinsMessage],
    *,
    allowed_gap: float = 0.0,
    share: float | None = None,
) -> CoinModel:
    """The most accurate model found whose estimated gap is allowed. It flags a `share`, if given one."""
    return prepare(features, labels, messages).model(allowed_gap, share)


def prepare(
    features: Floats, labels: Bools, messages: Sequence[CoinsMessage], system: Equations | None = None
) -> "Repair":
    """The slow part of `fit`, the same for every gap and share. `system` saves summing the rows."""
    answers = gather(messages, len(labels))
    if labels.all() or not labels.any():
        raise DicpfError("The outcome is the same in every training row, so there is nothing to learn.")
    system = system or Equations.of(moments(features, labels))
    outcome = ordinary.log_odds(features, labels, system)
    if len(answers.rows) == len(labels):
        guide, leanings = proxy.fit(features, answers.centred, system)
    else:
        answered = features[answers.rows]
        guide, held_out = proxy.fit(
            answered, answers.centred, Equations.of(moments(answered, labels[answers.rows]))
        )
        leanings = guide(features)
        leanings[answers.rows] = held_out
    return Repair(
        labels, answers, outcome, guide, ordinary.probability(outcome(features)), leanings, guide(features)
    )


@dataclass(frozen=True, eq=False)
class Repair:
    """All but the choice of λ and the cut. Each array has a value for each training row."""

    labels: Bools
    answers: Answers
    outcome: Linear
    proxy: Linear
    chances: Floats  # η
    held_out: Floats  # π, from fits that have not seen the row's own answer
    fitted: Floats  # π, as a new row would get it

    def model(
        self, allowed_gap: float = 0.0, share: float | None = None, cuts: Sequence[float] = CUTS
    ) -> CoinModel:
        check(allowed_gap, share)
        before = self.answers.estimate(self._flags(0.5, share, 0.0))
        if abs(before.gap) <= 2 * before.standard_error:
            return self._finished("no gap shown", 0.5, share, 0.0, before)
        if abs(before.gap) <= allowed_gap:
            return self._finished("within allowed", 0.5, share, 0.0, before)

        found = []
        for cut in cuts if share is None else cuts[:1]:
            flags_at = partial(self._flags, cut, share)
            if (strength := weakest_strength(flags_at, self.answers, allowed_gap)) is not None:
                found.append((np.count_nonzero(flags_at(strength) != self.labels), cut, strength))
        if share is not None and not found:
            raise DicpfError(
                f"No model was found that flags {share:.1%} of the rows and closes the gap. "
                "Try another share, or allow a larger gap."
            )
        wrong, cut, strength = min(found, default=(math.inf, 0.5, 0.0))
        if share is None and wrong >= np.bincount(self.labels).min():
            return self._fallen_back(before)
        return self._finished("repaired", cut, share, strength, before)

    def _flags(self, cut: float, share: float | None, strength: float) -> Bools:
        scores = self.chances - strength * self.held_out
        return scores >= (cut if share is None else _cut_for(share, scores))

    def _finished(
        self, status: Status, cut: float, share: float | None, strength: float, before: GapEstimate
    ) -> CoinModel:
        return CoinModel(
            score=Steered(self.outcome, self.proxy, strength),
            cut=cut if share is None else _cut_for(share, self.chances - strength * self.fitted),
            status=status,
            estimate=self.answers.estimate(self._flags(cut, share, strength)),
            before=before,
            rows=len(self.labels),
        )

    def _fallen_back(self, before: GapEstimate) -> CoinModel:
        """Everyone's score is the base rate, which is a flag only where it is above a half."""
        rate, nothing = float(self.labels.mean()), np.zeros_like(self.proxy.weights)
        return CoinModel(
            score=Steered(Linear(nothing, math.log(rate / (1 - rate))), Linear(nothing), 0.0),
            cut=math.nextafter(0.5, 1),
            status="fell back",
            estimate=GapEstimate(0.0, 0.0, float(rate > 0.5), before.group_share, before.rows),
            before=before,
            rows=len(self.labels),
        )


def weakest_strength(
    flags_at: Callable[[float], Bools], answers: Answers, allowed_gap: float
) -> float | None:
    """The λ nearest 0 whose estimated gap is allowed: double it, then bisect. None if there is none."""
    start, allowed_gap = answers.gap(flags_at(0.0)), allowed_gap + ROUNDING
    if abs(start) <= allowed_gap:
        return 0.0
    side = math.copysign(1, start)

    def is_enough(strength: float) -> bool:
        return side * answers.gap(flags_at(side * strength)) <= allowed_gap

    low, high = 0.0, WEAKEST
    while not is_enough(high):
        low, high = high, 2 * high
        if high > STRONGEST:
            return None
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    # Rows that are alike change their flags together, so the gap can jump far past 0.
    reached = answers.estimate(flags_at(side * high))
    return side * high if abs(reached.gap) <= allowed_gap + reached.standard_error else None


def check(allowed_gap: float, share: float | None) -> None:
    if not 0 <= allowed_gap <= 1:
        raise DicpfError(f"The allowed gap must be between 0 and 1, not {allowed_gap}.")
    if share is not None and not 0 < share < 1:
        raise DicpfError(f"The share to flag must be above 0 and below 1, not {share}.")


def _cut_for(share: float, scores: Floats) -> float:
    """`cut_for` reads one place of the sorted scores, so only that one is put in order. It stays finite."""
    place = max(len(scores) - round(share * len(scores)) - 1, 0)
    ranked = np.partition(scores, place)
    return max(cut_for(share, ranked), float(ranked[place]))
