"""Coin flips as a scikit-learn classifier."""

import warnings
from typing import Any

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.estimators.base import FairClassifier
from dicpf.figures.coins import sentence
from dicpf.messages import EPSILON
from dicpf.modeler import coins
from dicpf.office.coins import send


class CoinFlipClassifier(FairClassifier):
    """Logistic regression, steered until the gap that flipped answers show is within `allowed_gap`.

    Each answer is flipped with chance 1 / (1 + e^`epsilon`). Given a `share`, it flags that share of rows.
    After `fit`, `status_` says how it ended, and `gap_` and `gap_interval_` are the modeler's own estimate of
    its gap, the group's flagged rate less the others'. It warns if it fell back, or could show no gap.
    """

    def __init__(
        self,
        *,
        epsilon: float = EPSILON,
        allowed_gap: float = 0.0,
        share: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.epsilon = epsilon
        self.allowed_gap = allowed_gap
        self.share = share
        self.random_state = random_state

    def _fit(
        self, features: Floats, labels: Bools, rng: np.random.Generator, *, group: Bools
    ) -> coins.CoinModel:
        message = send(np.arange(len(group)), self.epsilon, rng, group=group)
        model = coins.fit(features, labels, [message], allowed_gap=self.allowed_gap, share=self.share)
        self.status_, self.gap_, self.gap_interval_ = (
            model.status,
            model.estimate.gap,
            model.estimate.interval(),
        )
        if model.status in ("fell back", "no gap shown"):
            warnings.warn(sentence(model), stacklevel=3)
        return model
