"""FGR, fair logistic regression: the prejudice remover of Kamishima et al. (2012).

Minimise the summed log loss + ‖w‖² / 2 + η n I. Here I is the mutual information, in nats, between the
private column and a flag drawn with the model's probability: how much the flag tells of the group.
"""

from collections.abc import Iterator

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.methods.method import Access, Knob, Method, Trial, Tuner
from dicpf.methods.rivals.groups import group_size
from dicpf.methods.rivals.logistic import log_loss, search
from dicpf.modeler.model import Linear, Model
from dicpf.modeler.ordinary import probability

PENALTY = 0.5
SURE = 1e-12  # rates are kept this far from 0 and 1


def fit(trial: Trial) -> Tuner:
    system, (rows, features) = trial.equations.centred(), trial.features.shape
    columns = np.vstack([(trial.features - system.feature_means).T, np.ones(rows)]).copy(order="C")
    gram = np.pad(system.gram, (0, 1))
    gram[-1, -1] = rows
    penalties = np.append(np.full(features, PENALTY), 0)  # the intercept is free

    def models(eta: float) -> Iterator[Model]:
        def loss(odds: Floats) -> tuple[float, Floats]:
            error, error_slopes = log_loss(odds, trial.labels)
            told, told_slopes = information(odds, trial.group)
            return error + eta * rows * told, error_slopes + eta * rows * told_slopes

        for found in search(columns, gram, loss, penalties, np.eye(features + 1)):
            yield Model(Linear(found[:-1], found[-1] - system.feature_means @ found[:-1]), cut=0.0)

    return models


def information(odds: Floats, group: Bools) -> tuple[float, Floats]:
    """I = H(flag) − H(flag | group), and its slope in each row's log-odds."""
    chances, share = probability(odds), group_size(group) / len(group)
    rates = np.clip([chances[~group].mean(), chances[group].mean(), chances.mean()], SURE, 1 - SURE)
    entropies = -rates * np.log(rates) - (1 - rates) * np.log1p(-rates)
    others, members, everyone = np.log(rates / (1 - rates))
    slopes = (np.where(group, members, others) - everyone) * chances * (1 - chances) / len(odds)
    return float(entropies @ [share - 1, -share, 1]), slopes


METHOD = Method(
    "FGR",
    "Fair logistic regression",
    "It estimates each row’s chance of a yes, and pays a fine for what its flags give away about the group.",
    Access.TRAINING,
    Knob("fairness weight", (0, 0.3, 1, 3, 10, 30, 100, 1000), default=3, symbol="η"),
    fit,
)
