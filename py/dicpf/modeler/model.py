"""What every fit returns: a way to score rows, and a cut."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats  # one for each feature
    intercept: float = 0.0

    def __call__(self, features: Floats) -> Floats:
        return np.vecdot(features, self.weights) + self.intercept


@dataclass(frozen=True, eq=False)
class Model:
    score: Callable[[Floats], Floats]  # any function from rows × features to a number a row
    cut: float = 0.5
    by_size: bool = False  # the paper's rule, by which a large negative score is a flag too

    def flag(self, scores: Floats) -> Bools:
        return (np.abs(scores) if self.by_size else scores) >= self.cut

    def predict(self, features: Floats) -> Bools:
        return self.flag(self.score(features))

    def flagging(self, share: float, ranked: Floats) -> Self:
        """The same scores, cut so as to flag a share of the training rows, whose sorted scores are given."""
        return replace(self, cut=cut_for(share, ranked), by_size=False)


def cut_for(share: float, ranked: Floats) -> float:
    """The lowest cut that at most this share of the sorted scores reach, to the nearest row.

    Rows that tie are treated alike, so ties flag fewer than the share. Share 0 flags no one, seen or unseen,
    and share 1 everyone.
    """
    if not 0 <= share <= 1:
        raise DicpfError(f"The share to flag must be between 0 and 1, not {share}.")
    below = len(ranked) - round(share * len(ranked))
    if share == 0 or below == 0:
        return -np.inf if share else np.inf
    return float(np.nextafter(ranked[below - 1], np.inf))
