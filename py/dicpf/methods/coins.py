"""Coin flips, with either of two knobs: how much noise the offices add, or how many rows are flagged."""

import numpy as np

from dicpf.messages import EPSILON
from dicpf.methods.method import SHARE, Access, Knob, Method, Trial, Tuner
from dicpf.modeler import coins
from dicpf.modeler.model import Model
from dicpf.office.coins import send


def _prepared(trial: Trial, epsilon: float) -> coins.Repair:
    """Only the office reads the private column."""
    message = send(np.arange(len(trial.labels)), epsilon, trial.rng, group=trial.group)
    return coins.prepare(trial.features, trial.labels, [message], trial.equations)


def _by_share(trial: Trial) -> Tuner:
    repair = _prepared(trial, EPSILON)
    ends = {0.0: Model(repair.outcome, cut=np.inf), 1.0: Model(repair.outcome, cut=-np.inf)}
    return lambda share: ends.get(share) or repair.model(share=share)


BY_EPSILON = Method(
    "coin flips",
    "Coin flips",
    "Logistic regression, steered by the offices' answers after some were flipped at random.",
    Access.OFFICES,
    Knob("privacy budget", (0.25, 0.5, 1, 2, 4), EPSILON, "ε"),
    lambda trial: lambda epsilon: _prepared(trial, epsilon).model(),
    follows=("seed",),
)
BY_SHARE = Method(
    "coin flips by share",
    BY_EPSILON.title,
    BY_EPSILON.words,
    Access.OFFICES,
    SHARE,
    _by_share,
    follows=("seed",),
)
