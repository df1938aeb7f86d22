"""DicPF, finished, as a scikit-learn classifier."""

import warnings
from typing import Any

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.estimators.base import FairClassifier
from dicpf.evaluation.study import Asked, Study
from dicpf.modeler import finished
from dicpf.office.dictionary import OWN_ROUNDS, learn_offices
from dicpf.research.settings import MOST_ROUNDS, check_whole
from dicpf.table import Table, redrawn


class BlocksClassifier(FairClassifier):
    """An exact lasso on the atoms whose covariance with the private column is at most `rho`.

    The rows are dealt at random to `offices`, and each learns its dictionary for `rounds` rounds. A `rho` or
    `penalty` left as None is chosen by the training error, as `dicpf run` does on a file. After `fit` they
    are `rho_` and `penalty_`, and `blocks_passed_` counts each office's atoms. It narrows the gap, by an
    amount that it cannot know.
    """

    def __init__(
        self,
        *,
        rho: float | None = None,
        penalty: float | None = None,
        offices: int = 3,
        rounds: int = OWN_ROUNDS,
        random_state: Any = None,
    ) -> None:
        self.rho = rho
        self.penalty = penalty
        self.offices = offices
        self.rounds = rounds
        self.random_state = random_state

    def _fit(
        self, features: Floats, labels: Bools, rng: np.random.Generator, *, group: Bools
    ) -> finished.FinishedModel:
        rows, width = features.shape
        check_whole("number of offices", self.offices, 1, rows // 2)
        check_whole("number of rounds", self.rounds, 0, MOST_ROUNDS)
        # Every row is a training row. `redrawn` deals them to the offices.
        undealt = np.empty((self.offices, 0), dtype=int)
        table = redrawn(Table("own", features, labels, group, ("",) * width, undealt, rows, undealt), rng)
        study = Study(table, learn_offices(features, table.learning_rows, self.rounds, portable=True))
        rho, recipe = study.settings(Asked(self.rho, self.penalty))
        model = finished.fit(
            features, labels, study.blocks.messages(study.blocks.passing(rho)), recipe.penalty
        )
        self.rho_, self.penalty_, self.blocks_passed_ = rho, recipe.penalty, study.blocks.counts(rho)
        if np.ptp(model.predict(features).astype(int)) == 0:
            warnings.warn("This model gives every training row the same answer.", stacklevel=3)
        return model
