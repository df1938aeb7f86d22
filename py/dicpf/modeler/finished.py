"""The z-Sparse learner, finished: solved exactly, with an intercept, and with a penalty that suits the table.

The paper gives settings for its own tables only, and on most others they leave a model that is a constant.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.messages import BlocksMessage
from dicpf.modeler import lasso, ordinary
from dicpf.modeler.learner import Recipe, SparseModel, received
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.linear import Equations, moments

HALVINGS = 11


@dataclass(frozen=True, eq=False)
class FinishedModel(SparseModel):
    penalty: float = field(kw_only=True)
    error: float = field(kw_only=True)  # on the training rows
    aim: float = field(kw_only=True)  # halfway between the errors of doing nothing and of the ordinary model

    @property
    def reaches_aim(self) -> bool:
        return self.error <= self.aim + 1e-12


def recipe(penalty: float) -> Recipe:
    """What fits the same model, once the penalty is known."""
    return Recipe(penalty, None, intercept=True, rule="half")


def fit(
    features: Floats,
    labels: Bools,
    messages: Sequence[BlocksMessage],
    penalty: float | None = None,
    system: Equations | None = None,
    yardstick: Model | None = None,
) -> FinishedModel:
    """Halve the penalty until the training error reaches the aim. If it never does, keep the best.

    A `penalty` that is given stays. The rows' sums and the ordinary model, if given, only save time.
    """
    atoms, system = received(messages), system or Equations.of(moments(features, labels))
    yardstick = yardstick or ordinary.fit(features, labels, system)
    aim = float(min(labels.mean(), 1 - labels.mean()) + (yardstick.predict(features) != labels).mean()) / 2
    centred, beta, models = system.centred(), np.zeros(len(atoms)), []
    for tried in [len(labels) / 30 / 2**i for i in range(HALVINGS + 1)] if penalty is None else [penalty]:
        beta = lasso.solve(centred, atoms, tried, beta)
        score = Linear(beta @ atoms, centred.intercept(beta @ atoms))
        error = float((Model(score).predict(features) != labels).mean())
        models.append(FinishedModel(score, coefficients=beta, penalty=tried, error=error, aim=aim))
        if models[-1].reaches_aim:
            break
    return min(models, key=lambda model: model.error)
