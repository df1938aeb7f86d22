"""LFR, learning fair representations (Zemel et al. 2013).

Each row belongs, by degrees, to ten prototypes, and its score is the mix of their probabilities. Minimise

    mean log loss + 0.01 × mean squared distance from a row to its mix of prototypes + A × imbalance,

where a prototype's imbalance is the difference between the two groups' mean memberships of it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import contrast
from dicpf.modeler.model import Model
from dicpf.modeler.ordinary import probability
from dicpf.numerics.lbfgs import descend
from dicpf.numerics.linear import inner

PROTOTYPES = 10
REBUILDING = 0.01
SMOOTHING = 1e-4  # |d| is taken as √(d² + this), which has a slope at 0
STEPS = 100
SURE = 1e-9  # scores are kept this far from 0 and 1


@dataclass(frozen=True, eq=False)
class Prototypes:
    places: Floats  # prototypes × features
    chances: Floats

    @classmethod
    def unpack(cls, unknowns: Floats) -> "Prototypes":
        """The unknowns are the places, flattened, and then each prototype's log-odds."""
        return cls(unknowns[:-PROTOTYPES].reshape(PROTOTYPES, -1), probability(unknowns[-PROTOTYPES:]))

    def memberships(self, products: Floats) -> Floats:
        """The softmax of −distance², from the places' products with the rows. A row's own length cancels."""
        nearness = 2 * products - np.vecdot(self.places, self.places)[:, None]
        shares = np.exp(nearness - nearness.max(axis=0))
        return shares / shares.sum(axis=0)

    def __call__(self, rows: Floats) -> Floats:
        return self.chances @ self.memberships(inner(self.places, rows))


def fit(trial: Trial) -> Tuner:
    if len(trial.labels) < PROTOTYPES:
        raise DicpfError(f"It needs {PROTOTYPES} training rows, and this table has {len(trial.labels)}.")
    start = np.append(trial.features[:PROTOTYPES], np.zeros(PROTOTYPES))

    def models(weight: float) -> Iterator[Model]:
        for found in islice(descend(objective(trial, weight), start[None]), STEPS + 1):
            yield Model(Prototypes.unpack(found.points[0].copy()))

    return models


def objective(trial: Trial, weight: float) -> Callable[[Floats], tuple[Floats, Floats]]:
    """The value and its gradient. Each `d_x` is the slope in x, by the chain rule from the last step back."""
    features, labels, sides = trial.features, trial.labels, contrast(trial.group)
    columns, rows, spread = np.ascontiguousarray(features.T), len(labels), np.vdot(features, features)

    def evaluate(points: Floats) -> tuple[Floats, Floats]:
        model = Prototypes.unpack(points[0])
        places, chances = model.places, model.chances
        products = inner(places, features)
        members = model.memberships(products)  # prototypes × rows
        scores = np.clip(chances @ members, SURE, 1 - SURE)
        right = np.where(labels, scores, scores - 1)  # ± the chance given to the true label
        # Each place's product with each row's miss: its mix of prototypes less the row itself.
        misses = np.einsum("jk,ki->ji", inner(places, places), members) - products
        imbalances = members @ sides
        smoothed = np.sqrt(imbalances**2 + SMOOTHING)
        rebuilding = (spread + np.vdot(members, misses - products)) / rows
        value = -np.log(np.abs(right)).mean() + REBUILDING * rebuilding + weight * smoothed.mean()

        d_scores, share = -1 / (rows * right), 2 * REBUILDING / rows
        d_members = np.outer(chances, d_scores) + share * misses
        d_members += np.outer(weight / PROTOTYPES * imbalances / smoothed, sides)
        d_nearness = members * (d_members - (members * d_members).sum(axis=0))
        d_places = inner(2 * d_nearness - share * members, columns) + share * inner(members, members) @ places
        d_places -= 2 * d_nearness.sum(axis=1)[:, None] * places
        d_odds = (members @ d_scores) * chances * (1 - chances)
        return np.array([value]), np.append(d_places, d_odds)[None]

    return evaluate


METHOD = Method(
    "LFR",
    "Fair representations",
    "It describes each row as a blend of ten typical ones, and pays a fine if the groups’ blends differ.",
    Access.TRAINING,
    Knob("fairness weight", (0, 0.5, 1, 2, 5, 20, 100), default=5, symbol="A"),
    fit,
)
