"""Two ways for the offices to blur which blocks pass."""

import math

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.office.blocks import Blocks, examine


def flip_decisions(passing: Bools, chance: float, rng: np.random.Generator) -> Bools:
    """Reverse each decision to send or withhold with this chance. At 0.5 the decisions are coin tosses."""
    if not 0 <= chance <= 0.5:
        raise DicpfError(f"The chance of flipping a decision must be between 0 and 0.5, not {chance}.")
    return passing ^ (rng.random(len(passing)) < chance)


def lie_chance(epsilon: float) -> float:
    """q = 1 / (1 + e^ε), which makes any answer at most e^ε times as likely under one truth as the other."""
    if not epsilon >= 1e-6:
        raise DicpfError(f"ε must be at least 0.000001, not {epsilon}.")
    odds = math.exp(-epsilon)
    return odds / (1 + odds)


def randomise_responses(
    features: Floats,
    office_rows: Ints,
    dictionaries: Floats,
    epsilon: float,
    rng: np.random.Generator,
    *,
    group: Bools,
) -> Blocks:
    """Flip each row's answer with chance q, once for all offices, and test on the flipped answers.

    Flipping shrinks every covariance by 1 − 2q on average, so the offices divide by that. This is
    ε-differentially private for one row's answer. It does not hide the pattern in the population.
    """
    chance = lie_chance(epsilon)
    answers = group ^ (rng.random(len(group)) < chance)
    return examine(features, office_rows, dictionaries, group=answers / (1 - 2 * chance))
